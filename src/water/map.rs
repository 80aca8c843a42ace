//! Repeating maps of two real fields each, and the band-limited inverse FFT that fills them.

use std::sync::Arc;

use num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

/// Texels repeated past the end of each axis, so that a 4×4 patch never wraps.
const APRON: usize = 3;

/// Two real fields on a square grid, as the real and imaginary parts of one complex field.
#[derive(Clone)]
pub(super) struct Map {
    texels: Vec<Complex32>,
}

impl Map {
    pub fn new(size: usize) -> Self {
        Self { texels: vec![Complex32::ZERO; Self::stride(size).pow(2)] }
    }

    /// Texels from one row to the next.
    pub fn stride(size: usize) -> usize {
        size + APRON
    }

    #[inline]
    pub fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(&self.texels)
    }
}

/// An inverse 2D FFT of a spectrum that is zero beyond `reach` bins along either axis.
#[derive(Clone)]
pub(super) struct Transform {
    fft: Arc<dyn Fft<f32>>,
    size: usize,
    reach: usize,
}

impl Transform {
    pub fn new(size: usize, reach: usize) -> Self {
        Self { fft: FftPlanner::new().plan_fft_inverse(size), size, reach }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    fn band(&self) -> usize {
        2 * self.reach + 1
    }

    /// Where the constant term is in a spectrum.
    pub fn middle_bin(&self) -> usize {
        self.band().pow(2) / 2
    }

    /// Fills `map` from the square of bins −reach..=reach, given row by row.
    ///
    /// Only the band's rows are transformed. The result is left transposed, which saves a second transpose: each row of
    /// the map runs along the tile's *second* axis.
    pub fn run(&self, spectrum: &[Complex32], map: &mut Map, workspace: &mut Workspace) {
        let (size, reach, band) = (self.size(), self.reach, self.band());
        let rows = &mut workspace.rows[..band * size];
        for (row, bins) in rows.chunks_exact_mut(size).zip(spectrum.chunks_exact(band)) {
            row[..=reach].copy_from_slice(&bins[reach..]);
            row[reach + 1..size - reach].fill(Complex32::ZERO);
            row[size - reach..].copy_from_slice(&bins[..reach]);
        }
        self.fft.process_with_scratch(rows, &mut workspace.scratch);

        // Four columns at a time use half of each cache line that they touch.
        let stride = Map::stride(size);
        for (group, lines) in map.texels[..size * stride].chunks_exact_mut(4 * stride).enumerate() {
            let (negative, positive) = rows.split_at(reach * size);
            gather_columns(positive, size, 4 * group, lines, 0);
            gather_columns(negative, size, 4 * group, lines, size - reach);
            for line in lines.chunks_exact_mut(stride) {
                line[reach + 1..size - reach].fill(Complex32::ZERO);
                self.fft.process_with_scratch(&mut line[..size], &mut workspace.scratch);
                line.copy_within(..APRON, size);
            }
        }
        map.texels.copy_within(..APRON * stride, size * stride);
    }
}

/// Copies four neighbouring columns of `rows` into the four `lines`, from texel `start` of each.
fn gather_columns(rows: &[Complex32], size: usize, column: usize, lines: &mut [Complex32], start: usize) {
    let mut lines = lines.chunks_exact_mut(Map::stride(size)).map(|line| &mut line[start..]);
    let [a, b, c, d] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    for ((((row, a), b), c), d) in rows.chunks_exact(size).zip(a).zip(b).zip(c).zip(d) {
        let texels = &row[column..column + 4];
        (*a, *b, *c, *d) = (texels[0], texels[1], texels[2], texels[3]);
    }
}

/// Memory that the transforms share, so that a tick allocates nothing.
#[derive(Clone)]
pub(super) struct Workspace {
    rows: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Workspace {
    pub fn new<'a>(transforms: impl Iterator<Item = &'a Transform>) -> Self {
        let (rows, scratch) = transforms.fold((0, 0), |(rows, scratch), transform| {
            (rows.max(transform.band() * transform.size()), scratch.max(transform.fft.get_inplace_scratch_len()))
        });
        Self { rows: vec![Complex32::ZERO; rows], scratch: vec![Complex32::ZERO; scratch] }
    }
}
