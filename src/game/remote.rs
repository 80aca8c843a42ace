//! What a server needs of a game: players who are stepped elsewhere, and who come and go.

use super::{Admission, Applicant, Game, GameEvent, PlayerId, Subject, Vessel};
use crate::combat::{Arena, Ball, Landing};
use crate::{Character, Motion, Result, World};

impl Game {
    pub(crate) fn pre_login(&mut self, applicant: &Applicant) -> Admission {
        self.consult(|rules, game| rules.pre_login(game, applicant)).unwrap_or(Admission::Wait)
    }

    /// Everyone sees the ship that they are on.
    pub(crate) fn sees(&self, viewer: PlayerId, subject: Subject) -> bool {
        let is_underfoot = || matches!(subject, Subject::Ship(ship) if Some(self.vessels[ship].id) == self.players[viewer.index()].character.base());
        self.rules.as_ref().is_none_or(|rules| rules.sees(self, viewer, subject)) || is_underfoot()
    }

    /// In the place of someone who has left, if one is given. If that was themselves, they keep all that they had.
    pub(crate) fn seat_remote(&mut self, name: &str, place: Option<PlayerId>, is_returning: bool) -> Result<PlayerId> {
        let id = place.map_or_else(|| self.join(name), Ok)?;
        if place.is_some() {
            let home = (!is_returning).then(|| self.home_for(false));
            let player = &mut self.players[id.index()];
            player.character_id =
                self.world.add_character(&self.controller, None, player.character.world_position_m())?;
            (player.has_left, player.name) = (false, name.to_owned());
            match home {
                Some(home) => {
                    (player.score, player.kills, player.deaths) = (0, 0, 0);
                    self.respawn(id, home)?;
                }
                None => self.put_aboard(id.index())?,
            }
        }
        (self.seats[id.index()].is_remote, self.players[id.index()].is_bot) = (true, self.counts_people_as_bots);
        self.world.hand_off(self.players[id.index()].character_id);
        self.consult(|rules, game| rules.post_login(game, id)).transpose().map(|_| id)
    }

    /// So that bots who play as clients share out a ship's work among themselves.
    pub(crate) fn count_people_as_bots(&mut self) {
        self.counts_people_as_bots = true;
    }

    pub(crate) fn parts(&mut self) -> (&mut Arena, &World, &[Vessel]) {
        (&mut self.arena, &self.world, &self.vessels)
    }

    /// Without those that the next tick will tell.
    pub(crate) fn told_events(&self) -> &[GameEvent] {
        &self.events[..self.told]
    }

    pub(crate) fn solids(&self) -> &[crate::world::Solid] {
        &self.solids
    }

    pub(crate) fn trigger(&self) -> u32 {
        self.drill.fires_a_gun()
    }

    /// Makes game events of the arena's notices, and gives those.
    pub(crate) fn take_notices(&mut self) -> &[GameEvent] {
        let first = self.events.len();
        self.events.extend(self.arena.take_notices().map(GameEvent::Combat));
        &self.events[first..]
    }

    pub(crate) fn move_remote(&mut self, id: PlayerId, character: Character, loading_s: f64) {
        if let Motion::Working(index) = character.motion {
            let vessel = self.vessels.iter_mut().find(|it| Some(it.id) == character.base());
            vessel
                .and_then(|it| it.posts.get_mut(usize::from(index)))
                .into_iter()
                .for_each(|it| it.loading_s = loading_s);
        }
        // It fails only if a station was given to someone else behind its back, and the next step then corrects it.
        _ = self.world.set_character(self.players[id.index()].character_id, character);
    }

    /// A ball that was fired a moment ago, as it left the muzzle and as it is now.
    pub(crate) fn fire_remote(&mut self, fired: Ball, ball: Ball, landing: Option<Landing>) -> Result<()> {
        self.recoil(&fired)?;
        self.gather_targets();
        match landing {
            Some(landing) => self.land(ball, landing),
            None => {
                self.balls.push(ball);
                Ok(())
            }
        }
    }
}
