//! Keeps a client connected while its window draws nothing: as shaders compile, or while it is hidden or dragged.
//!
//! The session is behind a mutex. The window locks it for each frame's ticks, and a background thread locks it in
//! between to see whether it has been left alone for too long.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::play::Session;
use crate::play::session::Source;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A session that a window shares with the keep-alive thread.
#[derive(Clone, Copy)]
pub struct SharedSession<'a>(&'a Mutex<Session>);

impl<'a> SharedSession<'a> {
    /// Nothing keeps the session alive while it is locked.
    pub fn lock(self) -> MutexGuard<'a, Session> {
        self.0.lock().expect("nothing has panicked")
    }
}

/// Keeps `session` alive from another thread until `run_window` returns.
pub fn while_running<T>(session: Session, run_window: impl FnOnce(SharedSession) -> T) -> T {
    let session = Mutex::new(session);
    let shared = SharedSession(&session);
    std::thread::scope(|scope| {
        // Nothing is ever sent. The thread ends when the sender is dropped, by a return or by a panic.
        let (_sender, receiver) = channel::<()>();
        scope.spawn(move || {
            while receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                keep_alive(&mut shared.lock());
            }
        });
        run_window(shared)
    })
}

fn keep_alive(session: &mut Session) {
    if let Source::Online(connection) = &mut session.source {
        if session.observer.should_stop() {
            connection.leave();
        }
        connection.keep_alive();
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::ops::ControlFlow;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread;

    use super::*;
    use crate::game::{Game, GameSettings};
    use crate::net::{ClientSettings, Conditions, Identity, Server, ServerSettings, Socket};
    use crate::{Error, Scene};

    #[test]
    fn a_match_goes_on_for_a_window_that_draws_nothing() {
        let scene = Scene::default();
        let game = Game::new(&scene, &scene.site().unwrap(), &GameSettings::default().with_bots(0)).unwrap();
        let identity = Identity::generate().unwrap();
        let mut server: Server = Server::new(game, &identity, ServerSettings::default()).unwrap();
        let mut socket = Socket::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let code = identity.join_code(socket.address());
        let is_finished = Arc::new(AtomicBool::new(false));
        let should_stop = Arc::clone(&is_finished);
        let serving = thread::spawn(move || {
            socket.serve(&mut server, |_, _| {
                let should_stop = should_stop.load(Ordering::Relaxed);
                Ok::<_, Error>(if should_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })
        });

        let mut settings = ClientSettings::new("Sailor");
        settings.scene = scene;
        let session = Session::join(&code, settings, Conditions::default(), ()).unwrap();
        let has_gone_on = while_running(session, |session| {
            let time_s = || session.lock().game().world().time_s();
            let start_s = time_s();
            (0..600).any(|_| {
                thread::sleep(Duration::from_millis(100));
                time_s() > start_s + 2.0
            })
        });

        is_finished.store(true, Ordering::Relaxed);
        serving.join().unwrap().unwrap();
        assert!(has_gone_on);
    }
}
