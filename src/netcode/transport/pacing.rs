//! A dedicated server's main loop, over a real socket and on the wall clock.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Peer, Socket};
use crate::{Error, Result};

/// Time that is lost in a longer stall than this is not made up.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

impl Socket {
    /// Ticks a server at a steady rate until `after_tick` breaks or something fails, and then closes it.
    pub(crate) fn run_ticks<S: Peer, F: From<Error>>(
        &mut self,
        server: &mut S,
        tick_s: f64,
        tick: fn(&mut S, Instant) -> Result<()>,
        close: fn(&mut S, Instant, &str),
        mut after_tick: impl FnMut(&mut S, Duration) -> Result<ControlFlow<()>, F>,
    ) -> Result<(), F> {
        let mut due = Instant::now();
        let outcome = loop {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            if now > due + MAX_CATCH_UP {
                due = now;
            }
            due += Duration::from_secs_f64(tick_s);

            self.pump(now, server);
            let ticked = tick(server, now);
            self.pump(now, server);
            match ticked.map_err(F::from).and_then(|()| after_tick(server, now.elapsed())) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break Ok(()),
                Err(error) => break Err(error),
            }
        };
        close(server, Instant::now(), "the server has stopped");
        self.pump(Instant::now(), server);
        outcome
    }
}
