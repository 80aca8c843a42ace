//! Bodies with probes float as Archimedes says, and never blow up.

use std::f64::consts::TAU;

use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use deepswell::{
    Berth, BodyId, BodySettings, BodyState, Floater, Probe, Sea, SeaSettings, Shape, TimeStep, Water, Waves, World,
};

use crate::common::{RATES_HZ, assert_close, greater, rms, sea, sea_of};

const BOAT_M: DVec3 = DVec3::new(8.0, 2.0, 3.0);

fn calm() -> Sea {
    sea(&SeaSettings::calm())
}

fn launch(sea: &Sea, rate_hz: f64, body: &BodySettings) -> (World, BodyId) {
    let mut world = World::new(sea);
    world.set_rate(rate_hz).unwrap();
    let id = world.add(body).unwrap();
    (world, id)
}

/// The body's state six times a second, which falls on a tick at every rate.
fn track(world: &mut World, id: BodyId, seconds: u32) -> Vec<BodyState> {
    let times_s = (1..=6 * seconds).map(|i| f64::from(i) / 6.0 - 1e-9);
    times_s.map(|time_s| world.advance_to(time_s).map(|()| world.state(id).unwrap()).unwrap()).collect()
}

fn every_tick(world: &mut World, id: BodyId, seconds: f64) -> Vec<BodyState> {
    let end_s = world.time_s() + seconds;
    std::iter::from_fn(|| (world.time_s() < end_s).then(|| world.step().map(|()| world.state(id).unwrap()).unwrap()))
        .collect()
}

fn draught_m(state: &BodyState, size_m: DVec3) -> f64 {
    0.5 * size_m.y - state.position_m.y
}

/// Bow up is positive.
fn pitch_rad(state: &BodyState) -> f64 {
    (state.world_from_body * DVec3::X).y.asin()
}

#[test]
fn a_floating_box_displaces_its_own_weight() {
    for (size_m, share) in
        [(BOAT_M, 0.3), (DVec3::ONE, 0.001), (DVec3::splat(0.1), 0.5), (DVec3::new(200.0, 20.0, 30.0), 0.9)]
    {
        for rate_hz in RATES_HZ {
            let body = BodySettings::floating_box(size_m, 1025.0 * share * size_m.element_product());
            let (mut world, id) =
                launch(&calm(), rate_hz, &body.with_berth(Berth::default().dropped_from(0.3 * size_m.y)));
            let settled = track(&mut world, id, 60).pop().unwrap();
            assert_close(draught_m(&settled, size_m), share * size_m.y, 1e-4, "draught");
        }
    }
}

#[test]
fn a_body_starts_at_rest_at_its_waterline_in_any_water() {
    let mut settings = SeaSettings::calm();
    (settings.density_kg_m3, settings.gravity_m_s2) = (800.0, 3.7);
    let (mut world, id) = launch(&sea(&settings), 60.0, &BodySettings::floating_box(BOAT_M, 9600.0));
    for state in every_tick(&mut world, id, 2.0) {
        assert_close(draught_m(&state, BOAT_M), 0.5, 1e-9, "draught");
    }
}

#[test]
fn heave_has_the_period_and_decay_of_a_damped_spring() {
    for rate_hz in RATES_HZ {
        let mut body =
            BodySettings::floating_box(BOAT_M, 1025.0 * 24.0).with_berth(Berth::default().dropped_from(0.01));
        body.damping = Some(0.05);
        let (mut world, id) = launch(&calm(), rate_hz, &body);
        // The draught is 1 m, so ω² = g.
        let (omega, zeta) = (9.81_f64.sqrt(), 0.05);
        let states = every_tick(&mut world, id, 5.0 * TAU / omega);
        let crests = states
            .windows(3)
            .enumerate()
            .filter(|(_, trio)| trio[1].position_m.y > trio[0].position_m.y.max(trio[2].position_m.y));
        let (tick, around) = crests.into_iter().nth(3).unwrap();
        assert_close((tick + 2) as f64 / rate_hz, 4.0 * TAU / omega, 0.005, "four periods");
        assert_close(around[1].position_m.y, 0.01 * (-4.0 * TAU * zeta).exp(), 0.02, "the fourth crest");
    }
}

