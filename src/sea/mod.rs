//! A description of a sea becomes a list of wave modes.
//!
//! [`SeaSettings`] is the description and [`Sea`] the modes. Every evaluator, on the CPU or the GPU, starts from the
//! same [`Sea`], which is why they agree.

mod blend;
mod cascade;
mod chart;
mod chart_tree;
mod chop;
mod dispersion;
mod energy;
mod fetch;
mod harmonic;
mod inversion;
mod lee;
mod measured;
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

pub(crate) use blend::{Blend, LANES};
pub use cascade::{Cascade, Mode};
pub use chart::Chart;
#[cfg(feature = "gpu")]
pub(crate) use chart_tree::TreeNode;
pub(crate) use chart_tree::rectangle_around;
pub use dispersion::{Depth, Dispersion};
#[cfg(feature = "gpu")]
pub(crate) use harmonic::to_centre;
pub(crate) use harmonic::{Harmonic, spline_response};
pub(crate) use inversion::Inversion;
pub(crate) use lee::Lee;
pub use measured::{Band, Directions, Measured};
pub use settings::SeaSettings;
pub use shelter::Shelter;
pub(crate) use shelter::ShelterMap;
pub use spectrum::Spectrum;
pub use spreading::Spreading;
pub use statistics::SeaStatistics;
pub(crate) use steepness::Steepness;
pub use tile::Tile;
pub use waves::{Strength, Waves};
#[cfg(feature = "gpu")]
pub(crate) use weather::MOST_AT_ONCE;
pub use weather::{Change, Transition};
pub(crate) use weather::{Climate, Shares, Weather};

use crate::Result;

/// The most cascades that a sea can have: its tiles and its regular waves together.
pub(crate) const MAX_CASCADES: usize = 8;

/// The highest bin of the shortest tile that belongs to the sea itself: 10 cm waves, with the default tiles.
const LAST_BIN: u32 = 48;

/// The wave modes of one sea: a pure function of its [`SeaSettings`].
///
/// Where the weather changes, its modes and figures are those of time zero, or of the time given to [`at`](Self::at).
/// They are always the open sea's, with no shelter.
///
/// ```
/// use deepswell::{Sea, SeaSettings, Waves};
///
/// let sea = Sea::new(&SeaSettings::new(Waves::height(3.0, 8.0)))?;
/// assert!((sea.statistics().hs_m - 3.0).abs() < 0.01);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sea {
    settings: SeaSettings,
    cascades: Vec<Cascade>,
    pub(crate) weather: Weather,
    /// The mix of stages that the modes have.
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

    /// The same sea, with the modes and figures that its weather gives at a time.
    #[must_use]
    pub fn at(&self, time_s: f64) -> Self {
        self.clone().mixed(self.weather.shares(time_s))
    }

    fn mixed(self, shares: Shares) -> Self {
        Self { cascades: self.cascades.into_iter().map(|it| it.mixed(&shares)).collect(), shares, ..self }
    }

    /// The same sea in each stage of its weather.
    pub(crate) fn stages(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        self.weather.stages().map(|stage| self.with_shares(Shares::only(stage)))
    }

    pub(crate) fn with_shares(&self, shares: Shares) -> Cow<'_, Self> {
        if shares == self.shares { Cow::Borrowed(self) } else { Cow::Owned(self.clone().mixed(shares)) }
    }

    /// The four weights of its [`Shelter`] at each world (x, z).
    pub fn shelter(&self, positions_m: impl IntoIterator<Item = DVec2>) -> impl Iterator<Item = Vec4> {
        let lee = self.weather.lee(&self.shares);
        positions_m.into_iter().map(move |position_m| lee.weights(position_m))
    }

    /// The description that this sea was made from.
    pub fn settings(&self) -> &SeaSettings {
        &self.settings
    }

    /// The cascades that ever hold any waves: regular waves first, then the tiles from long to short.
    pub fn cascades(&self) -> &[Cascade] {
        &self.cascades
    }

    /// Every wave in the sea.
    pub fn modes(&self) -> impl Iterator<Item = &Mode> {
        self.cascades.iter().flat_map(Cascade::modes)
    }

    /// Wave height and periods, from the modes.
    pub fn statistics(&self) -> SeaStatistics {
        SeaStatistics::of(self)
    }

    /// The variance density of the modes (m²/Hz) at a frequency, smoothed over 6% of it.
    pub fn density_m2_hz(&self, frequency_hz: f64) -> f64 {
        statistics::density_m2_hz(self, frequency_hz)
    }

    /// The wind 10 m up (m/s): as given, or else the wind that would raise these waves.
    pub fn wind_m_s(&self) -> f64 {
        self.weather.climate(&self.shares).wind_m_s
    }

    /// The chop in use: [`SeaSettings::chop`], or less if the sea is so steep that its surface would fold over itself.
    pub fn chop(&self) -> f64 {
        self.weather.chop(&self.shares)
    }

    /// How far (m) each cascade raises the surface, to put back the mean level that chop takes away.
    pub(crate) fn lifts_m(&self) -> impl Iterator<Item = f64> {
        let chop = self.chop();
        self.cascades().iter().map(move |cascade| chop * cascade.modes().iter().map(Mode::sag_m).sum::<f64>())
    }

    /// The cascades, with ripples added to the shortest tile up to `last_bin`. They are too small to float anything,
    /// and are only drawn.
    #[cfg(feature = "gpu")]
    pub(crate) fn cascades_with_ripples(&self, last_bin: u32) -> Vec<Cascade> {
        cascade::build(&self.settings.stages(), last_bin.max(LAST_BIN))
    }
}
