//! A one-dimensional inverse FFT of several neighbouring columns at once, with one column in each SIMD lane.
//!
//! The method is Cooley and Tukey's decimation in time. The first stage makes small transforms of 4 or 8 inputs, and
//! each later stage joins four transforms into one that is four times as long. No lane ever reads another, so the
//! arithmetic needs no shuffles, and it runs at the full width of any processor.

use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::TAU;

use fearless_simd::{Simd, prelude::*};
use num_complex::{Complex32, Complex64};

/// The number of transforms that a stage joins.
const RADIX: usize = 4;

/// One complex number for each lane of the processor's own vector.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    pub re: S::f32s,
    pub im: S::f32s,
}

impl<S: Simd> Lanes<S> {
    /// The number of lanes.
    pub const LEN: usize = S::f32s::LEN;
    /// The number of floats in memory, where the real parts come first and then the imaginary parts.
    pub const FLOATS: usize = 2 * Self::LEN;

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { re: S::f32s::splat(simd, 0.0), im: S::f32s::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn load(simd: S, floats: &[f32]) -> Self {
        let (re, im) = floats[..Self::FLOATS].split_at(Self::LEN);
        Self { re: S::f32s::from_slice(simd, re), im: S::f32s::from_slice(simd, im) }
    }

    #[inline(always)]
    pub fn store(self, floats: &mut [f32]) {
        let (re, im) = floats[..Self::FLOATS].split_at_mut(Self::LEN);
        self.re.store_slice(re);
        self.im.store_slice(im);
    }

    /// Loads ordinary complex numbers, whose real and imaginary parts alternate.
    #[inline(always)]
    pub fn load_interleaved(simd: S, numbers: &[Complex32]) -> Self {
        let Self { re: low, im: high } = Self::load(simd, bytemuck::cast_slice(&numbers[..Self::LEN]));
        let (re, im) = low.deinterleave(high);
        Self { re, im }
    }

    #[inline(always)]
    pub fn store_interleaved(self, numbers: &mut [Complex32]) {
        let (low, high) = self.re.interleave(self.im);
        Self { re: low, im: high }.store(bytemuck::cast_slice_mut(&mut numbers[..Self::LEN]));
    }

    #[inline(always)]
    fn times(self, factor: Complex32) -> Self {
        Self {
            re: self.re.mul_sub(factor.re, self.im * factor.im),
            im: self.re.mul_add(factor.im, self.im * factor.re),
        }
    }

    /// `self + other` and `self − other`.
    #[inline(always)]
    fn butterfly(self, other: Self) -> (Self, Self) {
        let sum = Self { re: self.re + other.re, im: self.im + other.im };
        (sum, Self { re: self.re - other.re, im: self.im - other.im })
    }

    /// `self + i·other` and `self − i·other`.
    #[inline(always)]
    fn butterfly_with_i(self, other: Self) -> (Self, Self) {
        let sum = Self { re: self.re - other.im, im: self.im + other.re };
        (sum, Self { re: self.re + other.im, im: self.im - other.re })
    }
}

/// The inverse transform of four numbers.
#[inline(always)]
fn transform_4<S: Simd>([x0, x1, x2, x3]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
    let (even_sum, even_difference) = x0.butterfly(x2);
    let (odd_sum, odd_difference) = x1.butterfly(x3);
    let (y0, y2) = even_sum.butterfly(odd_sum);
    let (y1, y3) = even_difference.butterfly_with_i(odd_difference);
    [y0, y1, y2, y3]
}

/// The inverse transform of eight numbers, from the transforms of its even and its odd inputs.
#[inline(always)]
fn transform_8<S: Simd>(even: [Lanes<S>; 4], odd: [Lanes<S>; 4]) -> [Lanes<S>; 8] {
    const EIGHTH_TURN: Complex32 = Complex32::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    let (y0, y4) = even[0].butterfly(odd[0]);
    let (y1, y5) = even[1].butterfly(odd[1].times(EIGHTH_TURN));
    let (y2, y6) = even[2].butterfly_with_i(odd[2]);
    let (y3, y7) = even[3].butterfly_with_i(odd[3].times(EIGHTH_TURN));
    [y0, y1, y2, y3, y4, y5, y6, y7]
}

/// The inputs of a transform.
pub(super) trait Bins<S: Simd> {
    /// The input at an index, in the usual order of an FFT, where the negative frequencies come last.
    fn at(&self, simd: S, index: usize) -> Lanes<S>;
}

/// The tables for transforms of one size.
#[derive(Clone)]
pub(super) struct ColumnFft {
    size: usize,
    /// The first input of each small transform. They are in digit-reversed order, so that the result is in plain order.
    first_inputs: Vec<usize>,
    /// The twiddle factors of each later stage, by position within the transforms that it joins.
    stages: Vec<Vec<[Complex32; RADIX - 1]>>,
}

impl ColumnFft {
    /// `size` must be a power of two, from 4 up.
    pub fn new(size: usize) -> Self {
        let mut first_inputs = vec![0];
        let mut stages = Vec::new();
        let mut length = if size.ilog2().is_multiple_of(2) { 4 } else { 8 };
        while length < size {
            // The four transforms that this stage joins take every fourth input each.
            let quarter = |offset: usize| first_inputs.iter().map(move |first| RADIX * first + offset);
            first_inputs = (0..RADIX).flat_map(quarter).collect();

            let twiddle = |steps: usize| {
                let Complex64 { re, im } = Complex64::cis(TAU * steps as f64 / (RADIX * length) as f64);
                Complex32::new(re as f32, im as f32)
            };
            stages.push((0..length).map(|position| [1, 2, 3].map(|part| twiddle(part * position))).collect());
            length *= RADIX;
        }
        Self { size, first_inputs, stages }
    }

