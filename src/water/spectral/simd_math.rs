//! Complex numbers, sines and cosines, eight at a time.

use std::f32::consts::PI;

use fearless_simd::{Simd, f32x8, f64x8, prelude::*};
use num_complex::Complex32;

use crate::sea::ComplexLanes;

/// Eight complex numbers.
#[derive(Clone, Copy)]
pub(super) struct Complex8<S: Simd> {
    pub re: f32x8<S>,
    pub im: f32x8<S>,
}

impl<S: Simd> Complex8<S> {
    #[inline(always)]
    pub fn load(simd: S, lanes: &ComplexLanes) -> Self {
        Self { re: f32x8::load_array_ref(simd, &lanes.re), im: f32x8::load_array_ref(simd, &lanes.im) }
    }

    /// Writes the eight numbers to a slice of that length.
    #[inline(always)]
    pub fn store(self, numbers: &mut [Complex32]) {
        let (low, high) = self.re.interleave(self.im);
        low.combine(high).store_slice(bytemuck::cast_slice_mut(numbers));
    }

    /// e^(2πi·frequency·time), whose parts are the cosine and the sine of the phase.
    ///
    /// Whole turns are dropped in `f64`, so the phase is as precise after a year as at the start.
    #[inline(always)]
    pub fn phasor(frequency_hz: f64x8<S>, time_s: f64) -> Self {
        let turns = frequency_hz * time_s;
        Self::from_turns(to_f32(turns - turns.round_ties_even()))
    }

    /// e^(2πi·turns) for −½ to ½ turn, to 10⁻⁶. It sums the Taylor series of the half angle by Horner's rule, and then
    /// doubles the angle.
    #[inline(always)]
    fn from_turns(turns: f32x8<S>) -> Self {
        let half_angle = turns * PI;
        let square = half_angle * half_angle;
        let one = f32x8::splat(turns.simd, 1.0);
        let (mut sin, mut cos) = (one, one);
        for power in [10.0, 8.0, 6.0, 4.0, 2.0_f32] {
            sin = (sin * square).mul_add(-1.0 / (power * (power + 1.0)), one);
            cos = (cos * square).mul_add(-1.0 / (power * (power - 1.0)), one);
        }
        sin *= half_angle;
        Self { re: (cos - sin) * (cos + sin), im: sin * cos * 2.0 }
    }

    /// Multiplies by the conjugate of `other`. For a phasor, that rotates backward by its phase.
    #[inline(always)]
    pub fn times_conjugate(self, other: Self) -> Self {
        Self { re: self.re * other.re + self.im * other.im, im: self.im * other.re - self.re * other.im }
    }

    /// Multiplies by i·(`x` + i·`z`).
    #[inline(always)]
    pub fn times_i_vector(self, x: f32x8<S>, z: f32x8<S>) -> Self {
        Self { re: -(z * self.re + x * self.im), im: x * self.re - z * self.im }
    }

    /// Adds i·`other`. If both are the spectra of real fields, one inverse FFT of the result gives both fields.
    #[inline(always)]
    pub fn plus_i_times(self, other: Self) -> Self {
        Self { re: self.re - other.im, im: self.im + other.re }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32x8<S>) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

#[inline(always)]
pub(super) fn to_f32<S: Simd>(wide: f64x8<S>) -> f32x8<S> {
    let (low, high) = wide.split();
    low.narrow(high)
}
