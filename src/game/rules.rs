//! What only the authority decides, and the state of the match that everyone sees.

use super::{Game, GameEvent, PlayerId};
use crate::Result;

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
    /// the last for a bot. That is also where anyone goes whom the rules themselves add.
    fn home(&mut self, game: &Game, is_bot: bool) -> usize {
        game.with_fewest_hands(is_bot)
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
    pub(super) fn rescue_the_adrift(&mut self) -> Result<()> {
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
