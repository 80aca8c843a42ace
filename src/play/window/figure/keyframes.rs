//! The keyframes of each style that a combat clip can name. This file is all data.

use glam::{DVec3, dvec3};

/// The upper body's part of a pose, for a figure that stands straight.
#[derive(Clone, Copy)]
pub struct UpperBody {
    pub right_wrist_m: DVec3,
    pub weapon_direction: DVec3,
    pub left_wrist_m: DVec3,
    /// This is added to the locomotion's own.
    pub spine_rad: DVec3,
}

#[derive(Clone, Copy)]
pub struct Keyframe {
    /// How far through the clip it is, from 0 to 1.
    pub phase: f64,
    pub upper_body: UpperBody,
    /// How far the hips go forward. The right foot goes twice as far.
    pub lunge_m: f64,
    /// How far the hips go down.
    pub crouch_m: f64,
}

const fn key(phase: f64, upper_body: UpperBody, lunge_m: f64, crouch_m: f64) -> Keyframe {
    Keyframe { phase, upper_body, lunge_m, crouch_m }
}

/// Where the left hand is while only the right is in use.
const IDLE_LEFT_WRIST_M: DVec3 = dvec3(-0.05, 1.05, -0.34);
/// The way that the weapon points while the hands are busy with something else.
const WEAPON_LOWERED: DVec3 = dvec3(0.5, -0.8, 0.15);

const OVERHEAD: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.0, 1.78, 0.22),
    weapon_direction: dvec3(-0.7, 0.7, 0.1),
    left_wrist_m: dvec3(0.25, 1.3, -0.2),
    spine_rad: dvec3(-0.2, -0.35, 0.0),
};
const STRUCK_DOWN: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.62, 0.95, 0.02),
    weapon_direction: dvec3(0.9, -0.4, -0.05),
    left_wrist_m: IDLE_LEFT_WRIST_M,
    spine_rad: dvec3(0.5, 0.3, 0.0),
};
const SWUNG_RIGHT: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.05, 1.45, 0.55),
    weapon_direction: dvec3(-0.35, 0.45, 0.8),
    left_wrist_m: dvec3(0.25, 1.15, -0.25),
    spine_rad: dvec3(0.05, -0.65, 0.0),
};
const EXTENDED: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.66, 1.25, 0.1),
    weapon_direction: dvec3(1.0, 0.08, 0.0),
    left_wrist_m: IDLE_LEFT_WRIST_M,
    spine_rad: dvec3(0.22, 0.2, 0.0),
};
const SWUNG_LEFT: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.3, 1.12, -0.36),
    weapon_direction: dvec3(-0.1, -0.05, -1.0),
    left_wrist_m: IDLE_LEFT_WRIST_M,
    spine_rad: dvec3(0.2, 0.8, 0.0),
};
const DRAWN_BACK: UpperBody = UpperBody {
    right_wrist_m: dvec3(-0.1, 1.15, 0.3),
    weapon_direction: dvec3(1.0, 0.05, -0.1),
    left_wrist_m: dvec3(0.3, 1.2, -0.2),
    spine_rad: dvec3(-0.05, -0.6, 0.0),
};
const THRUST_HOME: UpperBody = UpperBody {
    right_wrist_m: dvec3(1.0, 1.15, 0.05),
    weapon_direction: dvec3(1.0, 0.0, 0.0),
    left_wrist_m: dvec3(-0.3, 1.2, -0.3),
    spine_rad: dvec3(0.45, 0.8, 0.0),
};
const DUCKED: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.3, 0.9, 0.3),
    weapon_direction: dvec3(0.8, 0.5, 0.0),
    left_wrist_m: dvec3(0.3, 0.9, -0.3),
    spine_rad: dvec3(0.6, 0.0, 0.0),
};
const PUNCHING: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.05, 1.0, 0.3),
    weapon_direction: WEAPON_LOWERED,
    left_wrist_m: dvec3(0.75, 1.38, -0.05),
    spine_rad: dvec3(0.2, -0.7, 0.0),
};
const PISTOL_AIMED: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.0, 0.9, 0.3),
    weapon_direction: WEAPON_LOWERED,
    left_wrist_m: dvec3(0.62, 1.44, -0.08),
    spine_rad: dvec3(0.0, -0.5, 0.0),
};
const PISTOL_RECOILED: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.0, 0.9, 0.3),
    weapon_direction: WEAPON_LOWERED,
    left_wrist_m: dvec3(0.5, 1.58, -0.08),
    spine_rad: dvec3(-0.08, -0.45, 0.0),
};
const PISTOL_SETTLED: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.0, 0.9, 0.3),
    weapon_direction: WEAPON_LOWERED,
    left_wrist_m: dvec3(0.6, 1.42, -0.08),
    spine_rad: dvec3(0.0, -0.5, 0.0),
};
const HANDS_APART: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.32, 1.25, 0.03),
    weapon_direction: WEAPON_LOWERED,
    left_wrist_m: dvec3(0.3, 1.1, -0.06),
    spine_rad: dvec3(0.2, 0.0, 0.0),
};
const HANDS_TOGETHER: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.3, 1.12, 0.06),
    weapon_direction: WEAPON_LOWERED,
    left_wrist_m: dvec3(0.3, 1.14, -0.06),
    spine_rad: dvec3(0.25, 0.0, 0.0),
};
const GUARDING: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.1, 1.1, 0.33),
    weapon_direction: dvec3(0.7, 0.7, 0.0),
    left_wrist_m: dvec3(0.36, 1.3, -0.02),
    spine_rad: dvec3(0.2, -0.35, 0.0),
};
const MALLET_DOWN: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.5, 0.3, 0.1),
    weapon_direction: dvec3(1.0, -0.2, 0.0),
    left_wrist_m: dvec3(0.45, 0.25, -0.2),
    spine_rad: dvec3(0.95, 0.0, 0.0),
};
const MALLET_UP: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.4, 0.85, 0.2),
    weapon_direction: dvec3(0.1, 1.0, 0.0),
    left_wrist_m: dvec3(0.45, 0.25, -0.2),
    spine_rad: dvec3(0.8, -0.2, 0.0),
};
const AT_THE_SCABBARD: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.12, 0.95, -0.12),
    weapon_direction: dvec3(-0.6, -0.7, -0.3),
    left_wrist_m: IDLE_LEFT_WRIST_M,
    spine_rad: dvec3(0.1, 0.4, 0.0),
};
const READY: UpperBody = UpperBody {
    right_wrist_m: dvec3(0.3, 1.2, 0.3),
    weapon_direction: dvec3(0.6, 0.8, 0.0),
    left_wrist_m: IDLE_LEFT_WRIST_M,
    spine_rad: DVec3::ZERO,
};

