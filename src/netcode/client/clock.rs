//! Clock synchronisation: it keeps a client just far enough ahead that its inputs reach the server in time.
//!
//! Each snapshot names the newest input that the server had at its tick. The client knows when it sent that one, so it
//! learns by when the input for that tick had to leave. It takes an early one of those deadlines:
//!
//! ```text
//! target tick = local time + 90th percentile of (snapshot's tick − local time at which that input was sent) + margin
//! ```
//!
//! No past adjustment enters that, so the clock cannot hunt. It approaches the target by running slightly fast or slow.

use std::collections::VecDeque;

use crate::netcode::Tick;
use crate::netcode::replication::TICK_LIMIT;

/// The estimate uses this many snapshots.
const WINDOW_SNAPSHOTS: usize = 45;
// The rest are tuned values.
const MARGIN_TICKS: f64 = 0.5;
/// Until an input has been answered, the lead is the round trip and this much more.
const FIRST_MARGIN_S: f64 = 0.05;
/// The change in the clock's rate for each second of error, and the limits of that change.
const RATE_GAIN_PER_S: f64 = 1.5;
const MAX_SLOWDOWN: f64 = 0.5;
const MAX_SPEEDUP: f64 = 0.1;
/// Farther behind its target than this, the clock jumps instead of catching up.
const MAX_CATCH_UP_S: f64 = 0.25;
/// The clock runs this far past the newest snapshot, and then waits.
const MAX_LEAD_S: f64 = 1.25;

#[derive(Default)]
pub(super) struct PredictionClock {
    /// This machine's own time, in ticks since the world arrived.
    local_ticks: f64,
    offsets_ticks: VecDeque<f64>,
    /// The offset to start with, which leaves out the first margin.
    first_offset_ticks: Option<f64>,
    newest_snapshot_tick: Tick,
    drawn_tick: Option<f64>,
}

impl PredictionClock {
    /// The time to draw, in fractional ticks. There is none until a snapshot has arrived.
    pub fn drawn_tick(&self) -> Option<f64> {
        self.drawn_tick
    }

    pub fn local_ticks(&self) -> f64 {
        self.local_ticks
    }

    pub fn advance_local_time(&mut self, elapsed_ticks: f64) {
        self.local_ticks += elapsed_ticks;
    }

    /// Notes a snapshot, with the local time at which the newest input that it answers was sent.
    pub fn record(&mut self, tick: Tick, input_sent_at: Option<f64>, round_trip_ticks: f64) {
        self.newest_snapshot_tick = self.newest_snapshot_tick.max(tick);
        match input_sent_at {
            Some(sent_at) => {
                self.offsets_ticks.push_back(f64::from(tick) - 1.0 - sent_at);
                self.offsets_ticks.drain(..self.offsets_ticks.len().saturating_sub(WINDOW_SNAPSHOTS));
            }
            None if self.offsets_ticks.is_empty() => {
                self.first_offset_ticks =
                    Some(f64::from(self.newest_snapshot_tick) + round_trip_ticks - self.local_ticks);
            }
            None => {}
        }
    }

    fn target_offset_ticks(&self, tick_s: f64) -> Option<f64> {
        if self.offsets_ticks.is_empty() {
            return Some(self.first_offset_ticks? + FIRST_MARGIN_S / tick_s);
        }
        let mut offsets: smallvec::SmallVec<[f64; WINDOW_SNAPSHOTS]> = self.offsets_ticks.iter().copied().collect();
        let rank = offsets.len() * 9 / 10;
        Some(*offsets.select_nth_unstable_by(rank, f64::total_cmp).1 + MARGIN_TICKS)
    }

    /// Moves the drawn tick on by about the elapsed time, and steers it toward its target. It never runs backward.
    pub fn advance_drawn_tick(&mut self, elapsed_ticks: f64, tick_s: f64) {
        let Some(offset_ticks) = self.target_offset_ticks(tick_s) else { return };
        let newest_tick = f64::from(self.newest_snapshot_tick);
        let target_tick = (self.local_ticks + offset_ticks).max(newest_tick);
        let previous_tick = self.drawn_tick.unwrap_or(target_tick - elapsed_ticks);
        let error_s = (target_tick - previous_tick - elapsed_ticks) * tick_s;
        let rate = 1.0 + (RATE_GAIN_PER_S * error_s).clamp(-MAX_SLOWDOWN, MAX_SPEEDUP);
        let steered_tick = if error_s > MAX_CATCH_UP_S { target_tick } else { previous_tick + elapsed_ticks * rate };
        let last_tick = (newest_tick + MAX_LEAD_S / tick_s).min(f64::from(TICK_LIMIT));
        self.drawn_tick = Some(steered_tick.min(last_tick).max(self.drawn_tick.unwrap_or(newest_tick)));
    }
}
