//! The frame that a character lives in: the world's, or its base's with one side up.

use std::f64::consts::FRAC_1_SQRT_2 as HALF;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::base::{Base, Kind};
use crate::{BodyId, BodyState};

/// Each turns +Y onto one of a body's six sides. A crate floats on any of them.
const SIDES: [DQuat; 6] = [
    DQuat::IDENTITY,
    DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0),
    DQuat::from_xyzw(HALF, 0.0, 0.0, HALF),
    DQuat::from_xyzw(-HALF, 0.0, 0.0, HALF),
    DQuat::from_xyzw(0.0, 0.0, HALF, HALF),
    DQuat::from_xyzw(0.0, 0.0, -HALF, HALF),
];

/// +Y is up in it, whatever its tilt in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub base: Option<BodyId>,
    /// Which of the base's sides is up.
    pub side: u8,
    /// As last seen, so that a base can be left after it is gone.
    pub state: BodyState,
}

impl Frame {
    /// Whether a position means the same in both.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        (self.base, self.side) == (other.base, other.side)
    }

    pub fn of(base: &Base, side: u8) -> Self {
        Self { base: Some(base.id), side, state: base.state }.carried_to(base.state)
    }

    /// The same frame, with its base in another state.
    pub fn carried_to(self, body: BodyState) -> Self {
        let turned = || body.with_rotation(body.world_from_body * SIDES[usize::from(self.side) % SIDES.len()]);
        Self { state: if self.side == 0 { body } else { turned() }, ..self }
    }

    /// A ship has one way up. Anything loose has whichever is highest just now.
    pub fn landing_on(base: &Base) -> Self {
        let sides = if base.kind == Kind::Loose { 0..6 } else { 0..1 };
        sides.map(|side| Self::of(base, side)).max_by(|a, b| a.up().y.total_cmp(&b.up().y)).unwrap_or_default()
    }

    pub fn up(&self) -> DVec3 {
        self.state.world_from_body * DVec3::Y
    }

    pub fn is_tilted_past(&self, angle_rad: f64) -> bool {
        self.up().y < angle_rad.cos()
    }

    /// The bearing of its +X, as a unit (x, z). Level directions go to and from the world by this alone, so heel does
    /// not bend a course across the deck.
    pub fn heading(&self) -> DVec2 {
        (self.state.world_from_body * DVec3::X).xz().normalize_or(DVec2::X)
    }

    pub fn turn_in(&self, world: DVec3) -> DVec3 {
        self.state.world_from_body.inverse() * world
    }
}
