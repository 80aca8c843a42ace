//! Height, normal and velocity at world positions.
//!
//! The maps say where the water that belongs at one place has moved to. A query asks the reverse: which water is here?
//! It finds that *source* by the sea's [`Inversion`], with the same number of steps everywhere,
//! so that the answer is smooth and does not depend on the rest of the batch.
//!
//! Shelter is read at the position, not at the source. So it is read only once, and dry land is exactly flat.

use fearless_simd::{Simd, dispatch, f32x8, f32x16, f64x8, prelude::*};
use glam::{DMat2, DVec2, DVec3, Mat2, Vec2};

use super::layer::{Layer, narrowed};
use super::spline::{BLOCK, Partial, Patches, finish};
use super::{Water, WaterSample, is_in_the_world, sheltered_normal, surface_normal};
use crate::Result;
use crate::error::require;
use crate::sea::{Inversion, Lee, MAX_CASCADES};

/// The longer waves of a [`Water`], from [`Water::waves_longer_than`].
#[derive(Clone, Copy)]
pub struct WaterView<'a> {
    pub(super) water: &'a Water,
    pub(super) layers: &'a [Layer],
}

impl WaterView<'_> {
    /// As [`Water::height_m`].
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        let mut height_m = [0.0];
        self.fill_heights(&[position_m], &mut height_m);
        height_m[0]
    }

    /// As [`Water::heights_m`].
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn heights_m(&self, positions_m: &[DVec2], heights_m: &mut [f64]) -> Result<()> {
        require(positions_m.len() == heights_m.len(), "give as many heights to fill as positions")?;
        self.fill_heights(positions_m, heights_m);
        Ok(())
    }

    /// As [`Water::sample`].
    pub fn sample(&self, position_m: DVec2) -> WaterSample {
        let mut sample = [WaterSample::default()];
        self.fill_samples(&[position_m], &mut sample);
        sample[0]
    }

    /// As [`Water::samples`].
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn samples(&self, positions_m: &[DVec2], samples: &mut [WaterSample]) -> Result<()> {
        require(positions_m.len() == samples.len(), "give as many samples to fill as positions")?;
        self.fill_samples(positions_m, samples);
        Ok(())
    }

    pub(crate) fn simd(&self) -> fearless_simd::Level {
        self.water.simd
    }

    fn fill_heights(&self, positions_m: &[DVec2], heights_m: &mut [f64]) {
        for (positions_m, heights_m) in positions_m.chunks(BLOCK).zip(heights_m.chunks_mut(BLOCK)) {
            dispatch!(self.water.simd, simd => Block::new(simd, *self, positions_m).heights_m(heights_m));
        }
    }

    fn fill_samples(&self, positions_m: &[DVec2], samples: &mut [WaterSample]) {
        let current_m_s = self.water.settings.current();
        for (positions_m, samples) in positions_m.chunks(BLOCK).zip(samples.chunks_mut(BLOCK)) {
            dispatch!(self.water.simd, simd => Block::new(simd, *self, positions_m).samples(samples, current_m_s));
        }
    }
}

impl std::fmt::Debug for WaterView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WaterView").field("water", self.water).field("cascades", &self.layers.len()).finish()
    }
}

/// Up to [`BLOCK`] positions, and the water that has moved to each.
pub(super) struct Block<'a, S: Simd> {
    simd: S,
    layers: &'a [Layer],
    positions_m: &'a [DVec2],
    /// The positions as (row, column) in each layer, wrapped in `f64` so that `f32` will do from here on.
    texels: [[f32x16<S>; 2]; MAX_CASCADES],
    /// How far the water now at each position has come (m): x, then z.
    shift_m: [f32x16<S>; 2],
    lee: &'a Lee,
    /// The shelter's four weights at each position.
    pub weights: [[f32; BLOCK]; 4],
}

