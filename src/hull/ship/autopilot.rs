//! An autopilot, which works a ship's controls to hold a heading, a speed and a depth, or to follow waypoints.
//!
//! Each loop is a PID controller. Its gains are in ship lengths and in the time that the ship takes to travel one, so
//! the same gains steer a dinghy and a tanker. They are tuned values.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::actuators::Actuators;
use super::{Controls, Ship, ShipSettings};
use crate::Result;
use crate::error::{check, check_bearing, check_position};
use crate::hull::forces::ForceContext;

const MAX_WAYPOINTS: usize = 10_000;

/// The helm for each radian of error, for each radian that the ship turns in its own length, and for each radian of
/// error that lasts for a length.
const HEADING_GAIN: f64 = 3.0;
const YAW_RATE_GAIN: f64 = 3.5;
const HEADING_INTEGRAL_GAIN: f64 = 0.25;
/// A larger error of heading turns the ship no faster, and does not wind up the integral.
const MAX_HEADING_ERROR_RAD: f64 = 0.9;
const MAX_INTEGRATED_ERROR_RAD: f64 = 0.25;
/// The controller is never quicker than for a ship at this Froude number, since the steering gear is not.
const MAX_RESPONSE_FROUDE: f64 = 0.45;
/// A slower ship is steered as one at this Froude number.
const MIN_RESPONSE_FROUDE: f64 = 0.05;

/// The throttle for each unit of error in the Froude number, and for each that lasts for one time scale.
const SPEED_GAIN: f64 = 5.0;
const SPEED_INTEGRAL_GAIN: f64 = 0.35;

/// The dive angle for an error of depth of one length, and the steepest dive.
const DIVE_RAD_PER_LENGTH: f64 = 0.6;
const MAX_DIVE_RAD: f64 = 0.25;
/// The planes for each radian of error in pitch, and for each radian that the ship pitches in its own length. The
/// integral gain is for an error of depth of one length that lasts for a length, and acts only near the depth.
const PITCH_GAIN: f64 = 6.0;
const PITCH_RATE_GAIN: f64 = 4.0;
const DEPTH_INTEGRAL_GAIN: f64 = 0.3;
const MAX_INTEGRATED_DEPTH_ERROR: f64 = 0.1;
/// The ballast beyond neutral, over the displacement, for an error of depth of one length and for a descent at a Froude
/// number of 1. The last is the most.
const BALLAST_PER_LENGTH: f64 = 0.03;
const BALLAST_PER_DESCENT: f64 = 0.6;
const MAX_BALLAST_EXCESS: f64 = 0.01;

/// A waypoint is reached at this many lengths. One that is abaft the beam counts as passed within the second distance,
/// since the ship might circle it for ever.
const ARRIVAL_LENGTHS: f64 = 1.5;
const PASSING_LENGTHS: f64 = 5.0;

/// What a ship's autopilot holds. Whatever is `None` is left to the [`Controls`].
///
/// ```
/// use deepswell::{Autopilot, Ship, glam::DVec2, import::ShipFile};
///
/// let mut ship = Ship::new(&ShipFile::brig().settings)?;
/// ship.set_autopilot(Some(Autopilot::through([DVec2::new(200.0, 0.0), DVec2::new(200.0, 300.0)]).with_speed(3.0)))?;
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Autopilot {
    /// The bearing to hold with the helm, while there is no waypoint to steer for.
    pub heading_rad: Option<f64>,
    /// The speed through the water to hold with the throttle.
    pub speed_m_s: Option<f64>,
    /// The depth of the centre of mass to hold, with the hydroplanes and the ballast tanks.
    pub depth_m: Option<f64>,
    /// Up to 10,000 world (x, z) positions to steer for in turn. After the last, a speed that it holds becomes zero.
    pub waypoints_m: Vec<DVec2>,
    /// Whether it starts again from the first waypoint after the last.
    pub is_looped: bool,
}

impl Autopilot {
    /// Creates one that holds a bearing.
    pub fn heading(heading_rad: f64) -> Self {
        Self { heading_rad: Some(heading_rad), ..Self::default() }
    }

    /// Creates one that steers for each waypoint in turn.
    pub fn through(waypoints_m: impl IntoIterator<Item = DVec2>) -> Self {
        Self { waypoints_m: waypoints_m.into_iter().take(MAX_WAYPOINTS + 1).collect(), ..Self::default() }
    }

    /// Sets the speed to hold.
    #[must_use]
    pub fn with_speed(self, speed_m_s: f64) -> Self {
        Self { speed_m_s: Some(speed_m_s), ..self }
    }

    /// Sets the depth to hold.
    #[must_use]
    pub fn with_depth(self, depth_m: f64) -> Self {
        Self { depth_m: Some(depth_m), ..self }
    }

