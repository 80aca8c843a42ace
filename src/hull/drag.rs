//! What the drag of ships and of simple bodies has in common.

use glam::{DVec3, Vec3Swizzles};

/// The density of air at sea level, in the International Standard Atmosphere.
pub(crate) const AIR_DENSITY_KG_M3: f64 = 1.225;

/// Returns the linear damping (1/s) that brings a very slow drift to rest.
///
/// Quadratic drag alone never stops anything: the distance covered grows as the logarithm of the time. Real water is
/// never quite still, and at a few centimetres a second its drag is nearer linear.
pub(super) fn drift_damping_per_s(speed_m_s: f64, length_m: f64) -> f64 {
    /// The rate of decay at a standstill, times the body's length. A 6 m boat's drift falls by 63% in half a minute.
    const DECAY_M_S: f64 = 0.2;
    /// The damping fades above this speed, and so adds nothing to the resistance under way.
    const FADE_SPEED_M_S: f64 = 0.07;
    DECAY_M_S / length_m / (1.0 + (speed_m_s / FADE_SPEED_M_S).powi(2))
}

/// Returns the damping of rotation about each axis, from a point that has this linear damping along each axis.
/// `arm_squared_m2` holds the squares of the point's coordinates.
#[inline]
pub(super) fn angular_damping(linear_kg_s: DVec3, arm_squared_m2: DVec3) -> DVec3 {
    linear_kg_s.yzx() * arm_squared_m2.zxy() + linear_kg_s.zxy() * arm_squared_m2.yzx()
}
