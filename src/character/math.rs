//! Small helpers for directions, angles, boxes and smoothing.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

/// The four horizontal axis directions.
pub(super) const HORIZONTAL_AXES: [DVec3; 4] = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];

/// Turns an (x, z) pair into the vector (x, 0, z).
pub(crate) fn horizontal(xz: DVec2) -> DVec3 {
    DVec3::new(xz.x, 0.0, xz.y)
}

/// Adds or removes whole turns, to bring an angle into the range from −π to π.
pub(crate) fn wrap_angle(angle_rad: f64) -> f64 {
    angle_rad - TAU * (angle_rad / TAU).round()
}

/// Whether a point is in an axis-aligned box, which is given as its minimum and maximum corners.
pub(super) fn box_contains(bounds_m: [DVec3; 2], point_m: DVec3) -> bool {
    let [min_m, max_m] = bounds_m;
    point_m.cmpge(min_m).all() && point_m.cmple(max_m).all()
}

/// Whether two axis-aligned boxes overlap or touch. Each is given as its minimum and maximum corners.
pub(super) fn boxes_overlap(first_m: [DVec3; 2], second_m: [DVec3; 2]) -> bool {
    let [first_min_m, first_max_m] = first_m;
    let [second_min_m, second_max_m] = second_m;
    first_min_m.cmple(second_max_m).all() && first_max_m.cmpge(second_min_m).all()
}

/// The share of the way to its target that a smoothed value moves in one step: k Δt / (1 + k Δt).
///
/// This is the backward Euler step of dx/dt = k (target − x), so the value never overshoots, however long the step is.
pub(super) fn smoothing_share(rate_per_s: f64, seconds: f64) -> f64 {
    rate_per_s * seconds / (1.0 + rate_per_s * seconds)
}
