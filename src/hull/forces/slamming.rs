//! Slamming, by von Kármán's momentum theory of water entry (1929).
//!
//! force = −d(added mass)/dt·velocity through the water
//!
//! A patch that enters the water must bring the layer that it will carry along up to its own speed.

use glam::DVec3;

use super::context::ForceContext;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::Twist;

/// Ochi's threshold (1964): an entry counts as a slam when it is faster than this Froude number.
const SLAMMING_FROUDE: f64 = 0.093;

/// A part of a hull striking the water during one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "water entry", alias = "splash")]
pub struct Slam {
    /// Where it struck the surface, in the world.
    pub position_m: DVec3,
    /// The hull's outward unit normal there.
    pub normal: DVec3,
    /// How fast it met the water, along its normal.
    pub speed_m_s: f64,
    /// The area that entered the water.
    pub area_m2: f64,
    /// The momentum that it would give the water if it were not slowed.
    pub impulse_n_s: f64,
}

/// Adds the force of every patch that is entering the water, and lists those that are fast enough to be slams.
pub(in crate::hull) fn apply(context: &ForceContext, slams: &mut Vec<Slam>, equation: &mut MotionEquation) {
    let ForceContext { mesh, wetted, density_kg_m3, .. } = *context;
    let threshold_m_s = SLAMMING_FROUDE * context.unit_froude_speed_m_s();
    let samples = mesh.patches.iter().zip(&wetted.samples);
    for (patch, sample) in samples.filter(|(_, sample)| sample.wetness > sample.previous_wetness) {
        let newly_wet = sample.wetness - sample.previous_wetness;
        let new_mass_kg_m2 = density_kg_m3 * patch.layer_thickness_m.max(wetted.min_layer_m) * newly_wet;
        let relative = context.velocity - Twist::linear(sample.velocity_m_s);
        equation.add_wrench(patch.projected_area_m2.times(relative) * (-new_mass_kg_m2 / context.seconds));

        // That conserves momentum exactly if the new water is in the added mass, as it is where there is a layer. The
        // panel solve's coefficients may be lighter, too light to be stable, so there the new water is added as well.
        let without_layer = wetted.uprightness * (sample.wetness.min(patch.resting_wetness) - sample.previous_wetness);
        if without_layer > 0.0 {
            let mass_kg_m2 = density_kg_m3 * patch.layer_thickness_m * without_layer;
            equation.add_mass(patch.projected_area_m2 * mass_kg_m2, Twist::default());
        }

        let inward_area_m2 = patch.unit_pressure.force_n;
        let speed_m_s = -relative.at(patch.centre_m).dot(inward_area_m2) / patch.area_m2;
        if speed_m_s > threshold_m_s {
            slams.push(Slam {
                position_m: context.to_world(patch.centre_m) + DVec3::Y * sample.depth_m,
                normal: context.world_from_hull * -inward_area_m2.normalize(),
                speed_m_s,
                area_m2: newly_wet * patch.area_m2,
                impulse_n_s: new_mass_kg_m2 * patch.area_m2 * speed_m_s,
            });
        }
    }
}
