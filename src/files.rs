//! Reads small files, and writes any whole or not at all. The library and the command both compile this file.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

const MOST_BYTES: u64 = 4_000_000;

/// An error is one line with a remedy.
pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot read it ({error}); check the path")))?;
    let large = || io::Error::new(io::ErrorKind::FileTooLarge, "it is over the limit of 4 MB; is it the right file?");
    (bytes.len() as u64 <= MOST_BYTES).then_some(bytes).ok_or_else(large)
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    String::from_utf8(read_bytes(path)?)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8"))
}

/// From 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Writes beside `path` and then renames, so that a failure leaves what was there.
#[cfg(feature = "import")]
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, contents);
    }
    let path = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let create = |draft: &Path| fs::File::create_new(draft);
    // The draft's name means nothing to the user, so only the kind of a failure is kept.
    let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create).map_err(|it| it.kind())?;
    io::Write::write_all(&mut draft, contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Why a file could not be written, with the remedy for that cause.
#[cfg(feature = "import")]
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

/// An edited text, with the line ends and the byte-order mark that its file had `before`.
#[cfg(feature = "scene")]
pub(crate) fn with_line_ends_of(edited: &str, before: &str) -> String {
    let text = edited.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mark = if before.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    format!("{mark}{}", if before.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
}
