//! A server's settings.

use crate::Result;
use crate::error::check;
use crate::net::protocol::MAX_PLAYERS;

/// Who may join a server, and how it treats them.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerSettings {
    /// How many people may be connected at once: 32 by default. With the bots, there can be 256.
    #[doc(alias = "max players")]
    pub capacity: usize,
    /// The password that clients must give. None is asked for if it is empty, as it is by default.
    pub password: String,
    /// The bandwidth of each client's snapshots, with their headers: 15,500 by default, and at least 5,000.
    pub bytes_per_s: usize,
    /// Whether lag compensation is on, so that hits are judged as their shooter saw them. It is on by default.
    #[doc(alias = "lag compensation")]
    pub rewinds: bool,
    /// A simulation fixes QUIC's random choices with this.
    pub(in crate::net) seed: Option<u64>,
}

impl ServerSettings {
    pub(super) fn check(&self) -> Result<()> {
        check("a server's capacity", self.capacity as f64, 1.0..=MAX_PLAYERS as f64)?;
        check("a client's bytes a second", self.bytes_per_s as f64, 5000.0..=1e9)
    }
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self { capacity: 32, password: String::new(), bytes_per_s: 15_500, rewinds: true, seed: None }
    }
}

/// Leaves out the password.
impl std::fmt::Debug for ServerSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ServerSettings").field("capacity", &self.capacity).finish_non_exhaustive()
    }
}
