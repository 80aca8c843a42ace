//! The context of one step, and the helpers that every movement mode shares: key presses, turning and crowding.
//!
//! The other files of this module add their stages to [`Stride`] as methods.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::collision::CollisionCache;
use super::math::{horizontal, wrap_angle};
use super::move_and_slide::MoveKind;
use super::{Character, CharacterSettings, Command, Motion, MovementMode, Surroundings};

/// Movement input whose squared length is no more than this is too small to give a direction to face.
const MIN_TURN_INPUT_SQUARED: f64 = 1e-6;

/// The movement context: one character's step while it is being computed. A [`MovementMode`] moves the character
/// through it.
#[doc(alias = "movement context", alias = "MovementContext")]
pub struct Stride<'a> {
    /// The character, with the changes that the step has made so far.
    pub character: Character,
    /// The step's input, already clamped.
    pub command: Command,
    pub(super) settings: &'a CharacterSettings,
    pub(super) surroundings: &'a dyn Surroundings,
    pub(super) seconds: f64,
    /// The command's movement, in the character's frame.
    pub(super) move_input: DVec2,
    /// The command's facing, in the character's frame.
    pub(super) facing_input_rad: Option<f64>,
    pub(super) collision: CollisionCache<'a>,
    /// The depth to which the latest substep left the character in its own base.
    pub(super) base_penetration_m: f64,
    /// Whether the character has been pushed out of anything in this step.
    pub(super) has_collided: bool,
    /// The greatest upward part of any contact normal in this step.
    pub(super) max_contact_normal_y: f64,
}

impl<'a> Stride<'a> {
    pub(super) fn new(
        settings: &'a CharacterSettings,
        character: Character,
        command: Command,
        surroundings: &'a dyn Surroundings,
        seconds: f64,
    ) -> Self {
        // The command is converted before the base moves on, so it is read in the frame that the player saw.
        let move_input = character.to_frame(command.movement);
        let facing_input_rad =
            command.facing_rad.map(|bearing_rad| character.to_frame(DVec2::from_angle(bearing_rad)).to_angle());
        Self {
            character: Character { landing_m_s: 0.0, touching: None, is_pushed: false, ..character },
            command,
            settings,
            surroundings,
            seconds,
            move_input,
            facing_input_rad,
            collision: CollisionCache::new(settings),
            base_penetration_m: 0.0,
            has_collided: false,
            max_contact_normal_y: 0.0,
        }
    }

