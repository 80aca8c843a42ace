//! A non-blocking UDP socket, which carries the packets of a sans-I/O server or client over a real network.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Instant;

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

use super::{Conditions, JoinCode, Link, MAX_PACKET_BYTES, Packet, Peer, probe};
use crate::{Error, ErrorKind, Result};

/// One pump reads at most this many times, so that a flood cannot hold up a tick. The system drops what is left over.
const MAX_READS_PER_PUMP: usize = 2048;
/// The system may join several datagrams from one sender into one read, up to the largest size that UDP has.
const RECEIVE_BUFFER_BYTES: usize = 65_536;

/// A UDP socket that never blocks, for a server or a client of any game.
#[derive(Debug)]
#[doc(alias = "UDP", alias = "net driver")]
pub struct Socket {
    socket: UdpSocket,
    /// Tells which local address a packet was sent to, and sends from a chosen one.
    state: UdpSocketState,
    address: SocketAddr,
    /// Every packet passes through one of these simulated links, which are perfect until they are worsened.
    inbound: Link,
    outbound: Link,
}

impl Socket {
    /// Listens at an address. Port 0 asks the system for any free port.
    ///
    /// # Errors
    /// [`ErrorKind::Network`] if the address is in use, or is not one of this machine's.
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let cannot_listen = |error: io::Error| {
            let message = format!("cannot listen at {address} ({error}); give another address or port");
            Error::new(ErrorKind::Network, message)
        };
        let socket = UdpSocket::bind(address).map_err(cannot_listen)?;
        Ok(Self {
            // This also makes the socket non-blocking.
            state: UdpSocketState::new((&socket).into()).map_err(cannot_listen)?,
            address: socket.local_addr().map_err(cannot_listen)?,
            socket,
            // The seeds differ so that the two directions do not lose the same packets.
            inbound: Link::new(Conditions::default(), 1)?,
            outbound: Link::new(Conditions::default(), 2)?,
        })
    }

    /// Opens a client's socket, and resolves the server's address from a join code.
    ///
    /// If the code's host has several addresses, this tries them all at once, and waits up to 5 s for the first at
    /// which the code's server answers. For a server on loopback, the socket is on loopback too.
    ///
    /// # Errors
    /// [`ErrorKind::Network`] if the code's host cannot be found.
    #[doc(alias = "connect", alias = "resolve")]
    pub fn toward(code: &JoinCode) -> Result<(Self, SocketAddr)> {
        let addresses: Vec<SocketAddr> = code.address().to_socket_addrs().into_iter().flatten().collect();
        let server = match addresses[..] {
            [only] => Some(only),
            _ => probe::first_to_answer(&addresses, code.fingerprint),
        };
        let Some(server) = server else {
            let message = format!("cannot find {}; check the join code", code.address().escape_debug());
            return Err(Error::new(ErrorKind::Network, message));
        };
        Ok((Self::for_client_of(server)?, server))
    }

    pub(super) fn for_client_of(server: SocketAddr) -> Result<Self> {
        let local_ip = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::bind(SocketAddr::new(local_ip, 0))
    }

    /// The local address that the socket listens at.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Adds simulated latency, jitter and loss to the real network's.
    ///
    /// # Errors
    /// If a condition is out of range.
    #[doc(alias = "simulate lag")]
    pub fn worsen(&mut self, conditions: Conditions) -> Result<()> {
        self.inbound.set_conditions(conditions)?;
        self.outbound.set_conditions(conditions)
    }

    /// Gives a peer the packets that have arrived, and sends the packets that it has. A failed send counts as a loss.
    pub fn pump(&mut self, now: Instant, peer: &mut dyn Peer) {
        self.read_from_system(now);
        while let Some((from, packet)) = self.inbound.receive(now) {
            let to_ip = if packet.to.ip().is_unspecified() { None } else { Some(packet.to.ip()) };
            peer.handle_packet_to(now, from, to_ip, &packet.bytes);
        }
        while let Some(packet) = peer.poll_packet() {
            self.outbound.send(now, self.address, packet);
        }
        self.write_to_system(now);
    }

    /// Moves the datagrams that the system has received into the inbound link.
    fn read_from_system(&mut self, now: Instant) {
        let mut buffer = [0; RECEIVE_BUFFER_BYTES];
        let mut metadata = [RecvMeta::default()];
        for _ in 0..MAX_READS_PER_PUMP {
            match self.state.recv((&self.socket).into(), &mut [IoSliceMut::new(&mut buffer)], &mut metadata) {
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => continue,
            }
            let [RecvMeta { addr: from, len: total_bytes, stride: datagram_bytes, dst_ip, .. }] = metadata;
            let to = SocketAddr::new(dst_ip.unwrap_or(self.address.ip()), self.address.port());
            if (1..=MAX_PACKET_BYTES).contains(&datagram_bytes) {
                for datagram in buffer[..total_bytes].chunks(datagram_bytes) {
                    self.inbound.send(now, from, Packet { to, from_ip: None, bytes: datagram.to_vec() });
                }
            }
        }
    }

    /// Sends the packets that have come through the outbound link.
    fn write_to_system(&mut self, now: Instant) {
        while let Some((_, packet)) = self.outbound.receive(now) {
            let transmit = Transmit {
                destination: packet.to,
                ecn: None,
                contents: &packet.bytes,
                segment_size: None,
                src_ip: packet.from_ip,
            };
            _ = self.state.try_send((&self.socket).into(), &transmit);
        }
    }
}
