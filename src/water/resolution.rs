//! Chooses the smallest FFT size that holds a cascade to a given error.
//!
//! The error of interpolating one sinusoid is known in closed form, and the modes are independent, so the RMS error of
//! a map can be summed from its spectrum without building the map.

use std::f64::consts::TAU;

use crate::sea::{Cascade, Mode};

/// The smallest map that a cubic B-spline can read with an RMS error in height under `tolerance_m`, in all weathers.
/// Returns `None` if the whole cascade is lower than the tolerance, and can be left out.
pub(super) fn spline_map_size(cascade: &Cascade, tolerance_m: f64) -> Option<usize> {
    const SMALLER_SIZES: [usize; 4] = [16, 32, 64, 128];
    const MAX_SIZE: usize = 256;
    if is_within(cascade, tolerance_m, |_| 1.0) {
        return None;
    }
    let is_enough = |&size: &usize| is_within(cascade, tolerance_m, |mode| spline_error(mode, size));
    Some(SMALLER_SIZES.into_iter().find(is_enough).unwrap_or(MAX_SIZE))
}

/// The smallest map from 256 up that bilinear sampling can read with an RMS error in height under `tolerance_m`.
pub(super) fn bilinear_map_size(cascade: &Cascade, tolerance_m: f64) -> usize {
    const SMALLER_SIZES: [usize; 2] = [256, 512];
    const MAX_SIZE: usize = 1024;
    let is_enough = |&size: &usize| is_within(cascade, tolerance_m, |mode| bilinear_error(mode, size));
    SMALLER_SIZES.into_iter().find(is_enough).unwrap_or(MAX_SIZE)
}

/// The highest bin that a map holds, which is one under its Nyquist limit.
pub(super) fn max_bin(size: usize) -> i32 {
    size as i32 / 2 - 1
}

/// Whether the RMS error is under `tolerance_m` in every stage of the weather. `relative_error` gives the variance of a
/// mode's error, as a share of the mode's own variance.
fn is_within(cascade: &Cascade, tolerance_m: f64, relative_error: impl Fn(&Mode) -> f64) -> bool {
    cascade.stages().all(|stage| {
        let errors_m2 = cascade.modes_in_stage(stage).map(|(mode, variance_m2)| variance_m2 * relative_error(mode));
        errors_m2.sum::<f64>() <= tolerance_m * tolerance_m
    })
}

/// To a wave of f cycles a texel, a cubic B-spline adds an alias of 1 − f cycles along each axis. The alias is
/// (f / (1 − f))⁴ times as high as the wave. A wave that is too short for the map is lost altogether.
fn spline_error(mode: &Mode, size: usize) -> f64 {
    if mode.bin.abs().max_element() > max_bin(size) {
        return 1.0;
    }
    let cycles_per_texel = mode.bin.abs().as_dvec2() / size as f64;
    (cycles_per_texel / (1.0 - cycles_per_texel)).map(|ratio| ratio.powi(8)).element_sum()
}

/// Bilinear sampling of a wave of θ radians a texel has an RMS error of θ²/√120 of the wave's own RMS height.
fn bilinear_error(mode: &Mode, size: usize) -> f64 {
    let radians_per_texel = mode.bin.as_dvec2() * TAU / size as f64;
    radians_per_texel.length_squared().powi(2) / 120.0
}
