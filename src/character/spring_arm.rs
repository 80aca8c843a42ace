//! A third-person camera on a spring arm.
//!
//! The arm reaches back from a pivot above the character. Rays find how much of the arm is free of solids. The arm
//! shortens to that length at once, and grows back exponentially.

use glam::{DVec2, DVec3};

use super::math::{horizontal, wrap_angle};
use super::{Character, Surroundings, WaterAt};
use crate::{BodyId, Camera, Ray, WaterSample};

/// The space that is kept between the camera and any solid.
const SOLID_CLEARANCE_M: f64 = 0.25;

/// The height that is kept between the camera and the water.
const WATER_CLEARANCE_M: f64 = 0.45;

/// The rate at which a shortened arm grows back. It is a tuned value.
const RECOVERY_PER_S: f64 = 3.0;

/// The pitch stays within about 80° of level, so that the camera never looks straight up or down.
const MAX_PITCH_RAD: f64 = 1.4;

/// The height of a point that is taken to be inside the character's head, as a share of the pivot's height.
const HEAD_HEIGHT_SHARE: f64 = 0.85;

/// A third-person camera on an arm behind a character.
///
/// The camera turns with the ship's heading, but never rolls or pitches with the ship. It moves in ahead of any solid,
/// and stays above the water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "camera boom", alias = "third-person camera")]
pub struct SpringArm {
    /// The bearing that the camera looks along.
    pub bearing_rad: f64,
    /// The camera's pitch, which is positive upward. It is kept within 80° of level.
    pub pitch_rad: f64,
    /// The arm's length with nothing in the way. The default is 4.5 m.
    pub length_m: f64,
    /// The height of the pivot above the character's feet. The default is 1.6 m.
    pub height_m: f64,
    /// The offset of the pivot to the right, for a view over the shoulder. The default is zero.
    pub offset_m: f64,
    /// The arm's current length, as a share of its full length.
    extension: f64,
    /// The character's base in the previous frame, with that base's heading.
    last_heading: Option<(BodyId, DVec2)>,
}

impl Default for SpringArm {
    fn default() -> Self {
        Self {
            bearing_rad: 0.0,
            pitch_rad: -0.25,
            length_m: 4.5,
            height_m: 1.6,
            offset_m: 0.0,
            extension: 1.0,
            last_heading: None,
        }
    }
}

impl SpringArm {
    /// The unit direction that the camera looks along, in the world.
    pub fn direction(&self) -> DVec3 {
        horizontal(DVec2::from_angle(self.bearing_rad)) * self.pitch_rad.cos() + DVec3::Y * self.pitch_rad.sin()
    }

    /// Updates the arm for a frame that lasts `seconds`, and returns the camera.
    ///
    /// Pass the character and the surroundings as they are drawn, which is usually between two ticks.
    pub fn follow(&mut self, character: &Character, surroundings: &dyn Surroundings, seconds: f64) -> Camera {
        self.turn_with_base(character);
        self.pitch_rad = self.pitch_rad.clamp(-MAX_PITCH_RAD, MAX_PITCH_RAD);

        // The head tilts with the deck, and is known to be clear of solids. The pivot stays upright in the world, so it
        // may be inside a wall, and is drawn back toward the head.
        let head_m =
            character.frame.state.to_world(character.position_m + DVec3::Y * HEAD_HEIGHT_SHARE * self.height_m);
        let right = horizontal(DVec2::from_angle(self.bearing_rad).perp());
        let ideal_pivot_m = character.world_position_m() + DVec3::Y * self.height_m + right * self.offset_m;
        let pivot_m = head_m.lerp(ideal_pivot_m, clear_share(surroundings, head_m, ideal_pivot_m));

        let ideal_end_m = pivot_m - self.direction() * self.length_m;
        let water_at_end = match WaterAt::point(surroundings, head_m) {
            WaterAt::Sea(_) => WaterAt::point(surroundings, ideal_end_m),
            // From inside a hull, the arm meets a wall before it meets the sea.
            inside_hull => inside_hull,
        };
        let end_m = raise_above(water_at_end.surface(), ideal_end_m);

        let recovered = 1.0 - (1.0 - self.extension) * (-RECOVERY_PER_S * seconds.max(0.0)).exp();
        self.extension = recovered.min(clear_share(surroundings, pivot_m, end_m));
        let on_arm_m = pivot_m.lerp(end_m, self.extension);
        let position_m = raise_above(WaterAt::point(surroundings, on_arm_m).surface(), on_arm_m);
        Camera::new(position_m, position_m + self.direction())
    }

    /// Turns the camera by as much as the character's base has turned since the previous frame.
    fn turn_with_base(&mut self, character: &Character) {
        let heading = character.frame.heading();
        if let Some((last_base, last_heading)) = self.last_heading
            && character.base() == Some(last_base)
        {
            self.bearing_rad = wrap_angle(self.bearing_rad + last_heading.angle_to(heading));
        }
        self.last_heading = character.base().map(|base| (base, heading));
    }
}

/// Raises a point, if need be, to keep it clear of the water.
fn raise_above(water: Option<WaterSample>, point_m: DVec3) -> DVec3 {
    match water {
        Some(water) => point_m.with_y(point_m.y.max(water.height_m + WATER_CLEARANCE_M)),
        None => point_m,
    }
}

/// The share of the way from one point to another that the camera can travel before it comes too near a solid.
///
/// Five rays stand in for a sphere sweep. One goes straight, and four spread out to the clearance at the far end.
fn clear_share(surroundings: &dyn Surroundings, from_m: DVec3, to_m: DVec3) -> f64 {
    let Some(forward) = (to_m - from_m).try_normalize() else { return 1.0 };
    let length_m = from_m.distance(to_m);
    let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
    let mut share: f64 = 1.0;
    for spread in [DVec3::ZERO, right, -right, right.cross(forward), forward.cross(right)] {
        let ray = Ray::between(from_m, to_m + (forward + spread) * SOLID_CLEARANCE_M);
        if let Some(hit) = surroundings.cast_at_solids(ray) {
            share = share.min((hit.distance_m - SOLID_CLEARANCE_M) / length_m);
        }
    }
    share.max(0.0)
}
