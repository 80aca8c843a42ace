//! A game: ships in a scene, the people and bots who crew them, and the rules that they fight by. It draws nothing and
//! reads no clock.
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

mod battle;
mod berths;
mod bot;
mod event;
mod fleet;
mod furnish;
mod gunnery;
#[cfg(feature = "net")]
mod mirror;
mod paths;
mod player;
#[cfg(feature = "net")]
mod remote;
mod roster;
mod rules;
mod settings;
mod tally;
mod vessel;
mod weather;

use std::sync::Arc;

pub use battle::Battle;
pub(crate) use bot::{Bot, Drill, Sight};
pub use event::GameEvent;
pub use player::{Player, PlayerId};
use roster::Seat;
pub use rules::{Admission, Applicant, Cruise, MatchState, Phase, Rules, Subject, ThingId};
pub use settings::GameSettings;
pub use tally::Tally;
pub use vessel::{Post, Vessel};
#[cfg(feature = "net")]
pub(crate) use {gunnery::serve_a_gun, mirror::Likeness};

use crate::combat::{Arena, Ball, CombatData, Input, Machine, Target, Turn};
use crate::{BodyId, Controller, LineId, Result, Scene, Site, World};

/// A world, its ships, and everyone in it.
pub struct Game {
    scene: Scene,
    site: Site,
    weather_changes: u32,
    #[cfg(feature = "net")]
    counts_people_as_bots: bool,
    world: World,
    arena: Arena,
    drill: Drill,
    /// Out of their place while they are at work.
    rules: Option<Box<dyn Rules>>,
    state: MatchState,
    vessels: Vec<Vessel>,
    flotsam: Vec<BodyId>,
    moorings: Vec<(LineId, BodyId)>,
    faults: Vec<String>,
    controller: Controller,
    players: Vec<Player>,
    /// One for each player.
    seats: Vec<Seat>,
    /// Everyone who is alive.
    targets: Vec<Target>,
    balls: Vec<Ball>,
    events: Vec<GameEvent>,
    /// How many of those are the latest tick's. The rest came after it, and go with the next.
    told: usize,
    /// As they were launched, and so as every machine has them.
    #[cfg(feature = "net")]
    solids: Vec<crate::world::Solid>,
    random: fastrand::Rng,
    tally: Tally,
}

impl Game {
    /// A [`Battle`]. It launches a scene at time zero, with as many ships as the settings ask, and puts the bots aboard.
    ///
    /// # Errors
    /// If a setting is out of range, a ship's file cannot be used, or there is no water for the ships.
    pub fn new(scene: &Scene, site: &Site, settings: &GameSettings) -> Result<Self> {
        Self::with_rules(scene, site, settings, Battle::default())
    }

