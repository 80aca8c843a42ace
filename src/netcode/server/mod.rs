//! The authoritative server of any game. It steps the world with its clients' inputs, and tells each of them the result.

mod connection;
mod inputs;
mod player;
mod priority;
mod settings;

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use connection::ClientConnection;
use player::Player;
pub use settings::WorldServerSettings;

use super::event_queue::EventQueue;
use super::protocol::{MAX_STATE_BYTES, ServerMessage, pack_custom};
use super::replication::{TICK_LIMIT, pack};
use super::transport::{Arrival, ConnectionId, Endpoint, HandshakeLimit};
use super::{ClientId, GameState, Identity, Packet, Pawn, Peer, PlayerInput, Socket, Tick, Traffic, records};
use crate::error::{check, require, require_or};
use crate::{Error, ErrorKind, Result, World};

/// The tick rates that a server and its clients accept.
pub(super) const RATES_HZ: std::ops::RangeInclusive<f64> = 19.999..=240.001;

/// An event that a [`WorldServer`] reports to its host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldServerEvent<M> {
    /// A client at this address was turned away, for this reason.
    Refused(SocketAddr, String),
    /// A client with this name has built the world. It controls nothing yet.
    Joined(ClientId, String),
    /// A client has disconnected, for this reason. Its pawn is still in the world, with no input.
    Left(ClientId, String),
    /// A client has sent a message.
    Message(ClientId, M),
}

/// An authoritative server: a [`World`], a game's own state, and the clients that share them.
///
/// It ticks at the world's [rate](World::set_rate).
#[doc(alias = "dedicated server", alias = "authority")]
pub struct WorldServer<G: GameState = ()> {
    world: World,
    state: G,
    settings: WorldServerSettings,
    /// The latest tick, and the world's time and tick length then.
    tick: Tick,
    clock_s: [f64; 2],
    snapshot_interval: Tick,

    endpoint: Endpoint,
    connections: BTreeMap<ConnectionId, ClientConnection>,
    handshake_limit: HandshakeLimit,
    clients_so_far: u32,
    events: EventQueue<WorldServerEvent<G::Message>>,
}

impl<G: GameState> WorldServer<G> {
    /// Creates a server with no clients.
    ///
    /// # Errors
    /// If a setting is out of range, the world's rate is not from 20 to 240 Hz, or the identity is damaged.
    pub fn new(mut world: World, state: G, identity: &Identity, settings: WorldServerSettings) -> Result<Self> {
        settings.check()?;
        let rate_hz = world.tick_s().recip();
        check("a server's tick rate (Hz)", rate_hz, RATES_HZ)?;
        // This makes the world count its ticks from now.
        world.set_time(world.time_s())?;
        Ok(Self {
            tick: 0,
            clock_s: [world.time_s(), world.tick_s()],
            snapshot_interval: (rate_hz / settings.snapshots_per_s).round().max(1.0) as Tick,
            endpoint: Endpoint::new(Some(identity), settings.seed)?,
            connections: BTreeMap::new(),
            handshake_limit: HandshakeLimit::default(),
            clients_so_far: 0,
            events: EventQueue::new(),
            world,
            state,
            settings,
        })
    }

    /// Reads what the clients have sent, steps the world once, and sends what is due.
    ///
    /// # Errors
    /// As [`World::step`], or if the game's state is over 60 kB, or the host has changed the world's clock. Nothing that
    /// a client does is an error.
    pub fn tick(&mut self, now: Instant) -> Result<()> {
        let is_in_step =
            self.world.ticks() == u64::from(self.tick) && self.clock_s == [self.world.time_s(), self.world.tick_s()];
        require(
            is_in_step,
            "the server's world was stepped, or its clock was set; set the time and the rate before serving it",
        )?;
        require(self.tick + 1 < TICK_LIMIT, "the server has run out of ticks; restart it")?;
        self.update_connections(now)?;

        self.tick += 1;
        for player in self.connections.values_mut().filter_map(|client| client.player.as_mut()) {
            player.pawn.apply(player.inputs.advance_to(self.tick), &mut self.world)?;
        }
        self.state.before_tick(&mut self.world)?;
        self.world.step()?;
        self.clock_s[0] = self.world.time_s();
        self.send_updates(now)
    }

    fn send_updates(&mut self, now: Instant) -> Result<()> {
        let is_snapshot_due = self.tick.is_multiple_of(self.snapshot_interval);
        if is_snapshot_due && self.players().next().is_some() {
            let state = pack(&self.state);
            require_or(
                state.len() <= MAX_STATE_BYTES,
                ErrorKind::TooLarge,
                "the game's state is over 60 kB; make it smaller",
            )?;
            let entities = records::capture(&mut self.world);
            for client in self.connections.values_mut() {
                let Some(player) = &mut client.player else { continue };
                player.queue_changes(&self.world, &state, self.tick);
                if player.is_ready {
                    client.connection.send_datagram(player.snapshot(&self.world, &entities, self.tick));
                }
            }
        }
        for client in self.connections.values_mut() {
            client.flush(now, &mut self.endpoint, is_snapshot_due);
        }
        Ok(())
    }

