//! All that there is to know about a character.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::frame::Frame;
use crate::error::{check_position, require};
use crate::{BodyId, BodyState, Result};

/// How a character is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// On a floor with its footing, whether or not it moves.
    Walking,
    /// On a base that has tilted too far.
    Sliding,
    /// In the air, on the way up or down.
    #[default]
    Falling,
    /// Afloat.
    Swimming,
    /// On this one of its base's ladders.
    Climbing(u8),
    /// At this one of its base's stations.
    Working(u8),
    /// In this one of the controller's added modes.
    Custom(u8),
}

/// A character, as plain data. Its frame is its [base](Self::base)'s, or the world's if it has none. On a crate that
/// lies on its side, the frame is turned so that +Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Of its feet, in its frame.
    pub position_m: DVec3,
    /// Relative to its frame, along that frame's axes.
    pub velocity_m_s: DVec3,
    /// Clockwise from its frame's +X.
    pub facing_rad: f64,
    /// How it is moving.
    pub motion: Motion,
    /// How long it has been moving so.
    pub motion_s: f64,
    /// The [setting](crate::StationKind) of the station that it is working.
    pub setting: DVec2,
    /// How fast it came down onto a floor or into the water in the latest step, or else zero.
    pub landing_m_s: f64,
    /// The body other than its base that it ran into in the latest step.
    pub touching: Option<BodyId>,
    /// Whether another character or body pressed on it in the latest step.
    pub is_pushed: bool,
    pub(crate) frame: Frame,
    pub(crate) memory: Memory,
}

/// What one step hands on to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    pub had_jump: bool,
    pub had_interact: bool,
    pub had_movement: bool,
    /// On the way up from a jump of its own, which letting go of the key cuts short.
    pub is_rising: bool,
    /// How much longer it may jump with nothing under it.
    pub grace_s: f64,
    pub submerged_s: f64,
    pub stuck_s: f64,
    /// How far it has come along its ladder.
    pub rung_m: f64,
    /// The frame's (x, z) of the unit vector that its body leans along.
    pub lean: DVec2,
}

impl Character {
    pub(crate) fn at(frame: Frame, position_m: DVec3) -> Self {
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
            memory: Memory::default(),
        }
    }

    /// The body or the ground that it lives on.
    pub fn base(&self) -> Option<BodyId> {
        self.frame.base
    }

    /// Where its frame was in the world, at the latest step.
    pub fn frame(&self) -> BodyState {
        self.frame.state
    }

    /// Where its feet are in the world.
    pub fn world_position_m(&self) -> DVec3 {
        self.frame.state.to_world(self.position_m)
    }

    /// Its own velocity, and that of the point of its base where it is.
    pub fn world_velocity_m_s(&self) -> DVec3 {
        self.frame.state.velocity_at(self.world_position_m()) + self.frame.state.world_from_body * self.velocity_m_s
    }

    /// Its feet in the world, turned so that it looks along +X with +Y up its capsule.
    pub fn pose(&self) -> BodyState {
        BodyState::at(self.world_position_m())
            .with_rotation(self.frame.state.world_from_body * DQuat::from_rotation_y(-self.facing_rad))
            .with_velocities(self.world_velocity_m_s(), self.frame.state.angular_velocity_rad_s)
    }

    /// The world (x, z) that a [`Command`](super::Command) must give, to go along this (x, z) of its frame.
    pub fn to_world(&self, direction: DVec2) -> DVec2 {
        self.frame.heading().rotate(direction)
    }

    /// The other way round.
    pub fn to_frame(&self, direction: DVec2) -> DVec2 {
        (self.frame.heading() * DVec2::new(1.0, -1.0)).rotate(direction)
    }

    /// Throws it off its feet, a ladder or a station, with this velocity relative to its frame.
    pub fn launch(&mut self, velocity_m_s: DVec3) {
        (self.velocity_m_s, self.motion, self.motion_s) = (velocity_m_s, Motion::Falling, 0.0);
        (self.memory.is_rising, self.memory.grace_s) = (false, 0.0);
    }

    /// The same character, `share` of the way from an earlier step to this one, for drawing. `base` is its base at
    /// that moment, so figure and deck move as one.
    #[must_use]
    pub fn blend_from(&self, earlier: &Self, share: f64, base: Option<BodyState>) -> Self {
        let frame = base.map_or(self.frame, |state| self.frame.carried_to(state));
        let (mut earlier, mut later) = (*earlier, Self { frame, ..*self });
        if !earlier.frame.is_shared_with(&frame) {
            // With no frame in common, the path between them is the world's.
            let world_m = earlier.world_position_m().lerp(self.world_position_m(), share);
            earlier.change_frame(frame);
            later.position_m = frame.state.to_body(world_m);
            earlier.position_m = later.position_m;
        }
        later.position_m = earlier.position_m.lerp(later.position_m, share);
        later.velocity_m_s = earlier.velocity_m_s.lerp(later.velocity_m_s, share);
        later.facing_rad -= (1.0 - share) * wrapped(later.facing_rad - earlier.facing_rad);
        later.memory.lean = earlier.memory.lean.lerp(later.memory.lean, share);
        later
    }

    /// Keeps its place, velocity, bearing and lean in the world.
    pub(crate) fn change_frame(&mut self, frame: Frame) {
        let (position_m, velocity_m_s) = (self.world_position_m(), self.world_velocity_m_s());
        let facing = self.to_world(DVec2::from_angle(self.facing_rad));
        let spine = self.frame.state.world_from_body * self.spine();
        self.frame = frame;
        self.position_m = frame.state.to_body(position_m);
        self.velocity_m_s = frame.turn_in(velocity_m_s - frame.state.velocity_at(position_m));
        self.facing_rad = self.to_frame(facing).to_angle();
        self.memory.lean = frame.turn_in(spine).xz();
    }

    /// The way that it leans, in its frame.
    pub(crate) fn spine(&self) -> DVec3 {
        let lean = self.memory.lean;
        DVec3::new(lean.x, (1.0 - lean.length_squared()).max(0.0).sqrt(), lean.y)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position("a character's position (m)", &self.position_m.to_array())?;
        let is_finite = self.velocity_m_s.length().is_finite() && self.setting.is_finite();
        require(is_finite && (self.facing_rad + self.motion_s).is_finite(), "a character holds a NaN; give it numbers")
    }
}

/// The same angle, from −π to π.
pub(crate) fn wrapped(angle_rad: f64) -> f64 {
    use std::f64::consts::TAU;
    angle_rad - TAU * (angle_rad / TAU).round()
}
