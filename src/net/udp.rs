//! The thin part that has a socket and a clock.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Conditions, Extension, JoinCode, Link, Packet, Peer, Server, TICK_S};
use crate::{Error, Result};

/// So that a flood cannot hold up a tick. The system drops what is left over.
const MOST_AT_ONCE: usize = 2048;

/// A UDP socket that never blocks.
#[derive(Debug)]
pub struct Socket {
    socket: UdpSocket,
    address: SocketAddr,
    /// What packets go through on their way in, and on their way out.
    links: [Link; 2],
}

impl Socket {
    /// Listens at an address. Port 0 is any that is free.
    ///
    /// # Errors
    /// If the address is taken, or is not this machine's.
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let bound =
            UdpSocket::bind(address).and_then(|it| it.set_nonblocking(true).and(it.local_addr()).map(|at| (it, at)));
        let (socket, address) = bound.map_err(|error| {
            Error::Invalid(format!("cannot listen at {address} ({error}); give another address or port"))
        })?;
        Ok(Self {
            socket,
            address,
            links: [Link::new(Conditions::default(), 1)?, Link::new(Conditions::default(), 2)?],
        })
    }

    /// A client's socket, and the address that a code names. For a server on loopback it is on loopback too.
    ///
    /// # Errors
    /// If the code's host cannot be found.
    pub fn toward(code: &JoinCode) -> Result<(Self, SocketAddr)> {
        let unknown = || Error::Invalid(format!("cannot find {}; check the join code", code.address().escape_debug()));
        let server = code.address().to_socket_addrs().ok().and_then(|mut it| it.next()).ok_or_else(unknown)?;
        let anywhere = if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        Ok((Self::bind(SocketAddr::new(if server.ip().is_loopback() { server.ip() } else { anywhere }, 0))?, server))
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Makes its link worse than it is.
    ///
    /// # Errors
    /// If a condition is out of range.
    pub fn worsen(&mut self, conditions: Conditions) -> Result<()> {
        self.links.iter_mut().try_for_each(|it| it.set_conditions(conditions))
    }

    /// Hands a peer the packets that have come, and sends those that it has. Any that fail count as lost.
    pub fn pump(&mut self, now: Instant, peer: &mut dyn Peer) {
        let ([inward, outward], mut buffer) = (&mut self.links, [0; 1501]);
        for _ in 0..MOST_AT_ONCE {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    inward.send(now, from, Packet { to: self.address, bytes: buffer[..length].to_vec() })
                }
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        std::iter::from_fn(|| inward.receive(now)).for_each(|(from, it)| peer.handle_packet(now, from, &it.bytes));
        std::iter::from_fn(|| peer.poll_packet()).for_each(|it| outward.send(now, self.address, it));
        std::iter::from_fn(|| outward.receive(now)).for_each(|(_, it)| _ = self.socket.send_to(&it.bytes, it.to));
    }

    /// Ticks a server 60 times a second until `after_tick` breaks, and then tells its clients. That is given how long
    /// the tick took. After a stall of over a quarter of a second, the lost time is not made up.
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
            due = (if now > due + Duration::from_millis(250) { now } else { due }) + Duration::from_secs_f64(TICK_S);
            self.pump(now, server);
            let ticked = server.tick(now);
            self.pump(now, server);
            match ticked.map_err(F::from).and_then(|()| after_tick(server, now.elapsed())) {
                Ok(ControlFlow::Continue(())) => {}
                other => break other.map(drop),
            }
        };
        server.close(Instant::now(), "the server has stopped");
        self.pump(Instant::now(), server);
        outcome
    }
}
