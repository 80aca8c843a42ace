//! A bot that plays from the client's side.

use super::Client;
use crate::combat::Input;
use crate::game::{Bot, Perception};
use crate::net::{Extension, TICK_S};

/// One of the game's bots, playing as a client from what that client sees.
#[derive(Debug)]
pub struct Autopilot(Bot);

impl Autopilot {
    /// Another seed is another bot.
    pub fn new(seed: u64) -> Self {
        Self(Bot::new(fastrand::Rng::with_seed(seed)))
    }

    /// Its input for a client's next tick.
    pub fn think<E: Extension>(&mut self, client: &Client<E>) -> Input {
        let Some(((replica, prediction), fighter)) =
            client.replica.as_ref().zip(client.prediction.as_ref()).zip(client.fighter())
        else {
            return Input::default();
        };
        let (view, history) = (&replica.view, &replica.history);
        let sight = Perception {
            surroundings: &history.past(view.tick, None, &|_, _| None),
            data: &history.level.data,
            ids: &prediction.drill,
            vessels: &view.vessels,
            players: &view.players,
            is_truce: view.state.is_truce,
            air_m_s: history.tides.air_m_s(view.tick),
            time_s: view.time_s(),
            tick_s: TICK_S,
        };
        self.0.think(&view.players[prediction.id.index()], fighter, &sight)
    }
}
