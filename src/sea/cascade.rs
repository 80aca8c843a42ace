//! The modes of a sea, grouped by the tile that they live on.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, IVec2};

use super::{Dispersion, SeaSettings, Spectrum, Strength, Tile, Waves, energy};

/// One travelling wave: height = amplitude · cos(wavevector · (x, z) − 2π · frequency · t + phase).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mode {
    /// How many times it fits along each axis of its tile.
    pub bin: IVec2,
    /// In world (x, z), pointing the way it travels.
    pub wavevector_rad_m: DVec2,
    /// Cycles a second.
    pub frequency_hz: f64,
    /// Half its height.
    pub amplitude_m: f64,
    /// At the origin, at time zero.
    pub phase_rad: f64,
    /// The water's sideways swing for each metre of amplitude: the unit wavevector, over tanh(k·depth).
    pub(crate) sway: DVec2,
}

impl Mode {
    fn new(tile: Tile, bin: IVec2, amplitude_m: f64, phase_rad: f64, dispersion: Dispersion) -> Self {
        let wavevector_rad_m = tile.world_from_axes() * bin.as_dvec2() * (TAU / tile.length_m);
        let k = wavevector_rad_m.length();
        let frequency_hz = dispersion.angular_frequency(k) / TAU;
        let sway = wavevector_rad_m / (k * dispersion.orbit_roundness(k));
        Self { bin, wavevector_rad_m, frequency_hz, amplitude_m, phase_rad, sway }
    }

    /// Its share of the variance of the surface's height.
    pub fn variance_m2(&self) -> f64 {
        0.5 * self.amplitude_m * self.amplitude_m
    }

    /// How far a chop of 1 lowers the mean level, by narrowing this wave's crests and widening its troughs.
    pub(crate) fn sag_m(&self) -> f64 {
        self.variance_m2() * self.wavevector_rad_m.dot(self.sway)
    }
}

/// One tile and the band of waves that it holds.
#[derive(Clone, Debug)]
pub struct Cascade {
    tile: Tile,
    modes: Vec<Mode>,
}

impl Cascade {
    /// The repeating square.
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// Its waves, one to a bin.
    pub fn modes(&self) -> &[Mode] {
        &self.modes
    }

    /// The length of its longest wave (m).
    pub(crate) fn longest_wave_m(&self) -> f64 {
        self.modes.iter().map(|mode| TAU / mode.wavevector_rad_m.length()).fold(0.0, f64::max)
    }

    /// A regular wave gets a tile one wavelength long, turned to its heading, so that its period is met exactly.
    fn regular(waves: &Waves, dispersion: Dispersion) -> Option<Self> {
        let (Spectrum::Regular, Strength::Height { hs_m, tp_s }) = (waves.spectrum, waves.strength) else {
            return None;
        };
        let tile = Tile::new(TAU / dispersion.wavenumber(TAU / tp_s), waves.from_rad + PI);
        (hs_m > 0.0).then(|| Self { tile, modes: vec![Mode::new(tile, IVec2::X, 0.5 * hs_m, 0.0, dispersion)] })
    }
}

/// The cascades of a sea that hold any waves.
pub(super) fn build(settings: &SeaSettings, last_bin: u32) -> Vec<Cascade> {
    /// Bins with less variance than a nanometre's are left out.
    const NEGLIGIBLE_M2: f64 = 1e-18;
    let dispersion = settings.dispersion();
    let regular = settings.systems().filter_map(|waves| Cascade::regular(waves, dispersion));
    let tiles = settings.tiles.iter().zip(energy::integrate(settings, last_bin)).zip(0..);
    let irregular = tiles.map(|((&tile, bins), index)| {
        // The amplitude is the bin's own, not a Gaussian draw, so Hs is the same for every seed.
        let modes = bins.iter().filter(|&(_, variance)| variance > NEGLIGIBLE_M2).map(|(bin, variance)| {
            Mode::new(tile, bin, (2.0 * variance).sqrt(), hashed_phase(settings.seed, index, bin), dispersion)
        });
        Cascade { tile, modes: modes.collect() }
    });
    regular.chain(irregular).filter(|cascade| !cascade.modes.is_empty()).collect()
}

/// A phase (rad) that depends on nothing else, so that no other setting reshuffles the waves.
///
/// Saved scenes rely on these very values, which is why the hash (SplitMix64's) is spelt out here.
fn hashed_phase(seed: u64, tile_index: u64, bin: IVec2) -> f64 {
    let mix = |state: u64| {
        let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ (state >> 31)
    };
    let place = tile_index << 32 | u64::from(bin.x as u16) << 16 | u64::from(bin.y as u16);
    TAU * (mix(mix(seed) ^ place) as f64 / u64::MAX as f64)
}
