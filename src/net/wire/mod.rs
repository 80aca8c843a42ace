//! What goes over the wire. State is made into records of whole numbers, and a record is sent as its changes from one
//! that the other side has. Nothing here trusts its input: a decoder gives `None`, or values that are in range.

mod cues;
mod delta;
mod orders;
mod records;

use serde::{Deserialize, Serialize};

pub(super) use cues::Cue;
pub(super) use delta::{Reader, Record, Words, put_changes, put_number};
pub(super) use orders::{MOST_OWN_BYTES, Receipt, decode_orders, encode_orders, rounded};
pub(super) use records::*;

use super::signature::LevelSignature;

/// Of all that is in this module. A replay holds records too, and has a version of its own.
pub(super) const VERSION: u32 = 2;

/// Why a connection that only looked for the server's address is closed.
pub(super) const PROBE_REASON: &str = "only a probe";

pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

pub(super) fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// The most that one of a game's own messages packs to.
pub(super) const MOST_MESSAGE_BYTES: usize = 4096;

pub(super) fn pack_message(message: &impl Serialize) -> crate::Result<Vec<u8>> {
    let bytes = pack(message);
    crate::error::require(bytes.len() <= MOST_MESSAGE_BYTES, "the message is over 4 kB; split it").map(|()| bytes)
}

/// A client's first message. It follows the version, which comes first in every one.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub game: String,
    pub data: u32,
    pub name: String,
    pub password: String,
    pub ticket: String,
    /// The seat token: a player who comes back is known by this alone.
    pub secret: [u8; 32],
}

#[derive(Serialize, Deserialize)]
pub(super) enum Up {
    /// It has loaded the server's level.
    Ready,
    /// To a thing, or to the game.
    Message(Option<u16>, Vec<u8>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Welcome {
    pub scene: String,
    pub ships: u8,
    pub level: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Down {
    Welcome(Welcome, LevelSignature),
    /// The player that it is.
    Possess(u16),
    /// The scene again, since its weather has changed.
    Weather(String),
    Message(Vec<u8>),
}
