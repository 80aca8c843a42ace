//! Reads and writes `.hull` files, which store a prepared hull so that it need not be prepared again.
//!
//! The format is that of [`Hull::to_bytes`].

use std::path::Path;

use super::FileSource;
use crate::{Hull, Result, text};

impl Hull {
    /// Reads a stored hull from a file that [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// [`NotFound`](crate::ErrorKind::NotFound) or [`Io`](crate::ErrorKind::Io) if the file cannot be read, and
    /// otherwise the errors of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path.as_ref())
    }

    pub(super) fn load_from(files: &FileSource, path: &Path) -> Result<Self> {
        files.read_small(path).and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| error.in_file(path))
    }

    /// Stores the hull in a file. The write is atomic, so a failure leaves any earlier file as it was.
    ///
    /// # Errors
    /// [`Io`](crate::ErrorKind::Io) if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        text::write(path.as_ref(), &self.to_bytes())
    }
}
