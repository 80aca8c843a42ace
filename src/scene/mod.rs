//! Scene files: a sea, a sky, a camera, ships and floating bodies, as versioned TOML.

mod body_table;
mod options;
mod sea_table;
mod ship_table;
mod tables;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use options::{SpectrumName, SpreadingName, WaveOptions};
pub use ship_table::SceneShip;
use tables::SceneTable;

use crate::error::{check, require};
use crate::import::ShipFile;
use crate::text::{self, in_file};
use crate::{BodyId, BodySettings, Camera, Error, Result, Sea, SeaSettings, Sky, World};

macro_rules! gallery {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),+] };
}
const GALLERY: &[(&str, &str)] =
    gallery!("demo", "calm", "breeze", "overcast", "storm", "sunset", "aerial", "underwater", "wake");

/// Everything that `deepswell view` shows.
///
/// ```
/// let scene = deepswell::Scene::parse("version = 1\n[sea]\nhs = 3.0\ntp = 8.0")?;
/// assert_eq!(scene.sea.waves, deepswell::Waves::height(3.0, 8.0));
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The waves.
    pub sea: SeaSettings,
    /// The light.
    pub sky: Sky,
    /// The file of a panorama to stand in for the sky's own sun and clouds.
    pub panorama: Option<PathBuf>,
    /// Where the camera starts.
    pub camera: Camera,
    /// The name of the ship or body that the camera keeps up with.
    pub follow: Option<String>,
    /// Up to 1,000 ships.
    pub ships: Vec<SceneShip>,
    /// Up to 10,000 simple floating bodies.
    pub bodies: Vec<BodySettings>,
}

/// A scene's ships and bodies, afloat.
#[derive(Debug)]
#[non_exhaustive]
pub struct Launched {
    /// Where they float.
    pub world: World,
    /// In the scene's order, each with its file.
    pub ships: Vec<(BodyId, Arc<ShipFile>)>,
    /// In the scene's order.
    pub bodies: Vec<BodyId>,
}

impl Scene {
    /// A ship among crates and barrels, on the default sea.
    pub fn demo() -> Self {
        Self::named("demo").expect("the gallery has it")
    }

    /// The built-in scenes' names.
    pub fn names() -> impl Iterator<Item = &'static str> {
        GALLERY.iter().map(|it| it.0)
    }

    /// The built-in scene with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let (_, text) = GALLERY.iter().find(|it| it.0.eq_ignore_ascii_case(name))?;
        Some(Self::parse(text).expect("the built-in scenes are valid"))
    }

    /// Reads a scene file. The files that it names are found from its folder, and read when they are needed.
    ///
    /// # Errors
    /// If it cannot be read, is over 4 MB, or fails to [`parse`](Self::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut scene = text::read(path).and_then(|text| Self::parse(&text)).map_err(|error| in_file(path, &error))?;
        for file in scene.files() {
            *file = text::beside(path.parent().unwrap_or(path), file);
        }
        Ok(scene)
    }

    /// Reads the text of a scene file.
    ///
    /// # Errors
    /// If it is not TOML, is of a newer version, or has a key that is unknown, out of range or contradictory. The
    /// message gives the line.
    pub fn parse(text: &str) -> Result<Self> {
        let scene = text::parse::<SceneTable>(text, tables::VERSION)?.into_scene(text)?;
        scene.check()?;
        Ok(scene)
    }

    /// Writes a scene file, whole or not at all.
    ///
    /// # Errors
    /// If a setting is invalid, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, mut scene) = (path.as_ref(), self.clone());
        for file in scene.files() {
            *file = text::path_from(path, file).into();
        }
        text::write(path, scene.to_toml()?.as_bytes())
    }

    /// The text of its file.
    ///
    /// # Errors
    /// If a setting is invalid.
    pub fn to_toml(&self) -> Result<String> {
        self.check()?;
        toml::to_string(&SceneTable::from(self)).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// Puts the scene's ships and bodies afloat on `sea` at `time_s`.
    ///
    /// # Errors
    /// If a ship's file cannot be used, or a body or the time is invalid.
    pub fn launch(&self, sea: &Sea, time_s: f64) -> Result<Launched> {
        let (mut world, mut files, mut ships) = (World::new(sea), HashMap::new(), Vec::new());
        world.set_time(time_s)?;
        for ship in &self.ships {
            let file: &Arc<ShipFile> = match files.entry(&ship.file) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(ship.file.as_ref().map_or_else(|| Ok(ShipFile::brig()), ShipFile::load)?.into())
                }
            };
            let id = world.add_ship(&file.settings, ship.berth)?;
            world.ship_mut(id).map(|it| it.set_controls(ship.controls)).transpose()?;
            ships.push((id, file.clone()));
        }
        let bodies = self.bodies.iter().map(|body| world.add(body)).collect::<Result<_>>()?;
        Ok(Launched { world, ships, bodies })
    }

    fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.ships.iter_mut().filter_map(|ship| ship.file.as_mut()).chain(&mut self.panorama)
    }

    fn check(&self) -> Result<()> {
        self.sea.check()?;
        self.sky.check()?;
        self.camera.check()?;
        check("the number of bodies", self.bodies.len() as f64, 0.0..=10_000.0)?;
        check("the number of ships", self.ships.len() as f64, 0.0..=1000.0)?;
        self.ships.iter().try_for_each(SceneShip::check)?;
        self.bodies.iter().try_for_each(|body| body.floater().map(drop))?;
        let names = self.ships.iter().map(|ship| &ship.name).chain(self.bodies.iter().map(|body| &body.name));
        let named = |name: &String| names.clone().filter(|&own| own == name).count();
        require(
            self.follow.iter().all(|name| named(name) == 1),
            "the camera's `follow` must be the name of exactly one ship or body",
        )
    }
}
