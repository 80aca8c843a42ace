//! A description of a sea becomes a list of wave modes.
//!
//! [`SeaSettings`] is the description and [`Sea`] the modes. Every evaluator, on the CPU or the GPU, starts from the
//! same [`Sea`], which is why they agree.

mod cascade;
mod dispersion;
mod energy;
mod fetch;
mod harmonic;
mod settings;
mod spectrum;
mod spreading;
mod statistics;
mod tile;
mod waves;

pub use cascade::{Cascade, Mode};
pub use dispersion::{Depth, Dispersion};
pub(crate) use harmonic::{Harmonic, spline_response};
pub use settings::SeaSettings;
pub use spectrum::Spectrum;
pub use spreading::Spreading;
pub use statistics::SeaStatistics;
pub(crate) use statistics::Steepness;
pub use tile::Tile;
pub use waves::{Strength, Waves};

use crate::Result;

/// The most cascades that a sea can have: its tiles and its regular waves together.
pub(crate) const MAX_CASCADES: usize = 8;

/// The highest bin of the shortest tile that belongs to the sea itself: 10 cm waves, with the default tiles.
const LAST_BIN: u32 = 48;

/// The wave modes of one sea: a pure function of its [`SeaSettings`].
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
}

impl Sea {
    /// Turns a description into modes. This takes some milliseconds.
    ///
    /// # Errors
    /// If a setting is out of range or contradicts another.
    pub fn new(settings: &SeaSettings) -> Result<Self> {
        settings.check()?;
        Ok(Self { settings: settings.clone(), cascades: cascade::build(settings, LAST_BIN) })
    }

    /// The description that this sea was made from.
    pub fn settings(&self) -> &SeaSettings {
        &self.settings
    }

    /// The cascades that hold any waves: regular waves first, then the tiles from long to short.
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
        self.settings.waves.wind_m_s(self.settings.dispersion())
    }

    /// How far (m) the surface is raised to put back the mean level that chop takes away.
    pub(crate) fn lift_m(&self) -> f64 {
        self.settings.chop * self.modes().map(Mode::sag_m).sum::<f64>()
    }

    /// The cascades, with ripples added to the shortest tile up to `last_bin`. They are too small to float anything,
    /// and are only drawn.
    #[cfg(feature = "gpu")]
    pub(crate) fn cascades_with_ripples(&self, last_bin: u32) -> Vec<Cascade> {
        cascade::build(&self.settings, last_bin.max(LAST_BIN))
    }
}
