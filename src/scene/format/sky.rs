//! A scene file's `[sky]` and `[weather.sky]` tables.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::{Result, Sky};

/// Overrides for a [`Sky`]. `[sky]` overrides the default sky, and `[weather.sky]` overrides the sky before it.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SkyTable {
    sun_bearing: Option<f64>,
    sun_elevation: Option<f64>,
    moon_bearing: Option<f64>,
    moon_elevation: Option<f64>,
    moon: Option<f64>,
    day: Option<f64>,
    latitude: Option<f64>,
    rain: Option<f64>,
    clouds: Option<f64>,
    gloom: Option<f64>,
    visibility: Option<f64>,
    exposure: Option<f64>,
    water_absorption: Option<DVec3>,
    water_scattering: Option<DVec3>,
    /// The panorama's path goes to the scene, since a [`Sky`] names no file.
    pub panorama: Option<PathBuf>,
}

impl SkyTable {
    /// A table that gives every setting of `sky`.
    pub fn new(sky: Sky, panorama: Option<PathBuf>) -> Self {
        Self {
            sun_bearing: Some(rounded_degrees(sky.sun_bearing_rad)),
            sun_elevation: Some(rounded_degrees(sky.sun_elevation_rad)),
            moon_bearing: Some(rounded_degrees(sky.moon_bearing_rad)),
            moon_elevation: Some(rounded_degrees(sky.moon_elevation_rad)),
            moon: Some(sky.moon),
            day: Some(sky.day_s),
            latitude: Some(rounded_degrees(sky.latitude_rad)),
            rain: Some(sky.rain_mm_h),
            clouds: Some(sky.clouds),
            gloom: Some(sky.gloom),
            visibility: Some(sky.visibility_m),
            exposure: Some(sky.exposure_stops),
            water_absorption: Some(sky.water_absorption_per_m),
            water_scattering: Some(sky.water_scattering_per_m),
            panorama,
        }
    }

    /// Returns `before` with everything that this table gives overridden, and checks the result.
    pub fn apply(&self, before: Sky) -> Result<Sky> {
        let sky = Sky {
            sun_bearing_rad: self.sun_bearing.map_or(before.sun_bearing_rad, f64::to_radians),
            sun_elevation_rad: self.sun_elevation.map_or(before.sun_elevation_rad, f64::to_radians),
            moon_bearing_rad: self.moon_bearing.map_or(before.moon_bearing_rad, f64::to_radians),
            moon_elevation_rad: self.moon_elevation.map_or(before.moon_elevation_rad, f64::to_radians),
            moon: self.moon.unwrap_or(before.moon),
            day_s: self.day.unwrap_or(before.day_s),
            latitude_rad: self.latitude.map_or(before.latitude_rad, f64::to_radians),
            rain_mm_h: self.rain.unwrap_or(before.rain_mm_h),
            clouds: self.clouds.unwrap_or(before.clouds),
            gloom: self.gloom.unwrap_or(before.gloom),
            visibility_m: self.visibility.unwrap_or(before.visibility_m),
            exposure_stops: self.exposure.unwrap_or(before.exposure_stops),
            water_absorption_per_m: self.water_absorption.unwrap_or(before.water_absorption_per_m),
            water_scattering_per_m: self.water_scattering.unwrap_or(before.water_scattering_per_m),
        };
        sky.check()?;
        Ok(sky)
    }
}
