//! Floor finding: the height at which a character's foot rests.
//!
//! The foot is a short cone with its tip downward, and with sides as steep as the steepest walkable floor. On a floor,
//! only the tip touches. At a stair, the side of the cone rides up over the edge. A step up or down is therefore a
//! short ramp, and needs no special move.
//!
//! A point of a floor at height `h`, and at a distance `r` in plan from the tip, holds the tip at h − slope × r.

use glam::{DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::CharacterSettings;
use super::collision::{CONTACT_SLOP_M, CollisionCache};
use super::facet::{Facet, Penetration};
use super::groove::highest_resting_place;

/// The radius of the foot's cone, as a share of the capsule's radius. It is a tuned value.
const FOOT_RADIUS_SHARE: f64 = 0.7;

/// Another body's floor must be this much higher than the base's own to be chosen. This hysteresis keeps a character
/// from changing base on every step where two decks are level with each other.
const BASE_HYSTERESIS_M: f64 = 0.02;

/// Two unit vectors whose dot product is over this point the same way. They are less than 1° apart.
const SAME_DIRECTION_COSINE: f64 = 0.9999;

/// A face whose normal points up by less than this is a wall. A groove needs at least one face that is not a wall.
const MIN_SLOPE_NORMAL_Y: f64 = 0.05;

/// The most planes that are tested for a groove. Every triple of them is tried, so the number must be small.
const MAX_GROOVE_FACES: usize = 8;

/// The distinct planes that may form a groove.
type GrooveFaces = SmallVec<[Penetration; MAX_GROOVE_FACES]>;

/// The result of floor finding.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    /// The height at which the feet rest, in the character's frame.
    pub height_m: f64,
    /// The body that the floor belongs to, as an index into the collision cache.
    pub(super) body: u16,
    /// Whether the floor is a crease or a corner between faces that are each too steep to stand on.
    pub(super) is_groove: bool,
}

impl CollisionCache<'_> {
    /// Finds the highest floor between a step's height above the feet and `max_drop_m` below them.
    pub fn floor(&self, feet_m: DVec3, max_drop_m: f64) -> Option<Floor> {
        let foot_radius_m = FOOT_RADIUS_SHARE * self.settings.radius_m;
        let min_height_m = feet_m.y - max_drop_m;
        let max_height_m = feet_m.y + self.settings.step_height_m;

        let mut best = None;
        let mut best_score_m = f64::NEG_INFINITY;
        for facet in self.facets.iter().filter(|facet| facet.is_floor && facet.is_near_in_plan(feet_m, foot_radius_m)) {
            let contact_m = facet.closest_in_plan(feet_m.xz());
            let distance_m = contact_m.distance(feet_m.xz());
            let contact_height_m = facet.height_at_m(contact_m);
            let height_m = contact_height_m - self.max_slope * distance_m;
            let is_in_reach =
                distance_m <= foot_radius_m && contact_height_m <= max_height_m && height_m >= min_height_m;
            let score_m = height_m + if self.body(facet.body).is_static { BASE_HYSTERESIS_M } else { 0.0 };
            if is_in_reach && score_m > best_score_m {
                best = Some(Floor { height_m, body: facet.body, is_groove: false });
                best_score_m = score_m;
            }
        }

        if let Some(groove) = self.find_groove(feet_m)
            && (min_height_m - CONTACT_SLOP_M..=max_height_m).contains(&groove.height_m)
            && groove.height_m > best_score_m
        {
            return Some(groove);
        }
        best
    }

    /// Finds the height at which steep faces on opposite sides would hold the character up.
    fn find_groove(&self, feet_m: DVec3) -> Option<Floor> {
        let CharacterSettings { radius_m, step_height_m, .. } = *self.settings;
        let reach_m = FOOT_RADIUS_SHARE * radius_m;
        let steep_facets =
            self.facets.iter().filter(|facet| !facet.is_floor && facet.is_near_in_plan(feet_m, radius_m + reach_m));
        let is_slope_under_capsule = |facet: &Facet| {
            facet.normal.y > MIN_SLOPE_NORMAL_Y && facet.bottom_m() < feet_m.y + step_height_m + radius_m
        };
        if !steep_facets.clone().any(is_slope_under_capsule) {
            return None;
        }

        let axis = self.capsule_axis(feet_m);
        let mut faces = GrooveFaces::new();
        for facet in steep_facets.filter(|facet| self.body(facet.body).can_be_base) {
            // The capsule is inflated by the reach, so that a face a little way off counts too, with a negative depth.
            // A contact with an edge or a corner of the triangle is left out, since it does not lie in a plane.
            if let Some(inflated) = facet.capsule_penetration(&axis, radius_m + reach_m, feet_m)
                && inflated.depth_m > 0.0
                && inflated.normal.dot(facet.normal).abs() > SAME_DIRECTION_COSINE
            {
                add_face(&mut faces, Penetration { depth_m: inflated.depth_m - reach_m, ..inflated });
            }
            if let Some(of_toes) = facet.toe_penetration_within(feet_m, reach_m, step_height_m) {
                add_face(&mut faces, of_toes);
            }
        }
        let place = highest_resting_place(&faces, reach_m, self.max_slope)?;
        Some(Floor { height_m: feet_m.y + place.rise_m, body: place.body, is_groove: true })
    }
}

/// Adds a face if there is room. Of several parallel faces, only the deepest is kept.
fn add_face(faces: &mut GrooveFaces, new: Penetration) {
    if let Some(parallel) = faces.iter_mut().find(|face| face.normal.dot(new.normal) > SAME_DIRECTION_COSINE) {
        if parallel.depth_m < new.depth_m {
            *parallel = new;
        }
    } else if faces.len() < MAX_GROOVE_FACES {
        faces.push(new);
    }
}
