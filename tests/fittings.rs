//! Each fitting obeys its own law, and takes its own orders.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use deepswell::glam::{DVec2, DVec3};
use deepswell::import::{BuiltInShip, Loading, ShipFile};
use deepswell::{
    Autopilot, Berth, Cargo, Cleat, Compartment, Controls, Drive, ErrorKind, Fin, Fitting, FittingName, ForceKind,
    Order, Propeller, Rope, SeaSettings, Ship, ShipSettings, Tank,
};

use crate::common::ships::{Trial, angles, box_hull, ellipsoid, reference_hull, small_hull};
use crate::common::{RATES_HZ, assert_close};

fn name(text: &str) -> FittingName {
    FittingName::new(text).unwrap()
}

fn barge() -> ShipSettings {
    ShipSettings::new(reference_hull("barge"))
}

fn fitting(trial: &mut Trial, name: &str) -> Fitting {
    trial.ship().fittings().find(|fitting| fitting.name.as_str() == name).unwrap()
}

fn thrust_n(trial: &mut Trial) -> DVec3 {
    trial.ship().forces().filter(|force| force.kind == ForceKind::Propeller).map(|force| force.force_n).sum()
}

fn flood_m3(trial: &mut Trial) -> f64 {
    trial.ship().floods().map(|flood| flood.water_m3).sum()
}

#[test]
fn each_drive_has_momentum_theory_s_bollard_pull_in_its_own_direction() {
    // An open disc gives ∛(2·ρ·A·P²), and a nozzle or a tunnel ∛(4·ρ·A·P²).
    let pull_n = |factor: f64| (factor * 1025.0 * FRAC_PI_4 * 0.25 * (0.7 * 1e3_f64).powi(2)).cbrt();
    for (drive, order, expected_n) in [
        (Drive::Shaft, Order::Angle(1.0), DVec3::X * pull_n(2.0)),
        (Drive::Waterjet, Order::Angle(0.0), DVec3::X * pull_n(4.0)),
        (Drive::Tunnel, Order::Angle(0.0), DVec3::Z * pull_n(4.0)),
        (Drive::Pod, Order::Angle(FRAC_PI_2), DVec3::NEG_Z * pull_n(2.0)),
        (Drive::Outboard, Order::Angle(-FRAC_PI_2), DVec3::new(0.75_f64.sqrt(), 0.0, 0.5) * pull_n(2.0)),
    ] {
        let mut settings = barge();
        let mut propeller = Propeller::mounted(drive, DVec3::new(-10.0, -1.5, 0.0), 0.5, 1e3);
        (propeller.spool_s, propeller.rate_rad_s) = (Some(0.0), Some(1e3));
        settings.propellers = vec![propeller];
        let mut trial = Trial::calm(&settings);
        trial.ship().order("propeller 1", order).unwrap();
        trial.ship().order("propeller 1", Order::Throttle(1.0)).unwrap();
        trial.world.step().unwrap();
        assert!(
            thrust_n(&mut trial).distance(expected_n) < 2e-3 * expected_n.length(),
            "{drive:?}: {}",
            thrust_n(&mut trial)
        );
    }
}

#[test]
fn engines_and_rudders_move_at_their_rates_and_an_order_holds_until_its_control_is_moved() {
    let mut settings = ShipFile::built_in(BuiltInShip::Tug).settings;
    settings.propellers[0].spool_s = Some(4.0);
    settings.fins[0].rate_rad_s = Some(0.1);
    for rate_hz in RATES_HZ {
        let full = Controls::default().with_throttle(1.0).with_helm(1.0);
        let mut trial = Trial::new(&settings, &SeaSettings::calm(), rate_hz, Berth::default()).ordered(full);
        trial.after(2.0);
        assert_close(fitting(&mut trial, "port").amount, 0.5, 1e-9, "revolutions");
        assert_close(fitting(&mut trial, "port rudder").angle_rad, 0.2, 1e-9, "rudder");

        trial.ship().order("port", Order::Throttle(-1.0)).unwrap();
        let mut trial = trial.ordered(full.with_helm(0.0));
        trial.after(4.0);
        assert_close(fitting(&mut trial, "port").amount, -0.5, 1e-9, "reversing");
        assert_eq!(fitting(&mut trial, "starboard").amount, 1.0);
        let mut trial = trial.ordered(Controls::default());
        trial.after(3.0);
        assert_eq!(fitting(&mut trial, "port").amount, 0.0);
    }
}

