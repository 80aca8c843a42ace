//! The description of one wave system: a wind sea, a swell or a regular wave.

use glam::DVec2;

use super::spectrum::Density;
use super::{Depth, Dispersion, SeaSettings, Spectrum, Spreading, fetch};
use crate::Result;
use crate::error::{check, check_bearing, require};

/// How big a wave system is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Strength {
    /// What a steady wind raises. It stops growing at the fully developed sea, Hs ≈ 0.22·U²/g, or where Hs is 0.55
    /// of the depth.
    Wind {
        /// Wind speed 10 m up, from 0 to 70.
        speed_m_s: f64,
        /// Open water upwind, from 1 m up; `None` for no limit.
        fetch_m: Option<f64>,
    },
    /// A given height and period.
    Height {
        /// Significant height, from 0 to 100; for a regular wave, the height from trough to crest.
        hs_m: f64,
        /// Peak period, from 0.5 to 40; for a regular wave, the period, from 0.1 to 1,000.
        tp_s: f64,
    },
}

/// One wave system.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waves {
    /// Its shape over frequency.
    pub spectrum: Spectrum,
    /// Its size.
    pub strength: Strength,
    /// The bearing that it comes from, clockwise from north (+X) toward east (+Z).
    pub from_rad: f64,
    /// Its shape over direction. `None` is the spectrum's own: cos² for Phillips, and otherwise Donelan-Banner.
    pub spreading: Option<Spreading>,
}

impl Default for Waves {
    /// A fresh breeze over 100 km: Hs 2.1 m, from the north.
    fn default() -> Self {
        Self::wind(10.0, Some(100_000.0))
    }
}

impl Waves {
    fn new(strength: Strength) -> Self {
        Self { spectrum: Spectrum::default(), strength, from_rad: 0.0, spreading: None }
    }

    /// The JONSWAP sea that a wind raises over a fetch, or fully developed with `None`.
    pub fn wind(speed_m_s: f64, fetch_m: Option<f64>) -> Self {
        Self::new(Strength::Wind { speed_m_s, fetch_m })
    }

    /// A JONSWAP sea with this significant height and peak period.
    pub fn height(hs_m: f64, tp_s: f64) -> Self {
        Self::new(Strength::Height { hs_m, tp_s })
    }

    /// A swell from a distant storm: narrow in both frequency and direction.
    pub fn swell(hs_m: f64, tp_s: f64) -> Self {
        Self::height(hs_m, tp_s)
            .with_spectrum(Spectrum::Jonswap { gamma: 7.0 })
            .with_spreading(Spreading::Cos2s { s: 50.0 })
    }

    /// One regular wave, `height_m` from trough to crest.
    pub fn regular(height_m: f64, period_s: f64) -> Self {
        Self::height(height_m, period_s).with_spectrum(Spectrum::Regular)
    }

    /// The open sea at a force on the Beaufort scale: its middle wind speed, over the fetch that gives the scale's
    /// probable wave height.
    ///
    /// # Errors
    /// If the force is over 12.
    pub fn beaufort(force: u8) -> Result<Self> {
        const PROBABLE_HEIGHT_M: [f64; 13] = [0.0, 0.1, 0.2, 0.6, 1.0, 2.0, 3.0, 4.0, 5.5, 7.0, 9.0, 11.5, 14.0];
        check("the Beaufort force", force.into(), 0.0..=12.0)?;
        let speed_m_s = 0.836 * f64::from(force).powf(1.5);
        let scale_m = speed_m_s * speed_m_s / SeaSettings::EARTH_GRAVITY_M_S2;
        let fetch_m = (force > 0).then(|| {
            scale_m * fetch::chi_for_height(Spectrum::default(), PROBABLE_HEIGHT_M[usize::from(force)] / scale_m)
        });
        Ok(Self::wind(speed_m_s, fetch_m.map(f64::round)))
    }

    /// The same waves with another spectrum.
    #[must_use]
    pub fn with_spectrum(self, spectrum: Spectrum) -> Self {
        Self { spectrum, ..self }
    }

    /// The same waves with another spreading.
    #[must_use]
    pub fn with_spreading(self, spreading: Spreading) -> Self {
        Self { spreading: Some(spreading), ..self }
    }

    /// The same waves coming from another bearing.
    #[must_use]
    pub fn coming_from(self, from_rad: f64) -> Self {
        Self { from_rad, ..self }
    }

    /// The unit vector (x, z) along which the waves travel.
    pub fn direction(&self) -> DVec2 {
        -DVec2::from_angle(self.from_rad)
    }

    pub(crate) fn spreading(&self) -> Spreading {
        let usual = if self.spectrum == Spectrum::Phillips { Spreading::CosSquared } else { Spreading::DonelanBanner };
        self.spreading.unwrap_or(usual)
    }

    pub(super) fn wind_m_s(&self, dispersion: Dispersion) -> f64 {
        match self.strength {
            Strength::Wind { speed_m_s, .. } => speed_m_s,
            Strength::Height { .. } => Density::of(self, dispersion).as_ref().map_or(0.0, fetch::wind_that_raises),
        }
    }

    pub(super) fn check(&self, depth: Depth) -> Result<()> {
        let regular = self.spectrum == Spectrum::Regular;
        match self.strength {
            Strength::Wind { speed_m_s, fetch_m } => {
                require(!regular, "a regular wave cannot be given by wind; give hs and tp")?;
                check("wind (m/s)", speed_m_s, 0.0..=70.0)?;
                check("fetch (m)", fetch_m.unwrap_or(1.0), 1.0..=1e9)?;
            }
            Strength::Height { hs_m, tp_s } => {
                check("hs (m)", hs_m, 0.0..=100.0)?;
                check("tp (s)", tp_s, if regular { 0.1..=1000.0 } else { 0.5..=40.0 })?;
            }
        }
        check("gamma", self.spectrum.gamma().unwrap_or(1.0), 1.0..=20.0)?;
        check_bearing("from (degrees)", self.from_rad)?;
        if let Some(Spreading::Cos2s { s }) = self.spreading {
            check("the spreading's s", s, 0.0..=1000.0)?;
        }
        let needs_depth = matches!(self.spectrum, Spectrum::Tma { .. });
        require(!needs_depth || depth != Depth::Deep, "the tma spectrum needs a depth; give one, or use jonswap")
    }
}
