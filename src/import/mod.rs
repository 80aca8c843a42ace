//! Reads models, ship files, heightmaps and buoy records, and turns a model into a [`Hull`](crate::Hull).
//!
//! ```no_run
//! use deepswell::import::{HullSettings, Loading, Model};
//!
//! let prepared = Model::load("ship.glb")?.prepare(&HullSettings::new(Loading::Waterline(1.2)))?;
//! println!("{} kg, {:?}", prepared.hull.mass().mass_kg, prepared.hull.natural_periods());
//! # Ok::<(), deepswell::Error>(())
//! ```
//!
//! [`Model::prepare`] voxelises the model, traces a watertight surface by dual contouring, simplifies that surface with
//! quadric error metrics, and finds its added mass and radiation damping by a boundary element method.
//!
//! Each `load` function reads from the disk. Its `load_from` twin reads from a [`FileSource`], which can hold bytes in
//! memory for a program that has no file system.

mod axes;
mod buoy;
mod defects;
mod file_source;
mod fingerprint;
mod loading;
mod maps;
mod nodes;
mod prepare;
mod radiation;
mod read;
mod remesh;
mod settings;
mod ship_file;
mod stored_hull;
mod warnings;

pub use axes::FoundAxes;
pub use buoy::BuoyRecord;
pub use file_source::FileSource;
#[cfg(feature = "render")]
pub(crate) use file_source::Location;
pub use prepare::{Prepared, Step};
pub use settings::{Axis, HullSettings, Loading};
pub use ship_file::{BuiltInShip, Look, ShipFile, ShipFileWriter};

pub use crate::model::Model;
