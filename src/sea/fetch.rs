//! How waves grow with wind and fetch, and the same laws read backwards.
//!
//! JONSWAP's laws depend only on the dimensionless fetch χ = g·F/U²: α = 0.076·χ^−0.22 and ωp = 22·(g/U)·χ^−1/3.

use super::spectrum::Density;
use super::{Depth, Dispersion, Spectrum};

/// A fully developed sea has Hs = this · U²/g.
const FULLY_DEVELOPED_HEIGHT: f64 = 0.22;
/// Pierson and Moskowitz's α.
const FULLY_DEVELOPED_ALPHA: f64 = 0.0081;
const ALPHA_AT_UNIT_FETCH: f64 = 0.076;
const ALPHA_EXPONENT: f64 = -0.22;
const PEAK_AT_UNIT_FETCH: f64 = 22.0;
const PEAK_EXPONENT: f64 = -1.0 / 3.0;
/// Hs ∝ √α / ωp², so it grows as this power of χ.
const HEIGHT_EXPONENT: f64 = ALPHA_EXPONENT / 2.0 - 2.0 * PEAK_EXPONENT;
/// A wind (m/s) under this raises nothing a centimetre long.
const LEAST_WIND_M_S: f64 = 0.01;

/// The spectrum that a wind raises over a fetch (unlimited if `None`), or `None` in a calm. In shallow water
/// it stops growing at the height at which its waves break.
pub(super) fn grow(spectrum: Spectrum, wind_m_s: f64, fetch_m: Option<f64>, dispersion: Dispersion) -> Option<Density> {
    if wind_m_s < LEAST_WIND_M_S {
        return None;
    }
    let full = chi_for_height(spectrum, FULLY_DEVELOPED_HEIGHT);
    let chi = fetch_m.map_or(full, |fetch_m| full.min(dispersion.gravity_m_s2 * fetch_m / wind_m_s.powi(2)));
    let grown = |chi: f64| grown_over(chi, full, spectrum, wind_m_s, dispersion);
    let Depth::Metres(depth_m) = dispersion.depth else { return Some(grown(chi)) };
    Some(grown(longest_fetch(chi, |chi| grown(chi).hs_m() <= Depth::BREAKING_HS_OVER_DEPTH * depth_m)))
}

/// The longest dimensionless fetch up to `chi` that passes a test, by bisection of its logarithm.
fn longest_fetch(chi: f64, is_allowed: impl Fn(f64) -> bool) -> f64 {
    const SHORTEST: f64 = 1e-12;
    const HALVINGS: u32 = 24;
    if is_allowed(chi) {
        return chi;
    }
    let (mut allowed, mut too_long) = (SHORTEST, chi);
    for _ in 0..HALVINGS {
        let middle = (allowed * too_long).sqrt();
        *(if is_allowed(middle) { &mut allowed } else { &mut too_long }) = middle;
    }
    allowed
}

/// The spectrum at the dimensionless fetch `chi`, of a sea that is fully developed at `full`.
fn grown_over(chi: f64, full: f64, spectrum: Spectrum, wind_m_s: f64, dispersion: Dispersion) -> Density {
    let (alpha, peak) = match spectrum {
        // exp(−1/(kL)²) is exp(−1.25·(ωp/ω)⁴) with this peak.
        Spectrum::Phillips if chi >= full => (FULLY_DEVELOPED_ALPHA, 0.8_f64.powf(0.25)),
        // 0.877 for the wind at 19.5 m, which is 1.026 times that at 10 m.
        Spectrum::PiersonMoskowitz if chi >= full => (FULLY_DEVELOPED_ALPHA, 0.877 / 1.026),
        _ => (ALPHA_AT_UNIT_FETCH * chi.powf(ALPHA_EXPONENT), PEAK_AT_UNIT_FETCH * chi.powf(PEAK_EXPONENT)),
    };
    Density { spectrum, dispersion, alpha, peak_rad_s: peak * dispersion.gravity_m_s2 / wind_m_s }
}

/// The dimensionless fetch at which the sea has grown to Hs = `height`·U²/g in deep water.
pub(super) fn chi_for_height(spectrum: Spectrum, height: f64) -> f64 {
    let dispersion = Dispersion { gravity_m_s2: 1.0, depth: Depth::Deep };
    let at_unit_fetch = Density { spectrum, dispersion, alpha: ALPHA_AT_UNIT_FETCH, peak_rad_s: PEAK_AT_UNIT_FETCH };
    (height / at_unit_fetch.hs_m()).powf(1.0 / HEIGHT_EXPONENT)
}

/// The wind (m/s) that would raise this spectrum. One too gentle for any fetch is a swell that has outlived its wind,
/// which is then taken to have fallen in step with α.
pub(super) fn wind_that_raises(density: &Density) -> f64 {
    const YOUNGEST: f64 = 1000.0;
    let full = chi_for_height(density.spectrum, FULLY_DEVELOPED_HEIGHT);
    let chi = (density.alpha / ALPHA_AT_UNIT_FETCH).powf(1.0 / ALPHA_EXPONENT).clamp(YOUNGEST.min(full), full);
    let wind_m_s = PEAK_AT_UNIT_FETCH * chi.powf(PEAK_EXPONENT) * density.dispersion.gravity_m_s2 / density.peak_rad_s;
    wind_m_s * (density.alpha / (ALPHA_AT_UNIT_FETCH * chi.powf(ALPHA_EXPONENT))).min(1.0).sqrt()
}
