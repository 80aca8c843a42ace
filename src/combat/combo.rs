//! A weapon's combo graph as it runs: flat lists of edges, which are looked at only when a trigger comes.

use std::sync::Arc;

use super::action::{Action, Fires};
use super::bout::{Bout, Cause};
use super::names::Interned;
use super::{AbilityId, Condition, Progress, Tag};

/// What a mapping turns into a trigger.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stimulus {
    Press(Tag),
    Release(Tag),
    /// An event, or a tag that is gained.
    Tag(Tag),
}

#[derive(Clone)]
pub(super) struct Edge {
    pub trigger: Tag,
    pub to: u16,
    /// Those from Any need no window.
    pub is_from_any: bool,
    pub conditions: Arc<[Box<dyn Condition>]>,
}

pub(super) struct Node {
    pub name: String,
    pub action: Action,
    /// Its own and Any's, in the order in which they are tried.
    pub edges: Vec<Edge>,
}

pub(super) struct Weapon {
    pub model: String,
    /// What runs while a combo plays. Its tags, cost and cooldown guard the entry.
    pub ability: AbilityId,
    pub mapping: Vec<(Stimulus, Tag)>,
    pub entry: Vec<Edge>,
}

impl Bout<'_> {
    pub(super) fn feed_the_combo(&mut self, stimulus: Stimulus) {
        let weapon = &self.data.weapons[self.me.weapon.index()];
        let is_meant = |mapped: Stimulus| match (stimulus, mapped) {
            (Stimulus::Tag(tag), Stimulus::Tag(parent)) => tag.is_within(parent),
            _ => stimulus == mapped,
        };
        weapon.mapping.iter().filter(|it| is_meant(it.0)).for_each(|it| self.trigger(weapon, it.1));
    }

    fn trigger(&mut self, weapon: &Weapon, trigger: Tag) {
        let playing = self.me.running.iter().enumerate().find_map(|(index, it)| Some((index, it.node?, it.age)));
        let Some((index, node, age)) = playing else {
            let chosen = self.choose(weapon.entry.iter().filter(|it| it.trigger == trigger), Progress::default());
            return chosen.into_iter().for_each(|node| _ = self.start(weapon.ability, Some(node), Cause::default()));
        };
        let window = self.data.nodes[usize::from(node)].action.window_at(age);
        let has_gone =
            self.follow(index, |it| it.trigger == trigger && (it.is_from_any || window == Some(Fires::AtOnce)));
        let collected = &mut self.me.running[index].triggers;
        if !has_gone && window == Some(Fires::AtEnd) && !collected.contains(&trigger) {
            collected.push(trigger);
        }
    }

    /// At the start of a tick, so that the next node's clip follows with no gap.
    pub(super) fn close_the_window(&mut self, index: usize) {
        let running = &mut self.me.running[index];
        let windows = &self.data.action(running.ability, running.node).windows;
        if !running.triggers.is_empty() && windows.iter().any(|it| it.0.end == running.age) {
            let collected = std::mem::take(&mut running.triggers);
            self.follow(index, |it| collected.contains(&it.trigger));
        }
    }

    /// Goes along the first edge that is open and whose conditions hold, and says whether there was one.
    fn follow(&mut self, index: usize, is_open: impl Fn(&Edge) -> bool) -> bool {
        let running = &self.me.running[index];
        let progress = Progress { seconds: f64::from(running.age) / self.data.rate_hz, has_hit: running.has_hit };
        let edges = running.node.iter().flat_map(|&node| &self.data.nodes[usize::from(node)].edges);
        let Some(node) = self.choose(edges.filter(|it| is_open(it)), progress) else { return false };
        self.me.running[index] = self.running(running.ability, Some(node), Cause::default());
        true
    }

    fn choose<'a>(&self, mut edges: impl Iterator<Item = &'a Edge>, progress: Progress) -> Option<u16> {
        edges.find(|edge| edge.conditions.iter().all(|it| it.holds(self.me, progress))).map(|edge| edge.to)
    }
}
