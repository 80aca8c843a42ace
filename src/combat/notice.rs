//! What a fight tells its host.

use glam::DVec3;

use super::{AbilityId, AttributeId, Blow, EffectId, FighterId, Tag};

/// Something that has happened in an [`Arena`](super::Arena).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// An attribute's current value changed.
    #[non_exhaustive]
    Changed {
        /// Whose it is.
        fighter: FighterId,
        /// Which one.
        attribute: AttributeId,
        /// Its value before.
        from: f64,
        /// Its value now.
        to: f64,
    },
    /// An instant effect, or one period of a periodic one, was carried out.
    #[non_exhaustive]
    Executed {
        /// Whose it is.
        fighter: FighterId,
        /// Which one.
        effect: EffectId,
        /// Who caused it, if anyone did.
        source: Option<FighterId>,
    },
    /// An event was raised on a fighter, or it gained a tag.
    #[non_exhaustive]
    Raised {
        /// Whose it is.
        fighter: FighterId,
        /// Its tag.
        event: Tag,
        /// Who caused it, if anyone did.
        source: Option<FighterId>,
    },
    /// An ability began.
    #[non_exhaustive]
    Began {
        /// Whose it is.
        fighter: FighterId,
        /// Which one.
        ability: AbilityId,
    },
    /// It ended.
    #[non_exhaustive]
    Ended {
        /// Whose it is.
        fighter: FighterId,
        /// Which one.
        ability: AbilityId,
        /// Whether it was cut short.
        was_cancelled: bool,
    },
    /// A blow was struck on this machine. Only an authority goes on to count it.
    Struck(Blow),
    /// It took this much off its victim's health.
    #[non_exhaustive]
    Damaged {
        /// As it was struck.
        blow: Blow,
        /// After the hit zone, the shield and the armour.
        health: f64,
    },
    /// A death was credited.
    #[non_exhaustive]
    Killed {
        /// Who died.
        victim: FighterId,
        /// Who is credited, if anyone is.
        killer: Option<FighterId>,
        /// The last blow's kind of damage.
        kind: Option<Tag>,
    },
    /// Something to show or to hear. Replaying a tick does not repeat its cues.
    #[non_exhaustive]
    Cue {
        /// Whose it is.
        fighter: FighterId,
        /// Its tag.
        cue: Tag,
    },
    /// A sphere was swept between two points of its owner's frame.
    #[non_exhaustive]
    Swept {
        /// Whose it is.
        fighter: FighterId,
        /// Where it began and ended.
        ends_m: [DVec3; 2],
        /// The sphere's.
        radius_m: f64,
    },
    /// A shot went between two points of the world.
    #[non_exhaustive]
    Shot {
        /// Whose it is.
        fighter: FighterId,
        /// Where it began and ended.
        ends_m: [DVec3; 2],
    },
}
