//! Gathers every name, and then reads each kind of definition after the kinds that it may refer to.

use std::collections::BTreeMap;

use super::fields::Context;
use super::source::{Source, Value};
use super::{Fields, Loader, graph, loops};
use crate::combat::abilities::Ability;
use crate::combat::attributes::{Amount, Limits};
use crate::combat::data::Known;
use crate::combat::effects::Effect;
use crate::combat::names::{Interned, Kind, Names};
use crate::combat::{
    AbilityId, AttributeId, Cannon, Clip, ClipId, CombatData, EffectId, MatchSettings, Named, Physique, Tag, WeaponId,
};
use crate::{Error, Result};

/// The table that defines each name.
pub(super) struct Definitions<'a>(BTreeMap<(Kind, &'a str), (&'a Source<'a>, &'a Value<'a>)>);

impl<'a> Definitions<'a> {
    fn in_sources(sources: &'a [Source<'a>]) -> Result<Self> {
        let mut all = Self(BTreeMap::new());
        for source in sources {
            for kind in [Kind::Attribute, Kind::Effect, Kind::Clip, Kind::Ability] {
                let tables = source.table.get(kind.word()).map(|it| source.table_in(it)).transpose()?;
                tables
                    .into_iter()
                    .flatten()
                    .try_for_each(|(name, table)| all.add(kind, name.get_ref(), source, table))?;
            }
            if let Some(table) = source.table.get("weapon") {
                let missing = || source.error(table.span().start, "`name` is missing here; add it");
                all.add(
                    Kind::Weapon,
                    source.text_in(source.table_in(table)?.get("name").ok_or_else(missing)?)?,
                    source,
                    table,
                )?;
            }
        }
        Ok(all)
    }

    fn add(&mut self, kind: Kind, name: &'a str, source: &'a Source<'a>, table: &'a Value<'a>) -> Result<()> {
        match self.0.insert((kind, name), (source, table)).filter(|it| !it.0.is_built_in) {
            Some((other, _)) => {
                Err(twice(&format!("the {} `{}`", kind.word(), name.escape_debug()), other, source, table))
            }
            None => Ok(()),
        }
    }

    pub fn of<T: Named>(&self, names: &'a Names, id: T) -> (&'a Source<'a>, &'a Value<'a>) {
        self.0[&(T::KIND, names.name(id))]
    }

    pub fn error<T: Named>(&self, names: &'a Names, id: T, reason: impl std::fmt::Display) -> Error {
        let (source, table) = self.of(names, id);
        source.error(table.span().start, reason)
    }

    fn read<I: Named, T>(&self, context: Context<'a>, read: impl Fn(I, &mut Fields) -> Result<T>) -> Result<Vec<T>> {
        let each = context.names.all().map(|id| (id, self.of(context.names, id)));
        each.map(|(id, (source, table))| context.read(source, table, |fields| read(id, fields))).collect()
    }
}

fn twice(what: &str, first: &Source, source: &Source, table: &Value) -> Error {
    source.error(table.span().start, format_args!("{what} is in {} too; rename or remove one", first.path.display()))
}

fn declared_tags(sources: &[Source]) -> Result<Vec<(Kind, String)>> {
    let (mut tags, mut inputs) = (Vec::new(), std::collections::BTreeSet::new());
    for source in sources {
        for value in source.table.get("tags").map(|it| source.items_in(it)).transpose()?.unwrap_or_default() {
            let (name, refuse) = (source.text_in(value)?, |remedy| Err(source.error(value.span().start, remedy)));
            let is_word =
                |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
            if name.len() > 200 || !name.split('.').all(is_word) {
                return refuse(
                    "a tag is words joined by dots, in 200 bytes at most, such as \"State.Dead\"; rewrite this one",
                );
            }
            if let Some(input) = name.strip_prefix("Input.") {
                inputs.extend(input.match_indices('.').map(|it| &input[..it.0]).chain([input]));
            }
            if inputs.len() > 32 {
                return refuse("there can be 32 tags under `Input`; remove some");
            }
            tags.push((Kind::Tag, name.to_owned()));
        }
    }
    Ok(tags)
}

