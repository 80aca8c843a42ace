//! The values that a host's animation system needs in order to choose and blend a character's clips.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{Character, Motion};

/// A character that is slower than this looks idle, even if it has input. It may be walking into a wall.
const MIN_MOVING_SPEED_M_S: f64 = 0.03;

/// The inputs to a character's animation graph.
///
/// Every value is relative to the character's base, so a character that stands on a fast ship is idle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "AnimInstance", alias = "locomotion state")]
pub struct Animation {
    /// The velocity along the character's own axes: x is forward, y is up and z is to the right.
    pub velocity_m_s: DVec3,
    /// The horizontal speed.
    pub ground_speed_m_s: f64,
    /// Whether the character has movement input and is moving at over 3 cm/s.
    pub should_move: bool,
    /// Whether the character is in the air, on the way up or down.
    pub is_falling: bool,
    /// Whether the character is afloat.
    pub is_swimming: bool,
    /// How far the character leans forward (x) and to its right (y), to stay upright against heel and turns.
    pub lean_rad: DVec2,
    /// The index of the station that the character is working, among its base's stations.
    pub station: Option<u8>,
    /// The movement mode.
    pub motion: Motion,
}

impl Character {
    /// The inputs to this character's animation graph.
    pub fn animation(&self) -> Animation {
        let character_from_frame = DQuat::from_rotation_y(self.facing_rad);
        let spine = character_from_frame * self.spine();
        let ground_speed_m_s = self.velocity_m_s.xz().length();
        let speed_m_s = match self.motion {
            Motion::Climbing(_) => self.velocity_m_s.length(),
            _ => ground_speed_m_s,
        };
        let station = match self.motion {
            Motion::Working(station) => Some(station),
            _ => None,
        };
        Animation {
            velocity_m_s: character_from_frame * self.velocity_m_s,
            ground_speed_m_s,
            should_move: self.memory.had_movement && speed_m_s > MIN_MOVING_SPEED_M_S,
            is_falling: self.motion == Motion::Falling,
            is_swimming: self.motion == Motion::Swimming,
            lean_rad: DVec2::new(spine.x.atan2(spine.y), spine.z.atan2(spine.y)),
            station,
            motion: self.motion,
        }
    }
}
