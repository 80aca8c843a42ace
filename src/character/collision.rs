//! Gathers the triangles around a character into its own frame, and finds what its body penetrates.
//!
//! The broad phase runs once for a move. All the floor finding and depenetration of that move then run against this
//! small cache, in which the character's base stands still.
//!
//! The character's shape has three parts:
//!
//! - The **body** is a floating capsule. It begins a step's height above the feet, so it passes over any step.
//! - The **foot** is a short cone that finds the floor. It is described in `floor.rs`.
//! - The **toes** are the single point at the feet. They collide with slopes that are too steep to stand on, which
//!   would otherwise reach in under the capsule.

use glam::{DAffine3, DVec3, Vec3Swizzles};
use parry3d_f64::shape::Segment;
use smallvec::SmallVec;

use super::facet::{Facet, Penetration};
use super::frame::MovementFrame;
use super::math::boxes_overlap;
use super::{Base, CharacterSettings, Surroundings};
use crate::hull::box_around;

/// A penetration that is no deeper than this counts as touching, and is left alone.
pub(super) const CONTACT_SLOP_M: f64 = 1e-3;

/// A floor's normal must point at least this far up in the character's frame, even if the floor belongs to a body that
/// is tilted quite differently. A triangle's height at a position is found by dividing by this part of its normal.
const MIN_FLOOR_NORMAL_Y: f64 = 0.2;

/// A body that has triangles in the cache.
#[derive(Clone, Copy)]
pub(super) struct NearbyBody {
    /// The frame that the character would take on landing on this body.
    pub frame: MovementFrame,
    /// Whether the body stands still in the character's frame. The character's own base does, and so does all the
    /// ground for a character in the world's frame.
    pub is_static: bool,
    /// Whether the body is upright enough to be stood on.
    pub can_be_base: bool,
    /// The velocity of the body's surface near the character, relative to the character's frame and on its axes.
    pub velocity_m_s: DVec3,
}

/// The bodies that a penetration query tests.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyFilter {
    All,
    /// Only the bodies that stand still in the character's frame.
    StaticOnly,
}

/// The triangles near one character, in that character's frame.
pub(crate) struct CollisionCache<'a> {
    pub(super) settings: &'a CharacterSettings,
    /// These are stored inline, so that an ordinary step does not allocate.
    pub(super) facets: SmallVec<[Facet; 96]>,
    bodies: SmallVec<[NearbyBody; 4]>,
    /// The rise over the run of the steepest floor that can be walked on.
    pub(super) max_slope: f64,
}

impl<'a> CollisionCache<'a> {
    /// Makes an empty cache for a character with these settings.
    pub fn new(settings: &'a CharacterSettings) -> Self {
        Self { settings, facets: SmallVec::new(), bodies: SmallVec::new(), max_slope: settings.steepest_rad.tan() }
    }

    /// Refills the cache with every triangle that the character could touch as its feet move between two points.
    pub fn gather(&mut self, surroundings: &dyn Surroundings, frame: &MovementFrame, path_m: [DVec3; 2]) {
        let bounds_m = self.swept_bounds_m(path_m);
        let (centre_m, half_size_m) = centre_and_half_size_m(bounds_m);
        self.facets.clear();
        self.bodies.clear();
        surroundings.bases_near(frame.state.to_world(centre_m), half_size_m.length(), &mut |base| {
            if base.is_valid() && self.bodies.len() < usize::from(u16::MAX) {
                self.add_base(&base, frame, bounds_m);
            }
        });
    }

    /// The box that holds the character all along a path. It leaves room for a push of one radius to the side, and for
    /// going up or down a step and the steepest slope.
    fn swept_bounds_m(&self, path_m: [DVec3; 2]) -> [DVec3; 2] {
        let CharacterSettings { radius_m, height_m, step_height_m, .. } = *self.settings;
        let [start_m, end_m] = path_m;
        let max_climb_m = step_height_m + self.max_slope * start_m.xz().distance(end_m.xz());
        let margin_m = DVec3::new(2.0 * radius_m, max_climb_m, 2.0 * radius_m);
        let [min_m, max_m] = box_around(path_m);
        [min_m - margin_m, max_m + margin_m + DVec3::Y * height_m]
    }

