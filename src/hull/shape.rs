//! A closed triangle mesh, and exact integrals over the part of it that is below a level surface.
//!
//! The divergence theorem turns the displaced volume and its moments into sums over the wet triangles. The fields are
//! chosen to vanish on the waterplane, so the clipped mesh needs no lid.

use glam::{BVec3, DMat2, DMat3, DVec2, DVec3, Vec3Swizzles};

use super::geometry::{area_vector, box_around, edge_midpoints, submerged_part};

/// A waterplane that is less than this fraction of the wetted area is only rounding error: the shape is fully sunk.
pub(super) const MIN_WATERPLANE_FRACTION: f64 = 1e-9;

/// A closed triangle mesh, wound anticlockwise as seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    pub vertices_m: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// The part of a shape below still water. It is in world axes, from the point of the surface above the shape's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Immersion {
    pub volume_m3: f64,
    /// The centre of buoyancy.
    pub centre_m: DVec3,
    pub wetted_area_m2: f64,
    pub waterplane_area_m2: f64,
    /// The centre of flotation, which is the waterplane's centroid, as (x, z).
    pub flotation_m: DVec2,
    /// The waterplane's second moments of area about the centre of flotation.
    pub waterplane_moments_m4: DMat2,
}

impl Shape {
    /// Creates a box with these sides and this middle.
    pub fn cuboid(size_m: DVec3, middle_m: DVec3) -> Self {
        /// The bits of a corner's index say whether it is on the positive side along x, y and z.
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corner_m = |bits: u32| {
            let is_positive = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            middle_m + 0.5 * DVec3::select(is_positive, size_m, -size_m)
        };
        Self {
            vertices_m: (0..8).map(corner_m).collect(),
            triangles: FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        }
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices_m[index as usize])
    }

    /// Returns the minimum and the maximum corner of the rotated shape's bounding box.
    pub fn bounds_m(&self, world_from_shape: DMat3) -> [DVec3; 2] {
        box_around(self.vertices_m.iter().map(|&vertex_m| world_from_shape * vertex_m))
    }

    /// Returns the triangles under still water, when the shape is rotated and its origin is at `height_m`. Each comes
    /// with the index of the triangle that it was cut from.
    pub fn wetted(&self, world_from_shape: DMat3, height_m: f64) -> impl Iterator<Item = (usize, [DVec3; 3])> {
        let to_world = move |corner_m| world_from_shape * corner_m + DVec3::Y * height_m;
        self.triangles.iter().enumerate().flat_map(move |(index, &triangle)| {
            let parts_m = submerged_part(self.corners(triangle).map(to_world), |point_m| -point_m.y);
            parts_m.map(move |part_m| (index, part_m))
        })
    }

    /// Integrates over the part under still water, when the shape is rotated and its origin is at `height_m`.
    pub fn immersion(&self, world_from_shape: DMat3, height_m: f64) -> Immersion {
        let (mut volume_m3, mut volume_moment_m4) = (0.0, DVec3::ZERO);
        let (mut wetted_area_m2, mut waterplane_area_m2) = (0.0, 0.0);
        let (mut first_moment_m3, mut second_moment_m4) = (DVec2::ZERO, DMat2::ZERO);
        for (_, triangle_m) in self.wetted(world_from_shape, height_m) {
            let area_m2 = area_vector(triangle_m);
            wetted_area_m2 += area_m2.length();
            waterplane_area_m2 -= area_m2.y;
            let weight_m2 = area_m2.y / 3.0;
            for point_m in edge_midpoints(triangle_m) {
                volume_m3 += weight_m2 * point_m.y;
                volume_moment_m4 += weight_m2 * point_m.y * point_m.with_y(0.5 * point_m.y);
                first_moment_m3 -= weight_m2 * point_m.xz();
                second_moment_m4 -= outer_square(point_m.xz()) * weight_m2;
            }
        }
        let nonzero_area_m2 = waterplane_area_m2.max(MIN_WATERPLANE_FRACTION * wetted_area_m2).max(f64::MIN_POSITIVE);
        let flotation_m = first_moment_m3 / nonzero_area_m2;
        Immersion {
            volume_m3,
            centre_m: volume_moment_m4 / volume_m3.max(f64::MIN_POSITIVE),
            wetted_area_m2,
            waterplane_area_m2,
            flotation_m,
            // The parallel axis theorem moves them to the centroid.
            waterplane_moments_m4: second_moment_m4 - outer_square(flotation_m) * waterplane_area_m2,
        }
    }

    /// Returns the whole shape's volume (m³) and its centroid.
    pub fn solid(&self) -> (f64, DVec3) {
        let [_, max_m] = self.bounds_m(DMat3::IDENTITY);
        let depth_m = max_m.y + 1.0;
        let sunk = self.immersion(DMat3::IDENTITY, -depth_m);
        (sunk.volume_m3, sunk.centre_m + DVec3::Y * depth_m)
    }

    /// Returns the whole shape's volume (m³).
    pub fn volume_m3(&self) -> f64 {
        let (volume_m3, _) = self.solid();
        volume_m3
    }

    /// Returns the height (m) of its origin at which it displaces `volume_m3`. This is Newton's method, which falls
    /// back on bisection when a step would leave the bracket.
    pub fn floating_height_m(&self, world_from_shape: DMat3, volume_m3: f64) -> f64 {
        const MAX_ITERATIONS: usize = 60;
        const RELATIVE_TOLERANCE: f64 = 1e-11;
        let [min_m, max_m] = self.bounds_m(world_from_shape);
        let (mut too_low_m, mut too_high_m) = (-max_m.y, -min_m.y);
        let mut height_m = 0.5 * (too_low_m + too_high_m);
        for _ in 0..MAX_ITERATIONS {
            let immersion = self.immersion(world_from_shape, height_m);
            let excess_m3 = immersion.volume_m3 - volume_m3;
            if excess_m3.abs() < RELATIVE_TOLERANCE * volume_m3 {
                break;
            }
            if excess_m3 > 0.0 {
                too_low_m = height_m;
            } else {
                too_high_m = height_m;
            }
            let newton_m = height_m + excess_m3 / immersion.waterplane_area_m2;
            let is_in_bracket = too_low_m < newton_m && newton_m < too_high_m;
            height_m = if is_in_bracket { newton_m } else { 0.5 * (too_low_m + too_high_m) };
        }
        height_m
    }
}

/// Returns the outer product of a vector with itself.
pub(super) fn outer_square(vector: DVec2) -> DMat2 {
    DMat2::from_cols(vector * vector.x, vector * vector.y)
}