impl<'a, S: Simd> Block<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, view: WaterView<'a>, positions_m: &'a [DVec2]) -> Self {
        let (mut x, mut z) = ([0.0; BLOCK], [0.0; BLOCK]);
        for ((x, z), position_m) in x.iter_mut().zip(&mut z).zip(positions_m) {
            (*x, *z) = (position_m.x, position_m.y);
        }
        let zero = f32x16::splat(simd, 0.0);
        let mut texels = [[zero; 2]; MAX_CASCADES];
        for (texels, layer) in texels.iter_mut().zip(view.layers) {
            for (axis, texels) in texels.iter_mut().enumerate() {
                let (gain, size) = (layer.texel_from_world.row(axis), layer.transform.size() as f64);
                let low = wrapped(simd, &x[..8], &z[..8], gain, size);
                *texels = low.combine(wrapped(simd, &x[8..], &z[8..], gain, size));
            }
        }
        let (lee, weights) = (&view.water.lee, view.water.lee.weights_across(positions_m));
        let mut block = Self { simd, layers: view.layers, positions_m, texels, shift_m: [zero; 2], lee, weights };
        let Inversion { steps, weights: [of_found, of_estimate, of_previous] } = view.water.inversion;
        let mut previous_m = [zero; 2];
        for _ in 0..steps {
            let found_m = block.sum(|layer| layer.shift.floats());
            for axis in 0..2 {
                let carried_m = block.shift_m[axis].mul_add(of_estimate, previous_m[axis] * of_previous);
                previous_m[axis] = block.shift_m[axis];
                block.shift_m[axis] = found_m[axis].mul_add(of_found, carried_m);
            }
        }
        block
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.positions_m.len().min(BLOCK)
    }

    /// The patches of one layer at the present estimate of each source.
    #[inline(always)]
    pub fn patches(&self, index: usize) -> Patches<S> {
        self.patches_times(index, f32x16::load_array_ref(self.simd, &self.weights[self.layers[index].shelter_weight]))
    }

    #[inline(always)]
    fn patches_times(&self, index: usize, gain: f32x16<S>) -> Patches<S> {
        let layer = &self.layers[index];
        let [x_axis, z_axis] = [0, 1].map(|axis| layer.texel_from_world.col(axis).as_vec2());
        let ([row, column], [x, z]) = (self.texels[index], self.shift_m);
        let row = x.mul_add(-x_axis.x, z.mul_add(-z_axis.x, row));
        let column = x.mul_add(-x_axis.y, z.mul_add(-z_axis.y, column));
        Patches::new(self.simd, layer.transform.size(), row, column, gain)
    }

    /// Both fields of one kind of map at each source, summed over the layers.
    #[inline(always)]
    fn sum(&self, map_of: impl Fn(&Layer) -> &[f32]) -> [f32x16<S>; 2] {
        let mut sums = [f32x8::splat(self.simd, 0.0); BLOCK];
        for (index, layer) in self.layers.iter().enumerate() {
            let (patches, map) = (self.patches(index), map_of(layer));
            for (point, sum) in sums[..self.len()].iter_mut().enumerate() {
                *sum += patches.value(map, point);
            }
        }
        let mut pairs = [[0.0; 2]; BLOCK];
        for (pair, &sum) in pairs.iter_mut().zip(&sums[..self.len()]) {
            *pair = finish(sum);
        }
        let (low, high) = pairs.as_flattened().split_at(BLOCK);
        f32x16::from_slice(self.simd, low).deinterleave(f32x16::from_slice(self.simd, high)).into()
    }

    #[inline(always)]
    pub fn heights_m(&self, heights_m: &mut [f64]) {
        let [found_m, _] = self.sum(|layer| layer.rise.floats());
        for ((height_m, found_m), &position_m) in heights_m.iter_mut().zip(found_m.to_array()).zip(self.positions_m) {
            *height_m = if is_in_the_world(position_m) { found_m.into() } else { 0.0 };
        }
    }

    #[inline(always)]
    fn samples(&self, samples: &mut [WaterSample], current_m_s: DVec3) {
        let zero = f32x8::splat(self.simd, 0.0);
        let mut sums = [Sums { rise: zero, flow: zero, rise_gradient: [zero; 2], shift_gradient: [zero; 2] }; BLOCK];
        for (index, layer) in self.layers.iter().enumerate() {
            let patches = self.patches(index);
            let (slopes, texel_from_world) = (patches.row_slopes(), layer.texel_from_world.as_mat2());
            let (rise, flow, shift) = (layer.rise.floats(), layer.flow.floats(), layer.shift.floats());
            for (point, sums) in sums[..self.len()].iter_mut().enumerate() {
                sums.rise += patches.value(rise, point);
                sums.flow += patches.value(flow, point);
                add_in_world(&mut sums.rise_gradient, patches.gradient(rise, point, &slopes), texel_from_world);
                add_in_world(&mut sums.shift_gradient, patches.gradient(shift, point, &slopes), texel_from_world);
            }
        }
        for ((sample, sums), &position_m) in samples.iter_mut().zip(&sums).zip(self.positions_m) {
            *sample = if is_in_the_world(position_m) { sums.sample(current_m_s) } else { WaterSample::default() };
        }
        if self.weights.as_flattened().iter().any(|&weight| weight < 0.9999) {
            self.tilt_by_shelter(samples);
        }
    }

    #[inline(always)]
    fn tilt_by_shelter(&self, samples: &mut [WaterSample]) {
        let mut open_m = [[DVec3::ZERO; 4]; BLOCK];
        for (index, layer) in self.layers.iter().enumerate() {
            let patches = self.patches_times(index, f32x16::splat(self.simd, 1.0));
            for (point, open_m) in open_m[..self.len()].iter_mut().enumerate() {
                let shift_m = fields(patches.value(layer.shift.floats(), point));
                let height_m = fields(patches.value(layer.rise.floats(), point)).x;
                open_m[layer.shelter_weight] += DVec3::new(shift_m.x, height_m, shift_m.y);
            }
        }
        for ((sample, open_m), &position_m) in samples.iter_mut().zip(open_m).zip(self.positions_m) {
            sample.normal = sheltered_normal(sample.normal, open_m, self.lee, position_m);
        }
    }
}

