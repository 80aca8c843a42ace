//! `--ship`: the user's own ship, in place of the scene's first.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use deepswell::glam::DVec3;
use deepswell::{Scene, SceneShip};
use tempfile::TempDir;

use crate::flags::Flags;
use crate::hull_flags::HullFlags;

/// The length (m) of the ship that the built-in scenes are laid out round.
const USUAL_LENGTH_M: f64 = 24.0;

#[derive(clap::Args, Default, PartialEq)]
pub struct OwnShip {
    /// Sail your own ship: a ship file, or a model with the hull flags
    #[arg(long, value_name = "FILE")]
    pub ship: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

impl OwnShip {
    /// The flags' scene with this ship in it, and a folder that must be kept for as long as the scene is used.
    pub fn scene(&self, flags: &Flags) -> Result<(Scene, Option<TempDir>)> {
        let mut scene = flags.scene()?;
        ensure!(
            self.ship.is_some() || self.hull == HullFlags::default(),
            "the hull flags need a model; give --ship FILE"
        );
        let folder = self.ship.as_ref().map(|path| put_in(&mut scene, path, &self.hull, flags.scene.is_none()));
        Ok((scene, folder.transpose()?.flatten()))
    }
}

/// A bare model is given a ship file in a temporary folder. With `refit`, the camera and the flotsam move in or out to
/// suit the ship's size.
fn put_in(scene: &mut Scene, path: &Path, flags: &HullFlags, refit: bool) -> Result<Option<TempDir>> {
    let loaded = flags.load(path, &scene.sea)?;
    ensure!(
        loaded.model.is_some() || *flags == HullFlags::default(),
        "a scene takes a ship file as it is; set roll_damping in its [hull] table"
    );
    let (mut file, mut folder) = (path.to_owned(), None);
    if let Some(model) = &loaded.model {
        file = folder.insert(tempfile::tempdir()?).path().join("ship.toml");
        model.draft(path, flags, &loaded.settings).save(&file)?;
    }
    if scene.ships.is_empty() {
        scene.ships.push(SceneShip::default());
    }
    scene.ships[0].file = Some(file);

    if refit {
        let (scale, berth_m) =
            (loaded.settings.hull.size_m().max_element() / USUAL_LENGTH_M, scene.ships[0].berth.position_m);
        let middle_m = DVec3::new(berth_m.x, 0.0, berth_m.y);
        scene.camera.position_m = middle_m.lerp(scene.camera.position_m, scale);
        scene.camera.target_m = middle_m.lerp(scene.camera.target_m.with_y(0.4 * scene.camera.target_m.y), scale);
        for body in &mut scene.bodies {
            body.berth.position_m = berth_m.lerp(body.berth.position_m, scale.max(1.0));
        }
    }
    Ok(folder)
}
