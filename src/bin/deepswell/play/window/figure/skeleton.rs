//! A figure's joints, found from its stance.

use deepswell::glam::{DQuat, DVec3, dvec3};

use super::stance::{SIDES, Stance};

/// The lengths (m) of an arm's two bones, and a leg's.
const ARM_M: f64 = 0.29;
const LEG_M: f64 = 0.43;

#[derive(Clone, Copy)]
pub struct Skeleton {
    pub head_m: DVec3,
    /// Shoulder, elbow and wrist, left and then right.
    pub arms_m: [[DVec3; 3]; 2],
    /// Hip, knee and ankle.
    pub legs_m: [[DVec3; 3]; 2],
    /// The way that its weapon points.
    pub blade: DVec3,
}

impl Skeleton {
    pub(super) fn of(&Stance { hips_m, back_rad, wrists_m, ankles_m, blade }: &Stance) -> Self {
        let back = DQuat::from_scaled_axis(dvec3(back_rad.z, 0.0, -back_rad.x)) * DQuat::from_rotation_y(back_rad.y);
        // The head stays nearer upright than the back.
        let head_m = hips_m + back * DVec3::Y * 0.54 + DQuat::IDENTITY.slerp(back, 0.4) * DVec3::Y * 0.15;
        let arm = |it: usize| {
            limb(
                hips_m + back * dvec3(0.0, 0.48, 0.2 * SIDES[it]),
                wrists_m[it],
                ARM_M,
                dvec3(-1.0, -0.7, 0.5 * SIDES[it]),
            )
        };
        let leg = |it: usize| {
            limb(hips_m + DVec3::Z * 0.09 * SIDES[it], ankles_m[it], LEG_M, back * dvec3(1.0, 0.0, 0.12 * SIDES[it]))
        };
        Self { head_m, arms_m: [0, 1].map(arm), legs_m: [0, 1].map(leg), blade }
    }

    /// The middle of the hips, and of the shoulders.
    pub fn spine_m(&self) -> [DVec3; 2] {
        [self.legs_m, self.arms_m].map(|[left, right]| left[0].midpoint(right[0]))
    }

    /// The way that the chest faces.
    pub fn forward(&self) -> DVec3 {
        let [hips_m, shoulders_m] = self.spine_m();
        (shoulders_m - hips_m).cross(self.arms_m[1][0] - self.arms_m[0][0]).normalize_or(DVec3::X)
    }
}

/// Two equal bones that reach from a root toward a target, and bend toward `bend`.
fn limb(root_m: DVec3, target_m: DVec3, bone_m: f64, bend: DVec3) -> [DVec3; 3] {
    let reach_m = (target_m - root_m).clamp_length_max(1.995 * bone_m);
    let aside_m = (bone_m * bone_m - 0.25 * reach_m.length_squared()).sqrt();
    let aside = bend.reject_from_normalized(reach_m.normalize_or(DVec3::Y)).normalize_or_zero();
    [root_m, root_m + 0.5 * reach_m + aside * aside_m, root_m + reach_m]
}
