//! Cubic B-spline interpolation of a [`Map`], in SIMD.
//!
//! Finding the patches and their weights is vectorised across points. The sum over one 4×4 patch is vectorised along
//! its rows instead: four texels of two fields are eight floats in a row, so it takes four plain loads and no gather.

use fearless_simd::{Simd, f32x8, f32x16, i32x16, prelude::*};

use super::map::Map;

/// Points handled together.
pub(super) const BLOCK: usize = 16;

/// The four B-spline weights as polynomials in the fraction: `BASIS[power][texel]`.
const BASIS: [[f32; 4]; 4] = [
    [1.0 / 6.0, 4.0 / 6.0, 1.0 / 6.0, 0.0],
    [-0.5, 0.0, 0.5, 0.0],
    [0.5, -1.0, 0.5, 0.0],
    [-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0],
];

#[inline(always)]
fn cubic<S: Simd, V: SimdFloat<S, Element = f32>>(c: [V; 4], x: V) -> V {
    c[3].mul_add(x, c[2]).mul_add(x, c[1]).mul_add(x, c[0])
}

#[inline(always)]
fn cubic_slope<S: Simd, V: SimdFloat<S, Element = f32>>(c: [V; 4], x: V) -> V {
    (c[3] * 3.0).mul_add(x, c[2] * 2.0).mul_add(x, c[1])
}

/// The coefficients of all four weights, each twice over to suit a row of a patch.
#[inline(always)]
fn row_basis<S: Simd>(simd: S) -> [f32x8<S>; 4] {
    let doubled = |[a, b, c, d]: [f32; 4]| [a, a, b, b, c, c, d, d];
    [
        f32x8::load_array(simd, doubled(BASIS[0])),
        f32x8::load_array(simd, doubled(BASIS[1])),
        f32x8::load_array(simd, doubled(BASIS[2])),
        f32x8::load_array(simd, doubled(BASIS[3])),
    ]
}

/// The coefficients of one weight, in every lane.
#[inline(always)]
fn texel_basis<S: Simd>(simd: S, texel: usize) -> [f32x16<S>; 4] {
    [
        f32x16::splat(simd, BASIS[0][texel]),
        f32x16::splat(simd, BASIS[1][texel]),
        f32x16::splat(simd, BASIS[2][texel]),
        f32x16::splat(simd, BASIS[3][texel]),
    ]
}

/// A weighted sum whose last step is still to do: the even lanes add up to one field, and the odd to the other. Sums
/// from several maps add lane by lane, so that step is done only once.
pub(super) type Partial<S> = f32x8<S>;

/// The two fields of a sum.
#[inline(always)]
pub(super) fn finish<S: Simd>(sum: Partial<S>) -> [f32; 2] {
    let (low, high) = sum.split();
    let half = low + high;
    let whole = half + half.rotate_elements_left::<2>();
    [whole[0], whole[1]]
}

/// The patches under a block of points, in maps of one size.
pub(super) struct Patches<S: Simd> {
    simd: S,
    /// Floats from one row of a map to the next.
    stride: usize,
    /// The first float of each patch.
    start: [i32; BLOCK],
    gain: f32x16<S>,
    row_fraction: f32x16<S>,
    row_weights: [[f32; BLOCK]; 4],
    column_fraction: [f32; BLOCK],
}

impl<S: Simd> Patches<S> {
    /// Finds the patches at these texel coordinates, which wrap. Whatever is read from them is multiplied by `gain`.
    #[inline(always)]
    pub fn new(simd: S, size: usize, row: f32x16<S>, column: f32x16<S>, gain: f32x16<S>) -> Self {
        let stride = 2 * Map::stride(size);
        let (row_floor, column_floor) = (row.floor(), column.floor());
        let first_row = (row_floor.to_int::<i32x16<S>>() - 1) & (size as i32 - 1);
        let first_column = (column_floor.to_int::<i32x16<S>>() - 1) & (size as i32 - 1);
        let row_fraction = row - row_floor;
        let mut row_weights = [[0.0; BLOCK]; 4];
        for (texel, weights) in row_weights.iter_mut().enumerate() {
            *weights = (cubic(texel_basis(simd, texel), row_fraction) * gain).to_array();
        }
        let start = (first_row * stride as i32 + first_column + first_column).to_array();
        let column_fraction = (column - column_floor).to_array();
        Self { simd, stride, start, gain, row_fraction, row_weights, column_fraction }
    }

    /// The value at one point.
    #[inline(always)]
    pub fn value(&self, map: &[f32], point: usize) -> Partial<S> {
        self.blend_rows(map, point, &self.row_weights) * cubic(row_basis(self.simd), self.column_fraction(point))
    }

    /// The row weights' derivatives, for [`gradient`](Self::gradient).
    #[inline(always)]
    pub fn row_slopes(&self) -> [[f32; BLOCK]; 4] {
        let mut slopes = [[0.0; BLOCK]; 4];
        for (texel, slopes) in slopes.iter_mut().enumerate() {
            *slopes = (cubic_slope(texel_basis(self.simd, texel), self.row_fraction) * self.gain).to_array();
        }
        slopes
    }

    /// The change in value at one point from row to row, and from column to column.
    #[inline(always)]
    pub fn gradient(&self, map: &[f32], point: usize, row_slopes: &[[f32; BLOCK]; 4]) -> [Partial<S>; 2] {
        let (basis, fraction) = (row_basis(self.simd), self.column_fraction(point));
        [
            self.blend_rows(map, point, row_slopes) * cubic(basis, fraction),
            self.blend_rows(map, point, &self.row_weights) * cubic_slope(basis, fraction),
        ]
    }

    #[inline(always)]
    fn column_fraction(&self, point: usize) -> f32x8<S> {
        f32x8::splat(self.simd, self.column_fraction[point])
    }

    #[inline(always)]
    fn blend_rows(&self, map: &[f32], point: usize, weights: &[[f32; BLOCK]; 4]) -> f32x8<S> {
        let patch = &map[self.start[point] as u32 as usize..][..3 * self.stride + 8];
        let mut sum = f32x8::from_slice(self.simd, &patch[..8]) * weights[0][point];
        for (row, weights) in weights.iter().enumerate().skip(1) {
            sum = f32x8::from_slice(self.simd, &patch[row * self.stride..][..8]).mul_add(weights[point], sum);
        }
        sum
    }
}
