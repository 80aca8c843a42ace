//! Scene files: a sea, a sky, a camera and floating bodies, as versioned TOML.

mod body_table;
mod options;
mod sea_table;
mod tables;
mod text;

use std::path::Path;

pub use options::{SpectrumName, SpreadingName, WaveOptions};
use tables::SceneTable;

use crate::error::{check, require};
use crate::{BodyId, BodySettings, Camera, Error, Result, Sea, SeaSettings, Sky, World};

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
    /// Where the camera starts.
    pub camera: Camera,
    /// The name of the body that the camera keeps up with.
    pub follow: Option<String>,
    /// Up to 10,000 floating bodies.
    pub bodies: Vec<BodySettings>,
}

impl Scene {
    /// A ship among crates and barrels, on the default sea.
    pub fn demo() -> Self {
        Self::parse(include_str!("../../assets/scenes/demo.toml")).expect("the built-in scene is valid")
    }

    /// Reads a scene file.
    ///
    /// # Errors
    /// If it cannot be read, is over 4 MB, or fails to [`parse`](Self::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        text::read(path).and_then(|text| Self::parse(&text)).map_err(|error| in_file(path, &error))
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
        let path = path.as_ref();
        let written = crate::files::write_whole(path, self.to_toml()?.as_bytes());
        written.map_err(|error| in_file(path, &format_args!("cannot write it ({error}); check that its folder exists")))
    }

    /// The text of its file.
    ///
    /// # Errors
    /// If a setting is invalid.
    pub fn to_toml(&self) -> Result<String> {
        self.check()?;
        toml::to_string(&SceneTable::from(self)).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// A world with the scene's bodies afloat on `sea` at `time_s`, and their ids in the scene's order.
    ///
    /// # Errors
    /// If a body or the time is invalid.
    pub fn launch(&self, sea: &Sea, time_s: f64) -> Result<(World, Vec<BodyId>)> {
        let mut world = World::new(sea);
        world.set_time(time_s)?;
        let ids = self.bodies.iter().map(|body| world.add(body)).collect::<Result<_>>()?;
        Ok((world, ids))
    }

    fn check(&self) -> Result<()> {
        self.sea.check()?;
        self.sky.check()?;
        self.camera.check()?;
        check("the number of bodies", self.bodies.len() as f64, 0.0..=10_000.0)?;
        self.bodies.iter().try_for_each(|body| body.floater().map(drop))?;
        let named = |name: &String| self.bodies.iter().filter(|body| body.name == *name).count();
        require(
            self.follow.iter().all(|name| named(name) == 1),
            "the camera's `follow` must be the name of exactly one body",
        )
    }
}

fn in_file(path: &Path, reason: &dyn std::fmt::Display) -> Error {
    Error::File { path: path.to_owned(), reason: reason.to_string() }
}
