//! One combat file, parsed as TOML with the position of every value kept, so that any error can name its line.

use std::fmt::Display;
use std::path::Path;

use serde::de::IgnoredAny;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::combat::names::unknown_name;
use crate::text::line_at;
use crate::{Error, ErrorKind, Result};

/// The newest version of the format.
const VERSION: u32 = 1;

/// The top-level keys of a combat file, other than `version`.
#[rustfmt::skip]
const SECTIONS: [&str; 14] = [
    "tags", "attribute", "effect", "clip", "ability", "weapon", "mapping", "node", "edge", "damage", "reactions",
    "fighter", "cannon", "match",
];

/// The sections that make up a combo graph, and that need a `[weapon]` in the same file.
const COMBO_SECTIONS: [&str; 3] = ["mapping", "node", "edge"];

/// Top-level keys that mark a file as a scene, a ship file or key bindings.
#[rustfmt::skip]
const OTHER_FORMATS_SECTIONS: [&str; 13] = [
    "sea", "sky", "camera", "ship", "body", "land", "weather", "shelter", "hull", "propeller", "rudder", "sail", "keys",
];

/// The most items in any list.
const MAX_LIST_LENGTH: usize = 4096;

/// A TOML value, with its position in the text.
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    BuiltIn,
    User,
}

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub origin: Origin,
    root: DeTable<'a>,
}

/// Whether a text is not plainly in another of the project's formats. One that is not even TOML counts as a combat
/// file, so that its error is reported.
pub(super) fn may_be_combat_file(text: &str) -> bool {
    let Ok(root) = DeTable::parse(text) else { return true };
    let has_any = |keys: &[&str]| keys.iter().any(|&key| root.get_ref().contains_key(key));
    has_any(&SECTIONS) || !has_any(&OTHER_FORMATS_SECTIONS)
}

impl<'a> Source<'a> {
    /// Parses a file, and checks its version and its top-level keys.
    pub fn parse(path: &'a Path, text: &'a str, origin: Origin) -> Result<Self> {
        // This first pass checks the syntax and the version, and words their errors as for the project's other files.
        crate::text::parse::<IgnoredAny>(text, VERSION).map_err(|error| error.in_file(path))?;
        let root =
            DeTable::parse(text).map_err(|error| Error::new(ErrorKind::Malformed, error.message()).in_file(path))?;
        let source = Self { path, text, origin, root: root.into_inner() };
        source.check_sections()?;
        Ok(source)
    }

    fn check_sections(&self) -> Result<()> {
        for key in self.root.keys() {
            let name: &str = key.get_ref();
            if name != "version" && !SECTIONS.contains(&name) {
                return Err(self.error_at(key, unknown_name("key", name, SECTIONS.into_iter(), "remove it")));
            }
            if COMBO_SECTIONS.contains(&name) && !self.root.contains_key("weapon") {
                return Err(self.error_at(key, "a combo graph belongs to a weapon; add a [weapon] table with a `name`"));
            }
        }
        Ok(())
    }

    /// The value of a top-level key.
    pub fn section(&'a self, key: &str) -> Option<&'a Value<'a>> {
        self.root.get(key)
    }

    /// The value of a top-level key that must be a table, if the file has that key.
    pub fn table_section(&'a self, key: &str) -> Result<Option<&'a DeTable<'a>>> {
        self.section(key).map(|value| self.as_table(value)).transpose()
    }

    /// The items of a top-level key that must be a list. There are none if the file lacks that key.
    pub fn list_section(&'a self, key: &str) -> Result<&'a [Value<'a>]> {
        self.section(key).map_or(Ok(&[]), |value| self.as_list(value))
    }

    /// An error on the line of a key or a value.
    pub fn error_at<T>(&self, item: &Spanned<T>, reason: impl Display) -> Error {
        let line = line_at(self.text, item.span().start);
        Error::Line { path: self.path.to_owned(), line, reason: reason.to_string() }
    }

    pub fn as_table(&self, value: &'a Value<'a>) -> Result<&'a DeTable<'a>> {
        let table = value.get_ref().as_table();
        table.ok_or_else(|| self.error_at(value, "this must be a table, in braces or under a [heading]"))
    }

    pub fn as_list(&self, value: &'a Value<'a>) -> Result<&'a [Value<'a>]> {
        let Some(items) = value.get_ref().as_array() else {
            return Err(self.error_at(value, "this must be a list; put it in square brackets"));
        };
        if items.len() > MAX_LIST_LENGTH {
            return Err(self.error_at(value, "this list is over the limit of 4,096; split it"));
        }
        Ok(items)
    }

    pub fn as_name(&self, value: &'a Value<'a>) -> Result<&'a str> {
        value.get_ref().as_str().ok_or_else(|| self.error_at(value, "this must be a name; put it in quotes"))
    }
}

/// A value that should be a table, with the file that it is in.
#[derive(Clone, Copy)]
pub(super) struct SourceTable<'a> {
    pub source: &'a Source<'a>,
    pub value: &'a Value<'a>,
}

impl SourceTable<'_> {
    /// An error on the table's first line.
    pub fn error(self, reason: impl Display) -> Error {
        self.source.error_at(self.value, reason)
    }

    /// The error for a table that defines `what` again, after another file has done so.
    pub fn duplicate_error(self, what: &str, first: Self) -> Error {
        self.error(format_args!("{what} is in {} too; rename or remove one", first.source.path.display()))
    }
}
