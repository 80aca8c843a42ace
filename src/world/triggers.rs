//! Trigger volumes: boxes that raise an event when a character or a body enters or leaves them.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::overlap_set::{OverlapChange, OverlapSet};
use super::state::Revised;
use super::{CharacterId, World, WorldEvent};
use crate::error::{WORLD_REACH_M, check, check_position};
use crate::{BodyId, BodyState, Result};

/// A trigger volume: a box that is not solid. A character is in it when its middle is, and a body when its centre of
/// mass is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "sensor")]
pub struct Trigger {
    /// The body that carries it and turns it. With none, it is fixed in the world.
    pub body: Option<BodyId>,
    /// Its middle, along that body's axes from its centre of mass, or in the world.
    pub middle_m: DVec3,
    /// The lengths of its sides.
    pub size_m: DVec3,
}

impl Trigger {
    /// Describes a trigger that is fixed in the world.
    pub fn new(middle_m: DVec3, size_m: DVec3) -> Self {
        Self { body: None, middle_m, size_m }
    }

    /// Attaches it to a body.
    #[must_use]
    #[doc(alias = "attach")]
    pub fn aboard(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    fn contains(&self, frame: &BodyState, point_m: DVec3) -> bool {
        (frame.to_body(point_m) - self.middle_m).abs().cmple(0.5 * self.size_m).all()
    }
}

/// The id of a trigger in a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TriggerId(pub(super) u64);

/// Something that can be in a [`Trigger`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "overlapping actor")]
pub enum Visitor {
    /// A character.
    Character(CharacterId),
    /// A floating body, other than the one that carries the trigger.
    Body(BodyId),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TriggerVolume {
    trigger: Trigger,
    inside: OverlapSet<Visitor>,
}

impl World {
    /// Adds a trigger, which raises [`WorldEvent::Entered`] and [`WorldEvent::Left`]. It is removed with its body.
    ///
    /// # Errors
    /// If a number is out of range, or its body has been removed.
    pub fn add_trigger(&mut self, trigger: Trigger) -> Result<TriggerId> {
        check_position("a trigger's middle (m)", &trigger.middle_m.to_array())?;
        for side_m in trigger.size_m.to_array() {
            check("a trigger's size (m)", side_m, 0.0..=WORLD_REACH_M)?;
        }
        if let Some(body) = trigger.body {
            self.state.body(body)?;
        }
        let id = TriggerId(self.state.next_id());
        self.state.triggers.insert(id, Revised::new(TriggerVolume { trigger, inside: OverlapSet::default() }));
        Ok(id)
    }

    /// Removes a trigger, and returns whether it was there.
    pub fn remove_trigger(&mut self, id: TriggerId) -> bool {
        self.state.triggers.remove(&id).is_some()
    }

    pub(super) fn update_triggers(&mut self) {
        let mut volumes = std::mem::take(&mut self.state.triggers);
        let mut events = std::mem::take(&mut self.events);
        volumes.retain(|&id, Revised { value: TriggerVolume { trigger, inside }, .. }| {
            // A trigger whose body is gone has no frame. Everyone leaves it, and then it is removed.
            let frame = trigger.body.map_or(Some(BodyState::default()), |body| self.state(body));
            let visitors = self.visitor_positions_m().filter_map(|(visitor, position_m)| {
                let is_carrier = trigger.body.map(Visitor::Body) == Some(visitor);
                (!is_carrier && trigger.contains(&frame?, position_m)).then_some(visitor)
            });
            for change in inside.update(visitors) {
                events.push(match change {
                    OverlapChange::Began(visitor) => WorldEvent::Entered { trigger: id, visitor },
                    OverlapChange::Ended(visitor) => WorldEvent::Left { trigger: id, visitor },
                });
            }
            frame.is_some()
        });
        self.state.triggers = volumes;
        self.events = events;
    }

    fn visitor_positions_m(&self) -> impl Iterator<Item = (Visitor, DVec3)> {
        let characters = self.state.characters.iter().map(|(&id, simulated)| {
            let middle_m = DVec3::Y * 0.5 * simulated.controller.settings().height_m;
            (Visitor::Character(id), simulated.latest.pose().to_world(middle_m))
        });
        let bodies =
            self.state.bodies.iter().map(|(&id, body)| (Visitor::Body(id), body.latest(&self.physics).position_m));
        characters.chain(bodies)
    }
}
