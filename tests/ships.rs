//! A hull obeys the laws of floating, and never blows up.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use deepswell::import::{Loading, ShipFile};
use deepswell::{
    Berth, BodySettings, BodyState, Cleat, Controls, Hole, Rope, SeaSettings, Ship, ShipSettings, TimeStep, Water,
    Waves,
};

use crate::common;
use crate::common::ships::{Trial, angles, box_hull, ellipsoid, reference_hull, small_hull};
use crate::common::{RATES_HZ, assert_close, greater, sea};

const WEIGHT_N_M3: f64 = 1025.0 * 9.81;

fn barge() -> ShipSettings {
    ShipSettings::new(reference_hull("barge"))
}

/// Weighs what the water that it displaces does, to a hundred-thousandth.
fn neutral(radii_m: DVec3, centre_m: DVec3) -> ShipSettings {
    let mut trial = Trial::calm(&small_hull(ellipsoid(radii_m), Loading::Usual, DVec3::ZERO));
    small_hull(ellipsoid(radii_m), Loading::Mass(0.99998 * trial.ship().hull().mass().mass_kg / 0.4), centre_m)
}

#[test]
fn a_hull_at_rest_stays_at_rest_and_displaces_its_own_weight() {
    for settings in [barge(), ShipSettings::new(reference_hull("catamaran")), ShipFile::brig().settings] {
        let (mut trial, upright) = (Trial::calm(&settings), settings.hull.hydrostatics());
        let (start, end) = (trial.state(), trial.after(10.0));
        assert!(end.position_m.distance(start.position_m) < 2e-3, "{end:?}");
        let found = trial.ship().displacement();
        assert_close(found.volume_m3, upright.volume_m3, 1e-4, "volume");
        assert!((found.centre_m - end.position_m).distance(upright.centre_of_buoyancy_m) < 5e-3);
        assert!(trial.ship().waterline().flatten().all(|at_m| end.to_world(at_m).y.abs() < 1e-3));
    }
    let mut trial = Trial::calm(&barge());
    trial.after(0.1);
    assert_close(trial.ship().waterline().map(|[a, b]| a.distance(b)).sum(), 56.0, 0.01, "the waterline's length");
}

#[test]
fn a_sunk_sphere_carries_half_its_own_volume_of_water() {
    let settings = small_hull(ellipsoid(DVec3::ONE), Loading::Usual, DVec3::ZERO);
    let (mass_kg, water) = (settings.hull.mass().mass_kg, Water::new(&sea(&SeaSettings::calm())));
    let wrench = Ship::new(&settings).unwrap().wrench(&water, &BodyState::at(DVec3::NEG_Y * 50.0), TimeStep::new(1e-3));
    let rising_m_s2 = wrench.unwrap().force_n.y / mass_kg - 9.81;
    assert_close(rising_m_s2, 9.81 * (1.0 - 0.4) / (0.4 + 0.5), 0.04, "acceleration");
}

/// Of the hull alone, with the work that it would take to lift it out of the water.
fn energy_j(trial: &mut Trial, state: &BodyState) -> f64 {
    let mass = trial.ship().hull().mass();
    let spin = state.world_from_body.inverse() * state.angular_velocity_rad_s;
    let sunk = trial.ship().displacement();
    mass.mass_kg * (0.5 * state.velocity_m_s.length_squared() + 9.81 * state.position_m.y)
        + 0.5 * spin.dot(mass.inertia_kg_m2 * spin)
        - WEIGHT_N_M3 * sunk.volume_m3 * sunk.centre_m.y
}

#[test]
fn calm_water_never_adds_energy() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut undamped = ShipSettings::new(reference_hull("wigley"));
    undamped.roll_damping = 0.0;
    let hulls =
        [barge(), undamped, ShipSettings::new(reference_hull("catamaran")), box_hull(DVec3::new(2.0, 0.6, 1.0), 60.0)];
    for case in 0..24 {
        let (settings, rate_hz) = (&hulls[case % 4], RATES_HZ[case % 3]);
        let mut trial = Trial::new(settings, &SeaSettings::calm(), rate_hz, Berth::default());
        let energy_after_a_tick = |trial: &mut Trial| {
            let state = trial.state();
            trial.world.step().unwrap();
            energy_j(trial, &state)
        };
        let rest_j = energy_after_a_tick(&mut trial);
        let (wildness, mut start) = (if case < 12 { 0.05 } else { 1.0 }, trial.state());
        let mut any = || (DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * wildness;
        start.position_m += any() * settings.hull.size_m().y;
        start.world_from_body = DQuat::from_scaled_axis(any() * 2.0);
        trial.world.set_state(trial.id, start).unwrap();
        let spare_j: Vec<f64> =
            (0..(20.0 * rate_hz) as u32).map(|_| energy_after_a_tick(&mut trial) - rest_j).collect();
        let most_j = spare_j.iter().copied().fold(0.0, greater);
        // Velocities are half a tick out of step with positions, which alone makes this sum ripple.
        assert!(most_j < 1.02 * spare_j[0], "case {case}: from {} J to {most_j} J", spare_j[0]);
        assert!(spare_j[spare_j.len() - 1] < 0.9 * spare_j[0], "case {case}");
    }
}

