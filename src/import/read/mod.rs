//! Reads model files.

#[cfg(feature = "fbx")]
mod fbx;
#[cfg(all(feature = "fbx", feature = "render"))]
mod fbx_paint;
mod gltf;
#[cfg(feature = "render")]
mod image;
mod obj;
mod polygon;
mod stl;

use std::fmt::Display;
use std::path::Path;

use glam::{DMat3, DMat4, DVec3};

use crate::error::require;
use crate::model::{Model, Part, check_count};
use crate::text::in_file;
use crate::{Error, Result};

const MOST_BYTES: u64 = 512_000_000;
const MOST_PARTS: usize = 40_000;
const DEEPEST_NODE: usize = 100;
const LONGEST_NAME: usize = 200;

impl Model {
    /// Reads an OBJ, STL, glTF, GLB or FBX file, of at most 512 MB and 4 million triangles. An FBX model is converted
    /// to metres with +Y up, and needs the `fbx` feature. Draco and meshopt meshes need `gltf-compression`.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or too large, needs an extension that is lacking, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        model(path).map_err(|error| in_file(path, &error))
    }
}

/// Takes a file's bytes, and the folder of any files that it names.
type Reader = fn(Vec<u8>, &Path) -> Result<Model>;

fn reader_for(path: &Path) -> Result<Reader> {
    let refuse = |reason: &str| Err(Error::Invalid(reason.to_owned()));
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => Ok(|bytes, _| Model::of(obj::parts(&bytes)?)),
        Some("stl") => Ok(|bytes, _| Model::of(stl::parts(bytes)?)),
        Some("gltf" | "glb") => Ok(|bytes, folder| gltf::model(&bytes, folder)),
        #[cfg(feature = "fbx")]
        Some("fbx") => Ok(|bytes, folder| fbx::model(&bytes, folder)),
        #[cfg(not(feature = "fbx"))]
        Some("fbx") => refuse("this build reads no FBX; turn on deepswell's `fbx` feature, or export it as .glb"),
        _ => refuse("its format is not known; export it as .obj, .stl, .gltf, .glb or .fbx"),
    }
}

fn model(path: &Path) -> Result<Model> {
    let read = reader_for(path)?;
    let bytes = contents(path)?;
    // A binary STL may begin with anything, so the mark only explains a failure.
    let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let model = read(bytes, path.parent().unwrap_or(path));
    require(model.is_ok() || !is_utf16, "it is UTF-16 text; save it as UTF-8").and(model)
}

/// Gathers the parts of a glTF or FBX scene, and fails as soon as they pass a limit.
#[derive(Default)]
struct SceneParts {
    parts: Vec<Part>,
    triangle_count: usize,
}

impl SceneParts {
    fn push(&mut self, part: Part) -> Result<()> {
        self.triangle_count += part.triangles.len();
        check_count(self.triangle_count)?;
        let remedy = "it has over 40,000 nodes, meshes and instances; join them, or export only the hull";
        require(self.parts.len() < MOST_PARTS, remedy)?;
        self.parts.push(part);
        Ok(())
    }

    /// A node with no mesh marks the cube from −1 to 1 in its own frame.
    fn push_empty_node(&mut self, names: Vec<String>, file_from_node: DMat4) -> Result<()> {
        let middle = file_from_node.w_axis.truncate();
        let half_size = DMat3::from_mat4(file_from_node).abs() * DVec3::ONE;
        self.push(Part { names, empty_box: Some([middle - half_size, middle + half_size]), ..Part::default() })
    }

    fn into_model(self) -> Result<Model> {
        Ok(Model { is_y_up_by_format: true, ..Model::of(self.parts)? })
    }
}

/// The names that a node answers to: those of the nodes above it, and then its own if it has one.
fn with_name(names_above: &[String], name: &str) -> Vec<String> {
    let own = (!name.is_empty()).then(|| name.chars().take(LONGEST_NAME).collect());
    names_above.iter().cloned().chain(own).collect()
}

/// The bytes of a file that is within the limit.
pub(super) fn contents(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| Error::Invalid(format!("cannot read it ({error}); check the path"));
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    require(metadata.is_file(), "it is not a file; check the path")?;
    require(metadata.len() <= MOST_BYTES, "it is over the limit of 512 MB; export less of it, or more coarsely")?;
    require(metadata.len() > 0, "it is empty; export it again")?;
    std::fs::read(path).map_err(unreadable)
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A text file with plain line ends.
pub(super) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(without_mark(bytes)).replace("\r\n", "\n").replace('\r', "\n")
}

fn require_decimal_points(text: &str, vertex_word: &str) -> Result<()> {
    let has_comma = text.lines().any(|line| line.starts_with(vertex_word) && line.contains(','));
    require(!has_comma, "its numbers have commas; export it again with a point as the decimal mark")
}

pub(super) fn damaged(cause: impl Display) -> Error {
    let cause: String = cause.to_string().chars().take(200).collect();
    Error::Invalid(format!("it is damaged or cut short ({}); export it again", cause.escape_debug()))
}
