//! Bicubic B-spline interpolation of a [`Map`], in SIMD.
//!
//! Each point reads a *patch* of 4×4 texels. Finding the patches and their weights is vectorised across the points of a
//! block. The sum over one patch is vectorised along its rows instead. Four texels of two fields are eight floats in a
//! row, so a patch takes four plain loads and no gather.

use fearless_simd::{Simd, f32x4, f32x8, f32x16, i32x4, i32x16, prelude::*};
use glam::{DVec2, Mat2, Vec2};

use crate::water::layer::BLOCK;
use crate::water::map::Map;

/// A patch has this many texels along each side.
const PATCH_SIDE: usize = 4;
const FLOATS_PER_TEXEL: usize = 2;
const FLOATS_PER_PATCH_ROW: usize = PATCH_SIDE * FLOATS_PER_TEXEL;

/// The uniform cubic B-spline's four weights as polynomials in the fraction, indexed as `BASIS[power][texel]`.
const BASIS: [[f32; PATCH_SIDE]; 4] = [
    [1.0 / 6.0, 4.0 / 6.0, 1.0 / 6.0, 0.0],
    [-0.5, 0.0, 0.5, 0.0],
    [0.5, -1.0, 0.5, 0.0],
    [-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0],
];

/// A weight for each row of a patch, and then for each point of a block.
pub(super) type RowWeights = [[f32; BLOCK]; PATCH_SIDE];

/// A weighted sum whose horizontal addition is still to do. The even lanes add up to a map's first field, and the odd
/// lanes to its second. Sums from several maps add lane by lane, so that last step is done only once.
pub(super) type PartialSum<S> = f32x8<S>;

/// Finishes a sum, and returns its two fields in the first two lanes.
#[inline(always)]
pub(super) fn reduce_to_lanes<S: Simd>(sum: PartialSum<S>) -> f32x4<S> {
    let (low, high) = sum.split();
    let half = low + high;
    half + half.rotate_elements_left::<2>()
}

/// Finishes a sum, and returns its two fields.
#[inline(always)]
pub(super) fn reduce<S: Simd>(sum: PartialSum<S>) -> [f32; 2] {
    let whole = reduce_to_lanes(sum);
    [whole[0], whole[1]]
}

/// Finishes a sum, and returns its two fields as x and y.
#[inline(always)]
pub(super) fn reduce_to_f64<S: Simd>(sum: PartialSum<S>) -> DVec2 {
    Vec2::from(reduce(sum)).as_dvec2()
}

/// The derivatives of a map's two fields with respect to its texel coordinates.
#[derive(Clone, Copy)]
pub(super) struct TexelGradient<S: Simd> {
    pub per_row: PartialSum<S>,
    pub per_column: PartialSum<S>,
}

/// The derivatives of two fields along world x and z.
#[derive(Clone, Copy)]
pub(super) struct WorldGradient<S: Simd> {
    pub along_x: PartialSum<S>,
    pub along_z: PartialSum<S>,
}

impl<S: Simd> WorldGradient<S> {
    /// Adds one map's gradient, by the chain rule.
    #[inline(always)]
    pub fn add(&mut self, TexelGradient { per_row, per_column }: TexelGradient<S>, texel_from_world: Mat2) {
        let (per_x, per_z) = (texel_from_world.x_axis, texel_from_world.y_axis);
        self.along_x = per_row.mul_add(per_x.x, per_column.mul_add(per_x.y, self.along_x));
        self.along_z = per_row.mul_add(per_z.x, per_column.mul_add(per_z.y, self.along_z));
    }
}

/// The patches under a block of points. They serve every map of one size.
pub(super) struct Patches<S: Simd> {
    simd: S,
    /// The number of floats from one row of a map to the next.
    stride: usize,
    /// The index of each patch's first float.
    starts: [i32; BLOCK],
    gains: f32x16<S>,
    row_fractions: f32x16<S>,
    row_weights: RowWeights,
    column_fractions: [f32; BLOCK],
}

impl<S: Simd> Patches<S> {
    /// Finds the patches at these texel coordinates, which wrap. Whatever is read from a patch is multiplied by its
    /// point's gain.
    #[inline(always)]
    pub fn new(simd: S, size: usize, rows: f32x16<S>, columns: f32x16<S>, gains: f32x16<S>) -> Self {
        let stride = FLOATS_PER_TEXEL * Map::stride(size);
        let (whole_rows, whole_columns) = (rows.floor(), columns.floor());
        // A patch starts one texel before its point. The size is a power of two, so a mask wraps it.
        let first_rows = (whole_rows.to_int::<i32x16<S>>() - 1) & (size as i32 - 1);
        let first_columns = (whole_columns.to_int::<i32x16<S>>() - 1) & (size as i32 - 1);
        let starts = (first_rows * stride as i32 + first_columns + first_columns).to_array();

        let row_fractions = rows - whole_rows;
        let mut row_weights = [[0.0; BLOCK]; PATCH_SIDE];
        for (row, weights) in row_weights.iter_mut().enumerate() {
            *weights = (cubic(basis_of_one_texel(simd, row), row_fractions) * gains).to_array();
        }
        let column_fractions = (columns - whole_columns).to_array();
        Self { simd, stride, starts, gains, row_fractions, row_weights, column_fractions }
    }

    /// The value of a map at one point.
    #[inline(always)]
    pub fn value(&self, map: &[f32], point: usize) -> PartialSum<S> {
        let column_weights = cubic(basis_along_row(self.simd), self.column_fraction(point));
        self.sum_rows(map, point, &self.row_weights) * column_weights
    }

