//! One connection: its datagrams, and its stream cut into messages.

use std::time::Instant;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use quinn_proto::{ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Event, StreamId};

use super::Endpoint;
use crate::text::tidy;

/// A peer that leaves this much (bytes) unread is dropped.
const MOST_UNSENT: usize = 1_000_000;

pub(in crate::net) struct Connection {
    pub handle: ConnectionHandle,
    pub quic: quinn_proto::Connection,
    /// Why it is over.
    pub ending: Option<String>,
    /// When a datagram or a message last came.
    pub heard: Instant,
    stream: Option<StreamId>,
    unsent: BytesMut,
    unread: BytesMut,
}

impl Connection {
    pub(super) fn new((handle, quic): (ConnectionHandle, quinn_proto::Connection), now: Instant) -> Self {
        Self { handle, quic, ending: None, heard: now, stream: None, unsent: BytesMut::new(), unread: BytesMut::new() }
    }

    pub fn hear(&mut self, event: ConnectionEvent) {
        self.quic.handle_event(event);
    }

    /// Runs its timers, and takes up its stream when there is one.
    pub fn work(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if self.quic.poll_timeout().is_some_and(|it| it <= now) {
            self.quic.handle_timeout(now);
        }
        while let Some(event) = self.quic.poll_endpoint_events() {
            endpoint.quic.handle_event(self.handle, event).into_iter().for_each(|it| self.quic.handle_event(it));
        }
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected if self.quic.side().is_client() => self.stream = self.quic.streams().open(Dir::Bi),
                Event::Stream(_) if self.stream.is_none() => self.stream = self.quic.streams().accept(Dir::Bi),
                Event::ConnectionLost { reason } => _ = self.ending.get_or_insert_with(|| explain(&reason)),
                _ => {}
            }
        }
    }

    /// Sends all that is waiting, with any acknowledgements in the same packets.
    pub fn flush(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if let Some(stream) = self.stream.filter(|_| !self.unsent.is_empty()) {
            self.unsent.advance(self.quic.send_stream(stream).write(&self.unsent).unwrap_or(0));
        }
        if self.unsent.len() > MOST_UNSENT {
            self.close(now, "messages were not being read");
        }
        while let Some(transmit) = self.quic.poll_transmit(now, 1, &mut endpoint.buffer) {
            endpoint.post(transmit);
        }
    }

    /// If it cannot go at once, it takes the place of older ones.
    pub fn send_datagram(&mut self, bytes: Vec<u8>) {
        _ = self.quic.datagrams().send(bytes.into(), true);
    }

    pub fn next_datagram(&mut self, now: Instant) -> Option<Bytes> {
        self.quic.datagrams().recv().inspect(|_| self.heard = now)
    }

    pub fn send_message(&mut self, bytes: &[u8]) {
        if self.ending.is_none() && self.unsent.len() <= MOST_UNSENT {
            self.unsent.put_u32_le(bytes.len() as u32);
            self.unsent.put_slice(bytes);
        }
    }

    /// One that says that it is longer than `most` bytes ends the connection.
    pub fn next_message(&mut self, now: Instant, most: usize) -> Option<Bytes> {
        loop {
            let length = self.unread.first_chunk().map(|&it| u32::from_le_bytes(it) as usize);
            if length.is_some_and(|it| it > most) {
                self.close(now, "a message was too long");
            }
            if let Some(length) = length.filter(|&it| self.ending.is_none() && self.unread.len() >= 4 + it) {
                self.heard = now;
                return Some(self.unread.split_to(4 + length).split_off(4).freeze());
            }
            let mut stream = self.quic.recv_stream(self.stream.filter(|_| self.ending.is_none())?);
            let mut chunks = stream.read(true).ok()?;
            let chunk = chunks.next(16_384);
            _ = chunks.finalize();
            self.unread.put(chunk.ok()??.bytes);
        }
    }

    /// The other side is told why.
    pub fn close(&mut self, now: Instant, reason: &str) {
        if self.ending.is_none() {
            self.quic.close(now, 0_u32.into(), tidy(reason, 200).into());
            (self.ending, self.unsent) = (Some(reason.to_owned()), BytesMut::new());
        }
    }
}

fn explain(error: &ConnectionError) -> String {
    let text = match error {
        ConnectionError::ApplicationClosed(close) => String::from_utf8_lossy(&close.reason).into_owned(),
        ConnectionError::TimedOut => "there was no answer for 12 s".to_owned(),
        other => other.to_string(),
    };
    tidy(&text, 200)
}
