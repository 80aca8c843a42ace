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
//! | `weather`, `tide` | How the sea changes with time |
//! | `shelter`, `shelter_weights`, `mixed_shelter`, `flow_map` | How the sea changes with place |
//! | `nearshore`, `surf`, `mixed_surf` | What a coast does to the sea, as `land/` bakes it |
//! | `chart`, `chart_bvh` | Where maps lie |
//! | `statistics`, `whitecaps` | Figures that follow from the modes |

mod binning;
mod cascade;
mod change;
mod chart;
mod chart_bvh;
mod chop;
mod dispersion;
mod fetch;
mod flow_map;
mod harmonic;
mod harmonic_mixer;
mod inversion;
mod measured;
mod mixed_shelter;
mod mixed_surf;
mod mode;
mod nearshore;
mod settings;
mod shelter;
mod shelter_weights;
mod spectrum;
mod spreading;
mod statistics;
mod steepness;
mod surf;
mod tide;
mod tile;
mod waves;
mod weather;
pub(crate) mod whitecaps;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{DVec2, Vec4};

pub use cascade::Cascade;
pub use change::{Change, Transition};
pub use chart::Chart;
#[cfg(feature = "gpu")]
pub(crate) use chart_bvh::BvhNode;
pub(crate) use chart_bvh::{ChartBvh, rectangle_around};
pub use dispersion::{Depth, Dispersion};
pub use flow_map::FlowMap;
#[cfg(feature = "gpu")]
pub(crate) use harmonic::half_texel_shift;
pub(crate) use harmonic::{Harmonic, spline_response};
pub(crate) use harmonic_mixer::{CoefficientPack, ComplexLanes, HarmonicMixer, LANES};
pub(crate) use inversion::Inversion;
pub use measured::{Band, Directions, Measured};
pub(crate) use mixed_shelter::MixedShelter;
pub(crate) use mixed_surf::SurfPart;
pub use mode::Mode;
pub(crate) use mode::{hashed_phase, split_mix_64};
pub(crate) use nearshore::{Coast, Conditions, Nearshore, OpenSea, OpenWave};
pub use settings::SeaSettings;
pub use shelter::Shelter;
pub(crate) use shelter_weights::{SHELTER_CLASSES, ShelterMap, ShelterWeights};
pub use spectrum::Spectrum;
pub use spreading::Spreading;
pub use statistics::SeaStatistics;
pub(crate) use steepness::Steepness;
pub(crate) use surf::{
    BREAKER_INDEX, MAX_HARMONIC, Shore, Surf, SurfCell, SurfMap, SurfNode, TRAINS, swash, swash_share,
};
pub use tide::Tide;
pub(crate) use tide::{StillWater, WaterLevel};
pub use tile::Tile;
pub use waves::{Strength, Waves};
pub(crate) use weather::{Climate, MAX_MIXED_BAKES, MixedBake, NearshoreMix, Shares, Weather};

use crate::Result;
use crate::error::check_time;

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
    /// The still water at the time of that mix.
    pub(crate) still_water: StillWater,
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
        let still_water = weather.level.at(0.0);
        Ok(Self { settings: settings.clone(), cascades, weather, shares, still_water }.mixed(shares))
    }

    /// Returns a copy of this sea with the modes and figures that its weather gives at a time.
    #[must_use]
    pub fn at(&self, time_s: f64) -> Self {
        Self { still_water: self.weather.level.at(time_s), ..self.clone() }.mixed(self.weather.shares(time_s))
    }

    /// Bakes the shelter and the surf that a span of time needs, and calls `progress` with the share that is done.
    ///
    /// A sea with [land](crate::Land::shelter) needs a bake for each weather and each level of the tide, which takes
    /// from under a second to several. Whatever is not baked ahead is baked when it is first needed, with the same
    /// result, and that tick or frame is then late. Seas share the bakes that they have in common.
    ///
    /// # Errors
    /// If a time is NaN or more than 10¹⁰ s from zero.
    #[doc(alias = "precompute", alias = "warm up")]
    pub fn bake_ahead(&self, span_s: Range<f64>, mut progress: impl FnMut(f64)) -> Result<()> {
        check_time(span_s.start)?;
        check_time(span_s.end)?;
        let missing = self.weather.missing_bakes(span_s);
        for (done, bake) in missing.iter().enumerate() {
            bake.get(&mut |share| progress((done as f64 + share) / missing.len() as f64));
        }
        Ok(())
    }

    /// Starts a thread that bakes what a span of time needs, and returns at once with whether all of it is baked.
    ///
    /// It starts no thread for what is baked or being baked, so a game can call it every frame with the next minute.
    /// Where there are no threads, it bakes before it returns.
    pub fn bake_in_background(&self, span_s: Range<f64>) -> bool {
        let missing = self.weather.missing_bakes(span_s);
        let bakes: Vec<_> = missing.iter().copied().filter(|bake| bake.claim()).map(Arc::downgrade).collect();
        if !bakes.is_empty() {
            let bake_those_still_in_use = move || {
                for bake in bakes.iter().filter_map(Weak::upgrade) {
                    bake.get(&mut |_| ());
                }
            };
            if std::thread::Builder::new().spawn(bake_those_still_in_use.clone()).is_err() {
                bake_those_still_in_use();
            }
        }
        missing.is_empty()
    }

    /// The shelter and the surf at the time of this sea's modes.
    pub(crate) fn nearshore(&self) -> NearshoreMix {
        self.weather.nearshore(&self.shares, self.still_water.level_m)
    }

    /// Looks up the four weights of this sea's [`Shelter`] at each world (x, z).
    ///
    /// They scale the open sea's cascades. In the shallows the surf takes the place of the long waves, so their weight
    /// falls to zero there however high the breakers are.
    pub fn shelter(&self, positions_m: impl IntoIterator<Item = DVec2>) -> impl Iterator<Item = Vec4> {
        let shelter = self.nearshore().shelter();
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
