//! The description of one ship in a scene.

use std::path::PathBuf;

use crate::import::{BuiltInShip, FileSource, ShipFile};
use crate::{Autopilot, Berth, Controls, Result};

/// One ship of a [`Scene`](crate::Scene): which ship it is, where it spawns, and how its controls are set.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SceneShip {
    /// The name by which people, moorings and the camera refer to the ship.
    pub name: String,
    /// The path of its ship file, or `None` for a built-in ship.
    pub file: Option<PathBuf>,
    /// Which ship it is, if it has no file. The default is the brig.
    pub built_in: BuiltInShip,
    /// The pose and the speed that the ship spawns with.
    pub berth: Berth,
    /// The controls that the ship starts with.
    pub controls: Controls,
    /// The autopilot that it starts with.
    pub autopilot: Option<Autopilot>,
}

impl SceneShip {
    pub(super) fn load_file(&self, files: &FileSource) -> Result<ShipFile> {
        match &self.file {
            Some(path) => ShipFile::load_from(files, path, |_step| {}),
            None => Ok(ShipFile::built_in(self.built_in)),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.berth.check()?;
        self.autopilot.iter().try_for_each(Autopilot::check)?;
        self.controls.check()
    }
}
