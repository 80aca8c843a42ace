//! A replay is the snapshots of a viewer who sees everything and misses nothing. Orders would diverge on another
//! processor.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::archive::Archive;
use super::client::Replica;
use super::feed::Feed;
use super::history::History;
use super::signature::LevelSignature;
use super::wire::{Cue, MOST_PLAYERS, Names, Receipt, Welcome, pack, unpack};
use super::{INTERVAL, Level, TICK_S, Tick, level};
use crate::combat::CombatData;
use crate::error::{check, require};
use crate::game::Game;
use crate::{Error, Result, Scene};

const MAGIC: &[u8; 16] = b"deepswell replay";
/// Version 1 has no [`Frame::Level`].
const VERSION: u32 = 2;
const MOST_FRAME_BYTES: u32 = 4_000_000;

/// After the magic and the version, each is its length, its checksum and its bytes.
#[derive(Serialize, Deserialize)]
enum Frame {
    /// With the names of the tags, clips and weapons, so that it plays under other combat data too.
    Start(Welcome, [Vec<String>; 3]),
    Snapshot(Vec<u8>),
    Weather(String),
    /// Those names again, since the combat files were reloaded.
    Names([Vec<String>; 3]),
    /// It comes straight after the start.
    Level(LevelSignature),
}

/// Why a frame could not be read.
enum Damage {
    CutShort,
    Corrupt,
    Unreadable(io::Error),
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::CutShort => write!(f, "is cut short or damaged"),
            Self::Corrupt => write!(f, "is damaged"),
            Self::Unreadable(error) => write!(f, "cannot be read ({error})"),
        }
    }
}

/// Writes a game as it goes. Each frame is written whole, so a crash loses only what its writer had buffered.
pub struct Recorder<W> {
    out: W,
    level: Arc<Level>,
    archive: Archive,
    feed: Feed,
    weather: u32,
    data: Arc<CombatData>,
}

fn unwritten(error: io::Error) -> Error {
    Error::Invalid(format!("the replay is not being saved: {}", crate::files::cannot_write(&error)))
}

impl<W: Write> Recorder<W> {
    /// Begins one, of a standalone game or a server's.
    ///
    /// # Errors
    /// If it cannot be written, or the game has over 256 players.
    pub fn new(game: &Game, mut out: W) -> Result<Self> {
        check("the number of players and bots in a replay", game.players().len() as f64, 0.0..=MOST_PLAYERS as f64)?;
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat()).map_err(unwritten)?;
        let mut recorder = Self {
            out,
            level: Level::of(game),
            archive: Archive::default(),
            feed: Feed::default(),
            weather: game.weather_changes(),
            data: game.arena().data().clone(),
        };
        let welcome = recorder.level.welcome(game)?;
        recorder.write(&Frame::Start(welcome, Names::lists(game.arena().data())))?;
        recorder.write(&Frame::Level(recorder.level.signature.clone()))?;
        Ok(recorder)
    }

    fn write(&mut self, frame: &Frame) -> Result<()> {
        let bytes = pack(frame);
        let head = [bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
        self.out.write_all(&[head.as_flattened(), &bytes].concat()).map_err(unwritten)
    }

    /// Call this after each tick.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn record(&mut self, game: &Game) -> Result<()> {
        self.archive.cues.extend(game.reported_events().iter().filter_map(Cue::of).map(|it| (it, None)));
        if std::mem::replace(&mut self.weather, game.weather_changes()) != self.weather {
            self.write(&Frame::Weather(level::describe(game)?))?;
        }
        if !Arc::ptr_eq(&self.data, game.arena().data()) {
            self.data = game.arena().data().clone();
            self.write(&Frame::Names(Names::lists(&self.data)))?;
        }
        if !(game.tally().ticks as Tick).is_multiple_of(INTERVAL) {
            return Ok(());
        }
        self.archive.fill::<()>(game, &self.level, &[], &[]);
        let (tick, cues) = (self.archive.tick, Vec::from_iter(self.archive.cues.drain(..).map(|it| it.0)));
        let snapshot =
            self.feed.write([tick, tick], (&self.archive.entries, None), &cues, (None, &|_| true), [usize::MAX; 2]);
        self.feed.acknowledge(Receipt { newest: tick, earlier: 0 });
        self.write(&Frame::Snapshot(snapshot))
    }
}

/// Plays one back, as a game that can be drawn.
pub struct Replay<R> {
    file: R,
    own: Scene,
    game: Game,
    replica: Replica<()>,
    /// The last tick that has been read, and whether that is the end.
    read: Tick,
    is_read_out: bool,
    /// Names that have been read ahead, each with the first tick whose records use them.
    renamings: VecDeque<(Tick, Names)>,
    warnings: Vec<String>,
}

