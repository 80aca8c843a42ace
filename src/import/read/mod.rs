//! Reads model files.

mod gltf;
mod obj;
#[cfg(feature = "render")]
mod paint;
mod stl;

use std::fmt::Display;
use std::path::Path;

#[cfg(feature = "render")]
pub(crate) use paint::{Image, Paint};

use super::model::Part;
use crate::error::require;
use crate::{Error, Result};

pub(super) const MOST_TRIANGLES: usize = 4_000_000;
const MOST_BYTES: u64 = 512_000_000;

pub(super) fn parts(path: &Path) -> Result<Vec<Part>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("obj") => obj::parts(&contents(path)?),
        Some("stl") => stl::parts(contents(path)?),
        Some("gltf" | "glb") => gltf::parts(&contents(path)?, path.parent().unwrap_or(path)),
        _ => Err(Error::Invalid("its format is not known; export it as .obj, .stl, .gltf or .glb".to_owned())),
    }
}

pub(super) fn check_count(triangles: usize) -> Result<()> {
    require(triangles <= MOST_TRIANGLES, "it has over 4 million triangles; decimate it, or export only the hull")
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
