//! A point-in-mesh test, which tells the inside of a hull, where the sea does not reach, from the outside.
//!
//! A point is inside if a vertical ray from it crosses an odd number of panels.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::geometry::{box_around, box_contains, height_above};
use super::prepared::LoadingCondition;

const STRIPS: usize = 32;
/// Moves the ray off the edges of a regular mesh, such as those along the centreline.
const RAY_OFFSET_M: DVec2 = DVec2::new(1.3e-7, 0.7e-7);

/// A hull's panels, sorted into strips along its length. An open boat's hull is closed at the rail.
pub(crate) struct Enclosure {
    loading: Arc<LoadingCondition>,
    bounds_m: [DVec3; 2],
    strips: [Vec<[u32; 3]>; STRIPS],
}

impl Enclosure {
    pub fn new(loading: &Arc<LoadingCondition>) -> Self {
        let shape = &loading.shape;
        let bounds_m = shape.bounds_m(DMat3::IDENTITY);
        let mut enclosure = Self { loading: loading.clone(), bounds_m, strips: Default::default() };
        for &triangle in &shape.triangles {
            let [first, last] = box_around(shape.corners(triangle)).map(|corner_m| enclosure.strip_at(corner_m.x));
            for strip in &mut enclosure.strips[first..=last] {
                strip.push(triangle);
            }
        }
        enclosure
    }

    /// Returns whether a point, given along the hull's axes, is inside it.
    pub fn contains(&self, point_m: DVec3) -> bool {
        if !box_contains(self.bounds_m, point_m) {
            return false;
        }
        let ray_m = point_m.xz() + RAY_OFFSET_M;
        let panels = self.strips[self.strip_at(ray_m.x)].iter().map(|&triangle| self.loading.shape.corners(triangle));
        let crossings_m = panels.filter_map(|panel| height_above(panel, ray_m));
        crossings_m.filter(|&height_m| height_m > point_m.y).count() % 2 == 1
    }

    fn strip_at(&self, x_m: f64) -> usize {
        let [min_m, max_m] = self.bounds_m;
        let fraction = (x_m - min_m.x) / (max_m.x - min_m.x);
        ((fraction * STRIPS as f64) as usize).min(STRIPS - 1)
    }
}
