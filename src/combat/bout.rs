//! One fighter being worked on, and the events that pass between its effects, abilities and combo.

use std::collections::VecDeque;

use glam::DVec2;

use super::combo::Stimulus;
use super::{Blow, CombatData, Fighter, FighterId, Machine, Notice, Tag};

/// The loader refuses the loops that it can see. This stops any that a game's own task makes.
const MOST_EVENTS: usize = 64;

/// Why something is happening to a fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cause {
    pub event: Option<Tag>,
    pub source: Option<FighterId>,
    /// Of a blow: its kind, and the way to the attacker in the victim's frame.
    pub kind: Option<Tag>,
    pub toward: DVec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct News {
    pub notices: Vec<Notice>,
    pub blows: Vec<Blow>,
    events: VecDeque<(Tag, Cause)>,
    /// For each fighter, the tick and index of the last cue that was shown. Restoring a fighter leaves this alone.
    pub cued: Vec<(u32, u16)>,
}

pub(super) struct Bout<'a> {
    pub data: &'a CombatData,
    pub me: &'a mut Fighter,
    pub machine: Machine,
    pub news: &'a mut News,
}

impl Bout<'_> {
    pub fn tell(&mut self, notice: Notice) {
        self.news.notices.push(notice);
    }

    pub fn cue(&mut self, cue: Tag) {
        self.me.cues = self.me.cues.saturating_add(1);
        let (key, shown) = ((self.me.tick, self.me.cues), &mut self.news.cued[self.me.id.index()]);
        if key > *shown {
            *shown = key;
            self.tell(Notice::Cue { fighter: self.me.id, cue });
        }
    }

    pub fn raise(&mut self, event: Tag, cause: Cause) {
        self.news.events.push_back((event, Cause { event: Some(event), ..cause }));
    }

    /// Gaining a tag is an event too.
    pub fn count_tags(&mut self) {
        let tags = self.me.counted(self.data);
        let before = std::mem::replace(&mut self.me.tags, tags.clone());
        tags.iter().filter(|it| before.count(it.0) == 0).for_each(|it| self.raise(it.0, Cause::default()));
    }

    pub fn hear_events(&mut self) {
        for _ in 0..MOST_EVENTS {
            let Some((event, cause)) = self.news.events.pop_front() else { return };
            self.tell(Notice::Raised { fighter: self.me.id, event, source: cause.source });
            self.answer_event(event, cause);
            self.feed_the_combo(Stimulus::Tag(event));
        }
        self.news.events.clear();
    }
}
