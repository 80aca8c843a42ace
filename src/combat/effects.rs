//! What changes attributes and grants tags: at once, for a time, now and again, or for good.

use serde::Deserialize;
use smallvec::SmallVec;

use super::attributes::GREATEST;
use super::bout::{Bout, Cause};
use super::names::Interned;
use super::{AbilityId, AttributeId, Blow, CombatData, EffectId, Fields, FighterId, Notice, Tag};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Add,
    Multiply,
    Override,
}

#[derive(Clone, Copy)]
enum Magnitude {
    Number(f64),
    SetByCaller(Tag),
}

struct Modifier {
    attribute: AttributeId,
    operation: Operation,
    magnitude: Magnitude,
}

/// What happens when a lasting effect is applied to someone who has it.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stacking {
    /// Its time starts again.
    #[default]
    Refresh,
    /// The same, and it counts once more.
    Stack,
    /// Each has its own time.
    Separate,
    Ignore,
}

pub(super) struct Effect {
    /// `None` is instant, and `Some(None)` infinite.
    ticks: Option<Option<u32>>,
    period: Option<u32>,
    modifiers: Vec<Modifier>,
    stacking: Stacking,
    most_stacks: u32,
    pub grants: Vec<Tag>,
    blocked_by: Vec<Tag>,
    cue: Option<Tag>,
    pub applies: Vec<EffectId>,
    pub raises: Option<Tag>,
}

/// An effect that lasts, on a fighter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub struct ActiveEffect {
    /// Which one.
    pub effect: EffectId,
    /// Who applied it last.
    pub source: Option<FighterId>,
    /// With none, it is infinite.
    pub ticks_left: Option<u32>,
    /// How many times it counts.
    pub stacks: u32,
    /// Ticks since its last period.
    pub(super) waited: u32,
    /// One for each modifier.
    pub(super) magnitudes: SmallVec<[f64; 2]>,
    /// The ability that it ends with.
    pub(super) ability: Option<AbilityId>,
}

impl ActiveEffect {
    /// As the effect of the same name in other data, if that lasts too.
    pub(super) fn carried_over(&self, effect: EffectId, data: &CombatData) -> Option<Self> {
        let Effect { ticks, modifiers, .. } = &data.effects[effect.index()];
        let magnitudes = modifiers.iter().enumerate().map(|(index, it)| match it.magnitude {
            Magnitude::Number(number) => Some(number),
            Magnitude::SetByCaller(_) => self.magnitudes.get(index).copied(),
        });
        let ticks_left =
            ticks.filter(|_| self.ability.is_none())?.map(|most| most.min(self.ticks_left.unwrap_or(most)));
        Some(Self { effect, ticks_left, magnitudes: magnitudes.collect::<Option<_>>()?, ..*self })
    }
}

impl Modifier {
    fn read(fields: &mut Fields) -> Result<Self> {
        let (attribute, mut given) = (fields.needed("attribute", Fields::named)?, Vec::new());
        for (key, operation) in
            [("add", Operation::Add), ("multiply", Operation::Multiply), ("override", Operation::Override)]
        {
            let magnitude = if fields.is_text(key) {
                fields.named(key)?.map(Magnitude::SetByCaller)
            } else {
                fields.number(key, -GREATEST..=GREATEST)?.map(Magnitude::Number)
            };
            given.extend(magnitude.map(|magnitude| Self { attribute, operation, magnitude }));
        }
        given
            .pop()
            .filter(|_| given.is_empty())
            .ok_or_else(|| fields.error("attribute", "give one of `add`, `multiply` and `override`"))
    }
}

