//! Each kind of state as a record. An empty record means that it is hidden, or gone.

use glam::{DQuat, DVec2, DVec3, DVec4};

use super::{Words, pack};
use crate::character::{Frame, Memory};
use crate::combat::{ClipId, CombatData, Fighter, Named, Seen, Tag, WeaponId};
use crate::game::{MatchState, Phase, Player, PlayerId, Post, Vessel};
use crate::net::turn::Pawn;
use crate::net::{Carrier, Level, Thing, Tick, Wire};
use crate::{BodyState, Character, Controls, Hole, Motion};

pub(in crate::net) const MOST_PLAYERS: usize = 256;
pub(in crate::net) const MOST_THINGS: usize = 1024;
/// So that a ship's fittings fit in one packet.
const MOST_POSTS: usize = 64;
pub(in crate::net) const MOST_HOLES: usize = 48;
const FAR_M: f64 = 1e8;

/// In the order in which a client reads them: ships before their riders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::net) enum Kind {
    Match,
    Body,
    Fittings,
    Card,
    Character,
    Thing,
    /// The viewer's own exact state, which nobody else is sent.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::net) struct Key(pub Kind, pub u16);

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Match, Self::Body, Self::Fittings, Self::Card, Self::Character, Self::Thing, Self::Own];

    /// Those that are interpolated are sent even when they stand still. The rest are sent when they change.
    pub fn moves(self) -> bool {
        matches!(self, Self::Body | Self::Character | Self::Thing | Self::Own)
    }
}

impl Key {
    pub fn number(self) -> u64 {
        8 * u64::from(self.1) + self.0 as u64
    }

    pub fn of(number: u64, level: &Level) -> Option<Self> {
        let kind = *Kind::ALL.get(number as usize % 8)?;
        let count =
            [1, level.solids.len(), level.vessels.len(), MOST_PLAYERS, MOST_PLAYERS, MOST_THINGS, 1][kind as usize];
        u16::try_from(number / 8).ok().filter(|&it| usize::from(it) < count).map(|index| Self(kind, index))
    }
}

/// The sender's tags, clips and weapons, as the reader's data has them.
pub(in crate::net) struct Names(Vec<Option<Tag>>, Vec<Option<ClipId>>, Vec<Option<WeaponId>>);

impl Names {
    pub fn lists(data: &CombatData) -> [Vec<String>; 3] {
        fn list<T: Named>(data: &CombatData) -> Vec<String> {
            data.all::<T>().map(|it| data.name(it).to_owned()).collect()
        }
        [list::<Tag>(data), list::<ClipId>(data), list::<WeaponId>(data)]
    }

    pub fn new([tags, clips, weapons]: &[Vec<String>; 3], data: &CombatData) -> Self {
        fn found<T: Named>(names: &[String], data: &CombatData) -> Vec<Option<T>> {
            names.iter().take(4096).map(|it| data.get(it)).collect()
        }
        Self(found(tags, data), found(clips, data), found(weapons, data))
    }

    pub fn tag(&self, index: usize) -> Option<Tag> {
        *self.0.get(index)?
    }
}

pub(in crate::net) fn steps(value: f64, per_unit: f64) -> i64 {
    (value * per_unit).round() as i64
}

fn put<const N: usize>(out: &mut Vec<i64>, values: [f64; N], per_unit: f64) {
    out.extend(values.map(|it| steps(it, per_unit)));
}

fn put_index(out: &mut Vec<i64>, index: Option<usize>) {
    out.push(index.map_or(0, |it| it as i64 + 1));
}

/// Signed, so that a small change in a byte is a small number.
fn put_blob(out: &mut Vec<i64>, value: &impl serde::Serialize) {
    out.extend(pack(value).into_iter().map(|it| i64::from(it as i8)));
}

/// With fewer than 16 bits a component, a bow shakes.
const PER_QUATERNION: f64 = 32768.0;

