//! The built-in boats, and those that get a first ship file, drive as their kinds do.

use std::f64::consts::{FRAC_PI_2, PI};

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::{BuiltInShip, HullSettings, Loading, Model, ShipFile, ShipFileWriter};
use deepswell::{Autopilot, Berth, BodyState, Controls, Drive, Order, SeaSettings, SeaTrials, ShipSettings, Waves};

use crate::common::ships::{Trial, angles};
use crate::common::{RATES_HZ, assert_close, greater, reference_path};

const KNOT_M_S: f64 = 1852.0 / 3600.0;

fn boat(ship: BuiltInShip) -> ShipSettings {
    ShipFile::built_in(ship).settings
}

fn throttle(throttle: f64) -> Controls {
    Controls::default().with_throttle(throttle)
}

fn speed_m_s(state: &BodyState) -> f64 {
    state.velocity_m_s.xz().length()
}

#[test]
fn a_speedboat_climbs_its_hump_planes_at_40_knots_and_banks_into_a_turn_at_any_rate() {
    let speeds_m_s = RATES_HZ.map(|rate_hz| {
        let calm = SeaSettings::calm();
        let mut trial =
            Trial::new(&boat(BuiltInShip::Speedboat), &calm, rate_hz, Berth::default()).ordered(throttle(1.0));
        let start = trial.state();
        let hump_rad = trial.watch(35.0).iter().map(|state| angles(state).y).fold(0.0, greater);
        let planing = trial.state();
        assert!(hump_rad > angles(&planing).y + 0.02 && planing.position_m.y > start.position_m.y + 0.1, "{planing:?}");

        let turning = trial.ordered(throttle(1.0).with_helm(1.0)).watch(15.0);
        let heels_deg = || turning.iter().map(|state| angles(state).x.to_degrees());
        assert!(heels_deg().all(|heel_deg| (-3.0..40.0).contains(&heel_deg)) && heels_deg().next_back().unwrap() > 3.0);
        assert!(turning.last().unwrap().angular_velocity_rad_s.y < -0.2);
        speed_m_s(&planing)
    });
    println!("{:.1?} knots", speeds_m_s.map(|speed_m_s| speed_m_s / KNOT_M_S));
    assert_close(speeds_m_s[2], 40.0 * KNOT_M_S, 0.1, "top speed");
    assert_close(speeds_m_s[0], speeds_m_s[2], 0.05, "top speed at 30 Hz");
}

#[test]
fn a_speedboat_leaps_off_waves_and_lands_with_no_more_energy() {
    let settings = boat(BuiltInShip::Speedboat);
    let mass = settings.hull.mass();
    let energy_j = |state: &BodyState| {
        let spin_rad_s = state.world_from_body.inverse() * state.angular_velocity_rad_s;
        let moving_j =
            mass.mass_kg * state.velocity_m_s.length_squared() + spin_rad_s.dot(mass.inertia_kg_m2 * spin_rad_s);
        0.5 * moving_j + 9.81 * mass.mass_kg * state.position_m.y
    };
    for rate_hz in RATES_HZ {
        let chop = SeaSettings::new(Waves::height(1.0, 4.5).coming_from(0.0));
        let mut trial = Trial::new(&settings, &chop, rate_hz, Berth::default().moving_at(12.0)).ordered(throttle(0.9));
        trial.ship().set_autopilot(Some(Autopilot::heading(0.0))).unwrap();
        let mut airborne_s = 0.0;
        while trial.world.time_s() < 40.0 {
            trial.world.step().unwrap();
            airborne_s += f64::from(trial.ship().displacement().volume_m3 == 0.0) / rate_hz;
            let state = trial.state();
            assert!((state.world_from_body * DVec3::Y).y > 0.6 && state.position_m.y < 3.0, "{rate_hz} Hz: {state:?}");
        }
        // It planes from a volume Froude number of 2.5, which is 8 m/s.
        assert!(airborne_s > 0.5 && trial.state().position_m.x > 8.0 * 40.0, "{rate_hz} Hz: {airborne_s} s in the air");

        for (drop_m, heel_rad) in [(0.3, 0.0), (1.5, 0.0), (1.0, 0.4)] {
            let berth = Berth::default().moving_at(20.0).dropped_from(drop_m).heeled(heel_rad);
            let states = Trial::new(&settings, &SeaSettings::calm(), rate_hz, berth).watch(6.0);
            assert!(states.iter().all(|state| energy_j(state) <= energy_j(&states[0])));
            let rebound_m = states[rate_hz as usize..].iter().map(|state| state.position_m.y).fold(0.0, greater);
            assert!(rebound_m < states[0].position_m.y + 0.05, "{rate_hz} Hz from {drop_m} m: {rebound_m} m");
        }
    }
}