#[test]
fn a_sheet_and_a_reef_each_work_one_sail() {
    let wind = SeaSettings::calm().with_air(DVec2::NEG_Y * 6.0);
    let sloop = ShipFile::built_in(BuiltInShip::Sloop).settings;
    let mut trial = Trial::new(&sloop, &wind, 30.0, Berth::default()).ordered(Controls::default().with_sail(1.0));
    trial.ship().set_autopilot(Some(Autopilot::heading(0.0))).unwrap();
    let trimmed_m_s = trial.after(40.0).velocity_m_s.x;
    trial.ship().order("main", Order::Sheet(0.1)).unwrap();
    trial.ship().order("jib", Order::Canvas(0.5)).unwrap();
    assert!(trial.after(40.0).velocity_m_s.x < 0.8 * trimmed_m_s);
    assert_close(fitting(&mut trial, "main").angle_rad, 0.1, 1e-9, "the boom");
    assert_eq!([fitting(&mut trial, "main").amount, fitting(&mut trial, "jib").amount], [1.0, 0.5]);
    for sail in ["main", "jib"] {
        trial.ship().order(sail, Order::Release).unwrap();
    }
    assert_close(trial.after(40.0).velocity_m_s.x, trimmed_m_s, 0.02, "trimmed again");
}

#[test]
fn cargo_and_ballast_sink_and_heel_a_ship_as_hydrostatics_says() {
    let mut settings = barge();
    let (upright, light) = (settings.hull.hydrostatics(), settings.hull.mass());
    let mut cargo = Cargo::new(DVec3::ZERO, DVec3::new(6.0, 1.0, 3.0), 0.0);
    cargo.name = name("ore");
    settings.cargo = vec![cargo];
    settings.tanks = vec![Tank::new(DVec3::ZERO, DVec3::new(4.0, 2.0, 2.0))];
    let mut trial = Trial::calm(&settings);
    let sinkage_m = |trial: &mut Trial| upright.height_m - trial.after(60.0).position_m.y;

    trial.ship().order("ore", Order::Mass(41e3)).unwrap();
    assert_close(sinkage_m(&mut trial), 41e3 / 1025.0 / 160.0, 0.005, "under cargo");
    let (laden, centre_m) = trial.ship().laden_mass();
    assert_close(laden.inertia_kg_m2.y_axis.y - light.inertia_kg_m2.y_axis.y, 41e3 * 45.0 / 12.0, 1e-9, "inertia");
    assert_eq!(centre_m, DVec3::ZERO);

    // This is an inclining experiment: tan(heel) = weight·distance / (displacement·GM).
    trial.ship().order("ore", Order::Mass(1e3)).unwrap();
    trial.ship().order("ore", Order::MoveTo(DVec3::Z * 3.0)).unwrap();
    assert_close(angles(&trial.after(120.0)).x.tan(), 3e3 / (light.mass_kg * upright.gm_transverse_m), 0.02, "heel");

    trial.ship().order("ore", Order::Mass(0.0)).unwrap();
    let mut trial = trial.ordered(Controls::default().with_ballast(1.0));
    trial.after(15.0);
    assert_close(fitting(&mut trial, "tank 1").amount, 0.5, 1e-6, "half way through filling");
    assert_close(sinkage_m(&mut trial), 16.0 / 160.0, 0.005, "under ballast");
}

fn submarine(loading: Loading) -> ShipSettings {
    let mut settings = small_hull(ellipsoid(DVec3::new(10.0, 1.3, 1.3)), loading, DVec3::NEG_Y * 0.15);
    let tail_m = DVec3::new(-9.0, 0.15, 0.0);
    settings.propellers = vec![Propeller::new(DVec3::NEG_X * 10.0, 1.0, 30e3)];
    settings.fins =
        vec![Fin::rudder(tail_m, 3.5, 3.0), Fin::plane(tail_m, 3.5, 3.0), Fin::plane(DVec3::X * 6.0, 1.0, 2.0)];
    settings
}

#[test]
fn a_submarine_is_neutral_dives_on_its_planes_and_holds_a_depth() {
    let neutral = submarine(Loading::Neutral);
    let neutral_kg = neutral.hull.mass().mass_kg;
    assert_close(submarine(Loading::Mass(1.005 * neutral_kg)).hull.mass().mass_kg, neutral_kg, 1e-9, "about neutral");
    let mut trial = Trial::new(&neutral, &SeaSettings::calm(), 30.0, Berth::default().dropped_from(-20.0));
    let start_m = trial.state().position_m.y;
    assert!((trial.after(30.0).position_m.y - start_m).abs() < 0.1);
    let diving = trial.ordered(Controls::default().with_throttle(0.7).with_dive(0.4)).after(70.0);
    assert!(diving.position_m.y < start_m - 8.0 && angles(&diving).y < -0.05, "{diving:?}");

    let mut with_tanks = submarine(Loading::Mass(0.88 * neutral_kg));
    with_tanks.tanks = [-3.0, 3.0].map(|x_m| Tank::new(DVec3::X * x_m, DVec3::new(3.0, 1.3, 1.5))).into();
    for (settings, speed_m_s) in [(&neutral, 3.0), (&with_tanks, 3.0), (&with_tanks, 0.0)] {
        let mut trial = Trial::new(settings, &SeaSettings::calm(), 30.0, Berth::default());
        trial.ship().set_autopilot(Some(Autopilot::heading(0.0).with_speed(speed_m_s).with_depth(25.0))).unwrap();
        trial.after(260.0);
        for state in trial.watch(30.0) {
            assert!(
                (state.position_m.y + 25.0).abs() < 0.5,
                "{} tanks, {speed_m_s} m/s: {state:?}",
                settings.tanks.len()
            );
        }
    }
}

