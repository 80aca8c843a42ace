//! The life of a gameplay ability: activation by a button or an event, its cost and cooldown, and its end.

use smallvec::SmallVec;

use super::abilities::Ability;
use super::combo::ComboInput;
use super::context::{EventPayload, FighterContext};
use super::{AbilityId, Blow, ClipId, CombatData, FighterId, Notice, Progress, Tag};

/// The state of an ability while it runs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ActiveAbility {
    pub ability: AbilityId,
    /// The combo node whose action is playing in place of the ability's own.
    pub node: Option<u16>,
    /// The number of ticks of the action that have run.
    pub age: u32,
    /// The action's length in ticks. A task may change it.
    pub ticks: u32,
    /// The payload of the event that activated the ability.
    pub cause: EventPayload,
    /// The clip that is playing, and the age at which it began.
    pub clip: Option<(ClipId, u32)>,
    /// The fighters that the latest sweep has hit, so that it hits none of them twice.
    pub struck: SmallVec<[FighterId; 4]>,
    /// Whether the action has hit anyone.
    pub has_hit: bool,
    /// The input buffer: the triggers that have come while a combo window is open.
    pub triggers: SmallVec<[Tag; 4]>,
}

impl ActiveAbility {
    /// The state at the start of an ability's own action, or of a combo node's.
    pub fn new(data: &CombatData, ability: AbilityId, node: Option<u16>, cause: EventPayload) -> Self {
        Self {
            ability,
            node,
            age: 0,
            ticks: data.action(ability, node).ticks,
            cause,
            clip: None,
            struck: SmallVec::new(),
            has_hit: false,
            triggers: SmallVec::new(),
        }
    }

    /// The clip that is playing, and its phase from 0 to 1.
    pub fn clip_and_phase(&self, data: &CombatData) -> Option<(ClipId, f32)> {
        let (id, start_age) = self.clip?;
        let elapsed_s = f64::from(self.age.saturating_sub(start_age)) / data.rate_hz;
        Some((id, data.clip(id)?.phase(elapsed_s) as f32))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Finished,
    Cancelled,
}

impl FighterContext<'_> {
    /// Compares the buttons with those of the previous tick, and acts on each press and release.
    pub(super) fn handle_buttons(&mut self, buttons: u32) {
        let changed = self.fighter.buttons ^ buttons;
        self.fighter.buttons = buttons;
        if changed == 0 {
            return;
        }
        let data = self.data;
        for input in data.names.subtree(data.ids.input_root) {
            let bit = data.button(input);
            if changed & bit == 0 {
                continue;
            }
            if buttons & bit == 0 {
                self.release_button(input);
            } else {
                self.press_button(input);
            }
        }
    }

    fn press_button(&mut self, input: Tag) {
        for (id, ability) in self.data.all().zip(&self.data.abilities) {
            if ability.input == Some(input) {
                self.try_activate(id, None, EventPayload::default());
            }
        }
        self.send_to_combo(ComboInput::Press(input));
    }

    fn release_button(&mut self, input: Tag) {
        self.end_abilities(Ending::Finished, |ability| ability.is_held && ability.input == Some(input));
        self.send_to_combo(ComboInput::Release(input));
    }

    /// Cancels the abilities that an event cancels, and then activates those that wait for it.
    pub(super) fn send_event_to_abilities(&mut self, event: Tag, payload: EventPayload) {
        self.cancel_abilities(|ability| event.is_within_any(&ability.cancelling_events));
        for (id, ability) in self.data.all().zip(&self.data.abilities) {
            if ability.is_activated_by(event) {
                self.try_activate(id, None, payload);
            }
        }
    }

    /// Activates an ability if it is allowed to start. With a `combo_node`, it plays that node's action.
    pub(super) fn try_activate(&mut self, id: AbilityId, combo_node: Option<u16>, payload: EventPayload) {
        if !self.can_activate(id) {
            return;
        }
        let ability = self.data.ability(id);
        self.cancel_abilities(|other| ability.cancels(other));
        self.fighter.running.push(ActiveAbility::new(self.data, id, combo_node, payload));
        if ability.cooldown_ticks > 0 {
            self.fighter.cooldowns.push((id, ability.cooldown_ticks));
        }
        self.notify(Notice::Began { fighter: self.fighter.id, ability: id });
        self.refresh_tags();

        let cause = Blow::harmless(self.fighter.id, Some(self.fighter.id));
        self.pay_cost(ability, &cause);
        for &effect in &ability.activation_effects {
            self.apply_effect(effect, &[], &cause, None);
        }
        for &effect in &ability.sustained_effects {
            self.apply_effect(effect, &[], &cause, Some(id));
        }
    }

    fn can_activate(&self, id: AbilityId) -> bool {
        let ability = self.data.ability(id);
        let fighter = &*self.fighter;
        // An ability that cancels its own tags may start again while it runs, as one flinch interrupts another.
        let can_restart = ability.cancels(ability);
        self.net_mode.can_activate(ability.policy)
            && (can_restart || fighter.running().all(|running| running != id))
            && fighter.cooldown_ticks(id) == 0
            && ability.required_tags.iter().all(|&tag| fighter.tags.has(tag))
            && !fighter.tags.has_any(&ability.blocking_tags)
            && ability.cost.iter().all(|&(attribute, amount)| fighter.attribute(attribute) >= amount)
            && ability.conditions.iter().all(|condition| condition.holds(fighter, Progress::default()))
    }

    fn pay_cost(&mut self, ability: &Ability, cause: &Blow) {
        if ability.cost.is_empty() {
            return;
        }
        for &(attribute, amount) in &ability.cost {
            self.change_base(attribute, |base| base - amount);
        }
        // A cost in health may have killed the fighter.
        self.resolve_incoming_damage(cause);
    }

    /// Cancels every running ability whose definition passes a test.
    pub(super) fn cancel_abilities(&mut self, should_cancel: impl Fn(&Ability) -> bool) {
        self.end_abilities(Ending::Cancelled, should_cancel);
    }

    /// Ends the abilities whose actions have run to their end.
    pub(super) fn end_finished_abilities(&mut self) {
        while let Some(index) = self.fighter.running.iter().position(|active| active.age >= active.ticks) {
            self.end_ability(index, Ending::Finished);
        }
    }

    fn end_abilities(&mut self, ending: Ending, should_end: impl Fn(&Ability) -> bool) {
        let data = self.data;
        while let Some(index) = self.fighter.running.iter().position(|active| should_end(data.ability(active.ability)))
        {
            self.end_ability(index, ending);
        }
    }

    /// Removes an entry from the list of running abilities, with the effects and the tags that came with it.
    fn end_ability(&mut self, index: usize, ending: Ending) {
        let ability = self.fighter.running.remove(index).ability;
        self.notify(Notice::Ended { fighter: self.fighter.id, ability, was_cancelled: ending == Ending::Cancelled });
        self.remove_effects(|active| active.ability == Some(ability));
        self.refresh_tags();
    }

    pub(super) fn tick_cooldowns(&mut self) {
        for (_, ticks_left) in &mut self.fighter.cooldowns {
            *ticks_left = ticks_left.saturating_sub(1);
        }
        self.fighter.cooldowns.retain(|&(_, ticks_left)| ticks_left > 0);
    }
}
