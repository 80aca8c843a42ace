//! Applies gameplay effects to a fighter, and stacks, executes, aggregates and expires them.

use smallvec::SmallVec;

use super::attributes::MAX_MAGNITUDE;
use super::context::{EventPayload, FighterContext};
use super::effects::{DurationPolicy, Effect, Magnitude, Operation, SetByCaller, Stacking};
use super::{AbilityId, AttributeId, Blow, CombatData, EffectId, FighterId, Notice};

/// The highest stack limit that a file can give an effect.
pub(super) const MAX_STACKS: u32 = 64;

/// A gameplay effect with a duration, while it is on a fighter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "ActiveGameplayEffect", alias = "buff", alias = "status effect")]
pub struct ActiveEffect {
    /// The effect's definition.
    pub effect: EffectId,
    /// The fighter that applied the effect most recently, if any did.
    pub source: Option<FighterId>,
    /// The ticks until the effect expires, or `None` if it is infinite.
    pub ticks_left: Option<u32>,
    /// The number of times that the effect's modifiers count.
    pub stacks: u32,
    /// The ticks since a periodic effect last executed.
    pub(super) waited: u32,
    /// The magnitude of each modifier, as it was evaluated when the effect was applied.
    pub(super) magnitudes: SmallVec<[f64; 2]>,
    /// The ability whose end removes this effect.
    pub(super) ability: Option<AbilityId>,
}

impl ActiveEffect {
    /// Converts this to the effect `id` of reloaded data.
    ///
    /// The result is `None` if the effect belongs to an ability, has become instant, or now needs a magnitude that its
    /// caller never set.
    pub(super) fn migrated(&self, id: EffectId, data: &CombatData) -> Option<Self> {
        if self.ability.is_some() {
            return None;
        }
        let effect = data.effect(id);
        let ticks_left = match effect.duration {
            DurationPolicy::Instant => return None,
            DurationPolicy::Ticks(ticks) => Some(self.ticks_left.map_or(ticks, |left| left.min(ticks))),
            DurationPolicy::Infinite => None,
        };
        let mut magnitudes = SmallVec::new();
        for (index, modifier) in effect.modifiers.iter().enumerate() {
            magnitudes.push(match modifier.magnitude {
                Magnitude::Constant(number) => number,
                Magnitude::SetByCaller(_) => *self.magnitudes.get(index)?,
            });
        }
        Some(Self { effect: id, ticks_left, magnitudes, ..*self })
    }

    /// What an additive modifier adds, over all the stacks.
    fn stacked_addend(&self, magnitude: f64) -> f64 {
        magnitude * f64::from(self.stacks)
    }

    /// What a multiplicative modifier multiplies by, over all the stacks.
    fn stacked_factor(&self, magnitude: f64) -> f64 {
        magnitude.powi(self.stacks as i32).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }
}

