//! Boxes that tell who comes and goes.

use glam::DVec3;

use super::events::Roll;
use super::{CharacterId, World, WorldEvent, missing};
use crate::error::{check, check_position};
use crate::{BodyId, BodyState, Result};

/// A box that is not solid. A character is in it when its middle is, and a body when its centre of mass is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// The body that carries it and turns it. With none, it is fixed in the world.
    pub body: Option<BodyId>,
    /// Along that body's axes from its centre of mass, or in the world.
    pub middle_m: DVec3,
    /// Its sides.
    pub size_m: DVec3,
}

impl Trigger {
    /// Fixed in the world.
    pub fn new(middle_m: DVec3, size_m: DVec3) -> Self {
        Self { body: None, middle_m, size_m }
    }

    /// The same, carried by a body.
    #[must_use]
    pub fn aboard(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }
}

/// Names one trigger of a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TriggerId(u64);

/// Who can be in a [`Trigger`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Visitor {
    /// A character.
    Character(CharacterId),
    /// A floating body, other than the one that carries the trigger.
    Body(BodyId),
}

pub(super) struct Watch {
    trigger: Trigger,
    inside: Roll<Visitor>,
}

impl World {
    /// Adds a trigger, which raises [`WorldEvent::Entered`] and [`WorldEvent::Left`]. It goes when its body does.
    ///
    /// # Errors
    /// If a number is out of range, or its body has been removed.
    pub fn add_trigger(&mut self, trigger: Trigger) -> Result<TriggerId> {
        check_position("a trigger's middle (m)", &trigger.middle_m.to_array())?;
        trigger
            .size_m
            .to_array()
            .into_iter()
            .try_for_each(|side_m| check("a trigger's size (m)", side_m, 0.0..=1e9))?;
        trigger.body.map(|id| self.state(id).ok_or_else(missing)).transpose()?;
        let id = TriggerId(self.new_id().0);
        self.triggers.insert(id, Watch { trigger, inside: Roll::default() });
        Ok(id)
    }

    /// Removes a trigger, and says whether it was there.
    pub fn remove_trigger(&mut self, id: TriggerId) -> bool {
        self.triggers.remove(&id).is_some()
    }

    pub(super) fn watch_triggers(&mut self) {
        let (mut triggers, mut events) = (std::mem::take(&mut self.triggers), std::mem::take(&mut self.events.all));
        triggers.retain(|&trigger, Watch { trigger: Trigger { body, middle_m, size_m }, inside }| {
            let frame = body.map_or(Some(BodyState::default()), |id| self.state(id));
            let crew = self.crew.iter().map(|(&id, it)| {
                (Visitor::Character(id), it.latest.pose().to_world(DVec3::Y * 0.5 * it.controller.settings().height_m))
            });
            let others = self.bodies().filter(|&id| Some(id) != *body);
            let all = crew.chain(others.filter_map(|id| Some((Visitor::Body(id), self.state(id)?.position_m))));
            let holds =
                |point_m| frame.is_some_and(|it| (it.to_body(point_m) - *middle_m).abs().cmple(0.5 * *size_m).all());
            events.extend(inside.call(all.filter(|it| holds(it.1)).map(|it| it.0)).map(|(visitor, has_come)| {
                if has_come { WorldEvent::Entered { trigger, visitor } } else { WorldEvent::Left { trigger, visitor } }
            }));
            frame.is_some()
        });
        (self.triggers, self.events.all) = (triggers, events);
    }
}