#[test]
fn a_hull_as_light_as_air_comes_to_rest_on_the_water() {
    for settings in [
        box_hull(DVec3::ONE, 1.0),
        box_hull(DVec3::new(20.0, 4.0, 8.0), 640.0),
        small_hull(ellipsoid(DVec3::splat(0.15)), Loading::Mass(0.014), DVec3::NEG_Y * 0.05),
    ] {
        for (rate_hz, berth) in RATES_HZ.into_iter().flat_map(|rate_hz| {
            let berth = Berth::default();
            [berth.dropped_from(20.0), berth.dropped_from(-5.0), berth.dropped_from(0.5).heeled(0.6).moving_at(60.0)]
                .map(|berth| (rate_hz, berth))
        }) {
            let mut trial = Trial::new(&settings, &SeaSettings::calm(), rate_hz, berth);
            let (size_m, states) = (settings.hull.size_m(), trial.watch(30.0));
            let (top_m, last) = (states.iter().map(|state| state.position_m.y).fold(0.0, greater), trial.state());
            let case = format!("{size_m:.1} at {rate_hz} Hz from {berth:?}: up to {top_m} m, and then {last:?}");
            assert!(top_m < 21.0 + size_m.y && states.iter().all(|state| state.velocity_m_s.length() < 61.0), "{case}");
            assert!(last.velocity_m_s.y.abs() < 0.01 && last.position_m.y < 0.55 * size_m.max_element(), "{case}");
        }
    }
}

#[test]
fn a_hull_survives_speed_a_drop_and_release_upside_down() {
    let berth = Berth::default();
    for name in ["barge", "wigley", "vee"] {
        for (rate_hz, berth) in RATES_HZ.into_iter().flat_map(|rate_hz| {
            [berth.moving_at(60.0), berth.dropped_from(20.0), berth.heeled(PI).dropped_from(2.0)]
                .map(|berth| (rate_hz, berth))
        }) {
            let mut trial = Trial::new(&ShipSettings::new(reference_hull(name)), &SeaSettings::calm(), rate_hz, berth);
            let (states, last) = (trial.watch(40.0), trial.state());
            let case = format!("{name} at {rate_hz} Hz from {berth:?}: {last:?}");
            assert!(
                states.iter().all(|state| state.velocity_m_s.length() < 60.0 && state.position_m.y.abs() < 21.0),
                "{case}"
            );
            assert!(last.velocity_m_s.y.abs() < 0.1 && last.position_m.y.abs() < 2.0, "{case}");
        }
    }
}

#[test]
fn a_flat_drop_slams_and_shares_its_momentum_with_the_water() {
    let mut trial = Trial::new(&barge(), &SeaSettings::calm(), 144.0, Berth::default().dropped_from(7.0));
    let (mut area_m2, mut fastest_m_s) = (0.0, 0.0_f64);
    while trial.state().position_m.y > 1.9 {
        fastest_m_s = fastest_m_s.max(-trial.state().velocity_m_s.y);
        trial.world.step().unwrap();
        area_m2 += trial
            .ship()
            .slams()
            .iter()
            .filter(|slam| slam.position_m.y.abs() < 0.5)
            .map(|slam| slam.area_m2)
            .sum::<f64>();
    }
    assert_close(area_m2, 160.0, 0.15, "the area that slammed");
    // Pabst's added mass for one side of a plate. A deep box carries somewhat more.
    let plate_kg = 1025.0 * PI / 8.0 * 64.0 * 400.0 / 464_f64.sqrt() * (1.0 - 0.425 * 160.0 / 464.0);
    assert_close(-trial.state().velocity_m_s.y, fastest_m_s * 328e3 / (328e3 + plate_kg), 0.2, "speed after the slam");
}

