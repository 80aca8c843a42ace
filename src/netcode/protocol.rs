//! The reliable messages between a [`WorldServer`](super::WorldServer) and its clients.

use serde::{Deserialize, Serialize};

use super::replication::pack;
use super::{ClientId, Pawn, Tick};
use crate::error::require_or;
use crate::water::wake::WakeChange;
use crate::{ErrorKind, Result};

/// A server refuses a client with any other version. The pirate game's versions are small numbers, and so never match.
pub(super) const VERSION: u32 = 1002;

pub(super) const MAX_MESSAGE_BYTES: usize = 4000;
pub(super) const MAX_STATE_BYTES: usize = 60_000;
/// A world's changes are cut into pieces of this size, so that the stream is never handed much at once.
pub(super) const PIECE_BYTES: usize = 32_000;
/// Room for a message's other fields.
pub(super) const ENVELOPE_BYTES: usize = 100;

/// A client's first message, which follows the [`VERSION`].
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub game: String,
    pub name: String,
    pub password: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ClientMessage {
    /// The client has built the world.
    Ready,
    Custom(Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum ServerMessage {
    Welcome {
        id: ClientId,
        snapshot_interval: Tick,
    },
    /// A piece of the world's changes. The last piece says at which tick they were taken.
    Changes {
        piece: Vec<u8>,
        taken_at: Option<Tick>,
    },
    State(Vec<u8>),
    Possess(Pawn),
    Custom(Vec<u8>),
    Wakes(Vec<WakeChange>),
}

pub(super) fn pack_custom(message: &impl Serialize) -> Result<Vec<u8>> {
    let bytes = pack(message);
    require_or(bytes.len() <= MAX_MESSAGE_BYTES, ErrorKind::TooLarge, "a message is over 4 kB; make it smaller")?;
    Ok(bytes)
}
