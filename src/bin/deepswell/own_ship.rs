//! `--ship`: the user's own ship, in place of the scene's first.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use deepswell::glam::DVec3;
use deepswell::{Scene, SceneShip};
use tempfile::TempDir;

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, built_in_ship};

/// The length (m) of the ship that the built-in scenes are laid out round.
const BRIG_LENGTH_M: f64 = 24.0;
/// The default camera looks up at the brig's sails. For another ship its target is lowered to this share of that height.
const TARGET_HEIGHT_SHARE: f64 = 0.4;

#[derive(clap::Args, Default, PartialEq)]
pub struct OwnShip {
    /// The ship to sail: brig, speedboat, tug, sloop, a ship file, or a model with the hull flags
    #[arg(long, value_name = "FILE")]
    pub ship: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

impl OwnShip {
    /// The flags' scene with this ship in it.
    ///
    /// A scene can name only ship files, so a bare model is given one in a temporary folder. That folder is returned
    /// too, and must be kept for as long as the scene is used.
    pub fn scene(&self, flags: &Flags) -> Result<(Scene, Option<TempDir>)> {
        let mut scene = flags.scene()?;
        let has_hull_flags = self.hull != HullFlags::default();
        let Some(path) = &self.ship else {
            ensure!(!has_hull_flags, "the hull flags need a model; give --ship FILE");
            return Ok((scene, None));
        };

        let loaded = self.hull.load(path, &scene.sea)?;
        let (ship_file, temporary_folder) = match &loaded.model {
            Some(model) => {
                let folder = tempfile::tempdir()?;
                let ship_file = folder.path().join("ship.toml");
                model.ship_file_writer(path, &self.hull, &loaded.settings).save(&ship_file)?;
                (ship_file, Some(folder))
            }
            None => {
                ensure!(!has_hull_flags, "a scene takes a ship file as it is; set roll_damping in its [hull] table");
                (path.clone(), None)
            }
        };
        if scene.ships.is_empty() {
            scene.ships.push(SceneShip::default());
        }
        scene.ships[0].built_in = built_in_ship(path).unwrap_or_default();
        scene.ships[0].file = Some(ship_file).filter(|_| built_in_ship(path).is_none());
        if flags.scene.is_none() {
            rescale_layout(&mut scene, loaded.settings.hull.size_m().max_element() / BRIG_LENGTH_M);
        }
        Ok((scene, temporary_folder))
    }
}

/// Moves the camera in or out to suit a first ship of another size, and moves the floating bodies clear of a larger one.
fn rescale_layout(scene: &mut Scene, scale: f64) {
    let ship_m = scene.ships[0].berth.position_m;
    let centre_m = DVec3::new(ship_m.x, 0.0, ship_m.y);
    let camera = &mut scene.camera;
    let lowered_target_m = camera.target_m.with_y(TARGET_HEIGHT_SHARE * camera.target_m.y);
    camera.position_m = centre_m.lerp(camera.position_m, scale);
    camera.target_m = centre_m.lerp(lowered_target_m, scale);
    for body in &mut scene.bodies {
        body.berth.position_m = ship_m.lerp(body.berth.position_m, scale.max(1.0));
    }
}
