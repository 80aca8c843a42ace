//! The triangles round a character, brought into its frame once a step, and what its body and feet find among them.
//!
//! The body is a capsule that begins a step's height up, so it passes over anything that can be stepped on. The foot is
//! a short cone, as steep as the steepest floor. On a floor its tip touches. At a stair its side rides up the edge, so
//! the character's height never jumps.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use parry3d_f64::query::PointQuery;
use parry3d_f64::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;
use parry3d_f64::shape::{Segment, Triangle};
use smallvec::SmallVec;

use super::frame::Frame;
use super::groove::rise_to_rest_m;
use super::{Base, CharacterSettings, Surroundings};
use crate::hull::box_around;

/// The foot's radius, as a share of the body's.
const FOOT: f64 = 0.7;
/// An overlap (m) that counts as touching.
pub(super) const SLOP_M: f64 = 1e-3;
/// Another body's floor must be this much higher (m) than the base's own to be preferred.
const LOYALTY_M: f64 = 0.02;

/// Unit vectors whose dot product is over this point the same way.
const SAME_DIRECTION: f64 = 0.9999;

/// A body that some of the triangles belong to.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    /// What a character who lands on it would live in.
    pub frame: Frame,
    /// Whether it stands still in the character's frame.
    pub is_own: bool,
    /// Whether it is upright enough to be stood on.
    can_bear: bool,
    /// Of its surface by the character, in the character's frame.
    pub velocity_m_s: DVec3,
}

struct Facet {
    corners_m: [DVec3; 3],
    /// Of unit length, and never downward.
    normal: DVec3,
    bounds_m: [DVec3; 2],
    is_floor: bool,
    owner: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// The way out.
    pub normal: DVec3,
    pub depth_m: f64,
    pub owner: u16,
}

#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub height_m: f64,
    pub(super) owner: u16,
    /// Whether it is the crease between steep faces.
    pub(super) is_groove: bool,
}

pub(crate) struct Nearby<'a> {
    settings: &'a CharacterSettings,
    facets: SmallVec<[Facet; 96]>,
    owners: SmallVec<[Owner; 4]>,
    /// The rise of the foot's cone over its run.
    cone: f64,
}

impl<'a> Nearby<'a> {
    pub fn new(settings: &'a CharacterSettings) -> Self {
        Self { settings, facets: SmallVec::new(), owners: SmallVec::new(), cone: settings.steepest_rad.tan() }
    }

    /// Gathers all that a character could touch between two places, or on being pushed a radius aside.
    pub fn gather(&mut self, around: &dyn Surroundings, frame: &Frame, ends_m: [DVec3; 2]) {
        let CharacterSettings { radius_m, height_m, step_height_m, .. } = *self.settings;
        let climb_m = step_height_m + self.cone * ends_m[0].xz().distance(ends_m[1].xz());
        let ([least_m, greatest_m], margin_m) =
            (box_around(ends_m), DVec3::new(2.0 * radius_m, climb_m, 2.0 * radius_m));
        let bounds_m = [least_m - margin_m, greatest_m + margin_m + DVec3::Y * height_m];
        let (middle_m, half_m) = (bounds_m[0].midpoint(bounds_m[1]), 0.5 * (bounds_m[1] - bounds_m[0]));
        self.facets.clear();
        self.owners.clear();
        around.bases_near(frame.state.to_world(middle_m), half_m.length(), &mut |base| {
            if base.is_sound() && self.owners.len() < usize::from(u16::MAX) {
                self.add(&base, frame, bounds_m);
            }
        });
    }

    fn add(&mut self, base: &Base, frame: &Frame, bounds_m: [DVec3; 2]) {
        let is_base = frame.base == Some(base.id);
        let is_same = base.state == frame.state;
        let landing = if is_base { *frame } else { Frame::landing_on(base) };
        // No rounding may come between a character and its own deck.
        let frame_from_body = (!is_same).then(|| {
            let turn = frame.state.world_from_body.inverse() * base.state.world_from_body;
            DAffine3::from_rotation_translation(turn, frame.state.to_body(base.state.position_m))
        });
        let sought_m = frame_from_body.map_or(bounds_m, |it| {
            let body_from_frame = it.matrix3.transpose();
            let middle_m = body_from_frame * (bounds_m[0].midpoint(bounds_m[1]) - it.translation);
            let half_m = body_from_frame.abs() * (0.5 * (bounds_m[1] - bounds_m[0]));
            [middle_m - half_m, middle_m + half_m]
        });
        let up = if is_base || is_same { DVec3::Y } else { frame.turn_in(landing.up()) };
        let can_bear = is_base || !landing.is_tilted_past(self.settings.capsize_rad());
        let (least_up, count) = ((1.0 + self.cone * self.cone).sqrt().recip(), self.facets.len());
        base.triangles_in(sought_m, |corners_m| {
            let corners_m @ [a, b, c] =
                frame_from_body.map_or(corners_m, |it| corners_m.map(|at| it.transform_point3(at)));
            let own_m = [a.min(b).min(c), a.max(b).max(c)];
            let is_inside = own_m[0].cmple(bounds_m[1]).all() && own_m[1].cmpge(bounds_m[0]).all();
            let Some(normal) = (b - a).cross(c - a).try_normalize().filter(|_| is_inside) else { return };
            let normal = normal * normal.y.signum();
            let is_floor = can_bear && normal.dot(up) >= least_up && normal.y > 0.2;
            self.facets.push(Facet { corners_m, normal, bounds_m: own_m, is_floor, owner: self.owners.len() as u16 });
        });
        if self.facets.len() > count {
            let here_m = frame.state.to_world(bounds_m[0].midpoint(bounds_m[1]));
            let velocity_m_s = frame.turn_in(base.state.velocity_at(here_m) - frame.state.velocity_at(here_m));
            self.owners.push(Owner { frame: landing, is_own: is_base || is_same, can_bear, velocity_m_s });
        }
    }