#[test]
fn a_heeling_moment_meets_the_metacentric_height_of_a_box_or_the_waterplane_of_probes() {
    let (volume_m3, waterplane_m4) = (20_000.0 / 1025.0, 8.0 * 27.0 / 12.0);
    let weight_over_buoyancy_m = 1.0 - 0.5 * volume_m3 / 24.0;
    let boat = BodySettings::floating_box(BOAT_M, 20_000.0);
    let by_hand = boat.clone().with_probes(Probe::around_box(BOAT_M));
    for (body, stiffness_m4) in [(boat, waterplane_m4 - volume_m3 * weight_over_buoyancy_m), (by_hand, waterplane_m4)] {
        let (mut world, id) = launch(&calm(), 60.0, &body);
        for _ in 0..1200 {
            let centre_m = world.state(id).unwrap().position_m;
            world.push(id, centre_m + DVec3::Z, DVec3::NEG_Y * 2000.0).unwrap();
            world.push(id, centre_m, DVec3::Y * 2000.0).unwrap();
            world.step().unwrap();
        }
        let heel_rad = (world.state(id).unwrap().world_from_body * DVec3::Y).z.asin();
        assert_close(heel_rad, 2000.0 / (1025.0 * 9.81 * stiffness_m4), 0.01, "heel to starboard");
    }
}

#[test]
fn a_wave_from_ahead_lifts_the_bow_first() {
    for heading_rad in [0.0, 2.0] {
        let sea = sea_of(Waves::regular(1.0, 8.0).coming_from(heading_rad));
        let (mut world, id) = launch(
            &sea,
            60.0,
            &BodySettings::floating_box(BOAT_M, 15_000.0).with_berth(Berth::default().heading(heading_rad)),
        );
        world.advance_to(20.0).unwrap();
        let states = every_tick(&mut world, id, 8.0);
        let highest = |x_m: f64| {
            (0..states.len())
                .max_by(|&a, &b| states[a].to_world(DVec3::X * x_m).y.total_cmp(&states[b].to_world(DVec3::X * x_m).y))
        };
        // The crest takes 8 m / 12.5 m/s from bow to stern.
        assert_close(
            (highest(-4.0).unwrap() as f64 - highest(4.0).unwrap() as f64) / 60.0,
            0.64,
            0.15,
            "the stern's lag",
        );
        assert!(pitch_rad(&states[highest(0.0).unwrap() - 100]) > 0.02, "the bow is up while the boat climbs");
    }
}

#[test]
fn a_small_float_rides_the_surface_and_follows_the_water_s_orbit() {
    let (mut world, id) =
        launch(&sea_of(Waves::regular(2.0, 10.0)), 60.0, &BodySettings::floating_box(DVec3::splat(0.3), 13.8));
    world.advance_to(10.0).unwrap();
    for _ in 0..600 {
        world.step().unwrap();
        let state = world.state(id).unwrap();
        let water = world.water().sample(state.position_m.xz());
        assert!((state.position_m.y - water.height_m).abs() < 0.02);
        assert!(state.velocity_m_s.distance(water.velocity_m_s) < 0.15 * water.velocity_m_s.length());
    }
}

#[test]
fn a_very_light_crate_does_not_bounce() {
    for rate_hz in RATES_HZ {
        for tilt in [DQuat::IDENTITY, DQuat::from_scaled_axis(DVec3::new(0.3, 0.2, 0.5))] {
            let (mut world, id) = launch(
                &calm(),
                rate_hz,
                &BodySettings::floating_box(DVec3::ONE, 1.0).with_berth(Berth::default().dropped_from(2.0)),
            );
            world.set_state(id, world.state(id).unwrap().with_rotation(tilt)).unwrap();
            let states = every_tick(&mut world, id, 6.0);
            let afterwards = states.iter().skip_while(|state| state.velocity_m_s.y < 0.0);
            let bounce_m = afterwards.map(|state| state.position_m.y - 0.5).fold(0.0, greater);
            println!("{rate_hz} Hz: bounced {bounce_m:.3} m");
            assert!(bounce_m < 0.3, "{rate_hz} Hz: {bounce_m} m");
            // One that fell on its edge slides on for a while, on a draught of a millimetre.
            let last = states.last().unwrap();
            assert!(last.velocity_m_s.y.abs() < 1e-6 && last.velocity_m_s.length() < 0.05, "{last:?}");
        }
    }
}

#[test]
fn a_very_light_crate_held_under_comes_up_without_flying_off() {
    for rate_hz in RATES_HZ {
        let (mut world, id) = launch(
            &calm(),
            rate_hz,
            &BodySettings::floating_box(DVec3::ONE, 1.0).with_berth(Berth::default().dropped_from(-5.0)),
        );
        let highest_m = every_tick(&mut world, id, 5.0).iter().map(|state| state.position_m.y).fold(f64::MIN, f64::max);
        assert!((0.49..0.8).contains(&highest_m), "{rate_hz} Hz: {highest_m} m");
    }
}

