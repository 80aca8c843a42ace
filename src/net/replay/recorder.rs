//! Writes a replay as a game is played.

use std::io::{self, Write};
use std::sync::Arc;

use super::{Frame, write_frame, write_header};
use crate::combat::CombatData;
use crate::error::check;
use crate::game::Game;
use crate::net::protocol::{CosmeticEvent, MAX_PLAYERS, NameLists, ReplicatedState, SeesEverything};
use crate::net::{Level, SEND_INTERVAL_TICKS, Tick, level};
use crate::netcode::replication::{SizeLimit, SnapshotAck, SnapshotContents, SnapshotEncoder, SnapshotHeader, pack};
use crate::water::wake::{WakeChange, WakeTracker};
use crate::{Error, ErrorKind, Result};

/// Records a [`Replay`](super::Replay). Each frame is written whole, so a crash loses only what the writer had buffered.
#[doc(alias = "demo recorder")]
pub struct Recorder<W> {
    out: W,
    level: Arc<Level>,
    state: ReplicatedState,
    encoder: SnapshotEncoder,
    wakes: WakeTracker,
    /// The events since the last snapshot.
    events: Vec<CosmeticEvent>,
    /// The weather and the combat data that the file has been told of.
    weather_changes: u32,
    data: Arc<CombatData>,
}

impl<W: Write> Recorder<W> {
    /// Starts a replay of a standalone game or of a server's.
    ///
    /// # Errors
    /// If it cannot be written, or the game has over 256 players.
    pub fn new(game: &Game, mut out: W) -> Result<Self> {
        check("the number of players and bots in a replay", game.players().len() as f64, 0.0..=MAX_PLAYERS as f64)?;
        write_header(&mut out).map_err(not_saved)?;
        let mut recorder = Self {
            out,
            level: Level::of(game),
            state: ReplicatedState::default(),
            encoder: SnapshotEncoder::default(),
            wakes: WakeTracker::default(),
            events: Vec::new(),
            weather_changes: game.weather_changes(),
            data: game.arena().data().clone(),
        };
        recorder.write(&Frame::Start(recorder.level.welcome(game)?, NameLists::of(game.arena().data())))?;
        recorder.write(&Frame::Level(recorder.level.signature.clone()))?;
        Ok(recorder)
    }

    /// Records the game's latest tick. Call this after each one.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn record(&mut self, game: &Game) -> Result<()> {
        self.events.extend(game.reported_events().iter().filter_map(CosmeticEvent::of));
        if self.weather_changes != game.weather_changes() {
            self.weather_changes = game.weather_changes();
            self.write(&Frame::Weather(level::scene_text(game)?))?;
        }
        if !Arc::ptr_eq(&self.data, game.arena().data()) {
            self.data = game.arena().data().clone();
            self.write(&Frame::Names(NameLists::of(&self.data)))?;
        }
        if (game.tally().ticks as Tick).is_multiple_of(SEND_INTERVAL_TICKS) {
            for changes in
                self.wakes.changes(game.world().water().wake_field(), |_| true).chunks(WakeChange::MAX_PER_MESSAGE)
            {
                self.write(&Frame::Wakes(changes.to_vec()))?;
            }
            let snapshot = self.encode_snapshot(game);
            self.write(&Frame::Snapshot(snapshot))?;
        }
        Ok(())
    }

    fn encode_snapshot(&mut self, game: &Game) -> Vec<u8> {
        self.state.capture::<()>(game, &self.level, &[], &[]);
        let tick = self.state.tick;
        let contents = SnapshotContents {
            header: SnapshotHeader { tick, newest_input_tick: tick },
            events: &pack(&self.events),
            shared: &self.state.entities,
            private: None,
        };
        let snapshot = self.encoder.encode(&contents, &SeesEverything, SizeLimit::UNLIMITED);
        // A file loses nothing, so each snapshot is the next one's baseline.
        self.encoder.acknowledge(SnapshotAck { newest_tick: tick, earlier_bits: 0 }, SEND_INTERVAL_TICKS);
        self.events.clear();
        snapshot
    }

    fn write(&mut self, frame: &Frame) -> Result<()> {
        write_frame(&mut self.out, frame).map_err(not_saved)
    }
}

fn not_saved(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("the replay is not being saved: {}", crate::files::cannot_write(&error)))
}

impl<W> std::fmt::Debug for Recorder<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}
