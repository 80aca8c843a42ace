//! The significant height and the periods of a sea, computed from the spectral moments of its modes.
//!
//! The moment mₙ is the sum over the modes of variance · frequencyⁿ. The peak period needs a continuous density, which
//! is a kernel density estimate: each mode's variance is spread over a Gaussian in frequency.

use std::f64::consts::TAU;

use super::{Cascade, Dispersion, Mode, Sea};

/// The density is smoothed over this share of the frequency, which hides the grid of bins.
const SMOOTHING: f64 = 0.06;

/// A cascade with one mode is a spectral line, which is drawn with this share of a bin's width.
const LINE_WIDTH_BINS: f64 = 0.005;

/// A Gaussian is taken to be zero beyond this many standard deviations.
const MAX_DEVIATIONS: f64 = 5.0;

/// The significant wave height and the periods of a sea. On a flat sea they are all zero.
///
/// The periods are those seen from the moving water, so a current does not change them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SeaStatistics {
    /// The significant wave height, 4·√m₀. For a regular wave that is √2 times its height from trough to crest.
    #[doc(alias = "significant wave height", alias = "Hm0")]
    pub hs_m: f64,
    /// The peak period, at which the spectral density is greatest.
    #[doc(alias = "peak period")]
    pub tp_s: f64,
    /// The mean period, m₀/m₁.
    pub tm01_s: f64,
    /// The mean zero-crossing period, √(m₀/m₂).
    #[doc(alias = "Tz")]
    pub tm02_s: f64,
}

impl SeaStatistics {
    pub(super) fn of(sea: &Sea) -> Self {
        let moment = |n| sea.modes().map(|mode| mode.variance_m2() * mode.intrinsic_hz.powi(n)).sum::<f64>();
        let [m0, m1, m2] = [0, 1, 2].map(moment);
        if m0 <= 0.0 {
            return Self::default();
        }
        Self { hs_m: 4.0 * m0.sqrt(), tp_s: 1.0 / peak_hz(sea), tm01_s: m0 / m1, tm02_s: (m0 / m2).sqrt() }
    }
}

/// The smoothed spectral density (m²/Hz) at a frequency.
pub(super) fn density_m2_hz(sea: &Sea, frequency_hz: f64) -> f64 {
    gaussians(sea).map(|gaussian| gaussian.at(frequency_hz)).sum()
}

/// The frequency at which the smoothed density peaks, in a sea that has waves.
fn peak_hz(sea: &Sea) -> f64 {
    // The search goes outward from the tallest single Gaussian in steps of 0.25%, by up to a factor of 4.5.
    const STEP_RATIO: f64 = 1.0025;
    const STEPS: i32 = 600;
    /// Gaussians lower than this share of the tallest are left out, for speed.
    const NEGLIGIBLE_SHARE: f64 = 1e-4;

    let mut tallest_first: Vec<Gaussian> = gaussians(sea).collect();
    tallest_first.sort_by(|a, b| b.peak_m2_hz.total_cmp(&a.peak_m2_hz));
    let tallest = tallest_first[0];
    tallest_first.retain(|gaussian| gaussian.peak_m2_hz > NEGLIGIBLE_SHARE * tallest.peak_m2_hz);

    let density_at = |hz: f64| tallest_first.iter().map(|gaussian| gaussian.at(hz)).sum::<f64>();
    let candidates_hz = (-STEPS..=STEPS).map(|step| tallest.centre_hz * STEP_RATIO.powi(step));
    let peak = candidates_hz.map(|hz| (hz, density_at(hz))).max_by(|(_, a), (_, b)| a.total_cmp(b));
    peak.map_or(tallest.centre_hz, |(hz, _)| hz)
}

fn gaussians(sea: &Sea) -> impl Iterator<Item = Gaussian> {
    let dispersion = sea.settings().dispersion();
    sea.cascades()
        .iter()
        .flat_map(move |cascade| cascade.modes().iter().map(move |mode| Gaussian::of(mode, cascade, dispersion)))
}

/// One mode's variance, spread over frequency.
#[derive(Clone, Copy)]
struct Gaussian {
    centre_hz: f64,
    deviation_hz: f64,
    peak_m2_hz: f64,
}

impl Gaussian {
    fn of(mode: &Mode, cascade: &Cascade, dispersion: Dispersion) -> Self {
        let bin_hz = dispersion.group_speed(mode.wavevector_rad_m.length()) / cascade.tile().length_m;
        let deviation_hz = if cascade.modes().len() == 1 {
            LINE_WIDTH_BINS * bin_hz
        } else {
            // Sharing energy among bins has already blurred the spectrum, by a variance of a sixth of a bin squared.
            // Adding only the rest of the smoothing leaves no false peak where a fine cascade meets a coarse one.
            let binning_hz2 = bin_hz * bin_hz / 6.0;
            let rest_hz2 = (SMOOTHING * mode.intrinsic_hz).powi(2) - binning_hz2;
            rest_hz2.max(binning_hz2).sqrt()
        };
        let peak_m2_hz = mode.variance_m2() / (deviation_hz * TAU.sqrt());
        Self { centre_hz: mode.intrinsic_hz, deviation_hz, peak_m2_hz }
    }

    fn at(&self, frequency_hz: f64) -> f64 {
        let deviations = (frequency_hz - self.centre_hz) / self.deviation_hz;
        if deviations.abs() > MAX_DEVIATIONS { 0.0 } else { self.peak_m2_hz * (-0.5 * deviations * deviations).exp() }
    }
}
