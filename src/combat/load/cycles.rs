//! Cycle detection: refuses effects that would trigger each other without end.
//!
//! One effect triggers another by chaining it, or by raising an event that activates an ability that applies it. A
//! depth-first search over those links finds any cycle. It also counts the effects that each one sets off, because a
//! chain with no cycle can still double at every step.

use super::definitions::Definitions;
use super::fields::LoadContext;
use crate::combat::EffectId;
use crate::combat::abilities::Ability;
use crate::combat::names::Interned;
use crate::{Error, Result};

/// The most applications that can follow from one effect, counting its own.
const MAX_APPLICATIONS: usize = 256;

/// The most links in a chain of effects.
const MAX_CHAIN_LENGTH: usize = 16;

/// Passes if no effect is part of a cycle or sets off too many others. Only links through `abilities` are followed.
pub(super) fn check<'a>(
    context: LoadContext<'a>,
    definitions: &'a Definitions<'a>,
    abilities: &'a [Ability],
) -> Result<()> {
    let counts = vec![None; context.effects.len()];
    let mut search = Search { context, definitions, abilities, counts, path: Vec::new() };
    for id in context.names.all() {
        search.count_applications(id)?;
    }
    Ok(())
}

struct Search<'a> {
    context: LoadContext<'a>,
    definitions: &'a Definitions<'a>,
    abilities: &'a [Ability],
    /// The result of [`count_applications`](Self::count_applications) for each effect, once it is known.
    counts: Vec<Option<usize>>,
    /// The chain of effects that leads to the one being searched.
    path: Vec<EffectId>,
}

impl Search<'_> {
    /// The number of applications that can follow from applying an effect, counting its own.
    fn count_applications(&mut self, id: EffectId) -> Result<usize> {
        if let Some(cycle_start) = self.path.iter().position(|&earlier| earlier == id) {
            return Err(self.cycle_error(&self.path[cycle_start..]));
        }
        if let Some(count) = self.counts[id.index()] {
            return Ok(count);
        }
        self.path.push(id);
        let mut count = 1;
        for next in self.triggered_by(id) {
            if self.path.len() > MAX_CHAIN_LENGTH {
                return Err(self.too_long_error());
            }
            count += self.count_applications(next)?;
            if count > MAX_APPLICATIONS {
                return Err(self.too_long_error());
            }
        }
        self.path.pop();
        self.counts[id.index()] = Some(count);
        Ok(count)
    }

    /// The effects that an effect triggers directly. An ability with a cooldown cannot loop, so it is not followed.
    fn triggered_by(&self, id: EffectId) -> Vec<EffectId> {
        let effect = &self.context.effects[id.index()];
        let ids = self.context.ids;
        let damaged_event = effect.modifies(ids.incoming_damage).then_some(ids.damaged_event);
        let events = [effect.event, damaged_event];

        let mut triggered = Vec::new();
        for ability in self.abilities {
            if ability.cooldown_ticks == 0 && events.into_iter().flatten().any(|event| ability.is_activated_by(event)) {
                triggered.extend(&ability.activation_effects);
                triggered.extend(&ability.sustained_effects);
                triggered.extend(&ability.action.applied_effects);
            }
        }
        triggered.extend(&effect.chained_effects);
        triggered
    }

    fn cycle_error(&self, cycle: &[EffectId]) -> Error {
        let first = cycle[0];
        let quote = |&id: &EffectId| format!("`{}`", self.context.names.name(id).escape_debug());
        let links = cycle.iter().chain([&first]).map(quote).collect::<Vec<_>>().join(" → ");
        let remedy = "remove one link, or give an ability between them a cooldown";
        self.error_at(first, format!("effects trigger each other without end ({links}); {remedy}"))
    }

    fn too_long_error(&self) -> Error {
        let reason =
            format!("this sets off over {MAX_APPLICATIONS} effects, or a chain of over {MAX_CHAIN_LENGTH}; shorten it");
        self.error_at(self.path[0], reason)
    }

    fn error_at(&self, id: EffectId, reason: String) -> Error {
        self.definitions.table(self.context.names, id).error(reason)
    }
}
