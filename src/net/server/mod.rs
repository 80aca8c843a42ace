//! The authority: it runs the game, carries out its clients' orders, and tells each what they may see.

mod door;
mod pilot;
mod telling;
mod things;

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use door::{Allowance, Guest, SeatToken, Standing};
pub(super) use pilot::Played;
pub use things::Rewound;

use super::archive::Archive;
use super::history::History;
use super::inbox::Inbox;
use super::quic::{Arrival, Endpoint};
use super::tides::Tides;
use super::wire::{Cue, Down, MOST_PLAYERS, pack, pack_message};
use super::{Extension, INTERVAL, Identity, Level, Packet, Peer, Thing, Tick, Traffic};
use crate::combat::{Arena, AttributeId};
use crate::error::{check, require};
use crate::game::{Game, Player, PlayerId, ThingId};
use crate::{BodyState, Controller, Result};

/// Who may join a server.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerSettings {
    /// How many people at once: 32 by default. With the bots, there can be 256.
    pub capacity: usize,
    /// None is asked for if it is empty, as it is by default.
    pub password: String,
    /// What each client is sent, on the wire: 15,500 by default, and at least 5,000.
    pub bytes_per_s: usize,
    /// Whether hits are judged as their shooter saw them, as they are by default.
    pub rewinds: bool,
    pub(super) seed: Option<u64>,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self { capacity: 32, password: String::new(), bytes_per_s: 15_500, rewinds: true, seed: None }
    }
}

/// It leaves out the password.
impl std::fmt::Debug for ServerSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ServerSettings").field("capacity", &self.capacity).finish_non_exhaustive()
    }
}

/// What a server tells its host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent<M> {
    /// Someone was turned away, for this reason.
    Refused(SocketAddr, String),
    /// Someone has a character.
    Joined(PlayerId),
    /// They have gone, for this reason.
    Left(PlayerId, String),
    /// They sent a message to the game, or to a thing that they own.
    Message(PlayerId, Option<ThingId>, M),
}

/// A game, and the clients that play it.
pub struct Server<E: Extension = ()> {
    game: Game,
    settings: ServerSettings,
    controller: Controller,
    history: History,
    archive: Archive,
    endpoint: Endpoint,
    guests: BTreeMap<usize, Guest<E>>,
    /// Everyone who has played and may come back, with their seat token. The longest gone is first.
    regulars: Vec<(SeatToken, PlayerId)>,
    handshakes: Allowance,
    things: Vec<Option<Thing<E::Thing>>>,
    /// Where those who do not yet know that they were hurt take their turns.
    limbo: Arena,
    /// Which change of weather clients have been told of.
    weather: u32,
    events: Inbox<ServerEvent<E::Message>>,
    /// For a soak to compare with what its clients guessed.
    pub(super) played: Vec<Played>,
}

impl<E: Extension> Server<E> {
    /// Serves a game that ticks at 60 Hz.
    ///
    /// # Errors
    /// If a setting is out of range, the game or its extension's state is too large, or the identity is damaged.
    pub fn new(game: Game, identity: &Identity, settings: ServerSettings) -> Result<Self> {
        check("a server's capacity", settings.capacity as f64, 1.0..=MOST_PLAYERS as f64)?;
        check(
            "a server's capacity and bots together",
            (settings.capacity + game.players().len()) as f64,
            1.0..=MOST_PLAYERS as f64,
        )?;
        check("a client's bytes a second", settings.bytes_per_s as f64, 5000.0..=1e9)?;
        check(
            "the number of attributes in a networked game",
            game.arena().data().all::<AttributeId>().len() as f64,
            0.0..=32.0,
        )?;
        require(pack(&E::State::default()).len() <= 200, "a player's own state is over 200 bytes; make it smaller")?;
        require(game.world().tick_s() == super::TICK_S, "a server's game must tick at 60 Hz")?;
        let mut server = Self {
            controller: E::controller(game.controller().clone()),
            history: History::new(Level::of(&game)),
            archive: Archive::default(),
            endpoint: Endpoint::new(Some(identity), settings.seed)?,
            guests: BTreeMap::new(),
            regulars: Vec::new(),
            handshakes: Allowance::new(60.0, 60.0),
            things: Vec::new(),
            limbo: game.arena().clone(),
            weather: game.weather_changes(),
            events: Inbox::default(),
            played: Vec::new(),
            settings,
            game,
        };
        server.remember();
        Ok(server)
    }

    /// Advances one tick. Call it 60 times a second.
    ///
    /// # Errors
    /// As [`Game::step`]. Nothing that a client does is an error.
    pub fn tick(&mut self, now: Instant) -> Result<()> {
        self.tend_the_guests(now)?;
        self.game.begin_tick()?;
        let first = self.game.events().len();
        self.carry_out_orders()?;
        let predicted = first..self.game.events().len();
        self.game.finish_tick()?;
        self.note_cues(predicted);
        self.raise_ghosts();
        self.remember();
        self.tell_of_the_weather()?;
        if self.now().is_multiple_of(INTERVAL) {
            self.send_snapshots(now);
        }
        Ok(())
    }

