//! One QUIC connection, with its two channels: unreliable datagrams, and reliable messages.
//!
//! A QUIC stream is a plain run of bytes, so each message is framed by its length, as four little-endian bytes.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::{Buf, BufMut, Bytes, BytesMut};
use quinn_proto::{ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Event, StreamId};

use super::Endpoint;
use super::config::IDLE_TIMEOUT_S;
use super::pinning::WRONG_CERTIFICATE;
use crate::error::tidy;

pub(crate) const MESSAGE_TOO_LONG: &str = "a message was too long";
pub(crate) const MESSAGES_UNREAD: &str = "messages were not being read";

/// A peer that leaves this much unread is dropped, so that it cannot fill our memory.
const MAX_UNSENT_BYTES: usize = 1_000_000;
const LENGTH_PREFIX_BYTES: usize = size_of::<u32>();
const READ_CHUNK_BYTES: usize = 16_384;
/// A close message is shown and logged, so it is cut to this length and loses its control characters.
const MAX_CLOSE_MESSAGE_CHARS: usize = 200;

/// Tells an endpoint's connections apart. An id may be used again once its connection is drained.
pub(crate) type ConnectionId = usize;

/// How a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CloseCause {
    /// This side closed it.
    Local,
    /// The other side closed it, and sent a message that says why.
    Remote,
    TimedOut,
    /// The server's certificate was not the pinned one.
    WrongCertificate,
    /// QUIC itself failed in some other way.
    Transport,
}

pub(crate) struct Closed {
    pub cause: CloseCause,
    /// The reason, in words for a person.
    pub message: String,
}

pub(crate) struct Connection {
    handle: ConnectionHandle,
    quic: quinn_proto::Connection,
    closed: Option<Closed>,
    last_received: Instant,
    /// The stream of messages, once the handshake has made it possible.
    stream: Option<StreamId>,
    /// Framed messages that the stream has had no room for yet.
    unsent: BytesMut,
    /// Bytes from the stream that have not yet been given out as a message.
    unread: BytesMut,
}

impl Connection {
    pub(super) fn new(handle: ConnectionHandle, quic: quinn_proto::Connection, now: Instant) -> Self {
        Self {
            handle,
            quic,
            closed: None,
            last_received: now,
            stream: None,
            unsent: BytesMut::new(),
            unread: BytesMut::new(),
        }
    }

    pub fn id(&self) -> ConnectionId {
        self.handle.0
    }

    pub fn remote_address(&self) -> SocketAddr {
        self.quic.remote_address()
    }

    /// QUIC's smoothed estimate of the round trip.
    pub fn round_trip(&self) -> Duration {
        self.quic.rtt()
    }

    /// When a datagram or a message last arrived. QUIC's own keep-alives do not count.
    pub fn last_received(&self) -> Instant {
        self.last_received
    }

    pub fn is_handshaking(&self) -> bool {
        self.quic.is_handshaking()
    }

    /// Why the connection has ended, if it has.
    pub fn closed(&self) -> Option<&Closed> {
        self.closed.as_ref()
    }

    pub fn is_closed(&self) -> bool {
        self.closed.is_some()
    }

    /// Whether a closed connection has waited out its last packets, and can be forgotten.
    pub fn is_drained(&self) -> bool {
        self.quic.is_drained()
    }

    /// Takes a packet that the endpoint has routed to this connection.
    pub fn handle_event(&mut self, event: ConnectionEvent) {
        self.quic.handle_event(event);
    }

