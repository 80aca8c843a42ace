//! Replication of a fighter from the server to the client that owns it.
//!
//! Each side runs some abilities that the other does not know about. The server strips its own before it sends the
//! fighter, and the client puts its own back before it compares the result with its prediction.

use super::{AbilityId, Arena, CombatData, Fighter, Policy};

impl Fighter {
    /// The copy that the server sends to the owner, which leaves out the server-only abilities.
    pub(crate) fn without_server_only_state(&self, data: &CombatData) -> Self {
        let mut copy = Self { cues: 0, ..self.clone() };
        copy.running.retain(|active| data.policy(active.ability) != Some(Policy::ServerOnly));
        copy
    }

    /// Completes a fighter that has come from the server. It takes the local-only abilities, with their cooldowns and
    /// effects, from the owner's prediction for the same tick.
    pub(crate) fn restore_local_only_state(&mut self, predicted: Option<&Self>, data: &CombatData) {
        let is_local = |id: AbilityId| data.policy(id) == Some(Policy::LocalOnly);
        if let Some(predicted) = predicted {
            self.cues = predicted.cues;
            self.running.extend(predicted.running.iter().filter(|active| is_local(active.ability)).cloned());
            self.cooldowns.extend(predicted.cooldowns.iter().filter(|&&(ability, _)| is_local(ability)));
            self.effects
                .extend(predicted.effects.iter().filter(|active| active.ability.is_some_and(is_local)).cloned());
        }
        self.tags = self.collect_tags(data);
    }

    pub(crate) fn is_dead(&self, data: &CombatData) -> bool {
        self.tags.has(data.ids.dead)
    }
}

impl Arena {
    /// Copies in a fighter from another arena with the same data, adding fighters until its id exists.
    pub(crate) fn import_fighter(&mut self, fighter: &Fighter) {
        while self.fighter(fighter.id).is_none() {
            if self.add(None).is_err() {
                return;
            }
        }
        // The data is the same and the id exists, so this cannot fail.
        _ = self.restore(fighter);
    }
}