#[test]
fn calm_water_never_adds_energy() {
    let mut random = fastrand::Rng::with_seed(5);
    for case in 0..60 {
        let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64());
        let (size_m, axis, density) = (0.2 + 4.0 * vector(), 4.0 * vector() - 2.0, 1000_f64.powf(vector().x));
        let body = BodySettings::floating_box(size_m, density * size_m.element_product());
        let (mut world, id) = launch(&calm(), RATES_HZ[case % 3], &body);
        let height_m = size_m.length() + 3.0;
        world.set_state(id, BodyState::at(DVec3::Y * height_m).with_rotation(DQuat::from_scaled_axis(axis))).unwrap();
        let inertia = world.floater(id).unwrap().mass().inertia_kg_m2;
        for state in every_tick(&mut world, id, 8.0) {
            let spin = state.world_from_body.inverse() * state.angular_velocity_rad_s;
            let kinetic = 0.5 * (state.velocity_m_s.length_squared() + spin.dot(inertia * spin) / body.mass_kg);
            assert!(kinetic / 9.81 + state.position_m.y <= height_m + 1e-9, "case {case}: {state:?}");
        }
    }
}

#[test]
fn motion_is_the_same_at_30_60_and_144_hertz() {
    let sea = sea_of(Waves::height(2.0, 7.0).coming_from(0.7));
    let body = BodySettings::floating_box(BOAT_M, 15_000.0).with_berth(Berth::default().dropped_from(1.0));
    let [slow, usual, fast] = RATES_HZ.map(|rate_hz| {
        let (mut world, id) = launch(&sea, rate_hz, &body);
        track(&mut world, id, 30)
    });
    type Measure = fn(&BodyState) -> f64;
    let roll: Measure = |state| (state.world_from_body * DVec3::Z).y.asin();
    for (name, measure) in [("heave", (|state| state.position_m.y) as Measure), ("pitch", pitch_rad), ("roll", roll)] {
        for (rate_hz, other) in [(30, &slow), (60, &usual)] {
            let share =
                rms(other.iter().zip(&fast).map(|(a, b)| measure(a) - measure(b))) / rms(fast.iter().map(measure));
            println!("{name} at {rate_hz} Hz is {:.2}% from 144 Hz", 100.0 * share);
            assert!(share < 0.03, "{name} at {rate_hz} Hz: {share}");
        }
    }
}

#[test]
fn a_load_that_it_was_not_told_of_sinks_a_body_by_just_its_weight() {
    let size_m = DVec3::new(2.0, 1.0, 2.0);
    for (rate_hz, raft_kg) in RATES_HZ.into_iter().flat_map(|rate_hz| [4.0, 40.0, 1000.0].map(|kg| (rate_hz, kg))) {
        for is_cargo in [true, false] {
            let (mut world, raft) = launch(&calm(), rate_hz, &BodySettings::floating_box(size_m, raft_kg));
            let load_m = world.state(raft).unwrap().position_m + DVec3::new(0.2, 0.76, -0.1);
            if is_cargo {
                let cargo = world.add(&BodySettings::floating_box(DVec3::splat(0.5), 40.0)).unwrap();
                world.set_state(cargo, BodyState::at(load_m)).unwrap();
            }
            while world.time_s() < 10.0 {
                world.push(raft, load_m, DVec3::NEG_Y * if is_cargo { 0.0 } else { 40.0 * 9.81 }).unwrap();
                world.step().unwrap();
            }
            let (state, case) = (world.state(raft).unwrap(), format!("{raft_kg} kg at {rate_hz} Hz, cargo {is_cargo}"));
            assert_close(draught_m(&state, size_m), (raft_kg + 40.0) / 4100.0, 0.01, &case);
            assert!(state.velocity_m_s.y.abs() < 1e-3, "{case}: {state:?}");
            assert!(state.angular_velocity_rad_s.xz().length() < 2e-3, "{case} rocks: {state:?}");
        }
    }
}

#[test]
fn hand_placed_probes_set_trim_strength_and_damping() {
    let probe = |name, x_m, z_m| Probe::new(name, DVec3::new(x_m, 0.0, z_m), DVec3::new(2.0, 2.0, 1.0));
    let mut probes =
        vec![probe("bow", 3.0, 0.0), probe("stern", -3.0, 0.0), probe("port", 0.0, -1.0), probe("starboard", 0.0, 1.0)];
    probes[0].strength = 2.0;
    let (mut world, id) = launch(&calm(), 60.0, &BodySettings::floating_box(BOAT_M, 6000.0).with_probes(probes));
    world.advance_to(30.0).unwrap();
    assert!(pitch_rad(&world.state(id).unwrap()) > 0.05);
    let readings = world.floater(id).unwrap().readings();
    assert_close(2.0 * readings[0].fill, readings[1].fill, 1e-3, "the bow's lift against the stern's");
}

