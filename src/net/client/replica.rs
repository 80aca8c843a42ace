//! The records that snapshots have brought, and the world that they give at a tick.

use std::collections::{BTreeMap, VecDeque};

use glam::{DQuat, DVec3};

use super::{ClientEvent, View};
use crate::combat::{Ball, Seen};
use crate::game::{GameEvent, Player, PlayerId, Subject, ThingId};
use crate::net::feed::OLDEST_BASELINE;
use crate::net::history::History;
use crate::net::inbox::Inbox;
use crate::net::wire::{self, Cue, Key, Kind, Names, Reader, Record, unpack};
use crate::net::{Extension, TICK_S, Thing, Tick};
use crate::{BodyState, Character};

/// For how long (s) a body and a character go on with no news.
const COASTS_S: [f64; 2] = [0.3, 0.1];
/// A replay's snapshot has one for each of the largest scene's bodies, and for all else.
const MOST_RECORDS: usize = 16_384;

pub(in crate::net) struct Replica<E: Extension> {
    pub history: History,
    pub view: View<E::Thing>,
    pub events: Inbox<ClientEvent<E::Message>>,
    /// Whose character is predicted, and not shown from records.
    pub me: Option<PlayerId>,
    pub names: Names,
    /// Each in order of its ticks.
    tracks: BTreeMap<Key, VecDeque<(Tick, Record)>>,
    /// The tick of the record that is in the view, for those that do not move.
    shown: BTreeMap<Key, Tick>,
    cues: Vec<(Tick, Cue)>,
}

/// The record at or before a tick, and the one after it with the share of the way there.
struct Span<'a> {
    record: &'a [i64],
    tick: Tick,
    next: Option<(&'a [i64], f64, f64)>,
}

fn span(track: &VecDeque<(Tick, Record)>, tick: Tick) -> Option<Span<'_>> {
    let index = track.partition_point(|it| it.0 <= tick).saturating_sub(1);
    let (from, record) = track.get(index)?;
    let next = track.get(index + 1).filter(|it| !it.1.is_empty() && *from < tick);
    let next = next
        .map(|(to, next)| (&next[..], f64::from(tick - from) / f64::from(to - from), f64::from(to - from) * TICK_S));
    Some(Span { record, tick: *from, next })
}

/// A cubic through both ends at their velocities, or straight on from the last.
fn body_at(span: &Span, since_s: f64) -> BodyState {
    let from = wire::body(span.record);
    match span.next.map(|(next, share, seconds)| (wire::body(next), share, seconds)) {
        Some((to, _, seconds))
            if to.position_m.distance(from.position_m) > 2.0 + 2.0 * from.velocity_m_s.length() * seconds =>
        {
            from
        }
        Some((to, share, seconds)) => {
            let (straight, bow) = (from.blend(&to, share), 0.5 * share * (1.0 - share) * seconds.min(1.0));
            let turn = DQuat::from_scaled_axis((from.angular_velocity_rad_s - to.angular_velocity_rad_s) * bow);
            let position_m = straight.position_m + (from.velocity_m_s - to.velocity_m_s) * bow;
            BodyState { position_m, world_from_body: (turn * straight.world_from_body).normalize(), ..straight }
        }
        None => {
            let seconds = since_s.min(COASTS_S[0]);
            let turned =
                (DQuat::from_scaled_axis(from.angular_velocity_rad_s * seconds) * from.world_from_body).normalize();
            BodyState { position_m: from.position_m + from.velocity_m_s * seconds, world_from_body: turned, ..from }
        }
    }
}

impl<E: Extension> Replica<E> {
    pub fn new(history: History, names: Names) -> Self {
        let (tracks, shown) = Default::default();
        Self {
            view: View::new(&history.level),
            history,
            events: Inbox::default(),
            me: None,
            names,
            tracks,
            shown,
            cues: Vec::new(),
        }
    }

