//! A world that is restored from a snapshot goes on as the first one does.

use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::import::{BuiltInShip, ShipFile};
use deepswell::{
    Autopilot, Berth, BodyId, BodySettings, BodyState, Change, Chart, Cleat, CollisionSettings, Command, Controller,
    Controls, Depth, ErrorKind, Fender, Heightfield, Hole, Joint, Land, Order, Rope, SeaSettings, Shelter, Solid,
    Transition, Trigger, Waves, World, WorldSnapshot,
};

use crate::common::{cuboid, sea};

const VERSION_1: &[u8] = include_bytes!("files/world-v1.snapshot");

/// A world with some of everything, in weather that is turning.
fn harbour() -> World {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(400.0), [9, 9].into());
    let shelter = Shelter::new(chart, [deepswell::glam::Vec4::splat(0.8); 81]).unwrap();
    let mut settings = SeaSettings::new(Waves::height(0.8, 5.0)).with_current(DVec2::new(0.4, 0.1));
    (settings.depth, settings.shelter) = (Depth::Metres(14.0), Some(shelter));
    settings.weather.push(Change::new(Transition::new(1.0, 20.0), &SeaSettings::new(Waves::height(1.4, 6.0))));
    let mut world = World::new(&sea(&settings));
    let mut land = Land::default();
    land.heightfields.push(Heightfield::new(chart, (0..81).map(|node| -12.0 + 0.02 * node as f32)).unwrap());
    world.add_land(&land).unwrap();
    let quay = world.add_ground(&cuboid(DVec3::new(-30.0, -9.0, -20.0), DVec3::new(30.0, 2.0, -5.0))).unwrap();

    let tug_settings = ShipFile::built_in(BuiltInShip::Tug).settings;
    let tug = world.add_ship(&tug_settings, Berth::default()).unwrap();
    let ship = world.ship_mut(tug).unwrap();
    ship.set_controls(Controls::default().with_thruster(-0.8).with_anchor(true).with_pump(0.5)).unwrap();
    ship.order("port", Order::Throttle(0.3)).unwrap();
    ship.add_hole(Hole::new(DVec3::new(2.0, -1.0, 1.0), 0.05)).unwrap();
    let hulk = world.add_hulk(&tug_settings, Berth::at(DVec2::new(0.0, 9.0))).unwrap();
    world.tie([Cleat::Aboard(tug, DVec3::X), Cleat::Aboard(hulk, DVec3::X)], Rope::new(7.0, 1e5)).unwrap();
    world.add_fender(Fender::new(quay, DVec3::new(5.0, 1.0, -4.5), 1.0, 1e5)).unwrap();
    let boat =
        world.add_ship(&ShipFile::built_in(BuiltInShip::Speedboat).settings, Berth::at(DVec2::Y * 50.0)).unwrap();
    let round_trip = Autopilot::through([DVec2::new(60.0, 60.0), DVec2::new(-60.0, 60.0)]).with_speed(9.0).looped();
    world.ship_mut(boat).unwrap().set_autopilot(Some(round_trip)).unwrap();

    for level in 0..3_u32 {
        let id = world.add(&BodySettings::floating_box(DVec3::splat(0.8), 90.0)).unwrap();
        let tug_state = world.state(tug).unwrap();
        world.set_state(id, BodyState::at(tug_state.to_world(DVec3::new(-6.0, 2.5 + f64::from(level), 0.0)))).unwrap();
        world.set_user_data(id, 40 + u64::from(level)).unwrap();
    }
    let float = Solid::compound([Solid::sphere(0.6).unwrap(), Solid::capsule(0.3, 3.0).unwrap()]).unwrap();
    let bouncy =
        BodySettings::of_solid(&float, 500.0).with_collision(CollisionSettings::default().with_restitution(0.6));
    let floats = [20.0, 23.2].map(|x_m| world.add(&bouncy.clone().with_berth(Berth::at(DVec2::X * x_m))).unwrap());
    world.join(floats[0], Some(floats[1]), DVec3::X * 21.6, Joint::Hinge(DVec3::Z, Some([-0.5, 0.5]))).unwrap();
    world.join(floats[0], None, DVec3::X * 18.5, Joint::Ball).unwrap();
    let lift = world
        .add_kinematic(&Solid::cuboid(DVec3::splat(3.0)).unwrap(), BodyState::at(DVec3::new(22.0, -4.0, 0.0)))
        .unwrap();
    world.move_kinematic(lift, DVec3::new(22.0, -1.2, 0.0), DQuat::from_rotation_y(1.0), 6.0).unwrap();

    world.add_trigger(Trigger::new(DVec3::ZERO, DVec3::new(8.0, 9.0, 9.0)).aboard(tug)).unwrap();
    for (base, position_m) in [(Some(tug), DVec3::new(-5.0, 2.0, 1.5)), (None, DVec3::new(0.0, 2.0, -12.0))] {
        let id = world.add_character(&Controller::default(), base, position_m).unwrap();
        world.command(id, Command::walk(DVec2::new(0.2, 0.5))).unwrap();
    }
    world
}

