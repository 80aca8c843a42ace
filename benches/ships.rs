//! A body's forces beside its water queries alone: `cargo bench --bench ships [-- --csv]`.

mod common;

use std::hint::black_box;

use common::case;
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{
    Berth, BodyState, Controls, Floater, Flow, Hull, Result, Sea, SeaSettings, Ship, ShipSettings, TimeStep, Water,
    WaterSample, World, Wrench,
};

/// Each case goes through this many bodies, each on its own wave.
const BODIES: usize = 100;

/// A fleet under sail and power, ten seconds out.
fn fleet(sea: &Sea, settings: &ShipSettings) -> Result<World> {
    let mut world = World::new(sea);
    for index in 0..BODIES {
        let position_m = DVec2::new((index % 10) as f64, (index / 10) as f64) * 150.0;
        let id = world.add_ship(settings, Berth::at(position_m).heading(1.5))?;
        world
            .ship_mut(id)
            .map(|ship| ship.set_controls(Controls::default().with_throttle(0.5).with_sail(1.0)))
            .transpose()?;
    }
    world.advance_to(10.0)?;
    Ok(world)
}

/// The water and every body's state, on one tick.
type Moment = (Water, Vec<BodyState>);

fn moment(world: &World) -> Moment {
    (world.water().clone(), world.bodies().filter_map(|id| world.state(id)).collect())
}

/// Goes back and forth between two ticks, so that each call sees the water rise and fall on the body.
fn forces<'a, T: Clone + 'a>(
    body: T,
    moments: &'a [Moment; 2],
    wrench: fn(&mut T, &Water, &BodyState, TimeStep) -> Result<Wrench>,
) -> impl FnMut() + 'a {
    let (mut bodies, step) = (vec![body; BODIES], TimeStep::new(1.0 / 60.0).with_substeps(4));
    move || {
        for (water, states) in moments {
            for (body, state) in bodies.iter_mut().zip(states) {
                black_box(wrench(body, water, black_box(state), step).expect("a valid state"));
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (sea, brig) = (Sea::new(&SeaSettings::default())?, ShipFile::brig().settings);
    let mut world = fleet(&sea, &brig)?;
    let before = moment(&world);
    world.step()?;
    let moments = [before, moment(&world)];
    let ships = || world.bodies().filter_map(|id| world.ship(id));
    let soundings: Vec<_> = moments
        .iter()
        .flat_map(|(water, _)| {
            ships()
                .map(|ship| (water.waves_longer_than(ship.shortest_wave_m()), Vec::from_iter(ship.sample_points_m())))
        })
        .collect();
    let mut flows = vec![Flow::default(); soundings[0].1.len()];

    let mut fitted = Ship::new(&brig)?;
    fitted.set_controls(Controls::default().with_throttle(0.5).with_sail(1.0))?;
    let floater = Floater::from_box(DVec3::new(6.0, 1.5, 2.4), 9000.0)?;
    let probes = floater.probes().to_vec();
    let probed = |state: &BodyState| probes.iter().map(|it| state.to_world(it.position_m).xz()).collect::<Vec<_>>();
    let probings = moments.iter().flat_map(|(water, states)| {
        states.iter().map(|state| (water.waves_longer_than(probes[0].size_m.z), probed(state)))
    });
    let (probings, mut samples): (Vec<_>, _) = (probings.collect(), [WaterSample::default(); 8]);
    let stored = brig.hull.to_bytes();

    let bare = Ship::new(&ShipSettings::new(brig.hull.clone()))?;
    let mut cases = [
        case("hull", "one default hull's forces for a tick", 2 * BODIES, forces(bare, &moments, Ship::wrench)),
        case("hull-queries", "its water queries alone", 2 * BODIES, || {
            for (view, points_m) in &soundings {
                view.flows(black_box(points_m), black_box(&mut flows)).expect("equal lengths");
            }
        }),
        case("probes", "one 8-probe body's forces for a tick", 2 * BODIES, forces(floater, &moments, Floater::wrench)),
        case("probe-queries", "its water queries alone", 2 * BODIES, || {
            for (view, positions_m) in &probings {
                view.samples(black_box(positions_m), black_box(&mut samples)).expect("equal lengths");
            }
        }),
        case(
            "ship",
            "the hull with a propeller, two fins and four sails",
            2 * BODIES,
            forces(fitted, &moments, Ship::wrench),
        ),
        case("100-ships", "a whole tick of 100 such ships: water, forces and rapier", 1, || {
            world.step().expect("a tick")
        }),
        case("load-hull", "Hull::from_bytes", 1, || drop(black_box(Hull::from_bytes(&stored)))),
    ];
    Ok(common::report("The built-in brig on the default sea", ("us", 1e3), &mut cases)?)
}
