//! Chooses the smallest map that holds a cascade well enough.

use crate::sea::{Cascade, Mode};

const SIZES: [usize; 5] = [16, 32, 64, 128, 256];

/// The smallest map whose RMS error in height is under `tolerance_m` in all weathers, or `None` if the whole cascade is.
pub(super) fn size_for(cascade: &Cascade, tolerance_m: f64) -> Option<usize> {
    if is_within(cascade, tolerance_m, |_| 1.0) {
        return None;
    }
    let enough = SIZES.into_iter().find(|&size| is_within(cascade, tolerance_m, |mode| squared_error(mode, size)));
    enough.or(SIZES.last().copied())
}

/// Whether losing a share of each mode's variance leaves an RMS error under `tolerance_m`.
pub(super) fn is_within(cascade: &Cascade, tolerance_m: f64, lost: impl Fn(&Mode) -> f64) -> bool {
    let error_m2 = |stage| cascade.in_stage(stage).map(|(mode, variance_m2)| variance_m2 * lost(mode)).sum::<f64>();
    cascade.stages().all(|stage| error_m2(stage) <= tolerance_m * tolerance_m)
}

/// The highest bin that a map holds.
pub(super) fn reach_of(size: usize) -> i32 {
    size as i32 / 2 - 1
}

/// A mode's error variance over its own. A B-spline adds to a wave of f cycles a texel an alias of 1 − f cycles,
/// (f / (1 − f))⁴ as high, on each axis.
fn squared_error(mode: &Mode, size: usize) -> f64 {
    if mode.bin.abs().max_element() > reach_of(size) {
        return 1.0;
    }
    let cycles = mode.bin.abs().as_dvec2() / size as f64;
    (cycles / (1.0 - cycles)).to_array().iter().map(|ratio| ratio.powi(8)).sum()
}
