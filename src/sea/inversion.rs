//! How the evaluators find which water is at a position.
//!
//! Chop moves the water from a *source* to `source + shift(source)`. A query solves for the source by iteration. Every
//! evaluator takes the same path, so where the surface folds and there are several answers, they find the same one.

use super::Steepness;

/// Plain fixed-point steps do for a sea whose strain is under this share of its limit.
const GENTLE_SHARE: f64 = 0.45;

/// In a steeper sea plain steps swing from side to side in troughs, and crawl at crests. Polyak's heavy-ball method
/// cures both: it takes this share of the plain step, and adds this share of its own last move.
const RELAXATION: f64 = 0.8;
const MOMENTUM: f64 = 0.3;
/// What a sea at its limit needs besides, to get across the crests that only just fold.
const EXTRA_MOMENTUM_AT_THE_LIMIT: f64 = 0.22;
const EXTRA_STEPS_AT_THE_LIMIT: f64 = 30.0;

/// An iteration on the estimate of a shift: `next = found·weights[0] + estimate·weights[1] + previous·weights[2]`, where
/// `found` is the shift at the source that the estimate gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inversion {
    pub steps: u32,
    pub weights: [f32; 3],
}

impl Inversion {
    /// One that leaves an RMS error in height of half `tolerance_m`, in a sea this steep.
    pub fn new(steepness: &Steepness, tolerance_m: f64) -> Self {
        let first_error_m = steepness.shift_m * steepness.slope;
        let reduction = first_error_m / (0.5 * tolerance_m);
        if steepness.share_of_limit < GENTLE_SHARE {
            return Self { steps: plain_steps(reduction, steepness.strain), weights: [1.0, 0.0, 0.0] };
        }
        // Folds become common only near the limit.
        let folding = ((steepness.share_of_limit - GENTLE_SHARE) / (1.0 - GENTLE_SHARE)).powi(3);
        let momentum = MOMENTUM + EXTRA_MOMENTUM_AT_THE_LIMIT * folding;
        // Away from folds, each step multiplies the error by the square root of the momentum.
        let usual_steps = (reduction.ln() / -momentum.sqrt().ln()).max(1.0);
        Self {
            steps: (usual_steps + EXTRA_STEPS_AT_THE_LIMIT * folding).ceil() as u32,
            weights: [RELAXATION, 1.0 - RELAXATION + momentum, -momentum].map(|weight| weight as f32),
        }
    }
}

/// How many steps of `source ← position − shift(source)` divide the error by `reduction`.
///
/// Each step multiplies the error by the local strain. Steep places converge last and so dominate what is left, which
/// makes the rate worse than the RMS strain, and worse with each step.
fn plain_steps(reduction: f64, strain: f64) -> u32 {
    const MOST: u32 = 24;
    let (mut left, mut steps) = (reduction, 0);
    while left > 1.0 && steps < MOST {
        steps += 1;
        left *= strain * (0.6 + 0.25 * f64::from(steps)).min(2.0);
    }
    steps
}
