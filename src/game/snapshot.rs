//! Makes a game show the state of one that runs elsewhere.
//!
//! A network client and a replay each hold a [`Game`] that they never step. They overwrite it with a [`GameSnapshot`]
//! instead, so that the code that draws a local game draws theirs too.

use glam::{DVec2, DVec3};

use super::{Game, GameEvent, MatchState, Player, PlayerId, Vessel};
use crate::character::MovementFrame;
use crate::combat::{Ball, Fighter, Seen};
use crate::{BodyId, BodyState, Character, CharacterId, Result};

/// A hidden player's character is parked this far (m) under the sea, where nothing sees or touches it.
const HIDDEN_DEPTH_M: f64 = 5000.0;

/// Everything that is shown of a game at one time.
pub(crate) struct GameSnapshot<'a> {
    pub time_s: f64,
    /// Each body's state, or `None` for one that is hidden.
    pub bodies: &'a [(BodyId, Option<BodyState>)],
    pub state: &'a MatchState,
    pub vessels: &'a [Vessel],
    pub players: &'a [Player],
    /// For each player, a world offset that is added to where they are drawn. It smooths over a correction.
    pub offsets_m: &'a [DVec3],
    pub balls: &'a [Ball],
    pub events: &'a [GameEvent],
    /// The local player's combat state. A client is not sent anyone else's.
    pub fighter: Option<&'a Fighter>,
}

impl Game {
    pub(crate) fn apply_snapshot(&mut self, snapshot: &GameSnapshot) -> Result<()> {
        self.world.set_replicated_bodies(snapshot.time_s, snapshot.bodies)?;
        self.state.clone_from(snapshot.state);
        snapshot.balls.clone_into(&mut self.balls);
        snapshot.events.clone_into(&mut self.events);
        self.reported_event_count = self.events.len();
        for (ship, vessel) in snapshot.vessels.iter().enumerate().take(self.vessels.len()) {
            self.overwrite_vessel(ship, vessel)?;
        }
        for (player, &offset_m) in snapshot.players.iter().zip(snapshot.offsets_m) {
            self.overwrite_player(player, offset_m)?;
        }
        self.tally.ticks += 1;
        if let Some(fighter) = snapshot.fighter {
            self.arena.restore(fighter)?;
        }
        Ok(())
    }

    fn overwrite_vessel(&mut self, ship: usize, vessel: &Vessel) -> Result<()> {
        self.vessels[ship].clone_from(vessel);
        if let Some(ship) = self.world.ship_mut(vessel.id) {
            ship.set_controls(vessel.controls)?;
        }
        // The stations come after the controls, since the local player's station is predicted and so is newer.
        for (station, post) in (0..=u8::MAX).zip(&vessel.posts) {
            self.world.set_station(vessel.id, station, post.setting)?;
        }
        if !vessel.is_moored && !vessel.is_hidden {
            for &(line, _) in self.moorings.iter().filter(|&&(_, body)| body == vessel.id) {
                self.world.untie(line);
            }
        }
        Ok(())
    }

    fn overwrite_player(&mut self, player: &Player, offset_m: DVec3) -> Result<()> {
        let index = player.id.index();
        if index == self.players.len() {
            self.join("")?;
        }
        // A character's id belongs to this machine's world, so it is kept.
        let character_id = self.players[index].character_id;
        self.players[index] = Player { character_id, ..player.clone() };

        let drawn = if player.is_hidden {
            hidden_character()
        } else {
            let position_m = player.character.position_m + player.character.frame.turn_in(offset_m);
            Character { position_m, ..player.character }
        };
        self.world.set_replicated_character(character_id, drawn);
        Ok(())
    }
}

fn hidden_character() -> Character {
    Character::at(MovementFrame::default(), DVec3::Y * -HIDDEN_DEPTH_M)
}

impl Player {
    /// A placeholder for a player about whom nothing has been received yet.
    pub(crate) fn unknown(id: PlayerId) -> Self {
        Self {
            id,
            name: String::new(),
            is_bot: false,
            home: 0,
            team: 0,
            score: 0,
            kills: 0,
            deaths: 0,
            character_id: CharacterId::NONE,
            character: hidden_character(),
            seen: Seen::default(),
            has_left: true,
            is_hidden: true,
        }
    }
}

impl Vessel {
    /// Marks this ship as one that is not being shown.
    pub(crate) fn hidden(mut self) -> Self {
        self.is_hidden = true;
        self
    }

    /// Overwrites a station with the state that the local player, who is using it, has predicted.
    pub(crate) fn set_predicted_station(&mut self, station: u8, setting: DVec2, loading_s: f64) {
        if let Some(post) = self.posts.get_mut(usize::from(station)) {
            post.setting = setting;
            post.loading_s = loading_s;
        }
    }
}
