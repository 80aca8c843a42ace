//! The list of players: joining, leaving and respawning, and keeping each [`Player`] in step with the world.

use glam::DVec3;

use super::tally::MovementMonitor;
use super::{Bot, Game, GameEvent, Player, PlayerId};
use crate::combat::{FighterId, Input, Seen};
use crate::error::require;
use crate::{Command, Error, ErrorKind, Motion, Result};

/// A person starts at whichever of this many random places is nearest to amidships, where nothing blocks the camera.
const PERSON_START_TRIES: usize = 40;

/// The part of a player's state that only the machine that runs the game has.
#[derive(Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct PlayerControl {
    /// The bot that makes the inputs, unless a person does.
    pub bot: Option<Bot>,
    /// Whether a server steps this player, in place of the game.
    pub is_remote: bool,
    pub input: Input,
    /// The movement command that the player's abilities made of `input`.
    pub command: Command,
    /// Whether an ability, such as a dodge, moved the character directly in this tick.
    pub is_moved_by_ability: bool,
    monitor: MovementMonitor,
    /// The ship that the player last walked on.
    last_ship: Option<usize>,
}

pub(super) fn unknown_ship() -> Error {
    Error::new(ErrorKind::UnknownId, "there is no such ship in this game")
}

pub(super) fn unknown_player() -> Error {
    Error::new(ErrorKind::UnknownId, "there is no such player in this game")
}

impl Game {
    /// Adds a person, aboard the ship that the rules choose.
    ///
    /// # Errors
    /// If the game is full.
    #[doc(alias = "add_player")]
    pub fn join(&mut self, name: &str) -> Result<PlayerId> {
        self.add_player(name, None)
    }

    /// Adds a bot, aboard the ship that the rules choose.
    ///
    /// # Errors
    /// If the game is full.
    pub fn add_bot(&mut self, name: &str) -> Result<PlayerId> {
        let bot = Bot::new(self.random.fork());
        self.add_player(name, Some(bot))
    }

    fn add_player(&mut self, name: &str, bot: Option<Bot>) -> Result<PlayerId> {
        self.check_fighters_are_players()?;
        let is_bot = bot.is_some();
        let home = self.choose_home(is_bot);
        let vessel = &self.vessels[home];

        let tries = if is_bot { 1 } else { PERSON_START_TRIES };
        let places_m = (0..tries).map(|_| vessel.random_place_m(&mut self.random));
        let feet_m = places_m.min_by(|a_m, b_m| a_m.length().total_cmp(&b_m.length())).unwrap_or_default();
        let character_id = self.world.add_character(&self.controller, Some(vessel.id), feet_m)?;
        let id = match self.arena.add(Some(vessel.team)) {
            Ok(fighter) => PlayerId::from(fighter),
            Err(error) => {
                self.world.remove_character(character_id);
                return Err(error);
            }
        };

        self.players.push(Player {
            id,
            name: Player::sanitise_name(name),
            is_bot,
            home,
            team: vessel.team,
            score: 0,
            kills: 0,
            deaths: 0,
            character_id,
            character: *self.world.character(character_id).ok_or_else(unknown_player)?,
            seen: Seen::default(),
            has_left: false,
            is_hidden: false,
        });
        self.controls.push(PlayerControl { bot, ..PlayerControl::default() });
        self.refresh_player(id.index())?;
        Ok(id)
    }

    /// A player's id doubles as their fighter's, which fails if the host has added a fighter to the arena directly.
    pub(super) fn check_fighters_are_players(&self) -> Result<()> {
        let has_extra_fighter = self.arena.fighter(FighterId(self.players.len() as u16)).is_some();
        require(!has_extra_fighter, "a fighter was added to a game's arena; add players with `join` or `add_bot`")
    }

    /// The ship that a newcomer joins. The rules choose it, unless it is they who are adding the player.
    pub(super) fn choose_home(&mut self, is_bot: bool) -> usize {
        let chosen = self.call_rules(|rules, game| rules.home(game, is_bot));
        let home = chosen.unwrap_or_else(|| self.ship_with_smallest_crew(is_bot));
        home.min(self.vessels.len() - 1)
    }

    /// The ship afloat with the fewest players. In a tie a person gets the first such ship, and a bot the last.
    pub(super) fn ship_with_smallest_crew(&self, is_bot: bool) -> usize {
        let preference = |&ship: &usize| {
            let crew_size = self.players.iter().filter(|player| player.home == ship && !player.has_left).count();
            (self.vessels[ship].is_sunk, crew_size)
        };
        let ships = 0..self.vessels.len();
        let chosen = if is_bot { ships.rev().min_by_key(preference) } else { ships.min_by_key(preference) };
        chosen.unwrap_or(0)
    }

