//! A player's side of a match.

mod autopilot;
mod clock;
mod prediction;
mod replica;
mod settings;
mod view;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

pub use autopilot::Autopilot;
use clock::Clock;
pub(super) use prediction::Prediction;
pub(super) use replica::Replica;
pub use settings::ClientSettings;
pub use view::View;

use super::history::History;
use super::quic::{Arrival, Connection, Endpoint, digest};
use super::signature::LevelSignature;
use super::tides::Tides;
use super::wire::{
    Down, Hello, MOST_MESSAGE_BYTES, MOST_OWN_BYTES, MOST_PLAYERS, Names, Receipt, Up, VERSION, Welcome, pack,
    pack_message, unpack,
};
use super::{Extension, INTERVAL, JoinCode, Level, Packet, Peer, TICK_S, Tick, level};
use crate::Result;
use crate::combat::{Fighter, Input};
use crate::error::require;
use crate::game::{Game, PlayerId, Subject, ThingId};

const MOST_DOWN_BYTES: usize = 1_000_000;

/// What a client tells its host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent<M> {
    /// The phase, the round or the score is another.
    MatchChanged,
    /// So is a player's name, team or score, or whether they have left.
    PlayerChanged(PlayerId),
    /// Something has come into sight, whole.
    Appeared(Subject),
    /// It has gone out of sight.
    Vanished(Subject),
    /// The scene has new weather.
    WeatherChanged,
    /// From the server's game.
    Message(M),
}

/// What a machine is to something in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It decides. A server or a standalone game is this to everything.
    Authority,
    /// Its player owns it, and may command it.
    AutonomousProxy,
    /// It only watches.
    SimulatedProxy,
}

/// How a client's link is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkReport {
    /// Smoothed.
    pub round_trip_s: f64,
    /// The share of the last two seconds' snapshots that have not come.
    pub loss: f64,
    /// How far what is drawn is behind the newest snapshot.
    pub buffer_s: f64,
    /// How often the server has moved the player by over a centimetre.
    pub corrections: u64,
}

/// One connection to a server. Call [`update`](Self::update) often, and then [`tick`](Self::tick) while one
/// [is due](Self::is_due).
pub struct Client<E: Extension = ()> {
    settings: ClientSettings,
    endpoint: Endpoint,
    connection: Connection,
    /// The time of the last update, and of the last packet sent.
    now: Instant,
    flushed: Instant,
    clock: Clock,
    receipt: Receipt,
    /// The newest order that the server has heard.
    heard: Tick,
    game: Option<Game>,
    replica: Option<Replica<E>>,
    prediction: Option<Prediction<E>>,
}

impl<E: Extension> Client<E> {
    /// Begins to connect to the server of a code, at the address that its packets are to be sent to.
    ///
    /// # Errors
    /// If that is no address, or the name, password and ticket are over 4 kB.
    pub fn new(now: Instant, server: SocketAddr, code: &JoinCode, settings: ClientSettings) -> Result<Self> {
        let ClientSettings { name, password, ticket, .. } = settings.clone();
        require(
            name.len() + password.len() + ticket.len() <= 4000,
            "the name, password and ticket are over 4 kB; shorten them",
        )?;
        // No server learns what another knows this player by.
        let secret = digest(&[settings.secret, code.fingerprint].concat());
        let mut endpoint = Endpoint::new(None, settings.seed)?;
        let mut connection = endpoint.connect(now, server, code.fingerprint)?;
        connection.send_message(&pack(&(
            VERSION,
            Hello { game: E::NAME.to_owned(), data: settings.data.fingerprint(), name, password, ticket, secret },
        )));
        connection.flush(now, &mut endpoint);
        let (clock, receipt, game, replica, prediction) = Default::default();
        Ok(Self {
            settings,
            endpoint,
            connection,
            now,
            flushed: now,
            clock,
            receipt,
            heard: 0,
            game,
            replica,
            prediction,
        })
    }

