//! A hull that is ready to float.

use glam::DVec3;

use super::shape::Shape;
use super::{Hydrostatics, MassProperties};
use crate::Result;
use crate::error::check;

/// The periods (s) at which a hull swings by itself, with the water that it carries along and no damping. A motion in
/// which it is unstable has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NaturalPeriods {
    /// Up and down.
    pub heave_s: Option<f64>,
    /// Bow up and down.
    pub pitch_s: Option<f64>,
    /// From side to side.
    pub roll_s: Option<f64>,
}

/// A closed, evenly panelled hull with its mass. Its origin is its centre of mass, its bow +X and its up +Y.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    pub(crate) shape: Shape,
    pub(crate) mass: MassProperties,
    pub(crate) upright: Hydrostatics,
    pub(crate) periods: NaturalPeriods,
}

impl Hull {
    /// Its mass and inertia.
    pub fn mass(&self) -> MassProperties {
        self.mass
    }

    /// How it floats upright.
    pub fn hydrostatics(&self) -> Hydrostatics {
        self.upright
    }

    /// How it floats when held at a heel, with its deck watertight.
    ///
    /// # Errors
    /// If the heel is NaN, or more than a turn.
    pub fn heeled(&self, heel_rad: f64) -> Result<Hydrostatics> {
        check("heel (degrees)", heel_rad.to_degrees(), -360.0..=360.0)?;
        Ok(Hydrostatics::settle(&self.shape, self.upright.volume_m3, heel_rad))
    }

    /// Its natural periods in deep water.
    pub fn natural_periods(&self) -> NaturalPeriods {
        self.periods
    }

    /// The corners (m) of its panels, anticlockwise seen from outside.
    pub fn panels(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> {
        self.shape.triangles.iter().map(|&triangle| self.shape.corners(triangle))
    }
}
