//! A third-person camera.

use glam::{DVec2, DVec3};

use super::state::wrapped;
use super::stride::level;
use super::{Character, Surroundings, WaterAt};
use crate::{BodyId, Camera, Ray, WaterSample};

/// The room (m) that is kept round the lens, and between it and the sea.
const CLEARANCE_M: f64 = 0.25;
const FREEBOARD_M: f64 = 0.45;
/// How fast the arm grows again. It shrinks at once.
const SPRING_PER_S: f64 = 3.0;

/// A camera on an arm behind a character. It turns with the ship's heading but never rolls or pitches with it, draws in
/// before anything solid, and stays above the sea.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringArm {
    /// The bearing that it looks along.
    pub bearing_rad: f64,
    /// Upward is positive. It is kept within 80° of level.
    pub pitch_rad: f64,
    /// With nothing in the way: 4.5 m.
    pub length_m: f64,
    /// Of its pivot above the character's feet: 1.6 m.
    pub height_m: f64,
    /// Of its pivot to the right, to look over a shoulder: none.
    pub offset_m: f64,
    /// How much of its length there is room for.
    share: f64,
    /// The base, and its heading, when last seen.
    heading: Option<(BodyId, DVec2)>,
}

impl Default for SpringArm {
    fn default() -> Self {
        Self {
            bearing_rad: 0.0,
            pitch_rad: -0.25,
            length_m: 4.5,
            height_m: 1.6,
            offset_m: 0.0,
            share: 1.0,
            heading: None,
        }
    }
}

impl SpringArm {
    /// The way that it looks.
    pub fn direction(&self) -> DVec3 {
        level(DVec2::from_angle(self.bearing_rad)) * self.pitch_rad.cos() + DVec3::Y * self.pitch_rad.sin()
    }

    /// The camera `seconds` after the last one, for a character and surroundings as they are drawn.
    pub fn follow(&mut self, character: &Character, around: &dyn Surroundings, seconds: f64) -> Camera {
        let heading = character.base().map(|id| (id, character.frame.heading()));
        if let Some(((_, before), (_, now))) = self.heading.zip(heading).filter(|(before, now)| before.0 == now.0) {
            self.bearing_rad = wrapped(self.bearing_rad + before.angle_to(now));
        }
        (self.heading, self.pitch_rad) = (heading, self.pitch_rad.clamp(-1.4, 1.4));

        // The head is known to be clear, wherever the deck has tilted it to.
        let head_m = character.frame.state.to_world(character.position_m + DVec3::Y * 0.85 * self.height_m);
        let right = level(DVec2::from_angle(self.bearing_rad).perp());
        let pivot_m = character.world_position_m() + DVec3::Y * self.height_m + right * self.offset_m;
        let pivot_m = head_m.lerp(pivot_m, room(around, head_m, pivot_m));
        let above = |water: Option<WaterSample>, point_m: DVec3| {
            water.map_or(point_m, |water| point_m.with_y(point_m.y.max(water.height_m + FREEBOARD_M)))
        };
        let afloat = |point_m: DVec3| above(WaterAt::point(around, point_m).surface(), point_m);
        let far_m = pivot_m - self.direction() * self.length_m;
        // From inside a hull the arm meets a wall before it meets the sea.
        let far_m = match WaterAt::point(around, head_m) {
            WaterAt::Sea(_) => afloat(far_m),
            inboard => above(inboard.surface(), far_m),
        };
        let eased = 1.0 - (1.0 - self.share) * (-SPRING_PER_S * seconds.max(0.0)).exp();
        self.share = eased.min(room(around, pivot_m, far_m));
        let position_m = afloat(pivot_m.lerp(far_m, self.share));
        Camera::new(position_m, position_m + self.direction())
    }
}

/// The share of the way from one point to another that a lens can go. Five rays spread out to its clearance.
fn room(around: &dyn Surroundings, from_m: DVec3, to_m: DVec3) -> f64 {
    let Some(way) = (to_m - from_m).try_normalize() else { return 1.0 };
    let (length_m, right) = (from_m.distance(to_m), way.cross(DVec3::Y).normalize_or(DVec3::X));
    let spread = [DVec3::ZERO, right, -right, right.cross(way), way.cross(right)];
    let rays = spread.map(|aside| Ray::between(from_m, to_m + (way + aside) * CLEARANCE_M));
    let hits = rays.into_iter().filter_map(|ray| around.cast_at_solids(ray));
    hits.map(|hit| (hit.distance_m - CLEARANCE_M) / length_m).fold(1.0, f64::min).max(0.0)
}