const SLASH: &[Keyframe] = &[
    key(0.22, SWUNG_RIGHT, -0.03, 0.05),
    key(0.38, EXTENDED, 0.1, 0.1),
    key(0.55, SWUNG_LEFT, 0.1, 0.1),
    key(0.75, SWUNG_LEFT, 0.05, 0.06),
];
const BACKHAND: &[Keyframe] = &[
    key(0.2, SWUNG_LEFT, 0.0, 0.06),
    key(0.38, EXTENDED, 0.1, 0.1),
    key(0.55, SWUNG_RIGHT, 0.08, 0.08),
    key(0.75, SWUNG_RIGHT, 0.0, 0.04),
];
const THRUST: &[Keyframe] =
    &[key(0.22, DRAWN_BACK, -0.08, 0.08), key(0.38, THRUST_HOME, 0.22, 0.2), key(0.62, EXTENDED, 0.18, 0.16)];
const CHOP: &[Keyframe] = &[
    key(0.3, OVERHEAD, -0.05, 0.03),
    key(0.42, EXTENDED, 0.08, 0.08),
    key(0.52, STRUCK_DOWN, 0.12, 0.16),
    key(0.75, STRUCK_DOWN, 0.1, 0.14),
];
const WIND_UP: &[Keyframe] = &[key(0.7, OVERHEAD, -0.05, 0.03), key(1.0, OVERHEAD, -0.1, 0.1)];
const CLEAVE: &[Keyframe] = &[
    key(0.0, OVERHEAD, -0.05, 0.03),
    key(0.2, EXTENDED, 0.1, 0.1),
    key(0.32, STRUCK_DOWN, 0.2, 0.25),
    key(0.7, STRUCK_DOWN, 0.15, 0.2),
];
const DODGE: &[Keyframe] = &[key(0.3, DUCKED, -0.2, 0.28)];
const PUNCH: &[Keyframe] = &[key(0.4, PUNCHING, 0.1, 0.06)];
const SHOOT: &[Keyframe] =
    &[key(0.0, PISTOL_AIMED, 0.0, 0.03), key(0.15, PISTOL_RECOILED, -0.02, 0.03), key(0.7, PISTOL_SETTLED, 0.0, 0.03)];
const RELOAD: &[Keyframe] =
    &[key(0.15, HANDS_APART, 0.0, 0.04), key(0.5, HANDS_TOGETHER, 0.0, 0.05), key(0.85, HANDS_APART, 0.0, 0.04)];
const GUARD: &[Keyframe] = &[key(0.0, GUARDING, 0.0, 0.12), key(1.0, GUARDING, 0.0, 0.12)];
const HAMMER: &[Keyframe] =
    &[key(0.0, MALLET_DOWN, -0.1, 0.5), key(0.65, MALLET_UP, -0.1, 0.48), key(1.0, MALLET_DOWN, -0.1, 0.5)];
const SWAP: &[Keyframe] = &[key(0.5, AT_THE_SCABBARD, 0.0, 0.02)];
const UNKNOWN_STYLE: &[Keyframe] = &[key(0.5, READY, 0.0, 0.03)];

/// The keyframes of a style, in the order of their phases.
pub fn of_style(style: &str) -> &'static [Keyframe] {
    match style {
        "slash" => SLASH,
        "backhand" => BACKHAND,
        "thrust" => THRUST,
        "chop" => CHOP,
        "wind-up" => WIND_UP,
        "cleave" => CLEAVE,
        "dodge" => DODGE,
        "punch" => PUNCH,
        "shoot" => SHOOT,
        "reload" | "bandage" => RELOAD,
        "guard" => GUARD,
        "hammer" => HAMMER,
        "swap" => SWAP,
        _ => UNKNOWN_STYLE,
    }
}
