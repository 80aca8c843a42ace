//! The RMS height, slope and strain of a sea, which decide how hard an evaluator must work on it.

use super::Sea;

/// In a sea that spreads as a wind sea does, the divergence is about this many times the strain along one direction.
const USUAL_DIVERGENCE_OVER_STRAIN: f64 = 1.4;

/// Evaluators aim at an RMS error of half the promised centimetre, or of this share of the RMS height if that is less.
const MAX_DEFAULT_TOLERANCE_M: f64 = 0.005;
const DEFAULT_TOLERANCE_OVER_HEIGHT: f64 = 0.02;

/// Root-mean-square sizes of a sea's waves, at the chop that it uses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steepness {
    pub height_m: f64,
    pub slope: f64,
    /// The horizontal displacement.
    pub shift_m: f64,
    /// The divergence of the horizontal displacement, which is how much the surface is stretched or compressed. It
    /// counts for more if it is all along one direction, as a swell's is.
    pub strain: f64,
    /// How near the strain is to the most that the sea may have, from 0 to 1.
    pub share_of_limit: f64,
}

impl Steepness {
    /// The greatest of each figure over the stages of a sea's weather.
    pub fn worst(sea: &Sea) -> Self {
        sea.stages().map(|stage| Self::of(&stage)).fold(Self::default(), Self::max)
    }

    /// The RMS error in height (m) that evaluators aim at unless they are given another.
    pub fn default_tolerance_m(&self) -> f64 {
        (DEFAULT_TOLERANCE_OVER_HEIGHT * self.height_m).min(MAX_DEFAULT_TOLERANCE_M)
    }

    fn of(sea: &Sea) -> Self {
        let (chop, limit) = (sea.chop(), &sea.weather.chop_limit);
        let mut squares = Self::default();
        for mode in sea.modes() {
            let variance_m2 = mode.variance_m2();
            let k_squared = mode.wavevector_rad_m.length_squared();
            let shift_gain_squared = chop * chop * mode.shift_gain.length_squared();
            squares.height_m += variance_m2;
            squares.slope += k_squared * variance_m2;
            squares.shift_m += shift_gain_squared * variance_m2;
            squares.strain += k_squared * shift_gain_squared * variance_m2;
        }
        let directional_strain = USUAL_DIVERGENCE_OVER_STRAIN * chop * limit.greatest_rms_strain(&sea.shares);
        Self {
            height_m: squares.height_m.sqrt(),
            slope: squares.slope.sqrt(),
            shift_m: squares.shift_m.sqrt(),
            strain: squares.strain.sqrt().max(directional_strain),
            share_of_limit: chop * limit.share_per_chop(&sea.shares),
        }
    }

    fn max(self, other: Self) -> Self {
        Self {
            height_m: self.height_m.max(other.height_m),
            slope: self.slope.max(other.slope),
            shift_m: self.shift_m.max(other.shift_m),
            strain: self.strain.max(other.strain),
            share_of_limit: self.share_of_limit.max(other.share_of_limit),
        }
    }
}
