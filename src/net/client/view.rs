//! A game as a client sees it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::combat::{Ball, Fighter};
use crate::game::{Game, GameEvent, GameSnapshot, MatchState, Player, PlayerId, ThingId, Vessel};
use crate::net::{Level, TICK_S, Thing, Tick};
use crate::{BodyState, Result};

/// What is left, after each tick, of a correction that is being smoothed.
const FADES: f64 = 0.86;
/// A correction longer than this (m) is a teleport.
const MOST_SMOOTHED_M: f64 = 6.0;

/// Everything at the one tick that is drawn. Only the client's own player is predicted.
#[derive(Debug)]
#[non_exhaustive]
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
    /// In the latest tick: what was predicted, and the cues that have come.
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
        let (players, balls, things, events, bodies, offsets_m) = Default::default();
        Self {
            state: MatchState::new(0),
            vessels,
            players,
            balls,
            things,
            events,
            tick: 0,
            bodies,
            offsets_m,
            level: level.clone(),
        }
    }

    pub(super) fn begin(&mut self, tick: Tick) {
        self.tick = tick;
        self.events.clear();
        self.offsets_m
            .iter_mut()
            .for_each(|it| *it = if it.length_squared() < 1e-10 { DVec3::ZERO } else { *it * FADES });
    }

    pub(in crate::net) fn player_mut(&mut self, id: PlayerId) -> &mut Player {
        while self.players.len() <= id.index() {
            self.players.push(Player::unknown(PlayerId(self.players.len() as u16)));
            self.offsets_m.push(DVec3::ZERO);
        }
        &mut self.players[id.index()]
    }

    /// A player who has jumped is drawn this far back toward where they were, and then less and less.
    pub(super) fn smooth(&mut self, id: PlayerId, back_m: DVec3) {
        let offset_m = &mut self.offsets_m[id.index()];
        *offset_m = Some(*offset_m + back_m).filter(|it| it.length() < MOST_SMOOTHED_M).unwrap_or_default();
    }

    /// Where a player is drawn in the world, with any correction that is being smoothed, unless they are hidden.
    pub(in crate::net) fn drawn_position_m(&self, id: PlayerId) -> Option<DVec3> {
        let player = self.players.get(id.index()).filter(|player| !player.is_hidden)?;
        Some(player.character.world_position_m() + self.offsets_m[id.index()])
    }

    /// The sea's time (s) at this tick.
    pub fn time_s(&self) -> f64 {
        f64::from(self.tick) * TICK_S
    }

    /// Where a thing is in the world, unless it or its carrier is out of sight.
    pub fn place_of(&self, id: ThingId) -> Option<BodyState> {
        self.things.get(&id)?.place(
            |body| *self.bodies.get(self.level.index_of(body)?)?,
            |player| Some(self.players.get(player.index()).filter(|it| !it.is_hidden)?.character.pose()),
        )
    }

    /// Makes a game of the same level look like this, with corrections smoothed.
    pub(in crate::net) fn paint(&self, game: &mut Game, fighter: Option<&Fighter>) -> Result<()> {
        let bodies =
            Vec::from_iter(self.level.solids.iter().zip(&self.bodies).map(|(solid, state)| (solid.id, *state)));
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
