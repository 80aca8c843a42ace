//! The water benchmark's rival: the sum of a few Gerstner waves that games usually use, as plain code and in SIMD.

use std::f32::consts::TAU;

use deepswell::glam::{DVec2, Vec2};
use deepswell::{Mode, Sea};
use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

pub const WAVES: usize = 8;
/// The time at which the waves are frozen.
pub const TIME_S: f64 = 1.0;
/// Gerstner waves move the water sideways, so fixed-point steps find which water is at the position.
const INVERSION_STEPS: usize = 3;
const LANES: usize = 16;

struct Wave {
    wavevector_rad_m: Vec2,
    /// The amplitude of the horizontal motion, along the wave's direction.
    horizontal_amplitude_m: Vec2,
    amplitude_m: f32,
    phase_rad: f32,
}

impl Wave {
    fn new(mode: &Mode) -> Self {
        let wavevector_rad_m = mode.wavevector_rad_m.as_vec2();
        let amplitude_m = mode.amplitude_m as f32;
        Self {
            wavevector_rad_m,
            horizontal_amplitude_m: wavevector_rad_m.normalize() * amplitude_m,
            amplitude_m,
            phase_rad: mode.phase_rad as f32 - TAU * (mode.frequency_hz * TIME_S) as f32,
        }
    }

    fn phase_at(&self, position_m: Vec2) -> f32 {
        self.wavevector_rad_m.dot(position_m) + self.phase_rad
    }

    /// The phases in turns at many positions, with `offset_turns` added.
    #[inline(always)]
    fn turns_at<S: Simd>(&self, xs_m: f32x16<S>, zs_m: f32x16<S>, offset_turns: f32) -> f32x16<S> {
        let turns_per_m = self.wavevector_rad_m * TAU.recip();
        xs_m.mul_add(turns_per_m.x, zs_m.mul_add(turns_per_m.y, self.phase_rad * TAU.recip() + offset_turns))
    }
}

/// The eight strongest waves of a sea, in `f32`.
pub struct Gerstner8 {
    waves: [Wave; WAVES],
    simd: Level,
}

impl Gerstner8 {
    pub fn new(sea: &Sea) -> Self {
        let modes = strongest_first(sea);
        Self { waves: std::array::from_fn(|index| Wave::new(modes[index])), simd: Level::new() }
    }

    /// One height, with the standard library's sine and cosine.
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        let position_m = position_m.as_vec2();
        let mut source_m = position_m;
        for _ in 0..INVERSION_STEPS {
            let offsets_m = self.waves.iter().map(|wave| wave.horizontal_amplitude_m * wave.phase_at(source_m).sin());
            source_m = position_m + offsets_m.sum::<Vec2>();
        }
        self.waves.iter().map(|wave| wave.amplitude_m * wave.phase_at(source_m).cos()).sum::<f32>().into()
    }

    /// Many heights, in blocks of 16 with the best SIMD instructions that the processor has, as `Water` finds them.
    pub fn heights_m(&self, positions_m: &[DVec2], heights_m: &mut [f64]) {
        for (positions_m, heights_m) in positions_m.chunks(LANES).zip(heights_m.chunks_mut(LANES)) {
            dispatch!(self.simd, simd => self.block_heights_m(simd, positions_m, heights_m));
        }
    }

    #[inline(always)]
    fn block_heights_m<S: Simd>(&self, simd: S, positions_m: &[DVec2], heights_m: &mut [f64]) {
        let (mut xs_m, mut zs_m) = ([0.0; LANES], [0.0; LANES]);
        for ((x_m, z_m), position_m) in xs_m.iter_mut().zip(&mut zs_m).zip(positions_m) {
            (*x_m, *z_m) = position_m.as_vec2().into();
        }
        let position_m = (f32x16::load_array(simd, xs_m), f32x16::load_array(simd, zs_m));
        let (mut source_xs_m, mut source_zs_m) = position_m;
        for _ in 0..INVERSION_STEPS {
            let (mut next_xs_m, mut next_zs_m) = position_m;
            for wave in &self.waves {
                let sines = sine_of_turns(wave.turns_at(source_xs_m, source_zs_m, 0.0));
                next_xs_m = sines.mul_add(wave.horizontal_amplitude_m.x, next_xs_m);
                next_zs_m = sines.mul_add(wave.horizontal_amplitude_m.y, next_zs_m);
            }
            (source_xs_m, source_zs_m) = (next_xs_m, next_zs_m);
        }
        let mut sums_m = f32x16::splat(simd, 0.0);
        for wave in &self.waves {
            let cosines = sine_of_turns(wave.turns_at(source_xs_m, source_zs_m, 0.25));
            sums_m = cosines.mul_add(wave.amplitude_m, sums_m);
        }
        for (height_m, sum_m) in heights_m.iter_mut().zip(sums_m.to_array()) {
            *height_m = sum_m.into();
        }
    }
}

/// sin(2π·turns), to 2·10⁻⁴. The angle is folded to within a quarter turn of zero, for four terms of Taylor's series.
#[inline(always)]
fn sine_of_turns<S: Simd>(turns: f32x16<S>) -> f32x16<S> {
    let reduced = turns - turns.round_ties_even();
    let angle = reduced.min(-reduced + 0.5).max(-reduced - 0.5) * TAU;
    let square = angle * angle;
    angle * square.mul_add(-1.0 / 5040.0, 1.0 / 120.0).mul_add(square, -1.0 / 6.0).mul_add(square, 1.0)
}

/// How many of a sea's strongest waves it takes before the rest add up to no more than this RMS height.
pub fn waves_for_error(sea: &Sea, error_m: f64) -> usize {
    let mut modes = strongest_first(sea);
    let mut left_out_m2 = 0.0;
    while let Some(weakest) = modes.pop_if(|mode| left_out_m2 + mode.variance_m2() <= error_m * error_m) {
        left_out_m2 += weakest.variance_m2();
    }
    modes.len()
}

fn strongest_first(sea: &Sea) -> Vec<&Mode> {
    let mut modes: Vec<_> = sea.modes().collect();
    modes.sort_by(|first, second| second.amplitude_m.total_cmp(&first.amplitude_m));
    modes
}
