//! The description of a scene's flow map.

use std::path::PathBuf;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::SceneMap;
use crate::error::{check, require};
use crate::import::FileSource;
use crate::{FlowMap, Result, SeaSettings};

/// An image of a current that varies with place, which [`FlowMap::load`] reads.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneFlow {
    /// The image's file.
    pub image: PathBuf,
    /// The middle of its rectangle, as world (x, z).
    #[serde(default, rename = "position")]
    pub middle_m: DVec2,
    /// The lengths of the rectangle's sides along x and z.
    #[serde(rename = "size")]
    pub size_m: DVec2,
    /// The speed that a white channel stands for.
    #[serde(rename = "speed")]
    pub speed_m_s: f64,
    /// Whether the current [turns with the tide](FlowMap::tidal).
    #[serde(default, rename = "tidal")]
    pub is_tidal: bool,
}

impl SceneFlow {
    /// A steady current from an image on a rectangle.
    pub fn new(map: SceneMap, speed_m_s: f64) -> Self {
        Self { image: map.image, middle_m: map.middle_m, size_m: map.size_m, speed_m_s, is_tidal: false }
    }

    pub(super) fn check(&self, sea: &SeaSettings) -> Result<()> {
        check("a flow map's speed (m/s)", self.speed_m_s, 0.0..=FlowMap::MAX_SPEED_M_S)?;
        require(!self.is_tidal || !sea.tides.is_empty(), "a tidal flow needs a tide; add a [[sea.tide]]")?;
        SceneMap::new("", self.middle_m, self.size_m).check()
    }

    pub(super) fn load(&self, files: &FileSource) -> Result<FlowMap> {
        let map = FlowMap::load_from(files, &self.image, self.middle_m, self.size_m, self.speed_m_s)?;
        Ok(if self.is_tidal { map.tidal() } else { map })
    }
}