    /// Runs QUIC's timers, opens or accepts the stream, and notices if the connection has been lost.
    pub fn update(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if self.quic.poll_timeout().is_some_and(|deadline| deadline <= now) {
            self.quic.handle_timeout(now);
        }
        while let Some(event) = self.quic.poll_endpoint_events() {
            if let Some(reply) = endpoint.quic.handle_event(self.handle, event) {
                self.quic.handle_event(reply);
            }
        }
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected if self.quic.side().is_client() => self.stream = self.quic.streams().open(Dir::Bi),
                Event::Stream(_) if self.stream.is_none() => self.stream = self.quic.streams().accept(Dir::Bi),
                Event::ConnectionLost { reason } if !self.is_closed() => self.closed = Some(Closed::from(&reason)),
                _ => {}
            }
        }
    }

    /// Turns everything that is waiting into packets in the endpoint's outbox. Acknowledgements share those packets.
    pub fn flush(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if let Some(stream) = self.stream
            && !self.unsent.is_empty()
        {
            let written_bytes = self.quic.send_stream(stream).write(&self.unsent).unwrap_or(0);
            self.unsent.advance(written_bytes);
        }
        if self.unsent.len() > MAX_UNSENT_BYTES {
            self.close(now, MESSAGES_UNREAD);
        }
        while let Some(transmit) = self.quic.poll_transmit(now, 1, &mut endpoint.packet_buffer) {
            endpoint.queue_packet(&transmit);
        }
    }

    /// Queues an unreliable datagram. If the queue is full, the oldest datagrams make room for it.
    pub fn send_datagram(&mut self, bytes: Vec<u8>) {
        let drop_oldest = true;
        _ = self.quic.datagrams().send(bytes.into(), drop_oldest);
    }

    pub fn next_datagram(&mut self, now: Instant) -> Option<Bytes> {
        let datagram = self.quic.datagrams().recv()?;
        self.last_received = now;
        Some(datagram)
    }

    /// Queues a reliable message.
    pub fn send_message(&mut self, bytes: &[u8]) {
        if !self.is_closed() && self.unsent.len() <= MAX_UNSENT_BYTES {
            self.unsent.put_u32_le(bytes.len() as u32);
            self.unsent.put_slice(bytes);
        }
    }

    /// The bytes of queued messages that the stream has had no room for yet.
    pub fn unsent_bytes(&self) -> usize {
        self.unsent.len()
    }

    /// Gives the next whole message. A message that claims to be longer than `max_bytes` closes the connection.
    pub fn next_message(&mut self, now: Instant, max_bytes: usize) -> Option<Bytes> {
        while !self.is_closed() {
            match self.next_message_length() {
                Some(length) if length > max_bytes => self.close(now, MESSAGE_TOO_LONG),
                Some(length) if self.unread.len() >= LENGTH_PREFIX_BYTES + length => {
                    self.last_received = now;
                    self.unread.advance(LENGTH_PREFIX_BYTES);
                    return Some(self.unread.split_to(length).freeze());
                }
                _ => {
                    let chunk = self.read_stream()?;
                    self.unread.put(chunk);
                }
            }
        }
        None
    }

    fn next_message_length(&self) -> Option<usize> {
        let prefix = self.unread.first_chunk::<LENGTH_PREFIX_BYTES>()?;
        Some(u32::from_le_bytes(*prefix) as usize)
    }

    /// Takes the next bytes that have arrived on the stream, if there are any.
    fn read_stream(&mut self) -> Option<Bytes> {
        let mut stream = self.quic.recv_stream(self.stream?);
        let in_order = true;
        let mut chunks = stream.read(in_order).ok()?;
        let chunk = chunks.next(READ_CHUNK_BYTES);
        _ = chunks.finalize();
        Some(chunk.ok().flatten()?.bytes)
    }

    /// Ends the connection, and sends the message to the other side. Only the first close counts.
    pub fn close(&mut self, now: Instant, message: &str) {
        if self.is_closed() {
            return;
        }
        let error_code = 0_u32;
        self.quic.close(now, error_code.into(), tidy(message, MAX_CLOSE_MESSAGE_CHARS).into());
        self.closed = Some(Closed { cause: CloseCause::Local, message: message.to_owned() });
        self.unsent = BytesMut::new();
    }
}

impl From<&ConnectionError> for Closed {
    fn from(error: &ConnectionError) -> Self {
        let (cause, message) = match error {
            ConnectionError::ApplicationClosed(close) => {
                (CloseCause::Remote, String::from_utf8_lossy(&close.reason).into_owned())
            }
            ConnectionError::TimedOut => (CloseCause::TimedOut, format!("there was no answer for {IDLE_TIMEOUT_S} s")),
            // quinn passes on a verifier's error only as text.
            ConnectionError::TransportError(failure) if failure.reason.contains(WRONG_CERTIFICATE) => {
                (CloseCause::WrongCertificate, error.to_string())
            }
            _ => (CloseCause::Transport, error.to_string()),
        };
        Self { cause, message: tidy(&message, MAX_CLOSE_MESSAGE_CHARS) }
    }
}
