//! A match: ships in a scene, the people and bots who crew them, and the rules that they fight by.
//!
//! A [`Game`] joins a [`World`] (physics and characters) to an [`Arena`] (combat), and steps both at a fixed tick. Its
//! [`Rules`] decide teams, respawns and score, as a game mode does in Unreal. It draws nothing and reads no clock, so
//! the same code runs behind a window, on a dedicated server and in a test.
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
mod bot;
mod cached_ids;
mod cannons;
mod default_stations;
mod event;
mod fleet;
mod launch;
mod nav_grid;
mod player;
#[cfg(feature = "net")]
mod remote;
mod roster;
mod rules;
mod saving;
mod settings;
#[cfg(feature = "net")]
mod snapshot;
mod state_hash;
mod tally;
mod tick;
mod vessel;
mod weather;

use std::sync::Arc;

pub use battle::Battle;
pub(crate) use bot::{Bot, Perception};
pub(crate) use cached_ids::CachedIds;
#[cfg(feature = "net")]
pub(crate) use cannons::operate_cannon;
pub use event::GameEvent;
pub use player::{Player, PlayerId};
#[cfg(feature = "net")]
pub(crate) use remote::Slot;
use roster::PlayerControl;
pub use rules::{Admission, Applicant, Cruise, MatchState, Phase, Rules, Subject, ThingId};
pub use settings::GameSettings;
#[cfg(feature = "net")]
pub(crate) use snapshot::GameSnapshot;
pub use tally::Tally;
pub use vessel::{Post, Vessel};

use crate::combat::{Arena, Ball, CombatData, Input, Machine, Target};
use crate::{BodyId, Controller, LineId, Result, Scene, Site, World};

/// A running match: a world, its ships, and every player in it.
pub struct Game {
    scene: Scene,
    site: Site,
    weather_changes: u32,
    world: World,
    arena: Arena,
    ids: CachedIds,
    /// This is `None` only while the rules are being called, since they then borrow the whole game.
    rules: Option<Box<dyn Rules>>,
    state: MatchState,
    vessels: Vec<Vessel>,
    flotsam: Vec<BodyId>,
    moorings: Vec<(LineId, BodyId)>,
    faults: Vec<String>,
    controller: Controller,
    players: Vec<Player>,
    /// The private state of each player, in the order of `players`.
    controls: Vec<PlayerControl>,
    /// The living players, as attacks and cannonballs see them. It is gathered afresh before each use.
    targets: Vec<Target>,
    balls: Vec<Ball>,
    events: Vec<GameEvent>,
    /// How many of `events` belong to the latest tick. The rest came after it, and are reported with the next.
    reported_event_count: usize,
    /// The collision shapes as they were launched, which are the ones that every client has.
    #[cfg(feature = "net")]
    base_geometries: Vec<crate::world::BaseGeometry>,
    random: fastrand::Rng,
    tally: Tally,
}

impl Game {
    /// Starts a [`Battle`]. It launches the scene at time zero, with as many ships as the settings ask for, and puts
    /// the bots aboard.
    ///
    /// # Errors
    /// If a setting is out of range, a ship's file cannot be used, or there is no water for the ships.
    pub fn new(scene: &Scene, site: &Site, settings: &GameSettings) -> Result<Self> {
        Self::with_rules(scene, site, settings, Battle::default())
    }

