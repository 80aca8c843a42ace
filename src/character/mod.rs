//! One character's step on a moving base: (state, command, surroundings) → state.
//!
//! A character on a ship keeps its place in the ship's frame, where the deck stands still, so it cannot drift.

mod animation;
mod base;
mod climbing;
mod command;
mod footing;
mod frame;
mod groove;
mod inboard;
mod nearby;
mod rescue;
mod settings;
mod spring_arm;
mod state;
mod stations;
mod stride;
mod swimming;
mod travel;

use std::sync::Arc;

use glam::DVec3;

pub use animation::Animation;
pub use base::{Base, SolidHit, Surroundings};
pub use command::Command;
pub(crate) use inboard::WaterAt;
#[cfg(feature = "game")]
pub(crate) use nearby::Nearby;
pub use settings::CharacterSettings;
pub use spring_arm::SpringArm;
#[cfg(feature = "net")]
pub(crate) use state::Memory;
pub use state::{Character, Motion};
pub use stations::Handhold;
pub use stride::Stride;
#[cfg(feature = "combat")]
pub(crate) use stride::level;
#[cfg(feature = "game")]
pub(crate) use {frame::Frame, state::wrapped};

use crate::error::check;
use crate::{BodyId, Error, Result};

/// A way of moving that a game adds: a dash, a glide, a rope. All that it remembers must be in the [`Character`].
pub trait MovementMode: Send + Sync {
    /// Whether to take over from this step on. It is asked while no added mode is running.
    fn begins(&self, character: &Character, command: &Command) -> bool;

    /// Moves the character for one step, and says whether to go on. If not, it falls, lands or swims as it must.
    fn step(&self, stride: &mut Stride) -> bool;
}

/// Steps characters of one build. It holds no state, so one can serve any number of them.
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
pub struct Controller {
    settings: CharacterSettings,
    modes: Vec<Arc<dyn MovementMode>>,
}

impl Controller {
    /// For characters of this build.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: CharacterSettings) -> Result<Self> {
        settings.check().map(|()| Self { settings, modes: Vec::new() })
    }

    /// The same with one more way of moving. The first is [`Motion::Custom`] 0, and only the first 256 are used.
    #[must_use]
    pub fn with_mode(mut self, mode: impl MovementMode + 'static) -> Self {
        self.modes.push(Arc::new(mode));
        self
    }

    /// What it was made from.
    pub fn settings(&self) -> &CharacterSettings {
        &self.settings
    }

    /// A character with its feet at this point of a base, or of the world. One that would be inside something is moved
    /// to the nearest clear place.
    ///
    /// # Errors
    /// If the point is NaN or out of range, or the base is not in the surroundings.
    pub fn spawn(&self, around: &dyn Surroundings, base: Option<BodyId>, position_m: DVec3) -> Result<Character> {
        let missing = || Error::Invalid("that base is not there; it may have been removed".to_owned());
        let base = base.map(|id| around.base(id).filter(Base::is_sound).ok_or_else(missing)).transpose()?;
        let mut character =
            Character::at(base.map_or_else(frame::Frame::default, |it| frame::Frame::of(&it, 0)), position_m);
        character.check()?;
        if let Some(base) = base {
            character.change_frame(frame::Frame::landing_on(&base));
        }
        let mut stride = Stride::new(&self.settings, character, Command::default(), around, 1.0);
        stride.find_room();
        stride.settle();
        Ok(stride.character)
    }

    /// The character `seconds` later. The surroundings are as they will be by then. A command is
    /// [clamped](Command::clamped) first.
    ///
    /// # Errors
    /// If the step is not from 0.1 ms to 0.1 s, or the character has been given a NaN.
    pub fn step(
        &self,
        character: &Character,
        command: &Command,
        around: &dyn Surroundings,
        seconds: f64,
    ) -> Result<Character> {
        check("a character's time step (s)", seconds, 1e-4..=0.1)?;
        character.check()?;
        let mut stride = Stride::new(&self.settings, *character, command.clamped(), around, seconds);
        stride.follow_the_base();
        stride.take_hold_or_let_go();
        self.offer_added_modes(&mut stride);
        match stride.character.motion {
            Motion::Walking => stride.walk(),
            Motion::Sliding => stride.slip(),
            Motion::Falling => stride.fall(),
            Motion::Swimming => stride.swim(),
            Motion::Climbing(ladder) => stride.climb(ladder),
            Motion::Working(station) => stride.work(station),
            Motion::Custom(mode) => stride.run_added(self.modes.get(usize::from(mode)).map(|it| &**it)),
        }
        stride.meet_the_water();
        stride.get_unstuck();
        stride.lean(character);
        stride.finish(character);
        Ok(stride.character)
    }

    /// What [`Command::interact`] would take hold of, for a hint on the screen.
    pub fn within_reach(&self, character: &Character, around: &dyn Surroundings) -> Option<Handhold> {
        stations::within_reach(character, around, &self.settings)
    }

    fn offer_added_modes(&self, stride: &mut Stride) {
        if !matches!(stride.character.motion, Motion::Custom(_))
            && let Some((index, _)) =
                (0..=u8::MAX).zip(&self.modes).find(|(_, mode)| mode.begins(&stride.character, &stride.command))
        {
            stride.enter(Motion::Custom(index));
        }
    }
}

impl std::fmt::Debug for Controller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Controller").field("settings", &self.settings).field("modes", &self.modes.len()).finish()
    }
}
