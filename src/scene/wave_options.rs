//! Waves as people write them in a file, on a command line or in an editor: a few keys out of many.
//!
//! [`Waves`] cannot describe anything contradictory, but a list of keys can, such as both a wind speed and a wave
//! height. [`WaveOptions::apply`] holds the one set of rules for which keys go together and what the others default to.

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Error, Result, Spectrum, Spreading, Strength, Waves};

/// The exponent s of cos-2s spreading, where that spreading is named and no exponent is given.
const DEFAULT_COS_2S_EXPONENT: f64 = 10.0;

/// The name of a wave [`Spectrum`], without its parameters.
// The variants' doc comments, here and below, are also the text of the command's `--help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SpectrumName {
    /// Phillips: the classic spectrum of computer graphics.
    Phillips,
    /// Pierson-Moskowitz: a fully developed sea.
    Pm,
    /// JONSWAP: a growing sea, with a sharper peak.
    Jonswap,
    /// TMA: JONSWAP in shallow water, which needs a depth.
    Tma,
    /// A single wave, whose height from trough to crest is `hs`.
    Regular,
}

/// The name of a directional [`Spreading`] function, without its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SpreadingName {
    /// Donelan-Banner: narrow at the spectrum's peak and broad for ripples.
    DonelanBanner,
    /// Cos-2s: one width at every frequency, which the exponent s sets.
    #[cfg_attr(feature = "cli", value(name = "cos-2s"))]
    #[serde(rename = "cos-2s")]
    Cos2s,
    /// Cosine squared: no wave travels upwind.
    CosSquared,
    /// No spreading: every wave travels the same way.
    LongCrested,
}

/// Overrides for a wave system, with the names and the units of a scene file's keys and the command's flags.
///
/// Use it to offer those same options in a front end of your own. A field that is `None` changes nothing.
///
/// ```
/// use deepswell::{WaveOptions, Waves};
///
/// let mut options = WaveOptions::default();
/// options.hs = Some(3.0);
/// options.tp = Some(8.0);
/// assert_eq!(options.apply(Waves::default())?, Waves::height(3.0, 8.0));
///
/// options.wind = Some(12.0);
/// assert!(options.apply(Waves::default()).is_err(), "a wind and a height contradict each other");
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaveOptions {
    /// The shape of the spectrum.
    pub spectrum: Option<SpectrumName>,
    /// The significant wave height (m). It needs `tp`.
    pub hs: Option<f64>,
    /// The peak period (s). It needs `hs`.
    pub tp: Option<f64>,
    /// The peak enhancement factor of the JONSWAP and TMA spectra.
    pub gamma: Option<f64>,
    /// The wind speed (m/s), instead of `hs` and `tp`.
    pub wind: Option<f64>,
    /// The length (m) of open water that the wind has blown over. It needs `wind`.
    pub fetch: Option<f64>,
    /// A force on the Beaufort scale, instead of `wind` or of `hs` and `tp`.
    pub beaufort: Option<u8>,
    /// The bearing (degrees) that the waves come from.
    pub from: Option<f64>,
    /// How the waves are spread over directions.
    pub spreading: Option<SpreadingName>,
    /// The exponent s of cos-2s spreading. Giving it chooses that spreading.
    pub spread: Option<f64>,
}

impl WaveOptions {
    /// Whether the options say how large the waves are, by `hs`, `wind` or `beaufort`.
    pub fn has_a_size(&self) -> bool {
        self.hs.is_some() || self.wind.is_some() || self.beaufort.is_some()
    }

    /// Returns `waves` with everything that these options give overridden.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) if the options contradict each other, and
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if there is no such Beaufort force. Other ranges are checked when
    /// the sea is made.
    pub fn apply(&self, waves: Waves) -> Result<Waves> {
        let strength = self.override_strength(waves.strength)?;
        let spectrum = self.override_spectrum(waves.spectrum)?;
        let spreading = self.override_spreading(waves.spreading)?;
        let from_rad = self.from.map_or(waves.from_rad, f64::to_radians);
        Ok(Waves { spectrum, strength, from_rad, spreading })
    }

    fn override_strength(&self, current: Strength) -> Result<Strength> {
        require(
            self.fetch.is_none() || self.wind.is_some(),
            "fetch goes only with wind; give wind, or leave fetch out",
        )?;
        match (self.hs, self.tp, self.wind, self.beaufort) {
            (None, None, None, None) => Ok(current),
            (Some(hs_m), Some(tp_s), None, None) => Ok(Waves::height(hs_m, tp_s).strength),
            (None, None, Some(wind_m_s), None) => Ok(Waves::wind(wind_m_s, self.fetch).strength),
            (None, None, None, Some(force)) => Ok(Waves::beaufort(force)?.strength),
            (_, _, None, None) => Err(contradiction("hs and tp go together; give both")),
            _ => Err(contradiction("give only one of: hs and tp, wind, or beaufort")),
        }
    }

    fn override_spectrum(&self, current: Spectrum) -> Result<Spectrum> {
        let gamma = self.gamma.or(current.gamma()).unwrap_or(Spectrum::USUAL_GAMMA);
        let spectrum = match self.spectrum.unwrap_or(current.into()) {
            SpectrumName::Phillips => Spectrum::Phillips,
            SpectrumName::Pm => Spectrum::PiersonMoskowitz,
            SpectrumName::Jonswap => Spectrum::Jonswap { gamma },
            SpectrumName::Tma => Spectrum::Tma { gamma },
            SpectrumName::Regular => Spectrum::Regular,
        };
        // A gamma of 1 means no peak enhancement, so it contradicts no spectrum.
        let gamma_fits = spectrum.gamma().is_some() || self.gamma.is_none_or(|gamma| gamma == 1.0);
        require(gamma_fits, "gamma goes only with the jonswap and tma spectra; choose one, or leave gamma out")?;
        Ok(spectrum)
    }

    fn override_spreading(&self, current: Option<Spreading>) -> Result<Option<Spreading>> {
        match (self.spreading, self.spread) {
            (None, None) => Ok(current),
            (None | Some(SpreadingName::Cos2s), exponent) => {
                Ok(Some(Spreading::Cos2s { s: exponent.unwrap_or(DEFAULT_COS_2S_EXPONENT) }))
            }
            (_, Some(_)) => {
                Err(contradiction("spread goes only with cos-2s spreading; choose it, or leave spread out"))
            }
            (Some(SpreadingName::DonelanBanner), None) => Ok(Some(Spreading::DonelanBanner)),
            (Some(SpreadingName::CosSquared), None) => Ok(Some(Spreading::CosSquared)),
            (Some(SpreadingName::LongCrested), None) => Ok(Some(Spreading::LongCrested)),
        }
    }
}

fn contradiction(message: &str) -> Error {
    Error::Invalid(message.to_owned())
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
