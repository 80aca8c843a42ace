//! The records of the match's state, and of each player's name, team and score.

use crate::game::{MatchState, Phase, Player};
use crate::net::{TICKS_PER_S, Tick};
use crate::netcode::replication::{RecordReader, RecordWriter};

const PHASES: [Phase; 4] = [Phase::WarmUp, Phase::Round, Phase::Interval, Phase::Over];
const MAX_TEAMS: usize = 100;
const MAX_CLOCK_S: f64 = 1e7;

/// The clock is sent as the tick at which it runs out, which seldom changes.
pub(crate) fn write_match(writer: &mut RecordWriter, state: &MatchState, tick: Tick) {
    let ticks_left = |clock_s: f64| (clock_s.min(MAX_CLOCK_S) * TICKS_PER_S).round() as usize;
    writer.index(PHASES.iter().position(|&phase| phase == state.phase));
    writer.index(state.winner.map(usize::from));
    writer.index(state.clock_s.map(|clock_s| tick as usize + ticks_left(clock_s)));
    writer.integer(state.round);
    writer.flag(state.is_truce);
    for &score in state.scores.iter().take(MAX_TEAMS) {
        writer.integer(score);
    }
}

pub(crate) fn read_match(record: &[i64], tick: Tick) -> MatchState {
    let mut reader = RecordReader::new(record);
    MatchState {
        phase: PHASES[reader.index().unwrap_or(0) % PHASES.len()],
        winner: reader.index().map(|team| team as u8),
        clock_s: reader.index().map(|end_tick| end_tick.saturating_sub(tick as usize) as f64 / TICKS_PER_S),
        round: reader.integer() as u32,
        is_truce: reader.flag(),
        scores: reader.remaining().iter().take(MAX_TEAMS).map(|&score| score as u32).collect(),
    }
}

pub(crate) fn write_player_info(writer: &mut RecordWriter, player: &Player) {
    writer.integer(player.score);
    writer.integer(player.kills);
    writer.integer(player.deaths);
    writer.integer(player.team);
    writer.integer(player.home as u32);
    writer.flag(player.is_bot);
    writer.flag(player.has_left);
    for letter in player.name.chars() {
        writer.integer(u32::from(letter));
    }
}

pub(crate) fn read_player_info(record: &[i64], player: &mut Player, ship_count: usize) {
    let mut reader = RecordReader::new(record);
    player.score = reader.integer() as u32;
    player.kills = reader.integer() as u32;
    player.deaths = reader.integer() as u32;
    player.team = reader.integer() as u8;
    player.home = (reader.integer() as usize).min(ship_count - 1);
    player.is_bot = reader.flag();
    player.has_left = reader.flag();
    let name: String = reader.remaining().iter().filter_map(|&code| char::from_u32(code as u32)).collect();
    player.name = Player::sanitise_name(&name);
}
