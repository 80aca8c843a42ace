//! What a game tells its rules and its host.

use super::{Phase, PlayerId};
use crate::combat::{Ball, Landing, Notice};

/// Something that has happened in the latest tick of a [`Game`](super::Game). Ships go by their place in its list.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GameEvent {
    /// In the fight.
    Combat(Notice),
    /// A cannon fired this ball.
    Fired(Ball),
    /// A ball's flight ended.
    #[non_exhaustive]
    Landed {
        /// As it was then.
        ball: Ball,
        /// What it met.
        landing: Landing,
        /// Its place among the vessels, if that was another ship.
        ship: Option<usize>,
        /// Whether it let the sea in. Only the authority knows: it is false on a client and in a replay.
        has_holed: bool,
    },
    /// Someone set foot on another team's ship.
    #[non_exhaustive]
    Boarded {
        /// Who.
        player: PlayerId,
        /// Its place among the vessels.
        ship: usize,
    },
    /// A ship was lost.
    #[non_exhaustive]
    Sank {
        /// Its place among the vessels.
        ship: usize,
        /// The last player to hole it, if any did.
        by: Option<PlayerId>,
    },
    /// Someone began a new life.
    Respawned(PlayerId),
    /// The match went into a phase.
    Began(Phase),
}
