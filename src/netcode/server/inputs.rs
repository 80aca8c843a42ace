//! The inputs of one client, which wait for their ticks.
//!
//! A pawn gets exactly one input on each of the server's ticks, and only the server's clock makes a tick. So a client
//! gains no speed by sending more inputs or earlier ones.

use std::collections::BTreeMap;

use crate::netcode::input::NumberedInput;
use crate::netcode::{PlayerInput, Tick};

/// An input is kept if it is up to this far ahead.
const MAX_EARLY_S: f64 = 2.0;
/// A missing input is taken to be the same as the last. After this long with none, the player's hands are off.
const MAX_SILENCE_S: f64 = 1.0;

pub(super) struct InputQueue {
    waiting: BTreeMap<Tick, PlayerInput>,
    current: NumberedInput,
    /// The server's latest tick, and the last at which a new input was taken.
    now: Tick,
    taken_at: Tick,
    pub newest_received_tick: Tick,
    tick_s: f64,
}

impl InputQueue {
    pub fn new(tick_s: f64) -> Self {
        Self {
            waiting: BTreeMap::new(),
            current: NumberedInput::default(),
            now: 0,
            taken_at: 0,
            newest_received_tick: 0,
            tick_s,
        }
    }

    pub fn current(&self) -> PlayerInput {
        self.current.input
    }

    pub fn oldest_wanted_tick(&self) -> Tick {
        self.current.tick + 1
    }

    /// Keeps the first input that is given for each tick.
    pub fn insert(&mut self, inputs: Vec<NumberedInput>) {
        let last_tick = self.now + (MAX_EARLY_S / self.tick_s) as Tick;
        for NumberedInput { tick, input } in inputs.into_iter().filter(|numbered| numbered.tick <= last_tick) {
            self.newest_received_tick = self.newest_received_tick.max(tick);
            self.waiting.entry(tick).or_insert(input);
        }
    }

    /// Returns the input for a tick. If that has not come, it is the newest that is due, however late.
    pub fn advance_to(&mut self, now: Tick) -> PlayerInput {
        self.now = now;
        while let Some(due) = self.waiting.first_entry().filter(|first| *first.key() <= now) {
            let (tick, input) = due.remove_entry();
            (self.current, self.taken_at) = (NumberedInput { tick, input }, now);
        }
        if f64::from(now - self.taken_at) * self.tick_s > MAX_SILENCE_S {
            self.current.input = PlayerInput::default();
        }
        self.current.input
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Controls;

    #[test]
    fn more_or_earlier_inputs_give_one_for_each_tick_and_no_sooner() {
        let input = |tick: Tick, helm: f64| NumberedInput { tick, input: Controls::default().with_helm(helm).into() };
        let mut queue = InputQueue::new(1.0 / 60.0);
        queue.insert((1..100_000).map(|tick| input(tick, 0.001 * f64::from(tick))).collect());
        queue.insert((1..100).map(|tick| input(tick, -1.0)).collect());
        assert_eq!(queue.waiting.len(), 120);
        for tick in 1..=200 {
            let expected = if tick <= 180 { 0.001 * f64::from(tick.min(120)) } else { 0.0 };
            assert_eq!(queue.advance_to(tick).controls.helm, expected, "tick {tick}");
        }
    }
}
