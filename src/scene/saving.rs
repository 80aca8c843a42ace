//! Saves a scene over its own file and changes only what differs, so that the author's comments and layout are kept.
//!
//! Two files can describe one scene in different words: `beaufort = 6` is also a `wind`, and a default may be written
//! or left out. Scenes are therefore compared by their *canonical text*, which is what [`Scene::to_toml`] writes.
//!
//! The edit is a three-way merge (see [`text::merge`]) of the author's document, its canonical text, and the canonical
//! text of the new scene. One key can change the meaning of another, so every edit is parsed again to confirm that it
//! gives the new scene. If no edit does, the file is replaced by the canonical text.

use std::ops::Range;
use std::path::Path;

use toml::de::{DeTable, DeValue};
use toml_edit::{DocumentMut, Item};

use super::Scene;
use crate::text::merge::{Scope, keys_of_either, merge_key};
use crate::{Result, files, text};

impl Scene {
    /// Writes a scene file atomically, so that a failure leaves the old file as it was.
    ///
    /// If the file exists, only the values that differ are changed, and it keeps its comments and layout.
    ///
    /// # Errors
    /// If a setting is invalid, or [`Io`](crate::ErrorKind::Io) if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let new_text = self.clone().into_canonical_text(path)?;
        // Reading anything but a plain file, such as a pipe, could wait for ever.
        let authored_text = if path.is_file() { text::read(path).ok() } else { None };
        let merged_text = authored_text.and_then(|authored_text| merge_into(&authored_text, &new_text, path));
        text::write(path, merged_text.unwrap_or(new_text).as_bytes())
    }

    /// The text of a new file at `path`, with every path in it relative to that file.
    fn into_canonical_text(mut self, path: &Path) -> Result<String> {
        for file in self.files() {
            *file = text::path_from(path, file).into();
        }
        self.to_toml()
    }
}

/// The canonical text of the scene that `text` would describe if it were at `path`, or `None` if it is no valid scene.
fn canonicalise(text: &str, path: &Path) -> Option<String> {
    let scene = Scene::parse(text).ok()?;
    scene.in_folder(path.parent().unwrap_or(path)).into_canonical_text(path).ok()
}

/// Edits `authored_text` to describe the scene of `new_text`. It gives `None` if that text is not TOML, or no edit works.
fn merge_into(authored_text: &str, new_text: &str, path: &Path) -> Option<String> {
    let mut document = parse_document(authored_text)?;
    let old = parse_document(&canonicalise(authored_text, path).unwrap_or_default())?;
    let new = parse_document(new_text)?;
    let wanted = canonicalise(new_text, path)?;
    let describes_new_scene =
        |candidate: &DocumentMut| canonicalise(&print_document(candidate), path).as_ref() == Some(&wanted);

    for section in keys_of_either(document.as_item(), new.as_item()) {
        // Each top-level section gets the smallest edit that works.
        for scope in [Scope::ChangedKeys, Scope::ChangedTables, Scope::Everything] {
            let mut edited = document.clone();
            merge_key(edited.as_item_mut(), &section, old.get(&section), new.get(&section), scope);

            // The author's later sections are not merged yet, so this one is tried among the new scene's sections.
            let mut trial = new.clone();
            trial.insert(&section, edited.get(&section).cloned().unwrap_or(Item::None));
            if describes_new_scene(&trial) {
                document = edited;
                break;
            }
        }
    }
    if !describes_new_scene(&document) {
        return None;
    }
    Some(files::with_line_ends_of(&print_document(&document), authored_text))
}

/// Parses a scene's text for editing.
///
/// The sea's seed is a `u64` and `toml_edit`'s integers are `i64`, so the seed is put in quotes while it is edited.
fn parse_document(text: &str) -> Option<DocumentMut> {
    let mut quoted = text.to_owned();
    if let Some((span, DeValue::Integer(_))) = find_seed(text) {
        quoted.replace_range(span.clone(), &format!("'{}'", &text[span]));
    }
    quoted.parse().ok()
}

/// The text of a document from [`parse_document`], with the quotes taken off its seed.
fn print_document(document: &DocumentMut) -> String {
    let quoted = document.to_string();
    let mut text = quoted.clone();
    if let Some((span, DeValue::String(digits))) = find_seed(&quoted) {
        text.replace_range(span, &digits);
    }
    text
}

/// The bytes of `text` that hold the sea's seed, and the seed's value.
fn find_seed(text: &str) -> Option<(Range<usize>, DeValue<'_>)> {
    let document = DeTable::parse(text).ok()?;
    let seed = document.get_ref().get("sea")?.get_ref().get("seed")?;
    Some((seed.span(), seed.get_ref().clone()))
}