fn rotation(words: &mut Words) -> DQuat {
    DQuat::from_vec4(DVec4::from([(); 4].map(|()| words.real(PER_QUATERNION, 1.0))).normalize_or(DVec4::W))
}

pub(in crate::net) fn put_body(out: &mut Vec<i64>, state: &BodyState) {
    put(out, state.position_m.to_array(), 1000.0);
    put(out, state.world_from_body.to_array(), PER_QUATERNION);
    put(out, state.velocity_m_s.to_array(), 64.0);
    put(out, state.angular_velocity_rad_s.to_array(), 512.0);
}

pub(in crate::net) fn body(record: &[i64]) -> BodyState {
    let mut words = Words(record);
    let placed = BodyState::at(words.vector(1000.0, FAR_M)).with_rotation(rotation(&mut words));
    placed.with_velocities(words.vector(64.0, 300.0), words.vector(512.0, 100.0))
}

pub(in crate::net) fn put_fittings(out: &mut Vec<i64>, vessel: &Vessel) {
    let Controls { throttle, helm, sail, anchor, pump } = vessel.controls;
    out.extend([
        vessel.team.into(),
        vessel.is_sunk.into(),
        vessel.is_moored.into(),
        anchor.into(),
        steps(vessel.flooded, 500.0),
    ]);
    put(out, [throttle, helm, sail, pump], 500.0);
    // A replay may outlive the ship's list of stations.
    out.push(vessel.posts.len().min(MOST_POSTS) as i64);
    for post in vessel.posts.iter().take(MOST_POSTS) {
        put(out, post.setting.to_array(), 500.0);
        out.push((post.loading_s * 4.0).ceil() as i64);
    }
    for hole in vessel.holes.iter().take(MOST_HOLES) {
        put(out, hole.position_m.to_array(), 50.0);
        out.push((hole.area_m2 * 100.0).ceil() as i64);
    }
}

pub(in crate::net) fn fittings(record: &[i64], vessel: &mut Vessel) {
    let mut words = Words(record);
    (vessel.team, vessel.is_sunk, vessel.is_moored) = (words.next() as u8, words.next() != 0, words.next() != 0);
    let (anchor, [flooded, throttle, helm, sail, pump]) = (words.next() != 0, [(); 5].map(|()| words.real(500.0, 1.0)));
    (vessel.flooded, vessel.controls) =
        (flooded.abs(), Controls { throttle, helm, sail: sail.abs(), anchor, pump: pump.abs() });
    for index in 0..(words.next() as usize).min(MOST_POSTS) {
        let post = Post {
            setting: DVec2::new(words.real(500.0, 1.0), words.real(500.0, 1.0)),
            loading_s: words.real(4.0, 600.0).abs(),
        };
        vessel.posts.get_mut(index).into_iter().for_each(|it| *it = post);
    }
    let holes = words.0.chunks(4).take(MOST_HOLES).map(Words);
    vessel.holes = holes.map(|mut it| Hole::new(it.vector(50.0, 1e3), it.real(100.0, 100.0).abs())).collect();
}

const PHASES: [Phase; 4] = [Phase::WarmUp, Phase::Round, Phase::Interval, Phase::Over];

/// The clock goes as the tick at which it runs out, which seldom changes.
pub(in crate::net) fn put_match(out: &mut Vec<i64>, state: &MatchState, tick: Tick) {
    put_index(out, PHASES.iter().position(|&it| it == state.phase));
    put_index(out, state.winner.map(usize::from));
    put_index(out, state.clock_s.map(|it| tick as usize + steps(it.min(1e7), 60.0).max(0) as usize));
    out.extend(
        [state.round, state.is_truce.into()].iter().chain(state.scores.iter().take(100)).map(|&it| i64::from(it)),
    );
}

pub(in crate::net) fn match_state(record: &[i64], tick: Tick) -> MatchState {
    let mut words = Words(record);
    MatchState {
        phase: PHASES[words.index().unwrap_or(0) % PHASES.len()],
        winner: words.index().map(|it| it as u8),
        clock_s: words.index().map(|end| end.saturating_sub(tick as usize) as f64 / 60.0),
        round: words.next() as u32,
        is_truce: words.next() != 0,
        scores: words.0.iter().take(100).map(|&it| it as u32).collect(),
    }
}

