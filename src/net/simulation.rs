//! A server and its clients in one process, over a simulated link in virtual time.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use super::{
    Client, ClientSettings, Conditions, Extension, Identity, JoinCode, Link, Peer, Server, ServerSettings, TICK_S,
    Traffic,
};
use crate::Result;
use crate::combat::Input;
use crate::game::Game;

/// What IPv4 and UDP add to each packet.
const HEADER_BYTES: u64 = 28;

/// The real server and real clients, encryption and all, as fast as they will go. It opens no socket, and on one
/// machine the same seed plays the same match.
#[derive(Debug)]
#[non_exhaustive]
pub struct Simulation<E: Extension = ()> {
    /// The server.
    pub server: Server<E>,
    /// In the order in which they joined. One that is taken out has crashed.
    pub clients: Vec<Option<Client<E>>>,
    /// What lies between them.
    pub link: Link,
    /// The virtual time.
    pub now: Instant,
    /// For each client, with the packets' headers.
    pub traffic: Vec<Traffic>,
    /// How long the server really took over the latest step, packets included.
    pub server_time: Duration,
    /// The server's.
    pub code: JoinCode,
    seed: u64,
}

/// The server's is 0. They are only names.
fn address(number: usize) -> SocketAddr {
    SocketAddr::from((Ipv4Addr::from_bits(Ipv4Addr::LOCALHOST.to_bits() + number as u32), 7777))
}

fn client_at(address: SocketAddr) -> Option<usize> {
    let SocketAddr::V4(address) = address else { return None };
    address.ip().to_bits().checked_sub(Ipv4Addr::LOCALHOST.to_bits() + 1).map(|it| it as usize)
}

impl<E: Extension> Simulation<E> {
    /// With no client yet.
    ///
    /// # Errors
    /// If a setting or a condition is out of range.
    pub fn new(game: Game, settings: ServerSettings, conditions: Conditions, seed: u64) -> Result<Self> {
        let settings = ServerSettings { seed: Some(seed), ..settings };
        let (identity, link) = (Identity::generate()?, Link::new(conditions, seed)?);
        let (server, code) = (Server::new(game, &identity, settings)?, identity.join_code(address(0)));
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

    /// The settings of a client that shares the server's level and data.
    pub fn settings(&self, name: &str) -> ClientSettings {
        let level = self.server.level().clone();
        ClientSettings {
            data: level.data.clone(),
            scene: self.server.game().scene().clone(),
            level: Some(level),
            ..ClientSettings::new(name)
        }
    }

    /// Starts a client, and gives its place in the list.
    ///
    /// # Errors
    /// As [`Client::new`].
    pub fn join(&mut self, settings: ClientSettings) -> Result<usize> {
        let settings = ClientSettings { seed: Some(self.seed.wrapping_add(1 + self.clients.len() as u64)), ..settings };
        self.clients.push(Some(Client::new(self.now, address(0), &self.code, settings)?));
        self.traffic.push(Traffic::default());
        Ok(self.clients.len() - 1)
    }

    /// Lets a sixtieth of a second pass. `input` is asked before each tick of each client.
    ///
    /// # Errors
    /// As [`Server::tick`].
    pub fn step(&mut self, input: impl FnMut(usize, &mut Client<E>) -> (Input, E::Command)) -> Result<()> {
        self.step_and_watch(input, |_| Ok(()))
    }

    pub(super) fn step_and_watch(
        &mut self,
        mut input: impl FnMut(usize, &mut Client<E>) -> (Input, E::Command),
        mut watch: impl FnMut(&Client<E>) -> Result<()>,
    ) -> Result<()> {
        self.now += Duration::from_secs_f64(TICK_S);
        let (now, mut for_the_server) = (self.now, Vec::new());
        while let Some((from, packet)) = self.link.receive(now) {
            match client_at(packet.to) {
                Some(index) => self
                    .clients
                    .get_mut(index)
                    .into_iter()
                    .flatten()
                    .for_each(|it| it.handle_packet(now, from, &packet.bytes)),
                None => for_the_server.push((from, packet)),
            }
        }
        let start = Instant::now();
        for_the_server.iter().for_each(|(from, it)| self.server.handle_packet(now, *from, &it.bytes));
        self.server.tick(now)?;
        self.server_time = start.elapsed();
        while let Some(packet) = self.server.poll_packet() {
            let traffic = client_at(packet.to).and_then(|it| self.traffic.get_mut(it));
            traffic.into_iter().for_each(|it| it.down_bytes += packet.bytes.len() as u64 + HEADER_BYTES);
            self.link.send(now, address(0), packet);
        }
        for (index, client) in self.clients.iter_mut().enumerate().filter_map(|(index, it)| Some((index, it.as_mut()?)))
        {
            client.update(now);
            while client.is_due() {
                let (input, own) = input(index, client);
                client.tick(input, own);
                watch(client)?;
            }
            while let Some(packet) = client.poll_packet() {
                self.traffic[index].up_bytes += packet.bytes.len() as u64 + HEADER_BYTES;
                self.link.send(now, address(index + 1), packet);
            }
        }
        Ok(())
    }
}
