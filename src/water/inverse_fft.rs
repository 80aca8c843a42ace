//! The band-limited inverse 2D FFT that turns a spectrum into a [`Map`].
//!
//! It is the row-column method, with three savings. Two real fields a and b share one complex transform as a + i·b.
//! A cascade's spectrum is zero outside a square band of bins, so the first pass skips the columns outside it. And both
//! passes run down columns, a *strip* of neighbours at a time with one in each SIMD lane, with one transpose between.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use num_complex::Complex32;

use super::column_fft::{Bins, ColumnFft, Lanes};
use super::map::{CacheLine, Map};

/// The most lanes of `f32` that any processor's vector has.
const MAX_LANES: usize = 16;

/// The bins from −`max_bin` to `max_bin`, along one axis of a transform.
#[derive(Clone, Copy)]
struct Band {
    size: usize,
    max_bin: usize,
}

impl Band {
    #[inline]
    fn side(self) -> usize {
        2 * self.max_bin + 1
    }

    /// Where the transform's input `index` is in the band, whose negative bins come first. From its side up is outside.
    #[inline]
    fn position_of(self, index: usize) -> usize {
        (index + self.max_bin) & (self.size - 1)
    }
}

/// The first pass's inputs: a strip of the spectrum's columns.
struct SpectrumStrip<'a> {
    band: Band,
    /// The spectrum from the strip's first column on. The last strip overruns each row, and those lanes are not used.
    spectrum: &'a [Complex32],
}

impl<S: Simd> Bins<S> for SpectrumStrip<'_> {
    #[inline(always)]
    fn at(&self, simd: S, index: usize) -> Lanes<S> {
        let row = self.band.position_of(index);
        if row < self.band.side() {
            Lanes::load_interleaved(simd, &self.spectrum[row * self.band.side()..][..Lanes::<S>::LEN])
        } else {
            Lanes::zero(simd)
        }
    }
}

/// The second pass's inputs: a strip of the first pass's transposed result.
struct TransposedStrip<'a> {
    band: Band,
    /// It ends with the band's last row.
    floats: &'a [f32],
}

impl<S: Simd> Bins<S> for TransposedStrip<'_> {
    #[inline(always)]
    fn at(&self, simd: S, index: usize) -> Lanes<S> {
        let start = self.band.position_of(index) as u32 as usize * Lanes::<S>::FLOATS;
        match self.floats.get(start..start + Lanes::<S>::FLOATS) {
            Some(floats) => Lanes::load(simd, floats),
            None => Lanes::zero(simd),
        }
    }
}

/// An inverse 2D FFT of a spectrum that is zero beyond `max_bin` along either axis.
#[derive(Clone)]
pub(super) struct InverseFft {
    columns: ColumnFft,
    band: Band,
}

impl InverseFft {
    /// `size` must be a power of two from 16 up, and more than twice `max_bin`.
    pub fn new(size: usize, max_bin: usize) -> Self {
        Self { columns: ColumnFft::new(size), band: Band { size, max_bin } }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.band.size
    }

    /// The number of bins in a spectrum.
    #[inline]
    pub fn bin_count(&self) -> usize {
        self.band.side().pow(2)
    }

    /// The length of a slice that holds a spectrum. A vector that starts at its last bin must fit.
    pub fn padded_len(&self) -> usize {
        self.bin_count() + MAX_LANES
    }

    /// The index of a spectrum's constant term, which is its middle bin.
    pub fn constant_index(&self) -> usize {
        self.bin_count() / 2
    }

    /// Fills `map` from the square of bins from −`max_bin` to `max_bin`, which is given row by row and then
    /// [padded](Self::padded_len).
    ///
    /// The result is left transposed with respect to the spectrum, which saves a second transpose.
    pub fn run(&self, level: Level, spectrum: &[Complex32], map: &mut Map, workspace: &mut Workspace) {
        let strip: &mut [f32] = bytemuck::cast_slice_mut(&mut workspace.strip);
        let transposed: &mut [f32] = bytemuck::cast_slice_mut(&mut workspace.transposed);
        dispatch!(level, simd => self.run_first_pass(simd, spectrum, strip, transposed));
        dispatch!(level, simd => self.run_second_pass(simd, transposed, strip, map));
        map.fill_apron(self.size());
    }

    /// The number of floats in one strip of the transposed result. It has room for whole strips of the band.
    #[inline]
    fn transposed_strip_floats(&self, lanes: usize) -> usize {
        2 * lanes * self.band.side().next_multiple_of(lanes)
    }

    #[inline(always)]
    fn run_first_pass<S: Simd>(&self, simd: S, spectrum: &[Complex32], strip: &mut [f32], transposed: &mut [f32]) {
        let (lanes, floats) = (Lanes::<S>::LEN, Lanes::<S>::FLOATS);
        let strip = &mut strip[..self.size() * floats];
        for first_column in (0..self.band.side()).step_by(lanes) {
            self.columns.run(simd, &SpectrumStrip { band: self.band, spectrum: &spectrum[first_column..] }, strip);

            let targets = transposed.chunks_exact_mut(self.transposed_strip_floats(lanes));
            for (square, target) in strip.chunks_exact(lanes * floats).zip(targets) {
                let target = &mut target[first_column * floats..][..lanes * floats];
                // The real parts, and then the imaginary parts.
                for part in [0, lanes] {
                    transpose_square(simd, &square[part..], &mut target[part..]);
                }
            }
        }
    }

