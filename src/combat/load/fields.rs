//! Reads one table of a combat file, key by key.
//!
//! Every error carries its file and line. The reader also records which keys were asked for, and any other key in the
//! table is then an error. A misspelt key is therefore caught, in a game's own tasks too, with no schema to maintain.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::de::DeTable;

use super::source::{Source, SourceTable, Value};
use super::{Loader, Registry};
use crate::combat::action::WINDOW_TASK;
use crate::combat::effects::{Effect, SetByCaller, check_magnitudes};
use crate::combat::names::{Interned, NameTable, unknown_name};
use crate::combat::well_known::WellKnownIds;
use crate::combat::{Clip, ClipId, Condition, DamageStage, EffectId, Named, Tag, Task};
use crate::error::check;
use crate::text::strict;
use crate::{Error, Result};

/// The longest time that a file can give, which is one day.
const MAX_SECONDS: f64 = 86_400.0;

/// An unknown key is taken for a misspelling of a missing one if their Jaro–Winkler similarity is over this. It is a
/// tuned value.
const MISSPELLING_SIMILARITY: f64 = 0.85;

/// What has been compiled so far, for later definitions to refer to.
#[derive(Clone, Copy)]
pub(super) struct LoadContext<'a> {
    pub loader: &'a Loader,
    pub names: &'a NameTable,
    pub ids: &'a WellKnownIds,
    /// The clips and the effects are empty until both have been read.
    pub clips: &'a [Clip],
    pub effects: &'a [Effect],
}

impl<'a> LoadContext<'a> {
    /// Runs `read` on a table, and then refuses any key that it did not ask for.
    pub fn read_table<T>(self, table: SourceTable<'a>, read: impl FnOnce(&mut Fields<'a>) -> Result<T>) -> Result<T> {
        let mut fields = Fields::open(self, table)?;
        let result = read(&mut fields).map_err(|error| match error {
            Error::Line { .. } => error,
            _ => table.error(error),
        })?;
        fields.refuse_unknown_keys()?;
        Ok(result)
    }

    /// Looks up the name that a string value holds.
    pub fn resolve_name<T: Named>(self, source: &Source<'a>, value: &'a Value<'a>) -> Result<T> {
        self.names.find(source.as_name(value)?).map_err(|error| source.error_at(value, error))
    }
}

/// The keys of one table in a combat file, from which a task, a condition or a damage stage reads its settings.
///
/// Each reader returns `None` for a key that is absent, and an error with the file and the line for a value that is
/// wrong. A key that is never read is reported as unknown.
pub struct Fields<'a> {
    context: LoadContext<'a>,
    table: SourceTable<'a>,
    entries: &'a DeTable<'a>,
    known_keys: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// Makes an error on the line of a key, or on the table's first line if the key is absent.
    pub fn error(&self, key: &str, reason: impl Display) -> Error {
        self.table.source.error_at(self.entries.get(key).unwrap_or(self.table.value), reason)
    }

    /// Reads a required key with one of the other readers, as in `fields.needed("tag", Fields::named)`.
    #[doc(alias = "required")]
    pub fn needed<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self, &'static str) -> Result<Option<T>>,
    ) -> Result<T> {
        read(self, key)?.ok_or_else(|| self.missing_key_error(key))
    }

    /// Reads a value of any type that serde can deserialise.
    pub fn value<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        let Some(value) = self.lookup(key) else { return Ok(None) };
        match strict::deserialize(value.clone().into_deserializer()) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(self.error(key, format_args!("`{key}`: {}", crate::text::reworded(error.message())))),
        }
    }

    /// Reads a number, which must lie within a range.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let Some(number) = self.value(key)? else { return Ok(None) };
        check(key, number, range).map_err(|error| self.error(key, error))?;
        Ok(Some(number))
    }

    /// Reads the name of a tag, attribute, effect, clip, ability or weapon, and returns its id.
    pub fn named<T: Named>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.lookup(key).map(|value| self.context.resolve_name(self.table.source, value)).transpose()
    }

    /// Reads a list of names, and returns their ids. The list is empty if the key is absent.
    pub fn list<T: Named>(&mut self, key: &'static str) -> Result<Vec<T>> {
        self.list_items(key)?.iter().map(|item| self.context.resolve_name(self.table.source, item)).collect()
    }
}

