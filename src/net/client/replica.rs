//! The client's copy of the match, which entity interpolation makes from the snapshots that have arrived.
//!
//! Everything is shown at one tick, so hulls sit in the waves that are drawn and crews stand on the decks that are
//! drawn. A replay uses this too.

use std::collections::BTreeMap;

use super::{ClientEvent, View};
use crate::combat::{Ball, Landing, Seen};
use crate::game::{GameEvent, PlayerId, Subject, ThingId};
use crate::net::history::History;
use crate::net::interpolation::interpolate_body;
use crate::net::protocol::{
    CosmeticEvent, EntityKey, EntityKind, NameTable, character_record, match_record, ship_record, thing_record,
};
use crate::net::{Extension, TICK_S, Thing, Tick};
use crate::netcode::event_queue::EventQueue;
use crate::netcode::replication::{Sample, SnapshotBuffer, SnapshotHeader, TimedRecord, unpack};
use crate::{BodyState, Character};

/// With no newer record, a character keeps its velocity for this long and then stops.
const MAX_EXTRAPOLATION_S: f64 = 0.1;
/// A character has teleported if it moves farther than this margin, plus the interval at this speed.
const TELEPORT_MARGIN_M: f64 = 1.0;
const TELEPORT_SPEED_M_S: f64 = 9.0;
/// A cosmetic event that a jump of the clock has left this far behind is dropped.
const STALE_EVENT_TICKS: Tick = 60;
/// These two bound the memory that a hostile server can claim.
const MAX_PENDING_EVENTS: usize = 256;
const MAX_BALLS: usize = 512;

pub(in crate::net) struct Replica<E: Extension> {
    pub history: History,
    pub view: View<E::Thing>,
    pub events: EventQueue<ClientEvent<E::Message>>,
    /// The player whose character is predicted, and so not interpolated.
    pub own_player: Option<PlayerId>,
    pub names: NameTable,
    snapshots: SnapshotBuffer<EntityKey>,
    /// For each entity that is not interpolated, the tick of the record that the view has.
    applied_ticks: BTreeMap<EntityKey, Tick>,
    /// Cosmetic events wait here until their tick is drawn.
    pending_events: Vec<(Tick, CosmeticEvent)>,
}

impl<E: Extension> Replica<E> {
    pub fn new(history: History, names: NameTable) -> Self {
        Self {
            view: View::new(&history.level),
            history,
            events: EventQueue::new(),
            own_player: None,
            names,
            snapshots: SnapshotBuffer::default(),
            applied_ticks: BTreeMap::new(),
            pending_events: Vec::new(),
        }
    }

    pub fn set_own_player(&mut self, id: PlayerId) {
        self.own_player = Some(self.view.player_mut(id).id);
    }

    /// Keeps a snapshot, and gives its header. One that is damaged changes nothing, and gives `None`.
    pub fn receive(&mut self, bytes: &[u8]) -> Option<SnapshotHeader> {
        let snapshot = self.snapshots.decode(bytes, |id| EntityKey::from_id(id, &self.history.level))?;
        let events: Vec<CosmeticEvent> = unpack(snapshot.events)?;
        let header = snapshot.header;
        self.snapshots.insert(snapshot);
        let room = MAX_PENDING_EVENTS.saturating_sub(self.pending_events.len());
        self.pending_events.extend(events.into_iter().take(room).map(|event| (header.tick, event)));
        Some(header)
    }

    /// The newest record of the own player's state.
    pub fn own_record(&self) -> Option<&TimedRecord> {
        self.snapshots.newest(EntityKey::OWN_PLAYER)
    }

    /// Moves the view on to a later tick, and adds that tick to the history.
    pub fn interpolate_to(&mut self, tick: Tick) {
        self.view.begin_tick(tick);
        // Ground is always there. A body is there only if it has a record.
        let level = self.history.level.clone();
        let ground_only = level.bases.iter().map(|base| (!base.is_dynamic()).then(BodyState::default));
        self.history.begin_frame(tick).bodies.extend(ground_only);

        let snapshots = std::mem::take(&mut self.snapshots);
        for (key, sample) in snapshots.samples_at(tick, crate::net::TICK_S) {
            self.apply_sample(key, &sample, tick);
        }
        self.snapshots = snapshots;
        self.place_ships();
        self.release_cosmetic_events(tick);
    }

