//! Edits a person's TOML file in place, so that its comments, its order and its line ends are kept.

use std::path::Path;

use anyhow::{Result, anyhow};
use toml_edit::{DocumentMut, Item, Value, value};

use crate::files::line_at;

pub fn parse(path: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let line = line_at(text, error.span().map_or(0, |it| it.start));
        anyhow!("{}: line {line}: {}; mend that as text first", path.display(), error.message())
    })
}

/// Its text, with the line ends and the byte-order mark that the file had `before`.
pub fn text_like(toml: &DocumentMut, before: &str) -> String {
    crate::files::with_line_ends_of(&toml.to_string(), before)
}

/// The members of a list, whether it is written in brackets or as [[tables]].
pub fn members(list: Option<&Item>) -> impl Iterator<Item = &Item> {
    (0..).map_while(move |index: usize| list?.get(index))
}

pub fn text_of<'a>(table: &'a Item, key: &str) -> &'a str {
    table.get(key).and_then(Item::as_str).unwrap_or_default()
}

pub fn number(item: Option<&Item>) -> Option<f64> {
    item?.as_float().or(item?.as_integer().map(|it| it as f64))
}

/// Keeps the comment on the value that it replaces.
pub fn set(table: &mut Item, key: &str, new: impl Into<Value>) {
    let Some(table) = table.as_table_like_mut() else { return };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => replace(old, new.into()),
        None => _ = table.insert(key, value(new)),
    }
}

pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

pub fn push(list: &mut Item, member: &str) {
    let Ok(Value::InlineTable(member)) = member.parse() else { return };
    match list {
        Item::ArrayOfTables(tables) => tables.push(member.into_table()),
        Item::Value(Value::Array(values)) => {
            values.push_formatted(Value::from(member).decorated("\n  ", ""));
            values.set_trailing_comma(true);
            values.set_trailing(values.trailing().as_str().filter(|it| it.contains('\n')).unwrap_or("\n").to_owned());
        }
        _ => {}
    }
}

pub fn remove_member(list: &mut Item, index: usize) {
    match list {
        Item::ArrayOfTables(tables) if index < tables.len() => _ = tables.remove(index),
        Item::Value(Value::Array(values)) if index < values.len() => _ = values.remove(index),
        _ => {}
    }
}