    /// Reads what has come, and moves its clock on. When it is first admitted, this loads the level.
    pub fn update(&mut self, now: Instant) {
        let seconds = now.saturating_duration_since(self.now).as_secs_f64();
        self.now = self.now.max(now);
        self.connection.work(now, &mut self.endpoint);
        while let Some(message) = self.connection.next_message(now, MOST_DOWN_BYTES) {
            let outcome = self.hear(&message);
            self.end_on_failure(outcome);
        }
        self.clock.pass(seconds);
        while let Some(snapshot) = self.connection.next_datagram(now) {
            if let Some([tick, heard]) =
                self.replica.as_mut().filter(|it| it.me.is_some()).and_then(|it| it.read(&snapshot))
            {
                self.receipt.add(tick);
                self.clock.note(tick);
                self.heard = self.heard.max(heard);
            }
        }
        self.clock.advance(seconds);
        let patience = Duration::from_millis(if self.me().is_some() { 70 } else { 0 });
        if now >= self.flushed + patience && !self.is_due() {
            self.flush();
        }
    }

    fn end_on_failure(&mut self, outcome: Result<()>) {
        outcome.err().iter().for_each(|error| self.leave(&error.to_string()));
    }

    fn hear(&mut self, message: &[u8]) -> Result<()> {
        match (unpack(message), &mut self.replica) {
            (Some(Down::Welcome(welcome, signature)), None) => self.load(&welcome, &signature)?,
            (Some(Down::Possess(me)), Some(replica)) if usize::from(me) < MOST_PLAYERS && replica.me.is_none() => {
                replica.me = Some(replica.view.player_mut(PlayerId(me)).id);
                self.prediction = Some(Prediction::new(PlayerId(me), &replica.history)?);
            }
            (Some(Down::Weather(scene)), Some(replica)) => {
                let scene = level::adopt(&scene, &self.settings.scene)?;
                let site = scene.site()?;
                replica.history.tides = Tides::new(&site.sea);
                replica.events.push(ClientEvent::WeatherChanged);
                self.game.iter_mut().for_each(|it| it.set_scene(scene.clone(), site.clone()));
            }
            (Some(Down::Message(bytes)), Some(replica)) if bytes.len() <= MOST_MESSAGE_BYTES => {
                unpack(&bytes).into_iter().for_each(|it| replica.events.push(ClientEvent::Message(it)))
            }
            _ => require(false, "the server sent a message that made no sense")?,
        }
        Ok(())
    }

    fn load(&mut self, welcome: &Welcome, signature: &LevelSignature) -> Result<()> {
        let shared = self.settings.level.clone().filter(|it| it.fingerprint == welcome.level);
        let mut history = History::new(match shared {
            Some(level) => level,
            None => Level::of(self.game.insert(level::load(welcome, &self.settings.scene, &self.settings.data)?)),
        });
        history.level.signature.require_same_as(signature)?;
        if history.level.scene != welcome.scene && self.game.is_none() {
            history.tides = Tides::new(&level::adopt(&welcome.scene, &self.settings.scene)?.site()?.sea);
        }
        self.connection.send_message(&pack(&Up::Ready));
        let names = Names::new(&Names::lists(&history.level.data), &history.level.data);
        self.replica = Some(Replica::new(history, names));
        Ok(())
    }

    fn flush(&mut self) {
        if let Some(prediction) = self.prediction.as_ref().filter(|_| self.receipt.newest > 0) {
            self.connection.send_datagram(prediction.datagram(self.receipt, self.heard));
        }
        self.connection.flush(self.now, &mut self.endpoint);
        self.flushed = self.now;
    }

    /// Whether the time to draw has passed the latest tick.
    pub fn is_due(&self) -> bool {
        self.ending().is_none()
            && self.view().zip(self.clock.drawn).is_some_and(|(view, drawn)| f64::from(view.tick) < drawn)
    }

