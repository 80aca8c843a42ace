//! Fetch-limited growth: how waves grow with the wind and with the length of open water that it blows over.
//!
//! JONSWAP's growth laws (Hasselmann et al. 1973) depend only on the dimensionless fetch χ = g·F/U², for a fetch F and
//! a wind speed U. They are α = 0.076·χ^−0.22 and ωp = 22·(g/U)·χ^−1/3. Read backward, they give the wind that would
//! raise a given sea.

use super::spectrum::{PHILLIPS_CONSTANT, SpectralDensity};
use super::{Depth, Dispersion, Spectrum};

const ALPHA_AT_UNIT_FETCH: f64 = 0.076;
const ALPHA_EXPONENT: f64 = -0.22;
const PEAK_AT_UNIT_FETCH: f64 = 22.0;
const PEAK_EXPONENT: f64 = -1.0 / 3.0;

/// Hs is proportional to √α / ωp², so it grows as this power of χ.
const HEIGHT_EXPONENT: f64 = ALPHA_EXPONENT / 2.0 - 2.0 * PEAK_EXPONENT;

/// The significant height of a fully developed sea, in units of U²/g.
const FULLY_DEVELOPED_HEIGHT: f64 = 0.22;

/// Pierson and Moskowitz's peak frequency, in units of g/U. They give 0.877 for the wind 19.5 m up, which is 1.026
/// times the wind 10 m up.
const PIERSON_MOSKOWITZ_PEAK: f64 = 0.877 / 1.026;

/// A wind (m/s) under this raises no wave as long as a centimetre.
const MIN_WIND_M_S: f64 = 0.01;

/// JONSWAP's α at the dimensionless fetch `chi`.
fn jonswap_alpha(chi: f64) -> f64 {
    ALPHA_AT_UNIT_FETCH * chi.powf(ALPHA_EXPONENT)
}

/// JONSWAP's peak frequency at the dimensionless fetch `chi`, in units of g/U.
fn jonswap_peak(chi: f64) -> f64 {
    PEAK_AT_UNIT_FETCH * chi.powf(PEAK_EXPONENT)
}

/// The spectrum that a wind raises over a fetch, or `None` in a calm. A fetch of `None` is unlimited.
///
/// In shallow water the sea stops growing at the height at which its waves break.
pub(super) fn grow(
    spectrum: Spectrum,
    wind_m_s: f64,
    fetch_m: Option<f64>,
    dispersion: Dispersion,
) -> Option<SpectralDensity> {
    if wind_m_s < MIN_WIND_M_S {
        return None;
    }
    let fully_developed_chi = dimensionless_fetch_for_height(spectrum, FULLY_DEVELOPED_HEIGHT);
    let density_at = |chi: f64| {
        let is_fully_developed = chi >= fully_developed_chi;
        let (alpha, peak) = match spectrum {
            // With this peak, exp(−1.25·(ωp/ω)⁴) is Phillips' exp(−1/(kL)²).
            Spectrum::Phillips if is_fully_developed => (PHILLIPS_CONSTANT, 0.8_f64.powf(0.25)),
            Spectrum::PiersonMoskowitz if is_fully_developed => (PHILLIPS_CONSTANT, PIERSON_MOSKOWITZ_PEAK),
            _ => (jonswap_alpha(chi), jonswap_peak(chi)),
        };
        SpectralDensity { spectrum, dispersion, alpha, peak_rad_s: peak * dispersion.gravity_m_s2 / wind_m_s }
    };

    let mut chi = fully_developed_chi;
    if let Some(fetch_m) = fetch_m {
        chi = chi.min(dispersion.gravity_m_s2 * fetch_m / wind_m_s.powi(2));
    }
    if let Depth::Metres(depth_m) = dispersion.depth {
        let max_hs_m = Depth::BREAKING_HS_OVER_DEPTH * depth_m;
        chi = longest_allowed_fetch(chi, |chi| density_at(chi).hs_m() <= max_hs_m);
    }
    Some(density_at(chi))
}

/// The longest dimensionless fetch up to `max_chi` that passes a test, found by bisection of its logarithm.
fn longest_allowed_fetch(max_chi: f64, is_allowed: impl Fn(f64) -> bool) -> f64 {
    const MIN_CHI: f64 = 1e-12;
    const HALVINGS: u32 = 24;
    if is_allowed(max_chi) {
        return max_chi;
    }
    let (mut allowed, mut too_long) = (MIN_CHI, max_chi);
    for _ in 0..HALVINGS {
        let middle = (allowed * too_long).sqrt();
        if is_allowed(middle) {
            allowed = middle;
        } else {
            too_long = middle;
        }
    }
    allowed
}

/// The dimensionless fetch at which a sea in deep water has grown to Hs = `height`·U²/g.
pub(super) fn dimensionless_fetch_for_height(spectrum: Spectrum, height: f64) -> f64 {
    let at_unit_fetch = SpectralDensity {
        spectrum,
        dispersion: Dispersion { gravity_m_s2: 1.0, depth: Depth::Deep },
        alpha: ALPHA_AT_UNIT_FETCH,
        peak_rad_s: PEAK_AT_UNIT_FETCH,
    };
    (height / at_unit_fetch.hs_m()).powf(1.0 / HEIGHT_EXPONENT)
}

/// The wind speed (m/s) that would raise this spectrum.
///
/// A spectrum too gentle for any fetch is a swell that has outlived its wind. That wind is taken to have fallen with
/// the square root of α.
pub(super) fn wind_that_raises(density: &SpectralDensity) -> f64 {
    /// A steeper sea is still taken to have had this dimensionless fetch. It is a tuned value.
    const MIN_CHI: f64 = 1000.0;
    let fully_developed_chi = dimensionless_fetch_for_height(density.spectrum, FULLY_DEVELOPED_HEIGHT);
    let chi_from_alpha = (density.alpha / ALPHA_AT_UNIT_FETCH).powf(1.0 / ALPHA_EXPONENT);
    let chi = chi_from_alpha.clamp(MIN_CHI.min(fully_developed_chi), fully_developed_chi);
    let wind_m_s = jonswap_peak(chi) * density.dispersion.gravity_m_s2 / density.peak_rad_s;
    let share_of_alpha_left = (density.alpha / jonswap_alpha(chi)).min(1.0);
    wind_m_s * share_of_alpha_left.sqrt()
}
