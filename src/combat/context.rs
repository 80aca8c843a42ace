//! The context in which one fighter is updated, and the queue that carries its gameplay events.
//!
//! Effects, abilities and combos do not call each other to report an event. They queue it, and the queue is dispatched
//! between the stages of a tick. A list of effects or abilities therefore never changes under the code that walks it.

use std::collections::VecDeque;

use glam::DVec2;

use super::combo::ComboInput;
use super::{Blow, CombatData, Fighter, FighterId, Machine, Notice, Tag};

/// The most events that are dispatched in a row. The loader refuses the cycles that it can see, and this limit stops
/// any others, such as one that a game's own task makes.
const MAX_CHAINED_EVENTS: usize = 64;

/// The data that comes with a gameplay event. An ability keeps the payload of the event that activated it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct EventPayload {
    /// The event's own tag. It is `None` for an ability that a button activated.
    pub event: Option<Tag>,
    /// The instigator, if there is one.
    pub source: Option<FighterId>,
    /// The kind of damage, if a hit caused the event.
    pub kind: Option<Tag>,
    /// The direction of that hit's attacker, as an (x, z) in the victim's frame.
    pub toward: DVec2,
}

impl EventPayload {
    pub fn from_source(source: Option<FighterId>) -> Self {
        Self { source, ..Self::default() }
    }
}

/// Identifies one firing of a fighter's cue. A replayed tick gives its cues the keys that they had the first time.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct CueKey {
    tick: u32,
    index_in_tick: u16,
}

/// Everything that the fighters of an arena have produced, and that has not been consumed yet.
#[derive(Clone, Debug, Default)]
pub(super) struct CombatOutbox {
    /// These wait for the host to take them.
    pub notices: Vec<Notice>,
    /// These wait for [`Arena::resolve`](super::Arena::resolve).
    pub hits: Vec<Blow>,
    /// These wait to be dispatched, and all belong to the fighter that is being updated.
    events: VecDeque<(Tag, EventPayload)>,
    /// The latest cue that each fighter has shown. It is kept outside the fighter, so a rollback does not undo it.
    pub latest_cues: Vec<CueKey>,
}

impl CombatOutbox {
    /// Reports a hit to the host, and queues it to be resolved.
    pub fn push_hit(&mut self, hit: Blow) {
        self.notices.push(Notice::Struck(hit));
        self.hits.push(hit);
    }
}

/// One fighter, with all that is needed to update it. The other files of this module add their stages as methods.
pub(super) struct FighterContext<'a> {
    pub data: &'a CombatData,
    pub fighter: &'a mut Fighter,
    pub net_mode: Machine,
    pub outbox: &'a mut CombatOutbox,
}

impl FighterContext<'_> {
    /// Reports something to the host.
    pub fn notify(&mut self, notice: Notice) {
        self.outbox.notices.push(notice);
    }

    /// Asks the host to show a gameplay cue, unless this tick is being replayed and the cue was shown already.
    pub fn fire_cue(&mut self, cue: Tag) {
        self.fighter.cues = self.fighter.cues.saturating_add(1);
        let key = CueKey { tick: self.fighter.tick, index_in_tick: self.fighter.cues };
        let latest = &mut self.outbox.latest_cues[self.fighter.id.index()];
        if key > *latest {
            *latest = key;
            self.notify(Notice::Cue { fighter: self.fighter.id, cue });
        }
    }

    /// Queues a gameplay event on this fighter.
    pub fn raise_event(&mut self, event: Tag, payload: EventPayload) {
        self.outbox.events.push_back((event, EventPayload { event: Some(event), ..payload }));
    }

    /// Rebuilds the fighter's tags from its effects, abilities and movement. Each new tag is raised as an event.
    pub fn refresh_tags(&mut self) {
        let tags = self.fighter.collect_tags(self.data);
        let old_tags = std::mem::replace(&mut self.fighter.tags, tags.clone());
        for (tag, _) in tags.iter() {
            if old_tags.count(tag) == 0 {
                self.raise_event(tag, EventPayload::default());
            }
        }
    }

    /// Passes each queued event to the abilities and the combo graph. They may queue more events as they respond.
    pub fn dispatch_events(&mut self) {
        for _ in 0..MAX_CHAINED_EVENTS {
            let Some((event, payload)) = self.outbox.events.pop_front() else { return };
            self.notify(Notice::Raised { fighter: self.fighter.id, event, source: payload.source });
            self.send_event_to_abilities(event, payload);
            self.send_to_combo(ComboInput::Event(event));
        }
        self.outbox.events.clear();
    }
}
