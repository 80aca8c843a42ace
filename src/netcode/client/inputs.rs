//! A client's recent inputs, which it replays after a correction and repeats in its packets.

use std::collections::VecDeque;

use crate::netcode::replication::{SnapshotAck, encode_input_packet};
use crate::netcode::{PlayerInput, Tick};

/// This covers the longest lead, and a round trip more, at the highest tick rate.
const MAX_INPUTS: usize = 720;
/// A packet repeats the inputs of this long. An older one would arrive too late.
const REPEAT_S: f64 = 0.1;

struct GivenInput {
    tick: Tick,
    record: Vec<i64>,
    /// The input as the server will read it.
    input: PlayerInput,
    /// The local time, in ticks.
    given_at: f64,
}

/// The inputs, in order of their ticks. There are gaps where the clock has jumped.
#[derive(Default)]
pub(in crate::netcode) struct InputHistory(VecDeque<GivenInput>);

impl InputHistory {
    pub fn push(&mut self, tick: Tick, input: PlayerInput, given_at: f64) {
        let record = input.to_record();
        self.0.push_back(GivenInput { tick, input: PlayerInput::from_record(&record), record, given_at });
        self.0.drain(..self.0.len().saturating_sub(MAX_INPUTS));
    }

    /// Returns the input for a tick. In a gap the last one is held, as it is on the server.
    pub fn at(&self, tick: Tick) -> PlayerInput {
        let later = self.0.partition_point(|given| given.tick <= tick);
        later.checked_sub(1).map_or_else(PlayerInput::default, |index| self.0[index].input)
    }

    /// Returns the local time at which an input was sent, unless the clock stopped or jumped straight after it.
    pub fn sent_at(&self, tick: Tick) -> Option<f64> {
        let index = self.0.binary_search_by_key(&tick, |given| given.tick).ok()?;
        self.0.get(index + 1).filter(|next| next.tick == tick + 1)?;
        Some(self.0[index].given_at)
    }

    pub fn packet(&self, ack: SnapshotAck, tick_s: f64) -> Vec<u8> {
        let newest_tick = self.0.back().map_or(0, |newest| newest.tick);
        let newest_first = self.0.iter().rev().zip((0..=newest_tick).rev());
        let consecutive =
            newest_first.take_while(|(given, tick)| given.tick == *tick).map(|(given, _)| &given.record[..]);
        encode_input_packet(ack, newest_tick, consecutive.take((REPEAT_S / tick_s).ceil() as usize))
    }
}
