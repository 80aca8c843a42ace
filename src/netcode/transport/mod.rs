//! The transport: encrypted connections over QUIC (RFC 9000), using quinn-proto's sans-I/O state machines.
//!
//! A [`Connection`] has two channels. Unreliable datagrams (RFC 9221) carry snapshots and inputs, which are worthless
//! once they are late. One reliable, ordered stream carries the messages that must arrive. Only [`Socket`] touches the
//! operating system, and nothing here knows what game is being played.

mod config;
mod connection;
mod endpoint;
mod identity;
mod join_code;
mod limits;
mod link;
mod pacing;
mod pinning;
mod probe;
mod socket;
mod token_bucket;
pub(crate) mod virtual_network;

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

pub(crate) use connection::{CloseCause, Connection, ConnectionId, MESSAGE_TOO_LONG, MESSAGES_UNREAD};
pub(crate) use endpoint::{Arrival, Endpoint};
pub use identity::Identity;
pub use join_code::JoinCode;
pub(crate) use limits::{ClientLimits, HELLO_TIMEOUT, HandshakeLimit};
pub use link::{Conditions, Link};
pub(crate) use probe::PROBE_CLOSE_MESSAGE;
pub use socket::Socket;
pub(crate) use token_bucket::TokenBucket;

/// A longer packet is ignored. This is Ethernet's MTU.
const MAX_PACKET_BYTES: usize = 1500;

/// What IPv4 and UDP add to each packet.
pub(crate) const HEADER_BYTES: u64 = 28;

/// A SHA-256 hash.
pub(crate) type Digest = [u8; 32];

pub(crate) fn sha256(bytes: &[u8]) -> Digest {
    let mut digest = [0; 32];
    digest.copy_from_slice(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref());
    digest
}

/// One UDP datagram for the host to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "datagram", alias = "transmit")]
pub struct Packet {
    /// The destination.
    pub to: SocketAddr,
    /// The local address that the packet must leave from, if the peer was [told](Peer::handle_packet_to) of one.
    pub from_ip: Option<IpAddr>,
    /// The UDP payload, of at most 1,200 bytes.
    pub bytes: Vec<u8>,
}

/// Counts of the bytes that have been sent in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "bandwidth")]
pub struct Traffic {
    /// Bytes from the server to clients.
    pub down_bytes: u64,
    /// Bytes from clients to the server.
    pub up_bytes: u64,
}

impl Traffic {
    /// The bytes that have been sent since an earlier count.
    #[must_use]
    pub fn since(self, earlier: Self) -> Self {
        Self {
            down_bytes: self.down_bytes.saturating_sub(earlier.down_bytes),
            up_bytes: self.up_bytes.saturating_sub(earlier.up_bytes),
        }
    }
}

/// A sans-I/O network endpoint, which takes packets in and gives packets out. Servers and clients are both peers.
///
/// A [`Socket`], a [`Link`] or your own relay carries the packets. A peer treats an address only as a name, so a relay
/// may make addresses up.
#[doc(alias = "endpoint")]
pub trait Peer {
    /// Takes a packet that has arrived.
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]);

    /// Takes a packet that has arrived, with the local address that it was sent to.
    ///
    /// A server that listens on several addresses must answer from the one that the client used. Otherwise the client
    /// does not recognise the answer.
    fn handle_packet_to(&mut self, now: Instant, from: SocketAddr, _to_ip: Option<IpAddr>, bytes: &[u8]) {
        self.handle_packet(now, from, bytes);
    }

    /// Gives the next packet to send.
    fn poll_packet(&mut self) -> Option<Packet>;
}
