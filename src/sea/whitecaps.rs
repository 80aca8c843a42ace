//! Where waves break: the Jacobian threshold that gives the observed cover of foam.
//!
//! A linear sea almost never folds, so waiting for a negative Jacobian gives no foam, and no fixed threshold suits
//! every wind. Instead the threshold is set so that the Jacobian crosses it just often enough.

use std::f64::consts::TAU;

use glam::{DVec3, Vec2};

use super::{Cascade, Mode};

/// The time constants (s) with which foam builds on a breaking crest and fades behind it.
pub(crate) const BUILD_S: f64 = 0.1;
pub(crate) const DECAY_S: f64 = 3.0;

/// A cascade's share in breaking. Ripples would only speckle the sea, and they change with the FFT size.
pub(crate) fn breaking_weight(cascade: &Cascade) -> f64 {
    match cascade.longest_wave_m() {
        ..2.0 => 0.0,
        ..10.0 => 0.5,
        _ => 1.0,
    }
}

/// The share of the sea under whitecaps (Monahan and O'Muircheartaigh 1980), and none in a light breeze.
pub(crate) fn observed_cover(wind_m_s: f64) -> f64 {
    (3.84e-6 * wind_m_s.powf(3.41)).min(0.3) * (wind_m_s - 3.0).clamp(0.0, 1.0)
}

/// To first order the Jacobian is 1 + the divergence of the shift, which is Gaussian. These are its moments.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Squeeze {
    pub variance: f64,
    variance_hz2: f64,
    by_direction: DVec3,
}

impl Squeeze {
    /// One cascade's in one stage of the weather, as bilinear maps of this size hold it. It is for a chop of 1, and
    /// goes as the square of the chop.
    pub fn of(cascade: &Cascade, stage: usize, size: u32) -> Self {
        let gain = breaking_weight(cascade);
        let of_mode = |(mode, variance_m2): (&Mode, f64)| {
            // Without this, smaller maps would have less foam.
            let kept = (mode.bin.as_dvec2() * TAU / f64::from(size)).map(|angle| (2.0 + angle.cos()) / 3.0);
            let along = mode.sway.normalize();
            let by_direction = DVec3::new(along.x * along.x, along.y * along.y, along.x * along.y);
            Self { variance: 1.0, variance_hz2: mode.intrinsic_hz.powi(2), by_direction }
                * (kept.element_product() * variance_m2 * (gain * mode.wavevector_rad_m.dot(mode.sway)).powi(2))
        };
        cascade.in_stage(stage).map(of_mode).sum()
    }
}

impl std::ops::Mul<f64> for Squeeze {
    type Output = Self;

    fn mul(self, share: f64) -> Self {
        let Self { variance, variance_hz2, by_direction } = self;
        Self { variance: variance * share, variance_hz2: variance_hz2 * share, by_direction: by_direction * share }
    }
}

impl std::iter::Sum for Squeeze {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            variance: a.variance + b.variance,
            variance_hz2: a.variance_hz2 + b.variance_hz2,
            by_direction: a.by_direction + b.by_direction,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Whitecaps {
    pub mean_cover: f32,
    /// Breaking starts at the first Jacobian, and is full at the second.
    pub jacobian: Vec2,
}

impl Whitecaps {
    /// Those that leave this share of the sea under foam.
    pub fn new(Squeeze { variance, variance_hz2, by_direction }: Squeeze, cover: f64) -> Self {
        if cover <= 0.0 || variance < 1e-6 {
            return Self { mean_cover: 0.0, jacobian: Vec2::new(0.0, -0.1) };
        }

        // Rice: a Gaussian signal passes z deviations f·exp(−z²/2) times a second. Each pass lasts about 1/(z·f·√2π),
        // builds foam for that long, and leaves it for the decay time.
        let crossings_hz = (variance_hz2 / variance).sqrt();
        let mut z: f64 = 3.0;
        for _ in 0..4 {
            let pass_s = 1.0 / (z * crossings_hz * TAU.sqrt());
            let foam_s = pass_s / (pass_s + BUILD_S) * (pass_s + DECAY_S);
            z = (2.0 * (crossings_hz * foam_s / -(1.0 - cover).ln()).ln()).max(1.0).sqrt();
        }

        // The second-order term, ∂x/∂x·∂z/∂z − (∂x/∂z)², at its mean for that divergence.
        let deviation = variance.sqrt();
        let shape = by_direction / variance;
        let threshold = 1.0 - z * deviation + (shape.x * shape.y - shape.z * shape.z) * (z * z - 1.0) * variance;
        let jacobian = Vec2::new(0.15, -0.15) * deviation as f32 + threshold as f32;
        Self { mean_cover: cover as f32, jacobian }
    }
}
