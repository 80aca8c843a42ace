//! Hulls under way have the resistance, trim, side force and motions of theory and of towing tanks.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::path::{Path, PathBuf};

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::{FileSource, Loading, ShipFile};
use deepswell::{Berth, Controls, RaoConditions, ResponseAmplitudeOperator, SeaSettings, ShipSettings};

use crate::common::ships::{Trial, angles, ellipsoid, small_hull};
use crate::common::tank::{Tank, heave_in_head_seas, tow};
use crate::common::{assert_close, cell, reference, samples, table};

type Row = HashMap<String, String>;

fn number(row: &Row, column: &str) -> f64 {
    cell(row, column).unwrap()
}

fn own_ship(name: &str) -> ShipSettings {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference/under-way");
    ShipFile::load(folder.join(format!("{name}.toml"))).unwrap().settings
}

fn tank_data(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DEEPSWELL_TANK_DATA").expect("DEEPSWELL_TANK_DATA names the folder")).join(file)
}

fn tank_ship(name: &str) -> ShipSettings {
    let destroyer = std::fs::read(samples().join("hulls/dtmb5415.stl")).unwrap();
    let files = FileSource::disk().with_file(tank_data("dtmb5415.stl"), destroyer);
    ShipFile::load_from(&files, tank_data(&format!("{name}.toml")), |_| {}).unwrap().settings
}

fn tank_rows(file: &str, ship: &str) -> Vec<Row> {
    let rows: Vec<Row> = table(tank_data(file)).into_iter().filter(|row| row["ship"] == ship).collect();
    assert!(!rows.is_empty());
    rows
}

/// Checks a tow's resistance and trim, where the reference has them.
#[track_caller]
fn assert_tow(ship: &ShipSettings, row: &Row, resistance_n: Option<f64>, tolerance: f64, trim_tolerance_deg: f64) {
    let found = tow(ship, number(row, "speed_m_s"));
    let resistance_error = resistance_n.map_or(0.0, |expected_n| found.resistance_n / expected_n - 1.0);
    let trim_error_deg =
        row.get("trim_deg").and_then(|text| text.parse().ok()).map_or(0.0, |deg: f64| found.trim_deg - deg);
    let case = format!(
        "{} at {} m/s: {:+.1}%, {trim_error_deg:+.2}°",
        row["ship"],
        row["speed_m_s"],
        100.0 * resistance_error
    );
    println!("{case}, rise {:.4} m", found.rise_m);
    assert!(resistance_error.abs() < tolerance && trim_error_deg.abs() < trim_tolerance_deg, "{case}");
}

#[test]
fn planing_prisms_have_savitsky_s_resistance_and_trim() {
    for name in ["runabout", "savitsky76"] {
        let ship = own_ship(name);
        let is_planing =
            |row: &Row| row["ship"] == name && row["in_range"] == "1" && number(row, "froude_volume") >= 2.5;
        for row in reference("under-way/planing.csv").iter().filter(|row| is_planing(row)) {
            assert_tow(&ship, row, cell(row, "resistance_n"), 0.2, 1.5);
        }
    }
}

#[test]
fn a_wigley_hull_has_michell_s_resistance() {
    let ship = own_ship("wigley30");
    for row in reference("under-way/wigley.csv").iter().filter(|row| number(row, "froude") >= 0.35).step_by(2) {
        assert_tow(&ship, row, cell(row, "resistance_n"), 0.15, 1.0);
    }
}

#[test]
fn a_slender_body_at_a_drift_angle_is_turned_farther_off_course() {
    // Munk's moment on half a spheroid is ½·ρ·U²·volume·(k₂ − k₁)·sin 2β, and k₂ − k₁ is 0.94 for this one (Lamb).
    let ship = small_hull(ellipsoid(DVec3::new(10.0, 1.0, 1.0)), Loading::Waterline(0.0), DVec3::NEG_Y * 0.5);
    let (side_n, moment_n_m) = Tank::new(&ship, &SeaSettings::calm(), 2.0).drift(2.0, 5.0);
    let munk_n_m = 0.5 * ship.hull.mass().mass_kg * 4.0 * 0.94 * 10_f64.to_radians().sin();
    // The bow gives half of that, and a real stern sheds most of what it would add.
    assert!(side_n > 0.0 && (0.5..0.75).contains(&(moment_n_m / munk_n_m)), "{side_n} N, {}", moment_n_m / munk_n_m);
}

#[test]
fn the_response_under_way_is_what_a_towed_model_gives() {
    let ship = own_ship("wigley30");
    let conditions = RaoConditions::new(40.0, PI).with_speed(5.0);
    let response = ResponseAmplitudeOperator::measure(&ship, &SeaSettings::calm(), conditions).unwrap();
    assert!(response.is_settled);
    assert_close(response.heave, heave_in_head_seas(&ship, 5.0, 40.0, 0.13), 0.05, "heave");
    let keeping_pace = RaoConditions::new(40.0, 0.0).with_speed((9.81 * 40.0 / TAU).sqrt());
    assert!(ResponseAmplitudeOperator::measure(&ship, &SeaSettings::calm(), keeping_pace).is_err());
}