    /// Takes the next event.
    pub fn poll_event(&mut self) -> Option<WorldServerEvent<G::Message>> {
        self.events.pop()
    }

    /// Returns the world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Returns the world, to change anything but its clock. The clients follow.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Returns the game's own state.
    pub fn state(&self) -> &G {
        &self.state
    }

    /// Returns the game's own state and the world, to change them together.
    pub fn parts_mut(&mut self) -> (&mut G, &mut World) {
        (&mut self.state, &mut self.world)
    }

    /// Returns every client that has joined and not left, with its pawn.
    pub fn clients(&self) -> impl Iterator<Item = (ClientId, Pawn)> {
        self.players().filter(|player| player.is_ready).map(|player| (player.id, player.pawn))
    }

    /// Returns the input that a client's pawn was given on the latest tick.
    pub fn input(&self, client: ClientId) -> Option<PlayerInput> {
        self.players().find(|player| player.id == client).map(|player| player.inputs.current())
    }

    /// Gives a client control of a pawn, in place of its last one. A client can control nothing else.
    ///
    /// It does nothing for a client that has left, since one can leave before the host has heard that it joined.
    ///
    /// # Errors
    /// If the pawn is not in the world, or another client has it.
    pub fn possess(&mut self, client: ClientId, pawn: Pawn) -> Result<()> {
        let exists = match pawn {
            Pawn::Nothing => true,
            Pawn::Boat(id) => self.world.ship(id).is_some(),
            Pawn::Character(id) => self.world.character(id).is_some(),
        };
        require_or(exists, ErrorKind::UnknownId, "that pawn is not a ship or a character of this world; add it first")?;
        let is_free = pawn == Pawn::Nothing || self.players().all(|player| player.pawn != pawn || player.id == client);
        require_or(is_free, ErrorKind::Occupied, "another client controls that pawn; take it from them first")?;
        let mut players = self.connections.values_mut().filter_map(|client| client.player.as_mut());
        let Some(player) = players.find(|player| player.id == client) else { return Ok(()) };
        let released = std::mem::replace(&mut player.pawn, pawn);
        if released == pawn {
            return Ok(());
        }
        player.send_after_changes(&ServerMessage::Possess(pawn));
        released.apply(PlayerInput::default(), &mut self.world)
    }

    /// Sends a reliable message to one client, or with none to all. It arrives after the changes that were made before it.
    ///
    /// # Errors
    /// If it is over 4 kB.
    #[doc(alias = "RPC", alias = "broadcast")]
    pub fn send(&mut self, to: Option<ClientId>, message: &G::Message) -> Result<()> {
        let message = ServerMessage::Custom(pack_custom(message)?);
        let players = self.connections.values_mut().filter_map(|client| client.player.as_mut());
        for player in players.filter(|player| player.is_ready && to.is_none_or(|to| to == player.id)) {
            player.send_after_changes(&message);
        }
        Ok(())
    }

    /// Disconnects a client, which is shown the reason.
    pub fn kick(&mut self, now: Instant, client: ClientId, reason: &str) {
        for each in
            self.connections.values_mut().filter(|each| each.player.as_ref().is_some_and(|player| player.id == client))
        {
            each.connection.close(now, reason);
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

    /// Returns the bytes of UDP payload that have been sent to all clients, and received from them.
    pub fn traffic(&self) -> Traffic {
        Traffic { down_bytes: self.endpoint.sent_bytes, up_bytes: self.endpoint.received_bytes }
    }

    /// Ticks on the wall clock, over a socket, until `after_tick` breaks. Then it disconnects its clients.
    ///
    /// `after_tick` is where the game runs its rules. It is given how long the tick took.
    ///
    /// # Errors
    /// If a tick or `after_tick` fails.
    pub fn serve<F: From<Error>>(
        &mut self,
        socket: &mut Socket,
        mut after_tick: impl FnMut(&mut Self, Duration) -> Result<ControlFlow<()>, F>,
    ) -> Result<(), F> {
        let tick_s = self.world.tick_s();
        socket.run_ticks(self, tick_s, Self::tick, Self::close, |server, tick_time| {
            server.world.bake_in_background();
            after_tick(server, tick_time)
        })
    }

    fn players(&self) -> impl Iterator<Item = &Player> {
        self.connections.values().filter_map(|client| client.player.as_ref())
    }
}

impl<G: GameState> Peer for WorldServer<G> {
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]) {
        self.handle_packet_to(now, from, None, bytes);
    }

    fn handle_packet_to(&mut self, now: Instant, from: SocketAddr, to_ip: Option<IpAddr>, bytes: &[u8]) {
        match self.endpoint.receive(now, from, to_ip, bytes) {
            Some(Arrival::Existing(id, event)) => {
                if let Some(client) = self.connections.get_mut(&id) {
                    client.limits.handle_packet(&mut client.connection, event);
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

impl<G: GameState> std::fmt::Debug for WorldServer<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let clients = self.clients().count();
        f.debug_struct("WorldServer").field("world", &self.world).field("clients", &clients).finish_non_exhaustive()
    }
}
