//! A scene file's `[sky]` and `[weather.sky]` tables.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::tables::degrees;
use crate::{Result, Sky};

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SkyTable {
    sun_bearing: Option<f64>,
    sun_elevation: Option<f64>,
    clouds: Option<f64>,
    gloom: Option<f64>,
    visibility: Option<f64>,
    exposure: Option<f64>,
    water_absorption: Option<DVec3>,
    water_scattering: Option<DVec3>,
    pub panorama: Option<PathBuf>,
}

impl SkyTable {
    pub fn new(sky: Sky, panorama: Option<PathBuf>) -> Self {
        Self {
            sun_bearing: Some(degrees(sky.sun_bearing_rad)),
            sun_elevation: Some(degrees(sky.sun_elevation_rad)),
            clouds: Some(sky.clouds),
            gloom: Some(sky.gloom),
            visibility: Some(sky.visibility_m),
            exposure: Some(sky.exposure_stops),
            water_absorption: Some(sky.water_absorption_per_m),
            water_scattering: Some(sky.water_scattering_per_m),
            panorama,
        }
    }

    /// A sky, with whatever this table gives changed.
    pub fn apply(&self, sky: Sky) -> Result<Sky> {
        let sky = Sky {
            sun_bearing_rad: self.sun_bearing.map_or(sky.sun_bearing_rad, f64::to_radians),
            sun_elevation_rad: self.sun_elevation.map_or(sky.sun_elevation_rad, f64::to_radians),
            clouds: self.clouds.unwrap_or(sky.clouds),
            gloom: self.gloom.unwrap_or(sky.gloom),
            visibility_m: self.visibility.unwrap_or(sky.visibility_m),
            exposure_stops: self.exposure.unwrap_or(sky.exposure_stops),
            water_absorption_per_m: self.water_absorption.unwrap_or(sky.water_absorption_per_m),
            water_scattering_per_m: self.water_scattering.unwrap_or(sky.water_scattering_per_m),
        };
        sky.check().map(|()| sky)
    }
}
