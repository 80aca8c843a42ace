//! A game's say in how a ship feels.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::Ship;
use crate::Result;
use crate::error::check;
use crate::hull::Wrench;
use crate::hull::equation::Equation;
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
fn heel_rad(now: &Situation) -> f64 {
    (-now.up.z).atan2(now.up.y)
}

impl Handling {
    /// `drive` is the share of its top speed that the ship should make, and `moving_mass` includes the added mass.
    pub(super) fn govern(
        &self,
        ship: &Ship,
        drive: f64,
        moving_mass: Inertia,
        now: &Situation,
        equation: &mut Equation,
    ) {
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

        // Each governor cancels the forces so far and puts a lag toward its aim in their place. The waves' pressure,
        // lines and collisions come later, so they still tell.
        let (mut wrench, lag_s) = (Wrench::default(), (skin.size_m.x / now.gravity_m_s2).sqrt().max(4.0 * now.seconds));
        let ahead = DVec3::X.reject_from_normalized(now.up).normalize_or_zero();
        let way_m_s = relative.linear_m_s.dot(ahead);
        // In a turn, some of those forces are spent on bending the ship's path.
        let bending_m_s2 = now.velocity.angular_rad_s.cross(relative.linear_m_s);
        let so_far = equation.wrench - moving_mass.times(Twist::linear(bending_m_s2));
        if let Some(top_m_s) = self.top_speed_m_s {
            let wanted_n = mass_kg.x * (drive * top_m_s - way_m_s) / (2.0 * lag_s);
            wrench.force_n = ahead * (wanted_n - so_far.force_n.dot(ahead)) * grip * (10.0 * drive.abs()).min(1.0);
        }
        if let Some(rate_rad_s) = self.turn_rate_rad_s {
            let cruising_m_s = self.top_speed_m_s.unwrap_or(0.2 * (now.gravity_m_s2 * skin.size_m.x).sqrt());
            let steerage = (4.0 * way_m_s / cruising_m_s).clamp(-1.0, 1.0);
            let shortfall_rad_s = -ship.controls.helm * rate_rad_s * steerage - now.velocity.angular_rad_s.dot(now.up);
            let wanted_n_m = inertia_kg_m2.y * shortfall_rad_s / (0.5 * lag_s);
            wrench.torque_n_m = now.up * (wanted_n_m - so_far.torque_n_m.dot(now.up)) * grip * steerage.abs();
        }
        equation.push(wrench);
    }

    /// Solves the equation, with whatever torque it takes for the heel to near its limit ever more slowly.
    pub(super) fn limit_heel(&self, now: &Situation, equation: &Equation) -> Twist {
        const APPROACH_S: f64 = 0.25;
        let change = equation.solve();
        let Some(limit_rad) = self.heel_limit_rad else { return change };
        let heel_rate = |twist: Twist| {
            let DVec3 { x, y, z } = twist.angular_rad_s;
            x - now.up.x * (y * now.up.y + z * now.up.z) / (1.0 - now.up.x * now.up.x).max(0.1)
        };
        let [least, most] =
            [-limit_rad, limit_rad].map(|it| (it - heel_rad(now)).clamp(-0.5, 0.5) / APPROACH_S.max(2.0 * now.seconds));
        let rate_rad_s = heel_rate(now.velocity + change);
        let unit = Wrench { torque_n_m: DVec3::X, ..Wrench::default() };
        let impulse =
            (rate_rad_s.clamp(least, most) - rate_rad_s) / equation.inertia.response(unit, 1.0).angular_rad_s.x;
        change + equation.inertia.response(unit, impulse)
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
