//! Finds which of a host name's addresses the server is at, by racing a handshake with each of them.
//!
//! A name such as `localhost` often has both an IPv6 and an IPv4 address, and the server may listen at only one.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::{Arrival, Connection, Digest, Endpoint, Packet, Peer, Socket};
use crate::Result;

/// A probe closes its connection with this message, so that the server does not report it as a refused player.
pub(crate) const PROBE_CLOSE_MESSAGE: &str = "only a probe";

/// Long enough for a lost handshake to be sent again three times.
const TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Gives the first address at which the server with this certificate answers.
///
/// If it answers at none, this gives the first address that could be tried. A client that connects there will then
/// report what is wrong.
pub(super) fn first_to_answer(addresses: &[SocketAddr], fingerprint: Digest) -> Option<SocketAddr> {
    // An attempt fails to start if the machine lacks that family of addresses, as when IPv6 is turned off.
    let mut attempts: Vec<Attempt> =
        addresses.iter().filter_map(|&server| Attempt::start(server, fingerprint).ok()).collect();

    let deadline = Instant::now() + TIMEOUT;
    while attempts.iter().any(Attempt::is_open) && Instant::now() < deadline {
        std::thread::sleep(POLL_INTERVAL);
        for attempt in &mut attempts {
            attempt.exchange_packets();
        }
        if attempts.iter().any(Attempt::is_answered) {
            break;
        }
    }

    let chosen = attempts.iter().find(|attempt| attempt.is_answered()).or(attempts.first());
    let server = chosen.map(|attempt| attempt.server);
    for attempt in &mut attempts {
        attempt.probe.connection.close(Instant::now(), PROBE_CLOSE_MESSAGE);
        attempt.exchange_packets();
    }
    server
}

/// A handshake with one address, on a socket of its own.
struct Attempt {
    server: SocketAddr,
    socket: Socket,
    probe: Probe,
}

impl Attempt {
    fn start(server: SocketAddr, fingerprint: Digest) -> Result<Self> {
        let mut endpoint = Endpoint::new(None, None)?;
        let connection = endpoint.connect(Instant::now(), server, fingerprint)?;
        Ok(Self { server, socket: Socket::for_client_of(server)?, probe: Probe { endpoint, connection } })
    }

    fn exchange_packets(&mut self) {
        let now = Instant::now();
        self.socket.pump(now, &mut self.probe);
        self.probe.connection.update(now, &mut self.probe.endpoint);
        self.probe.connection.flush(now, &mut self.probe.endpoint);
        self.socket.pump(now, &mut self.probe);
    }

    fn is_open(&self) -> bool {
        !self.probe.connection.is_closed()
    }

    fn is_answered(&self) -> bool {
        self.is_open() && !self.probe.connection.is_handshaking()
    }
}

/// A client that goes no further than the handshake, so the server's rules never hear of it.
struct Probe {
    endpoint: Endpoint,
    connection: Connection,
}

impl Peer for Probe {
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]) {
        if let Some(Arrival::Existing(_, event)) = self.endpoint.receive(now, from, None, bytes) {
            self.connection.handle_event(event);
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.poll_packet()
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;
    use crate::netcode::{Identity, WorldServer};
    use crate::{Sea, SeaSettings, World};

    #[test]
    fn the_server_is_found_behind_a_silent_address_and_another_server() {
        let bind = || Socket::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let silent_socket = bind();
        let mut other_socket = bind();
        let mut wanted_socket = bind();
        let addresses = [silent_socket.address(), other_socket.address(), wanted_socket.address()];

        let serve = |identity: &Identity| {
            let world = World::new(&Sea::new(&SeaSettings::calm()).unwrap());
            WorldServer::new(world, (), identity, Default::default()).unwrap()
        };
        let wanted_identity = Identity::generate().unwrap();
        let mut wanted_server = serve(&wanted_identity);
        let mut other_server = serve(&Identity::generate().unwrap());
        let fingerprint = wanted_identity.join_code("any:1").fingerprint;

        let search = std::thread::spawn(move || first_to_answer(&addresses, fingerprint));
        while !search.is_finished() {
            for (socket, server) in [(&mut other_socket, &mut other_server), (&mut wanted_socket, &mut wanted_server)] {
                socket.pump(Instant::now(), server);
                server.tick(Instant::now()).unwrap();
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        assert_eq!(search.join().unwrap(), Some(wanted_socket.address()));
    }
}