#[test]
fn a_sloop_has_weather_helm_and_heels_over_in_a_gybe() {
    let wind = SeaSettings::calm().with_air(DVec2::NEG_X * 8.0);
    let on_course = |heading_rad: f64| {
        let berth = Berth::default().heading(heading_rad).moving_at(2.0);
        let mut trial =
            Trial::new(&boat(BuiltInShip::Sloop), &wind, 30.0, berth).ordered(Controls::default().with_sail(1.0));
        trial.ship().set_autopilot(Some(Autopilot::heading(heading_rad))).unwrap();
        trial.after(60.0);
        trial
    };
    // The wind is on the port side, so the helm must be held to starboard, and when it is let go the boat luffs.
    let mut beating = on_course(1.0);
    let helm = beating.ship().controls().helm;
    assert!(angles(&beating.state()).x > 0.15 && (0.03..0.4).contains(&helm), "{helm}, {:?}", beating.state());
    beating.ship().set_autopilot(None).unwrap();
    assert!(-angles(&beating.ordered(Controls::default().with_sail(1.0)).after(10.0)).z < 0.85);

    let mut running = on_course(PI - 0.6);
    let (heel_rad, boom_rad) = (angles(&running.state()).x, running.ship().sheets_rad()[0]);
    running.ship().set_autopilot(Some(Autopilot::heading(PI + 0.6))).unwrap();
    let (mut last_boom_rad, mut lurch_rad) = (boom_rad, 0.0_f64);
    for _ in 0..600 {
        lurch_rad = lurch_rad.min(angles(&running.after(1.0 / 30.0)).x);
        assert!((running.ship().sheets_rad()[0] - last_boom_rad).abs() < 0.08, "the boom swings and does not jump");
        last_boom_rad = running.ship().sheets_rad()[0];
    }
    println!("heel {heel_rad:.3}, then {lurch_rad:.3}");
    assert!(heel_rad > 0.0 && lurch_rad < -1.5 * heel_rad && last_boom_rad * boom_rad < 0.0);
}

#[test]
fn a_tug_turns_on_the_spot_by_its_screws_or_by_its_thruster() {
    let mut by_screws = Trial::calm(&boat(BuiltInShip::Tug));
    by_screws.ship().order("port", Order::Throttle(0.62)).unwrap();
    by_screws.ship().order("starboard", Order::Throttle(-1.0)).unwrap();
    let by_thruster = Trial::calm(&boat(BuiltInShip::Tug)).ordered(Controls::default().with_thruster(1.0));
    for mut trial in [by_screws, by_thruster] {
        let state = trial.after(20.0);
        assert!(-angles(&state).z > 0.6 && state.position_m.length() < 12.0, "{state:?}");
    }
}

/// Asserts that a ship at full throttle stops swinging after a kick of the helm, and that the helm turns it.
#[track_caller]
fn assert_easy_to_steer(name: &str, settings: &ShipSettings) -> f64 {
    let mut trial = Trial::new(settings, &SeaSettings::calm(), 30.0, Berth::default()).ordered(throttle(1.0));
    let top_m_s = speed_m_s(&trial.after(60.0));
    let length_s = (settings.hull.size_m().x / top_m_s).max(0.7);
    let mut trial = trial.ordered(throttle(1.0).with_helm(0.5));
    let turning_rad_s = -trial.after(4.0 * length_s).angular_velocity_rad_s.y;
    let left_rad_s = trial.ordered(throttle(1.0)).after(14.0 * length_s).angular_velocity_rad_s.y;
    println!(
        "{name}: {top_m_s:.1} m/s, turning at {:.2} a length, then {:.3}",
        turning_rad_s * length_s,
        left_rad_s * length_s
    );
    assert!(turning_rad_s * length_s > 0.06 && left_rad_s.abs() < 0.05 * turning_rad_s, "{name}");
    top_m_s
}

#[test]
fn every_built_in_ship_holds_its_course_hands_off_and_is_slower_astern() {
    for &ship in BuiltInShip::ALL {
        assert_eq!(boat(ship).warnings(), [""; 0]);
        let ahead_m_s = assert_easy_to_steer(ship.name(), &boat(ship));
        let astern_m_s = speed_m_s(&Trial::calm(&boat(ship)).ordered(throttle(-1.0)).after(60.0));
        assert!((0.1..0.78).contains(&(astern_m_s / ahead_m_s)), "{ship:?}: {astern_m_s} m/s astern");
    }
}