fn weather_a_storm(seconds: f64, buoy_off_m: f64) {
    let tanker = box_hull(DVec3::new(300.0, 28.0, 50.0), 2.7e8);
    let buoy = small_hull(ellipsoid(DVec3::splat(0.15)), Loading::Usual, DVec3::NEG_Y * 0.05);
    let fleet = [
        barge(),
        ShipFile::brig().settings,
        ShipSettings::new(reference_hull("vee")),
        tanker,
        buoy,
        box_hull(DVec3::ONE, 1.0),
    ];
    for rate_hz in RATES_HZ {
        let mut world =
            Trial::new(&fleet[0], &SeaSettings::new(Waves::height(15.0, 14.0)), rate_hz, Berth::default()).world;
        for (index, settings) in fleet.iter().enumerate().skip(1) {
            world.add_ship(settings, Berth::at(DVec2::Y * 2000.0 * index as f64).heading(index as f64)).unwrap();
        }
        let mut worst = [DVec2::ZERO; 6];
        while world.time_s() < seconds {
            world.advance_to(world.time_s() + 0.2).unwrap();
            for (state, worst) in world.bodies().filter_map(|id| world.state(id)).zip(&mut worst) {
                let off_m = (state.position_m.y - world.water().height_m(state.position_m.xz())).abs();
                *worst = worst.max(DVec2::new(off_m, state.velocity_m_s.length()));
            }
        }
        println!("{rate_hz} Hz, farthest from the surface (m) and fastest (m/s): {worst:.1?}");
        for (settings, worst) in fleet[..5].iter().zip(worst) {
            // A buoy rides every wave, and a tanker is so long that crests and troughs pass it by.
            let farthest_m = (buoy_off_m + 0.1 * settings.hull.size_m().x).min(25.0);
            assert!(worst.x < farthest_m && worst.y < 15.0, "{:?}: {worst:?}", settings.hull);
        }
        // The last is lighter than the air, so at times it flies from crest to crest with the wind.
        assert!(worst[5].x < 25.0 && worst[5].y < 1.1 * world.water().air_m_s().length(), "{worst:?}");
    }
}

#[test]
fn hulls_from_a_buoy_to_a_tanker_weather_a_storm() {
    weather_a_storm(40.0, 1.5);
}

#[test]
#[ignore = "an hour of it"]
fn soak_hulls_from_a_buoy_to_a_tanker_weather_a_storm() {
    // An hour has steeper crests, which toss a buoy clear.
    weather_a_storm(3600.0, 4.0);
}

#[test]
fn top_speed_and_decay_are_the_same_at_any_rate() {
    let figures = RATES_HZ.map(|rate_hz| {
        let start = |settings: &ShipSettings, berth| Trial::new(settings, &SeaSettings::calm(), rate_hz, berth);
        let mut brig = start(&ShipFile::brig().settings, Berth::default().moving_at(4.0))
            .ordered(Controls::default().with_throttle(1.0));
        let swing = |berth, of: fn(&BodyState) -> f64| {
            start(&barge(), berth).watch(16.0)[(10.0 * rate_hz) as usize..].iter().map(of).fold(0.0, greater)
        };
        [
            brig.after(60.0).velocity_m_s.length(),
            start(&barge(), Berth::default().moving_at(8.0)).after(20.0).velocity_m_s.x,
            swing(Berth::default().heeled(0.17), |state| angles(state).x),
            swing(Berth::default().dropped_from(0.5), |state| state.position_m.y),
        ]
    });
    println!("top speed, coasting speed, roll and heave: {figures:.4?}");
    for (found, expected) in figures.iter().flat_map(|row| row.iter().zip(figures[2])) {
        assert_close(*found, expected, 0.02, "beside 144 Hz");
    }
}

#[test]
fn a_load_that_the_hull_was_not_told_of_sinks_it_by_its_weight() {
    for (rate_hz, hull_kg) in RATES_HZ.into_iter().flat_map(|rate_hz| [(rate_hz, 2000.0), (rate_hz, 60.0)]) {
        let raft = box_hull(DVec3::new(4.0, 0.8, 3.0), hull_kg);
        let mut trial = Trial::new(&raft, &SeaSettings::calm(), rate_hz, Berth::default());
        let light_m = trial.state().position_m.y;
        let cargo = trial.world.add(&BodySettings::floating_box(DVec3::splat(0.6), 400.0)).unwrap();
        trial.world.set_state(cargo, BodyState::at(DVec3::Y * (light_m + 0.71))).unwrap();
        assert_close(light_m - trial.after(20.0).position_m.y, 400.0 / 1025.0 / 12.0, 0.02, "under a crate");

        trial.world.remove(cargo);
        let ends = [Cleat::Aboard(trial.id, DVec3::ZERO), Cleat::Fixed(DVec3::NEG_Y * 10.0)];
        let line = trial.world.tie(ends, Rope::new(9.8, 10_000.0)).unwrap();
        let sunk_m = light_m - trial.after(20.0).position_m.y;
        assert_close(WEIGHT_N_M3 * 12.0 * sunk_m, trial.world.tension_n(line).unwrap(), 0.02, "on a rope");
        assert!(sunk_m > 0.02);
    }
}

