//! What the command does as a session runs: it logs, records the match, and stops at Ctrl+C.

use deepswell::game::{Game, Subject};
use deepswell::net::{Client, ClientEvent};
use deepswell::play::SessionObserver;

use super::listen_server::ListenServer;
use super::seat_token::SeatToken;
use crate::match_flags::ReplayFile;
use crate::output::{NetMode, log, warn};

#[derive(Default)]
pub struct Observer {
    /// This records a standalone game. A listen server records its own.
    pub replay_file: Option<ReplayFile>,
    pub seat_token: Option<SeatToken>,
    /// It is held here so that it stops only after the client has left.
    pub _listen_server: Option<ListenServer>,
}

impl SessionObserver for Observer {
    fn on_tick(&mut self, game: &Game) {
        if let Some(replay_file) = &mut self.replay_file {
            replay_file.record(game);
        }
        if let Some(token) = &mut self.seat_token {
            token.touch();
        }
    }

    /// Logs each player who comes into sight or goes out of it.
    fn on_client_event(&mut self, client: &Client, event: ClientEvent<()>) {
        if let ClientEvent::Appeared(subject) | ClientEvent::Vanished(subject) = event
            && let Subject::Player(id) = subject
            && let Some(view) = client.view()
        {
            let player = &view.players[id.index()];
            let change = if player.is_hidden { "is gone" } else { "is in sight" };
            log(NetMode::Client, client.role(subject), &format!("player {} {:?} {change}", id.index(), player.name));
        }
    }

    fn on_warning(&mut self, warning: &str) {
        warn(warning);
    }

    fn should_stop(&self) -> bool {
        crate::interrupt::is_raised()
    }
}
