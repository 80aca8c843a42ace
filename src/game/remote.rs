//! What a server needs from a game for its remote players.
//!
//! The game steps its own players once a tick. A remote player is stepped by the server instead, once for each input
//! that arrives, and the result is written back here. Remote players also log in, leave and return in mid-match.

use super::{Admission, Applicant, Game, GameEvent, PlayerId, Subject, Vessel};
use crate::combat::{Arena, Ball, Landing};
use crate::{Character, Motion, Result, World};

/// Which slot a remote player gets.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// A new slot at the end of the list.
    New,
    /// The slot of someone else who has left. The score starts from zero.
    Vacant(PlayerId),
    /// The player's own slot, to which they are returning. They keep their team, score and combat state.
    Own(PlayerId),
}

impl Game {
    /// Asks the rules whether someone may join.
    pub(crate) fn pre_login(&mut self, applicant: &Applicant) -> Admission {
        self.call_rules(|rules, game| rules.pre_login(game, applicant)).unwrap_or(Admission::Wait)
    }

    /// Whether something is replicated to a player. The rules decide, but a player always gets the ship underfoot.
    pub(crate) fn is_relevant_to(&self, viewer: PlayerId, subject: Subject) -> bool {
        if self.rules.as_ref().is_none_or(|rules| rules.sees(self, viewer, subject)) {
            return true;
        }
        let Subject::Ship(ship) = subject else { return false };
        self.players[viewer.index()].character.base() == Some(self.vessels[ship].id)
    }

    /// Gives a remote player a slot and a character, and tells the rules.
    pub(crate) fn add_remote_player(&mut self, name: &str, slot: Slot) -> Result<PlayerId> {
        let id = match slot {
            Slot::New => self.join(name)?,
            Slot::Vacant(id) => {
                let is_bot = false;
                let home = self.choose_home(is_bot);
                self.reoccupy_slot(id, name)?;
                self.players[id.index()].reset_score();
                self.respawn(id, home)?;
                id
            }
            Slot::Own(id) => {
                self.reoccupy_slot(id, name)?;
                self.put_aboard_home(id.index())?;
                id
            }
        };
        self.controls[id.index()].is_remote = true;
        self.players[id.index()].is_bot = false;
        self.world.make_character_remote(self.players[id.index()].character_id);
        self.call_rules(|rules, game| rules.post_login(game, id)).transpose()?;
        Ok(id)
    }

    fn reoccupy_slot(&mut self, id: PlayerId, name: &str) -> Result<()> {
        let player = &mut self.players[id.index()];
        player.character_id = self.world.add_character(&self.controller, None, player.character.world_position_m())?;
        player.has_left = false;
        player.name = name.to_owned();
        Ok(())
    }

    /// Says that a program plays this player. Bots share out a ship's work only among themselves.
    pub(crate) fn mark_as_bot(&mut self, id: PlayerId) {
        self.players[id.index()].is_bot = true;
    }

    /// Borrows, all at once, the parts of the game that a remote player's step needs.
    pub(crate) fn parts(&mut self) -> (&mut Arena, &World, &[Vessel]) {
        (&mut self.arena, &self.world, &self.vessels)
    }

    /// The events of the latest tick, without any that have come since and will be reported with the next.
    pub(crate) fn reported_events(&self) -> &[GameEvent] {
        &self.events[..self.reported_event_count]
    }

    pub(crate) fn apply_wake_changes(&mut self, changes: &[crate::water::wake::WakeChange]) {
        self.world.set_makes_wakes(false);
        self.world.apply_wake_changes(changes);
    }

    /// The collision shapes as they were launched.
    pub(crate) fn base_geometries(&self) -> &[crate::world::BaseGeometry] {
        &self.base_geometries
    }

    /// The input bits that fire a cannon.
    pub(crate) fn cannon_buttons(&self) -> u32 {
        self.ids.cannon_buttons()
    }

    /// Moves the arena's pending combat events into the game's list, and gives those that were added.
    pub(crate) fn collect_combat_events(&mut self) -> &[GameEvent] {
        let first = self.events.len();
        self.events.extend(self.arena.take_notices().map(GameEvent::Combat));
        &self.events[first..]
    }

    /// Writes back a remote player's character, and the reload time of the cannon that they stand at.
    pub(crate) fn set_remote_character(&mut self, id: PlayerId, character: Character, loading_s: f64) {
        if let Motion::Working(station) = character.motion
            && let Some(vessel) = self.vessels.iter_mut().find(|vessel| Some(vessel.id) == character.base())
            && let Some(post) = vessel.posts.get_mut(usize::from(station))
        {
            post.loading_s = loading_s;
        }
        // This fails only if the station has meanwhile been given to someone else. The next step then corrects that.
        _ = self.world.set_character(self.players[id.index()].character_id, character);
    }

    /// Adds a ball that a remote player fired a moment ago. `at_muzzle` is the ball as it was fired, and `now` is the
    /// same ball after it has been flown up to the present, or to its `landing`.
    pub(crate) fn add_remote_ball(&mut self, at_muzzle: Ball, now: Ball, landing: Option<Landing>) -> Result<()> {
        self.apply_recoil(&at_muzzle)?;
        self.gather_targets();
        match landing {
            Some(landing) => self.resolve_landing(now, landing)?,
            None => self.balls.push(now),
        }
        Ok(())
    }
}
