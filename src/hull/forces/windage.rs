//! Windage: the drag of the apparent wind on the dry part of the hull.
//!
//! force = ½·ρ_air·C_p·projected area·v²

use glam::DVec3;

use super::context::ForceContext;
use super::friction::PRESSURE_COEFFICIENT;
use crate::hull::drag::AIR_DENSITY_KG_M3;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::Twist;

/// Adds the wind's wrench, and returns its force.
pub(in crate::hull) fn apply(context: &ForceContext, equation: &mut MotionEquation) -> DVec3 {
    let ForceContext { mesh, wetted, .. } = context;
    // An upright hull shows the wind its topsides. Any other shows it a fraction of its whole surface.
    let dry_fraction = (1.0 - wetted.area_m2 / mesh.area_m2).max(0.0);
    let exposed_m2 = mesh.dry_projected_area_m2 * wetted.uprightness
        + mesh.projected_area_m2 * (dry_fraction * (1.0 - wetted.uprightness));

    let relative = context.velocity - Twist::linear(context.wind_m_s);
    let speed_m_s = relative.max_speed_m_s(0.5 * mesh.reach_m);
    let damping_kg_s = exposed_m2 * (0.5 * AIR_DENSITY_KG_M3 * PRESSURE_COEFFICIENT * speed_m_s);
    equation.add_damping(damping_kg_s, relative).force_n
}
