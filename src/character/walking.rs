//! The two movement modes on a floor: walking, and sliding down a deck that has tilted too far.
//!
//! A walker ignores the tilt of its base altogether, so a route across a rolling deck is the same as on land. Once the
//! tilt passes the footing angle, the world's gravity drags the character downhill against Coulomb friction.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::falling::COYOTE_TIME_S;
use super::math::horizontal;
use super::move_and_slide::MoveKind;
use super::{Motion, Stride};

/// The coefficient of sliding friction, tuned to feel like a body on wet planks.
const SLIDING_FRICTION: f64 = 0.4;

/// The acceleration that input gives a sliding character, as a share of gravity. It is a tuned value.
const SLIDING_CONTROL: f64 = 0.1;

impl Stride<'_> {
    /// The walking speed, or the running speed while the run key is held.
    pub(super) fn max_ground_speed_m_s(&self) -> f64 {
        if self.command.run { self.settings.run_m_s } else { self.settings.walk_m_s }
    }

    /// Runs one step of [`Motion::Walking`].
    pub(super) fn walk(&mut self) {
        self.accelerate_towards(self.move_input * self.max_ground_speed_m_s());
        if self.is_jump_pressed() {
            // The falling mode makes the jump, which it allows while there is coyote time left.
            self.character.memory.grace_s = COYOTE_TIME_S;
            self.set_motion(Motion::Falling);
            self.fall();
            return;
        }
        self.turn_with_input();
        let shove_m_s = self.shove_from_neighbours_m_s();
        self.move_along_floor(shove_m_s);
    }

    /// Runs one step of [`Motion::Sliding`].
    pub(super) fn slide(&mut self) {
        let gravity_m_s2 = self.character.frame.turn_in(DVec3::NEG_Y * self.surroundings.gravity_m_s2());
        let control_m_s2 = SLIDING_CONTROL * self.move_input * self.surroundings.gravity_m_s2();
        let frictionless_m_s = self.character.velocity_m_s.xz() + (gravity_m_s2.xz() + control_m_s2) * self.seconds;

        // A body slides only where tan(tilt) exceeds the friction. A character that is set to lose its footing at a
        // small tilt therefore needs less friction, or it would stay where it is.
        let friction = SLIDING_FRICTION.min(0.5 * self.settings.footing_rad.tan());
        let friction_loss_m_s = friction * -gravity_m_s2.y * self.seconds;
        self.character.velocity_m_s = horizontal(frictionless_m_s.move_towards(DVec2::ZERO, friction_loss_m_s));

        self.turn_with_input();
        let shove_m_s = self.shove_from_neighbours_m_s();
        self.move_along_floor(shove_m_s);
    }

    /// Changes the velocity toward a target, at the braking rate if the target is zero.
    pub(super) fn accelerate_towards(&mut self, target_m_s: DVec2) {
        let is_braking = target_m_s == DVec2::ZERO;
        let rate_m_s2 = if is_braking { self.settings.braking_m_s2 } else { self.settings.acceleration_m_s2 };
        let velocity_m_s = self.character.velocity_m_s.xz().move_towards(target_m_s, rate_m_s2 * self.seconds);
        self.character.velocity_m_s = horizontal(velocity_m_s);
    }

    /// Moves over the floor at the character's velocity plus `shove_m_s`, and starts a fall if the floor ends.
    pub(super) fn move_along_floor(&mut self, shove_m_s: DVec3) {
        let start_m = self.character.position_m;
        let floor = self.move_and_slide(MoveKind::AlongFloor, shove_m_s);
        if self.has_collided {
            // In a corner, each wall leaves some velocity that the other wall blocks. Keep only the speed achieved.
            let achieved_m_s = start_m.xz().distance(self.character.position_m.xz()) / self.seconds;
            self.character.velocity_m_s = self.character.velocity_m_s.clamp_length_max(achieved_m_s);
        }
        match floor {
            Some(floor) => self.set_base_from_floor(floor),
            None => {
                let was_walking = self.character.motion == Motion::Walking;
                self.character.memory.grace_s = if was_walking { COYOTE_TIME_S } else { 0.0 };
                self.set_motion(Motion::Falling);
            }
        }
    }
}
