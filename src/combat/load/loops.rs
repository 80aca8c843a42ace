//! Refuses effects that trigger each other without end: directly, or through events and the abilities that await them.

use super::compile::Definitions;
use super::fields::Context;
use crate::Result;
use crate::combat::abilities::Ability;
use crate::combat::names::Interned;
use crate::combat::{EffectId, Tag};

/// How many effects one may set off in all, and through how many steps.
const MOST: usize = 256;
const DEEPEST: usize = 16;

struct Search<'a> {
    defined: &'a Definitions<'a>,
    context: Context<'a>,
    abilities: &'a [Ability],
    /// How many each sets off, itself included, once that is known.
    totals: Vec<Option<usize>>,
    path: Vec<EffectId>,
}

pub(super) fn refuse<'a>(defined: &'a Definitions<'a>, context: Context<'a>, abilities: &'a [Ability]) -> Result<()> {
    let mut search =
        Search { defined, context, abilities, totals: vec![None; context.effects.len()], path: Vec::new() };
    context.names.all().try_for_each(|id| search.total(id).map(drop))
}

impl Search<'_> {
    /// A cooldown breaks a loop.
    fn set_off_by(&self, id: EffectId) -> Vec<EffectId> {
        let (effect, known) = (&self.context.effects[id.index()], self.context.known);
        let events: Vec<Tag> =
            effect.raises.into_iter().chain(effect.changes(known.incoming).then_some(known.damaged)).collect();
        let awaits = |it: &&Ability| {
            it.cooldown == 0 && it.event.is_some_and(|awaited| events.iter().any(|it| it.is_within(awaited)))
        };
        let answers =
            self.abilities.iter().filter(awaits).flat_map(|it| [&it.applies, &it.sustains, &it.action.effects]);
        answers.chain([&effect.applies]).flatten().copied().collect()
    }

    fn total(&mut self, id: EffectId) -> Result<usize> {
        let names = self.context.names;
        if let Some(start) = self.path.iter().position(|&it| it == id) {
            let ring: Vec<_> = self.path[start..]
                .iter()
                .chain([&id])
                .map(|&it| format!("`{}`", names.name(it).escape_debug()))
                .collect();
            let reason = format!(
                "effects trigger each other without end ({}); remove one link, or give an ability between them a cooldown",
                ring.join(" → ")
            );
            return Err(self.defined.error(names, id, reason));
        }
        if let Some(total) = self.totals[id.index()] {
            return Ok(total);
        }
        self.path.push(id);
        let mut total = 1;
        for next in self.set_off_by(id) {
            total += if self.path.len() > DEEPEST { MOST } else { self.total(next)? };
            if total > MOST {
                let reason = format!("this sets off over {MOST} effects, or a chain of over {DEEPEST}; shorten it");
                return Err(self.defined.error(names, self.path[0], reason));
            }
        }
        self.path.pop();
        Ok(*self.totals[id.index()].insert(total))
    }
}
