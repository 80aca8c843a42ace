//! The chase camera, which stays astern of a ship and swings after it as it turns. Its numbers are tuned values.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::{BodyState, Camera, Ship, Water};

/// It starts this far astern of and above its target, in ship lengths.
const OFFSET_LENGTHS: DVec2 = DVec2::new(1.9, 0.5);
/// It looks at a point this many lengths above the ship, or half-way up to the highest sail.
const TARGET_LENGTHS: f64 = 0.15;
/// The time constants with which it follows the ship's turns and its rise and fall.
const SWING_S: f64 = 0.6;
const HEAVE_S: f64 = 0.4;
/// It stays this far above the waves while the ship is on the surface.
const CLEARANCE_M: f64 = 0.7;

/// Moves the camera after a ship, and returns the bearing that it has swung to. With no last bearing it starts afresh.
pub fn follow(
    camera: &mut Camera,
    ship: &Ship,
    state: &BodyState,
    water: &Water,
    last_bearing_rad: Option<f64>,
    elapsed_s: f64,
) -> f64 {
    let length_m = ship.hull().size_m().x;
    let sails_m = ship.settings().sails.iter().map(|sail| 0.7 * sail.position_m.y);
    let height_m = sails_m.fold(TARGET_LENGTHS * length_m, f64::max);
    let mut target_m = state.position_m + DVec3::Y * height_m;
    let bow_rad = (state.world_from_body * DVec3::X).xz().to_angle();

    let (bearing_rad, offset_m) = if let Some(last_rad) = last_bearing_rad {
        let error_rad = DVec2::from_angle(last_rad).angle_to(DVec2::from_angle(bow_rad));
        let swing_rad = error_rad * (1.0 - (-elapsed_s / SWING_S).exp());
        target_m.y += (camera.target_m.y - target_m.y) * (-elapsed_s / HEAVE_S).exp();
        (last_rad + swing_rad, DQuat::from_rotation_y(-swing_rad) * (camera.position_m - camera.target_m))
    } else {
        let astern_m = DVec3::new(-OFFSET_LENGTHS.x, OFFSET_LENGTHS.y, 0.0) * length_m;
        (bow_rad, DQuat::from_rotation_y(-bow_rad) * astern_m)
    };
    camera.target_m = target_m;
    camera.position_m = target_m + offset_m;
    if target_m.y > water.height_m(target_m.xz()) && offset_m.y > 0.0 {
        camera.position_m.y = camera.position_m.y.max(water.height_m(camera.position_m.xz()) + CLEARANCE_M);
    }
    bearing_rad
}