#[test]
fn a_body_denser_than_water_sinks_out_of_the_waves_reach() {
    let (mut world, id) = launch(&sea_of(Waves::default()), 60.0, &BodySettings::floating_box(DVec3::ONE, 3000.0));
    let last = track(&mut world, id, 20).pop().unwrap();
    assert!(last.position_m.y < -100.0 && last.velocity_m_s.xz().length() < 1e-3, "{last:?}");
}

/// A ship, a barrel and a crate as light as air, in Hs 12 m.
fn ride_out_a_storm(seconds: u32) {
    let mut world = World::new(&sea_of(Waves::height(12.0, 14.0)));
    let bodies = [
        BodySettings::new(Shape::Ship, DVec3::new(24.0, 4.0, 7.0), 160_000.0),
        BodySettings::new(Shape::Barrel, DVec3::new(0.9, 0.6, 0.6), 100.0).with_berth(Berth::at(DVec2::Y * 8.0)),
        BodySettings::floating_box(DVec3::ONE, 1.0).with_berth(Berth::at(DVec2::Y * 10.0)),
    ];
    let ids = bodies.map(|body| world.add(&body).unwrap());
    let (mut furthest_m, mut fastest_m_s) = (0.0_f64, 0.0_f64);
    for _ in 0..60 * seconds {
        world.step().unwrap();
        // The last is lighter than the air, so it blows along with the wind, and skips from crest to crest.
        let [ship, barrel, blown] = ids.map(|id| world.state(id).unwrap());
        let gap_m = |state: BodyState| (state.position_m.y - world.water().height_m(state.position_m.xz())).abs();
        let wind_m_s = world.water().air_m_s().length();
        assert!(gap_m(blown) < 24.0 && blown.velocity_m_s.length() < 1.1 * wind_m_s, "{blown:?}");
        for state in [ship, barrel] {
            let gap_m = gap_m(state);
            assert!(gap_m < 6.0 && state.velocity_m_s.length() < 20.0, "at {} s: {state:?}", world.time_s());
            (furthest_m, fastest_m_s) = (furthest_m.max(gap_m), fastest_m_s.max(state.velocity_m_s.length()));
        }
    }
    println!("{seconds} s: at most {furthest_m:.2} m from the surface and {fastest_m_s:.1} m/s");
}

#[test]
fn three_minutes_in_a_storm_stay_finite() {
    ride_out_a_storm(180);
}

#[test]
#[ignore = "takes minutes: run by scripts/soak"]
fn soak_an_hour_in_a_storm_stays_finite() {
    ride_out_a_storm(3600);
}

#[test]
fn a_floater_s_tick_allocates_nothing_and_a_world_s_only_what_rapier_does() {
    let (mut world, id) = launch(&sea_of(Waves::default()), 60.0, &BodySettings::floating_box(BOAT_M, 15_000.0));
    world.advance_to(1.0).unwrap();
    let (mut floater, state) = (world.floater(id).unwrap().clone(), world.state(id).unwrap());
    let floating = allocation_counter::measure(|| {
        floater.wrench(world.water(), &state, TimeStep::new(0.01)).unwrap();
    });
    assert_eq!(floating.count_total, 0);

    // rapier rebuilds three short lists in each step.
    let stepping = allocation_counter::measure(|| {
        for _ in 0..100 {
            world.step().unwrap();
        }
    });
    assert!(stepping.count_total <= 300 && stepping.bytes_current == 0, "{stepping:?}");
}

#[test]
fn bad_bodies_and_steps_are_refused() {
    let (mut world, id) = launch(&calm(), 60.0, &BodySettings::floating_box(BOAT_M, 15_000.0));
    for bad in [f64::NAN, f64::INFINITY, -1.0, 0.0] {
        assert!(world.add(&BodySettings::floating_box(BOAT_M, bad)).is_err());
        assert!(world.add(&BodySettings::floating_box(BOAT_M.with_y(bad), 1.0)).is_err());
        assert!(world.set_rate(bad).is_err());
        let mut floater = Floater::from_box(BOAT_M, 1.0).unwrap();
        assert!(floater.wrench(&Water::new(&calm()), &BodyState::default(), TimeStep::new(bad)).is_err());
    }
    assert!(
        world.set_state(id, BodyState::at(DVec3::NAN)).is_err() && world.push(id, DVec3::ZERO, DVec3::NAN).is_err()
    );
    assert_eq!(world.bodies().collect::<Vec<_>>(), [id]);
    assert!(world.remove(id) && !world.remove(id) && world.state(id).is_none());
    world.step().unwrap();
}

#[test]
fn an_inertia_too_great_to_invert_is_refused() {
    let floater = deepswell::Floater::from_box(DVec3::ONE, 100.0).unwrap();
    let mass = deepswell::MassProperties::new(100.0, deepswell::glam::DMat3::IDENTITY * 1e200);
    assert!(deepswell::Floater::new(mass, floater.probes().to_vec()).is_err());
}
