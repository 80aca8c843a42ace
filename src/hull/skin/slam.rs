//! Slamming, after von Kármán (1929): a patch that enters the water must bring the water that it will carry up to its
//! own speed.

use glam::DVec3;

use super::{Skin, Wetting};
use crate::hull::equation::Equation;
use crate::hull::situation::Situation;
use crate::hull::solve::Twist;

/// Ochi's threshold (1964): an entry is a slam above this Froude number.
const SLAMMING_FROUDE: f64 = 0.093;

/// A part of a hull striking the water during one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slam {
    /// Where on the surface, in the world.
    pub position_m: DVec3,
    /// A unit vector out of the hull there.
    pub normal: DVec3,
    /// How fast it met the water, along its normal.
    pub speed_m_s: f64,
    /// The area that went in.
    pub area_m2: f64,
    /// The momentum that it would give the water if it were not slowed.
    pub impulse_n_s: f64,
}

impl Skin {
    pub(in crate::hull) fn slam(&self, wetting: &mut Wetting, now: &Situation, equation: &mut Equation) {
        let threshold_m_s = SLAMMING_FROUDE * (now.gravity_m_s2 * self.size_m.x).sqrt();
        for (patch, touch) in self.patches.iter().zip(&wetting.touches).filter(|(_, touch)| touch.wetness > touch.was) {
            let entered = touch.wetness - touch.was;
            let mass_kg_m2 = now.density_kg_m3 * patch.thickness_m.max(wetting.film_m) * entered;
            let relative = now.velocity - Twist::linear(touch.velocity_m_s);
            equation.push(patch.plate_m2.times(relative) * (-mass_kg_m2 / now.seconds));
            // That shares the momentum out exactly if the layer has the new water in it. Where the panel solve's shares
            // stand in for the layer, they might be too light to keep it stable.
            let unlayered = wetting.upright * (touch.wetness.min(patch.resting_wetness) - touch.was);
            if unlayered > 0.0 {
                equation.carry(patch.plate_m2 * (now.density_kg_m3 * patch.thickness_m * unlayered), Twist::default());
            }

            let speed_m_s = -relative.at(patch.centre_m).dot(patch.even_pressure.force_n) / patch.area_m2;
            if speed_m_s > threshold_m_s {
                wetting.slams.push(Slam {
                    position_m: now.to_world(patch.centre_m) + DVec3::Y * touch.depth_m,
                    normal: now.world_from_hull * -patch.even_pressure.force_n.normalize(),
                    speed_m_s,
                    area_m2: entered * patch.area_m2,
                    impulse_n_s: mass_kg_m2 * patch.area_m2 * speed_m_s,
                });
            }
        }
    }
}
