//! Tells which kind of file a path or a text is.

use std::path::Path;

use toml::de::DeTable;

use super::source::Source;
use crate::combat::Loader;

const MODEL_EXTENSIONS: [&str; 5] = ["obj", "stl", "gltf", "glb", "fbx"];
const TEXT_EXTENSIONS: [&str; 2] = ["toml", "ship"];
/// A file with any of these tables is a ship file, even if its `[hull]` is misspelt.
const SHIP_TABLES: [&str; 4] = ["hull", "propeller", "rudder", "sail"];

/// The kinds of TOML file, which all have the same extension.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextType {
    Combat,
    Ship,
    Scene,
}

impl TextType {
    /// Tells the kind from the file's top-level keys, even if its syntax is wrong.
    pub fn of(source: &Source) -> Self {
        let outline = source.outline();
        let has_ship_table = |table: &DeTable| SHIP_TABLES.iter().any(|&key| table.contains_key(key));
        if Loader::is_combat_file(&outline) {
            Self::Combat
        } else if DeTable::parse(&outline).is_ok_and(|table| has_ship_table(table.get_ref())) {
            Self::Ship
        } else {
            Self::Scene
        }
    }
}

pub(super) fn is_model(path: &Path) -> bool {
    has_extension_among(path, &MODEL_EXTENSIONS)
}

/// Whether an entry of a folder is a file that should be checked.
pub(super) fn is_checked_in_folder(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    (has_extension_among(path, &TEXT_EXTENSIONS) || is_model(path)) && !is_hidden && !path.is_dir()
}

fn has_extension_among(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
