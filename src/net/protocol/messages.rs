//! The reliable messages. A login is this exchange, after the QUIC handshake:
//!
//! ```text
//! client: the version, and Hello
//! server: Welcome, with the scene to load
//! client: Ready
//! server: Possess, with the client's player
//! ```

use serde::{Deserialize, Serialize};

use crate::error::require_or;
use crate::net::level::LevelSignature;
use crate::netcode::replication::pack;
use crate::netcode::transport::Digest;
use crate::water::wake::WakeChange;
use crate::{ErrorKind, Result};

/// The limit on one of a game's own messages, once it is serialised.
pub(crate) const MAX_MESSAGE_BYTES: usize = 4096;

pub(crate) fn pack_custom_message(message: &impl Serialize) -> Result<Vec<u8>> {
    let bytes = pack(message);
    require_or(bytes.len() <= MAX_MESSAGE_BYTES, ErrorKind::TooLarge, "the message is over 4 kB; split it")?;
    Ok(bytes)
}

/// A client's first message. The protocol's version goes in front of it, so that every release can read that much.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    /// The [extension's name](crate::net::Extension::NAME).
    pub game: String,
    pub combat_data_fingerprint: u32,
    pub name: String,
    pub password: String,
    pub ticket: String,
    /// A player who comes back is known by this alone.
    pub secret: Digest,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ClientMessage {
    /// The client has loaded the level.
    Ready,
    /// One of the game's own messages, addressed to a thing or, with none, to the game.
    Custom { thing: Option<u16>, bytes: Vec<u8> },
}

/// What a client or a replay needs in order to load a match's level.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Welcome {
    /// The scene's text, without the names of its files.
    pub scene: String,
    pub ship_count: u8,
    pub level_fingerprint: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ServerMessage {
    Welcome(Welcome, LevelSignature),
    /// The player that this client controls.
    Possess(u16),
    /// The scene's text again, since its weather has changed.
    Weather(String),
    /// One of the game's own messages.
    Custom(Vec<u8>),
    Wakes(Vec<WakeChange>),
}
