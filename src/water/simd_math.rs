//! Complex numbers, sines, cosines and exponentials, sixteen at a time.

use std::f32::consts::PI;

use fearless_simd::{Simd, f32x8, f32x16, f64x8, prelude::*, u32x16};
use num_complex::Complex32;

use crate::sea::{ComplexLanes, LANES};

/// The Taylor series of sin(x)/x and of cos(x), in powers of x² from the fifth down.
const SINE_SERIES: [f32; 6] = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
const COSINE_SERIES: [f32; 6] = [-1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -1.0 / 2.0, 1.0];

/// Sixteen complex numbers.
#[derive(Clone, Copy)]
pub(super) struct Complex16<S: Simd> {
    pub re: f32x16<S>,
    pub im: f32x16<S>,
}

impl<S: Simd> Complex16<S> {
    #[inline(always)]
    pub fn load(simd: S, lanes: &ComplexLanes) -> Self {
        Self { re: f32x16::load_array_ref(simd, &lanes.re), im: f32x16::load_array_ref(simd, &lanes.im) }
    }

    /// Writes the sixteen numbers to the start of a slice.
    #[inline(always)]
    pub fn store(self, numbers: &mut [Complex32]) {
        let (low, high) = self.re.interleave(self.im);
        let floats: &mut [f32] = bytemuck::cast_slice_mut(&mut numbers[..LANES]);
        low.store_slice(&mut floats[..LANES]);
        high.store_slice(&mut floats[LANES..]);
    }

    /// e^(2πi·frequency·time), whose parts are the cosine and the sine of the phase.
    ///
    /// Whole turns are dropped in `f64`, so the phase is as precise after a year as at the start.
    #[inline(always)]
    pub fn phasor(simd: S, frequencies_hz: &[f64; LANES], time_s: f64) -> Self {
        // The widest vector of `f64` holds half a pack.
        let (low_hz, high_hz) = frequencies_hz.split_at(LANES / 2);
        let (low, high) = (f64x8::from_slice(simd, low_hz) * time_s, f64x8::from_slice(simd, high_hz) * time_s);
        Self::from_turns(to_f32(low - low.round_ties_even()).combine(to_f32(high - high.round_ties_even())))
    }

    /// e^(2πi·turns) for −½ to ½ turn, to 10⁻⁶. It sums the Taylor series of the half angle by Horner's rule, and then
    /// doubles the angle.
    #[inline(always)]
    pub fn from_turns(turns: f32x16<S>) -> Self {
        let half_angle = turns * PI;
        let square = half_angle * half_angle;
        let mut sin = f32x16::splat(turns.simd, SINE_SERIES[0]);
        let mut cos = f32x16::splat(turns.simd, COSINE_SERIES[0]);
        for term in 1..SINE_SERIES.len() {
            sin = sin.mul_add(square, SINE_SERIES[term]);
            cos = cos.mul_add(square, COSINE_SERIES[term]);
        }
        sin *= half_angle;
        Self { re: (cos - sin) * (cos + sin), im: sin * cos * 2.0 }
    }

    /// For sixteen bins of a real field's spectrum, the opposite bins in their own order: the conjugates, reversed.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self { re: self.re.reverse(), im: -self.im.reverse() }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self { re: self.re.mul_sub(other.re, self.im * other.im), im: self.im.mul_add(other.re, self.re * other.im) }
    }

    /// Multiplies by the conjugate of `other`. For a phasor, that rotates backward by its phase.
    #[inline(always)]
    pub fn times_conjugate(self, other: Self) -> Self {
        Self { re: self.re.mul_add(other.re, self.im * other.im), im: self.im.mul_sub(other.re, self.re * other.im) }
    }

    /// Multiplies by i·(`x` + i·`z`).
    #[inline(always)]
    pub fn times_i_vector(self, x: f32x16<S>, z: f32x16<S>) -> Self {
        Self { re: -z.mul_add(self.re, x * self.im), im: x.mul_sub(self.re, z * self.im) }
    }

    /// Adds i·`other`. If both are the spectra of real fields, one inverse FFT of the result gives both fields.
    #[inline(always)]
    pub fn plus_i_times(self, other: Self) -> Self {
        Self { re: self.re - other.im, im: self.im + other.re }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32x16<S>) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

#[inline(always)]
pub(super) fn to_f32<S: Simd>(wide: f64x8<S>) -> f32x8<S> {
    let (low, high) = wide.split();
    low.narrow(high)
}

impl<S: Simd> std::ops::Add for Complex16<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

/// e^x for x up to 80, to 10⁻⁵. Anything under e⁻⁴⁰ is given as that, which keeps its products clear of slow subnormals.
#[inline(always)]
pub(super) fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    /// Adding this to a small float leaves its nearest integer, plus the exponent's bias, in the lowest bits.
    const TO_BIASED_INTEGER: f32 = 12_582_912.0 + 127.0;
    /// The Taylor series of 2^x, from the fifth power down.
    const SERIES: [f32; 6] = [1.333_355_8e-3, 9.618_129e-3, 5.550_411e-2, 0.240_226_5, std::f32::consts::LN_2, 1.0];
    let doublings = x.max(f32x16::splat(x.simd, -40.0)) * std::f32::consts::LOG2_E;
    let whole = doublings.round_ties_even();
    let mut power = f32x16::splat(x.simd, SERIES[0]);
    for coefficient in &SERIES[1..] {
        power = power.mul_add(doublings - whole, *coefficient);
    }
    let bits: u32x16<S> = (whole + TO_BIASED_INTEGER).bitcast();
    let scale: f32x16<S> = (bits << 23).bitcast();
    power * scale
}

/// This is 0 at `from` and 1 at `to`, and either may be the greater.
#[inline(always)]
pub(super) fn smoothstep<S: Simd>(x: f32x16<S>, from: f32, to: f32) -> f32x16<S> {
    let share = ((x - from) * (to - from).recip()).max(f32x16::splat(x.simd, 0.0)).min(f32x16::splat(x.simd, 1.0));
    share * share * share.mul_add(-2.0, 3.0)
}
