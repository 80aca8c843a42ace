//! Compares TOML by what it says, whatever its comments, its layout and the spelling of its numbers.

use toml_edit::{Item, Table, Value};

pub(super) fn items_equal(first: &Item, second: &Item) -> bool {
    match (first, second) {
        (Item::Table(first), Item::Table(second)) => tables_equal(first, second),
        (Item::ArrayOfTables(first), Item::ArrayOfTables(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(first, second)| tables_equal(first, second))
        }
        (Item::Value(first), Item::Value(second)) => values_equal(first, second),
        _ => false,
    }
}

fn tables_equal(first: &Table, second: &Table) -> bool {
    let is_in_second = |(key, item): (&str, &Item)| second.get(key).is_some_and(|other| items_equal(item, other));
    first.len() == second.len() && first.iter().all(is_in_second)
}

/// Whether two values are equal. The first may be a person's `2` where the second is a program's `2.0`.
pub(super) fn values_equal(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Array(first), Value::Array(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(first, second)| values_equal(first, second))
        }
        (Value::String(first), Value::String(second)) => first.value() == second.value(),
        (Value::Boolean(first), Value::Boolean(second)) => first.value() == second.value(),
        (Value::Integer(first), Value::Integer(second)) => first.value() == second.value(),
        (Value::Float(first), Value::Float(second)) => first.value() == second.value(),
        (Value::Integer(integer), Value::Float(float)) => *integer.value() as f64 == *float.value(),
        _ => false,
    }
}
