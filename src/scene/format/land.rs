//! A scene file's `[[land]]` tables.
//!
//! One table has the keys of all three kinds of land. Which of `generated`, `heightfield` and `model` is given decides
//! the kind, and a key of another kind is an error.

use std::path::PathBuf;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::error::require;
use crate::scene::{SceneLand, SceneMap};
use crate::{Error, ErrorKind, Result};

/// The lands that are made by code and need no file.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Generated {
    Island,
}

/// A [`SceneLand`] as a file gives it.
#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LandTable {
    generated: Option<Generated>,
    heightfield: Option<PathBuf>,
    model: Option<PathBuf>,
    /// The world (x, z) of a heightfield's middle, or of a model's origin.
    position: Option<DVec2>,

    // The keys of a heightfield.
    size: Option<DVec2>,
    heights: Option<[f64; 2]>,
    texture: Option<PathBuf>,

    // The keys of a model.
    elevation: Option<f64>,
    heading: Option<f64>,
    scale: Option<f64>,
    shelters: Option<bool>,
}

impl LandTable {
    /// The checked land. Each key is taken out of the table as it is used, so any that remains is of the wrong kind.
    pub fn into_land(mut self) -> Result<SceneLand> {
        let (land, allowed_keys) = match (self.generated.take(), self.heightfield.take(), self.model.take()) {
            (Some(Generated::Island), None, None) => (SceneLand::Island, "generated land takes no other keys"),
            (None, Some(image), None) => {
                (self.take_heightfield(image)?, "a heightfield takes only position, size, heights and texture")
            }
            (None, None, Some(file)) => {
                (self.take_model(file), "a model takes only position, elevation, heading, scale and shelters")
            }
            _ => return Err(Error::Invalid("give exactly one of heightfield, model and generated".to_owned())),
        };
        require(self == Self::default(), allowed_keys)?;
        land.check()?;
        Ok(land)
    }

    fn take_heightfield(&mut self, image: PathBuf) -> Result<SceneLand> {
        let Some(size_m) = self.size.take() else {
            return Err(Error::new(ErrorKind::Malformed, "give the heightfield's size = [x, z]"));
        };
        let middle_m = self.position.take().unwrap_or_default();
        Ok(SceneLand::Heightfield {
            map: SceneMap::new(image, middle_m, size_m),
            heights_m: self.heights.take(),
            texture: self.texture.take(),
        })
    }

    fn take_model(&mut self, file: PathBuf) -> SceneLand {
        let DVec2 { x: x_m, y: z_m } = self.position.take().unwrap_or_default();
        let elevation_m = self.elevation.take().unwrap_or(0.0);
        SceneLand::Model {
            file,
            position_m: DVec3::new(x_m, elevation_m, z_m),
            heading_rad: self.heading.take().unwrap_or(0.0).to_radians(),
            scale: self.scale.take().unwrap_or(1.0),
            shelters: self.shelters.take().unwrap_or(true),
        }
    }
}

impl From<&SceneLand> for LandTable {
    fn from(land: &SceneLand) -> Self {
        match land.clone() {
            SceneLand::Island => Self { generated: Some(Generated::Island), ..Self::default() },
            SceneLand::Heightfield { map, heights_m, texture } => Self {
                heightfield: Some(map.image),
                position: Some(map.middle_m),
                size: Some(map.size_m),
                heights: heights_m,
                texture,
                ..Self::default()
            },
            SceneLand::Model { file, position_m, heading_rad, scale, shelters } => Self {
                model: Some(file),
                position: Some(position_m.xz()),
                elevation: Some(position_m.y),
                heading: Some(rounded_degrees(heading_rad)),
                scale: Some(scale),
                shelters: Some(shelters),
                ..Self::default()
            },
        }
    }
}
