//! Propellers, by Rankine and Froude's momentum theory.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec3, Vec3Swizzles};

use super::settings::check_aboard;
use crate::Result;
use crate::error::check;
use crate::hull::equation::Equation;
use crate::hull::shape::share_under;
use crate::hull::situation::Situation;

/// The share of the shaft's power that an ideal disc would need for the same thrust.
const EFFICIENCY: f64 = 0.7;
/// Going astern, blades work backward.
const ASTERN: f64 = 0.5;

/// A propeller that drives along the bow. It loses its grip as it leaves the water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Propeller {
    /// Its hub.
    pub position_m: DVec3,
    /// From tip to tip.
    pub diameter_m: f64,
    /// At the shaft, at full throttle.
    pub power_w: f64,
}

/// The water passing through a propeller.
struct Stream {
    /// The share of the disc that bites.
    grip: f64,
    flow_kg_s: f64,
    /// What it gains in speed, aftward.
    gain_m_s: f64,
}

impl Propeller {
    /// A propeller of this size, on an engine of this power.
    pub fn new(position_m: DVec3, diameter_m: f64, power_w: f64) -> Self {
        Self { position_m, diameter_m, power_w }
    }

    /// Water that comes at u and crosses the disc at w leaves at 2w − u, which takes a power of 2ρA·w²·(w − u).
    fn stream(&self, throttle: f64, now: &Situation) -> Stream {
        let (depth_m, through_m_s) = now.immersed(self.position_m);
        let mass_kg_m = now.density_kg_m3 * FRAC_PI_4 * self.diameter_m.powi(2);
        let power_w = EFFICIENCY * self.power_w * throttle.abs().powi(3) * if throttle < 0.0 { ASTERN } else { 1.0 };
        let (coming_m_s, cube) = ((through_m_s.x * throttle.signum()).max(0.0), 0.5 * power_w / mass_kg_m);
        let mut crossing_m_s = coming_m_s + cube.cbrt() + 1e-9;
        for _ in 0..5 {
            let excess = crossing_m_s * crossing_m_s * (crossing_m_s - coming_m_s) - cube;
            crossing_m_s -= excess / (crossing_m_s * (3.0 * crossing_m_s - 2.0 * coming_m_s));
        }
        // Blades that break the surface draw air, so the grip goes faster than the wet area does.
        let grip = share_under(depth_m, self.diameter_m).powi(2);
        Stream {
            grip,
            flow_kg_s: mass_kg_m * crossing_m_s,
            gain_m_s: 2.0 * (crossing_m_s - coming_m_s).copysign(throttle),
        }
    }

    /// Adds its thrust, and gives it.
    pub(super) fn drive(&self, throttle: f64, now: &Situation, equation: &mut Equation) -> DVec3 {
        if throttle == 0.0 {
            return DVec3::ZERO;
        }
        let Stream { grip, flow_kg_s, gain_m_s } = self.stream(throttle, now);
        let force_n = DVec3::X * (grip * flow_kg_s * gain_m_s);
        equation.resist_at(self.position_m, force_n, DVec3::X, grip * flow_kg_s);
        force_n
    }

    /// What it adds to the flow past a fin just astern of it, which lets a ship steer from rest.
    pub(super) fn wash_m_s(&self, throttle: f64, fin_m: DVec3, now: &Situation) -> f64 {
        let offset = (self.position_m - fin_m) / self.diameter_m;
        if throttle <= 0.0 || !(0.0..4.0).contains(&offset.x) || offset.yz().length() > 1.0 {
            return 0.0;
        }
        let stream = self.stream(throttle, now);
        0.6 * stream.grip * stream.gain_m_s
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_aboard(self.position_m)?;
        check("a propeller's diameter (m)", self.diameter_m, 1e-3..=100.0)?;
        check("a propeller's power (W)", self.power_w, 0.0..=1e9)
    }
}
