//! The server's side of a game's own replicated objects.

use glam::DVec3;

use super::Server;
use crate::error::{check, check_position, require_or};
use crate::game::{PlayerId, ThingId};
use crate::net::protocol::{MAX_CUSTOM_STATE_BYTES, MAX_THINGS};
use crate::net::{Extension, Thing};
use crate::netcode::replication::pack;
use crate::{ErrorKind, Result};

/// The world positions of a player and a thing, rewound to what that player saw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rewound {
    /// The player's feet.
    pub feet_m: DVec3,
    /// The thing's origin.
    pub thing_m: DVec3,
}

fn check_thing<T: serde::Serialize>(thing: &Thing<T>) -> Result<()> {
    check_position("a thing's position (m)", &thing.position_m.to_array())?;
    check("the length of a thing's rotation quaternion", thing.rotation.length(), 0.999..=1.001)?;
    check("a thing's size (bytes)", pack(&thing.value).len() as f64, 0.0..=MAX_CUSTOM_STATE_BYTES as f64)
}

impl<E: Extension> Server<E> {
    /// Adds a thing. Its id may be that of one that was removed.
    ///
    /// # Errors
    /// If there are 1,024 already, or it is too large or holds a NaN.
    pub fn add_thing(&mut self, thing: Thing<E::Thing>) -> Result<ThingId> {
        check_thing(&thing)?;
        let index = self.things.iter().position(Option::is_none).unwrap_or(self.things.len());
        require_or(index < MAX_THINGS, ErrorKind::TooLarge, "there are 1,024 things already; remove some")?;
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
        require_or(
            self.thing(id).is_some(),
            ErrorKind::UnknownId,
            "that thing is not there; it may have been removed",
        )?;
        self.things[usize::from(id.0)] = Some(thing);
        Ok(())
    }

    /// Removes a thing, and returns it.
    pub fn remove_thing(&mut self, id: ThingId) -> Option<Thing<E::Thing>> {
        self.things.get_mut(usize::from(id.0))?.take()
    }

    /// Returns a thing as it is now.
    pub fn thing(&self, id: ThingId) -> Option<&Thing<E::Thing>> {
        self.things.get(usize::from(id.0))?.as_ref()
    }

    /// Returns where a player and a thing were at that player's latest input, to judge a pickup as they saw it.
    #[doc(alias = "lag compensation")]
    pub fn rewind(&self, player: PlayerId, thing: ThingId) -> Option<Rewound> {
        let remote = self.remote_players().find(|remote| remote.id == player)?;
        let frame = self.history.at(remote.inputs.last_applied_tick());
        let &(_, thing_m) = frame.thing_positions_m.iter().find(|&&(id, _)| id == thing)?;
        Some(Rewound { feet_m: remote.state.character.world_position_m(), thing_m })
    }
}
