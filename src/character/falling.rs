//! The falling mode, which covers all movement through the air: jumping, air control and landing.
//!
//! A character in the air keeps its movement base for as long as the base is below it, so a jump on a fast ship lands
//! where it began. Gravity is integrated by the leapfrog method, which gives an exact parabola at any tick rate.

use glam::{DVec3, Vec3Swizzles};

use super::base::BaseKind;
use super::floor::Floor;
use super::math::horizontal;
use super::move_and_slide::MoveKind;
use super::{Motion, Stride};
use crate::Ray;

/// Coyote time: a jump still works for this long after the character has walked off an edge.
pub(super) const COYOTE_TIME_S: f64 = 0.1;

/// A falling character is wedged if a contact pushes it upward at least this much, and it falls more slowly than
/// [`MAX_WEDGED_SPEED_M_S`]. Both are tuned values.
const MIN_WEDGED_NORMAL_Y: f64 = 0.1;
const MAX_WEDGED_SPEED_M_S: f64 = 0.02;

impl Stride<'_> {
    /// The acceleration of a character in the air.
    pub(super) fn scaled_gravity_m_s2(&self) -> f64 {
        self.surroundings.gravity_m_s2() * self.settings.gravity_scale
    }

    /// Runs one step of [`Motion::Falling`].
    pub(super) fn fall(&mut self) {
        self.turn_with_input();
        self.try_jump();
        let gravity_kick_m_s = self.gravity_kick_m_s();
        self.apply_air_control();

        // The leapfrog method applies half of the kick before the move, and half after it.
        self.character.velocity_m_s += 0.5 * gravity_kick_m_s;
        let start_m = self.character.position_m;
        let shove_m_s = self.shove_from_neighbours_m_s();
        if let Some(floor) = self.move_and_slide(MoveKind::Free, shove_m_s) {
            let closing_m_s = self.collision.body(floor.body).velocity_m_s.y - self.character.velocity_m_s.y;
            if closing_m_s >= 0.0 {
                self.character.landing_m_s = closing_m_s;
                self.land_on(floor);
                return;
            }
        }
        self.character.velocity_m_s += 0.5 * gravity_kick_m_s;
        self.character.memory.is_rising &= self.character.velocity_m_s.y > 0.0;

        // A character that is wedged between steep faces has no floor, so let it jump out.
        let fallen_m = (self.character.position_m.y - start_m.y).abs();
        if self.max_contact_normal_y > MIN_WEDGED_NORMAL_Y && fallen_m < MAX_WEDGED_SPEED_M_S * self.seconds {
            self.character.memory.grace_s = COYOTE_TIME_S;
        }
        if self.is_overboard() {
            self.leave_the_base();
        }
    }

    /// Ends a fall or a swim on a floor, whose body becomes the base.
    pub(super) fn land_on(&mut self, floor: Floor) {
        self.set_base_from_floor(floor);
        self.character.velocity_m_s.y = 0.0;
        self.character.memory.is_rising = false;
        self.set_motion(if self.has_lost_footing() { Motion::Sliding } else { Motion::Walking });
    }

    /// Lands the character on a floor that is within a step's height of its feet, unless it is moving upward.
    pub(super) fn snap_to_floor(&mut self) {
        let feet_m = self.character.position_m;
        self.collision.gather(self.surroundings, &self.character.frame, [feet_m; 2]);
        let Some(floor) = self.collision.floor(feet_m, self.settings.step_height_m) else { return };
        if self.character.velocity_m_s.y <= 0.0 && self.collision.is_clear(feet_m.with_y(floor.height_m)) {
            self.character.position_m.y = floor.height_m;
            self.land_on(floor);
        }
    }

    /// Counts down the coyote time, and jumps if the key is pressed while some is left.
    fn try_jump(&mut self) {
        let jumps = self.is_jump_pressed() && self.character.memory.grace_s > 0.0;
        self.character.memory.grace_s = (self.character.memory.grace_s - self.seconds).max(0.0);
        if jumps {
            // v = √(2 g h) reaches the height h.
            self.character.velocity_m_s.y = (2.0 * self.scaled_gravity_m_s2() * self.settings.jump_height_m).sqrt();
            self.character.memory.is_rising = true;
            self.character.memory.grace_s = 0.0;
        }
    }

    /// The change of velocity that gravity makes in this step, in the character's frame.
    fn gravity_kick_m_s(&self) -> DVec3 {
        // While the footing holds, gravity is square to the deck. The world's would land a standing jump 70 cm away at
        // 10° of heel.
        let down = if self.has_lost_footing() { self.character.frame.turn_in(DVec3::NEG_Y) } else { DVec3::NEG_Y };
        // A jump's height is v² / 2g, so dividing gravity by a share leaves that share of the height.
        let is_cut_short = self.character.memory.is_rising && !self.command.jump;
        let height_share = if is_cut_short { self.settings.short_jump } else { 1.0 };
        down * self.seconds * self.scaled_gravity_m_s2() / height_share
    }

    /// Steers in the air. Input adds speed only up to the ground speed, and does not cap what a ship has imparted.
    fn apply_air_control(&mut self) {
        let (direction, input_strength) = self.move_input.normalize_and_length();
        let velocity_m_s = self.character.velocity_m_s.xz();
        let shortfall_m_s = input_strength * self.max_ground_speed_m_s() - velocity_m_s.dot(direction);
        if input_strength > 0.0 && shortfall_m_s > 0.0 {
            let max_change_m_s = self.settings.air_control * self.settings.acceleration_m_s2 * self.seconds;
            let steered_m_s = velocity_m_s + direction * shortfall_m_s.min(max_change_m_s);
            let max_speed_m_s = velocity_m_s.length().max(self.max_ground_speed_m_s());
            self.character.velocity_m_s += horizontal(steered_m_s.clamp_length_max(max_speed_m_s) - velocity_m_s);
        }
    }

    /// Whether the character has a moving base, and no part of that base is below it any more.
    fn is_overboard(&self) -> bool {
        let Some(base) = self.base() else { return false };
        let downward = Ray::new(self.world_knees_m(), -self.character.frame.up());
        base.kind != BaseKind::Ground && base.cast(downward).is_none()
    }
}
