//! Based movement: a character follows its movement base, and changes base as it steps from one body to another.
//!
//! A character's position is stored in its base's frame, so following the base only replaces that frame's pose. No
//! displacement is ever added to the position, and so no error builds up.

use super::floor::Floor;
use super::frame::MovementFrame;
use super::{Base, Motion, Stride};

impl<'a> Stride<'a> {
    /// Moves the character into the world's frame. It keeps the velocity that the base had at its position.
    #[doc(alias = "impart base velocity")]
    pub fn leave_the_base(&mut self) {
        self.change_frame(MovementFrame::default());
    }

    /// The character's movement base, if it has one and that body still exists.
    pub(super) fn base(&self) -> Option<Base<'a>> {
        self.surroundings.base(self.character.base()?).filter(Base::is_valid)
    }

    /// Whether the base is tilted too far for the character to keep its footing.
    pub(super) fn has_lost_footing(&self) -> bool {
        self.character.frame.is_tilted_past(self.settings.footing_rad)
    }

    /// Carries the character to its base's new pose, and changes the movement mode to suit the base's tilt.
    pub(super) fn update_based_movement(&mut self) {
        if self.character.base().is_none() {
            return;
        }
        let Some(base) = self.base() else {
            self.fall_off_base();
            return;
        };
        self.character.frame = self.character.frame.carried_to(base.state);
        let has_lost_footing = self.has_lost_footing();
        if has_lost_footing && self.character.frame.is_tilted_past(self.settings.capsize_rad()) {
            self.fall_off_base();
            return;
        }
        match self.character.motion {
            Motion::Walking | Motion::Working(_) if has_lost_footing => self.set_motion(Motion::Sliding),
            Motion::Sliding if !has_lost_footing => self.set_motion(Motion::Walking),
            _ => {}
        }
    }

    /// Leaves a base that has been removed or has capsized. A custom mode goes on, in the world's frame.
    fn fall_off_base(&mut self) {
        self.leave_the_base();
        if !matches!(self.character.motion, Motion::Custom(_)) {
            self.set_motion(Motion::Falling);
        }
    }

    /// Makes the body that a floor belongs to the character's base.
    pub(super) fn set_base_from_floor(&mut self, floor: Floor) {
        let frame = self.collision.body(floor.body).frame;
        if frame.base == self.character.base() {
            return;
        }
        self.change_frame(frame);
        // A station's index has no meaning on another body.
        if let Motion::Working(_) = self.character.motion {
            self.set_motion(Motion::Walking);
        }
    }

    /// Expresses the character and this step's input in another frame. Nothing changes as seen from the world.
    pub(super) fn change_frame(&mut self, frame: MovementFrame) {
        let world_input = self.character.to_world(self.move_input);
        let old_facing_rad = self.character.facing_rad;
        self.character.change_frame(frame);
        self.move_input = self.character.to_frame(world_input);
        if let Some(input_rad) = self.facing_input_rad {
            self.facing_input_rad = Some(input_rad + self.character.facing_rad - old_facing_rad);
        }
    }
}
