//! Arcade handling: the settings by which a game overrules physics, and the two simplest forces that they add.
//!
//! The others are the [governor](super::governor) and the [tilt limits](super::tilt_limits).

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::context::ForceContext;
use crate::Result;
use crate::error::check;
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::SpatialMatrix;

/// Extra linear damping of each of a ship's six motions.
///
/// Each rate is from 0, the default, to 100. A rate of 1 would by itself slow the motion by 63% in a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Damping {
    /// The damping of motion ahead and astern.
    pub surge_per_s: f64,
    /// The damping of sideways motion.
    pub sway_per_s: f64,
    /// The damping of motion up and down.
    pub heave_per_s: f64,
    /// The damping of rotation about the length.
    pub roll_per_s: f64,
    /// The damping of rotation about the beam.
    pub pitch_per_s: f64,
    /// The damping of rotation about the up axis.
    pub yaw_per_s: f64,
}

/// The ways in which a game makes a ship's handling depart from physics. The default has none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "arcade", alias = "assists")]
pub struct Handling {
    /// A factor on the waves that the ship feels, from 0 to 2. Away from 1, it no longer sits in the drawn waves.
    pub wave_response: f64,
    /// Damping that is added to the water's own.
    pub damping: Damping,
    /// An extra righting arm, from 0 to 10. At 1 it is half the beam from 90° on, which rights any hull.
    pub self_righting: f64,
    /// The heel that the ship never passes, from 1° to 89°.
    pub heel_limit_rad: Option<f64>,
    /// A factor on the flow through its holes, from 0 to 1,000.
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

impl Handling {
    /// Adds the extra damping. `virtual_mass` is the ship's mass together with its added mass.
    pub(in crate::hull) fn apply_damping(
        &self,
        context: &ForceContext,
        virtual_mass: SpatialMatrix,
        equation: &mut MotionEquation,
    ) {
        let Damping { surge_per_s, sway_per_s, heave_per_s, roll_per_s, pitch_per_s, yaw_per_s } = self.damping;
        let linear_kg_s = DVec3::new(surge_per_s, heave_per_s, sway_per_s) * virtual_mass.linear_diagonal();
        let angular_kg_m2_s = DVec3::new(roll_per_s, yaw_per_s, pitch_per_s) * virtual_mass.angular_diagonal();
        let damping = SpatialMatrix::diagonal(linear_kg_s, angular_kg_m2_s) * context.wetted.immersion;
        equation.add_damping(damping, context.velocity_through_water());
    }

    /// Adds the extra righting moment, which is a spring up to a heel of 90° and constant beyond it.
    pub(in crate::hull) fn apply_self_righting(&self, context: &ForceContext, equation: &mut MotionEquation) {
        let weight_n = context.mass.mass_kg * context.gravity_m_s2;
        let max_arm_m = 0.5 * context.mesh.size_m.z * self.self_righting;
        let mut wrench = Wrench::ZERO;
        wrench.torque_n_m.x = -weight_n * max_arm_m * (context.heel_rad() / FRAC_PI_2).clamp(-1.0, 1.0);
        let stiffness_n_m = DVec3::X * weight_n * max_arm_m / FRAC_PI_2;
        equation.add_implicit_wrench(wrench, SpatialMatrix::diagonal(DVec3::ZERO, stiffness_n_m * context.seconds));
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Damping { surge_per_s, sway_per_s, heave_per_s, roll_per_s, pitch_per_s, yaw_per_s } = self.damping;
        for rate_per_s in [surge_per_s, sway_per_s, heave_per_s, roll_per_s, pitch_per_s, yaw_per_s] {
            check("handling's damping (1/s)", rate_per_s, 0.0..=100.0)?;
        }
        check("the wave response", self.wave_response, 0.0..=2.0)?;
        check("self-righting", self.self_righting, 0.0..=10.0)?;
        // The range is a little wide, so that 1° and 89° pass after being rounded to radians.
        check("the heel limit (degrees)", self.heel_limit_rad.map_or(1.0, f64::to_degrees), 0.999..=89.001)?;
        check("the flood rate", self.flood_rate, 0.0..=1000.0)?;
        check("the top speed (m/s)", self.top_speed_m_s.unwrap_or(1.0), 0.01..=100.0)?;
        check("the turn rate (degrees/s)", self.turn_rate_rad_s.map_or(1.0, f64::to_degrees), 0.01..=360.0)
    }
}
