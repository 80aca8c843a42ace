//! The modes of a sea, grouped by the tile that they live on.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::weather::Shares;
use super::{SeaSettings, Shelter, Spectrum, Strength, Tile, energy};

/// One travelling wave: height = amplitude · cos(wavevector · (x, z) − 2π · frequency · t + phase).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mode {
    /// How many times it fits along each axis of its tile.
    pub bin: IVec2,
    /// In world (x, z), pointing the way it travels.
    pub wavevector_rad_m: DVec2,
    /// Cycles a second at a fixed place. A current adds its Doppler shift, which is negative for a wave that heads into
    /// it, and can make the whole frequency so.
    pub frequency_hz: f64,
    /// Cycles a second as seen from the moving water.
    pub(crate) intrinsic_hz: f64,
    /// What the current adds to that.
    pub(crate) doppler_hz: f64,
    /// Half its height.
    pub amplitude_m: f64,
    /// At the origin, at time zero.
    pub phase_rad: f64,
    /// The water's sideways swing for each metre of amplitude: the unit wavevector, over tanh(k·depth).
    pub(crate) sway: DVec2,
}

impl Mode {
    fn new(tile: Tile, bin: IVec2, phase_rad: f64, sea: &SeaSettings) -> Self {
        let dispersion = sea.dispersion();
        let wavevector_rad_m = tile.world_from_axes() * bin.as_dvec2() * (TAU / tile.length_m);
        let k = wavevector_rad_m.length();
        let mut intrinsic_hz = dispersion.angular_frequency(k) / TAU;
        let mut doppler_hz = wavevector_rad_m.dot(sea.current_m_s) / TAU;
        if let Some(loop_s) = sea.loop_s {
            (intrinsic_hz, doppler_hz) = fitted_to_a_loop(intrinsic_hz, doppler_hz, loop_s);
        }
        let frequency_hz = intrinsic_hz + doppler_hz;
        let sway = wavevector_rad_m / (k * dispersion.orbit_roundness(k));
        Self { bin, wavevector_rad_m, frequency_hz, intrinsic_hz, doppler_hz, amplitude_m: 0.0, phase_rad, sway }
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

/// The nearest intrinsic frequency and Doppler shift at which a wave repeats after `loop_s`.
///
/// The wave that travels the opposite way shares its intrinsic frequency and has the opposite shift, so both their sum
/// and their difference must make whole cycles.
fn fitted_to_a_loop(intrinsic_hz: f64, doppler_hz: f64, loop_s: f64) -> (f64, f64) {
    let [own, opposite] = [doppler_hz, -doppler_hz].map(|shift_hz| ((intrinsic_hz + shift_hz) * loop_s).round());
    // A wave must not stand still in the water.
    let intrinsic_cycles = if own + opposite > 0.0 { 0.5 * (own + opposite) } else { 1.0 };
    (intrinsic_cycles / loop_s, 0.5 * (own - opposite) / loop_s)
}

/// One tile and the band of waves that it holds.
#[derive(Clone, Debug)]
pub struct Cascade {
    tile: Tile,
    modes: Vec<Mode>,
    /// Each mode's, in each stage of the weather.
    variances_m2: Arc<[Vec<f64>]>,
    shelter_weight: usize,
    is_regular: bool,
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

    /// Which of a [`Shelter`]'s four weights is for it.
    pub fn shelter_weight(&self) -> usize {
        self.shelter_weight
    }

    /// Whether it is one regular wave.
    pub(super) fn is_regular(&self) -> bool {
        self.is_regular
    }

    pub(crate) fn stages(&self) -> std::ops::Range<usize> {
        0..self.variances_m2.len()
    }

    /// Each mode, with its variance (m²) in one stage of the weather.
    pub(crate) fn in_stage(&self, stage: usize) -> impl Iterator<Item = (&Mode, f64)> {
        self.modes.iter().zip(self.variances_m2[stage].iter().copied())
    }

    /// The same waves, with the amplitudes of a mix of stages.
    pub(crate) fn mixed(mut self, shares: &Shares) -> Self {
        for (index, mode) in self.modes.iter_mut().enumerate() {
            mode.amplitude_m = (2.0 * shares.mix(|stage| self.variances_m2[stage][index])).sqrt();
        }
        self
    }

    /// The length of its longest wave (m).
    pub(crate) fn longest_wave_m(&self) -> f64 {
        self.modes.iter().map(|mode| TAU / mode.wavevector_rad_m.length()).fold(0.0, f64::max)
    }
}

/// The tiles of all stages' regular waves, each with its variance (m²) in each stage.
///
/// A regular wave gets a tile one wavelength long, turned to its heading, so that its period is met exactly.
pub(super) fn regular_tiles(stages: &[SeaSettings]) -> Vec<(Tile, Vec<f64>)> {
    let mut tiles: Vec<(Tile, Vec<f64>)> = Vec::new();
    for (stage, sea) in stages.iter().enumerate() {
        for waves in sea.systems().filter(|waves| waves.spectrum == Spectrum::Regular) {
            let Strength::Height { hs_m, tp_s } = waves.strength else { continue };
            let tile = Tile::new(TAU / sea.dispersion().wavenumber(TAU / tp_s), waves.from_rad + PI);
            let index = tiles.iter().position(|it| it.0 == tile && it.1[stage] == 0.0).unwrap_or_else(|| {
                tiles.push((tile, vec![0.0; stages.len()]));
                tiles.len() - 1
            });
            tiles[index].1[stage] = hs_m * hs_m / 8.0;
        }
    }
    tiles.retain(|it| it.1.iter().any(|&variance_m2| variance_m2 > 0.0));
    tiles
}

/// The cascades that hold any waves in any stage, with the first stage's amplitudes.
pub(super) fn build(stages: &[SeaSettings], last_bin: u32) -> Vec<Cascade> {
    /// Bins with less variance than a nanometre's are left out.
    const NEGLIGIBLE_M2: f64 = 1e-18;
    /// About how many waves of the middle of its band fit a tile.
    const MIDDLE_BIN: f64 = 14.0;
    let sea = &stages[0];
    let regular = regular_tiles(stages).into_iter().map(|(tile, variances_m2)| Cascade {
        tile,
        modes: vec![Mode::new(tile, IVec2::X, 0.0, sea)],
        variances_m2: variances_m2.into_iter().map(|it| vec![it]).collect(),
        shelter_weight: Shelter::class_of(tile.length_m),
        is_regular: true,
    });
    let bins: Vec<_> = stages.iter().map(|stage| energy::integrate(stage, last_bin)).collect();
    let irregular = sea.tiles.iter().enumerate().map(|(index, &tile)| {
        // The amplitude is the bin's own, not a Gaussian draw, so Hs is the same for every seed.
        let all = || bins.iter().map(|stage| &stage[index].variance_m2);
        let is_used = |place: usize| all().any(|variances_m2| variances_m2[place] > NEGLIGIBLE_M2);
        let used: Vec<_> = bins[0][index].iter().enumerate().filter(|it| is_used(it.0)).collect();
        let mode = |&(_, bin): &(usize, IVec2)| Mode::new(tile, bin, hashed_phase(sea.seed, index as u64, bin), sea);
        Cascade {
            tile,
            modes: used.iter().map(mode).collect(),
            variances_m2: all().map(|variances_m2| used.iter().map(|it| variances_m2[it.0]).collect()).collect(),
            shelter_weight: Shelter::class_of(tile.length_m / MIDDLE_BIN),
            is_regular: false,
        }
    });
    regular.chain(irregular).filter(|it| !it.modes.is_empty()).map(|it| it.mixed(&Shares::only(0))).collect()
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
