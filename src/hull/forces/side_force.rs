//! The side force and the turning moment of a hull that moves sideways under way, by [slender-body theory](super::slices).
//!
//! The bow gives the water sideways momentum, and pushes itself farther off course by doing so. That is the Munk
//! moment, and is why a bare hull is often unstable on course. An ideal stern would take all that momentum back, and a
//! real one sheds most of it as vortices, which is the hull's lift.
//!
//! A section's added mass is ½·π·ρ·draught², and more for a full section (Lewis 1929). It falls to 4/π² of that at
//! planing speed, when the surface no longer acts as a wall.
//!
//! The wet part of a heeled hull bulges to the low side amidships. That camber turns the hull away from its heel, and
//! is much of a yacht's weather helm.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use super::slices::{EntryDamping, Separation, SliceState, Slices, StripWater, exchange};
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;
use crate::hull::lines::{STRIPS, Strip, StripLevel};

/// The depth of a section's centre of pressure, over its draught.
const PRESSURE_DEPTH: f64 = 0.45;
/// The fraction of its sideways momentum that a tapering stern leaves in the water. It is a tuned value.
pub(super) const SHED_FRACTION: f64 = 0.85;
/// How a section's added mass grows with its area coefficient, past an ellipse's. A rectangle has 28% more.
const MASS_PER_FULLNESS: f64 = 1.3;
/// The steepest that the line of the sections' centres is taken to run across the hull.
const MAX_CAMBER: f64 = 0.25;

pub(in crate::hull) fn apply(context: &ForceContext, slices: &Slices, equation: &mut MotionEquation) {
    let lines = context.lines;
    // A stubby body carries as much water along as across, and so has less moment.
    let slenderness = (1.0 - lines.draught_m / lines.length_m).max(0.0);
    let surface_factor = 1.0.lerp(4.0 / (PI * PI), context.planing);
    let mass_factor_kg_m3 = FRAC_PI_2 * context.density_kg_m3 * lines.hull_count * slenderness * slices.weight;
    let state = |strip: &Strip, water: &StripWater, camber: f64| {
        let draught_m = water.immersion_m.clamp(0.0, strip.height_m);
        let fullness = water.wet.area_m2 / (2.0 * water.wet.half_breadth_m * draught_m).max(f64::MIN_POSITIVE);
        let lewis_factor = 1.0 + MASS_PER_FULLNESS * (fullness - FRAC_PI_4).max(0.0);
        let mass_kg_m = mass_factor_kg_m3 * draught_m * draught_m * lewis_factor * surface_factor.lerp(0.5, water.sunk);
        let y_m = strip.keel_y_m + (1.0 - PRESSURE_DEPTH) * draught_m + context.planing * vee_rise_m(water, draught_m);
        let normal = DVec3::new(-camber * (1.0 - context.planing), 0.0, 1.0);
        SliceState::new(context, water, DVec3::new(strip.x_m, y_m, strip.centreline_z_m), normal, mass_kg_m)
    };

    let separation = Separation { shed: SHED_FRACTION, spray: 0.0 };
    let (mut wrench, mut damping, mut previous) = (Wrench::ZERO, EntryDamping::default(), None);
    let mut offsets_m = [0.0; STRIPS];
    for (offset_m, (_, water)) in offsets_m.iter_mut().zip(slices.downstream()) {
        *offset_m = heeled_offset_m(water);
    }
    let per_span = slices.course().x / (2.0 * lines.strip_spacing_m);
    for (order, (strip, water)) in slices.downstream().enumerate() {
        let camber = (offsets_m[order.saturating_sub(1)] - offsets_m[(order + 1).min(STRIPS - 1)]) * per_span;
        let here = state(strip, water, camber.clamp(-MAX_CAMBER, MAX_CAMBER));
        let before = previous.replace(here).unwrap_or(here.untouched());
        wrench += exchange(slices, &before, &here, separation);
        damping.add(&before, &here);
    }
    damping.apply(wrench, DVec3::Z, slices.speed_m_s, equation);
}

/// Returns how far to starboard heel has moved the centroid of a section's wet part, by the metacentric formula.
#[inline]
fn heeled_offset_m(water: &StripWater) -> f64 {
    let half_breadth_m = water.wet.half_breadth_m;
    let metacentric_radius_m = 2.0 / 3.0 * half_breadth_m.powi(3) / water.wet.area_m2.max(f64::MIN_POSITIVE);
    let limit_m = 0.5 * half_breadth_m * (1.0 - water.sunk);
    (metacentric_radius_m * water.immersion_slope).clamp(-limit_m, limit_m)
}

/// Returns how much higher the side force on a V bottom acts. It is square to the planking, and so points well above
/// the keel. That on an upright side does not.
#[inline]
fn vee_rise_m(water: &StripWater, draught_m: f64) -> f64 {
    /// A flatter bottom than this rise over its run is counted as this flat.
    const MIN_DEADRISE: f64 = 0.25;
    let StripLevel { lifting_half_breadth_m, deadrise, .. } = water.wet;
    let vee_fraction = (lifting_half_breadth_m * deadrise / draught_m.max(f64::MIN_POSITIVE)).min(1.0);
    vee_fraction * 0.5 * lifting_half_breadth_m / deadrise.max(MIN_DEADRISE)
}