impl FighterContext<'_> {
    /// Applies an effect and then its chained effects. The caller must have checked the magnitudes.
    ///
    /// `cause` gives the effect's source, and the details of any damage that it deals. If `ability` is given, the
    /// effect is removed when that ability ends.
    pub(super) fn apply_effect(
        &mut self,
        id: EffectId,
        set_by_caller: &SetByCaller,
        cause: &Blow,
        ability: Option<AbilityId>,
    ) {
        let effect = self.data.effect(id);
        if self.fighter.tags.has_any(&effect.blocking_tags) {
            return;
        }
        let ticks_left = match effect.duration {
            DurationPolicy::Ticks(ticks) => Some(ticks),
            DurationPolicy::Instant | DurationPolicy::Infinite => None,
        };
        let magnitudes =
            effect.modifiers.iter().map(|modifier| modifier.magnitude.evaluate(set_by_caller).unwrap_or(0.0)).collect();
        let active =
            ActiveEffect { effect: id, source: cause.source, ticks_left, stacks: 1, waited: 0, magnitudes, ability };

        if effect.is_instant() {
            self.execute_effect(&active, cause);
        } else {
            if !self.try_add_effect(active) {
                return;
            }
            if effect.is_continuous() {
                self.fire_cue_and_event(effect, cause.source);
            }
        }
        for &chained in &effect.chained_effects {
            self.apply_effect(chained, set_by_caller, cause, None);
        }
    }

    /// Adds an effect that has a duration, and returns whether its stacking rule allowed that.
    fn try_add_effect(&mut self, new: ActiveEffect) -> bool {
        let effect = self.data.effect(new.effect);
        let effects = &mut self.fighter.effects;
        let is_copy = |active: &ActiveEffect| active.effect == new.effect && active.ability == new.ability;
        let copies = effects.iter().filter(|active| is_copy(active)).count();
        match (effects.iter_mut().find(|active| is_copy(active)), effect.stacking) {
            (None, _) => effects.push(new),
            (Some(_), Stacking::Separate) if copies < effect.max_stacks as usize => effects.push(new),
            (Some(_), Stacking::Separate | Stacking::Ignore) => return false,
            // The period keeps its phase, so applying an effect often cannot keep it from executing.
            (Some(old), Stacking::Refresh) => *old = ActiveEffect { waited: old.waited, ..new },
            (Some(old), Stacking::Stack) => {
                let stacks = (old.stacks + 1).min(effect.max_stacks);
                *old = ActiveEffect { stacks, waited: old.waited, ..new };
            }
        }
        self.refresh_tags();
        self.refresh_attributes();
        true
    }

    /// Applies an instant or periodic effect's modifiers to the base values, and then deals any damage that results.
    fn execute_effect(&mut self, active: &ActiveEffect, cause: &Blow) {
        let effect = self.data.effect(active.effect);
        for (modifier, &magnitude) in effect.modifiers.iter().zip(&active.magnitudes) {
            self.change_base(modifier.attribute, |base| match modifier.operation {
                Operation::Add => base + active.stacked_addend(magnitude),
                Operation::Multiply => base * active.stacked_factor(magnitude),
                Operation::Override => magnitude,
            });
        }
        self.notify(Notice::Executed { fighter: self.fighter.id, effect: active.effect, source: active.source });
        self.fire_cue_and_event(effect, active.source);
        self.resolve_incoming_damage(cause);
    }

    fn fire_cue_and_event(&mut self, effect: &Effect, source: Option<FighterId>) {
        if let Some(cue) = effect.cue {
            self.fire_cue(cue);
        }
        if let Some(event) = effect.event {
            self.raise_event(event, EventPayload::from_source(source));
        }
    }

    /// An attribute's value under the continuous effects: (base + Σ addends) × Π factors, or else the newest override.
    pub(super) fn aggregate_modifiers(&self, attribute: AttributeId, base: f64) -> f64 {
        let mut sum = base;
        let mut product = 1.0;
        let mut newest_override = None;
        for active in &self.fighter.effects {
            let effect = self.data.effect(active.effect);
            if !effect.is_continuous() {
                continue;
            }
            for (modifier, &magnitude) in effect.modifiers.iter().zip(&active.magnitudes) {
                if modifier.attribute != attribute {
                    continue;
                }
                match modifier.operation {
                    Operation::Add => sum += active.stacked_addend(magnitude),
                    Operation::Multiply => {
                        product = (product * active.stacked_factor(magnitude)).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
                    }
                    Operation::Override => newest_override = Some(magnitude),
                }
            }
        }
        newest_override.unwrap_or(sum * product)
    }

    /// Counts down every duration, executes the effects whose period has ended, and removes those that have expired.
    pub(super) fn tick_effects(&mut self) {
        for index in 0..self.fighter.effects.len() {
            let active = &mut self.fighter.effects[index];
            if let Some(ticks_left) = &mut active.ticks_left {
                *ticks_left = ticks_left.saturating_sub(1);
            }
            let effect = self.data.effect(active.effect);
            let Some(period_ticks) = effect.period_ticks else { continue };
            active.waited = active.waited.saturating_add(1) % period_ticks;
            if active.waited == 0 && !self.fighter.tags.has_any(&effect.blocking_tags) {
                let active = active.clone();
                self.execute_effect(&active, &Blow::harmless(self.fighter.id, active.source));
            }
        }
        self.remove_effects(|active| active.ticks_left == Some(0));
    }

    /// Removes the active effects that pass a test, and returns whether there were any.
    pub(super) fn remove_effects(&mut self, mut should_remove: impl FnMut(&ActiveEffect) -> bool) -> bool {
        let count_before = self.fighter.effects.len();
        self.fighter.effects.retain(|active| !should_remove(active));
        let has_removed = self.fighter.effects.len() < count_before;
        if has_removed {
            self.refresh_tags();
            self.refresh_attributes();
        }
        has_removed
    }
}
