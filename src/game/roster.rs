//! Players come aboard, die, and come back.

use super::tally::Watcher;
use super::{Bot, Game, GameEvent, Player, PlayerId};
use crate::combat::{FighterId, Input, Seen};
use crate::error::require;
use crate::{Command, Error, Motion, Result};

/// What the game keeps of a player that nobody else sees.
#[derive(Default)]
pub(super) struct Seat {
    pub bot: Option<Bot>,
    /// Whether a server takes their turns.
    pub is_remote: bool,
    pub input: Input,
    /// What their abilities made of that, and whether those moved the character too.
    pub command: Command,
    pub is_driven: bool,
    watcher: Watcher,
    /// The ship that they last stood on.
    stood_on: Option<usize>,
}

pub(super) fn no_ship() -> Error {
    Error::Invalid("there is no such ship in this game".to_owned())
}

pub(super) fn nobody() -> Error {
    Error::Invalid("there is no such player in this game".to_owned())
}

impl Game {
    /// Puts a person aboard the ship that the rules choose.
    ///
    /// # Errors
    /// If the game is full.
    pub fn join(&mut self, name: &str) -> Result<PlayerId> {
        self.seat(name, None)
    }

    /// The same for a bot.
    ///
    /// # Errors
    /// If the game is full.
    pub fn add_bot(&mut self, name: &str) -> Result<PlayerId> {
        let bot = Bot::new(self.random.fork());
        self.seat(name, Some(bot))
    }

    pub(super) fn home_for(&mut self, is_bot: bool) -> usize {
        let chosen = self.consult(|rules, game| rules.home(game, is_bot));
        chosen.unwrap_or_else(|| self.with_fewest_hands(is_bot)).min(self.vessels.len() - 1)
    }

    pub(super) fn with_fewest_hands(&self, is_bot: bool) -> usize {
        let hands = |ship: usize| self.players.iter().filter(|it| it.home == ship && !it.has_left).count();
        let rank = |&ship: &usize| (self.vessels[ship].is_sunk, hands(ship), if is_bot { !ship } else { ship });
        (0..self.vessels.len()).min_by_key(rank).unwrap_or(0)
    }

    /// Every fighter is a player.
    pub(super) fn check_the_roll(&self) -> Result<()> {
        let has_a_stranger = self.arena.fighter(FighterId(self.players.len() as u16)).is_some();
        require(!has_a_stranger, "a fighter was added to a game's arena; add players with `join` or `add_bot`")
    }

    fn seat(&mut self, name: &str, bot: Option<Bot>) -> Result<PlayerId> {
        let is_bot = bot.is_some();
        self.check_the_roll()?;
        let home = self.home_for(is_bot);
        let (vessel, name, team) = (&self.vessels[home], Player::tidy_name(name), self.vessels[home].team);
        // A person's first sight is from amidships, where nothing is in the camera's way.
        let places_m =
            std::iter::repeat_with(|| vessel.somewhere_m(&mut self.random)).take(if is_bot { 1 } else { 40 });
        let feet_m = places_m.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let character_id = self.world.add_character(&self.controller, Some(vessel.id), feet_m)?;
        let id = self.arena.add(Some(team)).inspect_err(|_| _ = self.world.remove_character(character_id))?.into();
        let (character, seen) = (*self.world.character(character_id).ok_or_else(nobody)?, Seen::default());
        self.players.push(Player {
            id,
            name,
            is_bot,
            home,
            team,
            score: 0,
            kills: 0,
            deaths: 0,
            character_id,
            character,
            seen,
            has_left: false,
            is_hidden: false,
        });
        self.seats.push(Seat { bot, ..Seat::default() });
        self.show(id.index()).map(|()| id)
    }

    /// Gives a player a new life aboard a ship, which becomes their home and gives them its team.
    ///
    /// # Errors
    /// If there is no such player or ship.
    pub fn respawn(&mut self, id: PlayerId, ship: usize) -> Result<()> {
        let team = self.vessels.get(ship).ok_or_else(no_ship)?.team;
        let player = self.players.get_mut(id.index()).ok_or_else(nobody)?;
        (player.home, player.team) = (ship, team);
        self.arena.set_team(id.into(), Some(team));
        self.arena.respawn(id.into());
        self.events.push(GameEvent::Respawned(id));
        self.put_aboard(id.index())?;
        self.show(id.index())
    }

    /// Puts a player who is in the water or ashore back aboard their own ship, as they are. The dead stay where they
    /// are, and so does anyone whose ship is lost.
    ///
    /// # Errors
    /// If there is no such player.
    pub fn rescue(&mut self, id: PlayerId) -> Result<()> {
        let player = self.players.get(id.index()).ok_or_else(nobody)?;
        let is_aboard = self.vessels.iter().any(|it| Some(it.id) == player.character.base());
        if is_aboard || player.seen.is_dead || !self.vessels[player.home].is_seaworthy() {
            Ok(())
        } else {
            self.put_aboard(id.index())
        }
    }

    /// Takes a player's character out of the world, and frees their station.
    pub fn leave(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get_mut(id.index()) {
            self.world.remove_character(player.character_id);
            (player.has_left, self.seats[id.index()].bot) = (true, None);
            player.character.launch(glam::DVec3::ZERO);
        }
    }

    /// Sets a player's score.
    pub fn set_score(&mut self, id: PlayerId, score: u32) {
        self.players.get_mut(id.index()).into_iter().for_each(|player| player.score = score);
    }

    pub(super) fn put_aboard(&mut self, index: usize) -> Result<()> {
        let (player, seat) = (&mut self.players[index], &mut self.seats[index]);
        if player.has_left {
            return Ok(());
        }
        let vessel = &self.vessels[player.home];
        let feet_m = vessel.somewhere_m(&mut self.random);
        player.character = self.controller.spawn(&self.world.surroundings(), Some(vessel.id), feet_m)?;
        (seat.watcher, seat.stood_on) = (Watcher::default(), None);
        self.world.set_character(player.character_id, player.character)
    }

    /// Brings what everyone sees of a player up to date.
    pub(super) fn show(&mut self, index: usize) -> Result<()> {
        let player = &mut self.players[index];
        player.seen = self.arena.fighter(player.id.into()).ok_or_else(nobody)?.seen(self.arena.data());
        if player.has_left { Ok(()) } else { self.world.set_solid(player.character_id, !player.seen.is_dead) }
    }

    pub(super) fn follow_the_players(&mut self) {
        for (player, seat) in self.players.iter_mut().zip(&mut self.seats) {
            let Some(&after) = self.world.character(player.character_id) else { continue };
            let before = std::mem::replace(&mut player.character, after);
            let is_left_alone = !seat.is_remote && !seat.is_driven && seat.command.movement.length() == 0.0;
            seat.watcher.watch(&before, &after, is_left_alone, &self.world, &mut self.tally);

            let ship =
                self.vessels.iter().position(|it| Some(it.id) == after.base() && after.motion == Motion::Walking);
            if let Some(ship) = ship.filter(|&it| seat.stood_on.replace(it) != Some(it) && !player.seen.is_dead)
                && self.vessels[ship].team != player.team
            {
                self.events.push(GameEvent::Boarded { player: player.id, ship });
            }
        }
    }
}
