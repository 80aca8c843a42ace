//! Shapes the linear sum of the trains into surf, at four probes at once. `exact/surf.rs` explains each step.

use glam::{DVec2, Vec4, Vec4Swizzles};

use super::motion::LocalSurf;
use super::trains::{PROBE_STEP, TrainSum};
use crate::sea::{BREAKER_INDEX, MAX_HARMONIC, swash, swash_share};

/// No length is divided by less than this.
const TINY_M: Vec4 = Vec4::splat(1e-9);

pub(super) struct Profile {
    /// The whole height above still water, and the swash's part of it.
    pub height_m: Vec4,
    swash_m: Vec4,
    mean_depth_m: Vec4,
    envelope_m: Vec4,
    /// What the linear waves were multiplied by.
    scale: Vec4,
}

impl Profile {
    #[inline(always)]
    pub fn new(sum: &TrainSum, tide_m: f32) -> Self {
        let TrainSum { real_m, imaginary_m, shore, .. } = *sum;
        let share = swash_share(tide_m - shore.bed_m, shore.setup_m, shore.infragravity_m);
        let mean_depth_m = (tide_m - shore.bed_m + share * shore.setup_m).max(Vec4::ZERO);
        let envelope_m = (real_m * real_m + imaginary_m * imaginary_m).sqrt().max(TINY_M);
        let scale = shore.gain.min(0.5 * BREAKER_INDEX * mean_depth_m / envelope_m);

        let per_deviation = shore.deviation_m.max(TINY_M).recip();
        let shape = (shore.skewness * shore.skewness + shore.asymmetry * shore.asymmetry).sqrt();
        let harmonic_per_m = (scale * per_deviation).min(MAX_HARMONIC / (shape * envelope_m).max(TINY_M));
        let harmonic_real = harmonic_per_m * (shore.skewness * real_m - shore.asymmetry * imaginary_m);
        let harmonic_imaginary = harmonic_per_m * (shore.skewness * imaginary_m + shore.asymmetry * real_m);
        let harmonic_squared = harmonic_real * harmonic_real + harmonic_imaginary * harmonic_imaginary;
        let numerator_m = real_m * (1.0 - harmonic_real) - imaginary_m * harmonic_imaginary;
        let wave_m =
            scale * numerator_m * (1.0 - harmonic_squared).sqrt() / (1.0 - 2.0 * harmonic_real + harmonic_squared);

        let incident_m = swash::INCIDENT_OVER_SETUP * shore.setup_m * real_m * per_deviation;
        let group = (envelope_m * per_deviation - swash::ENVELOPE_MEAN) * (1.0 / swash::ENVELOPE_DEVIATION);
        let swash_m = share * (shore.setup_m + 0.25 * swash::SHARE * (incident_m + shore.infragravity_m * group));
        Self { height_m: wave_m + swash_m, swash_m, mean_depth_m, envelope_m, scale }
    }

    #[inline(always)]
    pub fn local_surf(&self, sum: &TrainSum) -> LocalSurf {
        let rates = |probes: Vec4| ((probes - probes.x) / PROBE_STEP).as_dvec4();
        let phase_rates = sum.real_m.x as f64 * rates(sum.imaginary_m) - sum.imaginary_m.x as f64 * rates(sum.real_m);
        LocalSurf {
            height_m: self.height_m.x.into(),
            height_gradient: rates(self.height_m).yz(),
            rise_m_s: rates(self.height_m).w,
            swash_m: self.swash_m.x.into(),
            swash_rise_m_s: rates(self.swash_m).w,
            run_up_m: (sum.shore.setup_m.x + sum.shore.infragravity_m.x).into(),
            bed_gradient: rates(sum.shore.bed_m).yz(),
            mean_depth_m: self.mean_depth_m.x.into(),
            wavenumber_rad_m: sum.shore.wavenumber_rad_m.x.into(),
            unbroken_amplitude_m: (sum.shore.gain.x * self.envelope_m.x).into(),
            heading: DVec2::new(phase_rates.y, phase_rates.z),
            orbital_m_s: (self.scale.x * sum.orbital_m_s).as_dvec2(),
        }
    }
}
