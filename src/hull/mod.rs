//! Floating: a body's pose and velocity go in, and a force and a torque come out. No physics engine is involved, so a
//! game can keep its own.

mod axes;
mod berth;
mod body;
mod creep;
mod cuboid;
mod equation;
mod floater;
mod hydrostatics;
mod prepared;
mod probes;
mod shape;
mod ship;
mod situation;
mod skin;
mod solve;
mod stored;
mod unseen;

pub use axes::{Axes, Spatial};
pub use berth::Berth;
pub use body::{BodyId, BodyState, MassProperties, TimeStep, Wrench};
#[cfg(feature = "world")]
pub(crate) use floater::{DragAreas, Inboard};
pub use floater::{Floater, ProbeReading};
pub use hydrostatics::Hydrostatics;
#[cfg(feature = "import")]
pub(crate) use prepared::{Afloat, Share};
pub use prepared::{Hull, NaturalPeriods};
pub use probes::Probe;
#[cfg(any(feature = "import", feature = "world"))]
pub(crate) use shape::{Shape, area_vector};
pub(crate) use shape::{box_around, checked_triangles, height_above};
#[cfg(feature = "net")]
pub(crate) use ship::FloodSurface;
#[cfg(feature = "world")]
pub(crate) use ship::GroundHeight;
pub use ship::{
    Anchor, Compartment, Controls, Damping, Deck, Fin, Flood, Force, ForceKind, Handling, Hole, HoleId, Ladder,
    Propeller, Rig, Rope, Sail, Ship, ShipSettings, Station, StationKind,
};
#[cfg(feature = "combat")]
pub(crate) use situation::AIR_DENSITY_KG_M3;
pub use skin::{Displacement, Slam};
