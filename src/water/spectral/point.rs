//! Reads the spectral layer's maps for one query on its own, which is what most callers ask.
//!
//! It does the arithmetic of `block.rs` in the same order, so it gives the same bits. A block would leave fifteen of its
//! sixteen lanes idle. Here a vector holds the two coordinates of the one point, in its first two lanes.

use fearless_simd::{Simd, f32x4, f32x8, f64x2, prelude::*};
use glam::DVec2;

use super::SpectralLayer;
use super::cascade_maps::CascadeMaps;
use super::spline::{lone_value, reduce_to_lanes};
use crate::sea::MAX_CASCADES;
use crate::water::layer::LayerPoint;
use crate::water::map::Map;

/// The spectral layer, made ready for one position.
pub(in crate::water) struct SpectralPoint<'a, S: Simd> {
    simd: S,
    /// The cascades whose waves are long enough for this query.
    cascades: &'a [CascadeMaps],
    /// The position's row and column in each cascade's maps.
    texels: [f32x4<S>; MAX_CASCADES],
    /// The shelter's weight for each cascade.
    gains: [f32; MAX_CASCADES],
}

impl<'a, S: Simd> SpectralPoint<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, layer: &'a SpectralLayer, min_wavelength_m: f64, position_m: DVec2) -> Self {
        let cascades = layer.cascades_longer_than(min_wavelength_m);
        let shelter_weights = layer.shelter.block_weights::<1>(&[position_m]);
        let mut texels = [f32x4::splat(simd, 0.0); MAX_CASCADES];
        let mut gains = [0.0; MAX_CASCADES];
        for ((texel, gain), cascade) in texels.iter_mut().zip(&mut gains).zip(cascades) {
            let size = cascade.fft.size() as f64;
            let tile_from_world = cascade.texel_from_world * size.recip();
            let along_z = f64x2::load_array(simd, tile_from_world.y_axis.into()) * position_m.y;
            let tiles = f64x2::load_array(simd, tile_from_world.x_axis.into()).mul_add(position_m.x, along_z);
            let wrapped = (tiles - tiles.floor()) * size;
            *texel = wrapped.narrow(wrapped);
            *gain = shelter_weights[cascade.shelter_class][0];
        }
        Self { simd, cascades, texels, gains }
    }

    /// Reads one kind of map at the rest position, and returns its two fields summed over the cascades.
    #[inline(always)]
    fn sum_map(&self, shift_m: f32x4<S>, map_of: impl Fn(&CascadeMaps) -> &Map) -> f32x4<S> {
        let simd = self.simd;
        let (back_x_m, back_z_m) = (-f32x4::splat(simd, shift_m[0]), -f32x4::splat(simd, shift_m[1]));
        let mut sum = f32x8::splat(simd, 0.0);
        for ((cascade, &texel), &gain) in self.cascades.iter().zip(&self.texels).zip(&self.gains) {
            let per_x = f64x2::load_array(simd, cascade.texel_from_world.x_axis.into());
            let per_z = f64x2::load_array(simd, cascade.texel_from_world.y_axis.into());
            let rest = back_x_m.mul_add(per_x.narrow(per_x), back_z_m.mul_add(per_z.narrow(per_z), texel));
            sum += lone_value(simd, map_of(cascade).floats(), cascade.fft.size(), rest, gain);
        }
        reduce_to_lanes(sum)
    }
}

impl<S: Simd> LayerPoint<S> for SpectralPoint<'_, S> {
    #[inline(always)]
    fn shift_m(&self, shift_m: f32x4<S>) -> f32x4<S> {
        self.sum_map(shift_m, |cascade| &cascade.shift)
    }

    #[inline(always)]
    fn height_m(&self, shift_m: f32x4<S>) -> f32 {
        self.sum_map(shift_m, |cascade| &cascade.vertical)[0]
    }
}