pub(in crate::net) fn put_card(out: &mut Vec<i64>, player: &Player) {
    out.extend([player.score, player.kills, player.deaths, player.team.into(), player.home as u32].map(i64::from));
    out.extend(
        [player.is_bot, player.has_left].map(i64::from).into_iter().chain(player.name.chars().map(|it| it as i64)),
    );
}

pub(in crate::net) fn card(record: &[i64], player: &mut Player, ships: usize) {
    let mut words = Words(record);
    [player.score, player.kills, player.deaths] = [(); 3].map(|()| words.next() as u32);
    (player.team, player.home) = (words.next() as u8, (words.next() as usize).min(ships - 1));
    [player.is_bot, player.has_left] = [(); 2].map(|()| words.next() != 0);
    player.name =
        Player::sanitise_name(&words.0.iter().filter_map(|&it| char::from_u32(it as u32)).collect::<String>());
}

/// Steps to a metre, a metre a second, a radian, and a station's whole setting.
type Grain = [f64; 4];
const COARSE: Grain = [1000.0, 16.0, 128.0, 128.0];
const FINE: Grain = [16384.0, 2048.0, 8192.0, 4096.0];

fn put_moves(out: &mut Vec<i64>, me: &Character, level: &Level, [per_m, per_m_s, per_rad, per_setting]: Grain) {
    put_index(out, me.base().and_then(|id| level.index_of(id)));
    let (motion, index) = match me.motion {
        Motion::Walking => (0, 0),
        Motion::Sliding => (1, 0),
        Motion::Falling => (2, 0),
        Motion::Swimming => (3, 0),
        Motion::Climbing(index) => (4, index),
        Motion::Working(index) => (5, index),
        Motion::Custom(index) => (6, index),
    };
    out.extend([me.frame.side, index, motion, me.memory.had_movement.into()].map(i64::from));
    put(out, me.position_m.to_array(), per_m);
    put(out, me.velocity_m_s.to_array(), per_m_s);
    put(out, [me.facing_rad], per_rad);
    put(out, me.memory.lean.to_array(), 24.0);
    put(out, me.setting.to_array(), per_setting);
}

/// Its frame has yet to be carried to its base.
fn moves(words: &mut Words, level: &Level, [per_m, per_m_s, per_rad, per_setting]: Grain) -> Character {
    let base = words.index().and_then(|it| level.solids.get(it)).map(|it| it.id);
    let [side, index, motion, had_movement] = [(); 4].map(|()| words.next() as u8);
    let motions = [
        Motion::Walking,
        Motion::Sliding,
        Motion::Falling,
        Motion::Swimming,
        Motion::Climbing(index),
        Motion::Working(index),
        Motion::Custom(index),
    ];
    let frame = Frame { base, side: if base.is_some() { side % 6 } else { 0 }, state: BodyState::default() };
    let mut me = Character::at(frame, words.vector(per_m, if base.is_some() { 0.1 * FAR_M } else { FAR_M }));
    (me.motion, me.memory.had_movement) = (motions[usize::from(motion) % motions.len()], had_movement != 0);
    (me.velocity_m_s, me.facing_rad) = (words.vector(per_m_s, 300.0), words.real(per_rad, 4.0));
    me.memory.lean = DVec2::new(words.real(24.0, 0.7), words.real(24.0, 0.7));
    me.setting = DVec2::new(words.real(per_setting, 1.0), words.real(per_setting, 1.0));
    me
}

