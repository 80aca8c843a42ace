//! One person or bot, as everyone sees them.

use crate::combat::{FighterId, Seen, Target};
use crate::{Character, CharacterId, Motion};

/// Names one player of a [`Game`](super::Game).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlayerId(pub(crate) u16);

impl PlayerId {
    /// Their place in the game's list.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<PlayerId> for FighterId {
    fn from(id: PlayerId) -> Self {
        Self(id.0)
    }
}

impl From<FighterId> for PlayerId {
    fn from(id: FighterId) -> Self {
        Self(id.0)
    }
}

/// A person or a bot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Which one.
    pub id: PlayerId,
    /// Up to 24 characters, with no control characters.
    pub name: String,
    /// Whether the game plays for them.
    pub is_bot: bool,
    /// The place of their own ship in the game's list.
    pub home: usize,
    /// That ship's.
    pub team: u8,
    /// What the rules have given them.
    pub score: u32,
    /// Of others.
    pub kills: u32,
    /// Their own.
    pub deaths: u32,
    /// Their character in the world.
    pub character_id: CharacterId,
    /// It, at the latest tick.
    pub character: Character,
    /// Their tags, clip and weapon.
    pub seen: Seen,
    /// Whether they have gone. Their place and score are kept, but they have no character.
    pub has_left: bool,
    /// Whether this machine is not being shown their character.
    pub is_hidden: bool,
}

impl Player {
    /// As it is shown and logged.
    pub(crate) fn tidy_name(given: &str) -> String {
        crate::text::tidy(given, 24)
    }

    /// Whether they have swum for so long that no ladder is likely to come by.
    pub(super) fn is_adrift(&self) -> bool {
        self.character.motion == Motion::Swimming && self.character.motion_s > 30.0
    }

    /// Whether they are here, in sight and alive.
    pub fn is_up(&self) -> bool {
        !(self.has_left || self.is_hidden || self.seen.is_dead)
    }

    pub(crate) fn target(&self) -> Option<Target> {
        self.is_up().then(|| Target::new(self.id.into(), self.character))
    }
}
