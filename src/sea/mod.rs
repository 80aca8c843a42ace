//! Turns the description of a sea into a list of wave modes.
//!
//! This is the spectral model of Tessendorf's "Simulating Ocean Water" (2001). The surface is a sum of thousands of
//! sinusoids, the *modes*, whose amplitudes come from a directional wave spectrum. [`SeaSettings`] is the description
//! and [`Sea`] holds the modes. Every evaluator, on the CPU or the GPU, starts from the same [`Sea`], which is why they
//! agree.
//!
//! | Files | Their job |
//! |---|---|
//! | `settings`, `waves`, `measured`, `change` | The description |
//! | `spectrum`, `spreading`, `fetch`, `dispersion` | The laws of oceanography |
//! | `tile`, `binning`, `mode`, `cascade` | A continuous spectrum becomes modes on repeating tiles |
//! | `harmonic`, `harmonic_mixer` | Modes become the Fourier coefficients that an inverse FFT takes |
//! | `chop`, `steepness`, `inversion` | Horizontal displacement: its limit, and how a query undoes it |
//! | `weather` | How the sea changes with time |
//! | `shelter`, `mixed_shelter`, `chart`, `chart_bvh` | How the sea changes with place |
//! | `statistics`, `whitecaps` | Figures that follow from the modes |

mod binning;
mod cascade;
mod change;
mod chart;
mod chart_bvh;
mod chop;
mod dispersion;
mod fetch;
mod harmonic;
mod harmonic_mixer;
mod inversion;
mod measured;
mod mixed_shelter;
mod mode;
mod settings;
mod shelter;
mod spectrum;
mod spreading;
mod statistics;
mod steepness;
mod tile;
mod waves;
mod weather;
pub(crate) mod whitecaps;

use std::borrow::Cow;

use glam::{DVec2, Vec4};

pub use cascade::Cascade;
pub use change::{Change, Transition};
pub use chart::Chart;
#[cfg(feature = "gpu")]
pub(crate) use chart_bvh::BvhNode;
pub(crate) use chart_bvh::rectangle_around;
pub use dispersion::{Depth, Dispersion};
#[cfg(feature = "gpu")]
pub(crate) use harmonic::half_texel_shift;
pub(crate) use harmonic::{Harmonic, spline_response};
pub(crate) use harmonic_mixer::{CoefficientPack, ComplexLanes, HarmonicMixer, LANES};
pub(crate) use inversion::Inversion;
pub use measured::{Band, Directions, Measured};
pub(crate) use mixed_shelter::MixedShelter;
pub use mode::Mode;
pub use settings::SeaSettings;
pub use shelter::Shelter;
pub(crate) use shelter::{SHELTER_CLASSES, ShelterMap};
pub use spectrum::Spectrum;
pub use spreading::Spreading;
pub use statistics::SeaStatistics;
pub(crate) use steepness::Steepness;
pub use tile::Tile;
pub use waves::{Strength, Waves};
#[cfg(feature = "gpu")]
pub(crate) use weather::MAX_MIXED_STAGES;
pub(crate) use weather::{Climate, Shares, Weather};

use crate::Result;

/// The most cascades that a sea can have, counting its tiles and its regular waves together.
pub(crate) const MAX_CASCADES: usize = 8;

/// The highest bin of the shortest tile that belongs to the sea itself. With the default tiles it holds 10 cm waves.
const LAST_BIN: u32 = 48;

/// A directional wave spectrum in discrete form: the wave modes of one sea, as a pure function of its [`SeaSettings`].
///
/// If the weather changes, the modes and figures are those of time zero, or of the time given to [`at`](Self::at).
/// They always describe the open sea, with no shelter.
///
/// ```
/// use deepswell::{Sea, SeaSettings, Waves};
///
/// let sea = Sea::new(&SeaSettings::new(Waves::height(3.0, 8.0)))?;
/// assert!((sea.statistics().hs_m - 3.0).abs() < 0.01);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "Tessendorf", alias = "wave field", alias = "directional spectrum")]
pub struct Sea {
    settings: SeaSettings,
    cascades: Vec<Cascade>,
    pub(crate) weather: Weather,
    /// The mix of the weather's stages that gives the modes their present amplitudes.
    pub(crate) shares: Shares,
}

