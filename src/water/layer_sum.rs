//! The one place where the water's layers are added up, and where their horizontal displacement is inverted.
//!
//! The layers say where the water from a rest position has moved to. A query asks the reverse: which water is here? It
//! finds out by the fixed-point iteration that [`Inversion`] plans. The number of steps is the same everywhere, so the
//! answer is smooth and does not depend on the rest of the batch.
//!
//! `exact/layer_sum.rs` and `ocean/layers.wgsl` are this file's twins.

use fearless_simd::{Level, Simd, dispatch, f32x4, f32x16, prelude::*};
use glam::{DMat2, DVec2, DVec3, Vec2};

use super::background::Background;
use super::flow::WaveFlow;
use super::layer::{BLOCK, Layer, LayerBlock, LayerPoint, Shifts};
use super::ray::{Ray, SurfaceBounds};
use super::spectral::{SpectralBlock, SpectralLayer, SpectralPoint};
use super::surf::SurfLayer;
use super::surface::WaveSurface;
use super::wake::{OwnWake, WakeField, WakeMotion, WakeQuery};
use super::{Flow, WaterSample, is_in_the_world};
use crate::sea::{Inversion, Sea, Steepness};

/// Which waves a query leaves out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Filter {
    /// A layer may leave out waves that are shorter than this.
    pub min_wavelength_m: f64,
    pub own: Option<OwnWake>,
}

/// Every layer of the water.
#[derive(Clone)]
pub(super) struct Layers {
    pub spectral: SpectralLayer,
    pub surf: SurfLayer,
    pub wakes: WakeField,
    /// It is planned for the steepness of all the layers that move water horizontally.
    inversion: Inversion,
}

impl Layers {
    /// Makes the layers, which are flat until they are first advanced.
    pub fn new(sea: &Sea, tolerance_m: f64, simd: Level) -> Self {
        Self {
            spectral: SpectralLayer::new(sea, tolerance_m, simd),
            surf: SurfLayer::new(sea),
            wakes: WakeField::new(sea.settings()),
            inversion: Inversion::new(&Steepness::worst(sea), tolerance_m),
        }
    }

    pub fn advance_to(&mut self, time_s: f64) {
        self.spectral.advance_to(time_s);
        self.surf.advance_to(time_s);
        self.wakes.advance_to(time_s);
    }

    pub fn bounds(&self, ray: &Ray) -> SurfaceBounds {
        let mut sum = SurfaceBounds::default();
        self.spectral.add_bounds(ray, &mut sum);
        self.surf.add_bounds(ray, &mut sum);
        self.wakes.add_bounds(ray, &mut sum);
        sum
    }

    /// The waves' height for a query on its own.
    pub fn lone_height_m(&self, level: Level, filter: Filter, position_m: DVec2) -> f32 {
        let mut height_m = dispatch!(level, simd => {
            let point = Point::new(simd, self, filter.min_wavelength_m, position_m);
            point.sum_height(point.invert())
        });
        if self.wakes.may_reach(&[position_m]) {
            height_m += self.wake_motions::<false>(level, filter, &[position_m], &[])[0].head_m;
        }
        height_m
    }

    /// The sum of the wakes and rings at each point. It is not inlined, so that the open sea's queries stay small.
    #[inline(never)]
    fn wake_motions<const HAS_MOTION: bool>(
        &self,
        level: Level,
        filter: Filter,
        positions_m: &[DVec2],
        depths_m: &[f32],
    ) -> [WakeMotion; BLOCK] {
        let mut sums = [WakeMotion::default(); BLOCK];
        let query = WakeQuery { time_s: self.wakes.time_s(), own: filter.own, positions_m, depths_m };
        dispatch!(level, simd => self.wakes.visit::<_, HAS_MOTION>(simd, query, |point, part| sums[point] += part));
        sums
    }

    /// How far the water that is at one position has come from its rest position.
    fn lone_shift_m(&self, level: Level, min_wavelength_m: f64, position_m: DVec2) -> Vec2 {
        dispatch!(level, simd => {
            let shift_m = Point::new(simd, self, min_wavelength_m, position_m).invert();
            Vec2::new(shift_m[0], shift_m[1])
        })
    }
}

/// Every layer, made ready for one position.
struct Point<'a, S: Simd> {
    simd: S,
    position_m: DVec2,
    layers: &'a Layers,
    spectral: SpectralPoint<'a, S>,
}

/// Each sum has one line for each layer.
impl<'a, S: Simd> Point<'a, S> {
    #[inline(always)]
    fn new(simd: S, layers: &'a Layers, min_wavelength_m: f64, position_m: DVec2) -> Self {
        Self {
            simd,
            position_m,
            layers,
            spectral: SpectralPoint::new(simd, &layers.spectral, min_wavelength_m, position_m),
        }
    }

    #[inline(always)]
    fn sum_shift(&self, shift_m: f32x4<S>) -> f32x4<S> {
        self.spectral.shift_m(shift_m)
    }

    #[inline(always)]
    fn sum_height(&self, shift_m: f32x4<S>) -> f32 {
        self.spectral.height_m(shift_m) + self.layers.surf.height_m(self.simd, self.position_m)
    }