    fn now(&self) -> Tick {
        self.game.tally().ticks as Tick
    }

    fn note_cues(&mut self, predicted: std::ops::Range<usize>) {
        let cues = self.game.events().iter().enumerate().filter_map(|(index, it)| Some((index, Cue::of(it)?)));
        self.archive.cues.extend(cues.map(|(index, cue)| (cue, cue.actor().filter(|_| predicted.contains(&index)))));
    }

    fn remember(&mut self) {
        let (level, tick) = (self.history.level.clone(), self.now());
        let moment = self.history.begin(tick);
        let state = |it: &crate::world::BaseGeometry| {
            if it.is_dynamic() { self.game.world().state(it.id) } else { Some(BodyState::default()) }
        };
        moment.bodies.extend(level.solids.iter().map(state));
        for id in self.game.vessels().iter().map(|vessel| vessel.id) {
            let surfaces = self.game.world().ship(id).into_iter().flat_map(crate::Ship::flood_surfaces);
            moment.floods.extend(surfaces.map(|surface| (id, surface)));
        }
        self.game.players().iter().filter_map(Player::target).for_each(|it| moment.add(it));
        for (id, thing) in (0..).map(ThingId).zip(&self.things).filter_map(|(id, it)| Some((id, it.as_ref()?))) {
            let pose = |it: PlayerId| Some(self.game.players().get(it.index())?.character.pose());
            let place = thing.place(|body| moment.state(&level, body), pose);
            moment.things_m.extend(place.map(|it| (id, it.position_m)));
        }
    }

    fn tell_of_the_weather(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.weather, self.game.weather_changes()) != self.weather {
            let message = pack(&Down::Weather(super::level::describe(&self.game)?));
            self.history.tides = Tides::new(&self.game.site().sea);
            let welcomed = self
                .guests
                .values_mut()
                .filter(|it| matches!(it.standing, Standing::Loading(..) | Standing::Playing(_)));
            welcomed.for_each(|it| it.connection.send_message(&message));
        }
        Ok(())
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<ServerEvent<E::Message>> {
        self.events.pop()
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The same, to change. Bodies, ground and decks that are added to its world are not replicated, and its clients
    /// pass through them. Put them in the scene, or add [things](Self::add_thing).
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// What clients in this process can share.
    pub fn level(&self) -> &Arc<Level> {
        &self.history.level
    }

    /// Everyone who is connected and has a character.
    pub fn people(&self) -> impl Iterator<Item = PlayerId> {
        self.guests.values().filter_map(|it| Some(it.pilot()?.player))
    }

    /// The UDP payloads that have been sent to them, and that have come from them.
    pub fn traffic(&self) -> Traffic {
        Traffic { down_bytes: self.endpoint.bytes_out, up_bytes: self.endpoint.bytes_in }
    }

    /// A player's predicted state. If it is changed here, their client is corrected.
    pub fn state_mut(&mut self, player: PlayerId) -> Option<&mut E::State> {
        self.guests.values_mut().filter_map(Guest::pilot_mut).find(|it| it.player == player).map(|it| &mut it.pawn.own)
    }

    /// Sends a message to one player, or with none to all.
    ///
    /// # Errors
    /// If it is over 4 kB.
    pub fn send(&mut self, to: Option<PlayerId>, message: &E::Message) -> Result<()> {
        let (message, guests) = (pack(&Down::Message(pack_message(message)?)), self.guests.values_mut());
        guests
            .filter(|it| it.pilot().is_some_and(|it| to.is_none_or(|to| to == it.player)))
            .for_each(|it| it.connection.send_message(&message));
        Ok(())
    }

    /// Drops a player, who is shown the reason.
    pub fn kick(&mut self, now: Instant, player: PlayerId, reason: &str) {
        self.guests
            .values_mut()
            .filter(|it| it.pilot().is_some_and(|it| it.player == player))
            .for_each(|it| it.connection.close(now, reason));
    }

    /// Drops everyone. Send the packets that it then has.
    pub fn close(&mut self, now: Instant, reason: &str) {
        for guest in self.guests.values_mut() {
            guest.connection.close(now, reason);
            guest.connection.flush(now, &mut self.endpoint);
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
            Some(Arrival::For(handle, event)) => {
                if let Some(guest) = self.guests.get_mut(&handle.0).filter(|it| it.packets.has_some()) {
                    guest.packets.spend();
                    guest.connection.hear(event);
                }
            }
            Some(Arrival::Stranger(incoming)) => self.answer_the_door(now, *incoming),
            None => {}
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.outbox.pop_front()
    }
}

impl<E: Extension> std::fmt::Debug for Server<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("game", &self.game).field("guests", &self.guests.len()).finish_non_exhaustive()
    }
}
