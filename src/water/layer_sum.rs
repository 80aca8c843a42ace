//! The one place where the water's layers are added up, and where their horizontal displacement is inverted.
//!
//! The layers say where the water from a rest position has moved to. A query asks the reverse: which water is here? It
//! finds out by the fixed-point iteration that [`Inversion`] plans. The number of steps is the same everywhere, so the
//! answer is smooth and does not depend on the rest of the batch.
//!
//! `exact/layer_sum.rs` and `ocean/layers.wgsl` are this file's twins.

use fearless_simd::{Level, Simd, dispatch, f32x4, f32x16, prelude::*};
use glam::{DVec2, DVec3, Vec2};

use super::flow::WaveFlow;
use super::layer::{BLOCK, Layer, LayerBlock, LayerPoint, Shifts};
use super::ray::SurfaceBounds;
use super::spectral::{SpectralBlock, SpectralLayer, SpectralPoint};
use super::surface::WaveSurface;
use super::{Flow, WaterSample, is_in_the_world};
use crate::sea::{Inversion, Sea, SeaSettings, Steepness};

/// Every layer of the water.
#[derive(Clone)]
pub(super) struct Layers {
    pub spectral: SpectralLayer,
    /// It is planned for the steepness of all the layers that move water horizontally.
    inversion: Inversion,
}

impl Layers {
    /// Makes the layers, which are flat until they are first advanced.
    pub fn new(sea: &Sea, tolerance_m: f64, simd: Level) -> Self {
        Self {
            spectral: SpectralLayer::new(sea, tolerance_m, simd),
            inversion: Inversion::new(&Steepness::worst(sea), tolerance_m),
        }
    }

    pub fn advance_to(&mut self, time_s: f64) {
        self.spectral.advance_to(time_s);
    }

    pub fn bounds(&self) -> SurfaceBounds {
        let mut sum = SurfaceBounds::default();
        self.spectral.add_bounds(&mut sum);
        sum
    }

    /// Answers a query on its own. A layer may leave out waves that are shorter than `min_wavelength_m`.
    pub fn lone_answer(&self, level: Level, min_wavelength_m: f64, position_m: DVec2) -> LoneAnswer {
        dispatch!(level, simd => Point::new(simd, self, min_wavelength_m, position_m).answer(&self.inversion))
    }
}

/// The water at one position.
pub(super) struct LoneAnswer {
    /// How far it has come from its rest position.
    shift_m: Vec2,
    pub height_m: f32,
}

/// Every layer, made ready for one position.
struct Point<'a, S: Simd> {
    simd: S,
    spectral: SpectralPoint<'a, S>,
}

/// Each sum has one line for each layer.
impl<'a, S: Simd> Point<'a, S> {
    #[inline(always)]
    fn new(simd: S, layers: &'a Layers, min_wavelength_m: f64, position_m: DVec2) -> Self {
        Self { simd, spectral: SpectralPoint::new(simd, &layers.spectral, min_wavelength_m, position_m) }
    }

    #[inline(always)]
    fn sum_shift(&self, shift_m: f32x4<S>) -> f32x4<S> {
        self.spectral.shift_m(shift_m)
    }

    #[inline(always)]
    fn sum_height(&self, shift_m: f32x4<S>) -> f32 {
        self.spectral.height_m(shift_m)
    }

    /// Takes the same steps as [`Block::invert`].
    #[inline(always)]
    fn answer(&self, inversion: &Inversion) -> LoneAnswer {
        let mut estimate_m = f32x4::splat(self.simd, 0.0);
        let mut previous_m = estimate_m;
        for _ in 0..inversion.steps {
            let next_m = next_estimate(inversion, self.sum_shift(estimate_m), estimate_m, previous_m);
            previous_m = estimate_m;
            estimate_m = next_m;
        }
        LoneAnswer { shift_m: Vec2::new(estimate_m[0], estimate_m[1]), height_m: self.sum_height(estimate_m) }
    }
}

/// One step of the inversion.
#[inline(always)]
fn next_estimate<S: Simd, V: SimdFloat<S, Element = f32>>(
    inversion: &Inversion,
    found_m: V,
    estimate_m: V,
    previous_m: V,
) -> V {
    let Inversion { found_weight, estimate_weight, previous_weight, .. } = *inversion;
    found_m.mul_add(found_weight, estimate_m.mul_add(estimate_weight, previous_m * previous_weight))
}

/// Every layer, made ready for up to [`BLOCK`] positions.
pub(super) struct Block<'a, S: Simd> {
    simd: S,
    positions_m: &'a [DVec2],
    layers: &'a Layers,
    min_wavelength_m: f64,
    spectral: SpectralBlock<'a, S>,
}