/// Gives none if the file ends between frames.
fn next_frame(file: &mut impl Read) -> Result<Option<Frame>, Damage> {
    let mut read_up_to = |length: u32| {
        let mut bytes = Vec::new();
        file.take(length.into()).read_to_end(&mut bytes).map(|_| bytes).map_err(Damage::Unreadable)
    };
    let [length, checksum] = match read_up_to(8)?.as_chunks() {
        ([], []) => return Ok(None),
        (&[length, checksum], _) => [length, checksum].map(u32::from_le_bytes),
        _ => return Err(Damage::CutShort),
    };
    if length > MOST_FRAME_BYTES {
        return Err(Damage::Corrupt);
    }
    let bytes = read_up_to(length)?;
    if bytes.len() < length as usize {
        return Err(Damage::CutShort);
    }
    unpack(&bytes).filter(|_| crc32fast::hash(&bytes) == checksum).map(Some).ok_or(Damage::Corrupt)
}

fn read_version(file: &mut impl Read) -> Result<u32> {
    let (mut magic, mut version) = ([0; 16], [0; 4]);
    let is_one = file.read_exact(&mut magic).and(file.read_exact(&mut version)).is_ok() && magic == *MAGIC;
    let version = u32::from_le_bytes(version);
    require(is_one && version > 0, "it is not a deepswell replay; give a file that --save-replay wrote")?;
    require(version <= VERSION, "it is of a newer version; upgrade deepswell")?;
    Ok(version)
}

impl<R: Read> Replay<R> {
    /// Loads its level. `own` gives the files of its ships and land, if it needs any.
    ///
    /// # Errors
    /// If it is not a replay, is of a newer version, or was recorded with other ships or land than those given.
    pub fn new(mut file: R, own: &Scene, data: &Arc<CombatData>) -> Result<Self> {
        let version = read_version(&mut file)?;
        let no_start = || Error::Invalid("it is cut short or damaged before its first tick; record another".to_owned());
        let Ok(Some(Frame::Start(welcome, names))) = next_frame(&mut file) else { return Err(no_start()) };
        let game = level::load(&welcome, own, data)?;
        let level = Level::of(&game);

        let mut warnings = Vec::new();
        if version >= 2 {
            let Ok(Some(Frame::Level(recorded))) = next_frame(&mut file) else { return Err(no_start()) };
            level.signature.require_same_as(&recorded)?;
        } else if !level.signature.is_empty() && level.fingerprint != welcome.level {
            // All that version 1 holds is a checksum, which another release may get differently from the same files.
            warnings.push("it seems to have been recorded with another ship or land; check --ship and --scene".into());
        }
        let replica = Replica::new(History::new(level), Names::new(&names, data));
        let renamings = VecDeque::new();
        Ok(Self { file, own: own.clone(), game, replica, read: 0, is_read_out: false, renamings, warnings })
    }

    /// What is wrong with it, as far as it has been read. Damage ends it early, and is reported here with its time.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn end_at(&mut self, damage: &Damage) {
        let time_s = f64::from(self.read) * TICK_S;
        self.warnings.push(format!("it {damage} after {time_s:.1} s, and stops there; the rest needs a good copy"));
        self.is_read_out = true;
    }

    /// Moves on a tick, and says whether there was one. It ends at the first frame that is cut short or damaged, with a
    /// [warning](Self::warnings).
    ///
    /// # Errors
    /// If its weather cannot be used.
    pub fn step(&mut self) -> Result<bool> {
        let mut tick = self.replica.view.tick + 1;
        while self.read < tick.saturating_add(INTERVAL) && !self.is_read_out {
            match next_frame(&mut self.file) {
                Ok(Some(Frame::Snapshot(bytes))) => match self.replica.read(&bytes) {
                    Some([newest, _]) if newest > self.read => {
                        tick = if newest - self.read > 4 * INTERVAL || self.read == 0 { newest } else { tick };
                        self.read = newest;
                    }
                    _ => self.end_at(&Damage::Corrupt),
                },
                Ok(Some(Frame::Weather(scene))) => {
                    let scene = level::adopt(&scene, &self.own)?;
                    self.game.set_scene(scene.clone(), scene.site()?);
                    self.replica.history.tides = super::tides::Tides::new(&self.game.site().sea);
                }
                Ok(Some(Frame::Names(names))) => {
                    self.renamings.pop_back_if(|(first_tick, _)| *first_tick > self.read);
                    self.renamings.push_back((self.read + INTERVAL, Names::new(&names, self.game.arena().data())));
                }
                Ok(Some(Frame::Start(..) | Frame::Level(_))) => self.end_at(&Damage::Corrupt),
                Ok(None) => self.is_read_out = true,
                Err(damage) => self.end_at(&damage),
            }
        }
        if tick > self.read {
            return Ok(false);
        }
        while let Some((_, names)) = self.renamings.pop_front_if(|it| it.0 <= tick) {
            self.replica.names = names;
        }
        self.replica.show(tick);
        self.replica.fly_the_balls();
        while self.replica.events.pop().is_some() {}
        self.replica.view.paint(&mut self.game, None).map(|()| true)
    }

    /// As it was at the latest tick.
    pub fn game(&self) -> &Game {
        &self.game
    }
}

impl<W> std::fmt::Debug for Recorder<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}

impl<R> std::fmt::Debug for Replay<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Replay").field("read", &self.read).finish_non_exhaustive()
    }
}