/// Describes all that can be seen of a world, to the last bit.
fn describe(world: &World) -> String {
    let describe_body = |id| {
        let ship = world.ship(id).map(|ship| {
            let (floods, fittings): (Vec<_>, Vec<_>) = (ship.floods().collect(), ship.fittings().collect());
            format!("{floods:?} {fittings:?} {:?} {:?} {:?}", ship.controls(), ship.anchored_m(), ship.next_waypoint())
        });
        format!("{id:?} {:?} {ship:?} {:?} {:?}\n", world.state(id), world.user_data(id), world.collision(id))
    };
    let (bodies, characters): (String, Vec<_>) =
        (world.bodies().map(describe_body).collect(), world.characters().collect());
    format!("{} {bodies}{characters:?}\n{:?} {:?}", world.time_s(), world.tick_events(), world.tick_impacts())
}

#[track_caller]
fn assert_goes_on_exactly(world: &mut World, ticks: u32) {
    let snapshot = world.snapshot();
    let from_bytes = WorldSnapshot::from_bytes(&snapshot.to_bytes()).unwrap();
    let mut copies = [&snapshot, &from_bytes].map(World::restore);
    for tick in 0..=ticks {
        let expected = describe(world);
        for (copy, source) in copies.iter_mut().zip(["memory", "bytes"]) {
            let found = describe(copy);
            let difference = found.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
            assert!(difference.is_none(), "from {source}, after {tick} ticks: {difference:#?}");
            copy.step().unwrap();
        }
        world.step().unwrap();
    }
    let crate_settings = BodySettings::floating_box(DVec3::ONE, 100.0).with_berth(Berth::at(DVec2::splat(-90.0)));
    assert_eq!(copies[1].add(&crate_settings).unwrap(), world.add(&crate_settings).unwrap());
}

#[test]
fn a_restored_world_goes_on_bit_for_bit_whenever_it_was_saved() {
    let mut world = harbour();
    assert_goes_on_exactly(&mut world, 150);
    assert!(world.tick_impacts().len() > 3);
    assert_goes_on_exactly(&mut world, 400);

    // These changes are still waiting for the next tick.
    let ids: Vec<BodyId> = world.bodies().collect();
    world.remove(ids[5]);
    world.set_collision(ids[3], CollisionSettings::default().with_friction(0.01)).unwrap();
    world.set_state(ids[1], BodyState::at(DVec3::new(0.0, 1.0, 6.5))).unwrap();
    world.push(ids[4], DVec3::ZERO, DVec3::X * 300.0).unwrap();
    world.join(ids[3], Some(ids[4]), DVec3::ZERO, Joint::Fixed).unwrap();
    assert_goes_on_exactly(&mut world, 120);
}

#[test]
fn one_ship_is_rolled_back_and_repeats_its_motion() {
    let mut world = harbour();
    let boat = world.bodies().nth(2).unwrap();
    world.advance_to(3.0).unwrap();
    let saved = world.snapshot_body(boat).unwrap();
    let run = |world: &mut World| {
        (0..90).for_each(|_| world.step().unwrap());
        world.state(boat).unwrap().position_m
    };
    let first_m = run(&mut world);
    world.roll_back(&saved).unwrap();
    world.set_time(3.0).unwrap();
    assert!(first_m.distance(saved.state().position_m) > 5.0 && run(&mut world).distance(first_m) < 1e-9);
    world.remove(boat);
    assert_eq!(world.roll_back(&saved).unwrap_err().kind(), ErrorKind::UnknownId);
}

