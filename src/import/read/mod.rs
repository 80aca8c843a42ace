//! Reads model files.

mod gltf;
mod obj;
#[cfg(feature = "render")]
mod paint;
mod stl;

use std::fmt::Display;
use std::path::Path;

use crate::error::require;
use crate::model::{Model, Part};
use crate::text::in_file;
use crate::{Error, Result};

const MOST_BYTES: u64 = 512_000_000;

impl Model {
    /// Reads an OBJ, STL, glTF or GLB file, of at most 512 MB and 4 million triangles.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or too large, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        model(path).map_err(|error| in_file(path, &error))
    }
}

fn model(path: &Path) -> Result<Model> {
    let parts: fn(Vec<u8>, &Path) -> Result<Vec<Part>> =
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => |bytes, _| obj::parts(&bytes),
            Some("stl") => |bytes, _| stl::parts(bytes),
            Some("gltf" | "glb") => |bytes, folder| gltf::parts(&bytes, folder),
            _ => return Err(Error::Invalid("its format is not known; export it as .obj, .stl, .gltf or .glb".into())),
        };
    let bytes = contents(path)?;
    // A binary STL may begin with anything, so the mark only explains a failure.
    let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let model = parts(bytes, path.parent().unwrap_or(path)).and_then(Model::of);
    require(model.is_ok() || !is_utf16, "it is UTF-16 text; save it as UTF-8").and(model)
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
