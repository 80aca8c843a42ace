//! Entity interpolation, by which the pirate game's clients draw everything but their own player.

mod clock;
mod rigid_body;

pub(super) use clock::InterpolationClock;
pub(super) use rigid_body::{interpolate_body, write_body};