#[test]
fn a_first_ship_file_steers_easily_and_has_an_engine_for_its_kind() {
    let folder = tempfile::tempdir().unwrap();
    for (name, loading, planes) in [
        ("under-way/runabout", Loading::Mass(750.0), true),
        ("under-way/savitsky76", Loading::Mass(84e3), true),
        ("wigley", Loading::Waterline(0.0), false),
        ("barge", Loading::Waterline(0.0), false),
        ("catamaran", Loading::Waterline(0.0), false),
        ("vee", Loading::Waterline(0.0), true),
    ] {
        let (path, settings) = (reference_path(name), HullSettings::new(loading));
        let model = Model::load(&path).unwrap();
        let bare = ShipSettings::new(model.prepare(&settings).unwrap().hull);
        let file = folder.path().join(name.replace('/', "-")).with_extension("toml");
        ShipFileWriter::new(path.as_ref(), &model, &[], &settings, &bare).save(&file).unwrap();
        let ship = ShipFile::load(file).unwrap().settings;
        assert_eq!(ship.warnings(), [""; 0]);
        let froude = assert_easy_to_steer(name, &ship) / (9.81 * ship.hull.size_m().x).sqrt();
        assert!(if planes { froude > 1.2 } else { (0.12..0.6).contains(&froude) }, "{name}: {froude}");
        assert_eq!(ship.propellers[0].drive == Drive::Outboard, name.ends_with("runabout"));
    }
}

#[test]
fn boats_that_the_last_release_saved_hold_their_course_hands_off() {
    for name in ["boat", "runabout", "vee", "wigley"] {
        let path = format!("{}/tests/files/saved-v1/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        assert_easy_to_steer(name, &ShipFile::load(path).unwrap().settings);
    }
}

#[test]
fn an_autopilot_holds_a_heading_and_a_speed_in_waves_and_follows_waypoints() {
    let sea = SeaSettings::new(Waves::height(0.5, 5.0).coming_from(2.0)).with_air(DVec2::Y * 6.0);
    for (ship, speed) in
        [(BuiltInShip::Brig, 3.0), (BuiltInShip::Speedboat, 14.0), (BuiltInShip::Tug, 4.0), (BuiltInShip::Sloop, 2.5)]
    {
        let mut trial = Trial::new(&boat(ship), &sea, 30.0, Berth::default());
        trial.ship().set_autopilot(Some(Autopilot::heading(FRAC_PI_2).with_speed(speed))).unwrap();
        trial.after(70.0);
        let states = trial.watch(15.0);
        let worst_rad = states.iter().map(|state| (angles(state).z + FRAC_PI_2).abs()).fold(0.0, greater);
        assert!(worst_rad < 0.08, "{ship:?} is {worst_rad} rad off");
        assert_close(states.iter().map(speed_m_s).sum::<f64>() / states.len() as f64, speed, 0.05, ship.name());

        let (here_m, leg_m) = (trial.state().position_m.xz(), 45.0 * speed);
        let waypoints_m =
            [DVec2::new(1.0, 0.5), DVec2::new(1.0, -0.5), DVec2::new(0.0, -0.3)].map(|point| here_m + point * leg_m);
        trial.ship().set_autopilot(Some(Autopilot::through(waypoints_m).with_speed(speed))).unwrap();
        let states = trial.watch(220.0);
        for waypoint_m in waypoints_m {
            let nearest_m =
                states.iter().map(|state| state.position_m.xz().distance(waypoint_m)).fold(f64::MAX, f64::min);
            assert!(nearest_m < 1.6 * boat(ship).hull.size_m().x, "{ship:?} passed {nearest_m} m off");
        }
        assert!(
            trial.ship().next_waypoint().is_none() && speed_m_s(&trial.state()) < 0.45 * speed,
            "{:?}",
            trial.state()
        );
    }
}

#[test]
fn sea_trials_agree_with_a_plain_run_and_meet_the_imo_s_limits() {
    let tug = boat(BuiltInShip::Tug);
    let trials = SeaTrials::run(&tug, &SeaSettings::calm()).unwrap();
    let top_m_s = speed_m_s(&Trial::calm(&tug).ordered(throttle(1.0)).after(90.0));
    assert_close(trials.top_speed_m_s.unwrap(), top_m_s, 0.01, "top speed");
    let point = trials.resistance[9];
    assert_close(point.resistance_n, crate::common::tank::tow(&tug, point.speed_m_s).resistance_n, 0.02, "resistance");

    let (turn, length_m) = (trials.turning_circle.unwrap(), tug.hull.size_m().x);
    assert!(
        (1.5..4.5).contains(&(turn.advance_m / length_m))
            && (1.5..5.0).contains(&(turn.tactical_diameter_m / length_m))
    );
    assert!(turn.heel_rad < 0.0 && turn.steady_speed_m_s < top_m_s);
    assert!(trials.zig_zags[0].overshoots_rad.iter().all(|overshoot_rad| (0.0..0.17).contains(overshoot_rad)));
    assert!((1.0..15.0).contains(&(trials.crash_stop.unwrap().track_reach_m / length_m)) && trials.polar.is_empty());
}
