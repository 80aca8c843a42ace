//! Times the forces on one body, beside the water queries that those forces need.
//!
//! `cargo bench --bench ships [-- --csv]`

mod harness;

use std::hint::black_box;

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{
    Berth, BodyState, Controls, Floater, Flow, Hull, Result, Sea, SeaSettings, Ship, ShipSettings, TimeStep, Water,
    WaterSample, World, Wrench,
};
use harness::{Case, Unit};

/// The ships lie on a square grid, so that each is on a different wave.
const GRID_SIDE: usize = 10;
const BODY_COUNT: usize = GRID_SIDE * GRID_SIDE;
const SPACING_M: f64 = 150.0;
/// A run visits every body on each of two ticks.
const BODIES_PER_RUN: usize = 2 * BODY_COUNT;

fn under_sail_and_power() -> Controls {
    Controls::default().with_throttle(0.5).with_sail(1.0)
}

/// A fleet that has been under way for ten seconds.
fn fleet(settings: &ShipSettings) -> Result<World> {
    let mut world = World::new(&Sea::new(&SeaSettings::default())?);
    for index in 0..BODY_COUNT {
        let cell = DVec2::new((index % GRID_SIDE) as f64, (index / GRID_SIDE) as f64);
        let id = world.add_ship(settings, Berth::at(cell * SPACING_M).heading(1.5))?;
        world.ship_mut(id).expect("it was added").set_controls(under_sail_and_power())?;
    }
    world.advance_to(10.0)?;
    Ok(world)
}

/// The water and every body's state on one tick.
struct Snapshot {
    water: Water,
    states: Vec<BodyState>,
}

impl Snapshot {
    fn of(world: &World) -> Self {
        Self { water: world.water().clone(), states: world.bodies().filter_map(|id| world.state(id)).collect() }
    }
}

/// Finds the forces on copies of a body. It alternates between two ticks, so that the water moves on every call.
fn forces<'a, Body: Clone + 'a>(
    body: Body,
    snapshots: &'a [Snapshot; 2],
    wrench: fn(&mut Body, &Water, &BodyState, TimeStep) -> Result<Wrench>,
) -> impl FnMut() + 'a {
    let mut bodies = vec![body; BODY_COUNT];
    let step = TimeStep::new(1.0 / 60.0).with_substeps(4);
    move || {
        for Snapshot { water, states } in snapshots {
            for (body, state) in bodies.iter_mut().zip(states) {
                black_box(wrench(body, water, black_box(state), step).expect("a valid state"));
            }
        }
    }
}

/// Makes only the water queries of the world's ships.
fn hull_queries<'a>(world: &World, snapshots: &'a [Snapshot; 2]) -> impl FnMut() + use<'a> {
    let mut queries = Vec::new();
    for snapshot in snapshots {
        for ship in world.bodies().filter_map(|id| world.ship(id)) {
            let points_m: Vec<_> = ship.sample_points_m().collect();
            queries.push((snapshot.water.waves_longer_than(ship.shortest_wave_m()), points_m));
        }
    }
    let (_, first_points_m) = &queries[0];
    let mut flows = vec![Flow::default(); first_points_m.len()];
    move || {
        for (view, points_m) in &queries {
            view.flows(black_box(points_m), black_box(&mut flows)).expect("equal lengths");
        }
    }
}

/// Makes only the water queries that a floater would make in each ship's place.
fn probe_queries<'a>(floater: &Floater, snapshots: &'a [Snapshot; 2]) -> impl FnMut() + use<'a> {
    let probes = floater.probes();
    let mut queries = Vec::new();
    for Snapshot { water, states } in snapshots {
        for state in states {
            let positions_m: Vec<_> = probes.iter().map(|probe| state.to_world(probe.position_m).xz()).collect();
            queries.push((water.waves_longer_than(probes[0].size_m.z), positions_m));
        }
    }
    let mut samples = vec![WaterSample::default(); probes.len()];
    move || {
        for (view, positions_m) in &queries {
            view.samples(black_box(positions_m), black_box(&mut samples)).expect("equal lengths");
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let brig = ShipFile::brig().settings;
    let mut world = fleet(&brig)?;
    let first_snapshot = Snapshot::of(&world);
    world.step()?;
    let snapshots = [first_snapshot, Snapshot::of(&world)];

    let bare_hull = Ship::new(&ShipSettings::new(brig.hull.clone()))?;
    let mut fitted_ship = Ship::new(&brig)?;
    fitted_ship.set_controls(under_sail_and_power())?;
    let floater = Floater::from_box(DVec3::new(6.0, 1.5, 2.4), 9000.0)?;
    let stored_hull = brig.hull.to_bytes();

    let hull_forces = forces(bare_hull, &snapshots, Ship::wrench);
    let ship_forces = forces(fitted_ship, &snapshots, Ship::wrench);
    let probe_forces = forces(floater.clone(), &snapshots, Floater::wrench);
    let (mut rewound, saved) = (World::restore(&world.snapshot()), World::restore(&world.snapshot()));
    let ids: Vec<_> = world.bodies().collect();
    let mut cases = [
        Case::new("hull", "one default hull's forces for a tick", BODIES_PER_RUN, hull_forces),
        Case::new("hull-queries", "its water queries alone", BODIES_PER_RUN, hull_queries(&world, &snapshots)),
        Case::new("probes", "one 8-probe body's forces for a tick", BODIES_PER_RUN, probe_forces),
        Case::new("probe-queries", "its water queries alone", BODIES_PER_RUN, probe_queries(&floater, &snapshots)),
        Case::new("ship", "the hull with a propeller, two fins and four sails", BODIES_PER_RUN, ship_forces),
        Case::new("100-ships", "a whole tick of 100 such ships: water, forces and rapier", 1, || {
            world.step().expect("a tick");
        }),
        Case::new("roll-back", "saving one such ship and rolling it back", BODY_COUNT, || {
            for &id in &ids {
                let snapshot = rewound.snapshot_body(id).expect("it exists");
                rewound.roll_back(black_box(&snapshot)).expect("it exists");
            }
        }),
        Case::new("snapshot", "a snapshot of the 100 ships' world, in memory", 1, || drop(black_box(saved.snapshot()))),
        Case::new("load-hull", "Hull::from_bytes", 1, || drop(black_box(Hull::from_bytes(&stored_hull)))),
    ];
    Ok(harness::report("The built-in brig on the default sea", Unit::MICROSECONDS, &mut cases)?)
}
