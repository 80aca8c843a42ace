//! The pose for each way of moving: a walk and run cycle, falling, swimming, climbing, and working a station.
//!
//! A cycle is driven by the distance covered and not by time, so a planted foot goes back as fast as the ground does
//! and never slides.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec3};

use super::pose::{HIP_HEIGHT_M, Pose, SIDES};
use crate::{Animation, Motion, Station, StationKind};

const ANKLE_HEIGHT_M: f64 = 0.08;
/// The legs reach their full swing at this speed (m/s).
const FULL_WALK_M_S: f64 = 0.9;
/// The walk begins to turn into a run at this speed (m/s), and has done so when it is faster by the next.
const RUN_START_M_S: f64 = 2.2;
const RUN_BLEND_M_S: f64 = 2.0;
const SWIM_STROKES_PER_S: f64 = 0.65;
/// How far (m) a climber rises in one cycle of both hands.
const CLIMB_PER_CYCLE_M: f64 = 1.1;
const BREATHING_RAD_S: f64 = 1.7;
/// The farthest (m) ahead that the hands reach for a station's tool.
const MAX_TOOL_REACH_M: f64 = 0.5;

/// The distance (m) covered in one cycle of both feet.
fn stride_m(speed_m_s: f64) -> f64 {
    0.85 + 0.36 * speed_m_s
}

pub fn cycles_per_s(animation: &Animation) -> f64 {
    match animation.motion {
        Motion::Swimming => SWIM_STROKES_PER_S,
        Motion::Climbing(_) => animation.velocity_m_s.y / CLIMB_PER_CYCLE_M,
        _ => animation.ground_speed_m_s / stride_m(animation.ground_speed_m_s),
    }
}

/// A moment in the gait cycle.
struct Gait {
    cycles: f64,
    /// This goes from 0 when standing to 1 when walking.
    walking: f64,
    /// This goes from 0 when walking to 1 when running.
    running: f64,
}

/// Where one foot is in its step.
struct Footstep {
    /// From −1 behind the hips to 1 ahead of them.
    ahead: f64,
    /// From 0 on the ground to 1 at its highest.
    lift: f64,
}

impl Gait {
    /// The share of the cycle for which each foot is on the ground.
    fn duty_factor(&self) -> f64 {
        0.5 - 0.2 * self.running
    }

    /// A foot goes back at a steady speed in its stance phase, and forward in an arc in its swing phase.
    fn footstep(&self, side: f64) -> Footstep {
        let duty_factor = self.duty_factor();
        // The two feet are half a cycle apart.
        let phase = (self.cycles + 0.25 * side).rem_euclid(1.0);
        let swing = ((phase - duty_factor) / (1.0 - duty_factor)).max(0.0);
        let ahead = if phase < duty_factor { 1.0 - 2.0 * phase / duty_factor } else { -(PI * swing).cos() };
        Footstep { ahead: self.walking * ahead, lift: self.walking * (PI * swing).sin() }
    }
}

/// Standing, walking or running, and leaning against the deck's motion.
pub fn on_foot(animation: &Animation, cycles: f64, clock_s: f64) -> Pose {
    let speed_m_s = animation.ground_speed_m_s;
    let lean_rad = animation.lean_rad;
    let direction = animation.velocity_m_s.with_y(0.0).normalize_or(DVec3::X);
    let walking = (speed_m_s / FULL_WALK_M_S).min(1.0);
    let running = ((speed_m_s - RUN_START_M_S) / RUN_BLEND_M_S).clamp(0.0, 1.0);
    let gait = Gait { cycles, walking, running };

    // The hips dip twice in a cycle. A runner's are lowest where a walker's are highest.
    let bob_m = walking * (0.055 + 0.025 * (2.0 * TAU * cycles).cos() * (1.0 - 2.0 * running));
    let breathing_m = 0.004 * (BREATHING_RAD_S * clock_s).sin();
    let hip_height_m = HIP_HEIGHT_M - (bob_m + breathing_m) - 0.3 * lean_rad.length_squared();
    let hips_m = dvec3(0.6 * lean_rad.x.sin(), hip_height_m, 0.6 * lean_rad.y.sin());

    let wrists_m = SIDES.map(|side| {
        // An arm swings against the leg on its own side.
        let swing = -gait.footstep(side).ahead;
        hips_m + dvec3(0.06 + 0.12 * running + 0.24 * swing, -0.04 + (0.2 + 0.1 * swing) * running, 0.26 * side)
    });
    let reach_m = 0.5 * gait.duty_factor() * stride_m(speed_m_s);
    let ankles_m = SIDES.map(|side| {
        let Footstep { ahead, lift } = gait.footstep(side);
        let height_m = ANKLE_HEIGHT_M + lift * (0.12 + 0.2 * running);
        direction * ahead * reach_m + dvec3(0.0, height_m, side * (0.15 - 0.06 * walking))
    });
    let twist_rad = -0.14 * gait.footstep(1.0).ahead;
    Pose {
        hips_m,
        spine_rad: dvec3(lean_rad.x + 0.04 * speed_m_s * direction.x, twist_rad, lean_rad.y),
        wrists_m,
        ankles_m,
        weapon_direction: dvec3(0.9, 0.15 + 0.5 * running, 0.1),
    }
}

