//! What a fight tells its host.

use glam::DVec3;

use super::{AbilityId, AttributeId, Blow, EffectId, FighterId, Tag};

/// Something that has happened in an [`Arena`](super::Arena).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Notice {
    /// An attribute's current value changed.
    #[non_exhaustive]
    Changed { fighter: FighterId, attribute: AttributeId, from: f64, to: f64 },
    /// An instant effect, or one period of a periodic one, was carried out.
    #[non_exhaustive]
    Executed { fighter: FighterId, effect: EffectId, source: Option<FighterId> },
    /// An event was raised on a fighter, or it gained a tag.
    #[non_exhaustive]
    Raised { fighter: FighterId, event: Tag, source: Option<FighterId> },
    /// An ability began.
    #[non_exhaustive]
    Began { fighter: FighterId, ability: AbilityId },
    /// It ended.
    #[non_exhaustive]
    Ended { fighter: FighterId, ability: AbilityId, was_cancelled: bool },
    /// A blow was struck on this machine. Only an authority goes on to count it.
    Struck(Blow),
    /// It took this much off its victim's health.
    #[non_exhaustive]
    Damaged { blow: Blow, health: f64 },
    /// A death was credited.
    #[non_exhaustive]
    Killed { victim: FighterId, killer: Option<FighterId>, kind: Option<Tag> },
    /// Something to show or to hear. Replaying a tick does not repeat its cues.
    #[non_exhaustive]
    Cue { fighter: FighterId, cue: Tag },
    /// A sphere was swept between two points of its owner's frame.
    #[non_exhaustive]
    Swept { fighter: FighterId, ends_m: [DVec3; 2], radius_m: f64 },
    /// A shot went between two points of the world.
    #[non_exhaustive]
    Shot { fighter: FighterId, ends_m: [DVec3; 2] },
}
