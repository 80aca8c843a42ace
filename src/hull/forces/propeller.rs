//! Propellers and waterjets, by the momentum theory of Rankine and Froude.
//!
//! Water arrives at speed u and leaves at v. An open propeller is an actuator disc, which the water crosses at the mean
//! of the two. It leaves a waterjet's nozzle or a tunnel at v itself. With the mass flow ṁ that this gives:
//!
//! thrust = ṁ·(v − u), and power = ½·ṁ·(v² − u²)

use std::f64::consts::FRAC_PI_4;

use glam::{DQuat, DVec3};

use super::context::ForceContext;
use super::fin::{check_turning_rate, steering_sense};
use super::foil::{Foil, FoilFlow};
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::equation::MotionEquation;
use crate::hull::geometry::submerged_fraction;
use crate::{Fin, FittingName, Result};

/// The fraction of the shaft's power that an ideal disc would need for the same thrust.
const EFFICIENCY: f64 = 0.7;
const NEWTON_ITERATIONS: usize = 6;
/// A fin is in the slipstream if it is up to this many diameters astern of the hub, and within one of the shaft's line.
const SLIPSTREAM_DIAMETERS: f64 = 4.0;
/// The fraction of the slipstream's final gain of speed that it has reached at a fin. The MMG model has about a half.
const SLIPSTREAM_FRACTION: f64 = 0.47;
/// A waterjet's intake is this many nozzle diameters below its nozzle.
const INTAKE_DIAMETERS: f64 = 2.0;
/// A tunnel's jet is bent against the hull, and loses half its thrust, at this headway over its own speed.
const TUNNEL_HALVING_RATIO: f64 = 0.4;
/// The leg of an outboard or a pod is a fin, with this area over the diameter squared and this span over the diameter.
const LEG_AREA: f64 = 0.9;
const LEG_SPAN: f64 = 1.4;

/// The way in which a [`Propeller`] is mounted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "propulsor")]
pub enum Drive {
    /// A screw on a fixed shaft, whose slipstream passes over any rudder behind it.
    #[default]
    Shaft,
    /// An outboard or a sterndrive. The helm turns it by up to 30°, and its leg is a rudder.
    Outboard,
    /// An azimuth pod. The helm turns it by up to 35°, and an order can turn it right round.
    Pod,
    /// A waterjet, whose diameter is its nozzle's. The helm turns the jet by up to 25°, so it steers only under power.
    Waterjet,
    /// A tunnel thruster, which follows [`Controls::thruster`](crate::Controls::thruster). It fades with headway.
    Tunnel,
}

impl Drive {
    /// Returns the fraction of its power that it puts into the water in reverse, where its blades work backward.
    fn astern_efficiency(self) -> f64 {
        match self {
            Self::Shaft | Self::Waterjet => 0.27,
            Self::Outboard => 0.1,
            Self::Pod => 0.5,
            Self::Tunnel => 1.0,
        }
    }

    /// Returns the speed through its disc, as how far that is from the inflow toward the outflow.
    fn disc_speed_fraction(self) -> f64 {
        if matches!(self, Self::Waterjet | Self::Tunnel) { 1.0 } else { 0.5 }
    }
}

/// A propeller, a waterjet or a thruster, with its engine. It loses thrust as it leaves the water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "engine", alias = "screw", alias = "outboard", alias = "waterjet", alias = "thruster", alias = "azipod")]
pub struct Propeller {
    /// The name by which it takes [orders](crate::Ship::order).
    pub name: FittingName,
    /// The way in which it is mounted.
    pub drive: Drive,
    /// The position of its hub.
    pub position_m: DVec3,
    /// The direction in which it pushes the ship when it is not turned. It need not be of unit length.
    pub direction: DVec3,
    /// Its diameter, from tip to tip.
    pub diameter_m: f64,
    /// The shaft power at full throttle.
    pub power_w: f64,
    /// The time that the engine takes from stop to full. With `None` it is 2·√(ship's length / g).
    pub spool_s: Option<f64>,
    /// How far the helm turns it, up to a right angle.
    pub greatest_angle_rad: f64,
    /// How fast it turns. With `None` it turns by 35° in √(ship's length / g).
    pub rate_rad_s: Option<f64>,
}

/// The water that passes through a propeller on one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::hull) struct Slipstream {
    pub thrust_n: DVec3,
    /// The speed that the water gains, as a vector along the thrust.
    speed_gain_m_s: DVec3,
}

impl Propeller {
    /// Creates a screw of this size on a shaft along the hull, with an engine of this power.
    pub fn new(position_m: DVec3, diameter_m: f64, power_w: f64) -> Self {
        Self::mounted(Drive::Shaft, position_m, diameter_m, power_w)
    }

    /// Creates one with any drive. A tunnel thruster pushes to starboard, and the others push ahead.
    pub fn mounted(drive: Drive, position_m: DVec3, diameter_m: f64, power_w: f64) -> Self {
        let greatest_angle_deg: f64 = match drive {
            Drive::Shaft | Drive::Tunnel => 0.0,
            Drive::Outboard => 30.0,
            Drive::Pod => 35.0,
            Drive::Waterjet => 25.0,
        };
        Self {
            name: FittingName::default(),
            drive,
            position_m,
            direction: if drive == Drive::Tunnel { DVec3::Z } else { DVec3::X },
            diameter_m,
            power_w,
            spool_s: None,
            greatest_angle_rad: greatest_angle_deg.to_radians(),
            rate_rad_s: None,
        }
    }

    /// Returns the point that must be under water for it to work.
    pub(in crate::hull) fn intake_m(&self) -> DVec3 {
        let drop_m = if self.drive == Drive::Waterjet { INTAKE_DIAMETERS * self.diameter_m } else { 0.0 };
        self.position_m - DVec3::Y * drop_m
    }

