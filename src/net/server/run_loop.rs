//! A dedicated server's main loop, over a real socket and on the wall clock.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::Server;
use crate::net::{Extension, Socket, TICK_S};
use crate::{Error, Result};

/// Time that is lost in a longer stall than this is not made up.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

impl Socket {
    /// Ticks a server 60 times a second until `after_tick` breaks, and then disconnects its clients.
    ///
    /// `after_tick` is given how long the tick took. After a stall of over a quarter of a second, the lost time is not
    /// made up.
    ///
    /// # Errors
    /// If a tick or `after_tick` fails.
    pub fn serve<E: Extension, F: From<Error>>(
        &mut self,
        server: &mut Server<E>,
        mut after_tick: impl FnMut(&mut Server<E>, Duration) -> Result<ControlFlow<()>, F>,
    ) -> Result<(), F> {
        let mut due = Instant::now();
        let outcome = loop {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            if now > due + MAX_CATCH_UP {
                due = now;
            }
            due += Duration::from_secs_f64(TICK_S);

            self.pump(now, server);
            let ticked = server.tick(now);
            self.pump(now, server);
            match ticked.map_err(F::from).and_then(|()| after_tick(server, now.elapsed())) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break Ok(()),
                Err(error) => break Err(error),
            }
        };
        server.close(Instant::now(), "the server has stopped");
        self.pump(Instant::now(), server);
        outcome
    }
}
