//! Network roles, and the net execution policies that say on which machines an ability starts and runs.

use serde::Deserialize;

/// The net execution policy of an ability: where it starts, and where it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[doc(alias = "NetExecutionPolicy")]
pub enum Policy {
    /// The owner's client starts the ability at once, and the server then does the same or corrects the client.
    #[default]
    LocalPredicted,
    /// The ability runs only on the owner's machine.
    LocalOnly,
    /// The server starts the ability, and it then runs on the owner's client too.
    ServerInitiated,
    /// The ability runs only on the server. No input can start it or cancel it.
    ServerOnly,
}

/// The net mode: the role that this machine has for the fighters of an arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "net mode", alias = "NetMode", alias = "network role")]
pub enum Machine {
    /// This machine is both the authority and the owner, as in a game with no network.
    Standalone,
    /// This machine is the authority, and the owners are elsewhere.
    Server,
    /// This machine is the owner, and predicts what the server will decide.
    Client,
}

impl Machine {
    /// Whether this machine decides hits, damage and deaths.
    #[doc(alias = "HasAuthority")]
    pub fn is_authority(self) -> bool {
        self != Self::Client
    }

    /// Whether an ability with this policy may be activated here.
    pub(super) fn can_activate(self, policy: Policy) -> bool {
        match policy {
            Policy::LocalPredicted => true,
            Policy::LocalOnly => self != Self::Server,
            Policy::ServerInitiated | Policy::ServerOnly => self.is_authority(),
        }
    }
}
