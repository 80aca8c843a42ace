//! Keeps the tick that is drawn just behind the snapshots that have come.

use std::collections::VecDeque;

use crate::net::{INTERVAL, TICK_S, Tick};

/// How many snapshots it goes by.
const WINDOW: usize = 60;
/// Farther behind than this (ticks), it jumps instead of catching up.
const MOST_BEHIND: f64 = 20.0;
/// How far (ticks) it runs past the newest snapshot before it waits.
const MOST_AHEAD: f64 = 14.0;

#[derive(Default)]
pub(super) struct Clock {
    /// Ticks of this machine's own time.
    local: f64,
    /// Each snapshot's tick, and how far that was ahead of local time when it came.
    arrivals: VecDeque<(Tick, f64)>,
    /// The lead that the drawn tick should have.
    wanted: f64,
    pub newest: Tick,
    pub drawn: Option<f64>,
}

impl Clock {
    pub fn note(&mut self, tick: Tick) {
        // What came before an outage says nothing of the link after it.
        self.arrivals.retain(|it| it.0.saturating_add(INTERVAL * WINDOW as Tick) > tick);
        self.arrivals.drain(..self.arrivals.len().saturating_sub(WINDOW));
        self.arrivals.push_back((tick, f64::from(tick) - self.local));
        self.newest = self.newest.max(tick);
        let mut leads = Vec::from_iter(self.arrivals.iter().map(|it| it.1));
        let place = leads.len() / 10;
        let late = *leads.select_nth_unstable_by(place, f64::total_cmp).1;
        // Room for the next snapshot, and on a lossy link for the one after it.
        let spare = if self.loss() > 0.0 { 2.0 } else { 1.5 };
        self.wanted = late - spare * f64::from(INTERVAL);
    }

    /// The share of recent snapshots that have not come. Some may yet.
    pub fn loss(&self) -> f64 {
        let (ticks, settled) = (self.arrivals.iter().map(|it| it.0), self.newest.saturating_sub(8));
        let expected = ticks.clone().min().map_or(0, |first| settled.saturating_sub(first) / INTERVAL);
        if expected == 0 {
            0.0
        } else {
            (1.0 - ticks.filter(|&it| it < settled).count() as f64 / f64::from(expected)).max(0.0)
        }
    }

    pub fn pass(&mut self, seconds: f64) {
        self.local += seconds / TICK_S;
    }

    /// Runs a little fast or slow, and never backward.
    pub fn advance(&mut self, seconds: f64) {
        if self.arrivals.is_empty() {
            return;
        }
        let (aim, ticks) = ((self.local + self.wanted).max(1.0), seconds / TICK_S);
        let before = self.drawn.unwrap_or(aim);
        let error = aim - before - ticks;
        let next = if error > MOST_BEHIND { aim } else { before + ticks * (1.0 + (0.02 * error).clamp(-0.5, 0.08)) };
        self.drawn = Some(next.min(f64::from(self.newest) + MOST_AHEAD).min(4e9).max(self.drawn.unwrap_or(1.0)));
    }
}
