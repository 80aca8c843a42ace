//! The water that a hull carries along, and the waves that it makes by moving.
//!
//! Each patch has a fixed share of both, from the panel solve. The shares act on its motion *relative to the water*,
//! which gives radiation and diffraction together. What they do not cover, and everything when the hull is far from
//! upright, carries a plain layer of water.

use std::f64::consts::SQRT_2;

use glam::{DQuat, DVec3};

use super::{Skin, Wetting};
use crate::hull::Wrench;
use crate::hull::equation::Equation;
use crate::hull::situation::Situation;
use crate::hull::solve::{Inertia, Twist};

/// Sway, roll and yaw make waves only while they swing. Their damping goes through a band-pass filter that leaves it
/// whole at the roll frequency, and lets a ship drift and turn. The filter is a mass, a spring and a damper in a row,
/// so it never adds energy.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::hull) struct Wake {
    force: Wrench,
    slip: Wrench,
}

impl Wake {
    fn pass(&mut self, force: Wrench, turn_rad: f64) -> Wrench {
        let half = 0.5 * SQRT_2 * turn_rad;
        self.force = (self.force * (1.0 - half) + (force - self.slip) * (2.0 * half)) * (1.0 + half).recip();
        self.slip += self.force * (turn_rad / SQRT_2);
        self.force
    }
}

impl Skin {
    pub(in crate::hull) fn radiate(
        &self,
        wetting: &Wetting,
        now: &Situation,
        (wake, roll_rad_s): (&mut Wake, f64),
        equation: &mut Equation,
    ) {
        let (upright, density_kg_m3) = (wetting.upright, now.density_kg_m3);
        // The mean motion of the water acts on the whole hull's matrices. A hull that goes with the water then feels
        // nothing, however wet it is. Each patch adds what its own water does besides.
        let (mut layer_m3, mut pushed, mut dragged) = (Inertia::ZERO, Wrench::default(), Wrench::default());
        for (patch, touch) in self.patches.iter().zip(&wetting.touches).filter(|(_, touch)| touch.wetness > 0.0) {
            let acceleration_m_s2 = touch.acceleration_m_s2 - wetting.acceleration_m_s2;
            let kept = touch.wetness.min(patch.resting_wetness);
            if upright * kept > 0.0 {
                let share = upright * kept / patch.resting_wetness;
                pushed += patch.added_m3.of(acceleration_m_s2 * share);
                dragged += patch.damping_m3_s.of((touch.velocity_m_s - wetting.velocity_m_s) * share);
            }
            let thickness_m =
                patch.thickness_m.max(wetting.film_m) * touch.wetness - upright * patch.thickness_m * kept;
            if thickness_m > 1e-5 * patch.thickness_m {
                layer_m3 += patch.plate_m2 * thickness_m;
                pushed += patch.plate_m2.times(Twist::linear(acceleration_m_s2 * thickness_m));
            }
        }

        // The carried water turns with the hull, or only with its heading while it is upright.
        let relative = now.velocity - Twist::linear(wetting.velocity_m_s);
        let spin_rad_s = relative.angular_rad_s - upright * relative.angular_rad_s.reject_from_normalized(now.up);
        let turned_m_s = DQuat::from_scaled_axis(spin_rad_s * now.seconds) * relative.linear_m_s - relative.linear_m_s;
        let added_kg = (self.added_m3 * upright + layer_m3) * density_kg_m3;
        equation.carry(added_kg, Twist::linear(wetting.acceleration_m_s2 + turned_m_s / now.seconds));
        equation.push(pushed * density_kg_m3);

        // Heave and pitch are damped as they are. Surge is not: it makes the steady waves that drag counts.
        let ahead = DVec3::X.reject_from_normalized(now.up).normalize_or_zero();
        let swinging = Twist { linear_m_s: relative.linear_m_s.reject_from_normalized(ahead), ..relative };
        let damping_kg_s = (self.damping_m3_s * (upright * density_kg_m3)).without_linear(ahead);
        let mut damped = dragged * density_kg_m3 - damping_kg_s.times(swinging);
        damped.force_n = damped.force_n.reject_from_normalized(ahead);
        let sideways = Wrench { force_n: damped.force_n * DVec3::Z, torque_n_m: damped.torque_n_m.with_z(0.0) };
        let vertical_kg_s = damping_kg_s.without_linear(DVec3::Z).without_angular(DVec3::X).without_angular(DVec3::Y);
        equation.resist(damped - sideways, vertical_kg_s * 0.5);
        equation.push(wake.pass(sideways, (roll_rad_s * now.seconds).min(0.5)) * upright);

        // Any shape near the surface makes some waves as it bobs: here, a sixth of critical damping on its layer.
        if upright < 1.0 {
            let rate_per_s =
                0.35 * (now.gravity_m_s2 / self.thickness_m).sqrt() * (-wetting.cover_m / self.thickness_m).exp();
            let (level, across) = now.up.any_orthonormal_pair();
            let bobbing_m3 = layer_m3.without_linear(level).without_linear(across).without_angular(now.up);
            equation.damp(bobbing_m3 * (rate_per_s * density_kg_m3 * (4.0 - 4.0 * upright).min(1.0)), relative);
        }
    }
}
