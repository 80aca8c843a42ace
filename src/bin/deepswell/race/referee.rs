//! The rules that only the authority runs: the start, the gates, the finish, and righting a boat that has capsized.

use std::collections::BTreeMap;

use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{Berth, BodyId, Result, ShipSettings, World};

use super::course::Course;
use super::{Driver, Race, Racer, driver};

const COUNTDOWN_S: f64 = 5.0;
/// The others have this long to finish after the winner, and the results then stand for the second time.
const FINISHING_S: f64 = 45.0;
const RESULTS_S: f64 = 12.0;
/// A boat is put back at its last gate after this long on its side, or with this fraction of water in it.
const RESCUE_S: f64 = 3.0;
const MIN_UPRIGHTNESS: f64 = 0.3;
const SWAMPED_FRACTION: f64 = 0.3;

pub struct Referee {
    boat: ShipSettings,
    /// When each boat that is in trouble got into it.
    troubled_since_s: BTreeMap<BodyId, f64>,
}

impl Referee {
    pub fn new(boat: ShipSettings) -> Self {
        Self { boat, troubled_since_s: BTreeMap::new() }
    }

    /// Puts a newcomer on the grid. A person's arrival begins the countdown, unless other people are racing already.
    pub(super) fn enter(&mut self, race: &mut Race, world: &mut World, name: &str, driver: Driver) -> Result<BodyId> {
        let has_people = race.racers.iter().any(|racer| racer.driver != Driver::Bot);
        let boat = world.add_ship(&self.boat, clear_place(race, world, 0))?;
        let lap_began_s = world.time_s();
        race.racers.push(Racer {
            name: name.to_owned(),
            boat,
            driver,
            gates_passed: 0,
            lap_began_s,
            best_lap_s: None,
            total_s: None,
        });
        if driver != Driver::Bot && (!has_people || !race.has_started(world.time_s())) {
            self.restart(race, world)?;
        }
        Ok(boat)
    }

    pub(super) fn withdraw(&mut self, race: &mut Race, world: &mut World, driver: Driver) {
        for racer in race.racers.extract_if(.., |racer| racer.driver == driver) {
            world.remove(racer.boat);
            self.troubled_since_s.remove(&racer.boat);
        }
    }

    /// Puts everyone on the grid, and begins the countdown.
    pub fn restart(&mut self, race: &mut Race, world: &mut World) -> Result<()> {
        let start_s = world.time_s() + COUNTDOWN_S;
        (race.start_s, race.end_s) = (Some(start_s), None);
        for (place, racer) in race.racers.iter_mut().enumerate() {
            (racer.gates_passed, racer.lap_began_s, racer.best_lap_s, racer.total_s) = (0, start_s, None, None);
            put_back(world, racer.boat, race.course.grid(0, place))?;
        }
        Ok(())
    }

    /// Judges the tick that the world has just made, and gives the bots their controls for the next.
    pub fn after_tick(&mut self, race: &mut Race, world: &mut World) -> Result<()> {
        let time_s = world.time_s();
        if race.end_s.is_some_and(|end_s| time_s > end_s + RESULTS_S) {
            self.restart(race, world)?;
        }
        if race.has_started(time_s) && race.end_s.is_none_or(|end_s| time_s < end_s) {
            time_gates(race, world);
        }
        for racer in &race.racers {
            if self.needs_rescue(world, racer.boat) {
                let berth = clear_place(race, world, racer.gates_passed.saturating_sub(1));
                put_back(world, racer.boat, berth)?;
            }
            if racer.driver == Driver::Bot {
                let controls = driver::drive(race, racer, world);
                world.ship_mut(racer.boat).map_or(Ok(()), |ship| ship.set_controls(controls))?;
            }
        }
        Ok(())
    }

    fn needs_rescue(&mut self, world: &World, boat: BodyId) -> bool {
        let is_capsized = world.state(boat).is_some_and(|state| (state.world_from_body * DVec3::Y).y < MIN_UPRIGHTNESS);
        let mut floods = world.ship(boat).into_iter().flat_map(|ship| ship.floods());
        if !is_capsized && !floods.any(|flood| flood.water_m3 > SWAMPED_FRACTION * flood.capacity_m3) {
            self.troubled_since_s.remove(&boat);
            return false;
        }
        world.time_s() - *self.troubled_since_s.entry(boat).or_insert(world.time_s()) > RESCUE_S
    }
}

/// Times are interpolated within the tick, so a close finish is not a tie.
fn time_gates(race: &mut Race, world: &World) {
    let tick_began_s = world.time_s() - world.tick_s();
    let start_s = race.start_s.unwrap_or_default();
    for racer in race.racers.iter_mut().filter(|racer| racer.total_s.is_none()) {
        let Some((before, after)) = world.state_at(racer.boat, tick_began_s).zip(world.state(racer.boat)) else {
            continue;
        };
        let gate = race.course.gate(racer.gates_passed);
        let Some(fraction) = gate.crossing(before.position_m.xz(), after.position_m.xz()) else { continue };
        let time_s = tick_began_s + fraction * world.tick_s();
        if racer.gates_passed.is_multiple_of(Course::GATES) {
            let lap_s = time_s - std::mem::replace(&mut racer.lap_began_s, time_s);
            if racer.gates_passed > 0 {
                racer.best_lap_s = Some(racer.best_lap_s.map_or(lap_s, |best_s| best_s.min(lap_s)));
            }
        }
        if racer.gates_passed == race.laps * Course::GATES {
            racer.total_s = Some(time_s - start_s);
            race.end_s.get_or_insert(time_s + FINISHING_S);
        }
        racer.gates_passed += 1;
    }
    if race.end_s.is_some() && race.racers.iter().all(|racer| racer.total_s.is_some()) {
        race.end_s = Some(world.time_s());
    }
}

/// Returns the first place on the grid behind a gate that no boat is near.
fn clear_place(race: &Race, world: &World, gate: u32) -> Berth {
    let clearance_m = 0.9 * race.course.grid(gate, 0).position_m.distance(race.course.grid(gate, 1).position_m);
    let boats_m = || race.racers.iter().filter_map(|racer| Some(world.state(racer.boat)?.position_m.xz()));
    let is_clear = |berth: &Berth| boats_m().all(|boat_m| boat_m.distance(berth.position_m) > clearance_m);
    (0..).map(|place| race.course.grid(gate, place)).find(is_clear).unwrap_or_default()
}

fn put_back(world: &mut World, boat: BodyId, berth: Berth) -> Result<()> {
    let Some(ship) = world.ship(boat) else { return Ok(()) };
    let (state, compartments) = (berth.state(ship.hull(), world.water())?, ship.floods().len());
    if let Some(ship) = world.ship_mut(boat) {
        (0..compartments).try_for_each(|compartment| ship.set_flood(compartment, 0.0))?;
    }
    world.set_state(boat, state)
}