    /// Makes it go round its waypoints for ever.
    #[must_use]
    pub fn looped(self) -> Self {
        Self { is_looped: true, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_bearing("the autopilot's heading (degrees)", self.heading_rad.unwrap_or(0.0))?;
        check("the autopilot's speed (m/s)", self.speed_m_s.unwrap_or(0.0), -300.0..=300.0)?;
        check("the autopilot's depth (m)", self.depth_m.unwrap_or(0.0), 0.0..=12_000.0)?;
        check("the number of waypoints", self.waypoints_m.len() as f64, 0.0..=MAX_WAYPOINTS as f64)?;
        self.waypoints_m.iter().try_for_each(|point_m| check_position("a waypoint (m)", &point_m.to_array()))
    }
}

/// An autopilot at work.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct AutopilotState {
    orders: Autopilot,
    next_waypoint: usize,
    steady: SteadyControls,
}

/// The integral terms, which are the controls that hold the ship steady.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
struct SteadyControls {
    helm: f64,
    throttle: f64,
    dive: f64,
}

impl AutopilotState {
    /// Sets the controls that it is in charge of, for one tick.
    pub fn work(
        &mut self,
        context: &ForceContext,
        settings: &ShipSettings,
        actuators: &Actuators,
        controls: &mut Controls,
    ) {
        let bow_rad = (context.world_from_hull * DVec3::X).xz().to_angle();
        if let Some(heading_rad) = self.bearing_to_waypoint_rad(context, bow_rad).or(self.orders.heading_rad) {
            controls.helm = self.helm(context, wrapped_rad(heading_rad - bow_rad));
        }
        if let Some(speed_m_s) = self.orders.speed_m_s {
            let has_arrived = !self.orders.waypoints_m.is_empty() && self.waypoint_m().is_none();
            controls.throttle = self.throttle(context, if has_arrived { 0.0 } else { speed_m_s });
        }
        if let Some(depth_m) = self.orders.depth_m {
            let too_shallow = (depth_m + context.pose.position_m.y) / context.mesh.size_m.x;
            controls.dive = self.dive(context, too_shallow);
            controls.ballast = ballast(context, settings, actuators, too_shallow);
        }
    }

    fn waypoint_m(&self) -> Option<DVec2> {
        self.orders.waypoints_m.get(self.next_waypoint).copied()
    }

    /// Moves on to the next waypoint if this one has been reached, and returns the bearing of this one.
    fn bearing_to_waypoint_rad(&mut self, context: &ForceContext, bow_rad: f64) -> Option<f64> {
        let offset_m = self.waypoint_m()? - context.pose.position_m.xz();
        let lengths = offset_m.length() / context.mesh.size_m.x;
        let is_abaft_beam = wrapped_rad(offset_m.to_angle() - bow_rad).abs() > FRAC_PI_2;
        let passing_lengths = PASSING_LENGTHS * context.froude.max(1.0);
        let is_under_way = context.froude > MIN_RESPONSE_FROUDE;
        if lengths < ARRIVAL_LENGTHS || (is_abaft_beam && is_under_way && lengths < passing_lengths) {
            self.next_waypoint += 1;
            if self.orders.is_looped {
                self.next_waypoint %= self.orders.waypoints_m.len();
            } else if self.waypoint_m().is_none() {
                self.orders.heading_rad.get_or_insert(bow_rad);
            }
        }
        Some(offset_m.to_angle())
    }

    fn helm(&mut self, context: &ForceContext, error_rad: f64) -> f64 {
        let response_s = response_time_s(context);
        // A fast boat turns farther for its helm in that time, so it is given less.
        let gain = (MAX_RESPONSE_FROUDE / context.froude).min(1.0);
        if error_rad.abs() < MAX_INTEGRATED_ERROR_RAD {
            let change = HEADING_INTEGRAL_GAIN * gain * error_rad * context.seconds / response_s;
            self.steady.helm = (self.steady.helm + change).clamp(-1.0, 1.0);
        }
        let turn_rad = -context.velocity.angular_rad_s.dot(context.up) * response_s;
        let error_rad = error_rad.clamp(-MAX_HEADING_ERROR_RAD, MAX_HEADING_ERROR_RAD);
        let helm = self.steady.helm + gain * (HEADING_GAIN * error_rad - YAW_RATE_GAIN * turn_rad);
        let is_going_astern = context.headway_m_s < 0.0 && context.froude > MIN_RESPONSE_FROUDE;
        (if is_going_astern { -helm } else { helm }).clamp(-1.0, 1.0)
    }

