//! The client of any game: it builds the server's world, predicts it, and sends its player's inputs.

mod clock;
mod inputs;
mod messages;
mod prediction;
mod smoothing;
mod waters;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use clock::PredictionClock;
pub(super) use prediction::Prediction;

use super::event_queue::EventQueue;
use super::protocol::{ClientMessage, ENVELOPE_BYTES, Hello, MAX_MESSAGE_BYTES, MAX_STATE_BYTES, VERSION, pack_custom};
use super::replication::pack;
use super::transport::{Arrival, Connection, Endpoint};
use super::{ClientId, DisconnectReason, GameState, JoinCode, Packet, Pawn, Peer, PlayerInput, Tick};
use crate::error::{require, require_or};
use crate::{BodyId, BodyState, Character, CharacterId, ErrorKind, Result, World};

/// Inputs are sent no more often than this, whatever the tick rate. It lets every tick through at 60 Hz.
const MIN_SEND_INTERVAL_S: f64 = 1.0 / 75.0;
/// A client that is not ticking still sends this often, so that the server has its acknowledgements.
const IDLE_SEND_INTERVAL: Duration = Duration::from_millis(50);

/// The login details of a [`WorldClient`].
#[derive(Clone)]
#[non_exhaustive]
pub struct WorldClientSettings {
    /// The player's name. The first 24 characters are used.
    pub name: String,
    /// The server's password, if it asks for one.
    pub password: String,
    pub(super) seed: Option<u64>,
}

impl WorldClientSettings {
    /// Creates settings with no password.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), password: String::new(), seed: None }
    }
}

/// Leaves out the password.
impl std::fmt::Debug for WorldClientSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldClientSettings").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A client of a [`WorldServer`](super::WorldServer). It needs no files, since the server sends the whole world.
///
/// On every frame, call [`update`](Self::update), and then [`tick`](Self::tick) for as long as one
/// [is due](Self::is_due). Then draw the sea at [`time_s`](Self::time_s), and each body at its
/// [`drawn_state`](Self::drawn_state).
pub struct WorldClient<G: GameState = ()> {
    endpoint: Endpoint,
    connection: Connection,
    updated_at: Instant,
    sent_at: Instant,
    sent_tick: Tick,

    /// The client's id and the ticks between snapshots, once it has been welcomed.
    welcome: Option<(ClientId, Tick)>,
    /// The pieces of the changes that are still arriving.
    partial_changes: Vec<u8>,
    state: Option<G>,
    prediction: Option<Prediction>,
    clock: PredictionClock,
    messages: EventQueue<G::Message>,
}

impl<G: GameState> WorldClient<G> {
    /// Starts to connect to the server of a join code. `server` is the address that its packets are to be sent to.
    ///
    /// # Errors
    /// If that address cannot be used, or the name and the password are over 4 kB.
    #[doc(alias = "connect")]
    pub fn new(now: Instant, server: SocketAddr, code: &JoinCode, settings: WorldClientSettings) -> Result<Self> {
        let WorldClientSettings { name, password, seed } = settings;
        let hello = pack(&(VERSION, Hello { game: G::NAME.to_owned(), name, password }));
        require_or(
            hello.len() <= MAX_MESSAGE_BYTES,
            ErrorKind::TooLarge,
            "the name and the password are over 4 kB; shorten them",
        )?;
        let mut endpoint = Endpoint::new(None, seed)?;
        let mut connection = endpoint.connect(now, server, code.fingerprint)?;
        connection.send_message(&hello);
        connection.flush(now, &mut endpoint);
        Ok(Self {
            endpoint,
            connection,
            updated_at: now,
            sent_at: now,
            sent_tick: 0,
            welcome: None,
            partial_changes: Vec::new(),
            state: None,
            prediction: None,
            clock: PredictionClock::default(),
            messages: EventQueue::new(),
        })
    }

    /// Reads what has arrived, corrects the prediction, and moves the client's clock on.
    pub fn update(&mut self, now: Instant) {
        let elapsed_s = now.saturating_duration_since(self.updated_at).as_secs_f64();
        self.updated_at = self.updated_at.max(now);
        self.connection.update(now, &mut self.endpoint);
        if let Err(error) = self.try_update(now, elapsed_s) {
            self.leave(&error.to_string());
        }
        let send_interval = if self.prediction.is_some() { IDLE_SEND_INTERVAL } else { Duration::ZERO };
        if now >= self.sent_at + send_interval && !self.is_due() {
            self.send_inputs();
        }
    }

    fn try_update(&mut self, now: Instant, elapsed_s: f64) -> Result<()> {
        while let Some(message) = self.connection.next_message(now, MAX_STATE_BYTES + ENVELOPE_BYTES) {
            self.handle_message(&message)?;
        }
        let (Some(prediction), Some(state)) = (&mut self.prediction, &self.state) else { return Ok(()) };
        let tick_s = prediction.world.tick_s();
        self.clock.advance_local_time(elapsed_s / tick_s);
        while let Some(snapshot) = self.connection.next_datagram(now) {
            if let Some(report) = prediction.receive(&snapshot) {
                let sent_at = prediction.inputs.sent_at(report.newest_input_tick);
                self.clock.record(report.tick, sent_at, self.connection.round_trip().as_secs_f64() / tick_s);
            }
        }
        self.clock.advance_drawn_tick(elapsed_s / tick_s, tick_s);
        match self.clock.drawn_tick() {
            Some(drawn_tick) if !self.connection.is_closed() => prediction.reconcile(state, drawn_tick as Tick),
            _ => Ok(()),
        }
    }