pub(in crate::net) fn put_character(out: &mut Vec<i64>, Player { character, seen, .. }: &Player, level: &Level) {
    let mut character = *character;
    // The reader has no body that the game has added.
    if character.base().is_some_and(|id| level.index_of(id).is_none()) {
        character.change_frame(Frame::default());
    }
    put_moves(out, &character, level, COARSE);
    put(out, [seen.clip.map_or(0.0, |it| it.1.into())], 60.0);
    put_index(out, seen.clip.map(|it| it.0.0.into()));
    put_index(out, seen.weapon.map(|it| it.0.into()));
    out.push(seen.is_dead.into());
    out.extend(seen.tags.iter().take(32).map(|it| i64::from(it.0.index)));
}

pub(in crate::net) fn character(record: &[i64], level: &Level, names: &Names) -> (Character, Seen) {
    let mut words = Words(record);
    let (character, phase) = (moves(&mut words, level, COARSE), words.real(60.0, 1.0).abs() as f32);
    let seen = Seen {
        clip: words.index().and_then(|it| Some(((*names.1.get(it)?)?, phase))),
        weapon: words.index().and_then(|it| *names.2.get(it)?),
        is_dead: words.next() != 0,
        tags: words.0.iter().take(32).filter_map(|&it| names.tag(it as usize)).collect(),
    };
    (character, seen)
}

/// `tick` is that of the last order that has been carried out.
pub(in crate::net) fn put_own<S: Wire>(
    out: &mut Vec<i64>,
    tick: Tick,
    pawn: &Pawn<S>,
    fighter: &Fighter,
    level: &Level,
) {
    let (me, memory) = (&pawn.character, &pawn.character.memory);
    out.extend([tick.into(), steps(me.motion_s, 60.0)]);
    put_moves(out, me, level, FINE);
    out.extend([memory.had_jump, memory.had_interact, memory.is_rising].map(i64::from));
    put(
        out,
        [memory.grace_s, memory.submerged_s, memory.stuck_s, memory.rung_m, me.landing_m_s, pawn.loading_s],
        6000.0,
    );
    put_blob(out, &(&pawn.own, fighter));
}

pub(in crate::net) fn own<S: Wire>(record: &[i64], level: &Level) -> Option<(Tick, Pawn<S>, Fighter)> {
    let mut words = Words(record);
    let (tick, motion_s) = (words.next().try_into().ok()?, words.real(60.0, 1e8));
    let me = moves(&mut words, level, FINE);
    let [had_jump, had_interact, is_rising] = [(); 3].map(|()| words.next() != 0);
    let [grace_s, submerged_s, stuck_s, rung_m, landing_m_s, loading_s] =
        [(); 6].map(|()| words.real(6000.0, 1e4).abs());
    let memory = Memory { had_jump, had_interact, is_rising, grace_s, submerged_s, stuck_s, rung_m, ..me.memory };
    let (own, fighter) = words.blob()?;
    Some((tick, Pawn { character: Character { motion_s, landing_m_s, memory, ..me }, loading_s, own }, fighter))
}

pub(in crate::net) fn put_thing<T: Wire>(out: &mut Vec<i64>, thing: &Thing<T>, level: &Level) {
    put_index(out, thing.owner.map(PlayerId::index));
    put_index(out, if let Carrier::Body(id) = thing.carrier { level.index_of(id) } else { None });
    put_index(out, if let Carrier::Player(id) = thing.carrier { Some(id.index()) } else { None });
    put(out, thing.position_m.to_array(), 1000.0);
    put(out, thing.rotation.to_array(), PER_QUATERNION);
    put_blob(out, &thing.value);
}

pub(in crate::net) fn thing<T: Wire>(record: &[i64], level: &Level) -> Option<Thing<T>> {
    let (mut words, player) = (Words(record), |index: usize| PlayerId(index as u16));
    let (owner, body, bearer) = (words.index().map(player), words.index(), words.index().map(player));
    let carrier =
        body.and_then(|it| level.solids.get(it)).map(|it| Carrier::Body(it.id)).or(bearer.map(Carrier::Player));
    let (position_m, rotation): (DVec3, _) = (words.vector(1000.0, FAR_M), rotation(&mut words));
    Some(Thing { value: words.blob()?, owner, carrier: carrier.unwrap_or(Carrier::World), position_m, rotation })
}