    /// Adds its thrust at this fraction of its revolutions. A positive angle turns the bow to starboard.
    pub(in crate::hull) fn apply_force(
        &self,
        context: &ForceContext,
        revolutions: f64,
        angle_rad: f64,
        equation: &mut MotionEquation,
    ) -> Slipstream {
        let has_leg = matches!(self.drive, Drive::Outboard | Drive::Pod);
        if revolutions == 0.0 && !has_leg {
            return Slipstream::default();
        }
        let water = context.flow_at(self.intake_m());
        let wet = submerged_fraction(water.depth_m, self.diameter_m);
        let chord_rad = angle_rad * steering_sense(self.position_m);
        if has_leg {
            let area_m2 = LEG_AREA * self.diameter_m.powi(2);
            let flow = FoilFlow {
                position_m: self.position_m,
                across: DVec3::Z,
                chord_rad,
                area_density_kg_m: context.density_kg_m3 * area_m2 * wet,
                relative_m_s: water.relative_m_s,
            };
            Foil::blade(area_m2, LEG_SPAN * self.diameter_m).apply_force(flow, equation);
        }

        let axis = DQuat::from_rotation_y(-chord_rad) * self.direction.normalize() * revolutions.signum();
        // By the propeller law, power goes as the cube of the revolutions.
        let direction_efficiency = if revolutions < 0.0 { self.drive.astern_efficiency() } else { 1.0 };
        let power_w = EFFICIENCY * self.power_w * revolutions.abs().powi(3) * direction_efficiency;
        let area_density_kg_m = context.density_kg_m3 * FRAC_PI_4 * self.diameter_m.powi(2);
        let inflow_m_s = water.relative_m_s.dot(axis).max(0.0);
        let disc_fraction = self.drive.disc_speed_fraction();
        let gain_m_s = speed_gain_m_s(inflow_m_s, disc_fraction, power_w / area_density_kg_m);

        // Blades that break the surface draw in air, so the thrust falls faster than the wet area does.
        let mut effectiveness = wet * wet;
        if self.drive == Drive::Tunnel {
            let bending = context.headway_m_s / (TUNNEL_HALVING_RATIO * gain_m_s).max(f64::MIN_POSITIVE);
            effectiveness /= 1.0 + bending * bending;
        } else if revolutions < 0.0 {
            // Blades are pitched for the speed ahead. Backward, their thrust is gone at about their jet's speed at rest.
            let jet_m_s = speed_gain_m_s(0.0, disc_fraction, power_w / area_density_kg_m);
            effectiveness *= (1.0 - inflow_m_s / jet_m_s.max(f64::MIN_POSITIVE)).max(0.0);
        }
        let mass_flow_kg_s = effectiveness * area_density_kg_m * (inflow_m_s + disc_fraction * gain_m_s);
        let thrust_n = axis * (mass_flow_kg_s * gain_m_s);
        equation.add_implicit_force_at(self.position_m, thrust_n, axis, mass_flow_kg_s);
        Slipstream { thrust_n, speed_gain_m_s: axis * (effectiveness * gain_m_s) }
    }

    /// Returns the speed (m/s) that its slipstream adds to the flow past a fin, which lets a ship steer from rest.
    pub(in crate::hull) fn slipstream_at_m_s(&self, slipstream: &Slipstream, fin: &Fin) -> f64 {
        let axis = slipstream.speed_gain_m_s.normalize_or_zero();
        let offset = (self.position_m - fin.position_m) / self.diameter_m;
        let is_downstream = (0.0..SLIPSTREAM_DIAMETERS).contains(&offset.dot(axis));
        if !is_downstream || offset.reject_from_normalized(axis).length() > 1.0 {
            return 0.0;
        }
        // The force goes as the speed squared, and only a part of a tall fin is in the stream.
        SLIPSTREAM_FRACTION * (self.diameter_m / fin.span_m).min(1.0).sqrt() * slipstream.speed_gain_m_s.x
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("the length of a propeller's direction", self.direction.length(), 1e-6..=1e6)?;
        check("a propeller's diameter (m)", self.diameter_m, 1e-3..=100.0)?;
        check("a propeller's power (W)", self.power_w, 0.0..=1e9)?;
        check("an engine's time from stop to full (s)", self.spool_s.unwrap_or(0.0), 0.0..=1e4)?;
        check("a propeller's angle (degrees)", self.greatest_angle_rad.to_degrees(), 0.0..=90.0)?;
        check_turning_rate(self.rate_rad_s)
    }
}

/// Solves (u + f·g)·g·(u + g/2) = power / (ρ·A) for the gain of speed g, by Newton's method from a guess that is too
/// high. u is the inflow, and f the fraction of the gain that the water has at the disc.
fn speed_gain_m_s(inflow_m_s: f64, disc_fraction: f64, loading_m3_s3: f64) -> f64 {
    const TINY: f64 = 1e-18;
    let at_rest_m_s = (2.0 * loading_m3_s3 / disc_fraction).cbrt();
    let mut gain_m_s = at_rest_m_s.min(loading_m3_s3 / (inflow_m_s * inflow_m_s + TINY));
    for _ in 0..NEWTON_ITERATIONS {
        let (at_disc_m_s, mean_m_s) = (inflow_m_s + disc_fraction * gain_m_s, inflow_m_s + 0.5 * gain_m_s);
        let excess = at_disc_m_s * gain_m_s * mean_m_s - loading_m3_s3;
        let slope = at_disc_m_s * mean_m_s + gain_m_s * (disc_fraction * mean_m_s + 0.5 * at_disc_m_s);
        gain_m_s -= excess / (slope + TINY);
    }
    gain_m_s
}
