//! Measures how a world's tick and memory grow with its number of bodies, and what a second thread gains.
//!
//! `cargo bench --bench scale --features parallel [-- --csv]`
//!
//! The `forces` cases time the part of a tick that a world spreads over threads, which is each body's water forces.
//! They call `wrench` on a copy of every body, as a host with its own physics engine would.

mod harness;

use std::hint::black_box;

use deepswell::glam::{DVec2, DVec3};
use deepswell::import::ShipFile;
use deepswell::{
    Berth, BodyId, BodySettings, BodyState, Controls, Floater, Result, Sea, SeaSettings, Ship, TimeStep, Water, World,
    Wrench,
};
use harness::{Case, Unit};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SHIP_SPACING_M: f64 = 150.0;
const FLEET_SPACING_M: f64 = 500.0;
const CRATE_SPACING_M: f64 = 20.0;
/// The substeps of a world's solver.
const SUBSTEPS: u32 = 4;

/// A world with bodies on a square grid, one second after their launch. Its heap size is printed to standard error.
fn grid_of_bodies(count: u32, spacing_m: f64, add: impl Fn(&mut World, Berth) -> Result<BodyId>) -> Result<World> {
    let sea = Sea::new(&SeaSettings::default())?;
    let columns = count.isqrt();
    let build = || {
        let mut world = World::new(&sea);
        for index in 0..count {
            let cell = DVec2::new((index % columns).into(), (index / columns).into());
            add(&mut world, Berth::at(cell * spacing_m))?;
        }
        world.advance_to(1.0)?;
        Ok(world)
    };

    let mut built = None;
    let heap = allocation_counter::measure(|| built = Some(build()));
    eprintln!("{count} bodies hold {:.1} MB.", heap.bytes_current as f64 / 1e6);
    built.expect("the closure has run")
}

/// Ships that have been under way for long enough to have whole wakes, or none.
fn fleet(count: u32, makes_wakes: bool) -> Result<World> {
    let (brig, columns) = (ShipFile::brig().settings, count.isqrt());
    let mut world = World::new(&Sea::new(&SeaSettings::default())?);
    world.set_makes_wakes(makes_wakes);
    for index in 0..count {
        let cell = DVec2::new((index % columns).into(), (index / columns).into());
        let id = world.add_ship(&brig, Berth::at(cell * FLEET_SPACING_M).moving_at(3.0))?;
        world.ship_mut(id).expect("a ship").set_controls(Controls::default().with_throttle(1.0))?;
    }
    world.set_rate(20.0)?;
    while world.time_s() < 64.0 {
        world.step()?;
    }
    world.set_rate(60.0)?;
    Ok(world)
}

fn whole_tick(pool: &ThreadPool, mut world: World) -> impl FnMut() {
    move || pool.install(|| world.step()).expect("a tick")
}

/// Finds the water forces on every body of a world, on the pool's threads. The bodies stay where they are.
fn water_forces<'a, Body: Clone + Send + 'a>(
    pool: &'a ThreadPool,
    world: &World,
    find_body: fn(&World, BodyId) -> Option<&Body>,
    wrench: fn(&mut Body, &Water, &BodyState, TimeStep) -> Result<Wrench>,
) -> impl FnMut() + use<'a, Body> {
    let water = world.water().clone();
    let step = TimeStep::new(world.tick_s()).with_substeps(SUBSTEPS);
    let mut bodies: Vec<(Body, BodyState)> =
        world.bodies().filter_map(|id| find_body(world, id).cloned().zip(world.state(id))).collect();
    move || {
        let find_force =
            |(body, state): &mut (Body, BodyState)| wrench(body, &water, state, step).map(|force| _ = black_box(force));
        pool.install(|| bodies.par_iter_mut().try_for_each(find_force)).expect("valid states");
    }
}

/// Parallel work that shares no memory, and so shows the most that a second thread can gain on this machine.
fn sum_sines() {
    black_box((0..2_000_000).into_par_iter().map(|angle| f64::from(angle).sin()).sum::<f64>());
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let one_thread = &ThreadPoolBuilder::new().num_threads(1).build()?;
    let two_threads = &ThreadPoolBuilder::new().num_threads(2).build()?;

    // The allocation counter sees only its own thread, so each world is built on the pool that has one.
    let brig = ShipFile::brig().settings;
    let add_brig = |world: &mut World, berth| world.add_ship(&brig, berth);
    let few_ships = one_thread.install(|| grid_of_bodies(100, SHIP_SPACING_M, add_brig))?;
    let many_ships = one_thread.install(|| grid_of_bodies(1000, SHIP_SPACING_M, add_brig))?;

    let cargo_crate = BodySettings::floating_box(DVec3::new(2.0, 1.0, 1.5), 1200.0);
    let add_crate = |world: &mut World, berth| world.add(&cargo_crate.clone().with_berth(berth));
    let few_crates = one_thread.install(|| grid_of_bodies(1000, CRATE_SPACING_M, add_crate))?;
    let many_crates = one_thread.install(|| grid_of_bodies(10_000, CRATE_SPACING_M, add_crate))?;

    let [ship_forces, ship_forces_on_two] =
        [one_thread, two_threads].map(|pool| water_forces(pool, &many_ships, World::ship, Ship::wrench));
    let [crate_forces, crate_forces_on_two] =
        [one_thread, two_threads].map(|pool| water_forces(pool, &many_crates, World::floater, Floater::wrench));

    let mut cases = [
        Case::new("100-hulls", "a whole tick, on one thread", 1, whole_tick(one_thread, few_ships)),
        Case::new("1000-hulls", "a whole tick, on one thread", 1, whole_tick(one_thread, many_ships)),
        Case::new(
            "100-no-wakes",
            "a tick of ships under way, with wakes off",
            1,
            whole_tick(one_thread, fleet(100, false)?),
        ),
        Case::new("100-wakes", "the same with their wakes", 1, whole_tick(one_thread, fleet(100, true)?)),
        Case::new("1000-wakes", "ten times as many", 1, whole_tick(one_thread, fleet(1000, true)?)),
        Case::new("hull-forces", "the water forces on 1,000 at rest", 1, ship_forces),
        Case::new("hull-forces-2", "those forces on two threads", 1, ship_forces_on_two),
        Case::new("1000-floaters", "a whole tick, on one thread", 1, whole_tick(one_thread, few_crates)),
        Case::new("10000-floaters", "a whole tick, on one thread", 1, whole_tick(one_thread, many_crates)),
        Case::new("floater-forces", "the water forces on those 10,000", 1, crate_forces),
        Case::new("floater-forces-2", "those forces on two threads", 1, crate_forces_on_two),
        Case::new("sines", "work that shares nothing, on one thread", 1, || one_thread.install(sum_sines)),
        Case::new("sines-2", "that work on two: the most that the machine gives", 1, || two_threads.install(sum_sines)),
    ];
    Ok(harness::report("Worlds on the default sea", Unit::MILLISECONDS, &mut cases)?)
}
