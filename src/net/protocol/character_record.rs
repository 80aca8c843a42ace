//! The two records of a player's character.
//!
//! Other players get a coarse one, which holds only what is drawn. The owner gets a fine one, which holds everything
//! that a step depends on, so that it can restore that state and replay its inputs from there. In both, the position is
//! in the frame of the character's base, so that it stays on the deck however the ship's own pose is rounded.

use super::NameTable;
use crate::character::{MovementFrame, StepMemory};
use crate::combat::{Fighter, Seen};
use crate::game::Player;
use crate::net::player_step::PlayerState;
use crate::net::{Level, TICKS_PER_S, Tick, Wire};
use crate::netcode::replication::{FixedPoint, POSITION_M, RecordReader, RecordWriter};
use crate::{BodyState, Character, Motion};

const MAX_TAGS: usize = 32;
/// A character can stand on any of a body's six sides.
const SIDES: u8 = 6;
/// A position on a base is limited to this share of the world's reach, which leaves room for the base's own.
const BASE_REACH_SHARE: f64 = 0.1;

const LEAN: FixedPoint = FixedPoint { steps_per_unit: 24.0, limit: 0.7 };
const CLIP_PHASE: FixedPoint = FixedPoint { steps_per_unit: 60.0, limit: 1.0 };
const WHOLE_TICKS_S: FixedPoint = FixedPoint { steps_per_unit: TICKS_PER_S, limit: 1e8 };
/// The controller's timers, and its other small quantities.
const MEMORY: FixedPoint = FixedPoint { steps_per_unit: 6000.0, limit: 1e4 };

/// How finely a character's movement is quantised.
#[derive(Clone, Copy)]
struct Precision {
    position_m: FixedPoint,
    velocity_m_s: FixedPoint,
    facing_rad: FixedPoint,
    station_setting: FixedPoint,
}

const COARSE: Precision = Precision {
    position_m: POSITION_M,
    velocity_m_s: FixedPoint { steps_per_unit: 16.0, limit: 300.0 },
    facing_rad: FixedPoint { steps_per_unit: 128.0, limit: 4.0 },
    station_setting: FixedPoint { steps_per_unit: 128.0, limit: 1.0 },
};

const FINE: Precision = Precision {
    position_m: FixedPoint { steps_per_unit: 16384.0, ..COARSE.position_m },
    velocity_m_s: FixedPoint { steps_per_unit: 2048.0, ..COARSE.velocity_m_s },
    facing_rad: FixedPoint { steps_per_unit: 8192.0, ..COARSE.facing_rad },
    station_setting: FixedPoint { steps_per_unit: 4096.0, ..COARSE.station_setting },
};

pub(crate) fn write_other_player(writer: &mut RecordWriter, player: &Player, level: &Level) {
    let (mut character, seen) = (player.character, &player.seen);
    // A body that the game added in mid-match is not replicated, so anyone on it is sent in the world's frame.
    if character.base().is_some_and(|id| level.index_of(id).is_none()) {
        character.change_frame(MovementFrame::default());
    }
    write_movement(writer, &character, level, COARSE);
    writer.real(seen.clip.map_or(0.0, |(_, phase)| phase.into()), CLIP_PHASE);
    writer.index(seen.clip.map(|(clip, _)| clip.0.into()));
    writer.index(seen.weapon.map(|weapon| weapon.0.into()));
    writer.flag(seen.is_dead);
    for (tag, _) in seen.tags.iter().take(MAX_TAGS) {
        writer.integer(tag.index);
    }
}

/// The character's frame names its base, but has yet to be given that base's pose.
pub(crate) fn read_other_player(record: &[i64], level: &Level, names: &NameTable) -> (Character, Seen) {
    let mut reader = RecordReader::new(record);
    let character = read_movement(&mut reader, level, COARSE);
    let phase = reader.real(CLIP_PHASE).abs() as f32;
    let seen = Seen {
        clip: reader.index().and_then(|number| names.clip(number)).map(|clip| (clip, phase)),
        weapon: reader.index().and_then(|number| names.weapon(number)),
        is_dead: reader.flag(),
        tags: reader.remaining().iter().take(MAX_TAGS).filter_map(|&number| names.tag(number as usize)).collect(),
    };
    (character, seen)
}

