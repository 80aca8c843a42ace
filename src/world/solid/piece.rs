//! One convex piece of a solid: its exact shape for collisions, and a faceted one for everything else.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3};
use rapier3d_f64::parry::transformation::try_convex_hull;
use rapier3d_f64::prelude::SharedShape;
use serde::{Deserialize, Serialize};

use super::integrals::VolumeIntegrals;
use super::{MAX_HULL_POINTS, SIZES_M};
use crate::error::{check, require};
use crate::hull::{area_vector, box_around};
use crate::{Error, Result};

/// A round end has this many rings of points between its pole and its equator, and this many points in each.
const RINGS: u32 = 4;
const POINTS_PER_RING: u32 = 16;
/// A hull with less than this fraction of the volume of the cube round it is flat.
const MIN_FULLNESS: f64 = 1e-13;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Piece {
    /// Everything within a radius of a line segment: a capsule, or a sphere if the ends are the same.
    Rounded {
        ends_m: [DVec3; 2],
        radius_m: f64,
    },
    Polyhedron {
        corners_m: Vec<DVec3>,
    },
}

/// The points whose distance along a unit normal is the offset.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub offset_m: f64,
}

impl Plane {
    pub fn height_m(&self, point_m: DVec3) -> f64 {
        self.normal.dot(point_m) - self.offset_m
    }
}

pub(super) struct ConvexMesh {
    pub corners_m: Vec<DVec3>,
    pub triangles_m: Vec<[DVec3; 3]>,
    /// The plane of each triangle, facing outward.
    pub planes: Vec<Plane>,
    pub bounds_m: [DVec3; 2],
}

impl ConvexMesh {
    /// Returns the convex hull of some points, if it has a volume.
    pub fn around(points_m: &[DVec3]) -> Option<Self> {
        let bounds_m @ [min_m, max_m] = box_around(points_m.iter().copied());
        let size_m = max_m - min_m;
        if points_m.len() < 4 || size_m.min_element() <= 0.0 {
            return None;
        }
        // The hull of points in a unit box is well conditioned whatever the proportions are.
        let unit_points: Vec<DVec3> = points_m.iter().map(|&point_m| (point_m - min_m) / size_m).collect();
        let (unit_corners, indices) = try_convex_hull(&unit_points).ok()?;
        let corners_m: Vec<DVec3> = unit_corners.iter().map(|&corner| min_m + corner * size_m).collect();
        let mut mesh = Self { corners_m, triangles_m: Vec::new(), planes: Vec::new(), bounds_m };
        for triangle in indices {
            let triangle_m = triangle.map(|index| mesh.corners_m[index as usize]);
            if let Some(normal) = area_vector(triangle_m).try_normalize() {
                mesh.triangles_m.push(triangle_m);
                mesh.planes.push(Plane { normal, offset_m: normal.dot(triangle_m[0]) });
            }
        }
        (mesh.volume_m3() > MIN_FULLNESS * size_m.max_element().powi(3)).then_some(mesh)
    }

    pub fn volume_m3(&self) -> f64 {
        VolumeIntegrals::of(&self.triangles_m).volume_m3
    }

    pub fn contains(&self, point_m: DVec3) -> bool {
        let [min_m, max_m] = self.bounds_m;
        point_m == point_m.clamp(min_m, max_m) && self.planes.iter().all(|plane| plane.height_m(point_m) <= 0.0)
    }
}

impl Piece {
    pub fn transformed(&self, transform: impl Fn(DVec3) -> DVec3) -> Self {
        match self {
            Self::Rounded { ends_m, radius_m } => Self::Rounded { ends_m: ends_m.map(transform), radius_m: *radius_m },
            Self::Polyhedron { corners_m } => {
                Self::Polyhedron { corners_m: corners_m.iter().copied().map(transform).collect() }
            }
        }
    }

    /// Checks it, and returns its facets.
    pub fn mesh(&self) -> Result<ConvexMesh> {
        let check_point = |point_m: &DVec3| check("a solid's reach (m)", point_m.length(), 0.0..=*SIZES_M.end());
        let mesh = match self {
            Self::Rounded { ends_m, radius_m } => {
                check("a solid's diameter (m)", 2.0 * radius_m, SIZES_M)?;
                ends_m.iter().try_for_each(check_point)?;
                rounded_mesh(*ends_m, *radius_m)
            }
            Self::Polyhedron { corners_m } => {
                require(corners_m.len() <= MAX_HULL_POINTS, "a convex hull has over 100,000 points; give fewer")?;
                corners_m.iter().try_for_each(check_point)?;
                ConvexMesh::around(corners_m)
            }
        };
        mesh.ok_or_else(|| Error::Invalid("a convex hull is flat; give four or more points, not in one plane".into()))
    }

    pub fn collider(&self) -> Option<SharedShape> {
        match self {
            Self::Rounded { ends_m, radius_m } if *ends_m == [DVec3::ZERO; 2] => Some(SharedShape::ball(*radius_m)),
            Self::Rounded { ends_m: [from_m, to_m], radius_m } => Some(SharedShape::capsule(*from_m, *to_m, *radius_m)),
            Self::Polyhedron { corners_m } => SharedShape::convex_hull(corners_m),
        }
    }
}

/// Facets on the true surface would hold 6% too little, so they are moved out until they hold the true volume.
fn rounded_mesh(ends_m: [DVec3; 2], radius_m: f64) -> Option<ConvexMesh> {
    const ITERATIONS: usize = 3;
    let length_m = ends_m[0].distance(ends_m[1]);
    let volume_m3 = PI * radius_m * radius_m * (length_m + 4.0 / 3.0 * radius_m);
    // A sphere's volume goes as the cube of its radius, and a long capsule's as the square.
    let exponent = (length_m + 4.0 / 3.0 * radius_m) / (2.0 * length_m + 4.0 * radius_m);
    let mut outer_radius_m = radius_m;
    for _ in 0..ITERATIONS {
        let faceted_m3 = ConvexMesh::around(&rounded_points_m(ends_m, outer_radius_m))?.volume_m3();
        outer_radius_m *= (volume_m3 / faceted_m3).powf(exponent);
    }
    ConvexMesh::around(&rounded_points_m(ends_m, outer_radius_m))
}

fn rounded_points_m([from_m, to_m]: [DVec3; 2], radius_m: f64) -> Vec<DVec3> {
    let from_x_axis = DQuat::from_rotation_arc(DVec3::X, (to_m - from_m).normalize_or(DVec3::X));
    let mut points_m = Vec::new();
    for (end_m, outward, first_ring) in [(from_m, -1.0, 0), (to_m, 1.0, u32::from(from_m == to_m))] {
        points_m.push(end_m + from_x_axis * DVec3::X * outward * radius_m);
        for ring in first_ring..RINGS {
            let (along, across) = (0.25 * TAU * f64::from(ring) / f64::from(RINGS)).sin_cos();
            for step in 0..POINTS_PER_RING {
                let round = DVec2::from_angle(TAU * f64::from(step) / f64::from(POINTS_PER_RING)) * across;
                points_m.push(end_m + from_x_axis * DVec3::new(outward * along, round.x, round.y) * radius_m);
            }
        }
    }
    points_m
}