    /// Gives its tick, and the newest order that the server has heard. One that is damaged changes nothing.
    pub fn read(&mut self, snapshot: &[u8]) -> Option<[Tick; 2]> {
        let mut reader = Reader(snapshot);
        let (tick, unheard, length): (Tick, Tick, _) =
            (reader.number().filter(|&it| it < 4_000_000_000)?, reader.number()?, reader.number()?);
        let (cues, mut records): (Vec<Cue>, _) = (unpack(reader.bytes(length)?)?, Vec::new());
        while !reader.0.is_empty() {
            let (key, age): (_, Tick) = (Key::of(reader.number()?, &self.history.level)?, reader.number()?);
            let baseline = match age {
                0 => &[][..],
                _ => &self.tracks.get(&key)?.iter().rfind(|it| Some(it.0) == tick.checked_sub(age))?.1[..],
            };
            records
                .push((key, reader.changes(baseline).filter(|it| it.len() <= 1200 && records.len() < MOST_RECORDS)?));
        }
        for (key, record) in records {
            let track = self.tracks.entry(key).or_default();
            if let Err(place) = track.binary_search_by_key(&tick, |it| it.0) {
                track.insert(place, (tick, record.into()));
            }
            let newest = track[track.len() - 1].0;
            while track.get(1).is_some_and(|it| newest - it.0 > OLDEST_BASELINE) {
                track.pop_front();
            }
        }
        let room = 256_usize.saturating_sub(self.cues.len());
        self.cues.extend(cues.into_iter().take(room).map(|it| (tick, it)));
        Some([tick, tick.saturating_sub(unheard)])
    }

    /// The newest record of the viewer's own state.
    pub fn own(&self) -> Option<&(Tick, Record)> {
        self.tracks.get(&Key(Kind::Own, 0))?.back()
    }

    /// Moves the view on to a later tick, and remembers it.
    pub fn show(&mut self, tick: Tick) {
        let (level, tracks) = (self.history.level.clone(), std::mem::take(&mut self.tracks));
        self.view.begin(tick);
        self.history
            .begin(tick)
            .bodies
            .extend(level.solids.iter().map(|it| (!it.is_dynamic()).then(BodyState::default)));
        for (&key, span) in tracks.iter().filter_map(|(key, track)| Some((key, span(track, tick)?))) {
            let (index, since_s) = (usize::from(key.1), f64::from(tick.saturating_sub(span.tick)) * TICK_S);
            let is_new = !key.0.moves() && self.shown.insert(key, span.tick) != Some(span.tick);
            match key.0 {
                Kind::Match => self.show_the_match(span.record, tick),
                Kind::Body if !span.record.is_empty() => {
                    self.history.latest_mut().bodies[index] = Some(body_at(&span, since_s))
                }
                Kind::Fittings if is_new && !span.record.is_empty() => {
                    wire::fittings(span.record, &mut self.view.vessels[index])
                }
                Kind::Card if is_new => self.show_a_card(span.record, PlayerId(key.1)),
                Kind::Character if self.me != Some(PlayerId(key.1)) => {
                    self.show_a_character(&span, since_s, PlayerId(key.1))
                }
                Kind::Thing => self.show_a_thing(&span, ThingId(key.1)),
                _ => {}
            }
        }
        self.tracks = tracks;
        self.view.bodies.clone_from(&self.history.latest().bodies);
        for ship in 0..self.view.vessels.len() {
            let (state, vessel) =
                (self.history.latest().state(&level, self.view.vessels[ship].id), &mut self.view.vessels[ship]);
            vessel.state = state.unwrap_or(vessel.state);
            let was_hidden = std::mem::replace(&mut vessel.is_hidden, state.is_none());
            self.tell_of_sight(Subject::Ship(ship), !was_hidden, state.is_some());
        }
        self.show_the_cues(tick);
    }

    fn tell_of_sight(&mut self, subject: Subject, was_seen: bool, is_seen: bool) {
        if was_seen != is_seen {
            self.events.push(if is_seen { ClientEvent::Appeared(subject) } else { ClientEvent::Vanished(subject) });
        }
    }

    fn show_the_match(&mut self, record: &[i64], tick: Tick) {
        let mut before = std::mem::replace(&mut self.view.state, wire::match_state(record, tick));
        self.view
            .events
            .extend((before.phase != self.view.state.phase).then_some(GameEvent::Began(self.view.state.phase)));
        before.clock_s = self.view.state.clock_s;
        if before != self.view.state {
            self.events.push(ClientEvent::MatchChanged);
        }
    }

    fn show_a_card(&mut self, record: &[i64], id: PlayerId) {
        let (ships, player) = (self.view.vessels.len(), self.view.player_mut(id));
        let before = player.clone();
        wire::card(record, player, ships);
        if *player != before {
            self.events.push(ClientEvent::PlayerChanged(id));
        }
    }