    /// Respawns a player aboard a ship, which becomes their home and gives them its team.
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) if there is no such player or ship.
    pub fn respawn(&mut self, id: PlayerId, ship: usize) -> Result<()> {
        let team = self.vessels.get(ship).ok_or_else(unknown_ship)?.team;
        let player = self.players.get_mut(id.index()).ok_or_else(unknown_player)?;
        player.home = ship;
        player.team = team;
        self.arena.set_team(id.into(), Some(team));
        self.arena.respawn(id.into());
        self.events.push(GameEvent::Respawned(id));
        self.put_aboard_home(id.index())?;
        self.refresh_player(id.index())
    }

    /// Teleports a player who is in the water or ashore back to their own ship, with the health that they have. It does
    /// nothing for a player who is dead, or whose ship is not seaworthy.
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) if there is no such player.
    pub fn rescue(&mut self, id: PlayerId) -> Result<()> {
        let player = self.players.get(id.index()).ok_or_else(unknown_player)?;
        let is_aboard = self.vessels.iter().any(|vessel| Some(vessel.id) == player.character.base());
        if is_aboard || player.seen.is_dead || !self.vessels[player.home].is_seaworthy() {
            return Ok(());
        }
        self.put_aboard_home(id.index())
    }

    /// Rescues the bots and remote players who have been swimming for long. A local person has a key for that.
    pub(super) fn rescue_adrift_players(&mut self) -> Result<()> {
        for index in 0..self.players.len() {
            let player = &self.players[index];
            if (player.is_bot || self.controls[index].is_remote) && player.is_adrift() {
                self.rescue(player.id)?;
            }
        }
        Ok(())
    }

    /// Removes a player's character from the world, and frees their station. Their slot and score are kept.
    #[doc(alias = "remove_player")]
    pub fn leave(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(id.index()) else { return };
        self.world.remove_character(player.character_id);
        player.has_left = true;
        self.controls[id.index()].bot = None;
        // The stored copy of the character must let go of its station too.
        player.character.launch(DVec3::ZERO);
    }

    /// Sets a player's score.
    pub fn set_score(&mut self, id: PlayerId, score: u32) {
        if let Some(player) = self.players.get_mut(id.index()) {
            player.score = score;
        }
    }

    /// Teleports a player to a random place on their own ship.
    pub(super) fn put_aboard_home(&mut self, index: usize) -> Result<()> {
        let player = &mut self.players[index];
        if player.has_left {
            return Ok(());
        }
        let vessel = &self.vessels[player.home];
        let feet_m = vessel.random_place_m(&mut self.random);
        player.character = self.controller.spawn(&self.world.surroundings(), Some(vessel.id), feet_m)?;
        self.controls[index].monitor = MovementMonitor::default();
        self.controls[index].last_ship = None;
        self.world.set_character(player.character_id, player.character)
    }

    pub(super) fn refresh_players(&mut self) -> Result<()> {
        for index in 0..self.players.len() {
            self.refresh_player(index)?;
        }
        Ok(())
    }

    /// Copies a player's visible combat state from the arena, and lets others walk through them while they are dead.
    fn refresh_player(&mut self, index: usize) -> Result<()> {
        let player = &mut self.players[index];
        let fighter = self.arena.fighter(player.id.into()).ok_or_else(unknown_player)?;
        player.seen = fighter.seen(self.arena.data());
        if player.has_left {
            return Ok(());
        }
        self.world.set_solid(player.character_id, !player.seen.is_dead)
    }

    /// Copies each player's character from the world after its step, measures the move, and reports boardings.
    pub(super) fn sync_players_from_world(&mut self) {
        for (player, control) in self.players.iter_mut().zip(&mut self.controls) {
            let Some(&after) = self.world.character(player.character_id) else { continue };
            let before = std::mem::replace(&mut player.character, after);
            let has_no_input =
                !control.is_remote && !control.is_moved_by_ability && control.command.movement.length() == 0.0;
            control.monitor.record(&before, &after, has_no_input, &self.world, &mut self.tally);

            if after.motion != Motion::Walking {
                continue;
            }
            let Some(ship) = self.vessels.iter().position(|vessel| Some(vessel.id) == after.base()) else { continue };
            let has_just_arrived = control.last_ship.replace(ship) != Some(ship);
            if has_just_arrived && !player.seen.is_dead && self.vessels[ship].team != player.team {
                self.events.push(GameEvent::Boarded { player: player.id, ship });
            }
        }
    }
}
