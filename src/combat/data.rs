//! All that the files say, compiled into tables.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::abilities::Ability;
use super::attributes::Limits;
use super::combo::{Node, Weapon};
use super::effects::Effect;
use super::names::{Interned, Names};
use super::{
    AbilityId, AttributeId, Cannon, ClipId, DamageStage, EffectId, Fields, Loader, Named, Physique, Policy, Tag,
    WeaponId,
};
use crate::Result;

/// The rules of combat. A [`Loader`] reads them, and they never change after that.
pub struct CombatData {
    pub(super) names: Names,
    pub(super) known: Known,
    pub(crate) rate_hz: f64,
    pub(super) fingerprint: u32,
    pub(super) attributes: Vec<Limits>,
    pub(super) effects: Vec<Effect>,
    pub(super) clips: Vec<Clip>,
    pub(super) abilities: Vec<Ability>,
    pub(super) weapons: Vec<Weapon>,
    /// Of every weapon.
    pub(super) nodes: Vec<Node>,
    pub(super) stages: Vec<Box<dyn DamageStage>>,
    pub(super) reactions: BTreeMap<Tag, ClipId>,
    pub(super) physique: Physique,
    pub(super) cannon: Cannon,
    pub(super) rules: MatchSettings,
}

/// The names that the code itself relies on. The built-in files declare them all.
pub(crate) struct Known {
    pub health: AttributeId,
    pub incoming: AttributeId,
    pub pace: AttributeId,
    pub damage: EffectId,
    pub amount: Tag,
    pub input: Tag,
    pub hit: Tag,
    pub damaged: Tag,
    pub death: Tag,
    pub react: Tag,
    pub dead: Tag,
    pub limp: Tag,
    pub unarmed: Tag,
    /// Falling, swimming, climbing and working.
    pub motions: [Tag; 4],
    pub fall: Tag,
}

impl Known {
    pub(super) fn in_names(names: &Names) -> Result<Self> {
        let state = |name: &str| names.find(&format!("State.{name}"));
        Ok(Self {
            health: names.find("Health")?,
            incoming: names.find("IncomingDamage")?,
            pace: names.find("Pace")?,
            damage: names.find("damage")?,
            amount: names.find("Data.Damage")?,
            input: names.find("Input")?,
            hit: names.find("Event.Combat.Hit")?,
            damaged: names.find("Event.Damaged")?,
            death: names.find("Event.Death")?,
            react: names.find("Event.Combat.HitReact")?,
            dead: state("Dead")?,
            limp: state("Limp")?,
            unarmed: state("Unarmed")?,
            motions: [state("Falling")?, state("Swimming")?, state("Climbing")?, state("Working")?],
            fall: names.find("Damage.Fall")?,
        })
    }
}

/// An animation's timing. The library plays nothing: it tells a host's animator which clip, and how far through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Its length.
    pub seconds: f64,
    /// Whether it repeats, or else holds its last pose.
    pub loops: bool,
    /// What it looks like, for the animator. It is the clip's name unless the file says otherwise.
    pub style: String,
}

impl Clip {
    pub(super) fn ticks(&self, rate_hz: f64) -> u32 {
        (self.seconds * rate_hz).round() as u32
    }

    pub(super) fn read(name: &str, fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            seconds: fields.needed("seconds", |it, key| it.number(key, 0.01..=600.0))?,
            loops: fields.value("loops")?.unwrap_or(false),
            style: fields.value("style")?.unwrap_or_else(|| name.to_owned()),
        })
    }
}

/// The `[match]` table, which the built-in rules follow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchSettings {
    /// Before the first round.
    pub warm_up_s: f64,
    /// The time limit of a round.
    pub round_s: f64,
    /// After each round.
    pub interval_s: f64,
    /// From a death to the next life.
    pub respawn_s: f64,
    /// In a match.
    pub rounds: u32,
    /// For a kill.
    pub kill_points: u32,
    /// For a sinking.
    pub sinking_points: u32,
}

impl MatchSettings {
    pub(super) const UNREAD: Self = Self {
        warm_up_s: 0.0,
        round_s: 0.0,
        interval_s: 0.0,
        respawn_s: 0.0,
        rounds: 0,
        kill_points: 0,
        sinking_points: 0,
    };

    pub(super) fn amend(&mut self, fields: &mut Fields) -> Result<()> {
        fields.amend("warm_up", 0.0..=3600.0, &mut self.warm_up_s)?;
        fields.amend("time_limit", 1.0..=86_400.0, &mut self.round_s)?;
        fields.amend("interval", 0.0..=3600.0, &mut self.interval_s)?;
        fields.amend("respawn", 0.0..=3600.0, &mut self.respawn_s)?;
        self.rounds = fields.count("rounds", 1..=1000)?.unwrap_or(self.rounds);
        self.kill_points = fields.count("kill_points", 0..=1000)?.unwrap_or(self.kill_points);
        self.sinking_points = fields.count("sinking_points", 0..=1000)?.unwrap_or(self.sinking_points);
        Ok(())
    }
}

impl CombatData {
    /// The files in `assets/combat/`, which are compiled in.
    pub fn built_in() -> Arc<Self> {
        static DATA: LazyLock<Arc<CombatData>> =
            LazyLock::new(|| Loader::default().parse([]).expect("the tests read the built-in files"));
        DATA.clone()
    }

    /// The tag, attribute, effect, clip, ability or weapon of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn find<T: Named>(&self, name: &str) -> Result<T> {
        self.names.find(name)
    }

    /// The same, if there is one.
    pub fn get<T: Named>(&self, name: &str) -> Option<T> {
        self.names.get(name)
    }

    /// The other way round.
    pub fn name<T: Named>(&self, id: T) -> &str {
        self.names.name(id)
    }

    /// All of one kind, in the order of their names.
    pub fn all<T: Named>(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.names.all()
    }

    /// The bit of [`Input::buttons`](super::Input::buttons) for a tag under `Input`, or else zero.
    pub fn button(&self, input: Tag) -> u32 {
        let is_input = input != self.known.input && input.is_within(self.known.input);
        if is_input { 1 << (input.index - self.known.input.index - 1) } else { 0 }
    }

    /// A clip's timing.
    pub fn clip(&self, id: ClipId) -> Option<&Clip> {
        self.clips.get(id.index())
    }

    /// Where an ability runs.
    pub fn policy(&self, id: AbilityId) -> Option<Policy> {
        self.abilities.get(id.index()).map(|it| it.policy)
    }

    /// What a weapon looks like, for the host to draw. It is the weapon's name unless the file says otherwise.
    pub fn model(&self, id: WeaponId) -> &str {
        self.weapons.get(id.index()).map_or("", |it| &it.model)
    }

    /// Every fighter's capsule and hit zones.
    pub fn physique(&self) -> &Physique {
        &self.physique
    }

    /// Every ship's guns.
    pub fn cannon(&self) -> &Cannon {
        &self.cannon
    }

    /// A match's lengths and points.
    pub fn match_settings(&self) -> MatchSettings {
        self.rules
    }

    /// A checksum of the files, whatever their line ends. Machines that play together must have the same.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }
}

impl std::fmt::Debug for CombatData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CombatData").field("fingerprint", &self.fingerprint).finish_non_exhaustive()
    }
}
