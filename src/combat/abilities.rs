//! What a fighter can do, when it may begin, and what ends it.

use serde::Deserialize;
use smallvec::SmallVec;

use super::action::Action;
use super::attributes::GREATEST;
use super::bout::{Bout, Cause};
use super::combo::Stimulus;
use super::names::Interned;
use super::{AbilityId, AttributeId, Blow, ClipId, Condition, EffectId, Fields, FighterId, Notice, Progress, Tag};
use crate::Result;

/// Where an ability starts and runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Policy {
    /// Its owner starts it at once, and the server does the same or corrects it.
    #[default]
    LocalPredicted,
    /// On its owner's machine alone.
    LocalOnly,
    /// The server starts it, and then it runs on its owner's machine too.
    ServerInitiated,
    /// On the server alone. No input can start it or cancel it.
    ServerOnly,
}

/// What a machine is to a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Machine {
    /// Its authority and its owner.
    Standalone,
    /// Its authority. Its owner is elsewhere.
    Server,
    /// Its owner, who predicts it.
    Client,
}

impl Machine {
    /// Whether blows count here.
    pub fn is_authority(self) -> bool {
        self != Self::Client
    }

    fn may_start(self, policy: Policy) -> bool {
        match policy {
            Policy::LocalPredicted => true,
            Policy::LocalOnly => self != Self::Server,
            Policy::ServerInitiated | Policy::ServerOnly => self.is_authority(),
        }
    }
}

pub(super) struct Ability {
    input: Option<Tag>,
    pub event: Option<Tag>,
    pub policy: Policy,
    is_held: bool,
    requires: Vec<Tag>,
    blocked_by: Vec<Tag>,
    conditions: Vec<Box<dyn Condition>>,
    pub owns: Vec<Tag>,
    cancels: Vec<Tag>,
    cancelled_by: Vec<Tag>,
    cost: Vec<(AttributeId, f64)>,
    pub cooldown: u32,
    /// When it begins, and for as long as it runs.
    pub applies: Vec<EffectId>,
    pub sustains: Vec<EffectId>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Running {
    pub ability: AbilityId,
    /// The combo node whose action it plays in place of its own.
    pub node: Option<u16>,
    /// How many ticks of its action have run, and how many there are.
    pub age: u32,
    pub ticks: u32,
    pub cause: Cause,
    /// With the age at which it began.
    pub clip: Option<(ClipId, u32)>,
    /// Whom the latest sweep has struck.
    pub struck: SmallVec<[FighterId; 4]>,
    pub has_hit: bool,
    /// What an open window has collected.
    pub triggers: SmallVec<[Tag; 4]>,
}

impl Ability {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let ability = Self {
            input: fields.input("input")?,
            event: fields.named("event")?,
            policy: fields.value("policy")?.unwrap_or_default(),
            is_held: fields.value("held")?.unwrap_or(false),
            requires: fields.list("requires")?,
            blocked_by: fields.list("blocked_by")?,
            conditions: fields.conditions()?,
            owns: fields.list("owns")?,
            cancels: fields.list("cancels")?,
            cancelled_by: fields.list("cancelled_by")?,
            cost: fields.amounts("cost", 0.0..=GREATEST)?,
            cooldown: fields.ticks("cooldown")?.unwrap_or(0),
            applies: fields.effects("applies")?,
            sustains: fields.effects("while")?,
            action: Action::read(fields, false)?,
        };
        let is_the_server_s = ability.policy == Policy::ServerOnly;
        fields.require(
            "input",
            !(is_the_server_s && ability.input.is_some()),
            "no input can start a server-only ability; give it an `event`, or another policy",
        )?;
        fields.require(
            "held",
            !ability.is_held || ability.input.is_some(),
            "there is no key to hold; give an `input`",
        )?;
        let all_last = ability.sustains.iter().all(|&it| fields.lasts(it));
        fields.require(
            "while",
            all_last,
            "an instant effect cannot last while an ability runs; give it a `duration`",
        )?;
        Ok(ability)
    }
}

