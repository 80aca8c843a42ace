//! One table of a file, read key by key. Every error has its line, and a key that nobody asks for is one.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::de::DeTable;

use super::source::{Source, Value};
use super::{Loader, Reader};
use crate::combat::data::Known;
use crate::combat::effects::{Effect, check_magnitudes};
use crate::combat::names::{Interned, Names, unknown};
use crate::combat::{Clip, ClipId, Condition, DamageStage, EffectId, Named, Tag, Task};
use crate::text::strict;
use crate::{Error, Result};

/// What has been compiled so far.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub loader: &'a Loader,
    pub names: &'a Names,
    pub known: &'a Known,
    pub clips: &'a [Clip],
    pub effects: &'a [Effect],
}

impl<'a> Context<'a> {
    pub fn read<T>(
        self,
        source: &'a Source<'a>,
        table: &'a Value<'a>,
        read: impl FnOnce(&mut Fields<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut fields = self.open(source, table)?;
        let result = read(&mut fields)
            .map_err(|error| if let Error::Line { .. } = error { error } else { fields.error("", error) })?;
        match fields.table.keys().find(|it| !fields.asked.contains(&&**it.get_ref())) {
            Some(key) => {
                Err(source
                    .error(key.span().start, unknown("key", key.get_ref(), fields.asked.into_iter(), "remove it")))
            }
            None => Ok(result),
        }
    }

    fn open(self, source: &'a Source<'a>, table: &'a Value<'a>) -> Result<Fields<'a>> {
        Ok(Fields {
            context: self,
            source,
            table: source.table_in(table)?,
            start: table.span().start,
            asked: Vec::new(),
        })
    }

    pub fn named<T: Named>(self, source: &Source<'a>, value: &'a Value<'a>) -> Result<T> {
        self.names.find(source.text_in(value)?).map_err(|error| source.error(value.span().start, error))
    }
}

