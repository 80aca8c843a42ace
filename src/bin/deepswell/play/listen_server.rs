//! A listen server: a server on a thread of the player's own process, which the player joins like anyone else.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use deepswell::net::{Identity, JoinCode, Socket};

/// The server stops when this is dropped.
pub struct ListenServer {
    should_stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl ListenServer {
    /// Returns the code that reaches a server from this machine.
    pub fn local_code(identity: &Identity, socket: &Socket) -> JoinCode {
        let mut address = socket.address();
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        identity.join_code(address)
    }

    /// Starts a server, which is given a function that says whether to go on.
    pub fn start(serve: impl FnOnce(&dyn Fn() -> bool) -> Result<()> + Send + 'static) -> Self {
        let should_stop = Arc::new(AtomicBool::new(false));
        let shared_flag = Arc::clone(&should_stop);
        let thread = thread::spawn(move || serve(&|| !shared_flag.load(Ordering::Relaxed)));
        Self { should_stop, thread: Some(thread) }
    }
}

impl Drop for ListenServer {
    fn drop(&mut self) {
        self.should_stop.store(true, Ordering::Relaxed);
        if let Some(Ok(Err(error))) = self.thread.take().map(JoinHandle::join) {
            crate::output::report(&format!("{error:#}"));
        }
    }
}