/// The readers that only the built-in definitions use.
impl<'a> Fields<'a> {
    /// Fails with `remedy`, on the line of `key`, unless the condition holds.
    pub(crate) fn require(&self, key: &str, condition: bool, remedy: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(self.error(key, remedy)) }
    }

    /// Whether a key's value is a string. This does not count as reading the key.
    pub(crate) fn is_text(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|value| value.get_ref().is_str())
    }

    pub(crate) fn needed_number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<f64> {
        self.needed(key, |fields, key| fields.number(key, range))
    }

    /// Overwrites a setting if its key is present.
    pub(crate) fn amend(&mut self, key: &'static str, range: RangeInclusive<f64>, setting: &mut f64) -> Result<()> {
        if let Some(number) = self.number(key, range)? {
            *setting = number;
        }
        Ok(())
    }

    pub(crate) fn integer(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        // Reading it as a number first gives a negative or huge value the error that states the range.
        self.number(key, f64::from(*range.start())..=f64::from(*range.end()))?;
        self.value(key)
    }

    /// Reads a time in seconds, and rounds it to the nearest tick.
    pub(crate) fn ticks(&mut self, key: &'static str) -> Result<Option<u32>> {
        let seconds = self.number(key, 0.0..=MAX_SECONDS)?;
        Ok(seconds.map(|seconds| (seconds * self.context.loader.rate_hz).round() as u32))
    }

    /// Reads a name, or looks up `default` if the key is absent.
    pub(crate) fn named_or<T: Named>(&mut self, key: &'static str, default: &str) -> Result<T> {
        match self.named(key)? {
            Some(id) => Ok(id),
            None => self.context.names.find(default),
        }
    }

    /// Reads a tag that must be under `Input`.
    pub(crate) fn button(&mut self, key: &'static str) -> Result<Option<Tag>> {
        let tag = self.named(key)?;
        self.require(key, tag.is_none_or(|tag| self.ids().is_button(tag)), "give a tag under `Input`")?;
        Ok(tag)
    }

    /// Reads a table whose keys are names and whose values are numbers, such as `{ Ammo = 1.0 }`.
    pub(crate) fn named_numbers<T: Named>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
    ) -> Result<Vec<(T, f64)>> {
        let numbers: BTreeMap<String, f64> = self.value(key)?.unwrap_or_default();
        let mut resolved = Vec::new();
        for (name, number) in numbers {
            let id = self.context.names.find(&name).map_err(|error| self.error(key, error))?;
            check(key, number, range.clone()).map_err(|error| self.error(key, error))?;
            resolved.push((id, number));
        }
        Ok(resolved)
    }

    /// Reads a list of effects, none of which may need a set-by-caller magnitude.
    pub(crate) fn effects(&mut self, key: &'static str) -> Result<Vec<EffectId>> {
        let effects = self.list(key)?;
        for &effect in &effects {
            self.check_magnitudes(key, effect, &[])?;
        }
        Ok(effects)
    }

    /// Reads each table of a list.
    pub(crate) fn tables<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let source = self.table.source;
        let items = self.list_items(key)?;
        items.iter().map(|value| self.context.read_table(SourceTable { source, value }, &mut read)).collect()
    }

    /// Looks ahead into each table of a list. Unlike [`tables`](Self::tables), it allows keys that `read` ignores.
    pub(crate) fn peek_tables<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let source = self.table.source;
        let items = self.list_items(key)?;
        items.iter().map(|value| read(&mut Self::open(self.context, SourceTable { source, value })?)).collect()
    }

    /// Makes the registered task of this name from this table.
    pub(crate) fn task(&mut self, name: &str) -> Result<Box<dyn Task>> {
        self.construct("task", name, &self.context.loader.tasks, &[WINDOW_TASK])
    }

    /// Reads the `conditions` list.
    pub(crate) fn conditions(&mut self) -> Result<Vec<Box<dyn Condition>>> {
        self.tables("conditions", |fields| {
            let name: String = fields.needed("is", Self::value)?;
            fields.construct("condition", &name, &fields.context.loader.conditions, &[])
        })
    }

    /// Reads the `stages` list.
    pub(super) fn damage_stages(&mut self) -> Result<Vec<Box<dyn DamageStage>>> {
        self.tables("stages", |fields| {
            let name: String = fields.needed("do", Self::value)?;
            fields.construct("damage stage", &name, &fields.context.loader.stages, &[])
        })
    }
}

