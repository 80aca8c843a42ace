//! The tasks that restrict or drive the movement of a fighter's character.

use glam::{DVec2, DVec3};

use super::{Act, Task};
use crate::character::horizontal;
use crate::combat::Fields;
use crate::{Motion, Result};

/// The greatest speed that a file can give a lunge or a knockback. It is also the limit on a character's own speeds.
const MAX_SPEED_M_S: f64 = 50.0;

/// The `lock` task, which discards the input for walking, jumping and interacting.
pub(super) struct LockInput {
    locks_turning: bool,
}

impl LockInput {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self { locks_turning: fields.value("turning")?.unwrap_or(false) })
    }
}

impl Task for LockInput {
    fn run(&self, act: &mut Act) {
        act.command.movement = DVec2::ZERO;
        act.command.jump = false;
        act.command.interact = false;
        if self.locks_turning {
            act.command.facing_rad = None;
        }
    }
}

/// The `lunge` task, which drives a walking character over the floor. It stands in for an animation's root motion.
pub(super) struct Lunge {
    forward_m_s: f64,
    right_m_s: f64,
}

impl Lunge {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self { forward_m_s: read_speed_m_s(fields, "speed")?, right_m_s: read_speed_m_s(fields, "right")? })
    }
}

impl Task for Lunge {
    fn run(&self, act: &mut Act) {
        if act.character.motion == Motion::Walking {
            let facing = DVec2::from_angle(act.character.facing_rad);
            act.character.velocity_m_s = horizontal(facing.rotate(DVec2::new(self.forward_m_s, self.right_m_s)));
        }
    }
}

/// The `launch` task, which throws a character away from its attacker. It does not move a swimmer.
pub(super) struct Knockback {
    away_m_s: f64,
    up_m_s: f64,
}

impl Knockback {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self { away_m_s: read_speed_m_s(fields, "speed")?, up_m_s: read_speed_m_s(fields, "up")? })
    }
}

impl Task for Knockback {
    fn run(&self, act: &mut Act) {
        if !act.is_first_tick() || act.character.motion == Motion::Swimming {
            return;
        }
        // A hit with no direction throws the character backward.
        let facing = DVec2::from_angle(act.character.facing_rad);
        let toward_attacker = act.active_ability().cause.toward.normalize_or(facing);
        act.character.launch(horizontal(-toward_attacker * self.away_m_s) + DVec3::Y * self.up_m_s);
    }
}

/// Reads a signed speed, which is zero if the key is absent.
fn read_speed_m_s(fields: &mut Fields, key: &'static str) -> Result<f64> {
    Ok(fields.number(key, -MAX_SPEED_M_S..=MAX_SPEED_M_S)?.unwrap_or(0.0))
}
