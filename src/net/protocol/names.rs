//! Translates the tags, clips and weapons in records, which are numbered in the sender's combat data.
//!
//! A client has the same data as its server. A replay may be played under other data, so it stores the names.

use serde::{Deserialize, Serialize};

use crate::combat::{ClipId, CombatData, Named, Tag, WeaponId};

/// More names of one kind than this are ignored, so that a hostile replay cannot claim much memory.
const MAX_NAMES: usize = 4096;

/// The sender's names, in the order of their numbers.
#[derive(Serialize, Deserialize)]
pub(crate) struct NameLists {
    tags: Vec<String>,
    clips: Vec<String>,
    weapons: Vec<String>,
}

impl NameLists {
    pub fn of(data: &CombatData) -> Self {
        fn list<T: Named>(data: &CombatData) -> Vec<String> {
            data.all::<T>().map(|id| data.name(id).to_owned()).collect()
        }
        Self { tags: list::<Tag>(data), clips: list::<ClipId>(data), weapons: list::<WeaponId>(data) }
    }
}

/// The reader's id for each of the sender's numbers, where the reader's data has that name.
pub(crate) struct NameTable {
    tags: Vec<Option<Tag>>,
    clips: Vec<Option<ClipId>>,
    weapons: Vec<Option<WeaponId>>,
}

impl NameTable {
    pub fn new(names: &NameLists, data: &CombatData) -> Self {
        fn look_up<T: Named>(names: &[String], data: &CombatData) -> Vec<Option<T>> {
            names.iter().take(MAX_NAMES).map(|name| data.get(name)).collect()
        }
        Self {
            tags: look_up(&names.tags, data),
            clips: look_up(&names.clips, data),
            weapons: look_up(&names.weapons, data),
        }
    }

    /// The table for a sender with the reader's own data.
    pub fn identity(data: &CombatData) -> Self {
        Self::new(&NameLists::of(data), data)
    }

    pub fn tag(&self, number: usize) -> Option<Tag> {
        *self.tags.get(number)?
    }

    pub fn clip(&self, number: usize) -> Option<ClipId> {
        *self.clips.get(number)?
    }

    pub fn weapon(&self, number: usize) -> Option<WeaponId> {
        *self.weapons.get(number)?
    }
}
