//! Reads small files with a size limit, and writes any file atomically.
//!
//! The library and the command both compile this file, so its errors are plain [`io::Error`]s. Each error from reading
//! is one line with a remedy.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

/// The size limit of deepswell's own files. It stops a wrong path, such as a video's, from filling the memory.
const MAX_FILE_BYTES: u64 = 4_000_000;

/// The byte-order mark, which some Windows editors put at the start of UTF-8 text.
#[cfg(feature = "scene")]
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Reads a whole file of up to [`MAX_FILE_BYTES`].
pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // A pipe or a device has no size to ask for, so one byte more than the limit is read to tell.
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot read it ({error}); check the path")))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is over the limit of 4 MB; is it the right file?"));
    }
    Ok(bytes)
}

/// Reads a whole UTF-8 file of up to [`MAX_FILE_BYTES`].
#[cfg(any(feature = "import", feature = "combat"))]
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    String::from_utf8(read_bytes(path)?)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8"))
}

/// The number, counted from 1, of the line that holds this byte offset.
#[cfg(any(feature = "import", feature = "combat"))]
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Writes a file atomically: the bytes go to a temporary file in the same folder, which is then renamed over `path`.
///
/// A failure therefore leaves the old file as it was. The new file keeps the old one's permissions.
#[cfg(feature = "import")]
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, contents);
    }
    // Following a symbolic link replaces its target, and keeps the link.
    let path = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);

    // The temporary file's name would mean nothing to the user, so only the kind of a failure is kept.
    let mut temporary = tempfile::Builder::new()
        .make_in(folder, |temporary_path| fs::File::create_new(temporary_path))
        .map_err(|error| error.kind())?;
    io::Write::write_all(&mut temporary, contents)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}

/// Says why a file could not be written, with the remedy for that cause.
#[cfg(any(feature = "import", feature = "netcode"))]
pub(crate) fn cannot_write(error: &io::Error) -> String {
    use io::ErrorKind::*;
    let remedy = match error.kind() {
        StorageFull | QuotaExceeded => "the disk is full, so free some space or write to another",
        FileTooLarge => "raise the limit on a file's size, or write to another disk",
        NotFound | NotADirectory => "check that its folder exists",
        PermissionDenied | ReadOnlyFilesystem => "check its permissions, or write somewhere else",
        IsADirectory | AlreadyExists | InvalidFilename => "give another name",
        _ => "check the disk, or write somewhere else",
    };
    format!("cannot write it ({error}); {remedy}")
}

/// Gives an edited text the line endings and the byte-order mark that its `original` had.
#[cfg(feature = "scene")]
pub(crate) fn with_line_ends_of(edited: &str, original: &str) -> String {
    let mut text = edited.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    if original.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if original.starts_with(BYTE_ORDER_MARK) {
        text.insert_str(0, BYTE_ORDER_MARK);
    }
    text
}
