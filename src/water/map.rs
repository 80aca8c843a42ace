//! Repeating maps, which an inverse FFT fills and a B-spline reads.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use num_complex::Complex32;

/// This many texels are repeated past the end of each axis, so that a 4×4 patch never has to wrap.
const APRON: usize = 3;
const TEXELS_PER_CACHE_LINE: usize = 8;

/// The unit in which maps and the FFT's working memory are stored. A vector that straddled two would be slow to write.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([Complex32; TEXELS_PER_CACHE_LINE]);

impl CacheLine {
    /// Enough zeroed lines for this many complex numbers.
    pub fn zeros(count: usize) -> Vec<Self> {
        vec![Self::zeroed(); count.div_ceil(TEXELS_PER_CACHE_LINE)]
    }
}

/// Two real fields on a square grid, as the real and imaginary parts of one complex field.
///
/// The row index runs along the tile's first axis, and the column index along its second.
#[derive(Clone)]
pub(super) struct Map {
    lines: Vec<CacheLine>,
}

impl Map {
    pub fn new(size: usize) -> Self {
        Self { lines: CacheLine::zeros((size + APRON) * Self::stride(size)) }
    }

    /// The number of texels from one row to the next. Each row starts on a cache line.
    #[inline]
    pub fn stride(size: usize) -> usize {
        size + TEXELS_PER_CACHE_LINE
    }

    /// The texels row by row, with two floats to each.
    #[inline]
    pub fn floats(&self) -> &[f32] {
        bytemuck::must_cast_slice(&self.lines)
    }

    /// The two fields at one texel of a map of this size.
    #[inline]
    pub fn texel(&self, size: usize, row: usize, column: usize) -> Vec2 {
        Vec2::from_slice(&self.floats()[2 * (row * Self::stride(size) + column)..])
    }

    /// Repeats the first columns and rows past the last.
    pub fn fill_apron(&mut self, size: usize) {
        for row in self.texels_mut().chunks_exact_mut(Self::stride(size)).take(size) {
            row.copy_within(..APRON, size);
        }
        let stride = Self::stride(size);
        self.texels_mut().copy_within(..APRON * stride, size * stride);
    }

    /// The texels row by row, for writing. Call [`fill_apron`](Self::fill_apron) afterward.
    #[inline]
    pub fn texels_mut(&mut self) -> &mut [Complex32] {
        bytemuck::must_cast_slice_mut(&mut self.lines)
    }
}
