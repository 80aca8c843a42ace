//! What an animator needs to know.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{Character, Motion};

/// A character as its animator sees it. All is relative to its base, so someone standing on a fast ship is idle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// Along its own axes: forward, up and right.
    pub velocity_m_s: DVec3,
    /// The level part of that.
    pub ground_speed_m_s: f64,
    /// Whether it has input, and is making over 3 cm/s.
    pub should_move: bool,
    /// In the air, on the way up or down.
    pub is_falling: bool,
    /// Afloat.
    pub is_swimming: bool,
    /// How far it leans forward (x) and to its right (y), to stay upright against heel and turns.
    pub lean_rad: DVec2,
    /// The one of its base's stations that it is working.
    pub station: Option<u8>,
    /// How it is moving.
    pub motion: Motion,
}

impl Character {
    /// Its state for an animator.
    pub fn animation(&self) -> Animation {
        let own_from_frame = DQuat::from_rotation_y(self.facing_rad);
        let (ground_speed_m_s, spine) = (self.velocity_m_s.xz().length(), own_from_frame * self.spine());
        let speed_m_s =
            if let Motion::Climbing(_) = self.motion { self.velocity_m_s.length() } else { ground_speed_m_s };
        Animation {
            velocity_m_s: own_from_frame * self.velocity_m_s,
            ground_speed_m_s,
            should_move: self.memory.had_movement && speed_m_s > 0.03,
            is_falling: self.motion == Motion::Falling,
            is_swimming: self.motion == Motion::Swimming,
            lean_rad: DVec2::new(spine.x.atan2(spine.y), spine.z.atan2(spine.y)),
            station: if let Motion::Working(station) = self.motion { Some(station) } else { None },
            motion: self.motion,
        }
    }
}
