//! A three-way merge of TOML, which changes what a person's document says and keeps its comments and layout.
//!
//! The three sides are the *authored* document, which is edited in place; `old`, which is what that document says now;
//! and `new`, which is what it should say. `old` and `new` are both as a program would write them, with every default
//! spelt out. Whatever is equal in those two stays as the person wrote it, or stays absent if they left it out.

mod alignment;
mod equality;

use toml_edit::{ArrayOfTables, Item, RawString, Table, Value};

use alignment::align;
use equality::{items_equal, values_equal};

/// How much a merge may rewrite. One key can change the meaning of another, so the least is not always enough.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Only the keys whose values differ are written.
    ChangedKeys,
    /// Every key is written in a table in which anything differs.
    ChangedTables,
    /// Every key is written.
    Everything,
}

/// Merges one key of an authored table. `None` stands for a key that is absent.
pub(crate) fn merge_key(table: &mut Item, key: &str, old: Option<&Item>, new: Option<&Item>, scope: Scope) {
    if is_left_alone(old, new, scope) {
        return;
    }
    let Some(new) = new else { return remove_key(table, key) };
    let Some(table) = table.as_table_like_mut() else { return };

    let mut item = table.get(key).cloned().unwrap_or_default();
    match new {
        Item::Table(_) => merge_table(&mut item, old, new, scope),
        Item::ArrayOfTables(_) => merge_list(&mut item, old, new, scope),
        Item::Value(new) => match item.as_value_mut() {
            Some(value) => merge_value(value, new),
            None => item = Item::Value(new.clone()),
        },
        Item::None => {}
    }
    match table.get_mut(key) {
        // Writing in place keeps the key's own comments.
        Some(place) => *place = item,
        None => _ = table.insert(key, item),
    }
}

/// The keys of the first table, and then those that only the second has.
pub(crate) fn keys_of_either(first: &Item, second: &Item) -> Vec<String> {
    let mut keys = Vec::new();
    for table in [first, second].into_iter().filter_map(Item::as_table_like) {
        for (key, _) in table.iter() {
            if !keys.iter().any(|known| known == key) {
                keys.push(key.to_owned());
            }
        }
    }
    keys
}

fn is_left_alone(old: Option<&Item>, new: Option<&Item>, scope: Scope) -> bool {
    let is_unchanged = match (old, new) {
        (Some(old), Some(new)) => items_equal(old, new),
        (None, None) => true,
        _ => false,
    };
    match scope {
        Scope::ChangedKeys => is_unchanged,
        Scope::ChangedTables => is_unchanged && new.is_some_and(|new| new.is_table() || new.is_array_of_tables()),
        Scope::Everything => false,
    }
}

fn merge_table(table: &mut Item, old: Option<&Item>, new: &Item, scope: Scope) {
    if !table.is_table_like() {
        *table = Item::Table(Table::new());
    }
    for key in keys_of_either(table, new) {
        merge_key(table, &key, old.and_then(|old| old.get(&key)), new.get(&key), scope);
    }
}

/// Merges a list of tables, which is written in brackets or as `[[tables]]`. A removed table takes its comments with it.
fn merge_list(list: &mut Item, old: Option<&Item>, new: &Item, scope: Scope) {
    let authored_members = members(list);
    // The old list is of use only if it matches the authored one member for member.
    let old_members = old.map(members).filter(|old_members| old_members.len() == authored_members.len());
    let new_members = members(new);
    let sources = align(old_members.as_ref().unwrap_or(&authored_members), &new_members);

    let mut merged = Vec::new();
    for (new_member, source) in new_members.iter().zip(sources) {
        let mut member = source.map_or_else(Item::default, |index| authored_members[index].clone());
        let old_member = source.zip(old_members.as_ref()).map(|(index, old_members)| &old_members[index]);
        let is_unchanged = old_member.is_some_and(|old_member| items_equal(old_member, new_member));
        if scope == Scope::Everything || !is_unchanged {
            merge_table(&mut member, old_member, new_member, scope);
        }
        merged.push(member);
    }
    replace_members(list, merged);
}

fn members(list: &Item) -> Vec<Item> {
    (0..).map_while(|index: usize| list.get(index)).cloned().collect()
}

/// Gives a list other members, and keeps the form that it was written in.
fn replace_members(list: &mut Item, members: Vec<Item>) {
    if let Some(array) = list.as_array_mut() {
        array.clear();
        for value in members.into_iter().filter_map(|member| member.into_value().ok()) {
            array.push_formatted(value);
        }
        return;
    }
    let mut tables: ArrayOfTables = members.into_iter().filter_map(|member| member.into_table().ok()).collect();
    // A new table is printed after the one before it. The first has none, and goes where the list began.
    if let Some(first) = tables.get_mut(0).filter(|first| first.position().is_none()) {
        let authored_first = Item::get(list, 0).and_then(Item::as_table);
        first.set_position(authored_first.and_then(Table::position));
    }
    *list = Item::ArrayOfTables(tables);
}

/// Changes a value, and keeps its comment, the layout of an array, and the spelling of whatever is unchanged.
fn merge_value(value: &mut Value, new: &Value) {
    match (value, new) {
        (Value::Array(items), Value::Array(new_items)) if items.len() == new_items.len() => {
            for (item, new_item) in items.iter_mut().zip(new_items) {
                merge_value(item, new_item);
            }
        }
        (value, new) if values_equal(value, new) => {}
        (value, new) => {
            // `toml_edit` calls the spaces and comments round a value its decor.
            let decor = value.decor().clone();
            *value = new.clone();
            *value.decor_mut() = decor;
        }
    }
}

/// Removes a key. The comments above it and beside it stay where they were, on lines of their own.
fn remove_key(table: &mut Item, key: &str) {
    if let Some(table) = table.as_table_mut() {
        move_comments_to_line_above(table, key);
    }
    if let Some(table) = table.as_table_like_mut() {
        table.remove(key);
    }
}

/// Appends a key's comments to the value before it, or to the table's header if it is the first.
fn move_comments_to_line_above(table: &mut Table, key: &str) {
    let comments = comments_of(table, key);
    if comments.is_empty() {
        return;
    }
    let earlier_values = table.iter().take_while(|(other, _)| *other != key).filter(|(_, item)| item.is_value());
    let line_above = match earlier_values.last().map(|(other, _)| other.to_owned()) {
        Some(previous_key) => table[&previous_key].as_value_mut().map(Value::decor_mut),
        None => Some(table.decor_mut()),
    };
    if let Some(decor) = line_above {
        decor.set_suffix(format!("{}{comments}", text_of(decor.suffix())));
    }
}

/// The comments above a key and beside its value, each with a line break before it.
fn comments_of(table: &Table, key: &str) -> String {
    let Some((key, Item::Value(value))) = table.get_key_value(key) else { return String::new() };
    let above = text_of(key.leaf_decor().prefix()).lines();
    let beside = text_of(value.decor().suffix()).lines();
    above.chain(beside).filter(|line| line.contains('#')).flat_map(|line| ["\n", line.trim()]).collect()
}

fn text_of(decoration: Option<&RawString>) -> &str {
    decoration.and_then(RawString::as_str).unwrap_or_default()
}
