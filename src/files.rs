//! Writes a file whole or not at all. The library and the command both compile this file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes beside `path` and then renames, so that a failure leaves what was there.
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
    draft.write_all(contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
