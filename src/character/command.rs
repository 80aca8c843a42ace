//! The input that a player or a bot gives a character for one step.

use glam::DVec2;

/// The movement input for one step.
///
/// Give each key as it is held. The character remembers which keys were down in the previous step, and so detects a
/// press by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "movement input", alias = "usercmd")]
pub struct Command {
    /// The direction to move in, as a world (x, z) with a length of up to 1.
    /// [`Character::to_world`](super::Character::to_world) converts a direction along the deck.
    pub movement: DVec2,
    /// The bearing to face. With `None`, the character turns toward its movement.
    pub facing_rad: Option<f64>,
    /// The run key. A swimmer dives while it is held.
    pub run: bool,
    /// The jump key. It also lets go of a ladder or a station, and hauls a swimmer out onto something low.
    pub jump: bool,
    /// The key that takes or leaves a station or a ladder.
    pub interact: bool,
    /// The input that moves a station's setting: x is to the right and y is forward, each from −1 to 1.
    pub work: DVec2,
    /// A bit for each of the game's own keys, for its [custom modes](super::MovementMode).
    pub buttons: u32,
}

impl Command {
    /// Makes a command that walks along a world (x, z).
    pub fn walk(movement: DVec2) -> Self {
        Self { movement, ..Self::default() }
    }

    /// Sets whether the run key is down.
    #[must_use]
    pub fn with_run(self, run: bool) -> Self {
        Self { run, ..self }
    }

    /// Sets whether the jump key is down.
    #[must_use]
    pub fn with_jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Sets whether the interact key is down.
    #[must_use]
    pub fn with_interact(self, interact: bool) -> Self {
        Self { interact, ..self }
    }

    /// Sets the input that moves a station's setting.
    #[must_use]
    pub fn with_work(self, work: DVec2) -> Self {
        Self { work, ..self }
    }

    /// Sets the bearing to face.
    #[must_use]
    pub fn facing(self, bearing_rad: f64) -> Self {
        Self { facing_rad: Some(bearing_rad), ..self }
    }

    /// Sets which of the game's own keys are down.
    #[must_use]
    pub fn with_buttons(self, buttons: u32) -> Self {
        Self { buttons, ..self }
    }

    /// Sanitises the command, as every step does. A vector that is too long is shortened, and a value that is not
    /// finite counts as no input.
    #[must_use]
    pub fn clamped(self) -> Self {
        let finite_or_zero = |input: DVec2| if input.is_finite() { input } else { DVec2::ZERO };
        let movement = finite_or_zero(self.movement);
        // The vector is scaled into the unit square first, because the length of a huge one would overflow.
        let movement = movement / movement.abs().max_element().max(1.0);
        Self {
            movement: movement.clamp_length_max(1.0),
            facing_rad: self.facing_rad.filter(|bearing_rad| bearing_rad.is_finite()),
            work: finite_or_zero(self.work).clamp(DVec2::NEG_ONE, DVec2::ONE),
            ..self
        }
    }
}
