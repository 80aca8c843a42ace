//! What a fighter is given for one tick: its player's input, and the world to test its attacks against.

use glam::DVec3;

use super::Target;
use crate::{Command, Surroundings};

/// A player's input for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Input {
    /// The movement input for the player's character.
    pub command: Command,
    /// A bit for each [button](super::CombatData::button) that is down.
    pub buttons: u32,
    /// The direction in which to shoot from the eye, in the world. If it is zero, the character shoots straight ahead.
    pub aim: DVec3,
}

impl From<Command> for Input {
    fn from(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

impl Input {
    /// Adds these buttons to those that are down.
    #[must_use]
    pub fn holding(self, buttons: u32) -> Self {
        Self { buttons: self.buttons | buttons, ..self }
    }

    /// Sets the direction in which to shoot.
    #[must_use]
    pub fn aiming(self, aim: DVec3) -> Self {
        Self { aim, ..self }
    }
}

/// The context of one fighter's tick: its input, and the world as its player sees it.
///
/// For lag compensation, a server passes the solids and the targets as they were when the player gave the input.
#[derive(Clone, Copy)]
#[non_exhaustive]
#[doc(alias = "tick context")]
pub struct Turn<'a> {
    /// The player's input.
    pub input: Input,
    /// The solids and the water that stop a blade or a shot.
    pub around: &'a dyn Surroundings,
    /// Every living fighter that can be hit. The list may include the fighter itself.
    pub targets: &'a [Target],
    /// A tolerance that is added to the radius of each sweep and shot. The default is zero.
    pub leeway_m: f64,
}

impl<'a> Turn<'a> {
    /// Makes a tick's context, with no tolerance on hits.
    pub fn new(input: Input, around: &'a dyn Surroundings, targets: &'a [Target]) -> Self {
        Self { input, around, targets, leeway_m: 0.0 }
    }
}

impl std::fmt::Debug for Turn<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Turn").field("input", &self.input).finish_non_exhaustive()
    }
}
