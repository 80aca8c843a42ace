//! The compiled form of the combat files: immutable tables of definitions, each indexed by an id.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::abilities::Ability;
use super::action::Action;
use super::attributes::Attribute;
use super::combo::{ComboNode, Weapon};
use super::effects::{self, Effect, SetByCaller};
use super::names::{Interned, NameTable};
use super::well_known::WellKnownIds;
use super::{
    AbilityId, Cannon, Clip, ClipId, DamageStage, EffectId, Loader, MatchSettings, Named, Physique, Policy, Tag,
    WeaponId,
};
use crate::Result;

/// The rules of combat, as compiled from the files by a [`Loader`]. They never change after that.
pub struct CombatData {
    pub(super) names: NameTable,
    pub(super) ids: WellKnownIds,
    /// The tick rate at which the files' times were converted to ticks.
    pub(crate) rate_hz: f64,
    pub(super) fingerprint: u32,
    pub(super) attributes: Vec<Attribute>,
    pub(super) effects: Vec<Effect>,
    pub(super) clips: Vec<Clip>,
    pub(super) abilities: Vec<Ability>,
    pub(super) weapons: Vec<Weapon>,
    /// The action nodes of every weapon's combo graph, in one list.
    pub(super) combo_nodes: Vec<ComboNode>,
    pub(super) damage_stages: Vec<Box<dyn DamageStage>>,
    /// The clip to play for each hit reaction's event.
    pub(super) reaction_clips: BTreeMap<Tag, ClipId>,
    pub(super) physique: Physique,
    pub(super) cannon: Cannon,
    pub(super) match_settings: MatchSettings,
}

impl CombatData {
    /// The default rules, from the files in `assets/combat/`, which are compiled into the library.
    pub fn built_in() -> Arc<Self> {
        static DATA: LazyLock<Arc<CombatData>> =
            LazyLock::new(|| Loader::default().parse([]).expect("the tests read the built-in files"));
        DATA.clone()
    }

    /// Looks up a tag, attribute, effect, clip, ability or weapon by name.
    ///
    /// # Errors
    /// [`ErrorKind::UnknownId`](crate::ErrorKind::UnknownId) if there is none. The message suggests the nearest name.
    pub fn find<T: Named>(&self, name: &str) -> Result<T> {
        self.names.find(name)
    }

    /// Looks up a name as [`find`](Self::find) does, but returns `None` if it is unknown.
    pub fn get<T: Named>(&self, name: &str) -> Option<T> {
        self.names.get(name)
    }

    /// The name of a tag or an id.
    pub fn name<T: Named>(&self, id: T) -> &str {
        self.names.name(id)
    }

    /// Every tag, or every id of one kind, in the order of their names.
    pub fn all<T: Named>(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.names.all()
    }

    /// The bit of [`Input::buttons`](super::Input::buttons) for a tag under `Input`. For any other tag it is zero.
    pub fn button(&self, input: Tag) -> u32 {
        if !self.ids.is_button(input) {
            return 0;
        }
        // The buttons are numbered straight after their parent.
        1 << (input.index - self.ids.input_root.index - 1)
    }

    /// The timing of an animation clip.
    pub fn clip(&self, id: ClipId) -> Option<&Clip> {
        self.clips.get(id.index())
    }

    /// An ability's net execution policy, which says where it starts and runs.
    pub fn policy(&self, id: AbilityId) -> Option<Policy> {
        self.abilities.get(id.index()).map(|ability| ability.policy)
    }

    /// The name of the model that the host should draw for a weapon. The default is the weapon's own name.
    pub fn model(&self, id: WeaponId) -> &str {
        self.weapons.get(id.index()).map_or("", |weapon| &weapon.model)
    }

    /// The capsule and the hitboxes that every fighter has.
    pub fn physique(&self) -> &Physique {
        &self.physique
    }

    /// The settings that every ship's cannons have.
    pub fn cannon(&self) -> &Cannon {
        &self.cannon
    }

    /// The time limits and the scoring of a match.
    pub fn match_settings(&self) -> MatchSettings {
        self.match_settings
    }

    /// A checksum of the files, which ignores their line ends. Machines can play together only if theirs are equal.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    pub(super) fn ability(&self, id: AbilityId) -> &Ability {
        &self.abilities[id.index()]
    }

    pub(super) fn effect(&self, id: EffectId) -> &Effect {
        &self.effects[id.index()]
    }

    pub(super) fn combo_node(&self, index: u16) -> &ComboNode {
        &self.combo_nodes[usize::from(index)]
    }

    /// The action that an ability plays: that of its current combo node if it has one, and otherwise its own.
    pub(super) fn action(&self, ability: AbilityId, combo_node: Option<u16>) -> &Action {
        match combo_node {
            Some(index) => &self.combo_node(index).action,
            None => &self.ability(ability).action,
        }
    }

    /// Passes if `set_by_caller` has every magnitude that an effect needs.
    pub(super) fn check_magnitudes(&self, effect: EffectId, set_by_caller: &SetByCaller) -> Result<()> {
        effects::check_magnitudes(&self.effects, &self.names, effect, set_by_caller)
    }
}

impl std::fmt::Debug for CombatData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CombatData").field("fingerprint", &self.fingerprint).finish_non_exhaustive()
    }
}
