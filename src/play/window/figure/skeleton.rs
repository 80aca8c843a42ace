//! A figure's joints, found from its pose by two-bone inverse kinematics (IK).

use glam::{DQuat, DVec3, dvec3};

use super::pose::{LEFT, Pose, RIGHT, SIDES};

/// The length (m) of each of an arm's two bones.
const ARM_BONE_M: f64 = 0.29;
/// The length (m) of each of a leg's two bones.
const LEG_BONE_M: f64 = 0.43;
/// A limb reaches at most this many of its bones' lengths, so that its middle joint never locks straight.
const MAX_EXTENSION: f64 = 1.995;
/// Along the spine from the hips (m).
const SHOULDER_HEIGHT_M: f64 = 0.48;
const NECK_HEIGHT_M: f64 = 0.54;
/// From the neck to the middle of the head (m).
const HEAD_OFFSET_M: f64 = 0.15;
const SHOULDER_HALF_WIDTH_M: f64 = 0.2;
const HIP_HALF_WIDTH_M: f64 = 0.09;
/// The head takes only this share of the spine's bend, and so stays nearer upright.
const HEAD_TILT_SHARE: f64 = 0.4;

/// The three joints of an arm or a leg.
#[derive(Clone, Copy)]
pub struct Limb {
    /// The shoulder or the hip.
    pub root_m: DVec3,
    /// The elbow or the knee.
    pub middle_m: DVec3,
    /// The wrist or the ankle.
    pub end_m: DVec3,
}

impl Limb {
    /// Solves for two equal bones that reach from a root toward a target, and bend toward the `pole` direction.
    fn reach(root_m: DVec3, target_m: DVec3, bone_m: f64, pole: DVec3) -> Self {
        let reach_m = (target_m - root_m).clamp_length_max(MAX_EXTENSION * bone_m);
        // The bones are two sides of an isosceles triangle, and this is its height.
        let bend_m = (bone_m * bone_m - 0.25 * reach_m.length_squared()).sqrt();
        let bend_direction = pole.reject_from_normalized(reach_m.normalize_or(DVec3::Y)).normalize_or_zero();
        Self { root_m, middle_m: root_m + 0.5 * reach_m + bend_direction * bend_m, end_m: root_m + reach_m }
    }
}

#[derive(Clone, Copy)]
pub struct Skeleton {
    pub head_m: DVec3,
    /// Left, and then right.
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
    pub weapon_direction: DVec3,
}

impl Skeleton {
    pub fn from_pose(pose: &Pose) -> Self {
        let Pose { hips_m, spine_rad, wrists_m, ankles_m, weapon_direction } = *pose;
        let spine =
            DQuat::from_scaled_axis(dvec3(spine_rad.z, 0.0, -spine_rad.x)) * DQuat::from_rotation_y(spine_rad.y);
        let neck_m = hips_m + spine * DVec3::Y * NECK_HEIGHT_M;
        let head_m = neck_m + DQuat::IDENTITY.slerp(spine, HEAD_TILT_SHARE) * DVec3::Y * HEAD_OFFSET_M;

        let arms = [LEFT, RIGHT].map(|index| {
            let side = SIDES[index];
            let shoulder_m = hips_m + spine * dvec3(0.0, SHOULDER_HEIGHT_M, SHOULDER_HALF_WIDTH_M * side);
            let back_down_and_out = dvec3(-1.0, -0.7, 0.5 * side);
            Limb::reach(shoulder_m, wrists_m[index], ARM_BONE_M, back_down_and_out)
        });
        let legs = [LEFT, RIGHT].map(|index| {
            let side = SIDES[index];
            let hip_m = hips_m + DVec3::Z * HIP_HALF_WIDTH_M * side;
            let forward = spine * dvec3(1.0, 0.0, 0.12 * side);
            Limb::reach(hip_m, ankles_m[index], LEG_BONE_M, forward)
        });
        Self { head_m, arms, legs, weapon_direction }
    }

    /// The point between the hips.
    pub fn pelvis_m(&self) -> DVec3 {
        self.legs[LEFT].root_m.midpoint(self.legs[RIGHT].root_m)
    }

    /// The point between the shoulders.
    pub fn chest_m(&self) -> DVec3 {
        self.arms[LEFT].root_m.midpoint(self.arms[RIGHT].root_m)
    }

    /// The way that the chest faces.
    pub fn forward(&self) -> DVec3 {
        let up = self.chest_m() - self.pelvis_m();
        let right = self.arms[RIGHT].root_m - self.arms[LEFT].root_m;
        up.cross(right).normalize_or(DVec3::X)
    }
}