#[test]
fn water_comes_over_a_low_rail_as_over_a_weir_and_is_drained_or_bailed() {
    let mut settings = box_hull(DVec3::new(4.0, 0.6, 2.0), 500.0);
    let mut well = Compartment::new("well", DVec3::ZERO, DVec3::new(4.0, 0.6, 2.0));
    (well.is_open, well.permeability, well.pump_m3_s) = (true, 0.6, 0.05);
    settings.compartments = vec![well];
    let mut dry = Trial::calm(&settings);
    dry.after(5.0);
    assert_eq!(flood_m3(&mut dry), 0.0);

    // Its 12 m of rail are held 0.1 m under for one tick.
    let rail_m = settings.hull.hydrostatics().height_m + 0.3;
    let mut ducked = Trial::new(&settings, &SeaSettings::calm(), 1000.0, Berth::default().dropped_from(-rail_m - 0.1));
    ducked.world.step().unwrap();
    let weir_m3_s = 2.0 / 3.0 * 0.6 * (2.0 * 9.81_f64).sqrt() * 12.0 * 0.1_f64.powf(1.5);
    assert_close(1000.0 * flood_m3(&mut ducked), weir_m3_s, 0.02, "the flow over the rail");

    let mut swamped = Trial::new(&settings, &SeaSettings::calm(), 60.0, Berth::default().dropped_from(-3.0));
    assert!(swamped.after(10.0).position_m.y > -0.5 && flood_m3(&mut swamped) > 1.0);
    let mut bailed = swamped.ordered(Controls::default().with_pump(1.0));
    bailed.after(70.0);
    assert_eq!(flood_m3(&mut bailed), 0.0);

    let mut speedboat = Trial::calm(&ShipFile::built_in(BuiltInShip::Speedboat).settings);
    speedboat.ship().set_flood(0, 0.4).unwrap();
    let mut driven = speedboat.ordered(Controls::default().with_throttle(0.9));
    driven.after(120.0);
    assert!(flood_m3(&mut driven) < 0.05, "{}", flood_m3(&mut driven));
}

#[test]
fn a_winch_hauls_a_tow_in_and_stalls_at_its_pull() {
    let tug = ShipFile::built_in(BuiltInShip::Tug).settings;
    let winch = tug.winches[0];
    let mut trial = Trial::calm(&tug);
    let ends = [Cleat::Aboard(trial.id, winch.position_m), Cleat::Fixed(DVec3::new(-60.0, 1.5, 0.0))];
    let line = trial.world.tie(ends, Rope::new(70.0, 3e5)).unwrap();
    trial.ship().order("tow", Order::Length(40.0)).unwrap();
    trial.after(10.0);
    assert_close(trial.world.line_length_m(line).unwrap(), 70.0 - 10.0 * winch.speed_m_s, 1e-6, "taking in the slack");
    assert!(trial.after(60.0).position_m.x < -15.0 && trial.world.line_length_m(line) == Some(40.0));

    let ends = [Cleat::Aboard(trial.id, winch.position_m), Cleat::Fixed(trial.state().position_m + DVec3::X * 20.0)];
    let held_by = trial.world.tie([Cleat::Aboard(trial.id, DVec3::X * 8.0), ends[1]], Rope::new(12.0, 1e7)).unwrap();
    trial.ship().order("tow", Order::Length(1.0)).unwrap();
    trial.after(120.0);
    assert_close(trial.world.tension_n(line).unwrap(), winch.pull_n, 0.05, "stalled");
    assert!(trial.world.tension_n(held_by).is_some());
}

