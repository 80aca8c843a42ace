//! A closed hull as triangles, and exact integrals over the part of it below a level.

use std::sync::Arc;

use glam::{DMat2, DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::Result;
use crate::error::{check, check_position};

/// The share of its beam by which rounding may have moved a symmetric shape, as `f32` does in a model's file.
const MIRROR_TOLERANCE: f64 = 1e-5;

/// A closed surface, wound anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    pub vertices_m: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// What lies below still water, in world axes and measured from the point of the surface above the shape's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Immersion {
    pub volume_m3: f64,
    pub centre_m: DVec3,
    pub wetted_area_m2: f64,
    pub waterplane_area_m2: f64,
    /// The waterplane's centroid (x, z), and its second moments about that.
    pub flotation_m: DVec2,
    pub waterplane_moments_m4: DMat2,
}

/// A triangle's normal, as long as its area.
pub(crate) fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    0.5 * (b - a).cross(c - a)
}

/// The least and greatest corner of the box around some points.
pub(crate) fn box_around(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::MAX, DVec3::MIN], |[least, greatest], it| [least.min(it), greatest.max(it)])
}

/// The height at which an upright line through (x, z) meets a triangle.
pub(crate) fn height_above(corners_m: [DVec3; 3], line_m: DVec2) -> Option<f64> {
    let [a, b, c] = corners_m.map(|corner_m| corner_m.xz() - line_m);
    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / (-2.0 * area_vector(corners_m).y);
    weights.cmpgt(DVec3::ZERO).all().then(|| weights.dot(corners_m.map(|corner_m| corner_m.y).into()))
}

/// The part of a triangle where a linear `depth` is positive, as up to two triangles wound the same way.
pub(crate) fn wet_part<F: Fn(DVec3) -> f64>(
    mut corners: [DVec3; 3],
    depth: F,
) -> impl Iterator<Item = [DVec3; 3]> + use<F> {
    let wet = corners.map(|corner| depth(corner) > 0.0);
    let Some(odd) = (0..3).find(|&i| wet[i] != wet[(i + 1) % 3] && wet[i] != wet[(i + 2) % 3]) else {
        return [wet[0].then_some(corners), None].into_iter().flatten();
    };
    corners.rotate_left(odd);
    let [a, b, c] = corners;
    let [ab, ac] = [b, c].map(|end| a.lerp(end, depth(a) / (depth(a) - depth(end))));
    if wet[odd] { [Some([a, ab, ac]), None] } else { [Some([ab, b, c]), Some([ab, c, ac])] }.into_iter().flatten()
}