    pub(super) fn owner(&self, index: u16) -> Owner {
        self.owners[usize::from(index)]
    }

    /// Where the foot would rest, from a step above these feet to `drop_m` below them.
    pub fn floor(&self, feet_m: DVec3, drop_m: f64) -> Option<Floor> {
        let (foot_m, highest_m) = (FOOT * self.settings.radius_m, feet_m.y + self.settings.step_height_m);
        let (mut best, mut best_m) = (None, f64::NEG_INFINITY);
        for facet in self.facets.iter().filter(|it| it.is_floor && it.is_within(feet_m, foot_m)) {
            let nearest_m = facet.nearest_in_plan(feet_m.xz());
            let (away_m, top_m) = (nearest_m.distance(feet_m.xz()), facet.height_m(nearest_m));
            let height_m = top_m - self.cone * away_m;
            let rank_m = height_m + if self.owner(facet.owner).is_own { LOYALTY_M } else { 0.0 };
            if away_m <= foot_m && top_m <= highest_m && height_m >= feet_m.y - drop_m && rank_m > best_m {
                (best, best_m) = (Some(Floor { height_m, owner: facet.owner, is_groove: false }), rank_m);
            }
        }
        let groove =
            self.groove(feet_m).filter(|groove| (feet_m.y - drop_m - SLOP_M..=highest_m).contains(&groove.height_m));
        groove.filter(|groove| groove.height_m > best_m).or(best)
    }

    /// Where steep faces on either side would hold the character up.
    fn groove(&self, feet_m: DVec3) -> Option<Floor> {
        /// A face that leans up by less than this is a wall, and a groove needs one that is not.
        const SLOPING: f64 = 0.05;
        const MOST_FACES: usize = 8;
        let CharacterSettings { radius_m, height_m, step_height_m, .. } = *self.settings;
        let foot_m = FOOT * radius_m;
        let steep = self.facets.iter().filter(|facet| !facet.is_floor && facet.is_within(feet_m, radius_m + foot_m));
        let is_under_body = |facet: &Facet| facet.bounds_m[0].y < feet_m.y + step_height_m + radius_m;
        if !steep.clone().any(|facet| facet.normal.y > SLOPING && is_under_body(facet)) {
            return None;
        }
        let axis =
            Segment::new(feet_m + DVec3::Y * (step_height_m + radius_m), feet_m + DVec3::Y * (height_m - radius_m));
        let mut faces = SmallVec::<[Overlap; MOST_FACES]>::new();
        for facet in steep.filter(|facet| self.owner(facet.owner).can_bear) {
            // Faces that are a little way off count too, as overlaps of negative depth.
            let body = facet.overlap_of_body(&axis, radius_m + foot_m, feet_m).filter(|&(_, depth_m)| depth_m > 0.0);
            let body = body.map(|(normal, depth_m)| (normal, depth_m - foot_m));
            let toes = facet.overlap_of_toes_within(feet_m, foot_m, step_height_m);
            let is_on_face = |&(normal, _): &(DVec3, f64)| normal.dot(facet.normal).abs() > SAME_DIRECTION;
            for (normal, depth_m) in body.filter(is_on_face).into_iter().chain(toes) {
                match faces.iter().position(|face| face.normal.dot(normal) > SAME_DIRECTION) {
                    Some(index) if faces[index].depth_m < depth_m => {
                        faces[index] = Overlap { normal, depth_m, owner: facet.owner }
                    }
                    None if faces.len() < MOST_FACES => faces.push(Overlap { normal, depth_m, owner: facet.owner }),
                    _ => {}
                }
            }
        }
        let (rise_m, owner) = rise_to_rest_m(&faces, foot_m, self.cone)?;
        Some(Floor { height_m: feet_m.y + rise_m, owner, is_groove: true })
    }

    /// Whether the body touches nothing.
    pub fn is_clear(&self, feet_m: DVec3) -> bool {
        self.deepest(feet_m, feet_m.y, false).is_none()
    }

