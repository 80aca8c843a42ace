//! Key poses for the styles that clips name. They move the arms and the back, over whatever the legs are doing.

use deepswell::glam::{DVec3, FloatExt, dvec3};

use super::stance::Stance;

/// A phase; the right wrist, the way its weapon points and the left wrist; the back's bend, twist and tilt; and how far
/// the hips go forward and down.
type Key = (f64, [[f64; 3]; 4], [f64; 2]);

const OFF: [f64; 3] = [-0.05, 1.05, -0.34];
const LEVEL: [f64; 3] = [0.0; 3];
const RAISED: Key = (0.3, [[0.0, 1.78, 0.22], [-0.7, 0.7, 0.1], [0.25, 1.3, -0.2], [-0.2, -0.35, 0.0]], [-0.05, 0.03]);
const STRUCK: [[f64; 3]; 4] = [[0.62, 0.95, 0.02], [0.9, -0.4, -0.05], OFF, [0.5, 0.3, 0.0]];
const RIGHT: [[f64; 3]; 4] = [[0.05, 1.45, 0.55], [-0.35, 0.45, 0.8], [0.25, 1.15, -0.25], [0.05, -0.65, 0.0]];
const AHEAD: [[f64; 3]; 4] = [[0.66, 1.25, 0.1], [1.0, 0.08, 0.0], OFF, [0.22, 0.2, 0.0]];
const LEFT: [[f64; 3]; 4] = [[0.3, 1.12, -0.36], [-0.1, -0.05, -1.0], OFF, [0.2, 0.8, 0.0]];
const SHEATHED: [f64; 3] = [0.5, -0.8, 0.15];

fn keys(style: &str) -> &'static [Key] {
    match style {
        "slash" => &[
            (0.22, RIGHT, [-0.03, 0.05]),
            (0.38, AHEAD, [0.1, 0.1]),
            (0.55, LEFT, [0.1, 0.1]),
            (0.75, LEFT, [0.05, 0.06]),
        ],
        "backhand" => &[
            (0.2, LEFT, [0.0, 0.06]),
            (0.38, AHEAD, [0.1, 0.1]),
            (0.55, RIGHT, [0.08, 0.08]),
            (0.75, RIGHT, [0.0, 0.04]),
        ],
        "thrust" => &[
            (0.22, [[-0.1, 1.15, 0.3], [1.0, 0.05, -0.1], [0.3, 1.2, -0.2], [-0.05, -0.6, 0.0]], [-0.08, 0.08]),
            (0.38, [[1.0, 1.15, 0.05], [1.0, 0.0, 0.0], [-0.3, 1.2, -0.3], [0.45, 0.8, 0.0]], [0.22, 0.2]),
            (0.62, AHEAD, [0.18, 0.16]),
        ],
        "chop" => &[RAISED, (0.42, AHEAD, [0.08, 0.08]), (0.52, STRUCK, [0.12, 0.16]), (0.75, STRUCK, [0.1, 0.14])],
        "wind-up" => &[(0.7, RAISED.1, RAISED.2), (1.0, RAISED.1, [-0.1, 0.1])],
        "cleave" => &[
            (0.0, RAISED.1, RAISED.2),
            (0.2, AHEAD, [0.1, 0.1]),
            (0.32, STRUCK, [0.2, 0.25]),
            (0.7, STRUCK, [0.15, 0.2]),
        ],
        "dodge" => &[(0.3, [[0.3, 0.9, 0.3], [0.8, 0.5, 0.0], [0.3, 0.9, -0.3], [0.6, 0.0, 0.0]], [-0.2, 0.28])],
        "punch" => &[(0.4, [[0.05, 1.0, 0.3], SHEATHED, [0.75, 1.38, -0.05], [0.2, -0.7, 0.0]], [0.1, 0.06])],
        "shoot" => &[
            (0.0, [[0.0, 0.9, 0.3], SHEATHED, [0.62, 1.44, -0.08], [0.0, -0.5, 0.0]], [0.0, 0.03]),
            (0.15, [[0.0, 0.9, 0.3], SHEATHED, [0.5, 1.58, -0.08], [-0.08, -0.45, 0.0]], [-0.02, 0.03]),
            (0.7, [[0.0, 0.9, 0.3], SHEATHED, [0.6, 1.42, -0.08], [0.0, -0.5, 0.0]], [0.0, 0.03]),
        ],
        "reload" | "bandage" => &[
            (0.15, [[0.32, 1.25, 0.03], SHEATHED, [0.3, 1.1, -0.06], [0.2, 0.0, 0.0]], [0.0, 0.04]),
            (0.5, [[0.3, 1.12, 0.06], SHEATHED, [0.3, 1.14, -0.06], [0.25, 0.0, 0.0]], [0.0, 0.05]),
            (0.85, [[0.32, 1.25, 0.03], SHEATHED, [0.3, 1.1, -0.06], [0.2, 0.0, 0.0]], [0.0, 0.04]),
        ],
        "guard" => &[
            (0.0, [[0.1, 1.1, 0.33], [0.7, 0.7, 0.0], [0.36, 1.3, -0.02], [0.2, -0.35, 0.0]], [0.0, 0.12]),
            (1.0, [[0.1, 1.1, 0.33], [0.7, 0.7, 0.0], [0.36, 1.3, -0.02], [0.2, -0.35, 0.0]], [0.0, 0.12]),
        ],
        "hammer" => &[
            (0.0, [[0.5, 0.3, 0.1], [1.0, -0.2, 0.0], [0.45, 0.25, -0.2], [0.95, 0.0, 0.0]], [-0.1, 0.5]),
            (0.65, [[0.4, 0.85, 0.2], [0.1, 1.0, 0.0], [0.45, 0.25, -0.2], [0.8, -0.2, 0.0]], [-0.1, 0.48]),
            (1.0, [[0.5, 0.3, 0.1], [1.0, -0.2, 0.0], [0.45, 0.25, -0.2], [0.95, 0.0, 0.0]], [-0.1, 0.5]),
        ],
        "swap" => &[(0.5, [[0.12, 0.95, -0.12], [-0.6, -0.7, -0.3], OFF, [0.1, 0.4, 0.0]], [0.0, 0.02])],
        _ => &[(0.5, [[0.3, 1.2, 0.3], [0.6, 0.8, 0.0], OFF, LEVEL], [0.0, 0.03])],
    }
}

