//! A hit: damage on its way to a fighter, with who dealt it, where it landed and where it came from.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{EffectId, FighterId, Side, Tag};
use crate::Character;

/// An attacker that is nearer than this to the victim's axis is straight above or below it, and has no direction.
const MIN_ATTACKER_OFFSET_M: f64 = 1e-6;

/// A hit on a fighter, from a weapon, a blast, a fall or anything else.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "hit", alias = "DamageEvent")]
pub struct Blow {
    /// The fighter that takes the hit.
    pub victim: FighterId,
    /// The fighter that gets the credit, if any does.
    #[doc(alias = "instigator")]
    pub source: Option<FighterId>,
    /// The damage, before any [stage](super::DamageStage) has scaled it.
    pub damage: f64,
    /// The kind of damage, such as `Damage.Blade`.
    pub kind: Option<Tag>,
    /// The hit zone, such as `Zone.Head`.
    pub zone: Option<Tag>,
    /// The hit reaction, such as `Event.Combat.HitReact.Heavy`. The event that is raised has the side appended to it.
    pub reaction: Option<Tag>,
    /// An effect that is also applied to the victim, if the hit takes any health.
    pub effect: Option<EffectId>,
    /// The side of the victim that the attacker is on.
    pub side: Side,
    /// The direction of the attacker, as a unit (x, z) in the victim's frame. It is zero if there is no direction.
    pub toward: DVec2,
    /// Whether the hit is from another member of the victim's team. The arena sets this.
    #[doc(alias = "friendly fire")]
    pub is_friendly: bool,
}

impl Blow {
    /// Makes a hit with no source and no direction.
    pub fn new(victim: FighterId, damage: f64) -> Self {
        Self {
            victim,
            source: None,
            damage,
            kind: None,
            zone: None,
            reaction: None,
            effect: None,
            side: Side::Front,
            toward: DVec2::ZERO,
            is_friendly: false,
        }
    }

    /// The cause of an effect that no attack applied. It only names the source, in case the effect deals damage.
    pub(super) fn harmless(victim: FighterId, source: Option<FighterId>) -> Self {
        Self { source, ..Self::new(victim, 0.0) }
    }

    /// Sets the fighter that gets the credit.
    #[must_use]
    pub fn by(self, source: FighterId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Sets the direction and the side, from the attacker's position in the world and the victim's character.
    #[must_use]
    pub fn coming_from(self, position_m: DVec3, victim: &Character) -> Self {
        let offset_m = (victim.frame().to_body(position_m) - victim.position_m).xz();
        let toward = if offset_m.length() > MIN_ATTACKER_OFFSET_M { offset_m.normalize_or_zero() } else { DVec2::ZERO };
        Self { side: Side::of(toward, victim.facing_rad), toward, ..self }
    }

    /// Sets the hit zone.
    #[must_use]
    pub fn on(self, zone: Tag) -> Self {
        Self { zone: Some(zone), ..self }
    }

    /// Sets the hit reaction.
    #[must_use]
    pub fn with_reaction(self, reaction: Tag) -> Self {
        Self { reaction: Some(reaction), ..self }
    }
}
