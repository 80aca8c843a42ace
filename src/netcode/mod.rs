//! Networking for any game: a [`WorldServer`] shares a [`World`], and each [`WorldClient`] predicts it.
//!
//! The sea is a function of time, so a client can simulate ahead on exactly the waves that the server will use. Its boat
//! answers on the next tick, whatever the ping.
//!
//! - **Replication.** Whatever is added to the server's world, or removed from it, reaches the clients by itself, with its
//!   hull and its meshes. So does the game's own [state](GameState).
//! - **Client-side prediction.** A client runs the whole world far enough ahead that each input reaches the server just
//!   before its tick. Other players' boats go on under their last known controls.
//! - **Server reconciliation.** When a snapshot arrives, the client goes back to its tick, takes the server's state, and
//!   replays its own inputs. What is drawn then glides to the new place.
//!
//! The design is sans-I/O. A [`Socket`] carries the packets over UDP, and a [`WorldSimulation`] over a simulated link.
//! `docs/networked-worlds.md` builds a game from scratch.

mod client;
mod disconnect;
pub(crate) mod event_queue;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod input;
mod protocol;
mod records;
pub(crate) mod replication;
mod server;
mod simulation;
pub(crate) mod transport;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use client::{WorldClient, WorldClientSettings};
pub use disconnect::DisconnectReason;
pub(crate) use disconnect::close_message;
pub use input::{Pawn, PlayerInput};
pub use server::{WorldServer, WorldServerEvent, WorldServerSettings};
pub use simulation::WorldSimulation;
pub use transport::{Conditions, Identity, JoinCode, Link, Packet, Peer, Socket, Traffic};

use crate::{Result, World};

/// The number of a simulation step, counted from the start of the game.
pub(crate) type Tick = u32;

/// A game's own state, such as its scores, which the server changes and every client is sent. `()` is a game with none.
///
/// It is sent whole and reliably whenever it has changed, so keep it small. The limit is 60 kB.
pub trait GameState: Serialize + DeserializeOwned {
    /// The game's name and version. A server refuses a client with any other.
    const NAME: &'static str;

    /// A reliable message of up to 4 kB, which goes either way.
    type Message: Serialize + DeserializeOwned;

    /// The rules that move things, such as a boost pad or a start that holds the boats back.
    ///
    /// This runs before each tick, after the inputs are applied, on the server and in each client's prediction. It may
    /// push bodies and set controls, but must not add or remove anything. A client runs it for the same tick many times.
    ///
    /// # Errors
    /// An error stops a server's tick, and disconnects a client.
    fn before_tick(&self, _world: &mut World) -> Result<()> {
        Ok(())
    }
}

impl GameState for () {
    const NAME: &'static str = "";
    type Message = ();
}

/// The id of one client's stay on a server. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[doc(alias = "player id")]
pub struct ClientId(u32);