    /// The same, under other rules.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_rules(
        scene: &Scene,
        site: &Site,
        settings: &GameSettings,
        rules: impl Rules + 'static,
    ) -> Result<Self> {
        settings.check()?;
        let mut launched = berths::launch(scene, site, settings.ships)?;
        let controller = Controller::new(settings.data.physique().build)?;
        let vessels = Vessel::all(&mut launched, controller.settings(), |ship| rules.team_of_ship(ship))?;
        let mut game = Self {
            scene: scene.clone(),
            site: site.clone(),
            weather_changes: 0,
            #[cfg(feature = "net")]
            counts_people_as_bots: false,
            #[cfg(feature = "net")]
            solids: launched.world.solids().collect(),
            world: launched.world,
            arena: Arena::new(settings.data.clone(), Machine::Standalone),
            drill: Drill::of(&settings.data)?,
            rules: Some(Box::new(rules)),
            state: MatchState::new(vessels.iter().map(|it| usize::from(it.team) + 1).max().unwrap_or(1)),
            vessels,
            flotsam: launched.bodies,
            moorings: launched.lines,
            faults: launched.faults,
            controller,
            players: Vec::new(),
            seats: Vec::new(),
            targets: Vec::new(),
            balls: Vec::new(),
            events: Vec::new(),
            told: 0,
            random: fastrand::Rng::with_seed(settings.seed),
            tally: Tally::default(),
        };
        (1..=settings.bots).try_for_each(|number| game.add_bot(&format!("Bot {number}")).map(drop))?;
        Ok(game)
    }

    /// Gives the input that a person follows from the next tick on.
    pub fn command(&mut self, player: PlayerId, input: impl Into<Input>) {
        if let Some(seat) = self.seats.get_mut(player.index()) {
            seat.input = input.into();
        }
    }

    /// Advances one tick.
    ///
    /// # Errors
    /// As [`World::step`], or if the rules fail.
    pub fn step(&mut self) -> Result<()> {
        self.begin_tick()?;
        self.finish_tick()
    }

    /// A server carries out its clients' orders between the two.
    pub(crate) fn begin_tick(&mut self) -> Result<()> {
        self.events.drain(..std::mem::take(&mut self.told));
        self.check_the_roll()
    }

    pub(crate) fn finish_tick(&mut self) -> Result<()> {
        self.let_the_bots_think();
        self.take_turns()?;
        self.work_the_guns()?;
        self.world.step()?;
        self.follow_the_players();
        self.fly_the_balls()?;
        self.land_the_blows()?;
        self.tend_the_ships()?;
        self.consult(|rules, game| rules.tick(game)).transpose()?;
        self.count_the_tick();
        self.told = self.events.len();
        Ok(())
    }

    fn let_the_bots_think(&mut self) {
        let sight = Sight {
            around: &self.world.surroundings(),
            data: self.arena.data(),
            drill: &self.drill,
            vessels: &self.vessels,
            players: &self.players,
            is_truce: self.state.is_truce,
            air_m_s: self.world.water().air_m_s(),
            time_s: self.world.time_s(),
            seconds: self.world.tick_s(),
        };
        for (seat, player) in self.seats.iter_mut().zip(&self.players) {
            if let Some((bot, fighter)) = seat.bot.as_mut().zip(self.arena.fighter(player.id.into())) {
                seat.input = bot.think(player, fighter, &sight);
            }
        }
    }

    fn take_turns(&mut self) -> Result<()> {
        self.gather_targets();
        for (seat, player) in self.seats.iter_mut().zip(&self.players).filter(|it| !it.0.is_remote && !it.1.has_left) {
            let (mut character, around) = (player.character, self.world.surroundings());
            seat.command =
                self.arena.act(player.id.into(), &Turn::new(seat.input, &around, &self.targets), &mut character);
            seat.is_driven = character != player.character;
            if seat.is_driven {
                self.world.set_character(player.character_id, character)?;
            }
            self.world.command(player.character_id, seat.command)?;
        }
        Ok(())
    }

    fn gather_targets(&mut self) {
        self.targets.clear();
        self.targets.extend(self.players.iter().filter_map(Player::target));
    }

    fn land_the_blows(&mut self) -> Result<()> {
        if self.state.is_truce {
            self.arena.forgive()
        } else {
            self.arena.resolve()
        }
        self.events.extend(self.arena.take_notices().map(GameEvent::Combat));
        (0..self.players.len()).try_for_each(|index| self.show(index))
    }

    fn consult<T>(&mut self, ask: impl FnOnce(&mut dyn Rules, &mut Self) -> T) -> Option<T> {
        let mut rules = self.rules.take()?;
        let answer = ask(&mut *rules, self);
        self.rules = Some(rules);
        Some(answer)
    }

    /// Goes over to other combat data, in mid-game. A new capsule does not change the bots' map of a deck.
    ///
    /// # Errors
    /// If the capsule cannot be used. Nothing is then changed.
    pub fn set_data(&mut self, data: Arc<CombatData>) -> Result<()> {
        (self.controller, self.drill) = (Controller::new(data.physique().build)?, Drill::of(&data)?);
        self.arena.set_data(data);
        // A notice's tags are those of the old data.
        self.events.drain(..std::mem::take(&mut self.told));
        self.events.retain(|it| !matches!(it, GameEvent::Combat(_)));
        self.players
            .iter()
            .filter(|it| !it.has_left)
            .try_for_each(|it| self.world.set_controller(it.character_id, &self.controller))?;
        (0..self.players.len()).try_for_each(|index| self.show(index))
    }

    /// Where it all happens.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, to add a game's own things to.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Everyone's combat state, and its data. A [`PlayerId`] converts to their fighter's id.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The same, to strike blows and apply effects. Fighters are added only by [`join`](Self::join) and
    /// [`add_bot`](Self::add_bot).
    pub fn arena_mut(&mut self) -> &mut Arena {
        &mut self.arena
    }

    /// The clock, the round and the score.
    pub fn match_state(&self) -> &MatchState {
        &self.state
    }

    /// The same, for the rules to change.
    pub fn match_state_mut(&mut self) -> &mut MatchState {
        &mut self.state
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

    /// What was wrong with where the scene put things, as [`Launched::faults`](crate::Launched::faults) has it.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Everyone, in the order of their ids.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The cannonballs in the air.
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// What has happened in the latest tick. Read them straight after it: what the host then does is added, and is
    /// told again with the next tick.
    pub fn events(&self) -> &[GameEvent] {
        &self.events
    }

    /// What steps the players' characters.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// What has been measured so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").field("state", &self.state).field("players", &self.players.len()).finish_non_exhaustive()
    }
}