    /// Transforms `bins` into `output`, which holds `size` [`Lanes`].
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, bins: &impl Bins<S>, output: &mut [f32]) {
        self.make_small_transforms(simd, bins, output);
        for twiddles in &self.stages {
            for joined in output.chunks_exact_mut(RADIX * twiddles.len() * Lanes::<S>::FLOATS) {
                join_four(simd, twiddles, joined);
            }
        }
    }

    #[inline(always)]
    fn make_small_transforms<S: Simd>(&self, simd: S, bins: &impl Bins<S>, output: &mut [f32]) {
        let floats = Lanes::<S>::FLOATS;
        let input_step = self.first_inputs.len();
        if self.size == 4 * input_step {
            for (&first, output) in self.first_inputs.iter().zip(output.chunks_exact_mut(4 * floats)) {
                store_all(transform_4_bins(simd, bins, first, input_step), output);
            }
        } else {
            for (&first, output) in self.first_inputs.iter().zip(output.chunks_exact_mut(8 * floats)) {
                let even = transform_4_bins(simd, bins, first, 2 * input_step);
                let odd = transform_4_bins(simd, bins, first + input_step, 2 * input_step);
                store_all(transform_8(even, odd), output);
            }
        }
    }
}

#[inline(always)]
fn transform_4_bins<S: Simd>(simd: S, bins: &impl Bins<S>, first: usize, step: usize) -> [Lanes<S>; 4] {
    transform_4([
        bins.at(simd, first),
        bins.at(simd, first + step),
        bins.at(simd, first + 2 * step),
        bins.at(simd, first + 3 * step),
    ])
}

#[inline(always)]
fn store_all<S: Simd, const COUNT: usize>(values: [Lanes<S>; COUNT], output: &mut [f32]) {
    for (index, value) in values.iter().enumerate() {
        value.store(&mut output[index * Lanes::<S>::FLOATS..]);
    }
}

/// Joins the four transforms that lie end to end in `floats` into one, in place.
#[inline(always)]
fn join_four<S: Simd>(simd: S, twiddles: &[[Complex32; RADIX - 1]], floats: &mut [f32]) {
    let width = Lanes::<S>::FLOATS;
    let quarter = twiddles.len() * width;
    let (first, rest) = floats.split_at_mut(quarter);
    let (second, rest) = rest.split_at_mut(quarter);
    let (third, fourth) = rest.split_at_mut(quarter);

    let front = first.chunks_exact_mut(width).zip(second.chunks_exact_mut(width));
    let back = third.chunks_exact_mut(width).zip(fourth.chunks_exact_mut(width));
    for (((first, second), (third, fourth)), twiddles) in front.zip(back).zip(twiddles) {
        let [y0, y1, y2, y3] = transform_4([
            Lanes::load(simd, first),
            Lanes::load(simd, second).times(twiddles[0]),
            Lanes::load(simd, third).times(twiddles[1]),
            Lanes::load(simd, fourth).times(twiddles[2]),
        ]);
        y0.store(first);
        y1.store(second);
        y2.store(third);
        y3.store(fourth);
    }
}
