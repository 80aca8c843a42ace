//! The characters of a world: their commands, their steps, and their weight on what they stand on.

use std::ops::Bound;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::state::Revision;
use super::stations::StationId;
use super::surroundings::WorldSurroundings;
use super::{World, WorldEvent};
use crate::error::require_or;
use crate::{BodyId, Character, Command, Controller, Error, ErrorKind, Result};

/// A character loads a body with at most this multiple of the body's own mass, so that a cork is not shot to the seabed.
const MAX_LOAD_RATIO: f64 = 10.0;

/// The id of a character in a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CharacterId(pub(crate) u64);

#[cfg(feature = "net")]
impl CharacterId {
    /// An id that no character has.
    pub(crate) const NONE: Self = Self(0);
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SimulatedCharacter {
    #[serde(skip)]
    pub revision: Revision,
    #[serde(with = "super::snapshot::controller_settings")]
    pub controller: Controller,
    pub command: Command,
    /// The keys that were down in frames which had no tick.
    pub latched: Command,
    pub latest: Character,
    /// Its state a tick ago, and where that was in the world.
    pub previous: Character,
    pub previous_position_m: DVec3,
    /// Whether other characters are pushed out of it.
    pub is_solid: bool,
    /// Whether the network layer steps it. The world then only carries it along with its base.
    pub is_remote: bool,
}

impl World {
    /// Adds a character with its feet at this point of a base, or of the world. It is moved out of anything solid.
    ///
    /// # Errors
    /// If the point is NaN or out of range, or the base has been removed.
    pub fn add_character(
        &mut self,
        controller: &Controller,
        base: Option<BodyId>,
        position_m: DVec3,
    ) -> Result<CharacterId> {
        let character = controller.spawn(&self.surroundings(), base, position_m)?;
        let simulated = SimulatedCharacter {
            revision: Revision::default(),
            controller: controller.clone(),
            command: Command::default(),
            latched: Command::default(),
            latest: character,
            previous: character,
            previous_position_m: character.world_position_m(),
            is_solid: true,
            is_remote: false,
        };
        let id = CharacterId(self.state.next_id());
        self.state.characters.insert(id, simulated);
        Ok(id)
    }

    /// Removes a character, frees its station, and returns whether it was there.
    pub fn remove_character(&mut self, id: CharacterId) -> bool {
        let Some(removed) = self.state.characters.remove(&id) else { return false };
        StationId::used_by(&removed.latest).is_none_or(|station| self.leave_station(station).is_ok())
    }

    /// Returns every character at the latest tick, in the order added.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Character)> {
        self.state.characters.iter().map(|(&id, simulated)| (id, &simulated.latest))
    }

