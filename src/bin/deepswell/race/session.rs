//! One player's race, which either runs in this process or is a client of a server.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use deepswell::netcode::{Conditions, GameState, JoinCode, Pawn, Socket, WorldClient, WorldClientSettings};
use deepswell::{BodyId, Controls, World, WorldSnapshot};
use serde::{Deserialize, Serialize};

use super::referee::Referee;
use super::{Driver, Race, Setup, driver};

const SAVE_VERSION: u32 = 1;

/// The game data of a saved race, as JSON.
#[derive(Serialize, Deserialize)]
struct SavedRace {
    race_version: u32,
    race: Race,
}

pub struct Standalone {
    pub world: World,
    pub race: Race,
    referee: Referee,
    /// The time that is drawn, which lies within the world's latest tick.
    pub time_s: f64,
}

impl Standalone {
    pub(super) fn new(Setup { world, race, referee }: Setup) -> Self {
        Self { time_s: world.time_s(), world, race, referee }
    }

    pub fn resume(path: &Path) -> Result<Self> {
        let snapshot = WorldSnapshot::load(path)?;
        let not_a_race = || format!("{}: that is not a saved race; open it in the game that saved it", path.display());
        let SavedRace { race_version, race } =
            serde_json::from_slice(snapshot.game_data()).ok().with_context(not_a_race)?;
        ensure!(race_version <= SAVE_VERSION, "{}: a newer release saved that race; upgrade deepswell", path.display());
        let world = World::restore(&snapshot);
        let boat = race.racers.first().and_then(|racer| world.ship(racer.boat)).with_context(not_a_race)?;
        Ok(Self { referee: Referee::new(boat.settings().clone()), time_s: world.time_s(), world, race })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let data = serde_json::to_vec(&SavedRace { race_version: SAVE_VERSION, race: self.race.clone() })?;
        Ok(self.world.snapshot().with_game_data(data).save(path)?)
    }

    fn own_boat(&self) -> Option<BodyId> {
        self.race.racers.iter().find(|racer| racer.driver == Driver::Local).map(|racer| racer.boat)
    }

    /// With no controls, a bot drives the player's boat.
    pub fn tick(&mut self, controls: Option<Controls>) -> deepswell::Result<()> {
        let boat = self.own_boat();
        let controls = controls.unwrap_or_else(|| bot_controls(&self.race, &self.world, boat));
        if let Some(ship) = boat.and_then(|boat| self.world.ship_mut(boat)) {
            ship.set_controls(controls)?;
        }
        self.race.before_tick(&mut self.world)?;
        self.world.step()?;
        self.referee.after_tick(&mut self.race, &mut self.world)
    }
}

pub enum Session {
    Standalone(Box<Standalone>),
    Online(Box<WorldClient<Race>>, Box<Socket>),
}

impl Session {
    /// `conditions` adds delay and loss to the real link.
    pub fn join(code: &JoinCode, settings: WorldClientSettings, conditions: Conditions) -> Result<Self> {
        let (mut socket, address) = Socket::toward(code)?;
        socket.worsen(conditions)?;
        Ok(Self::Online(WorldClient::new(Instant::now(), address, code, settings)?.into(), socket.into()))
    }

    /// Runs the ticks that are due, and returns how many. A client keeps its own time, and so ignores `elapsed_s`.
    pub fn advance(&mut self, elapsed_s: f64, controls: Option<Controls>) -> Result<u64> {
        let mut ticks = 0;
        match self {
            Self::Standalone(local) => {
                local.time_s += elapsed_s;
                while local.world.time_s() < local.time_s - 1e-9 {
                    local.tick(controls)?;
                    ticks += 1;
                }
            }
            Self::Online(client, socket) => {
                socket.pump(Instant::now(), &mut **client);
                client.update(Instant::now());
                while client.is_due() {
                    client.tick(controls.unwrap_or_else(|| client_bot_controls(client)));
                    ticks += 1;
                }
                socket.pump(Instant::now(), &mut **client);
                if let Some(ending) = client.ending() {
                    bail!("the race's connection has ended: {ending}");
                }
            }
        }
        Ok(ticks)
    }

    /// Returns the race and its world, once they have arrived.
    pub fn view(&self) -> Option<(&Race, &World)> {
        match self {
            Self::Standalone(local) => Some((&local.race, &local.world)),
            Self::Online(client, _) => client.state().zip(client.world()),
        }
    }

    #[cfg(feature = "viewer")]
    pub fn own_boat(&self) -> Option<BodyId> {
        match self {
            Self::Standalone(local) => local.own_boat(),
            Self::Online(client, _) => boat_of(client),
        }
    }

    #[cfg(feature = "viewer")]
    pub fn time_s(&self) -> f64 {
        match self {
            Self::Standalone(local) => local.time_s,
            Self::Online(client, _) => client.time_s(),
        }
    }

    #[cfg(feature = "viewer")]
    pub fn drawn_state(&self, id: BodyId) -> Option<deepswell::BodyState> {
        match self {
            Self::Standalone(local) => local.world.state_at(id, local.time_s),
            Self::Online(client, _) => client.drawn_state(id),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Self::Online(client, socket) = self {
            client.leave("they have left");
            // The farewell must not wait in a simulated link.
            _ = socket.worsen(Conditions::default());
            socket.pump(Instant::now(), &mut **client);
        }
    }
}

pub fn boat_of(client: &WorldClient<Race>) -> Option<BodyId> {
    if let Pawn::Boat(id) = client.pawn() { Some(id) } else { None }
}

pub fn client_bot_controls(client: &WorldClient<Race>) -> Controls {
    client
        .state()
        .zip(client.world())
        .map_or_else(Controls::default, |(race, world)| bot_controls(race, world, boat_of(client)))
}

fn bot_controls(race: &Race, world: &World, boat: Option<BodyId>) -> Controls {
    boat.and_then(|boat| race.racer_in(boat)).map_or_else(Controls::default, |racer| driver::drive(race, racer, world))
}
