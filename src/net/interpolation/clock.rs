//! Clock synchronisation: it keeps the tick that a client draws just behind the snapshots that have arrived.
//!
//! Entity interpolation needs a snapshot on each side of the drawn tick. Drawing too early leaves none ahead, and
//! drawing too late adds latency. The clock notes how each recent snapshot's tick compared with local time when it
//! arrived, takes a late one of those as the offset to rely on, and subtracts an interpolation delay:
//!
//! ```text
//! target tick = local time + 10th percentile of (snapshot's tick − local time at arrival) − delay
//! ```
//!
//! The drawn tick approaches that target by running slightly fast or slow, and it never runs backward.

use std::collections::VecDeque;

use crate::net::{SEND_INTERVAL_TICKS, TICK_S, Tick};
use crate::netcode::replication::TICK_LIMIT;

/// The estimates use this many snapshots, which is two seconds of them.
const WINDOW_SNAPSHOTS: usize = 60;
const WINDOW_TICKS: Tick = SEND_INTERVAL_TICKS * WINDOW_SNAPSHOTS as Tick;
/// A snapshot this close to the newest may only have been overtaken, so it does not yet count as lost.
const REORDER_TICKS: Tick = 8;

/// The interpolation delay, in snapshot intervals. It leaves time for the next snapshot, and on a lossy link for the
/// one after it.
const DELAY_INTERVALS: f64 = 1.5;
const LOSSY_DELAY_INTERVALS: f64 = 2.0;

// The rest are tuned values.
/// The change in the clock's rate for each tick of error, and the limits of that change.
const RATE_GAIN: f64 = 0.02;
const MAX_SLOWDOWN: f64 = 0.5;
const MAX_SPEEDUP: f64 = 0.08;
/// Farther behind its target than this, the clock jumps instead of catching up.
const MAX_CATCH_UP_TICKS: f64 = 20.0;
/// The clock runs this far past the newest snapshot, and then waits.
const MAX_EXTRAPOLATION_TICKS: f64 = 14.0;

/// Tick zero stands for "nothing drawn yet", so the clock starts no earlier than this.
const FIRST_TICK: f64 = 1.0;

#[derive(Default)]
pub(crate) struct InterpolationClock {
    /// This machine's own time, in ticks since the client started.
    local_ticks: f64,
    arrivals: VecDeque<SnapshotArrival>,
    /// The target for the drawn tick, relative to local time.
    target_offset_ticks: f64,
    newest_snapshot_tick: Tick,
    drawn_tick: Option<f64>,
}

struct SnapshotArrival {
    tick: Tick,
    /// The snapshot's tick minus local time when it arrived. A late snapshot has a low offset.
    offset_ticks: f64,
}

impl InterpolationClock {
    /// The time to draw, in fractional ticks. There is none until a snapshot has arrived.
    pub fn drawn_tick(&self) -> Option<f64> {
        self.drawn_tick
    }

    pub fn newest_snapshot_tick(&self) -> Tick {
        self.newest_snapshot_tick
    }

    /// Moves local time on. Call this before recording the snapshots that arrived in that time.
    pub fn advance_local_time(&mut self, elapsed_s: f64) {
        self.local_ticks += elapsed_s / TICK_S;
    }

    /// Notes that a snapshot has just arrived, and updates the target.
    pub fn record_arrival(&mut self, tick: Tick) {
        // Arrivals from before an outage say nothing about the link after it.
        self.arrivals.retain(|arrival| arrival.tick.saturating_add(WINDOW_TICKS) > tick);
        self.arrivals.drain(..self.arrivals.len().saturating_sub(WINDOW_SNAPSHOTS));
        self.arrivals.push_back(SnapshotArrival { tick, offset_ticks: f64::from(tick) - self.local_ticks });
        self.newest_snapshot_tick = self.newest_snapshot_tick.max(tick);

        let delay_intervals = if self.loss() > 0.0 { LOSSY_DELAY_INTERVALS } else { DELAY_INTERVALS };
        self.target_offset_ticks = self.late_offset_ticks() - delay_intervals * f64::from(SEND_INTERVAL_TICKS);
    }

    /// The offset that nine in ten of the recent snapshots have bettered.
    fn late_offset_ticks(&self) -> f64 {
        let mut offsets: Vec<f64> = self.arrivals.iter().map(|arrival| arrival.offset_ticks).collect();
        let rank = offsets.len() / 10;
        let (_, tenth_percentile, _) = offsets.select_nth_unstable_by(rank, f64::total_cmp);
        *tenth_percentile
    }

    /// The share of the recent snapshots that have not arrived.
    pub fn loss(&self) -> f64 {
        let Some(first_tick) = self.arrivals.iter().map(|arrival| arrival.tick).min() else { return 0.0 };
        let end_tick = self.newest_snapshot_tick.saturating_sub(REORDER_TICKS);
        let expected = end_tick.saturating_sub(first_tick) / SEND_INTERVAL_TICKS;
        if expected == 0 {
            return 0.0;
        }
        let received = self.arrivals.iter().filter(|arrival| arrival.tick < end_tick).count();
        (1.0 - received as f64 / f64::from(expected)).max(0.0)
    }

    /// Moves the drawn tick on by about the elapsed time, and steers it toward its target.
    pub fn advance_drawn_tick(&mut self, elapsed_s: f64) {
        if self.arrivals.is_empty() {
            return;
        }
        let elapsed_ticks = elapsed_s / TICK_S;
        let target_tick = (self.local_ticks + self.target_offset_ticks).max(FIRST_TICK);
        let previous_tick = self.drawn_tick.unwrap_or(target_tick);
        let error_ticks = target_tick - previous_tick - elapsed_ticks;

        let steered_tick = if error_ticks > MAX_CATCH_UP_TICKS {
            target_tick
        } else {
            let rate = 1.0 + (RATE_GAIN * error_ticks).clamp(-MAX_SLOWDOWN, MAX_SPEEDUP);
            previous_tick + elapsed_ticks * rate
        };
        let latest_tick = (f64::from(self.newest_snapshot_tick) + MAX_EXTRAPOLATION_TICKS).min(f64::from(TICK_LIMIT));
        let earliest_tick = self.drawn_tick.unwrap_or(FIRST_TICK);
        self.drawn_tick = Some(steered_tick.min(latest_tick).max(earliest_tick));
    }
}
