//! The whole combat state of one player, as plain data, and the part of it that other players see.
//!
//! A fighter is serialised for its owner's client and for saved games. The names, order and types of its fields, and of
//! the types within them, are therefore part of those formats.

use super::activation::ActiveAbility;
use super::active_effects::MAX_STACKS;
use super::attributes::AttributeValue;
use super::names::Interned;
use super::{AbilityId, ActiveEffect, AttributeId, ClipId, CombatData, Named, Tag, TagCounts, WeaponId};

/// The id of one fighter in an [`Arena`](super::Arena).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
pub struct FighterId(pub(crate) u16);

impl FighterId {
    /// The number of fighters that were added before this one.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One player's combat state: attributes, active effects, running abilities, cooldowns and weapon.
///
/// It is plain data, and it persists when the player's character dies and respawns.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "AbilitySystemComponent")]
pub struct Fighter {
    pub(super) id: FighterId,
    pub(super) team: Option<u8>,
    /// The number of ticks that the fighter has run.
    pub(super) tick: u32,
    /// The number of cues that it has fired since the latest tick began.
    pub(super) cues: u16,
    pub(super) attributes: Vec<AttributeValue>,
    pub(super) effects: Vec<ActiveEffect>,
    pub(super) running: Vec<ActiveAbility>,
    /// Each ability that is cooling down, with the ticks that it has left.
    pub(super) cooldowns: Vec<(AbilityId, u32)>,
    pub(super) weapon: WeaponId,
    /// The buttons that were down in the latest tick.
    pub(super) buttons: u32,
    /// The state tag for the character's movement mode, if that mode has one.
    pub(super) motion: Option<Tag>,
    /// Whether `Event.Death` has been raised in this life.
    pub(super) has_died: bool,
    /// A cache of [`collect_tags`](Self::collect_tags), which is rebuilt whenever its inputs change.
    #[cfg_attr(feature = "game", serde(skip))]
    pub(super) tags: TagCounts,
}

/// The public state of a fighter, which is all that other players need in order to draw it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "replicated state", alias = "simulated proxy")]
pub struct Seen {
    /// The tags that effects grant. The tags that running abilities own are private, and are left out.
    pub tags: TagCounts,
    /// The clip that is playing, and its phase from 0 to 1.
    pub clip: Option<(ClipId, f32)>,
    /// The weapon in the fighter's hand, or `None` if it has the tag `State.Unarmed`.
    pub weapon: Option<WeaponId>,
    /// Whether the fighter has the tag `State.Dead`.
    pub is_dead: bool,
}

impl Fighter {
    /// The fighter's id in its arena.
    pub fn id(&self) -> FighterId {
        self.id
    }

    /// The fighter's team. A fighter with no team is everyone's enemy.
    pub fn team(&self) -> Option<u8> {
        self.team
    }

    /// The current value of an attribute, which is its base value as modified by the active effects.
    pub fn attribute(&self, id: AttributeId) -> f64 {
        self.attributes.get(id.index()).map_or(0.0, |value| value.current)
    }

    /// The base value of an attribute, which leaves out the modifiers of the active effects.
    pub fn base(&self, id: AttributeId) -> f64 {
        self.attributes.get(id.index()).map_or(0.0, |value| value.base)
    }

    /// Every tag that the fighter holds: those that effects grant, those that running abilities own, and the one for
    /// its character's movement mode.
    pub fn tags(&self) -> &TagCounts {
        &self.tags
    }

    /// The active effects, oldest first.
    pub fn effects(&self) -> &[ActiveEffect] {
        &self.effects
    }

    /// The running abilities, oldest first.
    pub fn running(&self) -> impl ExactSizeIterator<Item = AbilityId> {
        self.running.iter().map(|active| active.ability)
    }

    /// The number of ticks that are left of an ability's cooldown.
    pub fn cooldown_ticks(&self, id: AbilityId) -> u32 {
        self.cooldowns.iter().find(|&&(ability, _)| ability == id).map_or(0, |&(_, ticks_left)| ticks_left)
    }

