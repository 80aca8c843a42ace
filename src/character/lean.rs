//! Leans a character's figure so that it looks balanced. The lean is for animation only: the capsule does not tilt.
//!
//! A person stands along the apparent vertical, which is the upward reaction to gravity plus their own acceleration.
//! The ship's heel, the ship's turning and the character's own starts and stops all tip it away from the deck's up.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::math::smoothing_share;
use super::{Character, Motion, Stride};

/// The sine of the greatest lean, which is about 37°.
const MAX_LEAN_SINE: f64 = 0.6;

/// The rate at which the lean follows the apparent vertical. It is a tuned value.
const LEAN_RATE_PER_S: f64 = 7.0;

/// The character leans into only this share of its own acceleration, which in a game is far greater than a person's.
const OWN_ACCELERATION_SHARE: f64 = 0.15;

/// The most acceleration that is leant into, as a share of gravity. The limit keeps a jolt from throwing the figure
/// over.
const MAX_ACCELERATION_G: f64 = 0.5;

impl Stride<'_> {
    /// Eases the lean toward the apparent vertical. `before` is the character at the start of the step.
    pub(super) fn update_lean(&mut self, before: &Character) {
        let target = match self.character.motion {
            Motion::Climbing(_) => DVec2::ZERO,
            _ => self.apparent_up_m_s2(before).normalize_or_zero().xz().clamp_length_max(MAX_LEAN_SINE),
        };
        let lean = &mut self.character.memory.lean;
        *lean = lean.lerp(target, smoothing_share(LEAN_RATE_PER_S, self.seconds));
    }

    /// The acceleration that the character feels, in its frame. It points along the apparent vertical.
    fn apparent_up_m_s2(&self, before: &Character) -> DVec3 {
        let now = &self.character;
        let gravity_m_s2 = self.surroundings.gravity_m_s2();
        let against_gravity_m_s2 = now.frame.turn_in(DVec3::Y * gravity_m_s2);
        let is_on_the_same_deck =
            now.base() == before.base() && matches!(now.motion, Motion::Walking | Motion::Working(_));
        if !is_on_the_same_deck {
            return against_gravity_m_s2;
        }
        let [deck_now_m_s, deck_before_m_s] =
            [now.frame.state, before.frame.state].map(|deck| deck.velocity_at(deck.to_world(now.position_m)));
        let deck_change_m_s = now.frame.turn_in(deck_now_m_s - deck_before_m_s);
        let own_change_m_s = OWN_ACCELERATION_SHARE * (now.velocity_m_s - before.velocity_m_s);
        let acceleration_m_s2 = (deck_change_m_s + own_change_m_s) / self.seconds;
        against_gravity_m_s2 + acceleration_m_s2.clamp_length_max(MAX_ACCELERATION_G * gravity_m_s2)
    }
}
