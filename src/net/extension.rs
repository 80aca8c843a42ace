//! What another game adds to ours.

use glam::{DQuat, DVec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::game::PlayerId;
use crate::{BodyId, BodyState, Character, Command, Controller, Surroundings};

/// Plain data that can be sent. Check what a client sends: its floats may be NaN.
pub trait Wire: Serialize + DeserializeOwned + Clone + PartialEq + Send + 'static {}

impl<T: Serialize + DeserializeOwned + Clone + PartialEq + Send + 'static> Wire for T {}

/// A game's own orders, predicted state, messages and things. `()` adds none.
pub trait Extension: 'static {
    /// A server refuses clients that give another. Change it whenever the types change.
    const NAME: &'static str;
    /// Sent with each tick's input, in up to 64 bytes.
    type Command: Wire + Default;
    /// One for each player, in up to 200 bytes. It is predicted, restored and replayed with their character.
    type State: Wire + Default;
    /// Sent reliably either way, in up to 4 kB.
    type Message: Wire;
    /// What a [`Thing`] holds, in up to 200 bytes.
    type Thing: Wire;

    /// One tick of a player, on the server and on their client, after their abilities and before their character's
    /// step. It must go by its arguments alone.
    fn step(_state: &mut Self::State, _command: &Self::Command, _mover: &mut Mover) {}

    /// Adds its own [modes](crate::MovementMode) to the players' controller.
    fn controller(usual: Controller) -> Controller {
        usual
    }
}

impl Extension for () {
    const NAME: &'static str = "deepswell";
    type Command = ();
    type State = ();
    type Message = ();
    type Thing = ();
}

/// What [`Extension::step`] may read and change.
#[non_exhaustive]
pub struct Mover<'a> {
    /// Before its step.
    pub character: &'a mut Character,
    /// What that step will be given.
    pub command: &'a mut Command,
    /// The world as the player saw it.
    pub around: &'a dyn Surroundings,
    /// Whether the player is dead.
    pub is_dead: bool,
}

impl std::fmt::Debug for Mover<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mover").field("character", &self.character).finish_non_exhaustive()
    }
}

/// The frame that a [`Thing`] lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Carrier {
    /// The world's.
    World,
    /// That of a ship, of flotsam, or of the land.
    Body(BodyId),
    /// That of a player's character, which carries it.
    Player(PlayerId),
}

/// Something of a game's own that the server replicates. Clients see its place interpolated, in its carrier's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thing<T> {
    /// The game's data.
    pub value: T,
    /// The only player whose messages to it are heard.
    pub owner: Option<PlayerId>,
    /// Its base.
    pub carrier: Carrier,
    /// In that frame.
    pub position_m: DVec3,
    /// In that frame.
    pub rotation: DQuat,
}

impl<T> Thing<T> {
    /// With no owner.
    pub fn new(value: T, carrier: Carrier, position_m: DVec3) -> Self {
        Self { value, owner: None, carrier, position_m, rotation: DQuat::IDENTITY }
    }

    /// Where it is in the world, given where bodies and players are.
    pub(super) fn place(
        &self,
        body: impl FnOnce(BodyId) -> Option<BodyState>,
        player: impl FnOnce(PlayerId) -> Option<BodyState>,
    ) -> Option<BodyState> {
        let frame = match self.carrier {
            Carrier::World => BodyState::default(),
            Carrier::Body(id) => body(id)?,
            Carrier::Player(id) => player(id)?,
        };
        Some(BodyState::at(frame.to_world(self.position_m)).with_rotation(frame.world_from_body * self.rotation))
    }
}
