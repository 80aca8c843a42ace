//! Tells the inside of a hull, where the sea does not reach, from the outside.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::Hull;
use crate::hull::shape::{box_around, height_above};

const STRIPS: usize = 32;

/// A hull's panels, sorted into strips along its length. An open boat's hull is closed at the rail.
pub(crate) struct Enclosure {
    pub hull: Arc<Hull>,
    bounds_m: [DVec3; 2],
    strips: [Vec<[u32; 3]>; STRIPS],
    /// What simple bodies collide with. It is built when the first ship with this deck is added to a world.
    #[cfg(feature = "world")]
    pub cargo_mesh: std::sync::OnceLock<Option<rapier3d_f64::prelude::SharedShape>>,
}

impl Enclosure {
    pub fn new(hull: &Arc<Hull>) -> Self {
        let shape = &hull.afloat.shape;
        let bounds_m = shape.bounds_m(DMat3::IDENTITY);
        let mut enclosure = Self {
            hull: hull.clone(),
            bounds_m,
            strips: Default::default(),
            #[cfg(feature = "world")]
            cargo_mesh: std::sync::OnceLock::new(),
        };
        for &triangle in &shape.triangles {
            let [first, last] = box_around(shape.corners(triangle)).map(|corner_m| enclosure.strip_at(corner_m.x));
            for strip in &mut enclosure.strips[first..=last] {
                strip.push(triangle);
            }
        }
        enclosure
    }

    fn strip_at(&self, x_m: f64) -> usize {
        let [least_m, greatest_m] = self.bounds_m;
        let share = (x_m - least_m.x) / (greatest_m.x - least_m.x);
        ((share * STRIPS as f64) as usize).min(STRIPS - 1)
    }

    /// Whether a point, along the hull's axes, has an odd number of panels above it.
    #[cfg_attr(not(feature = "character"), expect(dead_code, reason = "only characters and a world ask"))]
    pub fn contains(&self, point_m: DVec3) -> bool {
        /// Moves the line off the edges of a regular mesh, such as those along the centreline.
        const OFF_THE_EDGES_M: DVec2 = DVec2::new(1.3e-7, 0.7e-7);
        let [least_m, greatest_m] = self.bounds_m;
        if !(point_m.cmpge(least_m).all() && point_m.cmple(greatest_m).all()) {
            return false;
        }
        let (shape, line_m) = (&self.hull.afloat.shape, point_m.xz() + OFF_THE_EDGES_M);
        let panels = self.strips[self.strip_at(line_m.x)].iter().map(|&triangle| shape.corners(triangle));
        let crossings_m = panels.filter_map(|panel| height_above(panel, line_m));
        crossings_m.filter(|&height_m| height_m > point_m.y).count() % 2 == 1
    }
}
