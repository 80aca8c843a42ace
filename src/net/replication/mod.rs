//! State replication for any game: snapshots from the server, and inputs from its clients.
//!
//! Each entity's state is quantised into a [`Record`] of whole numbers. What those numbers mean is the game's business,
//! and nothing in this module knows it. No decoder trusts its input: it gives `None`, or values that are in range.
//!
//! | Direction | Sender | Receiver |
//! |---|---|---|
//! | Server to client | [`SnapshotEncoder`] | [`SnapshotBuffer`], read at the tick of the [`InterpolationClock`] |
//! | Client to server | [`encode_input_packet`] | [`InputBuffer`] |

mod ack;
mod clock;
mod delta;
mod encoding;
mod input_buffer;
mod input_packet;
mod record;
mod rigid_body;
mod snapshot_buffer;
mod snapshot_encoder;

pub(super) use ack::SnapshotAck;
pub(super) use clock::InterpolationClock;
#[cfg(test)]
pub(super) use delta::write_delta;
#[cfg(any(test, fuzzing))]
pub(super) use encoding::ByteReader;
#[cfg(test)]
pub(super) use encoding::write_varint;
pub(super) use encoding::{pack, unpack};
pub(super) use input_buffer::InputBuffer;
pub(super) use input_packet::{InputPacket, TickInput, encode_input_packet};
pub(super) use record::{FixedPoint, POSITION_M, Record, RecordReader, RecordWriter};
pub(super) use rigid_body::{interpolate_body, write_body};
pub(super) use snapshot_buffer::{Sample, SnapshotBuffer, TimedRecord};
pub(super) use snapshot_encoder::{Interest, Replicated, SizeLimit, SnapshotContents, SnapshotEncoder};

use super::Tick;

/// The encoder uses no baseline older than this, which is about two seconds, so a client can forget older records.
/// A baseline's age then always fits in one byte.
const MAX_BASELINE_AGE_TICKS: Tick = 126;

/// The numbers at the start of a snapshot.
#[derive(Clone, Copy)]
pub(super) struct SnapshotHeader {
    /// The server's tick when it took the snapshot.
    pub tick: Tick,
    /// The newest input that the server had received from this client.
    pub newest_input_tick: Tick,
}