#[test]
fn a_small_neutral_float_follows_the_water_s_orbit() {
    let (a, omega, depth_m) = (0.15, TAU / 6.0, 3.0);
    let (radius_m, water) =
        (a * (-omega * omega / 9.81 * depth_m).exp(), SeaSettings::new(Waves::regular(2.0 * a, 6.0).coming_from(PI)));
    let mut trial = Trial::new(&neutral(DVec3::splat(0.15), DVec3::ZERO), &water, 60.0, Berth::default());
    let start = BodyState::at(DVec3::Y * (radius_m - depth_m));
    trial
        .world
        .set_state(
            trial.id,
            start.with_velocities(trial.world.water().flow(start.position_m).velocity_m_s, DVec3::ZERO),
        )
        .unwrap();
    for (tick, state) in trial.watch(12.0).iter().enumerate() {
        let (sin, cos) = (omega * (tick + 1) as f64 / 60.0).sin_cos();
        let miss_m = state.position_m.distance(DVec3::new(radius_m * sin, radius_m * cos - depth_m, 0.0));
        assert!(miss_m < 0.1 * radius_m, "{miss_m} m off a circle of {radius_m} m at tick {tick}: {state:?}");
    }
}

#[test]
fn a_top_heavy_submarine_turns_over_and_a_ballasted_one_does_not() {
    for (centre_m, up) in [(0.2, -1.0), (-0.2, 1.0)] {
        let mut trial = Trial::calm(&neutral(DVec3::new(5.0, 1.0, 1.0), DVec3::Y * centre_m));
        trial
            .world
            .set_state(trial.id, BodyState::at(DVec3::NEG_Y * 30.0).with_rotation(DQuat::from_rotation_x(0.1)))
            .unwrap();
        let state = trial.after(90.0);
        assert!((state.world_from_body * DVec3::Y).y * up > 0.95 && state.position_m.y < -20.0, "{state:?}");
    }
}

#[test]
fn a_hull_drifts_with_the_current_and_before_the_wind() {
    let current = SeaSettings::calm().with_current(DVec2::new(0.6, -1.5));
    let drift_m_s = Trial::new(&barge(), &current.clone().with_air(current.current_m_s), 30.0, Berth::default())
        .after(800.0)
        .velocity_m_s;
    assert!(drift_m_s.xz().distance(current.current_m_s) < 0.1, "{drift_m_s}");

    // The barge shows the air the same side that it shows the water, so the two dynamic pressures are equal.
    let mut trial = Trial::new(&barge(), &SeaSettings::calm().with_air(DVec2::Y * 20.0), 30.0, Berth::default());
    assert_close(trial.after(120.0).velocity_m_s.z, 20.0 / (1.0 + (1025.0_f64 / 1.225).sqrt()), 0.05, "leeway");
}

#[test]
fn a_holed_box_sinks_at_the_rate_that_torricelli_gives() {
    // The water inside rises as fast as the box sinks, so the head stays at the dry draught.
    let mut trial = Trial::calm(&small_hull(
        common::cuboid(DVec3::new(-4.0, 0.0, -3.0), DVec3::new(4.0, 3.0, 3.0)),
        Loading::Waterline(1.0),
        DVec3::Y * 0.3,
    ));
    let hole = trial.ship().add_hole(Hole::new(DVec3::NEG_Y * 0.3, 0.1)).unwrap();
    let (early, late) = (trial.after(30.0), trial.after(120.0));
    let rate_m_s = 0.6 * 0.1 * (2.0 * 9.81 * 1.0_f64).sqrt() / 48.0;
    assert_close((early.position_m.y - late.position_m.y) / 120.0, rate_m_s, 0.01, "rate of sinking");

    trial.ship().patch(hole, 0.05).unwrap();
    assert_close((late.position_m.y - trial.after(60.0).position_m.y) / 60.0, 0.5 * rate_m_s, 0.03, "half patched");
    trial.ship().add_hole(Hole::new(DVec3::NEG_Y * 0.3, 1.0)).unwrap();
    assert!(trial.after(60.0).position_m.y < -20.0, "{:?}", trial.state());
}

