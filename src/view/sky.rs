//! The lighting settings: the sun, the clouds, the haze and the optical properties of the water.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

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
    /// The sun's angle above the horizon, from −90° to 90°. It is night from about −12° down.
    pub sun_elevation_rad: f64,
    /// The moon's azimuth.
    pub moon_bearing_rad: f64,
    /// The moon's angle above the horizon, from −90° to 90°.
    pub moon_elevation_rad: f64,
    /// The share of the moon's disc that is lit, from 0 for no moon to 1, the default, for a full one.
    pub moon: f64,
    /// If this is not zero, the sun and the moon go round the pole once in this time, from where they are at time zero.
    #[doc(alias = "time of day")]
    pub day_s: f64,
    /// The latitude, which is the pole's elevation. The default is 35° north.
    pub latitude_rad: f64,
    /// The rate of rain (mm/h), up to 200. It is light at 2, and a downpour at 50. It falls in squalls.
    pub rain_mm_h: f64,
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
            moon_bearing_rad: 230_f64.to_radians(),
            moon_elevation_rad: 28_f64.to_radians(),
            moon: 1.0,
            day_s: 0.0,
            latitude_rad: 35_f64.to_radians(),
            rain_mm_h: 0.0,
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
        direction(self.sun_bearing_rad, self.sun_elevation_rad)
    }

    /// The unit vector toward the moon.
    pub fn moon_direction(&self) -> DVec3 {
        direction(self.moon_bearing_rad, self.moon_elevation_rad)
    }

    /// This sky with its sun and its moon where they have got to by a time, and standing still.
    #[must_use]
    pub fn at(&self, time_s: f64) -> Self {
        if self.day_s == 0.0 {
            return *self;
        }
        let turn = DQuat::from_axis_angle(direction(0.0, self.latitude_rad), -TAU * (time_s / self.day_s).fract());
        let angles_rad = |toward: DVec3| (toward.z.atan2(toward.x), toward.y.clamp(-1.0, 1.0).asin());
        let (sun_bearing_rad, sun_elevation_rad) = angles_rad(turn * self.sun_direction());
        let (moon_bearing_rad, moon_elevation_rad) = angles_rad(turn * self.moon_direction());
        Self { sun_bearing_rad, sun_elevation_rad, moon_bearing_rad, moon_elevation_rad, day_s: 0.0, ..*self }
    }

    /// Interpolates `share` of the way from this sky to another. The sun takes the shorter way round, and visibility
    /// changes by equal ratios.
    #[doc(alias = "lerp")]
    #[must_use]
    pub fn blend(&self, other: &Self, share: f64) -> Self {
        // The result is kept between the two ends, so that rounding cannot take it out of its range.
        let lerp = |from: f64, to: f64| (from + (to - from) * share).max(from.min(to)).min(from.max(to));
        let lerp_rgb = |from: DVec3, to: DVec3| DVec3::new(lerp(from.x, to.x), lerp(from.y, to.y), lerp(from.z, to.z));
        let lerp_bearing = |from: f64, to: f64| lerp(from, from + DVec2::from_angle(to - from).to_angle()) % TAU;
        let visibility_m = lerp(self.visibility_m.ln(), other.visibility_m.ln()).exp();
        Self {
            sun_bearing_rad: lerp_bearing(self.sun_bearing_rad, other.sun_bearing_rad),
            moon_bearing_rad: lerp_bearing(self.moon_bearing_rad, other.moon_bearing_rad),
            moon_elevation_rad: lerp(self.moon_elevation_rad, other.moon_elevation_rad),
            moon: lerp(self.moon, other.moon),
            day_s: if share < 1.0 { self.day_s } else { other.day_s },
            latitude_rad: lerp(self.latitude_rad, other.latitude_rad),
            rain_mm_h: lerp(self.rain_mm_h, other.rain_mm_h),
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
        check("the sun's elevation (degrees)", self.sun_elevation_rad.to_degrees(), -90.0..=90.0)?;
        check_bearing("the moon's bearing (degrees)", self.moon_bearing_rad)?;
        check("the moon's elevation (degrees)", self.moon_elevation_rad.to_degrees(), -90.0..=90.0)?;
        check("the moon's lit share", self.moon, 0.0..=1.0)?;
        if self.day_s != 0.0 {
            check("the length of a day (s)", self.day_s, 1.0..=1e9)?;
        }
        check("the latitude (degrees)", self.latitude_rad.to_degrees(), -90.0..=90.0)?;
        check("rain (mm/h)", self.rain_mm_h, 0.0..=200.0)?;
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

fn direction(bearing_rad: f64, elevation_rad: f64) -> DVec3 {
    let (sin_elevation, cos_elevation) = elevation_rad.sin_cos();
    let horizontal = DVec2::from_angle(bearing_rad) * cos_elevation;
    DVec3::new(horizontal.x, sin_elevation, horizontal.y)
}
