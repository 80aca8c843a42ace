//! Events, which a host polls between ticks. No callback runs in the middle of one.

use serde::{Deserialize, Serialize};

use super::overlap_set::OverlapChange;
use super::{CharacterId, Impact, TriggerId, Visitor, World};
use crate::{BodyId, BodyState, Character, Motion};

/// Something that began or ended in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WorldEvent {
    /// Two bodies, of which one may be ground, began to press on each other. [`World::impacts`] says how hard.
    #[non_exhaustive]
    Touched {
        /// The two bodies, with the lower id first.
        bodies: [BodyId; 2],
    },
    /// Two bodies stopped pressing on each other.
    #[non_exhaustive]
    Parted {
        /// The two bodies, with the lower id first.
        bodies: [BodyId; 2],
    },
    /// A character ran into a body other than its base, or was run into.
    #[non_exhaustive]
    Bumped {
        /// The character.
        character: CharacterId,
        /// The body or the ground.
        body: BodyId,
    },
    /// A character came down on a body.
    #[non_exhaustive]
    Landed {
        /// The character.
        character: CharacterId,
        /// The body or the ground.
        body: BodyId,
        /// The character's downward speed, relative to what it met.
        speed_m_s: f64,
    },
    /// A character went into the water.
    #[non_exhaustive]
    Splashed {
        /// The character.
        character: CharacterId,
        /// The character's downward speed, relative to what it met.
        speed_m_s: f64,
    },
    /// A character began to use a station.
    #[non_exhaustive]
    TookStation {
        /// The character.
        character: CharacterId,
        /// The body or the ground.
        body: BodyId,
        /// The station's index in the deck's list.
        station: u8,
    },
    /// A character stopped using a station.
    #[non_exhaustive]
    LeftStation {
        /// The character.
        character: CharacterId,
        /// The body or the ground.
        body: BodyId,
        /// The station's index in the deck's list.
        station: u8,
    },
    /// A character or a body came into a trigger.
    #[non_exhaustive]
    Entered {
        /// The trigger.
        trigger: TriggerId,
        /// The character or the body.
        visitor: Visitor,
    },
    /// A character or a body went out of a trigger, or was removed while in it.
    #[non_exhaustive]
    Left {
        /// The trigger.
        trigger: TriggerId,
        /// The character or the body.
        visitor: Visitor,
    },
    /// A body reached [`World::MAX_SPEED_M_S`] or [`World::MAX_TURN_PER_TICK_RAD`], and is being held to it.
    #[non_exhaustive]
    SpeedLimited {
        /// The body.
        body: BodyId,
    },
}

/// What the latest tick alone had to report.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TickReport {
    pub events: Vec<WorldEvent>,
    pub impacts: Vec<Impact>,
}

#[derive(Default)]
pub(super) struct EventQueue {
    pub events: Vec<WorldEvent>,
    /// How many of them the last `step` or `advance_to` reported. The rest came after it, and go with the next.
    reported: usize,
}

impl EventQueue {
    pub fn push(&mut self, event: WorldEvent) {
        self.events.push(event);
    }

    pub fn mark_reported(&mut self) {
        self.reported = self.events.len();
    }

    pub fn drop_reported(&mut self) {
        self.events.drain(..self.reported);
        self.reported = 0;
    }

    /// Adds the events of one step of a character.
    pub fn record_step(&mut self, character: CharacterId, before: &Character, after: &Character) {
        if after.touching != before.touching
            && let Some(body) = after.touching
        {
            self.push(WorldEvent::Bumped { character, body });
        }
        let speed_m_s = after.landing_m_s;
        if after.motion == Motion::Swimming && before.motion != Motion::Swimming {
            self.push(WorldEvent::Splashed { character, speed_m_s });
        } else if speed_m_s > 0.0
            && let Some(body) = after.base()
        {
            self.push(WorldEvent::Landed { character, body, speed_m_s });
        }
    }
}

impl World {
    /// Returns the events of the last [`step`](Self::step), or of all the ticks of the last
    /// [`advance_to`](Self::advance_to).
    ///
    /// Read them straight after that call. Events that the host causes afterwards are appended, and the next call
    /// reports those again.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events.events
    }

    /// Returns the events of the latest tick alone. Code that runs [on every tick](Self::advance_to_with) sees each
    /// event here once.
    pub fn tick_events(&self) -> &[WorldEvent] {
        &self.state.latest_tick.events
    }

    /// Returns the [impacts](Self::impacts) of the latest tick alone.
    pub fn tick_impacts(&self) -> &[Impact] {
        &self.state.latest_tick.impacts
    }

    pub(super) fn report_speed_limits(&mut self) {
        /// A body that is held at a limit may be a little under it at the end of the tick.
        const NEARLY: f64 = 0.999;
        let max_spin_rad_s = Self::MAX_TURN_PER_TICK_RAD / self.tick_s();
        let limited = self.state.bodies.iter().filter_map(|(&id, body)| {
            let is_at_limit = |state: BodyState| {
                state.velocity_m_s.length() > NEARLY * Self::MAX_SPEED_M_S
                    || state.angular_velocity_rad_s.length() > NEARLY * max_spin_rad_s
            };
            (is_at_limit(body.previous) || is_at_limit(body.latest(&self.physics))).then_some(id)
        });
        for change in self.state.speed_limited.update(limited) {
            if let OverlapChange::Began(body) = change {
                self.events.push(WorldEvent::SpeedLimited { body });
            }
        }
    }
}
