//! The set of fighters in a fight, and the entry points through which a host drives them.
//!
//! A tick has two phases. First every fighter acts, and its attacks queue hits. Then the authority resolves all the
//! hits. A fighter that acts early therefore cannot stop a later one's attack, and two can kill each other.

use std::sync::Arc;

use glam::DVec3;

use super::context::{CombatOutbox, CueKey, EventPayload, FighterContext};
use super::names::Interned;
use super::{Blow, CombatData, EffectId, Fighter, FighterId, Machine, Notice, Tag, Target, Turn, WeaponId};
use crate::error::require_or;
use crate::{Character, Command, Error, ErrorKind, Result};

/// The combat simulation: a set of fighters under one set of rules. It moves no character and needs no world.
#[derive(Clone, Debug)]
pub struct Arena {
    data: Arc<CombatData>,
    fighters: Vec<Fighter>,
    net_mode: Machine,
    outbox: CombatOutbox,
}

impl Arena {
    /// Makes an empty arena. `machine` is this machine's network role for the fighters that will be added.
    pub fn new(data: Arc<CombatData>, machine: Machine) -> Self {
        Self { data, fighters: Vec::new(), net_mode: machine, outbox: CombatOutbox::default() }
    }

    /// The rules in use.
    pub fn data(&self) -> &Arc<CombatData> {
        &self.data
    }

    /// Switches to other rules. Attributes, effects and weapons are matched by name and kept. Running abilities end.
    #[doc(alias = "hot reload")]
    pub fn set_data(&mut self, data: Arc<CombatData>) {
        let old_data = std::mem::replace(&mut self.data, data);
        self.outbox.hits.clear();
        for index in 0..self.fighters.len() {
            self.fighters[index] = self.fighters[index].migrated(&old_data, &self.data);
            self.initialise(self.fighters[index].id);
        }
        self.outbox.notices.clear();
    }

    /// Adds a fighter, on a team or on none.
    ///
    /// # Errors
    /// [`ErrorKind::TooLarge`] if there are 65,535 fighters already.
    pub fn add(&mut self, team: Option<u8>) -> Result<FighterId> {
        let has_room = self.fighters.len() < usize::from(u16::MAX);
        require_or(has_room, ErrorKind::TooLarge, "the arena is full; start another")?;
        let id = FighterId(self.fighters.len() as u16);
        self.fighters.push(Fighter::new(&self.data, id, team));
        self.outbox.latest_cues.push(CueKey::default());
        self.initialise(id);
        Ok(id)
    }

    /// The state of one fighter, which can be cloned and compared.
    pub fn fighter(&self, id: FighterId) -> Option<&Fighter> {
        self.fighters.get(id.index())
    }

    /// Rolls a fighter back to a saved state, to replay from there. A cue that has been shown is not shown again.
    ///
    /// # Errors
    /// [`ErrorKind::UnknownId`] if this arena has no fighter with that id, and [`ErrorKind::Mismatch`] if the state
    /// does not fit this arena's rules.
    #[doc(alias = "rollback")]
    pub fn restore(&mut self, fighter: &Fighter) -> Result<()> {
        let slot = self.fighters.get_mut(fighter.id.index()).ok_or_else(unknown_fighter)?;
        require_or(
            fighter.is_valid_for(&self.data),
            ErrorKind::Mismatch,
            "that fighter is from other combat data; restore one of this arena's",
        )?;
        slot.clone_from(fighter);
        // A fighter that was deserialised comes without its tags.
        slot.tags = slot.collect_tags(&self.data);
        Ok(())
    }

    /// Gives a fighter a new life, with its initial attributes and no active effect or running ability. It keeps its
    /// weapon and its cooldowns.
    pub fn respawn(&mut self, id: FighterId) {
        self.update(id, |context| {
            context.cancel_abilities(|_| true);
            context.remove_effects(|_| true);
            for (value, attribute) in context.fighter.attributes.iter_mut().zip(&context.data.attributes) {
                value.base = attribute.initial;
            }
            context.fighter.has_died = false;
            context.refresh_attributes();
        });
    }

    /// Moves a fighter to another team, or to none.
    pub fn set_team(&mut self, id: FighterId, team: Option<u8>) {
        if let Some(fighter) = self.fighters.get_mut(id.index()) {
            fighter.team = team;
        }
    }

    /// Equips a fighter with a weapon.
    #[doc(alias = "equip")]
    pub fn arm(&mut self, id: FighterId, weapon: WeaponId) {
        if let Some(fighter) = self.fighters.get_mut(id.index())
            && weapon.index() < self.data.weapons.len()
        {
            fighter.weapon = weapon;
        }
    }

    /// Runs one tick of a fighter. Call it before the step of the fighter's character.
    ///
    /// An ability may change the character's velocity. The result is the command to give to the character's step.
    #[doc(alias = "tick")]
    pub fn act(&mut self, id: FighterId, turn: &Turn, character: &mut Character) -> Command {
        self.update(id, |context| context.tick(turn, character)).unwrap_or_else(|| turn.input.command.clamped())
    }

