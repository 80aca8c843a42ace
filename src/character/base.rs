//! A movement base, which is a solid that characters stand on, and the queries on its triangles.
//!
//! A base is a triangle mesh or a heightfield. Box and ray queries on a mesh go through a bounding volume hierarchy.
//! Those on a heightfield visit the grid cells under the query.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::{Ray as LocalRay, RayCast};
use parry3d_f64::shape::Triangle;

use super::math::{HORIZONTAL_AXES, box_contains, boxes_overlap};
use crate::hull::box_around;
use crate::{BodyId, BodyState, Deck, Heightfield, Ray};

/// Longer rays are cut to this length, so that an endless ray still has a bounding sphere.
pub(super) const MAX_RAY_LENGTH_M: f64 = 1e5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BaseKind {
    /// A moving body that has one way up, and that keeps the sea out of its inside.
    Ship,
    /// A moving body that can be stood on whichever side is up.
    Loose,
    /// Something that is fixed in the world.
    Ground,
}

#[derive(Clone, Copy, Debug)]
enum Surface<'a> {
    Deck(&'a Deck),
    Terrain(&'a Heightfield),
}

/// A movement base: a solid that a character can stand on and collide with.
///
/// A base whose state holds a NaN is treated as if it had been removed.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "movement base", alias = "moving platform")]
pub struct Base<'a> {
    /// The host's id for the body.
    pub id: BodyId,
    /// The body's pose and velocity in the world.
    pub state: BodyState,
    pub(super) kind: BaseKind,
    surface: Surface<'a>,
}

/// The result of a ray cast against a [`Base`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "HitResult", alias = "raycast hit")]
pub struct SolidHit {
    /// The base that was hit.
    pub body: BodyId,
    /// The distance from the ray's origin.
    pub distance_m: f64,
    /// The point that was hit, in the world.
    pub position_m: DVec3,
    /// The triangle's normal in the world. It points out of the anticlockwise face, whichever face was hit.
    pub normal: DVec3,
}

/// The nearest triangle along a ray, on the body's own axes.
#[derive(Clone, Copy)]
struct TriangleHit {
    distance_m: f64,
    corners_m: [DVec3; 3],
}

impl<'a> Base<'a> {
    /// Makes a base for a body with one way up. A sea that breaks over it washes nobody off unless the deck stays
    /// under.
    pub fn ship(id: BodyId, state: BodyState, deck: &'a Deck) -> Self {
        Self { id, state, kind: BaseKind::Ship, surface: Surface::Deck(deck) }
    }

    /// Makes a base for a body that can be stood on whichever side is up, such as a crate.
    pub fn loose(id: BodyId, state: BodyState, deck: &'a Deck) -> Self {
        Self { id, state, kind: BaseKind::Loose, surface: Surface::Deck(deck) }
    }

    /// Makes a base from triangles that are fixed in the world.
    pub fn ground(id: BodyId, deck: &'a Deck) -> Self {
        Self { id, state: BodyState::default(), kind: BaseKind::Ground, surface: Surface::Deck(deck) }
    }

    /// Makes a base from a heightfield.
    pub fn terrain(id: BodyId, heightfield: &'a Heightfield) -> Self {
        Self { id, state: BodyState::default(), kind: BaseKind::Ground, surface: Surface::Terrain(heightfield) }
    }

    /// The base's triangles, ladders and stations, or `None` for a heightfield.
    pub fn deck(&self) -> Option<&'a Deck> {
        match self.surface {
            Surface::Deck(deck) => Some(deck),
            Surface::Terrain(_) => None,
        }
    }

    /// Casts a ray, which is given in the world, and returns the nearest hit. Both faces of a triangle can be hit.
    #[doc(alias = "raycast", alias = "line trace")]
    pub fn cast(&self, ray: Ray) -> Option<SolidHit> {
        let direction = ray.direction.try_normalize()?;
        let is_valid = ray.origin_m.is_finite() && ray.length_m >= 0.0;
        if !is_valid {
            return None;
        }
        let length_m = ray.length_m.min(MAX_RAY_LENGTH_M);
        let body_from_world = self.state.world_from_body.inverse();
        let local_ray = LocalRay::new(self.state.to_body(ray.origin_m), body_from_world * direction);
        let TriangleHit { distance_m, corners_m: [a, b, c] } = match self.surface {
            Surface::Deck(deck) => cast_at_mesh(deck, &local_ray, length_m)?,
            Surface::Terrain(field) => cast_at_heightfield(field, &local_ray, direction.xz().length(), length_m)?,
        };
        let normal = self.state.world_from_body * (b - a).cross(c - a).normalize_or(-local_ray.dir);
        Some(SolidHit { body: self.id, distance_m, position_m: ray.origin_m + direction * distance_m, normal })
    }

    /// Whether the state is free of NaNs and within range.
    pub(super) fn is_valid(&self) -> bool {
        self.state.check().is_ok()
    }

    /// The height of the ground at a world (x, z), if this base is a heightfield that covers that position.
    pub(super) fn terrain_height_m(&self, position_m: DVec2) -> Option<f64> {
        match self.surface {
            Surface::Deck(_) => None,
            Surface::Terrain(field) => field.height_m(position_m),
        }
    }

    /// Whether a point of the world is inside the solid.
    ///
    /// A mesh need not be closed, so the test is a vote of five rays, cast upward and to the four sides. The point is
    /// inside if every ray hits and most of them hit back faces. From inside a cabin, the rays hit front faces.
    pub(crate) fn buries(&self, point_m: DVec3) -> bool {
        const MIN_BACK_FACES: u32 = 3;

        let Some(deck) = self.deck() else {
            return self.terrain_height_m(point_m.xz()).is_some_and(|ground_m| ground_m > point_m.y);
        };
        if !box_contains(deck.bounds_m(), self.state.to_body(point_m)) {
            return false;
        }
        let mut back_faces = 0;
        for axis in [DVec3::Y].into_iter().chain(HORIZONTAL_AXES) {
            let direction = self.state.world_from_body * axis;
            let Some(hit) = self.cast(Ray::new(point_m, direction)) else { return false };
            if hit.normal.dot(direction) > 0.0 {
                back_faces += 1;
            }
        }
        back_faces >= MIN_BACK_FACES
    }

    /// Visits the triangles that may reach into a box. The box and the triangles are on the body's own axes.
    pub(crate) fn triangles_in(&self, bounds_m: [DVec3; 2], mut visit: impl FnMut([DVec3; 3])) {
        match self.surface {
            Surface::Deck(deck) => {
                if !boxes_overlap(bounds_m, deck.bounds_m()) {
                    return;
                }
                let [min_m, max_m] = bounds_m;
                for index in bvh_of(deck).intersect_aabb(&Aabb::new(min_m, max_m)) {
                    visit(deck.triangles_m()[index as usize]);
                }
            }
            Surface::Terrain(field) => heightfield_triangles_in(field, bounds_m, visit),
        }
    }
}

