//! The frame of reference in which a character's position, velocity and facing are stored.
//!
//! The frame is the movement base's, or the world's for a character with no base. The movement code always treats the
//! frame's +Y as up, however the frame is tilted in the world.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::base::{Base, BaseKind};
use crate::error::check;
use crate::{BodyId, BodyState, Result};

/// The rotations that turn the frame's +Y onto a body's +Y, −Y, +Z, −Z, −X and +X. A crate can float with any of these
/// sides up.
const BODY_FROM_FRAME: [DQuat; 6] = [
    DQuat::IDENTITY,
    DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0),
    DQuat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2),
    DQuat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2),
    DQuat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    DQuat::from_xyzw(0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2),
];

/// A character's frame of reference. The default is the world's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct MovementFrame {
    pub base: Option<BodyId>,
    /// The side of the base that counts as up, as an index into [`BODY_FROM_FRAME`]. It is always 0 on a ship.
    pub side: u8,
    /// The frame's pose and velocity in the world at the latest step. With this copy, a character can still convert
    /// to the world's frame after its base has been removed.
    pub state: BodyState,
}

impl MovementFrame {
    pub fn check(&self) -> Result<()> {
        check("the side that a character stands on", self.side.into(), 0.0..=(BODY_FROM_FRAME.len() - 1) as f64)?;
        self.state.check()
    }

    /// The frame of a base's own axes, in which its stations and ladders are given.
    pub fn of_body(base: &Base) -> Self {
        Self { base: Some(base.id), side: 0, state: base.state }
    }

    /// The frame that a character takes when it lands on a base.
    ///
    /// A loose body is stood on whichever side is highest at the moment. Any other has one way up.
    pub fn landing_on(base: &Base) -> Self {
        let side_count = if base.kind == BaseKind::Loose { BODY_FROM_FRAME.len() as u8 } else { 1 };
        let frames = (0..side_count).map(|side| Self { side, ..Self::of_body(base) }.carried_to(base.state));
        frames.max_by(|a, b| a.up().y.total_cmp(&b.up().y)).unwrap_or_default()
    }

    /// This frame after its base has moved to a new state.
    pub fn carried_to(self, base_state: BodyState) -> Self {
        if self.side == 0 {
            return Self { state: base_state, ..self };
        }
        let body_from_frame = BODY_FROM_FRAME[usize::from(self.side) % BODY_FROM_FRAME.len()];
        Self { state: base_state.with_rotation(base_state.world_from_body * body_from_frame), ..self }
    }

    /// Whether both frames are fixed to the same side of the same base, so that positions in them can be compared.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        self.base == other.base && self.side == other.side
    }

    /// The frame's +Y, in the world.
    pub fn up(&self) -> DVec3 {
        self.state.world_from_body * DVec3::Y
    }

    /// Whether the frame's +Y is further than this angle from the vertical.
    pub fn is_tilted_past(&self, angle_rad: f64) -> bool {
        self.up().y < angle_rad.cos()
    }

    /// The bearing of the frame's +X, as a unit world (x, z).
    ///
    /// Input directions are converted between the world and the frame by this heading alone. The full rotation would
    /// let the ship's heel bend a character's course across the deck.
    pub fn heading(&self) -> DVec2 {
        (self.state.world_from_body * DVec3::X).xz().normalize_or(DVec2::X)
    }

    /// Rotates a direction, a velocity or an acceleration from the world's axes onto the frame's.
    pub fn turn_in(&self, world_vector: DVec3) -> DVec3 {
        self.state.world_from_body.inverse() * world_vector
    }
}
