//! The modes of a sea, grouped into FFT cascades by the tile that holds them.
//!
//! Tessendorf draws each mode's amplitude from a Gaussian distribution. Here the amplitude is exactly that of the bin's
//! variance and only the phase is random, so the significant height is the same for every seed.

use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use super::binning::{self, Bins};
use super::mode::hashed_phase;
use super::{Mode, SeaSettings, Shares, ShelterWeights, Spectrum, Strength, Tile};

/// A wave in the middle of a tile's band fits the tile about this many times.
const TYPICAL_BIN: f64 = 14.0;

/// One FFT cascade: a tile and the band of waves that it holds.
#[derive(Clone, Debug)]
pub struct Cascade {
    tile: Tile,
    modes: Vec<Mode>,
    /// For each stage of the weather, the variance of each mode.
    variances_m2: Arc<[Vec<f64>]>,
    shelter_class: usize,
    is_regular: bool,
}

impl Cascade {
    /// A bin is left out if it never has more variance than this, which is that of a nanometre.
    pub(super) const NEGLIGIBLE_VARIANCE_M2: f64 = 1e-18;

    /// The repeating square that holds this cascade's waves.
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// The waves of this cascade, with at most one to a bin.
    pub fn modes(&self) -> &[Mode] {
        &self.modes
    }

    /// The index of the [`Shelter`](super::Shelter) weight that scales this cascade, from 0 to 3.
    pub fn shelter_weight(&self) -> usize {
        self.shelter_class
    }

    /// Whether this cascade is one regular wave.
    pub(super) fn is_regular(&self) -> bool {
        self.is_regular
    }

    /// The indices of the weather's stages.
    pub(crate) fn stages(&self) -> Range<usize> {
        0..self.variances_m2.len()
    }

    /// Each mode, with its variance (m²) in one stage of the weather.
    pub(crate) fn modes_in_stage(&self, stage: usize) -> impl Iterator<Item = (&Mode, f64)> {
        self.modes.iter().zip(self.variances_m2[stage].iter().copied())
    }

    /// Gives the modes the amplitudes of a mix of the weather's stages.
    pub(crate) fn mixed(mut self, shares: &Shares) -> Self {
        for (index, mode) in self.modes.iter_mut().enumerate() {
            let variance_m2 = shares.mix(|stage| self.variances_m2[stage][index]);
            mode.amplitude_m = (2.0 * variance_m2).sqrt();
        }
        self
    }

    /// The length (m) of the longest wave.
    pub(crate) fn longest_wave_m(&self) -> f64 {
        self.modes.iter().map(|mode| TAU / mode.wavevector_rad_m.length()).fold(0.0, f64::max)
    }

    /// The highest bin in use along either axis.
    pub(crate) fn max_bin(&self) -> i32 {
        self.modes.iter().map(|mode| mode.bin.abs().max_element()).max().unwrap_or(0)
    }

    fn regular(wave: RegularWave, settings: &SeaSettings) -> Self {
        Self {
            tile: wave.tile,
            modes: vec![Mode::new(wave.tile, IVec2::X, 0.0, settings)],
            variances_m2: wave.variances_m2.into_iter().map(|variance_m2| vec![variance_m2]).collect(),
            shelter_class: ShelterWeights::class_of(wave.tile.length_m),
            is_regular: true,
        }
    }

    /// The cascade of one of the settings' tiles, from that tile's bins in each stage of the weather.
    fn irregular(tile_index: usize, bins_by_stage: &[&Bins], settings: &SeaSettings) -> Self {
        let tile = settings.tiles[tile_index];
        let mut modes = Vec::new();
        let mut used_indices = Vec::new();
        for (index, bin) in bins_by_stage[0].iter().enumerate() {
            if bins_by_stage.iter().any(|bins| bins.variances_m2[index] > Self::NEGLIGIBLE_VARIANCE_M2) {
                modes.push(Mode::new(tile, bin, hashed_phase(settings.seed, tile_index as u64, bin), settings));
                used_indices.push(index);
            }
        }
        modes.shrink_to_fit();
        let used_variances_m2 = |bins: &Bins| used_indices.iter().map(|&index| bins.variances_m2[index]).collect();
        Self {
            tile,
            modes,
            variances_m2: bins_by_stage.iter().copied().map(used_variances_m2).collect(),
            shelter_class: ShelterWeights::class_of(tile.length_m / TYPICAL_BIN),
            is_regular: false,
        }
    }
}

/// Builds the cascades that hold waves in any stage of the weather, with the first stage's amplitudes.
pub(super) fn build(stages: &[SeaSettings], last_bin: u32) -> Vec<Cascade> {
    // The tiles, the depth, the current and the seed are the same in every stage.
    let settings = &stages[0];
    let regular = regular_waves(stages).into_iter().map(|wave| Cascade::regular(wave, settings));

    let all_bins: Vec<Vec<Bins>> = stages.iter().map(|stage| binning::integrate(stage, last_bin)).collect();
    let irregular = (0..settings.tiles.len()).map(|tile_index| {
        let bins_by_stage: Vec<&Bins> = all_bins.iter().map(|bins_by_tile| &bins_by_tile[tile_index]).collect();
        Cascade::irregular(tile_index, &bins_by_stage, settings)
    });

    let with_waves = regular.chain(irregular).filter(|cascade| !cascade.modes.is_empty());
    with_waves.map(|cascade| cascade.mixed(&Shares::only(0))).collect()
}

/// A regular wave. Its tile is one wavelength long and turned to its heading, so that its period is met exactly.
pub(super) struct RegularWave {
    tile: Tile,
    /// Its variance in each stage of the weather.
    variances_m2: Vec<f64>,
}

/// The regular waves of all stages. A wave that several stages have is listed once.
pub(super) fn regular_waves(stages: &[SeaSettings]) -> Vec<RegularWave> {
    let mut found: Vec<RegularWave> = Vec::new();
    for (stage, settings) in stages.iter().enumerate() {
        for waves in settings.systems().filter(|waves| waves.spectrum == Spectrum::Regular) {
            let Strength::Height { hs_m: height_m, tp_s: period_s } = waves.strength else { continue };
            let wavelength_m = TAU / settings.dispersion().wavenumber(TAU / period_s);
            let tile = Tile::new(wavelength_m, waves.from_rad + PI);
            let reusable = found.iter().position(|wave| wave.tile == tile && wave.variances_m2[stage] == 0.0);
            let index = reusable.unwrap_or_else(|| {
                found.push(RegularWave { tile, variances_m2: vec![0.0; stages.len()] });
                found.len() - 1
            });
            found[index].variances_m2[stage] = height_m * height_m / 8.0;
        }
    }
    found.retain(|wave| wave.variances_m2.iter().any(|&variance_m2| variance_m2 > 0.0));
    found
}
