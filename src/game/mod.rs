//! A game: ships in a scene, and the people and bots who crew them. It draws nothing and reads no clock.
//!
//! ```
//! use deepswell::{Scene, game::{Game, GameSettings}};
//!
//! let scene = Scene::demo();
//! let mut game = Game::new(&scene, &scene.site()?, &GameSettings::default().with_bots(4))?;
//! for _ in 0..300 {
//!     game.step()?;
//! }
//! assert!(game.tally().distance_walked_m > 1.0);
//! # Ok::<(), deepswell::Error>(())
//! ```

mod berths;
mod bot;
mod furnish;
mod paths;
mod player;
mod settings;
mod tally;
mod vessel;

use bot::{Bot, Sight};
pub use player::{Player, PlayerId};
pub use settings::GameSettings;
pub use tally::Tally;
use tally::Watcher;
pub use vessel::Vessel;

use crate::{BodyId, Command, Controller, Error, LineId, Result, Scene, Site, World};

/// A world, its ships, and everyone in it.
#[derive(Debug)]
pub struct Game {
    world: World,
    vessels: Vec<Vessel>,
    flotsam: Vec<BodyId>,
    moorings: Vec<(LineId, BodyId)>,
    controller: Controller,
    players: Vec<Player>,
    /// One for each player.
    seats: Vec<Seat>,
    random: fastrand::Rng,
    tally: Tally,
}

/// What the game keeps of a player that nobody else sees.
#[derive(Debug)]
struct Seat {
    bot: Option<Bot>,
    command: Command,
    watcher: Watcher,
}

impl Game {
    /// Launches a scene at time zero, with more or fewer ships as the settings ask, and puts the bots aboard.
    ///
    /// # Errors
    /// If a setting is out of range, a ship's file cannot be used, or there is no water for the ships.
    pub fn new(scene: &Scene, site: &Site, settings: &GameSettings) -> Result<Self> {
        settings.check()?;
        let mut launched = berths::launch(scene, site, settings.ships)?;
        let controller = Controller::new(settings.build)?;
        let mut game = Self {
            vessels: Vessel::all(&mut launched, controller.settings())?,
            world: launched.world,
            flotsam: launched.bodies,
            moorings: launched.lines,
            controller,
            players: Vec::new(),
            seats: Vec::new(),
            random: fastrand::Rng::with_seed(settings.seed),
            tally: Tally::default(),
        };
        for number in 1..=settings.bots {
            let bot = Bot::new(game.random.fork());
            game.seat(&format!("Bot {number}"), (number - 1) % game.vessels.len(), Some(bot))?;
        }
        Ok(game)
    }

    /// Puts a person aboard the first ship.
    ///
    /// # Errors
    /// If the game is full.
    pub fn join(&mut self, name: &str) -> Result<PlayerId> {
        self.seat(name, 0, None)
    }

    fn seat(&mut self, name: &str, home: usize, bot: Option<Bot>) -> Result<PlayerId> {
        let full = || Error::Invalid("the game is full; start another".to_owned());
        let id = PlayerId(u16::try_from(self.players.len()).map_err(|_| full())?);
        let vessel = &self.vessels[home];
        let body = self.world.add_character(&self.controller, Some(vessel.id), vessel.somewhere_m(&mut self.random))?;
        let character = *self.world.character(body).ok_or_else(full)?;
        self.players.push(Player::new(id, name, bot.is_some(), home, body, character));
        self.seats.push(Seat { bot, command: Command::default(), watcher: Watcher::default() });
        Ok(id)
    }

    /// Gives the command that a person follows from the next tick on.
    pub fn command(&mut self, player: PlayerId, command: Command) {
        self.seats.get_mut(player.index()).into_iter().for_each(|seat| seat.command = command);
    }

    /// Puts a player back aboard their own ship.
    ///
    /// # Errors
    /// If there is no such player.
    pub fn respawn(&mut self, id: PlayerId) -> Result<()> {
        let player =
            self.players.get_mut(id.index()).ok_or_else(|| Error::Invalid("there is no such player".into()))?;
        let vessel = &self.vessels[player.home];
        let feet_m = vessel.somewhere_m(&mut self.random);
        player.character = self.controller.spawn(&self.world.surroundings(), Some(vessel.id), feet_m)?;
        self.seats[id.index()].watcher = Watcher::default();
        self.world.set_character(player.body, player.character)
    }

    /// Advances one tick.
    ///
    /// # Errors
    /// As [`World::step`].
    pub fn step(&mut self) -> Result<()> {
        self.take_commands()?;
        self.world.step()?;
        self.follow_the_players()?;
        self.tend_the_ships()?;
        self.tally.ticks += 1;
        Ok(())
    }

    fn take_commands(&mut self) -> Result<()> {
        {
            let (around, seconds, air_m_s) =
                (self.world.surroundings(), self.world.tick_s(), self.world.water().air_m_s());
            let sight = Sight { around: &around, vessels: &self.vessels, players: &self.players, air_m_s, seconds };
            for (seat, player) in self.seats.iter_mut().zip(&self.players) {
                seat.command = seat.bot.as_mut().map_or(seat.command, |bot| bot.think(player, &sight));
            }
        }
        self.seats
            .iter()
            .zip(&self.players)
            .try_for_each(|(seat, player)| self.world.command(player.body, seat.command))
    }

    fn follow_the_players(&mut self) -> Result<()> {
        for index in 0..self.players.len() {
            let (player, seat) = (&mut self.players[index], &mut self.seats[index]);
            let Some(&after) = self.world.character(player.body) else { continue };
            let before = std::mem::replace(&mut player.character, after);
            seat.watcher.watch(&before, &after, &seat.command, &self.world, &mut self.tally);
            if player.is_bot && player.is_adrift() && self.vessels[player.home].is_upright() {
                self.respawn(self.players[index].id)?;
            }
        }
        Ok(())
    }

    /// A ship that everyone has left heaves to, so that they can swim back. One that a person drives casts off.
    fn tend_the_ships(&mut self) -> Result<()> {
        for vessel in &mut self.vessels {
            let mut aboard = self.players.iter().filter(|it| it.character.base() == Some(vessel.id)).peekable();
            let is_manned = aboard.peek().is_some();
            let is_driven = aboard.any(|it| !it.is_bot && vessel.is_driven_by(&it.character));
            let lines = self.moorings.iter().filter(|it| it.1 == vessel.id).map(|it| it.0);
            lines.clone().filter(|_| is_driven).for_each(|line| _ = self.world.untie(line));
            vessel.is_moored = lines.into_iter().any(|line| self.world.tension_n(line).is_some());
            vessel.follow(&mut self.world, is_manned)?;
        }
        Ok(())
    }

    /// Where it all happens.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, to add a game's own things to.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The scene's ships that were kept, and then those that were added.
    pub fn vessels(&self) -> &[Vessel] {
        &self.vessels
    }

    /// The scene's simple bodies, in its order.
    pub fn flotsam(&self) -> &[BodyId] {
        &self.flotsam
    }

    /// The scene's lines on the ships that were kept, each with the body that it holds.
    pub fn moorings(&self) -> &[(LineId, BodyId)] {
        &self.moorings
    }

    /// Everyone, in the order of their ids.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// What steps their characters.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// What has been measured so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }
}
