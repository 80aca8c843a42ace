//! Wave-making resistance: the energy that a hull under way leaves behind in its own waves.
//!
//! resistance / buoyancy = c·(volume / length³)·h / (1 + h), where h = (Froude number / 0.45)⁶
//!
//! By Michell's thin-ship theory the ratio goes as volume over length cubed. The rise with the Froude number is that of
//! ordinary displacement hulls: slight up to 0.3, steep up to 0.5, and then level.

use glam::DVec3;

use super::context::ForceContext;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::SpatialMatrix;

/// The Froude number at which the resistance is half-way up its hump.
const HUMP_FROUDE: f64 = 0.45;
/// The factor c, which is a tuned value.
const RESISTANCE_FACTOR: f64 = 11.0;
/// A hull that is stubbier than this is far from thin, and is given no more resistance. It is a tuned value.
const MAX_VOLUMETRIC_COEFFICIENT: f64 = 0.012;
/// Keeps a ship at rest from dividing by zero.
const MIN_SPEED_M_S: f64 = 1e-3;

pub(in crate::hull) fn apply(context: &ForceContext, equation: &mut MotionEquation) {
    let ForceContext { mesh, wetted, density_kg_m3, gravity_m_s2, .. } = *context;
    let speed_m_s = context.surge_speed_m_s();
    let froude = speed_m_s / context.unit_froude_speed_m_s();
    let buoyancy_n = wetted.pressure.force_n.dot(context.up).max(0.0);
    let volumetric_coefficient = buoyancy_n / (density_kg_m3 * gravity_m_s2 * mesh.size_m.x.powi(3));
    // Its waves are 2π·speed²/g long, and it makes none from deeper than they reach.
    let nearness_to_surface = (-2.0 * gravity_m_s2 * wetted.submergence_m / speed_m_s.max(MIN_SPEED_M_S).powi(2)).exp();
    let resistance_n = buoyancy_n * nearness_to_surface * resistance_over_buoyancy(froude, volumetric_coefficient);

    let mut damping_kg_s = SpatialMatrix::ZERO;
    damping_kg_s.add_point_along(DVec3::ZERO, DVec3::X, resistance_n / speed_m_s.max(MIN_SPEED_M_S));
    equation.add_damping(damping_kg_s, context.velocity_through_water());
}

fn resistance_over_buoyancy(froude: f64, volumetric_coefficient: f64) -> f64 {
    let hump = (froude / HUMP_FROUDE).powi(6);
    RESISTANCE_FACTOR * volumetric_coefficient.min(MAX_VOLUMETRIC_COEFFICIENT) * hump / (1.0 + hump)
}
