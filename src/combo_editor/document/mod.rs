//! The weapon's file while it is open: loading and saving it, undo and redo, and finding where an error is.
//!
//! The undo history is a list of whole texts. A weapon's file is small, and so every kind of edit can be undone with no
//! code of its own. `graph` has the edits themselves.

mod graph;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{DocumentMut, Item};

pub use graph::{Element, NodeKind};

use super::toml_items::members;
use crate::combat::{CombatData, Loader};
use crate::error::require;
use crate::files::line_at;
use crate::window::toml_file;
use crate::{Error, ErrorKind, Result, text};

/// A new weapon, before it is given its name and its first attack.
const NEW_WEAPON: &str = r#"version = 1

[weapon]
name = "new"
model = "cutlass"

[[mapping]]
press = "Input.Light"
trigger = "Trigger.Light"

[[mapping]]
press = "Input.Heavy"
trigger = "Trigger.Heavy"

[node.entry]
kind = "entry"
position = [20.0, 150.0]
"#;
const FIRST_ATTACK_POSITION: [f32; 2] = [230.0, 150.0];

/// What is wrong with the file.
pub struct Diagnostic {
    /// The node or the edge that it is in, if any.
    pub element: Option<Element>,
    pub message: String,
}

pub struct Document {
    path: PathBuf,
    toml: DocumentMut,
    /// The file as it was last read or written, byte for byte. It is `None` for a new weapon.
    text_on_disk: Option<String>,
    /// What [`text`](Self::text) gave then. Its line endings may differ from the file's.
    saved_text: String,
    /// The text after each step, from the oldest.
    history: Vec<String>,
    /// The index of the present step. Those after it have been undone.
    history_index: usize,
}

impl Document {
    /// Opens a weapon's file, or starts a new weapon if there is none at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let has_folder = std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(Path::is_dir));
        if !has_folder {
            return Err(
                Error::new(ErrorKind::NotFound, "its folder is not there; make it, or check the path").in_file(path)
            );
        }
        let text_on_disk = if path.exists() { Some(toml_file::read(path)?) } else { None };
        let toml = toml_file::parse(path, text_on_disk.as_deref().unwrap_or(NEW_WEAPON))?;
        if !toml.contains_key("weapon") {
            let message = "there is no [weapon] in it; give a weapon's file, or a new name";
            return Err(Error::new(ErrorKind::Malformed, message).in_file(path));
        }

        let saved_text = toml.to_string();
        let mut document =
            Self { path: path.to_owned(), toml, text_on_disk, saved_text, history: Vec::new(), history_index: 0 };
        if document.text_on_disk.is_none() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            toml_file::set(&mut document.toml["weapon"], "name", &*name);
            let first_attack = document.add_node(NodeKind::Attack, FIRST_ATTACK_POSITION);
            document.connect("entry", &first_attack);
        }
        document.history.push(document.text());
        Ok(document)
    }

    pub fn text(&self) -> String {
        self.toml.to_string()
    }

    pub fn is_saved(&self) -> bool {
        self.text() == self.saved_text
    }

    /// Writes the file, with the line endings and the byte-order mark that it came with.
    ///
    /// If another program has changed the file, the first try only says so.
    pub fn save(&mut self) -> Result<()> {
        if let Ok(found) = std::fs::read_to_string(&self.path) {
            let is_unchanged = self.text_on_disk.as_ref() == Some(&found);
            self.text_on_disk = Some(found);
            require(is_unchanged, "another program has changed the file; save again to replace it")?;
        }
        let contents = toml_file::to_text_like(&self.toml, self.text_on_disk.as_deref().unwrap_or_default());
        text::write(&self.path, contents.as_bytes())?;
        self.text_on_disk = Some(contents);
        self.saved_text = self.text();
        Ok(())
    }

    /// Writes the text to `FILE.unsaved`, or to the first of `FILE.unsaved-2` and so on that is free.
    pub fn save_recovery_copy(&self) -> Result<PathBuf> {
        let mut path = self.path.with_added_extension("unsaved");
        let mut number = 1;
        while path.exists() {
            number += 1;
            path = self.path.with_added_extension(format!("unsaved-{number}"));
        }
        text::write(&path, self.text().as_bytes())?;
        Ok(path)
    }

    /// Makes the edits since the last call one step of the history, if there have been any.
    pub fn end_undo_step(&mut self) {
        let text = self.text();
        if text != self.history[self.history_index] {
            self.history_index += 1;
            self.history.truncate(self.history_index);
            self.history.push(text);
        }
    }

    pub fn undo(&mut self) {
        self.end_undo_step();
        self.restore(self.history_index.saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.end_undo_step();
        self.restore((self.history_index + 1).min(self.history.len() - 1));
    }

    fn restore(&mut self, history_index: usize) {
        if let Ok(toml) = self.history[history_index].parse() {
            self.toml = toml;
            self.history_index = history_index;
            // Parsing and printing may change the text a little, and that must not count as a new edit.
            self.history[history_index] = self.text();
        }
    }

    /// Loads the present text as the game would.
    pub fn load(&self) -> Result<Arc<CombatData>> {
        let (path, text) = (self.path.as_path(), self.text());
        Loader::default().parse([(path, text.as_str())]).or_else(|alone| {
            let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            let beside = Loader::read_folder(folder).unwrap_or_default();
            let others = beside.iter().filter(|(other, _)| other.file_name() != path.file_name());
            let files = others.map(|(other, text)| (other.as_path(), text.as_str())).chain([(path, text.as_str())]);
            let is_its_own = |error: &Error| matches!(error, Error::Line { path: at, .. } if at == path);
            Loader::default().parse(files).map_err(|error| if is_its_own(&error) { error } else { alone })
        })
    }

    /// Finds the node or the edge that an error of [`load`](Self::load) is about.
    pub fn diagnose(&self, error: Error) -> Diagnostic {
        match error {
            Error::Line { line, reason, .. } => {
                Diagnostic { element: self.element_at_line(line), message: format!("line {line}: {reason}") }
            }
            error => Diagnostic { element: None, message: error.to_string() },
        }
    }

    /// A line belongs to the last table that starts on it or before it.
    fn element_at_line(&self, line: usize) -> Option<Element> {
        let text = self.text();
        // An editable document has no spans, so the text is parsed again.
        let spanned = toml_edit::Document::parse(text.as_str()).ok()?;
        let mut tables: Vec<(&Item, Option<Element>)> = Vec::new();
        if let Some(nodes) = spanned.get("node").and_then(Item::as_table_like) {
            tables.extend(nodes.iter().map(|(name, node)| (node, Some(Element::Node(name.to_owned())))));
        }
        tables.extend(members(spanned.get("edge")).enumerate().map(|(index, edge)| (edge, Some(Element::Edge(index)))));
        tables
            .extend(spanned.iter().filter(|(key, _)| !["node", "edge"].contains(key)).map(|(_, table)| (table, None)));
        tables.extend(members(spanned.get("mapping")).map(|mapping| (mapping, None)));

        let first_lines =
            tables.into_iter().filter_map(|(table, element)| Some((line_at(&text, table.span()?.start), element)));
        let (_, element) =
            first_lines.filter(|&(first_line, _)| first_line <= line).max_by_key(|&(first_line, _)| first_line)?;
        element
    }
}
