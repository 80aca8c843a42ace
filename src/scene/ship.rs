//! The description of one ship in a scene.

use std::path::PathBuf;

use crate::import::{FileSource, ShipFile};
use crate::{Berth, Controls, Result};

/// One ship of a [`Scene`](crate::Scene): which ship it is, where it spawns, and how its controls are set.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SceneShip {
    /// The name by which people, moorings and the camera refer to the ship.
    pub name: String,
    /// The path of its ship file, or `None` for the built-in brig.
    pub file: Option<PathBuf>,
    /// The pose and the speed that the ship spawns with.
    pub berth: Berth,
    /// The controls that the ship starts with.
    pub controls: Controls,
}

impl SceneShip {
    pub(super) fn load_file(&self, files: &FileSource) -> Result<ShipFile> {
        match &self.file {
            Some(path) => ShipFile::load_from(files, path, |_step| {}),
            None => Ok(ShipFile::brig()),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.berth.check()?;
        self.controls.check()
    }
}