    /// The equipped weapon, whose combo graph receives the fighter's inputs.
    pub fn weapon(&self) -> WeaponId {
        self.weapon
    }

    /// The name of the combo node that is playing.
    pub fn combo_node<'a>(&self, data: &'a CombatData) -> Option<&'a str> {
        let index = self.running.iter().find_map(|active| active.node)?;
        Some(&data.combo_nodes.get(usize::from(index))?.name)
    }

    /// The state that other players see. If several abilities are playing clips, the newest one's clip is shown.
    pub fn seen(&self, data: &CombatData) -> Seen {
        let tags: TagCounts = self.granted_tags(data).collect();
        Seen {
            clip: self.running.iter().rev().find_map(|active| active.clip_and_phase(data)),
            weapon: if tags.has(data.ids.unarmed) { None } else { Some(self.weapon) },
            is_dead: tags.has(data.ids.dead),
            tags,
        }
    }

    pub(super) fn new(data: &CombatData, id: FighterId, team: Option<u8>) -> Self {
        Self {
            id,
            team,
            tick: 0,
            cues: 0,
            attributes: data.attributes.iter().map(|attribute| AttributeValue::new(attribute.initial)).collect(),
            effects: Vec::new(),
            running: Vec::new(),
            cooldowns: Vec::new(),
            weapon: data.physique.weapon,
            buttons: 0,
            motion: None,
            has_died: false,
            tags: TagCounts::default(),
        }
    }

    /// Converts the fighter to reloaded data, matching ids by name. Its running abilities and cooldowns are dropped.
    pub(super) fn migrated(&self, old: &CombatData, new: &CombatData) -> Self {
        let mut migrated = Self { tick: self.tick, has_died: self.has_died, ..Self::new(new, self.id, self.team) };
        if let Some(weapon) = migrate_id(self.weapon, old, new) {
            migrated.weapon = weapon;
        }
        for (old_id, value) in old.all::<AttributeId>().zip(&self.attributes) {
            // An attribute that is still at its initial value takes the new files' initial value.
            let has_changed = value.base != old.attributes[old_id.index()].initial;
            if has_changed && let Some(new_id) = migrate_id(old_id, old, new) {
                migrated.attributes[new_id.index()].base = value.base;
            }
        }
        for active in &self.effects {
            if let Some(new_id) = migrate_id(active.effect, old, new) {
                migrated.effects.extend(active.migrated(new_id, new));
            }
        }
        migrated
    }

    /// Whether every id and count in the fighter is in range for this data, so that running it cannot panic.
    pub(super) fn is_valid_for(&self, data: &CombatData) -> bool {
        let is_valid_effect =
            |active: &ActiveEffect| active.effect.index() < data.effects.len() && active.stacks <= MAX_STACKS;
        let is_valid_ability = |active: &ActiveAbility| {
            active.ability.index() < data.abilities.len()
                && active.node.is_none_or(|node| usize::from(node) < data.combo_nodes.len())
        };
        self.attributes.len() == data.attributes.len()
            && self.weapon.index() < data.weapons.len()
            && self.effects.iter().all(is_valid_effect)
            && self.running.iter().all(is_valid_ability)
    }

    /// Gathers the tags of the active effects, the running abilities and the movement mode.
    pub(super) fn collect_tags(&self, data: &CombatData) -> TagCounts {
        let abilities = self.running().filter_map(|id| data.abilities.get(id.index()));
        let owned_tags = abilities.flat_map(|ability| ability.owned_tags.iter().copied());
        self.granted_tags(data).chain(owned_tags).chain(self.motion).collect()
    }

    /// The tags that the active effects grant.
    pub(super) fn granted_tags(&self, data: &CombatData) -> impl Iterator<Item = Tag> {
        let effects = self.effects.iter().filter_map(|active| data.effects.get(active.effect.index()));
        effects.flat_map(|effect| effect.granted_tags.iter().copied())
    }
}

/// The id that has the same name in the new data, if there is one.
fn migrate_id<T: Named>(id: T, old: &CombatData, new: &CombatData) -> Option<T> {
    new.get(old.name(id))
}
