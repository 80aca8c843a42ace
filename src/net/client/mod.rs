//! The client: it logs in, interpolates the server's snapshots, and predicts its own player.

mod autopilot;
mod messages;
mod prediction;
mod replica;
mod settings;
mod view;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

pub use autopilot::Autopilot;
pub(super) use prediction::Prediction;
pub(super) use replica::Replica;
pub use settings::ClientSettings;
pub use view::View;

use super::protocol::{ClientMessage, MAX_CUSTOM_COMMAND_BYTES, pack_custom_message};
use super::{DisconnectReason, Extension, JoinCode, Packet, Peer, SEND_INTERVAL_TICKS, TICK_S, Tick};
use crate::Result;
use crate::combat::{Fighter, Input};
use crate::error::require;
use crate::game::{Game, PlayerId, Subject, ThingId};
use crate::net::interpolation::InterpolationClock;
use crate::netcode::replication::{SnapshotAck, pack};
use crate::netcode::transport::{Arrival, Connection, Endpoint};

/// The largest message from a server is a scene's text.
const MAX_SERVER_MESSAGE_BYTES: usize = 1_000_000;
/// A client that is not ticking still sends this often, so that the server has its acknowledgements.
const IDLE_SEND_INTERVAL: Duration = Duration::from_millis(70);
/// After a longer stall than this, a client jumps to the present instead of playing every tick that it missed.
const MAX_MISSED_TICKS: Tick = 45;

/// An event that a client reports to its host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent<M> {
    /// The match's phase, round or score has changed.
    MatchChanged,
    /// A player's name, team or score has changed, or they have left or come back.
    PlayerChanged(PlayerId),
    /// A ship, a player or a thing has become relevant to this client. Its whole state has arrived.
    Appeared(Subject),
    /// A ship, a player or a thing is no longer relevant, or is gone.
    Vanished(Subject),
    /// The scene has new weather.
    WeatherChanged,
    /// The server's game has sent a message.
    Message(M),
}

/// A machine's network role for something in a match, in Unreal's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "net role")]
pub enum Role {
    /// This machine decides its state. A server or a standalone game has this role for everything.
    Authority,
    /// This machine's player owns it, and may command it.
    AutonomousProxy,
    /// This machine only shows it.
    SimulatedProxy,
}

/// Statistics of a client's connection.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "net stats")]
pub struct LinkReport {
    /// The smoothed round-trip time.
    #[doc(alias = "ping", alias = "RTT")]
    pub round_trip_s: f64,
    /// The share of the last two seconds' snapshots that have not arrived.
    pub loss: f64,
    /// The interpolation delay, which is how far the drawn time is behind the newest snapshot.
    pub buffer_s: f64,
    /// How often reconciliation has moved the player by over a centimetre.
    pub corrections: u64,
}

/// A game client, with its one connection to a server.
///
/// Call [`update`](Self::update) on every frame, and then [`tick`](Self::tick) for as long as one
/// [is due](Self::is_due).
pub struct Client<E: Extension = ()> {
    settings: ClientSettings,
    endpoint: Endpoint,
    connection: Connection,
    updated_at: Instant,
    sent_at: Instant,

    clock: InterpolationClock,
    ack: SnapshotAck,
    /// The newest input that the server has received.
    acknowledged_input_tick: Tick,

    /// The game to draw. A client that shares a level has none.
    game: Option<Game>,
    /// There is a replica once the level is loaded, and a prediction once the server has named the player.
    replica: Option<Replica<E>>,
    prediction: Option<Prediction<E>>,
}

impl<E: Extension> Client<E> {
    /// Starts to connect to the server of a join code. `server` is the address that its packets are to be sent to.
    ///
    /// # Errors
    /// If that address cannot be used, or the name, password and ticket are over 4 kB.
    #[doc(alias = "connect")]
    pub fn new(now: Instant, server: SocketAddr, code: &JoinCode, settings: ClientSettings) -> Result<Self> {
        let hello = messages::hello::<E>(&settings, code)?;
        let mut endpoint = Endpoint::new(None, settings.seed)?;
        let mut connection = endpoint.connect(now, server, code.fingerprint)?;
        connection.send_message(&hello);
        connection.flush(now, &mut endpoint);
        Ok(Self {
            settings,
            endpoint,
            connection,
            updated_at: now,
            sent_at: now,
            clock: InterpolationClock::default(),
            ack: SnapshotAck::default(),
            acknowledged_input_tick: 0,
            game: None,
            replica: None,
            prediction: None,
        })
    }