/// The keys of a task, a condition or a damage stage. Each reader gives `None` for a key that is not there, and an
/// error with the file and the line for one that is wrong.
pub struct Fields<'a> {
    context: Context<'a>,
    source: &'a Source<'a>,
    table: &'a DeTable<'a>,
    start: usize,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    fn ask(&mut self, key: &'static str) -> Option<&'a Value<'a>> {
        self.asked.push(key);
        self.table.get(key)
    }

    /// An error at this key's line, or at the table's.
    pub fn error(&self, key: &str, reason: impl Display) -> Error {
        self.source.error(self.table.get(key).map_or(self.start, |it| it.span().start), reason)
    }

    /// Reads a key that must be there: `fields.needed("tag", Fields::named)`.
    pub fn needed<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self, &'static str) -> Result<Option<T>>,
    ) -> Result<T> {
        read(self, key)?.ok_or_else(|| {
            let mut others = self.table.keys().map(|it| &**it.get_ref()).filter(|it| !self.asked.contains(it));
            match others.find(|it| strsim::jaro_winkler(&it.to_lowercase(), key) > 0.85) {
                Some(misspelt) => self.error(misspelt, unknown("key", misspelt, [key].into_iter(), "remove it")),
                None => self.error(key, format_args!("`{key}` is missing here; add it")),
            }
        })
    }

    /// Anything that serde can read.
    pub fn value<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        let value = self.ask(key).map(|value| strict::deserialize(value.clone().into_deserializer())).transpose();
        value.map_err(|error| self.error(key, format_args!("`{key}`: {}", crate::text::reworded(error.message()))))
    }

    /// A number within a range.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let number = self.value(key)?;
        number
            .into_iter()
            .try_for_each(|it| crate::error::check(key, it, range.clone()))
            .map_err(|error| self.error(key, error))?;
        Ok(number)
    }

    /// The tag, attribute, effect, clip, ability or weapon that it names.
    pub fn named<T: Named>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.ask(key).map(|it| self.context.named(self.source, it)).transpose()
    }

    /// A list of those, which is empty if the key is not there.
    pub fn list<T: Named>(&mut self, key: &'static str) -> Result<Vec<T>> {
        self.items(key)?.iter().map(|it| self.context.named(self.source, it)).collect()
    }

    fn items(&mut self, key: &'static str) -> Result<&'a [Value<'a>]> {
        self.ask(key).map_or(Ok(&[]), |it| self.source.items_in(it))
    }

    pub(crate) fn require(&self, key: &str, holds: bool, remedy: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(key, remedy)) }
    }

    pub(crate) fn is_text(&self, key: &str) -> bool {
        self.table.get(key).is_some_and(|it| it.get_ref().is_str())
    }

    pub(crate) fn amend(&mut self, key: &'static str, range: RangeInclusive<f64>, number: &mut f64) -> Result<()> {
        self.number(key, range).map(|given| *number = given.unwrap_or(*number))
    }

    pub(crate) fn count(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.number(key, f64::from(*range.start())..=f64::from(*range.end()))?;
        self.value(key)
    }

    /// Seconds, to the nearest tick.
    pub(crate) fn ticks(&mut self, key: &'static str) -> Result<Option<u32>> {
        Ok(self.number(key, 0.0..=86_400.0)?.map(|seconds| (seconds * self.context.loader.rate_hz).round() as u32))
    }

    pub(crate) fn seconds_of(&self, ticks: u32) -> f64 {
        f64::from(ticks) / self.context.loader.rate_hz
    }

    pub(crate) fn clip_ticks(&self, clip: ClipId) -> u32 {
        self.context.clips[clip.index()].ticks(self.context.loader.rate_hz)
    }

    pub(crate) fn known(&self) -> &'a Known {
        self.context.known
    }

    pub(crate) fn find<T: Named>(&self, name: &str) -> Result<T> {
        self.context.names.find(name)
    }

    pub(crate) fn input(&mut self, key: &'static str) -> Result<Option<Tag>> {
        let (input, root) = (self.named::<Tag>(key)?, self.known().input);
        self.require(key, input.is_none_or(|it| it != root && it.is_within(root)), "give a tag under `Input`")?;
        Ok(input)
    }

    /// A table of names and numbers.
    pub(crate) fn amounts<T: Named>(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Vec<(T, f64)>> {
        let amounts: std::collections::BTreeMap<String, f64> = self.value(key)?.unwrap_or_default();
        let read = |(name, amount): (String, f64)| {
            crate::error::check(key, amount, range.clone()).and(Ok((self.find(&name)?, amount)))
        };
        amounts.into_iter().map(read).collect::<Result<_>>().map_err(|error| self.error(key, error))
    }

    pub(crate) fn lasts(&self, effect: EffectId) -> bool {
        self.context.effects[effect.index()].lasts()
    }

    pub(crate) fn check_magnitudes(&self, key: &str, effect: EffectId, set: &[(Tag, f64)]) -> Result<()> {
        check_magnitudes(self.context.effects, self.context.names, effect, set).map_err(|error| self.error(key, error))
    }

    /// A list of effects that take no magnitudes.
    pub(crate) fn effects(&mut self, key: &'static str) -> Result<Vec<EffectId>> {
        let effects = self.list(key)?;
        effects.iter().try_for_each(|&it| self.check_magnitudes(key, it, &[])).map(|()| effects)
    }

    /// A list of tables.
    pub(crate) fn each<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.items(key)?.iter().map(|it| self.context.read(self.source, it, &mut read)).collect()
    }

    /// The same, minding none of their other keys.
    pub(crate) fn peek<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.items(key)?.iter().map(|it| read(&mut self.context.open(self.source, it)?)).collect()
    }

    fn registered<T: ?Sized>(
        &mut self,
        what: &str,
        name: &str,
        readers: &std::collections::BTreeMap<String, Reader<T>>,
    ) -> Result<Box<T>> {
        let known = readers.keys().map(String::as_str).chain((what == "task").then_some("window"));
        readers.get(name).ok_or_else(|| unknown(what, name, known, "add it to the game's loader"))?(self)
    }

    pub(crate) fn task(&mut self, name: &str) -> Result<Box<dyn Task>> {
        self.registered("task", name, &self.context.loader.tasks)
    }

    pub(crate) fn conditions(&mut self) -> Result<Vec<Box<dyn Condition>>> {
        self.each("conditions", |it| {
            let name: String = it.needed("is", Self::value)?;
            it.registered("condition", &name, &it.context.loader.conditions)
        })
    }

    pub(super) fn stages(&mut self) -> Result<Vec<Box<dyn DamageStage>>> {
        self.each("stages", |it| {
            let name: String = it.needed("do", Self::value)?;
            it.registered("damage stage", &name, &it.context.loader.stages)
        })
    }
}

impl std::fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fields").field("path", &self.source.path).finish_non_exhaustive()
    }
}