    #[inline(always)]
    fn run_second_pass<S: Simd>(&self, simd: S, transposed: &[f32], strip: &mut [f32], map: &mut Map) {
        let (lanes, floats) = (Lanes::<S>::LEN, Lanes::<S>::FLOATS);
        let strip = &mut strip[..self.size() * floats];
        let sources = transposed.chunks_exact(self.transposed_strip_floats(lanes));
        for (first_column, source) in (0..self.size()).step_by(lanes).zip(sources) {
            let bins = TransposedStrip { band: self.band, floats: &source[..self.band.side() * floats] };
            self.columns.run_into_rows(
                simd,
                &bins,
                strip,
                &mut map.texels_mut()[first_column..],
                Map::stride(self.size()),
            );
        }
    }
}

/// Transposes a square of floats that is one vector wide, and whose rows are [`Lanes::FLOATS`] apart.
///
/// Interleaving the upper half of the rows with the lower half is a perfect shuffle of the whole square. It rotates the
/// bits of each float's index by one, so enough of them exchange the row's bits with the column's.
#[inline(always)]
fn transpose_square<S: Simd>(simd: S, source: &[f32], target: &mut [f32]) {
    let (lanes, floats) = (Lanes::<S>::LEN, Lanes::<S>::FLOATS);
    // With their lengths known, the slices need no more bounds checks.
    let len = (lanes - 1) * floats + lanes;
    let (source, target) = (&source[..len], &mut target[..len]);
    let mut rows = [S::f32s::splat(simd, 0.0); MAX_LANES];
    for row in 0..lanes {
        rows[row] = S::f32s::from_slice(simd, &source[row * floats..][..lanes]);
    }
    for _ in 0..lanes.ilog2() {
        let before = rows;
        for row in 0..lanes / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + lanes / 2]);
        }
    }
    for row in 0..lanes {
        rows[row].store_slice(&mut target[row * floats..][..lanes]);
    }
}

/// Working memory that several transforms share, so that a tick allocates nothing.
#[derive(Clone)]
pub(super) struct Workspace {
    strip: Vec<CacheLine>,
    transposed: Vec<CacheLine>,
}

impl Workspace {
    /// Makes room for the largest of these transforms.
    pub fn new<'a>(transforms: impl IntoIterator<Item = &'a InverseFft>) -> Self {
        let (mut strip_len, mut transposed_len) = (0, 0);
        for InverseFft { band, .. } in transforms {
            strip_len = strip_len.max(band.size * MAX_LANES);
            transposed_len = transposed_len.max(band.size * band.side().next_multiple_of(MAX_LANES));
        }
        Self { strip: CacheLine::zeros(strip_len), transposed: CacheLine::zeros(transposed_len) }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    /// The spectrum with its zeros written out, transformed by rustfft along its rows and then along its columns.
    fn reference(size: usize, max_bin: usize, spectrum: &[Complex32]) -> Vec<Vec<Complex32>> {
        let fft = rustfft::FftPlanner::new().plan_fft_inverse(size);
        let wrap = |position: usize| (position + size - max_bin) % size;
        let mut rows = vec![vec![Complex32::ZERO; size]; size];
        for (row, bins) in spectrum.chunks_exact(2 * max_bin + 1).enumerate() {
            for (column, &bin) in bins.iter().enumerate() {
                rows[wrap(row)][wrap(column)] = bin;
            }
            fft.process(&mut rows[wrap(row)]);
        }
        let transformed_column = |column: usize| {
            let mut numbers: Vec<Complex32> = rows.iter().map(|row| row[column]).collect();
            fft.process(&mut numbers);
            numbers
        };
        (0..size).map(transformed_column).collect()
    }

    fn levels() -> Vec<Level> {
        #[cfg(target_arch = "x86_64")]
        let narrower = Level::new().as_avx2().map(Level::Avx2);
        #[cfg(not(target_arch = "x86_64"))]
        let narrower = None;
        [Level::baseline(), Level::new()].into_iter().chain(narrower).collect()
    }

    #[test]
    fn every_size_band_and_vector_width_agrees_with_rustfft() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in [16, 32, 64, 128, 256, 512, 1024] {
            for max_bin in [0, 1, size / 4, size / 2 - 1] {
                let side: usize = 2 * max_bin + 1;
                let random_bin = |_| Complex32::new(random.f32() - 0.5, random.f32() - 0.5) / side as f32;
                let fft = InverseFft::new(size, max_bin);
                let spectrum: Vec<Complex32> = (0..fft.padded_len()).map(random_bin).collect();
                let expected = reference(size, max_bin, &spectrum[..side * side]);
                for level in levels() {
                    let mut map = Map::new(size);
                    fft.run(level, &spectrum, &mut map, &mut Workspace::new([&fft]));
                    // The three rows and columns of the apron are checked too.
                    for row in 0..size + 3 {
                        for column in 0..size + 3 {
                            let Complex32 { re, im } = expected[row % size][column % size];
                            let error = map.texel(size, row, column).distance(Vec2::new(re, im));
                            assert!(error < 2e-6, "{level:?}, size {size}, band {max_bin}: {error} at {row}, {column}");
                        }
                    }
                }
            }
        }
    }
}
