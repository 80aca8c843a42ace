//! The description of one wave system: its spectrum, its strength and its direction.

use deepswell::{Spectrum, Spreading, Waves};

use crate::sized_struct::SizedStruct;
use crate::{Failure, Result, item_at, non_zero};

/// The JONSWAP spectrum of a growing sea, which has a sharp peak.
pub const DS_SPECTRUM_JONSWAP: u32 = 0;
/// The Pierson-Moskowitz spectrum of a fully developed sea.
pub const DS_SPECTRUM_PIERSON_MOSKOWITZ: u32 = 1;
/// The TMA spectrum, which is JONSWAP in water of finite depth.
pub const DS_SPECTRUM_TMA: u32 = 2;
/// The Phillips spectrum, as Tessendorf uses it for graphics.
pub const DS_SPECTRUM_PHILLIPS: u32 = 3;
/// One long-crested wave, `hs_m` from trough to crest.
pub const DS_SPECTRUM_REGULAR: u32 = 4;

/// One wave system: a wind sea or a swell. Give either a wind, or a height and a period, and leave the rest zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsWaves {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// A `DS_SPECTRUM_` constant.
    pub spectrum: u32,
    /// The significant wave height, up to 100.
    pub hs_m: f64,
    /// The peak period, from 0.5 to 40.
    pub tp_s: f64,
    /// The wind speed at a height of 10 m, up to 70.
    pub wind_m_s: f64,
    /// The length of open water upwind. Zero means no limit.
    pub fetch_m: f64,
    /// The bearing that it comes from, clockwise from north.
    pub from_rad: f64,
    /// The peak enhancement factor, from 1 to 20. Zero means 3.3. A swell has about 7.
    pub gamma: f64,
    /// The s of a cos-2s spreading, up to 1,000. Zero means the spectrum's own spreading. A swell has about 50.
    pub spread: f64,
}

unsafe impl SizedStruct for DsWaves {}

impl DsWaves {
    pub(crate) fn to_waves(self) -> Result<Waves> {
        let has_height = self.hs_m != 0.0 || self.tp_s != 0.0;
        let has_wind = self.wind_m_s != 0.0 || self.fetch_m != 0.0;
        let mut waves = match (has_height, has_wind) {
            (false, _) => Waves::wind(self.wind_m_s, non_zero(self.fetch_m)),
            (true, false) => Waves::height(self.hs_m, self.tp_s),
            (true, true) => return Err(Failure::invalid("give waves either wind_m_s and fetch_m, or hs_m and tp_s")),
        };
        let gamma = non_zero(self.gamma).unwrap_or(Spectrum::USUAL_GAMMA);
        // These are in the order of the `DS_SPECTRUM_` constants.
        let spectra = [
            Spectrum::Jonswap { gamma },
            Spectrum::PiersonMoskowitz,
            Spectrum::Tma { gamma },
            Spectrum::Phillips,
            Spectrum::Regular,
        ];
        waves.spreading = non_zero(self.spread).map(|s| Spreading::Cos2s { s });
        Ok(waves.with_spectrum(*item_at("spectrum", self.spectrum, &spectra)?).coming_from(self.from_rad))
    }
}
