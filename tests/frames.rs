//! A world that is advanced once a frame does the same at any frame rate.

use deepswell::glam::{DVec2, DVec3};
use deepswell::import::ShipFile;
use deepswell::{Berth, BodyId, BodySettings, Command, Controller, Motion, SeaSettings, Trigger, World};

use crate::common::{assert_close, cuboid, sea};

const FRAME_RATES_HZ: [f64; 7] = [20.0, 30.0, 59.0, 60.0, 75.0, 144.0, 240.0];

fn calm() -> World {
    World::new(&sea(&SeaSettings::calm()))
}

/// The end of each frame, by a clock that is up to 1 ms out. The last is exact.
fn frame_times_s(rate_hz: f64, seconds: f64) -> impl Iterator<Item = f64> {
    let mut random = fastrand::Rng::with_seed(7);
    let frames = (rate_hz * seconds).round() as u32;
    (1..frames).map(move |frame| f64::from(frame) / rate_hz + 2e-3 * (random.f64() - 0.5)).chain([seconds])
}

/// A tonne that is falling, and so meets almost nothing.
fn falling_block() -> (World, BodyId) {
    let mut world = calm();
    let block = BodySettings::floating_box(DVec3::splat(0.1), 1000.0).with_berth(Berth::default().dropped_from(5000.0));
    let id = world.add(&block).unwrap();
    (world, id)
}

#[test]
fn a_push_and_a_twist_each_frame_obey_newton_at_any_frame_rate() {
    for rate_hz in FRAME_RATES_HZ {
        let (mut world, id) = falling_block();
        let inertia_kg_m2 = world.floater(id).unwrap().mass().inertia_kg_m2.y_axis.y;
        for time_s in frame_times_s(rate_hz, 1.0) {
            world.push(id, world.state(id).unwrap().position_m, DVec3::X * 1000.0).unwrap();
            world.twist(id, DVec3::Y * inertia_kg_m2).unwrap();
            world.advance_to(time_s).unwrap();
        }
        let (state, case) = (world.state_at(id, 1.0).unwrap(), format!("{rate_hz} frames a second"));
        assert_close(state.velocity_m_s.x, 1.0, 0.002, &case);
        assert_close(state.angular_velocity_rad_s.y, 1.0, 0.002, &case);
        assert_close(state.position_m.x, 0.5, 0.01, &case);
    }
}

#[test]
fn a_push_in_one_frame_gives_its_impulse_once_whether_or_not_that_frame_has_a_tick() {
    for pushed_frame in 1..=5 {
        let (mut world, id) = falling_block();
        for frame in 1..=20 {
            if frame == pushed_frame {
                world.push(id, world.state(id).unwrap().position_m, DVec3::X * 240_000.0).unwrap();
            }
            world.advance_to(f64::from(frame) / 240.0).unwrap();
            assert!(world.state(id).unwrap().velocity_m_s.x < 1.001);
        }
        assert_close(world.state(id).unwrap().velocity_m_s.x, 1.0, 1e-3, "1,000 N·s on a tonne");
    }
    let (mut world, id) = falling_block();
    world.push(id, world.state(id).unwrap().position_m, DVec3::X * 60_000.0).unwrap();
    for _ in 0..3 {
        world.step().unwrap();
    }
    assert_close(world.state(id).unwrap().velocity_m_s.x, 1.0, 1e-3, "a push before a step lasts one tick");
}

#[test]
fn every_event_impact_and_slam_is_reported_once_at_any_frame_rate() {
    let launch = || {
        let mut world = calm();
        world.add_trigger(Trigger::new(DVec3::Y * 3.0, DVec3::new(1000.0, 1.0, 1000.0))).unwrap();
        world.add_ground(&cuboid(DVec3::new(20.0, -1.0, -5.0), DVec3::new(60.0, 1.0, 5.0))).unwrap();
        for index in (0..10).map(f64::from) {
            let berth = Berth::at(DVec2::X * (25.0 + 3.0 * index)).dropped_from(6.0 + 0.37 * index);
            world.add(&BodySettings::floating_box(DVec3::ONE, 500.0).with_berth(berth)).unwrap();
        }
        let ship = world.add_ship(&ShipFile::brig().settings, Berth::default().dropped_from(4.0)).unwrap();
        (world, ship)
    };
    let (mut world, ship) = launch();
    let (mut events, mut impacts, mut slams) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..180 {
        world.step().unwrap();
        events.extend_from_slice(world.events());
        impacts.extend(world.impacts());
        slams.extend_from_slice(world.ship(ship).unwrap().slams());
    }
    assert!(events.len() > 30 && impacts.len() > 100 && slams.len() > 10);

    for rate_hz in FRAME_RATES_HZ.into_iter().chain([0.4]) {
        let (mut world, ship) = launch();
        let mut seen = (Vec::new(), Vec::new(), Vec::new());
        for time_s in frame_times_s(rate_hz, 3.0) {
            world.advance_to(time_s).unwrap();
            seen.0.extend_from_slice(world.events());
            seen.1.extend(world.impacts());
            seen.2.extend_from_slice(world.ship(ship).unwrap().slams());
        }
        assert!(seen.0 == events && seen.1 == impacts && seen.2 == slams, "{rate_hz} frames a second");
    }
}

#[test]
fn a_key_that_is_down_for_one_short_frame_is_not_lost() {
    for pressed_frame in 1..=4 {
        let mut world = calm();
        world.add_ground(&cuboid(DVec3::splat(-5.0), DVec3::new(5.0, 1.0, 5.0))).unwrap();
        let id = world.add_character(&Controller::default(), None, DVec3::Y).unwrap();
        let mut has_jumped = false;
        for frame in 1..=12 {
            world.command(id, Command::default().with_jump(frame == pressed_frame)).unwrap();
            world.advance_to(f64::from(frame) / 240.0).unwrap();
            has_jumped |= world.character(id).unwrap().motion == Motion::Falling;
        }
        assert!(has_jumped, "pressed in frame {pressed_frame}");
    }
}

#[test]
fn a_date_is_refused_with_the_way_to_jump_to_it() {
    let (mut world, _) = falling_block();
    let message = world.advance_to(1.8e9).unwrap_err().to_string();
    assert!(message.contains("set_time") && world.time_s() == 0.0, "{message}");
    world.set_time(1.8e9).unwrap();
    world.advance_to(1.8e9 + 0.1).unwrap();
    assert!((world.time_s() - 1.8e9 - 0.1).abs() <= world.tick_s());
}