    /// The length of the step.
    #[doc(alias = "delta time")]
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The character's settings.
    pub fn settings(&self) -> &'a CharacterSettings {
        self.settings
    }

    /// The world, as it is at the end of the step.
    pub fn surroundings(&self) -> &'a dyn Surroundings {
        self.surroundings
    }

    /// The movement input, as an (x, z) in the character's frame.
    #[doc(alias = "input vector", alias = "wish direction")]
    pub fn wish(&self) -> DVec2 {
        self.move_input
    }

    /// Moves along the floor at an (x, z) velocity in the character's frame, stepping up and down and sliding along
    /// walls.
    ///
    /// Returns whether the character is still on a floor. If so, that floor's body is now its base.
    #[doc(alias = "MoveAlongFloor")]
    pub fn stride_at(&mut self, velocity_m_s: DVec2) -> bool {
        self.character.velocity_m_s = horizontal(if velocity_m_s.is_finite() { velocity_m_s } else { DVec2::ZERO });
        self.move_and_update_base(MoveKind::AlongFloor)
    }

    /// Moves through the air at a velocity relative to the character's frame, sliding along whatever it hits.
    ///
    /// Returns whether the character has reached a floor. If so, that floor's body is now its base.
    #[doc(alias = "move and slide")]
    pub fn fly_at(&mut self, velocity_m_s: DVec3) -> bool {
        self.character.velocity_m_s = if velocity_m_s.is_finite() { velocity_m_s } else { DVec3::ZERO };
        self.move_and_update_base(MoveKind::Free)
    }

    /// Moves at the character's velocity, and returns whether it ends on a floor.
    fn move_and_update_base(&mut self, kind: MoveKind) -> bool {
        let Some(floor) = self.move_and_slide(kind, DVec3::ZERO) else { return false };
        self.set_base_from_floor(floor);
        true
    }

    /// Switches to a movement mode, and restarts the mode's timer if that is a change.
    pub(super) fn set_motion(&mut self, motion: Motion) {
        if self.character.motion != motion {
            self.character.motion = motion;
            self.character.motion_s = 0.0;
        }
    }

    /// Whether the jump key has gone down in this step.
    pub(super) fn is_jump_pressed(&self) -> bool {
        self.command.jump && !self.character.memory.had_jump
    }

    /// Whether the interact key has gone down in this step.
    pub(super) fn is_interact_pressed(&self) -> bool {
        self.command.interact && !self.character.memory.had_interact
    }

    /// The world position of the character's knees, a step's height above its feet. Unlike the feet, this point is well
    /// clear of the floor.
    pub(super) fn world_knees_m(&self) -> DVec3 {
        self.character.frame.state.to_world(self.character.position_m + DVec3::Y * self.settings.step_height_m)
    }

    /// Runs one step of a custom mode. The mode ends if it asks to, if the controller lacks it, or if it leaves the
    /// character in an invalid state. An invalid state is also undone.
    pub(super) fn run_custom_mode(&mut self, mode: Option<&dyn MovementMode>) {
        let before = self.character;
        let goes_on = mode.is_some_and(|mode| mode.step(self));
        let is_valid = self.character.check().is_ok();
        if !is_valid {
            self.character = before;
        }
        if !(goes_on && is_valid) {
            self.set_motion(Motion::Falling);
            self.snap_to_floor();
        }
    }

    /// Turns toward the command's facing if it has one, and otherwise toward its movement.
    pub(super) fn turn_with_input(&mut self) {
        if let Some(facing_rad) = self.facing_input_rad {
            self.turn_towards(facing_rad);
        } else if self.move_input.length_squared() > MIN_TURN_INPUT_SQUARED {
            self.turn_towards(self.move_input.to_angle());
        }
    }

    /// Turns the shorter way round toward a direction in the frame, no faster than the character's rate of turn.
    pub(super) fn turn_towards(&mut self, target_rad: f64) {
        let facing_rad = self.character.facing_rad;
        let max_turn_rad = self.settings.turn_rad_s * self.seconds;
        let turn_rad = wrap_angle(target_rad - facing_rad).clamp(-max_turn_rad, max_turn_rad);
        self.character.facing_rad = wrap_angle(facing_rad + turn_rad);
    }

    /// The velocity at which overlapping characters push this one aside. Any push also sets `is_pushed`.
    ///
    /// Characters do not block each other. They separate softly, at a speed in proportion to their overlap.
    pub(super) fn shove_from_neighbours_m_s(&mut self) -> DVec3 {
        let character = &self.character;
        let settings = self.settings;
        let mut shove = DVec2::ZERO;
        self.surroundings.neighbours(character, &mut |other| {
            let other_m = if other.frame.is_shared_with(&character.frame) {
                other.position_m
            } else {
                character.frame.state.to_body(other.world_position_m())
            };
            let offset_m = character.position_m - other_m;
            let overlap_share = 1.0 - offset_m.xz().length() / (2.0 * settings.radius_m);
            if overlap_share > 0.0 && offset_m.y.abs() < settings.height_m {
                // A character that is exactly on top of another steps to its own right.
                let right = DVec2::from_angle(character.facing_rad).perp();
                shove += offset_m.xz().normalize_or(right) * overlap_share;
            }
        });
        self.character.is_pushed |= shove != DVec2::ZERO;
        horizontal(shove.clamp_length_max(1.0) * settings.shove_m_s)
    }

    /// Records this step's keys for the next. `before` is the character at the start of the step.
    pub(super) fn finish(&mut self, before: &Character) {
        let character = &mut self.character;
        character.motion_s += self.seconds;
        character.memory.had_jump = self.command.jump;
        character.memory.had_interact = self.command.interact;
        character.memory.had_movement = self.command.movement != DVec2::ZERO;
        if character.check().is_err() {
            // The character has reached the edge of the world, so it stops where it was.
            *character = Character { velocity_m_s: DVec3::ZERO, ..*before };
        }
    }
}

impl std::fmt::Debug for Stride<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stride").field("character", &self.character).finish_non_exhaustive()
    }
}
