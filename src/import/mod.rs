//! A model file becomes a [`Hull`]: reading, repair, remeshing, loading, and the panel solve.
//!
//! ```no_run
//! use deepswell::import::{HullSettings, Loading, Model};
//!
//! let prepared = Model::load("ship.glb")?.prepare(&HullSettings::new(Loading::Waterline(1.2)))?;
//! println!("{} kg, {:?}", prepared.hull.mass().mass_kg, prepared.hull.natural_periods());
//! # Ok::<(), deepswell::Error>(())
//! ```

mod loading;
mod model;
mod radiation;
mod read;
mod remesh;
mod settings;
mod survey;

use glam::DVec3;

pub use model::Model;
pub use settings::{Axis, HullSettings, Loading};

use crate::{Hull, Result};

/// A hull, and what was done to get it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prepared {
    /// The hull.
    pub hull: Hull,
    /// Where its origin is, in the model's own axes after scaling.
    pub centre_of_mass_m: DVec3,
    /// What was wrong with the model, and what was done about it.
    pub repairs: Vec<String>,
    /// The settings that were not given, and what was chosen for them.
    pub assumptions: Vec<String>,
    /// Signs that a setting is wrong.
    pub warnings: Vec<String>,
}

impl Model {
    /// Makes a closed hull from the model, floats it, and finds its natural periods. This takes about a second.
    ///
    /// # Errors
    /// If a setting is out of range, the model encloses no volume, or the hull cannot float as asked.
    pub fn prepare(&self, settings: &HullSettings) -> Result<Prepared> {
        settings.check()?;
        let triangles = self.in_hull_axes(settings)?;
        let mut repairs = survey::faults(&triangles);
        let shape = remesh::closed_shape(&triangles, settings.panels as usize, &mut repairs)?;
        let mut prepared = loading::float(shape, settings)?;
        prepared.repairs = repairs;
        prepared.hull.periods = radiation::natural_periods(&prepared.hull, settings);
        Ok(prepared)
    }
}
