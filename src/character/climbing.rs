//! The climbing mode. A climber follows a fixed path up the ladder and over the rail, and collides with nothing.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::math::horizontal;
use super::{Motion, Stride};
use crate::Ladder;

/// The gap between a climber's capsule and the rungs.
const RUNG_CLEARANCE_M: f64 = 0.05;

/// Input toward the ladder is multiplied by this, so that any input within 60° of the ladder climbs at full speed.
const INPUT_GAIN: f64 = 2.0;

/// A climber chases its point on the path at this multiple of the climbing speed. One who takes hold from a distance
/// therefore catches up with the point, and does not jump to it.
const CATCH_UP_FACTOR: f64 = 2.0;

/// The path of a climber's feet, in the ship's frame: up the rungs, over the rail, and down to the landing.
pub(super) struct LadderPath {
    /// The bottom of the rungs, the top of the rungs, a point over the landing, and the landing.
    waypoints_m: [DVec3; 4],
    /// The (x, z) direction from the ladder's head toward its landing. A climber faces this way.
    pub inward: DVec2,
}

impl LadderPath {
    /// The path for a climber whose capsule has this radius.
    pub fn new(ladder: &Ladder, radius_m: f64) -> Self {
        let Ladder { foot_m, head_m, landing_m } = *ladder;
        let inward = (landing_m - head_m).xz().normalize_or(DVec2::X);
        let stand_off_m = horizontal(-inward) * (radius_m + RUNG_CLEARANCE_M);
        let over_landing_m = landing_m.with_y(landing_m.y.max(head_m.y));
        Self { waypoints_m: [foot_m + stand_off_m, head_m + stand_off_m, over_landing_m, landing_m], inward }
    }

    /// The length of the first leg, which runs along the rungs.
    fn rungs_length_m(&self) -> f64 {
        let [bottom_m, top_m, ..] = self.waypoints_m;
        bottom_m.distance(top_m)
    }

    fn length_m(&self) -> f64 {
        self.waypoints_m.array_windows().map(|&[from_m, to_m]| from_m.distance(to_m)).sum()
    }

    /// The point at a distance along the path.
    pub fn point_at(&self, distance_m: f64) -> DVec3 {
        let mut point_m = self.waypoints_m[0];
        let mut leg_start_m = 0.0;
        for &[from_m, to_m] in self.waypoints_m.array_windows() {
            if leg_start_m <= distance_m {
                point_m = from_m.move_towards(to_m, distance_m - leg_start_m);
            }
            leg_start_m += from_m.distance(to_m);
        }
        point_m
    }

    /// The distance along the path at which a character with its feet here would take hold.
    ///
    /// A character on deck joins the path at the landing. Any other joins it at the nearest rung.
    pub fn entry_distance_m(&self, feet_m: DVec3) -> f64 {
        let [bottom_m, top_m, _, landing_m] = self.waypoints_m;
        let is_inboard = (feet_m - top_m.midpoint(landing_m)).xz().dot(self.inward) > 0.0;
        let is_nearer_the_top = feet_m.y > bottom_m.midpoint(top_m).y;
        if is_inboard && is_nearer_the_top {
            return self.length_m();
        }
        let up_the_rungs = (top_m - bottom_m).normalize_or_zero();
        (feet_m - bottom_m).dot(up_the_rungs).clamp(0.0, self.rungs_length_m())
    }
}

impl Stride<'_> {
    /// Runs one step on a ladder. Input toward the ladder climbs, and input away from it descends.
    pub(super) fn climb(&mut self, ladder_index: u8) {
        let ladder = self.base().and_then(|base| base.deck()?.ladders().get(usize::from(ladder_index)));
        let Some(ladder) = ladder else {
            self.set_motion(Motion::Falling);
            return;
        };
        let path = LadderPath::new(ladder, self.settings.radius_m);
        let speed_m_s = self.settings.climb_m_s;
        let climb_input = (INPUT_GAIN * self.move_input.dot(path.inward)).clamp(-1.0, 1.0);
        let advance_m = climb_input * speed_m_s * self.seconds;
        let distance_m = (self.character.memory.rung_m + advance_m).clamp(0.0, path.length_m());
        self.character.memory.rung_m = distance_m;

        let start_m = self.character.position_m;
        let target_m = path.point_at(distance_m);
        self.character.position_m = start_m.move_towards(target_m, CATCH_UP_FACTOR * speed_m_s * self.seconds);
        self.character.velocity_m_s = (self.character.position_m - start_m) / self.seconds;
        self.turn_towards(path.inward.to_angle());

        let is_at_landing = self.character.position_m == target_m && distance_m == path.length_m();
        let jumps_off = distance_m <= path.rungs_length_m() && self.wants_to_let_go();
        let climbs_off_the_bottom = distance_m == 0.0 && climb_input < 0.0;
        if is_at_landing && climb_input > 0.0 {
            self.character.launch(DVec3::ZERO);
            self.snap_to_floor();
        } else if jumps_off || climbs_off_the_bottom {
            self.character.launch(horizontal(-path.inward) * speed_m_s);
            self.leave_the_base();
        }
    }
}
