//! The pirate game's multiplayer: an authoritative [`Server`], predicting [`Client`]s, and replays. It is built on the
//! transport and the snapshots of [`netcode`](crate::netcode), which is where a game of another kind starts.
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

// These describe the pirate game to both sides.
mod extension;
mod history;
mod interpolation;
mod level;
mod player_step;
mod protocol;

// These put the parts together.
mod client;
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
pub use replay::{Recorder, Replay};
use server::AppliedInput;
pub use server::{Rewound, Server, ServerEvent, ServerSettings};
pub use simulation::Simulation;
pub use soak::{Agreement, Soak, SoakReport};

use crate::netcode::Tick;
pub use crate::netcode::{Conditions, DisconnectReason, Identity, JoinCode, Link, Packet, Peer, Socket, Traffic};

const TICKS_PER_S: f64 = 60.0;
const TICK_S: f64 = 1.0 / TICKS_PER_S;

/// The server sends a snapshot, and a client sends its inputs, on every second tick: 30 times a second.
const SEND_INTERVAL_TICKS: Tick = 2;

/// How far back each side remembers the world, which is 1.5 s. An older input is applied to the oldest frame.
const HISTORY_TICKS: Tick = 90;
