//! A server and its clients in one process, over a simulated link in virtual time.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::{
    AppliedInput, Client, ClientSettings, Conditions, Extension, Identity, JoinCode, Link, Packet, Peer, Server,
    ServerSettings, TICK_S, Traffic,
};
use crate::Result;
use crate::combat::Input;
use crate::game::Game;
use crate::netcode::transport::virtual_network::{self, SERVER_ADDRESS};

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
        let packets_for_server = virtual_network::deliver(&mut self.link, self.now, &mut self.clients);
        self.step_server(&packets_for_server, observer)?;

        for (index, client) in self.clients.iter_mut().enumerate() {
            let Some(client) = client else { continue };
            client.update(self.now);
            while client.is_due() {
                let (input, custom) = input(index, client);
                client.tick(input, custom);
                observer.client_ticked(client)?;
            }
            virtual_network::send_from_client(&mut self.link, self.now, index, client, &mut self.traffic[index]);
        }
        Ok(())
    }

    fn step_server(&mut self, packets: &[(SocketAddr, Packet)], observer: &mut dyn Observer<E>) -> Result<()> {
        let start = Instant::now();
        for (from, packet) in packets {
            self.server.handle_packet(self.now, *from, &packet.bytes);
        }
        self.server.tick_observed(self.now, &mut |applied| observer.input_applied(applied))?;
        self.server_time = start.elapsed();
        virtual_network::send_from_server(&mut self.link, self.now, &mut self.server, &mut self.traffic);
        Ok(())
    }
}
