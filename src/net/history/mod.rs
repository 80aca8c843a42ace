//! The world at each recent tick, for lag compensation and for reconciliation.
//!
//! A server's history is the world as it was, and a client's is the world as it was drawn. Either side steps a player
//! in a [`RewoundWorld`](rewound::RewoundWorld), which is one frame of its history.

mod rewound;
mod water;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

pub(super) use rewound::StationLookup;
pub(super) use water::WaterHistory;

use super::{HISTORY_TICKS, Level, TICK_S, Tick};
use crate::combat::Target;
use crate::game::ThingId;
use crate::hull::FloodSurface;
use crate::water::wake::WakeField;
use crate::{BodyId, BodyState, Character};

#[derive(Default)]
pub(super) struct HistoryFrame {
    pub tick: Tick,
    /// The state of each of the level's bases, unless it is hidden or gone.
    pub bodies: Vec<Option<BodyState>>,
    /// The flood water in each ship. Only a server knows it.
    pub floods: Vec<(BodyId, FloodSurface)>,
    /// Every living player, with each one's position in the world.
    pub targets: Vec<Target>,
    pub target_positions_m: Vec<DVec3>,
    /// Sorted by id.
    pub thing_positions_m: Vec<(ThingId, DVec3)>,
}

impl HistoryFrame {
    pub fn add_target(&mut self, target: Target) {
        self.target_positions_m.push(target.character.world_position_m());
        self.targets.push(target);
    }

    pub fn body_state(&self, level: &Level, id: BodyId) -> Option<BodyState> {
        *self.bodies.get(level.index_of(id)?)?
    }

    /// Gives a character that is in the same place on its base, with that base posed as it is in this frame.
    pub fn rebase(&self, level: &Level, character: Character) -> Character {
        match character.base().and_then(|id| self.body_state(level, id)) {
            Some(base_state) => Character { frame: character.frame.carried_to(base_state), ..character },
            None => character,
        }
    }
}

pub(super) struct History {
    pub level: Arc<Level>,
    pub water: Arc<WaterHistory>,
    /// The wakes and rings, which that water lacks.
    pub wakes: WakeField,
    /// In order of their ticks. There is always at least one, which at first is an empty placeholder.
    frames: VecDeque<HistoryFrame>,
}

impl History {
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            wakes: WakeField::new(level.water.settings()),
            water: level.water.clone(),
            level,
            frames: [HistoryFrame::default()].into(),
        }
    }

    /// Adds an empty frame to fill in. Once the history is full, it reuses the oldest frame's memory.
    pub fn begin_frame(&mut self, tick: Tick) -> &mut HistoryFrame {
        self.wakes.advance_to(f64::from(tick) * TICK_S);
        let is_placeholder = self.latest().bodies.is_empty();
        let is_full = self.frames.len() > HISTORY_TICKS as usize + 1;
        let mut frame = self.frames.pop_front_if(|_| is_full || is_placeholder).unwrap_or_default();
        frame.tick = tick;
        frame.bodies.clear();
        frame.floods.clear();
        frame.targets.clear();
        frame.target_positions_m.clear();
        frame.thing_positions_m.clear();
        self.frames.push_back_mut(frame)
    }

    pub fn latest(&self) -> &HistoryFrame {
        &self.frames[self.frames.len() - 1]
    }

    pub fn latest_mut(&mut self) -> &mut HistoryFrame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    /// The latest frame that is no later than a tick, or else the oldest.
    pub fn at(&self, tick: Tick) -> &HistoryFrame {
        &self.frames[self.frames.partition_point(|frame| frame.tick <= tick).saturating_sub(1)]
    }
}
