//! The server's side of each connection: accepting it, reading what it sends, and limiting what it can cost.

use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{ConnectionEvent, Incoming};

use super::login::SeatToken;
use super::remote_player::RemotePlayer;
use super::{Server, ServerEvent};
use crate::Result;
use crate::game::{Applicant, PlayerId, ThingId};
use crate::net::protocol::{ClientMessage, MAX_MESSAGE_BYTES};
use crate::net::{Extension, TICK_S};
use crate::netcode::close_message;
use crate::netcode::replication::unpack;
use crate::netcode::transport::{ClientLimits, Connection, HELLO_TIMEOUT};

/// A connection has this long to be admitted and to load the level.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(60);
/// One of the game's own messages, or a hello, with room for its other fields.
const MAX_CLIENT_MESSAGE_BYTES: usize = MAX_MESSAGE_BYTES + 104;

/// How far a connection has got. The stages come in this order.
pub(super) enum LoginStage<E: Extension> {
    AwaitingHello,
    /// The rules are deciding whether to admit the player.
    PreLogin {
        applicant: Applicant,
        token: SeatToken,
    },
    /// The client has been welcomed, and is loading the level.
    Loading {
        name: String,
        token: SeatToken,
    },
    Playing(Box<RemotePlayer<E>>),
    Disconnected,
}

pub(super) struct ClientConnection<E: Extension> {
    pub connection: Connection,
    pub stage: LoginStage<E>,
    pub accepted_at: Instant,
    limits: ClientLimits,
}

impl<E: Extension> ClientConnection<E> {
    pub fn player(&self) -> Option<&RemotePlayer<E>> {
        match &self.stage {
            LoginStage::Playing(player) => Some(player),
            _ => None,
        }
    }

    pub fn player_mut(&mut self) -> Option<&mut RemotePlayer<E>> {
        match &mut self.stage {
            LoginStage::Playing(player) => Some(player),
            _ => None,
        }
    }

    pub fn handle_packet(&mut self, event: ConnectionEvent) {
        self.limits.handle_packet(&mut self.connection, event);
    }

    fn next_message(&mut self, now: Instant) -> Option<Bytes> {
        self.limits.next_message(now, &mut self.connection, MAX_CLIENT_MESSAGE_BYTES)
    }

    fn is_login_overdue(&self, now: Instant) -> bool {
        match self.stage {
            LoginStage::Playing(_) => false,
            LoginStage::AwaitingHello => now > self.accepted_at + HELLO_TIMEOUT,
            _ => now > self.accepted_at + LOGIN_TIMEOUT,
        }
    }
}

impl<E: Extension> Server<E> {
    pub(super) fn accept_connection(&mut self, now: Instant, incoming: Incoming) {
        let pending =
            self.connections.values().filter(|client| client.player().is_none()).map(|client| &client.connection);
        if let Some(connection) = self.handshake_limit.accept(now, &mut self.endpoint, incoming, pending) {
            let client = ClientConnection {
                connection,
                stage: LoginStage::AwaitingHello,
                accepted_at: now,
                limits: ClientLimits::default(),
            };
            self.connections.insert(client.connection.id(), client);
        }
    }

    /// Reads what every connection has sent, moves logins on, and removes the connections that have ended.
    pub(super) fn update_connections(&mut self, now: Instant) -> Result<()> {
        self.handshake_limit.refill(TICK_S);
        let tick = self.current_tick();
        let mut next_id = 0;
        while let Some((&id, client)) = self.connections.range_mut(next_id..).next() {
            next_id = id + 1;
            client.limits.refill(TICK_S);
            client.connection.update(now, &mut self.endpoint);
            while let Some(datagram) = client.connection.next_datagram(now) {
                if let Some(player) = client.player_mut() {
                    player.receive_inputs(&datagram, tick);
                }
            }
            let first_message = client.next_message(now);
            let is_just_playing =
                first_message.is_none() && client.player().is_some() && !client.connection.is_closed();
            if is_just_playing {
                continue;
            }

            // Anything else needs the whole server, so the connection is taken out of it meanwhile.
            let Some(mut client) = self.connections.remove(&id) else { continue };
            self.handle_messages(now, &mut client, first_message)?;
            self.run_pre_login(now, &mut client)?;
            if client.is_login_overdue(now) {
                client.connection.close(now, close_message::LOGIN_TIMED_OUT);
            }
            if let Some(closed) = client.connection.closed() {
                let reason = closed.message.clone();
                self.log_out(&mut client, reason);
            }
            if !client.connection.is_drained() {
                self.connections.insert(id, client);
            }
        }
        Ok(())
    }

    fn handle_messages(&mut self, now: Instant, client: &mut ClientConnection<E>, first: Option<Bytes>) -> Result<()> {
        let mut next = first;
        while let Some(message) = next {
            self.handle_message(now, client, &message)?;
            next = client.next_message(now);
        }
        Ok(())
    }

    fn handle_message(&mut self, now: Instant, client: &mut ClientConnection<E>, message: &[u8]) -> Result<()> {
        match (&client.stage, unpack(message)) {
            (LoginStage::AwaitingHello, _) => self.handle_hello(now, client, message),
            (LoginStage::Loading { name, token }, Some(ClientMessage::Ready)) => {
                let (name, token) = (name.clone(), *token);
                self.log_in(now, client, &name, token)?;
            }
            (LoginStage::Playing(player), Some(ClientMessage::Custom { thing, bytes })) => {
                self.handle_custom_message(player.id, thing.map(ThingId), &bytes);
            }
            _ => client.connection.close(now, close_message::BAD_MESSAGE),
        }
        Ok(())
    }

    /// A message to a thing that the sender does not own is dropped. The thing may just have changed hands.
    fn handle_custom_message(&mut self, sender: PlayerId, thing: Option<ThingId>, bytes: &[u8]) {
        let is_owned = |id| self.thing(id).is_some_and(|thing| thing.owner == Some(sender));
        if thing.is_none_or(is_owned)
            && let Some(message) = unpack(bytes)
        {
            self.events.push(ServerEvent::Message(sender, thing, message));
        }
    }
}
