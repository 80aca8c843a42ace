//! A kinematic character controller for moving decks. One step is a pure function:
//! (character, command, surroundings) → character.
//!
//! The controller uses based movement. The body that a character stands on is its movement base, and the character
//! stores its position, velocity and facing in that base's frame. The deck stands still in that frame, so a sailor
//! cannot drift however the ship moves.
//!
//! Start at [`Controller::step`], which lists the stages of a step. Each stage is a method of [`Stride`], the context
//! of one step, and the files divide them by subject:
//!
//! | Subject | Files |
//! |---|---|
//! | Inputs and state | `command`, `settings`, `state`, `surroundings`, `base` |
//! | Movement modes | `walking`, `falling`, `swimming`, `climbing`, `interaction` |
//! | Following the base | `frame`, `based_movement` |
//! | Collision | `collision`, `facet`, `floor`, `groove`, `move_and_slide`, `unstuck` |
//! | Drawing | `animation`, `lean`, `spring_arm` |

mod animation;
mod base;
mod based_movement;
mod climbing;
mod collision;
mod command;
mod controller;
mod facet;
mod falling;
mod floor;
mod frame;
mod groove;
mod interaction;
mod lean;
mod math;
mod move_and_slide;
#[cfg(feature = "netcode")]
mod numbers;
mod settings;
mod spring_arm;
mod state;
mod stride;
mod surroundings;
mod swimming;
mod unstuck;
mod walking;
mod water;

pub use animation::Animation;
pub use base::{Base, SolidHit};
#[cfg(feature = "game")]
pub(crate) use collision::CollisionCache as Nearby;
pub use command::Command;
pub use controller::{Controller, MovementMode};
#[cfg(feature = "game")]
pub(crate) use frame::MovementFrame;
pub use interaction::Handhold;
#[cfg(feature = "combat")]
pub(crate) use math::horizontal;
#[cfg(feature = "game")]
pub(crate) use math::{horizontal as level, wrap_angle as wrapped};
pub use settings::CharacterSettings;
pub use spring_arm::SpringArm;
#[cfg(feature = "net")]
pub(crate) use state::StepMemory;
pub use state::{Character, Motion};
pub use stride::Stride;
pub use surroundings::Surroundings;
pub(crate) use water::WaterAt;