impl Effect {
    pub fn read(fields: &mut Fields, known: &super::data::Known) -> Result<Self> {
        let ticks = if fields.is_text("duration") {
            let is_infinite = fields.value::<String>("duration")?.is_some_and(|it| it == "infinite");
            fields.require("duration", is_infinite, "give a duration in seconds, or \"infinite\"")?;
            Some(None)
        } else {
            fields.ticks("duration")?.map(|it| Some(it.max(1)))
        };
        let effect = Self {
            ticks,
            period: fields.ticks("period")?.map(|it| it.max(1)),
            modifiers: fields.each("modifiers", Modifier::read)?,
            stacking: fields.value("stacking")?.unwrap_or_default(),
            most_stacks: fields.count("max_stacks", 1..=64)?.unwrap_or(8),
            grants: fields.list("grants")?,
            blocked_by: fields.list("blocked_by")?,
            cue: fields.named("cue")?,
            applies: fields.list("applies")?,
            raises: fields.named("raises")?,
        };
        fields.require("period", effect.lasts() || effect.period.is_none(), "a period needs a `duration`; add one")?;
        fields.require(
            "grants",
            effect.lasts() || effect.grants.is_empty(),
            "an instant effect grants nothing; add a `duration`",
        )?;
        let lingers = effect.is_standing() && effect.changes(known.incoming);
        fields.require(
            "duration",
            !lingers,
            "IncomingDamage does not last; add a `period`, or remove the `duration`",
        )?;
        // Damage comes off its base, so nothing could kill whoever had more on top of that.
        let is_lent = effect.is_standing() && effect.changes(known.health);
        fields.require("duration", !is_lent, "Health cannot be lent; change MaxHealth, or add a `period`")?;
        Ok(effect)
    }

    pub fn lasts(&self) -> bool {
        self.ticks.is_some()
    }

    /// Whether it changes current values while it lasts, and leaves the bases alone.
    fn is_standing(&self) -> bool {
        self.lasts() && self.period.is_none()
    }

    pub fn changes(&self, attribute: AttributeId) -> bool {
        self.modifiers.iter().any(|it| it.attribute == attribute)
    }
}

fn given(set: &[(Tag, f64)], tag: Tag) -> Option<f64> {
    set.iter().find(|it| it.0 == tag).map(|it| it.1)
}

/// Passes if every magnitude is set that an effect wants, and the effects that it applies.
pub(super) fn check_magnitudes(
    effects: &[Effect],
    names: &super::names::Names,
    id: EffectId,
    set: &[(Tag, f64)],
) -> Result<()> {
    let effect = effects.get(id.index()).ok_or_else(|| Error::Invalid("that effect is from other data".into()))?;
    for modifier in &effect.modifiers {
        if let Magnitude::SetByCaller(tag) = modifier.magnitude {
            let (effect, name) = (names.name(id), names.name(tag));
            let missing =
                || Error::Invalid(format!("the effect `{effect}` takes its magnitude from `{name}`; set that"));
            crate::error::check("an effect's magnitude", given(set, tag).ok_or_else(missing)?, -GREATEST..=GREATEST)?;
        }
    }
    effect.applies.iter().try_for_each(|&next| check_magnitudes(effects, names, next, set))
}

