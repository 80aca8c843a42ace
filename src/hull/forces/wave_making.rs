//! Wave-making: the resistance of the waves that a hull leaves behind, and the sinkage and trim that go with them.
//!
//! The loads are [Michell's](crate::hull::lines), for the hull at rest. They go as the square of the immersed volume,
//! so they fade as a hull rises to plane.

use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::SpatialMatrix;

/// Keeps a ship at rest from dividing by zero.
const MIN_SPEED_M_S: f64 = 1e-3;

/// Adds the loads, and returns the resistance (N). `relieved_n` is the buoyancy that a dry transom has taken away, and `laden_kg` is the ship's mass with
/// its cargo.
pub(in crate::hull) fn apply(
    context: &ForceContext,
    relieved_n: f64,
    laden_kg: f64,
    equation: &mut MotionEquation,
) -> f64 {
    let ForceContext { lines, wetted, density_kg_m3, gravity_m_s2, up, .. } = *context;
    let speed_m_s = context.headway_m_s.abs().max(MIN_SPEED_M_S);
    let weight_n = density_kg_m3 * gravity_m_s2 * context.hull.hydrostatics().volume_m3;
    let amplitude =
        ((wetted.pressure.force_n.dot(up) - relieved_n) / weight_n).clamp(0.0, laden_kg / context.mass.mass_kg);
    // Its waves are 2π·speed²/g long, and it makes none from deeper than they reach.
    let nearness_to_surface = (-2.0 * gravity_m_s2 * wetted.submergence_m / speed_m_s.powi(2)).exp();
    // The waves of a hull that planes on its transom are those of its lift, whose drag and moment the strips give.
    let displacing = 1.0 - context.planing * lines.transom_fraction;
    let load = lines.wave_making.at(context.froude) * (weight_n * amplitude.powi(2) * nearness_to_surface * displacing);

    let ahead = context.level_ahead();
    let mut damping_kg_s = SpatialMatrix::ZERO;
    damping_kg_s.add_point_along(DVec3::ZERO, ahead, load.resistance / speed_m_s);
    equation.add_damping(damping_kg_s, context.velocity_through_water());

    let upright = context.up.dot(context.mesh.resting_up).smoothstep(0.5, 0.85);
    let moment_n_m = load.moment_m * context.headway_m_s.signum();
    equation.add_wrench(Wrench::new(up * load.lift, ahead.cross(up) * moment_n_m) * upright);
    load.resistance
}
