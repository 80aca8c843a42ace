//! A figure's pose, as the targets for its inverse kinematics. Poses can be added and scaled, and so blended.

use glam::DVec3;

/// The indices of a pair of limbs.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;
/// The sign of z on the left side, and on the right.
pub const SIDES: [f64; 2] = [-1.0, 1.0];
/// The height (m) of the hips of a figure that stands straight.
pub const HIP_HEIGHT_M: f64 = 0.92;

#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub hips_m: DVec3,
    /// The spine's bend forward (x), its twist to the left (y) and its bend to the right (z).
    pub spine_rad: DVec3,
    pub wrists_m: [DVec3; 2],
    pub ankles_m: [DVec3; 2],
    /// The way that the weapon in the right hand points.
    pub weapon_direction: DVec3,
}

impl Pose {
    /// Returns `self + other · scale`.
    pub fn add_scaled(&self, other: &Self, scale: f64) -> Self {
        Self {
            hips_m: self.hips_m + other.hips_m * scale,
            spine_rad: self.spine_rad + other.spine_rad * scale,
            wrists_m: [LEFT, RIGHT].map(|side| self.wrists_m[side] + other.wrists_m[side] * scale),
            ankles_m: [LEFT, RIGHT].map(|side| self.ankles_m[side] + other.ankles_m[side] * scale),
            weapon_direction: self.weapon_direction + other.weapon_direction * scale,
        }
    }

    /// Interpolates linearly, from `self` at a `share` of 0 to `other` at 1.
    pub fn lerp(&self, other: &Self, share: f64) -> Self {
        self.add_scaled(&other.add_scaled(self, -1.0), share)
    }
}