/// The built-in table of this name, and then the one that amends it.
fn layers<'a>(sources: &'a [Source<'a>], key: &str) -> Result<Vec<(&'a Source<'a>, &'a Value<'a>)>> {
    let layers: Vec<_> = sources.iter().filter_map(|source| Some((source, source.table.get(key)?))).collect();
    match layers[..] {
        [_, (first, _), (source, table), ..] => Err(twice(&format!("[{key}]"), first, source, table)),
        _ => Ok(layers),
    }
}

fn amended<'a, T>(
    context: Context<'a>,
    sources: &'a [Source<'a>],
    key: &str,
    mut it: T,
    amend: impl Fn(&mut T, &mut Fields) -> Result<()>,
) -> Result<T> {
    layers(sources, key)?
        .into_iter()
        .try_for_each(|(source, table)| context.read(source, table, |fields| amend(&mut it, fields)))?;
    Ok(it)
}

fn reactions<'a>(context: Context<'a>, sources: &'a [Source<'a>]) -> Result<BTreeMap<Tag, ClipId>> {
    let mut clips = BTreeMap::new();
    for (source, table) in sources.iter().filter_map(|source| Some((source, source.table.get("reactions")?))) {
        for (name, clip) in source.table_in(table)? {
            let tag =
                if name.get_ref() == "default" { Ok(context.known.react) } else { context.names.find(name.get_ref()) };
            clips.insert(tag.map_err(|error| source.error(name.span().start, error))?, context.named(source, clip)?);
        }
    }
    Ok(clips)
}

fn fingerprint(sources: &[Source]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let lines = sources.iter().flat_map(|it| it.text.trim_start_matches('\u{feff}').lines());
    lines.for_each(|line| hasher.update(line.trim_end().as_bytes()));
    hasher.finalize()
}

pub(super) fn compile(loader: &Loader, sources: &[Source]) -> Result<CombatData> {
    let defined = Definitions::in_sources(sources)?;
    let names =
        Names::new(defined.0.keys().map(|&(kind, name)| (kind, name.to_owned())).chain(declared_tags(sources)?))?;
    let known = Known::in_names(&names)?;
    let context = Context { loader, names: &names, known: &known, clips: &[], effects: &[] };

    let attributes = defined.read(context, |_: AttributeId, fields| Limits::read(fields))?;
    let is_second = |id: AttributeId| matches!(attributes[id.index()].most, Amount::Of(_));
    if let Some(id) = names
        .all::<AttributeId>()
        .find(|it| matches!(attributes[it.index()].most, Amount::Of(limit) if is_second(limit)))
    {
        return Err(defined.error(
            &names,
            id,
            "this `max` is itself limited by an attribute; give one of them a number",
        ));
    }
    let clips = defined.read(context, |id: ClipId, fields| Clip::read(names.name(id), fields))?;
    let effects = defined.read(context, |_: EffectId, fields| Effect::read(fields, &known))?;
    loops::refuse(&defined, Context { effects: &effects, ..context }, &[])?;

    let context = Context { clips: &clips, effects: &effects, ..context };
    crate::combat::effects::check_magnitudes(&effects, &names, known.damage, &[(known.amount, 0.0)])
        .map_err(|error| defined.error(&names, known.damage, error))?;
    let abilities = defined.read(context, |_: AbilityId, fields| Ability::read(fields))?;
    loops::refuse(&defined, context, &abilities)?;
    let mut nodes = Vec::new();
    let weapons = names.all().map(|id: WeaponId| graph::compile(context, defined.of(&names, id), &mut nodes));
    Ok(CombatData {
        weapons: weapons.collect::<Result<_>>()?,
        stages: amended(context, sources, "damage", Vec::new(), |it, fields| {
            fields.stages().map(|stages| *it = stages)
        })?,
        reactions: reactions(context, sources)?,
        physique: amended(context, sources, "fighter", Physique::unread(), Physique::amend)?,
        cannon: amended(context, sources, "cannon", Cannon::UNREAD, Cannon::amend)?,
        rules: amended(context, sources, "match", MatchSettings::UNREAD, MatchSettings::amend)?,
        rate_hz: loader.rate_hz,
        fingerprint: fingerprint(sources),
        names,
        known,
        attributes,
        effects,
        clips,
        abilities,
        nodes,
    })
}
