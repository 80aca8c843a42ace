//! The settings that a game is started with.

use std::sync::Arc;

use crate::Result;
use crate::combat::CombatData;
use crate::error::check;

const MAX_BOTS: f64 = 1000.0;

/// The size of a game, its random seed and its combat data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameSettings {
    /// The number of ships, from 1 to 100. By default there are as many as the scene has, and at least two.
    pub ships: Option<usize>,
    /// The total number of bots, up to 1,000. They are shared among the ships. By default there are none.
    pub bots: usize,
    /// The seed of the bots' choices, and of where each player starts.
    pub seed: u64,
    /// The combat data, which also gives the characters' capsule. It must be compiled for 60 ticks a second.
    pub data: Arc<CombatData>,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self { ships: None, bots: 0, seed: 0, data: CombatData::built_in() }
    }
}

impl GameSettings {
    /// Sets the number of ships.
    #[must_use]
    pub fn with_ships(self, ships: usize) -> Self {
        Self { ships: Some(ships), ..self }
    }

    /// Sets the number of bots.
    #[must_use]
    pub fn with_bots(self, bots: usize) -> Self {
        Self { bots, ..self }
    }

    /// Sets the random seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the combat data.
    #[must_use]
    pub fn with_data(self, data: Arc<CombatData>) -> Self {
        Self { data, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check("the number of bots", self.bots as f64, 0.0..=MAX_BOTS)
    }
}