/// Puts a standing figure's hands on a station's tool, and makes it stoop to a low one.
pub fn working(mut pose: Pose, station: &Station, setting: DVec2, clock_s: f64) -> Pose {
    let tool_m = station.tool_m.with_x(station.tool_m.x.min(MAX_TOOL_REACH_M));
    let grip_m = |side: f64| match station.kind {
        StationKind::Helm => {
            let spoke_rad = 0.7 * (5.0 * setting.x).sin() + 0.7 * side;
            dvec3(-0.08, 0.5 * spoke_rad.cos(), 0.5 * spoke_rad.sin())
        }
        StationKind::Sails => {
            let haul = (25.0 * setting.y).sin();
            dvec3(-0.1, 0.2 * side * haul, 0.05 * side)
        }
        StationKind::Pump => {
            let stroke = (TAU * clock_s).sin() * setting.y;
            dvec3(-0.05, 0.15 * stroke, 0.25 * side)
        }
        _ => dvec3(0.0, 0.1, 0.2 * side),
    };
    pose.wrists_m = SIDES.map(|side| tool_m + grip_m(side));

    let stoop = (1.0 - tool_m.y).clamp(0.0, 0.6);
    pose.hips_m -= dvec3(0.1, 0.4, 0.0) * stoop;
    pose.spine_rad.x += 0.1 + 1.3 * stoop;
    pose
}

/// Jumping or falling. The legs are tucked on the way up, and the arms rise on the way down.
pub fn airborne(animation: &Animation) -> Pose {
    let falling = (0.5 - animation.velocity_m_s.y / 10.0).clamp(0.0, 1.0);
    Pose {
        hips_m: DVec3::Y * HIP_HEIGHT_M,
        spine_rad: dvec3(animation.lean_rad.x + 0.12, 0.0, animation.lean_rad.y),
        wrists_m: SIDES.map(|side| dvec3(0.05 - 0.2 * side, 1.05 + 0.45 * falling, side * (0.35 + 0.2 * falling))),
        ankles_m: SIDES.map(|side| dvec3(0.2 * side, 0.4 - 0.27 * falling, 0.12 * side)),
        weapon_direction: dvec3(0.5, 0.7, 0.4),
    }
}

/// Breast stroke, or treading water. The surface is 1.33 m above the feet.
pub fn swimming(animation: &Animation, cycles: f64) -> Pose {
    let prone = f64::from(animation.should_move);
    let stroke = DVec2::from_angle(TAU * cycles);
    let wrist_m = |side: f64| dvec3(0.3 + (0.1 + 0.2 * prone) * stroke.x, 1.27, side * (0.34 + 0.2 * stroke.y));
    let ankle_m =
        |side: f64| dvec3(-0.95 * prone + 0.16 * stroke.y * side, 0.15 + 0.7 * prone, side * (0.2 - 0.1 * stroke.x));
    Pose {
        hips_m: dvec3(-0.35 * prone, 0.86 + 0.22 * prone, 0.0),
        spine_rad: dvec3(0.15 + 0.85 * prone, 0.0, 0.0),
        wrists_m: SIDES.map(wrist_m),
        ankles_m: SIDES.map(ankle_m),
        weapon_direction: DVec3::X,
    }
}

/// On a ladder. Each hand rises with the opposite foot.
pub fn climbing(cycles: f64) -> Pose {
    let reach = (TAU * cycles).sin();
    Pose {
        hips_m: dvec3(-0.02, 0.9, 0.0),
        spine_rad: dvec3(0.12, 0.0, 0.0),
        wrists_m: SIDES.map(|side| dvec3(0.31, 1.55 + 0.25 * reach * side, 0.2 * side)),
        ankles_m: SIDES.map(|side| dvec3(0.22, 0.3 - 0.2 * reach * side, 0.12 * side)),
        weapon_direction: DVec3::X,
    }
}