    /// Reads what has arrived, and moves the client's clock on. When it is first admitted, this loads the level.
    pub fn update(&mut self, now: Instant) {
        let elapsed_s = now.saturating_duration_since(self.updated_at).as_secs_f64();
        self.updated_at = self.updated_at.max(now);
        self.connection.update(now, &mut self.endpoint);
        while let Some(message) = self.connection.next_message(now, MAX_SERVER_MESSAGE_BYTES) {
            if let Err(error) = self.handle_message(&message) {
                self.leave(&error.to_string());
            }
        }

        self.clock.advance_local_time(elapsed_s);
        while let Some(snapshot) = self.connection.next_datagram(now) {
            self.handle_snapshot(&snapshot);
        }
        self.clock.advance_drawn_tick(elapsed_s);

        // A tick that is due will send soon. During the login, nothing else sends.
        let send_interval = if self.me().is_some() { IDLE_SEND_INTERVAL } else { Duration::ZERO };
        if now >= self.sent_at + send_interval && !self.is_due() {
            self.send_inputs();
        }
    }

    fn handle_snapshot(&mut self, snapshot: &[u8]) {
        // A snapshot can overtake the message that names this client's player, and is of no use before it.
        let Some(replica) = self.replica.as_mut().filter(|replica| replica.own_player.is_some()) else { return };
        let Some(header) = replica.receive(snapshot) else { return };
        self.ack.insert(header.tick, SEND_INTERVAL_TICKS);
        self.clock.record_arrival(header.tick);
        self.acknowledged_input_tick = self.acknowledged_input_tick.max(header.newest_input_tick);
    }

    fn send_inputs(&mut self) {
        if let Some(prediction) = &self.prediction
            && self.ack.newest_tick > 0
        {
            self.connection.send_datagram(prediction.input_packet(self.ack, self.acknowledged_input_tick));
        }
        self.connection.flush(self.updated_at, &mut self.endpoint);
        self.sent_at = self.updated_at;
    }

    /// Returns whether a tick is due, as it is when the time to draw has passed the latest tick.
    pub fn is_due(&self) -> bool {
        match (self.view(), self.clock.drawn_tick()) {
            (Some(view), Some(drawn_tick)) => !self.connection.is_closed() && f64::from(view.tick) < drawn_tick,
            _ => false,
        }
    }

    /// Moves the view on by a tick, if one is due. The input is predicted at once, and sent to the server.
    ///
    /// `own` is the extension's command. One of over 64 bytes [ends](Self::ending) the connection.
    pub fn tick(&mut self, input: Input, own: E::Command) {
        if let Err(error) = self.try_tick(input, own) {
            self.leave(&error.to_string());
        }
    }

    fn try_tick(&mut self, input: Input, custom: E::Command) -> Result<()> {
        require(pack(&custom).len() <= MAX_CUSTOM_COMMAND_BYTES, "a command is over 64 bytes; make it smaller")?;
        if !self.is_due() {
            return Ok(());
        }
        let (Some(replica), Some(prediction)) = (&mut self.replica, &mut self.prediction) else { return Ok(()) };
        let present_tick = self.clock.drawn_tick().unwrap_or(0.0).ceil() as Tick;
        let last_tick = replica.view.tick;
        let must_jump = last_tick == 0 || present_tick - last_tick > MAX_MISSED_TICKS;
        let tick = if must_jump { present_tick } else { last_tick + 1 };

        replica.interpolate_to(tick);
        prediction.step(input, custom, replica)?;
        replica.fly_balls();
        if let Some(game) = &mut self.game {
            replica.view.apply_to(game, prediction.fighter())?;
        }
        if tick.is_multiple_of(SEND_INTERVAL_TICKS) {
            self.send_inputs();
        }
        Ok(())
    }