    /// Starts a game under the given rules, where [`new`](Self::new) would start a battle.
    ///
    /// # Errors
    /// If a setting is out of range, a ship's file cannot be used, or there is no water for the ships.
    pub fn with_rules(
        scene: &Scene,
        site: &Site,
        settings: &GameSettings,
        rules: impl Rules + 'static,
    ) -> Result<Self> {
        settings.check()?;
        let mut launched = launch::launch_with_ships(scene, site, settings.ships)?;
        let controller = Controller::new(settings.data.physique().build)?;
        let vessels = Vessel::from_launched(&mut launched, controller.settings(), |ship| rules.team_of_ship(ship))?;
        let team_count = vessels.iter().map(|vessel| usize::from(vessel.team) + 1).max().unwrap_or(1);
        let mut game = Self {
            scene: scene.clone(),
            site: site.clone(),
            weather_changes: 0,
            #[cfg(feature = "net")]
            base_geometries: launched.world.base_geometries(),
            world: launched.world,
            arena: Arena::new(settings.data.clone(), Machine::Standalone),
            ids: CachedIds::new(&settings.data)?,
            rules: Some(Box::new(rules)),
            state: MatchState::new(team_count),
            vessels,
            flotsam: launched.bodies,
            moorings: launched.lines,
            faults: launched.faults,
            controller,
            players: Vec::new(),
            controls: Vec::new(),
            targets: Vec::new(),
            balls: Vec::new(),
            events: Vec::new(),
            reported_event_count: 0,
            random: fastrand::Rng::with_seed(settings.seed),
            tally: Tally::default(),
        };
        for number in 1..=settings.bots {
            game.add_bot(&format!("Bot {number}"))?;
        }
        Ok(game)
    }

    /// Sets a person's input. It holds from the next tick until it is set again.
    #[doc(alias = "set_input")]
    pub fn command(&mut self, player: PlayerId, input: impl Into<Input>) {
        if let Some(control) = self.controls.get_mut(player.index()) {
            control.input = input.into();
        }
    }

    /// Replaces the combat data in mid-game. A new capsule size does not change the bots' map of a deck.
    ///
    /// # Errors
    /// If the capsule cannot be used. Nothing is then changed.
    #[doc(alias = "hot_reload")]
    pub fn set_data(&mut self, data: Arc<CombatData>) -> Result<()> {
        let controller = Controller::new(data.physique().build)?;
        self.ids = CachedIds::new(&data)?;
        self.controller = controller;
        self.arena.set_data(data);

        // Combat events refer to the tags of the old data, so they are dropped.
        self.drop_reported_events();
        self.events.retain(|event| !matches!(event, GameEvent::Combat(_)));

        for player in self.players.iter().filter(|player| !player.has_left) {
            self.world.set_controller(player.character_id, &self.controller)?;
        }
        self.refresh_players()
    }

    /// The physics world that holds the ships and the characters.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The physics world, for a game to add its own bodies to.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Every player's combat state, and the combat data. A [`PlayerId`] converts to the id of that player's fighter.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The combat state, for a game to deal damage and apply effects. Add fighters only through [`join`](Self::join)
    /// and [`add_bot`](Self::add_bot).
    pub fn arena_mut(&mut self) -> &mut Arena {
        &mut self.arena
    }

    /// The clock, the round and the score.
    pub fn match_state(&self) -> &MatchState {
        &self.state
    }

    /// The clock, the round and the score, for the rules to change.
    pub fn match_state_mut(&mut self) -> &mut MatchState {
        &mut self.state
    }

    /// The game's ships: first those kept from the scene, and then those that were added to make up the number.
    #[doc(alias = "ships")]
    pub fn vessels(&self) -> &[Vessel] {
        &self.vessels
    }

    /// The scene's bodies other than ships, in the scene's order.
    #[doc(alias = "debris")]
    pub fn flotsam(&self) -> &[BodyId] {
        &self.flotsam
    }

    /// The scene's mooring lines, each with the body that it holds. Lines to ships that were not kept are left out.
    pub fn moorings(&self) -> &[(LineId, BodyId)] {
        &self.moorings
    }

    /// Warnings about where the scene put things, from [`Launched::faults`](crate::Launched::faults).
    #[doc(alias = "warnings")]
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Every player, in the order of their ids.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The cannonballs in the air.
    #[doc(alias = "projectiles")]
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// The events of the latest tick. Read them straight after [`step`](Self::step): an event that the host causes
    /// between ticks is added to this list, and is reported again with the next tick.
    pub fn events(&self) -> &[GameEvent] {
        &self.events
    }

    /// The character controller that moves every player.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// The statistics of the game so far.
    #[doc(alias = "statistics")]
    pub fn tally(&self) -> Tally {
        self.tally
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").field("state", &self.state).field("players", &self.players.len()).finish_non_exhaustive()
    }
}
