//! The match as a client sees it, and the smoothing that hides corrections.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::combat::{Ball, Fighter};
use crate::game::{Game, GameEvent, GameSnapshot, MatchState, Player, PlayerId, ThingId, Vessel};
use crate::net::{Level, TICK_S, Thing, Tick};
use crate::{BodyState, Result};

/// A correction is drawn as an offset that decays by this factor on each tick, and so halves in 75 ms.
const SMOOTHING_DECAY: f64 = 0.86;
/// A longer correction is a teleport, and is not smoothed. A shorter offset than the minimum is dropped.
const MAX_SMOOTHING_M: f64 = 6.0;
const MIN_SMOOTHING_M: f64 = 1e-5;

/// A client's copy of the match, at the one tick that it draws. Only the client's own player is predicted.
#[derive(Debug)]
#[non_exhaustive]
#[doc(alias = "replica", alias = "client world")]
pub struct View<T> {
    /// The clock, the round and the score.
    pub state: MatchState,
    /// Every ship.
    pub vessels: Vec<Vessel>,
    /// Everyone, by their ids.
    pub players: Vec<Player>,
    /// The cannonballs in the air.
    pub balls: Vec<Ball>,
    /// A game's own things that are in sight.
    pub things: BTreeMap<ThingId, Thing<T>>,
    /// The latest tick's events: those that were predicted, and the cosmetic ones that the server sent.
    pub events: Vec<GameEvent>,
    pub(in crate::net) tick: Tick,
    pub(super) bodies: Vec<Option<BodyState>>,
    /// For each player, what is added to their place when they are drawn.
    offsets_m: Vec<DVec3>,
    level: Arc<Level>,
}

impl<T> View<T> {
    pub(super) fn new(level: &Arc<Level>) -> Self {
        let vessels = level.vessels.iter().cloned().map(Vessel::hidden).collect();
        Self {
            state: MatchState::new(0),
            vessels,
            players: Vec::new(),
            balls: Vec::new(),
            things: BTreeMap::new(),
            events: Vec::new(),
            tick: 0,
            bodies: Vec::new(),
            offsets_m: Vec::new(),
            level: level.clone(),
        }
    }

    pub(super) fn begin_tick(&mut self, tick: Tick) {
        self.tick = tick;
        self.events.clear();
        for offset_m in &mut self.offsets_m {
            *offset_m *= if offset_m.length() < MIN_SMOOTHING_M { 0.0 } else { SMOOTHING_DECAY };
        }
    }

    /// Gives a player, after adding placeholders for any that have not been heard of.
    pub(in crate::net) fn player_mut(&mut self, id: PlayerId) -> &mut Player {
        while self.players.len() <= id.index() {
            self.players.push(Player::unknown(PlayerId(self.players.len() as u16)));
            self.offsets_m.push(DVec3::ZERO);
        }
        &mut self.players[id.index()]
    }

    /// A player who has jumped is drawn this far back toward where they were, and then less and less.
    pub(super) fn add_smoothing_offset(&mut self, id: PlayerId, back_m: DVec3) {
        let offset_m = &mut self.offsets_m[id.index()];
        let total_m = *offset_m + back_m;
        *offset_m = if total_m.length() < MAX_SMOOTHING_M { total_m } else { DVec3::ZERO };
    }

    /// Where a player is drawn in the world, with any correction that is being smoothed, unless they are hidden.
    pub(in crate::net) fn drawn_position_m(&self, id: PlayerId) -> Option<DVec3> {
        let player = self.players.get(id.index()).filter(|player| !player.is_hidden)?;
        Some(player.character.world_position_m() + self.offsets_m[id.index()])
    }

    /// Returns the sea's time (s) at this tick.
    pub fn time_s(&self) -> f64 {
        f64::from(self.tick) * TICK_S
    }

    /// Returns a thing's pose in the world, unless it or its carrier is out of sight.
    pub fn place_of(&self, id: ThingId) -> Option<BodyState> {
        self.things.get(&id)?.world_pose(
            |body| *self.bodies.get(self.level.index_of(body)?)?,
            |id| Some(self.players.get(id.index()).filter(|player| !player.is_hidden)?.character.pose()),
        )
    }

    /// Makes a game of the same level look like this, with corrections smoothed.
    pub(in crate::net) fn apply_to(&self, game: &mut Game, fighter: Option<&Fighter>) -> Result<()> {
        let bodies: Vec<_> = self.level.bases.iter().zip(&self.bodies).map(|(base, state)| (base.id, *state)).collect();
        let Self { state, vessels, players, balls, events, offsets_m, .. } = self;
        game.apply_snapshot(&GameSnapshot {
            time_s: self.time_s(),
            bodies: &bodies,
            state,
            vessels,
            players,
            offsets_m,
            balls,
            events,
            fighter,
        })
    }
}
