//! The definition of a gameplay ability: what activates it, what it needs, and what ends it.
//!
//! `activation.rs` starts and ends abilities, and `action.rs` has the timeline that one plays in between.

use super::action::{Action, ActionOwner};
use super::attributes::MAX_MAGNITUDE;
use super::{AttributeId, Condition, EffectId, Fields, Policy, Tag};
use crate::Result;

pub(super) struct Ability {
    /// The button whose press activates the ability.
    pub input: Option<Tag>,
    /// The event that activates the ability. Its descendants do so too.
    pub event: Option<Tag>,
    pub policy: Policy,
    /// Whether releasing the button ends the ability.
    pub is_held: bool,
    /// The fighter must hold all of these tags to activate the ability.
    pub required_tags: Vec<Tag>,
    /// The fighter must hold none of these tags to activate the ability.
    pub blocking_tags: Vec<Tag>,
    pub conditions: Vec<Box<dyn Condition>>,
    /// The fighter holds these tags while the ability runs.
    pub owned_tags: Vec<Tag>,
    /// Activation cancels the running abilities that own one of these tags.
    pub cancelled_tags: Vec<Tag>,
    /// Any of these events cancels the ability.
    pub cancelling_events: Vec<Tag>,
    /// The amount that activation takes from each of these attributes.
    pub cost: Vec<(AttributeId, f64)>,
    /// The time from one activation until the next is allowed.
    pub cooldown_ticks: u32,
    /// These effects are applied on activation.
    pub activation_effects: Vec<EffectId>,
    /// These effects are applied on activation, and removed when the ability ends.
    pub sustained_effects: Vec<EffectId>,
    pub action: Action,
}

impl Ability {
    /// Reads an `[ability.NAME]` table.
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let ability = Self {
            input: fields.button("input")?,
            event: fields.named("event")?,
            policy: fields.value("policy")?.unwrap_or_default(),
            is_held: fields.value("held")?.unwrap_or(false),
            required_tags: fields.list("requires")?,
            blocking_tags: fields.list("blocked_by")?,
            conditions: fields.conditions()?,
            owned_tags: fields.list("owns")?,
            cancelled_tags: fields.list("cancels")?,
            cancelling_events: fields.list("cancelled_by")?,
            cost: fields.named_numbers("cost", 0.0..=MAX_MAGNITUDE)?,
            cooldown_ticks: fields.ticks("cooldown")?.unwrap_or(0),
            activation_effects: fields.effects("applies")?,
            sustained_effects: fields.effects("while")?,
            action: Action::read(fields, ActionOwner::Ability)?,
        };
        ability.check(fields)?;
        Ok(ability)
    }

    fn check(&self, fields: &Fields) -> Result<()> {
        if self.input.is_some() {
            let remedy = "no input can start a server-only ability; give it an `event`, or another policy";
            fields.require("input", self.policy != Policy::ServerOnly, remedy)?;
        } else {
            fields.require("held", !self.is_held, "there is no key to hold; give an `input`")?;
        }
        let all_have_durations = self.sustained_effects.iter().all(|&id| !fields.effect(id).is_instant());
        let remedy = "an instant effect cannot last while an ability runs; give it a `duration`";
        fields.require("while", all_have_durations, remedy)
    }

    pub fn is_activated_by(&self, event: Tag) -> bool {
        self.event.is_some_and(|awaited| event.is_within(awaited))
    }

    /// Whether activating this ability cancels another that is running.
    ///
    /// A server-only ability, such as dying, can be cancelled only by an ability that no player's input can start.
    pub fn cancels(&self, other: &Self) -> bool {
        let is_started_by_server =
            matches!(self.policy, Policy::ServerOnly | Policy::ServerInitiated) && self.input.is_none();
        let is_allowed = is_started_by_server || other.policy != Policy::ServerOnly;
        is_allowed && other.owned_tags.iter().any(|tag| tag.is_within_any(&self.cancelled_tags))
    }
}
