//! The lift of a hull's bottom under way, by [slender-body theory](super::slices).
//!
//! For a displacement hull these are the forward-speed terms of strip theory (Salvesen, Tuck and Faltinsen 1970), which
//! couple heave and pitch. At speed they are planing lift, as Zarnick (1978) computes it. Each side of the bottom is
//! taken by itself, so a hull that skids lifts its outer side and banks into the turn.
//!
//! A section's added mass is ½·π·ρ·half-breadth². As the [speed rises](ForceContext::planing), the water piles up and
//! wets a wider part of the bottom (Wagner 1932), leaves the chines as spray, and follows the bottom's own slope.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use super::friction;
use super::side_force::SHED_FRACTION;
use super::slices::{EntryDamping, Separation, SliceState, Slices, StripWater, exchange};
use super::transom::Transom;
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;
use crate::hull::lines::Strip;

/// How far out the centre of pressure of one side is, over its wetted half-breadth. The pressure peaks at the edge.
const PRESSURE_OFFSET: f64 = 0.62;
/// The cross-flow drag coefficient of a planing bottom is about 1.3 (Shuford 1958), of which [`friction`] gives 0.5.
const CAVITY_DRAG: f64 = 0.8;

pub(in crate::hull) fn apply(
    context: &ForceContext,
    slices: &Slices,
    transom: &Transom,
    equation: &mut MotionEquation,
) {
    let bottom = Bottom::new(context, slices);
    let (mut wrench, mut damping, mut previous) = (Wrench::ZERO, EntryDamping::default(), None);
    for (strip, water) in slices.downstream() {
        let sides = [-1.0, 1.0].map(|side| bottom.side(strip, water, side));
        let here = sides.map(|side| side.slice);
        let before = previous.replace(here).unwrap_or(here.map(SliceState::untouched));
        if before.iter().chain(&here).all(|slice| slice.mass_kg_m == 0.0) {
            continue;
        }
        let separation = Separation { shed: context.planing.max(water.sunk * SHED_FRACTION), spray: context.planing };
        let [port, starboard] = [0, 1].map(|side| {
            damping.add(&before[side], &here[side]);
            exchange(slices, &before[side], &here[side], separation) + bottom.viscous_wrench(&sides[side])
        });
        // The sides are added to each other first, so that a symmetric hull has no side force to the last bit.
        let x_m = before[0].point_m.x.midpoint(strip.x_m);
        wrench += (port + starboard) * 1.0.lerp(transom.pressure_fraction(x_m), context.planing);
    }
    damping.apply(wrench, DVec3::Y, slices.speed_m_s, equation);
}

/// One side of one strip's bottom.
#[derive(Clone, Copy)]
struct BottomSide {
    slice: SliceState,
    half_breadth_m: f64,
    /// The girth that the pile-up wets above the still surface, less that of the side, which runs dry below it.
    piled_m: f64,
}

/// What is the same for the whole bottom on one tick.
struct Bottom<'a> {
    context: &'a ForceContext<'a>,
    mass_factor_kg_m3: f64,
    /// The slope of the waterline at rest. Michell's theory has the steady forces of that attitude already.
    resting_slope: f64,
    cross_flow_kg_m2: f64,
    /// The skin friction on each metre of a strip's breadth.
    friction_n_m: DVec3,
}

impl<'a> Bottom<'a> {
    fn new(context: &'a ForceContext<'a>, slices: &Slices) -> Self {
        let ForceContext { lines, mesh, planing, density_kg_m3, .. } = *context;
        // A stubby body has less of the moment that a slender one has, and a sphere has none.
        let slenderness = (1.0 - lines.beam_m / lines.hull_count / lines.length_m).max(0.0);
        let weight = slices.weight * slenderness.lerp((2.0 * slenderness).min(1.0), planing);
        Self {
            context,
            mass_factor_kg_m3: FRAC_PI_4 * density_kg_m3 / lines.hull_count * weight,
            resting_slope: -mesh.resting_up.x / mesh.resting_up.y.max(0.5),
            friction_n_m: -slices.course()
                * (friction::shear_stress_pa(context, slices.speed_m_s) * lines.strip_spacing_m * weight),
            cross_flow_kg_m2: 0.5 * density_kg_m3 * CAVITY_DRAG * planing * lines.strip_spacing_m * weight,
        }
    }

    /// `side` is −1 for port and 1 for starboard.
    #[inline]
    fn side(&self, strip: &Strip, water: &StripWater, side: f64) -> BottomSide {
        let ForceContext { lines, planing, .. } = *self.context;
        let lever_m = (PRESSURE_OFFSET * water.wet.half_breadth_m).max(lines.hull_offset_m);
        let immersion_m = water.immersion_m + side * lever_m * water.immersion_slope;
        let still = strip.immersed(immersion_m);
        let (mut half_breadth_m, mut deadrise, mut piled_m) = (still.half_breadth_m, 0.0, 0.0);
        if planing > 0.0 {
            // The pile-up is π/2 − 1 times a wedge's immersion, which is its area over its half-breadth.
            let pile_up_m = (FRAC_PI_2 - 1.0) * still.area_m2 / still.half_breadth_m.max(f64::MIN_POSITIVE);
            let piled = strip.immersed(immersion_m + pile_up_m);
            half_breadth_m = half_breadth_m.lerp(piled.lifting_half_breadth_m, planing);
            deadrise = planing * piled.deadrise;
            let above_chine_m =
                (immersion_m.min(strip.height_m) - still.lifting_half_breadth_m * still.deadrise).max(0.0);
            let dry_side_m = lines.transom_fraction * lines.hull_count * above_chine_m;
            piled_m = planing * (piled.lifting_half_breadth_m - still.lifting_half_breadth_m - dry_side_m);
        }
        // A wedge carries less water than a flat plate of its width (Wagner 1932).
        let wedge_factor = (1.0 - deadrise / TAU).powi(2);
        let mass_kg_m = self.mass_factor_kg_m3 * half_breadth_m * half_breadth_m * wedge_factor * (1.0 + water.sunk);

        let out_m = PRESSURE_OFFSET * half_breadth_m;
        let z_m = strip.centreline_z_m + side * out_m.max(lines.hull_offset_m);
        let point_m = DVec3::new(strip.x_m, strip.keel_y_m + out_m * deadrise, z_m);
        let tilt = if lines.hull_count < 1.5 { -side * deadrise } else { 0.0 };
        let normal = DVec3::new(-self.resting_slope.lerp(strip.slope, planing), 1.0, tilt);
        BottomSide { slice: SliceState::new(self.context, water, point_m, normal, mass_kg_m), half_breadth_m, piled_m }
    }

    /// Returns what a planing bottom has beyond its [`friction`]: the cross-flow drag of a cavity, and the skin friction
    /// of the area that the pile-up wets.
    #[inline]
    fn viscous_wrench(&self, side: &BottomSide) -> Wrench {
        let SliceState { point_m, normal, hull_m_s, water_m_s, .. } = side.slice;
        let sinking_m_s = (water_m_s - hull_m_s).max(0.0);
        let mut wrench = Wrench::ZERO;
        let cross_flow_n = normal * (self.cross_flow_kg_m2 * side.half_breadth_m * sinking_m_s * sinking_m_s);
        wrench.add_force_at(point_m, cross_flow_n + self.friction_n_m * side.piled_m);
        wrench
    }
}
