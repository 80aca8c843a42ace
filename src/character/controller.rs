//! The character controller: spawns a character, and runs the stages of one step in order.

use std::sync::Arc;

use glam::DVec3;

use super::frame::MovementFrame;
use super::{Base, Character, CharacterSettings, Command, Handhold, Motion, Stride, Surroundings, interaction};
use crate::error::check;
use crate::{BodyId, Error, ErrorKind, Result};

/// A custom movement mode that a game adds, such as a dash, a glide or a swing on a rope.
///
/// A mode must keep all of its state in the [`Character`], so that a step can be replayed.
#[doc(alias = "custom movement mode", alias = "PhysCustom")]
pub trait MovementMode: Send + Sync {
    /// Whether this mode takes over from this step on. The controller asks only while no custom mode is running.
    fn begins(&self, character: &Character, command: &Command) -> bool;

    /// Moves the character for one step, and returns whether the mode goes on.
    ///
    /// When the mode ends, the character lands, falls or swims, according to where it is.
    fn step(&self, stride: &mut Stride) -> bool;
}

/// A kinematic character controller with based movement.
///
/// A controller holds settings and no state, so one controller can step any number of characters.
///
/// ```
/// use deepswell::{Base, BodyId, BodyState, Command, Controller, Deck, glam::{DVec2, DVec3}};
///
/// let deck = Deck::new([[DVec3::new(-9.0, 0.0, -9.0), DVec3::new(-9.0, 0.0, 9.0), DVec3::new(9.0, 0.0, 0.0)]])?;
/// let (id, controller) = (BodyId::new(1), Controller::default());
/// let ship = |time_s: f64| [Base::ship(id, BodyState::at(DVec3::X * 10.0 * time_s), &deck)];
/// let mut sailor = controller.spawn(&ship(0.0), Some(id), DVec3::ZERO)?;
/// for tick in 1..=60 {
///     sailor = controller.step(&sailor, &Command::walk(DVec2::ZERO), &ship(tick as f64 / 60.0), 1.0 / 60.0)?;
/// }
/// assert_eq!(sailor.position_m, DVec3::ZERO);
/// assert_eq!(sailor.world_position_m(), DVec3::X * 10.0);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Default)]
#[doc(alias = "CharacterController", alias = "CharacterMovementComponent", alias = "based movement")]
pub struct Controller {
    settings: CharacterSettings,
    custom_modes: Vec<Arc<dyn MovementMode>>,
}

impl Controller {
    /// Makes a controller for characters with these settings.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfRange`] if a setting is out of range, and [`ErrorKind::Invalid`] if the character is too short
    /// for its radius and step height.
    pub fn new(settings: CharacterSettings) -> Result<Self> {
        settings.check()?;
        Ok(Self { settings, custom_modes: Vec::new() })
    }

    /// Adds a custom movement mode. The first mode is [`Motion::Custom`] 0, and only the first 256 are used.
    #[must_use]
    pub fn with_mode(mut self, mode: impl MovementMode + 'static) -> Self {
        self.custom_modes.push(Arc::new(mode));
        self
    }

    /// The settings that the controller was made from.
    pub fn settings(&self) -> &CharacterSettings {
        &self.settings
    }

    /// Makes a character with its feet at a point of a base, or at a point of the world if `base` is `None`.
    ///
    /// A character that would be inside a solid is moved to the nearest clear place.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfRange`] if the point is NaN or outside the world, and [`ErrorKind::UnknownId`] if the base is
    /// not in the surroundings.
    pub fn spawn(&self, surroundings: &dyn Surroundings, base: Option<BodyId>, position_m: DVec3) -> Result<Character> {
        /// Placing a character takes no time, so nothing reads the length of this step.
        const UNUSED_STEP_S: f64 = 1.0;

        let base = base.map(|id| find_base(surroundings, id)).transpose()?;
        let frame = base.as_ref().map_or_else(MovementFrame::default, MovementFrame::of_body);
        let mut character = Character::at(frame, position_m);
        character.check()?;
        if let Some(base) = base {
            // The position was given on the body's own axes, but a crate may be lying on another of its sides.
            character.change_frame(MovementFrame::landing_on(&base));
        }
        let mut stride = Stride::new(&self.settings, character, Command::default(), surroundings, UNUSED_STEP_S);
        stride.teleport_to_clear_place();
        stride.snap_to_floor();
        Ok(stride.character)
    }

    /// Returns the character as it is `seconds` later.
    ///
    /// The surroundings must be as they will be at the end of the step, so move the ships first. The command is
    /// [clamped](Command::clamped) before it is used.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfRange`] if the step is not from 0.1 ms to 0.1 s, or if the character holds a NaN.
    #[doc(alias = "PerformMovement")]
    pub fn step(
        &self,
        character: &Character,
        command: &Command,
        surroundings: &dyn Surroundings,
        seconds: f64,
    ) -> Result<Character> {
        check("a character's time step (s)", seconds, 1e-4..=0.1)?;
        character.check()?;
        let mut stride = Stride::new(&self.settings, *character, command.clamped(), surroundings, seconds);
        stride.update_based_movement();
        stride.handle_interaction();
        self.begin_custom_mode(&mut stride);
        match stride.character.motion {
            Motion::Walking => stride.walk(),
            Motion::Sliding => stride.slide(),
            Motion::Falling => stride.fall(),
            Motion::Swimming => stride.swim(),
            Motion::Climbing(ladder) => stride.climb(ladder),
            Motion::Working(station) => stride.work_station(station),
            Motion::Custom(index) => stride.run_custom_mode(self.custom_mode(index)),
        }
        stride.swim_if_out_of_depth();
        stride.teleport_if_stuck();
        stride.update_lean(character);
        stride.finish(character);
        Ok(stride.character)
    }

    /// The station or ladder that [`Command::interact`] would take now, for a prompt on the screen.
    pub fn within_reach(&self, character: &Character, surroundings: &dyn Surroundings) -> Option<Handhold> {
        interaction::nearest_handhold(character, surroundings, &self.settings)
    }

    fn custom_mode(&self, index: u8) -> Option<&dyn MovementMode> {
        self.custom_modes.get(usize::from(index)).map(Arc::as_ref)
    }

    /// Switches to the first custom mode that wants to begin, unless one is running already.
    fn begin_custom_mode(&self, stride: &mut Stride) {
        if matches!(stride.character.motion, Motion::Custom(_)) {
            return;
        }
        for (index, mode) in (0..=u8::MAX).zip(&self.custom_modes) {
            if mode.begins(&stride.character, &stride.command) {
                stride.set_motion(Motion::Custom(index));
                return;
            }
        }
    }
}

fn find_base(surroundings: &dyn Surroundings, id: BodyId) -> Result<Base<'_>> {
    let base = surroundings.base(id).filter(Base::is_valid);
    base.ok_or_else(|| Error::new(ErrorKind::UnknownId, "that base is not there; it may have been removed"))
}

impl std::fmt::Debug for Controller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Controller").field("settings", &self.settings).field("modes", &self.custom_modes.len()).finish()
    }
}
