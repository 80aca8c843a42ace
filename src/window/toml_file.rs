//! Format-preserving edits to a person's TOML file, which keep its comments, its order and its line endings.

use std::path::Path;

use toml_edit::{DocumentMut, Item, TomlError, Value};

use crate::error::require;
use crate::files::{line_at, with_line_ends_of};
use crate::{Error, ErrorKind, Result, text};

/// Reads the text of a file that is to be edited, which cannot be a pipe or a device.
pub fn read(path: &Path) -> Result<String> {
    let is_file_or_missing = path.metadata().map_or(true, |metadata| metadata.is_file());
    require(is_file_or_missing, "it is not a file; is it the right one?")
        .and_then(|()| text::read(path))
        .map_err(|error| error.in_file(path))
}

/// Parses the text of the file at `path`.
pub fn parse(path: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: TomlError| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        let message = format!("line {line}: {}; mend that as text first", error.message());
        Error::new(ErrorKind::Malformed, message).in_file(path)
    })
}

/// The document's text, with the line endings and the byte-order mark of the `original` text.
pub fn to_text_like(document: &DocumentMut, original: &str) -> String {
    with_line_ends_of(&document.to_string(), original)
}

/// Sets a key of a table, and keeps the comment on any value that it replaces.
pub fn set(table: &mut Item, key: &str, value: impl Into<Value>) {
    let Some(table) = table.as_table_like_mut() else { return };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => replace(old, value.into()),
        None => _ = table.insert(key, toml_edit::value(value)),
    }
}

/// Removes a key from a table, if it is there.
pub fn remove(table: &mut Item, key: &str) {
    if let Some(table) = table.as_table_like_mut() {
        table.remove(key);
    }
}

/// Replaces a value, and keeps the spaces and the comment round it.
pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}