/// One texel coordinate of eight positions, from 0 to `size`.
#[inline(always)]
fn wrapped<S: Simd>(simd: S, x: &[f64], z: &[f64], texels_per_m: DVec2, size: f64) -> f32x8<S> {
    let tiles_per_m = texels_per_m * size.recip();
    let tiles = f64x8::from_slice(simd, x).mul_add(tiles_per_m.x, f64x8::from_slice(simd, z) * tiles_per_m.y);
    narrowed((tiles - tiles.floor()) * size)
}

/// Adds a gradient along a map's rows and columns to one along world x and z.
#[inline(always)]
pub(super) fn add_in_world<S: Simd>(
    sum: &mut [Partial<S>; 2],
    [by_row, by_column]: [Partial<S>; 2],
    texel_from_world: Mat2,
) {
    for (sum, axis) in sum.iter_mut().zip([texel_from_world.x_axis, texel_from_world.y_axis]) {
        *sum = by_row.mul_add(axis.x, by_column.mul_add(axis.y, *sum));
    }
}

/// What one point has gathered from the layers so far. Gradients are along world x, then z.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    rise: Partial<S>,
    flow: Partial<S>,
    rise_gradient: [Partial<S>; 2],
    shift_gradient: [Partial<S>; 2],
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn sample(&self, current_m_s: DVec3) -> WaterSample {
        let (rise, flow) = (fields(self.rise), fields(self.flow));
        let height_gradient = DVec2::new(fields(self.rise_gradient[0]).x, fields(self.rise_gradient[1]).x);
        let shift_gradient = DMat2::from_cols(fields(self.shift_gradient[0]), fields(self.shift_gradient[1]));
        WaterSample {
            height_m: rise.x,
            normal: surface_normal(height_gradient, shift_gradient),
            velocity_m_s: DVec3::new(flow.x, rise.y, flow.y) + current_m_s,
        }
    }
}

#[inline(always)]
pub(super) fn fields<S: Simd>(sum: Partial<S>) -> DVec2 {
    Vec2::from(finish(sum)).as_dvec2()
}