    fn apply_sample(&mut self, key: EntityKey, sample: &Sample, tick: Tick) {
        let index = usize::from(key.index);
        let is_present = !sample.record.is_empty();
        let is_new = !key.kind.is_interpolated()
            && self.applied_ticks.insert(key, sample.record_tick) != Some(sample.record_tick);
        match key.kind {
            EntityKind::Match => self.update_match(sample.record, tick),
            EntityKind::Body if is_present => self.history.latest_mut().bodies[index] = Some(interpolate_body(sample)),
            EntityKind::ShipStatus if is_new && is_present => {
                ship_record::read(sample.record, &mut self.view.vessels[index])
            }
            EntityKind::PlayerInfo if is_new => self.update_player_info(PlayerId(key.index), sample.record),
            EntityKind::Character if self.own_player != Some(PlayerId(key.index)) => {
                self.update_character(PlayerId(key.index), sample);
            }
            EntityKind::Thing => self.update_thing(ThingId(key.index), sample),
            _ => {}
        }
    }

    fn place_ships(&mut self) {
        self.view.bodies.clone_from(&self.history.latest().bodies);
        for ship in 0..self.view.vessels.len() {
            let vessel = &mut self.view.vessels[ship];
            let state = self.history.latest().body_state(&self.history.level, vessel.id);
            let was_visible = !vessel.is_hidden;
            vessel.state = state.unwrap_or(vessel.state);
            vessel.is_hidden = state.is_none();
            self.report_visibility(Subject::Ship(ship), was_visible, state.is_some());
        }
    }

    fn report_visibility(&mut self, subject: Subject, was_visible: bool, is_visible: bool) {
        match (was_visible, is_visible) {
            (false, true) => self.events.push(ClientEvent::Appeared(subject)),
            (true, false) => self.events.push(ClientEvent::Vanished(subject)),
            _ => {}
        }
    }

    fn update_match(&mut self, record: &[i64], tick: Tick) {
        let mut before = std::mem::replace(&mut self.view.state, match_record::read_match(record, tick));
        if before.phase != self.view.state.phase {
            self.view.events.push(GameEvent::Began(self.view.state.phase));
        }
        // The clock changes on every tick, and that is no news.
        before.clock_s = self.view.state.clock_s;
        if before != self.view.state {
            self.events.push(ClientEvent::MatchChanged);
        }
    }

    fn update_player_info(&mut self, id: PlayerId, record: &[i64]) {
        let ship_count = self.view.vessels.len();
        let player = self.view.player_mut(id);
        let before = player.clone();
        match_record::read_player_info(record, player, ship_count);
        if *player != before {
            self.events.push(ClientEvent::PlayerChanged(id));
        }
    }

    fn update_character(&mut self, id: PlayerId, sample: &Sample) {
        let interpolated = self.interpolate_character(sample);
        let player = self.view.player_mut(id);
        let (was_visible, before) = (!player.is_hidden, player.character);
        player.is_hidden = interpolated.is_none();
        self.report_visibility(Subject::Player(id), was_visible, interpolated.is_some());
        let Some((character, seen)) = interpolated else { return };

        // A player leaves a ship where they saw it, which may be metres astern of where we see it.
        if was_visible && character.base() != before.base() {
            let expected_m = before.world_position_m() + before.world_velocity_m_s() * TICK_S;
            self.view.add_smoothing_offset(id, expected_m - character.world_position_m());
        }
        let player = self.view.player_mut(id);
        player.character = character;
        player.seen = seen;
        if let Some(target) = player.target() {
            self.history.latest_mut().add_target(target);
        }
    }

