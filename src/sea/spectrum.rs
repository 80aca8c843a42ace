//! How a wave system's energy is shared among frequencies.

use std::f64::consts::TAU;

use super::{Dispersion, Strength, Waves, fetch};

/// The shape of a wave spectrum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Spectrum {
    /// The graphics classic, k⁻⁴·exp(−1/(kL)²) with L = U²/g, spread as cos². Over frequency it has
    /// Pierson-Moskowitz's shape.
    Phillips,
    /// A fully developed sea.
    PiersonMoskowitz,
    /// A growing sea, with a sharper peak.
    Jonswap {
        /// Peak enhancement, from 1 to 20. Usually 3.3.
        gamma: f64,
    },
    /// JONSWAP in water of finite depth, which takes energy from the long waves.
    Tma {
        /// Peak enhancement, from 1 to 20. Usually 3.3.
        gamma: f64,
    },
    /// One long-crested wave, whose crest passes the origin at time zero. Its height is from trough to crest.
    Regular,
}

impl Default for Spectrum {
    fn default() -> Self {
        Self::Jonswap { gamma: Self::USUAL_GAMMA }
    }
}

impl Spectrum {
    /// The mean peak enhancement that JONSWAP measured.
    pub const USUAL_GAMMA: f64 = 3.3;

    /// The peak enhancement, for the spectra that have one.
    pub fn gamma(self) -> Option<f64> {
        match self {
            Self::Jonswap { gamma } | Self::Tma { gamma } => Some(gamma),
            _ => None,
        }
    }
}

/// A spectrum with its level and peak settled: S(ω) = α·g²·ω⁻⁵·exp(−1.25·(ωp/ω)⁴)·γ^r, times TMA's depth factor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Density {
    pub spectrum: Spectrum,
    pub dispersion: Dispersion,
    /// Phillips' constant α, the level of the tail.
    pub alpha: f64,
    pub peak_rad_s: f64,
}

impl Density {
    /// The density of a wave system, or `None` if it is calm or a regular wave.
    pub fn of(waves: &Waves, dispersion: Dispersion) -> Option<Self> {
        match waves.strength {
            _ if waves.spectrum == Spectrum::Regular => None,
            Strength::Wind { speed_m_s, fetch_m } => fetch::grow(waves.spectrum, speed_m_s, fetch_m, dispersion),
            Strength::Height { hs_m, tp_s } => {
                let unit = Self { spectrum: waves.spectrum, dispersion, alpha: 1.0, peak_rad_s: TAU / tp_s };
                (hs_m > 0.0).then(|| Self { alpha: (hs_m / unit.hs_m()).powi(2), ..unit })
            }
        }
    }

    /// Variance density (m²·s/rad) at angular frequency `omega` (rad/s).
    pub fn at(&self, omega: f64) -> f64 {
        let ratio = omega / self.peak_rad_s;
        let tail = self.alpha * self.dispersion.gravity_m_s2.powi(2) / omega.powi(5);
        let pierson_moskowitz = tail * (-1.25 / ratio.powi(4)).exp();
        match self.spectrum {
            Spectrum::Jonswap { gamma } => pierson_moskowitz * enhancement(ratio, gamma),
            Spectrum::Tma { gamma } => pierson_moskowitz * enhancement(ratio, gamma) * self.depth_factor(omega),
            _ => pierson_moskowitz,
        }
    }

    /// The frequency (rad/s) below which the spectrum holds less than 10⁻⁸ of its energy.
    pub fn lowest_rad_s(&self) -> f64 {
        0.5 * self.peak_rad_s
    }

    /// Significant height (m) over all frequencies.
    pub fn hs_m(&self) -> f64 {
        // The midpoint rule in ln ω, out to 75 times the peak.
        const STEP: f64 = 0.01;
        let omegas = (0..500).map(|i| self.lowest_rad_s() * (STEP * (f64::from(i) + 0.5)).exp());
        4.0 * omegas.map(|omega| self.at(omega) * omega * STEP).sum::<f64>().sqrt()
    }

    /// Kitaigorodskii's factor in full, rather than its usual piecewise fit.
    fn depth_factor(&self, omega: f64) -> f64 {
        let k = self.dispersion.wavenumber(omega);
        self.dispersion.orbit_roundness(k).powi(2) / (1.0 + self.dispersion.shoaling(k))
    }
}

/// JONSWAP's γ^r at `ratio` times the peak frequency (Hasselmann et al. 1973).
fn enhancement(ratio: f64, gamma: f64) -> f64 {
    let width = if ratio <= 1.0 { 0.07 } else { 0.09 };
    gamma.powf((-0.5 * ((ratio - 1.0) / width).powi(2)).exp())
}
