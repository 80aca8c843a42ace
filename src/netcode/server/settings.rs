//! A world server's settings.

use crate::Result;
use crate::error::check;

/// Who may join a [`WorldServer`](super::WorldServer), and how much they are sent.
#[derive(Clone)]
#[non_exhaustive]
pub struct WorldServerSettings {
    /// How many clients may be connected at once: 32 by default, and up to 256.
    #[doc(alias = "max players")]
    pub capacity: usize,
    /// The password that clients must give. None is asked for if it is empty, as it is by default.
    pub password: String,
    /// The bandwidth to each client, with its headers: 9,500 by default, and at least 3,000. A world that is being
    /// loaded, or a large thing that is added to it, is sent as fast as it will go.
    pub bytes_per_s: usize,
    /// How often each client is sent a snapshot: 15 by default, and from 5 to 60. It is rounded to whole ticks.
    pub snapshots_per_s: f64,
    /// A simulation fixes QUIC's random choices with this.
    pub(in crate::netcode) seed: Option<u64>,
}

impl WorldServerSettings {
    pub(super) fn check(&self) -> Result<()> {
        check("a server's capacity", self.capacity as f64, 1.0..=256.0)?;
        check("a client's bytes a second", self.bytes_per_s as f64, 3000.0..=1e9)?;
        check("the snapshots a second", self.snapshots_per_s, 5.0..=60.0)
    }
}

impl Default for WorldServerSettings {
    fn default() -> Self {
        Self { capacity: 32, password: String::new(), bytes_per_s: 9500, snapshots_per_s: 15.0, seed: None }
    }
}

/// Leaves out the password.
impl std::fmt::Debug for WorldServerSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldServerSettings").field("capacity", &self.capacity).finish_non_exhaustive()
    }
}
