//! A game that is never stepped, but made to look like one elsewhere, so that it can be drawn like any other.

use glam::{DVec2, DVec3};

use super::{Game, GameEvent, MatchState, Player, PlayerId, Vessel};
use crate::character::Frame;
use crate::combat::{Ball, Fighter, Seen};
use crate::{BodyId, BodyState, Character, CharacterId, Result};

pub(crate) struct Likeness<'a> {
    pub time_s: f64,
    pub bodies: &'a [(BodyId, Option<BodyState>)],
    pub state: &'a MatchState,
    pub vessels: &'a [Vessel],
    pub players: &'a [Player],
    /// Added to where each is drawn, in the world.
    pub offsets_m: &'a [DVec3],
    pub balls: &'a [Ball],
    pub events: &'a [GameEvent],
    /// The only one that is known.
    pub fighter: Option<&'a Fighter>,
}

impl Game {
    pub(crate) fn mirror(&mut self, likeness: &Likeness) -> Result<()> {
        self.world.mirror(likeness.time_s, likeness.bodies)?;
        self.state.clone_from(likeness.state);
        likeness.balls.clone_into(&mut self.balls);
        likeness.events.clone_into(&mut self.events);
        self.told = self.events.len();
        for (vessel, seen) in self.vessels.iter_mut().zip(likeness.vessels) {
            vessel.clone_from(seen);
            // The wheel and the sails are drawn as their stations stand, which for their user is predicted.
            self.world.ship_mut(vessel.id).map(|it| it.set_controls(vessel.controls)).transpose()?;
            (0..=u8::MAX)
                .zip(&vessel.posts)
                .try_for_each(|(index, it)| self.world.set_station(vessel.id, index, it.setting))?;
            self.moorings
                .iter()
                .filter(|it| it.1 == vessel.id && !vessel.is_moored && !vessel.is_hidden)
                .for_each(|it| _ = self.world.untie(it.0));
        }
        for (seen, offset_m) in likeness.players.iter().zip(likeness.offsets_m) {
            if self.players.len() == seen.id.index() {
                self.join("")?;
            }
            let (player, position_m) = (
                &mut self.players[seen.id.index()],
                seen.character.position_m + seen.character.frame.turn_in(*offset_m),
            );
            *player = Player { character_id: player.character_id, ..seen.clone() };
            self.world.mirror_character(
                player.character_id,
                if seen.is_hidden { nowhere() } else { Character { position_m, ..seen.character } },
            );
        }
        self.tally.ticks += 1;
        likeness.fighter.map_or(Ok(()), |it| self.arena.restore(it))
    }
}

fn nowhere() -> Character {
    Character::at(Frame::default(), DVec3::Y * -5000.0)
}

impl Player {
    /// Someone of whom nothing has yet been heard.
    pub(crate) fn unknown(id: PlayerId) -> Self {
        let (name, is_bot, home, team, score, kills, deaths) = Default::default();
        let (character_id, character, seen) = (CharacterId::NONE, nowhere(), Seen::default());
        Self {
            id,
            name,
            is_bot,
            home,
            team,
            score,
            kills,
            deaths,
            character_id,
            character,
            seen,
            has_left: true,
            is_hidden: true,
        }
    }
}

impl Vessel {
    pub(crate) fn hidden(mut self) -> Self {
        self.is_hidden = true;
        self
    }

    /// A station as its user has predicted it.
    pub(crate) fn foresee(&mut self, station: u8, setting: DVec2, loading_s: f64) {
        self.posts
            .get_mut(usize::from(station))
            .into_iter()
            .for_each(|it| (it.setting, it.loading_s) = (setting, loading_s));
    }
}
