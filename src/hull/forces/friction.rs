//! Viscous resistance: skin friction and form drag along the hull, and cross-flow drag across it.
//!
//! - Along the hull, force = ½·ρ·((1 + k)·C_f·area + C_p·square area)·u², with C_f from the ITTC 1957 line. Only a
//!   square bow has the second term, since the flow stays attached round any other. The stern's is the
//!   [transom's](super::transom).
//! - Across the hull the flow separates, which gives cross-flow drag: ½·ρ·C_p·projected area·v².

use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use crate::SeaSettings;
use crate::hull::Wrench;
use crate::hull::drag::angular_damping;
use crate::hull::equation::MotionEquation;
use crate::hull::floater::DragAreas;
use crate::hull::hydro_mesh::HydroMesh;
use crate::hull::lines::Lines;
use crate::hull::spatial_algebra::SpatialMatrix;

/// C_p, a panel's pressure over the dynamic pressure. Front and back add up to a bluff body's drag coefficient of 1.
pub(super) const PRESSURE_COEFFICIENT: f64 = 0.5;
/// The cross-flow drag of a hull under way over that of one at rest. Its eddies are swept astern before they are grown.
const CROSS_FLOW_UNDER_WAY: f64 = 0.82;
/// The kinematic viscosity of sea water at 15 °C.
const VISCOSITY_M2_S: f64 = 1.19e-6;
/// The friction line has a pole at a Reynolds number of 100, so it is held level below this one.
const MIN_REYNOLDS: f64 = 1e4;
/// Only the diagonal of the damping is taken implicitly. Half as much again is stable whatever the couplings are.
const IMPLICIT_MARGIN: f64 = 1.5;

pub(in crate::hull) fn apply(context: &ForceContext, equation: &mut MotionEquation) {
    let ForceContext { lines, headway_m_s, .. } = *context;
    let half_density = 0.5 * context.density_kg_m3;
    let friction = friction_coefficient(context);
    let leading_end = usize::from(headway_m_s > 0.0);
    let bluff = PRESSURE_COEFFICIENT * lines.squareness[leading_end];
    let speed_m_s = context.velocity_through_water().max_speed_m_s(0.25 * lines.length_m);
    let under_way = (2.0 * headway_m_s.abs() / speed_m_s.max(f64::MIN_POSITIVE)).min(1.0);
    let cross_flow = PRESSURE_COEFFICIENT * 1.0.lerp(CROSS_FLOW_UNDER_WAY, under_way);
    // The eddies of an upright hull's roll are counted in its roll damping, and so are left out here.
    let roll_rad_s = DVec3::X * context.velocity.angular_rad_s.x * context.wetted.uprightness;

    let (mut wrench, mut linear_kg_s, mut angular_kg_m2_s) = (Wrench::ZERO, DVec3::ZERO, DVec3::ZERO);
    for (patch, sample) in context.wetted.wet_patches(context.mesh) {
        let relative_m_s = context.velocity.at(patch.centre_m) - sample.velocity_m_s;
        let drag_area_m2 = friction * patch.area_m2 + bluff * patch.bluff_area_m2[leading_end];
        let along_kg_s = half_density * drag_area_m2 * relative_m_s.x.abs();

        let cross_area_m2 = patch.projected_area_m2.linear_diagonal().with_x(0.0);
        let without_roll_m_s = relative_m_s - roll_rad_s.cross(patch.centre_m);
        let cross_flow_m_s = (cross_area_m2.dot(without_roll_m_s * without_roll_m_s) / patch.area_m2).sqrt();
        let across_kg_m2_s = half_density * cross_flow * cross_flow_m_s;

        // This is the force over the velocity, along each axis.
        let damping_kg_s = (cross_area_m2 * across_kg_m2_s).with_x(along_kg_s) * sample.wetness;
        wrench.add_force_at(patch.centre_m, -damping_kg_s * relative_m_s);
        linear_kg_s += damping_kg_s;
        angular_kg_m2_s += angular_damping(damping_kg_s, patch.centre_m * patch.centre_m);
    }
    equation.add_implicit_wrench(wrench, SpatialMatrix::diagonal(linear_kg_s, angular_kg_m2_s) * IMPLICIT_MARGIN);
}

