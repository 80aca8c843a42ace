//! The whole state of a character, as plain data that can be copied, compared, restored and replayed.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::frame::MovementFrame;
use super::math::wrap_angle;
use crate::error::{check_position, require_or};
use crate::{BodyId, BodyState, ErrorKind, Result};

/// A character's movement mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "movement mode", alias = "EMovementMode")]
pub enum Motion {
    /// Standing, walking or running on a floor.
    Walking,
    /// Sliding on a base that has tilted too far to stand on.
    Sliding,
    /// In the air, on the way up or down.
    #[default]
    Falling,
    /// Afloat in the sea or in flood water.
    Swimming,
    /// Climbing the base's ladder that has this index.
    Climbing(u8),
    /// Working the base's station that has this index.
    Working(u8),
    /// Moved by the controller's [custom mode](super::MovementMode) that has this index.
    Custom(u8),
}

/// The movement state of one character, as plain data.
///
/// The position, velocity and facing are in the character's frame. That is the frame of its [movement
/// base](Self::base), or the world's frame if it has no base. On a crate that lies on its side, the frame is turned so
/// that +Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "pawn")]
pub struct Character {
    /// The position of the feet, in the character's frame.
    pub position_m: DVec3,
    /// The velocity relative to the character's frame, along that frame's axes.
    pub velocity_m_s: DVec3,
    /// The direction that the character faces, clockwise from its frame's +X.
    #[doc(alias = "yaw")]
    pub facing_rad: f64,
    /// The movement mode.
    pub motion: Motion,
    /// The time that the character has spent in this movement mode.
    pub motion_s: f64,
    /// The [setting](crate::StationKind) of the station that the character is working.
    pub setting: DVec2,
    /// The speed at which the character came down onto a floor or into the water in the latest step, or else zero.
    pub landing_m_s: f64,
    /// A body, other than its base, that the character ran into in the latest step.
    pub touching: Option<BodyId>,
    /// Whether another character or body pushed this character in the latest step.
    pub is_pushed: bool,
    pub(crate) frame: MovementFrame,
    pub(crate) memory: StepMemory,
}

/// The private state that one step hands on to the next: held keys, timers and the smoothed lean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StepMemory {
    /// Whether the jump key was down in the latest step. A press is a key that is down and was not.
    pub had_jump: bool,
    /// Whether the interact key was down in the latest step.
    pub had_interact: bool,
    /// Whether there was any movement input in the latest step.
    pub had_movement: bool,
    /// Whether the character is on the way up from its own jump, which releasing the key cuts short.
    pub is_rising: bool,
    /// The time for which the character can still jump although it has no floor.
    pub grace_s: f64,
    /// The time for which the character has been holding on to a deck that is under the sea.
    pub submerged_s: f64,
    /// The time for which the character has been stuck in a solid.
    pub stuck_s: f64,
    /// The distance that a climber has come along its ladder's path.
    pub rung_m: f64,
    /// The (x, z) of the unit vector along the character's spine, in its frame.
    pub lean: DVec2,
}

impl Character {
    /// Makes a character at rest in a frame. It is falling until a step finds it a floor.
    pub(crate) fn at(frame: MovementFrame, position_m: DVec3) -> Self {
        Self {
            position_m,
            velocity_m_s: DVec3::ZERO,
            facing_rad: 0.0,
            motion: Motion::Falling,
            motion_s: 0.0,
            setting: DVec2::ZERO,
            landing_m_s: 0.0,
            touching: None,
            is_pushed: false,
            frame,
            memory: StepMemory::default(),
        }
    }

    /// The movement base: the body or the ground that the character stands on and moves with.
    #[doc(alias = "movement base")]
    pub fn base(&self) -> Option<BodyId> {
        self.frame.base
    }

    /// The pose and velocity of the character's frame in the world, at the latest step.
    pub fn frame(&self) -> BodyState {
        self.frame.state
    }

    /// The position of the feet in the world.
    pub fn world_position_m(&self) -> DVec3 {
        self.frame.state.to_world(self.position_m)
    }

    /// The velocity in the world: the character's own, plus that of its base at the character's position.
    pub fn world_velocity_m_s(&self) -> DVec3 {
        self.frame.state.velocity_at(self.world_position_m()) + self.frame.state.world_from_body * self.velocity_m_s
    }