    /// Moves the view on a tick, if one is due. The input is acted on at once, and sent. A command of over 64 bytes
    /// [ends](Self::ending) the connection.
    pub fn tick(&mut self, input: Input, own: E::Command) {
        self.end_on_failure(require(pack(&own).len() <= MOST_OWN_BYTES, "a command is over 64 bytes; make it smaller"));
        let (is_due, drawn) = (self.is_due(), self.clock.drawn.unwrap_or(0.0).ceil() as Tick);
        let Some((replica, prediction)) = self.replica.as_mut().zip(self.prediction.as_mut()).filter(|_| is_due) else {
            return;
        };
        // After a stall it takes up the present, and does not play all that it missed.
        let tick = if drawn - replica.view.tick > 45 || replica.view.tick == 0 { drawn } else { replica.view.tick + 1 };
        replica.show(tick);
        let stepped = prediction.step(input, own, replica);
        replica.fly_the_balls();
        let painted =
            self.game.iter_mut().try_for_each(|game| replica.view.paint(game, prediction.arena.fighter(prediction.id)));
        self.end_on_failure(stepped.and(painted));
        if tick.is_multiple_of(INTERVAL) {
            self.flush();
        }
    }

    /// The time (s) to draw, which lies within the latest tick once none is due.
    pub fn time_s(&self) -> f64 {
        self.clock.drawn.unwrap_or(0.0) * TICK_S
    }

    /// Its player, once that has a character.
    pub fn me(&self) -> Option<PlayerId> {
        self.prediction.as_ref().filter(|it| it.pawn.is_some()).map(|it| it.id.into())
    }

    /// The match, once the level is loaded.
    pub fn view(&self) -> Option<&View<E::Thing>> {
        self.replica.as_ref().map(|it| &it.view)
    }

    /// The same as a game that can be drawn, with corrections smoothed. It has no rules, and is never stepped.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// Its player's health, ammunition and abilities, as predicted. Nobody else's are sent.
    pub fn fighter(&self) -> Option<&Fighter> {
        self.prediction.as_ref().filter(|it| it.pawn.is_some()).and_then(|it| it.arena.fighter(it.id))
    }

    /// Its player's own state, as predicted.
    pub fn state(&self) -> Option<&E::State> {
        Some(&self.prediction.as_ref()?.pawn.as_ref()?.own)
    }

    /// What this machine is to something.
    pub fn role(&self, subject: Subject) -> Role {
        match subject {
            Subject::Player(owner) | Subject::Thing(_, Some(owner)) if Some(owner) == self.me() => {
                Role::AutonomousProxy
            }
            _ => Role::SimulatedProxy,
        }
    }

    /// Sends a message to the server's game, or to a thing that this player owns. Over 30 a second get a client dropped.
    ///
    /// # Errors
    /// If it is over 4 kB, or there is no character yet.
    pub fn send(&mut self, to: Option<ThingId>, message: &E::Message) -> Result<()> {
        let bytes = pack_message(message)?;
        require(self.me().is_some(), "there is no character yet; wait until the client has joined")?;
        self.connection.send_message(&pack(&Up::Message(to.map(|it| it.0), bytes)));
        Ok(())
    }

    /// The next change to hear of.
    pub fn poll_event(&mut self) -> Option<ClientEvent<E::Message>> {
        self.replica.as_mut()?.events.pop()
    }

    /// For an overlay.
    pub fn link(&self) -> LinkReport {
        LinkReport {
            round_trip_s: self.connection.quic.rtt().as_secs_f64(),
            loss: self.clock.loss(),
            buffer_s: f64::from(self.clock.newest) * TICK_S - self.time_s(),
            corrections: self.prediction.as_ref().map_or(0, |it| it.corrections),
        }
    }

    /// Ends the connection. Send the packets that it then has.
    pub fn leave(&mut self, reason: &str) {
        self.connection.close(self.now, reason);
        self.connection.flush(self.now, &mut self.endpoint);
    }

    /// Why it was refused, or is no longer connected.
    pub fn ending(&self) -> Option<&str> {
        self.connection.ending.as_deref()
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
        if let Some(Arrival::For(_, event)) = self.endpoint.receive(now, from, None, bytes) {
            self.connection.hear(event);
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.outbox.pop_front()
    }
}

impl<E: Extension> std::fmt::Debug for Client<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("me", &self.me()).field("ending", &self.ending()).finish_non_exhaustive()
    }
}
