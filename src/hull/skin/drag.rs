//! Resistance: along the hull, across it, and in the air.

use glam::{DVec3, Vec3Swizzles};

use super::{Skin, Wetting};
use crate::hull::Wrench;
use crate::hull::creep::creep_damping_per_s;
use crate::hull::equation::Equation;
use crate::hull::floater::DragAreas;
use crate::hull::situation::{AIR_DENSITY_KG_M3, Situation};
use crate::hull::solve::{Inertia, Twist};

const VISCOSITY_M2_S: f64 = 1.19e-6;
/// A panel's pressure over the flow's dynamic pressure. Front and back add up to a bluff body's drag coefficient of 1.
const PRESSURE_COEFFICIENT: f64 = 0.5;
/// A hull's friction over that of a flat plate.
const FORM_FACTOR: f64 = 1.15;

/// The ITTC's line of 1957.
fn friction_coefficient(reynolds: f64) -> f64 {
    0.075 / (reynolds.max(1e4).log10() - 2.0).powi(2)
}

/// Wave-making resistance over weight. By Michell's thin-ship theory it goes as volume over length cubed. The rise with
/// the Froude number is that of ordinary displacement hulls: slight to 0.3, steep to 0.5, and then level.
fn wave_making_share(froude: f64, fullness: f64) -> f64 {
    let hump = (froude / 0.45).powi(6);
    11.0 * fullness.min(0.012) * hump / (1.0 + hump)
}

impl Skin {
    pub(in crate::hull) fn drag(&self, wetting: &Wetting, now: &Situation, equation: &mut Equation) {
        let (length_m, half_density) = (self.size_m.x, 0.5 * now.density_kg_m3);
        let speed_m_s = (now.velocity.linear_m_s.x - wetting.velocity_m_s.x).abs();
        let friction = FORM_FACTOR * friction_coefficient(speed_m_s * length_m / VISCOSITY_M2_S);
        // The eddies of an upright hull's roll are counted in its roll damping.
        let counted_rad_s = DVec3::X * now.velocity.angular_rad_s.x * wetting.upright;
        let lift_kg_m3_s = now.density_kg_m3 * speed_m_s / length_m;

        let (mut wrench, mut linear_kg_s, mut angular) = (Wrench::default(), DVec3::ZERO, DVec3::ZERO);
        for (patch, touch) in self.patches.iter().zip(&wetting.touches).filter(|(_, touch)| touch.wetness > 0.0) {
            // Across the hull the flow separates. Under way it also gives a slender body's lift: the water that each
            // section carries is shed at the stern. Both act at the middle of the area that faces the flow.
            let through_m_s = now.velocity.at(patch.centre_m) - touch.velocity_m_s;
            let facing_m2 = patch.plate_m2.diagonals().0.with_x(0.0);
            let unrolled_m_s = through_m_s - counted_rad_s.cross(patch.centre_m);
            let crossing_m_s = (facing_m2.dot(unrolled_m_s * unrolled_m_s) / patch.area_m2).sqrt();
            let across_kg_m2_s = half_density * PRESSURE_COEFFICIENT * crossing_m_s + lift_kg_m3_s * patch.thickness_m;
            let along_m2 = friction * patch.area_m2 + PRESSURE_COEFFICIENT * patch.bluff_m2;
            let rate_kg_s =
                (facing_m2 * across_kg_m2_s).with_x(half_density * along_m2 * through_m_s.x.abs()) * touch.wetness;

            wrench.push(patch.centre_m, -rate_kg_s * through_m_s);
            let squares_m2 = patch.centre_m * patch.centre_m;
            linear_kg_s += rate_kg_s;
            angular += rate_kg_s.yzx() * squares_m2.zxy() + rate_kg_s.zxy() * squares_m2.yzx();
        }
        // Half as much again as the diagonal keeps the step stable, whatever the couplings are.
        equation.resist(wrench, Inertia::diagonal(linear_kg_s, angular) * 1.5);

        // The waves that a hull makes are as long as 2π·speed²/g, and it makes none from deeper than they reach.
        let lift_n = wetting.pressure.force_n.dot(now.up).max(0.0);
        let fullness = lift_n / (now.density_kg_m3 * now.gravity_m_s2 * length_m.powi(3));
        let nearness = (-2.0 * now.gravity_m_s2 * wetting.cover_m / speed_m_s.max(1e-3).powi(2)).exp();
        let waves_n = lift_n * nearness * wave_making_share(speed_m_s / (now.gravity_m_s2 * length_m).sqrt(), fullness);
        let mut waves_kg_s = Inertia::ZERO;
        waves_kg_s.add_point_along(DVec3::ZERO, DVec3::X, waves_n / speed_m_s.max(1e-3));
        equation.damp(waves_kg_s, now.velocity - Twist::linear(wetting.velocity_m_s));
    }

