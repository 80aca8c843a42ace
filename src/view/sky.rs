//! The sun and the clouds.

use glam::{DVec2, DVec3};

use crate::Result;
use crate::error::check;

/// The light that a sea is drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// Clockwise from north (+X).
    pub sun_bearing_rad: f64,
    /// Above the horizon, from 0° to 90°.
    pub sun_elevation_rad: f64,
    /// From 0 for a clear sky to 1 for overcast.
    pub clouds: f64,
}

impl Default for Sky {
    fn default() -> Self {
        Self { sun_bearing_rad: 84_f64.to_radians(), sun_elevation_rad: 35_f64.to_radians(), clouds: 0.45 }
    }
}

impl Sky {
    /// The unit vector toward the sun.
    pub fn sun_direction(&self) -> DVec3 {
        let (up, level) = self.sun_elevation_rad.sin_cos();
        let over_the_sea = DVec2::from_angle(self.sun_bearing_rad) * level;
        DVec3::new(over_the_sea.x, up, over_the_sea.y)
    }

    /// Checks that it can be drawn.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<()> {
        check("the sun's bearing (degrees)", self.sun_bearing_rad.to_degrees(), -3600.0..=3600.0)?;
        check("the sun's elevation (degrees)", self.sun_elevation_rad.to_degrees(), 0.0..=90.0)?;
        check("clouds", self.clouds, 0.0..=1.0)
    }
}
