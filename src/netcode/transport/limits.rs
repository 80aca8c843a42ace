//! What a server lets new connections and each client cost it.

use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{ConnectionEvent, Incoming};

use super::{Connection, Endpoint, TokenBucket};
use crate::netcode::close_message;

/// A connection has this long to say hello.
pub(crate) const HELLO_TIMEOUT: Duration = Duration::from_secs(20);
/// The limits on connections that are not yet playing.
const MAX_PENDING: usize = 128;
const MAX_PENDING_PER_ADDRESS: usize = 8;

/// The limit on new connections, over the whole server. Each costs a signature.
pub(crate) struct HandshakeLimit(TokenBucket);

impl Default for HandshakeLimit {
    fn default() -> Self {
        Self(TokenBucket::new(60.0, 60.0))
    }
}

impl HandshakeLimit {
    pub fn refill(&mut self, tick_s: f64) {
        self.0.refill(tick_s);
    }

    /// Accepts a connection if there is room beside those that are not yet playing.
    pub fn accept<'a>(
        &mut self,
        now: Instant,
        endpoint: &mut Endpoint,
        incoming: Incoming,
        pending: impl Iterator<Item = &'a Connection> + Clone,
    ) -> Option<Connection> {
        let ip = incoming.remote_address().ip();
        let from_this_address = pending.clone().filter(|connection| connection.remote_address().ip() == ip);
        let has_room =
            self.0.has_token() && pending.count() < MAX_PENDING && from_this_address.count() < MAX_PENDING_PER_ADDRESS;
        if !has_room {
            endpoint.ignore(incoming);
            return None;
        }
        self.0.spend(1.0);
        endpoint.accept(now, incoming)
    }
}

/// The limits on one client. Further packets are ignored, and further messages end the connection.
pub(crate) struct ClientLimits {
    packets: TokenBucket,
    messages: TokenBucket,
}

impl Default for ClientLimits {
    fn default() -> Self {
        Self { packets: TokenBucket::new(200.0, 400.0), messages: TokenBucket::new(30.0, 100.0) }
    }
}

impl ClientLimits {
    pub fn refill(&mut self, tick_s: f64) {
        self.packets.refill(tick_s);
        self.messages.refill(tick_s);
    }

    pub fn handle_packet(&mut self, connection: &mut Connection, event: ConnectionEvent) {
        if self.packets.has_token() {
            self.packets.spend(1.0);
            connection.handle_event(event);
        }
    }

    pub fn next_message(&mut self, now: Instant, connection: &mut Connection, max_bytes: usize) -> Option<Bytes> {
        let message = connection.next_message(now, max_bytes)?;
        self.messages.spend(1.0);
        if !self.messages.has_token() {
            connection.close(now, close_message::TOO_MANY_MESSAGES);
            return None;
        }
        Some(message)
    }
}
