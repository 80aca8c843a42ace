//! The ids of the few names that the code itself relies on. The built-in files declare them all.

use super::names::NameTable;
use super::{AttributeId, EffectId, Tag};
use crate::{Motion, Result};

/// Ids that are looked up once, when the files are loaded.
pub(crate) struct WellKnownIds {
    pub health: AttributeId,
    /// The meta attribute that collects damage on its way to `Health`.
    pub incoming_damage: AttributeId,
    /// The attribute that scales a character's speed.
    pub pace: AttributeId,
    /// The effect through which every hit is dealt.
    pub damage_effect: EffectId,
    /// The tag under which a hit passes its damage to that effect, as a set-by-caller magnitude.
    pub damage_magnitude: Tag,
    /// The kind of damage that a hard landing does.
    pub fall_damage: Tag,
    /// The parent of all the tags that are buttons.
    pub input_root: Tag,
    /// The event that is raised on an attacker whose attack connects.
    pub hit_event: Tag,
    pub damaged_event: Tag,
    pub death_event: Tag,
    /// The parent of all the events that start a hit reaction.
    pub hit_react_root: Tag,
    pub dead: Tag,
    /// The state in which a player has no control over their character.
    pub limp: Tag,
    /// The state in which a fighter's weapon is hidden.
    pub unarmed: Tag,
    falling: Tag,
    swimming: Tag,
    climbing: Tag,
    working: Tag,
}

impl WellKnownIds {
    pub(super) fn find_in(names: &NameTable) -> Result<Self> {
        Ok(Self {
            health: names.find("Health")?,
            incoming_damage: names.find("IncomingDamage")?,
            pace: names.find("Pace")?,
            damage_effect: names.find("damage")?,
            damage_magnitude: names.find("Data.Damage")?,
            fall_damage: names.find("Damage.Fall")?,
            input_root: names.find("Input")?,
            hit_event: names.find("Event.Combat.Hit")?,
            damaged_event: names.find("Event.Damaged")?,
            death_event: names.find("Event.Death")?,
            hit_react_root: names.find("Event.Combat.HitReact")?,
            dead: names.find("State.Dead")?,
            limp: names.find("State.Limp")?,
            unarmed: names.find("State.Unarmed")?,
            falling: names.find("State.Falling")?,
            swimming: names.find("State.Swimming")?,
            climbing: names.find("State.Climbing")?,
            working: names.find("State.Working")?,
        })
    }

    /// Whether a tag names a button, as every descendant of `Input` does.
    pub(super) fn is_button(&self, tag: Tag) -> bool {
        tag != self.input_root && tag.is_within(self.input_root)
    }

    /// The state tag that a fighter holds while its character is in this movement mode.
    pub(super) fn motion_tag(&self, motion: Motion) -> Option<Tag> {
        match motion {
            Motion::Falling => Some(self.falling),
            Motion::Swimming => Some(self.swimming),
            Motion::Climbing(_) => Some(self.climbing),
            Motion::Working(_) => Some(self.working),
            Motion::Walking | Motion::Sliding | Motion::Custom(_) => None,
        }
    }
}