impl Stance {
    /// The same legs, this far through a clip.
    pub fn playing(self, style: &str, phase: f64) -> Self {
        let (name, side) = style.split_once('-').unwrap_or((style, ""));
        // The way that a blow from that side throws it.
        let away = match side {
            "back" => DVec3::X,
            "left" => DVec3::Z,
            "right" => DVec3::NEG_Z,
            _ => DVec3::NEG_X,
        };
        let envelope = |rise: f64, fall: f64| (phase / rise).min((1.0 - phase) / fall).smoothstep(0.0, 1.0);
        match name {
            "flinch" => self.thrown(away, 0.3 * envelope(0.25, 0.7)),
            "stagger" => self.thrown(away, 0.65 * envelope(0.15, 0.5)),
            "knockdown" => self.toward(&Self::sprawled(away), envelope(0.2, 0.3)),
            _ => self.through(keys(style), phase),
        }
    }

    fn toward(&self, other: &Self, share: f64) -> Self {
        self.plus(&other.plus(self, -1.0), share)
    }

    /// It starts and ends as it stands, unless there are keys there.
    fn through(self, keys: &[Key], phase: f64) -> Self {
        let posed = |&(phase, [right, blade, left, back], [forward_m, down_m]): &Key| {
            let [right_m, left_m] = [right, left].map(|it| DVec3::from(it) + self.hips_m - DVec3::Y * 0.92);
            let mut pose = Self { wrists_m: [left_m, right_m], blade: blade.into(), ..self };
            pose.back_rad += DVec3::from(back);
            pose.hips_m += dvec3(forward_m, -down_m, 0.0);
            pose.ankles_m[1].x += 2.0 * forward_m;
            (phase, pose)
        };
        let before = keys.iter().rfind(|it| it.0 <= phase).map_or((0.0, self), posed);
        let after = keys.iter().find(|it| it.0 > phase).map_or((1.0, self), posed);
        before.1.toward(&after.1, (phase - before.0).smoothstep(0.0, (after.0 - before.0).max(1e-6)))
    }

    fn thrown(mut self, away: DVec3, amount: f64) -> Self {
        self.back_rad += away * amount;
        self.hips_m += (0.15 * away - 0.15 * DVec3::Y) * amount;
        self.wrists_m = self.wrists_m.map(|it| it + (dvec3(0.0, 0.5, it.z) + 0.1 * away) * amount);
        self
    }

    fn sprawled(away: DVec3) -> Self {
        Self {
            hips_m: DVec3::Y * 0.17,
            back_rad: away * 1.4,
            wrists_m: [-0.55, 0.55].map(|z| dvec3(0.6 * away.x, 0.1, z)),
            ankles_m: [-0.2, 0.2].map(|z| dvec3(-0.75 * away.x, 0.1, z)),
            blade: DVec3::Z,
        }
    }
}