    /// Takes the same steps as [`Block::invert`].
    #[inline(always)]
    fn invert(&self) -> f32x4<S> {
        let inversion = &self.layers.inversion;
        let mut estimate_m = f32x4::splat(self.simd, 0.0);
        let mut previous_m = estimate_m;
        for _ in 0..inversion.steps {
            let next_m = next_estimate(inversion, self.sum_shift(estimate_m), estimate_m, previous_m);
            previous_m = estimate_m;
            estimate_m = next_m;
        }
        estimate_m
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
    filter: Filter,
    meets_wakes: bool,
    spectral: SpectralBlock<'a, S>,
}

/// The sums. Each has one line for each layer.
impl<'a, S: Simd> Block<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, layers: &'a Layers, filter: Filter, positions_m: &'a [DVec2]) -> Self {
        Self {
            simd,
            positions_m,
            layers,
            filter,
            meets_wakes: layers.wakes.may_reach(positions_m),
            spectral: SpectralBlock::new(simd, &layers.spectral, filter.min_wavelength_m, positions_m),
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
        self.layers.surf.add_heights(self.positions_m, &mut sum_m);
        if self.meets_wakes {
            sum_m += f32x16::load_array(self.simd, self.wake_motions::<false>(&[]).map(|motion| motion.head_m));
        }
        sum_m
    }

    #[inline(always)]
    fn sum_surfaces(&self, shifts_m: Shifts<S>, sums: &mut [WaveSurface]) {
        self.spectral.add_surfaces(shifts_m, sums);
        self.layers.surf.add_surfaces(self.simd, self.positions_m, sums);
        if self.meets_wakes {
            for (sum, motion) in sums.iter_mut().zip(self.wake_motions::<true>(&[])) {
                *sum += motion.surface(DMat2::IDENTITY + sum.shift_gradient);
            }
        }
    }

    #[inline(always)]
    fn sum_flows(&self, shifts_m: Shifts<S>, depths_m: &[f32], sums: &mut [WaveFlow]) {
        self.spectral.add_flows(shifts_m, depths_m, sums);
        self.layers.surf.add_flows(self.simd, self.positions_m, depths_m, sums);
        if self.meets_wakes {
            for (sum, motion) in sums.iter_mut().zip(self.wake_motions::<true>(depths_m)) {
                *sum += motion.flow();
            }
        }
    }

    #[inline(always)]
    fn wake_motions<const HAS_MOTION: bool>(&self, depths_m: &[f32]) -> [WakeMotion; BLOCK] {
        self.layers.wake_motions::<HAS_MOTION>(self.simd.level(), self.filter, self.positions_m, depths_m)
    }
}

/// The queries. Each fills a slice that has one item for each position.
impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    pub fn heights_m(&self, level_m: f64, heights_m: &mut [f64]) {
        self.heights_at(self.invert(), level_m, heights_m);
    }

    #[inline(always)]
    pub fn samples(&self, background: &Background, samples: &mut [WaterSample]) {
        let shifts_m = self.invert();
        let mut surfaces = [WaveSurface::FLAT; BLOCK];
        self.sum_surfaces(shifts_m, &mut surfaces[..samples.len()]);
        for ((sample, surface), &position_m) in samples.iter_mut().zip(&surfaces).zip(self.positions_m) {
            *sample = if is_in_the_world(position_m) {
                surface.sample(background, position_m)
            } else {
                background.flat_sample()
            };
        }
        self.spectral.tilt_normals_by_shelter(shifts_m, samples);
    }

    /// The points must be above or below the block's positions.
    #[inline(always)]
    pub fn flows(&self, background: &Background, points_m: &[DVec3], flows: &mut [Flow]) {
        let shifts_m = self.invert();
        let mut heights_m = [0.0; BLOCK];
        self.heights_at(shifts_m, 0.0, &mut heights_m);

        let mut depths_m = [0.0; BLOCK];
        for ((depth_m, height_m), point_m) in depths_m.iter_mut().zip(&heights_m).zip(points_m) {
            *depth_m = ((background.still.level_m + height_m - point_m.y) as f32).max(0.0);
        }
        let mut waves = [WaveFlow::default(); BLOCK];
        self.sum_flows(shifts_m, &depths_m[..points_m.len()], &mut waves[..points_m.len()]);

        for (index, (flow, &point_m)) in flows.iter_mut().zip(points_m).enumerate() {
            *flow = Flow::new(background, point_m, heights_m[index], &waves[index]);
        }
    }

    /// Finds how far the water that is now at each position has come, by solving shift = Σ shift(position − shift).
    #[inline(always)]
    fn invert(&self) -> Shifts<S> {
        if let &[position_m] = self.positions_m {
            let shift_m = self.layers.lone_shift_m(self.simd.level(), self.filter.min_wavelength_m, position_m);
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
    fn heights_at(&self, shifts_m: Shifts<S>, level_m: f64, heights_m: &mut [f64]) {
        let sums_m = self.sum_heights(shifts_m).to_array();
        for ((height_m, sum_m), &position_m) in heights_m.iter_mut().zip(sums_m).zip(self.positions_m) {
            *height_m = if is_in_the_world(position_m) { level_m + f64::from(sum_m) } else { level_m };
        }
    }
}
