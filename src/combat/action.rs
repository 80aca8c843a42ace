//! A timeline of tasks, which an ability or a combo node plays.

use std::ops::Range;

use serde::Deserialize;

use super::abilities::Running;
use super::bout::{Bout, Cause};
use super::names::Interned;
use super::{AbilityId, Blow, ClipId, CombatData, EffectId, Fields, Fighter, Notice, Policy, Tag, Turn};
use crate::{Character, Command, Result};

/// Something that an action does. All that it remembers must be in the fighter, as attributes and effects.
pub trait Task: Send + Sync {
    /// Called on each tick of its part of the timeline.
    fn run(&self, act: &mut Act);
}

/// When a window acts on the triggers that come while it is open.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Fires {
    AtOnce,
    #[default]
    AtEnd,
}

pub(super) struct Action {
    pub ticks: u32,
    tasks: Vec<(Range<u32>, Box<dyn Task>)>,
    pub windows: Vec<(Range<u32>, Fires)>,
    /// What its tasks apply to their owner.
    pub effects: Vec<EffectId>,
}

impl Action {
    /// It lasts for its `seconds`, or else as long as its first clip, or else for one tick.
    pub fn read(fields: &mut Fields, is_a_node: bool) -> Result<Self> {
        let clips = fields.peek("tasks", |task| Ok(task.named("clip")?.map(|clip| task.clip_ticks(clip))))?;
        let ticks = fields.ticks("seconds")?.or(clips.into_iter().flatten().next()).unwrap_or(1).max(1);
        let mut action = Self { ticks, tasks: Vec::new(), windows: Vec::new(), effects: Vec::new() };
        fields.each("tasks", |task| {
            let name: String = task.needed("do", Fields::value)?;
            let span = span(task, &name, ticks)?;
            if name == "window" {
                task.require("do", is_a_node, "only a combo node has windows; remove this one")?;
                let span = span.start..span.end.min(ticks);
                let is_apart = action.windows.iter().all(|it| it.0.end <= span.start || span.end <= it.0.start);
                task.require("do", is_apart, "this window overlaps another; move it")?;
                action.windows.push((span, task.value("fires")?.unwrap_or_default()));
            } else {
                action.tasks.push((span, task.task(&name)?));
                action.effects.extend(if name == "effect" { task.named::<EffectId>("effect")? } else { None });
            }
            Ok(())
        })?;
        Ok(action)
    }

    pub fn window_at(&self, age: u32) -> Option<Fires> {
        self.windows.iter().find(|it| it.0.contains(&age)).map(|it| it.1)
    }
}

/// `at` is one tick. With no `to` it goes on to the end, however long a task makes the action.
fn span(task: &mut Fields, name: &str, ticks: u32) -> Result<Range<u32>> {
    let (at, from, to) = (task.ticks("at")?, task.ticks("from")?, task.ticks("to")?);
    task.require("at", at.is_none() || from.or(to).is_none(), "give either `at`, or `from` and `to`")?;
    let start = at.map(|it| it - u32::from(it == ticks)).or(from).unwrap_or(0);
    if start >= ticks || to.is_some_and(|it| it > ticks) {
        let (name, seconds) = (name.escape_debug(), task.seconds_of(ticks));
        return Err(task.error(
            "do",
            format!("this {name} lies outside its action, which lasts {seconds:.2} s; move it, or lengthen the action"),
        ));
    }
    task.require("to", to.is_none_or(|it| it > start), "`to` must be a tick or more after `from`")?;
    Ok(start..at.map(|_| start + 1).or(to).unwrap_or(u32::MAX))
}

impl CombatData {
    pub(super) fn action(&self, ability: AbilityId, node: Option<u16>) -> &Action {
        node.map_or(&self.abilities[ability.index()].action, |node| &self.nodes[usize::from(node)].action)
    }
}

/// One tick of a [`Task`].
pub struct Act<'a> {
    /// The fighter's character, before its step.
    pub character: &'a mut Character,
    /// What that step will be given.
    pub command: &'a mut Command,
    /// The fighter's input, and what is round it.
    pub turn: &'a Turn<'a>,
    pub(super) bout: Bout<'a>,
    index: usize,
    is_first: bool,
}

impl<'a> Act<'a> {
    /// The rules.
    pub fn data(&self) -> &'a CombatData {
        self.bout.data
    }

    /// Whose action this is.
    pub fn fighter(&self) -> &Fighter {
        self.bout.me
    }

    /// Whether this is the first tick of the task's part of the timeline.
    pub fn is_first_tick(&self) -> bool {
        self.is_first
    }

    /// Plays a clip from now on.
    pub fn play(&mut self, clip: ClipId) {
        self.running().clip = Some((clip, self.running().age));
    }

    /// Applies an effect to the fighter itself, with the magnitudes that it takes by tag.
    ///
    /// # Errors
    /// If one is missing. Nothing is then changed.
    pub fn apply(&mut self, effect: EffectId, set: &[(Tag, f64)]) -> Result<()> {
        let me = self.bout.me.id;
        self.bout
            .data
            .check_magnitudes(effect, set)
            .map(|()| self.bout.apply(effect, set, &Blow::new(me, 0.0).by(me), None))
    }

    /// Strikes a blow as the fighter's. It lands when the authority resolves the tick.
    pub fn strike(&mut self, blow: Blow) {
        let blow = blow.by(self.bout.me.id);
        self.running().has_hit = true;
        self.bout.tell(Notice::Struck(blow));
        self.bout.news.blows.push(blow);
        self.raise(self.bout.data.known.hit);
    }

    /// Raises an event on the fighter.
    pub fn raise(&mut self, event: Tag) {
        self.bout.raise(event, Cause { source: Some(self.bout.me.id), ..Cause::default() });
    }

    /// Fires a cue.
    pub fn cue(&mut self, cue: Tag) {
        self.bout.cue(cue);
    }

    pub(super) fn running(&mut self) -> &mut Running {
        &mut self.bout.me.running[self.index]
    }
}

impl std::fmt::Debug for Act<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Act").field("fighter", self.fighter()).finish_non_exhaustive()
    }
}

impl Bout<'_> {
    /// Tasks only queue events, so no ability begins or ends under them.
    pub(super) fn play_actions(&mut self, turn: &Turn, character: &mut Character, command: &mut Command) {
        let (data, machine) = (self.data, self.machine);
        if !machine.is_authority() {
            self.me.running.retain(|it| data.policy(it.ability) != Some(Policy::ServerOnly));
        }
        for index in 0..self.me.running.len() {
            let Running { ability, node, age, .. } = self.me.running[index];
            for (span, task) in data.action(ability, node).tasks.iter().filter(|it| it.0.contains(&age)) {
                let bout = Bout { data, me: self.me, machine, news: self.news };
                task.run(&mut Act { character, command, turn, bout, index, is_first: age == span.start });
            }
            self.me.running[index].age = age.saturating_add(1);
        }
    }

    pub(super) fn end_finished_actions(&mut self) {
        while let Some(index) = self.me.running.iter().position(|it| it.age >= it.ticks) {
            self.end(index, false);
        }
    }
}
