//! The rules of a match, which only the authority runs, and the state of the match, which every machine has.
//!
//! The split is Unreal's: [`Rules`] is the game mode, and [`MatchState`] is the game state.

use super::{Game, GameEvent, PlayerId};
use crate::Result;

/// The stage that a match has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// The match has not begun.
    WarmUp,
    /// A round is being fought.
    Round,
    /// One round has ended, and another is to come.
    Interval,
    /// The last round has ended.
    Over,
}

/// The phase, clock and score of a match. The rules write it, and a server replicates it to every client.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
#[doc(alias = "GameState")]
pub struct MatchState {
    /// The present phase. Change it with [`Game::begin`].
    pub phase: Phase,
    /// The number of the round, counted from 1. It is 0 before the first.
    pub round: u32,
    /// The time (s) that is left of the phase, if the phase has an end.
    pub clock_s: Option<f64>,
    /// Each team's score.
    pub scores: Vec<u32>,
    /// The team that won the round or the match that has just ended.
    pub winner: Option<u8>,
    /// Whether damage is switched off. During a truce nobody is hurt, no hull is holed, and bots do not attack.
    pub is_truce: bool,
}

impl MatchState {
    pub(crate) fn new(team_count: usize) -> Self {
        let scores = vec![0; team_count];
        Self { phase: Phase::WarmUp, round: 0, clock_s: None, scores, winner: None, is_truce: true }
    }

    /// Whether the warm-up is over.
    pub fn has_begun(&self) -> bool {
        self.phase != Phase::WarmUp
    }
}

/// A client's request to join a server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "LoginRequest")]
pub struct Applicant {
    /// The player's name, as it would be shown.
    pub name: String,
    /// The client's authentication ticket, exactly as it was sent.
    pub ticket: String,
    /// The address that the client's packets come from.
    pub address: std::net::SocketAddr,
}

/// The rules' answer to a request to join.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "LoginResult")]
pub enum Admission {
    /// The client may join.
    Admit,
    /// The client may not join, and is shown this reason.
    Refuse(String),
    /// The answer is not known yet. The rules are asked again on each tick, for up to a minute.
    Wait,
}

/// Identifies one of the replicated objects that a game adds of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(alias = "NetworkId")]
pub struct ThingId(pub(crate) u16);

/// Something that a server may replicate to a player or withhold from them, as [`Rules::sees`] decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "relevancy")]
pub enum Subject {
    /// A player's character. The player's name and score are replicated in any case.
    Player(PlayerId),
    /// The ship with this index in [`Game::vessels`]. Hide its crew with it.
    Ship(usize),
    /// One of the game's own replicated objects, with the player who owns it.
    Thing(ThingId, Option<PlayerId>),
}

/// A game mode: it decides teams, logins, spawns, rounds and score. It runs only on the authority.
#[doc(alias = "GameMode")]
pub trait Rules: Send {
    /// The team of the ship with this index. By default the ships alternate between two teams.
    fn team_of_ship(&self, ship: usize) -> u8 {
        (ship % 2) as u8
    }

    /// The ship that a newcomer joins. By default it is the one with the smallest crew: in a tie, the first for a
    /// person and the last for a bot. A player whom the rules themselves add always gets that default.
    fn home(&mut self, game: &Game, is_bot: bool) -> usize {
        game.ship_with_smallest_crew(is_bot)
    }

    /// Decides whether a client may join a server. The server has already checked the client's version, data and
    /// password, and that there is room.
    fn pre_login(&mut self, _game: &Game, _applicant: &Applicant) -> Admission {
        Admission::Admit
    }

    /// Runs once a client has joined and has been given a character.
    ///
    /// # Errors
    /// Any error stops the tick, and is passed on.
    fn post_login(&mut self, _game: &mut Game, _player: PlayerId) -> Result<()> {
        Ok(())
    }

    /// Decides whether a server replicates something to a player, which is known as interest management. By default
    /// the server replicates everything.
    #[doc(alias = "is_relevant")]
    fn sees(&self, _game: &Game, _viewer: PlayerId, _subject: Subject) -> bool {
        true
    }

    /// Runs at the end of each tick. [`Game::events`] has what happened in that tick.
    ///
    /// # Errors
    /// Any error stops the tick, and is passed on.
    fn tick(&mut self, game: &mut Game) -> Result<()>;

    /// Returns whatever the rules remember from tick to tick, for a [saved game](Game::save). By default that is nothing.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes back what [`save`](Self::save) gave.
    ///
    /// # Errors
    /// If other rules saved it.
    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        if saved.is_empty() { Ok(()) } else { Err(super::saving::other_rules()) }
    }
}

impl Game {
    /// Moves the match into a phase, with the given time on the clock. Every phase but a round is a truce.
    #[doc(alias = "set_phase")]
    pub fn begin(&mut self, phase: Phase, clock_s: Option<f64>) {
        self.state.phase = phase;
        self.state.clock_s = clock_s;
        self.state.is_truce = phase != Phase::Round;
        self.events.push(GameEvent::Began(phase));
    }
}

/// Rules with no fighting: the truce never ends, and players who are adrift are rescued.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
#[doc(alias = "sandbox")]
pub struct Cruise;

impl Rules for Cruise {
    fn tick(&mut self, game: &mut Game) -> Result<()> {
        game.rescue_adrift_players()
    }
}
