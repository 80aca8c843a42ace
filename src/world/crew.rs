//! The characters of a world: their steps, and their weight.

use glam::DVec3;

use super::surroundings::Around;
use super::{World, WorldEvent};
use crate::{BodyId, Character, Command, Controller, Error, Motion, Result};

/// Names one character of a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharacterId(u64);

#[cfg(feature = "net")]
impl CharacterId {
    pub(crate) const NONE: Self = Self(0);
}

pub(super) struct Member {
    pub controller: Controller,
    pub command: Command,
    /// The keys that were down in frames which had no tick.
    pub latched: Command,
    pub latest: Character,
    /// As it was a tick ago, and where that was in the world.
    pub previous: Character,
    pub previous_m: DVec3,
    /// Whether others are pushed out of it.
    pub is_solid: bool,
    /// If not, something else steps it.
    pub is_stepped: bool,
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
        let latest = controller.spawn(&self.surroundings(), base, position_m)?;
        let (id, controller, previous_m) =
            (CharacterId(self.new_id().0), controller.clone(), latest.world_position_m());
        let member = Member {
            controller,
            command: Command::default(),
            latched: Command::default(),
            latest,
            previous: latest,
            previous_m,
            is_solid: true,
            is_stepped: true,
        };
        self.crew.insert(id, member);
        Ok(id)
    }

    /// Removes a character, frees its station, and says whether it was there.
    pub fn remove_character(&mut self, id: CharacterId) -> bool {
        let Some(member) = self.crew.remove(&id) else { return false };
        station_of(&member.latest).is_none_or(|(body, station)| self.leave_station(body, station).is_ok())
    }

    /// Every character at the latest tick, in the order added.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Character)> {
        self.crew.iter().map(|(&id, member)| (id, &member.latest))
    }

    /// A character at the latest tick, or `None` if it has been removed.
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.crew.get(&id).map(|member| &member.latest)
    }

    /// A character at a time within the latest tick, on its base as that is at the same time. Draw this.
    pub fn character_at(&self, id: CharacterId, time_s: f64) -> Option<Character> {
        let Member { latest, previous, .. } = self.crew.get(&id)?;
        Some(latest.blend_from(previous, self.share_at(time_s), latest.base().and_then(|it| self.state_at(it, time_s))))
    }

    /// Replaces a character's state: to [launch](Character::launch) it, or with one that was
    /// [spawned](Controller::spawn) elsewhere.
    ///
    /// # Errors
    /// If it has been removed, the state holds a NaN, or it is at a station that someone else has.
    pub fn set_character(&mut self, id: CharacterId, character: Character) -> Result<()> {
        character.check()?;
        let user = station_of(&character).and_then(|(body, station)| self.station_user(body, station));
        crate::error::require(user.is_none_or(|it| it == id), "someone else has that station; wait until it is free")?;
        let member = self.member(id)?;
        if member.latest.world_position_m() != character.world_position_m() {
            member.previous = character;
        }
        self.hand_over(id, character)
    }

    /// Gives a character the command that it follows on every tick from now on. A key that is down only in a frame too
    /// short to hold a tick counts in the next tick.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn command(&mut self, id: CharacterId, command: Command) -> Result<()> {
        self.member(id).map(|member| member.command = command)
    }

    /// Gives a character another build, or other modes.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_controller(&mut self, id: CharacterId, controller: &Controller) -> Result<()> {
        self.member(id).map(|member| member.controller = controller.clone())
    }

    /// Sets whether other characters are pushed out of this one, as they are at first.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_solid(&mut self, id: CharacterId, is_solid: bool) -> Result<()> {
        self.member(id).map(|member| member.is_solid = is_solid)
    }

    fn member(&mut self, id: CharacterId) -> Result<&mut Member> {
        let gone = || Error::Invalid("that character is not in this world; it may have been removed".to_owned());
        self.crew.get_mut(&id).ok_or_else(gone)
    }

    pub(super) fn latch_presses(&mut self) {
        for member in self.crew.values_mut() {
            member.latched = with_presses_of(member.latched, member.command);
        }
    }

    /// Weight acts straight down, and through a jump too, so nobody can row a boat by walking or hopping.
    pub(super) fn bear_the_crew(&mut self) {
        /// A body bears at most this many times its own weight, so that a cork is not shot to the seabed.
        const MOST: f64 = 10.0;
        for Member { latest, controller, .. } in self.crew.values() {
            if let Some(body) = latest.base().and_then(|id| self.bodies.get_mut(&id)) {
                let mass_kg = controller.settings().mass_kg.min(MOST * self.physics.bodies[body.handle].mass());
                body.pushes.push(latest.frame().world_from_body * latest.position_m, self.physics.gravity * mass_kg);
            }
        }
    }

    pub(super) fn walk_the_crew(&mut self) -> Result<()> {
        for member in self.crew.values_mut() {
            (member.previous, member.previous_m) = (member.latest, member.latest.world_position_m());
        }
        let mut next = self.crew.keys().next().copied();
        while let Some((&id, member)) = next.and_then(|id| self.crew.range(id..).next()) {
            let around = Around { world: self, share: 1.0, me: Some(id) };
            let stepped = match member.latest.base().and_then(|it| self.state(it)) {
                _ if member.is_stepped => {
                    let command = with_presses_of(member.command, member.latched);
                    member.controller.step(&member.latest, &command, &around, self.tick_s())?
                }
                Some(base) => Character { frame: member.latest.frame.carried_to(base), ..member.latest },
                None => member.latest,
            };
            if member.is_stepped {
                self.events.note_step(id, &member.latest, &stepped);
            }
            self.hand_over(id, stepped)?;
            self.member(id)?.latched = Command::default();
            next = Some(CharacterId(id.0 + 1));
        }
        Ok(())
    }

    /// Stores a character's new state, and passes on what it has done at a station.
    fn hand_over(&mut self, character: CharacterId, after: Character) -> Result<()> {
        let before = std::mem::replace(&mut self.member(character)?.latest, after);
        let (had, has) = (station_of(&before), station_of(&after));
        if let Some((body, station)) = had.filter(|_| had != has) {
            self.events.all.push(WorldEvent::LeftStation { character, body, station });
            self.leave_station(body, station)?;
        }
        match has {
            Some((body, station)) if had != has => {
                self.events.all.push(WorldEvent::TookStation { character, body, station })
            }
            Some((body, station)) if after.setting != before.setting => {
                self.set_station(body, station, after.setting)?
            }
            _ => {}
        }
        Ok(())
    }
}

fn with_presses_of(command: Command, other: Command) -> Command {
    Command {
        jump: command.jump || other.jump,
        interact: command.interact || other.interact,
        buttons: command.buttons | other.buttons,
        ..command
    }
}

fn station_of(character: &Character) -> Option<(BodyId, u8)> {
    if let Motion::Working(station) = character.motion { Some((character.base()?, station)) } else { None }
}
