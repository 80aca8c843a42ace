//! Reads the spectral layer's maps for a block of queries, and sums them over the cascades.
//!
//! The shelter is read at each query's position, and not at its rest position. So it is read only once, and dry land is
//! exactly flat.

use fearless_simd::{Simd, f32x8, f32x16, f64x8, prelude::*};
use glam::{DMat2, DVec2, DVec3};

use super::SpectralLayer;
use super::cascade_maps::CascadeMaps;
use super::spline::{PartialSum, Patches, TexelGradient, WorldGradient, reduce, reduce_to_f64};
use crate::sea::{MAX_CASCADES, SHELTER_CLASSES};
use crate::water::WaterSample;
use crate::water::flow::WaveFlow;
use crate::water::layer::{BLOCK, LayerBlock, Shifts};
use crate::water::map::Map;
use crate::water::simd_math::to_f32;
use crate::water::surface::{WaveSurface, sheltered_normal};

/// A shelter weight from this up is the open sea, allowing for rounding.
const OPEN_SEA_WEIGHT: f32 = 0.9999;

/// The spectral layer, made ready for up to [`BLOCK`] positions.
pub(in crate::water) struct SpectralBlock<'a, S: Simd> {
    simd: S,
    layer: &'a SpectralLayer,
    /// The cascades whose waves are long enough for this query.
    cascades: &'a [CascadeMaps],
    positions_m: &'a [DVec2],
    /// The positions in each cascade's maps.
    texels: [TexelCoordinates<S>; MAX_CASCADES],
    /// The shelter's weights, by class and then by position.
    shelter_weights: [[f32; BLOCK]; SHELTER_CLASSES],
}

/// Where the points of a block fall in one cascade's maps. They are wrapped in `f64`, so `f32` is enough from here on.
#[derive(Clone, Copy)]
struct TexelCoordinates<S: Simd> {
    rows: f32x16<S>,
    columns: f32x16<S>,
}

impl<'a, S: Simd> SpectralBlock<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, layer: &'a SpectralLayer, min_wavelength_m: f64, positions_m: &'a [DVec2]) -> Self {
        let (mut xs_m, mut zs_m) = ([0.0; BLOCK], [0.0; BLOCK]);
        for ((x_m, z_m), position_m) in xs_m.iter_mut().zip(&mut zs_m).zip(positions_m) {
            *x_m = position_m.x;
            *z_m = position_m.y;
        }
        let cascades = layer.cascades_longer_than(min_wavelength_m);
        let zero = f32x16::splat(simd, 0.0);
        let mut texels = [TexelCoordinates { rows: zero, columns: zero }; MAX_CASCADES];
        for (texels, cascade) in texels.iter_mut().zip(cascades) {
            let size = cascade.fft.size() as f64;
            texels.rows = wrapped_coordinates(simd, &xs_m, &zs_m, cascade.texel_from_world.row(0), size);
            texels.columns = wrapped_coordinates(simd, &xs_m, &zs_m, cascade.texel_from_world.row(1), size);
        }
        Self { simd, layer, cascades, positions_m, texels, shelter_weights: layer.shelter.block_weights(positions_m) }
    }

    /// Corrects finished normals for the shelter's own gradient, which `add_surfaces` leaves out.
    #[inline(always)]
    pub fn tilt_normals_by_shelter(&self, shifts_m: Shifts<S>, samples: &mut [WaterSample]) {
        if !self.shelter_weights.as_flattened().iter().any(|&weight| weight < OPEN_SEA_WEIGHT) {
            return;
        }
        let mut open_sea_m = [[DVec3::ZERO; SHELTER_CLASSES]; BLOCK];
        for (index, cascade) in self.cascades.iter().enumerate() {
            let patches = self.patches(index, shifts_m, f32x16::splat(self.simd, 1.0));
            for (point, by_class_m) in open_sea_m[..self.len()].iter_mut().enumerate() {
                let shift_m = reduce_to_f64(patches.value(cascade.shift.floats(), point));
                let height_m = reduce_to_f64(patches.value(cascade.vertical.floats(), point)).x;
                by_class_m[cascade.shelter_class] += DVec3::new(shift_m.x, height_m, shift_m.y);
            }
        }
        for ((sample, by_class_m), &position_m) in samples.iter_mut().zip(open_sea_m).zip(self.positions_m) {
            sample.normal = sheltered_normal(sample.normal, by_class_m, &self.layer.shelter, position_m);
        }
    }

    /// The number of points. The `min` tells the compiler that indices up to it need no bounds check.
    #[inline(always)]
    fn len(&self) -> usize {
        self.positions_m.len().min(BLOCK)
    }

    /// The patches of one cascade at the rest positions, each scaled by its gain.
    #[inline(always)]
    fn patches(&self, index: usize, shifts_m: Shifts<S>, gains: f32x16<S>) -> Patches<S> {
        let cascade = &self.cascades[index];
        let per_x = cascade.texel_from_world.x_axis.as_vec2();
        let per_z = cascade.texel_from_world.y_axis.as_vec2();
        let TexelCoordinates { rows, columns } = self.texels[index];
        let rest_rows = shifts_m.x.mul_add(-per_x.x, shifts_m.z.mul_add(-per_z.x, rows));
        let rest_columns = shifts_m.x.mul_add(-per_x.y, shifts_m.z.mul_add(-per_z.y, columns));
        Patches::new(self.simd, cascade.fft.size(), rest_rows, rest_columns, gains)
    }

    /// The patches of one cascade at the rest positions, scaled by the shelter.
    #[inline(always)]
    fn sheltered_patches(&self, index: usize, shifts_m: Shifts<S>) -> Patches<S> {
        let weights = &self.shelter_weights[self.cascades[index].shelter_class];
        self.patches(index, shifts_m, f32x16::load_array_ref(self.simd, weights))
    }

    /// Reads one kind of map at the rest positions, and returns its two fields summed over the cascades.
    #[inline(always)]
    fn sum_map(&self, shifts_m: Shifts<S>, map_of: impl Fn(&CascadeMaps) -> &Map) -> (f32x16<S>, f32x16<S>) {
        let mut sums = [f32x8::splat(self.simd, 0.0); BLOCK];
        for (index, cascade) in self.cascades.iter().enumerate() {
            let (patches, map) = (self.sheltered_patches(index, shifts_m), map_of(cascade).floats());
            for (point, sum) in sums[..self.len()].iter_mut().enumerate() {
                *sum += patches.value(map, point);
            }
        }
        let mut pairs = [[0.0; 2]; BLOCK];
        for (pair, &sum) in pairs.iter_mut().zip(&sums[..self.len()]) {
            *pair = reduce(sum);
        }
        let (low, high) = pairs.as_flattened().split_at(BLOCK);
        f32x16::from_slice(self.simd, low).deinterleave(f32x16::from_slice(self.simd, high))
    }
}

