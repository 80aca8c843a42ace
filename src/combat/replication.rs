//! A fighter between its server and its owner.

use super::{AbilityId, Arena, CombatData, Fighter, Policy};

impl Fighter {
    /// Without what runs on the server alone.
    pub(crate) fn for_its_owner(&self, data: &CombatData) -> Self {
        let mut sent = Self { cues: 0, ..self.clone() };
        sent.running.retain(|it| data.policy(it.ability) != Some(Policy::ServerOnly));
        sent
    }

    /// Gives one that has come from the server what its owner alone was doing at the same tick.
    pub(crate) fn rejoin(&mut self, own: Option<&Self>, data: &CombatData) {
        let is_local = |id: AbilityId| data.policy(id) == Some(Policy::LocalOnly);
        if let Some(own) = own {
            self.cues = own.cues;
            self.running.extend(own.running.iter().filter(|it| is_local(it.ability)).cloned());
            self.cooldowns.extend(own.cooldowns.iter().filter(|it| is_local(it.0)));
            self.effects.extend(own.effects.iter().filter(|it| it.ability.is_some_and(is_local)).cloned());
        }
        self.tags = self.counted(data);
    }

    pub(crate) fn is_dead(&self, data: &CombatData) -> bool {
        self.tags.has(data.known.dead)
    }
}

impl Arena {
    /// Restores a fighter of another arena with the same data, making room for it if need be.
    pub(crate) fn stand_in(&mut self, fighter: &Fighter) {
        while self.fighter(fighter.id).is_none() && self.add(None).is_ok() {}
        _ = self.restore(fighter);
    }
}
