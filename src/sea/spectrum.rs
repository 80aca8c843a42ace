//! Frequency spectra, which say how a wave system's energy is shared among frequencies.
//!
//! The spectra here are one family. Pierson and Moskowitz (1964) give the shape of a fully developed sea. JONSWAP
//! (Hasselmann et al. 1973) sharpens its peak, and TMA (Bouws et al. 1985) corrects JONSWAP for depth. The Phillips
//! spectrum that Tessendorf uses has the Pierson-Moskowitz shape when it is written over frequency.
//!
//! **To add a spectrum,** add a variant to [`Spectrum`] and its formula to [`SpectralDensity::at`]. Scaling to a given
//! height, binning and every evaluator then work unchanged. If it grows with the wind by a law of its own, add that to
//! `fetch.rs`. Check its parameters in `Waves::check`, and give it a name for files and flags in `scene/`.

use std::f64::consts::TAU;

use super::{Dispersion, Strength, Waves, fetch};

/// Phillips' constant α, the level of a fully developed sea's ω⁻⁵ tail, as Pierson and Moskowitz measured it.
pub(super) const PHILLIPS_CONSTANT: f64 = 0.0081;

/// The shape of a wave system's frequency spectrum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Spectrum {
    /// The Phillips spectrum that Tessendorf uses: k⁻⁴·exp(−1/(kL)²) with L = U²/g, spread as cos². Over frequency it
    /// has the Pierson-Moskowitz shape.
    #[doc(alias = "Tessendorf")]
    Phillips,
    /// The Pierson-Moskowitz spectrum of a fully developed sea.
    #[doc(alias = "Bretschneider")]
    PiersonMoskowitz,
    /// The JONSWAP spectrum of a growing sea, which has a sharper peak.
    Jonswap {
        /// The peak enhancement factor, from 1 to 20. It is usually 3.3.
        gamma: f64,
    },
    /// The TMA spectrum, which is JONSWAP in water of finite depth. The depth takes energy from the long waves.
    Tma {
        /// The peak enhancement factor, from 1 to 20. It is usually 3.3.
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
    /// The mean peak enhancement factor that the JONSWAP experiment measured.
    pub const USUAL_GAMMA: f64 = 3.3;

    /// The peak enhancement factor γ, for the spectra that have one.
    pub fn gamma(self) -> Option<f64> {
        match self {
            Self::Jonswap { gamma } | Self::Tma { gamma } => Some(gamma),
            _ => None,
        }
    }
}

/// A spectrum whose level and peak are known: S(ω) = α·g²·ω⁻⁵·exp(−1.25·(ωp/ω)⁴)·γ^r, times TMA's depth factor.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpectralDensity {
    pub spectrum: Spectrum,
    pub dispersion: Dispersion,
    /// α, the level of the tail.
    pub alpha: f64,
    /// ωp, the angular frequency of the peak.
    pub peak_rad_s: f64,
}

impl SpectralDensity {
    /// The density of a wave system, or `None` if it is calm or a regular wave.
    pub fn of(waves: &Waves, dispersion: Dispersion) -> Option<Self> {
        if waves.spectrum == Spectrum::Regular {
            return None;
        }
        match waves.strength {
            Strength::Wind { speed_m_s, fetch_m } => fetch::grow(waves.spectrum, speed_m_s, fetch_m, dispersion),
            Strength::Height { hs_m, tp_s } => {
                let unscaled = Self { spectrum: waves.spectrum, dispersion, alpha: 1.0, peak_rad_s: TAU / tp_s };
                (hs_m > 0.0).then(|| Self { alpha: (hs_m / unscaled.hs_m()).powi(2), ..unscaled })
            }
        }
    }

    /// The variance density (m²·s/rad) at the angular frequency `omega` (rad/s).
    pub fn at(&self, omega: f64) -> f64 {
        let over_peak = omega / self.peak_rad_s;
        let tail = self.alpha * self.dispersion.gravity_m_s2.powi(2) / omega.powi(5);
        let pierson_moskowitz = tail * (-1.25 / over_peak.powi(4)).exp();
        match self.spectrum {
            Spectrum::Jonswap { gamma } => pierson_moskowitz * peak_enhancement(over_peak, gamma),
            Spectrum::Tma { gamma } => {
                pierson_moskowitz * peak_enhancement(over_peak, gamma) * depth_factor(omega, self.dispersion)
            }
            Spectrum::Phillips | Spectrum::PiersonMoskowitz | Spectrum::Regular => pierson_moskowitz,
        }
    }

    /// The angular frequency (rad/s) below which the spectrum holds less than 10⁻⁸ of its energy.
    pub fn lowest_rad_s(&self) -> f64 {
        0.5 * self.peak_rad_s
    }

    /// The significant wave height (m), which is four times the square root of the density's integral.
    pub fn hs_m(&self) -> f64 {
        // The midpoint rule in ln ω. These steps reach to about 75 times the peak frequency.
        const LOG_STEP: f64 = 0.01;
        const STEPS: i32 = 500;
        let omegas = (0..STEPS).map(|step| self.lowest_rad_s() * (LOG_STEP * (f64::from(step) + 0.5)).exp());
        let variance_m2: f64 = omegas.map(|omega| self.at(omega) * omega * LOG_STEP).sum();
        4.0 * variance_m2.sqrt()
    }
}

/// JONSWAP's factor γ^r at `over_peak` times the peak frequency.
fn peak_enhancement(over_peak: f64, gamma: f64) -> f64 {
    const WIDTH_BELOW_PEAK: f64 = 0.07;
    const WIDTH_ABOVE_PEAK: f64 = 0.09;
    let width = if over_peak <= 1.0 { WIDTH_BELOW_PEAK } else { WIDTH_ABOVE_PEAK };
    let r = (-0.5 * ((over_peak - 1.0) / width).powi(2)).exp();
    gamma.powf(r)
}

/// Kitaigorodskii's depth factor, tanh²(kh) / (1 + 2kh / sinh 2kh), in full rather than as its usual piecewise fit.
fn depth_factor(omega: f64, dispersion: Dispersion) -> f64 {
    let k = dispersion.wavenumber(omega);
    dispersion.tanh_kh(k).powi(2) / (1.0 + dispersion.shallowness(k))
}
