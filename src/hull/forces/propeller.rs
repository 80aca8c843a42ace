//! Propellers, as actuator discs, by the momentum theory of Rankine and Froude.
//!
//! Water that arrives at speed u and crosses the disc at w leaves at 2w − u. Then:
//!
//! thrust = 2·ρ·A·w·(w − u), and power = 2·ρ·A·w²·(w − u)

use std::f64::consts::FRAC_PI_4;

use glam::{DVec3, Vec3Swizzles};

use super::context::ForceContext;
use crate::Result;
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::equation::MotionEquation;
use crate::hull::geometry::submerged_fraction;

/// The fraction of the shaft's power that an ideal disc would need for the same thrust.
const EFFICIENCY: f64 = 0.7;
/// Going astern the blades work backward, and put only this fraction of that power into the water.
const ASTERN_EFFICIENCY: f64 = 0.5;
const NEWTON_ITERATIONS: usize = 5;
/// A fin is in the slipstream if it is up to this many diameters astern of the hub, and within one of the shaft's line.
const SLIPSTREAM_DIAMETERS: f64 = 4.0;
/// The fraction of the slipstream's extra speed that a fin in it feels. It is a tuned value.
const SLIPSTREAM_FRACTION: f64 = 0.6;

/// A propeller whose thrust is along the hull. It loses thrust as it leaves the water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "engine", alias = "screw")]
pub struct Propeller {
    /// The position of its hub.
    pub position_m: DVec3,
    /// Its diameter, from tip to tip.
    pub diameter_m: f64,
    /// The shaft power at full throttle.
    pub power_w: f64,
}

/// The water that passes through a propeller.
struct Slipstream {
    /// The fraction of the thrust that is left by ventilation, which is 1 when the disc is under water.
    effectiveness: f64,
    mass_flow_kg_s: f64,
    /// The speed that the water gains, toward the stern.
    speed_gain_m_s: f64,
}

impl Propeller {
    /// Creates a propeller of this size, on an engine of this power.
    pub fn new(position_m: DVec3, diameter_m: f64, power_w: f64) -> Self {
        Self { position_m, diameter_m, power_w }
    }

    /// Adds its thrust, and returns it.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        throttle: f64,
        equation: &mut MotionEquation,
    ) -> DVec3 {
        if throttle == 0.0 {
            return DVec3::ZERO;
        }
        let stream = self.slipstream(context, throttle);
        let mass_flow_kg_s = stream.effectiveness * stream.mass_flow_kg_s;
        let force_n = DVec3::X * (mass_flow_kg_s * stream.speed_gain_m_s);
        equation.add_implicit_force_at(self.position_m, force_n, DVec3::X, mass_flow_kg_s);
        force_n
    }

    /// Returns the speed (m/s) that it adds to the flow past a fin, which lets a ship steer from rest.
    pub(in crate::hull) fn slipstream_at_m_s(&self, context: &ForceContext, throttle: f64, fin_m: DVec3) -> f64 {
        let offset = (self.position_m - fin_m) / self.diameter_m;
        let is_in_slipstream = (0.0..SLIPSTREAM_DIAMETERS).contains(&offset.x) && offset.yz().length() <= 1.0;
        if throttle <= 0.0 || !is_in_slipstream {
            return 0.0;
        }
        let stream = self.slipstream(context, throttle);
        SLIPSTREAM_FRACTION * stream.effectiveness * stream.speed_gain_m_s
    }

    fn slipstream(&self, context: &ForceContext, throttle: f64) -> Slipstream {
        let water = context.flow_at(self.position_m);
        let area_density_kg_m = context.density_kg_m3 * FRAC_PI_4 * self.diameter_m.powi(2);
        // By the propeller law, power goes as the cube of the revolutions.
        let direction_efficiency = if throttle < 0.0 { ASTERN_EFFICIENCY } else { 1.0 };
        let power_w = EFFICIENCY * self.power_w * throttle.abs().powi(3) * direction_efficiency;
        let inflow_m_s = (water.relative_m_s.x * throttle.signum()).max(0.0);
        let at_disc_m_s = speed_at_disc_m_s(inflow_m_s, 0.5 * power_w / area_density_kg_m);
        Slipstream {
            // Blades that break the surface draw in air, so the thrust falls faster than the wet area does.
            effectiveness: submerged_fraction(water.depth_m, self.diameter_m).powi(2),
            mass_flow_kg_s: area_density_kg_m * at_disc_m_s,
            speed_gain_m_s: 2.0 * (at_disc_m_s - inflow_m_s).copysign(throttle),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("a propeller's diameter (m)", self.diameter_m, 1e-3..=100.0)?;
        check("a propeller's power (W)", self.power_w, 0.0..=1e9)
    }
}

/// Solves w²·(w − u) = power / (2·ρ·A) for w, by Newton's method from a guess that is just too high.
fn speed_at_disc_m_s(inflow_m_s: f64, loading_m3_s3: f64) -> f64 {
    let mut speed_m_s = inflow_m_s + loading_m3_s3.cbrt() + 1e-9;
    for _ in 0..NEWTON_ITERATIONS {
        let excess = speed_m_s * speed_m_s * (speed_m_s - inflow_m_s) - loading_m3_s3;
        speed_m_s -= excess / (speed_m_s * (3.0 * speed_m_s - 2.0 * inflow_m_s));
    }
    speed_m_s
}
