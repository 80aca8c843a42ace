//! The paths by which one file names another.
//!
//! A path in a file starts from that file's folder, so that the files can be moved together. It is written with forward
//! slashes and may be read with either kind, so that a file works on every system.

use std::path::{Path, PathBuf};

/// The path of the file that a `reference` in a file of this `folder` names.
pub(crate) fn beside(folder: &Path, reference: &Path) -> PathBuf {
    folder.join(with_forward_slashes(reference))
}

/// The reference by which `file` should name `target`. It is absolute only if no relative path leads there.
pub(crate) fn path_from(file: &Path, target: &Path) -> String {
    let file = with_canonical_folder(file);
    let target = with_canonical_folder(target);
    let relative = file.parent().and_then(|folder| pathdiff::diff_paths(&target, folder));
    with_forward_slashes(&relative.unwrap_or(target))
}

/// Makes a path absolute, and follows the links in its folder if that exists. The file itself need not exist yet.
fn with_canonical_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = absolute.parent().and_then(|folder| folder.canonicalize().ok());
    match (folder, absolute.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => absolute,
    }
}

fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}