/// The server's state of a player, after it applied their input for a tick.
pub(crate) struct AuthoritativeState<S> {
    pub input_tick: Tick,
    pub state: PlayerState<S>,
    pub fighter: Fighter,
}

pub(crate) fn write_own_player<S: Wire>(
    writer: &mut RecordWriter,
    input_tick: Tick,
    state: &PlayerState<S>,
    fighter: &Fighter,
    level: &Level,
) {
    let (character, memory) = (&state.character, &state.character.memory);
    writer.integer(input_tick);
    writer.real(character.motion_s, WHOLE_TICKS_S);
    write_movement(writer, character, level, FINE);
    for flag in [memory.had_jump, memory.had_interact, memory.is_rising] {
        writer.flag(flag);
    }
    for value in
        [memory.grace_s, memory.submerged_s, memory.stuck_s, memory.rung_m, character.landing_m_s, state.reload_s]
    {
        writer.real(value, MEMORY);
    }
    writer.blob(&(&state.custom, fighter));
}

pub(crate) fn read_own_player<S: Wire>(record: &[i64], level: &Level) -> Option<AuthoritativeState<S>> {
    let mut reader = RecordReader::new(record);
    let input_tick = reader.integer().try_into().ok()?;
    let motion_s = reader.real(WHOLE_TICKS_S);
    let mut character = read_movement(&mut reader, level, FINE);
    character.motion_s = motion_s;
    character.memory = StepMemory {
        had_jump: reader.flag(),
        had_interact: reader.flag(),
        is_rising: reader.flag(),
        grace_s: reader.real(MEMORY).abs(),
        submerged_s: reader.real(MEMORY).abs(),
        stuck_s: reader.real(MEMORY).abs(),
        rung_m: reader.real(MEMORY).abs(),
        ..character.memory
    };
    character.landing_m_s = reader.real(MEMORY).abs();
    let reload_s = reader.real(MEMORY).abs();
    let (custom, fighter) = reader.blob()?;
    Some(AuthoritativeState { input_tick, state: PlayerState { character, reload_s, custom }, fighter })
}

fn write_movement(writer: &mut RecordWriter, character: &Character, level: &Level, precision: Precision) {
    let (mode, index) = character.motion.to_numbers();
    writer.index(character.base().and_then(|id| level.index_of(id)));
    writer.integer(character.frame.side);
    writer.integer(index);
    writer.integer(mode);
    writer.flag(character.memory.had_movement);
    writer.vec3(character.position_m, precision.position_m);
    writer.vec3(character.velocity_m_s, precision.velocity_m_s);
    writer.real(character.facing_rad, precision.facing_rad);
    writer.vec2(character.memory.lean, LEAN);
    writer.vec2(character.setting, precision.station_setting);
}

fn read_movement(reader: &mut RecordReader, level: &Level, mut precision: Precision) -> Character {
    let base = reader.index().and_then(|index| level.bases.get(index)).map(|base| base.id);
    let side = reader.integer() as u8;
    let index = reader.integer() as u8;
    let motion = Motion::from_numbers(reader.integer() as u8, index);
    let had_movement = reader.flag();

    let mut frame = MovementFrame { base, side: 0, state: BodyState::default() };
    if base.is_some() {
        frame.side = side % SIDES;
        precision.position_m.limit *= BASE_REACH_SHARE;
    }
    let mut character = Character::at(frame, reader.vec3(precision.position_m));
    character.motion = motion;
    character.memory.had_movement = had_movement;
    character.velocity_m_s = reader.vec3(precision.velocity_m_s);
    character.facing_rad = reader.real(precision.facing_rad);
    character.memory.lean = reader.vec2(LEAN);
    character.setting = reader.vec2(precision.station_setting);
    character
}
