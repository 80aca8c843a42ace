//! A client's settings.

use std::sync::Arc;

use crate::Scene;
use crate::combat::CombatData;
use crate::net::Level;

/// A client's login details, and the local data that it plays with.
#[derive(Clone)]
#[non_exhaustive]
pub struct ClientSettings {
    /// The player's name. The first 24 characters are used.
    pub name: String,
    /// The server's password, if it asks for one.
    pub password: String,
    /// A token for the server's rules to look up, such as a matchmaker's ticket.
    pub ticket: String,
    /// The token that this player's seat belongs to. Store it, and join with it again to get the same team and score
    /// back. It is random by default, and each player needs their own.
    pub secret: [u8; 32],
    /// The source of any ship and land files that the match needs. The server describes the rest of its scene.
    pub scene: Scene,
    /// The combat data, which must be the same as the server's.
    pub data: Arc<CombatData>,
    /// A level that is loaded already. A client that uses it has no [game](super::Client::game) to draw.
    pub level: Option<Arc<Level>>,
    pub(in crate::net) seed: Option<u64>,
}

impl ClientSettings {
    /// Creates settings with the built-in ships and combat data, and a random secret.
    pub fn new(name: impl Into<String>) -> Self {
        let random = ring::rand::generate(&ring::rand::SystemRandom::new());
        let secret = random.map(|bytes| bytes.expose()).unwrap_or_default();
        Self {
            name: name.into(),
            password: String::new(),
            ticket: String::new(),
            secret,
            scene: Scene::default(),
            data: CombatData::built_in(),
            level: None,
            seed: None,
        }
    }
}

/// Leaves out the password, the ticket and the secret.
impl std::fmt::Debug for ClientSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ClientSettings").field("name", &self.name).finish_non_exhaustive()
    }
}