    /// The derivatives of the row weights, which [`gradient`](Self::gradient) needs.
    #[inline(always)]
    pub fn row_slopes(&self) -> RowWeights {
        let mut row_slopes = [[0.0; BLOCK]; PATCH_SIDE];
        for (row, slopes) in row_slopes.iter_mut().enumerate() {
            *slopes = (cubic_slope(basis_of_one_texel(self.simd, row), self.row_fractions) * self.gains).to_array();
        }
        row_slopes
    }

    /// The gradient of a map at one point.
    #[inline(always)]
    pub fn gradient(&self, map: &[f32], point: usize, row_slopes: &RowWeights) -> TexelGradient<S> {
        let (basis, fraction) = (basis_along_row(self.simd), self.column_fraction(point));
        TexelGradient {
            per_row: self.sum_rows(map, point, row_slopes) * cubic(basis, fraction),
            per_column: self.sum_rows(map, point, &self.row_weights) * cubic_slope(basis, fraction),
        }
    }

    #[inline(always)]
    fn column_fraction(&self, point: usize) -> f32x8<S> {
        f32x8::splat(self.simd, self.column_fractions[point])
    }

    /// The weighted sum of the four rows of one point's patch.
    #[inline(always)]
    fn sum_rows(&self, map: &[f32], point: usize, weights: &RowWeights) -> f32x8<S> {
        let start = self.starts[point] as u32 as usize;
        let weights = [weights[0][point], weights[1][point], weights[2][point], weights[3][point]];
        weighted_rows(self.simd, &map[start..], self.stride, weights)
    }
}

/// The value of a map at one point on its own, whose row and column are the first two lanes of `coordinates`.
///
/// It does the arithmetic of [`Patches::new`] and [`Patches::value`] in the same order, so it gives the same bits. But
/// its vectors run along the patch and not across a block, so no lane is idle and nothing passes through memory.
#[inline(always)]
pub(super) fn lone_value<S: Simd>(
    simd: S,
    map: &[f32],
    size: usize,
    coordinates: f32x4<S>,
    gain: f32,
) -> PartialSum<S> {
    let stride = FLOATS_PER_TEXEL * Map::stride(size);
    let whole = coordinates.floor();
    let first = (whole.to_int::<i32x4<S>>() - 1) & (size as i32 - 1);
    let start = first[0] as u32 as usize * stride + first[1] as u32 as usize * FLOATS_PER_TEXEL;

    let fractions = coordinates - whole;
    let row_basis = [
        f32x4::load_array(simd, BASIS[0]),
        f32x4::load_array(simd, BASIS[1]),
        f32x4::load_array(simd, BASIS[2]),
        f32x4::load_array(simd, BASIS[3]),
    ];
    let row_weights = cubic(row_basis, f32x4::splat(simd, fractions[0])) * gain;
    let column_weights = cubic(basis_along_row(simd), f32x8::splat(simd, fractions[1]));
    weighted_rows(simd, &map[start..], stride, row_weights.to_array()) * column_weights
}

/// The weighted sum of the four rows of the patch that starts at the first of `floats`.
#[inline(always)]
fn weighted_rows<S: Simd>(simd: S, floats: &[f32], stride: usize, weights: [f32; PATCH_SIDE]) -> f32x8<S> {
    let patch = &floats[..(PATCH_SIDE - 1) * stride + FLOATS_PER_PATCH_ROW];
    let mut sum = f32x8::from_slice(simd, &patch[..FLOATS_PER_PATCH_ROW]) * weights[0];
    for (row, &weight) in weights.iter().enumerate().skip(1) {
        let texels = f32x8::from_slice(simd, &patch[row * stride..][..FLOATS_PER_PATCH_ROW]);
        sum = texels.mul_add(weight, sum);
    }
    sum
}

/// Evaluates a cubic whose coefficients run from the constant up.
#[inline(always)]
fn cubic<S: Simd, V: SimdFloat<S, Element = f32>>(c: [V; 4], x: V) -> V {
    c[3].mul_add(x, c[2]).mul_add(x, c[1]).mul_add(x, c[0])
}

/// Evaluates the derivative of such a cubic.
#[inline(always)]
fn cubic_slope<S: Simd, V: SimdFloat<S, Element = f32>>(c: [V; 4], x: V) -> V {
    (c[3] * 3.0).mul_add(x, c[2] * 2.0).mul_add(x, c[1])
}

/// The coefficients of all four weights. Each is in two lanes, to match the two fields of a texel in a patch's row.
#[inline(always)]
fn basis_along_row<S: Simd>(simd: S) -> [f32x8<S>; 4] {
    let doubled = |[a, b, c, d]: [f32; PATCH_SIDE]| [a, a, b, b, c, c, d, d];
    [
        f32x8::load_array(simd, doubled(BASIS[0])),
        f32x8::load_array(simd, doubled(BASIS[1])),
        f32x8::load_array(simd, doubled(BASIS[2])),
        f32x8::load_array(simd, doubled(BASIS[3])),
    ]
}

/// The coefficients of one texel's weight, in every lane.
#[inline(always)]
fn basis_of_one_texel<S: Simd>(simd: S, texel: usize) -> [f32x16<S>; 4] {
    [
        f32x16::splat(simd, BASIS[0][texel]),
        f32x16::splat(simd, BASIS[1][texel]),
        f32x16::splat(simd, BASIS[2][texel]),
        f32x16::splat(simd, BASIS[3][texel]),
    ]
}
