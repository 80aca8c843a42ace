//! One person or bot, as everyone sees them.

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
    /// Their character in the world.
    pub body: CharacterId,
    /// It, at the latest tick.
    pub character: Character,
}

impl Player {
    pub(super) fn new(
        id: PlayerId,
        name: &str,
        is_bot: bool,
        home: usize,
        body: CharacterId,
        character: Character,
    ) -> Self {
        Self { id, name: name.chars().filter(|it| !it.is_control()).take(24).collect(), is_bot, home, body, character }
    }

    /// Whether they have swum for so long that no ladder is likely to come by.
    pub(super) fn is_adrift(&self) -> bool {
        self.character.motion == Motion::Swimming && self.character.motion_s > 30.0
    }
}
