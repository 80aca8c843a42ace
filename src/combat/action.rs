//! An action: the timeline of tasks that an ability or a combo node plays.
//!
//! An action does the job of an animation montage with its notifies, but is measured in ticks and needs no skeleton. A
//! task `at` one time is like a notify, and a task `from` one time `to` another is like a notify state.

use std::ops::Range;

use serde::Deserialize;

use super::{EffectId, Fields, Task};
use crate::Result;

/// The `do` of a combo window. A file lists windows among its tasks, but the combo graph runs them.
pub(super) const WINDOW_TASK: &str = "window";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ActionOwner {
    Ability,
    ComboNode,
}

/// When a combo window acts on the triggers that come while it is open.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum WindowMode {
    /// A trigger is acted on as soon as it comes.
    AtOnce,
    /// Triggers are buffered, and acted on when the window closes.
    #[default]
    AtEnd,
}

/// The part of a combo node's action during which a trigger can lead on to the next node.
pub(super) struct ComboWindow {
    pub ticks: Range<u32>,
    pub mode: WindowMode,
}

/// A task, with the ticks of its action in which it runs.
pub(super) struct ScheduledTask {
    pub ticks: Range<u32>,
    pub task: Box<dyn Task>,
}

pub(super) struct Action {
    /// The action's length.
    pub ticks: u32,
    pub tasks: Vec<ScheduledTask>,
    pub windows: Vec<ComboWindow>,
    /// The effects that the `effect` tasks apply. The loader follows them when it looks for cycles.
    pub applied_effects: Vec<EffectId>,
}

impl Action {
    /// Reads the `seconds` and the `tasks` of an ability or a combo node.
    pub fn read(fields: &mut Fields, owner: ActionOwner) -> Result<Self> {
        let ticks = read_length(fields)?;
        let mut action = Self { ticks, tasks: Vec::new(), windows: Vec::new(), applied_effects: Vec::new() };
        fields.tables("tasks", |task_fields| action.add_task(task_fields, owner))?;
        Ok(action)
    }

    fn add_task(&mut self, fields: &mut Fields, owner: ActionOwner) -> Result<()> {
        let name: String = fields.needed("do", Fields::value)?;
        let ticks = read_schedule(fields, &name, self.ticks)?;
        if name == WINDOW_TASK {
            fields.require("do", owner == ActionOwner::ComboNode, "only a combo node has windows; remove this one")?;
            return self.add_window(fields, ticks.start..ticks.end.min(self.ticks));
        }
        self.tasks.push(ScheduledTask { ticks, task: fields.task(&name)? });
        if name == "effect" {
            self.applied_effects.extend(fields.named::<EffectId>("effect")?);
        }
        Ok(())
    }

    fn add_window(&mut self, fields: &mut Fields, ticks: Range<u32>) -> Result<()> {
        let overlaps = self.windows.iter().any(|other| other.ticks.end > ticks.start && ticks.end > other.ticks.start);
        fields.require("do", !overlaps, "this window overlaps another; move it")?;
        self.windows.push(ComboWindow { ticks, mode: fields.value("fires")?.unwrap_or_default() });
        Ok(())
    }

    /// The mode of the window that is open at this tick of the action, if one is.
    pub fn open_window(&self, tick: u32) -> Option<WindowMode> {
        self.windows.iter().find(|window| window.ticks.contains(&tick)).map(|window| window.mode)
    }
}

/// An action's length in ticks: its `seconds`, or else the length of its first clip, or else one tick.
fn read_length(fields: &mut Fields) -> Result<u32> {
    let clips = fields.peek_tables("tasks", |task| task.named("clip"))?;
    let first_clip_ticks = clips.into_iter().flatten().next().map(|clip| fields.clip_ticks(clip));
    Ok(fields.ticks("seconds")?.or(first_clip_ticks).unwrap_or(1).max(1))
}

/// The ticks in which a task runs, from its `at`, or from its `from` and `to`.
///
/// A task with neither `at` nor `to` has no end, so it keeps running if another task lengthens the action.
fn read_schedule(fields: &mut Fields, task_name: &str, action_ticks: u32) -> Result<Range<u32>> {
    let at = fields.ticks("at")?;
    let from = fields.ticks("from")?;
    let to = fields.ticks("to")?;
    fields.require("at", at.is_none() || from.or(to).is_none(), "give either `at`, or `from` and `to`")?;
    let start = match at {
        // A task at the very end of the action runs in its last tick.
        Some(at) if at == action_ticks => at - 1,
        Some(at) => at,
        None => from.unwrap_or(0),
    };
    if start >= action_ticks || to.is_some_and(|to| to > action_ticks) {
        let (name, seconds) = (task_name.escape_debug(), fields.seconds_of(action_ticks));
        let reason =
            format!("this {name} lies outside its action, which lasts {seconds:.2} s; move it, or lengthen the action");
        return Err(fields.error("do", reason));
    }
    fields.require("to", to.is_none_or(|to| to > start), "`to` must be a tick or more after `from`")?;
    let end = if at.is_some() { start + 1 } else { to.unwrap_or(u32::MAX) };
    Ok(start..end)
}
