//! The ways in which another game extends the netcode: its own input, predicted state, messages and replicated objects.

use glam::{DQuat, DVec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::game::PlayerId;
use crate::{BodyId, BodyState, Character, Command, Controller, Surroundings};

/// Plain data that can be sent. Check what a client sends: its floats may be NaN.
pub trait Wire: Serialize + DeserializeOwned + Clone + PartialEq + Send + 'static {}

impl<T: Serialize + DeserializeOwned + Clone + PartialEq + Send + 'static> Wire for T {}

/// A game's own input, predicted state, messages and replicated objects. `()` adds none.
pub trait Extension: 'static {
    /// The game's name and version. A server refuses clients that give another, so change it whenever the types change.
    const NAME: &'static str;
    /// The game's own input, which is sent with each tick's. It may take up to 64 bytes.
    type Command: Wire + Default;
    /// Each player's own state, of up to 200 bytes. It is predicted, restored and replayed with their character.
    type State: Wire + Default;
    /// A reliable message in either direction, of up to 4 kB.
    type Message: Wire;
    /// The value that a [`Thing`] holds, of up to 200 bytes.
    type Thing: Wire;

    /// Runs one tick of a player, after their abilities and before their character's step.
    ///
    /// It runs on the server and on that player's client, and again in each replay after a correction. So it must
    /// depend on its arguments alone.
    fn step(_state: &mut Self::State, _command: &Self::Command, _mover: &mut Mover) {}

    /// Adds the game's own [movement modes](crate::MovementMode) to the players' controller.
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

/// The context of [`Extension::step`]: what it may read and change.
#[non_exhaustive]
pub struct Mover<'a> {
    /// The player's character, before its step.
    pub character: &'a mut Character,
    /// The command that the step will be given.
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

/// What a [`Thing`] is attached to, and so the frame that its pose is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "parent", alias = "attachment")]
pub enum Carrier {
    /// Nothing, so its pose is in the world.
    World,
    /// A ship, a floating body or the land.
    Body(BodyId),
    /// A player's character.
    Player(PlayerId),
}

/// A replicated object of a game's own. Clients see its pose interpolated in its carrier's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "replicated actor", alias = "entity", alias = "network object")]
pub struct Thing<T> {
    /// The game's data.
    pub value: T,
    /// The only player whose messages to it are accepted.
    pub owner: Option<PlayerId>,
    /// What it is attached to.
    pub carrier: Carrier,
    /// Its position in the carrier's frame.
    pub position_m: DVec3,
    /// Its rotation in the carrier's frame.
    pub rotation: DQuat,
}

impl<T> Thing<T> {
    /// Creates a thing with no owner and no rotation.
    pub fn new(value: T, carrier: Carrier, position_m: DVec3) -> Self {
        Self { value, owner: None, carrier, position_m, rotation: DQuat::IDENTITY }
    }

    /// Its pose in the world, given those of bodies and players.
    pub(super) fn world_pose(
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
