//! One interface to the three places that a match can come from: this process, a server and a replay file.
//!
//! A caller asks for the time to show with [`Session::advance`], and then runs [`Session::tick`] for as long as
//! [`Session::is_tick_due`] says that the game is behind that time.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::connection::Connection;
use super::playback::Playback;
use crate::combat::{CombatData, Input};
use crate::game::{Game, PlayerId};
use crate::net::{Autopilot, Client, ClientEvent, ClientSettings, Conditions, JoinCode};
use crate::{Result, Scene};

/// How long a headless client sleeps when no tick is due. It is about a quarter of a tick.
const HEADLESS_POLL_INTERVAL: Duration = Duration::from_millis(4);

/// Is told what happens in a [`Session`], and can stop it. `()` is the observer that does nothing.
///
/// It is dropped with the session, after a client has told its server that it is leaving.
pub trait SessionObserver: Send {
    /// Called after each tick, for instance to record the match.
    fn on_tick(&mut self, _game: &Game) {}

    /// Called with each event of a session that has joined a server.
    fn on_client_event(&mut self, _client: &Client, _event: ClientEvent<()>) {}

    /// Called with each piece of damage that a replay comes to, as one line that names the file.
    fn on_warning(&mut self, _warning: &str) {}

    /// Whether the session should end now, as it should once the user has pressed Ctrl+C.
    fn should_stop(&self) -> bool {
        false
    }
}

impl SessionObserver for () {}

/// Where a match comes from.
pub(super) enum Source {
    Standalone(Box<Game>),
    Online(Box<Connection>),
    Replay(Box<Playback>),
}

/// A match as one player takes part in it or watches it.
pub struct Session {
    pub(super) source: Source,
    /// It comes after the source so that it is dropped after it.
    pub(super) observer: Box<dyn SessionObserver>,
}

impl Session {
    /// A session that runs the game itself, with no network.
    pub fn standalone(game: Game, observer: impl SessionObserver + 'static) -> Self {
        Self { source: Source::Standalone(Box::new(game)), observer: Box::new(observer) }
    }

    /// Joins a server over UDP, and waits until the player has a character.
    ///
    /// `conditions` adds delay and loss to the link, for testing. The default adds none.
    ///
    /// # Errors
    /// [`Network`](crate::ErrorKind::Network) if the server cannot be reached or refuses, or if the observer stops it.
    /// It also fails if a setting is invalid.
    pub fn join(
        code: &JoinCode,
        settings: ClientSettings,
        conditions: Conditions,
        observer: impl SessionObserver + 'static,
    ) -> Result<Self> {
        let connection = Connection::join(code, settings, conditions, &observer)?;
        Ok(Self { source: Source::Online(Box::new(connection)), observer: Box::new(observer) })
    }

    /// Opens a replay file at its first tick. `scene` and `data` must be those that it was recorded with.
    ///
    /// # Errors
    /// If the file cannot be read, has no whole tick, or was recorded with other ships, land or rules.
    pub fn replay(
        path: impl AsRef<Path>,
        scene: &Scene,
        data: &Arc<CombatData>,
        mut observer: impl SessionObserver + 'static,
    ) -> Result<Self> {
        let playback = Playback::open(path.as_ref(), scene, data, &mut observer)?;
        Ok(Self { source: Source::Replay(Box::new(playback)), observer: Box::new(observer) })
    }

    /// The match as it stands. For a client, this is its own replica.
    pub fn game(&self) -> &Game {
        match &self.source {
            Source::Standalone(game) => game,
            Source::Online(connection) => connection.client.game().expect("a client that shares no level loads a game"),
            Source::Replay(playback) => playback.replay.game(),
        }
    }

    /// The client and the player that it joined as, if this session has joined a server.
    pub fn client(&self) -> Option<(&Client, PlayerId)> {
        match &self.source {
            Source::Online(connection) => Some((&connection.client, connection.player)),
            _ => None,
        }
    }

    /// The damage that has been found so far, if this session is a replay.
    pub fn replay_warnings(&self) -> Option<&[String]> {
        match &self.source {
            Source::Replay(playback) => Some(playback.replay.warnings()),
            _ => None,
        }
    }

    /// Runs up to `ticks` ticks with no window, and returns how many it ran.
    ///
    /// A standalone game and a replay run as fast as they can. On a server, a bot plays in real time. It stops early if
    /// a replay ends or the observer says so.
    ///
    /// # Errors
    /// [`Network`](crate::ErrorKind::Network) if it is disconnected, and any error of the game or the replay.
    pub fn run_headless(&mut self, ticks: u64) -> Result<u64> {
        let mut autopilot = Autopilot::new(self.game().players().len() as u64);
        let mut ticks_run = 0;
        while ticks_run < ticks && !self.has_ended() && !self.observer.should_stop() {
            let time_s = self.advance(f64::INFINITY, 0.0)?;
            if !self.is_tick_due(time_s) {
                std::thread::sleep(HEADLESS_POLL_INTERVAL);
                continue;
            }
            let input = self.client().map_or_else(Input::default, |(client, _)| autopilot.think(client));
            self.tick(None, input)?;
            ticks_run += 1;
        }
        Ok(ticks_run)
    }

    /// Whether this is a replay that has reached its end.
    pub(super) fn has_ended(&self) -> bool {
        matches!(&self.source, Source::Replay(playback) if playback.has_ended)
    }

    /// Returns the time to show, `elapsed_s` after `shown_s` was shown. A client keeps to its server's clock instead.
    pub(super) fn advance(&mut self, shown_s: f64, elapsed_s: f64) -> Result<f64> {
        if let Source::Online(connection) = &mut self.source {
            connection.update(&mut *self.observer)?;
            return Ok(connection.client.time_s());
        }
        let world = self.game().world();
        if self.has_ended() {
            return Ok(world.time_s());
        }
        // Only the latest tick can be drawn, and a replay may begin at any time.
        Ok((shown_s + elapsed_s).max(world.time_s() - world.tick_s()))
    }

    pub(super) fn is_tick_due(&self, time_s: f64) -> bool {
        match &self.source {
            Source::Online(connection) => connection.client.is_due(),
            _ => !self.has_ended() && self.game().world().time_s() < time_s,
        }
    }

    /// Runs one tick. In a standalone game `input` is `player`'s, and online it is the client's own player's.
    pub(super) fn tick(&mut self, player: Option<PlayerId>, input: Input) -> Result<()> {
        let game = match &mut self.source {
            Source::Standalone(game) => {
                if let Some(player) = player {
                    game.command(player, input);
                }
                game.step()?;
                Some(&**game)
            }
            Source::Online(connection) => {
                connection.tick(input);
                connection.client.game()
            }
            Source::Replay(playback) => {
                playback.step(&mut *self.observer)?;
                Some(playback.replay.game())
            }
        };
        if let Some(game) = game {
            self.observer.on_tick(game);
        }
        Ok(())
    }
}