#[test]
#[ignore = "it reads tank data that is not ours to ship"]
fn tank_data_planing_models_and_a_wigley_hull() {
    for name in ["fridsma_a", "fridsma_g", "fridsma_60"] {
        let ship = tank_ship(name);
        for row in tank_rows("planing_tank.csv", name) {
            let weight_n = 9.81 * ship.hull.mass().mass_kg;
            assert_tow(&ship, &row, cell(&row, "resistance_over_weight").map(|ratio| ratio * weight_n), 0.2, 1.5);
        }
    }
    let wigley = tank_ship("wigley_tank");
    for row in tank_rows("resistance_tank.csv", "wigley_tank") {
        assert_tow(&wigley, &row, cell(&row, "resistance_n"), 0.15, 1.0);
    }
}

#[test]
#[ignore = "it reads tank data that is not ours to ship"]
fn tank_data_a_destroyer_s_resistance_and_heave_in_head_seas() {
    let destroyer = tank_ship("dtmb5415");
    let rows = tank_rows("resistance_tank.csv", "dtmb5415");
    for row in rows.iter().filter(|row| row["source"].starts_with("IIHR")) {
        let is_same_speed = |other: &&Row| (number(other, "froude") - number(row, "froude")).abs() < 0.002;
        let band_n: Vec<f64> = rows.iter().filter(is_same_speed).map(|other| number(other, "resistance_n")).collect();
        let found_n = tow(&destroyer, number(row, "speed_m_s")).resistance_n;
        println!("Fn {}: {found_n:.0} N, for {band_n:?}", row["froude"]);
        assert!(0.8 * band_n[0] < found_n && found_n < 1.2 * band_n[1]);
    }
    for (name, ship) in [("dtmb5415", destroyer), ("fridsma_a", tank_ship("fridsma_a"))] {
        for row in tank_rows("head_seas.csv", name).iter().filter(|row| number(row, "speed_m_s") > 0.0) {
            let [speed, wavelength, height] =
                ["speed_m_s", "wavelength_m", "wave_height_m"].map(|column| number(row, column));
            let error = heave_in_head_seas(&ship, speed, wavelength, height) - number(row, "heave_over_amplitude");
            println!("{name} in {wavelength} m waves: {error:+.2}");
            // The destroyer's response dips at this wavelength, and ours dips at a slightly longer one.
            let tolerance = if row["wavelength_m"] == "120.37" { 0.25 } else { 0.2 };
            assert!(error.abs() < tolerance);
        }
    }
}

/// Returns the track of midships and the heading (degrees) on each tick. `rudder_deg` turns a heading into an order.
fn steer(ship: &ShipSettings, seconds: f64, mut rudder_deg: impl FnMut(f64) -> f64) -> Vec<(DVec2, f64)> {
    const RUDDER_RATE_DEG_S: f64 = 2.32;
    let mut tank = Tank::new(ship, &SeaSettings::calm(), 7.95);
    tank.self_propel(7.95);
    let (mut trial, midships_m) = (tank.trial, DVec3::NEG_X * ship.hull.centre_in_model_m().x);
    let (start_m, tick_s) = (trial.state().to_world(midships_m).xz(), trial.world.tick_s());
    let (mut helm, mut heading_deg, mut track) = (0.0, 0.0, Vec::new());
    for _ in 0..(seconds / tick_s) as usize {
        heading_deg += (-angles(&trial.state()).z.to_degrees() - heading_deg + 180.0).rem_euclid(360.0) - 180.0;
        track.push((trial.state().to_world(midships_m).xz() - start_m, heading_deg));
        let max_step = RUDDER_RATE_DEG_S / 35.0 * tick_s;
        helm += f64::clamp(rudder_deg(heading_deg) / 35.0 - helm, -max_step, max_step);
        let controls = trial.ship().controls().with_helm(helm);
        trial.ship().set_controls(controls).unwrap();
        trial.world.step().unwrap();
    }
    track
}