    /// Gives `None` if the character is hidden, or its base is.
    fn read_character(&self, record: &[i64]) -> Option<(Character, Seen)> {
        let (level, frame) = (&self.history.level, self.history.latest());
        let (character, seen) = character_record::read_other_player(record, level, &self.names);
        let has_its_base = character.base().is_none_or(|id| frame.body_state(level, id).is_some());
        (has_its_base && !record.is_empty()).then(|| (frame.rebase(level, character), seen))
    }

    /// Interpolates in the frame of the character's base, so that it stays on a moving deck.
    fn interpolate_character(&self, sample: &Sample) -> Option<(Character, Seen)> {
        let (from, mut seen) = self.read_character(sample.record)?;
        if let Some((clip, phase)) = &mut seen.clip
            && let Some(clip) = self.history.level.data.clip(*clip)
        {
            let advanced = *phase + (sample.age_s / clip.seconds) as f32;
            *phase = if clip.loops { advanced.fract() } else { advanced.min(1.0) };
        }

        if let Some(next) = &sample.next
            && let Some((to, _)) = self.read_character(next.record)
        {
            let distance_m = to.world_position_m().distance(from.world_position_m());
            if distance_m > TELEPORT_MARGIN_M + TELEPORT_SPEED_M_S * next.interval_s {
                return Some((from, seen));
            }
            if to.base() == from.base() {
                let setting = from.setting.lerp(to.setting, next.fraction);
                return Some((
                    Character { motion: from.motion, setting, ..to.blend_from(&from, next.fraction, None) },
                    seen,
                ));
            }
        }
        let position_m = from.position_m + from.velocity_m_s * sample.age_s.min(MAX_EXTRAPOLATION_S);
        Some((Character { position_m, ..from }, seen))
    }

    fn update_thing(&mut self, id: ThingId, sample: &Sample) {
        let thing = self.interpolate_thing(sample);
        let before = self.view.things.remove(&id);
        let owner = thing.as_ref().or(before.as_ref()).and_then(|thing| thing.owner);
        self.report_visibility(Subject::Thing(id, owner), before.is_some(), thing.is_some());
        if let Some(thing) = thing {
            self.view.things.insert(id, thing);
        }
    }

    fn interpolate_thing(&self, sample: &Sample) -> Option<Thing<E::Thing>> {
        let read = |record| thing_record::read::<E::Thing>(record, &self.history.level);
        let mut thing = read(sample.record)?;
        if let Some(next) = &sample.next
            && let Some(to) = read(next.record)
            && to.carrier == thing.carrier
        {
            thing.position_m = thing.position_m.lerp(to.position_m, next.fraction);
            thing.rotation = thing.rotation.slerp(to.rotation, next.fraction);
        }
        Some(thing)
    }

    fn release_cosmetic_events(&mut self, tick: Tick) {
        let view = &mut self.view;
        for (event_tick, event) in self.pending_events.extract_if(.., |(event_tick, _)| *event_tick <= tick) {
            if tick - event_tick >= STALE_EVENT_TICKS {
                continue;
            }
            let Some(event) = event.to_game_event(&self.names, view.players.len(), view.vessels.len()) else {
                continue;
            };
            if let GameEvent::Fired(ball) = event
                && view.balls.len() < MAX_BALLS
            {
                let ship = ball.gunner.and_then(|gunner| view.players[gunner.index()].character.base());
                view.balls.push(Ball { ship, ..ball });
            }
            view.events.push(event);
        }
    }

    /// Cannonballs are not replicated. Each machine flies its own, to show where they land, and only the server's do harm.
    pub fn fly_balls(&mut self) {
        let view = &mut self.view;
        view.balls.retain_mut(|ball| {
            let Some(landing) = self.history.fly_ball(ball, view.tick) else { return true };
            let ship = match landing {
                Landing::Solid(hit) if ball.ship != Some(hit.body) => {
                    view.vessels.iter().position(|vessel| vessel.id == hit.body)
                }
                _ => None,
            };
            view.events.push(GameEvent::Landed { ball: *ball, landing, ship, has_holed: false });
            false
        });
    }
}
