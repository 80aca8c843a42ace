//! The description of one wave system.

use deepswell::{Spectrum, Spreading, Waves};

use crate::pointers::Growing;
use crate::{Failure, Result, choose, unless_zero};

/// A growing sea, with a sharp peak.
pub const DS_SPECTRUM_JONSWAP: u32 = 0;
/// A fully developed sea.
pub const DS_SPECTRUM_PIERSON_MOSKOWITZ: u32 = 1;
/// JONSWAP in water of finite depth.
pub const DS_SPECTRUM_TMA: u32 = 2;
/// The graphics classic.
pub const DS_SPECTRUM_PHILLIPS: u32 = 3;
/// One long-crested wave, `hs_m` from trough to crest.
pub const DS_SPECTRUM_REGULAR: u32 = 4;

/// One wave system: a wind sea or a swell. Give either a wind, or a height and a period, and leave the rest zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsWaves {
    /// Its sizeof.
    pub size: u32,
    /// A `DS_SPECTRUM_` constant.
    pub spectrum: u32,
    /// Significant height, up to 100.
    pub hs_m: f64,
    /// Peak period, from 0.5 to 40.
    pub tp_s: f64,
    /// The wind 10 m up, up to 70.
    pub wind_m_s: f64,
    /// Open water upwind. Zero is no limit.
    pub fetch_m: f64,
    /// The bearing that it comes from, clockwise from north.
    pub from_rad: f64,
    /// Peak enhancement, from 1 to 20. Zero is 3.3. A swell has about 7.
    pub gamma: f64,
    /// The s of a cos-2s spreading, up to 1,000. Zero is the spectrum's own spreading. A swell has about 50.
    pub spread: f64,
}

unsafe impl Growing for DsWaves {}

impl DsWaves {
    pub(crate) fn waves(&self) -> Result<Waves> {
        let mut waves = match ([self.hs_m, self.tp_s], [self.wind_m_s, self.fetch_m]) {
            ([0.0, 0.0], [wind_m_s, fetch_m]) => Waves::wind(wind_m_s, unless_zero(fetch_m)),
            ([hs_m, tp_s], [0.0, 0.0]) => Waves::height(hs_m, tp_s),
            _ => return Err(Failure::invalid("give waves either wind_m_s and fetch_m, or hs_m and tp_s")),
        };
        let gamma = unless_zero(self.gamma).unwrap_or(Spectrum::USUAL_GAMMA);
        let spectra = [
            Spectrum::Jonswap { gamma },
            Spectrum::PiersonMoskowitz,
            Spectrum::Tma { gamma },
            Spectrum::Phillips,
            Spectrum::Regular,
        ];
        waves.spreading = unless_zero(self.spread).map(|s| Spreading::Cos2s { s });
        Ok(waves.with_spectrum(*choose("spectrum", self.spectrum, &spectra)?).coming_from(self.from_rad))
    }
}