/// The sums. Each has one line for each layer.
impl<'a, S: Simd> Block<'a, S> {
    /// A layer may leave out waves that are shorter than `min_wavelength_m`.
    #[inline(always)]
    pub fn new(simd: S, layers: &'a Layers, min_wavelength_m: f64, positions_m: &'a [DVec2]) -> Self {
        Self {
            simd,
            positions_m,
            layers,
            min_wavelength_m,
            spectral: SpectralBlock::new(simd, &layers.spectral, min_wavelength_m, positions_m),
        }
    }

    #[inline(always)]
    fn sum_shifts(&self, shifts_m: Shifts<S>) -> Shifts<S> {
        let mut sum_m = Shifts::zero(self.simd);
        self.spectral.add_shifts(shifts_m, &mut sum_m);
        sum_m
    }

    #[inline(always)]
    fn sum_heights(&self, shifts_m: Shifts<S>) -> f32x16<S> {
        let mut sum_m = f32x16::splat(self.simd, 0.0);
        self.spectral.add_heights(shifts_m, &mut sum_m);
        sum_m
    }

    #[inline(always)]
    fn sum_surfaces(&self, shifts_m: Shifts<S>, sums: &mut [WaveSurface]) {
        self.spectral.add_surfaces(shifts_m, sums);
    }

    #[inline(always)]
    fn sum_flows(&self, shifts_m: Shifts<S>, depths_m: &[f32], sums: &mut [WaveFlow]) {
        self.spectral.add_flows(shifts_m, depths_m, sums);
    }
}

/// The queries. Each fills a slice that has one item for each position.
impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    pub fn heights_m(&self, heights_m: &mut [f64]) {
        self.heights_at(self.invert(), heights_m);
    }

    #[inline(always)]
    pub fn samples(&self, current_m_s: DVec3, samples: &mut [WaterSample]) {
        let shifts_m = self.invert();
        let mut surfaces = [WaveSurface::FLAT; BLOCK];
        self.sum_surfaces(shifts_m, &mut surfaces[..samples.len()]);
        for ((sample, surface), &position_m) in samples.iter_mut().zip(&surfaces).zip(self.positions_m) {
            *sample = if is_in_the_world(position_m) { surface.sample(current_m_s) } else { WaterSample::default() };
        }
        self.spectral.tilt_normals_by_shelter(shifts_m, samples);
    }

    /// The points must be above or below the block's positions.
    #[inline(always)]
    pub fn flows(&self, settings: &SeaSettings, points_m: &[DVec3], flows: &mut [Flow]) {
        let shifts_m = self.invert();
        let mut heights_m = [0.0; BLOCK];
        self.heights_at(shifts_m, &mut heights_m);

        let mut depths_m = [0.0; BLOCK];
        for ((depth_m, height_m), point_m) in depths_m.iter_mut().zip(&heights_m).zip(points_m) {
            *depth_m = ((height_m - point_m.y) as f32).max(0.0);
        }
        let mut waves = [WaveFlow::default(); BLOCK];
        self.sum_flows(shifts_m, &depths_m[..points_m.len()], &mut waves[..points_m.len()]);

        for (index, (flow, &point_m)) in flows.iter_mut().zip(points_m).enumerate() {
            *flow = Flow::new(settings, point_m, heights_m[index], &waves[index]);
        }
    }

    /// Finds how far the water that is now at each position has come, by solving shift = Σ shift(position − shift).
    #[inline(always)]
    fn invert(&self) -> Shifts<S> {
        if let &[position_m] = self.positions_m {
            let shift_m = self.layers.lone_answer(self.simd.level(), self.min_wavelength_m, position_m).shift_m;
            return Shifts { x: f32x16::splat(self.simd, shift_m.x), z: f32x16::splat(self.simd, shift_m.y) };
        }
        let inversion = &self.layers.inversion;
        let mut estimate_m = Shifts::zero(self.simd);
        let mut previous_m = estimate_m;
        for _ in 0..inversion.steps {
            let found_m = self.sum_shifts(estimate_m);
            let next_m = Shifts {
                x: next_estimate(inversion, found_m.x, estimate_m.x, previous_m.x),
                z: next_estimate(inversion, found_m.z, estimate_m.z, previous_m.z),
            };
            previous_m = estimate_m;
            estimate_m = next_m;
        }
        estimate_m
    }

    #[inline(always)]
    fn heights_at(&self, shifts_m: Shifts<S>, heights_m: &mut [f64]) {
        let sums_m = self.sum_heights(shifts_m).to_array();
        for ((height_m, sum_m), &position_m) in heights_m.iter_mut().zip(sums_m).zip(self.positions_m) {
            *height_m = if is_in_the_world(position_m) { sum_m.into() } else { 0.0 };
        }
    }
}
