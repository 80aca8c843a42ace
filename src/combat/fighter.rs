//! All that there is to know about one player in a fight.

use super::abilities::Running;
use super::attributes::Value;
use super::names::Interned;
use super::{AbilityId, ActiveEffect, AttributeId, ClipId, CombatData, Named, Tag, TagCounts, WeaponId};

/// Names one fighter of an [`Arena`](super::Arena).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub struct FighterId(pub(crate) u16);

impl FighterId {
    /// Its place in the order in which they were added.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One player's combat state, as plain data. It outlives each of their characters.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub struct Fighter {
    pub(super) id: FighterId,
    pub(super) team: Option<u8>,
    /// How many turns it has had, and how many cues since the last began.
    pub(super) tick: u32,
    pub(super) cues: u16,
    pub(super) attributes: Vec<Value>,
    pub(super) effects: Vec<ActiveEffect>,
    pub(super) running: Vec<Running>,
    /// Each with its ticks to go.
    pub(super) cooldowns: Vec<(AbilityId, u32)>,
    pub(super) weapon: WeaponId,
    pub(super) buttons: u32,
    /// What its character is doing, unless it is on its feet.
    pub(super) motion: Option<Tag>,
    pub(super) has_died: bool,
    /// Counted afresh from all the above whenever that changes.
    #[cfg_attr(feature = "net", serde(skip))]
    pub(super) tags: TagCounts,
}

/// What everyone sees of a fighter.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Seen {
    /// Those that effects grant. The ones that abilities own are not here.
    pub tags: TagCounts,
    /// The clip that is playing, and its phase from 0 to 1.
    pub clip: Option<(ClipId, f32)>,
    /// What is in its hand, unless it is `State.Unarmed`.
    pub weapon: Option<WeaponId>,
    /// Whether it is `State.Dead`.
    pub is_dead: bool,
}

impl Fighter {
    pub(super) fn new(data: &CombatData, id: FighterId, team: Option<u8>) -> Self {
        Self {
            id,
            team,
            tick: 0,
            cues: 0,
            attributes: data.attributes.iter().map(|it| Value { base: it.start, current: it.start }).collect(),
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

    /// The same fighter under other data, by names. What it was doing is cut short.
    pub(super) fn carried_over(&self, old: &CombatData, new: &CombatData) -> Self {
        fn same<T: Named>(id: T, old: &CombatData, new: &CombatData) -> Option<T> {
            new.names.get(old.name(id))
        }
        let mut me = Self { tick: self.tick, has_died: self.has_died, ..Self::new(new, self.id, self.team) };
        me.weapon = same(self.weapon, old, new).unwrap_or(me.weapon);
        for (id, value) in old.all::<AttributeId>().zip(&self.attributes) {
            // One that has never moved takes the new files' value.
            let kept = same(id, old, new).filter(|_| value.base != old.attributes[id.index()].start);
            kept.into_iter().for_each(|id| me.attributes[id.index()].base = value.base);
        }
        me.effects.extend(self.effects.iter().filter_map(|it| it.carried_over(same(it.effect, old, new)?, new)));
        me
    }

    /// Which one it is.
    pub fn id(&self) -> FighterId {
        self.id
    }

    /// With none, everyone is its enemy.
    pub fn team(&self) -> Option<u8> {
        self.team
    }

    /// An attribute with every lasting effect on it.
    pub fn attribute(&self, id: AttributeId) -> f64 {
        self.attributes.get(id.index()).map_or(0.0, |it| it.current)
    }

    /// An attribute without them.
    pub fn base(&self, id: AttributeId) -> f64 {
        self.attributes.get(id.index()).map_or(0.0, |it| it.base)
    }

    /// Those that effects grant, those that its running abilities own, and one for how its character moves.
    pub fn tags(&self) -> &TagCounts {
        &self.tags
    }

    /// The effects that last, oldest first.
    pub fn effects(&self) -> &[ActiveEffect] {
        &self.effects
    }

    /// The abilities that are running, oldest first.
    pub fn running(&self) -> impl ExactSizeIterator<Item = AbilityId> {
        self.running.iter().map(|it| it.ability)
    }

    /// How many more ticks an ability must wait.
    pub fn cooldown_ticks(&self, id: AbilityId) -> u32 {
        self.cooldowns.iter().find(|it| it.0 == id).map_or(0, |it| it.1)
    }

    /// Whose combo graph its inputs go to.
    pub fn weapon(&self) -> WeaponId {
        self.weapon
    }

    /// The name of the combo node that is playing.
    pub fn combo_node<'a>(&self, data: &'a CombatData) -> Option<&'a str> {
        Some(&data.nodes.get(usize::from(self.running.iter().find_map(|it| it.node)?))?.name)
    }

    /// What everyone sees of it. If several abilities play clips, the newest shows.
    pub fn seen(&self, data: &CombatData) -> Seen {
        let clip = self.running.iter().rev().find_map(|running| {
            let (id, began) = running.clip?;
            let (clip, seconds) = (data.clip(id)?, f64::from(running.age.saturating_sub(began)) / data.rate_hz);
            let phase = seconds / clip.seconds;
            Some((id, if clip.loops { phase.fract() } else { phase.min(1.0) } as f32))
        });
        let tags: TagCounts = self.granted(data).collect();
        let weapon = (!tags.has(data.known.unarmed)).then_some(self.weapon);
        Seen { is_dead: tags.has(data.known.dead), tags, clip, weapon }
    }

    pub(super) fn counted(&self, data: &CombatData) -> TagCounts {
        let owned =
            self.running().filter_map(|it| data.abilities.get(it.index())).flat_map(|it| it.owns.iter().copied());
        self.granted(data).chain(owned).chain(self.motion).collect()
    }

    pub(super) fn granted(&self, data: &CombatData) -> impl Iterator<Item = Tag> {
        self.effects
            .iter()
            .filter_map(|it| data.effects.get(it.effect.index()))
            .flat_map(|it| it.grants.iter().copied())
    }
}
