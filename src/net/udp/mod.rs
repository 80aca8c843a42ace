//! The thin part that has a socket and a clock.

mod probe;

use std::io::{self, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

use super::quic::MOST_PACKET_BYTES;
use super::{Conditions, Extension, JoinCode, Link, Packet, Peer, Server, TICK_S};
use crate::{Error, Result};

/// So that a flood cannot hold up a tick. The system drops what is left over.
const MOST_AT_ONCE: usize = 2048;
/// The system may join datagrams from one sender, up to the largest size that UDP has.
const RECEIVE_BUFFER_BYTES: usize = 65_536;

/// A UDP socket that never blocks.
#[derive(Debug)]
pub struct Socket {
    socket: UdpSocket,
    /// Tells which of this machine's addresses a packet came to, and sends from a chosen one.
    state: UdpSocketState,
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
        let unusable =
            |error| Error::Invalid(format!("cannot listen at {address} ({error}); give another address or port"));
        let socket = UdpSocket::bind(address).map_err(unusable)?;
        Ok(Self {
            // This also stops the socket from blocking.
            state: UdpSocketState::new((&socket).into()).map_err(unusable)?,
            address: socket.local_addr().map_err(unusable)?,
            socket,
            links: [Link::new(Conditions::default(), 1)?, Link::new(Conditions::default(), 2)?],
        })
    }

    /// A client's socket, and the address that a code names. For a server on loopback it is on loopback too.
    ///
    /// If the code's host has several addresses, this tries them all at once, and waits up to 5 s for the first at which
    /// the code's server answers.
    ///
    /// # Errors
    /// If the code's host cannot be found.
    pub fn toward(code: &JoinCode) -> Result<(Self, SocketAddr)> {
        let addresses: Vec<SocketAddr> = code.address().to_socket_addrs().into_iter().flatten().collect();
        let server = match addresses[..] {
            [only] => Some(only),
            _ => probe::first_to_answer(&addresses, code.fingerprint),
        };
        let unknown = || Error::Invalid(format!("cannot find {}; check the join code", code.address().escape_debug()));
        let server = server.ok_or_else(unknown)?;
        Ok((Self::for_client_of(server)?, server))
    }

    fn for_client_of(server: SocketAddr) -> Result<Self> {
        let anywhere = if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        Self::bind(SocketAddr::new(if server.ip().is_loopback() { server.ip() } else { anywhere }, 0))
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
        self.receive(now);
        let [inward, outward] = &mut self.links;
        while let Some((from, packet)) = inward.receive(now) {
            let to_ip = Some(packet.to.ip()).filter(|ip| !ip.is_unspecified());
            peer.handle_packet_to(now, from, to_ip, &packet.bytes);
        }
        while let Some(packet) = peer.poll_packet() {
            outward.send(now, self.address, packet);
        }
        while let Some((_, Packet { to, from_ip, bytes })) = outward.receive(now) {
            let transmit =
                Transmit { destination: to, ecn: None, contents: &bytes, segment_size: None, src_ip: from_ip };
            _ = self.state.try_send((&self.socket).into(), &transmit);
        }
    }

    /// Moves what the system has received into the inward link.
    fn receive(&mut self, now: Instant) {
        let [inward, _] = &mut self.links;
        let (mut buffer, mut received) = ([0; RECEIVE_BUFFER_BYTES], [RecvMeta::default()]);
        for _ in 0..MOST_AT_ONCE {
            match self.state.recv((&self.socket).into(), &mut [IoSliceMut::new(&mut buffer)], &mut received) {
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => continue,
            }
            let [RecvMeta { addr: from, len, stride, dst_ip, .. }] = received;
            let to = SocketAddr::new(dst_ip.unwrap_or(self.address.ip()), self.address.port());
            if (1..=MOST_PACKET_BYTES).contains(&stride) {
                for datagram in buffer[..len].chunks(stride) {
                    inward.send(now, from, Packet { to, from_ip: None, bytes: datagram.to_vec() });
                }
            }
        }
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
