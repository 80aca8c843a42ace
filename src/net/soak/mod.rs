//! A whole match of bot clients over a simulated link, measured from outside.

mod facts;
mod ledger;

use facts::Facts;
use ledger::{Ledger, Spread};
use serde::Serialize;

use super::{Autopilot, Conditions, ServerSettings, Simulation, TICK_S};
use crate::Result;
use crate::combat::Input;
use crate::error::{check, require};
use crate::game::Game;

/// Of one weapon's hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// By their shooters.
    pub seen: u64,
    /// Those of them on someone who was not aboard the shooter's ship.
    pub across: u64,
    /// Those of them that the server found too.
    pub confirmed: u64,
}

impl Agreement {
    /// With none seen, it is 1.
    pub fn share(&self) -> f64 {
        if self.seen == 0 { 1.0 } else { self.confirmed as f64 / self.seen as f64 }
    }
}

/// What a [`Soak`] has measured. `docs/multiplayer.md` says how.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SoakReport {
    /// To the busiest client, on the wire, in thousands of bytes.
    pub down_kb_per_s: f64,
    /// From it.
    pub up_kb_per_s: f64,
    /// A client's first guess at its place against the server's, in its ship's frame.
    pub deck_error_p99_cm: f64,
    /// A drawn ship's ends and sides against the server's.
    pub ship_error_p99_cm: f64,
    /// The least of the next three.
    pub hit_agreement: f64,
    /// The share of the blows that were seen which the server found too.
    pub hit_agreement_melee: f64,
    /// The same of shots.
    pub hit_agreement_pistol: f64,
    /// The same of balls.
    pub hit_agreement_cannon: f64,
    /// All that shooters saw.
    pub hits: u64,
    /// The counts of blows.
    pub melee: Agreement,
    /// The counts of shots.
    pub pistol: Agreement,
    /// The counts of balls.
    pub cannon: Agreement,
    /// The median time from the wheel going over to the drawn helm doing so, if anyone steered.
    pub helm_delay_ms: Option<f64>,
    /// Clients whose connection ended.
    pub disconnects: u64,
    /// Facts that a client holds and the server does not, once traffic has settled.
    pub state_mismatches: u64,
    /// By the wall clock, with its packets.
    pub server_tick_ms_mean: f64,
    /// The same.
    pub server_tick_ms_p99: f64,
    /// By all the clients together.
    pub distance_walked_m: f64,
}

/// A match being measured.
pub struct Soak {
    /// Its link may be changed between steps.
    pub simulation: Simulation,
    pilots: Vec<Autopilot>,
    ledger: Ledger,
    tick_ms: Spread,
    /// Each client's traffic when they had all joined.
    traffic: Vec<super::Traffic>,
    ticks: u64,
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
            ledger: Ledger::new(count),
            tick_ms: Spread::default(),
            traffic: simulation.traffic.clone(),
            ticks: 0,
            pilots,
            simulation,
        })
    }

    /// Plays for a tick.
    ///
    /// # Errors
    /// As [`Server::tick`](super::Server::tick).
    pub fn step(&mut self) -> Result<()> {
        let (pilots, ledger) = (&mut self.pilots, &mut self.ledger);
        self.simulation.step_and_watch(
            |index, client| (pilots[index].think(client), ()),
            |index, client| ledger.watch_client(index, client),
        )?;
        ledger.watch_server(&self.simulation.server);
        self.tick_ms.add(1e3 * self.simulation.server_time.as_secs_f64());
        self.ticks += 1;
        Ok(())
    }

    /// Lets go of every key until the traffic has settled, and then reports.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn finish(mut self) -> Result<SoakReport> {
        let seconds = self.ticks.max(1) as f64 * TICK_S;
        let sent = self.simulation.traffic.iter().zip(&self.traffic).map(|(now, &then)| now.since(then));
        let [down_kb_per_s, up_kb_per_s] =
            [sent.clone().map(|it| it.down_bytes).max(), sent.map(|it| it.up_bytes).max()]
                .map(|bytes| bytes.unwrap_or(0) as f64 / seconds / 1e3);
        let mut facts = Facts::default();
        for _ in 0..600 {
            self.simulation.step_and_watch(|_, _| (Input::default(), ()), |_, _| {})?;
            self.ledger.confirm(&self.simulation.server);
            facts.note(self.simulation.server.game());
        }
        let clients = self.simulation.clients.iter().flatten();
        let [melee, pistol, cannon] = self.ledger.agreements();
        Ok(SoakReport {
            down_kb_per_s,
            up_kb_per_s,
            deck_error_p99_cm: 100.0 * self.ledger.deck_m.quantile(0.99),
            ship_error_p99_cm: 100.0 * self.ledger.ship_m.quantile(0.99),
            hit_agreement: melee.share().min(pistol.share()).min(cannon.share()),
            hit_agreement_melee: melee.share(),
            hit_agreement_pistol: pistol.share(),
            hit_agreement_cannon: cannon.share(),
            hits: melee.seen + pistol.seen + cannon.seen,
            melee,
            pistol,
            cannon,
            helm_delay_ms: (self.ledger.helm_s.count() > 0).then(|| 1e3 * self.ledger.helm_s.quantile(0.5)),
            disconnects: clients.clone().filter(|it| it.ending().is_some()).count() as u64,
            state_mismatches: clients.map(|it| facts.mismatches(it)).sum(),
            server_tick_ms_mean: self.tick_ms.mean(),
            server_tick_ms_p99: self.tick_ms.quantile(0.99),
            distance_walked_m: self.ledger.walked_m,
        })
    }
}

impl std::fmt::Debug for Soak {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Soak").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
