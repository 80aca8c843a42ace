//! The server's input buffer (or jitter buffer) for one client.
//!
//! Inputs arrive in bursts, twice, out of order or not at all. The buffer gives them out in order and evenly, usually
//! one on each server tick, so that the player moves smoothly for everyone else.
//!
//! Each input is numbered with the tick that the client was drawing, which is a little behind the server's. The player
//! moves by one step for each number, so after a stall the server may apply several inputs in one of its own ticks.
//!
//! That also prevents speed hacks. No number is applied twice, and none is accepted before the server has reached it,
//! so a client gains nothing by sending more inputs or earlier ones.

use std::collections::VecDeque;

use crate::net::{HISTORY_TICKS, Tick};
use crate::netcode::replication::{InputPacket, TickInput};

/// After this much silence, which is half a second, the player goes on with no input.
const SILENCE_TICKS: Tick = 30;
/// Lost inputs are made up by repeating the last one, unless the gap is longer than this. Then the gap is skipped.
const MAX_GAP_TICKS: Tick = 30;
/// A client that keeps sending, but lags the server by more than this, also goes on with no input. The
/// server can rewind by `HISTORY_TICKS`, and the same again leaves a stalled client time to catch up.
const MAX_LAG_TICKS: Tick = 2 * HISTORY_TICKS;

/// A backlog that stays above one input for this long only adds latency, so one extra input is applied.
const DRAIN_PERIOD_TICKS: Tick = 30;
/// Ordinary jitter stays under this backlog, which is 200 ms. A larger one comes from a stall.
const MAX_STEADY_BACKLOG_TICKS: usize = 12;
/// A stall's backlog is worked off at this rate, so that others see the player hurry and not jump.
const CATCH_UP_INPUTS_PER_TICK: usize = 4;

pub(crate) struct InputBuffer<I> {
    /// The inputs that wait to be applied, in order of their ticks. All are later than `last_applied`.
    queue: VecDeque<I>,
    last_applied: I,
    newest_received_tick: Tick,
    /// The number of server ticks since a new input arrived.
    silent_ticks: Tick,
    /// The smallest backlog in this drain period.
    min_backlog_ticks: usize,
}

impl<I: TickInput> InputBuffer<I> {
    /// The buffer of a player who joins at the server's tick `now`.
    pub fn new(now: Tick) -> Self {
        // The first inputs are numbered from before the player joined, so leave room for them.
        let mut last_applied = I::default();
        last_applied.set_tick(now.saturating_sub(SILENCE_TICKS));
        Self { queue: VecDeque::new(), last_applied, newest_received_tick: 0, silent_ticks: 0, min_backlog_ticks: 0 }
    }

    pub fn last_applied_tick(&self) -> Tick {
        self.last_applied.tick()
    }

    pub fn newest_received_tick(&self) -> Tick {
        self.newest_received_tick
    }

    /// Queues a packet's inputs, except for duplicates and for ticks that the server has not reached.
    ///
    /// The caller must have told [`InputPacket::decode`] to skip every tick up to the last one applied.
    pub fn insert(&mut self, packet: InputPacket<I>, now: Tick) {
        if (self.newest_received_tick + 1..=now).contains(&packet.newest_tick) {
            self.newest_received_tick = packet.newest_tick;
            self.silent_ticks = 0;
        }
        for input in packet.inputs.into_iter().filter(|input| input.tick() <= now) {
            if let Err(position) = self.queue.binary_search_by_key(&input.tick(), I::tick) {
                self.queue.insert(position, input);
            }
        }
    }

    /// Starts a server tick, and gives the greatest number of inputs to apply in it.
    pub fn begin_tick(&mut self, now: Tick) -> usize {
        self.silent_ticks += 1;
        let backlog_ticks = self.queue.back().map_or(0, |newest| (newest.tick() - self.last_applied_tick()) as usize);
        self.min_backlog_ticks = self.min_backlog_ticks.min(backlog_ticks);

        let mut has_needless_backlog = false;
        if now.is_multiple_of(DRAIN_PERIOD_TICKS) {
            has_needless_backlog = self.min_backlog_ticks > 1;
            self.min_backlog_ticks = usize::MAX;
        }

        if backlog_ticks > MAX_STEADY_BACKLOG_TICKS {
            CATCH_UP_INPUTS_PER_TICK
        } else if has_needless_backlog {
            2
        } else {
            1
        }
    }

    /// Gives the input for the player's next tick, or `None` if that input may still arrive.
    ///
    /// Pass the input to [`mark_applied`](Self::mark_applied) before asking for another.
    pub fn next_input(&mut self, now: Tick) -> Option<I> {
        let Some(oldest_queued_tick) = self.queue.front().map(I::tick) else {
            return self.idle_input(now);
        };
        let gap_ticks = oldest_queued_tick - self.last_applied_tick();
        if gap_ticks == 1 || gap_ticks > MAX_GAP_TICKS {
            return self.queue.pop_front();
        }
        // A later input has arrived, so the next one is taken to be lost. The player probably held the same keys.
        let mut repeated = self.last_applied.clone();
        repeated.set_tick(self.last_applied_tick() + 1);
        Some(repeated)
    }

    /// Gives an empty input if the client has gone quiet or fallen too far behind.
    fn idle_input(&self, now: Tick) -> Option<I> {
        let tick = self.last_applied_tick() + 1;
        let has_gone_quiet = tick + SILENCE_TICKS <= now && self.silent_ticks > SILENCE_TICKS;
        let is_too_far_behind = tick + MAX_LAG_TICKS < now;
        if !has_gone_quiet && !is_too_far_behind {
            return None;
        }
        let mut idle = I::default();
        idle.set_tick(tick);
        Some(idle)
    }

    pub fn mark_applied(&mut self, input: I) {
        self.last_applied = input;
    }
}
