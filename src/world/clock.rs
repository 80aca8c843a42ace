//! The fixed-timestep clock. It counts whole ticks from a starting time, so no rounding error builds up.

use crate::Result;
use crate::error::{check, check_time};

const DEFAULT_RATE_HZ: f64 = 60.0;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Clock {
    start_s: f64,
    pub ticks: u64,
    rate_hz: f64,
    /// The time that the host has advanced to, which is within the latest tick.
    pub frame_time_s: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { start_s: 0.0, ticks: 0, rate_hz: DEFAULT_RATE_HZ, frame_time_s: 0.0 }
    }
}

impl Clock {
    pub fn check_rate(rate_hz: f64) -> Result<()> {
        check("the tick rate (Hz)", rate_hz, 10.0..=10_000.0)
    }

    pub fn check(&self) -> Result<()> {
        Self::check_rate(self.rate_hz)?;
        [self.start_s, self.time_s(), self.frame_time_s].into_iter().try_for_each(check_time)
    }

    /// Returns the time of the latest tick.
    pub fn time_s(&self) -> f64 {
        self.time_after_s(0)
    }

    pub fn tick_s(&self) -> f64 {
        1.0 / self.rate_hz
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
    }

    pub fn set_rate(&mut self, rate_hz: f64) {
        *self = Self { start_s: self.time_s(), ticks: 0, rate_hz, ..*self };
    }

    pub fn jump_to(&mut self, time_s: f64) {
        *self = Self { start_s: time_s, ticks: 0, frame_time_s: time_s, ..*self };
    }

    /// Returns how far through the latest tick a time is, from 0 to 1. NaN counts as the end.
    pub fn fraction_at(&self, time_s: f64) -> f64 {
        if time_s.is_nan() {
            return 1.0;
        }
        let ticks_ago = (self.time_s() - time_s) * self.rate_hz;
        (1.0 - ticks_ago).clamp(0.0, 1.0)
    }

    /// Returns the number of ticks that bring the clock to `time_s` or just past it.
    pub fn ticks_until(&self, time_s: f64) -> u64 {
        // Rounding can put the estimate out by one, so it starts low and counts up.
        let mut ticks = ((time_s - self.time_s()) * self.rate_hz - 1.0).max(0.0) as u64;
        while self.time_after_s(ticks) < time_s {
            ticks += 1;
        }
        ticks
    }

    fn time_after_s(&self, more_ticks: u64) -> f64 {
        self.start_s + (self.ticks + more_ticks) as f64 / self.rate_hz
    }
}