    fn character_at(&self, span: &Span, since_s: f64) -> Option<(Character, Seen)> {
        let (level, moment) = (&self.history.level, self.history.latest());
        let read = |record: &[i64]| {
            let (character, seen) = wire::character(record, level, &self.names);
            let has_its_base = character.base().is_none_or(|id| moment.state(level, id).is_some());
            (has_its_base && !record.is_empty()).then(|| (moment.carry(level, character), seen))
        };
        let (mut me, mut seen) = read(span.record)?;
        match span.next.and_then(|(next, share, seconds)| Some((read(next)?.0, share, seconds))) {
            Some((to, _, seconds)) if to.world_position_m().distance(me.world_position_m()) > 1.0 + 9.0 * seconds => {}
            Some((to, share, _)) if to.base() == me.base() => {
                me = Character {
                    motion: me.motion,
                    setting: me.setting.lerp(to.setting, share),
                    ..to.blend_from(&me, share, None)
                }
            }
            _ => me.position_m += me.velocity_m_s * since_s.min(COASTS_S[1]),
        }
        if let Some((clip, phase)) = seen.clip.as_mut().and_then(|it| Some((level.data.clip(it.0)?, &mut it.1))) {
            let later = *phase + (since_s / clip.seconds) as f32;
            *phase = if clip.loops { later.fract() } else { later.min(1.0) };
        }
        Some((me, seen))
    }

    fn show_a_character(&mut self, span: &Span, since_s: f64, id: PlayerId) {
        let found = self.character_at(span, since_s);
        let player = self.view.player_mut(id);
        let (was_hidden, before) = (std::mem::replace(&mut player.is_hidden, found.is_none()), player.character);
        self.tell_of_sight(Subject::Player(id), !was_hidden, found.is_some());
        let Some((character, seen)) = found else { return };
        // They left a ship where it was when they saw it, which may be metres astern of where we see it.
        if !was_hidden && character.base() != before.base() {
            self.view.smooth(
                id,
                before.world_position_m() + before.world_velocity_m_s() * TICK_S - character.world_position_m(),
            );
        }
        let player: &mut Player = self.view.player_mut(id);
        (player.character, player.seen) = (character, seen);
        player.target().into_iter().for_each(|it| self.history.latest_mut().add(it));
    }

    fn show_a_thing(&mut self, span: &Span, id: ThingId) {
        let read = |record: &[i64]| {
            (!record.is_empty()).then(|| wire::thing::<E::Thing>(record, &self.history.level)).flatten()
        };
        let thing = read(span.record).map(|from| match span.next.and_then(|it| Some((read(it.0)?, it.1))) {
            Some((to, share)) if to.carrier == from.carrier => Thing {
                position_m: from.position_m.lerp(to.position_m, share),
                rotation: from.rotation.slerp(to.rotation, share),
                ..from
            },
            _ => from,
        });
        let (is_seen, before) = (thing.is_some(), self.view.things.remove(&id));
        let subject = Subject::Thing(id, thing.as_ref().or(before.as_ref()).and_then(|it| it.owner));
        self.view.things.extend(thing.map(|it| (id, it)));
        self.tell_of_sight(subject, before.is_some(), is_seen);
    }

    /// Those that a jump of the clock has left far behind are dropped.
    fn show_the_cues(&mut self, tick: Tick) {
        let (players, ships) = (self.view.players.len(), self.view.vessels.len());
        for (_, cue) in self.cues.extract_if(.., |it| it.0 <= tick).filter(|it| tick - it.0 < 60) {
            let event = cue.event(&self.names, players, ships);
            if let Some(GameEvent::Fired(ball)) = event.filter(|_| self.view.balls.len() < 512) {
                let ship = ball.gunner.and_then(|it| self.view.players[it.index()].character.base());
                self.view.balls.push(Ball { ship, ..ball });
            }
            self.view.events.extend(event);
        }
    }

    /// Balls are flown here too, to show where they land. Only the server's do any harm.
    pub fn fly_the_balls(&mut self) {
        let (tick, view) = (self.view.tick, &mut self.view);
        let (past, data) = (self.history.past(tick, None, &|_, _| None), &self.history.level.data);
        view.balls.retain_mut(|ball| {
            let air_m_s: DVec3 = self.history.tides.air_m_s(tick);
            let Some(landing) = ball.fly(data, air_m_s, &past, &past.moment.targets, TICK_S) else { return true };
            let struck = if let crate::combat::Landing::Solid(hit) = landing {
                Some(hit.body).filter(|&it| ball.ship != Some(it))
            } else {
                None
            };
            let ship = view.vessels.iter().position(|it| Some(it.id) == struck);
            view.events.push(GameEvent::Landed { ball: *ball, landing, ship, has_holed: false });
            false
        });
    }
}
