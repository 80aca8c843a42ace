//! The sun, the clouds, the haze and the water's colour.

use glam::{DVec2, DVec3};

use crate::Result;
use crate::error::{check, check_bearing};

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
    /// How thick and dark they are, from 0, the default, to 1 for a storm.
    pub gloom: f64,
    /// How far one can see at sea level, from 100 m to 200 km. The default is 40 km.
    pub visibility_m: f64,
    /// Brightens the picture from what the light meter says, by −10 to 10 stops.
    pub exposure_stops: f64,
    /// Of red, green and blue light in the water, each from 0.001 to 100. The default is a clear sea's.
    pub water_absorption_per_m: DVec3,
    /// The same for scattering, from 0 to 100.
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
        let (up, level) = self.sun_elevation_rad.sin_cos();
        let over_the_sea = DVec2::from_angle(self.sun_bearing_rad) * level;
        DVec3::new(over_the_sea.x, up, over_the_sea.y)
    }

    /// The sky that is `share` of the way from this one to another. Its sun takes the shorter way round.
    #[must_use]
    pub fn blend(&self, other: &Self, share: f64) -> Self {
        let between = |from: f64, to: f64| (from + (to - from) * share).max(from.min(to)).min(from.max(to));
        let colour = |from: DVec3, to: DVec3| DVec3::from([0, 1, 2].map(|it| between(from[it], to[it])));
        let turn_rad = DVec2::from_angle(other.sun_bearing_rad - self.sun_bearing_rad).to_angle();
        Self {
            sun_bearing_rad: between(self.sun_bearing_rad, self.sun_bearing_rad + turn_rad) % std::f64::consts::TAU,
            sun_elevation_rad: between(self.sun_elevation_rad, other.sun_elevation_rad),
            clouds: between(self.clouds, other.clouds),
            gloom: between(self.gloom, other.gloom),
            visibility_m: between(self.visibility_m.ln(), other.visibility_m.ln()).exp().clamp(100.0, 200e3),
            exposure_stops: between(self.exposure_stops, other.exposure_stops),
            water_absorption_per_m: colour(self.water_absorption_per_m, other.water_absorption_per_m),
            water_scattering_per_m: colour(self.water_scattering_per_m, other.water_scattering_per_m),
        }
    }

    /// Checks that it can be drawn.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<()> {
        check_bearing("the sun's bearing (degrees)", self.sun_bearing_rad)?;
        check("the sun's elevation (degrees)", self.sun_elevation_rad.to_degrees(), 0.0..=90.0)?;
        check("gloom", self.gloom, 0.0..=1.0)?;
        check("visibility (m)", self.visibility_m, 100.0..=200e3)?;
        check("exposure (stops)", self.exposure_stops, -10.0..=10.0)?;
        for colour in 0..3 {
            check("the water's absorption (1/m)", self.water_absorption_per_m[colour], 1e-3..=100.0)?;
            check("the water's scattering (1/m)", self.water_scattering_per_m[colour], 0.0..=100.0)?;
        }
        check("clouds", self.clouds, 0.0..=1.0)
    }
}
