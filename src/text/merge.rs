//! A three-way merge of TOML: makes a person's document say something new, and keeps its comments and layout.
//!
//! `old` is what the document says now and `new` is what it should say, both as a program would write them, with every
//! default spelt out. What is the same in both is left as the person wrote it, or left out if they left it out.

use std::cmp::Reverse;

use toml_edit::{Array, ArrayOfTables, Item, RawString, Table, Value};

/// How much may be rewritten. A key can change the meaning of another, so the least is not always enough.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    ChangedKeys,
    /// Every key of a table in which anything has changed.
    ChangedTables,
    Everything,
}

/// Merges one key of a table. `None` stands for a key that is absent.
pub(crate) fn merge_key(table: &mut Item, key: &str, old: Option<&Item>, new: Option<&Item>, scope: Scope) {
    let is_unchanged = old.zip(new).map_or(old.is_none() && new.is_none(), |(old, new)| is_same(old, new));
    let holds_tables = new.is_some_and(|new| new.is_table() || new.is_array_of_tables());
    if is_unchanged && (scope == Scope::ChangedKeys || scope == Scope::ChangedTables && holds_tables) {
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
    for (key, _) in [first, second].into_iter().filter_map(Item::as_table_like).flat_map(|table| table.iter()) {
        if !keys.iter().any(|known| known == key) {
            keys.push(key.to_owned());
        }
    }
    keys
}

fn merge_table(table: &mut Item, old: Option<&Item>, new: &Item, scope: Scope) {
    if !table.is_table_like() {
        *table = Item::Table(Table::new());
    }
    for key in keys_of_either(table, new) {
        merge_key(table, &key, old.and_then(|old| old.get(&key)), new.get(&key), scope);
    }
}

/// A list of tables, written in brackets or as `[[tables]]`. One that is removed takes its comments with it.
fn merge_list(list: &mut Item, old: Option<&Item>, new: &Item, scope: Scope) {
    let written = members(list);
    let old = old.map(members).filter(|old| old.len() == written.len());
    let new = members(new);
    let mut merged = Vec::new();
    for (new, source) in new.iter().zip(align(old.as_ref().unwrap_or(&written), &new)) {
        let mut member = source.map_or_else(Item::default, |index| written[index].clone());
        let old = source.zip(old.as_ref()).map(|(index, old)| &old[index]);
        if scope == Scope::Everything || !old.is_some_and(|old| is_same(old, new)) {
            merge_table(&mut member, old, new, scope);
        }
        merged.push(member);
    }

    if let Some(array) = list.as_array_mut() {
        array.clear();
        for value in merged.into_iter().filter_map(|member| member.into_value().ok()) {
            array.push_formatted(value);
        }
        return;
    }
    let mut tables: ArrayOfTables = merged.into_iter().filter_map(|member| member.into_table().ok()).collect();
    // A new table is printed after the one before it. The first has none, and goes where the list began.
    if let Some(first) = tables.get_mut(0).filter(|first| first.position().is_none()) {
        first.set_position(written.first().and_then(Item::as_table).and_then(Table::position));
    }
    *list = Item::ArrayOfTables(tables);
}

fn members(list: &Item) -> Vec<Item> {
    (0..).map_while(|index: usize| list.get(index)).cloned().collect()
}

/// For each new member, the old one that it comes from, if any. Their order is kept.
///
/// If members have been removed, each new one is the likest of the old ones that it could be. If they have been added,
/// each old one goes to the likest of the new.
fn align(old: &[Item], new: &[Item]) -> Vec<Option<usize>> {
    if old.len() >= new.len() {
        return likest_in_order(new, old).into_iter().map(Some).collect();
    }
    let mut sources = vec![None; new.len()];
    for (source, place) in likest_in_order(old, new).into_iter().enumerate() {
        sources[place] = Some(source);
    }
    sources
}

/// The place among `more` of each of `fewer`.
fn likest_in_order(fewer: &[Item], more: &[Item]) -> Vec<usize> {
    let (mut places, mut next) = (Vec::new(), 0);
    for (index, member) in fewer.iter().enumerate() {
        // The last place that leaves room for the rest.
        let last = more.len() - (fewer.len() - index);
        let place = (next..=last).min_by_key(|&place| Reverse(likeness(member, &more[place]))).unwrap_or(next);
        places.push(place);
        next = place + 1;
    }
    places
}

/// Whether two tables have the same name, and then how many keys they agree in.
fn likeness(first: &Item, second: &Item) -> (bool, usize) {
    let agrees = |key: &str| first.get(key).zip(second.get(key)).is_some_and(|(first, second)| is_same(first, second));
    (agrees("name"), keys_of_either(first, second).iter().filter(|key| agrees(key)).count())
}

/// Keeps the value's comment, the layout of an array, and the spelling of whatever has not changed.
fn merge_value(value: &mut Value, new: &Value) {
    match (value, new) {
        (Value::Array(items), Value::Array(new)) if items.len() == new.len() => {
            items.iter_mut().zip(new).for_each(|(item, new)| merge_value(item, new));
        }
        (value, new) if is_same_value(value, new) => {}
        (value, new) => {
            let decor = value.decor().clone();
            *value = new.clone();
            *value.decor_mut() = decor;
        }
    }
}

/// The comments above a value and beside it stay where they were, on lines of their own.
fn remove_key(table: &mut Item, key: &str) {
    if let Some(table) = table.as_table_mut() {
        let comments = comments_of(table, key);
        let before = table.iter().take_while(|(other, _)| *other != key).filter(|(_, item)| item.is_value());
        let line_above = match before.last().map(|(other, _)| other.to_owned()) {
            Some(other) => table[&other].as_value_mut().map(Value::decor_mut),
            None => Some(table.decor_mut()),
        };
        if let Some(decor) = line_above.filter(|_| !comments.is_empty()) {
            decor.set_suffix(format!("{}{comments}", text_of(decor.suffix())));
        }
    }
    if let Some(table) = table.as_table_like_mut() {
        table.remove(key);
    }
}

/// Each with a line break before it.
fn comments_of(table: &Table, key: &str) -> String {
    let Some((key, Item::Value(value))) = table.get_key_value(key) else { return String::new() };
    let lines = text_of(key.leaf_decor().prefix()).lines().chain(text_of(value.decor().suffix()).lines());
    lines.filter(|line| line.contains('#')).flat_map(|line| ["\n", line.trim()]).collect()
}

fn text_of(decoration: Option<&RawString>) -> &str {
    decoration.and_then(RawString::as_str).unwrap_or_default()
}

/// Whether two items say the same, however they are laid out.
fn is_same(first: &Item, second: &Item) -> bool {
    match (first, second) {
        (Item::Table(first), Item::Table(second)) => is_same_table(first, second),
        (Item::ArrayOfTables(first), Item::ArrayOfTables(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(first, second)| is_same_table(first, second))
        }
        (Item::Value(first), Item::Value(second)) => is_same_value(first, second),
        _ => false,
    }
}

fn is_same_table(first: &Table, second: &Table) -> bool {
    let has_the_same = |(key, item): (&str, &Item)| second.get(key).is_some_and(|other| is_same(item, other));
    first.len() == second.len() && first.iter().all(has_the_same)
}

fn is_same_value(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Array(first), Value::Array(second)) => is_same_array(first, second),
        (Value::String(first), Value::String(second)) => first.value() == second.value(),
        (Value::Boolean(first), Value::Boolean(second)) => first.value() == second.value(),
        (Value::Integer(first), Value::Integer(second)) => first.value() == second.value(),
        (Value::Float(first), Value::Float(second)) => first.value() == second.value(),
        (Value::Integer(whole), Value::Float(float)) => *whole.value() as f64 == *float.value(),
        _ => false,
    }
}

fn is_same_array(first: &Array, second: &Array) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(first, second)| is_same_value(first, second))
}
