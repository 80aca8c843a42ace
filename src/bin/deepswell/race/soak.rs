//! `deepswell soak --race`: bot clients race over a simulated link, and each one's prediction is checked against the server.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use deepswell::glam::DVec3;
use deepswell::netcode::{Conditions, WorldClient, WorldClientSettings, WorldServerSettings, WorldSimulation};
use deepswell::{BodyId, BodyState, World, WorldEvent};
use serde::Serialize;

use super::session::{Standalone, boat_of, client_bot_controls};
use super::{MAX_RACERS, Race, RaceFlags, host};
use crate::flags::Flags;
use crate::match_flags::MatchFlags;

/// An error is near a contact if it is within this long of one, before or after.
const NEAR_CONTACT_S: f64 = 1.0;
/// The error in other boats is for those within this distance.
const NEAR_BOAT_M: f64 = 50.0;
const JOINING_TIMEOUT_S: f64 = 120.0;

#[derive(Serialize)]
pub struct Report {
    players: usize,
    seconds: f64,
    steer_delay_ms: Option<f64>,
    steer_samples: usize,
    boat_error_p99_cm: Option<f64>,
    boat_error_max_cm: Option<f64>,
    near_contact_error_p99_cm: Option<f64>,
    near_contact_error_max_cm: Option<f64>,
    other_boat_error_p99_cm: Option<f64>,
    contacts: usize,
    counted_share: Option<f64>,
    down_kb_per_s: Option<f64>,
    up_kb_per_s: Option<f64>,
    disconnects: usize,
    distance_driven_m: f64,
    gates_passed: u32,
    client_tick_ms: Option<f64>,
    standalone_tick_ms: Option<f64>,
    client_tick_ratio: Option<f64>,
}

/// What is measured of one client.
#[derive(Default)]
struct Meter {
    /// The first predictions that the server has yet to reach: the time, and its own boat followed by those near it.
    predictions: VecDeque<(f64, Vec<(BodyId, BodyState)>)>,
    /// The time and the size of each error in its own boat.
    errors_m: Vec<(f64, f64)>,
    other_errors_m: Vec<f64>,
    helm: f64,
    /// The time at which the helm was last put over, until the drawn boat answers.
    ordered_at_s: Option<f64>,
    was_steering_still: bool,
    steer_delays_s: Vec<f64>,
    busy: Duration,
    ticks: u32,
}

impl Meter {
    fn frame(&mut self, client: &mut WorldClient<Race>, now: Instant) {
        self.timed(|| client.update(now));
        while client.is_due() {
            let controls = client_bot_controls(client);
            let before = steering_rad(client);
            self.timed(|| client.tick(controls));
            self.ticks += 1;
            let Some((world, boat)) = client.world().zip(boat_of(client)) else { continue };
            self.time_steering(world, controls.helm, before != steering_rad(client));
            let Some(own) = world.state(boat) else { continue };
            let others = world
                .bodies()
                .filter(|&id| id != boat && world.ship(id).is_some())
                .filter_map(|id| Some((id, world.state(id)?)));
            let near = others.filter(|(_, other)| other.position_m.distance(own.position_m) < NEAR_BOAT_M);
            self.predictions.push_back((world.time_s(), [(boat, own)].into_iter().chain(near).collect()));
        }
    }

    fn timed(&mut self, work: impl FnOnce()) {
        let began = Instant::now();
        work();
        self.busy += began.elapsed();
    }

    /// Only an order to a steering gear that is at rest is timed.
    fn time_steering(&mut self, world: &World, helm: f64, has_moved: bool) {
        if std::mem::replace(&mut self.helm, helm) != helm && self.was_steering_still {
            self.ordered_at_s.get_or_insert(world.time_s() - world.tick_s());
        }
        if has_moved {
            self.steer_delays_s.extend(self.ordered_at_s.take().map(|ordered_at_s| world.time_s() - ordered_at_s));
        }
        self.was_steering_still = !has_moved;
    }

    fn compare_with(&mut self, server: &World) {
        while let Some((time_s, boats)) = self.predictions.pop_front_if(|(time_s, _)| *time_s <= server.time_s()) {
            if time_s == server.time_s() {
                let mut errors_m = boats.iter().filter_map(|(id, predicted)| worst_error_m(server, *id, predicted));
                self.errors_m.extend(errors_m.next().map(|error_m| (time_s, error_m)));
                self.other_errors_m.extend(errors_m);
            }
        }
    }
}

fn steering_rad(client: &WorldClient<Race>) -> Option<f64> {
    Some(client.world()?.ship(boat_of(client)?)?.fittings().map(|fitting| fitting.angle_rad.abs()).sum())
}

/// Returns the worst error of the bow, the stern and the two sides.
fn worst_error_m(server: &World, id: BodyId, predicted: &BodyState) -> Option<f64> {
    let (actual, half_m) = (server.state(id)?, 0.5 * server.ship(id)?.hull().size_m());
    let error_m = |axis: DVec3| predicted.to_world(axis * half_m).distance(actual.to_world(axis * half_m));
    [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(error_m).into_iter().reduce(f64::max)
}

fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len().checked_sub(1)? as f64 * share).ceil() as usize).copied()
}