    /// The deepest overlap of the body, or of toes at the height `toes_m` with a slope too steep to stand on.
    pub(super) fn deepest(&self, feet_m: DVec3, toes_m: f64, only_own: bool) -> Option<Overlap> {
        let CharacterSettings { radius_m, height_m, step_height_m, .. } = *self.settings;
        let axis =
            Segment::new(feet_m + DVec3::Y * (step_height_m + radius_m), feet_m + DVec3::Y * (height_m - radius_m));
        let mut deepest: Option<Overlap> = None;
        for facet in self.facets.iter().filter(|it| it.is_within(feet_m, radius_m)) {
            if only_own && !self.owner(facet.owner).is_own {
                continue;
            }
            let toes = facet.overlap_of_toes(feet_m.with_y(toes_m), step_height_m);
            for (normal, depth_m) in toes.into_iter().chain(facet.overlap_of_body(&axis, radius_m, feet_m)) {
                if depth_m > deepest.map_or(SLOP_M, |it| it.depth_m) {
                    deepest = Some(Overlap { normal, depth_m, owner: facet.owner });
                }
            }
        }
        deepest
    }
}

impl Facet {
    /// Seen from above.
    fn is_within(&self, point_m: DVec3, radius_m: f64) -> bool {
        let [least_m, greatest_m] = self.bounds_m.map(|it| it.xz());
        (least_m - point_m.xz()).max(point_m.xz() - greatest_m).max_element() <= radius_m
    }

    fn height_m(&self, position_m: DVec2) -> f64 {
        self.corners_m[0].y - self.normal.xz().dot(position_m - self.corners_m[0].xz()) / self.normal.y
    }

    fn edges_in_plan(&self) -> [[DVec2; 2]; 3] {
        let [a, b, c] = self.corners_m.map(|it| it.xz());
        [[a, b], [b, c], [c, a]]
    }

    fn covers(&self, position_m: DVec2) -> bool {
        let sides = self.edges_in_plan().map(|[from, to]| (to - from).perp_dot(position_m - from));
        self.normal.y > 0.01 && (sides.iter().all(|&it| it >= 0.0) || sides.iter().all(|&it| it <= 0.0))
    }

    fn nearest_in_plan(&self, position_m: DVec2) -> DVec2 {
        if self.covers(position_m) {
            return position_m;
        }
        let [a, b, c] = self.edges_in_plan().map(|[from, to]| {
            from.lerp(to, ((position_m - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
        });
        let nearer =
            |a: DVec2, b: DVec2| if a.distance_squared(position_m) <= b.distance_squared(position_m) { a } else { b };
        nearer(nearer(a, b), c)
    }

    fn overlap_of_toes(&self, toes_m: DVec3, step_height_m: f64) -> Option<(DVec3, f64)> {
        let is_over = !self.is_floor && self.bounds_m[1].y > toes_m.y && self.covers(toes_m.xz());
        let under_m = is_over.then(|| self.height_m(toes_m.xz()) - toes_m.y)?;
        (under_m <= step_height_m).then_some((self.normal, under_m * self.normal.y))
    }

    /// How far toes are behind its plane, if it passes within `reach_m` of them at about their height.
    fn overlap_of_toes_within(&self, toes_m: DVec3, reach_m: f64, step_height_m: f64) -> Option<(DVec3, f64)> {
        let nearest_m = self.nearest_in_plan(toes_m.xz());
        let is_near = self.normal.y > 0.01
            && nearest_m.distance(toes_m.xz()) <= reach_m
            && (self.height_m(nearest_m) - toes_m.y).abs() <= step_height_m;
        is_near.then(|| (self.normal, self.normal.dot(self.corners_m[0] - toes_m)))
    }

    fn overlap_of_body(&self, axis: &Segment, radius_m: f64, feet_m: DVec3) -> Option<(DVec3, f64)> {
        let [a, b, c] = self.corners_m;
        let [low_m, high_m] = [axis.a, axis.b].map(|end_m| self.normal.dot(end_m - a));
        let is_level_with = self.bounds_m[1].y > axis.a.y - radius_m && self.bounds_m[0].y < axis.b.y + radius_m;
        if !is_level_with || low_m >= radius_m || high_m <= -radius_m {
            return None;
        }
        // A frame's change of tilt can swing the body right through a wall. The feet are then on the right side of it.
        let feet_side = self.normal * self.normal.dot(feet_m - a).signum();
        if low_m < 0.0 && high_m > 0.0 && self.covers(feet_m.xz()) {
            return Some((feet_side, radius_m + if feet_side.y < 0.0 { high_m } else { -low_m }));
        }
        let triangle = Triangle::new(a, b, c);
        let from_face = [axis.a, axis.b].map(|end_m| end_m - triangle.project_local_point(end_m, false).point);
        let from_edges = triangle.edges().map(|edge| {
            let (on_axis, on_edge) = closest_on_segments((&axis.a, &axis.b), (&edge.a, &edge.b));
            axis.point_at(&on_axis) - edge.point_at(&on_edge)
        });
        let gap_m =
            from_face.into_iter().chain(from_edges).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some((gap_m.try_normalize().unwrap_or(feet_side), radius_m - gap_m.length()))
    }
}
