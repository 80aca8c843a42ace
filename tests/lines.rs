//! Lines are stable in any number and at any stiffness, and bear what statics says.

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Berth, BodyId, BodySettings, Cleat, LineId, Rope, SeaSettings, Waves, World};

use crate::common::{RATES_HZ, assert_close, sea};

fn pontoon(water: &SeaSettings, rate_hz: f64, mass_kg: f64) -> (World, BodyId) {
    let mut world = World::new(&sea(water));
    world.set_rate(rate_hz).unwrap();
    let id = world.add(&BodySettings::floating_box(DVec3::new(3.0, 0.6, 2.0), mass_kg)).unwrap();
    (world, id)
}

/// To a fixed point that is `reach_m` from the cleat.
fn moor(world: &mut World, id: BodyId, cleat_m: DVec3, reach_m: DVec3, rope: Rope) -> LineId {
    let bollard_m = world.state(id).unwrap().to_world(cleat_m) + reach_m;
    world.tie([Cleat::Aboard(id, cleat_m), Cleat::Fixed(bollard_m)], rope).unwrap()
}

/// The fastest (m/s) that a point 1 m from any body's centre moves, over the next seconds.
fn fastest_m_s(world: &mut World, seconds: f64) -> f64 {
    let (end_s, mut fastest_m_s) = (world.time_s() + seconds, 0.0_f64);
    while world.time_s() < end_s {
        world.step().unwrap();
        for state in world.bodies().filter_map(|id| world.state(id)) {
            fastest_m_s = fastest_m_s.max(state.velocity_m_s.length() + state.angular_velocity_rad_s.length());
        }
    }
    fastest_m_s
}

#[test]
fn lines_side_by_side_lie_quiet_in_a_current_and_share_its_drag() {
    let stream = SeaSettings::calm().with_current(DVec2::NEG_X);
    let cases = [1, 2, 4, 8, 40].into_iter().flat_map(|count| [1e4, 1e6, 1e9, 1e13].map(|load_n| (count, load_n)));
    for (index, (count, working_n)) in cases.enumerate() {
        let mass_kg = [300.0, 40.0][index % 2];
        let (mut world, id) = pontoon(&stream, RATES_HZ[index % 3], mass_kg);
        let cleat_m = |line: u32| DVec3::new(1.5, 0.0, 0.02 * (f64::from(line) - 0.5 * f64::from(count - 1)));
        let lines: Vec<_> = (0..count)
            .map(|line| moor(&mut world, id, cleat_m(line), DVec3::X * 3.0, Rope::new(3.0, working_n)))
            .collect();
        world.advance_to(10.0).unwrap();
        let case = format!("{count} lines of {working_n} N on {mass_kg} kg");
        let shaking_m_s = fastest_m_s(&mut world, 2.0);
        assert!(shaking_m_s < 0.005, "{case}: {shaking_m_s} m/s");
        // It shows the stream its beam times its draught, and the 6 m² of its bottom.
        let drag_n = 0.5 * (1.05 * mass_kg / 3.0 + 0.005 * 6.0 * 1025.0);
        for line in lines {
            assert_close(world.tension_n(line).unwrap(), drag_n / f64::from(count), 0.1, &case);
        }
    }
}

#[test]
fn lines_that_pull_against_each_other_come_to_rest() {
    for (index, working_n) in [3e3, 1e5, 1e6, 1e9, 1e12, 1e14].into_iter().enumerate() {
        for corners in [2, 4] {
            let (mut world, id) = pontoon(&SeaSettings::calm(), RATES_HZ[index % 3], 300.0);
            for (x, z) in [(1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)].into_iter().take(corners) {
                let reach_m = DVec3::new(x, 0.0, z).normalize() * 3.0;
                moor(&mut world, id, DVec3::new(1.5 * x, 0.3, z), reach_m, Rope::new(2.98, working_n));
            }
            world.twist(id, DVec3::new(1e4, 3e4, 5e3)).unwrap();
            let (first_m_s, last_m_s) = (fastest_m_s(&mut world, 30.0), fastest_m_s(&mut world, 2.0));
            // A rigid line takes up its 2 cm in one tick, which at 144 Hz is 3 m/s and a jerk round.
            assert!(
                first_m_s < 12.0 && last_m_s < 0.05,
                "{corners} of {working_n} N: {first_m_s}, then {last_m_s} m/s"
            );
        }
    }
}

#[test]
fn a_hanging_weight_stretches_its_line_by_hooke_s_law() {
    for (rate_hz, stiffness_n_m) in RATES_HZ.into_iter().zip([1e4, 1e6, 1e8]) {
        let (mut world, id) = pontoon(&SeaSettings::calm(), rate_hz, 300.0);
        world.set_state(id, deepswell::BodyState::at(DVec3::Y * 10.0)).unwrap();
        let line = moor(&mut world, id, DVec3::Y * 0.3, DVec3::Y * 2.0, Rope::new(2.0, 0.2 * stiffness_n_m));
        world.advance_to(15.0).unwrap();
        assert_close(world.tension_n(line).unwrap(), 300.0 * 9.81, 1e-4, "tension");
        assert_close(10.0 - world.state(id).unwrap().position_m.y, 300.0 * 9.81 / stiffness_n_m, 0.01, "stretch");
    }
}

#[test]
fn a_string_of_light_floats_on_stiff_lines_rides_the_waves_and_keeps_its_length() {
    let mut world = World::new(&sea(&SeaSettings::new(Waves::height(1.0, 6.0)).with_current(DVec2::NEG_X * 2.0)));
    let (mut last, mut id) = (Cleat::Fixed(DVec3::ZERO), None);
    for index in (1..=10).map(f64::from) {
        let float =
            BodySettings::floating_box(DVec3::splat(0.5), 10.0).with_berth(Berth::at(DVec2::NEG_X * 3.0 * index));
        let float = *id.insert(world.add(&float).unwrap());
        world.tie([last, Cleat::Aboard(float, DVec3::X * 0.25)], Rope::new(2.75, 1e9)).unwrap();
        last = Cleat::Aboard(float, DVec3::NEG_X * 0.25);
    }
    let fastest_m_s = fastest_m_s(&mut world, 30.0);
    let length_m = world.state(id.unwrap()).unwrap().position_m.length();
    assert!(fastest_m_s < 25.0 && (31.0..32.5).contains(&length_m), "{fastest_m_s} m/s, {length_m} m");
}
