//! `deepswell sea`, and the sea's flags.

use crate::common::assert_close;
use crate::common::shell::Shell;

fn hs_m(shell: &Shell, flags: &str) -> f64 {
    shell.json(&format!("sea --json {flags}"))["hs"].as_f64().unwrap()
}

#[test]
fn sea_gives_the_reference_figures_for_each_way_of_asking() {
    const FIGURES: [&str; 4] = ["hs", "tp", "tm01", "tm02"];
    let shell = Shell::new();
    let cases = [
        ("--hs 3 --tp 8", [3.0, 7.991, 6.676, 6.231]),
        ("--hs 1.5 --tp 12 --gamma 7 --from -40 --seed 9", [1.5, 11.968, 10.530, 9.949]),
        ("--spectrum pm --hs 2 --tp 7 --size 1024", [2.0, 7.0, 5.405, 4.989]),
        ("--spectrum phillips --hs 2 --tp 7", [2.0, 7.0, 5.405, 4.989]),
        ("--wind 20 --fetch 200000 --chop 0", [5.816, 9.877, 8.255, 7.701]),
        ("--spectrum tma --wind 15 --fetch 1e5 --depth 5", [1.641, 7.049, 4.878, 4.396]),
        ("--spectrum regular --hs 2 --tp 9", [2.0 * 2_f64.sqrt(), 9.0, 9.0, 9.0]),
        ("--wind 0", [0.0; 4]),
    ];
    for (flags, expected) in cases {
        let report = shell.json(&format!("sea --json {flags}"));
        for (name, expected) in FIGURES.into_iter().zip(expected) {
            assert_close(report[name].as_f64().unwrap(), expected, 0.01, &format!("{name} of {flags}"));
        }
    }
}

#[test]
fn flags_change_a_scene_and_go_before_or_after_the_command() {
    let shell = Shell::new();
    // Wave systems add in energy, so heights of 3 m and 4 m make 5 m.
    shell.write("bay.toml", "version = 1\n[sea]\nbeaufort = 8\n[[sea.swell]]\nhs = 4\ntp = 14");
    assert_close(hs_m(&shell, "--scene bay.toml --hs 3 --tp 7"), 5.0, 0.005, "Hs");
    assert_close(hs_m(&shell, "--wind 0 --swell 3,12,-90 --swell 4,15,0"), 5.0, 0.005, "Hs");

    assert_eq!(shell.succeeds("--beaufort 7 sea"), shell.succeeds("sea --beaufort 7"));
    // With no command it takes the viewer's flags, and gets as far as finding no display.
    shell.fails("--quality high", "--screenshot");
}

#[test]
fn sea_plots_its_spectrum_even_when_flat() {
    let shell = Shell::new();
    for flags in ["", "--wind 0", "--spectrum regular --hs 1 --tp 5"] {
        shell.succeeds(&format!("sea --plot spectrum.svg {flags}"));
        let svg = String::from_utf8(shell.read("spectrum.svg")).unwrap();
        assert!(svg.contains("frequency (Hz)") && svg.contains("<polyline") && !svg.contains("NaN"), "{flags}");
    }
}

#[test]
fn the_spectrum_s_table_holds_the_sea_s_variance() {
    let report = Shell::new().json("sea --json --hs 3 --tp 8");
    let row = |row: &serde_json::Value| (row["frequency"].as_f64().unwrap(), row["density"].as_f64().unwrap());
    let rows: Vec<(f64, f64)> = report["spectrum"].as_array().unwrap().iter().map(row).collect();
    let variance_m2: f64 = rows.windows(2).map(|pair| (pair[1].0 - pair[0].0) * pair[0].1.midpoint(pair[1].1)).sum();
    assert_close(4.0 * variance_m2.sqrt(), 3.0, 0.02, "Hs");
}
