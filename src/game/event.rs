//! The events that a game reports to its rules and to its host. They are polled after each tick, with no callbacks.

use super::{Phase, PlayerId};
use crate::combat::{Ball, Landing, Notice};

/// Something that happened in the latest tick of a [`Game`](super::Game). A ship is given by its index in
/// [`Game::vessels`](super::Game::vessels).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GameEvent {
    /// A combat event, such as damage or a death.
    Combat(Notice),
    /// A cannon fired this ball.
    Fired(Ball),
    /// A ball's flight ended.
    #[non_exhaustive]
    Landed {
        /// The ball, at the end of its flight.
        ball: Ball,
        /// What the ball hit.
        landing: Landing,
        /// The ship that the ball hit, unless that was the ship that fired it.
        ship: Option<usize>,
        /// Whether the ball holed the hull. Only the authority knows this, so it is false on a client and in a replay.
        has_holed: bool,
    },
    /// A player set foot on another team's ship.
    #[non_exhaustive]
    Boarded {
        /// The boarder.
        player: PlayerId,
        /// The ship that was boarded.
        ship: usize,
    },
    /// A ship sank or capsized.
    #[non_exhaustive]
    Sank {
        /// The ship that was lost.
        ship: usize,
        /// The last player who holed it, if any did.
        by: Option<PlayerId>,
    },
    /// A player respawned.
    Respawned(PlayerId),
    /// The match entered this phase.
    Began(Phase),
}