    /// Adds those of a base's triangles that overlap `bounds_m`, which is a box in the character's frame.
    fn add_base(&mut self, base: &Base, frame: &MovementFrame, bounds_m: [DVec3; 2]) {
        let is_own_base = frame.base == Some(base.id);
        let is_static = is_own_base || base.state == frame.state;
        let landing_frame = if is_own_base { *frame } else { MovementFrame::landing_on(base) };
        let can_be_base = is_own_base || !landing_frame.is_tilted_past(self.settings.capsize_rad());

        // A slope is judged against the up of the body that it belongs to. For a slope s, cos(atan s) = 1 / √(1 + s²).
        let body_up = if is_static { DVec3::Y } else { frame.turn_in(landing_frame.up()) };
        let min_floor_cosine = (1.0 + self.max_slope * self.max_slope).sqrt().recip();

        let frame_from_body = frame_from_body(frame, base);
        let bounds_in_body_m = match &frame_from_body {
            Some(frame_from_body) => bounds_in_body_m(bounds_m, frame_from_body),
            None => bounds_m,
        };
        let body = self.bodies.len() as u16;
        let facets_before = self.facets.len();
        base.triangles_in(bounds_in_body_m, |corners_m| {
            let corners_m = match &frame_from_body {
                Some(frame_from_body) => corners_m.map(|corner_m| frame_from_body.transform_point3(corner_m)),
                None => corners_m,
            };
            let [a, b, c] = corners_m;
            let facet_bounds_m = [a.min(b).min(c), a.max(b).max(c)];
            if !boxes_overlap(facet_bounds_m, bounds_m) {
                return;
            }
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
            let normal = normal * normal.y.signum();
            let is_floor = can_be_base && normal.dot(body_up) >= min_floor_cosine && normal.y > MIN_FLOOR_NORMAL_Y;
            self.facets.push(Facet { corners_m, normal, bounds_m: facet_bounds_m, is_floor, body });
        });

        if self.facets.len() > facets_before {
            let (centre_m, _) = centre_and_half_size_m(bounds_m);
            let world_centre_m = frame.state.to_world(centre_m);
            let relative_m_s = base.state.velocity_at(world_centre_m) - frame.state.velocity_at(world_centre_m);
            let velocity_m_s = frame.turn_in(relative_m_s);
            self.bodies.push(NearbyBody { frame: landing_frame, is_static, can_be_base, velocity_m_s });
        }
    }

    /// The body that a facet, a floor or a penetration refers to.
    pub(super) fn body(&self, index: u16) -> NearbyBody {
        self.bodies[usize::from(index)]
    }

    /// The segment between the centres of the capsule's two ends.
    pub(super) fn capsule_axis(&self, feet_m: DVec3) -> Segment {
        let CharacterSettings { radius_m, height_m, step_height_m, .. } = *self.settings;
        Segment::new(feet_m + DVec3::Y * (step_height_m + radius_m), feet_m + DVec3::Y * (height_m - radius_m))
    }

    /// Whether a character with its feet here would penetrate nothing.
    pub fn is_clear(&self, feet_m: DVec3) -> bool {
        self.deepest_penetration(feet_m, feet_m.y, BodyFilter::All).is_none()
    }

    /// The deepest penetration of the capsule, or of the toes at the height `toe_height_m`.
    pub(super) fn deepest_penetration(
        &self,
        feet_m: DVec3,
        toe_height_m: f64,
        filter: BodyFilter,
    ) -> Option<Penetration> {
        let CharacterSettings { radius_m, step_height_m, .. } = *self.settings;
        let axis = self.capsule_axis(feet_m);
        let mut deepest: Option<Penetration> = None;
        for facet in self.facets.iter().filter(|facet| facet.is_near_in_plan(feet_m, radius_m)) {
            if filter == BodyFilter::StaticOnly && !self.body(facet.body).is_static {
                continue;
            }
            let of_toes = facet.toe_penetration(feet_m.with_y(toe_height_m), step_height_m);
            let of_capsule = facet.capsule_penetration(&axis, radius_m, feet_m);
            for penetration in of_toes.into_iter().chain(of_capsule) {
                if penetration.depth_m > deepest.map_or(CONTACT_SLOP_M, |deepest| deepest.depth_m) {
                    deepest = Some(penetration);
                }
            }
        }
        deepest
    }
}

/// The transform from a base's axes to the character's frame, or `None` if the two coincide.
///
/// Skipping the transform in that case keeps all rounding error from coming between a character and its own deck.
fn frame_from_body(frame: &MovementFrame, base: &Base) -> Option<DAffine3> {
    if base.state == frame.state {
        return None;
    }
    let rotation = frame.state.world_from_body.inverse() * base.state.world_from_body;
    Some(DAffine3::from_rotation_translation(rotation, frame.state.to_body(base.state.position_m)))
}

/// The smallest box on a body's axes that holds a box of the character's frame.
fn bounds_in_body_m(bounds_m: [DVec3; 2], frame_from_body: &DAffine3) -> [DVec3; 2] {
    let (centre_m, half_size_m) = centre_and_half_size_m(bounds_m);
    let body_from_frame = frame_from_body.matrix3.transpose();
    let centre_m = body_from_frame * (centre_m - frame_from_body.translation);
    let half_size_m = body_from_frame.abs() * half_size_m;
    [centre_m - half_size_m, centre_m + half_size_m]
}

fn centre_and_half_size_m(bounds_m: [DVec3; 2]) -> (DVec3, DVec3) {
    let [min_m, max_m] = bounds_m;
    (min_m.midpoint(max_m), 0.5 * (max_m - min_m))
}
