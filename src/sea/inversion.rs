//! Plans the fixed-point iteration that inverts the horizontal displacement.
//!
//! Waves move the water from its *rest position* r to r + shift(r). A query gives a position p and must find the water
//! that is there now, so it solves shift = shift(p − shift) by iteration. Every evaluator takes the same steps with the
//! same weights. So where the surface folds and there are several answers, they all find the same one.
//!
//! Plain steps are enough for a gentle sea. In a steep one they oscillate in the troughs and converge slowly at the
//! crests. Polyak's heavy-ball method, which gives the steps momentum, cures both.

use super::Steepness;

/// Plain steps are used in a sea whose strain is under this share of its limit.
const MAX_SHARE_FOR_PLAIN_STEPS: f64 = 0.45;
const MAX_PLAIN_STEPS: u32 = 24;

/// A heavy-ball step takes this share of the plain step, and adds this share of its own last move.
const RELAXATION: f64 = 0.8;
const MOMENTUM: f64 = 0.3;

/// A sea at its limit needs this much more momentum and this many more steps, to cross the crests that only just fold.
const EXTRA_MOMENTUM_AT_LIMIT: f64 = 0.22;
const EXTRA_STEPS_AT_LIMIT: f64 = 30.0;

/// An iteration on the estimate of a shift. Each step's new estimate is a weighted sum of three terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inversion {
    pub steps: u32,
    /// The weight of the shift that is found at the rest position that the present estimate gives.
    pub found_weight: f32,
    /// The weight of the present estimate.
    pub estimate_weight: f32,
    /// The weight of the estimate before that.
    pub previous_weight: f32,
}

impl Inversion {
    /// Plans an iteration that leaves an RMS error in height of half `tolerance_m`, in a sea this steep.
    pub fn new(steepness: &Steepness, tolerance_m: f64) -> Self {
        let initial_error_m = steepness.shift_m * steepness.slope;
        let reduction = initial_error_m / (0.5 * tolerance_m);
        if steepness.share_of_limit < MAX_SHARE_FOR_PLAIN_STEPS {
            Self::plain(reduction, steepness.strain)
        } else {
            Self::heavy_ball(reduction, steepness.share_of_limit)
        }
    }

    /// Enough plain steps to divide the error by `reduction`.
    ///
    /// Each step multiplies the error by the local strain. Steep places converge last and so dominate what is left,
    /// which makes the rate worse than the RMS strain, and worse with each step.
    fn plain(reduction: f64, rms_strain: f64) -> Self {
        // The rate over the RMS strain is a tuned line in the number of steps, up to a limit.
        const BASE_RATE: f64 = 0.6;
        const RATE_PER_STEP: f64 = 0.25;
        const MAX_RATE: f64 = 2.0;
        let (mut remaining, mut steps) = (reduction, 0);
        while remaining > 1.0 && steps < MAX_PLAIN_STEPS {
            steps += 1;
            remaining *= rms_strain * (BASE_RATE + RATE_PER_STEP * f64::from(steps)).min(MAX_RATE);
        }
        Self { steps, found_weight: 1.0, estimate_weight: 0.0, previous_weight: 0.0 }
    }

    /// Enough steps with momentum to divide the error by `reduction`.
    fn heavy_ball(reduction: f64, share_of_limit: f64) -> Self {
        // Folds become common only near the limit.
        let folding = ((share_of_limit - MAX_SHARE_FOR_PLAIN_STEPS) / (1.0 - MAX_SHARE_FOR_PLAIN_STEPS)).powi(3);
        let momentum = MOMENTUM + EXTRA_MOMENTUM_AT_LIMIT * folding;
        // Away from folds, each step multiplies the error by the square root of the momentum.
        let steps_without_folds = (reduction.ln() / -momentum.sqrt().ln()).max(1.0);
        Self {
            steps: (steps_without_folds + EXTRA_STEPS_AT_LIMIT * folding).ceil() as u32,
            found_weight: RELAXATION as f32,
            estimate_weight: (1.0 - RELAXATION + momentum) as f32,
            previous_weight: -momentum as f32,
        }
    }
}
