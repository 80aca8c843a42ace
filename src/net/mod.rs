//! Multiplayer: an authoritative [`Server`], predicting [`Client`]s, and replays.
//!
//! The design is sans-I/O. Neither side has a socket or a clock inside, so the host hands in packets and the time. A
//! [`Socket`] does that over UDP, and a [`Simulation`] does it over a simulated link in virtual time.
//!
//! - **Snapshots.** The server sends each client the state that is relevant to it, with delta compression against a
//!   baseline that the client has acknowledged.
//! - **Entity interpolation.** A client draws the sea, the ships and the other players at one tick, which lies just
//!   behind its newest snapshot.
//! - **Client-side prediction.** A client applies its own input at once, at the tick that it is drawing.
//! - **Lag compensation.** Each input carries that tick, and the server applies the input to the world as it was
//!   then. Both sides therefore compute the same step.
//! - **Server reconciliation.** If a snapshot disagrees with the prediction, the client restores the server's state
//!   and replays its later inputs.
//!
//! `docs/netcode.md` explains each of these, and `docs/multiplayer.md` explains how to run a server.

// These two modules know nothing of the pirate game.
mod replication;
mod transport;

// These describe the pirate game to both sides.
mod extension;
mod history;
mod level;
mod player_step;
mod protocol;

// These put the parts together.
mod client;
mod event_queue;
mod replay;
mod server;
mod simulation;
mod soak;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod hostile_tests;

pub use client::{Autopilot, Client, ClientEvent, ClientSettings, LinkReport, Role, View};
pub use extension::{Carrier, Extension, Mover, Thing, Wire};
pub use level::Level;
pub use protocol::DisconnectReason;
pub use replay::{Recorder, Replay};
use server::AppliedInput;
pub use server::{Rewound, Server, ServerEvent, ServerSettings};
pub use simulation::Simulation;
pub use soak::{Agreement, Soak, SoakReport};
pub use transport::{Conditions, Identity, JoinCode, Link, Packet, Peer, Socket, Traffic};

/// The number of a simulation step, counted from the start of the game.
type Tick = u32;

const TICKS_PER_S: f64 = 60.0;
const TICK_S: f64 = 1.0 / TICKS_PER_S;

/// The server sends a snapshot, and a client sends its inputs, on every second tick: 30 times a second.
const SEND_INTERVAL_TICKS: Tick = 2;

/// How far back each side remembers the world, which is 1.5 s. An older input is applied to the oldest frame.
const HISTORY_TICKS: Tick = 90;
