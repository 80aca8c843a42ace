//! Logging in and out: the hello, the rules' pre-login, and the seat that a player can come back to.
//!
//! A seat is a player's slot in the game, with their team and score. It belongs to a secret token, and not to a name or
//! an address, so a player who reconnects gets it back and nobody else can.

use std::time::{Duration, Instant};

use super::connection::{ClientConnection, LoginStage};
use super::remote_player::RemotePlayer;
use super::{Server, ServerEvent};
use crate::Result;
use crate::game::{Admission, Applicant, Player, PlayerId, Slot};
use crate::net::Extension;
use crate::net::protocol::{Hello, MAX_PLAYERS, ServerMessage, VERSION};
use crate::netcode::close_message;
use crate::netcode::replication::{pack, unpack};
use crate::netcode::transport::{Connection, ConnectionId, Digest, PROBE_CLOSE_MESSAGE, sha256};

const DEFAULT_NAME: &str = "Sailor";
/// A player who comes back takes over from their old connection if that has been silent for this long.
const TAKEOVER_SILENCE: Duration = Duration::from_secs(2);
/// They wait this long for it to fall silent, which allows for its last packets being on their way.
const TAKEOVER_WAIT: Duration = Duration::from_millis(2500);
/// The server keeps this many seats for each connection that it allows.
const SEATS_PER_CONNECTION: usize = 2;

/// The hash of a client's secret.
pub(super) type SeatToken = Digest;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seat {
    token: SeatToken,
    player: PlayerId,
}

impl<E: Extension> Server<E> {
    pub(super) fn handle_hello(&self, now: Instant, client: &mut ClientConnection<E>, message: &[u8]) {
        match self.check_hello(message) {
            Ok(hello) => {
                let name = Player::sanitise_name(&hello.name);
                let name = if name.trim().is_empty() { DEFAULT_NAME } else { name.trim() };
                let address = client.connection.remote_address();
                let applicant = Applicant { name: name.to_owned(), ticket: hello.ticket, address };
                client.stage = LoginStage::PreLogin { applicant, token: sha256(&hello.secret) };
            }
            Err(refusal) => client.connection.close(now, refusal),
        }
    }

