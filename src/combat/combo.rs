//! Runs a weapon's combo graph, which is a state machine whose states are actions.
//!
//! The weapon's mapping turns a button or an event into a trigger. A trigger starts a combo along an edge from the
//! Entry node, or moves a running combo along an edge from its current node. Such an edge needs an open window, unless
//! it comes from the Any node. The graph is never polled: edges are examined only when a trigger comes, or when a
//! window closes on buffered triggers. `load/combo_graph.rs` compiles the graph.

use std::sync::Arc;

use super::action::{Action, WindowMode};
use super::activation::ActiveAbility;
use super::context::{EventPayload, FighterContext};
use super::names::Interned;
use super::{AbilityId, Condition, Progress, Tag};

/// Something that a weapon's mapping can turn into a trigger.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ComboInput {
    Press(Tag),
    Release(Tag),
    /// A gameplay event, which may be the gain of a tag.
    Event(Tag),
}

/// One entry of a weapon's `[[mapping]]`.
pub(super) struct InputMapping {
    pub input: ComboInput,
    pub trigger: Tag,
}

impl InputMapping {
    /// A button must match exactly. An event may be a descendant of the mapped tag.
    fn matches(&self, input: ComboInput) -> bool {
        match (input, self.input) {
            (ComboInput::Event(event), ComboInput::Event(mapped)) => event.is_within(mapped),
            _ => input == self.input,
        }
    }
}

#[derive(Clone)]
pub(super) struct ComboEdge {
    pub trigger: Tag,
    /// The index of the node that the edge leads to.
    pub to: u16,
    /// Whether the edge comes from the Any node, and so needs no window.
    pub is_from_any: bool,
    pub conditions: Arc<[Box<dyn Condition>]>,
}

pub(super) struct ComboNode {
    pub name: String,
    pub action: Action,
    /// The node's own edges and those of the Any node, in the order in which they are tried.
    pub edges: Vec<ComboEdge>,
}

pub(super) struct Weapon {
    pub model: String,
    /// The ability that runs while a combo plays. Its tags, cost and cooldown decide whether a combo can start.
    pub ability: AbilityId,
    pub mappings: Vec<InputMapping>,
    /// The edges from the Entry node, in the order in which they are tried.
    pub entry_edges: Vec<ComboEdge>,
}

impl FighterContext<'_> {
    /// Fires every trigger that the equipped weapon maps an input to.
    pub(super) fn send_to_combo(&mut self, input: ComboInput) {
        let weapon = &self.data.weapons[self.fighter.weapon.index()];
        for mapping in weapon.mappings.iter().filter(|mapping| mapping.matches(input)) {
            match self.fighter.running.iter().position(|active| active.node.is_some()) {
                Some(index) => self.continue_combo(index, mapping.trigger),
                None => self.start_combo(weapon, mapping.trigger),
            }
        }
    }

    fn start_combo(&mut self, weapon: &Weapon, trigger: Tag) {
        let edges = weapon.entry_edges.iter().filter(|edge| edge.trigger == trigger);
        if let Some(node) = self.choose_next_node(edges, Progress::default()) {
            self.try_activate(weapon.ability, Some(node), EventPayload::default());
        }
    }

    /// Acts on a trigger, buffers it or drops it, according to the open window. `index` is the combo's running ability.
    fn continue_combo(&mut self, index: usize, trigger: Tag) {
        let active = &self.fighter.running[index];
        let window = self.data.action(active.ability, active.node).open_window(active.age);
        let is_open = |edge: &ComboEdge| edge.is_from_any || window == Some(WindowMode::AtOnce);
        if self.try_transition(index, |edge| edge.trigger == trigger && is_open(edge)) {
            return;
        }
        let buffer = &mut self.fighter.running[index].triggers;
        if window == Some(WindowMode::AtEnd) && !buffer.contains(&trigger) {
            buffer.push(trigger);
        }
    }

    /// Acts on the buffered triggers of any window that has just closed.
    pub(super) fn close_combo_windows(&mut self) {
        for index in 0..self.fighter.running.len() {
            let active = &mut self.fighter.running[index];
            let windows = &self.data.action(active.ability, active.node).windows;
            if !active.triggers.is_empty() && windows.iter().any(|window| window.ticks.end == active.age) {
                let buffered = std::mem::take(&mut active.triggers);
                self.try_transition(index, |edge| buffered.contains(&edge.trigger));
            }
        }
    }

    /// Moves a combo along the first triggered edge whose conditions hold, and returns whether there was one.
    fn try_transition(&mut self, index: usize, is_triggered: impl Fn(&ComboEdge) -> bool) -> bool {
        let active = &self.fighter.running[index];
        let Some(node) = active.node else { return false };
        let progress = Progress { seconds: f64::from(active.age) / self.data.rate_hz, has_hit: active.has_hit };
        let edges = self.data.combo_node(node).edges.iter().filter(|edge| is_triggered(edge));
        let Some(next) = self.choose_next_node(edges, progress) else { return false };
        self.fighter.running[index] =
            ActiveAbility::new(self.data, active.ability, Some(next), EventPayload::default());
        true
    }

    /// The destination of the first edge whose conditions all hold.
    fn choose_next_node<'a>(&self, mut edges: impl Iterator<Item = &'a ComboEdge>, progress: Progress) -> Option<u16> {
        let edge =
            edges.find(|edge| edge.conditions.iter().all(|condition| condition.holds(self.fighter, progress)))?;
        Some(edge.to)
    }
}
