//! `--ship`: the user's own ship, in place of the scene's first.

use std::path::Path;

use anyhow::Result;
use deepswell::glam::DVec3;
use deepswell::import::Draft;
use deepswell::{Scene, SceneShip};
use tempfile::TempDir;

use crate::hull_flags::HullFlags;

/// The length (m) of the ship that the built-in scenes are laid out round.
const USUAL_LENGTH_M: f64 = 24.0;

/// A bare model is given a ship file in a temporary folder, which is handed back to be kept. With `refit`, the camera
/// and the flotsam move in or out to suit the ship's size.
pub fn put_in(scene: &mut Scene, path: &Path, flags: &HullFlags, refit: bool) -> Result<Option<TempDir>> {
    let loaded = flags.load(path, &scene.sea)?;
    let (mut file, mut folder) = (path.to_owned(), None);
    if let Some((model, axes)) = &loaded.model {
        file = folder.insert(tempfile::tempdir()?).path().join("ship.toml");
        Draft::new(path, model, &flags.node, axes, &loaded.settings).save(&file)?;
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
        scene.bodies.iter_mut().for_each(|body| body.position_m = berth_m.lerp(body.position_m, scale.max(1.0)));
    }
    Ok(folder)
}
