//! The scene file's format: a serde struct for each TOML table, and its conversions to and from a [`Scene`].
//!
//! The tables are separate from the public types so that the file can stay as it is when those change. A table's
//! fields are the file's keys, in the order in which they are saved. They have no unit in their names: lengths are in
//! metres, times in seconds, masses in kilograms and angles in degrees.

mod body;
mod camera;
mod land;
mod measured;
mod sea;
mod ship;
mod sky;
mod weather;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use body::BodyTable;
use camera::CameraTable;
use land::LandTable;
use sea::SeaTable;
use ship::ShipTable;
use sky::SkyTable;
use weather::WeatherTable;

use super::{Mooring, Scene, SceneFlow, SceneMap};
use crate::text::located;
use crate::{Result, Sky};

/// The newest version of the format, which is the one that is written.
pub(super) const VERSION: u32 = 1;

/// The top level of a scene file. Each table keeps its span in the text, so that an error can give its line.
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
    flow: Option<Spanned<SceneFlow>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ship: Vec<Spanned<ShipTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    body: Vec<Spanned<BodyTable>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mooring: Vec<Spanned<Mooring>>,
}

impl SceneTable {
    /// Converts and checks each table in turn. `text` is what the tables were parsed from.
    pub fn into_scene(self, text: &str) -> Result<Scene> {
        let mut scene = Scene::default();
        if let Some(table) = self.sea {
            scene.sea = located(text, table, SeaTable::into_settings)?;
        }
        if let Some(table) = self.sky {
            scene.panorama = table.get_ref().panorama.clone();
            scene.sky = located(text, table, |table| table.apply(Sky::default()))?;
        }
        // A change of weather starts from the sea and the sky above.
        for table in self.weather {
            located(text, table, |table| table.add_to(&mut scene))?;
        }

        for table in self.land {
            scene.land.push(located(text, table, LandTable::into_land)?);
        }
        if let Some(table) = self.shelter {
            let map = located(text, table, |map| {
                map.check()?;
                Ok(map)
            })?;
            scene.shelter = Some(map);
        }
        if let Some(table) = self.flow {
            scene.flow = Some(located(text, table, |flow| flow.check(&scene.sea).map(|()| flow))?);
        }
        for table in self.body {
            scene.bodies.push(located(text, table, BodyTable::into_settings)?);
        }
        for table in self.ship {
            scene.ships.push(located(text, table, ShipTable::into_ship)?);
        }

        // Moorings and the camera refer to ships and bodies by name, and so they come last.
        for table in self.mooring {
            let mooring = located(text, table, |mooring| {
                mooring.check()?;
                scene.check_moored_name(&mooring)?;
                Ok(mooring)
            })?;
            scene.moorings.push(mooring);
        }
        if let Some(table) = self.camera {
            located(text, table, |table| {
                scene.camera = table.to_camera()?;
                scene.follow = table.follow;
                scene.check_followed_name()
            })?;
        }
        Ok(scene)
    }
}

impl From<&Scene> for SceneTable {
    fn from(scene: &Scene) -> Self {
        // Naming every field makes the compiler point here when a scene gains one. The skies go with the weather.
        let Scene {
            sea,
            sky,
            skies: _,
            panorama,
            camera,
            follow,
            land,
            shelter,
            flow,
            ships,
            bodies,
            moorings,
            source: _,
        } = scene;
        Self {
            version: Some(VERSION),
            sea: Some(without_span(SeaTable::from(sea))),
            sky: Some(without_span(SkyTable::new(*sky, panorama.clone()))),
            weather: WeatherTable::list_for(scene).into_iter().map(without_span).collect(),
            camera: Some(without_span(CameraTable::new(*camera, follow.clone()))),
            land: land.iter().map(LandTable::from).map(without_span).collect(),
            shelter: shelter.clone().map(without_span),
            flow: flow.clone().map(without_span),
            ship: ships.iter().map(ShipTable::from).map(without_span).collect(),
            body: bodies.iter().map(BodyTable::from).map(without_span).collect(),
            mooring: moorings.iter().cloned().map(without_span).collect(),
        }
    }
}

/// Wraps a table that is about to be written, and so has no place in a text yet.
fn without_span<T>(table: T) -> Spanned<T> {
    Spanned::new(0..0, table)
}

/// An angle in degrees, rounded to 11 decimals so that 30° is saved as 30 and not as 29.999999999999996.
fn rounded_degrees(radians: f64) -> f64 {
    const STEPS_PER_DEGREE: f64 = 1e11;
    (radians.to_degrees() * STEPS_PER_DEGREE).round() / STEPS_PER_DEGREE
}