    fn throttle(&mut self, context: &ForceContext, speed_m_s: f64) -> f64 {
        let time_scale_s = context.time_scale_s();
        let error = (speed_m_s - context.headway_m_s) / (context.gravity_m_s2 * time_scale_s);
        // A planing boat has a wide range of speeds for its throttle.
        let error = error / (1.0 + 2.0 * context.froude);
        let throttle = self.steady.throttle + SPEED_GAIN * error;
        if speed_m_s == 0.0 {
            self.steady.throttle = 0.0;
        } else if throttle.abs() < 1.0 {
            self.steady.throttle += SPEED_INTEGRAL_GAIN * error * context.seconds / time_scale_s;
        }
        throttle.clamp(-1.0, 1.0)
    }

    /// `too_shallow` is the error of depth, in lengths.
    fn dive(&mut self, context: &ForceContext, too_shallow: f64) -> f64 {
        if too_shallow.abs() < MAX_INTEGRATED_DEPTH_ERROR {
            let lengths = context.headway_m_s.max(0.0) * context.seconds / context.mesh.size_m.x;
            self.steady.dive = (self.steady.dive + DEPTH_INTEGRAL_GAIN * too_shallow * lengths).clamp(-1.0, 1.0);
        }
        let wanted_pitch_rad = -(DIVE_RAD_PER_LENGTH * too_shallow).clamp(-MAX_DIVE_RAD, MAX_DIVE_RAD);
        let pitching_rad = context.velocity.angular_rad_s.z * response_time_s(context);
        let correction = PITCH_GAIN * (context.pitch_rad() - wanted_pitch_rad) + PITCH_RATE_GAIN * pitching_rad;
        (self.steady.dive + correction).clamp(-1.0, 1.0)
    }
}

/// Returns the time that the ship takes to travel its own length, within the limits above.
fn response_time_s(context: &ForceContext) -> f64 {
    context.time_scale_s() / context.froude.clamp(MIN_RESPONSE_FROUDE, MAX_RESPONSE_FROUDE)
}

/// Pumps toward neutral buoyancy, with a little more or less to bring the ship to its depth.
fn ballast(context: &ForceContext, settings: &ShipSettings, actuators: &Actuators, too_shallow: f64) -> f64 {
    let time_scale_s = context.time_scale_s();
    let descent = -context.pose.velocity_m_s.y / (context.gravity_m_s2 * time_scale_s);
    let excess = (BALLAST_PER_LENGTH * too_shallow).clamp(-MAX_BALLAST_EXCESS, MAX_BALLAST_EXCESS)
        - BALLAST_PER_DESCENT * descent;
    let neutral_kg = context.hull.sunk_displacement_kg() * context.density_kg_m3 / context.hull.density_kg_m3();
    let aboard_kg: f64 = actuators.weights(settings, context.density_kg_m3).map(|weight| weight.mass.mass_kg).sum();
    let missing_kg = neutral_kg * (1.0 + excess) - context.mass.mass_kg - aboard_kg;
    let pumps_kg_s = context.density_kg_m3 * settings.tanks.iter().map(|tank| tank.pump_m3_s).sum::<f64>();
    if pumps_kg_s > 0.0 { (missing_kg / (pumps_kg_s * time_scale_s)).clamp(-1.0, 1.0) } else { 0.0 }
}

fn wrapped_rad(angle_rad: f64) -> f64 {
    (angle_rad + PI).rem_euclid(TAU) - PI
}

impl Ship {
    /// Engages an autopilot, or with `None` leaves the controls as it last set them.
    ///
    /// While it is engaged it sets its own [`controls`](Self::controls) on every tick, and leaves the others alone.
    ///
    /// # Errors
    /// If a number is out of range. Nothing is then changed.
    pub fn set_autopilot(&mut self, autopilot: Option<Autopilot>) -> Result<()> {
        autopilot.iter().try_for_each(Autopilot::check)?;
        // It takes over smoothly from the last autopilot, or from the throttle as it was.
        let steady = match &self.state.autopilot {
            Some(last) => last.steady,
            None => SteadyControls { throttle: self.state.controls.throttle, ..SteadyControls::default() },
        };
        self.state.autopilot = autopilot.map(|orders| AutopilotState { orders, next_waypoint: 0, steady });
        Ok(())
    }

    /// Returns the autopilot that is engaged.
    pub fn autopilot(&self) -> Option<&Autopilot> {
        self.state.autopilot.as_ref().map(|state| &state.orders)
    }

    /// Returns the index of the waypoint that the autopilot is steering for, until it has passed the last.
    pub fn next_waypoint(&self) -> Option<usize> {
        let state = self.state.autopilot.as_ref()?;
        state.waypoint_m().map(|_| state.next_waypoint)
    }
}