/// Returns (1 + k)·C_f.
fn friction_coefficient(context: &ForceContext) -> f64 {
    form_factor(context.lines) * ittc_1957(context.headway_m_s.abs() * context.lines.length_m / VISCOSITY_M2_S)
}

/// Returns the skin friction (Pa) of the hull at this speed.
pub(super) fn shear_stress_pa(context: &ForceContext, speed_m_s: f64) -> f64 {
    0.5 * context.density_kg_m3 * friction_coefficient(context) * speed_m_s * speed_m_s
}

#[cfg(feature = "import")]
impl crate::Hull {
    /// Estimates the resistance (N) of the bare hull at a displacement speed, in the water that it was prepared for.
    pub(crate) fn estimated_resistance_n(&self, speed_m_s: f64, gravity_m_s2: f64) -> f64 {
        let (lines, upright, mass_kg) = (self.lines(), self.hydrostatics(), self.mass().mass_kg);
        let friction = form_factor(lines) * ittc_1957(speed_m_s * lines.length_m / VISCOSITY_M2_S);
        let square_m2 = (lines.squareness[0] + lines.squareness[1]) * lines.midship_area_m2;
        let drag_area_m2 = friction * upright.wetted_area_m2 + PRESSURE_COEFFICIENT * square_m2;
        let waves = lines.wave_making.at(speed_m_s / (gravity_m_s2 * lines.length_m).sqrt());
        mass_kg * (0.5 * drag_area_m2 * speed_m_s * speed_m_s / upright.volume_m3 + waves.resistance * gravity_m_s2)
    }
}

/// Returns the drag areas that give a hull on probes the same resistance at a cruising speed.
///
/// A probe's drag goes with how wet it is, so the areas in water are scaled up from `wet_fraction`, the fraction of the
/// hull's volume that is under water at rest.
pub(in crate::hull) fn equivalent_drag_areas(mesh: &HydroMesh, lines: &Lines, wet_fraction: f64) -> DragAreas {
    const CRUISING_FROUDE: f64 = 0.25;
    /// Wave-making adds about half to the friction at that speed.
    const WAVE_MAKING_ALLOWANCE: f64 = 1.5;
    let length_m = mesh.size_m.x;
    let speed_m_s = CRUISING_FROUDE * (SeaSettings::EARTH_GRAVITY_M_S2 * length_m).sqrt();
    let friction = WAVE_MAKING_ALLOWANCE * form_factor(lines) * ittc_1957(speed_m_s * length_m / VISCOSITY_M2_S);
    let mut wet_m2 = DVec3::ZERO;
    for patch in &mesh.patches {
        let across_m2 = PRESSURE_COEFFICIENT * patch.projected_area_m2.linear_diagonal();
        let square_m2: f64 = [0, 1].map(|end| lines.squareness[end] * patch.bluff_area_m2[end]).iter().sum();
        let along_m2 = friction * patch.area_m2 + PRESSURE_COEFFICIENT * square_m2;
        wet_m2 += across_m2.with_x(along_m2) * patch.resting_wetness;
    }
    let air_m2 = PRESSURE_COEFFICIENT * mesh.projected_area_m2.linear_diagonal();
    DragAreas { water_m2: (wet_m2 / wet_fraction).with_y(air_m2.y), air_m2, friction_m2: 0.0 }
}

/// Returns the skin friction coefficient by the ITTC 1957 model-ship correlation line.
fn ittc_1957(reynolds: f64) -> f64 {
    0.075 / (reynolds.max(MIN_REYNOLDS).log10() - 2.0).powi(2)
}

/// Returns 1 + k, a hull's friction over that of a flat plate. It is Hoerner's (1965) for the body of revolution that
/// the hull makes with its reflection in the surface.
fn form_factor(lines: &Lines) -> f64 {
    /// A ship's sections are not round, and the flow about their bilges adds this much.
    const HULL_ALLOWANCE: f64 = 0.05;
    let diameter_m = (8.0 * lines.midship_area_m2 / (lines.hull_count * std::f64::consts::PI)).sqrt();
    let thickness = (diameter_m / lines.length_m).min(1.0);
    1.0 + HULL_ALLOWANCE + 1.5 * thickness * thickness.sqrt() + 7.0 * thickness.powi(3)
}