impl<S: Simd> LayerBlock<S> for SpectralBlock<'_, S> {
    #[inline(always)]
    fn add_shifts(&self, shifts_m: Shifts<S>, sum_m: &mut Shifts<S>) {
        let (xs_m, zs_m) = self.sum_map(shifts_m, |cascade| &cascade.shift);
        sum_m.x += xs_m;
        sum_m.z += zs_m;
    }

    #[inline(always)]
    fn add_heights(&self, shifts_m: Shifts<S>, sum_m: &mut f32x16<S>) {
        let (heights_m, _) = self.sum_map(shifts_m, |cascade| &cascade.vertical);
        *sum_m += heights_m;
    }

    #[inline(always)]
    fn add_surfaces(&self, shifts_m: Shifts<S>, sums: &mut [WaveSurface]) {
        let mut partials = [PartialSurface::zero(self.simd); BLOCK];
        for (index, cascade) in self.cascades.iter().enumerate() {
            let patches = self.sheltered_patches(index, shifts_m);
            let (row_slopes, texel_from_world) = (patches.row_slopes(), cascade.texel_from_world.as_mat2());
            let (shift, vertical) = (cascade.shift.floats(), cascade.vertical.floats());
            let horizontal_velocity = cascade.horizontal_velocity.floats();
            for (point, partial) in partials[..self.len()].iter_mut().enumerate() {
                partial.vertical += patches.value(vertical, point);
                partial.horizontal_velocity += patches.value(horizontal_velocity, point);
                partial.vertical_gradient.add(patches.gradient(vertical, point, &row_slopes), texel_from_world);
                partial.shift_gradient.add(patches.gradient(shift, point, &row_slopes), texel_from_world);
            }
        }
        for (sum, partial) in sums.iter_mut().zip(&partials) {
            *sum += partial.finish();
        }
    }

    #[inline(always)]
    fn add_flows(&self, shifts_m: Shifts<S>, depths_m: &[f32], sums: &mut [WaveFlow]) {
        let zero = f32x8::splat(self.simd, 0.0);
        let mut partials = [PartialFlow::zero(self.simd); BLOCK];
        for (index, cascade) in self.cascades.iter().enumerate() {
            let patches = self.sheltered_patches(index, shifts_m);
            let maps = cascade.subsurface_maps(self.layer.simd, self.layer.time_s);
            let (row_slopes, texel_from_world) = (patches.row_slopes(), cascade.texel_from_world.as_mat2());
            for (point, (partial, &depth_m)) in partials.iter_mut().zip(depths_m).enumerate() {
                let weights = cascade.depth_profile.at(depth_m);
                let mut horizontal = TexelGradient { per_row: zero, per_column: zero };
                for (term, map) in maps.iter().enumerate() {
                    let value = patches.value(map.floats(), point);
                    let gradient = patches.gradient(map.floats(), point, &row_slopes);
                    partial.value = value.mul_add(weights.term(term), partial.value);
                    partial.upward_gradient = value.mul_add(weights.term_gradient_per_m(term), partial.upward_gradient);
                    horizontal.per_row = gradient.per_row.mul_add(weights.term(term), horizontal.per_row);
                    horizontal.per_column = gradient.per_column.mul_add(weights.term(term), horizontal.per_column);
                }
                partial.horizontal_gradient.add(horizontal, texel_from_world);

                let shelter_weight = self.shelter_weights[cascade.shelter_class][point];
                partial.mean_head_m += shelter_weight * weights.mean_head_m();
                partial.mean_head_gradient += shelter_weight * weights.mean_head_gradient();
            }
        }
        for (sum, partial) in sums.iter_mut().zip(&partials) {
            *sum += partial.finish();
        }
    }
}

