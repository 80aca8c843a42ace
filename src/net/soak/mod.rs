//! The soak test: a whole match of bot clients over a simulated link, measured from outside.
//!
//! It compares what each client predicted and drew with what the server decided. The server and the clients keep no
//! records for it, so what is measured is the production code.

mod consistency;
mod histogram;
mod hits;
mod interpolation;
mod prediction;
mod report;

use consistency::ServerFacts;
use histogram::Histogram;
pub use hits::Agreement;
use hits::Hits;
use interpolation::InterpolationErrors;
use prediction::PredictionErrors;
pub use report::SoakReport;

use super::protocol::MAX_PLAYERS;
use super::simulation::Observer;
use super::{AppliedInput, Autopilot, Client, Conditions, ServerSettings, Simulation, TICK_S, Traffic};
use crate::Result;
use crate::error::{check, require};
use crate::game::Game;

/// Two minutes.
const JOIN_TIMEOUT_TICKS: u32 = 7200;
/// With no input for this many ticks, every ball lands and every change reaches every client.
const SETTLING_TICKS: u32 = 600;

/// A soak test of the netcode, which plays a match of bot clients in virtual time and measures it.
///
/// `deepswell soak` runs one. Use it directly to measure a game with your own rules, scene or ships.
#[doc(alias = "load test")]
pub struct Soak {
    /// The match. Its link may be changed between steps.
    pub simulation: Simulation,
    bots: Vec<Autopilot>,
    measurements: Measurements,
    tick_ms: Histogram,
    /// Each client's traffic when they had all joined.
    starting_traffic: Vec<Traffic>,
}

#[derive(Default)]
struct Measurements {
    predictions: PredictionErrors,
    interpolation: InterpolationErrors,
    hits: Hits,
    /// The inputs that the server has applied in this step.
    applied: Vec<AppliedInput>,
}

impl Observer<()> for Measurements {
    fn input_applied(&mut self, applied: AppliedInput) {
        self.hits.watch_input(&applied);
        self.applied.push(applied);
    }

    fn client_ticked(&mut self, client: &Client) -> Result<()> {
        self.hits.watch_client(client);
        self.interpolation.watch_client(client);
        self.predictions.watch_client(client)
    }
}

/// While the match settles, only hits are still counted.
impl Observer<()> for Hits {
    fn input_applied(&mut self, applied: AppliedInput) {
        self.watch_input(&applied);
    }

    fn client_ticked(&mut self, client: &Client) -> Result<()> {
        self.watch_client(client);
        Ok(())
    }
}

/// Steps a simulation until every client has a character.
fn wait_for_logins(simulation: &mut Simulation) -> Result<()> {
    let have_all_joined =
        |simulation: &Simulation| simulation.clients.iter().flatten().all(|client| client.me().is_some());
    for _ in 0..JOIN_TIMEOUT_TICKS {
        if have_all_joined(simulation) {
            break;
        }
        simulation.step(|_, _| Default::default())?;
        // A handshake can time out on a very bad link, and a player would then try again.
        for index in 0..simulation.clients.len() {
            let has_failed = |client: &mut Client| client.ending().is_some() && client.me().is_none();
            if let Some(failed) = simulation.clients[index].take_if(has_failed) {
                simulation.join(failed.into_settings())?;
            }
        }
    }
    require(have_all_joined(simulation), "the players could not join in two minutes; make the link less bad")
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
        settings: ServerSettings,
        seed: u64,
    ) -> Result<Self> {
        check("the number of players", players as f64, 1.0..=MAX_PLAYERS as f64)?;
        let mut simulation = Simulation::new(game, ServerSettings { capacity: players, ..settings }, conditions, seed)?;
        for number in 1..=players {
            simulation.join(simulation.settings(&format!("Bot {number}")))?;
        }
        wait_for_logins(&mut simulation)?;
        for player in simulation.clients.iter().flatten().filter_map(Client::me) {
            simulation.server.game_mut().mark_as_bot(player);
        }

        let bot_seed = |index: usize| seed.wrapping_mul(1000).wrapping_add(index as u64);
        Ok(Self {
            bots: (0..simulation.clients.len()).map(|index| Autopilot::new(bot_seed(index))).collect(),
            measurements: Measurements::default(),
            tick_ms: Histogram::default(),
            starting_traffic: simulation.traffic.clone(),
            simulation,
        })
    }

    /// Plays and measures one tick.
    ///
    /// # Errors
    /// As [`Server::tick`](super::Server::tick), or if anything that is measured is NaN.
    pub fn step(&mut self) -> Result<()> {
        let measurements = &mut self.measurements;
        self.simulation.step_observed(|index, client| (self.bots[index].think(client), ()), measurements)?;
        measurements.hits.watch_cannonballs(&self.simulation.server);
        measurements.interpolation.compare_with(&self.simulation.server)?;
        for applied in measurements.applied.drain(..) {
            measurements.predictions.compare_with(&applied)?;
        }
        self.tick_ms.add(1e3 * self.simulation.server_time.as_secs_f64())
    }

    /// The busiest client's traffic one way, since they all joined.
    fn busiest_kb_per_s(&self, bytes_of: fn(Traffic) -> u64) -> Option<f64> {
        let clients = self.simulation.traffic.iter().zip(&self.starting_traffic);
        let max_bytes = clients.map(|(now, &start)| bytes_of(now.since(start))).max()?;
        let seconds = self.tick_ms.count() as f64 * TICK_S;
        (seconds > 0.0).then(|| max_bytes as f64 / seconds / 1e3)
    }

    /// Lets go of every key, and gives what the server holds while the traffic settles.
    fn settle(&mut self) -> Result<ServerFacts> {
        let mut server_facts = ServerFacts::new(self.simulation.server.game());
        for _ in 0..SETTLING_TICKS {
            self.simulation.step_observed(|_, _| Default::default(), &mut self.measurements.hits)?;
            self.measurements.hits.watch_cannonballs(&self.simulation.server);
            server_facts.record(self.simulation.server.game());
        }
        Ok(server_facts)
    }

    /// Lets go of every key until the traffic has settled, and then reports.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn finish(mut self) -> Result<SoakReport> {
        let down_kb_per_s = self.busiest_kb_per_s(|traffic| traffic.down_bytes);
        let up_kb_per_s = self.busiest_kb_per_s(|traffic| traffic.up_bytes);
        let server_facts = self.settle()?;
        let Self { simulation, tick_ms, .. } = self;
        let Measurements { predictions, interpolation, hits, .. } = self.measurements;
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
            ship_error_p99_cm: p99_cm(&interpolation.ship_error_m),
            ship_error_max_cm: max_cm(&interpolation.ship_error_m),
            player_error_p99_cm: p99_cm(&interpolation.player_error_m),
            player_error_max_cm: max_cm(&interpolation.player_error_m),
            near_player_error_p99_cm: p99_cm(&interpolation.near_player_error_m),
            players_drawn_share: interpolation.players_drawn_share(),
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
            state_mismatches: clients.map(|client| server_facts.mismatches(client)).sum(),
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
