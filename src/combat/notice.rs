//! The events that combat reports to its host, for a HUD, sound, particles and scoring.

use glam::DVec3;

use super::{AbilityId, AttributeId, Blow, EffectId, FighterId, Tag};

/// A combat event: something that has happened in an [`Arena`](super::Arena).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "combat event", alias = "CombatEvent")]
pub enum Notice {
    /// An attribute's current value changed.
    #[non_exhaustive]
    Changed {
        /// The fighter that has the attribute.
        fighter: FighterId,
        /// The attribute.
        attribute: AttributeId,
        /// The value before the change.
        from: f64,
        /// The value after the change.
        to: f64,
    },
    /// An instant effect, or one period of a periodic effect, was executed.
    #[non_exhaustive]
    Executed {
        /// The fighter that the effect is on.
        fighter: FighterId,
        /// The effect.
        effect: EffectId,
        /// The fighter that applied the effect, if any did.
        source: Option<FighterId>,
    },
    /// A gameplay event was raised on a fighter. Gaining a tag counts as an event.
    #[non_exhaustive]
    #[doc(alias = "GameplayEvent")]
    Raised {
        /// The fighter that received the event.
        fighter: FighterId,
        /// The event's tag.
        event: Tag,
        /// The fighter that caused the event, if any did.
        source: Option<FighterId>,
    },
    /// An ability was activated.
    #[non_exhaustive]
    Began {
        /// The fighter that is using the ability.
        fighter: FighterId,
        /// The ability.
        ability: AbilityId,
    },
    /// An ability ended.
    #[non_exhaustive]
    Ended {
        /// The fighter that was using the ability.
        fighter: FighterId,
        /// The ability.
        ability: AbilityId,
        /// Whether the ability was cancelled before it finished.
        was_cancelled: bool,
    },
    /// A hit was detected on this machine. Only the victim's authority goes on to apply its damage.
    Struck(Blow),
    /// A hit took health from its victim.
    #[non_exhaustive]
    Damaged {
        /// The hit, with its damage as it was dealt.
        blow: Blow,
        /// The health that was lost, after the hit zone, the shield and the armour.
        health: f64,
    },
    /// A death was credited to a killer, or to nobody.
    #[non_exhaustive]
    Killed {
        /// The fighter that died.
        victim: FighterId,
        /// The fighter that gets the credit, if any does.
        killer: Option<FighterId>,
        /// The kind of damage that the last hit dealt.
        kind: Option<Tag>,
    },
    /// A gameplay cue asks the host to show or play something. Replaying a tick does not repeat its cues.
    #[non_exhaustive]
    #[doc(alias = "GameplayCue")]
    Cue {
        /// The fighter that the cue is on.
        fighter: FighterId,
        /// The cue's tag.
        cue: Tag,
    },
    /// A melee attack swept a sphere to look for targets.
    #[non_exhaustive]
    Swept {
        /// The attacker.
        fighter: FighterId,
        /// The start and the end of the sweep, in the frame of the attacker's character.
        ends_m: [DVec3; 2],
        /// The sphere's radius.
        radius_m: f64,
    },
    /// A hitscan shot was fired.
    #[non_exhaustive]
    Shot {
        /// The shooter.
        fighter: FighterId,
        /// The start and the end of the shot's path, in the world.
        ends_m: [DVec3; 2],
    },
}
