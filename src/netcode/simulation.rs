//! A world server and its clients in one process, over a simulated link in virtual time.

use std::time::{Duration, Instant};

use super::transport::virtual_network::{self, SERVER_ADDRESS};
use super::{
    Conditions, GameState, Identity, JoinCode, Link, Peer, Traffic, WorldClient, WorldClientSettings, WorldServer,
    WorldServerSettings,
};
use crate::{Result, World};

/// A test harness that runs a real [`WorldServer`] and real clients, with their encryption, as fast as they will go.
///
/// It opens no socket, and on one machine the same seed plays the same game.
#[derive(Debug)]
#[non_exhaustive]
pub struct WorldSimulation<G: GameState = ()> {
    /// The server.
    pub server: WorldServer<G>,
    /// The clients, in the order in which they joined. Take one out to simulate a crash or a stall.
    pub clients: Vec<Option<WorldClient<G>>>,
    /// The simulated network between them.
    pub link: Link,
    /// The virtual time.
    pub now: Instant,
    /// Each client's traffic, with the packets' headers.
    pub traffic: Vec<Traffic>,
    code: JoinCode,
    seed: u64,
}

impl<G: GameState> WorldSimulation<G> {
    /// Creates a simulation with no client yet.
    ///
    /// # Errors
    /// As [`WorldServer::new`], or if a condition is out of range.
    pub fn new(
        world: World,
        state: G,
        settings: WorldServerSettings,
        conditions: Conditions,
        seed: u64,
    ) -> Result<Self> {
        let identity = Identity::generate()?;
        Ok(Self {
            link: Link::new(conditions, seed)?,
            server: WorldServer::new(world, state, &identity, WorldServerSettings { seed: Some(seed), ..settings })?,
            clients: Vec::new(),
            now: Instant::now(),
            traffic: Vec::new(),
            code: identity.join_code(SERVER_ADDRESS),
            seed,
        })
    }

    /// Starts a client, and returns its index.
    ///
    /// # Errors
    /// As [`WorldClient::new`].
    pub fn join(&mut self, settings: WorldClientSettings) -> Result<usize> {
        let index = self.clients.len();
        let settings = WorldClientSettings { seed: Some(self.seed.wrapping_add(1 + index as u64)), ..settings };
        self.clients.push(Some(WorldClient::new(self.now, SERVER_ADDRESS, &self.code, settings)?));
        self.traffic.push(Traffic::default());
        Ok(index)
    }

    /// Lets one tick's time pass. The server ticks, and then `frame` is called for each client with its index and the time.
    /// It should [update](WorldClient::update) the client, and tick it for as long as one is due.
    ///
    /// # Errors
    /// As [`WorldServer::tick`].
    pub fn step(&mut self, mut frame: impl FnMut(usize, &mut WorldClient<G>, Instant)) -> Result<()> {
        self.now += Duration::from_secs_f64(self.server.world().tick_s());
        for (from, packet) in virtual_network::deliver(&mut self.link, self.now, &mut self.clients) {
            self.server.handle_packet(self.now, from, &packet.bytes);
        }
        self.server.tick(self.now)?;
        virtual_network::send_from_server(&mut self.link, self.now, &mut self.server, &mut self.traffic);
        for (index, client) in self.clients.iter_mut().enumerate() {
            let Some(client) = client else { continue };
            frame(index, client, self.now);
            virtual_network::send_from_client(&mut self.link, self.now, index, client, &mut self.traffic[index]);
        }
        Ok(())
    }
}
