//! The compiler's first pass, which finds every name that the files declare. After it, a definition can refer to any
//! other, whatever their files and their order.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{Origin, Source, SourceTable};
use crate::Result;
use crate::combat::Named;
use crate::combat::names::{NameKind, NameTable, ancestors_of};

/// The longest name of a tag.
const MAX_TAG_BYTES: usize = 200;

/// Each tag under `Input` needs a bit of a `u32`.
const MAX_BUTTONS: usize = 32;

/// The table that defines each attribute, effect, clip, ability and weapon.
pub(super) struct Definitions<'a> {
    tables: BTreeMap<(NameKind, &'a str), SourceTable<'a>>,
}

impl<'a> Definitions<'a> {
    pub fn collect(sources: &'a [Source<'a>]) -> Result<Self> {
        let mut definitions = Self { tables: BTreeMap::new() };
        for source in sources {
            for kind in [NameKind::Attribute, NameKind::Effect, NameKind::Clip, NameKind::Ability] {
                for (name, value) in source.table_section(kind.word())?.into_iter().flatten() {
                    definitions.add(kind, name.get_ref(), SourceTable { source, value })?;
                }
            }
            // A file has at most one weapon, whose name is a key of its table.
            if let Some(value) = source.section("weapon") {
                let Some(name) = source.as_table(value)?.get("name") else {
                    return Err(source.error_at(value, "`name` is missing here; add it"));
                };
                definitions.add(NameKind::Weapon, source.as_name(name)?, SourceTable { source, value })?;
            }
        }
        Ok(definitions)
    }

    /// Records a definition. It may replace a built-in one, but not one from another of the user's files.
    fn add(&mut self, kind: NameKind, name: &'a str, table: SourceTable<'a>) -> Result<()> {
        match self.tables.insert((kind, name), table) {
            Some(replaced) if replaced.source.origin == Origin::User => {
                Err(table.duplicate_error(&format!("the {} `{}`", kind.word(), name.escape_debug()), replaced))
            }
            _ => Ok(()),
        }
    }

    /// Interns the names of these definitions, and of the tags that the files declare.
    pub fn intern_names(&self, sources: &[Source]) -> Result<NameTable> {
        let defined = self.tables.keys().map(|&(kind, name)| (kind, name.to_owned()));
        let tags = declared_tags(sources)?.into_iter().map(|name| (NameKind::Tag, name));
        NameTable::new(defined.chain(tags))
    }

    /// The table that defines an id.
    pub fn table<T: Named>(&self, names: &'a NameTable, id: T) -> SourceTable<'a> {
        self.tables[&(T::KIND, names.name(id))]
    }
}

/// Checks and returns the names in the `tags` list of every file.
fn declared_tags(sources: &[Source]) -> Result<Vec<String>> {
    let mut tags = Vec::new();
    let mut buttons = BTreeSet::new();
    for source in sources {
        for value in source.list_section("tags")? {
            let name = source.as_name(value)?;
            if !is_valid_tag(name) {
                let reason =
                    "a tag is words joined by dots, in 200 bytes at most, such as \"State.Dead\"; rewrite this one";
                return Err(source.error_at(value, reason));
            }
            if let Some(button) = name.strip_prefix("Input.") {
                buttons.extend(ancestors_of(button));
                buttons.insert(button);
            }
            if buttons.len() > MAX_BUTTONS {
                return Err(source.error_at(value, "there can be 32 tags under `Input`; remove some"));
            }
            tags.push(name.to_owned());
        }
    }
    Ok(tags)
}

fn is_valid_tag(name: &str) -> bool {
    let is_word_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_word_character);
    name.len() <= MAX_TAG_BYTES && name.split('.').all(is_word)
}
