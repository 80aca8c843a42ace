//! Replays, and their file format.
//!
//! A replay holds the snapshots of a viewer who sees everything and loses nothing. It does not hold inputs, because
//! simulating those again would diverge on another processor or in another release.
//!
//! ```text
//! file  = "deepswell replay", version, frame...
//! frame = length, CRC-32, a `Frame` in postcard
//! ```
//!
//! The version, the length and the checksum are each four little-endian bytes.

mod playback;
mod recorder;

use std::io::{self, Read, Write};

pub use playback::Replay;
pub use recorder::Recorder;
use serde::{Deserialize, Serialize};

use super::level::LevelSignature;
use super::protocol::{NameLists, Welcome};
use crate::error::require_or;
use crate::netcode::replication::{pack, unpack};
use crate::water::wake::WakeChange;
use crate::{ErrorKind, Result};

const MAGIC: &[u8; 16] = b"deepswell replay";
/// Version 1 has no [`Frame::Level`], and neither it nor version 2 has [`Frame::Wakes`].
const VERSION: u32 = 3;
const FRAME_HEADER_BYTES: u32 = 8;
const MAX_FRAME_BYTES: u32 = 4_000_000;

#[derive(Serialize, Deserialize)]
enum Frame {
    /// The first frame. The names let the replay play under other combat data too.
    Start(Welcome, NameLists),
    Snapshot(Vec<u8>),
    /// The scene's text again, since its weather has changed.
    Weather(String),
    /// The names again, since the combat files were reloaded.
    Names(NameLists),
    /// The second frame.
    Level(LevelSignature),
    Wakes(Vec<WakeChange>),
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

fn write_header(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())
}

/// Gives the file's version.
fn read_header(file: &mut impl Read) -> Result<u32> {
    let (mut magic, mut version) = ([0; 16], [0; 4]);
    let is_whole = file.read_exact(&mut magic).is_ok() && file.read_exact(&mut version).is_ok();
    let version = u32::from_le_bytes(version);
    let is_replay = is_whole && magic == *MAGIC && version > 0;
    require_or(is_replay, ErrorKind::Malformed, "it is not a deepswell replay; give a file that --save-replay wrote")?;
    require_or(version <= VERSION, ErrorKind::NewerVersion, "it is of a newer version; upgrade deepswell")?;
    Ok(version)
}

fn write_frame(out: &mut impl Write, frame: &Frame) -> io::Result<()> {
    let bytes = pack(frame);
    let header = [bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
    out.write_all(&[header.as_flattened(), &bytes].concat())
}

/// Gives `None` if the file ends between frames.
fn read_frame(file: &mut impl Read) -> Result<Option<Frame>, Damage> {
    let [length, checksum] = match read_up_to(file, FRAME_HEADER_BYTES)?.as_chunks() {
        ([], []) => return Ok(None),
        (&[length, checksum], _) => [length, checksum].map(u32::from_le_bytes),
        _ => return Err(Damage::CutShort),
    };
    if length > MAX_FRAME_BYTES {
        return Err(Damage::Corrupt);
    }
    let bytes = read_up_to(file, length)?;
    if bytes.len() < length as usize {
        return Err(Damage::CutShort);
    }
    if crc32fast::hash(&bytes) != checksum {
        return Err(Damage::Corrupt);
    }
    unpack(&bytes).map(Some).ok_or(Damage::Corrupt)
}

fn read_up_to(file: &mut impl Read, length: u32) -> Result<Vec<u8>, Damage> {
    let mut bytes = Vec::new();
    file.take(length.into()).read_to_end(&mut bytes).map_err(Damage::Unreadable)?;
    Ok(bytes)
}
