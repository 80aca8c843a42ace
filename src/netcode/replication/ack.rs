//! Acknowledgements of snapshots, as the newest tick and a bitfield of the ones before it.
//!
//! Every input packet repeats the whole bitfield, so a lost packet loses no acknowledgement. The server needs them to
//! know which records it may use as baselines.

use crate::netcode::Tick;

/// Which recent snapshots a client has received. `interval` is the number of ticks from one snapshot to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SnapshotAck {
    /// The tick of the newest snapshot, or zero before the first.
    pub newest_tick: Tick,
    /// Bit n is set if the snapshot n + 1 places before the newest was received.
    pub earlier_bits: u32,
}

impl SnapshotAck {
    pub fn contains(self, tick: Tick, interval: Tick) -> bool {
        tick == self.newest_tick || self.earlier_bits & self.bit_for(tick, interval) != 0
    }

    pub fn insert(&mut self, tick: Tick, interval: Tick) {
        if tick > self.newest_tick {
            let previous_tick = std::mem::replace(&mut self.newest_tick, tick);
            let places = (tick - previous_tick) / interval;
            self.earlier_bits = self.earlier_bits.unbounded_shl(places) | self.bit_for(previous_tick, interval);
        } else {
            self.earlier_bits |= self.bit_for(tick, interval);
        }
    }

    /// The bit that stands for a tick, or zero if the tick is not one of the 32 snapshots before the newest.
    fn bit_for(self, tick: Tick, interval: Tick) -> u32 {
        match self.newest_tick.saturating_sub(tick) / interval {
            0 => 0,
            places_back => 1_u32.unbounded_shl(places_back - 1),
        }
    }
}
