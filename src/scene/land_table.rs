//! The land of a scene and its painted shelter: the `[[land]]` and `[shelter]` tables.

use std::path::PathBuf;

use glam::{DAffine3, DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::tables::degrees;
use crate::error::{check, check_bearing, check_position, require};
use crate::import::Model;
use crate::{Chart, Error, Heightfield, Land, Result, Structure};

/// One part of a [`Scene`](crate::Scene)'s land.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SceneLand {
    /// [`Land::island`].
    Island,
    /// As [`Heightfield::load`] takes it.
    #[non_exhaustive]
    Heightfield {
        /// The image, and where it lies.
        map: SceneMap,
        /// What black and white stand for.
        heights_m: Option<[f64; 2]>,
        /// An image of its colours.
        texture: Option<PathBuf>,
    },
    /// A model file with +Y up.
    #[non_exhaustive]
    Model {
        /// The file.
        file: PathBuf,
        /// Where its origin goes.
        position_m: DVec3,
        /// The bearing of its +X.
        heading_rad: f64,
        /// Metres in one of its units.
        scale: f64,
        /// Whether it stops waves.
        shelters: bool,
    },
}

/// An image, laid north up on a rectangle of the world.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneMap {
    /// The file.
    pub image: PathBuf,
    /// The rectangle's middle, as (x, z).
    #[serde(default, rename = "position")]
    pub middle_m: DVec2,
    /// Its sides along x and z.
    #[serde(rename = "size")]
    pub size_m: DVec2,
}

impl SceneMap {
    /// An image on a rectangle of this size about this middle.
    pub fn new(image: impl Into<PathBuf>, middle_m: DVec2, size_m: DVec2) -> Self {
        Self { image: image.into(), middle_m, size_m }
    }

    pub(super) fn check(&self) -> Result<()> {
        Chart::new(self.middle_m, self.size_m, [2, 2].into()).check()
    }
}

impl SceneLand {
    /// A heightfield with no texture.
    pub fn heightfield(map: SceneMap, heights_m: Option<[f64; 2]>) -> Self {
        Self::Heightfield { map, heights_m, texture: None }
    }

    /// A model in metres, which stops waves.
    pub fn model(file: impl Into<PathBuf>, position_m: DVec3, heading_rad: f64) -> Self {
        Self::Model { file: file.into(), position_m, heading_rad, scale: 1.0, shelters: true }
    }

    pub(super) fn add_to(&self, mut land: Land) -> Result<Land> {
        match self {
            Self::Island => {
                let island = Land::island();
                land.heightfields.extend(island.heightfields);
                land.structures.extend(island.structures);
            }
            Self::Heightfield { map, heights_m, texture } => {
                let field = Heightfield::load(&map.image, map.middle_m, map.size_m, heights_m.map(|[a, b]| a..=b))?;
                land.heightfields.push(texture.iter().try_fold(field, Heightfield::with_texture)?);
            }
            &Self::Model { ref file, position_m, heading_rad, scale, shelters } => {
                let turn = DQuat::from_rotation_y(-heading_rad);
                let placed = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, position_m);
                let structure = Structure::from_model(Model::load(file)?, placed)?;
                land.structures.push(if shelters { structure } else { structure.open_to_waves() });
            }
        }
        Ok(land)
    }

    pub(super) fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let files = match self {
            Self::Island => [None, None],
            Self::Heightfield { map, texture, .. } => [Some(&mut map.image), texture.as_mut()],
            Self::Model { file, .. } => [Some(file), None],
        };
        files.into_iter().flatten()
    }

    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self::Island => Ok(()),
            Self::Heightfield { ref map, heights_m, .. } => {
                heights_m.iter().flatten().try_for_each(|&it| check("a heightfield's height (m)", it, -2e4..=2e4))?;
                map.check()
            }
            Self::Model { position_m, heading_rad, scale, .. } => {
                check_position("a model's position (m)", &position_m.to_array())?;
                check_bearing("a model's heading (degrees)", heading_rad)?;
                check("a model's scale", scale, 1e-6..=1e6)
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Generated {
    Island,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LandTable {
    generated: Option<Generated>,
    heightfield: Option<PathBuf>,
    model: Option<PathBuf>,
    position: Option<DVec2>,
    size: Option<DVec2>,
    heights: Option<[f64; 2]>,
    texture: Option<PathBuf>,
    elevation: Option<f64>,
    heading: Option<f64>,
    scale: Option<f64>,
    shelters: Option<bool>,
}

impl LandTable {
    pub fn into_land(mut self) -> Result<SceneLand> {
        let (land, keys) = match (self.generated.take(), self.heightfield.take(), self.model.take()) {
            (Some(Generated::Island), None, None) => (SceneLand::Island, "generated land takes no other keys"),
            (None, Some(image), None) => {
                let size_m =
                    self.size.take().ok_or(Error::Invalid("give the heightfield's size = [x, z]".to_owned()))?;
                let map = SceneMap::new(image, self.position.take().unwrap_or_default(), size_m);
                let land = SceneLand::Heightfield { map, heights_m: self.heights.take(), texture: self.texture.take() };
                (land, "a heightfield takes only position, size, heights and texture")
            }
            (None, None, Some(file)) => {
                let at_m = self.position.take().unwrap_or_default();
                let land = SceneLand::Model {
                    file,
                    position_m: DVec3::new(at_m.x, self.elevation.take().unwrap_or(0.0), at_m.y),
                    heading_rad: self.heading.take().unwrap_or(0.0).to_radians(),
                    scale: self.scale.take().unwrap_or(1.0),
                    shelters: self.shelters.take().unwrap_or(true),
                };
                (land, "a model takes only position, elevation, heading, scale and shelters")
            }
            _ => return Err(Error::Invalid("give exactly one of heightfield, model and generated".to_owned())),
        };
        require(self == Self::default(), keys)?;
        land.check().map(|()| land)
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
                position: Some(DVec2::new(position_m.x, position_m.z)),
                elevation: Some(position_m.y),
                heading: Some(degrees(heading_rad)),
                scale: Some(scale),
                shelters: Some(shelters),
                ..Self::default()
            },
        }
    }
}
