//! A QUIC endpoint: it routes incoming packets to connections, and collects their outgoing packets.
//!
//! A new client must first echo a token, by QUIC's Retry (RFC 9000, section 8.1). That proves that it can receive at
//! its address, so a packet with a forged address costs the server no memory and no signature.

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{ConnectionEvent, DatagramEvent, EndpointConfig, Incoming, Transmit};

use super::config::{SERVER_NAME, client_config, server_config};
use super::{Connection, ConnectionId, Digest, Identity, MAX_PACKET_BYTES, Packet, sha256};
use crate::{Error, ErrorKind, Result};

/// Replies to addresses that have no connection are dropped while this many packets wait to be sent.
const MAX_OUTBOX_FOR_REPLIES: usize = 1024;

/// A received packet that the endpoint's owner must deal with.
#[expect(clippy::large_enum_variant, reason = "it is never stored, and the large variant is the usual one")]
pub(crate) enum Arrival {
    /// A packet for an existing connection.
    Existing(ConnectionId, ConnectionEvent),
    /// A request for a new connection, from a validated address. It must be accepted or ignored.
    New(Box<Incoming>),
}

pub(crate) struct Endpoint {
    pub(super) quic: quinn_proto::Endpoint,
    /// QUIC writes each outgoing packet here, and [`Self::queue_packet`] moves it to the outbox.
    pub(super) packet_buffer: Vec<u8>,
    outbox: VecDeque<Packet>,
    pub received_bytes: u64,
    pub sent_bytes: u64,
}

impl Endpoint {
    /// An endpoint with an identity is a server's, and accepts connections.
    ///
    /// A seed fixes QUIC's random choices, so that a simulation repeats. It must never be used on a real network.
    pub fn new(identity: Option<&Identity>, seed: Option<u64>) -> Result<Self> {
        let server = identity.map(server_config).transpose()?.map(Arc::new);
        let mut config = EndpointConfig::default();
        config.rng_seed(seed.map(|seed| sha256(&seed.to_le_bytes())));
        let allow_mtu_discovery = false;
        Ok(Self {
            quic: quinn_proto::Endpoint::new(config.into(), server, allow_mtu_discovery, None),
            packet_buffer: Vec::new(),
            outbox: VecDeque::new(),
            received_bytes: 0,
            sent_bytes: 0,
        })
    }

    /// Starts a handshake with the server whose certificate has this fingerprint.
    pub fn connect(&mut self, now: Instant, server: SocketAddr, fingerprint: Digest) -> Result<Connection> {
        match self.quic.connect(now, client_config(fingerprint)?, server, SERVER_NAME) {
            Ok((handle, quic)) => Ok(Connection::new(handle, quic, now)),
            Err(error) => Err(Error::new(
                ErrorKind::Network,
                format!("cannot connect to {server} ({error}); give an address that reaches the server"),
            )),
        }
    }

    /// Takes a packet from the network. Gives `None` if the endpoint has dropped it or answered it by itself.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, to_ip: Option<IpAddr>, bytes: &[u8]) -> Option<Arrival> {
        self.received_bytes += bytes.len() as u64;
        if bytes.len() > MAX_PACKET_BYTES {
            return None;
        }
        let reply = match self.quic.handle(now, from, to_ip, None, bytes.into(), &mut self.packet_buffer)? {
            DatagramEvent::ConnectionEvent(handle, event) => return Some(Arrival::Existing(handle.0, event)),
            DatagramEvent::NewConnection(incoming) if incoming.remote_address_validated() => {
                return Some(Arrival::New(Box::new(incoming)));
            }
            DatagramEvent::NewConnection(incoming) => self.ask_for_retry(incoming),
            DatagramEvent::Response(reply) => Some(reply),
        };
        self.queue_stateless_reply(reply);
        None
    }

    /// Makes the Retry packet, whose token the client must echo.
    fn ask_for_retry(&mut self, incoming: Incoming) -> Option<Transmit> {
        match self.quic.retry(incoming, &mut self.packet_buffer) {
            Ok(retry) => Some(retry),
            Err(error) => {
                self.quic.ignore(error.into_incoming());
                None
            }
        }
    }

    pub fn accept(&mut self, now: Instant, incoming: Incoming) -> Option<Connection> {
        match self.quic.accept(incoming, now, &mut self.packet_buffer, None) {
            Ok((handle, quic)) => Some(Connection::new(handle, quic, now)),
            Err(error) => {
                self.queue_stateless_reply(error.response);
                None
            }
        }
    }

    /// Drops a request without an answer. The client takes it for a lost packet, and tries again.
    pub fn ignore(&mut self, incoming: Incoming) {
        self.quic.ignore(incoming);
    }

    /// Takes the next packet for the host to send.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.outbox.pop_front()
    }

    /// Moves the packet that QUIC has just written into the outbox.
    pub(super) fn queue_packet(&mut self, transmit: &Transmit) {
        let bytes = self.packet_buffer[..transmit.size].to_vec();
        self.sent_bytes += transmit.size as u64;
        self.outbox.push_back(Packet { to: transmit.destination, from_ip: transmit.src_ip, bytes });
        self.packet_buffer.clear();
    }

    /// Queues a reply to an address that has no connection, unless a flood has already filled the outbox.
    fn queue_stateless_reply(&mut self, reply: Option<Transmit>) {
        match reply {
            Some(reply) if self.outbox.len() < MAX_OUTBOX_FOR_REPLIES => self.queue_packet(&reply),
            _ => self.packet_buffer.clear(),
        }
    }
}
