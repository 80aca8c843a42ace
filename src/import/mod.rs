//! Reads other programs' files. Chiefly, a model becomes a [`Hull`]: repair, remeshing, loading, and the panel solve.
//!
//! ```no_run
//! use deepswell::import::{HullSettings, Loading, Model};
//!
//! let prepared = Model::load("ship.glb")?.prepare(&HullSettings::new(Loading::Waterline(1.2)))?;
//! println!("{} kg, {:?}", prepared.hull.mass().mass_kg, prepared.hull.natural_periods());
//! # Ok::<(), deepswell::Error>(())
//! ```

mod axes;
mod buoy;
mod loading;
mod maps;
mod nodes;
mod radiation;
mod read;
mod remesh;
mod settings;
mod ship_file;
mod source;
mod survey;

use std::path::Path;

use glam::DVec3;

pub use axes::FoundAxes;
pub use buoy::BuoyRecord;
pub use settings::{Axis, HullSettings, Loading};
#[doc(hidden)]
pub use ship_file::Draft;
pub use ship_file::{Look, ShipFile};

pub use crate::model::Model;
use crate::{Hull, Result, text};

/// A hull, and what was done to get it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prepared {
    /// The hull.
    pub hull: std::sync::Arc<Hull>,
    /// Where its origin is, in the model's own axes after scaling.
    pub centre_of_mass_m: DVec3,
    /// What was wrong with the model, and what was done about it.
    pub repairs: Vec<String>,
    /// The settings that were not given, and what was chosen for them.
    pub assumptions: Vec<String>,
    /// Signs that a setting is wrong.
    pub warnings: Vec<String>,
}

/// The steps of preparing a hull, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Looking for holes and doubled faces.
    Surveying,
    /// Making a closed hull.
    Remeshing,
    /// The panel solve.
    Solving,
}

impl Model {
    /// Makes a closed hull from the model, floats it, and solves for how it moves the water. This takes about a second.
    ///
    /// # Errors
    /// If a setting is out of range, the model encloses no volume, or the hull cannot float as asked.
    pub fn prepare(&self, settings: &HullSettings) -> Result<Prepared> {
        self.prepare_with_progress(settings, |_| {})
    }

    /// As [`prepare`](Self::prepare), calling `progress` as each step begins.
    ///
    /// # Errors
    /// The same.
    pub fn prepare_with_progress(&self, settings: &HullSettings, mut progress: impl FnMut(Step)) -> Result<Prepared> {
        settings.check()?;
        progress(Step::Surveying);
        let triangles = self.in_hull_axes(settings)?;
        let (mut repairs, mut assumptions) = (survey::faults(&triangles), Vec::new());
        progress(Step::Remeshing);
        let shape = remesh::closed_shape(&triangles, settings.panels as usize, &mut repairs)?;
        let afloat = loading::float(shape, settings, &mut assumptions)?;
        progress(Step::Solving);
        let (periods, shares) = radiation::solve(&afloat, settings);
        let model_m = triangles.iter().map(|corners_m| corners_m.map(|corner_m| corner_m - afloat.origin_m)).collect();
        let mut hull = Hull::new(afloat, periods, shares, self.fingerprint(settings));
        hull.model_m = Some(model_m);
        Ok(Prepared { repairs, assumptions, ..Prepared::of(hull, settings) })
    }
}

impl Hull {
    /// Reads a file that [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), or if it cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        text::read_bytes(path).and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| text::in_file(path, &error))
    }

    /// Writes it to a file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        text::write(path.as_ref(), &self.to_bytes())
    }
}

impl Prepared {
    fn of(hull: Hull, settings: &HullSettings) -> Self {
        Self {
            centre_of_mass_m: settings.hull_from_file().transpose() * hull.afloat.origin_m,
            repairs: Vec::new(),
            assumptions: Vec::new(),
            warnings: loading::warnings(&hull.hydrostatics(), hull.size_m()),
            hull: hull.into(),
        }
    }
}
