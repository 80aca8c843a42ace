//! The pipeline that turns a model into a hull.
//!
//! 1. [`defects`] lists what is wrong with the model's triangles.
//! 2. [`remesh`] replaces the triangles by one watertight surface of even panels.
//! 3. [`loading`] gives that surface a mass, and finds how it floats.
//! 4. [`radiation`] solves for its added mass, its radiation damping and its natural periods.

use std::sync::Arc;

use glam::DVec3;

use super::{HullSettings, Model, defects, loading, radiation, remesh, warnings};
use crate::error::check_position;
use crate::model::{Triangle, bounds};
use crate::{Hull, Result};

/// A hull that was made from a model, with a report of what was repaired and assumed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prepared {
    /// The hull.
    pub hull: Arc<Hull>,
    /// The hull's origin, in the model's own axes after scaling.
    pub centre_of_mass_m: DVec3,
    /// What was wrong with the model, and what was done about it.
    pub repairs: Vec<String>,
    /// The settings that were not given, and what was chosen for them.
    pub assumptions: Vec<String>,
    /// Signs that a setting is wrong, each with a remedy.
    pub warnings: Vec<String>,
}

/// The stages of preparing a hull, in order, as a progress callback receives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "progress", alias = "stage")]
pub enum Step {
    /// Looking for defects, such as holes and doubled faces.
    Surveying,
    /// Making a watertight mesh.
    Remeshing,
    /// Solving the radiation problem by the boundary element method.
    Solving,
}

impl Model {
    /// Makes a watertight hull from the model, floats it, and solves for its added mass and radiation damping. This
    /// takes about a second.
    ///
    /// # Errors
    /// - [`OutOfRange`](crate::ErrorKind::OutOfRange) if a setting is out of range.
    /// - [`TooHeavy`](crate::ErrorKind::TooHeavy) if the hull cannot float the mass.
    /// - [`Invalid`](crate::ErrorKind::Invalid) if the model encloses no volume, the waterline is off the hull, or up
    ///   and bow lie along one axis.
    #[doc(alias = "cook", alias = "bake")]
    pub fn prepare(&self, settings: &HullSettings) -> Result<Prepared> {
        self.prepare_with_progress(settings, |_| {})
    }

    /// Makes a hull as [`prepare`](Self::prepare) does, and calls `progress` as each step begins.
    ///
    /// # Errors
    /// See [`prepare`](Self::prepare).
    pub fn prepare_with_progress(&self, settings: &HullSettings, mut progress: impl FnMut(Step)) -> Result<Prepared> {
        settings.check()?;

        progress(Step::Surveying);
        let triangles_m = self.triangles_in_hull_axes(settings)?;
        let mut repairs = defects::describe(&triangles_m);

        progress(Step::Remeshing);
        let shape = remesh::watertight_shape(&triangles_m, settings.panels as usize, &mut repairs)?;
        let mut assumptions = Vec::new();
        let condition = loading::loading_condition(shape, settings, &mut assumptions)?;

        progress(Step::Solving);
        let solution = radiation::solve(&condition, settings);

        let origin_m = condition.origin_m;
        let mut hull = Hull::new(condition, solution.periods, solution.coefficients, self.fingerprint(settings));
        let about_centre_of_mass = |corners_m: &Triangle| corners_m.map(|corner_m| corner_m - origin_m);
        hull.model_m = Some(triangles_m.iter().map(about_centre_of_mass).collect());
        Ok(Prepared { repairs, assumptions, ..Prepared::from_hull(hull, settings) })
    }

    /// Every triangle, in metres with the bow toward +X and +Y up.
    fn triangles_in_hull_axes(&self, settings: &HullSettings) -> Result<Vec<Triangle>> {
        let scaled_hull_from_file = settings.hull_from_file() * settings.scale;
        let triangles_m: Vec<Triangle> =
            self.triangles().map(|triangle| triangle.map(|corner| scaled_hull_from_file * corner)).collect();
        for corner_m in bounds(&triangles_m) {
            check_position("a vertex, after scaling (m)", &corner_m.to_array())?;
        }
        Ok(triangles_m)
    }
}

impl Prepared {
    /// Wraps a finished hull. The report has its warnings, but no repairs or assumptions.
    pub(super) fn from_hull(hull: Hull, settings: &HullSettings) -> Self {
        Self {
            centre_of_mass_m: settings.file_from_hull() * hull.loading.origin_m,
            repairs: Vec::new(),
            assumptions: Vec::new(),
            warnings: warnings::for_hull(&hull),
            hull: hull.into(),
        }
    }
}
