//! The built-in game mode: a team battle in rounds, with points for kills and sinkings, and timed respawns.
//!
//! A match runs from the warm-up through rounds, with an interval after each but the last. It is then over for a while,
//! and starts again.

use std::collections::BTreeMap;

use super::{Game, GameEvent, MatchState, Phase, Player, PlayerId, Rules};
use crate::Result;
use crate::combat::Notice;

/// The final score is shown for as long as this many intervals between rounds.
const INTERVALS_AFTER_MATCH: f64 = 2.0;

/// The rules of a team battle in rounds, as the combat data's `[match]` table sets them. A round ends when only one
/// team has ships afloat, or at its time limit.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[doc(alias = "team deathmatch")]
pub struct Battle {
    /// When each player who is waiting to respawn died.
    death_times_s: BTreeMap<PlayerId, f64>,
    /// Each team's score when the round began.
    scores_before_round: Vec<u32>,
}

impl Rules for Battle {
    fn tick(&mut self, game: &mut Game) -> Result<()> {
        self.score_events(game);
        self.respawn_one_player(game)?;
        game.rescue_adrift_players()?;
        self.advance_phase(game)
    }

    fn save(&self) -> Vec<u8> {
        super::saving::encode(self)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        *self = rmp_serde::from_slice(saved).map_err(|_| super::saving::other_rules())?;
        Ok(())
    }
}

impl Battle {
    /// Awards points for this tick's kills and sinkings, and notes who died.
    fn score_events(&mut self, game: &mut Game) {
        let settings = game.arena().data().match_settings();
        for index in 0..game.events().len() {
            match game.events()[index] {
                GameEvent::Combat(Notice::Killed { victim, killer, .. }) => {
                    self.death_times_s.insert(victim.into(), game.world().time_s());
                    let losing_team = game.players()[victim.index()].team;
                    award_points(game, killer.map(PlayerId::from), losing_team, settings.kill_points);
                }
                GameEvent::Sank { ship, by } => {
                    let losing_team = game.vessels()[ship].team;
                    award_points(game, by, losing_team, settings.sinking_points);
                }
                _ => {}
            }
        }
    }

    /// Respawns the first player whose wait is over and who has a ship to go to. The others follow on later ticks.
    fn respawn_one_player(&mut self, game: &mut Game) -> Result<()> {
        // The host may have respawned some players itself.
        self.death_times_s.retain(|id, _| game.players().get(id.index()).is_some_and(|player| player.seen.is_dead));

        let latest_death_s = game.world().time_s() - game.arena().data().match_settings().respawn_s;
        for (&id, &death_time_s) in &self.death_times_s {
            if death_time_s <= latest_death_s
                && let Some(ship) = ship_to_respawn_on(game, &game.players()[id.index()])
            {
                self.death_times_s.remove(&id);
                return game.respawn(id, ship);
            }
        }
        Ok(())
    }

    /// Runs the clock down, and moves to the next phase when the present one is over.
    fn advance_phase(&mut self, game: &mut Game) -> Result<()> {
        let settings = game.arena().data().match_settings();
        let tick_s = game.world().tick_s();
        let mut teams_afloat = game.vessels().iter().filter(|vessel| !vessel.is_sunk).map(|vessel| vessel.team);
        let survivor = teams_afloat.next();
        let has_a_ship_sunk = game.vessels().iter().any(|vessel| vessel.is_sunk);
        let is_decided = has_a_ship_sunk && teams_afloat.all(|team| Some(team) == survivor);

        let state = game.match_state_mut();
        let clock_s = (state.clock_s.unwrap_or(settings.warm_up_s) - tick_s).max(0.0);
        state.clock_s = Some(clock_s);
        let is_time_up = clock_s == 0.0;

        if state.phase != Phase::Round {
            return if is_time_up { self.begin_round(game) } else { Ok(()) };
        }
        if !is_decided && !is_time_up {
            return Ok(());
        }
        if state.round >= settings.rounds {
            state.winner = sole_leader(state.scores.iter().copied());
            game.begin(Phase::Over, Some(INTERVALS_AFTER_MATCH * settings.interval_s));
        } else {
            let scores = state.scores.iter().zip(&self.scores_before_round);
            let round_scores = scores.map(|(now, before)| now.saturating_sub(*before));
            state.winner = if is_decided { survivor } else { sole_leader(round_scores) };
            game.begin(Phase::Interval, Some(settings.interval_s));
        }
        Ok(())
    }

    fn begin_round(&mut self, game: &mut Game) -> Result<()> {
        let previous_phase = game.state.phase;
        if previous_phase == Phase::Over {
            game.state = MatchState::new(game.state.scores.len());
            for player in &mut game.players {
                player.reset_score();
            }
        }
        // The first round starts from wherever the warm-up has left everyone.
        if previous_phase != Phase::WarmUp {
            for ship in 0..game.vessels.len() {
                game.refit(ship)?;
            }
            for index in 0..game.players.len() {
                game.respawn(game.players[index].id, game.players[index].home)?;
            }
            self.death_times_s.clear();
        }
        game.state.round += 1;
        game.state.winner = None;
        self.scores_before_round.clone_from(&game.state.scores);
        game.begin(Phase::Round, Some(game.arena().data().match_settings().round_s));
        Ok(())
    }
}

/// Gives points to a player and their team, unless the loss was their own team's.
fn award_points(game: &mut Game, scorer: Option<PlayerId>, losing_team: u8, points: u32) {
    let Some(scorer) = scorer.and_then(|id| game.players.get_mut(id.index())) else { return };
    if scorer.team != losing_team {
        scorer.score += points;
        game.state.scores[usize::from(scorer.team)] += points;
    }
}

/// The player's own ship if it is seaworthy, and otherwise the first of their team's that is.
fn ship_to_respawn_on(game: &Game, player: &Player) -> Option<usize> {
    let is_usable = |&ship: &usize| game.vessels[ship].team == player.team && game.vessels[ship].is_seaworthy();
    (0..game.vessels.len()).filter(is_usable).min_by_key(|&ship| ship != player.home)
}

/// The team with the highest score, or `None` if several share it.
fn sole_leader(scores: impl Iterator<Item = u32> + Clone) -> Option<u8> {
    let highest = scores.clone().max()?;
    let mut leaders = (0..=u8::MAX).zip(scores).filter(|&(_, score)| score == highest);
    let (team, _) = leaders.next()?;
    if leaders.next().is_none() { Some(team) } else { None }
}
