//! A listen server: a server on a thread of the player's own process, which the player joins like anyone else.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use deepswell::net::JoinCode;

use crate::serve::Host;

/// The server stops when this is dropped.
pub struct ListenServer {
    should_stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl ListenServer {
    /// Starts the server, and also returns the code that reaches it from this machine.
    pub fn start(host: Host) -> (Self, JoinCode) {
        let mut address = host.socket.address();
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        let code = host.identity.join_code(address);

        let should_stop = Arc::new(AtomicBool::new(false));
        let shared_flag = Arc::clone(&should_stop);
        let thread = thread::spawn(move || host.run(|_| !shared_flag.load(Ordering::Relaxed)));
        (Self { should_stop, thread: Some(thread) }, code)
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
