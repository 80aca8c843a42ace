//! Finds and reads the combat files in a folder, which may also hold scenes, ship files and key bindings.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Loader, source};
use crate::combat::CombatData;
use crate::{Error, ErrorKind, Result, text};

/// The most TOML files that a folder can hold.
const MAX_FILES: usize = 256;

impl Loader {
    /// Reads and compiles every combat file in a folder.
    ///
    /// # Errors
    /// Any error of [`read_folder`](Self::read_folder) or [`parse`](Self::parse).
    pub fn load(&self, folder: impl AsRef<Path>) -> Result<Arc<CombatData>> {
        let files = Self::read_folder(folder)?;
        self.parse(files.iter().map(|(path, text)| (path.as_path(), text.as_str())))
    }

    /// Reads the path and the text of each combat file in a folder, in the order of their paths.
    ///
    /// Every `.toml` file counts, unless it is hidden or is plainly a scene, a ship file or key bindings.
    ///
    /// # Errors
    /// [`ErrorKind::NotFound`] or [`ErrorKind::Io`] if the folder or a file cannot be read, [`ErrorKind::Malformed`] if
    /// a file is not UTF-8, and [`ErrorKind::TooLarge`] if a file is over 4 MB or there are over 256 files.
    pub fn read_folder(folder: impl AsRef<Path>) -> Result<Vec<(PathBuf, String)>> {
        let mut files = Vec::new();
        for path in list_toml_files(folder.as_ref())? {
            let text = text::read(&path).map_err(|error| error.in_file(&path))?;
            if Self::is_combat_file(&text) {
                files.push((path, text));
            }
        }
        Ok(files)
    }

    /// Whether a TOML text may be a combat file, as it may unless it is plainly a scene, a ship file or key bindings.
    pub(crate) fn is_combat_file(text: &str) -> bool {
        source::may_be_combat_file(text)
    }

    /// Compiles one file by itself or, if it needs them, with the other combat files in its folder.
    #[cfg(feature = "scene")]
    pub(crate) fn parse_in_its_folder(&self, path: &Path, text: &str) -> Result<Arc<CombatData>> {
        let error_alone = match self.parse([(path, text)]) {
            Ok(data) => return Ok(data),
            Err(error) => error,
        };
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let neighbours = Self::read_folder(folder).unwrap_or_default();
        let others = neighbours.iter().filter(|(other, _)| other.file_name() != path.file_name());
        let files = others.map(|(other, text)| (other.as_path(), text.as_str())).chain([(path, text)]);
        // An error in a neighbour says nothing about this file, so the first error is reported in its place.
        self.parse(files).map_err(|error| match &error {
            Error::Line { path: faulty, .. } if faulty == path => error,
            _ => error_alone,
        })
    }
}

/// The sorted paths of the `.toml` files in a folder that are not hidden.
fn list_toml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(|error| {
        let kind = if error.kind() == io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Io };
        Error::new(kind, format!("cannot list it ({error}); give a folder")).in_file(folder)
    })?;
    let toml_files = entries.flatten().map(|entry| entry.path()).filter(|path| is_visible_toml_file(path));
    let mut paths: Vec<_> = toml_files.take(MAX_FILES + 1).collect();
    if paths.len() > MAX_FILES {
        let message = format!("the number of combat files is over the limit of {MAX_FILES}; merge or remove some");
        return Err(Error::new(ErrorKind::TooLarge, message).in_file(folder));
    }
    paths.sort();
    Ok(paths)
}

fn is_visible_toml_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    is_toml && !is_hidden && path.is_file()
}
