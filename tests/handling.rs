//! A fast boat keeps the speed and the turn rate that its handling sets, and stays upright. A boat left alone stops.

use std::sync::LazyLock;

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::Loading;
use deepswell::{Berth, BodyState, Controls, Fin, Propeller, SeaSettings, ShipSettings, Waves};

use crate::common::ships::{Trial, angles, small_hull};
use crate::common::{RATES_HZ, assert_close, greater};

/// A hard-chine runabout, 5.5 m long and of 900 kg.
static RUNABOUT: LazyLock<ShipSettings> = LazyLock::new(|| {
    let section = |(along, width): (f64, f64)| {
        let keel_m = 3.0 * (along - 0.1).max(0.0).powi(2);
        [(1.0, 0.0), (1.0, 1.1), (0.3 + 0.7 * keel_m, 1.0), (keel_m, 0.0)]
            .map(|(y_m, z_m)| DVec3::new(5.5 * along, y_m, z_m * width))
    };
    let sections = [(-0.5, 0.85), (-0.2, 1.0), (0.1, 0.95), (0.3, 0.65), (0.42, 0.3), (0.5, 0.02)].map(section);
    let sides =
        sections.windows(2).flat_map(|pair| (0..3).map(|i| [pair[0][i], pair[1][i], pair[1][i + 1], pair[0][i + 1]]));
    let half = sides.chain([sections[0], sections[5]]).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let whole = half.flat_map(|corners_m| [corners_m, corners_m.map(|corner_m| corner_m.with_z(-corner_m.z))]);
    let mut boat = small_hull(whole.collect(), Loading::Mass(900.0), DVec3::new(-0.7, 0.5, 0.0));
    boat.propellers = vec![Propeller::new(DVec3::new(-2.0, -0.65, 0.0), 0.3, 5e4)];
    boat.fins = vec![Fin::rudder(DVec3::new(-2.2, -0.65, 0.0), 0.08, 0.4)];
    boat
});

fn governed(top_m_s: f64, turn_deg_s: Option<f64>) -> ShipSettings {
    let mut boat = RUNABOUT.clone();
    (boat.handling.top_speed_m_s, boat.handling.turn_rate_rad_s) = (Some(top_m_s), turn_deg_s.map(f64::to_radians));
    boat
}

fn mean(states: &[BodyState], of: impl Fn(&BodyState) -> f64) -> f64 {
    states.iter().map(of).sum::<f64>() / states.len() as f64
}

fn greatest_tilt_deg(states: &[BodyState]) -> f64 {
    states
        .iter()
        .map(|state| (state.world_from_body * DVec3::Y).angle_between(DVec3::Y).to_degrees())
        .fold(0.0, greater)
}

#[test]
fn a_fast_boat_makes_its_top_speed_in_a_calm_and_in_waves() {
    let cases =
        [(18.0, 0.0, 0.0), (18.0, 0.5, 0.0), (18.0, 0.5, 2.0), (8.0, 1.0, 0.5), (30.0, 1.0, 3.0), (18.0, 2.0, 0.0)];
    for (index, (top_m_s, height_m, heading_rad)) in cases.into_iter().enumerate() {
        let water = if height_m > 0.0 {
            SeaSettings::new(Waves::height(height_m, 3.0 + 2.0 * height_m))
        } else {
            SeaSettings::calm()
        };
        let mut trial =
            Trial::new(&governed(top_m_s, None), &water, RATES_HZ[index % 3], Berth::default().heading(heading_rad))
                .ordered(Controls::default().with_throttle(1.0));
        let start = trial.state();
        let (gathering, running) = (trial.watch(12.0), trial.watch(20.0));
        let speed_m_s = mean(&running, |state| state.velocity_m_s.xz().length());
        let (rise_m, tilt_deg) =
            (mean(&running, |state| state.position_m.y) - start.position_m.y, greatest_tilt_deg(&running));
        println!("{top_m_s} m/s in Hs {height_m} m: {speed_m_s:.2} m/s, {rise_m:.2} m up, tilted up to {tilt_deg:.0}°");
        assert_close(speed_m_s, top_m_s, 0.05, &format!("speed in Hs {height_m} m"));
        assert!(greatest_tilt_deg(&gathering).max(tilt_deg) < 45.0);
        if height_m == 0.0 {
            assert!(mean(&running, |state| angles(state).y) > 0.0, "it runs bow up");
            assert!(rise_m > 0.0 && mean(&running, |state| angles(state).z.abs() + angles(state).x.abs()) < 0.05);
        }
    }
}

#[test]
fn no_turn_rate_capsizes_a_fast_boat() {
    let cases = [
        (20.0, Some(30.0)),
        (20.0, None),
        (40.0, Some(120.0)),
        (8.0, Some(90.0)),
        (3.0, Some(180.0)),
        (12.0, Some(5.0)),
    ];
    for (index, (top_m_s, turn_deg_s)) in cases.into_iter().enumerate() {
        for water in [SeaSettings::calm(), SeaSettings::new(Waves::height(0.5, 4.0))] {
            let mut trial = Trial::new(&governed(top_m_s, turn_deg_s), &water, RATES_HZ[index % 3], Berth::default());
            for (throttle, helm) in [(1.0, 0.0), (1.0, -1.0), (1.0, 1.0), (0.0, 1.0), (-1.0, -1.0)] {
                trial.ship().set_controls(Controls::default().with_throttle(throttle).with_helm(helm)).unwrap();
                let (entering, turning) = (trial.watch(6.0), trial.watch(4.0));
                let tilt_deg = greatest_tilt_deg(&entering).max(greatest_tilt_deg(&turning));
                let rate_deg_s = mean(&turning, |state| -state.angular_velocity_rad_s.y.to_degrees());
                let speed_m_s = mean(&turning, |state| state.velocity_m_s.xz().length());
                let case = format!("{top_m_s} m/s, {turn_deg_s:?}°/s, throttle {throttle}, helm {helm}");
                println!("{case}: {speed_m_s:.1} m/s, {rate_deg_s:.1}°/s, tilted up to {tilt_deg:.0}°");
                assert!(tilt_deg < 40.0, "{case}: {tilt_deg}°");
                assert!(speed_m_s < 1.15 * top_m_s, "{case}: {speed_m_s} m/s");
                if let Some(turn_deg_s) = turn_deg_s.filter(|_| throttle > 0.0 && helm != 0.0) {
                    assert_close(rate_deg_s, helm * turn_deg_s, 0.1, &case);
                    assert_close(speed_m_s, top_m_s, 0.1, &case);
                }
            }
        }
    }
}

#[test]
fn with_nothing_driving_it_a_boat_s_drift_and_spin_die_out() {
    let bare = ShipSettings::new(RUNABOUT.hull.clone());
    let mut trial = Trial::new(
        &bare,
        &SeaSettings::calm().with_air(DVec2::ZERO),
        30.0,
        Berth::default().dropped_from(0.3).heeled(0.26),
    );
    let spun = trial.state().with_velocities(DVec3::new(0.2, 0.0, 0.5), DVec3::Y * 0.5);
    trial.world.set_state(trial.id, spun).unwrap();
    let (before, after) = (trial.after(350.0), trial.after(50.0));
    let (moved_m, turned_rad) =
        (before.position_m.distance(after.position_m), before.world_from_body.angle_between(after.world_from_body));
    assert!(moved_m < 0.05 && turned_rad < 0.2_f64.to_radians(), "{moved_m} m and {turned_rad} rad in the last 50 s");
}
