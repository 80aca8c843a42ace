//! Decides where waves break, by finding the Jacobian threshold that gives the observed cover of whitecaps.
//!
//! The Jacobian of the horizontal displacement is the area that a unit of flat sea now covers. It falls at sharp
//! crests, and Tessendorf makes foam where it is negative. But a linear sea almost never folds, so that rule gives no
//! foam, and no fixed threshold suits every wind. Here Rice's formula for level crossings sets the threshold, so that
//! the Jacobian crosses it just often enough to give the cover that Monahan observed.

use std::f64::consts::TAU;

use glam::{DVec3, Vec2};

use super::{Cascade, Mode};

/// The time constant (s) with which foam builds on a breaking crest.
pub(crate) const FOAM_BUILD_S: f64 = 0.1;
/// The time constant (s) with which foam fades behind it.
pub(crate) const FOAM_DECAY_S: f64 = 3.0;

/// How much a cascade's strain counts toward breaking, from 0 to 1. Ripples do not count, because they would only
/// speckle the sea, and they change with the FFT size.
pub(crate) fn breaking_weight(cascade: &Cascade) -> f64 {
    const MAX_RIPPLE_LENGTH_M: f64 = 2.0;
    const MAX_SHORT_WAVE_LENGTH_M: f64 = 10.0;
    match cascade.longest_wave_m() {
        ..MAX_RIPPLE_LENGTH_M => 0.0,
        ..MAX_SHORT_WAVE_LENGTH_M => 0.5,
        _ => 1.0,
    }
}

/// The share of the sea under whitecaps, 3.84·10⁻⁶·U^3.41 (Monahan and O'Muircheartaigh 1980).
pub(crate) fn observed_cover(wind_m_s: f64) -> f64 {
    /// The fit grows without bound, so it is cut off here.
    const MAX_COVER: f64 = 0.3;
    /// There are no whitecaps under this wind, and they fade in over the next 1 m/s.
    const MIN_WIND_M_S: f64 = 3.0;
    let monahan = 3.84e-6 * wind_m_s.powf(3.41);
    monahan.min(MAX_COVER) * (wind_m_s - MIN_WIND_M_S).clamp(0.0, 1.0)
}

/// The spectral moments of the Jacobian. To first order the Jacobian is 1 plus the divergence of the horizontal
/// displacement, which is Gaussian.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JacobianMoments {
    /// The zeroth moment.
    pub variance: f64,
    /// The second moment, in which each wave's variance is weighted by its frequency squared.
    second_moment_hz2: f64,
    /// The variance weighted by cos²θ, by sin²θ and by cos θ·sin θ, for each wave's direction θ.
    directional: DVec3,
}

impl JacobianMoments {
    /// The moments of one cascade in one stage of the weather, as bilinear maps of this size hold it. They are for a
    /// chop of 1, and grow as the square of the chop.
    pub fn of(cascade: &Cascade, stage: usize, size: u32) -> Self {
        let weight = breaking_weight(cascade);
        let of_mode = |(mode, variance_m2): (&Mode, f64)| {
            // Bilinear interpolation loses some variance. If that were ignored, smaller maps would have less foam.
            let radians_per_texel = mode.bin.as_dvec2() * TAU / f64::from(size);
            let share_kept = radians_per_texel.map(|angle| (2.0 + angle.cos()) / 3.0).element_product();
            let variance = share_kept * variance_m2 * (weight * mode.strain_gain_per_m()).powi(2);

            let along = mode.shift_gain.normalize();
            let directional = DVec3::new(along.x * along.x, along.y * along.y, along.x * along.y);
            Self { variance: 1.0, second_moment_hz2: mode.intrinsic_hz.powi(2), directional } * variance
        };
        cascade.modes_in_stage(stage).map(of_mode).sum()
    }
}

impl std::ops::Mul<f64> for JacobianMoments {
    type Output = Self;

    fn mul(self, scale: f64) -> Self {
        Self {
            variance: self.variance * scale,
            second_moment_hz2: self.second_moment_hz2 * scale,
            directional: self.directional * scale,
        }
    }
}

impl std::iter::Sum for JacobianMoments {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |sum, term| Self {
            variance: sum.variance + term.variance,
            second_moment_hz2: sum.second_moment_hz2 + term.second_moment_hz2,
            directional: sum.directional + term.directional,
        })
    }
}

/// The rule by which one sea's waves break.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Whitecaps {
    /// The share of the sea that foam covers.
    pub mean_cover: f32,
    /// Breaking starts where the Jacobian falls under x, and is full at y.
    pub breaking_jacobian: Vec2,
}

impl Whitecaps {
    /// Waves break only where the surface folds.
    const NONE: Self = Self { mean_cover: 0.0, breaking_jacobian: Vec2::new(0.0, -0.1) };
    /// A sea whose Jacobian has less variance than this is too flat to break.
    const MIN_VARIANCE: f64 = 1e-6;
    /// Breaking fades in over this many standard deviations on each side of the threshold. It is a tuned value.
    const SOFTNESS: f32 = 0.15;

    /// Finds the rule that leaves the share `cover` of the sea under foam.
    pub fn new(moments: JacobianMoments, cover: f64) -> Self {
        let JacobianMoments { variance, second_moment_hz2, directional } = moments;
        if cover <= 0.0 || variance < Self::MIN_VARIANCE {
            return Self::NONE;
        }
        let deviation = variance.sqrt();
        let z = threshold_deviations((second_moment_hz2 / variance).sqrt(), cover);

        // The Jacobian's second-order term, ∂x/∂x·∂z/∂z − (∂x/∂z)², is taken at its mean for that divergence.
        let shape = directional / variance;
        let second_order = (shape.x * shape.y - shape.z * shape.z) * (z * z - 1.0) * variance;
        let threshold = 1.0 - z * deviation + second_order;
        let breaking_jacobian = Vec2::new(Self::SOFTNESS, -Self::SOFTNESS) * deviation as f32 + threshold as f32;
        Self { mean_cover: cover as f32, breaking_jacobian }
    }
}

/// How many standard deviations below its mean the Jacobian must fall to break, for foam to cover this share.
///
/// By Rice's formula, a Gaussian signal with the zero-crossing rate f passes z deviations f·exp(−z²/2) times a second.
/// Each excursion lasts about 1/(z·f·√2π). It builds foam for that long, and leaves the foam for the decay time.
fn threshold_deviations(zero_crossing_hz: f64, cover: f64) -> f64 {
    const FIRST_GUESS: f64 = 3.0;
    const ITERATIONS: u32 = 4;
    let mut z = FIRST_GUESS;
    for _ in 0..ITERATIONS {
        let excursion_s = 1.0 / (z * zero_crossing_hz * TAU.sqrt());
        let foam_s = excursion_s / (excursion_s + FOAM_BUILD_S) * (excursion_s + FOAM_DECAY_S);
        // Patches of foam overlap at random, so a cover c takes −ln(1 − c) layers of them.
        let layers = -(1.0 - cover).ln();
        z = (2.0 * (zero_crossing_hz * foam_s / layers).ln()).max(1.0).sqrt();
    }
    z
}
