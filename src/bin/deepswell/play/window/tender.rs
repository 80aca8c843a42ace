//! Keeps a player connected while their window draws nothing: as shaders compile, or while it is hidden or dragged.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::play::session::Session;

/// A session that a window shares with the thread that tends it.
#[derive(Clone, Copy)]
pub struct Tended<'a>(&'a Mutex<Session>);

impl<'a> Tended<'a> {
    /// Nothing tends it while it is held.
    pub fn hold(self) -> MutexGuard<'a, Session> {
        self.0.lock().expect("nothing has panicked")
    }
}

pub fn tend<T>(session: Session, show: impl FnOnce(Tended) -> T) -> T {
    let (session, (showing, shown)) = (Mutex::new(session), channel::<()>());
    let tended = Tended(&session);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while shown.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                if let Session::Online(online) = &mut *tended.hold() {
                    if crate::interrupt::is_raised() {
                        online.quit();
                    }
                    online.idle_if_neglected();
                }
            }
        });
        let _until_it_returns = showing;
        show(tended)
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Play {
        #[command(flatten)]
        arguments: crate::play::Arguments,
    }

    #[test]
    fn a_match_goes_on_for_a_window_that_draws_nothing() {
        let play = Play::parse_from(["play", "--host", "--listen", "127.0.0.1:0", "--bots", "0"]);
        tend(play.arguments.session(&deepswell::Scene::default()).unwrap(), |session| {
            let time_s = || session.hold().game().world().time_s();
            let (start_s, wait) = (time_s(), |_: &_| std::thread::sleep(Duration::from_millis(100)));
            assert!((0..600).inspect(wait).any(|_| time_s() > start_s + 2.0));
        });
    }
}
