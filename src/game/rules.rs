//! What only the authority decides, and the state of the match that everyone sees.

use std::collections::BTreeMap;

use super::{Game, GameEvent, PlayerId};
use crate::Result;
use crate::combat::Notice;

/// Where a match has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// It has not begun.
    WarmUp,
    /// A round is being fought.
    Round,
    /// One has ended, and another is to come.
    Interval,
    /// The last has ended.
    Over,
}

/// The rules write this, and everyone sees it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchState {
    /// [`Game::begin`] changes it.
    pub phase: Phase,
    /// From 1, or 0 before the first.
    pub round: u32,
    /// What is left of the phase, if it has an end.
    pub clock_s: Option<f64>,
    /// Each team's.
    pub scores: Vec<u32>,
    /// The team that won the round or the match that has just ended.
    pub winner: Option<u8>,
    /// While this holds, nobody is hurt, no hull is holed, and bots go about their business.
    pub is_truce: bool,
}

impl MatchState {
    pub(crate) fn new(teams: usize) -> Self {
        Self { phase: Phase::WarmUp, round: 0, clock_s: None, scores: vec![0; teams], winner: None, is_truce: true }
    }

    /// Whether the warm-up is over.
    pub fn has_begun(&self) -> bool {
        self.phase != Phase::WarmUp
    }
}

/// Someone who asks to join a server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applicant {
    /// As it would be shown.
    pub name: String,
    /// Just as they sent it.
    pub ticket: String,
    /// Where their packets come from.
    pub address: std::net::SocketAddr,
}

/// The rules' answer to an [`Applicant`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Admission {
    /// Yes.
    Admit,
    /// No, for a reason that they are shown.
    Refuse(String),
    /// It is being looked up. The rules are asked again on each tick, for up to a minute.
    Wait,
}

/// Names one of a game's own replicated things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ThingId(pub(crate) u16);

/// Something that a player may or may not be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// A player's character. Their name and score are always shown.
    Player(PlayerId),
    /// The ship at this place in the list. Hide its crew with it.
    Ship(usize),
    /// A thing, with its owner.
    Thing(ThingId, Option<PlayerId>),
}

/// Teams, spawns, rounds and score. They run on the authority alone.
pub trait Rules: Send {
    /// The team of the ship at this place in the list. By default there are two, turn about.
    fn team_of_ship(&self, ship: usize) -> u8 {
        (ship % 2) as u8
    }

    /// The ship that a newcomer joins. By default it is the one with fewest hands: the first such for a person, and
    /// the last for a bot.
    fn home(&mut self, game: &Game, is_bot: bool) -> usize {
        let hands = |ship: usize| game.players().iter().filter(|it| it.home == ship && !it.has_left).count();
        let rank = |&ship: &usize| (game.vessels()[ship].is_sunk, hands(ship), if is_bot { !ship } else { ship });
        (0..game.vessels().len()).min_by_key(rank).unwrap_or(0)
    }

    /// Whether someone may join a server. By then they have the right version, data and password, and there is room.
    fn pre_login(&mut self, _game: &Game, _applicant: &Applicant) -> Admission {
        Admission::Admit
    }

    /// Called when they have been given a character.
    ///
    /// # Errors
    /// Any error stops the tick, and is passed on.
    fn post_login(&mut self, _game: &mut Game, _player: PlayerId) -> Result<()> {
        Ok(())
    }

    /// Whether a server shows something to a player. By default it shows everything.
    fn sees(&self, _game: &Game, _viewer: PlayerId, _subject: Subject) -> bool {
        true
    }

    /// Called at the end of each tick. [`Game::events`] has what happened in it.
    ///
    /// # Errors
    /// Any error stops the tick, and is passed on.
    fn tick(&mut self, game: &mut Game) -> Result<()>;
}

impl Game {
    /// Puts the match into a phase, with this long on the clock. It is a truce unless it is a round.
    pub fn begin(&mut self, phase: Phase, clock_s: Option<f64>) {
        (self.state.phase, self.state.clock_s, self.state.is_truce) = (phase, clock_s, phase != Phase::Round);
        self.events.push(GameEvent::Began(phase));
    }

    /// Bots, and players on other machines, who have long been swimming.
    fn rescue_the_adrift(&mut self) -> Result<()> {
        (0..self.players.len()).try_for_each(|index| match &self.players[index] {
            player if (player.is_bot || self.seats[index].is_remote) && player.is_adrift() => self.rescue(player.id),
            _ => Ok(()),
        })
    }
}

/// No fight: a truce that never ends.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cruise;

impl Rules for Cruise {
    fn tick(&mut self, game: &mut Game) -> Result<()> {
        game.rescue_the_adrift()
    }
}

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
            let scorer = by.map(|id| &game.players()[id.index()]).filter(|it| it.team != loser);
            if let Some((id, team, score)) = scorer.map(|it| (it.id, it.team, it.score)) {
                game.set_score(id, score + points);
                game.match_state_mut().scores[usize::from(team)] += points;
            }
        }
    }

    /// On their own ship, or else on another of their team's.
    fn raise_the_dead(&mut self, game: &mut Game) -> Result<()> {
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
