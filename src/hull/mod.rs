//! Floating: a body's pose and velocity go in, and a force and a torque come out. No physics engine is involved, so a
//! game can keep its own.

mod body;
mod contact;
mod floater;
mod probes;
mod solve;
mod unseen;

pub use body::{BodyState, MassProperties, TimeStep, Wrench};
pub use floater::{Floater, ProbeReading};
pub use probes::Probe;
