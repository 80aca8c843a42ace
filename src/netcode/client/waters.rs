//! The water of each recent tick. A replay then runs no FFT, which would otherwise be most of its cost.

use std::collections::BTreeMap;

use crate::netcode::Tick;
use crate::{Result, Water, World};

/// A longer replay computes the rest afresh.
const MAX_WATERS: usize = 48;

/// The waters besides the world's own, by their ticks.
#[derive(Default)]
pub(super) struct RecentWaters {
    by_tick: BTreeMap<Tick, Water>,
    /// No replay will start before this tick, so the waters before it can be used again.
    pub oldest_needed_tick: Tick,
}

impl RecentWaters {
    /// Sets the world's clock to a tick.
    pub fn go_to(&mut self, world: &mut World, tick: Tick) -> Result<()> {
        self.exchange(world, tick, |world, water| world.go_to_tick(tick.into(), water))
    }

    pub fn step(&mut self, world: &mut World) -> Result<()> {
        self.exchange(world, world.ticks() as Tick + 1, |world, water| world.step_onto(Some(water)))
    }

    /// Forgets them all, as it must when the sea has changed.
    pub fn clear(&mut self) {
        self.by_tick.clear();
    }

    /// Lends the best water that there is for a tick, and keeps the one that the world gives in exchange.
    fn exchange(
        &mut self,
        world: &mut World,
        tick: Tick,
        swap: impl FnOnce(&mut World, &mut Water) -> Result<()>,
    ) -> Result<()> {
        let given_tick = world.ticks() as Tick;
        let mut water =
            self.by_tick.remove(&tick).or_else(|| self.take_spare()).unwrap_or_else(|| world.water().clone());
        swap(world, &mut water)?;
        self.by_tick.insert(given_tick, water);
        Ok(())
    }

    fn take_spare(&mut self) -> Option<Water> {
        let is_full = self.by_tick.len() >= MAX_WATERS;
        let oldest = self.by_tick.first_entry()?;
        (is_full || *oldest.key() < self.oldest_needed_tick).then(|| oldest.remove())
    }
}
