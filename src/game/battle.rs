//! The built-in fight: rounds, score and respawns.

use std::collections::BTreeMap;

use super::{Game, GameEvent, MatchState, Phase, PlayerId, Rules};
use crate::Result;
use crate::combat::Notice;

/// Rounds, as the data's `[match]` table sets them. One ends when a single team has ships afloat, or at its time limit.
#[derive(Clone, Debug, Default)]
pub struct Battle {
    /// When each of the dead died.
    died_s: BTreeMap<PlayerId, f64>,
    /// The scores when the round began.
    carried: Vec<u32>,
}

impl Rules for Battle {
    fn tick(&mut self, game: &mut Game) -> Result<()> {
        self.keep_the_score(game);
        self.raise_the_dead(game)?;
        game.rescue_the_adrift()?;
        self.keep_the_clock(game)
    }
}

/// The one team that has the most of something.
fn leader(amounts: impl Iterator<Item = u32> + Clone) -> Option<u8> {
    let most = amounts.clone().max()?;
    let mut leaders = (0..=u8::MAX).zip(amounts).filter(|it| it.1 == most);
    leaders.next().filter(|_| leaders.next().is_none()).map(|it| it.0)
}

impl Battle {
    fn keep_the_score(&mut self, game: &mut Game) {
        let settings = game.arena().data().match_settings();
        for index in 0..game.events().len() {
            let (by, loser, points) = match game.events()[index] {
                GameEvent::Combat(Notice::Killed { victim, killer, .. }) => {
                    self.died_s.insert(victim.into(), game.world().time_s());
                    (killer.map(PlayerId::from), game.players()[victim.index()].team, settings.kill_points)
                }
                GameEvent::Sank { ship, by } => (by, game.vessels()[ship].team, settings.sinking_points),
                _ => continue,
            };
            let scorer = by.and_then(|id| game.players().get(id.index())).filter(|it| it.team != loser);
            if let Some((id, team, score)) = scorer.map(|it| (it.id, it.team, it.score)) {
                game.set_score(id, score + points);
                game.match_state_mut().scores[usize::from(team)] += points;
            }
        }
    }

    /// On their own ship, or else on another of their team's.
    fn raise_the_dead(&mut self, game: &mut Game) -> Result<()> {
        // The host may have raised some itself.
        self.died_s.retain(|id, _| game.players()[id.index()].seen.is_dead);
        let due_s = game.world().time_s() - game.arena().data().match_settings().respawn_s;
        let place = |id: PlayerId| {
            let player = &game.players()[id.index()];
            let fit = game.vessels().iter().enumerate().filter(|it| it.1.team == player.team && it.1.is_seaworthy());
            Some((id, fit.min_by_key(|it| it.0 != player.home)?.0))
        };
        let Some((id, ship)) = self.died_s.iter().filter(|it| *it.1 <= due_s).find_map(|it| place(*it.0)) else {
            return Ok(());
        };
        self.died_s.remove(&id);
        game.respawn(id, ship)
    }

    fn keep_the_clock(&mut self, game: &mut Game) -> Result<()> {
        let (settings, tick_s) = (game.arena().data().match_settings(), game.world().tick_s());
        let mut afloat = game.vessels().iter().filter(|it| !it.is_sunk).map(|it| it.team);
        let survivor = afloat.next();
        let is_decided = game.vessels().iter().any(|it| it.is_sunk) && afloat.all(|it| Some(it) == survivor);
        let state = game.match_state_mut();
        let clock_s = *state.clock_s.insert((state.clock_s.unwrap_or(settings.warm_up_s) - tick_s).max(0.0));
        match state.phase {
            Phase::Round if state.round >= settings.rounds && (is_decided || clock_s == 0.0) => {
                state.winner = leader(state.scores.iter().copied());
                game.begin(Phase::Over, Some(2.0 * settings.interval_s));
            }
            Phase::Round if is_decided || clock_s == 0.0 => {
                let gains = state.scores.iter().zip(&self.carried).map(|(now, before)| now.saturating_sub(*before));
                state.winner = if is_decided { survivor } else { leader(gains) };
                game.begin(Phase::Interval, Some(settings.interval_s));
            }
            phase if clock_s == 0.0 => self.begin_a_round(game, phase)?,
            _ => {}
        }
        Ok(())
    }

    fn begin_a_round(&mut self, game: &mut Game, after: Phase) -> Result<()> {
        if after == Phase::Over {
            game.state = MatchState::new(game.state.scores.len());
            game.players.iter_mut().for_each(|it| (it.score, it.kills, it.deaths) = (0, 0, 0));
        }
        if after != Phase::WarmUp {
            (0..game.vessels().len()).try_for_each(|ship| game.refit(ship))?;
            (0..game.players().len())
                .try_for_each(|index| game.respawn(game.players[index].id, game.players[index].home))?;
            self.died_s.clear();
        }
        (game.state.round, game.state.winner) = (game.state.round + 1, None);
        self.carried.clone_from(&game.state.scores);
        game.begin(Phase::Round, Some(game.arena().data().match_settings().round_s));
        Ok(())
    }
}
