//! The description of a scene's land: which images and models it is made of, and where they lie.

use std::path::PathBuf;

use glam::{DAffine3, DQuat, DVec2, DVec3, UVec2};
use serde::{Deserialize, Serialize};

use crate::error::{check, check_bearing, check_position};
use crate::import::{FileSource, Model};
use crate::{Chart, Heightfield, Land, Result, Structure};

/// The furthest that a heightfield may reach above or below still water. It is past any mountain or trench on Earth.
const MAX_HEIGHT_M: f64 = 2e4;

/// One part of a [`Scene`](crate::Scene)'s land: a terrain or a static mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "terrain")]
pub enum SceneLand {
    /// The built-in island, which [`Land::island`] generates.
    Island,
    /// A terrain from an image of heights, which [`Heightfield::load`] reads.
    #[non_exhaustive]
    Heightfield {
        /// The image, and where it lies.
        map: SceneMap,
        /// The heights that black and white stand for.
        heights_m: Option<[f64; 2]>,
        /// An image of the terrain's colours.
        texture: Option<PathBuf>,
    },
    /// A static mesh from a model file that has +Y up.
    #[non_exhaustive]
    Model {
        /// The model's file.
        file: PathBuf,
        /// Where the model's origin goes in the world.
        position_m: DVec3,
        /// The bearing of the model's +X axis.
        heading_rad: f64,
        /// Metres in one of the model's units.
        scale: f64,
        /// Whether the model stops waves. A pier on piles, for example, does not.
        shelters: bool,
    },
}

/// An image that is laid north up on a rectangle of the world, such as a heightmap.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneMap {
    /// The image's file.
    pub image: PathBuf,
    /// The middle of the rectangle, as world (x, z).
    #[serde(default, rename = "position")]
    pub middle_m: DVec2,
    /// The lengths of the rectangle's sides along x and z.
    #[serde(rename = "size")]
    pub size_m: DVec2,
}

impl SceneMap {
    /// An image on a rectangle of this size about this middle.
    pub fn new(image: impl Into<PathBuf>, middle_m: DVec2, size_m: DVec2) -> Self {
        Self { image: image.into(), middle_m, size_m }
    }

    /// Checks the rectangle. The image has not been read yet, so the smallest grid stands in for its pixels.
    pub(super) fn check(&self) -> Result<()> {
        Chart::new(self.middle_m, self.size_m, UVec2::splat(2)).check()
    }
}

/// Reads the files of every part. Parts with the same heightmap share its memory.
pub(super) fn load(parts: &[SceneLand], files: &FileSource) -> Result<Land> {
    let (mut land, mut loaded) = (Land::default(), Vec::new());
    for part in parts {
        part.load_into(&mut land, files, &mut loaded)?;
    }
    Ok(land)
}

/// What a heightfield's heights and colours are read from.
type HeightfieldFiles<'a> = (&'a PathBuf, Option<[f64; 2]>, &'a Option<PathBuf>);

impl SceneLand {
    /// A heightfield with no texture. `heights_m` are the heights that black and white stand for.
    pub fn heightfield(map: SceneMap, heights_m: Option<[f64; 2]>) -> Self {
        Self::Heightfield { map, heights_m, texture: None }
    }

    /// A model whose units are metres, and which stops waves.
    pub fn model(file: impl Into<PathBuf>, position_m: DVec3, heading_rad: f64) -> Self {
        Self::Model { file: file.into(), position_m, heading_rad, scale: 1.0, shelters: true }
    }

    /// Reads this part's files, and adds what they hold to `land`.
    fn load_into<'a>(
        &'a self,
        land: &mut Land,
        files: &FileSource,
        loaded: &mut Vec<(HeightfieldFiles<'a>, Heightfield)>,
    ) -> Result<()> {
        match self {
            Self::Island => {
                let island = Land::island();
                land.heightfields.extend(island.heightfields);
                land.structures.extend(island.structures);
            }
            Self::Heightfield { map, heights_m, texture } => {
                let own_files = (&map.image, *heights_m, texture);
                if let Some((_, earlier)) = loaded.iter().find(|(earlier_files, _)| *earlier_files == own_files) {
                    land.heightfields.push(earlier.laid_on(map.middle_m, map.size_m)?);
                    return Ok(());
                }
                let range_m = heights_m.map(|[black_m, white_m]| black_m..=white_m);
                let mut heightfield = Heightfield::load_from(files, &map.image, map.middle_m, map.size_m, range_m)?;
                if let Some(texture) = texture {
                    heightfield = heightfield.with_texture_from(files, texture)?;
                }
                loaded.push((own_files, heightfield.clone()));
                land.heightfields.push(heightfield);
            }
            Self::Model { file, position_m, heading_rad, scale, shelters } => {
                // A bearing is clockwise from above, and a rotation about +Y is anticlockwise.
                let rotation = DQuat::from_rotation_y(-heading_rad);
                let world_from_model =
                    DAffine3::from_scale_rotation_translation(DVec3::splat(*scale), rotation, *position_m);
                let structure = Structure::from_model(Model::load_from(files, file)?, world_from_model)?;
                land.structures.push(if *shelters { structure } else { structure.open_to_waves() });
            }
        }
        Ok(())
    }

    /// The path of every file that this part names.
    pub(super) fn file_paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let paths = match self {
            Self::Island => [None, None],
            Self::Heightfield { map, texture, .. } => [Some(&mut map.image), texture.as_mut()],
            Self::Model { file, .. } => [Some(file), None],
        };
        paths.into_iter().flatten()
    }

    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::Island => Ok(()),
            Self::Heightfield { map, heights_m, .. } => {
                for &height_m in heights_m.iter().flatten() {
                    check("a heightfield's height (m)", height_m, -MAX_HEIGHT_M..=MAX_HEIGHT_M)?;
                }
                map.check()
            }
            Self::Model { position_m, heading_rad, scale, .. } => {
                check_position("a model's position (m)", &position_m.to_array())?;
                check_bearing("a model's heading (degrees)", *heading_rad)?;
                check("a model's scale", *scale, 1e-6..=1e6)
            }
        }
    }
}
