//! The spectral layer: the waves of the open sea, by Tessendorf's FFT method.
//!
//! Once a tick, each cascade's harmonics are evolved to the present time and run through small inverse FFTs, which
//! gives maps of displacement and velocity. A query then reads those maps through a cubic B-spline. The sea's shelter
//! scales each cascade from place to place.
//!
//! | File | Its job |
//! |---|---|
//! | `harmonic_pack` | Evolves sixteen harmonics at a time |
//! | `cascade_maps` | Turns one cascade's harmonics into maps |
//! | `depth_profile` | Says how a cascade's waves decay with depth |
//! | `block`, `point`, `spline` | Read the maps for a block of queries, or for one on its own |

mod block;
mod cascade_maps;
mod depth_profile;
mod harmonic_pack;
mod point;
mod spline;

use fearless_simd::Level;

pub(super) use block::SpectralBlock;
use cascade_maps::{CascadeMaps, Spectra};
pub(super) use point::SpectralPoint;

use super::inverse_fft::Workspace;
use super::layer::Layer;
use super::ray::{Ray, SurfaceBounds};
use super::resolution;
use crate::sea::{Climate, MixedShelter, Sea, Shares, Weather};

/// Each cascade may have this share of the tolerance as its own error. A few cascades and the inversion all err, and
/// their errors add in squares.
const CASCADE_SHARE_OF_TOLERANCE: f64 = 0.6;

/// The spectral layer at one time.
#[derive(Clone)]
pub(super) struct SpectralLayer {
    /// The cascades that are high enough to matter, from the one with the longest waves down.
    cascades: Vec<CascadeMaps>,
    bounds: SurfaceBounds,
    weather: Weather,
    /// The mix of the weather's stages that the cascades have, and the climate that follows from it.
    shares: Option<Shares>,
    climate: Climate,
    shelter: MixedShelter,
    time_s: f64,
    /// Working memory, which the cascades share so that it stays in the cache.
    spectra: Spectra,
    workspace: Workspace,
    simd: Level,
}

impl SpectralLayer {
    /// Makes the layer, which is flat until it is first advanced.
    pub fn new(sea: &Sea, tolerance_m: f64, simd: Level) -> Self {
        let mut cascades = Vec::new();
        for cascade in sea.cascades() {
            if let Some(size) = resolution::spline_map_size(cascade, CASCADE_SHARE_OF_TOLERANCE * tolerance_m) {
                cascades.push(CascadeMaps::new(cascade, size, sea));
            }
        }
        cascades.sort_by(|a, b| b.longest_wave_m.total_cmp(&a.longest_wave_m));
        Self {
            spectra: Spectra::new(&cascades),
            workspace: Workspace::new(cascades.iter().map(|cascade| &cascade.fft)),
            cascades,
            bounds: SurfaceBounds::of_spectrum(sea),
            weather: sea.weather.clone(),
            shares: None,
            climate: sea.weather.climate(&sea.shares),
            shelter: MixedShelter::default(),
            time_s: 0.0,
            simd,
        }
    }

    /// The wind and the wave energy at the present time.
    pub fn climate(&self) -> &Climate {
        &self.climate
    }

    pub fn map_sizes(&self) -> impl Iterator<Item = usize> {
        self.cascades.iter().map(|cascade| cascade.fft.size())
    }

    /// The cascades that hold any wave as long as `wavelength_m`.
    #[inline]
    fn cascades_longer_than(&self, wavelength_m: f64) -> &[CascadeMaps] {
        let count = self.cascades.partition_point(|cascade| cascade.longest_wave_m >= wavelength_m);
        &self.cascades[..count]
    }

    fn set_weather(&mut self, shares: Shares) {
        let chop = self.weather.chop(&shares);
        for cascade in &mut self.cascades {
            cascade.set_weather(self.simd, &shares, chop);
        }
        self.shares = Some(shares);
        self.climate = self.weather.climate(&shares);
    }
}

impl Layer for SpectralLayer {
    fn advance_to(&mut self, time_s: f64) {
        self.time_s = time_s;
        let shares = self.weather.shares(time_s);
        if self.shares != Some(shares) {
            self.set_weather(shares);
        }
        self.shelter = self.weather.nearshore(&shares, self.weather.level.at(time_s).level_m).shelter();
        for cascade in &mut self.cascades {
            cascade.evolve(self.simd, time_s, &mut self.spectra, &mut self.workspace);
        }
    }

    fn add_bounds(&self, _: &Ray, sum: &mut SurfaceBounds) {
        *sum += self.bounds;
    }
}
