//! The forces on a ship, one term to a file.
//!
//! Each term is a function that reads the tick's [`ForceContext`] and adds to its [equation of
//! motion](super::equation). All of them work in the hull's own axes, about its centre of mass. A term that must
//! remember something between ticks is handed that part of the ship's state.
//!
//! To add a force, write a file here and call it from the list in `ship/tick.rs`. A fitting also has its settings in
//! its file, and a list in [`ShipSettings`](crate::ShipSettings).

// What the terms share.
mod clipping;
mod context;
mod foil;
mod slices;
mod wetted_surface;

// The water and the air on the bare hull.
pub(super) mod drift_damping;
pub(super) mod dynamic_lift;
pub(super) mod friction;
pub(super) mod pressure;
pub(super) mod radiation;
pub(super) mod roll_damping;
pub(super) mod side_force;
pub(super) mod slamming;
mod transom;
pub(super) mod wave_making;
pub(super) mod windage;

// Fittings and loads.
mod anchor;
mod fin;
pub(super) mod flood_water;
pub(super) mod payload;
mod propeller;
mod sail;

// A game's departures from physics.
mod governor;
mod handling;
pub(super) mod tilt_limits;

pub use anchor::Anchor;
pub(crate) use anchor::GroundHeight;
pub(super) use context::ForceContext;
#[cfg(feature = "world")]
pub(crate) use context::seabed_height_m;
pub use fin::Fin;
#[cfg(all(feature = "render", feature = "import"))]
pub(crate) use fin::steering_sense;
pub(super) use governor::Governor;
pub use handling::{Damping, Handling};
pub use payload::{Cargo, Tank};
pub use pressure::Displacement;
pub(super) use propeller::Slipstream;
pub use propeller::{Drive, Propeller};
pub use sail::{Rig, Sail};
pub use slamming::Slam;
pub(super) use slices::Slices;
pub(super) use transom::Transom;
pub(super) use wetted_surface::{WettedSurface, WettingHistory};
