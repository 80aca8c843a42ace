//! Lenient access to TOML items. A file that is being edited may hold anything, so a wrong type reads as nothing.
//!
//! A list of tables can be written in brackets or as `[[tables]]`. These functions take both, and keep the one they find.

use toml_edit::{Item, Value};

/// The members of a list.
pub fn members(list: Option<&Item>) -> impl Iterator<Item = &Item> {
    (0..).map_while(move |index: usize| list?.get(index))
}

/// The string under a key, or an empty one.
pub fn string_at<'a>(table: &'a Item, key: &str) -> &'a str {
    table.get(key).and_then(Item::as_str).unwrap_or_default()
}

/// A float or an integer.
pub fn as_number(item: Option<&Item>) -> Option<f64> {
    let item = item?;
    item.as_float().or(item.as_integer().map(|integer| integer as f64))
}

/// Appends a member, which is given as the text of an inline table. In brackets it gets a line of its own.
pub fn push_member(list: &mut Item, inline_table: &str) {
    let Ok(Value::InlineTable(member)) = inline_table.parse() else { return };
    match list {
        Item::ArrayOfTables(tables) => tables.push(member.into_table()),
        Item::Value(Value::Array(values)) => {
            values.push_formatted(Value::from(member).decorated("\n  ", ""));
            values.set_trailing_comma(true);
            let has_bracket_on_own_line = values.trailing().as_str().is_some_and(|trailing| trailing.contains('\n'));
            if !has_bracket_on_own_line {
                values.set_trailing("\n");
            }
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
