//! Looks at a finished hull for signs that its settings are wrong, such as a high centre of mass or a wrong axis.
//!
//! The thresholds are rules of thumb. A hull that passes one still floats, and only gets a warning.

use glam::DVec3;

use crate::{Hull, Hydrostatics};

const MAX_LIST_DEG: f64 = 2.0;
const MAX_TRIM_DEG: f64 = 5.0;
/// No real ship is longer than this, so a longer model is probably not in metres.
const MAX_LENGTH_M: f64 = 500.0;
/// A hull whose depth or beam is this many times its other two dimensions probably has a wrong axis.
const WRONG_AXIS_RATIO: f64 = 1.5;
/// A hull is probably on its side if its length and its depth are over these multiples of its beam.
const ON_SIDE_LENGTH_OVER_BEAM: f64 = 2.0;
const ON_SIDE_DEPTH_OVER_BEAM: f64 = 1.4;

/// One line for each sign of a wrong setting, with its remedy.
pub(super) fn for_hull(hull: &Hull) -> Vec<String> {
    [about_stability(&hull.hydrostatics()), about_proportions(hull.size_m())].concat()
}

fn about_stability(upright: &Hydrostatics) -> Vec<String> {
    let gm_m = upright.gm_transverse_m.min(upright.gm_longitudinal_m);
    // The hull lists until its righting arm is zero, which at small angles is where tan(list) = −GZ / GM.
    let list_deg = (-upright.righting_arm_m() / upright.gm_transverse_m).atan().to_degrees();
    let trim_deg = upright.trim_rad.to_degrees();

    let mut warnings = Vec::new();
    if gm_m <= 0.0 {
        warnings.push(format!("it will capsize: its metacentric height is {gm_m:.3} m; lower the centre of mass"));
    }
    if gm_m > 0.0 && list_deg.abs() > MAX_LIST_DEG {
        warnings.push(format!("it will list by about {list_deg:.0}°; centre its mass"));
    }
    if trim_deg.abs() > MAX_TRIM_DEG {
        warnings.push(format!("it trims by {trim_deg:.0}°; move the centre of mass along the hull"));
    }
    warnings
}

fn about_proportions(size_m: DVec3) -> Vec<String> {
    let DVec3 { x: length_m, y: depth_m, z: beam_m } = size_m;
    let longest_m = size_m.max_element();

    let mut warnings = Vec::new();
    if longest_m > MAX_LENGTH_M {
        warnings.push(format!("it is {longest_m:.0} m long; if the file is in centimetres, give a scale of 0.01"));
    }
    if depth_m > WRONG_AXIS_RATIO * length_m.max(beam_m) {
        warnings.push(format!("it is {depth_m:.2} m tall and only {length_m:.2} m long; check the up axis"));
    }
    if beam_m > WRONG_AXIS_RATIO * length_m.max(depth_m) {
        warnings.push(format!("it is {beam_m:.2} m wide and only {length_m:.2} m long; check the bow axis"));
    }
    let is_slender = length_m > ON_SIDE_LENGTH_OVER_BEAM * beam_m;
    if is_slender && depth_m > ON_SIDE_DEPTH_OVER_BEAM * beam_m && depth_m <= length_m {
        warnings.push(format!(
            "it is {depth_m:.2} m tall and only {beam_m:.2} m wide, as if on its side; check the up axis"
        ));
    }
    warnings
}
