//! The public state of one person or bot: what every machine in a match knows about them.

use crate::combat::{FighterId, Seen, Target};
use crate::{Character, CharacterId, Motion};

const MAX_NAME_CHARACTERS: usize = 24;
/// A player who has swum for this long (s) is unlikely to reach a ladder.
const ADRIFT_AFTER_S: f64 = 30.0;

/// Identifies one player of a [`Game`](super::Game).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct PlayerId(pub(crate) u16);

impl PlayerId {
    /// The player's index in [`Game::players`](super::Game::players).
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

/// A person or a bot in a game, with their team, score and character.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[doc(alias = "PlayerState")]
pub struct Player {
    /// The player's id.
    pub id: PlayerId,
    /// The name that is shown. It has up to 24 characters, and no control characters.
    pub name: String,
    /// Whether a bot makes this player's inputs.
    pub is_bot: bool,
    /// The index of the player's own ship in [`Game::vessels`](super::Game::vessels).
    pub home: usize,
    /// The player's team, which is that of their own ship.
    pub team: u8,
    /// The points that the rules have awarded to the player.
    pub score: u32,
    /// How many other players they have killed.
    pub kills: u32,
    /// How often they have died.
    pub deaths: u32,
    /// The id of the player's character in the world.
    pub character_id: CharacterId,
    /// The state of that character after the latest tick.
    pub character: Character,
    /// The visible part of the player's combat state: their tags, animation clip and weapon.
    #[serde(skip)]
    pub seen: Seen,
    /// Whether the player has left the game. Their slot and score are kept, but they have no character.
    pub has_left: bool,
    /// Whether the server is withholding this player's character from this machine.
    pub is_hidden: bool,
}

impl Player {
    /// Makes a name that someone has given safe to show and to log.
    pub(crate) fn sanitise_name(given: &str) -> String {
        crate::error::tidy(given, MAX_NAME_CHARACTERS)
    }

    /// Whether the player is present, visible and alive.
    #[doc(alias = "is_alive")]
    pub fn is_up(&self) -> bool {
        !(self.has_left || self.is_hidden || self.seen.is_dead)
    }

    pub(super) fn is_adrift(&self) -> bool {
        self.character.motion == Motion::Swimming && self.character.motion_s > ADRIFT_AFTER_S
    }

    /// The player as something that attacks can hit, if they are up.
    pub(crate) fn target(&self) -> Option<Target> {
        self.is_up().then(|| Target::new(self.id.into(), self.character))
    }

    pub(super) fn reset_score(&mut self) {
        self.score = 0;
        self.kills = 0;
        self.deaths = 0;
    }
}
