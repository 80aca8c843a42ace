//! The description of one wave system: a wind sea, a swell or a regular wave.

use glam::DVec2;

use super::spectrum::SpectralDensity;
use super::{Depth, Dispersion, SeaSettings, Spectrum, Spreading, fetch};
use crate::Result;
use crate::error::{check, check_bearing, require};

/// The probable wave height (m) that the Beaufort scale gives for each force.
const BEAUFORT_HEIGHTS_M: [f64; 13] = [0.0, 0.1, 0.2, 0.6, 1.0, 2.0, 3.0, 4.0, 5.5, 7.0, 9.0, 11.5, 14.0];

/// The Beaufort scale's wind speed (m/s) is this times the force to the power 1.5.
const BEAUFORT_SPEED_M_S: f64 = 0.836;

/// The size of a wave system, given by its wind or by its height and period.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Strength {
    /// The waves that a steady wind raises. They stop growing at the fully developed sea, Hs ≈ 0.22·U²/g, or where Hs
    /// is 0.55 of the depth.
    Wind {
        /// The wind speed 10 m up, from 0 to 70.
        speed_m_s: f64,
        /// The fetch, which is the length of open water upwind, from 1 m up. `None` sets no limit.
        fetch_m: Option<f64>,
    },
    /// Waves of a given height and period.
    Height {
        /// The significant wave height, from 0 to 100. For a regular wave it is the height from trough to crest.
        hs_m: f64,
        /// The peak period, from 0.5 to 40. For a regular wave it is the period, from 0.1 to 1,000.
        tp_s: f64,
    },
}

/// One wave system: a wind sea, a swell or a regular wave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "wave system", alias = "wind sea")]
pub struct Waves {
    /// How its energy is shared among frequencies.
    pub spectrum: Spectrum,
    /// How large it is.
    pub strength: Strength,
    /// The bearing that it comes from, clockwise from north (+X) toward east (+Z).
    pub from_rad: f64,
    /// How its energy is shared among directions. With `None` it is cos² for the Phillips spectrum, and otherwise
    /// Donelan-Banner.
    pub spreading: Option<Spreading>,
}

impl Default for Waves {
    /// A fresh breeze from the north over 100 km, which gives Hs 2.1 m.
    fn default() -> Self {
        Self::wind(10.0, Some(100_000.0))
    }
}

impl Waves {
    fn new(strength: Strength) -> Self {
        Self { spectrum: Spectrum::default(), strength, from_rad: 0.0, spreading: None }
    }

    /// The JONSWAP sea that a wind raises over a fetch. With no fetch the sea is fully developed.
    pub fn wind(speed_m_s: f64, fetch_m: Option<f64>) -> Self {
        Self::new(Strength::Wind { speed_m_s, fetch_m })
    }

    /// A JONSWAP sea with this significant wave height and peak period.
    pub fn height(hs_m: f64, tp_s: f64) -> Self {
        Self::new(Strength::Height { hs_m, tp_s })
    }

    /// A swell from a distant storm, which is narrow in both frequency and direction.
    pub fn swell(hs_m: f64, tp_s: f64) -> Self {
        Self::height(hs_m, tp_s)
            .with_spectrum(Spectrum::Jonswap { gamma: 7.0 })
            .with_spreading(Spreading::Cos2s { s: 50.0 })
    }

    /// One regular (monochromatic) wave that is `height_m` from trough to crest.
    #[doc(alias = "monochromatic")]
    pub fn regular(height_m: f64, period_s: f64) -> Self {
        Self::height(height_m, period_s).with_spectrum(Spectrum::Regular)
    }

    /// The open sea at a force on the Beaufort scale. It has the force's middle wind speed, over the fetch that gives
    /// the scale's probable wave height.
    ///
    /// # Errors
    /// If the force is over 12.
    pub fn beaufort(force: u8) -> Result<Self> {
        check("the Beaufort force", force.into(), 0.0..=12.0)?;
        let speed_m_s = BEAUFORT_SPEED_M_S * f64::from(force).powf(1.5);
        if force == 0 {
            return Ok(Self::wind(speed_m_s, None));
        }
        // The growth laws measure both height and fetch in units of U²/g.
        let unit_m = speed_m_s * speed_m_s / SeaSettings::EARTH_GRAVITY_M_S2;
        let height = BEAUFORT_HEIGHTS_M[usize::from(force)] / unit_m;
        let fetch_m = unit_m * fetch::dimensionless_fetch_for_height(Spectrum::default(), height);
        Ok(Self::wind(speed_m_s, Some(fetch_m.round())))
    }

    /// Sets the frequency spectrum.
    #[must_use]
    pub fn with_spectrum(self, spectrum: Spectrum) -> Self {
        Self { spectrum, ..self }
    }

    /// Sets the directional spreading.
    #[must_use]
    pub fn with_spreading(self, spreading: Spreading) -> Self {
        Self { spreading: Some(spreading), ..self }
    }

    /// Sets the bearing that the waves come from.
    #[must_use]
    pub fn coming_from(self, from_rad: f64) -> Self {
        Self { from_rad, ..self }
    }

    /// The unit vector (x, z) along which the waves travel.
    pub fn direction(&self) -> DVec2 {
        -DVec2::from_angle(self.from_rad)
    }

    /// The spreading that was given, or else the spectrum's default.
    pub(crate) fn spreading(&self) -> Spreading {
        self.spreading.unwrap_or(match self.spectrum {
            Spectrum::Phillips => Spreading::CosSquared,
            _ => Spreading::DonelanBanner,
        })
    }

    /// The wind speed (m/s) that was given, or else the one that would raise these waves.
    pub(super) fn wind_m_s(&self, dispersion: Dispersion) -> f64 {
        match self.strength {
            Strength::Wind { speed_m_s, .. } => speed_m_s,
            Strength::Height { .. } => {
                SpectralDensity::of(self, dispersion).as_ref().map_or(0.0, fetch::wind_that_raises)
            }
        }
    }

    pub(super) fn check(&self, depth: Depth) -> Result<()> {
        let is_regular = self.spectrum == Spectrum::Regular;
        match self.strength {
            Strength::Wind { speed_m_s, fetch_m } => {
                require(!is_regular, "a regular wave cannot be given by wind; give hs and tp")?;
                check("wind (m/s)", speed_m_s, 0.0..=70.0)?;
                if let Some(fetch_m) = fetch_m {
                    check("fetch (m)", fetch_m, 1.0..=1e9)?;
                }
            }
            Strength::Height { hs_m, tp_s } => {
                check("hs (m)", hs_m, 0.0..=100.0)?;
                check("tp (s)", tp_s, if is_regular { 0.1..=1000.0 } else { 0.5..=40.0 })?;
            }
        }
        if let Some(gamma) = self.spectrum.gamma() {
            check("gamma", gamma, 1.0..=20.0)?;
        }
        check_bearing("from (degrees)", self.from_rad)?;
        if let Some(Spreading::Cos2s { s }) = self.spreading {
            check("the spreading's s", s, 0.0..=1000.0)?;
        }
        let needs_depth = matches!(self.spectrum, Spectrum::Tma { .. });
        require(!needs_depth || depth != Depth::Deep, "the tma spectrum needs a depth; give one, or use jonswap")
    }
}
