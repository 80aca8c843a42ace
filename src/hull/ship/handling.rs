//! A game's say in how a ship feels.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::Ship;
use crate::Result;
use crate::error::check;
use crate::hull::Wrench;
use crate::hull::equation::{Aim, Equation};
use crate::hull::situation::Situation;
use crate::hull::solve::{Inertia, Twist};

/// Extra damping of each motion, from 0, the default, to 100. At 1, it alone would take a second to slow it by 63%.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Damping {
    /// Along the bow.
    pub surge_per_s: f64,
    /// Sideways.
    pub sway_per_s: f64,
    /// Up and down.
    pub heave_per_s: f64,
    /// About the length.
    pub roll_per_s: f64,
    /// About the beam.
    pub pitch_per_s: f64,
    /// About the mast.
    pub yaw_per_s: f64,
}

/// Departures from physics. The default has none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handling {
    /// Scales the waves that the ship feels, from 0 to 2. Away from 1, it no longer sits in the waves that are drawn.
    pub wave_response: f64,
    /// On top of the water's own.
    pub damping: Damping,
    /// An extra righting arm, from 0 to 10. At 1 it is half the beam from 90° on, which rights any hull.
    pub self_righting: f64,
    /// The heel that it never passes, from 1° to 89°.
    pub heel_limit_rad: Option<f64>,
    /// Scales the flow through its holes, from 0 to 1,000.
    pub flood_rate: f64,
    /// Its speed through the water at full throttle, or under full sail with the wind abaft the beam.
    pub top_speed_m_s: Option<f64>,
    /// Its rate of turn with the helm hard over, once it has steerage way.
    pub turn_rate_rad_s: Option<f64>,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            wave_response: 1.0,
            damping: Damping::default(),
            self_righting: 0.0,
            heel_limit_rad: None,
            flood_rate: 1.0,
            top_speed_m_s: None,
            turn_rate_rad_s: None,
        }
    }
}

/// Starboard down is positive.
pub(super) fn heel_rad(now: &Situation) -> f64 {
    (-now.up.z).atan2(now.up.y)
}

/// Bow up is positive.
pub(super) fn pitch_rad(now: &Situation) -> f64 {
    now.up.x.clamp(-1.0, 1.0).asin()
}

impl Handling {
    /// Adds its damping and its self-righting. `moving_mass` includes the added mass.
    pub(super) fn damp_and_right(&self, ship: &Ship, moving_mass: Inertia, now: &Situation, equation: &mut Equation) {
        let (skin, weight_n) = (&ship.hull().skin, ship.hull().mass().mass_kg * now.gravity_m_s2);
        let (grip, (mass_kg, inertia_kg_m2)) = (ship.wetting.grip(skin), moving_mass.diagonals());
        let relative = now.velocity - Twist::linear(ship.wetting.velocity_m_s);

        let Damping { surge_per_s, sway_per_s, heave_per_s, roll_per_s, pitch_per_s, yaw_per_s } = self.damping;
        let linear_kg_s = DVec3::new(surge_per_s, heave_per_s, sway_per_s) * mass_kg;
        let angular = DVec3::new(roll_per_s, yaw_per_s, pitch_per_s) * inertia_kg_m2;
        equation.damp(Inertia::diagonal(linear_kg_s, angular) * grip, relative);

        let arm_m = 0.5 * skin.size_m.z * self.self_righting;
        let mut wrench = Wrench::default();
        wrench.torque_n_m.x = -weight_n * arm_m * (heel_rad(now) / FRAC_PI_2).clamp(-1.0, 1.0);
        let stiffness = DVec3::X * weight_n * arm_m / FRAC_PI_2;
        equation.resist(wrench, Inertia::diagonal(DVec3::ZERO, stiffness * now.seconds));
    }

    /// Adds whatever torques it takes for heel and pitch to near their limits ever more slowly. While the governors
    /// [strain](super::governor::Governor::strain) a ship, it has limits that keep it from turning over.
    pub(super) fn limit_tilt(&self, strain: f64, now: &Situation, equation: &mut Equation) {
        const GOVERNED_TILT_RAD: f64 = 30_f64.to_radians();
        const APPROACH_S: f64 = 0.25;
        const FASTEST_RETURN_RAD: f64 = 0.5;
        // `rate_axis` gives the angle's rate from the angular velocity.
        let mut limit = |angle_rad: f64, limit_rad: f64, rate_axis: DVec3, share: f64| {
            let [least_rad_s, most_rad_s] = [-limit_rad, limit_rad].map(|end_rad| {
                (end_rad - angle_rad).clamp(-FASTEST_RETURN_RAD, FASTEST_RETURN_RAD) / APPROACH_S.max(2.0 * now.seconds)
            });
            let free_rad_s = (now.velocity + equation.solve()).angular_rad_s.dot(rate_axis);
            let gain_rad_s = free_rad_s.clamp(least_rad_s, most_rad_s) - now.velocity.angular_rad_s.dot(rate_axis);
            let aim = Aim { unit: Wrench::new(DVec3::ZERO, rate_axis), acceleration: gain_rad_s / now.seconds, share };
            equation.impose([Some(aim), None, None]);
        };
        let up = now.up;
        let heel_axis = DVec3::X - up.with_x(0.0) * (up.x / (1.0 - up.x * up.x).max(0.1));
        if strain > 0.0 {
            limit(pitch_rad(now), GOVERNED_TILT_RAD, DVec3::X.cross(up).normalize_or(DVec3::Z), strain);
            limit(heel_rad(now), GOVERNED_TILT_RAD, heel_axis, strain);
        }
        if let Some(limit_rad) = self.heel_limit_rad {
            limit(heel_rad(now), limit_rad, heel_axis, 1.0);
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Damping { surge_per_s, sway_per_s, heave_per_s, roll_per_s, pitch_per_s, yaw_per_s } = self.damping;
        for rate_per_s in [surge_per_s, sway_per_s, heave_per_s, roll_per_s, pitch_per_s, yaw_per_s] {
            check("handling's damping (1/s)", rate_per_s, 0.0..=100.0)?;
        }
        check("the wave response", self.wave_response, 0.0..=2.0)?;
        check("self-righting", self.self_righting, 0.0..=10.0)?;
        check("the heel limit (degrees)", self.heel_limit_rad.map_or(1.0, f64::to_degrees), 0.999..=89.001)?;
        check("the flood rate", self.flood_rate, 0.0..=1000.0)?;
        check("the top speed (m/s)", self.top_speed_m_s.unwrap_or(1.0), 0.01..=100.0)?;
        check("the turn rate (degrees/s)", self.turn_rate_rad_s.map_or(1.0, f64::to_degrees), 0.01..=360.0)
    }
}