#[test]
fn flood_water_lists_trims_and_capsizes_a_ship_and_pumps_right_it() {
    let mut settings = barge();
    let room = |position_m, size_m| deepswell::Compartment::new("", position_m, size_m);
    settings.compartments = vec![room(DVec3::new(7.5, 0.0, 3.0), DVec3::new(5.0, 4.0, 2.0))];
    settings.compartments[0].pump_m3_s = 1.0;
    let mut trial = Trial::calm(&settings);
    let hole = trial.ship().add_hole(Hole::new(DVec3::new(7.5, -1.8, 4.0), 0.3)).unwrap();
    let dry = trial.ship().add_hole(Hole::new(DVec3::new(7.5, 1.9, 4.0), 0.3)).unwrap();
    let listing = angles(&trial.after(90.0));
    assert!(listing.x > 0.1 && listing.y < -0.02, "{listing}");
    trial.ship().patch(hole, 1.0).unwrap();
    assert_eq!(trial.ship().holes().map(|(id, _)| id).collect::<Vec<_>>(), [dry]);
    let mut trial = trial.ordered(Controls::default().with_pump(1.0));
    assert!(
        angles(&trial.after(100.0)).xy().length() < 0.003 && trial.ship().floods().all(|flood| flood.water_m3 == 0.0)
    );

    // A free surface as wide as the hull cancels all that the waterplane does for stability.
    let mut trial = Trial::new(&barge(), &SeaSettings::calm(), 60.0, Berth::default().heeled(0.02));
    trial.ship().set_flood(0, 80.0).unwrap();
    assert!(trial.watch(60.0).iter().any(|state| angles(state).x.abs() > 0.3));
}

#[test]
fn bad_input_is_refused_and_a_steady_tick_allocates_nothing() {
    let (mut water, step) = (Water::new(&sea(&SeaSettings::default())), TimeStep::new(1.0 / 60.0));
    let mut ship = Ship::new(&ShipFile::brig().settings).unwrap();
    let state = BodyState::default();
    assert!(
        ship.wrench(&water, &BodyState::at(DVec3::NAN), step).is_err()
            && ship.wrench(&water, &state, TimeStep::new(0.0)).is_err()
    );
    assert!(ship.set_controls(Controls::default().with_helm(f64::NAN)).is_err() && ship.set_flood(3, 1.0).is_err());
    assert!(ship.add_hole(Hole::new(DVec3::ZERO, -1.0)).is_err() && ship.holes().len() == 0);

    ship.add_hole(Hole::new(DVec3::NEG_Y, 0.1)).unwrap();
    ship.set_controls(Controls::default().with_sail(1.0).with_throttle(1.0).with_anchor(true)).unwrap();
    ship.wrench(&water, &state, step).unwrap();
    let counted = allocation_counter::measure(|| {
        for tick in 1..60 {
            water.set_time(f64::from(tick) / 60.0).unwrap();
            assert!(ship.wrench(&water, &state, step).unwrap().force_n.is_finite());
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_thousand_identical_ships_take_under_60_mb() {
    let sea = sea(&SeaSettings::default());
    let brig = ShipFile::brig().settings;
    let launch_fleet = || {
        let mut world = deepswell::World::new(&sea);
        for index in 0..1000 {
            let cell = DVec2::new((index % 32).into(), (index / 32).into());
            world.add_ship(&brig, Berth::at(150.0 * cell)).unwrap();
        }
        world.advance_to(0.1).unwrap();
        world
    };
    let measure_heap = || {
        let mut world = None;
        allocation_counter::measure(|| world = Some(launch_fleet()))
    };

    // The counter sees only its own thread, so that thread must do all the work.
    #[cfg(feature = "parallel")]
    let heap = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(measure_heap);
    #[cfg(not(feature = "parallel"))]
    let heap = measure_heap();
    let heap_mb = heap.bytes_current as f64 / 1e6;
    println!("{heap_mb:.1} MB");
    assert!((1.0..60.0).contains(&heap_mb), "{heap_mb} MB");
}

#[cfg(feature = "parallel")]
#[test]
fn any_number_of_threads_gives_the_very_same_fleet() {
    let sail = || {
        let mut world = deepswell::World::new(&crate::common::voyage::sea());
        for place_m in crate::common::scatter(40, DVec2::ZERO, 150.0) {
            world.add_ship(&crate::common::voyage::barge(), Berth::at(place_m)).unwrap();
            world
                .add(
                    &deepswell::BodySettings::floating_box(DVec3::ONE, 400.0)
                        .with_berth(Berth::at(place_m).dropped_from(3.0)),
                )
                .unwrap();
        }
        world.advance_to(2.0).unwrap();
        Vec::from_iter(world.bodies().map(|id| world.state(id)))
    };
    let [one, three] =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(sail));
    assert_eq!(one, three);
}
