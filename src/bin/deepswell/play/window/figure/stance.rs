//! Where the hips, hands and feet are, for each way of moving. The figure looks along +X, and its right is +Z.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DVec2, DVec3, dvec3};
use deepswell::{Animation, Motion, Station, StationKind};

/// Left, then right.
pub const SIDES: [f64; 2] = [-1.0, 1.0];
const ANKLE_M: f64 = 0.08;

#[derive(Clone, Copy, Default)]
pub struct Stance {
    pub hips_m: DVec3,
    /// The back's bend forward (x), its twist to the left (y) and its bend to the right (z).
    pub back_rad: DVec3,
    pub wrists_m: [DVec3; 2],
    pub ankles_m: [DVec3; 2],
    /// The way that the weapon in the right hand points.
    pub blade: DVec3,
}

fn stride_m(speed_m_s: f64) -> f64 {
    0.85 + 0.36 * speed_m_s
}

pub fn cycles_per_s(animation: &Animation) -> f64 {
    match animation.motion {
        Motion::Swimming => 0.65,
        Motion::Climbing(_) => animation.velocity_m_s.y / 1.1,
        _ => animation.ground_speed_m_s / stride_m(animation.ground_speed_m_s),
    }
}

impl Stance {
    pub fn plus(&self, other: &Self, share: f64) -> Self {
        Self {
            hips_m: self.hips_m + other.hips_m * share,
            blade: self.blade + other.blade * share,
            back_rad: self.back_rad + other.back_rad * share,
            wrists_m: [0, 1].map(|side| self.wrists_m[side] + other.wrists_m[side] * share),
            ankles_m: [0, 1].map(|side| self.ankles_m[side] + other.ankles_m[side] * share),
        }
    }

    /// A planted foot goes back as fast as the ground does.
    pub fn on_foot(animation: &Animation, cycles: f64, clock_s: f64) -> Self {
        let (speed_m_s, lean) = (animation.ground_speed_m_s, animation.lean_rad);
        let way = animation.velocity_m_s.with_y(0.0).normalize_or(DVec3::X);
        let (going, running) = ((speed_m_s / 0.9).min(1.0), ((speed_m_s - 2.2) / 2.0).clamp(0.0, 1.0));
        let planted = 0.5 - 0.2 * running;
        let step = |side: f64| {
            let phase = (cycles + 0.25 * side).rem_euclid(1.0);
            let swing = ((phase - planted) / (1.0 - planted)).max(0.0);
            let ahead = if phase < planted { 1.0 - 2.0 * phase / planted } else { -(PI * swing).cos() };
            (going * ahead, going * (PI * swing).sin())
        };
        let bob_m = going * (0.055 + 0.025 * (2.0 * TAU * cycles).cos() * (1.0 - 2.0 * running))
            + 0.004 * (1.7 * clock_s).sin();
        let hips_m = dvec3(0.6 * lean.x.sin(), 0.92 - bob_m - 0.3 * lean.length_squared(), 0.6 * lean.y.sin());
        let reach_m = 0.5 * planted * stride_m(speed_m_s);
        let wrist_m = |side: f64| {
            let swing = -step(side).0;
            let hang_m =
                dvec3(0.06 + 0.12 * running + 0.24 * swing, -0.04 + (0.2 + 0.1 * swing) * running, 0.26 * side);
            hips_m + hang_m
        };
        Self {
            hips_m,
            blade: dvec3(0.9, 0.15 + 0.5 * running, 0.1),
            back_rad: dvec3(lean.x + 0.04 * speed_m_s * way.x, -0.14 * step(1.0).0, lean.y),
            wrists_m: SIDES.map(wrist_m),
            ankles_m: SIDES.map(|side| {
                let (ahead, lift) = step(side);
                way * ahead * reach_m
                    + dvec3(0.0, ANKLE_M + lift * (0.12 + 0.2 * running), side * (0.15 - 0.06 * going))
            }),
        }
    }

    /// The same legs, with the hands on a station's tool.
    pub fn working(mut self, station: &Station, setting: DVec2, clock_s: f64) -> Self {
        let tool_m = station.tool_m.with_x(station.tool_m.x.min(0.5));
        let (spin_rad, stroke) = (0.7 * (5.0 * setting.x).sin(), (TAU * clock_s).sin() * setting.y);
        self.wrists_m = SIDES.map(|side| match station.kind {
            StationKind::Helm => {
                tool_m
                    + dvec3(-0.08, (spin_rad + 0.7 * side).cos(), (spin_rad + 0.7 * side).sin()) * dvec3(1.0, 0.5, 0.5)
            }
            StationKind::Sails => tool_m + dvec3(-0.1, 0.2 * side * (25.0 * setting.y).sin(), 0.05 * side),
            StationKind::Pump => tool_m + dvec3(-0.05, 0.15 * stroke, 0.25 * side),
            _ => tool_m + dvec3(0.0, 0.1, 0.2 * side),
        });
        let stoop = (1.0 - tool_m.y).clamp(0.0, 0.6);
        self.hips_m -= dvec3(0.1, 0.4, 0.0) * stoop;
        self.back_rad.x += 0.1 + 1.3 * stoop;
        self
    }

    pub fn airborne(animation: &Animation) -> Self {
        let dropping = (0.5 - animation.velocity_m_s.y / 10.0).clamp(0.0, 1.0);
        Self {
            hips_m: DVec3::Y * 0.92,
            blade: dvec3(0.5, 0.7, 0.4),
            back_rad: dvec3(animation.lean_rad.x + 0.12, 0.0, animation.lean_rad.y),
            wrists_m: SIDES
                .map(|side| dvec3(0.05 - 0.2 * side, 1.05 + 0.45 * dropping, side * (0.35 + 0.2 * dropping))),
            ankles_m: SIDES.map(|side| dvec3(0.2 * side, 0.4 - 0.27 * dropping, 0.12 * side)),
        }
    }

    /// Breast stroke, or treading water. The surface is 1.33 m above the feet.
    pub fn swimming(animation: &Animation, cycles: f64) -> Self {
        let (prone, round) = (if animation.should_move { 1.0 } else { 0.0 }, DVec2::from_angle(TAU * cycles));
        Self {
            hips_m: dvec3(-0.35 * prone, 0.86 + 0.22 * prone, 0.0),
            blade: DVec3::X,
            back_rad: dvec3(0.15 + 0.85 * prone, 0.0, 0.0),
            wrists_m: SIDES.map(|side| dvec3(0.3 + (0.1 + 0.2 * prone) * round.x, 1.27, side * (0.34 + 0.2 * round.y))),
            ankles_m: SIDES.map(|side| {
                dvec3(-0.95 * prone + 0.16 * round.y * side, 0.15 + 0.7 * prone, side * (0.2 - 0.1 * round.x))
            }),
        }
    }

    pub fn climbing(cycles: f64) -> Self {
        let rung = |side: f64| (TAU * cycles).sin() * side;
        Self {
            hips_m: dvec3(-0.02, 0.9, 0.0),
            blade: DVec3::X,
            back_rad: dvec3(0.12, 0.0, 0.0),
            wrists_m: SIDES.map(|side| dvec3(0.31, 1.55 + 0.25 * rung(side), 0.2 * side)),
            ankles_m: SIDES.map(|side| dvec3(0.22, 0.3 - 0.2 * rung(side), 0.12 * side)),
        }
    }
}