pub fn run(
    race_flags: &RaceFlags,
    match_flags: &MatchFlags,
    flags: &Flags,
    players: usize,
    conditions: Conditions,
    ticks: u64,
) -> Result<Report> {
    ensure!((1..=MAX_RACERS).contains(&players), "--players is {players}; a race has from 1 to {MAX_RACERS}");
    // Unless it is told otherwise, the race lasts as long as the soak.
    let race_flags = RaceFlags { race: true, laps: race_flags.laps.or(Some(9999)) };
    let mut setup = race_flags.set_up(match_flags, flags)?;
    let seed = setup.world.sea().settings().seed;
    let mut simulation =
        WorldSimulation::new(setup.world, setup.race, WorldServerSettings::default(), conditions, seed)?;
    for number in 1..=players {
        simulation.join(WorldClientSettings::new(format!("Player {number}")))?;
    }
    let mut step = |simulation: &mut WorldSimulation<Race>, meters: &mut [Meter]| {
        simulation.step(|index, client, now| meters[index].frame(client, now))?;
        host::after_tick(&mut simulation.server, &mut setup.referee, &|_| {})
    };
    let new_meters = || (0..players).map(|_| Meter::default()).collect::<Vec<_>>();
    while simulation.server.clients().count() < players
        || !simulation.server.state().has_started(simulation.server.world().time_s())
    {
        step(&mut simulation, &mut new_meters())?;
        ensure!(
            simulation.server.world().time_s() < JOINING_TIMEOUT_S,
            "the players could not all join; give a better link"
        );
    }

    // The same race runs alone beside it, as the measure of what a tick should cost.
    let mut alone = race_flags.set_up(match_flags, flags)?;
    alone.add_bots(players - 1)?;
    alone.referee.enter(&mut alone.race, &mut alone.world, "Player", super::Driver::Local)?;
    alone.race.start_s = Some(0.0);
    let (mut alone, mut alone_meter) = (Standalone::new(alone), Meter::default());

    let (mut meters, first_traffic) = (new_meters(), simulation.traffic.clone());
    let mut contact_times_s: BTreeMap<BodyId, Vec<f64>> = BTreeMap::new();
    let (mut contacts, mut distance_driven_m) = (0, 0.0);
    for _ in 0..ticks {
        step(&mut simulation, &mut meters)?;
        let mut outcome = Ok(());
        alone_meter.timed(|| outcome = alone.tick(None));
        outcome?;

        let (race, world) = (simulation.server.state(), simulation.server.world());
        meters.iter_mut().for_each(|meter| meter.compare_with(world));
        contacts += world.events().iter().filter(|event| matches!(event, WorldEvent::Touched { .. })).count();
        for id in world.impacts().flat_map(|impact| impact.bodies) {
            contact_times_s.entry(id).or_default().push(world.time_s());
        }
        let speeds_m_s = race
            .racers
            .iter()
            .filter_map(|racer| world.state(racer.boat))
            .map(|state| state.velocity_m_s.with_y(0.0).length());
        distance_driven_m += speeds_m_s.sum::<f64>() * world.tick_s();
    }

    let (mut clear_cm, mut near_cm) = (Vec::new(), Vec::new());
    for (meter, client) in meters.iter().zip(simulation.clients.iter().flatten()) {
        let times_s = boat_of(client).and_then(|boat| contact_times_s.get(&boat)).map_or(&[][..], Vec::as_slice);
        for &(time_s, error_m) in &meter.errors_m {
            let first_near = times_s.partition_point(|&contact_s| contact_s < time_s - NEAR_CONTACT_S);
            let is_near = times_s.get(first_near).is_some_and(|&contact_s| contact_s <= time_s + NEAR_CONTACT_S);
            (if is_near { &mut near_cm } else { &mut clear_cm }).push(100.0 * error_m);
        }
    }
    let seconds = ticks as f64 * simulation.server.world().tick_s();
    let per = |amount: f64, count: f64| (count > 0.0).then(|| amount / count);
    let traffic = || simulation.traffic.iter().zip(&first_traffic).map(|(traffic, &first)| traffic.since(first));
    let busy_ms: f64 = meters.iter().map(|meter| 1e3 * meter.busy.as_secs_f64()).sum();
    let client_tick_ms = per(busy_ms, meters.iter().map(|meter| f64::from(meter.ticks)).sum());
    let standalone_tick_ms = per(1e3 * alone_meter.busy.as_secs_f64(), ticks as f64);
    let steer_delays_ms = || meters.iter().flat_map(|meter| &meter.steer_delays_s).map(|delay_s| 1e3 * delay_s);
    Ok(Report {
        players,
        seconds,
        steer_delay_ms: percentile(steer_delays_ms(), 0.99),
        steer_samples: steer_delays_ms().count(),
        boat_error_p99_cm: percentile(clear_cm.iter().copied(), 0.99),
        boat_error_max_cm: percentile(clear_cm.iter().copied(), 1.0),
        near_contact_error_p99_cm: percentile(near_cm.iter().copied(), 0.99),
        near_contact_error_max_cm: percentile(near_cm, 1.0),
        other_boat_error_p99_cm: percentile(
            meters.iter().flat_map(|meter| &meter.other_errors_m).map(|error_m| 100.0 * error_m),
            0.99,
        ),
        contacts,
        counted_share: per(clear_cm.len() as f64, (ticks * players as u64) as f64),
        down_kb_per_s: per(traffic().map(|traffic| traffic.down_bytes).max().unwrap_or(0) as f64 / 1e3, seconds),
        up_kb_per_s: per(traffic().map(|traffic| traffic.up_bytes).max().unwrap_or(0) as f64 / 1e3, seconds),
        disconnects: simulation.clients.iter().flatten().filter(|client| client.ending().is_some()).count(),
        distance_driven_m,
        gates_passed: simulation.server.state().racers.iter().map(|racer| racer.gates_passed).sum(),
        client_tick_ms,
        standalone_tick_ms,
        client_tick_ratio: client_tick_ms
            .zip(standalone_tick_ms)
            .map(|(client_ms, standalone_ms)| client_ms / standalone_ms),
    })
}