#[test]
fn sister_ships_are_stored_once() {
    let mut world = World::new(&sea(&SeaSettings::calm()));
    let sizes = [0..1, 1..41].map(|places| {
        for place in places {
            world.add_ship(&ShipFile::brig().settings, Berth::at(DVec2::Y * 30.0 * f64::from(place))).unwrap();
        }
        world.step().unwrap();
        world.snapshot().to_bytes().len()
    });
    println!("{sizes:?} bytes");
    assert!(sizes[1] < sizes[0] + 40 * 2000);
}

/// Returns a snapshot's bytes with an empty solver part, as if another release had written it.
fn without_solver_part(bytes: &[u8]) -> Vec<u8> {
    const LENGTHS_AT: usize = 21;
    let portable_length = u64::from_le_bytes(*bytes[LENGTHS_AT..].first_chunk().unwrap()) as usize;
    let mut cut = bytes[..LENGTHS_AT + 16 + portable_length].to_vec();
    cut[LENGTHS_AT + 8..LENGTHS_AT + 16].fill(0);
    cut.extend(crc32fast::hash(&cut).to_le_bytes());
    cut
}

#[test]
fn with_no_solver_part_nothing_is_lost_and_the_world_goes_on_closely() {
    let mut world = harbour();
    world.advance_to(4.0).unwrap();
    let mut copy =
        World::restore(&WorldSnapshot::from_bytes(&without_solver_part(&world.snapshot().to_bytes())).unwrap());
    let is_within = |copy: &World, world: &World, limit_m: f64| {
        world
            .bodies()
            .all(|id| copy.state(id).unwrap().position_m.distance(world.state(id).unwrap().position_m) <= limit_m)
    };
    assert!(is_within(&copy, &world, 0.0));
    world.advance_to(6.0).unwrap();
    copy.advance_to(6.0).unwrap();
    assert!(is_within(&copy, &world, 0.05) && describe(&copy) != describe(&world));
}

#[test]
fn a_snapshot_of_version_1_opens_whole() {
    let mut world = World::restore(&WorldSnapshot::from_bytes(&without_solver_part(VERSION_1)).unwrap());
    assert_eq!(WorldSnapshot::from_bytes(VERSION_1).unwrap().time_s(), 4.0);
    let ids: Vec<BodyId> = world.bodies().collect();
    assert_eq!((ids.len(), world.characters().len(), world.user_data(ids[4])), (9, 2, Some(41)));
    assert_eq!(world.sea().settings(), harbour().sea().settings());
    let tug = world.ship(ids[0]).unwrap();
    assert!(tug.anchored_m().is_some() && tug.holes().len() == 1 && tug.floods().any(|flood| flood.water_m3 > 0.0));
    assert!(tug.fittings().any(|fitting| fitting.name.as_str() == "port" && fitting.amount == 0.3));
    assert_eq!(world.ship(ids[2]).unwrap().autopilot().unwrap().waypoints_m.len(), 2);

    world.advance_to(9.0).unwrap();
    let [tug_m, hulk_m, float_m, lift_m] = [0, 1, 6, 8].map(|index| world.state(ids[index]).unwrap().position_m);
    assert!(tug_m.distance(hulk_m) < 9.0, "the line holds");
    assert!((float_m.distance(DVec3::X * 18.5) - 1.5).abs() < 0.3, "the joint holds");
    assert!((lift_m.y + 1.2).abs() < 1e-6);
}

#[test]
fn a_snapshot_that_is_cut_short_altered_or_newer_is_refused_with_the_reason() {
    let refusal = |bytes: &[u8]| WorldSnapshot::from_bytes(bytes).unwrap_err();
    assert!(
        refusal(b"").to_string().contains("not a snapshot") && refusal(b"version = 1").kind() == ErrorKind::Malformed
    );
    for length in [5, 19, 30, 900, VERSION_1.len() - 1] {
        assert!(refusal(&VERSION_1[..length]).to_string().contains("cut short"), "{length}");
    }
    assert_eq!(refusal(&[&VERSION_1[..17], &[2], &VERSION_1[18..]].concat()).kind(), ErrorKind::NewerVersion);
    assert!(refusal(&[VERSION_1, b"\n"].concat()).to_string().contains("altered"));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let mut bytes = VERSION_1.to_vec();
        bytes[random.usize(40..VERSION_1.len())] ^= random.u8(1..);
        assert!(refusal(&bytes).to_string().contains("altered"));
    }
}
