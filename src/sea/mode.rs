//! One sinusoidal wave: its wavevector, its frequency on a current and in a loop, and its phase.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2};

use super::{SeaSettings, Tile};

/// One wave component, whose height is amplitude · cos(wavevector · (x, z) − 2π · frequency · t + phase).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "wave component")]
pub struct Mode {
    /// How many times the wave fits along each axis of its tile.
    pub bin: IVec2,
    /// The wavevector in world (x, z), which points the way that the wave travels.
    pub wavevector_rad_m: DVec2,
    /// The frequency at a fixed place. A current adds its Doppler shift, which is negative for a wave that heads into
    /// the current, and can make the whole frequency negative.
    #[doc(alias = "absolute frequency")]
    pub frequency_hz: f64,
    /// The frequency as seen from the moving water.
    pub(crate) intrinsic_hz: f64,
    /// What the current adds to the intrinsic frequency.
    pub(crate) doppler_hz: f64,
    /// Half the wave's height from trough to crest.
    pub amplitude_m: f64,
    /// The phase at the origin at time zero.
    pub phase_rad: f64,
    /// The amplitude of horizontal displacement for each metre of vertical amplitude, at a chop of 1. It is the unit
    /// wavevector over tanh(k·depth).
    pub(crate) shift_gain: DVec2,
}

impl Mode {
    /// The wave of one bin, with no amplitude yet.
    pub(super) fn new(tile: Tile, bin: IVec2, phase_rad: f64, settings: &SeaSettings) -> Self {
        let dispersion = settings.dispersion();
        let wavevector_rad_m = tile.world_from_axes() * bin.as_dvec2() * (TAU / tile.length_m);
        let k = wavevector_rad_m.length();
        let free = Frequency {
            intrinsic_hz: dispersion.angular_frequency(k) / TAU,
            doppler_hz: wavevector_rad_m.dot(settings.current_m_s) / TAU,
        };
        let Frequency { intrinsic_hz, doppler_hz } = settings.loop_s.map_or(free, |loop_s| free.looping(loop_s));
        Self {
            bin,
            wavevector_rad_m,
            frequency_hz: intrinsic_hz + doppler_hz,
            intrinsic_hz,
            doppler_hz,
            amplitude_m: 0.0,
            phase_rad,
            shift_gain: wavevector_rad_m / (k * dispersion.tanh_kh(k)),
        }
    }

    /// What this wave adds to the variance of the surface's height.
    pub fn variance_m2(&self) -> f64 {
        0.5 * self.amplitude_m * self.amplitude_m
    }

    /// The amplitude of horizontal strain for each metre of vertical amplitude, at a chop of 1.
    pub(crate) fn strain_gain_per_m(&self) -> f64 {
        self.wavevector_rad_m.dot(self.shift_gain)
    }

    /// How far a chop of 1 lowers the mean level, by narrowing this wave's crests and widening its troughs.
    pub(crate) fn mean_level_drop_m(&self) -> f64 {
        self.variance_m2() * self.strain_gain_per_m()
    }
}

/// The two parts of a wave's frequency at a fixed place.
#[derive(Clone, Copy)]
struct Frequency {
    intrinsic_hz: f64,
    doppler_hz: f64,
}

impl Frequency {
    /// The nearest frequency at which the wave repeats after `loop_s`.
    ///
    /// The wave that travels the opposite way shares the intrinsic frequency and has the opposite Doppler shift, so
    /// both the sum and the difference of the two parts must make whole cycles.
    fn looping(self, loop_s: f64) -> Self {
        let own_cycles = ((self.intrinsic_hz + self.doppler_hz) * loop_s).round();
        let opposite_cycles = ((self.intrinsic_hz - self.doppler_hz) * loop_s).round();
        let mean_cycles = 0.5 * (own_cycles + opposite_cycles);
        // A wave must not stand still in the water.
        let intrinsic_cycles = if mean_cycles > 0.0 { mean_cycles } else { 1.0 };
        Self { intrinsic_hz: intrinsic_cycles / loop_s, doppler_hz: 0.5 * (own_cycles - opposite_cycles) / loop_s }
    }
}

/// A random phase (rad) that depends only on these arguments, so that no other setting reshuffles the waves.
pub(crate) fn hashed_phase(seed: u64, tile_index: u64, bin: IVec2) -> f64 {
    let key = tile_index << 32 | u64::from(bin.x as u16) << 16 | u64::from(bin.y as u16);
    let hash = split_mix_64(split_mix_64(seed) ^ key);
    TAU * (hash as f64 / u64::MAX as f64)
}

/// The SplitMix64 hash. Saved scenes rely on its exact values, so it is written out here and not taken from a crate.
pub(crate) fn split_mix_64(state: u64) -> u64 {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
