//! A whole match of bot clients over a simulated link, measured from outside.

mod facts;
mod histogram;
mod hits;
mod predictions;
mod sightings;

use facts::Facts;
use histogram::Histogram;
pub use hits::Agreement;
use hits::Hits;
use predictions::Predictions;
use serde::Serialize;
use sightings::Sightings;

use super::{Autopilot, Conditions, ServerSettings, Simulation, TICK_S, Traffic};
use crate::Result;
use crate::combat::Input;
use crate::error::{check, require};
use crate::game::Game;

/// With no input for this many ticks, every ball lands and every change reaches every client.
const SETTLING_TICKS: u32 = 600;

/// What a [`Soak`] has measured. `docs/multiplayer.md` says how. A figure with no samples is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SoakReport {
    /// To the busiest client, on the wire, in thousands of bytes.
    pub down_kb_per_s: Option<f64>,
    /// From the busiest client.
    pub up_kb_per_s: Option<f64>,
    /// A client's first prediction of its place against the server's, in its ship's frame, on ticks when it moves.
    pub deck_error_p99_cm: Option<f64>,
    /// The greatest such error.
    pub deck_error_max_cm: Option<f64>,
    /// How many ticks those two count, over all clients.
    pub deck_error_samples: u64,
    /// A drawn ship's ends and sides against the server's.
    pub ship_error_p99_cm: Option<f64>,
    /// The greatest such error.
    pub ship_error_max_cm: Option<f64>,
    /// Where another player is drawn against where the server had them.
    pub player_error_p99_cm: Option<f64>,
    /// The greatest such error.
    pub player_error_max_cm: Option<f64>,
    /// That error for players within 30 m of the viewer.
    pub near_player_error_p99_cm: Option<f64>,
    /// Of the living players whom a client should have seen, the share that it drew.
    pub players_drawn_share: Option<f64>,
    /// The least of the next three.
    pub hit_agreement: Option<f64>,
    /// Of the blows that their strikers saw or the server found, the share that both had.
    pub hit_agreement_melee: Option<f64>,
    /// That share of the pistol shots.
    pub hit_agreement_pistol: Option<f64>,
    /// That share of the cannonballs.
    pub hit_agreement_cannon: Option<f64>,
    /// All that shooters saw.
    pub hits: u64,
    /// The counts of blows.
    pub melee: Agreement,
    /// The counts of shots.
    pub pistol: Agreement,
    /// The counts of balls.
    pub cannon: Agreement,
    /// The median time from the wheel going over to the drawn helm doing so.
    pub helm_delay_ms: Option<f64>,
    /// Clients whose connection ended.
    pub disconnects: u64,
    /// Facts that a client holds and the server does not, once traffic has settled.
    pub state_mismatches: u64,
    /// By the wall clock, with its packets.
    pub server_tick_ms_mean: Option<f64>,
    /// The time that 99% of ticks are within.
    pub server_tick_ms_p99: Option<f64>,
    /// By all the clients together.
    pub distance_walked_m: f64,
}

/// A match being measured.
pub struct Soak {
    /// Its link may be changed between steps.
    pub simulation: Simulation,
    pilots: Vec<Autopilot>,
    predictions: Predictions,
    sightings: Sightings,
    hits: Hits,
    tick_ms: Histogram,
    /// Each client's traffic when they had all joined.
    traffic: Vec<Traffic>,
}

impl Soak {
    /// Joins this many bot clients to a game, and waits until they all have characters.
    ///
    /// # Errors
    /// If a setting is out of range, or the link is too bad for them to join within two minutes.
    pub fn new(
        game: Game,
        players: usize,
        conditions: Conditions,
        mut settings: ServerSettings,
        seed: u64,
    ) -> Result<Self> {
        check("the number of players", players as f64, 1.0..=256.0)?;
        settings.capacity = players;
        let mut simulation = Simulation::new(game, settings, conditions, seed)?;
        simulation.server.game_mut().count_people_as_bots();
        let names = Vec::from_iter((1..=players).map(|it| simulation.settings(&format!("Bot {it}"))));
        names.iter().try_for_each(|it| simulation.join(it.clone()).map(drop))?;
        let has_joined = |it: &Simulation| it.clients.iter().flatten().all(|it| it.me().is_some());
        for _ in 0..7200 {
            if has_joined(&simulation) {
                break;
            }
            simulation.step(|_, _| Default::default())?;
            // A handshake can time out on a very bad link, and a player would then try again.
            for index in 0..simulation.clients.len() {
                if let Some(failed) = simulation.clients[index].take_if(|it| it.ending().is_some() && it.me().is_none())
                {
                    simulation.join(failed.into_settings())?;
                }
            }
        }
        require(has_joined(&simulation), "the players could not join in two minutes; make the link less bad")?;
        let count = simulation.clients.len();
        let pilots = (0..count as u64).map(|it| Autopilot::new(seed.wrapping_mul(1000).wrapping_add(it))).collect();
        Ok(Self {
            predictions: Predictions::default(),
            sightings: Sightings::default(),
            hits: Hits::default(),
            tick_ms: Histogram::default(),
            traffic: simulation.traffic.clone(),
            pilots,
            simulation,
        })
    }

