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

/// The twiddle factors of a stage after the first, by position within the transforms that it joins.
type Stage = Vec<[Complex32; RADIX - 1]>;

/// The tables for transforms of one size.
#[derive(Clone)]
pub(super) struct ColumnFft {
    size: usize,
    /// The first input of each small transform. They are in digit-reversed order, so that the result is in plain order.
    first_inputs: Vec<usize>,
    stages: Vec<Stage>,
}

impl ColumnFft {
    /// `size` must be a power of two, from 16 up.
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
        self.run_stages(simd, bins, &self.stages, output);
    }

    /// Transforms `bins` into the first numbers of each of `size` rows, which are `stride` apart. The last stage writes
    /// there itself, so that its arithmetic hides the wait for memory.
    #[inline(always)]
    pub fn run_into_rows<S: Simd>(
        &self,
        simd: S,
        bins: &impl Bins<S>,
        scratch: &mut [f32],
        rows: &mut [Complex32],
        stride: usize,
    ) {
        let Some((last_stage, earlier_stages)) = self.stages.split_last() else { return };
        self.run_stages(simd, bins, earlier_stages, scratch);
        let inputs = by_quarters(scratch, last_stage.len(), Lanes::<S>::FLOATS);
        let outputs = by_quarters(rows, last_stage.len(), stride);
        for ((inputs, outputs), twiddles) in inputs.zip(outputs).zip(last_stage) {
            let [y0, y1, y2, y3] = twiddled_transform_4(simd, &inputs, twiddles);
            y0.store_interleaved(outputs[0]);
            y1.store_interleaved(outputs[1]);
            y2.store_interleaved(outputs[2]);
            y3.store_interleaved(outputs[3]);
        }
    }

    #[inline(always)]
    fn run_stages<S: Simd>(&self, simd: S, bins: &impl Bins<S>, stages: &[Stage], output: &mut [f32]) {
        self.make_small_transforms(simd, bins, output);
        for twiddles in stages {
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

/// One butterfly of a stage, on the numbers at the starts of four slices.
#[inline(always)]
fn twiddled_transform_4<S: Simd>(
    simd: S,
    inputs: &[&mut [f32]; RADIX],
    twiddles: &[Complex32; RADIX - 1],
) -> [Lanes<S>; RADIX] {
    transform_4([
        Lanes::load(simd, inputs[0]),
        Lanes::load(simd, inputs[1]).times(twiddles[0]),
        Lanes::load(simd, inputs[2]).times(twiddles[1]),
        Lanes::load(simd, inputs[3]).times(twiddles[2]),
    ])
}

/// Joins the four transforms that lie end to end in `floats` into one, in place.
#[inline(always)]
fn join_four<S: Simd>(simd: S, twiddles: &[[Complex32; RADIX - 1]], floats: &mut [f32]) {
    for (numbers, twiddles) in by_quarters(floats, twiddles.len(), Lanes::<S>::FLOATS).zip(twiddles) {
        let [y0, y1, y2, y3] = twiddled_transform_4(simd, &numbers, twiddles);
        y0.store(numbers[0]);
        y1.store(numbers[1]);
        y2.store(numbers[2]);
        y3.store(numbers[3]);
    }
}

/// Walks down four stretches of `rows` rows each, which lie end to end, and gives the same row of each together.
#[inline(always)]
fn by_quarters<T>(items: &mut [T], rows: usize, row_len: usize) -> impl Iterator<Item = [&mut [T]; RADIX]> {
    let (first, rest) = items.split_at_mut(rows * row_len);
    let (second, rest) = rest.split_at_mut(rows * row_len);
    let (third, fourth) = rest.split_at_mut(rows * row_len);
    let front = first.chunks_exact_mut(row_len).zip(second.chunks_exact_mut(row_len));
    let back = third.chunks_exact_mut(row_len).zip(fourth.chunks_exact_mut(row_len));
    front.zip(back).map(|((first, second), (third, fourth))| [first, second, third, fourth])
}