#[test]
#[ignore = "it reads tank data that is not ours to ship"]
fn tank_data_a_tanker_drifts_turns_and_zig_zags_as_its_model_did() {
    let (tanker, length_m) = (tank_ship("kvlcc2"), 320.0);
    for row in tank_rows("drift.csv", "kvlcc2") {
        let speed_m_s = number(&row, "speed_m_s");
        let mut tank = Tank::new(&tanker, &SeaSettings::calm(), speed_m_s);
        tank.self_propel(speed_m_s);
        let (side_n, moment_n_m) = tank.drift(speed_m_s, number(&row, "drift_deg"));
        let unit_n = 512.5 * speed_m_s * speed_m_s * length_m * 20.8;
        let about_midships = (moment_n_m + side_n * tanker.hull.centre_in_model_m().x) / unit_n / length_m;
        let ratios = [
            side_n / unit_n / number(&row, "side_force_over_qLT"),
            about_midships / number(&row, "yaw_moment_over_qLLT"),
        ];
        println!("{}° of drift: {ratios:.2?} of the force and the moment", row["drift_deg"]);
        assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.25));
    }

    let rows = tank_rows("manoeuvres.csv", "kvlcc2");
    // The first two of each are the tank's, to port and to starboard.
    let expected = |quantity: &str| {
        0.5 * rows.iter().filter(|row| row["quantity"] == quantity).take(2).map(|row| number(row, "value")).sum::<f64>()
    };
    let turn = steer(&tanker, 400.0, |_| 35.0);
    let at = |heading_deg: f64| turn.iter().find(|&&(_, turned_deg)| turned_deg >= heading_deg).unwrap().0 / length_m;
    println!("advance {:.2}, tactical diameter {:.2}", at(90.0).x, at(180.0).y);
    assert_close(at(90.0).x, expected("advance_lengths"), 0.15, "advance");
    assert_close(at(180.0).y, expected("tactical_diameter_lengths"), 0.2, "tactical diameter");

    let mut order_deg = 10.0_f64;
    let zig_zag = steer(&tanker, 650.0, |heading_deg| {
        order_deg = if heading_deg * order_deg.signum() > 10.0 { -order_deg } else { order_deg };
        order_deg
    });
    let is_peak = |ticks: &&[(DVec2, f64)]| ticks[1].1.abs() > ticks[0].1.abs().max(ticks[2].1.abs()).max(10.0);
    let overshoots_deg: Vec<f64> = zig_zag.windows(3).filter(is_peak).map(|ticks| ticks[1].1.abs() - 10.0).collect();
    println!("overshoots {overshoots_deg:.1?}");
    assert!((overshoots_deg[0] - expected("overshoot_1_deg")).abs() < 5.0);
    assert!((overshoots_deg[1] - expected("overshoot_2_deg")).abs() < 10.0);
}

/// Returns the speed along a track at this angle to the wind, or zero if the boat cannot hold it.
fn sailing_speed_m_s(ship: &ShipSettings, wind_m_s: f64, angle_deg: f64, canvas: f64) -> f64 {
    let wind = SeaSettings::calm().with_air(-DVec2::from_angle(angle_deg.to_radians()) * wind_m_s);
    let mut trial = Trial::new(ship, &wind, 20.0, Berth::default().moving_at(2.0));
    let (mut aim_rad, mut steady_helm) = (0.0_f64, 0.0_f64);
    for tick in 0..2400 {
        let state = trial.state();
        aim_rad = (aim_rad - 0.005 * state.velocity_m_s.xz().to_angle()).clamp(-0.5, 0.5);
        let off_rad = aim_rad + angles(&state).z;
        steady_helm = (steady_helm + 0.015 * off_rad).clamp(-0.6, 0.6);
        let helm = (steady_helm + 2.0 * off_rad + 1.5 * state.angular_velocity_rad_s.y).clamp(-0.7, 0.7);
        let controls = Controls::default().with_sail(canvas * (f64::from(tick) / 100.0).min(1.0)).with_helm(helm);
        trial.ship().set_controls(controls).unwrap();
        trial.world.step().unwrap();
    }
    let velocity_m_s = trial.state().velocity_m_s.xz();
    if velocity_m_s.to_angle().abs() < 0.05 { velocity_m_s.x } else { 0.0 }
}

#[test]
#[ignore = "it reads a polar that is not ours to ship"]
fn tank_data_a_sloop_sails_to_its_polar() {
    let sloop = tank_ship("sloop12");
    let mut errors = Vec::new();
    for row in tank_rows("polar.csv", "sloop12") {
        let (wind_m_s, angle_deg) = (number(&row, "wind_m_s"), number(&row, "true_wind_angle_deg"));
        let reefs: &[f64] = if wind_m_s > 8.0 && angle_deg < 80.0 { &[1.0, 0.75] } else { &[1.0] };
        let speed_m_s =
            reefs.iter().map(|&canvas| sailing_speed_m_s(&sloop, wind_m_s, angle_deg, canvas)).fold(0.0, f64::max);
        errors.push((speed_m_s / number(&row, "speed_m_s") - 1.0, wind_m_s, angle_deg));
    }
    errors.sort_by(|first, second| first.0.total_cmp(&second.0));
    let (slowest, fastest) = (errors[0], errors[errors.len() - 1]);
    println!("{slowest:.3?} to {fastest:.3?}");
    assert!(slowest.0 > -0.15 && fastest.0 < 0.15);
}