    /// Queues a hit, which the next [`resolve`](Self::resolve) applies.
    #[doc(alias = "ApplyDamage")]
    pub fn strike(&mut self, blow: Blow) {
        self.outbox.push_hit(blow);
    }

    /// Queues radial damage: a hit on every target whose middle is within a radius of a point of the world.
    ///
    /// `blow` makes the hit that a target at the very centre would take. Its damage falls linearly to zero at the
    /// radius.
    #[doc(alias = "ApplyRadialDamage", alias = "splash damage")]
    pub fn blast(&mut self, centre_m: DVec3, radius_m: f64, targets: &[Target], blow: impl Fn(FighterId) -> Blow) {
        for Target { id, character } in targets {
            let middle_m = character.pose().to_world(DVec3::Y * 0.5 * self.data.physique.build.height_m);
            let falloff = 1.0 - middle_m.distance(centre_m) / radius_m;
            if falloff > 0.0 && radius_m > 0.0 {
                let hit = blow(*id).coming_from(centre_m, character);
                self.strike(Blow { damage: hit.damage * falloff, ..hit });
            }
        }
    }

    /// Applies the queued hits if this machine is the authority. A client discards them.
    pub fn resolve(&mut self) {
        let mut hits = std::mem::take(&mut self.outbox.hits);
        if self.net_mode.is_authority() {
            for hit in &hits {
                let hit = Blow { is_friendly: self.is_friendly_fire(hit), ..*hit };
                self.update(hit.victim, |context| context.take_hit(&hit));
            }
        }
        // The list is put back so that its allocation is used again.
        hits.clear();
        self.outbox.hits = hits;
    }

    /// Discards the queued hits without applying them, as during a warm-up.
    pub fn forgive(&mut self) {
        self.outbox.hits.clear();
    }

    /// Applies a gameplay effect to a fighter. `set` gives the effect's set-by-caller magnitudes, each under its tag.
    ///
    /// # Errors
    /// [`ErrorKind::UnknownId`] if there is no such fighter or effect, [`ErrorKind::Invalid`] if a magnitude is
    /// missing, and [`ErrorKind::OutOfRange`] if one is NaN or too great. Nothing is changed in any of these cases.
    #[doc(alias = "ApplyGameplayEffect")]
    pub fn apply(
        &mut self,
        id: FighterId,
        effect: EffectId,
        source: Option<FighterId>,
        set: &[(Tag, f64)],
    ) -> Result<()> {
        self.data.check_magnitudes(effect, set)?;
        let cause = Blow::harmless(id, source);
        self.update(id, |context| context.apply_effect(effect, set, &cause, None)).ok_or_else(unknown_fighter)
    }

    /// Removes an active effect with all its stacks, and returns whether the fighter had it.
    pub fn remove_effect(&mut self, id: FighterId, effect: EffectId) -> bool {
        self.update(id, |context| context.remove_effects(|active| active.effect == effect)).unwrap_or(false)
    }

    /// Raises a gameplay event on a fighter, which may activate or cancel its abilities.
    #[doc(alias = "SendGameplayEvent")]
    pub fn raise(&mut self, id: FighterId, event: Tag, source: Option<FighterId>) {
        self.update(id, |context| context.raise_event(event, EventPayload::from_source(source)));
    }

    /// Drains the combat events that have happened since the last call. Call it every tick, or the list keeps growing.
    pub fn take_notices(&mut self) -> impl ExactSizeIterator<Item = Notice> {
        self.outbox.notices.drain(..)
    }

    /// Changes one fighter, and then dispatches the events that the change raised. An unknown id gives `None`.
    fn update<T>(&mut self, id: FighterId, change: impl FnOnce(&mut FighterContext) -> T) -> Option<T> {
        let fighter = self.fighters.get_mut(id.index())?;
        let mut context =
            FighterContext { data: &self.data, fighter, net_mode: self.net_mode, outbox: &mut self.outbox };
        let result = change(&mut context);
        context.dispatch_events();
        Some(result)
    }

    /// Derives the tags and the current attribute values of a new or migrated fighter. Its tags raise no events.
    fn initialise(&mut self, id: FighterId) {
        self.update(id, |context| {
            context.fighter.tags = context.fighter.granted_tags(context.data).collect();
            context.refresh_attributes();
        });
    }

    /// Whether a hit comes from another member of its victim's team.
    fn is_friendly_fire(&self, hit: &Blow) -> bool {
        let team_of = |id: FighterId| self.fighter(id).and_then(Fighter::team);
        let Some(source) = hit.source else { return false };
        source != hit.victim && team_of(source).is_some() && team_of(source) == team_of(hit.victim)
    }
}

fn unknown_fighter() -> Error {
    Error::new(ErrorKind::UnknownId, "that fighter is not in this arena")
}
