//! How hard an evaluator must work on a sea.

use super::{Mode, Sea};

/// Root-mean-square sizes of a set of waves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steepness {
    pub height_m: f64,
    pub slope: f64,
    /// Sideways displacement, with chop.
    pub shift_m: f64,
    /// The divergence of that displacement: how much the surface is stretched or squeezed.
    pub strain: f64,
}

impl Steepness {
    pub fn of<'a>(modes: impl IntoIterator<Item = &'a Mode>, chop: f64) -> Self {
        let mut squares = [0.0; 4];
        for mode in modes {
            let (k2, sway2) = (mode.wavevector_rad_m.length_squared(), chop * chop * mode.sway.length_squared());
            for (sum, gain) in squares.iter_mut().zip([1.0, k2, sway2, k2 * sway2]) {
                *sum += gain * mode.variance_m2();
            }
        }
        let [height_m, slope, shift_m, strain] = squares.map(f64::sqrt);
        Self { height_m, slope, shift_m, strain }
    }

    /// The greatest of each, over the stages of a sea's weather.
    pub fn worst(sea: &Sea) -> Self {
        let worse = |a: Self, b: Self| Self {
            height_m: a.height_m.max(b.height_m),
            slope: a.slope.max(b.slope),
            shift_m: a.shift_m.max(b.shift_m),
            strain: a.strain.max(b.strain),
        };
        sea.stages().map(|stage| Self::of(stage.modes(), sea.settings().chop)).fold(Self::of([], 0.0), worse)
    }

    /// The RMS error in height (m) that evaluators aim at: half the promised centimetre, and less in a small sea.
    pub fn usual_tolerance_m(&self) -> f64 {
        (0.02 * self.height_m).min(0.005)
    }

    /// How many steps of `source ← position − shift(source)` leave an RMS error in height of half `tolerance_m`.
    ///
    /// Each step multiplies the error by the local strain. Steep places converge last and so dominate what is left,
    /// which makes the rate worse than the RMS strain, and worse with each step.
    pub fn inversion_steps(&self, tolerance_m: f64) -> u32 {
        const MOST: u32 = 24;
        let (mut error_m, mut steps) = (self.shift_m * self.slope, 0);
        while error_m > 0.5 * tolerance_m && steps < MOST {
            steps += 1;
            error_m *= self.strain * (0.6 + 0.25 * f64::from(steps)).min(2.0);
        }
        steps
    }
}
