//! One file, parsed with the place of every value.

use std::path::Path;

use serde::de::IgnoredAny;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::combat::names::unknown;
use crate::text::{in_file, line_at};
use crate::{Error, Result};

const VERSION: u32 = 1;
const SECTIONS: [&str; 14] = [
    "tags",
    "attribute",
    "effect",
    "clip",
    "ability",
    "weapon",
    "mapping",
    "node",
    "edge",
    "damage",
    "reactions",
    "fighter",
    "cannon",
    "match",
];
/// Of scenes, ship files and key files.
const OTHER_SECTIONS: [&str; 13] = [
    "sea",
    "sky",
    "camera",
    "ship",
    "body",
    "land",
    "weather",
    "shelter",
    "hull",
    "propeller",
    "rudder",
    "sail",
    "keys",
];

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub table: DeTable<'a>,
    pub is_built_in: bool,
}

pub(super) fn is_combat(text: &str) -> bool {
    let has = |table: &DeTable, keys: &[&str]| keys.iter().any(|&key| table.contains_key(key));
    DeTable::parse(text).map_or(true, |it| has(it.get_ref(), &SECTIONS) || !has(it.get_ref(), &OTHER_SECTIONS))
}

impl<'a> Source<'a> {
    pub fn parse(path: &'a Path, text: &'a str, is_built_in: bool) -> Result<Self> {
        crate::text::parse::<IgnoredAny>(text, VERSION).map_err(|error| in_file(path, &error))?;
        let table = DeTable::parse(text).map_err(|error| in_file(path, &error.message()))?.into_inner();
        let source = Self { path, text, table, is_built_in };
        for key in source.table.keys().filter(|it| it.get_ref() != "version") {
            if !SECTIONS.contains(&&**key.get_ref()) {
                return Err(
                    source.error(key.span().start, unknown("key", key.get_ref(), SECTIONS.into_iter(), "remove it"))
                );
            }
            if ["mapping", "node", "edge"].contains(&&**key.get_ref()) && !source.table.contains_key("weapon") {
                return Err(source
                    .error(key.span().start, "a combo graph belongs to a weapon; add a [weapon] table with a `name`"));
            }
        }
        Ok(source)
    }

    pub fn error(&self, offset: usize, reason: impl std::fmt::Display) -> Error {
        Error::Line { path: self.path.to_owned(), line: line_at(self.text, offset), reason: reason.to_string() }
    }

    pub fn table_in(&self, value: &'a Value<'a>) -> Result<&'a DeTable<'a>> {
        value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.error(value.span().start, "this must be a table, in braces or under a [heading]"))
    }

    pub fn items_in(&self, value: &'a Value<'a>) -> Result<&'a [Value<'a>]> {
        let items = value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.error(value.span().start, "this must be a list; put it in square brackets"))?;
        if items.len() > 4096 {
            Err(self.error(value.span().start, "this list is over the limit of 4,096; split it"))
        } else {
            Ok(items)
        }
    }

    pub fn text_in(&self, value: &'a Value<'a>) -> Result<&'a str> {
        value.get_ref().as_str().ok_or_else(|| self.error(value.span().start, "this must be a name; put it in quotes"))
    }
}
