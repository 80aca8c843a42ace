//! The top level of a scene file, and its camera and sky. Angles are in degrees here.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Scene;
use super::body_table::BodyTable;
use super::sea_table::SeaTable;
use super::ship_table::ShipTable;
use crate::text::located;
use crate::{Camera, Result, Sky};

pub(super) const VERSION: u32 = 1;

/// Degrees without the last digits' noise, so that 30° is saved as 30.
pub(super) fn degrees(radians: f64) -> f64 {
    (radians.to_degrees() * 1e11).round() / 1e11
}

/// A table that is being written, and so has no place in a file yet.
pub(super) fn unplaced<T>(table: T) -> Spanned<T> {
    Spanned::new(0..0, table)
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneTable {
    version: Option<u32>,
    sea: Option<Spanned<SeaTable>>,
    sky: Option<Spanned<SkyTable>>,
    camera: Option<Spanned<CameraTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ship: Vec<Spanned<ShipTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    body: Vec<Spanned<BodyTable>>,
}

impl SceneTable {
    pub fn into_scene(self, text: &str) -> Result<Scene> {
        let mut scene = Scene::default();
        if let Some(sea) = self.sea {
            scene.sea = located(text, sea, SeaTable::into_settings)?;
        }
        if let Some(sky) = self.sky {
            (scene.sky, scene.panorama) = located(text, sky, SkyTable::into_sky)?;
        }
        if let Some(camera) = self.camera {
            (scene.camera, scene.follow) = located(text, camera, CameraTable::into_camera)?;
        }
        scene.bodies =
            self.body.into_iter().map(|it| located(text, it, BodyTable::into_settings)).collect::<Result<_>>()?;
        scene.ships = self.ship.into_iter().map(|it| located(text, it, ShipTable::into_ship)).collect::<Result<_>>()?;
        Ok(scene)
    }
}

impl From<&Scene> for SceneTable {
    fn from(Scene { sea, sky, panorama, camera, follow, ships, bodies }: &Scene) -> Self {
        Self {
            version: Some(VERSION),
            sea: Some(unplaced(sea.into())),
            sky: Some(unplaced(SkyTable::new(*sky, panorama.clone()))),
            camera: Some(unplaced(CameraTable::new(*camera, follow.clone()))),
            ship: ships.iter().map(|ship| unplaced(ship.into())).collect(),
            body: bodies.iter().map(|body| unplaced(body.into())).collect(),
        }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct SkyTable {
    sun_bearing: f64,
    sun_elevation: f64,
    clouds: f64,
    gloom: f64,
    visibility: f64,
    exposure: f64,
    water_absorption: DVec3,
    water_scattering: DVec3,
    panorama: Option<PathBuf>,
}

impl Default for SkyTable {
    fn default() -> Self {
        Self::new(Sky::default(), None)
    }
}

impl SkyTable {
    fn new(sky: Sky, panorama: Option<PathBuf>) -> Self {
        Self {
            sun_bearing: degrees(sky.sun_bearing_rad),
            sun_elevation: degrees(sky.sun_elevation_rad),
            clouds: sky.clouds,
            gloom: sky.gloom,
            visibility: sky.visibility_m,
            exposure: sky.exposure_stops,
            water_absorption: sky.water_absorption_per_m,
            water_scattering: sky.water_scattering_per_m,
            panorama,
        }
    }

    fn into_sky(self) -> Result<(Sky, Option<PathBuf>)> {
        let sky = Sky {
            sun_bearing_rad: self.sun_bearing.to_radians(),
            sun_elevation_rad: self.sun_elevation.to_radians(),
            clouds: self.clouds,
            gloom: self.gloom,
            visibility_m: self.visibility,
            exposure_stops: self.exposure,
            water_absorption_per_m: self.water_absorption,
            water_scattering_per_m: self.water_scattering,
        };
        sky.check().map(|()| (sky, self.panorama))
    }
}

#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct CameraTable {
    position: DVec3,
    target: DVec3,
    field_of_view: f64,
    follow: Option<String>,
}

impl Default for CameraTable {
    fn default() -> Self {
        Self::new(Camera::default(), None)
    }
}

impl CameraTable {
    fn new(camera: Camera, follow: Option<String>) -> Self {
        Self {
            position: camera.position_m,
            target: camera.target_m,
            field_of_view: degrees(camera.field_of_view_rad),
            follow,
        }
    }

    fn into_camera(self) -> Result<(Camera, Option<String>)> {
        let camera =
            Camera { field_of_view_rad: self.field_of_view.to_radians(), ..Camera::new(self.position, self.target) };
        camera.check().map(|()| (camera, self.follow))
    }
}
