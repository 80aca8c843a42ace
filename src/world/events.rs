//! What happened in a tick, to be read after it.

use super::{CharacterId, Impact, TriggerId, Visitor, World};
use crate::{BodyId, Character, Motion};

/// Something that began or ended in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldEvent {
    /// Two bodies, of which one may be ground, began to press on each other. [`World::impacts`] says how hard.
    #[non_exhaustive]
    Touched {
        /// The two.
        bodies: [BodyId; 2],
    },
    /// They stopped.
    #[non_exhaustive]
    Parted {
        /// The two.
        bodies: [BodyId; 2],
    },
    /// A character ran into a body other than its base, or was run into.
    #[non_exhaustive]
    Bumped {
        /// Who.
        character: CharacterId,
        /// Which body or ground.
        body: BodyId,
    },
    /// A character came down on a body.
    #[non_exhaustive]
    Landed {
        /// Who.
        character: CharacterId,
        /// Which body or ground.
        body: BodyId,
        /// Downward, relative to what it met.
        speed_m_s: f64,
    },
    /// A character went into the water.
    #[non_exhaustive]
    Splashed {
        /// Who.
        character: CharacterId,
        /// Downward, relative to what it met.
        speed_m_s: f64,
    },
    /// A character took the station at this place in a body's list.
    #[non_exhaustive]
    TookStation {
        /// Who.
        character: CharacterId,
        /// Which body or ground.
        body: BodyId,
        /// Its place in the deck's list.
        station: u8,
    },
    /// A character left it.
    #[non_exhaustive]
    LeftStation {
        /// Who.
        character: CharacterId,
        /// Which body or ground.
        body: BodyId,
        /// Its place in the deck's list.
        station: u8,
    },
    /// A character or a body came into a trigger.
    #[non_exhaustive]
    Entered {
        /// Which one.
        trigger: TriggerId,
        /// Who or what.
        visitor: Visitor,
    },
    /// It went out again, or was removed.
    #[non_exhaustive]
    Left {
        /// Which one.
        trigger: TriggerId,
        /// Who or what.
        visitor: Visitor,
    },
}

#[derive(Default)]
pub(super) struct Events {
    pub all: Vec<WorldEvent>,
    /// How many of those the last `step` or `advance_to` reported. The rest came after it, and go with the next.
    reported: usize,
    contacts: Roll<[BodyId; 2]>,
}

/// A set that is called afresh on each tick, and tells who has come and gone.
pub(super) struct Roll<T> {
    present: Vec<T>,
    before: Vec<T>,
}

impl<T> Default for Roll<T> {
    fn default() -> Self {
        Self { present: Vec::new(), before: Vec::new() }
    }
}

impl<T: Copy + Ord> Roll<T> {
    /// Gives each change, with whether it is an arrival.
    pub fn call(&mut self, present: impl Iterator<Item = T>) -> impl Iterator<Item = (T, bool)> {
        std::mem::swap(&mut self.present, &mut self.before);
        self.present.clear();
        self.present.extend(present);
        self.present.sort_unstable();
        self.present.dedup();
        let changes = [(&self.before, &self.present, false), (&self.present, &self.before, true)].into_iter();
        changes.flat_map(|(these, those, has_come)| {
            these.iter().filter(|it| those.binary_search(it).is_err()).map(move |&it| (it, has_come))
        })
    }
}

impl Events {
    pub fn mark_reported(&mut self) {
        self.reported = self.all.len();
    }

    pub fn drop_reported(&mut self) {
        self.all.drain(..std::mem::take(&mut self.reported));
    }

    /// From one tick's impacts.
    pub fn note_contacts(&mut self, impacts: &[Impact]) {
        let pressing = impacts.iter().map(|&Impact { bodies: [a, b], .. }| [a.min(b), a.max(b)]);
        self.all.extend(self.contacts.call(pressing).map(|(bodies, is_new)| {
            if is_new { WorldEvent::Touched { bodies } } else { WorldEvent::Parted { bodies } }
        }));
    }

    pub fn note_step(&mut self, character: CharacterId, before: &Character, after: &Character) {
        let speed_m_s = after.landing_m_s;
        if let Some(body) = after.touching.filter(|_| after.touching != before.touching) {
            self.all.push(WorldEvent::Bumped { character, body });
        }
        match (after.motion, after.base()) {
            (Motion::Swimming, _) if before.motion != Motion::Swimming => {
                self.all.push(WorldEvent::Splashed { character, speed_m_s })
            }
            (_, Some(body)) if speed_m_s > 0.0 => self.all.push(WorldEvent::Landed { character, body, speed_m_s }),
            _ => {}
        }
    }
}

impl World {
    /// What began and ended in the last [`step`](Self::step), or in all the ticks of the last
    /// [`advance_to`](Self::advance_to). Read them straight after that call: what the host then does is added, and is
    /// reported again by the next.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events.all
    }
}
