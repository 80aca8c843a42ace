//! `deepswell hull`, against a box-shaped barge whose hydrostatics have closed forms.

use crate::common::assert_close;
use crate::common::shell::Shell;

#[test]
fn hull_reports_how_a_model_floats() {
    // The barge is 20 m by 8 m and draws 2.5 m. Its GM is BM = B² / 12T, less the centre of mass's height above B.
    const GM_M: f64 = 64.0 / 30.0 - 0.25;

    let shell = Shell::new();
    shell.write("barge.obj", include_str!("../reference/barge.obj"));
    let command = "hull barge.obj --up -y --bow -x --waterline -0.5 --com -0,0.5,0 --gyration 2.8,5,5.2 --panels 200";
    let report = shell.json(&format!("{command} --json --plot gz.svg"));
    let figure = |name: &str| report[name].as_f64().unwrap();
    for (name, expected) in
        [("mass", 410_000.0), ("volume", 400.0), ("waterplane_area", 160.0), ("gm_transverse", GM_M)]
    {
        assert_close(figure(name), expected, 0.005, name);
    }
    for name in ["gm_longitudinal", "period_heave", "period_pitch", "period_roll"] {
        assert!(figure(name) > 3.0, "{name}");
    }
    assert_eq!(report["repairs"].as_array().map(Vec::len), Some(0));

    // Each point of the GZ curve is [heel, righting arm], in steps of 5°.
    let gz = &report["gz"];
    assert_eq!(gz[36][0].as_f64(), Some(180.0));
    assert_close(gz[1][1].as_f64().unwrap(), GM_M * 5_f64.to_radians().sin(), 0.01, "the righting arm at 5°");
    assert!(shell.read("gz.svg").starts_with(b"<svg"));
    assert!(shell.succeeds(command).contains("period_roll"));
}

#[test]
fn hull_refuses_impossible_flags_and_missing_files() {
    let shell = Shell::new();
    shell.write("barge.obj", include_str!("../reference/barge.obj"));
    shell.fails("hull barge.obj --mass 1e6", "barge.obj: 1000.0 t is more than this hull can float");
    shell.fails("hull barge.obj --mass 1 --waterline 0", "--waterline");
    shell.fails("hull barge.obj --com 1,2", "three numbers");
    shell.fails("hull nowhere.stl", "cannot read it");
}
