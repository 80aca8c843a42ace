//! Limits on heel and pitch, as velocity constraints: the nearer an angle is to its limit, the slower it may grow.
//!
//! They correct the sum of all the other forces, and so must be applied last.

use glam::DVec3;

use super::context::ForceContext;
use crate::hull::Wrench;
use crate::hull::equation::{AccelerationTarget, MotionEquation};

/// The heel and the pitch that a ship keeps within while the [governor](super::governor) assists it.
const ASSISTED_LIMIT_RAD: f64 = 30_f64.to_radians();
/// The time constant with which an angle nears its limit.
const APPROACH_S: f64 = 0.25;
/// An angle that is farther than this from its limit counts as this far, which caps the rate of a return from beyond it.
const MAX_GAP_RAD: f64 = 0.5;
/// Keeps the rate of heel finite when the ship stands on its end, where heel has no meaning.
const MIN_COS_SQUARED_PITCH: f64 = 0.1;

/// Adds whatever torques keep the ship within its heel limit, and within the governor's limits as far as its
/// [stability assist](super::Governor::stability_assist) is on.
pub(in crate::hull) fn apply(
    context: &ForceContext,
    heel_limit_rad: Option<f64>,
    stability_assist: f64,
    equation: &mut MotionEquation,
) {
    if stability_assist > 0.0 {
        Tilt::pitch(context).limit(context, ASSISTED_LIMIT_RAD, stability_assist, equation);
        Tilt::heel(context).limit(context, ASSISTED_LIMIT_RAD, stability_assist, equation);
    }
    if let Some(limit_rad) = heel_limit_rad {
        Tilt::heel(context).limit(context, limit_rad, 1.0, equation);
    }
}

/// The ship's heel or its pitch.
struct Tilt {
    angle_rad: f64,
    /// The angle's rate is the dot product of this with the angular velocity.
    rate_axis: DVec3,
}

impl Tilt {
    fn pitch(context: &ForceContext) -> Self {
        Self { angle_rad: context.pitch_rad(), rate_axis: DVec3::X.cross(context.up).normalize_or(DVec3::Z) }
    }

    fn heel(context: &ForceContext) -> Self {
        let up = context.up;
        let rate_axis = DVec3::X - up.with_x(0.0) * (up.x / (1.0 - up.x * up.x).max(MIN_COS_SQUARED_PITCH));
        Self { angle_rad: context.heel_rad(), rate_axis }
    }

    fn limit(&self, context: &ForceContext, limit_rad: f64, weight: f64, equation: &mut MotionEquation) {
        let approach_s = APPROACH_S.max(2.0 * context.seconds);
        let rate_toward_rad_s = |end_rad: f64| (end_rad - self.angle_rad).clamp(-MAX_GAP_RAD, MAX_GAP_RAD) / approach_s;
        let present_rad_s = context.velocity.angular_rad_s.dot(self.rate_axis);
        let unlimited_rad_s = (context.velocity + equation.solve()).angular_rad_s.dot(self.rate_axis);
        let allowed_rad_s = unlimited_rad_s.clamp(rate_toward_rad_s(-limit_rad), rate_toward_rad_s(limit_rad));
        let target = AccelerationTarget {
            axis: Wrench::new(DVec3::ZERO, self.rate_axis),
            acceleration: (allowed_rad_s - present_rad_s) / context.seconds,
            weight,
        };
        equation.impose([Some(target), None, None]);
    }
}