    /// Plays for a tick.
    ///
    /// # Errors
    /// As [`Server::tick`](super::Server::tick), or if anything that is measured is NaN.
    pub fn step(&mut self) -> Result<()> {
        self.simulation.step_and_watch(
            |index, client| (self.pilots[index].think(client), ()),
            |client| {
                self.hits.watch_client(client);
                self.sightings.watch_client(client);
                self.predictions.watch_client(client)
            },
        )?;
        let server = &self.simulation.server;
        self.hits.watch_server(server);
        self.sightings.watch_server(server)?;
        self.predictions.watch_server(server)?;
        self.tick_ms.add(1e3 * self.simulation.server_time.as_secs_f64())
    }

    /// The busiest client's traffic one way, since they all joined.
    fn busiest_kb_per_s(&self, bytes_of: fn(Traffic) -> u64) -> Option<f64> {
        let sent = self.simulation.traffic.iter().zip(&self.traffic).map(|(now, &then)| bytes_of(now.since(then)));
        let seconds = self.tick_ms.count() as f64 * TICK_S;
        sent.max().filter(|_| seconds > 0.0).map(|bytes| bytes as f64 / seconds / 1e3)
    }

    /// Lets go of every key, and gives what the server holds while the traffic settles.
    fn settle(&mut self) -> Result<Facts> {
        let mut facts = Facts::default();
        for _ in 0..SETTLING_TICKS {
            self.simulation.step_and_watch(
                |_, _| (Input::default(), ()),
                |client| {
                    self.hits.watch_client(client);
                    Ok(())
                },
            )?;
            self.hits.watch_server(&self.simulation.server);
            facts.note(self.simulation.server.game());
        }
        Ok(facts)
    }

    /// Lets go of every key until the traffic has settled, and then reports.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn finish(mut self) -> Result<SoakReport> {
        let down_kb_per_s = self.busiest_kb_per_s(|traffic| traffic.down_bytes);
        let up_kb_per_s = self.busiest_kb_per_s(|traffic| traffic.up_bytes);
        let facts = self.settle()?;
        let Self { simulation, predictions, sightings, hits, tick_ms, .. } = self;
        let clients = simulation.clients.iter().flatten();
        let [melee, pistol, cannon] = hits.agreements();
        let p99_cm = |errors_m: &Histogram| errors_m.quantile(0.99).map(|error_m| 100.0 * error_m);
        let max_cm = |errors_m: &Histogram| errors_m.max().map(|error_m| 100.0 * error_m);
        Ok(SoakReport {
            down_kb_per_s,
            up_kb_per_s,
            deck_error_p99_cm: p99_cm(&predictions.deck_error_m),
            deck_error_max_cm: max_cm(&predictions.deck_error_m),
            deck_error_samples: predictions.deck_error_m.count(),
            ship_error_p99_cm: p99_cm(&sightings.ship_error_m),
            ship_error_max_cm: max_cm(&sightings.ship_error_m),
            player_error_p99_cm: p99_cm(&sightings.player_error_m),
            player_error_max_cm: max_cm(&sightings.player_error_m),
            near_player_error_p99_cm: p99_cm(&sightings.near_player_error_m),
            players_drawn_share: sightings.players_drawn_share(),
            hit_agreement: [melee, pistol, cannon].iter().filter_map(Agreement::share).reduce(f64::min),
            hit_agreement_melee: melee.share(),
            hit_agreement_pistol: pistol.share(),
            hit_agreement_cannon: cannon.share(),
            hits: melee.seen + pistol.seen + cannon.seen,
            melee,
            pistol,
            cannon,
            helm_delay_ms: predictions.helm_delay_s.quantile(0.5).map(|delay_s| 1e3 * delay_s),
            disconnects: clients.clone().filter(|client| client.ending().is_some()).count() as u64,
            state_mismatches: clients.map(|client| facts.mismatches(client)).sum(),
            server_tick_ms_mean: tick_ms.mean(),
            server_tick_ms_p99: tick_ms.quantile(0.99),
            distance_walked_m: predictions.walked_m,
        })
    }
}

impl std::fmt::Debug for Soak {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Soak").field("ticks", &self.tick_ms.count()).finish_non_exhaustive()
    }
}
