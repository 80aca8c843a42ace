//! A bot that plays as a client, for load tests.

use super::Client;
use crate::combat::Input;
use crate::game::{Bot, Perception};
use crate::net::{Extension, TICK_S};

/// One of the game's bots, which plays through a [`Client`] and knows only what that client sees.
#[derive(Debug)]
#[doc(alias = "bot client", alias = "headless client")]
pub struct Autopilot(Bot);

impl Autopilot {
    /// Creates a bot. Each seed gives another.
    pub fn new(seed: u64) -> Self {
        Self(Bot::new(fastrand::Rng::with_seed(seed)))
    }

    /// Returns its input for a client's next tick.
    pub fn think<E: Extension>(&mut self, client: &Client<E>) -> Input {
        let (Some(replica), Some(prediction), Some(fighter)) = (&client.replica, &client.prediction, client.fighter())
        else {
            return Input::default();
        };
        let (view, history) = (&replica.view, &replica.history);
        let perception = Perception {
            surroundings: &history.rewind(view.tick),
            data: &history.level.data,
            ids: &prediction.ids,
            vessels: &view.vessels,
            players: &view.players,
            is_truce: view.state.is_truce,
            air_m_s: history.water.air_m_s(view.tick),
            time_s: view.time_s(),
            tick_s: TICK_S,
        };
        self.0.think(&view.players[prediction.player.index()], fighter, &perception)
    }
}
