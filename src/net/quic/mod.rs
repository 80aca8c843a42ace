//! The transport: datagrams for snapshots and orders, and one stream of messages for what must arrive.

mod config;
mod connection;
mod identity;

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

pub(super) use connection::Connection;
pub(super) use identity::digest;
pub use identity::{Identity, JoinCode};
use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent, EndpointConfig, Incoming, Transmit};

use crate::{Error, Result};

/// Answers to strangers are dropped while this many packets wait to be sent.
const MOST_WAITING: usize = 1024;
/// A longer packet is ignored. This is Ethernet's MTU.
pub(super) const MOST_PACKET_BYTES: usize = 1500;

/// One UDP datagram to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// Where to.
    pub to: SocketAddr,
    /// Which of this machine's addresses it must leave from, if the peer was [told](Peer::handle_packet_to).
    pub from_ip: Option<IpAddr>,
    /// At most 1,200.
    pub bytes: Vec<u8>,
}

/// How much has gone each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// From the server.
    pub down_bytes: u64,
    /// To it.
    pub up_bytes: u64,
}

impl Traffic {
    /// What has gone since an earlier count.
    #[must_use]
    pub fn since(self, earlier: Self) -> Self {
        Self {
            down_bytes: self.down_bytes.saturating_sub(earlier.down_bytes),
            up_bytes: self.up_bytes.saturating_sub(earlier.up_bytes),
        }
    }
}

/// A server or a client, to whatever carries its packets: a [`Socket`](super::Socket), a [`Link`](super::Link) or a
/// relay. An address is only a name, which a relay may make up.
pub trait Peer {
    /// Takes a packet that has come.
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]);

    /// As [`handle_packet`](Self::handle_packet), with the address of this machine that it was sent to. A server that
    /// listens at several must answer from that one, or its client will not know the answer.
    fn handle_packet_to(&mut self, now: Instant, from: SocketAddr, _to_ip: Option<IpAddr>, bytes: &[u8]) {
        self.handle_packet(now, from, bytes);
    }

    /// Gives the next one to send.
    fn poll_packet(&mut self) -> Option<Packet>;
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("encryption could not be set up ({error}); try a new key"))
}

#[expect(clippy::large_enum_variant, reason = "it is never stored, and the large one is the usual one")]
pub(super) enum Arrival {
    For(ConnectionHandle, ConnectionEvent),
    /// From an address that has shown that it can hear us.
    Stranger(Box<Incoming>),
}

pub(super) struct Endpoint {
    quic: quinn_proto::Endpoint,
    pub outbox: VecDeque<Packet>,
    pub bytes_in: u64,
    pub bytes_out: u64,
    buffer: Vec<u8>,
}

impl Endpoint {
    /// A seed fixes which packets QUIC sends, for a simulation. It must not be used on a real network.
    pub fn new(identity: Option<&Identity>, seed: Option<u64>) -> Result<Self> {
        let (server, mut config) = (identity.map(config::server).transpose()?.map(Arc::new), EndpointConfig::default());
        config.rng_seed(seed.map(|it| digest(&it.to_le_bytes())));
        Ok(Self {
            quic: quinn_proto::Endpoint::new(config.into(), server, false, None),
            outbox: VecDeque::new(),
            bytes_in: 0,
            bytes_out: 0,
            buffer: Vec::new(),
        })
    }

    pub fn connect(&mut self, now: Instant, server: SocketAddr, fingerprint: [u8; 32]) -> Result<Connection> {
        let connected = self.quic.connect(now, config::client(fingerprint)?, server, "deepswell");
        let unusable = |error| {
            Error::Invalid(format!("cannot connect to {server} ({error}); give an address that reaches the server"))
        };
        connected.map(|it| Connection::new(it, now)).map_err(unusable)
    }

    fn post(&mut self, Transmit { destination, size, src_ip, .. }: Transmit) {
        self.bytes_out += size as u64;
        self.outbox.push_back(Packet { to: destination, from_ip: src_ip, bytes: self.buffer[..size].to_vec() });
        self.buffer.clear();
    }

    fn answer(&mut self, transmit: Option<Transmit>) {
        transmit.filter(|_| self.outbox.len() < MOST_WAITING).into_iter().for_each(|it| self.post(it));
        self.buffer.clear();
    }

    /// A stranger must first echo a token, so a forged address costs no memory and no signature.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, to_ip: Option<IpAddr>, bytes: &[u8]) -> Option<Arrival> {
        self.bytes_in += bytes.len() as u64;
        let bytes = Some(bytes).filter(|bytes| bytes.len() <= MOST_PACKET_BYTES)?;
        let transmit = match self.quic.handle(now, from, to_ip, None, bytes.into(), &mut self.buffer)? {
            DatagramEvent::ConnectionEvent(handle, event) => return Some(Arrival::For(handle, event)),
            DatagramEvent::NewConnection(it) if it.remote_address_validated() => {
                return Some(Arrival::Stranger(it.into()));
            }
            DatagramEvent::NewConnection(it) => {
                self.quic.retry(it, &mut self.buffer).map_err(|it| self.quic.ignore(it.into_incoming())).ok()
            }
            DatagramEvent::Response(transmit) => Some(transmit),
        };
        self.answer(transmit);
        None
    }

    pub fn accept(&mut self, now: Instant, incoming: Incoming) -> Option<Connection> {
        let accepted = self.quic.accept(incoming, now, &mut self.buffer, None);
        accepted.map_err(|error| self.answer(error.response)).ok().map(|it| Connection::new(it, now))
    }

    /// It will try again.
    pub fn ignore(&mut self, incoming: Incoming) {
        self.quic.ignore(incoming);
    }
}