#[test]
fn a_bad_order_or_a_misplaced_fitting_is_named_and_absurd_power_stays_finite() {
    let mut settings = ShipFile::built_in(BuiltInShip::Tug).settings;
    let mut ship = Ship::new(&settings).unwrap();
    for (name, order, kind, named) in [
        ("prot", Order::Throttle(1.0), ErrorKind::UnknownId, "\"prot\"; give one of \"port\""),
        ("tow", Order::Throttle(1.0), ErrorKind::Invalid, "\"tow\" is a winch"),
        ("port", Order::Throttle(f64::NAN), ErrorKind::OutOfRange, "throttle"),
        ("deck", Order::Mass(1e6), ErrorKind::TooHeavy, "\"deck\""),
        ("deck", Order::MoveTo(DVec3::X * 100.0), ErrorKind::Invalid, "\"deck\" lies outside"),
    ] {
        let error = ship.order(name, order).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(named), "{error}");
    }
    assert_eq!(ship.laden_mass().0.mass_kg, settings.hull.mass().mass_kg);
    assert!(
        ship.set_autopilot(Some(Autopilot::heading(f64::NAN))).is_err() && FittingName::new(&"x".repeat(49)).is_err()
    );

    settings.propellers[0].position_m.y = 2.0;
    settings.fins[0].position_m.x = -800.0;
    let warnings = settings.warnings();
    assert!(warnings[0].contains("\"port\" is out of the water") && warnings[1].contains("\"port rudder\" is outside"));
    settings.tanks[0].position_m.y = 9.0;
    assert!(Ship::new(&settings).unwrap_err().to_string().contains("\"trim\" lies outside"));

    for (ship, rate_hz) in [BuiltInShip::Speedboat, BuiltInShip::Tug, BuiltInShip::Sloop].into_iter().zip(RATES_HZ) {
        let mut rocket = ShipFile::built_in(ship).settings;
        rocket.propellers[0].power_w = 1e9;
        let full = Controls::default().with_throttle(1.0).with_helm(0.3);
        let states = Trial::new(&rocket, &SeaSettings::default(), rate_hz, Berth::default()).ordered(full).watch(20.0);
        assert!(states.iter().all(|state| state.velocity_m_s.length() < 1e3), "{ship:?}");
    }
}

#[test]
fn a_ship_file_gives_every_new_fitting_in_the_model_s_own_axes() {
    let text = r#"
        version = 1
        hull = { prepared = "ship-v1.hull", up = "+z", bow = "-y", scale = 0.01 }
        outboard = [{ name = "a", position = [1.0, 6.0, 0.0], diameter = 0.4, power = 1e4, spool = 2.0, angle = 20.0 }]
        pod = [{ position = [-1.0, 5.0, 0.0], diameter = 0.4, power = 1e4, rate = 10.0, direction = [0.0, -1.0, 0.2] }]
        waterjet = [{ position = [0.0, 6.0, 0.9], diameter = 0.2, power = 1e4 }]
        thruster = [{ position = [0.0, -5.0, 0.4], diameter = 0.3, power = 1e3 }]
        plane = [{ name = "b", position = [0.0, 6.0, 0.5], area = 1.0, span = 2.0 }]
        tank = [{ position = [0.0, 0.0, 0.5], size = [1.0, 3.0, 0.5], fill = 0.5, pump = 0.1 }]
        cargo = [{ position = [0.0, 0.0, 2.5], size = [1.0, 1.0, 1.0], mass = 500.0 }]
        winch = [{ position = [0.0, 5.0, 2.0], speed = 0.5, pull = 1e4 }]
        compartment = [{ position = [0.0, 0.0, 1.0], size = [4.0, 12.0, 2.0], open = true, drain = 0.01 }]
    "#;
    let folder = format!("{}/tests/files", env!("CARGO_MANIFEST_DIR"));
    let settings = ShipFile::parse(text, &folder).unwrap().settings;
    let drives: Vec<Drive> = settings.propellers.iter().map(|propeller| propeller.drive).collect();
    assert_eq!(drives, [Drive::Outboard, Drive::Pod, Drive::Waterjet, Drive::Tunnel]);
    assert_eq!((settings.propellers[0].name, settings.propellers[0].spool_s), (name("a"), Some(2.0)));
    assert!(settings.propellers[1].direction.abs_diff_eq(DVec3::new(1.0, 0.2, 0.0), 1e-12));
    assert!(settings.fins[0].is_plane && settings.compartments[0].is_open && settings.winches[0].pull_n == 1e4);
    assert_eq!((settings.tanks[0].size_m, settings.cargo[0].mass_kg), (DVec3::new(3.0, 0.5, 1.0), 500.0));

    let aloft = ShipFile::parse(&text.replace("[1.0, 6.0, 0.0]", "[1.0, 6.0, 1.5]"), &folder).unwrap();
    assert!(aloft.prepared.warnings.iter().any(|warning| warning.contains("\"a\" is out of the water")));
    let overloaded = ShipFile::parse(&text.replace("500.0", "5e5"), &folder).unwrap_err();
    assert!(overloaded.kind() == ErrorKind::TooHeavy && overloaded.to_string().contains("cargo 1"), "{overloaded}");
}
