//! The server's side of each connection: the login, reading what the client sends, and the logout.

use std::time::{Duration, Instant};

use quinn_proto::Incoming;

use super::player::Player;
use super::{WorldServer, WorldServerEvent};
use crate::Result;
use crate::error::tidy;
use crate::netcode::protocol::{ClientMessage, ENVELOPE_BYTES, Hello, MAX_MESSAGE_BYTES, VERSION};
use crate::netcode::replication::unpack;
use crate::netcode::transport::{ClientLimits, Connection, Endpoint, HELLO_TIMEOUT, PROBE_CLOSE_MESSAGE, sha256};
use crate::netcode::{ClientId, GameState, PlayerInput, close_message};

/// A client has this long to fetch the world and to build it.
const LOADING_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_NAME_CHARACTERS: usize = 24;
const DEFAULT_NAME: &str = "Sailor";

pub(super) struct ClientConnection {
    pub connection: Connection,
    pub limits: ClientLimits,
    accepted_at: Instant,
    /// There is a player from the hello until the connection ends.
    pub player: Option<Player>,
    has_ended: bool,
}

impl ClientConnection {
    /// Sends what is waiting. Once a client is playing, that is saved up to share the packet of a snapshot.
    pub fn flush(&mut self, now: Instant, endpoint: &mut Endpoint, has_snapshot: bool) {
        let Some(player) = &mut self.player else { return self.connection.flush(now, endpoint) };
        if has_snapshot || !player.is_ready {
            player.flush(now, &mut self.connection, endpoint);
        }
    }

    fn is_login_overdue(&self, now: Instant) -> bool {
        match &self.player {
            Some(player) => !player.is_ready && now > self.accepted_at + LOADING_TIMEOUT,
            None => now > self.accepted_at + HELLO_TIMEOUT,
        }
    }
}

impl<G: GameState> WorldServer<G> {
    pub(super) fn accept_connection(&mut self, now: Instant, incoming: Incoming) {
        let pending =
            self.connections.values().filter(|client| client.player.is_none()).map(|client| &client.connection);
        if let Some(connection) = self.handshake_limit.accept(now, &mut self.endpoint, incoming, pending) {
            let limits = ClientLimits::default();
            let client = ClientConnection { connection, limits, accepted_at: now, player: None, has_ended: false };
            self.connections.insert(client.connection.id(), client);
        }
    }

    pub(super) fn update_connections(&mut self, now: Instant) -> Result<()> {
        self.handshake_limit.refill(self.world.tick_s());
        let mut next_id = 0;
        while let Some((&id, _)) = self.connections.range(next_id..).next() {
            next_id = id + 1;
            // A connection's messages need the whole server, so it is taken out meanwhile.
            let Some(mut client) = self.connections.remove(&id) else { continue };
            let outcome = self.update_connection(now, &mut client);
            if !client.connection.is_drained() {
                self.connections.insert(id, client);
            }
            outcome?;
        }
        Ok(())
    }

    fn update_connection(&mut self, now: Instant, client: &mut ClientConnection) -> Result<()> {
        client.limits.refill(self.world.tick_s());
        client.connection.update(now, &mut self.endpoint);
        while let Some(datagram) = client.connection.next_datagram(now) {
            if let Some(player) = &mut client.player {
                player.receive_inputs(&datagram);
            }
        }
        while let Some(message) =
            client.limits.next_message(now, &mut client.connection, MAX_MESSAGE_BYTES + ENVELOPE_BYTES)
        {
            if let Err(refusal) = self.handle_message(client, &message) {
                client.connection.close(now, refusal);
            }
        }
        if client.is_login_overdue(now) {
            client.connection.close(now, close_message::LOGIN_TIMED_OUT);
        }
        self.log_out_if_closed(client)
    }

    fn handle_message(&mut self, client: &mut ClientConnection, message: &[u8]) -> Result<(), &'static str> {
        let Some(player) = &mut client.player else {
            client.player = Some(self.log_in(message)?);
            return Ok(());
        };
        match unpack(message) {
            Some(ClientMessage::Ready) if !player.is_ready => {
                player.is_ready = true;
                self.events.push(WorldServerEvent::Joined(player.id, player.name.clone()));
            }
            Some(ClientMessage::Custom(bytes)) if player.is_ready => {
                let message = unpack(&bytes).ok_or(close_message::BAD_MESSAGE)?;
                self.events.push(WorldServerEvent::Message(player.id, message));
            }
            _ => return Err(close_message::BAD_MESSAGE),
        }
        Ok(())
    }

    fn log_in(&mut self, message: &[u8]) -> Result<Player, &'static str> {
        let hello = match unpack::<(u32, Hello)>(message) {
            Some((VERSION, hello)) if hello.game == G::NAME => hello,
            _ => return Err(close_message::OTHER_VERSION),
        };
        // Their hashes are compared, so the time taken says nothing of the password.
        let password = &self.settings.password;
        if !password.is_empty() && sha256(hello.password.as_bytes()) != sha256(password.as_bytes()) {
            return Err(close_message::WRONG_PASSWORD);
        }
        if self.players().count() >= self.settings.capacity {
            return Err(close_message::SERVER_FULL);
        }
        self.clients_so_far = self.clients_so_far.checked_add(1).ok_or(close_message::SERVER_FULL)?;
        let name = tidy(hello.name.trim(), MAX_NAME_CHARACTERS);
        let name = if name.trim().is_empty() { DEFAULT_NAME.to_owned() } else { name };
        let id = ClientId(self.clients_so_far);
        Ok(Player::new(id, name, self.snapshot_interval, self.world.tick_s(), self.settings.bytes_per_s))
    }

    fn log_out_if_closed(&mut self, client: &mut ClientConnection) -> Result<()> {
        let Some(closed) = client.connection.closed().filter(|_| !client.has_ended) else { return Ok(()) };
        let reason = closed.message.clone();
        client.has_ended = true;
        match client.player.take() {
            Some(player) if player.is_ready => {
                self.events.push(WorldServerEvent::Left(player.id, reason));
                player.pawn.apply(PlayerInput::default(), &mut self.world)?;
            }
            _ if reason == PROBE_CLOSE_MESSAGE => {}
            _ => self.events.push(WorldServerEvent::Refused(client.connection.remote_address(), reason)),
        }
        Ok(())
    }
}
