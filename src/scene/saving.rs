//! Saves a scene over its own file, and changes only what differs, so that its author's comments and layout are kept.

use std::path::Path;

use toml::de::{DeTable, DeValue};
use toml_edit::{DocumentMut, Item};

use super::Scene;
use crate::text::merge::{Scope, keys_of_either, merge_key};
use crate::{Result, files, text};

impl Scene {
    /// The same scene, with the files that it names found from this folder, as [`load`](Self::load) finds them.
    #[must_use]
    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        for file in self.files() {
            *file = text::beside(folder.as_ref(), file);
        }
        self
    }

    /// Writes a scene file, whole or not at all. If the file is there already, only the values that differ are changed,
    /// and it keeps its comments and layout.
    ///
    /// # Errors
    /// If a setting is invalid, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let plain = self.clone().into_plain_text(path)?;
        let before = path.is_file().then(|| text::read(path).ok()).flatten();
        let edited = before.and_then(|before| edit(&before, &plain, path));
        text::write(path, edited.unwrap_or(plain).as_bytes())
    }

    /// As a new file at this path would have it.
    fn into_plain_text(mut self, path: &Path) -> Result<String> {
        for file in self.files() {
            *file = text::path_from(path, file).into();
        }
        self.to_toml()
    }
}

/// What a text would mean at this path, in a form that can be compared.
fn meaning(text: &str, path: &Path) -> Option<String> {
    Scene::parse(text).ok()?.in_folder(path.parent().unwrap_or(path)).into_plain_text(path).ok()
}

/// The text `before`, made to mean what `plain` does. There is none if that text is not TOML.
fn edit(before: &str, plain: &str, path: &Path) -> Option<String> {
    let mut document = to_document(before)?;
    let old = to_document(&meaning(before, path).unwrap_or_default())?;
    let (new, wanted) = (to_document(plain)?, meaning(plain, path)?);
    let is_right = |document: &DocumentMut| meaning(&to_text(document), path).as_ref() == Some(&wanted);

    for section in keys_of_either(document.as_item(), new.as_item()) {
        // Each section gets the smallest edit that is right, when tried with all the others as they should be.
        for scope in [Scope::ChangedKeys, Scope::ChangedTables, Scope::Everything] {
            let mut edited = document.clone();
            merge_key(edited.as_item_mut(), &section, old.get(&section), new.get(&section), scope);
            let mut trial = new.clone();
            trial.insert(&section, edited.get(&section).cloned().unwrap_or(Item::None));
            if is_right(&trial) {
                document = edited;
                break;
            }
        }
    }
    is_right(&document).then(|| files::with_line_ends_of(&to_text(&document), before))
}

/// A seed has 64 bits and `toml_edit`'s integers have 63, so the seed is in quotes while it is edited.
fn to_document(text: &str) -> Option<DocumentMut> {
    replace_seed(text, |seed, written| seed.is_integer().then(|| format!("'{written}'"))).parse().ok()
}

fn to_text(document: &DocumentMut) -> String {
    replace_seed(&document.to_string(), |seed, _| seed.as_str().map(str::to_owned))
}

/// `replacement` is given the sea's seed, and the text that it is written as.
fn replace_seed(text: &str, replacement: impl Fn(&DeValue, &str) -> Option<String>) -> String {
    let table = DeTable::parse(text).ok();
    let seed = table.as_ref().and_then(|table| table.get_ref().get("sea")?.get_ref().get("seed"));
    let mut replaced = text.to_owned();
    if let Some(seed) = seed
        && let Some(new) = replacement(seed.get_ref(), &text[seed.span()])
    {
        replaced.replace_range(seed.span(), &new);
    }
    replaced
}
