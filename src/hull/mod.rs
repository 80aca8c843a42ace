//! Buoyancy and ship dynamics: a body's pose and velocity go in, and a force and a torque come out.
//!
//! No physics engine is involved, so a game can keep its own. There are two models:
//!
//! - A [`Floater`] samples the water at a few probes. It is the cheap model, for debris and buoys.
//! - A [`Ship`] integrates the water's pressure over a [`Hull`], and adds the other terms in [`forces`].
//!
//! Both solve for their force implicitly, so that a body of any density is stable at any tick rate.

mod axes;
mod berth;
mod body;
mod deck;
mod disturbance;
mod drag;
mod enclosure;
mod equation;
mod floater;
mod forces;
mod geometry;
mod hydro_mesh;
mod hydrostatics;
mod lines;
#[cfg(feature = "world")]
pub(crate) mod numbers;
mod prepared;
mod probes;
mod rope;
mod shape;
mod ship;
mod spatial_algebra;
mod stations;
mod stored;
mod symmetry;
mod weak_cache;
mod wrench;

pub use axes::{Axes, Spatial};
pub use berth::Berth;
pub use body::{BodyId, BodyState, MassProperties, TimeStep};
pub use deck::{Deck, Ladder};
#[cfg(feature = "combat")]
pub(crate) use drag::AIR_DENSITY_KG_M3;
#[cfg(feature = "world")]
pub(crate) use floater::{DragAreas, FloaterState, HullInterior};
pub use floater::{Floater, ProbeReading};
#[cfg(all(feature = "render", feature = "import"))]
pub(crate) use forces::steering_sense;
pub use forces::{Anchor, Cargo, Damping, Displacement, Drive, Fin, Handling, Propeller, Rig, Sail, Slam, Tank};
#[cfg(feature = "world")]
pub(crate) use forces::{GroundHeight, seabed_height_m};
#[cfg(any(feature = "import", feature = "world"))]
pub(crate) use geometry::area_vector;
pub(crate) use geometry::{box_around, checked_triangles, height_above};
pub use hydrostatics::Hydrostatics;
#[cfg(any(feature = "import", feature = "world"))]
pub(crate) use prepared::LoadingCondition;
#[cfg(feature = "import")]
pub(crate) use prepared::PanelCoefficients;
pub use prepared::{Hull, NaturalPeriods};
pub use probes::Probe;
pub use rope::Rope;
#[cfg(any(feature = "import", feature = "world"))]
pub(crate) use shape::Shape;
#[cfg(feature = "net")]
pub(crate) use ship::FloodSurface;
pub use ship::{
    Autopilot, Compartment, Controls, Fitting, FittingKind, FittingName, Flood, Force, ForceKind, Hole, HoleId, Order,
    Ship, ShipSettings, Winch,
};
#[cfg(feature = "world")]
pub(crate) use ship::{ShipLayout, ShipState};
#[cfg(feature = "netcode")]
pub(crate) use spatial_algebra::Twist;
pub use stations::{Station, StationKind};
pub use wrench::Wrench;