    /// Returns the time (s) to draw. Once no tick is due, it lies within the latest one.
    pub fn time_s(&self) -> f64 {
        self.clock.drawn_tick().unwrap_or(0.0) * TICK_S
    }

    /// Returns this client's player, once that has a character.
    #[doc(alias = "local player")]
    pub fn me(&self) -> Option<PlayerId> {
        self.spawned_prediction().map(|prediction| prediction.player.into())
    }

    fn spawned_prediction(&self) -> Option<&Prediction<E>> {
        self.prediction.as_ref().filter(|prediction| prediction.state.is_some())
    }

    /// Returns the match as this client sees it, once the level is loaded.
    pub fn view(&self) -> Option<&View<E::Thing>> {
        self.replica.as_ref().map(|replica| &replica.view)
    }

    /// Returns the view as a game that can be drawn, with corrections smoothed. It has no rules, and is never stepped.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// Returns its player's health, ammunition and abilities, as predicted. Nobody else's are sent.
    pub fn fighter(&self) -> Option<&Fighter> {
        self.spawned_prediction()?.fighter()
    }

    /// Returns its player's [extension state](Extension::State), as predicted.
    pub fn state(&self) -> Option<&E::State> {
        Some(&self.prediction.as_ref()?.state.as_ref()?.custom)
    }

    /// Returns this machine's network role for something.
    pub fn role(&self, subject: Subject) -> Role {
        match subject {
            Subject::Player(owner) | Subject::Thing(_, Some(owner)) if Some(owner) == self.me() => {
                Role::AutonomousProxy
            }
            _ => Role::SimulatedProxy,
        }
    }

    /// Sends a reliable message to the server's game, or to a thing that this player owns. The server drops a client
    /// that sends over 30 a second.
    ///
    /// # Errors
    /// If it is over 4 kB, or there is no character yet.
    #[doc(alias = "RPC")]
    pub fn send(&mut self, to: Option<ThingId>, message: &E::Message) -> Result<()> {
        let bytes = pack_custom_message(message)?;
        require(self.me().is_some(), "there is no character yet; wait until the client has joined")?;
        self.connection.send_message(&pack(&ClientMessage::Custom { thing: to.map(|id| id.0), bytes }));
        Ok(())
    }

    /// Takes the next event.
    pub fn poll_event(&mut self) -> Option<ClientEvent<E::Message>> {
        self.replica.as_mut()?.events.pop()
    }

    /// Returns the connection's statistics.
    pub fn link(&self) -> LinkReport {
        LinkReport {
            round_trip_s: self.connection.round_trip().as_secs_f64(),
            loss: self.clock.loss(),
            buffer_s: f64::from(self.clock.newest_snapshot_tick()) * TICK_S - self.time_s(),
            corrections: self.prediction.as_ref().map_or(0, |prediction| prediction.corrections),
        }
    }

    /// Disconnects from the server. Send the packets that the client then has.
    #[doc(alias = "disconnect")]
    pub fn leave(&mut self, reason: &str) {
        self.connection.close(self.updated_at, reason);
        self.connection.flush(self.updated_at, &mut self.endpoint);
    }

    /// Returns why the client was refused or is no longer connected, in words for a person.
    #[doc(alias = "disconnect message")]
    pub fn ending(&self) -> Option<&str> {
        self.connection.closed().map(|closed| closed.message.as_str())
    }

    /// Returns the kind of its [ending](Self::ending), for code to match on.
    pub fn disconnect_reason(&self) -> Option<DisconnectReason> {
        self.connection.closed().map(|closed| DisconnectReason::of(closed.cause, &closed.message))
    }

    pub(super) fn into_settings(self) -> ClientSettings {
        self.settings
    }

    #[cfg(test)]
    pub(super) fn connection(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

impl<E: Extension> Peer for Client<E> {
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]) {
        if let Some(Arrival::Existing(_, event)) = self.endpoint.receive(now, from, None, bytes) {
            self.connection.handle_event(event);
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.poll_packet()
    }
}

impl<E: Extension> std::fmt::Debug for Client<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("me", &self.me()).field("ending", &self.ending()).finish_non_exhaustive()
    }
}
