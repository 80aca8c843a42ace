//! Reads model files: OBJ, STL, glTF, GLB and FBX.
//!
//! The file's extension chooses the reader. Each reader gives a list of [`Part`]s, with every node's transform already
//! applied. A file may come from anyone, so every count in it is checked against a limit before memory is taken.

#[cfg(feature = "fbx")]
mod fbx;
#[cfg(all(feature = "fbx", feature = "render"))]
mod fbx_material;
mod gltf;
mod obj;
mod polygon;
mod stl;

use std::fmt::Display;
use std::path::Path;

use glam::{DMat3, DMat4, DVec3};

use super::FileSource;
use super::file_source::Folder;
use crate::error::require_or;
use crate::model::{Model, Part, check_triangle_count};
use crate::{Error, ErrorKind, Result};

const MAX_PARTS: usize = 40_000;
const MAX_NODE_DEPTH: usize = 100;
/// A longer node name is cut to this many characters.
const MAX_NAME_CHARACTERS: usize = 200;
/// The most characters of a parser's own message that an error quotes.
const MAX_CAUSE_CHARACTERS: usize = 200;

impl Model {
    /// Reads an OBJ, STL, glTF, GLB or FBX file of at most 512 MB and 4 million triangles.
    ///
    /// An FBX model is converted to metres with +Y up, and needs the `fbx` feature. Draco and meshopt meshes need the
    /// `gltf-compression` feature.
    ///
    /// # Errors
    /// - [`NotFound`](ErrorKind::NotFound) or [`Io`](ErrorKind::Io) if the file or one of its buffers cannot be read.
    /// - [`Malformed`](ErrorKind::Malformed) if it is damaged or has no triangles.
    /// - [`TooLarge`](ErrorKind::TooLarge) if it is past a limit.
    /// - [`Unsupported`](ErrorKind::Unsupported) if this build cannot read its format, or an extension that it
    ///   requires.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path)
    }

    /// Reads a model as [`load`](Self::load) does, but takes the file, its buffers and its textures from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(files: &FileSource, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read_model(files, path).map_err(|error| error.in_file(path))
    }
}

/// Makes a model from a file's bytes. The folder is where any files that it names are found.
type Reader = fn(Vec<u8>, &Folder) -> Result<Model>;

fn reader_for(path: &Path) -> Result<Reader> {
    let unsupported = |reason: &str| Err(Error::new(ErrorKind::Unsupported, reason));
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => Ok(|bytes, _| obj::read(&bytes)),
        Some("stl") => Ok(|bytes, _| stl::read(bytes)),
        Some("gltf" | "glb") => Ok(|bytes, folder| gltf::read(&bytes, folder)),
        #[cfg(feature = "fbx")]
        Some("fbx") => Ok(|bytes, folder| fbx::read(&bytes, folder)),
        #[cfg(not(feature = "fbx"))]
        Some("fbx") => unsupported("this build reads no FBX; turn on deepswell's `fbx` feature, or export it as .glb"),
        _ => unsupported("its format is not known; export it as .obj, .stl, .gltf, .glb or .fbx"),
    }
}

fn read_model(files: &FileSource, path: &Path) -> Result<Model> {
    let read = reader_for(path)?;
    let bytes = files.read_asset(path)?;
    // A binary STL may begin with any bytes, so a UTF-16 byte-order mark only explains a failure.
    let has_utf16_mark = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    match read(bytes, &Folder::of_file(files, path)) {
        Err(_) if has_utf16_mark => Err(Error::new(ErrorKind::Malformed, "it is UTF-16 text; save it as UTF-8")),
        result => result,
    }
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
        check_triangle_count(self.triangle_count)?;
        let remedy = "it has over 40,000 nodes, meshes and instances; join them, or export only the hull";
        require_or(self.parts.len() < MAX_PARTS, ErrorKind::TooLarge, remedy)?;
        self.parts.push(part);
        Ok(())
    }

    /// Adds a node with no mesh, which marks the cube from −1 to 1 in its own frame.
    fn push_empty_node(&mut self, names: Vec<String>, file_from_node: DMat4) -> Result<()> {
        let middle = file_from_node.w_axis.truncate();
        let half_size = DMat3::from_mat4(file_from_node).abs() * DVec3::ONE;
        self.push(Part { names, empty_box: Some([middle - half_size, middle + half_size]), ..Part::default() })
    }

    fn into_model(self) -> Result<Model> {
        Ok(Model { is_y_up_by_format: true, ..Model::from_parts(self.parts)? })
    }
}

/// The names that select a node: those of the nodes above it, and then its own if it has one.
fn node_names(names_above: &[String], name: &str) -> Vec<String> {
    let mut names = names_above.to_vec();
    if !name.is_empty() {
        names.push(name.chars().take(MAX_NAME_CHARACTERS).collect());
    }
    names
}

fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A text file's contents, with no byte-order mark and with `\n` for every kind of line end.
pub(super) fn normalised_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(without_byte_order_mark(bytes)).replace("\r\n", "\n").replace('\r', "\n")
}

/// Fails if a line that begins with `vertex_keyword` has a comma, as it does when a locale's decimal comma was used.
fn require_decimal_points(text: &str, vertex_keyword: &str) -> Result<()> {
    let has_comma = text.lines().any(|line| line.starts_with(vertex_keyword) && line.contains(','));
    let remedy = "its numbers have commas; export it again with a point as the decimal mark";
    require_or(!has_comma, ErrorKind::Malformed, remedy)
}

/// The error for a file that breaks its format. The cause is shortened and escaped, since it may quote the file.
pub(super) fn damaged(cause: impl Display) -> Error {
    let cause: String = cause.to_string().chars().take(MAX_CAUSE_CHARACTERS).collect();
    let message = format!("it is damaged or cut short ({}); export it again", cause.escape_debug());
    Error::new(ErrorKind::Malformed, message)
}
