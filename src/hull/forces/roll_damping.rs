//! Viscous roll damping, from eddies and bilge keels, which the panel solve cannot see.
//!
//! torque = −damping ratio·critical damping·roll rate

use glam::DVec3;

use super::context::ForceContext;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::SpatialMatrix;

pub(in crate::hull) fn apply(context: &ForceContext, damping_ratio: f64, equation: &mut MotionEquation) {
    let ForceContext { hull, mass, .. } = context;
    let frequency_rad_s = context.roll_frequency_rad_s();
    let stiffness_n_m = mass.mass_kg * context.gravity_m_s2 * hull.hydrostatics().gm_transverse_m;
    // Critical damping is twice the stiffness over the frequency. A hull with no stiffness goes by its inertia.
    let critical = 2.0 * (stiffness_n_m / frequency_rad_s).max(mass.inertia_kg_m2.x_axis.x * frequency_rad_s);
    let damping = SpatialMatrix::diagonal(DVec3::ZERO, DVec3::X * damping_ratio * critical * context.wetted.immersion);
    // Taking half of it implicitly is the trapezoidal rule.
    equation.add_implicit_wrench(damping.times(context.velocity) * -1.0, damping * 0.5);
}