    /// Brings the last of its drift and spin to rest. `moving_mass` includes the added mass.
    pub(in crate::hull) fn creep(
        &self,
        wetting: &Wetting,
        moving_mass: Inertia,
        now: &Situation,
        equation: &mut Equation,
    ) {
        let relative = now.velocity - Twist::linear(wetting.velocity_m_s);
        let speed_m_s = relative.linear_m_s.length() + self.reach_m * relative.angular_rad_s.length();
        let (level, across) = now.up.any_orthonormal_pair();
        let drifting_mass = moving_mass.without_linear(now.up).without_angular(level).without_angular(across);
        equation.damp(drifting_mass * (wetting.grip(self) * creep_damping_per_s(speed_m_s, self.size_m.x)), relative);
    }

    /// Its drag areas on probes, at a cruising speed. A probe's drag goes with its wet share, so those in the water are
    /// scaled up from the share of the hull that is wet at rest.
    pub(in crate::hull) fn drag_areas(&self, wet_share: f64) -> DragAreas {
        const CRUISING_FROUDE: f64 = 0.25;
        /// Waves add about half to the friction at that speed.
        const WITH_WAVES: f64 = 1.5;
        let speed_m_s = CRUISING_FROUDE * (crate::SeaSettings::EARTH_GRAVITY_M_S2 * self.size_m.x).sqrt();
        let friction = WITH_WAVES * FORM_FACTOR * friction_coefficient(speed_m_s * self.size_m.x / VISCOSITY_M2_S);
        let mut wet_m2 = DVec3::ZERO;
        for patch in &self.patches {
            let along_m2 = friction * patch.area_m2 + PRESSURE_COEFFICIENT * patch.bluff_m2;
            wet_m2 += (PRESSURE_COEFFICIENT * patch.plate_m2.diagonals().0).with_x(along_m2) * patch.resting_wetness;
        }
        let air_m2 = PRESSURE_COEFFICIENT * self.plate_m2.diagonals().0;
        DragAreas { water_m2: (wet_m2 / wet_share).with_y(air_m2.y), air_m2, friction_m2: 0.0 }
    }

    /// The wind on the dry part of the hull. Gives the force.
    pub(in crate::hull) fn windage(&self, wetting: &Wetting, now: &Situation, equation: &mut Equation) -> DVec3 {
        let dry_share = (1.0 - wetting.wet_m2 / self.area_m2).max(0.0);
        let dry_m2 = self.dry_plate_m2 * wetting.upright + self.plate_m2 * (dry_share * (1.0 - wetting.upright));
        let relative = now.velocity - Twist::linear(now.air_m_s);
        let speed_m_s = relative.linear_m_s.length() + 0.5 * self.reach_m * relative.angular_rad_s.length();
        equation.damp(dry_m2 * (0.5 * AIR_DENSITY_KG_M3 * PRESSURE_COEFFICIENT * speed_m_s), relative).force_n
    }
}
