//! The powerboat race of `play --race`, `serve --race` and `soak --race`. It uses only the library's public API.
//!
//! [`Race`] is the game's own state, which the server's [`referee`] changes and every client is sent. The boats, the
//! buoys and the sea are an ordinary `World`, which the library replicates and predicts.

mod course;
mod driver;
mod host;
pub mod play;
mod referee;
mod results;
mod session;
pub mod soak;
#[cfg(feature = "viewer")]
mod window;

use anyhow::{Result, ensure};
use deepswell::import::{BuiltInShip, ShipFile};
use deepswell::netcode::{ClientId, GameState};
use deepswell::{BodyId, SeaSettings, Waves, World};
use serde::{Deserialize, Serialize};

use crate::flags::Flags;
use crate::match_flags::MatchFlags;
use course::Course;
pub use host::RaceHost;
use referee::Referee;

const MAX_RACERS: usize = 32;

#[derive(clap::Args)]
pub struct RaceFlags {
    /// Race powerboats round a course of buoys, instead of fighting
    #[arg(long, conflicts_with_all = ["ships", "data", "peaceful"])]
    pub race: bool,
    /// How many laps a race has, up to 99 [default: 3]
    #[arg(long, value_name = "N", allow_hyphen_values = true, requires = "race")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=99))]
    laps: Option<u32>,
}

/// All that the players need to know besides the world.
#[derive(Clone, Serialize, Deserialize)]
pub struct Race {
    course: Course,
    laps: u32,
    /// The world's time at which the boats may go. There is none while a server waits for its first player.
    start_s: Option<f64>,
    /// The time at which the race is over, which is set when the winner finishes.
    end_s: Option<f64>,
    racers: Vec<Racer>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Racer {
    name: String,
    boat: BodyId,
    driver: Driver,
    /// The start line is the first gate.
    gates_passed: u32,
    lap_began_s: f64,
    best_lap_s: Option<f64>,
    /// The time from the start to the finish.
    total_s: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Driver {
    Bot,
    /// The player of a standalone race.
    Local,
    Client(ClientId),
}

impl Race {
    fn has_started(&self, time_s: f64) -> bool {
        self.start_s.is_some_and(|start_s| time_s >= start_s)
    }

    fn racer_in(&self, boat: BodyId) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.boat == boat)
    }
}

impl GameState for Race {
    const NAME: &'static str = "deepswell race 1";
    type Message = ();

    /// The engines are held until the start. Each client predicts that too, so its boat leaves on the very tick.
    fn before_tick(&self, world: &mut World) -> deepswell::Result<()> {
        if self.has_started(world.time_s()) {
            return Ok(());
        }
        for racer in &self.racers {
            if let Some(ship) = world.ship_mut(racer.boat) {
                ship.change_controls(|controls| controls.throttle = 0.0)?;
            }
        }
        Ok(())
    }
}

/// A race that has no racers yet.
struct Setup {
    world: World,
    race: Race,
    referee: Referee,
}

impl RaceFlags {
    /// Lays the course on the flags' sea. Unless they give another, that has a long, low swell.
    fn set_up(&self, match_flags: &MatchFlags, flags: &Flags) -> Result<Setup> {
        let boat = boat(match_flags, flags)?;
        let mut world = World::new(&flags.sea_from(SeaSettings::new(Waves::height(0.8, 6.0)))?);
        let course = Course::lay(&mut world, boat.settings.hull.size_m().x)?;
        let race = Race { course, laps: self.laps.unwrap_or(3), start_s: None, end_s: None, racers: Vec::new() };
        Ok(Setup { world, race, referee: Referee::new(boat.settings) })
    }
}

fn boat(match_flags: &MatchFlags, flags: &Flags) -> Result<ShipFile> {
    if match_flags.own_ship.ship.is_none() {
        return Ok(ShipFile::built_in(BuiltInShip::Speedboat));
    }
    let (scene, _temporary_folder) = match_flags.own_ship.scene(flags)?;
    let file =
        scene.ships[0].file.as_ref().map_or_else(|| Ok(ShipFile::built_in(scene.ships[0].built_in)), ShipFile::load)?;
    ensure!(!file.settings.propellers.is_empty(), "that ship has no engine; give it a propeller, or race another");
    Ok(file)
}

impl Setup {
    fn add_bots(&mut self, count: usize) -> Result<()> {
        ensure!(count < MAX_RACERS, "--bots is {count}; a race has room for {}", MAX_RACERS - 1);
        for number in 1..=count {
            self.referee.enter(&mut self.race, &mut self.world, &format!("Bot {number}"), Driver::Bot)?;
        }
        Ok(())
    }
}