/// The bounding volume hierarchy over a deck's triangles. It is built on first use, and kept with the mesh.
fn bvh_of(deck: &Deck) -> &Bvh {
    deck.mesh.tree.get_or_init(|| {
        let boxes = deck.triangles_m().iter().map(|&[a, b, c]| Triangle::new(a, b, c).local_aabb());
        Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate())
    })
}

/// The distance along a ray to a triangle, if the ray hits it within `length_m`.
fn cast_at_triangle(corners_m: [DVec3; 3], ray: &LocalRay, length_m: f64) -> Option<f64> {
    let [a, b, c] = corners_m;
    Triangle::new(a, b, c).cast_local_ray(ray, length_m, false)
}

fn cast_at_mesh(deck: &Deck, ray: &LocalRay, length_m: f64) -> Option<TriangleHit> {
    let corners_of = |index: u32| deck.triangles_m()[index as usize];
    let cast_at_leaf = |index: u32, nearest_m: f64| cast_at_triangle(corners_of(index), ray, nearest_m);
    let (index, distance_m) = bvh_of(deck).cast_ray(ray, length_m, cast_at_leaf)?;
    Some(TriangleHit { distance_m, corners_m: corners_of(index) })
}

/// Marches along a ray in segments that are two cells long in plan, and tests the cells under each segment.
///
/// `horizontal_share` is the distance that the ray covers in plan for each metre of its length.
fn cast_at_heightfield(
    field: &Heightfield,
    ray: &LocalRay,
    horizontal_share: f64,
    length_m: f64,
) -> Option<TriangleHit> {
    /// This keeps a vertical ray from dividing by zero.
    const MIN_HORIZONTAL_SHARE: f64 = 1e-9;

    let chart = field.chart();
    let horizontal_share = horizontal_share.max(MIN_HORIZONTAL_SHARE);
    let past_the_field_m = ray.origin.xz().distance(chart.middle_m) + chart.size_m.length();
    let end_m = length_m.min(past_the_field_m / horizontal_share);
    let segment_m = (2.0 * chart.cell_m().min_element() / horizontal_share).min(end_m);
    for segment in 0..(end_m / segment_m).ceil() as u32 {
        let from_m = (f64::from(segment) * segment_m).min(end_m);
        let to_m = (f64::from(segment + 1) * segment_m).min(end_m);
        let mut nearest: Option<TriangleHit> = None;
        heightfield_triangles_in(field, box_around([ray.point_at(from_m), ray.point_at(to_m)]), |corners_m| {
            let nearest_m = nearest.map_or(to_m, |hit| hit.distance_m);
            if let Some(distance_m) = cast_at_triangle(corners_m, ray, nearest_m) {
                nearest = Some(TriangleHit { distance_m, corners_m });
            }
        });
        if nearest.is_some() {
            return nearest;
        }
    }
    None
}

/// Visits the two triangles of each cell under a box. A cell is cut along the diagonal that the heightfield uses.
fn heightfield_triangles_in(field: &Heightfield, bounds_m: [DVec3; 2], mut visit: impl FnMut([DVec3; 3])) {
    let chart = field.chart();
    let [corner, opposite_corner] = bounds_m.map(|corner_m| chart.place(corner_m.xz()));
    let last_node = chart.nodes - 1;
    let first_cell = corner.min(opposite_corner).floor().as_uvec2().min(last_node);
    let end_cell = (corner.max(opposite_corner).floor() + 1.0).as_uvec2().min(last_node);
    let node_m = |column, row| {
        let node = UVec2::new(column, row);
        let position_m = chart.position_m(node.as_dvec2());
        DVec3::new(position_m.x, field.heights_m[chart.index(node)].into(), position_m.y)
    };
    for row in first_cell.y..end_cell.y {
        for column in first_cell.x..end_cell.x {
            let diagonal_start_m = node_m(column, row);
            let diagonal_end_m = node_m(column + 1, row + 1);
            visit([diagonal_start_m, diagonal_end_m, node_m(column + 1, row)]);
            visit([diagonal_start_m, node_m(column, row + 1), diagonal_end_m]);
        }
    }
}
