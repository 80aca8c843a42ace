//! Finds which of a host name's addresses the server is at, by starting a handshake with each of them at once.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::Socket;
use crate::Result;
use crate::net::quic::{Arrival, Connection, Endpoint};
use crate::net::wire::PROBE_REASON;
use crate::net::{Packet, Peer};

/// Long enough for a lost handshake to be sent again three times.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A connection that goes no further than the handshake, so the server's rules never hear of it.
struct Probe {
    endpoint: Endpoint,
    connection: Connection,
}

struct Attempt {
    server: SocketAddr,
    socket: Socket,
    probe: Probe,
}

/// The first address at which the server with this certificate answers. If it answers at none, this gives the first
/// that could be tried, where a client will report what is wrong.
pub(super) fn first_to_answer(addresses: &[SocketAddr], fingerprint: [u8; 32]) -> Option<SocketAddr> {
    // A machine may have no socket for a family of addresses, as when IPv6 is turned off.
    let mut attempts: Vec<Attempt> =
        addresses.iter().filter_map(|&server| Attempt::start(server, fingerprint).ok()).collect();
    let deadline = Instant::now() + PATIENCE;
    while attempts.iter().any(Attempt::is_waiting) && Instant::now() < deadline {
        std::thread::sleep(POLL_INTERVAL);
        attempts.iter_mut().for_each(Attempt::exchange);
        if attempts.iter().any(Attempt::is_answered) {
            break;
        }
    }
    let chosen = attempts.iter().find(|attempt| attempt.is_answered()).or(attempts.first());
    let server = chosen.map(|attempt| attempt.server);
    for attempt in &mut attempts {
        attempt.probe.connection.close(Instant::now(), PROBE_REASON);
        attempt.exchange();
    }
    server
}

impl Attempt {
    fn start(server: SocketAddr, fingerprint: [u8; 32]) -> Result<Self> {
        let mut endpoint = Endpoint::new(None, None)?;
        let connection = endpoint.connect(Instant::now(), server, fingerprint)?;
        Ok(Self { server, socket: Socket::for_client_of(server)?, probe: Probe { endpoint, connection } })
    }

    fn exchange(&mut self) {
        let now = Instant::now();
        self.socket.pump(now, &mut self.probe);
        self.probe.connection.work(now, &mut self.probe.endpoint);
        self.probe.connection.flush(now, &mut self.probe.endpoint);
        self.socket.pump(now, &mut self.probe);
    }

    fn is_waiting(&self) -> bool {
        self.probe.connection.ending.is_none()
    }

    fn is_answered(&self) -> bool {
        self.is_waiting() && !self.probe.connection.quic.is_handshaking()
    }
}

impl Peer for Probe {
    fn handle_packet(&mut self, now: Instant, from: SocketAddr, bytes: &[u8]) {
        if let Some(Arrival::For(_, event)) = self.endpoint.receive(now, from, None, bytes) {
            self.connection.hear(event);
        }
    }

    fn poll_packet(&mut self) -> Option<Packet> {
        self.endpoint.outbox.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;
    use crate::game::{Cruise, Game, GameSettings};
    use crate::net::{Identity, Server, ServerSettings};
    use crate::{Scene, SeaSettings};

    #[test]
    fn the_server_is_found_behind_a_silent_address_and_another_server() {
        let scene = Scene { sea: SeaSettings::calm(), ..Scene::demo() };
        let bind = || Socket::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let identities = [Identity::generate().unwrap(), Identity::generate().unwrap()];
        let mut hosts = identities.each_ref().map(|identity| {
            let game = Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default(), Cruise).unwrap();
            (bind(), Server::<()>::new(game, identity, ServerSettings::default()).unwrap())
        });
        let silent = bind();
        let addresses = [silent.address(), hosts[0].0.address(), hosts[1].0.address()];
        let fingerprint = identities[1].join_code("any:1").fingerprint;

        let search = std::thread::spawn(move || first_to_answer(&addresses, fingerprint));
        while !search.is_finished() {
            for (socket, server) in &mut hosts {
                socket.pump(Instant::now(), server);
                server.tick(Instant::now()).unwrap();
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        assert_eq!(search.join().unwrap(), Some(addresses[2]));
    }
}
