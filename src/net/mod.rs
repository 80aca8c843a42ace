//! Servers, clients and replays. Neither side has a socket or a clock inside: packets and the time are handed in.
//!
//! A client draws the sea, the ships and everyone else at one delayed tick. Each of its orders is named by that tick,
//! and the server carries it out in the world as it was then. So both compute the same step.

#[cfg(test)]
mod abuse;
mod archive;
mod client;
mod extension;
mod feed;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod history;
mod inbox;
mod level;
mod link;
mod quic;
mod replay;
mod server;
mod signature;
mod simulation;
mod soak;
mod tides;
mod turn;
mod udp;
mod wire;

pub use client::{Autopilot, Client, ClientEvent, ClientSettings, LinkReport, Role, View};
pub use extension::{Carrier, Extension, Mover, Thing, Wire};
pub use level::Level;
pub use link::{Conditions, Link};
pub use quic::{Identity, JoinCode, Packet, Peer, Traffic};
pub use replay::{Recorder, Replay};
pub use server::{Rewound, Server, ServerEvent, ServerSettings};
pub use simulation::Simulation;
#[doc(hidden)]
pub use soak::{Agreement, Soak, SoakReport};
pub use udp::Socket;

/// Counts sixtieths of a second from the start of a game.
type Tick = u32;
const TICK_S: f64 = 1.0 / 60.0;
/// Between snapshots, and between packets of orders.
const INTERVAL: Tick = 2;
