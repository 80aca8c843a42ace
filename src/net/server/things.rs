//! A game's own replicated things.

use glam::DVec3;

use super::Server;
use crate::Result;
use crate::error::{check, check_position, require};
use crate::game::{PlayerId, ThingId};
use crate::net::wire::{MOST_THINGS, pack};
use crate::net::{Extension, Thing};

/// Where a player and a thing were in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rewound {
    /// The player's.
    pub feet_m: DVec3,
    /// Its origin.
    pub thing_m: DVec3,
}

fn check_thing<T: serde::Serialize>(thing: &Thing<T>) -> Result<()> {
    check_position("a thing's position (m)", &thing.position_m.to_array())?;
    check("the length of a thing's rotation quaternion", thing.rotation.length(), 0.999..=1.001)?;
    check("a thing's size (bytes)", pack(&thing.value).len() as f64, 0.0..=200.0)
}

impl<E: Extension> Server<E> {
    /// Adds a thing. Its id may be that of one that was removed.
    ///
    /// # Errors
    /// If there are 1,024 already, or it is too large or holds a NaN.
    pub fn add_thing(&mut self, thing: Thing<E::Thing>) -> Result<ThingId> {
        check_thing(&thing)?;
        let index = self.things.iter().position(Option::is_none).unwrap_or(self.things.len());
        require(index < MOST_THINGS, "there are 1,024 things already; remove some")?;
        self.things.resize_with(self.things.len().max(index + 1), || None);
        self.things[index] = Some(thing);
        Ok(ThingId(index as u16))
    }

    /// Replaces a thing.
    ///
    /// # Errors
    /// If it has been removed, or the new one is too large or holds a NaN.
    pub fn set_thing(&mut self, id: ThingId, thing: Thing<E::Thing>) -> Result<()> {
        check_thing(&thing)?;
        require(self.thing(id).is_some(), "that thing is not there; it may have been removed")?;
        self.things[usize::from(id.0)] = Some(thing);
        Ok(())
    }

    /// Removes a thing, and gives it back.
    pub fn remove_thing(&mut self, id: ThingId) -> Option<Thing<E::Thing>> {
        self.things.get_mut(usize::from(id.0))?.take()
    }

    /// A thing as it is now.
    pub fn thing(&self, id: ThingId) -> Option<&Thing<E::Thing>> {
        self.things.get(usize::from(id.0))?.as_ref()
    }

    /// A player and a thing, as that player saw them at their latest order.
    pub fn rewind(&self, player: PlayerId, thing: ThingId) -> Option<Rewound> {
        let pilot = self.guests.values().filter_map(|it| it.pilot()).find(|it| it.player == player)?;
        let things_m = &self.history.at(pilot.last.tick).things_m;
        let thing_m = things_m.iter().find(|it| it.0 == thing)?.1;
        Some(Rewound { feet_m: pilot.pawn.character.world_position_m(), thing_m })
    }
}
