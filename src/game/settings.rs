//! What a game is started with.

use std::sync::Arc;

use crate::Result;
use crate::combat::CombatData;
use crate::error::check;

/// The size of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameSettings {
    /// From 1 to 100. By default there are as many as the scene has, and at least two.
    pub ships: Option<usize>,
    /// In all, shared among the ships: up to 1,000, and none by default.
    pub bots: usize,
    /// For the bots, and for where everyone starts.
    pub seed: u64,
    /// The rules of combat, and everyone's capsule. They must be for 60 ticks a second.
    pub data: Arc<CombatData>,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self { ships: None, bots: 0, seed: 0, data: CombatData::built_in() }
    }
}

impl GameSettings {
    /// The same, with this many ships.
    #[must_use]
    pub fn with_ships(self, ships: usize) -> Self {
        Self { ships: Some(ships), ..self }
    }

    /// The same, with this many bots.
    #[must_use]
    pub fn with_bots(self, bots: usize) -> Self {
        Self { bots, ..self }
    }

    /// The same, with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same, with other combat data.
    #[must_use]
    pub fn with_data(self, data: Arc<CombatData>) -> Self {
        Self { data, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check("the number of bots", self.bots as f64, 0.0..=1000.0)
    }
}
