//! The built-in shapes of simple bodies, and what each one floats, drags and collides as.
//!
//! A body's axes are x forward, y up and z to starboard, from its centre of mass. `middle_m` is the middle of its box
//! on those axes. A rounded shape is the convex hull of a few elliptical cross-sections.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DVec2, DVec3};
use rapier3d_f64::parry::transformation::convex_hull;
use rapier3d_f64::prelude::{ColliderBuilder, Cuboid};

use super::Solid;
use crate::error::require;
use crate::hull::{self, DragAreas};
use crate::{Deck, Result};

const POINTS_PER_SECTION: u32 = 12;

/// The shape of a simple body, which fills a box of the body's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// A crate, a raft or a barge.
    #[default]
    Box,
    /// A cylinder lying along the body's length.
    Barrel,
    /// A hull with a pointed bow.
    Ship,
    /// A ball, whose size must be the same each way.
    Sphere,
    /// A cylinder with round ends, lying along the body's length. Its height and its beam must be the same.
    Capsule,
}

/// A cross-section of a rounded shape.
struct Section {
    /// Its place, from −1 at the stern to 1 at the bow.
    x: f64,
    /// Its width, as a fraction of the beam.
    width: f64,
}

impl Shape {
    /// Returns the solid of a sphere or a capsule. The other shapes are made by the functions below.
    pub(super) fn solid(self, size_m: DVec3) -> Result<Option<Solid>> {
        if !matches!(self, Self::Sphere | Self::Capsule) {
            return Ok(None);
        }
        require(size_m.y == size_m.z, "a sphere or a capsule is round; make its height and its beam the same")?;
        require(self == Self::Capsule || size_m.x == size_m.y, "a sphere is round; make its three sizes the same")?;
        Solid::capsule(0.5 * size_m.y, size_m.x).map(Some)
    }

    /// Returns the fraction of its box that it fills. The ship's is a usual figure for a boat, and not its mesh's own.
    pub(super) fn block_coefficient(self) -> f64 {
        match self {
            Self::Barrel => FRAC_PI_4,
            Self::Ship => 0.6,
            _ => 1.0,
        }
    }

    /// Returns its drag areas in water and in air. The coefficients are for the faces of its box, along each axis.
    pub(super) fn drag_areas(self, size_m: DVec3) -> DragAreas {
        /// Hoerner's (1965) figures for a short cylinder. Its round end covers π/4 of that face of the box.
        const BARREL: DVec3 = DVec3::new(0.9 * FRAC_PI_4, 0.75, 0.75);
        /// Estimates for an ordinary boat, which is streamlined below the waterline and bluff above it.
        const BOAT_IN_WATER: DVec3 = DVec3::new(0.12, 0.8, 0.9);
        const BOAT_IN_AIR: DVec3 = DVec3::new(0.6, 0.8, 0.9);
        /// A sphere's coefficient is 0.47 on its own section, and a capsule's is much the same end on.
        const ROUND_END: f64 = 0.47 * FRAC_PI_4;
        const CAPSULE: DVec3 = DVec3::new(ROUND_END, 0.65, 0.65);
        match self {
            Self::Sphere => DragAreas::new(size_m, DVec3::splat(ROUND_END), DVec3::splat(ROUND_END)),
            Self::Capsule => DragAreas::new(size_m, CAPSULE, CAPSULE),
            Self::Box => DragAreas::of_box(size_m),
            Self::Barrel => DragAreas::new(size_m, BARREL, BARREL),
            Self::Ship => DragAreas::new(size_m, BOAT_IN_WATER, BOAT_IN_AIR),
        }
    }

    /// Returns the mesh that it floats as. A ship's is moved forward to put its buoyancy amidships, so it floats level.
    pub(super) fn buoyant_shape(self, size_m: DVec3, middle_m: DVec3) -> hull::Shape {
        if self == Self::Box {
            return hull::Shape::cuboid(size_m, middle_m);
        }
        // The convex hull of points in a unit box is well conditioned whatever the proportions are.
        let (unit_vertices, triangles) = convex_hull(&self.section_points_m(DVec3::ONE));
        let vertices_m = unit_vertices.into_iter().map(|vertex| vertex * size_m).collect();
        let mut shape = hull::Shape { vertices_m, triangles };
        let (_volume_m3, centroid_m) = shape.solid();
        let shift_m = middle_m - DVec3::X * centroid_m.x;
        for vertex_m in &mut shape.vertices_m {
            *vertex_m += shift_m;
        }
        shape
    }

    /// Returns its collider for rapier, and that collider's triangles for characters.
    ///
    /// It stays in the body's box, where the body is drawn, and does not move with the buoyant shape.
    pub(super) fn collider_and_deck(self, size_m: DVec3, middle_m: DVec3) -> (ColliderBuilder, Deck) {
        let half_m = 0.5 * size_m;
        let rounded = match self {
            Self::Barrel | Self::Ship => ColliderBuilder::convex_hull(&self.section_points_m(size_m)),
            _ => None,
        };
        // A shape that is too thin to have a convex hull collides as its box.
        let collider = rounded.unwrap_or_else(|| ColliderBuilder::cuboid(half_m.x, half_m.y, half_m.z));
        let (vertices_m, triangles) = match collider.shape.as_convex_polyhedron() {
            Some(polyhedron) => polyhedron.to_trimesh(),
            None => Cuboid::new(half_m).to_trimesh(),
        };
        let triangles_m = triangles.iter().map(|triangle| triangle.map(|index| middle_m + vertices_m[index as usize]));
        (collider.translation(middle_m), Deck::of(triangles_m.collect()))
    }

    fn sections(self) -> &'static [Section] {
        match self {
            Self::Box | Self::Sphere | Self::Capsule => &[],
            Self::Barrel => &[Section { x: -1.0, width: 1.0 }, Section { x: 1.0, width: 1.0 }],
            Self::Ship => &[
                Section { x: -1.0, width: 0.7 },
                Section { x: -0.4, width: 1.0 },
                Section { x: 0.3, width: 1.0 },
                Section { x: 0.7, width: 0.65 },
                Section { x: 1.0, width: 0.05 },
            ],
        }
    }

    /// Returns points round each of its cross-sections, whose convex hull is the shape.
    fn section_points_m(self, size_m: DVec3) -> Vec<DVec3> {
        let mut points_m = Vec::new();
        for section in self.sections() {
            for index in 0..POINTS_PER_SECTION {
                let angle_rad = f64::from(index) * TAU / f64::from(POINTS_PER_SECTION);
                let [mut up, across] = DVec2::from_angle(angle_rad).to_array();
                // A ship's upper half is squared off into a flat deck.
                if self == Self::Ship && up > 0.0 {
                    up = 1.0;
                }
                points_m.push(0.5 * size_m * DVec3::new(section.x, up, across * section.width));
            }
        }
        points_m
    }
}