    /// The character's transform in the world. The origin is at its feet, +X is forward, and +Y is up its capsule.
    pub fn pose(&self) -> BodyState {
        let frame_from_character = DQuat::from_rotation_y(-self.facing_rad);
        BodyState::at(self.world_position_m())
            .with_rotation(self.frame.state.world_from_body * frame_from_character)
            .with_velocities(self.world_velocity_m_s(), self.frame.state.angular_velocity_rad_s)
    }

    /// Converts an (x, z) direction in the character's frame to the world (x, z) that a [`Command`](super::Command)
    /// takes. Only the frame's heading counts, and not its tilt.
    pub fn to_world(&self, direction: DVec2) -> DVec2 {
        self.frame.heading().rotate(direction)
    }

    /// Converts a world (x, z) direction to the character's frame. This is the inverse of [`to_world`](Self::to_world).
    pub fn to_frame(&self, direction: DVec2) -> DVec2 {
        let inverse_heading = self.frame.heading() * DVec2::new(1.0, -1.0);
        inverse_heading.rotate(direction)
    }

    /// Throws the character into the air from a floor, a ladder or a station. The velocity is relative to its frame.
    #[doc(alias = "LaunchCharacter", alias = "knockback")]
    pub fn launch(&mut self, velocity_m_s: DVec3) {
        self.velocity_m_s = velocity_m_s;
        self.motion = Motion::Falling;
        self.motion_s = 0.0;
        self.memory.is_rising = false;
        self.memory.grace_s = 0.0;
    }

    /// Interpolates for drawing, `share` of the way from an earlier step to this one.
    ///
    /// `base` is the state of the character's base at the moment that is drawn, so that figure and deck move as one.
    #[must_use]
    #[doc(alias = "interpolate", alias = "lerp")]
    pub fn blend_from(&self, earlier: &Self, share: f64, base: Option<BodyState>) -> Self {
        let frame = base.map_or(self.frame, |state| self.frame.carried_to(state));
        let mut earlier = *earlier;
        let mut blended = Self { frame, ..*self };
        if !earlier.frame.is_shared_with(&frame) {
            // The character changed base between the two steps, so its position is interpolated in the world.
            let world_m = earlier.world_position_m().lerp(self.world_position_m(), share);
            earlier.change_frame(frame);
            blended.position_m = frame.state.to_body(world_m);
            earlier.position_m = blended.position_m;
        }
        blended.position_m = earlier.position_m.lerp(blended.position_m, share);
        blended.velocity_m_s = earlier.velocity_m_s.lerp(blended.velocity_m_s, share);
        blended.facing_rad -= (1.0 - share) * wrap_angle(blended.facing_rad - earlier.facing_rad);
        blended.memory.lean = earlier.memory.lean.lerp(blended.memory.lean, share);
        blended
    }

    /// Expresses the character in another frame. Its position, velocity, bearing and lean in the world do not change.
    pub(crate) fn change_frame(&mut self, frame: MovementFrame) {
        let world_position_m = self.world_position_m();
        let world_velocity_m_s = self.world_velocity_m_s();
        let world_facing = self.to_world(DVec2::from_angle(self.facing_rad));
        let world_spine = self.frame.state.world_from_body * self.spine();

        self.frame = frame;
        self.position_m = frame.state.to_body(world_position_m);
        self.velocity_m_s = frame.turn_in(world_velocity_m_s - frame.state.velocity_at(world_position_m));
        self.facing_rad = self.to_frame(world_facing).to_angle();
        self.memory.lean = frame.turn_in(world_spine).xz();
    }

    /// The unit vector from the feet to the head of the leaning figure, in the character's frame.
    pub(super) fn spine(&self) -> DVec3 {
        let lean = self.memory.lean;
        DVec3::new(lean.x, (1.0 - lean.length_squared()).max(0.0).sqrt(), lean.y)
    }

    /// Passes if the fields that a host can set are finite, and the position is within the world.
    pub(crate) fn check(&self) -> Result<()> {
        check_position("a character's position (m)", &self.position_m.to_array())?;
        self.frame.check()?;
        let is_finite = self.velocity_m_s.length().is_finite()
            && self.setting.is_finite()
            && (self.facing_rad + self.motion_s).is_finite();
        require_or(is_finite, ErrorKind::OutOfRange, "a character holds a NaN; give it numbers")
    }
}
