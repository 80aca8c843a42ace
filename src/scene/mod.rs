//! Scene files: a sea, a sky, weather, land, a camera, ships and floating bodies, as versioned TOML.

mod body_table;
mod faults;
mod land_table;
mod measured_table;
mod mooring;
mod options;
mod saving;
mod sea_table;
mod ship_table;
mod sky_table;
mod tables;
mod weather_table;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use land_table::{SceneLand, SceneMap};
pub use mooring::Mooring;
pub use options::{SpectrumName, SpreadingName, WaveOptions};
pub use ship_table::SceneShip;
use tables::SceneTable;

use crate::error::{check, require};
use crate::import::ShipFile;
use crate::text::{self, in_file};
use crate::{
    BodyId, BodySettings, Camera, Error, Land, LineId, Result, Sea, SeaSettings, Shelter, Sky, Transition, World,
};

macro_rules! gallery {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),+] };
}
const GALLERY: &[(&str, &str)] = gallery!(
    "demo",
    "calm",
    "breeze",
    "overcast",
    "storm",
    "sunset",
    "aerial",
    "underwater",
    "wake",
    "island",
    "squall"
);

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
    /// The waves and their changes, with no shelter yet.
    pub sea: SeaSettings,
    /// The light.
    pub sky: Sky,
    /// Changes to other skies, within the limits of [`SeaSettings::weather`].
    pub skies: Vec<(Transition, Sky)>,
    /// The file of a panorama to stand in for the sky's own sun and clouds.
    pub panorama: Option<PathBuf>,
    /// Where the camera starts.
    pub camera: Camera,
    /// The name of the ship or body that the camera keeps up with.
    pub follow: Option<String>,
    /// Up to 64 heightfields and models.
    pub land: Vec<SceneLand>,
    /// A painted [`Shelter`], in place of the one that the land would give.
    pub shelter: Option<SceneMap>,
    /// Up to 1,000 ships.
    pub ships: Vec<SceneShip>,
    /// Up to 10,000 simple floating bodies.
    pub bodies: Vec<BodySettings>,
    /// Up to 1,000 lines that hold them.
    pub moorings: Vec<Mooring>,
}

/// A scene's land, read from its files, and its sea as that shelters it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The sea.
    pub sea: Sea,
    /// The land, which may be none at all.
    pub land: Land,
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
    /// One for each of the scene's moorings, with the body that it holds.
    pub lines: Vec<(LineId, BodyId)>,
    /// What was wrong with where the scene put things, each as one line with what was done and a remedy. A body inside
    /// the land or another body is moved clear, and a mooring that is too short is let out.
    pub faults: Vec<String>,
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
        let scene = text::read(path).and_then(|text| Self::parse(&text)).map_err(|error| in_file(path, &error))?;
        Ok(scene.in_folder(path.parent().unwrap_or(path)))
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

    /// The text of its file.
    ///
    /// # Errors
    /// If a setting is invalid.
    pub fn to_toml(&self) -> Result<String> {
        self.check()?;
        toml::to_string(&SceneTable::from(self)).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// The sky at a time.
    pub fn sky_at(&self, time_s: f64) -> Sky {
        let begun = self.skies.iter().take_while(|it| it.0.start_s < time_s);
        begun.fold(self.sky, |sky, (transition, next)| sky.blend(next, transition.progress(time_s)))
    }

    /// The place of the ship or body with this name, among the ships and then the bodies. It must be the only one.
    #[doc(hidden)]
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let names = self.ships.iter().map(|ship| &ship.name).chain(self.bodies.iter().map(|body| &body.name));
        let mut named = names.enumerate().filter(|it| it.1 == name).map(|it| it.0);
        named.next().filter(|_| named.next().is_none())
    }

    /// Reads the land, and makes the sea.
    ///
    /// # Errors
    /// If a setting is invalid, or a file cannot be used.
    pub fn site(&self) -> Result<Site> {
        self.check()?;
        let land = self.land.iter().try_fold(Land::default(), |land, part| part.add_to(land))?;
        let settings = match &self.shelter {
            Some(map) => self.sea.clone().with_shelter(Shelter::load(&map.image, map.middle_m, map.size_m)?),
            None => land.shelter(&self.sea)?,
        };
        Ok(Site { sea: Sea::new(&settings)?, land })
    }

    /// Puts the scene's ships and bodies afloat at `time_s`.
    ///
    /// # Errors
    /// If a ship's file cannot be used, or a body or the time is invalid.
    pub fn launch(&self, site: &Site, time_s: f64) -> Result<Launched> {
        self.check()?;
        let (mut world, mut files, mut ships) = (World::new(&site.sea), HashMap::new(), Vec::new());
        world.add_land(&site.land)?;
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
        let ids: Vec<BodyId> = world.bodies().collect();
        let moored: Vec<_> = self.moorings.iter().filter_map(|it| Some((it, self.index_of(&it.body)?))).collect();
        let mut faults = Vec::new();
        for (number, &(mooring, index)) in (1..).zip(&moored) {
            faults.extend(self.describe_short_mooring(number, mooring, index, &world, ids[index]));
        }
        faults.extend(world.separate_bodies().iter().map(|separation| self.describe_separation(&ids, separation)));
        let lines = moored.iter().map(|&(mooring, index)| (mooring.tie(&mut world, ids[index]), ids[index])).collect();
        Ok(Launched { world, ships, bodies, lines, faults })
    }

    pub(crate) fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let maps =
            self.land.iter_mut().flat_map(SceneLand::files).chain(self.shelter.iter_mut().map(|it| &mut it.image));
        self.ships.iter_mut().filter_map(|ship| ship.file.as_mut()).chain(&mut self.panorama).chain(maps)
    }

    fn check(&self) -> Result<()> {
        self.sea.check()?;
        let is_open = self.sea.shelter.is_none() && self.sea.weather.iter().all(|change| change.shelter.is_none());
        require(is_open, "a scene's sea holds no shelter; name an image of it as the scene's own `shelter`")?;
        self.sky.check()?;
        Transition::check_all(self.skies.iter().map(|it| it.0))?;
        self.skies.iter().try_for_each(|it| it.1.check())?;
        check("the number of parts of the land", self.land.len() as f64, 0.0..=64.0)?;
        self.land.iter().try_for_each(SceneLand::check)?;
        self.shelter.iter().try_for_each(SceneMap::check)?;
        self.camera.check()?;
        check("the number of bodies", self.bodies.len() as f64, 0.0..=10_000.0)?;
        check("the number of ships", self.ships.len() as f64, 0.0..=1000.0)?;
        self.ships.iter().try_for_each(SceneShip::check)?;
        self.bodies.iter().try_for_each(|body| body.floater().map(drop))?;
        check("the number of moorings", self.moorings.len() as f64, 0.0..=1000.0)?;
        self.moorings.iter().try_for_each(Mooring::check)?;
        self.moorings.iter().try_for_each(|mooring| self.check_moored(mooring))?;
        self.check_followed()
    }

    fn check_moored(&self, mooring: &Mooring) -> Result<()> {
        self.check_name("a mooring's `body`", &mooring.body)
    }

    fn check_followed(&self) -> Result<()> {
        self.follow.iter().try_for_each(|name| self.check_name("the camera's `follow`", name))
    }

    fn check_name(&self, key: &str, name: &str) -> Result<()> {
        let remedy = format!("{key} is {name:?}; give the name of exactly one ship or body");
        require(self.index_of(name).is_some(), &remedy)
    }
}
