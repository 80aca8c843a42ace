//! A dedicated server's main loop, over a real socket and on the wall clock.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Server;
use crate::net::{Extension, Socket, TICK_S};
use crate::{Error, Result};

impl Socket {
    /// Ticks a server 60 times a second until `after_tick` breaks, and then disconnects its clients.
    ///
    /// `after_tick` is given how long the tick took. After a stall of over a quarter of a second, the lost time is not
    /// made up. A coast is baked a minute ahead, on another thread.
    ///
    /// # Errors
    /// If a tick or `after_tick` fails.
    pub fn serve<E: Extension, F: From<Error>>(
        &mut self,
        server: &mut Server<E>,
        mut after_tick: impl FnMut(&mut Server<E>, Duration) -> Result<ControlFlow<()>, F>,
    ) -> Result<(), F> {
        self.run_ticks(server, TICK_S, Server::tick, Server::close, |server, tick_time| {
            server.game().world().bake_in_background();
            after_tick(server, tick_time)
        })
    }
}
