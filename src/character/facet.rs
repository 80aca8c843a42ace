//! The narrow phase: tests between one triangle and a character's capsule or toes.
//!
//! Everything here is in the character's frame, where +Y is up. "In plan" means as seen from above, in (x, z).

use glam::{DVec2, DVec3, Vec3Swizzles};
use parry3d_f64::query::PointQuery;
use parry3d_f64::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;
use parry3d_f64::shape::{Segment, Triangle};

/// A triangle whose normal points up by no more than this is vertical, and has no single height at a position.
const VERTICAL_NORMAL_Y: f64 = 0.01;

/// A triangle near a character.
pub(super) struct Facet {
    pub corners_m: [DVec3; 3],
    /// The unit normal. Triangles are two-sided, so it is flipped if it would point downward.
    pub normal: DVec3,
    /// The minimum and maximum corners of the bounding box.
    pub bounds_m: [DVec3; 2],
    /// Whether the triangle is level enough to walk on.
    pub is_floor: bool,
    /// The body that the triangle belongs to, as an index into the collision cache.
    pub body: u16,
}

/// An overlap between a character and a triangle.
#[derive(Clone, Copy)]
pub(super) struct Penetration {
    /// The direction in which the character must move to get out.
    pub normal: DVec3,
    /// How far the character must move. A negative depth is a gap.
    pub depth_m: f64,
    /// The body that the triangle belongs to, as an index into the collision cache.
    pub body: u16,
}

impl Facet {
    pub fn bottom_m(&self) -> f64 {
        self.bounds_m[0].y
    }

    fn top_m(&self) -> f64 {
        self.bounds_m[1].y
    }

    /// Whether the bounding box comes within a distance of a point, along both x and z. This is a cheap first test.
    pub fn is_near_in_plan(&self, point_m: DVec3, distance_m: f64) -> bool {
        let [min_m, max_m] = self.bounds_m;
        let gaps_m = (min_m.xz() - point_m.xz()).max(point_m.xz() - max_m.xz());
        gaps_m.max_element() <= distance_m
    }

    /// The height of the triangle's plane at an (x, z).
    pub fn height_at_m(&self, position_m: DVec2) -> f64 {
        let corner_m = self.corners_m[0];
        corner_m.y - self.normal.xz().dot(position_m - corner_m.xz()) / self.normal.y
    }

    fn edges_in_plan(&self) -> [[DVec2; 2]; 3] {
        let [a, b, c] = self.corners_m.map(|corner_m| corner_m.xz());
        [[a, b], [b, c], [c, a]]
    }

    /// Whether an (x, z) is inside the triangle in plan, which it is if it lies on the same side of all three edges.
    fn contains_in_plan(&self, position_m: DVec2) -> bool {
        let sides = self.edges_in_plan().map(|[from_m, to_m]| (to_m - from_m).perp_dot(position_m - from_m));
        self.normal.y > VERTICAL_NORMAL_Y
            && (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
    }

    /// The point of the triangle that is closest to an (x, z), in plan.
    pub fn closest_in_plan(&self, position_m: DVec2) -> DVec2 {
        if self.contains_in_plan(position_m) {
            return position_m;
        }
        let [on_ab, on_bc, on_ca] = self.edges_in_plan().map(|[from_m, to_m]| {
            let along = (position_m - from_m).dot(to_m - from_m) / from_m.distance_squared(to_m);
            from_m.lerp(to_m, along.clamp(0.0, 1.0))
        });
        let closer =
            |a: DVec2, b: DVec2| if a.distance_squared(position_m) <= b.distance_squared(position_m) { a } else { b };
        closer(closer(on_ab, on_bc), on_ca)
    }

    fn penetration(&self, normal: DVec3, depth_m: f64) -> Penetration {
        Penetration { normal, depth_m, body: self.body }
    }

    /// The penetration of the toes into a slope that is too steep to stand on.
    ///
    /// A slope that passes more than a step's height above the toes is left to the capsule.
    pub fn toe_penetration(&self, toes_m: DVec3, step_height_m: f64) -> Option<Penetration> {
        let may_cover_toes = !self.is_floor && self.top_m() > toes_m.y && self.contains_in_plan(toes_m.xz());
        if !may_cover_toes {
            return None;
        }
        let below_surface_m = self.height_at_m(toes_m.xz()) - toes_m.y;
        (below_surface_m <= step_height_m).then(|| self.penetration(self.normal, below_surface_m * self.normal.y))
    }

    /// The signed depth of the toes behind the triangle's plane, if the triangle passes within `reach_m` of the toes in
    /// plan, and within a step of their height.
    pub fn toe_penetration_within(&self, toes_m: DVec3, reach_m: f64, step_height_m: f64) -> Option<Penetration> {
        let closest_m = self.closest_in_plan(toes_m.xz());
        let is_near = self.normal.y > VERTICAL_NORMAL_Y
            && closest_m.distance(toes_m.xz()) <= reach_m
            && (self.height_at_m(closest_m) - toes_m.y).abs() <= step_height_m;
        is_near.then(|| self.penetration(self.normal, self.normal.dot(self.corners_m[0] - toes_m)))
    }

    /// The penetration of an upright capsule, whose axis runs from its lower end `a` to its upper end `b`.
    ///
    /// The result is `None` if a cheap test shows that the two are apart. Otherwise a gap gives a negative depth.
    pub fn capsule_penetration(&self, axis: &Segment, radius_m: f64, feet_m: DVec3) -> Option<Penetration> {
        let corner_m = self.corners_m[0];
        // These are signed distances from the plane. The normal never points down, so the lower end's is the smaller.
        let lower_end_m = self.normal.dot(axis.a - corner_m);
        let upper_end_m = self.normal.dot(axis.b - corner_m);
        let overlaps_in_height = self.top_m() > axis.a.y - radius_m && self.bottom_m() < axis.b.y + radius_m;
        if !overlaps_in_height || lower_end_m >= radius_m || upper_end_m <= -radius_m {
            return None;
        }

        // A change to a frame with another tilt swings the capsule about the feet, and can put its axis through a wall.
        // The feet have not moved, so they show which side the character belongs on.
        let towards_feet = self.normal * self.normal.dot(feet_m - corner_m).signum();
        let axis_crosses_plane = lower_end_m < 0.0 && upper_end_m > 0.0;
        if axis_crosses_plane && self.contains_in_plan(feet_m.xz()) {
            let overshoot_m = if towards_feet.y < 0.0 { upper_end_m } else { -lower_end_m };
            return Some(self.penetration(towards_feet, radius_m + overshoot_m));
        }

        let gap_m = self.shortest_vector_to(axis)?;
        Some(self.penetration(gap_m.try_normalize().unwrap_or(towards_feet), radius_m - gap_m.length()))
    }

    /// The shortest vector from the triangle to a segment that does not pass through it.
    ///
    /// The closest pair of points includes either an end of the segment or a point on an edge of the triangle.
    fn shortest_vector_to(&self, segment: &Segment) -> Option<DVec3> {
        let [a, b, c] = self.corners_m;
        let triangle = Triangle::new(a, b, c);
        let to_ends = [segment.a, segment.b].map(|end_m| end_m - triangle.project_local_point(end_m, false).point);
        let from_edges = triangle.edges().map(|edge| {
            let (on_segment, on_edge) = closest_on_segments((&segment.a, &segment.b), (&edge.a, &edge.b));
            segment.point_at(&on_segment) - edge.point_at(&on_edge)
        });
        to_ends.into_iter().chain(from_edges).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}
