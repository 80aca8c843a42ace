//! What deepswell's own file formats share: reading, strict parsing of versioned TOML, and editing it in place.
//!
//! Scenes, ship files and combat files are written by hand, so every error is one line that gives the line number and
//! a remedy, and nothing that is written is silently ignored.

mod backslashes;
#[cfg(feature = "scene")]
pub(crate) mod merge;
#[cfg(feature = "import")]
mod paths;
pub(crate) mod strict;
mod suggestions;
mod versioned;

use std::path::Path;

#[cfg(feature = "import")]
pub(crate) use paths::{beside, path_from};
#[cfg(feature = "combat")]
pub(crate) use suggestions::{nearest, reworded};
#[cfg(feature = "import")]
pub(crate) use versioned::located;
pub use versioned::parse;

pub(crate) use crate::files::line_at;
use crate::{Error, ErrorKind, Result, files};

/// Reads a text file of up to 4 MB. An error does not name the file.
#[allow(dead_code, reason = "only some features read text from the disk")]
pub(crate) fn read(path: &Path) -> Result<String> {
    files::read_text(path).map_err(Error::from_read)
}

/// Reads a binary file of up to 4 MB. An error does not name the file.
#[cfg(feature = "import")]
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    files::read_bytes(path).map_err(Error::from_read)
}

/// Writes a file atomically. An error names the file.
#[cfg(feature = "import")]
pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    files::write_whole(path, contents)
        .map_err(|error| Error::new(ErrorKind::Io, files::cannot_write(&error)).in_file(path))
}

/// An error of the kind [`Malformed`](ErrorKind::Malformed) in a file.
#[allow(dead_code, reason = "only some features use it")]
pub(crate) fn in_file(path: &Path, reason: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, reason.to_string()).in_file(path)
}
