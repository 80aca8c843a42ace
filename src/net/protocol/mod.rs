//! The pirate game's wire format: what its messages, inputs and replicated entities hold.
//!
//! [`replication`](crate::netcode::replication) carries records of whole numbers, and these files say what the numbers mean. No
//! reader trusts its input: it gives `None`, or values that are in range. Replays store the same records, so a change
//! to one needs a new replay version as well as a new [`VERSION`].

pub(super) mod character_record;
mod cosmetic_event;
mod entity;
mod input;
pub(super) mod match_record;
mod messages;
mod names;
mod replicated_state;
pub(super) mod ship_record;
pub(super) mod thing_record;

pub(super) use cosmetic_event::CosmeticEvent;
pub(super) use entity::{Entity, EntityKey, EntityKind, SeesEverything};
pub(super) use input::{InputCommand, MAX_CUSTOM_COMMAND_BYTES};
pub(super) use messages::{ClientMessage, Hello, MAX_MESSAGE_BYTES, ServerMessage, Welcome, pack_custom_message};
pub(super) use names::{NameLists, NameTable};
pub(super) use replicated_state::ReplicatedState;

/// A server refuses a client with any other version.
pub(super) const VERSION: u32 = 3;

pub(super) const MAX_PLAYERS: usize = 256;
pub(super) const MAX_THINGS: usize = 1024;
/// The limit on a player's custom state, and on a thing's value.
pub(super) const MAX_CUSTOM_STATE_BYTES: usize = 200;
