//! Sums the wave trains at one position, with one train to each SIMD lane.
//!
//! The surf's profile is a long formula, so its derivatives are taken by finite differences. Each `Vec4` here therefore
//! holds four *probes*: the value at the position, a small step along x, a small step along z, and a moment later.

use std::f32::consts::TAU;

use fearless_simd::{Simd, f32x16, i32x16, prelude::*, u32x16};
use glam::{DVec2, Vec2, Vec4};

use crate::sea::{Shore, SurfCell, SurfPart, TRAINS};
use crate::water::simd_math::Complex16;

/// The step to each of the last three probes, in metres and in seconds.
pub(super) const PROBE_STEP: f32 = 1.0 / 128.0;

/// It keeps a mean that is weighted by energy finite where there are no waves.
const MIN_VARIANCE_M2: f32 = 1e-12;
const LANES: usize = 16;

/// One bake of the mix.
#[derive(Clone)]
pub(super) struct Part {
    pub mixed: SurfPart,
    angular_frequencies_rad_s: [f32; TRAINS],
    /// g/ω, which times a train's wavevector and its height is its orbital velocity.
    deep_speeds_m_s: [f32; TRAINS],
}

impl Part {
    pub fn new(mixed: SurfPart, gravity_m_s2: f64) -> Self {
        let surf = mixed.surf();
        Self {
            angular_frequencies_rad_s: surf.frequencies_hz.map(|hz| TAU * hz as f32),
            deep_speeds_m_s: surf.intrinsic_hz.map(|hz| gravity_m_s2 as f32 / (TAU * hz as f32)),
            mixed,
        }
    }
}

/// The trains of every bake, summed at one position.
#[derive(Default)]
pub(super) struct TrainSum {
    /// The analytic signal Z = Σ amplitude · e^(i·phase). Its real part is the linear waves' height.
    pub real_m: Vec4,
    pub imaginary_m: Vec4,
    /// The linear waves' orbital velocity along x and z.
    pub orbital_m_s: Vec2,
    pub shore: Shore<Vec4>,
}

impl TrainSum {
    /// Returns `None` where there is no surf. Without `HAS_MOTION`, only the first probe is right.
    #[inline(always)]
    pub fn at<S: Simd, const HAS_MOTION: bool>(simd: S, parts: &[Part], position_m: DVec2) -> Option<Self> {
        let mut found: Option<Self> = None;
        for part in parts {
            if let Some(cell) = part.mixed.surf().cell_at(position_m) {
                let sum = found.get_or_insert_default();
                sum.add_trains::<S, HAS_MOTION>(simd, part, &cell);
                sum.add_shore(&cell, part.mixed.share as f32);
            }
        }
        let mut sum = found?;
        sum.finish_shore();
        Some(sum)
    }

