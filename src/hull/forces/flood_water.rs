//! The weight and the inertia of flood water, by the added weight method.
//!
//! The water in each compartment is a point mass at its centroid. That centroid runs to the low side as the ship
//! heels, which is the free surface effect.

use glam::DVec3;

use super::context::ForceContext;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};

/// Adds this volume of water, with its centroid at `centre_m`.
pub(in crate::hull) fn apply(context: &ForceContext, volume_m3: f64, centre_m: DVec3, equation: &mut MotionEquation) {
    let mut mass = SpatialMatrix::ZERO;
    mass.add_point(centre_m, volume_m3 * context.density_kg_m3);
    equation.add_mass(mass, Twist::linear(-context.up * context.gravity_m_s2));
}
