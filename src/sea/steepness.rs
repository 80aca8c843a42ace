//! How hard an evaluator must work on a sea.

use super::Sea;

/// A sea that spreads as a wind's does has about this much more strain in all than along any one direction.
const USUAL_SPREAD_OF_STRAIN: f64 = 1.4;

/// Root-mean-square sizes of a sea's waves, with the chop that it uses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steepness {
    pub height_m: f64,
    pub slope: f64,
    /// Sideways displacement.
    pub shift_m: f64,
    /// The divergence of that displacement: how much the surface is stretched or squeezed. It counts for more where it
    /// is all along one direction, as a swell's is.
    pub strain: f64,
    /// How near the strain is to the most that the sea may have, from 0 to 1.
    pub share_of_limit: f64,
}

impl Steepness {
    fn of(sea: &Sea) -> Self {
        let (mut squares, chop, limit) = ([0.0; 4], sea.chop(), &sea.weather.chop_limit);
        for mode in sea.modes() {
            let (k2, sway2) = (mode.wavevector_rad_m.length_squared(), chop * chop * mode.sway.length_squared());
            for (sum, gain) in squares.iter_mut().zip([1.0, k2, sway2, k2 * sway2]) {
                *sum += gain * mode.variance_m2();
            }
        }
        let [height_m, slope, shift_m, strain] = squares.map(f64::sqrt);
        let strain = strain.max(USUAL_SPREAD_OF_STRAIN * chop * limit.greatest_rms_strain(&sea.shares));
        Self { height_m, slope, shift_m, strain, share_of_limit: chop * limit.share_per_chop(&sea.shares) }
    }

    /// The greatest of each, over the stages of a sea's weather.
    pub fn worst(sea: &Sea) -> Self {
        let worse = |a: Self, b: Self| Self {
            height_m: a.height_m.max(b.height_m),
            slope: a.slope.max(b.slope),
            shift_m: a.shift_m.max(b.shift_m),
            strain: a.strain.max(b.strain),
            share_of_limit: a.share_of_limit.max(b.share_of_limit),
        };
        sea.stages().map(|stage| Self::of(&stage)).fold(Self::default(), worse)
    }

    /// The RMS error in height (m) that evaluators aim at: half the promised centimetre, and less in a small sea.
    pub fn usual_tolerance_m(&self) -> f64 {
        (0.02 * self.height_m).min(0.005)
    }
}