impl Bout<'_> {
    pub(super) fn running(&self, ability: AbilityId, node: Option<u16>, cause: Cause) -> Running {
        let ticks = self.data.action(ability, node).ticks;
        let (struck, triggers) = Default::default();
        Running { ability, node, age: 0, ticks, cause, clip: None, struck, has_hit: false, triggers }
    }

    pub(super) fn hear_buttons(&mut self, buttons: u32) {
        let (data, before) = (self.data, std::mem::replace(&mut self.me.buttons, buttons));
        if before == buttons {
            return;
        }
        let inputs = data.all::<Tag>().skip(data.known.input.index()).take_while(|it| it.is_within(data.known.input));
        for input in inputs.filter(|&it| (before ^ buttons) & data.button(it) != 0) {
            if buttons & data.button(input) == 0 {
                self.end_where(|it| it.is_held && it.input == Some(input), false);
                self.feed_the_combo(Stimulus::Release(input));
                continue;
            }
            for (id, _) in data.all().zip(&data.abilities).filter(|it| it.1.input == Some(input)) {
                self.start(id, None, Cause::default());
            }
            self.feed_the_combo(Stimulus::Press(input));
        }
    }

    pub(super) fn answer_event(&mut self, event: Tag, cause: Cause) {
        self.end_where(|it| event.is_within_any(&it.cancelled_by), true);
        let abilities = self.data.all().zip(&self.data.abilities);
        for (id, _) in abilities.filter(|it| it.1.event.is_some_and(|awaited| event.is_within(awaited))) {
            self.start(id, None, cause);
        }
    }

    /// Says whether it began. One that cancels its own tags can begin again while it runs.
    pub(super) fn start(&mut self, id: AbilityId, node: Option<u16>, cause: Cause) -> bool {
        let (ability, me) = (&self.data.abilities[id.index()], &*self.me);
        let is_the_server_s =
            matches!(ability.policy, Policy::ServerOnly | Policy::ServerInitiated) && ability.input.is_none();
        let cancels = |other: &Ability| {
            (is_the_server_s || other.policy != Policy::ServerOnly)
                && other.owns.iter().any(|it| it.is_within_any(&ability.cancels))
        };
        let may = self.machine.may_start(ability.policy)
            && (cancels(ability) || me.running().all(|it| it != id))
            && me.cooldown_ticks(id) == 0
            && ability.requires.iter().all(|&tag| me.tags.has(tag))
            && !me.tags.has_any(&ability.blocked_by)
            && ability.cost.iter().all(|&(attribute, amount)| me.attribute(attribute) >= amount)
            && ability.conditions.iter().all(|it| it.holds(me, Progress::default()));
        if !may {
            return false;
        }
        self.end_where(cancels, true);
        self.me.running.push(self.running(id, node, cause));
        self.me.cooldowns.extend((ability.cooldown > 0).then_some((id, ability.cooldown)));
        self.tell(Notice::Began { fighter: self.me.id, ability: id });
        self.count_tags();
        ability.cost.iter().for_each(|&(attribute, amount)| self.change_base(attribute, |base| base - amount));
        let own = Blow::new(self.me.id, 0.0).by(self.me.id);
        if !ability.cost.is_empty() {
            self.take_incoming_damage(&own);
        }
        ability.applies.iter().for_each(|&effect| self.apply(effect, &[], &own, None));
        ability.sustains.iter().for_each(|&effect| self.apply(effect, &[], &own, Some(id)));
        true
    }

    pub(super) fn end_where(&mut self, ends: impl Fn(&Ability) -> bool, was_cancelled: bool) {
        while let Some(index) = self.me.running.iter().position(|it| ends(&self.data.abilities[it.ability.index()])) {
            self.end(index, was_cancelled);
        }
    }

    pub(super) fn end(&mut self, index: usize, was_cancelled: bool) {
        let ability = self.me.running.remove(index).ability;
        self.tell(Notice::Ended { fighter: self.me.id, ability, was_cancelled });
        self.remove_effects(|it| it.ability == Some(ability));
        self.count_tags();
    }

    pub(super) fn cool_down(&mut self) {
        self.me.cooldowns.iter_mut().for_each(|it| it.1 = it.1.saturating_sub(1));
        self.me.cooldowns.retain(|it| it.1 > 0);
    }
}
