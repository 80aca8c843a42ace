//! `deepswell trial`, and the flags that put a ship under way in `float` and `rao`.

use deepswell::glam::DVec2;

use super::{column, sampled_heights_m};
use crate::common::assert_close;
use crate::common::shell::Shell;

#[test]
fn trial_gives_the_top_speed_that_float_reaches_and_plots_every_trial() {
    let shell = Shell::new();
    let report = shell.json("trial speedboat --json --plot trials.svg");
    let run = shell.succeeds("float speedboat --wind 0 --throttle 1 --seconds 40");
    assert_close(report["top_speed"].as_f64().unwrap(), *column(&run, 7).last().unwrap(), 0.01, "top speed");

    let last = &report["resistance"][15];
    let [speed, resistance, power] = ["speed", "resistance", "power"].map(|key| last[key].as_f64().unwrap());
    assert_close(power, speed * resistance, 1e-9, "effective power");
    assert!(report["turning_circle"]["tactical_diameter"].as_f64() > report["length"].as_f64());
    assert!(report["crash_stop"]["time"].is_f64() && report["zig_zags"][0]["overshoots"][1].is_f64());
    let svg = String::from_utf8(shell.read("trials.svg")).unwrap();
    assert!(
        ["Resistance", "Turning circle", "Zig-zag"].iter().all(|title| svg.contains(title)) && !svg.contains("NaN")
    );
}

#[test]
fn float_holds_a_heading_and_gives_the_wave_at_the_ship() {
    let (shell, sea) = (Shell::new(), "--hs 1 --tp 6");
    let run = shell.succeeds(&format!("float tug {sea} --throttle 0.7 --heading 60 --seconds 60 --rate 30"));
    let [x_m, z_m, yaw_deg, wave_m] = [1, 3, 6, 10].map(|index| *column(&run, index).last().unwrap());
    assert!((yaw_deg + 60.0).abs() < 4.0, "{yaw_deg}°");
    assert!((sampled_heights_m(&shell, sea, &[DVec2::new(x_m, z_m)], 60.0)[0] - wave_m).abs() < 1e-6);
    shell.fails("float tug --seconds 1 --heading 60 --helm 1", "--helm");
}

#[test]
fn rao_under_way_meets_the_waves_at_another_frequency() {
    let shell = Shell::new();
    let heave = |speed_m_s: f64| {
        column(&shell.succeeds(&format!("rao tug --heading 180 --wavelengths 35 --speed {speed_m_s}")), 1)[0]
    };
    // The encounter frequency rises toward the tug's own.
    assert!(heave(4.0) > 1.15 * heave(0.0));
}