impl Sea {
    /// Turns a description into modes. This takes some milliseconds.
    ///
    /// # Errors
    /// If a setting is out of range or contradicts another.
    pub fn new(settings: &SeaSettings) -> Result<Self> {
        settings.check()?;
        let stages = settings.stages();
        let cascades = cascade::build(&stages, LAST_BIN);
        let weather = Weather::new(settings, &stages, &cascades);
        let shares = weather.shares(0.0);
        Ok(Self { settings: settings.clone(), cascades, weather, shares }.mixed(shares))
    }

    /// Returns a copy of this sea with the modes and figures that its weather gives at a time.
    #[must_use]
    pub fn at(&self, time_s: f64) -> Self {
        self.clone().mixed(self.weather.shares(time_s))
    }

    /// Looks up the four weights of this sea's [`Shelter`] at each world (x, z).
    pub fn shelter(&self, positions_m: impl IntoIterator<Item = DVec2>) -> impl Iterator<Item = Vec4> {
        let shelter = self.weather.shelter(&self.shares);
        positions_m.into_iter().map(move |position_m| shelter.weights(position_m))
    }

    /// The description that this sea was made from.
    pub fn settings(&self) -> &SeaSettings {
        &self.settings
    }

    /// The cascades that hold waves at any time. Regular waves come first, and then the tiles from long to short.
    pub fn cascades(&self) -> &[Cascade] {
        &self.cascades
    }

    /// Every wave in the sea.
    pub fn modes(&self) -> impl Iterator<Item = &Mode> {
        self.cascades.iter().flat_map(Cascade::modes)
    }

    /// Computes the significant wave height and the periods from the modes.
    pub fn statistics(&self) -> SeaStatistics {
        SeaStatistics::of(self)
    }

    /// The spectral density of the modes (m²/Hz) at a frequency, smoothed over 6% of that frequency.
    pub fn density_m2_hz(&self, frequency_hz: f64) -> f64 {
        statistics::density_m2_hz(self, frequency_hz)
    }

    /// The wind speed 10 m up (m/s). If the waves were given by height, it is the wind that would raise them.
    #[doc(alias = "U10")]
    pub fn wind_m_s(&self) -> f64 {
        self.weather.climate(&self.shares).wind_m_s
    }

    /// The choppiness in use. It is [`SeaSettings::chop`], or less if the sea is so steep that its surface would fold
    /// over itself.
    #[doc(alias = "choppiness")]
    pub fn chop(&self) -> f64 {
        self.weather.chop(&self.shares)
    }

    /// This sea as it is in each stage of its weather.
    pub(crate) fn stages(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        self.weather.stages().map(|stage| self.with_shares(Shares::only(stage)))
    }

    /// This sea in another mix of its weather's stages. It is copied only if the mix differs.
    pub(crate) fn with_shares(&self, shares: Shares) -> Cow<'_, Self> {
        if shares == self.shares { Cow::Borrowed(self) } else { Cow::Owned(self.clone().mixed(shares)) }
    }

    fn mixed(self, shares: Shares) -> Self {
        let cascades = self.cascades.into_iter().map(|cascade| cascade.mixed(&shares)).collect();
        Self { cascades, shares, ..self }
    }

    /// How far (m) each cascade raises the surface, to put back the mean level that chop takes away.
    pub(crate) fn mean_level_corrections_m(&self) -> impl Iterator<Item = f64> {
        let chop = self.chop();
        self.cascades.iter().map(move |cascade| chop * cascade.modes().iter().map(Mode::mean_level_drop_m).sum::<f64>())
    }

    /// Builds the cascades again, with ripples added to the shortest tile up to `last_bin`. The ripples are too small
    /// to float anything, and are only drawn.
    #[cfg(feature = "gpu")]
    pub(crate) fn cascades_with_ripples(&self, last_bin: u32) -> Vec<Cascade> {
        cascade::build(&self.settings.stages(), last_bin.max(LAST_BIN))
    }
}
