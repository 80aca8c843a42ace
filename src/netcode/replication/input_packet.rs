//! The datagram that a client sends: its acknowledgements of snapshots, and its latest inputs.
//!
//! An input that is sent again after a loss would come too late. Each packet therefore repeats the recent inputs, so
//! that the next packet makes up for a lost one. Inputs change little from tick to tick, and the repeats are cheap:
//!
//! ```text
//! packet = newest snapshot's tick, inverted ack bits, newest input's tick, delta...
//! ```
//!
//! The inputs go back one tick at a time from the newest, and each is a delta from the one before it in the packet. The
//! ack bits are inverted so that a link with no loss sends a zero, which is a one-byte varint.

use super::SnapshotAck;
use super::delta::{read_delta, write_delta};
use super::encoding::{ByteReader, write_varint};
use crate::netcode::Tick;

const MAX_INPUTS_PER_PACKET: usize = 16;
/// This many inputs are sent whatever their size. They cover two packets, so one loss in a row costs nothing.
const MIN_INPUTS_PER_PACKET: usize = 4;
/// Further inputs are repeated for as long as the packet stays within this size. The value is tuned.
const PACKET_BUDGET_BYTES: usize = 105;

/// A game's input for one tick. The default is what a player who touches nothing sends.
pub(crate) trait TickInput: Clone + Default {
    /// Reads an input from an untrusted record. Any record must give a valid input.
    fn from_record(tick: Tick, record: &[i64]) -> Self;

    /// The tick that the client gave this input for.
    fn tick(&self) -> Tick;

    fn set_tick(&mut self, tick: Tick);
}

/// Writes a packet from the records of consecutive inputs, starting at `newest_tick` and going back.
pub(crate) fn encode_input_packet<'a>(
    ack: SnapshotAck,
    newest_tick: Tick,
    records: impl Iterator<Item = &'a [i64]>,
) -> Vec<u8> {
    let mut out = Vec::new();
    write_varint(&mut out, ack.newest_tick.into());
    write_varint(&mut out, (!ack.earlier_bits).into());
    write_varint(&mut out, newest_tick.into());

    let mut baseline: &[i64] = &[];
    for (inputs_written, record) in records.take(MAX_INPUTS_PER_PACKET).enumerate() {
        let length_before = out.len();
        write_delta(&mut out, baseline, record);
        if out.len() > PACKET_BUDGET_BYTES && inputs_written >= MIN_INPUTS_PER_PACKET {
            out.truncate(length_before);
            break;
        }
        baseline = record;
    }
    out
}

/// A decoded packet.
#[derive(Debug, PartialEq)]
pub(crate) struct InputPacket<I> {
    pub ack: SnapshotAck,
    pub newest_tick: Tick,
    /// The inputs, newest first.
    pub inputs: Vec<I>,
}

impl<I: TickInput> InputPacket<I> {
    /// Decodes a packet, and skips the inputs from before `oldest_wanted_tick`. Gives `None` if it is damaged.
    pub fn decode(bytes: &[u8], oldest_wanted_tick: Tick) -> Option<Self> {
        let mut reader = ByteReader::new(bytes);
        let ack = SnapshotAck { newest_tick: reader.varint()?, earlier_bits: !reader.varint::<u32>()? };
        let newest_tick = reader.varint()?;

        let mut inputs = Vec::new();
        let mut record = Vec::new();
        for tick in (oldest_wanted_tick..=newest_tick).rev().take(MAX_INPUTS_PER_PACKET) {
            if reader.is_empty() {
                break;
            }
            record = read_delta(&mut reader, &record)?;
            inputs.push(I::from_record(tick, &record));
        }
        Some(Self { ack, newest_tick, inputs })
    }
}
