//! A body's forces beside its water queries alone: `cargo bench --bench ships [-- --csv]`.

mod common;

use std::hint::black_box;

use common::case;
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{
    Berth, BodyState, Controls, Floater, Flow, Hull, Result, Sea, SeaSettings, Ship, ShipSettings, TimeStep, Water,
    WaterSample, World,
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

/// The same state is given again and again, which a body would take for a force. So each is reset first.
fn ship_forces<'a>(ship: Ship, water: &'a Water, states: &'a [BodyState], step: TimeStep) -> impl FnMut() + 'a {
    let mut ships = vec![ship; states.len()];
    move || {
        for (ship, state) in ships.iter_mut().zip(states) {
            ship.reset();
            black_box(ship.wrench(water, black_box(state), step).expect("a valid state"));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (sea, brig) = (Sea::new(&SeaSettings::default())?, ShipFile::brig().settings);
    let mut world = fleet(&sea, &brig)?;
    let (water, step) = (world.water().clone(), TimeStep::new(1.0 / 60.0).with_substeps(4));
    let states: Vec<BodyState> = world.bodies().filter_map(|id| world.state(id)).collect();
    let soundings = world.bodies().filter_map(|id| world.ship(id)).map(|ship| ship.soundings(&water));
    let soundings: Vec<_> = soundings.map(|(view, points_m)| (view, points_m.to_vec())).collect();
    let mut flows = vec![Flow::default(); soundings[0].1.len()];

    let mut fitted = Ship::new(&brig)?;
    fitted.set_controls(Controls::default().with_throttle(0.5).with_sail(1.0))?;
    let mut floaters = vec![Floater::from_box(DVec3::new(6.0, 1.5, 2.4), 9000.0)?; BODIES];
    let probes = floaters[0].probes().to_vec();
    let probed = |state: &BodyState| probes.iter().map(|it| state.to_world(it.position_m).xz()).collect::<Vec<_>>();
    let (probed_m, mut samples): (Vec<_>, _) = (states.iter().map(probed).collect(), [WaterSample::default(); 8]);
    let (probed_water, stored) = (water.waves_longer_than(probes[0].size_m.z), brig.hull.to_bytes());

    let bare = Ship::new(&ShipSettings::new(brig.hull.clone()))?;
    let mut cases = [
        case("hull", "one default hull's forces for a tick", BODIES, ship_forces(bare, &water, &states, step)),
        case("hull-queries", "its water queries alone", BODIES, || {
            for (view, points_m) in &soundings {
                view.flows(black_box(points_m), black_box(&mut flows)).expect("equal lengths");
            }
        }),
        case("probes", "one 8-probe body's forces for a tick", BODIES, || {
            for (floater, state) in floaters.iter_mut().zip(&states) {
                floater.reset();
                black_box(floater.wrench(&water, black_box(state), step).expect("a valid state"));
            }
        }),
        case("probe-queries", "its water queries alone", BODIES, || {
            for positions_m in &probed_m {
                probed_water.samples(black_box(positions_m), black_box(&mut samples)).expect("equal lengths");
            }
        }),
        case(
            "ship",
            "the hull with a propeller, two fins and four sails",
            BODIES,
            ship_forces(fitted, &water, &states, step),
        ),
        case("100-ships", "a whole tick of 100 such ships: water, forces and rapier", 1, || {
            world.step().expect("a tick")
        }),
        case("load-hull", "Hull::from_bytes", 1, || drop(black_box(Hull::from_bytes(&stored)))),
    ];
    Ok(common::report("The built-in brig on the default sea", ("us", 1e3), &mut cases)?)
}
