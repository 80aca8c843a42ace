//! Waves as people write them, in a file or on a command line: any few of many options.

use crate::error::require;
use crate::{Error, Result, Spectrum, Spreading, Waves};

/// A [`Spectrum`] without its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[derive(serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SpectrumName {
    /// The graphics classic.
    Phillips,
    /// Pierson-Moskowitz: a fully developed sea.
    Pm,
    /// A growing sea, with a sharper peak.
    Jonswap,
    /// JONSWAP in shallow water; needs a depth.
    Tma,
    /// One wave, hs from trough to crest.
    Regular,
}

/// A [`Spreading`] without its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[derive(serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SpreadingName {
    /// Narrow at the peak and broad for ripples.
    DonelanBanner,
    /// The same width at every frequency, set by s.
    #[cfg_attr(feature = "cli", value(name = "cos-2s"))]
    #[serde(rename = "cos-2s")]
    Cos2s,
    /// Nothing travels upwind.
    CosSquared,
    /// No spread.
    LongCrested,
}

/// Changes to a wave system, named as the keys of a scene file and the flags of the command are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaveOptions {
    /// The spectrum's shape.
    pub spectrum: Option<SpectrumName>,
    /// Significant height (m). It goes with `tp`.
    pub hs: Option<f64>,
    /// Peak period (s).
    pub tp: Option<f64>,
    /// Peak enhancement, for JONSWAP and TMA.
    pub gamma: Option<f64>,
    /// Wind speed (m/s), instead of `hs` and `tp`.
    pub wind: Option<f64>,
    /// The wind's fetch (m).
    pub fetch: Option<f64>,
    /// A force on the Beaufort scale, instead of either.
    pub beaufort: Option<u8>,
    /// The bearing (degrees) that the waves come from.
    pub from: Option<f64>,
    /// The spread of directions.
    pub spreading: Option<SpreadingName>,
    /// The exponent of cos-2s spreading, which it implies.
    pub spread: Option<f64>,
}

impl WaveOptions {
    /// Whether they say how large the waves are.
    pub fn has_a_size(&self) -> bool {
        self.hs.or(self.wind).is_some() || self.beaufort.is_some()
    }

    /// `waves`, with whatever these options give changed.
    ///
    /// # Errors
    /// If the options contradict each other. Ranges are checked when the sea is made.
    pub fn apply(&self, waves: Waves) -> Result<Waves> {
        let invalid = |remedy: &str| Err(Error::Invalid(remedy.to_owned()));
        require(
            self.fetch.is_none() || self.wind.is_some(),
            "fetch goes only with wind; give wind, or leave fetch out",
        )?;
        let strength = match (self.hs, self.tp, self.wind, self.beaufort) {
            (None, None, None, None) => waves.strength,
            (Some(hs_m), Some(tp_s), None, None) => Waves::height(hs_m, tp_s).strength,
            (None, None, Some(wind_m_s), None) => Waves::wind(wind_m_s, self.fetch).strength,
            (None, None, None, Some(force)) => Waves::beaufort(force)?.strength,
            (_, _, None, None) => return invalid("hs and tp go together; give both"),
            _ => return invalid("give only one of: hs and tp, wind, or beaufort"),
        };

        let gamma = self.gamma.or(waves.spectrum.gamma()).unwrap_or(Spectrum::USUAL_GAMMA);
        let spectrum = match self.spectrum.unwrap_or(waves.spectrum.into()) {
            SpectrumName::Phillips => Spectrum::Phillips,
            SpectrumName::Pm => Spectrum::PiersonMoskowitz,
            SpectrumName::Jonswap => Spectrum::Jonswap { gamma },
            SpectrumName::Tma => Spectrum::Tma { gamma },
            SpectrumName::Regular => Spectrum::Regular,
        };
        // The other spectra are the same as a gamma of 1.
        let gamma_fits = spectrum.gamma().is_some() || self.gamma.is_none_or(|gamma| gamma == 1.0);
        require(gamma_fits, "gamma goes only with the jonswap and tma spectra; choose one, or leave gamma out")?;

        let spreading = match (self.spreading, self.spread) {
            (None, None) => waves.spreading,
            (None | Some(SpreadingName::Cos2s), s) => Some(Spreading::Cos2s { s: s.unwrap_or(10.0) }),
            (_, Some(_)) => return invalid("spread goes only with cos-2s spreading; choose it, or leave spread out"),
            (Some(SpreadingName::DonelanBanner), None) => Some(Spreading::DonelanBanner),
            (Some(SpreadingName::CosSquared), None) => Some(Spreading::CosSquared),
            (Some(SpreadingName::LongCrested), None) => Some(Spreading::LongCrested),
        };
        Ok(Waves { spectrum, strength, from_rad: self.from.map_or(waves.from_rad, f64::to_radians), spreading })
    }
}

impl From<Spectrum> for SpectrumName {
    fn from(spectrum: Spectrum) -> Self {
        match spectrum {
            Spectrum::Phillips => Self::Phillips,
            Spectrum::PiersonMoskowitz => Self::Pm,
            Spectrum::Jonswap { .. } => Self::Jonswap,
            Spectrum::Tma { .. } => Self::Tma,
            Spectrum::Regular => Self::Regular,
        }
    }
}

impl From<Spreading> for SpreadingName {
    fn from(spreading: Spreading) -> Self {
        match spreading {
            Spreading::DonelanBanner => Self::DonelanBanner,
            Spreading::Cos2s { .. } => Self::Cos2s,
            Spreading::CosSquared => Self::CosSquared,
            Spreading::LongCrested => Self::LongCrested,
        }
    }
}
