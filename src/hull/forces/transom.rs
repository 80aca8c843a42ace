//! A transom that runs dry.
//!
//! The flow separates at a square stern, and the dead water behind it is at a lower pressure: C_b·½·ρ·speed². That
//! lowers the surface there until the transom is dry, at which the drag is all the hydrostatic force that it has lost.
//!
//! The pressure under the bottom must then fall to the air's at the transom's edge. Garme (2005) found it to recover
//! as tanh(2.5·distance / a), where a = 0.34·speed·√(beam / g).

use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use super::friction::PRESSURE_COEFFICIENT;
use super::slices::Slices;
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;

/// C_b behind a slender stern, which runs dry at a Froude number of 3.9 on its own depth.
const SLENDER_BASE_COEFFICIENT: f64 = 0.13;
/// Garme's 0.34 over his 2.5.
const RECOVERY_FACTOR: f64 = 0.136;

/// The end of a hull that is downstream, on one tick.
pub(in crate::hull) struct Transom {
    x_m: f64,
    /// The distance over which the pressure under the bottom recovers.
    recovery_m: f64,
    /// The buoyancy that the bottom has lost.
    pub relieved_n: f64,
}

impl Transom {
    /// Adds the transom's drag, and takes off the buoyancy that the bottom loses near it.
    pub fn apply(context: &ForceContext, slices: &Slices, equation: &mut MotionEquation) -> Self {
        let ForceContext { lines, gravity_m_s2, .. } = *context;
        let weight_n_m3 = context.density_kg_m3 * gravity_m_s2 * slices.weight;
        let course = slices.course();
        let (end, water) = slices.downstream().next_back().expect("a hull has strips");
        let squareness = lines.squareness[usize::from(course.x < 0.0)];
        let base_coefficient = SLENDER_BASE_COEFFICIENT.lerp(PRESSURE_COEFFICIENT, squareness);
        let drawdown_m = base_coefficient * slices.speed_m_s.powi(2) / (2.0 * gravity_m_s2);

        let drag_n = weight_n_m3 * (water.wet.moment_m3 - end.immersed(water.immersion_m - drawdown_m).moment_m3);
        let wet_height_m = water.immersion_m.clamp(0.0, end.height_m);
        let centre_m = DVec3::new(end.x_m, end.keel_y_m + 0.45 * wet_height_m, end.centreline_z_m);
        let damping_kg_s = drag_n / slices.speed_m_s;
        equation.add_implicit_force_at(centre_m, -course * drag_n, DVec3::X, damping_kg_s);

        let breadth_m = 2.0 * water.wet.half_breadth_m / lines.hull_count;
        let recovery_m = RECOVERY_FACTOR * slices.speed_m_s * (breadth_m / gravity_m_s2).sqrt();
        let mut transom = Self { x_m: end.x_m, recovery_m, relieved_n: 0.0 };
        let dryness = (drawdown_m / water.immersion_m.max(f64::MIN_POSITIVE)).min(1.0) * (1.0 - water.sunk);
        let mut wrench = Wrench::ZERO;
        for (strip, here) in slices.downstream().rev() {
            // This is the exact integral of the loss over the strip's own length.
            let distance_m = (strip.x_m - end.x_m).abs();
            let [near_m, far_m] = [-0.5, 0.5].map(|half| (distance_m + half * lines.strip_spacing_m).max(0.0));
            let lost_m = transom.lost_length_m(far_m) - transom.lost_length_m(near_m);
            let lost_n = weight_n_m3 * dryness * here.wet.area_m2.min(water.wet.area_m2) * lost_m;
            wrench.add_force_at(DVec3::new(strip.x_m, strip.keel_y_m, strip.centreline_z_m), DVec3::NEG_Y * lost_n);
            transom.relieved_n += lost_n;
        }
        equation.add_wrench(wrench);
        transom
    }

    /// Returns the fraction of its pressure that the bottom has at `x_m`. The algebraic curve is within 9% of tanh.
    #[inline]
    pub(super) fn pressure_fraction(&self, x_m: f64) -> f64 {
        let distance_m = (x_m - self.x_m).abs();
        distance_m / (distance_m * distance_m + self.recovery_m * self.recovery_m + f64::MIN_POSITIVE).sqrt()
    }

    /// Returns the integral of one less that fraction, from the transom to this distance from it.
    #[inline]
    fn lost_length_m(&self, distance_m: f64) -> f64 {
        distance_m + self.recovery_m - (distance_m * distance_m + self.recovery_m * self.recovery_m).sqrt()
    }
}