    /// Returns whether a tick is due, as it is when the time to draw has passed the latest tick.
    pub fn is_due(&self) -> bool {
        let ticks = self.prediction.as_ref().zip(self.clock.drawn_tick());
        !self.connection.is_closed()
            && ticks.is_some_and(|(prediction, drawn_tick)| f64::from(prediction.tick()) < drawn_tick)
    }

    /// Steps the world with this input, if a tick is due, and sends the input to the server.
    pub fn tick(&mut self, input: impl Into<PlayerInput>) {
        if !self.is_due() {
            return;
        }
        let (Some(prediction), Some(state)) = (&mut self.prediction, &self.state) else { return };
        if let Err(error) = prediction.step(state, input.into(), self.clock.local_ticks()) {
            return self.leave(&error.to_string());
        }
        if f64::from(prediction.tick().saturating_sub(self.sent_tick)) * prediction.world.tick_s()
            >= MIN_SEND_INTERVAL_S
        {
            self.send_inputs();
        }
    }

    fn send_inputs(&mut self) {
        if let Some(prediction) = &self.prediction {
            self.connection.send_datagram(prediction.input_packet());
            self.sent_tick = prediction.tick();
        }
        self.connection.flush(self.updated_at, &mut self.endpoint);
        self.sent_at = self.updated_at;
    }

    /// Returns the predicted world, once it has arrived. Its events and impacts are predictions too, so use them only
    /// for effects.
    pub fn world(&self) -> Option<&World> {
        self.prediction.as_ref().map(|prediction| &prediction.world)
    }

    /// Returns the game's own state, as the server last sent it.
    pub fn state(&self) -> Option<&G> {
        self.state.as_ref()
    }

    /// Returns this client's id, once the server has admitted it.
    pub fn id(&self) -> Option<ClientId> {
        self.welcome.map(|(id, _)| id)
    }

    /// Returns what this client controls.
    pub fn pawn(&self) -> Pawn {
        self.prediction.as_ref().map_or(Pawn::Nothing, |prediction| prediction.pawn)
    }

    /// Returns the sea's time (s) to draw. Once no tick is due, it lies within the world's latest one.
    pub fn time_s(&self) -> f64 {
        let Some(prediction) = &self.prediction else { return 0.0 };
        let ticks_ago = self.clock.drawn_tick().map_or(0.0, |drawn_tick| f64::from(prediction.tick()) - drawn_tick);
        prediction.world.time_s() - ticks_ago.clamp(0.0, 1.0) * prediction.world.tick_s()
    }

    /// Returns a body's state at [that time](Self::time_s), with the server's corrections smoothed.
    pub fn drawn_state(&self, id: BodyId) -> Option<BodyState> {
        let prediction = self.prediction.as_ref()?;
        prediction.smoothing.body(&prediction.world, id, self.time_s())
    }

    /// Returns a character at [that time](Self::time_s), on its base as that is drawn.
    pub fn drawn_character(&self, id: CharacterId) -> Option<Character> {
        let prediction = self.prediction.as_ref()?;
        prediction.smoothing.character(&prediction.world, id, self.time_s())
    }

    /// Sends a reliable message to the server's game. The server drops a client that sends over 30 a second.
    ///
    /// # Errors
    /// If it is over 4 kB, or the world has not arrived yet.
    #[doc(alias = "RPC")]
    pub fn send(&mut self, message: &G::Message) -> Result<()> {
        let bytes = pack_custom(message)?;
        require(self.prediction.is_some(), "the client has not joined yet; wait until it has a world")?;
        self.connection.send_message(&pack(&ClientMessage::Custom(bytes)));
        Ok(())
    }

    /// Takes the next message from the server's game.
    pub fn poll_message(&mut self) -> Option<G::Message> {
        self.messages.pop()
    }

    /// Returns the smoothed round-trip time (s).
    #[doc(alias = "ping", alias = "RTT")]
    pub fn round_trip_s(&self) -> f64 {
        self.connection.round_trip().as_secs_f64()
    }

    /// Disconnects from the server. Send the packets that the client then has.
    #[doc(alias = "disconnect")]
    pub fn leave(&mut self, reason: &str) {
        self.connection.close(self.updated_at, reason);
        self.connection.flush(self.updated_at, &mut self.endpoint);
    }

    /// Returns why the client was refused or is no longer connected, in words for a person.
    pub fn ending(&self) -> Option<&str> {
        self.connection.closed().map(|closed| closed.message.as_str())
    }

    /// Returns the kind of its [ending](Self::ending), for code to match on.
    pub fn disconnect_reason(&self) -> Option<DisconnectReason> {
        self.connection.closed().map(|closed| DisconnectReason::of(closed.cause, &closed.message))
    }
}

impl<G: GameState> Peer for WorldClient<G> {
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]) {
        if let Some(Arrival::Existing(_, event)) = self.endpoint.receive(now, from, None, bytes) {
            self.connection.handle_event(event);
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.poll_packet()
    }
}

impl<G: GameState> std::fmt::Debug for WorldClient<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldClient").field("id", &self.id()).field("ending", &self.ending()).finish_non_exhaustive()
    }
}
