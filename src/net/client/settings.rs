//! What a client joins with.

use std::sync::Arc;

use crate::Scene;
use crate::combat::CombatData;
use crate::net::Level;

/// Who a client is, and what it brings.
#[derive(Clone)]
#[non_exhaustive]
pub struct ClientSettings {
    /// The first 24 characters are used.
    pub name: String,
    /// If the server asks for one.
    pub password: String,
    /// For the server's rules to look up.
    pub ticket: String,
    /// The token that this player's seat belongs to. Store it, and join with it again to get the same team and score
    /// back. It is random by default, and each player needs their own.
    pub secret: [u8; 32],
    /// The server describes its scene. Only the files of this one's ships and land are used, where that needs any.
    pub scene: Scene,
    /// It must be the same as the server's.
    pub data: Arc<CombatData>,
    /// One that is loaded already. A client that uses it has no [game](super::Client::game) to draw.
    pub level: Option<Arc<Level>>,
    pub(in crate::net) seed: Option<u64>,
}

impl ClientSettings {
    /// With the built-in ships and data.
    pub fn new(name: impl Into<String>) -> Self {
        let secret = ring::rand::generate(&ring::rand::SystemRandom::new()).map(|it| it.expose()).unwrap_or_default();
        let (password, ticket, scene) = Default::default();
        Self {
            name: name.into(),
            password,
            ticket,
            secret,
            scene,
            data: CombatData::built_in(),
            level: None,
            seed: None,
        }
    }
}

/// It leaves out the password, the ticket and the secret.
impl std::fmt::Debug for ClientSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ClientSettings").field("name", &self.name).finish_non_exhaustive()
    }
}