    #[inline(always)]
    fn add_trains<S: Simd, const HAS_MOTION: bool>(&mut self, simd: S, part: &Part, cell: &SurfCell) {
        let zero = f32x16::splat(simd, 0.0);
        let [mut signal, mut per_east, mut per_south, mut per_second] = [Complex16 { re: zero, im: zero }; 4];
        let (mut eastward, mut southward) = (zero, zero);
        let (fraction, turns_per_unit) = (cell.fraction.as_vec2(), cell.map.phase_unit_turns);

        for first in [0, LANES] {
            let lanes = |by_train: &[f32; TRAINS]| f32x16::from_slice(simd, &by_train[first..first + LANES]);
            let (mut amplitudes, mut phase_steps) = ([zero; 4], [zero; 4]);
            let north_west: i32x16<S> =
                u32x16::from_slice(simd, &cell.corners[0].trains[first..first + LANES]).bitcast();
            for (corner, node) in cell.corners.into_iter().enumerate() {
                let packed: i32x16<S> = u32x16::from_slice(simd, &node.trains[first..first + LANES]).bitcast();
                amplitudes[corner] = (packed & 0xffff).to_float();
                // The subtraction wraps just as the phases do, and the shift keeps its sign.
                let step: i32x16<S> = (packed - (north_west & !0xffff)) >> 16;
                phase_steps[corner] = step.to_float();
            }
            let (amplitude, phase) = (Bilinear::new(amplitudes, fraction), Bilinear::new(phase_steps, fraction));
            let first_phase: f32x16<S> = (north_west >> 16).to_float();
            let turns = (first_phase + phase.value).mul_sub(turns_per_unit, lanes(&part.mixed.elapsed_turns));
            let phasor = Complex16::from_turns(turns - turns.round_ties_even()).scaled(lanes(&part.mixed.weights));
            let wave = phasor.scaled(amplitude.value);
            signal = signal + wave;

            if HAS_MOTION {
                let [east_rad, south_rad] =
                    [phase.per_east * (TAU * turns_per_unit), phase.per_south * (TAU * turns_per_unit)];
                per_east = (per_east + phasor.scaled(amplitude.per_east)).plus_i_times(wave.scaled(east_rad));
                per_south = (per_south + phasor.scaled(amplitude.per_south)).plus_i_times(wave.scaled(south_rad));
                per_second = per_second.plus_i_times(wave.scaled(-lanes(&part.angular_frequencies_rad_s)));
                let potential = wave.re * lanes(&part.deep_speeds_m_s);
                eastward = potential.mul_add(east_rad, eastward);
                southward = potential.mul_add(south_rad, southward);
            }
        }

        let unit_m = cell.map.amplitude_unit_m;
        self.real_m += unit_m * signal.re.reduce_sum();
        self.imaginary_m += unit_m * signal.im.reduce_sum();
        if HAS_MOTION {
            // South is −x, and east is +z.
            let cells_per_m = cell.map.cells_per_m();
            let steps = unit_m * PROBE_STEP * Vec4::new(0.0, -cells_per_m, cells_per_m, 1.0);
            self.real_m +=
                steps * Vec4::new(0.0, per_south.re.reduce_sum(), per_east.re.reduce_sum(), per_second.re.reduce_sum());
            self.imaginary_m +=
                steps * Vec4::new(0.0, per_south.im.reduce_sum(), per_east.im.reduce_sum(), per_second.im.reduce_sum());
            self.orbital_m_s += unit_m * cells_per_m * Vec2::new(-southward.reduce_sum(), eastward.reduce_sum());
        }
    }

    /// Until the shore is finished, its deviation holds a variance, and its other fields weighted sums.
    #[inline(always)]
    fn add_shore(&mut self, cell: &SurfCell, share: f32) {
        let step = PROBE_STEP * cell.map.cells_per_m();
        let east = cell.fraction.x as f32 + Vec4::Z * step;
        let south = cell.fraction.y as f32 - Vec4::Y * step;
        let weights = [(1.0 - east) * (1.0 - south), east * (1.0 - south), (1.0 - east) * south, east * south];
        let mut fields = [Vec4::ZERO; 8];
        for (node, weight) in cell.corners.into_iter().zip(weights) {
            for (field, value) in fields.iter_mut().zip(node.shore) {
                *field += weight * value;
            }
        }
        let (own, sum) = (Shore::from(fields), &mut self.shore);
        let variance_m2 = share * (own.deviation_m * own.deviation_m + MIN_VARIANCE_M2);
        sum.deviation_m += variance_m2;
        sum.bed_m += variance_m2 * own.bed_m;
        sum.gain += variance_m2 * own.gain;
        sum.skewness += variance_m2 * own.skewness;
        sum.asymmetry += variance_m2 * own.asymmetry;
        sum.wavenumber_rad_m += variance_m2 * own.wavenumber_rad_m;
        sum.setup_m += share * own.setup_m;
        sum.infragravity_m += share * own.infragravity_m;
    }

    #[inline(always)]
    fn finish_shore(&mut self) {
        let Shore { bed_m, deviation_m, gain, skewness, asymmetry, wavenumber_rad_m, .. } = &mut self.shore;
        let per_variance = deviation_m.max(Vec4::splat(f32::MIN_POSITIVE)).recip();
        for weighted_sum in [bed_m, gain, skewness, asymmetry, wavenumber_rad_m] {
            *weighted_sum *= per_variance;
        }
        *deviation_m = deviation_m.sqrt();
    }
}

/// A value within a cell, and its change over a whole cell each way.
struct Bilinear<S: Simd> {
    value: f32x16<S>,
    per_east: f32x16<S>,
    per_south: f32x16<S>,
}

impl<S: Simd> Bilinear<S> {
    #[inline(always)]
    fn new([north_west, north_east, south_west, south_east]: [f32x16<S>; 4], fraction: Vec2) -> Self {
        let (along_north, along_south) = (north_east - north_west, south_east - south_west);
        let north = along_north.mul_add(fraction.x, north_west);
        let per_south = along_south.mul_add(fraction.x, south_west) - north;
        let per_east = (along_south - along_north).mul_add(fraction.y, along_north);
        Self { value: per_south.mul_add(fraction.y, north), per_east, per_south }
    }
}
