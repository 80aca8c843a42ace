//! Prediction error: where each client first predicted its own player to be, beside where the server then put it.

use std::collections::{BTreeMap, VecDeque};

use super::histogram::Histogram;
use crate::game::PlayerId;
use crate::net::{AppliedInput, Client, TICK_S, Tick, View};
use crate::{Character, Result, StationKind};

/// A character that moves less than this (m) in a tick is idle. It is 6 mm/s.
const IDLE_STEP_M: f64 = 1e-4;
/// A longer step (m) is a correction or a respawn, and no walking.
const MAX_STEP_M: f64 = 0.1;
/// Ten seconds of predictions that the server has not yet answered.
const MAX_PENDING: usize = 600;

#[derive(Default)]
pub(super) struct PredictionErrors {
    /// On the ticks when the player moves, as either side has it.
    pub deck_error_m: Histogram,
    pub helm_delay_s: Histogram,
    pub walked_m: f64,
    players: BTreeMap<PlayerId, TrackedPlayer>,
}

#[derive(Default)]
struct TrackedPlayer {
    /// The first prediction for each tick that the server has yet to apply.
    pending: VecDeque<Predicted>,
    latest_on_client: Option<Character>,
    latest_on_server: Option<Character>,
    is_wheel_to_starboard: bool,
    /// When the wheel last went over, if the ship has yet to answer.
    wheel_turned: Option<Tick>,
}

struct Predicted {
    tick: Tick,
    character: Character,
    has_moved: bool,
}

/// In their base's frame if they share one, so that the ship's own motion does not count.
fn distance_m(first: &Character, second: &Character) -> f64 {
    if first.base() == second.base() {
        first.position_m.distance(second.position_m)
    } else {
        first.world_position_m().distance(second.world_position_m())
    }
}

/// A NaN is not idle, and so goes on to be refused.
fn is_idle(before: Option<Character>, now: &Character) -> bool {
    before.is_some_and(|before| distance_m(&before, now) < IDLE_STEP_M)
}

impl PredictionErrors {
    pub fn watch_client(&mut self, client: &Client) -> Result<()> {
        let Some((me, view)) = client.me().zip(client.view()) else { return Ok(()) };
        let (character, tracked) = (view.players[me.index()].character, self.players.entry(me).or_default());
        let before = tracked.latest_on_client.replace(character);
        if let Some(before) = before.filter(|before| before.base() == character.base()) {
            self.walked_m += distance_m(&before, &character).min(MAX_STEP_M);
        }
        if tracked.pending.len() == MAX_PENDING {
            tracked.pending.pop_front();
        }
        tracked.pending.push_back(Predicted { tick: view.tick, character, has_moved: !is_idle(before, &character) });
        tracked.helm_delay_s(view, &character).map_or(Ok(()), |delay_s| self.helm_delay_s.add(delay_s))
    }

    pub fn compare_with(&mut self, applied: &AppliedInput) -> Result<()> {
        match self.players.get_mut(&applied.player).and_then(|tracked| tracked.error_m(applied)) {
            Some(error_m) => self.deck_error_m.add(error_m),
            None => Ok(()),
        }
    }
}

impl TrackedPlayer {
    /// Any netcode predicts a player who stands still, so such ticks give none.
    fn error_m(&mut self, applied: &AppliedInput) -> Option<f64> {
        let has_moved = !is_idle(self.latest_on_server.replace(applied.character), &applied.character);
        while self.pending.pop_front_if(|predicted| predicted.tick < applied.tick).is_some() {}
        let predicted = self.pending.front().filter(|predicted| predicted.tick == applied.tick)?;
        (has_moved || predicted.has_moved).then(|| distance_m(&predicted.character, &applied.character))
    }

    /// On the tick when the drawn helm follows the wheel to the other side, how long that took.
    fn helm_delay_s(&mut self, view: &View<()>, me: &Character) -> Option<f64> {
        let mut vessels = view.vessels.iter();
        let steered = vessels.find(|vessel| vessel.station_of(me).is_some_and(|post| post.kind == StationKind::Helm));
        let Some(vessel) = steered else {
            self.wheel_turned = None;
            return None;
        };
        let is_to_starboard = me.setting.x > 0.0;
        let has_answered = (vessel.controls.helm > 0.0) == is_to_starboard;
        if std::mem::replace(&mut self.is_wheel_to_starboard, is_to_starboard) != is_to_starboard {
            self.wheel_turned = (!has_answered).then_some(view.tick);
        }
        let turned = self.wheel_turned.take_if(|_| has_answered)?;
        Some(f64::from(view.tick - turned) * TICK_S)
    }
}
