//! Floating: a body's pose and velocity go in, and a force and a torque come out. No physics engine is involved, so a
//! game can keep its own.

mod body;
mod contact;
mod floater;
mod hydrostatics;
mod prepared;
mod probes;
mod shape;
mod solve;
mod unseen;

pub use body::{BodyState, MassProperties, TimeStep, Wrench};
pub use floater::{Floater, ProbeReading};
pub use hydrostatics::Hydrostatics;
pub use prepared::{Hull, NaturalPeriods};
pub use probes::Probe;
#[cfg(feature = "import")]
pub(crate) use shape::{Shape, area_vector, box_around};
