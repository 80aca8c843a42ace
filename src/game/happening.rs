//! What a game tells its rules and its host.

use super::{Phase, PlayerId};
use crate::combat::{Ball, Landing, Notice};

/// Something that has happened in the latest tick of a [`Game`](super::Game). Ships go by their place in its list.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Happening {
    /// In the fight.
    Combat(Notice),
    /// A cannon fired this ball.
    Fired(Ball),
    /// A ball's flight ended. If that was on another ship, it is named, with whether it was holed.
    #[non_exhaustive]
    Landed { ball: Ball, landing: Landing, ship: Option<usize>, has_holed: bool },
    /// Someone set foot on another team's ship.
    #[non_exhaustive]
    Boarded { player: PlayerId, ship: usize },
    /// A ship was lost. The last player to hole it is named.
    #[non_exhaustive]
    Sank { ship: usize, by: Option<PlayerId> },
    /// Someone began a new life.
    Respawned(PlayerId),
    /// The match went into a phase.
    Began(Phase),
}
