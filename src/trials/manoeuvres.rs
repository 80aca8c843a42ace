//! The standard manoeuvres of IMO resolution MSC.137(76): the turning circle, the zig-zag and the crash stop.
//!
//! Each begins from a straight run at full throttle. Distances are those of the centre of mass.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::basin::{Attitude, Basin, Carriage};
use crate::{Result, SeaSettings, ShipSettings};

/// A manoeuvre is given up after the time that the ship would take to run this many lengths, or this many time scales.
const MAX_LENGTHS: f64 = 150.0;
const MAX_TIME_SCALES: f64 = 2000.0;
/// The time scales for which the carriage holds the ship at its speed before it lets go.
const APPROACH: f64 = 15.0;
/// A track has a point for each of these lengths that is run.
const TRACK_STEP_LENGTHS: f64 = 0.1;

/// A turn to starboard with the helm hard over.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TurningCircle {
    /// How far the ship has gone along its old course when it has turned by 90°.
    pub advance_m: f64,
    /// How far it has gone to the side by then.
    pub transfer_m: f64,
    /// How far it has gone to the side when it has turned by 180°.
    pub tactical_diameter_m: f64,
    /// The diameter of its circle from 360° to 540°.
    pub steady_diameter_m: f64,
    /// Its mean speed there.
    pub steady_speed_m_s: f64,
    /// Its mean heel there, which is positive when it banks into the turn.
    pub heel_rad: f64,
    /// Its track, as distances ahead and to starboard.
    pub track_m: Vec<DVec2>,
}

/// A zig-zag, in which the helm is reversed each time that the heading has changed by the rudder's own angle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ZigZag {
    /// That angle.
    pub angle_rad: f64,
    /// How far the ship swings on past it, after the first and the second reversal.
    pub overshoots_rad: [f64; 2],
    /// The time (s) and the heading (rad) throughout.
    pub headings: Vec<DVec2>,
}

/// A stop from full ahead, with the engines full astern.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrashStop {
    /// The length of its track until it has no headway.
    pub track_reach_m: f64,
    /// The time that this takes.
    pub time_s: f64,
}

/// A ship that is running free at full throttle, and where it has been since it was let go.
pub(super) struct Run {
    basin: Basin,
    start_m: DVec2,
    start_s: f64,
    deadline_s: f64,
    /// The heading, which goes on past a half turn.
    heading_rad: f64,
    distance_m: f64,
}

impl Run {
    pub fn begin(ship: &ShipSettings, water: &SeaSettings, speed_m_s: f64) -> Result<Self> {
        let mut basin = Basin::new(ship, water, DVec2::ZERO, 0.0)?;
        basin.change_controls(|controls| controls.with_throttle(1.0))?;
        let (mut carriage, ramp) = (Carriage::new(basin.time_scale_s), basin.ticks(APPROACH));
        for tick in 0..2 * ramp {
            carriage.tow(&mut basin.world, basin.id, speed_m_s * (f64::from(tick) / f64::from(ramp)).min(1.0))?;
            basin.world.step()?;
        }
        let start_s = basin.world.time_s();
        let deadline_s = start_s
            + (MAX_LENGTHS * basin.length_m / speed_m_s)
                .clamp(0.1 * MAX_TIME_SCALES * basin.time_scale_s, MAX_TIME_SCALES * basin.time_scale_s);
        Ok(Self {
            start_m: basin.state().position_m.xz(),
            basin,
            start_s,
            deadline_s,
            heading_rad: 0.0,
            distance_m: 0.0,
        })
    }

    /// Runs one tick, and returns whether there is still time.
    fn step(&mut self) -> Result<bool> {
        self.basin.world.step()?;
        let state = self.basin.state();
        self.heading_rad += (Attitude::of(&state).heading_rad - self.heading_rad + PI).rem_euclid(TAU) - PI;
        self.distance_m += state.velocity_m_s.xz().length() * self.basin.world.tick_s();
        Ok(self.basin.world.time_s() < self.deadline_s)
    }

    fn position_m(&self) -> DVec2 {
        self.basin.state().position_m.xz() - self.start_m
    }

    fn time_s(&self) -> f64 {
        self.basin.world.time_s() - self.start_s
    }

    /// Returns `None` if the ship does not get round.
    pub fn turning_circle(mut self) -> Result<Option<TurningCircle>> {
        self.basin.change_controls(|controls| controls.with_helm(1.0))?;
        let mut track_m = vec![DVec2::ZERO];
        let mut marks = Vec::new();
        let mut heel_integral_rad_s = 0.0;
        for mark_rad in [FRAC_PI_2, PI, TAU, TAU + PI] {
            heel_integral_rad_s = 0.0;
            while self.heading_rad < mark_rad {
                if !self.step()? {
                    return Ok(None);
                }
                heel_integral_rad_s += Attitude::of(&self.basin.state()).heel_rad * self.basin.world.tick_s();
                if self.distance_m > track_m.len() as f64 * TRACK_STEP_LENGTHS * self.basin.length_m {
                    track_m.push(self.position_m());
                }
            }
            marks.push((self.position_m(), self.distance_m, self.time_s()));
        }
        let [(quarter_m, ..), (half_m, ..), (_, from_m, from_s), (_, to_m, to_s)] = marks[..] else { return Ok(None) };
        Ok(Some(TurningCircle {
            advance_m: quarter_m.x,
            transfer_m: quarter_m.y,
            tactical_diameter_m: half_m.y,
            steady_diameter_m: 2.0 * (to_m - from_m) / PI,
            steady_speed_m_s: (to_m - from_m) / (to_s - from_s),
            heel_rad: heel_integral_rad_s / (to_s - from_s),
            track_m,
        }))
    }

    /// `hard_over_rad` is the rudder's angle at full helm. Returns `None` if the ship does not answer.
    pub fn zig_zag(mut self, angle_rad: f64, hard_over_rad: f64) -> Result<Option<ZigZag>> {
        let mut headings = vec![DVec2::ZERO];
        let mut farthest_rad = [0.0_f64; 3];
        for (leg, side) in [1.0, -1.0, 1.0].into_iter().enumerate() {
            self.basin.change_controls(|controls| controls.with_helm(side * (angle_rad / hard_over_rad).min(1.0)))?;
            while side * self.heading_rad < angle_rad {
                if !self.step()? {
                    return Ok(None);
                }
                farthest_rad[leg] = farthest_rad[leg].max(-side * self.heading_rad);
                if self.distance_m > headings.len() as f64 * TRACK_STEP_LENGTHS * self.basin.length_m {
                    headings.push(DVec2::new(self.time_s(), self.heading_rad));
                }
            }
        }
        Ok(Some(ZigZag {
            angle_rad,
            overshoots_rad: [farthest_rad[1] - angle_rad, farthest_rad[2] - angle_rad],
            headings,
        }))
    }

    pub fn crash_stop(mut self) -> Result<Option<CrashStop>> {
        self.basin.change_controls(|controls| controls.with_throttle(-1.0))?;
        while self.step()? {
            let state = self.basin.state();
            if state.velocity_m_s.dot(state.world_from_body * DVec3::X) <= 0.0 {
                return Ok(Some(CrashStop { track_reach_m: self.distance_m, time_s: self.time_s() }));
            }
        }
        Ok(None)
    }
}