impl Shape {
    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices_m[index as usize])
    }

    /// The whole hull of which this is the starboard half, open along z = 0, moved so that its middle is at
    /// `plane_z_m`. Each triangle is followed by its mirror image, which is how a symmetric shape is known.
    #[cfg(feature = "import")]
    pub fn with_port_half(mut self, plane_z_m: f64) -> Self {
        let mut images: Vec<u32> = (0..self.vertices_m.len() as u32).collect();
        for (vertex, image) in images.iter_mut().enumerate() {
            let vertex_m = self.vertices_m[vertex];
            if vertex_m.z != 0.0 {
                *image = self.vertices_m.len() as u32;
                self.vertices_m.push(vertex_m.with_z(-vertex_m.z));
            }
        }
        let image_of = |[a, b, c]: [u32; 3]| [a, c, b].map(|vertex| images[vertex as usize]);
        // A triangle that lies in the plane and its image would cancel each other.
        self.triangles.retain(|triangle| triangle.iter().any(|&vertex| images[vertex as usize] != vertex));
        Self {
            vertices_m: self.vertices_m.iter().map(|&vertex_m| vertex_m + DVec3::Z * plane_z_m).collect(),
            triangles: self.triangles.iter().flat_map(|&triangle| [triangle, image_of(triangle)]).collect(),
        }
    }

    /// Each corner of every other triangle, with the corner of the next triangle that would be its mirror image.
    fn facing_vertices(&self) -> impl Iterator<Item = [usize; 2]> {
        let facing = |&[[a, b, c], [d, e, f]]: &[[u32; 3]; 2]| [[a, d], [b, f], [c, e]];
        self.triangles.as_chunks().0.iter().flat_map(facing).map(|pair| pair.map(|vertex| vertex as usize))
    }

    /// How far apart (m) two places across it may be, and count as the same.
    fn mirror_tolerance_m(&self) -> f64 {
        let [least_m, greatest_m] = self.bounds_m(DMat3::IDENTITY);
        MIRROR_TOLERANCE * (greatest_m.z - least_m.z)
    }

    /// The z of its mirror plane, if each of its starboard triangles is followed by its mirror image.
    pub fn mirror_plane_z_m(&self) -> Option<f64> {
        let [least_m, greatest_m] = self.bounds_m(DMat3::IDENTITY);
        let (plane_z_m, tolerance_m) = (least_m.z.midpoint(greatest_m.z), self.mirror_tolerance_m());
        let is_mirrored = |pair: [usize; 2]| {
            let [vertex_m, image_m] = pair.map(|vertex| self.vertices_m[vertex]);
            vertex_m.with_z(2.0 * plane_z_m - vertex_m.z).abs_diff_eq(image_m, tolerance_m)
        };
        (self.triangles.len().is_multiple_of(2) && self.facing_vertices().all(is_mirrored)).then_some(plane_z_m)
    }

    /// Whether it is symmetric about z = 0, but for rounding.
    pub fn is_symmetric_about_its_origin(&self) -> bool {
        self.mirror_plane_z_m().is_some_and(|plane_z_m| plane_z_m.abs() <= self.mirror_tolerance_m())
    }

    /// The same shape, with the rounding taken out of its symmetry about z = 0.
    pub fn exactly_symmetric(&self) -> Self {
        let mut shape = self.clone();
        for [vertex, image] in self.facing_vertices() {
            let outboard_m = 0.5 * (self.vertices_m[vertex].z - self.vertices_m[image].z);
            shape.vertices_m[image] = self.vertices_m[vertex].with_z(-outboard_m);
            shape.vertices_m[vertex].z = outboard_m;
        }
        shape
    }

    /// The least and greatest corner of its box, once turned.
    pub fn bounds_m(&self, world_from_shape: DMat3) -> [DVec3; 2] {
        box_around(self.vertices_m.iter().map(|&vertex_m| world_from_shape * vertex_m))
    }

    /// The triangles under still water, when the shape is turned and its origin is `height_m` up, each with the index
    /// of the triangle that it was cut from.
    pub fn wetted(&self, world_from_shape: DMat3, height_m: f64) -> impl Iterator<Item = (usize, [DVec3; 3])> {
        let placed = move |corner_m| world_from_shape * corner_m + DVec3::Y * height_m;
        self.triangles.iter().enumerate().flat_map(move |(index, &triangle)| {
            wet_part(self.corners(triangle).map(placed), |point_m| -point_m.y).map(move |part_m| (index, part_m))
        })
    }

    /// By the divergence theorem, with fields that vanish on the waterplane, so that it needs no lid. The mean over a
    /// triangle's edge midpoints is exact for these quadratics.
    pub fn immersion(&self, world_from_shape: DMat3, height_m: f64) -> Immersion {
        let (mut volume_m3, mut wetted_area_m2, mut waterplane_area_m2) = (0.0, 0.0, 0.0);
        let (mut moment_m4, mut first_m3, mut second_m4) = (DVec3::ZERO, DVec2::ZERO, DMat2::ZERO);
        let outer = |it: DVec2| DMat2::from_cols(it * it.x, it * it.y);
        for (_, [a, b, c]) in self.wetted(world_from_shape, height_m) {
            let area_m2 = area_vector([a, b, c]);
            wetted_area_m2 += area_m2.length();
            waterplane_area_m2 -= area_m2.y;
            let weight_m2 = area_m2.y / 3.0;
            for point_m in [a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                volume_m3 += weight_m2 * point_m.y;
                moment_m4 += weight_m2 * point_m.y * point_m.with_y(0.5 * point_m.y);
                first_m3 -= weight_m2 * point_m.xz();
                second_m4 -= outer(point_m.xz()) * weight_m2;
            }
        }
        let flotation_m = first_m3 / waterplane_area_m2.max(1e-9 * wetted_area_m2).max(f64::MIN_POSITIVE);
        Immersion {
            volume_m3,
            centre_m: moment_m4 / volume_m3.max(f64::MIN_POSITIVE),
            wetted_area_m2,
            waterplane_area_m2,
            flotation_m,
            waterplane_moments_m4: second_m4 - outer(flotation_m) * waterplane_area_m2,
        }
    }

    /// The whole shape's volume (m³) and its centroid.
    pub fn solid(&self) -> (f64, DVec3) {
        let depth_m = self.bounds_m(DMat3::IDENTITY)[1].y + 1.0;
        let sunk = self.immersion(DMat3::IDENTITY, -depth_m);
        (sunk.volume_m3, sunk.centre_m + DVec3::Y * depth_m)
    }

    /// The height (m) of its origin at which it displaces `volume_m3`: Newton's method, kept inside a bracket.
    pub fn floating_height_m(&self, world_from_shape: DMat3, volume_m3: f64) -> f64 {
        let [least_m, greatest_m] = self.bounds_m(world_from_shape);
        let (mut sunk_m, mut dry_m) = (-greatest_m.y, -least_m.y);
        let mut height_m = 0.5 * (sunk_m + dry_m);
        for _ in 0..60 {
            let immersion = self.immersion(world_from_shape, height_m);
            let excess_m3 = immersion.volume_m3 - volume_m3;
            if excess_m3.abs() < 1e-11 * volume_m3 {
                break;
            }
            *(if excess_m3 > 0.0 { &mut sunk_m } else { &mut dry_m }) = height_m;
            let newton_m = height_m + excess_m3 / immersion.waterplane_area_m2;
            height_m = if sunk_m < newton_m && newton_m < dry_m { newton_m } else { 0.5 * (sunk_m + dry_m) };
        }
        height_m
    }
}

/// The share of something upright that is under water, when its middle is `depth_m` down.
pub(super) fn share_under(depth_m: f64, height_m: f64) -> f64 {
    (0.5 + depth_m / height_m).clamp(0.0, 1.0)
}

/// Up to 4 million, with every corner in the world's reach. The names are those of their number and of a corner.
pub(crate) fn checked_triangles(
    [number, corner]: [&'static str; 2],
    triangles_m: impl IntoIterator<Item = [DVec3; 3]>,
) -> Result<Arc<[[DVec3; 3]]>> {
    let triangles_m: Arc<[_]> = triangles_m.into_iter().take(4_000_001).collect();
    check(number, triangles_m.len() as f64, 1.0..=4e6)?;
    triangles_m.as_flattened().iter().try_for_each(|it| check_position(corner, &it.to_array()))?;
    Ok(triangles_m)
}
