//! The top level of a scene file, and its camera. Angles are in degrees here.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::body_table::BodyTable;
use super::land_table::LandTable;
use super::sea_table::SeaTable;
use super::ship_table::ShipTable;
use super::sky_table::SkyTable;
use super::weather_table::WeatherTable;
use super::{Mooring, Scene, SceneMap};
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    weather: Vec<Spanned<WeatherTable>>,
    camera: Option<Spanned<CameraTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    land: Vec<Spanned<LandTable>>,
    shelter: Option<Spanned<SceneMap>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ship: Vec<Spanned<ShipTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    body: Vec<Spanned<BodyTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mooring: Vec<Spanned<Mooring>>,
}

impl SceneTable {
    pub fn into_scene(self, text: &str) -> Result<Scene> {
        let mut scene = Scene::default();
        if let Some(sea) = self.sea {
            scene.sea = located(text, sea, SeaTable::into_settings)?;
        }
        if let Some(sky) = self.sky {
            (scene.sky, scene.panorama) = located(text, sky, |it| Ok((it.apply(Sky::default())?, it.panorama)))?;
        }
        self.weather.into_iter().try_for_each(|table| located(text, table, |it| it.add_to(&mut scene)))?;
        scene.land = self.land.into_iter().map(|it| located(text, it, LandTable::into_land)).collect::<Result<_>>()?;
        scene.shelter = self.shelter.map(|it| located(text, it, |it| it.check().map(|()| it))).transpose()?;
        scene.bodies =
            self.body.into_iter().map(|it| located(text, it, BodyTable::into_settings)).collect::<Result<_>>()?;
        scene.ships = self.ship.into_iter().map(|it| located(text, it, ShipTable::into_ship)).collect::<Result<_>>()?;

        // These name ships and bodies, and so come last.
        for table in self.mooring {
            let mooring = located(text, table, |mooring| {
                mooring.check()?;
                scene.check_moored(&mooring).map(|()| mooring)
            })?;
            scene.moorings.push(mooring);
        }
        if let Some(table) = self.camera {
            located(text, table, |table| {
                (scene.camera, scene.follow) = table.into_camera()?;
                scene.check_followed()
            })?;
        }
        Ok(scene)
    }
}

impl From<&Scene> for SceneTable {
    fn from(scene: &Scene) -> Self {
        let Scene { sea, sky, skies: _, panorama, camera, follow, land, shelter, ships, bodies, moorings } = scene;
        Self {
            version: Some(VERSION),
            sea: Some(unplaced(sea.into())),
            sky: Some(unplaced(SkyTable::new(*sky, panorama.clone()))),
            camera: Some(unplaced(CameraTable::new(*camera, follow.clone()))),
            weather: WeatherTable::all_of(scene).into_iter().map(unplaced).collect(),
            land: land.iter().map(|part| unplaced(part.into())).collect(),
            shelter: shelter.clone().map(unplaced),
            mooring: moorings.iter().cloned().map(unplaced).collect(),
            ship: ships.iter().map(|ship| unplaced(ship.into())).collect(),
            body: bodies.iter().map(|body| unplaced(body.into())).collect(),
        }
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
