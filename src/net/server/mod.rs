//! The authoritative server. It runs the game, applies its clients' inputs, and sends each a snapshot of what it may see.

mod connection;
mod input_buffer;
mod inputs;
mod lag_compensation;
mod login;
mod remote_player;
mod run_loop;
mod settings;
mod snapshots;
mod things;

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use connection::{ClientConnection, LoginStage};
pub(super) use inputs::AppliedInput;
use login::Seat;
use remote_player::RemotePlayer;
pub use settings::ServerSettings;
use snapshots::PendingEvent;
pub use things::Rewound;

use super::history::{History, WaterHistory};
use super::protocol::{MAX_CUSTOM_STATE_BYTES, MAX_PLAYERS, ReplicatedState, ServerMessage, pack_custom_message};
use super::{Extension, Identity, Level, Packet, Peer, SEND_INTERVAL_TICKS, TICK_S, Thing, Tick, Traffic, level};
use crate::combat::{Arena, AttributeId};
use crate::error::{check, require, require_or};
use crate::game::{Game, PlayerId, ThingId};
use crate::netcode::event_queue::EventQueue;
use crate::netcode::replication::pack;
use crate::netcode::transport::{Arrival, ConnectionId, Endpoint, HandshakeLimit};
use crate::{Controller, ErrorKind, Result};

/// With more attributes than this, a player's own state might not fit in a packet.
const MAX_ATTRIBUTES: f64 = 32.0;

/// An event that a server reports to its host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent<M> {
    /// A client at this address was turned away, for this reason.
    Refused(SocketAddr, String),
    /// A player has logged in, and has a character.
    Joined(PlayerId),
    /// A player has disconnected, for this reason.
    Left(PlayerId, String),
    /// A player sent a message to the game, or to a thing that they own.
    Message(PlayerId, Option<ThingId>, M),
}

/// An authoritative game server: a [`Game`], and the connections of the clients that play it.
#[doc(alias = "dedicated server", alias = "listen server", alias = "authority")]
pub struct Server<E: Extension = ()> {
    game: Game,
    things: Vec<Option<Thing<E::Thing>>>,
    settings: ServerSettings,
    /// The game's character controller, with the extension's movement modes.
    controller: Controller,

    endpoint: Endpoint,
    connections: BTreeMap<ConnectionId, ClientConnection<E>>,
    handshake_limit: HandshakeLimit,
    /// Everyone who has played and may come back. Of those who have left, the longest gone is first.
    seats: Vec<Seat>,

    history: History,
    /// Where a [`PreDamageState`](lag_compensation::PreDamageState) is stepped, apart from the real fighters.
    pre_damage_arena: Arena,

    replicated: ReplicatedState,
    /// The cosmetic events for the next snapshot.
    pending_events: Vec<PendingEvent>,
    /// How many of the game's changes of weather the clients have been told of.
    weather_changes_sent: u32,
    wakes_in_history: crate::water::wake::WakeTracker,
    events: EventQueue<ServerEvent<E::Message>>,
}

impl<E: Extension> Server<E> {
    /// Creates a server for a game that ticks at 60 Hz.
    ///
    /// # Errors
    /// If a setting is out of range, the game or its extension's state is too large, or the identity is damaged.
    pub fn new(game: Game, identity: &Identity, settings: ServerSettings) -> Result<Self> {
        settings.check()?;
        let player_count = settings.capacity + game.players().len();
        check("a server's capacity and bots together", player_count as f64, 1.0..=MAX_PLAYERS as f64)?;
        let attribute_count = game.arena().data().all::<AttributeId>().len();
        check("the number of attributes in a networked game", attribute_count as f64, 0.0..=MAX_ATTRIBUTES)?;
        let state_fits = pack(&E::State::default()).len() <= MAX_CUSTOM_STATE_BYTES;
        require_or(state_fits, ErrorKind::TooLarge, "a player's own state is over 200 bytes; make it smaller")?;
        require(game.world().tick_s() == TICK_S, "a server's game must tick at 60 Hz")?;

        let mut server = Self {
            things: Vec::new(),
            controller: E::controller(game.controller().clone()),
            endpoint: Endpoint::new(Some(identity), settings.seed)?,
            connections: BTreeMap::new(),
            handshake_limit: HandshakeLimit::default(),
            seats: Vec::new(),
            history: History::new(Level::of(&game)),
            pre_damage_arena: game.arena().clone(),
            replicated: ReplicatedState::default(),
            pending_events: Vec::new(),
            weather_changes_sent: game.weather_changes(),
            wakes_in_history: Default::default(),
            events: EventQueue::new(),
            settings,
            game,
        };
        server.record_history();
        Ok(server)
    }

    /// Advances one tick. Call it 60 times a second.
    ///
    /// # Errors
    /// As [`Game::step`]. Nothing that a client does is an error.
    pub fn tick(&mut self, now: Instant) -> Result<()> {
        self.tick_observed(now, &mut |_| {})
    }

