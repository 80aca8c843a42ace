//! Ability tasks, which are the things that an action does: the trait, the context that a task runs in, and the loop
//! that runs them.
//!
//! A running *ability* performs one *action* at a time: its only one, or that of the present *node* of a combo. An
//! action is a timeline of tasks. A task may fire a *cue*, which only signals a sound or a visual effect.
//!
//! To add a built-in task, write it in one of this folder's files, and name it in [`register_built_in`].

mod attacks;
mod movement;
mod one_shot;

use super::activation::ActiveAbility;
use super::context::{EventPayload, FighterContext};
use super::{Blow, ClipId, CombatData, EffectId, Fields, Fighter, Loader, Policy, Tag, Turn};
use crate::{Character, Command, Result};

/// An ability task: something that an action does during a part of its timeline.
///
/// A task must keep all of its state in the fighter, as attributes and effects, so that a tick can be replayed.
#[doc(alias = "AbilityTask", alias = "AnimNotify", alias = "AnimNotifyState")]
pub trait Task: Send + Sync {
    /// Runs one tick of the task. It is called on every tick of the task's part of the timeline.
    fn run(&self, act: &mut Act);
}

/// The task context: all that a [`Task`] can read and change in one tick.
#[doc(alias = "task context")]
pub struct Act<'a> {
    /// The fighter's character, before this tick's step.
    pub character: &'a mut Character,
    /// The command that the character's step will be given.
    pub command: &'a mut Command,
    /// This tick's context: the fighter's input, and the world around it.
    pub turn: &'a Turn<'a>,
    context: FighterContext<'a>,
    /// The task's ability, as an index into the fighter's running abilities.
    ability_index: usize,
    is_first_tick: bool,
}

impl<'a> Act<'a> {
    /// The rules in use.
    pub fn data(&self) -> &'a CombatData {
        self.context.data
    }

    /// The fighter that is performing the action.
    pub fn fighter(&self) -> &Fighter {
        self.context.fighter
    }

    /// Whether this is the first tick of the task's part of the timeline.
    pub fn is_first_tick(&self) -> bool {
        self.is_first_tick
    }

    /// Starts to play an animation clip.
    #[doc(alias = "PlayMontage")]
    pub fn play(&mut self, clip: ClipId) {
        let active = self.active_ability();
        active.clip = Some((clip, active.age));
    }

    /// Applies a gameplay effect to the fighter itself.
    ///
    /// An effect's file may leave an amount, such as its damage, for the caller to set. `set` gives each under its tag.
    ///
    /// # Errors
    /// As for [`Arena::apply`](super::Arena::apply), if a magnitude is missing or out of range. Nothing is then
    /// changed.
    pub fn apply(&mut self, effect: EffectId, set: &[(Tag, f64)]) -> Result<()> {
        self.data().check_magnitudes(effect, set)?;
        let id = self.fighter().id;
        // An effect may deal damage, so it needs a cause that says who gets the credit.
        let cause = Blow::harmless(id, Some(id));
        let ends_with_ability = None;
        self.context.apply_effect(effect, set, &cause, ends_with_ability);
        Ok(())
    }

    /// Queues a hit that is credited to the fighter. It takes effect when the authority resolves the tick.
    pub fn strike(&mut self, blow: Blow) {
        self.active_ability().has_hit = true;
        let hit = blow.by(self.fighter().id);
        self.context.outbox.push_hit(hit);
        self.raise(self.data().ids.hit_event);
    }

    /// Raises a gameplay event on the fighter.
    pub fn raise(&mut self, event: Tag) {
        let payload = EventPayload::from_source(Some(self.fighter().id));
        self.context.raise_event(event, payload);
    }

    /// Fires a gameplay cue on the fighter.
    pub fn cue(&mut self, cue: Tag) {
        self.context.fire_cue(cue);
    }

    fn active_ability(&mut self) -> &mut ActiveAbility {
        &mut self.context.fighter.running[self.ability_index]
    }
}

impl std::fmt::Debug for Act<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Act").field("fighter", self.fighter()).finish_non_exhaustive()
    }
}

impl FighterContext<'_> {
    /// Runs one tick of every running ability's action.
    ///
    /// A task can only queue events, so no ability begins or ends during this loop.
    pub(super) fn run_tasks(&mut self, turn: &Turn, character: &mut Character, command: &mut Command) {
        let (data, net_mode) = (self.data, self.net_mode);
        if !net_mode.is_authority() {
            // A client may have been restored from a server's state that still held server-only abilities.
            self.fighter.running.retain(|active| data.policy(active.ability) != Some(Policy::ServerOnly));
        }
        for ability_index in 0..self.fighter.running.len() {
            let ActiveAbility { ability, node, age, .. } = self.fighter.running[ability_index];
            for scheduled in &data.action(ability, node).tasks {
                if scheduled.ticks.contains(&age) {
                    let context = FighterContext { data, fighter: self.fighter, net_mode, outbox: self.outbox };
                    let is_first_tick = age == scheduled.ticks.start;
                    scheduled.task.run(&mut Act { character, command, turn, context, ability_index, is_first_tick });
                }
            }
            self.fighter.running[ability_index].age = age.saturating_add(1);
        }
    }
}

/// Registers the built-in tasks, in the same way as a game registers its own.
///
/// Each name is the one that combat files use, and `docs/combat-files.md` describes it. Each function reads the rest of
/// the task's table, in which `needed` reads a key that must be there, and `Fields::named` looks its value up by name.
pub(super) fn register_built_in(loader: Loader) -> Loader {
    use one_shot::OneShot;
    loader
        .with_task("clip", |fields| fields.needed("clip", Fields::named).map(OneShot::PlayClip))
        .with_task("reaction", |_| Ok(OneShot::PlayReaction))
        .with_task("effect", OneShot::read_effect)
        .with_task("cue", |fields| fields.needed("cue", Fields::named).map(OneShot::FireCue))
        .with_task("event", |fields| fields.needed("event", Fields::named).map(OneShot::RaiseEvent))
        .with_task("credit", |_| Ok(OneShot::CreditKill))
        .with_task("swap", |_| Ok(OneShot::SwapWeapon))
        .with_task("lock", movement::LockInput::read)
        .with_task("lunge", movement::Lunge::read)
        .with_task("launch", movement::Knockback::read)
        .with_task("sweep", attacks::MeleeSweep::read)
        .with_task("fire", attacks::Hitscan::read)
}
