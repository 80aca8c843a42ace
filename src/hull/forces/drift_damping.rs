//! Linear damping that brings the last of a hull's surge, sway and yaw to rest.
//!
//! force = −[rate](drift_damping_per_s)·virtual mass·velocity through the water

use super::context::ForceContext;
use crate::hull::drag::drift_damping_per_s;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::SpatialMatrix;

/// Adds the damping. `virtual_mass` is the ship's mass together with its added mass.
pub(in crate::hull) fn apply(context: &ForceContext, virtual_mass: SpatialMatrix, equation: &mut MotionEquation) {
    let relative = context.velocity_through_water();
    let rate_per_s = drift_damping_per_s(relative.max_speed_m_s(context.mesh.reach_m), context.mesh.size_m.x);
    let (level, across) = context.up.any_orthonormal_pair();
    let drifting_mass = virtual_mass.without_linear(context.up).without_angular(level).without_angular(across);
    equation.add_damping(drifting_mass * (context.wetted.immersion * rate_per_s), relative);
}
