//! What a player or a bot asks of a character for one step.

use glam::DVec2;

/// One step's input. Keys are given as held: the character remembers which were down a step ago.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// Which way to go, as a world (x, z) of length up to 1. [`Character::to_world`](super::Character::to_world) gives
    /// it for a way along the deck.
    pub movement: DVec2,
    /// The bearing to face. With none, it turns toward its movement.
    pub facing_rad: Option<f64>,
    /// Runs, or in the water dives.
    pub run: bool,
    /// Jumps, lets go of a ladder or a station, or hauls out of the water onto something low.
    pub jump: bool,
    /// Takes or leaves a station or a ladder.
    pub interact: bool,
    /// Moves a station's setting: x to the right and y forward, each from −1 to 1.
    pub work: DVec2,
    /// A game's own keys, for its [modes](super::MovementMode).
    pub buttons: u32,
}

impl Command {
    /// Walks along a world (x, z).
    pub fn walk(movement: DVec2) -> Self {
        Self { movement, ..Self::default() }
    }

    /// The same, running or not.
    #[must_use]
    pub fn with_run(self, run: bool) -> Self {
        Self { run, ..self }
    }

    /// The same, with the jump key down or up.
    #[must_use]
    pub fn with_jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// The same, with the interact key down or up.
    #[must_use]
    pub fn with_interact(self, interact: bool) -> Self {
        Self { interact, ..self }
    }

    /// The same, working a station.
    #[must_use]
    pub fn with_work(self, work: DVec2) -> Self {
        Self { work, ..self }
    }

    /// The same, facing a bearing.
    #[must_use]
    pub fn facing(self, bearing_rad: f64) -> Self {
        Self { facing_rad: Some(bearing_rad), ..self }
    }

    /// The same, with a game's own keys down.
    #[must_use]
    pub fn with_buttons(self, buttons: u32) -> Self {
        Self { buttons, ..self }
    }

    /// What a step makes of it. Anything too long is shortened, and anything not finite counts as no input.
    #[must_use]
    pub fn clamped(self) -> Self {
        let finite = |it: DVec2| if it.is_finite() { it } else { DVec2::ZERO };
        let movement = finite(self.movement);
        Self {
            movement: (movement / movement.abs().max_element().max(1.0)).clamp_length_max(1.0),
            facing_rad: self.facing_rad.filter(|it| it.is_finite()),
            work: finite(self.work).clamp(DVec2::NEG_ONE, DVec2::ONE),
            ..self
        }
    }
}
