//! Plays a replay back, with the same interpolation that a client uses.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::{Damage, Frame, read_frame, read_header};
use crate::combat::CombatData;
use crate::game::Game;
use crate::net::client::Replica;
use crate::net::history::{History, WaterHistory};
use crate::net::protocol::NameTable;
use crate::net::{Level, SEND_INTERVAL_TICKS, TICK_S, Tick, level};
use crate::{Error, ErrorKind, Result, Scene};

/// Playback jumps over a longer gap than this between two snapshots.
const MAX_GAP_TICKS: Tick = 4 * SEND_INTERVAL_TICKS;

/// Plays a recorded match back, as a game that can be drawn.
#[doc(alias = "demo", alias = "playback")]
pub struct Replay<R> {
    file: R,
    /// The scene that gives the files of the ships and the land.
    local_scene: Scene,
    game: Game,
    replica: Replica<()>,
    /// The tick of the newest snapshot that has been read. Reading keeps ahead of playing, for interpolation.
    newest_tick: Tick,
    has_reached_end: bool,
    /// Names that have been read ahead, each with the first tick whose records use them.
    pending_names: VecDeque<(Tick, NameTable)>,
    warnings: Vec<String>,
}

impl<R: Read> Replay<R> {
    /// Opens a replay, and loads its level. `own` gives the files of its ships and land, if it needs any.
    ///
    /// # Errors
    /// [`ErrorKind::Malformed`] if it is not a replay, [`ErrorKind::NewerVersion`] if a later release wrote it, and
    /// [`ErrorKind::Mismatch`] if it was recorded with other ships or land than those given.
    pub fn new(mut file: R, own: &Scene, data: &Arc<CombatData>) -> Result<Self> {
        let version = read_header(&mut file)?;
        let no_start =
            || Error::new(ErrorKind::Malformed, "it is cut short or damaged before its first tick; record another");
        let Ok(Some(Frame::Start(welcome, names))) = read_frame(&mut file) else { return Err(no_start()) };
        let game = level::load_game(&welcome, own, data)?;
        let level = Level::of(&game);

        let mut warnings = Vec::new();
        if version >= 2 {
            let Ok(Some(Frame::Level(recorded))) = read_frame(&mut file) else { return Err(no_start()) };
            level.signature.require_same_as(&recorded)?;
        } else if !level.signature.is_empty() && level.fingerprint != welcome.level_fingerprint {
            // All that version 1 holds is a checksum, which another release may get differently from the same files.
            warnings.push("it seems to have been recorded with another ship or land; check --ship and --scene".into());
        }
        Ok(Self {
            file,
            local_scene: own.clone(),
            game,
            replica: Replica::new(History::new(level), NameTable::new(&names, data)),
            newest_tick: 0,
            has_reached_end: false,
            pending_names: VecDeque::new(),
            warnings,
        })
    }

    /// Returns what is wrong with the replay, as far as it has been read. Damage is reported here with its time.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Plays one tick, and returns whether there was one. The replay ends at the first frame that is cut short or
    /// damaged, with a [warning](Self::warnings).
    ///
    /// # Errors
    /// If its weather cannot be used.
    pub fn step(&mut self) -> Result<bool> {
        let mut tick = self.replica.view.tick + 1;
        while self.newest_tick < tick.saturating_add(SEND_INTERVAL_TICKS) && !self.has_reached_end {
            let tick_before = self.newest_tick;
            self.read_next_frame()?;
            let is_first_snapshot = tick_before == 0 && self.newest_tick > 0;
            if is_first_snapshot || self.newest_tick - tick_before > MAX_GAP_TICKS {
                tick = self.newest_tick;
            }
        }
        if tick > self.newest_tick {
            return Ok(false);
        }

        while let Some((_, names)) = self.pending_names.pop_front_if(|(first_tick, _)| *first_tick <= tick) {
            self.replica.names = names;
        }
        self.replica.interpolate_to(tick);
        self.replica.fly_balls();
        // Nobody polls a replay's client events.
        while self.replica.events.pop().is_some() {}
        self.replica.view.apply_to(&mut self.game, None)?;
        Ok(true)
    }

    fn read_next_frame(&mut self) -> Result<()> {
        match read_frame(&mut self.file) {
            Ok(Some(Frame::Snapshot(bytes))) => match self.replica.receive(&bytes) {
                Some(header) if header.tick > self.newest_tick => self.newest_tick = header.tick,
                _ => self.stop_at(&Damage::Corrupt),
            },
            Ok(Some(Frame::Weather(text))) => {
                let scene = level::parse_with_local_files(&text, &self.local_scene)?;
                let site = scene.site()?;
                self.replica.history.water = WaterHistory::new(&site.sea);
                self.game.set_scene(scene, site);
            }
            Ok(Some(Frame::Names(names))) => {
                // Of several reloads between two snapshots, only the last counts.
                self.pending_names.pop_back_if(|(first_tick, _)| *first_tick > self.newest_tick);
                let table = NameTable::new(&names, self.game.arena().data());
                self.pending_names.push_back((self.newest_tick + SEND_INTERVAL_TICKS, table));
            }
            Ok(Some(Frame::Wakes(changes))) => {
                self.replica.history.wakes.apply(&changes);
                self.game.apply_wake_changes(&changes);
            }
            Ok(Some(Frame::Start(..) | Frame::Level(_))) => self.stop_at(&Damage::Corrupt),
            Ok(None) => self.has_reached_end = true,
            Err(damage) => self.stop_at(&damage),
        }
        Ok(())
    }

    fn stop_at(&mut self, damage: &Damage) {
        let time_s = f64::from(self.newest_tick) * TICK_S;
        self.warnings.push(format!("it {damage} after {time_s:.1} s, and stops there; the rest needs a good copy"));
        self.has_reached_end = true;
    }

    /// Returns the game as it was at the latest tick that has been played.
    pub fn game(&self) -> &Game {
        &self.game
    }
}

impl<R> std::fmt::Debug for Replay<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Replay").field("tick", &self.replica.view.tick).finish_non_exhaustive()
    }
}
