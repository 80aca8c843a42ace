//! Scene files: a sea, a sky, weather, land, a camera, ships and floating bodies, as versioned TOML.
//!
//! A scene becomes a running world in three steps:
//!
//! 1. [`Scene::parse`] turns text into a [`Scene`], which is plain data. The `format` module has the file's tables.
//! 2. [`Scene::site`] reads the land's files, and makes the sea that the land shelters.
//! 3. [`Scene::launch`] reads the ship files, and puts everything afloat in a [`World`](crate::World).

mod faults;
mod flow;
mod format;
mod land;
mod launch;
mod mooring;
mod saving;
mod ship;
mod validation;
mod wave_options;

use std::path::{Path, PathBuf};

pub use flow::SceneFlow;
use format::SceneTable;
pub use land::{SceneLand, SceneMap};
pub use launch::{Launched, Site};
pub use mooring::Mooring;
pub use ship::SceneShip;
pub use wave_options::{SpectrumName, SpreadingName, WaveOptions};

use crate::import::FileSource;
use crate::{BodySettings, Camera, Error, Result, SeaSettings, Sky, Transition, text};

/// Pairs each name with the text of its file in `assets/scenes/`.
macro_rules! embed_scenes {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),+] };
}

/// The name and the text of each built-in scene.
const BUILT_IN_SCENES: &[(&str, &str)] = embed_scenes!(
    "demo",
    "calm",
    "breeze",
    "overcast",
    "storm",
    "sunset",
    "night",
    "aerial",
    "underwater",
    "wake",
    "speedboat",
    "island",
    "surf",
    "squall"
);

/// The description of a level: its sea, sky, weather, land, camera, ships and floating bodies.
///
/// A scene is plain data, and names its models and images by their paths. [`site`](Self::site) and
/// [`launch`](Self::launch) read those files.
///
/// ```
/// let scene = deepswell::Scene::parse("version = 1\n[sea]\nhs = 3.0\ntp = 8.0")?;
/// assert_eq!(scene.sea.waves, deepswell::Waves::height(3.0, 8.0));
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "level", alias = "map")]
pub struct Scene {
    /// The waves, the tide and the changes of weather. These settings hold no shelter or flow map, since
    /// [`site`](Self::site) adds those.
    pub sea: SeaSettings,
    /// The sky and the light at the start.
    pub sky: Sky,
    /// Later skies, each with the transition that leads to it. The limits of [`SeaSettings::weather`] apply.
    pub skies: Vec<(Transition, Sky)>,
    /// The file of a panorama, which is drawn in place of the sky's own sun and clouds.
    #[doc(alias = "skybox", alias = "hdri")]
    pub panorama: Option<PathBuf>,
    /// Where the camera starts.
    pub camera: Camera,
    /// The name of the ship or body that the camera follows.
    pub follow: Option<String>,
    /// Up to 64 heightfields and models.
    pub land: Vec<SceneLand>,
    /// An image of a [`Shelter`](crate::Shelter), which replaces the lee that the land would give.
    pub shelter: Option<SceneMap>,
    /// An image of a current that varies with place.
    pub flow: Option<SceneFlow>,
    /// Up to 1,000 ships.
    pub ships: Vec<SceneShip>,
    /// Up to 10,000 simple floating bodies.
    pub bodies: Vec<BodySettings>,
    /// Up to 1,000 lines that hold ships and bodies in place.
    pub moorings: Vec<Mooring>,
    /// Where the files that the scene names are read from. It is the disk by default, and is not saved.
    pub source: FileSource,
}

impl Scene {
    /// The default built-in scene: a ship among crates and barrels, on the default sea.
    pub fn demo() -> Self {
        Self::named("demo").expect("the demo is built in")
    }

    /// The names of the built-in scenes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN_SCENES.iter().map(|&(name, _)| name)
    }

    /// The built-in scene with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN_SCENES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self::parse(text).expect("the built-in scenes are valid"))
    }

    /// Reads a scene file. The paths in it start from its folder, and those files are not read until they are needed.
    ///
    /// # Errors
    /// [`NotFound`](crate::ErrorKind::NotFound) or [`Io`](crate::ErrorKind::Io) if the file cannot be read,
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if it is over 4 MB, and any error of [`parse`](Self::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path)
    }

    /// Reads a scene as [`load`](Self::load) does, but from `files`. The files that it names will be read from there too.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(files: &FileSource, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let scene = files.read_text(path).and_then(|text| Self::parse(&text)).map_err(|error| error.in_file(path))?;
        Ok(Self { source: files.clone(), ..scene }.in_folder(path.parent().unwrap_or(path)))
    }

    /// Reads the text of a scene file, with no file system. Its paths are kept as they are written.
    ///
    /// # Errors
    /// The message gives the line, and the kind is one of these:
    ///
    /// - [`Malformed`](crate::ErrorKind::Malformed) if the text is not TOML, or a key is unknown or missing.
    /// - [`NewerVersion`](crate::ErrorKind::NewerVersion) if the file's version is later than this release reads.
    /// - [`OutOfRange`](crate::ErrorKind::OutOfRange) or [`Invalid`](crate::ErrorKind::Invalid) if a value is out of
    ///   range, or keys contradict each other.
    /// - [`TooLarge`](crate::ErrorKind::TooLarge) if there are too many ships, bodies, moorings or parts of the land.
    /// - [`UnknownId`](crate::ErrorKind::UnknownId) if a name is not that of exactly one ship or body.
    pub fn parse(text: &str) -> Result<Self> {
        let table: SceneTable = text::parse(text, format::VERSION)?;
        let scene = table.into_scene(text)?;
        scene.check()?;
        Ok(scene)
    }

    /// The text of a new scene file that describes this scene.
    ///
    /// # Errors
    /// If a setting is invalid.
    pub fn to_toml(&self) -> Result<String> {
        self.check()?;
        let has_solid = self.bodies.iter().any(|body| body.solid.is_some());
        crate::error::require(
            !has_solid,
            "a scene file cannot hold a body's own solid; save a snapshot of the world instead",
        )?;
        toml::to_string(&SceneTable::from(self)).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// Makes every relative path in the scene start from `folder`, as [`load`](Self::load) does with the file's folder.
    #[must_use]
    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        for file in self.files() {
            *file = text::beside(folder.as_ref(), file);
        }
        self
    }

    /// The sky at a time, blended through each transition that has begun by then.
    pub fn sky_at(&self, time_s: f64) -> Sky {
        let begun = self.skies.iter().take_while(|(transition, _)| transition.start_s < time_s);
        begun.fold(self.sky, |sky, (transition, next)| sky.blend(next, transition.progress(time_s)))
    }

    /// The index of the ship or body with this name, counting the ships first and then the bodies.
    ///
    /// The result is `None` unless exactly one of them has the name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let ship_names = self.ships.iter().map(|ship| &ship.name);
        let body_names = self.bodies.iter().map(|body| &body.name);
        let mut matches = ship_names.chain(body_names).enumerate().filter(|&(_, other)| other == name);
        match (matches.next(), matches.next()) {
            (Some((index, _)), None) => Some(index),
            _ => None,
        }
    }

    /// The path of every file that the scene names.
    pub(crate) fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let ship_files = self.ships.iter_mut().filter_map(|ship| ship.file.as_mut());
        let land_files = self.land.iter_mut().flat_map(SceneLand::file_paths_mut);
        let shelter_image = self.shelter.as_mut().map(|map| &mut map.image);
        let flow_image = self.flow.as_mut().map(|flow| &mut flow.image);
        ship_files.chain(&mut self.panorama).chain(land_files).chain(shelter_image).chain(flow_image)
    }
}