/// One texel coordinate of each position in a block, wrapped to lie from 0 to `size`.
#[inline(always)]
fn wrapped_coordinates<S: Simd>(
    simd: S,
    xs_m: &[f64; BLOCK],
    zs_m: &[f64; BLOCK],
    texels_per_m: DVec2,
    size: f64,
) -> f32x16<S> {
    const HALF: usize = BLOCK / 2;
    let low = wrapped_half(simd, &xs_m[..HALF], &zs_m[..HALF], texels_per_m, size);
    low.combine(wrapped_half(simd, &xs_m[HALF..], &zs_m[HALF..], texels_per_m, size))
}

/// The widest vector of `f64` holds half a block.
#[inline(always)]
fn wrapped_half<S: Simd>(simd: S, xs_m: &[f64], zs_m: &[f64], texels_per_m: DVec2, size: f64) -> f32x8<S> {
    let tiles_per_m = texels_per_m * size.recip();
    let tiles = f64x8::from_slice(simd, xs_m).mul_add(tiles_per_m.x, f64x8::from_slice(simd, zs_m) * tiles_per_m.y);
    to_f32((tiles - tiles.floor()) * size)
}

/// What one point has gathered from the surface maps of the cascades so far.
#[derive(Clone, Copy)]
struct PartialSurface<S: Simd> {
    vertical: PartialSum<S>,
    horizontal_velocity: PartialSum<S>,
    vertical_gradient: WorldGradient<S>,
    shift_gradient: WorldGradient<S>,
}

impl<S: Simd> PartialSurface<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let no_gradient = WorldGradient { along_x: zero, along_z: zero };
        Self { vertical: zero, horizontal_velocity: zero, vertical_gradient: no_gradient, shift_gradient: no_gradient }
    }

    #[inline(always)]
    fn finish(&self) -> WaveSurface {
        let DVec2 { x: height_m, y: upward_m_s } = reduce_to_f64(self.vertical);
        let horizontal_m_s = reduce_to_f64(self.horizontal_velocity);
        let (vertical, shift) = (self.vertical_gradient, self.shift_gradient);
        WaveSurface {
            height_m,
            height_gradient: DVec2::new(reduce_to_f64(vertical.along_x).x, reduce_to_f64(vertical.along_z).x),
            shift_gradient: DMat2::from_cols(reduce_to_f64(shift.along_x), reduce_to_f64(shift.along_z)),
            velocity_m_s: DVec3::new(horizontal_m_s.x, upward_m_s, horizontal_m_s.y),
        }
    }
}

/// What one point has gathered from the subsurface maps of the cascades so far. The two fields of each partial sum are
/// the pressure head and the velocity potential.
#[derive(Clone, Copy)]
struct PartialFlow<S: Simd> {
    value: PartialSum<S>,
    horizontal_gradient: WorldGradient<S>,
    upward_gradient: PartialSum<S>,
    mean_head_m: f32,
    mean_head_gradient: f32,
}

impl<S: Simd> PartialFlow<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let horizontal_gradient = WorldGradient { along_x: zero, along_z: zero };
        Self { value: zero, horizontal_gradient, upward_gradient: zero, mean_head_m: 0.0, mean_head_gradient: 0.0 }
    }

    /// The velocity is the gradient of the potential.
    #[inline(always)]
    fn finish(&self) -> WaveFlow {
        let DVec2 { x: head_x, y: velocity_x } = reduce_to_f64(self.horizontal_gradient.along_x);
        let DVec2 { x: head_y, y: velocity_y } = reduce_to_f64(self.upward_gradient);
        let DVec2 { x: head_z, y: velocity_z } = reduce_to_f64(self.horizontal_gradient.along_z);
        WaveFlow {
            head_m: reduce_to_f64(self.value).x + f64::from(self.mean_head_m),
            head_gradient: DVec3::new(head_x, head_y + f64::from(self.mean_head_gradient), head_z),
            velocity_m_s: DVec3::new(velocity_x, velocity_y, velocity_z),
        }
    }
}