    fn check_hello(&self, message: &[u8]) -> Result<Hello, &'static str> {
        let hello = match unpack::<(u32, Hello)>(message) {
            Some((VERSION, hello)) if hello.game == E::NAME => hello,
            _ => return Err(close_message::OTHER_VERSION),
        };
        // Their hashes are compared, so the time taken says nothing of the password.
        let password = &self.settings.password;
        if !password.is_empty() && sha256(hello.password.as_bytes()) != sha256(password.as_bytes()) {
            return Err(close_message::WRONG_PASSWORD);
        }
        if hello.combat_data_fingerprint != self.level().data.fingerprint() {
            return Err(close_message::OTHER_DATA);
        }
        Ok(hello)
    }

    /// Asks the rules whether to admit a client. They are asked again on each tick until they know.
    pub(super) fn run_pre_login(&mut self, now: Instant, client: &mut ClientConnection<E>) -> Result<()> {
        let LoginStage::PreLogin { applicant, token } = &client.stage else { return Ok(()) };
        let token = *token;
        // A player who crashed a moment ago cannot yet be told from one who is still playing.
        let is_seat_in_use =
            self.connections_with(token).next().is_some() && self.stale_connection(now, token).is_none();
        if is_seat_in_use && now < client.accepted_at + TAKEOVER_WAIT {
            return Ok(());
        }
        if self.is_full_for(now, token) {
            client.connection.close(now, close_message::SERVER_FULL);
            return Ok(());
        }
        match self.game.pre_login(applicant) {
            Admission::Wait => {}
            Admission::Refuse(reason) => client.connection.close(now, &reason),
            Admission::Admit => {
                let level = self.level();
                let welcome = ServerMessage::Welcome(level.welcome(&self.game)?, level.signature.clone());
                client.connection.send_message(&pack(&welcome));
                client.stage = LoginStage::Loading { name: applicant.name.clone(), token };
            }
        }
        Ok(())
    }

    /// Gives a client that has loaded the level a seat and a character.
    pub(super) fn log_in(
        &mut self,
        now: Instant,
        client: &mut ClientConnection<E>,
        name: &str,
        token: SeatToken,
    ) -> Result<()> {
        // Someone else may have taken the last place while this client was loading.
        if self.is_full_for(now, token) {
            client.connection.close(now, close_message::SERVER_FULL);
            return Ok(());
        }
        self.close_stale_connection(now, token);
        let Some(slot) = self.choose_slot(token) else {
            client.connection.close(now, close_message::SERVER_FULL);
            return Ok(());
        };

        let id = self.game.add_remote_player(name, slot)?;
        self.seats.retain(|seat| seat.player != id);
        self.seats.push(Seat { token, player: id });
        let player =
            RemotePlayer::new(&self.game.players()[id.index()], self.current_tick(), self.settings.bytes_per_s);
        client.stage = LoginStage::Playing(Box::new(player));
        client.connection.send_message(&pack(&ServerMessage::Possess(id.0)));
        self.events.push(ServerEvent::Joined(id));
        Ok(())
    }

    /// Someone who has played before gets their own slot back. A newcomer gets a new one or, if there are enough
    /// already, that of whoever has been gone the longest.
    fn choose_slot(&self, token: SeatToken) -> Option<Slot> {
        let mut empty_seats = self.seats.iter().filter(|seat| self.game.players()[seat.player.index()].has_left);
        if let Some(own) = empty_seats.clone().rfind(|seat| seat.token == token) {
            return Some(Slot::Own(own.player));
        }
        let has_room =
            self.seats.len() < SEATS_PER_CONNECTION * self.settings.capacity && self.game.players().len() < MAX_PLAYERS;
        if has_room { Some(Slot::New) } else { empty_seats.next().map(|seat| Slot::Vacant(seat.player)) }
    }

    /// Takes a closed connection's player out of the game, and tells the host. It does so only once.
    pub(super) fn log_out(&mut self, client: &mut ClientConnection<E>, reason: String) {
        match std::mem::replace(&mut client.stage, LoginStage::Disconnected) {
            LoginStage::Playing(player) => {
                self.game.leave(player.id);
                for thing in self.things.iter_mut().flatten() {
                    thing.owner.take_if(|owner| *owner == player.id);
                }
                // Their seat goes to the end of the list, since they are the latest to leave.
                self.seats.sort_by_key(|seat| seat.player == player.id);
                self.events.push(ServerEvent::Left(player.id, reason));
            }
            LoginStage::Disconnected => {}
            LoginStage::AwaitingHello if reason == PROBE_CLOSE_MESSAGE => {}
            _ => self.events.push(ServerEvent::Refused(client.connection.remote_address(), reason)),
        }
    }

    /// A full server still has room for a player who replaces their own stale connection.
    fn is_full_for(&self, now: Instant, token: SeatToken) -> bool {
        self.people().count() >= self.settings.capacity && self.stale_connection(now, token).is_none()
    }

    /// The connections that are playing in a seat with this token.
    fn connections_with(&self, token: SeatToken) -> impl Iterator<Item = &Connection> {
        let has_token = move |player: &RemotePlayer<E>| self.seats.contains(&Seat { token, player: player.id });
        let clients = self.connections.values().filter(move |client| client.player().is_some_and(has_token));
        clients.map(|client| &client.connection)
    }

    /// The old connection of a player who is coming back, if it has gone silent.
    fn stale_connection(&self, now: Instant, token: SeatToken) -> Option<ConnectionId> {
        let stale = self.connections_with(token).find(|connection| now > connection.last_received() + TAKEOVER_SILENCE);
        stale.map(Connection::id)
    }

    fn close_stale_connection(&mut self, now: Instant, token: SeatToken) {
        let Some(id) = self.stale_connection(now, token) else { return };
        let Some(mut stale) = self.connections.remove(&id) else { return };
        stale.connection.close(now, close_message::REPLACED);
        self.log_out(&mut stale, "they have joined again".to_owned());
        self.connections.insert(id, stale);
    }
}
