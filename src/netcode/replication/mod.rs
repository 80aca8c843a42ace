//! State replication for any game: snapshots from the server, and inputs from its clients.
//!
//! Each entity's state is quantised into a [`Record`] of whole numbers. What those numbers mean is the game's business,
//! and nothing in this module knows it. No decoder trusts its input: it gives `None`, or values that are in range.
//!
//! | Direction | Sender | Receiver |
//! |---|---|---|
//! | Server to client | [`SnapshotEncoder`] | [`SnapshotBuffer`] |
//! | Client to server | [`encode_input_packet`] | [`InputPacket::decode`] |

mod ack;
mod delta;
mod encoding;
mod input_packet;
mod record;
mod snapshot_buffer;
mod snapshot_encoder;

pub(crate) use ack::SnapshotAck;
#[cfg(test)]
pub(crate) use delta::write_delta;
#[cfg(any(test, fuzzing))]
pub(crate) use encoding::ByteReader;
#[cfg(test)]
pub(crate) use encoding::write_varint;
pub(crate) use encoding::{pack, unpack};
pub(crate) use input_packet::{InputPacket, TickInput, encode_input_packet};
pub(crate) use record::{FixedPoint, POSITION_M, Record, RecordReader, RecordWriter};
#[cfg(feature = "net")]
pub(crate) use snapshot_buffer::{NextRecord, Sample, TimedRecord};
pub(crate) use snapshot_buffer::{SnapshotBuffer, TICK_LIMIT};
pub(crate) use snapshot_encoder::{Interest, Replicated, SizeLimit, SnapshotContents, SnapshotEncoder};

use super::Tick;

/// The encoder uses no baseline older than this, which at 60 Hz is two seconds, so a client can forget older records.
/// A baseline's age then always fits in one byte.
const MAX_BASELINE_AGE_TICKS: Tick = 126;

/// The numbers at the start of a snapshot.
#[derive(Clone, Copy)]
pub(crate) struct SnapshotHeader {
    /// The server's tick when it took the snapshot.
    pub tick: Tick,
    /// The newest input that the server had received from this client.
    pub newest_input_tick: Tick,
}
