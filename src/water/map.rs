//! Repeating maps, and the band-limited inverse 2D FFT that fills them.
//!
//! The transform is the row-column method on rustfft, with two savings. Two real fields a and b share one complex
//! transform as a + i·b. And a cascade's spectrum is zero outside a square band of bins, so the first pass skips the
//! rows outside it.

use std::sync::Arc;

use glam::Vec2;
use num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

/// This many texels are repeated past the end of each axis, so that a 4×4 patch never has to wrap.
const APRON: usize = 3;

/// The second pass reads this many columns at a time, which uses half of each cache line that it touches.
const COLUMN_GROUP: usize = 4;

/// Two real fields on a square grid, as the real and imaginary parts of one complex field.
///
/// The row index runs along the tile's first axis, and the column index along its second.
#[derive(Clone)]
pub(super) struct Map {
    texels: Vec<Complex32>,
}

impl Map {
    pub fn new(size: usize) -> Self {
        Self { texels: vec![Complex32::ZERO; Self::stride(size).pow(2)] }
    }

    /// The number of texels from one row to the next.
    pub fn stride(size: usize) -> usize {
        size + APRON
    }

    /// The texels row by row, with two floats to each.
    #[inline]
    pub fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(&self.texels)
    }

    /// The two fields at one texel of a map of this size.
    #[inline]
    pub fn texel(&self, size: usize, row: usize, column: usize) -> Vec2 {
        let Complex32 { re, im } = self.texels[row * Self::stride(size) + column];
        Vec2::new(re, im)
    }
}

/// An inverse 2D FFT of a spectrum that is zero beyond `max_bin` along either axis.
#[derive(Clone)]
pub(super) struct InverseFft {
    fft: Arc<dyn Fft<f32>>,
    size: usize,
    max_bin: usize,
}

impl InverseFft {
    pub fn new(size: usize, max_bin: usize) -> Self {
        Self { fft: FftPlanner::new().plan_fft_inverse(size), size, max_bin }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The index of a spectrum's constant term, which is its middle bin.
    pub fn constant_index(&self) -> usize {
        self.band_side().pow(2) / 2
    }

    /// Fills `map` from the square of bins from −`max_bin` to `max_bin`, which is given row by row.
    ///
    /// The result is left transposed with respect to the spectrum, which saves a second transpose.
    pub fn run(&self, spectrum: &[Complex32], map: &mut Map, workspace: &mut Workspace) {
        let rows = &mut workspace.rows[..self.band_side() * self.size];
        self.transform_rows(spectrum, rows, &mut workspace.scratch);
        self.transform_columns(rows, map, &mut workspace.scratch);
    }

    fn band_side(&self) -> usize {
        2 * self.max_bin + 1
    }

    /// Pads each row of the band with zeros, with its negative bins last as an FFT expects, and transforms it.
    fn transform_rows(&self, spectrum: &[Complex32], rows: &mut [Complex32], scratch: &mut [Complex32]) {
        let Self { size, max_bin, .. } = *self;
        for (row, bins) in rows.chunks_exact_mut(size).zip(spectrum.chunks_exact(self.band_side())) {
            let (negative_bins, other_bins) = bins.split_at(max_bin);
            row[..=max_bin].copy_from_slice(other_bins);
            row[max_bin + 1..size - max_bin].fill(Complex32::ZERO);
            row[size - max_bin..].copy_from_slice(negative_bins);
        }
        self.fft.process_with_scratch(rows, scratch);
    }

    /// Copies each column into a row of the map, transforms it there, and fills the apron.
    fn transform_columns(&self, rows: &[Complex32], map: &mut Map, scratch: &mut [Complex32]) {
        let Self { size, max_bin, .. } = *self;
        let stride = Map::stride(size);
        let (negative_rows, other_rows) = rows.split_at(max_bin * size);
        for (group, lines) in map.texels[..size * stride].chunks_exact_mut(COLUMN_GROUP * stride).enumerate() {
            let first_column = COLUMN_GROUP * group;
            gather_columns(other_rows, size, first_column, lines, 0);
            gather_columns(negative_rows, size, first_column, lines, size - max_bin);
            for line in lines.chunks_exact_mut(stride) {
                line[max_bin + 1..size - max_bin].fill(Complex32::ZERO);
                self.fft.process_with_scratch(&mut line[..size], scratch);
                line.copy_within(..APRON, size);
            }
        }
        map.texels.copy_within(..APRON * stride, size * stride);
    }
}

/// Copies four neighbouring columns of `rows` into four `lines` of a map, from the texel `start` of each.
fn gather_columns(rows: &[Complex32], size: usize, first_column: usize, lines: &mut [Complex32], start: usize) {
    let mut lines = lines.chunks_exact_mut(Map::stride(size)).map(|line| &mut line[start..]);
    let [a, b, c, d] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    // Zipping the four lines keeps their bounds checks out of the loop.
    for ((((row, a), b), c), d) in rows.chunks_exact(size).zip(a).zip(b).zip(c).zip(d) {
        let texels = &row[first_column..first_column + COLUMN_GROUP];
        (*a, *b, *c, *d) = (texels[0], texels[1], texels[2], texels[3]);
    }
}

/// Working memory that several transforms share, so that a tick allocates nothing.
#[derive(Clone)]
pub(super) struct Workspace {
    rows: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Workspace {
    /// Makes room for the largest of these transforms.
    pub fn new<'a>(transforms: impl IntoIterator<Item = &'a InverseFft>) -> Self {
        let (mut rows_len, mut scratch_len) = (0, 0);
        for transform in transforms {
            rows_len = rows_len.max(transform.band_side() * transform.size);
            scratch_len = scratch_len.max(transform.fft.get_inplace_scratch_len());
        }
        Self { rows: vec![Complex32::ZERO; rows_len], scratch: vec![Complex32::ZERO; scratch_len] }
    }
}
