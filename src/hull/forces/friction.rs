//! Viscous resistance: skin friction and form drag along the hull, and cross-flow drag and lift across it.
//!
//! - Along the hull, force = ½·ρ·((1 + k)·C_f·area + C_p·bluff area)·u², with C_f from the ITTC 1957 line.
//! - Across the hull the flow separates, which gives cross-flow drag: ½·ρ·C_p·projected area·v².
//! - Under way, a hull that moves sideways also has a slender body's lift, which is linear in u·v: the water that each
//!   section carries along is shed at the stern.

use glam::DVec3;

use super::context::ForceContext;
use crate::SeaSettings;
use crate::hull::Wrench;
use crate::hull::drag::angular_damping;
use crate::hull::equation::MotionEquation;
use crate::hull::floater::DragAreas;
use crate::hull::hydro_mesh::{HydroMesh, Patch};
use crate::hull::spatial_algebra::SpatialMatrix;

/// C_p, a panel's pressure over the dynamic pressure. Front and back add up to a bluff body's drag coefficient of 1.
pub(super) const PRESSURE_COEFFICIENT: f64 = 0.5;
/// 1 + k, a hull's friction over that of a flat plate.
const FORM_FACTOR: f64 = 1.15;
/// The kinematic viscosity of sea water at 15 °C.
const VISCOSITY_M2_S: f64 = 1.19e-6;
/// The friction line has a pole at a Reynolds number of 100, so it is held level below this one.
const MIN_REYNOLDS: f64 = 1e4;
/// Only the diagonal of the damping is taken implicitly. Half as much again is stable whatever the couplings are.
const IMPLICIT_MARGIN: f64 = 1.5;

pub(in crate::hull) fn apply(context: &ForceContext, equation: &mut MotionEquation) {
    let (length_m, half_density) = (context.mesh.size_m.x, 0.5 * context.density_kg_m3);
    let speed_m_s = context.surge_speed_m_s();
    let friction = FORM_FACTOR * ittc_1957(speed_m_s * length_m / VISCOSITY_M2_S);
    let lift_kg_m3_s = context.density_kg_m3 * speed_m_s / length_m;
    // The eddies of an upright hull's roll are counted in its roll damping, and so are left out here.
    let roll_rad_s = DVec3::X * context.velocity.angular_rad_s.x * context.wetted.uprightness;

    let (mut wrench, mut linear_kg_s, mut angular_kg_m2_s) = (Wrench::ZERO, DVec3::ZERO, DVec3::ZERO);
    for (patch, sample) in context.wetted.wet_patches(context.mesh) {
        let relative_m_s = context.velocity.at(patch.centre_m) - sample.velocity_m_s;
        let along_kg_s = half_density * drag_area_along_m2(patch, friction) * relative_m_s.x.abs();

        let cross_area_m2 = patch.projected_area_m2.linear_diagonal().with_x(0.0);
        let without_roll_m_s = relative_m_s - roll_rad_s.cross(patch.centre_m);
        let cross_flow_m_s = (cross_area_m2.dot(without_roll_m_s * without_roll_m_s) / patch.area_m2).sqrt();
        let across_kg_m2_s =
            half_density * PRESSURE_COEFFICIENT * cross_flow_m_s + lift_kg_m3_s * patch.layer_thickness_m;

        // This is the force over the velocity, along each axis.
        let damping_kg_s = (cross_area_m2 * across_kg_m2_s).with_x(along_kg_s) * sample.wetness;
        wrench.add_force_at(patch.centre_m, -damping_kg_s * relative_m_s);
        linear_kg_s += damping_kg_s;
        angular_kg_m2_s += angular_damping(damping_kg_s, patch.centre_m * patch.centre_m);
    }
    equation.add_implicit_wrench(wrench, SpatialMatrix::diagonal(linear_kg_s, angular_kg_m2_s) * IMPLICIT_MARGIN);
}

/// Returns the drag areas that give a hull on probes the same resistance at a cruising speed.
///
/// A probe's drag goes with how wet it is, so the areas in water are scaled up from `wet_fraction`, the fraction of the
/// hull's volume that is under water at rest.
pub(in crate::hull) fn equivalent_drag_areas(mesh: &HydroMesh, wet_fraction: f64) -> DragAreas {
    const CRUISING_FROUDE: f64 = 0.25;
    /// Wave-making adds about half to the friction at that speed.
    const WAVE_MAKING_ALLOWANCE: f64 = 1.5;
    let length_m = mesh.size_m.x;
    let speed_m_s = CRUISING_FROUDE * (SeaSettings::EARTH_GRAVITY_M_S2 * length_m).sqrt();
    let friction = WAVE_MAKING_ALLOWANCE * FORM_FACTOR * ittc_1957(speed_m_s * length_m / VISCOSITY_M2_S);
    let mut wet_m2 = DVec3::ZERO;
    for patch in &mesh.patches {
        let across_m2 = PRESSURE_COEFFICIENT * patch.projected_area_m2.linear_diagonal();
        wet_m2 += across_m2.with_x(drag_area_along_m2(patch, friction)) * patch.resting_wetness;
    }
    let air_m2 = PRESSURE_COEFFICIENT * mesh.projected_area_m2.linear_diagonal();
    DragAreas { water_m2: (wet_m2 / wet_fraction).with_y(air_m2.y), air_m2, friction_m2: 0.0 }
}

/// Returns the skin friction coefficient by the ITTC 1957 model-ship correlation line.
fn ittc_1957(reynolds: f64) -> f64 {
    0.075 / (reynolds.max(MIN_REYNOLDS).log10() - 2.0).powi(2)
}

/// Returns a patch's drag coefficient times its area, for flow along the hull.
#[inline]
fn drag_area_along_m2(patch: &Patch, friction_coefficient: f64) -> f64 {
    friction_coefficient * patch.area_m2 + PRESSURE_COEFFICIENT * patch.bluff_area_m2
}