    /// Advances one tick, and shows the observer each input as it is applied.
    pub(super) fn tick_observed(&mut self, now: Instant, observer: &mut dyn FnMut(AppliedInput)) -> Result<()> {
        self.update_connections(now)?;
        self.game.begin_tick()?;
        let first_event = self.game.events().len();
        self.apply_inputs(observer)?;
        let predicted_events = first_event..self.game.events().len();
        self.game.finish_tick()?;

        self.queue_cosmetic_events(predicted_events);
        self.keep_pre_damage_states();
        self.record_history();
        self.send_weather_change()?;
        if self.current_tick().is_multiple_of(SEND_INTERVAL_TICKS) {
            self.send_snapshots(now);
        }
        Ok(())
    }

    fn current_tick(&self) -> Tick {
        self.game.tally().ticks as Tick
    }

    fn send_weather_change(&mut self) -> Result<()> {
        if self.weather_changes_sent == self.game.weather_changes() {
            return Ok(());
        }
        self.weather_changes_sent = self.game.weather_changes();
        self.history.water = WaterHistory::new(&self.game.site().sea);
        let message = pack(&ServerMessage::Weather(level::scene_text(&self.game)?));
        for client in self.connections.values_mut() {
            // Anyone who has not yet been welcomed will get the new weather with the scene.
            if matches!(client.stage, LoginStage::Loading { .. } | LoginStage::Playing(_)) {
                client.connection.send_message(&message);
            }
        }
        Ok(())
    }

    /// Takes the next event.
    pub fn poll_event(&mut self) -> Option<ServerEvent<E::Message>> {
        self.events.pop()
    }

    /// Returns the game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Returns the game, to change it.
    ///
    /// Bodies, ground and decks that are added to its world are not replicated, and its clients pass through them. Put
    /// them in the scene, or add [things](Self::add_thing).
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Returns the level, which clients in this process can share.
    pub fn level(&self) -> &Arc<Level> {
        &self.history.level
    }

    /// Returns every player who is connected and has a character.
    #[doc(alias = "clients", alias = "connected players")]
    pub fn people(&self) -> impl Iterator<Item = PlayerId> {
        self.remote_players().map(|player| player.id)
    }

    fn remote_players(&self) -> impl Iterator<Item = &RemotePlayer<E>> {
        self.connections.values().filter_map(ClientConnection::player)
    }

    /// Returns the bytes of UDP payload that have been sent to all clients, and received from them.
    pub fn traffic(&self) -> Traffic {
        Traffic { down_bytes: self.endpoint.sent_bytes, up_bytes: self.endpoint.received_bytes }
    }

    /// Returns a player's predicted state, to change it. Their client is then corrected.
    pub fn state_mut(&mut self, player: PlayerId) -> Option<&mut E::State> {
        let remote = self
            .connections
            .values_mut()
            .filter_map(ClientConnection::player_mut)
            .find(|remote| remote.id == player)?;
        Some(&mut remote.state.custom)
    }

    /// Sends a reliable message to one player, or with none to all of them.
    ///
    /// # Errors
    /// If it is over 4 kB.
    #[doc(alias = "RPC", alias = "broadcast")]
    pub fn send(&mut self, to: Option<PlayerId>, message: &E::Message) -> Result<()> {
        let message = pack(&ServerMessage::Custom(pack_custom_message(message)?));
        for client in self.connections.values_mut() {
            if client.player().is_some_and(|player| to.is_none_or(|to| to == player.id)) {
                client.connection.send_message(&message);
            }
        }
        Ok(())
    }

    /// Disconnects a player, who is shown the reason.
    pub fn kick(&mut self, now: Instant, player: PlayerId, reason: &str) {
        for client in self.connections.values_mut() {
            if client.player().is_some_and(|remote| remote.id == player) {
                client.connection.close(now, reason);
            }
        }
    }

    /// Disconnects everyone. Send the packets that the server then has.
    #[doc(alias = "shutdown")]
    pub fn close(&mut self, now: Instant, reason: &str) {
        for client in self.connections.values_mut() {
            client.connection.close(now, reason);
            client.connection.flush(now, &mut self.endpoint);
        }
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }
}

impl<E: Extension> Peer for Server<E> {
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]) {
        self.handle_packet_to(now, from, None, bytes);
    }

    fn handle_packet_to(&mut self, now: Instant, from: SocketAddr, to_ip: Option<IpAddr>, bytes: &[u8]) {
        match self.endpoint.receive(now, from, to_ip, bytes) {
            Some(Arrival::Existing(id, event)) => {
                if let Some(client) = self.connections.get_mut(&id) {
                    client.handle_packet(event);
                }
            }
            Some(Arrival::New(incoming)) => self.accept_connection(now, *incoming),
            None => {}
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.poll_packet()
    }
}

impl<E: Extension> std::fmt::Debug for Server<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let connection_count = self.connections.len();
        f.debug_struct("Server")
            .field("game", &self.game)
            .field("connections", &connection_count)
            .finish_non_exhaustive()
    }
}
