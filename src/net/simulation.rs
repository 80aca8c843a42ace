//! A server and its clients in one process, over a simulated link in virtual time.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use super::{
    AppliedInput, Client, ClientSettings, Conditions, Extension, Identity, JoinCode, Link, Packet, Peer, Server,
    ServerSettings, TICK_S, Traffic,
};
use crate::Result;
use crate::combat::Input;
use crate::game::Game;

/// What IPv4 and UDP add to each packet.
const HEADER_BYTES: u64 = 28;

/// A test harness that runs the real server and real clients, with their encryption, as fast as they will go.
///
/// It opens no socket, and on one machine the same seed plays the same match.
#[derive(Debug)]
#[non_exhaustive]
pub struct Simulation<E: Extension = ()> {
    /// The server.
    pub server: Server<E>,
    /// The clients, in the order in which they joined. Take one out to simulate a crash.
    pub clients: Vec<Option<Client<E>>>,
    /// The simulated network between them.
    pub link: Link,
    /// The virtual time.
    pub now: Instant,
    /// Each client's traffic, with the packets' headers.
    pub traffic: Vec<Traffic>,
    /// How long the server really took over the latest step, packets included.
    pub server_time: Duration,
    /// The server's join code.
    pub code: JoinCode,
    seed: u64,
}

/// The addresses are only names. Clients take those that follow the server's.
const PORT: u16 = 7777;
const SERVER_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), PORT);
const FIRST_CLIENT_IP: u32 = Ipv4Addr::LOCALHOST.to_bits() + 1;

fn client_address(index: usize) -> SocketAddr {
    SocketAddr::from((Ipv4Addr::from_bits(FIRST_CLIENT_IP + index as u32), PORT))
}

fn client_index(address: SocketAddr) -> Option<usize> {
    let IpAddr::V4(ip) = address.ip() else { return None };
    Some(ip.to_bits().checked_sub(FIRST_CLIENT_IP)? as usize)
}

/// Watches a simulation from outside, to measure or to test it.
pub(super) trait Observer<E: Extension> {
    /// The server has just applied an input.
    fn input_applied(&mut self, _applied: AppliedInput) {}

    /// A client has just ticked.
    fn client_ticked(&mut self, _client: &Client<E>) -> Result<()> {
        Ok(())
    }
}

impl<E: Extension> Observer<E> for () {}

impl<E: Extension> Simulation<E> {
    /// Creates a simulation with no client yet.
    ///
    /// # Errors
    /// If a setting or a condition is out of range.
    pub fn new(game: Game, settings: ServerSettings, conditions: Conditions, seed: u64) -> Result<Self> {
        let settings = ServerSettings { seed: Some(seed), ..settings };
        let (identity, link) = (Identity::generate()?, Link::new(conditions, seed)?);
        let (server, code) = (Server::new(game, &identity, settings)?, identity.join_code(SERVER_ADDRESS));
        Ok(Self {
            server,
            clients: Vec::new(),
            link,
            now: Instant::now(),
            traffic: Vec::new(),
            server_time: Duration::ZERO,
            code,
            seed,
        })
    }

    /// Returns the settings of a client that shares the server's level and data.
    pub fn settings(&self, name: &str) -> ClientSettings {
        let level = self.server.level().clone();
        ClientSettings {
            data: level.data.clone(),
            scene: self.server.game().scene().clone(),
            level: Some(level),
            ..ClientSettings::new(name)
        }
    }

    /// Starts a client, and returns its index.
    ///
    /// # Errors
    /// As [`Client::new`].
    pub fn join(&mut self, settings: ClientSettings) -> Result<usize> {
        let settings = ClientSettings { seed: Some(self.seed.wrapping_add(1 + self.clients.len() as u64)), ..settings };
        self.clients.push(Some(Client::new(self.now, SERVER_ADDRESS, &self.code, settings)?));
        self.traffic.push(Traffic::default());
        Ok(self.clients.len() - 1)
    }

    /// Lets a sixtieth of a second pass. `input` is asked before each tick of each client.
    ///
    /// # Errors
    /// As [`Server::tick`].
    pub fn step(&mut self, input: impl FnMut(usize, &mut Client<E>) -> (Input, E::Command)) -> Result<()> {
        self.step_observed(input, &mut ())
    }

    pub(super) fn step_observed(
        &mut self,
        mut input: impl FnMut(usize, &mut Client<E>) -> (Input, E::Command),
        observer: &mut dyn Observer<E>,
    ) -> Result<()> {
        self.now += Duration::from_secs_f64(TICK_S);
        let packets_for_server = self.deliver_to_clients();
        self.step_server(&packets_for_server, observer)?;

        for (index, client) in self.clients.iter_mut().enumerate() {
            let Some(client) = client else { continue };
            client.update(self.now);
            while client.is_due() {
                let (input, custom) = input(index, client);
                client.tick(input, custom);
                observer.client_ticked(client)?;
            }
            while let Some(packet) = client.poll_packet() {
                self.traffic[index].up_bytes += packet.bytes.len() as u64 + HEADER_BYTES;
                self.link.send(self.now, client_address(index), packet);
            }
        }
        Ok(())
    }

    /// Hands the clients the packets that have arrived for them. The server's are returned, to be timed with its tick.
    fn deliver_to_clients(&mut self) -> Vec<(SocketAddr, Packet)> {
        let mut packets_for_server = Vec::new();
        while let Some((from, packet)) = self.link.receive(self.now) {
            let Some(index) = client_index(packet.to) else {
                packets_for_server.push((from, packet));
                continue;
            };
            if let Some(Some(client)) = self.clients.get_mut(index) {
                client.handle_packet(self.now, from, &packet.bytes);
            }
        }
        packets_for_server
    }

    fn step_server(&mut self, packets: &[(SocketAddr, Packet)], observer: &mut dyn Observer<E>) -> Result<()> {
        let start = Instant::now();
        for (from, packet) in packets {
            self.server.handle_packet(self.now, *from, &packet.bytes);
        }
        self.server.tick_observed(self.now, &mut |applied| observer.input_applied(applied))?;
        self.server_time = start.elapsed();

        while let Some(packet) = self.server.poll_packet() {
            if let Some(traffic) = client_index(packet.to).and_then(|index| self.traffic.get_mut(index)) {
                traffic.down_bytes += packet.bytes.len() as u64 + HEADER_BYTES;
            }
            self.link.send(self.now, SERVER_ADDRESS, packet);
        }
        Ok(())
    }
}
