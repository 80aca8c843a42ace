//! Pressure, velocity and acceleration under the surface.
//!
//! Each slice holds a pressure head and a velocity potential. Acceleration is the gradient of one, and velocity of the
//! other. Depth is measured from the real surface (Wheeler's stretching), so the pressure is zero there.

use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::profile::SLICES;
use super::query::{Block, add_in_world, fields};
use super::spline::{BLOCK, Partial};
use super::{WaterView, is_in_the_world};
use crate::error::{WORLD_REACH_M, require};
use crate::{Result, SeaSettings};

/// The water at one point. Above the surface there is no pressure, and the motion is the surface's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// How far the point is under the surface; negative in the air.
    pub depth_m: f64,
    /// Above the air's.
    pub pressure_pa: f64,
    /// The waves' and the current's together.
    pub velocity_m_s: DVec3,
    /// Of the water that is passing the point.
    pub acceleration_m_s2: DVec3,
}

/// What the waves add at one point, before the sea's settings give it units.
#[derive(Clone, Copy, Default)]
pub(super) struct Orbit {
    pub surface_m: f64,
    pub head_m: f64,
    pub head_gradient: DVec3,
    pub velocity_m_s: DVec3,
}

impl Flow {
    pub(super) fn new(sea: &SeaSettings, point_m: DVec3, orbit: Orbit) -> Self {
        if !(is_in_the_world(point_m.xz()) && point_m.y.abs() <= WORLD_REACH_M) {
            return Self::default();
        }
        let depth_m = orbit.surface_m - point_m.y;
        let head_m = if depth_m > 0.0 { (orbit.head_m - point_m.y).max(0.0) } else { 0.0 };
        Self {
            depth_m,
            pressure_pa: sea.density_kg_m3 * sea.gravity_m_s2 * head_m,
            velocity_m_s: orbit.velocity_m_s + sea.current(),
            acceleration_m_s2: -sea.gravity_m_s2 * orbit.head_gradient,
        }
    }
}

impl WaterView<'_> {
    /// As [`Water::flow`](super::Water::flow).
    pub fn flow(&self, point_m: DVec3) -> Flow {
        let mut flow = [Flow::default()];
        self.fill_flows(&[point_m], &mut flow);
        flow[0]
    }

    /// As [`Water::flows`](super::Water::flows).
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn flows(&self, points_m: &[DVec3], flows: &mut [Flow]) -> Result<()> {
        require(points_m.len() == flows.len(), "give as many flows to fill as points")?;
        self.fill_flows(points_m, flows);
        Ok(())
    }

    fn fill_flows(&self, points_m: &[DVec3], flows: &mut [Flow]) {
        for (points_m, flows) in points_m.chunks(BLOCK).zip(flows.chunks_mut(BLOCK)) {
            dispatch!(self.water.simd, simd => self.fill_block(simd, points_m, flows));
        }
    }

    #[inline(always)]
    fn fill_block<S: Simd>(&self, simd: S, points_m: &[DVec3], flows: &mut [Flow]) {
        let mut positions_m = [DVec2::ZERO; BLOCK];
        positions_m.iter_mut().zip(points_m).for_each(|(position_m, point_m)| *position_m = point_m.xz());
        let block = Block::new(simd, *self, &positions_m[..points_m.len()]);
        let mut surfaces_m = [0.0; BLOCK];
        block.heights_m(&mut surfaces_m);

        let zero = f32x8::splat(simd, 0.0);
        let mut sums = [Sums { value: zero, level: [zero; 2], upward: zero, mean: [0.0; 2] }; BLOCK];
        for (index, layer) in self.layers.iter().enumerate() {
            let (patches, slices) = (block.patches(index), layer.slices(self.water.simd, self.water.time_s));
            let (slopes, texel_from_world) = (patches.row_slopes(), layer.texel_from_world.as_mat2());
            for (point, (sums, point_m)) in sums.iter_mut().zip(points_m).enumerate() {
                let mix = layer.profile.mix(((surfaces_m[point] - point_m.y) as f32).max(0.0));
                let mut level = [zero; 2];
                for (slice, map) in slices.iter().enumerate() {
                    let value = patches.value(map.floats(), point);
                    let [by_row, by_column] = patches.gradient(map.floats(), point, &slopes);
                    sums.value = value.mul_add(mix[slice], sums.value);
                    sums.upward = value.mul_add(mix[SLICES + 1 + slice], sums.upward);
                    level = [by_row.mul_add(mix[slice], level[0]), by_column.mul_add(mix[slice], level[1])];
                }
                add_in_world(&mut sums.level, level, texel_from_world);
                let weight = block.weights[layer.shelter_weight][point];
                sums.mean = [sums.mean[0] + weight * mix[SLICES], sums.mean[1] + weight * mix[2 * SLICES + 1]];
            }
        }
        for (((flow, sums), &point_m), surface_m) in flows.iter_mut().zip(&sums).zip(points_m).zip(surfaces_m) {
            *flow = Flow::new(&self.water.settings, point_m, sums.orbit(surface_m));
        }
    }
}

/// The head and the potential that one point has gathered from the layers so far, and their gradients.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    value: Partial<S>,
    level: [Partial<S>; 2],
    upward: Partial<S>,
    /// The mean head, and its gradient upward.
    mean: [f32; 2],
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn orbit(&self, surface_m: f64) -> Orbit {
        let (x, y, z) = (fields(self.level[0]), fields(self.upward), fields(self.level[1]));
        Orbit {
            surface_m,
            head_m: fields(self.value).x + f64::from(self.mean[0]),
            head_gradient: DVec3::new(x.x, y.x + f64::from(self.mean[1]), z.x),
            velocity_m_s: DVec3::new(x.y, y.y, z.y),
        }
    }
}