/// Access to what has been compiled so far.
impl<'a> Fields<'a> {
    pub(crate) fn ids(&self) -> &'a WellKnownIds {
        self.context.ids
    }

    pub(in crate::combat) fn effect(&self, id: EffectId) -> &'a Effect {
        &self.context.effects[id.index()]
    }

    pub(crate) fn seconds_of(&self, ticks: u32) -> f64 {
        f64::from(ticks) / self.context.loader.rate_hz
    }

    pub(crate) fn clip_ticks(&self, clip: ClipId) -> u32 {
        self.context.clips[clip.index()].ticks(self.context.loader.rate_hz)
    }

    /// Fails, on the line of `key`, unless `set_by_caller` has every magnitude that an effect needs.
    pub(crate) fn check_magnitudes(&self, key: &str, effect: EffectId, set_by_caller: &SetByCaller) -> Result<()> {
        let LoadContext { effects, names, .. } = self.context;
        check_magnitudes(effects, names, effect, set_by_caller).map_err(|error| self.error(key, error))
    }
}

impl<'a> Fields<'a> {
    fn open(context: LoadContext<'a>, table: SourceTable<'a>) -> Result<Self> {
        Ok(Self { context, table, entries: table.source.as_table(table.value)?, known_keys: Vec::new() })
    }

    /// Finds a key's value, and records the key as known.
    fn lookup(&mut self, key: &'static str) -> Option<&'a Value<'a>> {
        self.known_keys.push(key);
        self.entries.get(key)
    }

    fn list_items(&mut self, key: &'static str) -> Result<&'a [Value<'a>]> {
        self.lookup(key).map_or(Ok(&[]), |value| self.table.source.as_list(value))
    }

    fn refuse_unknown_keys(&self) -> Result<()> {
        for key in self.entries.keys() {
            let name: &str = key.get_ref();
            if !self.known_keys.contains(&name) {
                let reason = unknown_name("key", name, self.known_keys.iter().copied(), "remove it");
                return Err(self.table.source.error_at(key, reason));
            }
        }
        Ok(())
    }

    /// The error for a required key that is absent. If the table has a misspelling of it, the error points there.
    fn missing_key_error(&self, missing: &'static str) -> Error {
        for key in self.entries.keys() {
            let name: &str = key.get_ref();
            let is_similar = strsim::jaro_winkler(&name.to_lowercase(), missing) > MISSPELLING_SIMILARITY;
            if is_similar && !self.known_keys.contains(&name) {
                return self.error(name, unknown_name("key", name, [missing].into_iter(), "remove it"));
            }
        }
        self.error(missing, format_args!("`{missing}` is missing here; add it"))
    }

    /// Runs the factory of this name on this table. `other_names` are also suggested if there is no such factory.
    fn construct<T: ?Sized>(
        &mut self,
        what: &str,
        name: &str,
        registry: &Registry<T>,
        other_names: &[&str],
    ) -> Result<Box<T>> {
        let Some(factory) = registry.get(name) else {
            let known = registry.keys().map(String::as_str).chain(other_names.iter().copied());
            return Err(unknown_name(what, name, known, "add it to the game's loader"));
        };
        factory(self)
    }
}

impl std::fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fields").field("path", &self.table.source.path).finish_non_exhaustive()
    }
}