impl Bout<'_> {
    /// `blow` says who it is from, and how any damage in it was dealt. The magnitudes have been checked.
    pub(super) fn apply(&mut self, id: EffectId, set: &[(Tag, f64)], blow: &Blow, ability: Option<AbilityId>) {
        let effect = &self.data.effects[id.index()];
        if self.me.tags.has_any(&effect.blocked_by) {
            return;
        }
        let magnitudes = effect.modifiers.iter().map(|it| match it.magnitude {
            Magnitude::Number(number) => number,
            Magnitude::SetByCaller(tag) => given(set, tag).unwrap_or_default(),
        });
        let (ticks_left, magnitudes) = (effect.ticks.flatten(), magnitudes.collect());
        let active =
            ActiveEffect { effect: id, source: blow.source, ticks_left, stacks: 1, waited: 0, magnitudes, ability };
        if !effect.lasts() {
            self.execute(&active, blow);
        } else if !self.stack(active) {
            return;
        } else if effect.is_standing() {
            self.announce(effect, blow.source);
        }
        effect.applies.iter().for_each(|&next| self.apply(next, set, blow, None));
    }

    /// Says whether it took.
    fn stack(&mut self, new: ActiveEffect) -> bool {
        let (effect, all) = (&self.data.effects[new.effect.index()], &mut self.me.effects);
        let is_same = |it: &ActiveEffect| it.effect == new.effect && it.ability == new.ability;
        let count = all.iter().filter(|it| is_same(it)).count();
        match (all.iter_mut().find(|it| is_same(it)), effect.stacking) {
            (None, _) => all.push(new),
            (Some(_), Stacking::Separate) if count < effect.most_stacks as usize => all.push(new),
            (Some(_), Stacking::Separate | Stacking::Ignore) => return false,
            (Some(old), stacking) => {
                let stacks = if stacking == Stacking::Stack { (old.stacks + 1).min(effect.most_stacks) } else { 1 };
                *old = ActiveEffect { stacks, waited: old.waited, ..new };
            }
        }
        self.count_tags();
        self.refresh_attributes();
        true
    }

    fn announce(&mut self, effect: &Effect, source: Option<FighterId>) {
        effect.cue.into_iter().for_each(|cue| self.cue(cue));
        effect.raises.into_iter().for_each(|event| self.raise(event, Cause { source, ..Cause::default() }));
    }

    /// Changes the bases, and then lets the game's logic see what has come of that.
    fn execute(&mut self, active: &ActiveEffect, blow: &Blow) {
        let effect = &self.data.effects[active.effect.index()];
        for (modifier, &magnitude) in effect.modifiers.iter().zip(&active.magnitudes) {
            self.change_base(modifier.attribute, |base| match modifier.operation {
                Operation::Add => base + magnitude * f64::from(active.stacks),
                Operation::Multiply => base * power(magnitude, active.stacks),
                Operation::Override => magnitude,
            });
        }
        self.tell(Notice::Executed { fighter: self.me.id, effect: active.effect, source: active.source });
        self.announce(effect, active.source);
        self.take_incoming_damage(blow);
    }

    /// (base + what is added) × what multiplies, unless something overrides it. The newest override wins.
    pub(super) fn modified(&self, attribute: AttributeId, base: f64) -> f64 {
        let (mut sum, mut product, mut overridden) = (base, 1.0, None);
        for active in &self.me.effects {
            let effect = &self.data.effects[active.effect.index()];
            let modifiers = effect.modifiers.iter().zip(&active.magnitudes);
            for (modifier, &magnitude) in modifiers.filter(|it| effect.is_standing() && it.0.attribute == attribute) {
                match modifier.operation {
                    Operation::Add => sum += magnitude * f64::from(active.stacks),
                    Operation::Multiply => {
                        product = (product * power(magnitude, active.stacks)).clamp(-GREATEST, GREATEST)
                    }
                    Operation::Override => overridden = Some(magnitude),
                }
            }
        }
        overridden.unwrap_or(sum * product)
    }

    pub(super) fn age_effects(&mut self) {
        for index in 0..self.me.effects.len() {
            let active = &mut self.me.effects[index];
            let effect = &self.data.effects[active.effect.index()];
            active.ticks_left = active.ticks_left.map(|it| it.saturating_sub(1));
            let Some(period) = effect.period else { continue };
            active.waited = active.waited.saturating_add(1) % period;
            if active.waited == 0 && !self.me.tags.has_any(&effect.blocked_by) {
                let active = active.clone();
                self.execute(&active, &Blow { source: active.source, ..Blow::new(self.me.id, 0.0) });
            }
        }
        self.remove_effects(|it| it.ticks_left == Some(0));
    }

    /// Says whether there were any.
    pub(super) fn remove_effects(&mut self, mut goes: impl FnMut(&ActiveEffect) -> bool) -> bool {
        let count = self.me.effects.len();
        self.me.effects.retain(|it| !goes(it));
        if self.me.effects.len() < count {
            self.count_tags();
            self.refresh_attributes();
        }
        self.me.effects.len() < count
    }
}

fn power(factor: f64, stacks: u32) -> f64 {
    factor.powi(stacks as i32).clamp(-GREATEST, GREATEST)
}