    /// Returns a character at the latest tick, or `None` if it has been removed.
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.state.characters.get(&id).map(|simulated| &simulated.latest)
    }

    /// Returns a character interpolated to a time within the latest tick, on its base at that time. Draw this.
    pub fn character_at(&self, id: CharacterId, time_s: f64) -> Option<Character> {
        let SimulatedCharacter { latest, previous, .. } = self.state.characters.get(&id)?;
        let base_state = latest.base().and_then(|base| self.state_at(base, time_s));
        Some(latest.blend_from(previous, self.state.clock.fraction_at(time_s), base_state))
    }

    /// Replaces a character's state, to [launch](Character::launch) it or to [spawn](Controller::spawn) it elsewhere.
    ///
    /// # Errors
    /// If it has been removed, the state holds a NaN, or it is at a station that someone else has.
    pub fn set_character(&mut self, id: CharacterId, character: Character) -> Result<()> {
        character.check()?;
        let user = StationId::used_by(&character).and_then(|station| self.station_user(station.body, station.index));
        let is_free = user.is_none_or(|user| user == id);
        require_or(is_free, ErrorKind::Occupied, "someone else has that station; wait until it is free")?;

        let simulated = self.simulated_mut(id)?;
        let is_teleported = simulated.latest.world_position_m() != character.world_position_m();
        if is_teleported {
            simulated.previous = character;
        }
        self.store_character(id, character)
    }

    /// Sets the input that a character follows on every tick from now on. A key that is down only in a frame too short
    /// to hold a tick counts in the next tick.
    ///
    /// # Errors
    /// If it has been removed.
    #[doc(alias = "set_input")]
    pub fn command(&mut self, id: CharacterId, command: Command) -> Result<()> {
        self.simulated_mut(id)?.command = command;
        Ok(())
    }

    /// Replaces a character's controller, which holds its size, its speeds and its movement modes.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_controller(&mut self, id: CharacterId, controller: &Controller) -> Result<()> {
        let simulated = self.simulated_mut(id)?;
        simulated.controller = controller.clone();
        simulated.revision = Revision::default();
        Ok(())
    }

    /// Sets whether other characters are pushed out of this one, as they are at first.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_solid(&mut self, id: CharacterId, is_solid: bool) -> Result<()> {
        let simulated = self.simulated_mut(id)?;
        if std::mem::replace(&mut simulated.is_solid, is_solid) != is_solid {
            simulated.revision = Revision::default();
        }
        Ok(())
    }

    fn simulated_mut(&mut self, id: CharacterId) -> Result<&mut SimulatedCharacter> {
        self.state.characters.get_mut(&id).ok_or_else(|| {
            Error::new(ErrorKind::UnknownId, "that character is not in this world; it may have been removed")
        })
    }

    pub(super) fn latch_key_presses(&mut self) {
        for simulated in self.state.characters.values_mut() {
            simulated.latched = with_presses_of(simulated.latched, simulated.command);
        }
    }

    /// Weight acts straight down, and through a jump too, so nobody can row a boat by walking or hopping.
    pub(super) fn add_characters_weight(&mut self) {
        for SimulatedCharacter { latest, controller, .. } in self.state.characters.values() {
            let Some(body) = latest.base().and_then(|id| self.state.bodies.get_mut(&id)) else { continue };
            let mass_kg = controller.settings().mass_kg.min(MAX_LOAD_RATIO * self.physics.bodies[body.handle].mass());
            let arm_m = latest.frame().world_from_body * latest.position_m;
            body.net_wrench.add_force_at(arm_m, self.physics.gravity * mass_kg);
        }
    }

    pub(super) fn step_characters(&mut self) -> Result<()> {
        for simulated in self.state.characters.values_mut() {
            simulated.previous = simulated.latest;
            simulated.previous_position_m = simulated.latest.world_position_m();
        }
        // Each step reads the whole world and then changes it, so the loop looks up the next id afresh.
        let mut after = Bound::Unbounded;
        while let Some((&id, _)) = self.state.characters.range((after, Bound::Unbounded)).next() {
            self.step_character(id)?;
            after = Bound::Excluded(id);
        }
        Ok(())
    }

    fn step_character(&mut self, id: CharacterId) -> Result<()> {
        let SimulatedCharacter { controller, command, latched, latest, is_remote, .. } = &self.state.characters[&id];
        let mut next = *latest;
        if !is_remote {
            let surroundings = WorldSurroundings { world: self, tick_fraction: 1.0, character: Some(id) };
            next = controller.step(latest, &with_presses_of(*command, *latched), &surroundings, self.tick_s())?;
            self.events.record_step(id, latest, &next);
        } else if let Some(base_state) = latest.base().and_then(|base| self.state(base)) {
            next.frame = latest.frame.carried_to(base_state);
        }
        self.store_character(id, next)?;
        self.simulated_mut(id)?.latched = Command::default();
        Ok(())
    }

    /// Stores a character's new state, and passes on what it has done at a station.
    fn store_character(&mut self, character: CharacterId, after: Character) -> Result<()> {
        let before = std::mem::replace(&mut self.simulated_mut(character)?.latest, after);
        self.add_diver_s_ring(character, &before, &after);
        let (old_station, new_station) = (StationId::used_by(&before), StationId::used_by(&after));
        if old_station == new_station {
            return match new_station {
                Some(used) if after.setting != before.setting => self.set_station(used.body, used.index, after.setting),
                _ => Ok(()),
            };
        }
        if let Some(left) = old_station {
            self.events.push(WorldEvent::LeftStation { character, body: left.body, station: left.index });
            self.leave_station(left)?;
        }
        if let Some(taken) = new_station {
            self.events.push(WorldEvent::TookStation { character, body: taken.body, station: taken.index });
        }
        Ok(())
    }
}

/// Returns a command with the keys of another one pressed as well.
fn with_presses_of(command: Command, other: Command) -> Command {
    Command {
        jump: command.jump || other.jump,
        interact: command.interact || other.interact,
        buttons: command.buttons | other.buttons,
        ..command
    }
}
