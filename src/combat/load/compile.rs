//! Compiles parsed files into [`CombatData`].
//!
//! Names are interned first. Then each kind of definition is read after the kinds whose contents it needs: an ability
//! needs the lengths of clips and the magnitudes of effects, for example.

use std::collections::BTreeMap;

use super::definitions::Definitions;
use super::fields::LoadContext;
use super::source::{Source, SourceTable};
use super::{Fields, Loader, combo_graph, cycles};
use crate::Result;
use crate::combat::abilities::Ability;
use crate::combat::attributes::Attribute;
use crate::combat::effects::{Effect, check_magnitudes};
use crate::combat::names::{Interned, NameTable};
use crate::combat::well_known::WellKnownIds;
use crate::combat::{
    AbilityId, AttributeId, Cannon, Clip, ClipId, CombatData, DamageStage, EffectId, MatchSettings, Named, Physique,
    Tag, WeaponId,
};

pub(super) fn compile(loader: &Loader, sources: &[Source]) -> Result<CombatData> {
    let definitions = Definitions::collect(sources)?;
    let names = definitions.intern_names(sources)?;
    let ids = WellKnownIds::find_in(&names)?;
    let context = LoadContext { loader, names: &names, ids: &ids, clips: &[], effects: &[] };

    let attributes = read_all(context, &definitions, |_: AttributeId, fields| Attribute::read(fields))?;
    check_attribute_caps(&names, &definitions, &attributes)?;
    let clips = read_all(context, &definitions, |id: ClipId, fields| Clip::read(names.name(id), fields))?;
    let effects = read_all(context, &definitions, |_: EffectId, fields| Effect::read(fields))?;
    let context = LoadContext { clips: &clips, effects: &effects, ..context };

    // Checking magnitudes follows chains of effects, so cycles among effects alone must be ruled out before that.
    cycles::check(context, &definitions, &[])?;
    check_magnitudes(&effects, &names, ids.damage_effect, &[(ids.damage_magnitude, 0.0)])
        .map_err(|error| definitions.table(&names, ids.damage_effect).error(error))?;
    let abilities = read_all(context, &definitions, |_: AbilityId, fields| Ability::read(fields))?;
    cycles::check(context, &definitions, &abilities)?;

    let mut weapons = Vec::new();
    let mut combo_nodes = Vec::new();
    for id in names.all::<WeaponId>() {
        weapons.push(combo_graph::compile_weapon(context, definitions.table(&names, id), &mut combo_nodes)?);
    }

    Ok(CombatData {
        damage_stages: read_settings(context, sources, "damage", Vec::new(), replace_damage_stages)?,
        reaction_clips: read_reaction_clips(context, sources)?,
        physique: read_settings(context, sources, "fighter", Physique::blank(), Physique::amend)?,
        cannon: read_settings(context, sources, "cannon", Cannon::BLANK, Cannon::amend)?,
        match_settings: read_settings(context, sources, "match", MatchSettings::BLANK, MatchSettings::amend)?,
        rate_hz: loader.rate_hz,
        fingerprint: fingerprint(sources),
        names,
        ids,
        attributes,
        effects,
        clips,
        abilities,
        weapons,
        combo_nodes,
    })
}

/// Reads every definition of one kind, in the order of their ids.
fn read_all<'a, Id: Named, T>(
    context: LoadContext<'a>,
    definitions: &Definitions<'a>,
    read: impl Fn(Id, &mut Fields) -> Result<T>,
) -> Result<Vec<T>> {
    let read_one = |id| context.read_table(definitions.table(context.names, id), |fields| read(id, fields));
    context.names.all().map(read_one).collect()
}

/// Refuses a cap that is itself capped by an attribute. Attributes are refreshed in two passes, which allows one level.
fn check_attribute_caps<'a>(
    names: &'a NameTable,
    definitions: &Definitions<'a>,
    attributes: &[Attribute],
) -> Result<()> {
    for (id, attribute) in names.all::<AttributeId>().zip(attributes) {
        if let Some(cap) = attribute.capped_by()
            && attributes[cap.index()].capped_by().is_some()
        {
            let reason = "this `max` is itself limited by an attribute; give one of them a number";
            return Err(definitions.table(names, id).error(reason));
        }
    }
    Ok(())
}

/// The value of a top-level key in each file that has it.
fn sections<'a>(sources: &'a [Source<'a>], key: &str) -> impl Iterator<Item = SourceTable<'a>> {
    sources.iter().filter_map(move |source| Some(SourceTable { source, value: source.section(key)? }))
}

/// Reads a table of settings such as `[cannon]`. The built-in table is read first, and one of the user's may amend it.
fn read_settings<'a, T>(
    context: LoadContext<'a>,
    sources: &'a [Source<'a>],
    key: &str,
    mut settings: T,
    amend: impl Fn(&mut T, &mut Fields) -> Result<()>,
) -> Result<T> {
    let tables: Vec<_> = sections(sources, key).collect();
    if let [_built_in, first, second, ..] = tables[..] {
        return Err(second.duplicate_error(&format!("[{key}]"), first));
    }
    for table in tables {
        context.read_table(table, |fields| amend(&mut settings, fields))?;
    }
    Ok(settings)
}

fn replace_damage_stages(stages: &mut Vec<Box<dyn DamageStage>>, fields: &mut Fields) -> Result<()> {
    *stages = fields.damage_stages()?;
    Ok(())
}

/// Merges every `[reactions]` table. A later file's clip for a tag replaces an earlier one's.
fn read_reaction_clips<'a>(context: LoadContext<'a>, sources: &'a [Source<'a>]) -> Result<BTreeMap<Tag, ClipId>> {
    let mut clips = BTreeMap::new();
    for SourceTable { source, value } in sections(sources, "reactions") {
        for (key, clip) in source.as_table(value)? {
            let event = if key.get_ref() == "default" {
                context.ids.hit_react_root
            } else {
                context.names.find(key.get_ref()).map_err(|error| source.error_at(key, error))?
            };
            clips.insert(event, context.resolve_name(source, clip)?);
        }
    }
    Ok(clips)
}

/// The CRC-32 of every line of every file. It leaves out what an editor may change when it saves: a byte-order mark,
/// the line ends, and spaces at the end of a line.
fn fingerprint(sources: &[Source]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for source in sources {
        for line in source.text.trim_start_matches('\u{feff}').lines() {
            hasher.update(line.trim_end().as_bytes());
        }
    }
    hasher.finalize()
}
