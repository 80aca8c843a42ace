//! The lighting settings: the sun, the clouds, the haze and the optical properties of the water.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::Result;
use crate::error::{check, check_bearing};

const MIN_VISIBILITY_M: f64 = 100.0;
const MAX_VISIBILITY_M: f64 = 200e3;

/// The lighting and the atmosphere that a sea is drawn in.
#[doc(alias = "Lighting", alias = "Atmosphere")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// The sun's azimuth, clockwise from north (+X).
    #[doc(alias = "azimuth")]
    pub sun_bearing_rad: f64,
    /// The sun's angle above the horizon, from 0° to 90°.
    pub sun_elevation_rad: f64,
    /// The cloud cover, from 0 for a clear sky to 1 for overcast.
    pub clouds: f64,
    /// How thick and dark the clouds are, from 0, the default, to 1 for a storm.
    pub gloom: f64,
    /// The meteorological visibility at sea level, from 100 m to 200 km. The default is 40 km.
    pub visibility_m: f64,
    /// The exposure compensation, from −10 to 10 stops. It brightens the picture from what auto-exposure chooses.
    pub exposure_stops: f64,
    /// The water's absorption coefficients for red, green and blue light, each from 0.001 to 100. The default is a
    /// clear sea's.
    pub water_absorption_per_m: DVec3,
    /// The water's scattering coefficients for red, green and blue light, each from 0 to 100.
    pub water_scattering_per_m: DVec3,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            sun_bearing_rad: 84_f64.to_radians(),
            sun_elevation_rad: 35_f64.to_radians(),
            clouds: 0.45,
            gloom: 0.0,
            visibility_m: 40e3,
            exposure_stops: 0.0,
            water_absorption_per_m: DVec3::new(0.33, 0.058, 0.04),
            water_scattering_per_m: DVec3::new(0.05, 0.062, 0.075),
        }
    }
}

impl Sky {
    /// The unit vector toward the sun.
    pub fn sun_direction(&self) -> DVec3 {
        let (sin_elevation, cos_elevation) = self.sun_elevation_rad.sin_cos();
        let horizontal = DVec2::from_angle(self.sun_bearing_rad) * cos_elevation;
        DVec3::new(horizontal.x, sin_elevation, horizontal.y)
    }

    /// Interpolates `share` of the way from this sky to another. The sun takes the shorter way round, and visibility
    /// changes by equal ratios.
    #[doc(alias = "lerp")]
    #[must_use]
    pub fn blend(&self, other: &Self, share: f64) -> Self {
        // The result is kept between the two ends, so that rounding cannot take it out of its range.
        let lerp = |from: f64, to: f64| (from + (to - from) * share).max(from.min(to)).min(from.max(to));
        let lerp_rgb = |from: DVec3, to: DVec3| DVec3::new(lerp(from.x, to.x), lerp(from.y, to.y), lerp(from.z, to.z));
        let shorter_turn_rad = DVec2::from_angle(other.sun_bearing_rad - self.sun_bearing_rad).to_angle();
        let visibility_m = lerp(self.visibility_m.ln(), other.visibility_m.ln()).exp();
        Self {
            sun_bearing_rad: lerp(self.sun_bearing_rad, self.sun_bearing_rad + shorter_turn_rad) % TAU,
            sun_elevation_rad: lerp(self.sun_elevation_rad, other.sun_elevation_rad),
            clouds: lerp(self.clouds, other.clouds),
            gloom: lerp(self.gloom, other.gloom),
            visibility_m: visibility_m.clamp(MIN_VISIBILITY_M, MAX_VISIBILITY_M),
            exposure_stops: lerp(self.exposure_stops, other.exposure_stops),
            water_absorption_per_m: lerp_rgb(self.water_absorption_per_m, other.water_absorption_per_m),
            water_scattering_per_m: lerp_rgb(self.water_scattering_per_m, other.water_scattering_per_m),
        }
    }

    /// Checks that this sky can be drawn.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<()> {
        check_bearing("the sun's bearing (degrees)", self.sun_bearing_rad)?;
        check("the sun's elevation (degrees)", self.sun_elevation_rad.to_degrees(), 0.0..=90.0)?;
        check("gloom", self.gloom, 0.0..=1.0)?;
        check("visibility (m)", self.visibility_m, MIN_VISIBILITY_M..=MAX_VISIBILITY_M)?;
        check("exposure (stops)", self.exposure_stops, -10.0..=10.0)?;
        for channel in 0..3 {
            check("the water's absorption (1/m)", self.water_absorption_per_m[channel], 1e-3..=100.0)?;
            check("the water's scattering (1/m)", self.water_scattering_per_m[channel], 0.0..=100.0)?;
        }
        check("clouds", self.clouds, 0.0..=1.0)
    }
}
