//! Plays a combat clip on a figure: keyframes for attacks and other actions, and procedural hit reactions.
//!
//! A clip is layered over the locomotion. It sets the arms and adds to the spine and the hips, and the legs go on
//! walking.

use glam::{DVec3, FloatExt, dvec3};

use super::keyframes::{self, Keyframe};
use super::pose::{HIP_HEIGHT_M, Pose, RIGHT, SIDES};

/// The shortest span of phase that is divided by.
const MIN_KEYFRAME_SPAN: f64 = 1e-6;

/// Returns `base` with a clip of this style played over it, at a `phase` from 0 to 1.
///
/// A reaction's style ends in the side that the hit came from, as `flinch-left` does.
pub fn apply(base: Pose, style: &str, phase: f64) -> Pose {
    let (reaction, hit_side) = style.split_once('-').unwrap_or((style, ""));
    let away_from_hit = match hit_side {
        "back" => DVec3::X,
        "left" => DVec3::Z,
        "right" => DVec3::NEG_Z,
        _ => DVec3::NEG_X,
    };
    // This rises from 0 to 1 over the first `attack` of the clip, and falls again over the last `release`.
    let envelope = |attack: f64, release: f64| (phase / attack).min((1.0 - phase) / release).smoothstep(0.0, 1.0);
    match reaction {
        "flinch" => recoil(base, away_from_hit, 0.3 * envelope(0.25, 0.7)),
        "stagger" => recoil(base, away_from_hit, 0.65 * envelope(0.15, 0.5)),
        "knockdown" => base.lerp(&lying_down(away_from_hit), envelope(0.2, 0.3)),
        _ => interpolate(base, keyframes::of_style(style), phase),
    }
}

/// Eases between the keyframes on either side of `phase`. A clip starts and ends in `base` unless it has keys there.
fn interpolate(base: Pose, keyframes: &[Keyframe], phase: f64) -> Pose {
    let posed = |keyframe: &Keyframe| (keyframe.phase, pose_at(base, keyframe));
    let (start_phase, start) = keyframes.iter().rfind(|keyframe| keyframe.phase <= phase).map_or((0.0, base), posed);
    let (end_phase, end) = keyframes.iter().find(|keyframe| keyframe.phase > phase).map_or((1.0, base), posed);
    let span = (end_phase - start_phase).max(MIN_KEYFRAME_SPAN);
    start.lerp(&end, (phase - start_phase).smoothstep(0.0, span))
}

fn pose_at(base: Pose, keyframe: &Keyframe) -> Pose {
    let upper_body = &keyframe.upper_body;
    // The hands go with the hips as those bob and lean.
    let follow_hips = |wrist_m: DVec3| wrist_m + base.hips_m - DVec3::Y * HIP_HEIGHT_M;
    let mut pose = base;
    pose.wrists_m = [upper_body.left_wrist_m, upper_body.right_wrist_m].map(follow_hips);
    pose.weapon_direction = upper_body.weapon_direction;
    pose.spine_rad += upper_body.spine_rad;
    pose.hips_m += dvec3(keyframe.lunge_m, -keyframe.crouch_m, 0.0);
    pose.ankles_m[RIGHT].x += 2.0 * keyframe.lunge_m;
    pose
}

/// Bends a figure away from a hit, and flings its arms up and out.
fn recoil(mut pose: Pose, away: DVec3, strength: f64) -> Pose {
    pose.spine_rad += away * strength;
    pose.hips_m += (0.15 * away - 0.15 * DVec3::Y) * strength;
    for wrist_m in &mut pose.wrists_m {
        *wrist_m += (dvec3(0.0, 0.5, wrist_m.z) + 0.1 * away) * strength;
    }
    pose
}

/// A figure on the deck, with its head `away` from the hit.
fn lying_down(away: DVec3) -> Pose {
    Pose {
        hips_m: DVec3::Y * 0.17,
        spine_rad: away * 1.4,
        wrists_m: SIDES.map(|side| dvec3(0.6 * away.x, 0.1, 0.55 * side)),
        ankles_m: SIDES.map(|side| dvec3(-0.75 * away.x, 0.1, 0.2 * side)),
        weapon_direction: DVec3::Z,
    }
}
