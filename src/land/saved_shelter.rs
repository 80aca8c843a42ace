//! A shelter in a snapshot, or on its way to a client.
//!
//! A derived shelter is stored as its land, which is far smaller than its bakes. The reader bakes it again.

use std::any::Any;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::coast::Shoreline;
use super::{Heightfield, Land, Structure};
use crate::error::require;
use crate::sea::{ShelterMap, ShelterWeights};
use crate::{Chart, Result, Shelter};

#[derive(Serialize, Deserialize)]
struct SavedShelter {
    chart: Chart,
    /// The painted maps, within that chart.
    maps: Vec<ShelterMap>,
    #[serde(default)]
    land: SavedLand,
    #[serde(default)]
    mean_level_m: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct SavedLand {
    /// Each heightfield's chart, and the index of its heights.
    heightfields: Vec<(Chart, usize)>,
    heights_m: Vec<Arc<[f32]>>,
    structures: Vec<Arc<[[DVec3; 3]]>>,
}

impl SavedLand {
    fn of(land: &Land) -> Self {
        let structures = land.structures.iter().map(|structure| structure.triangles_m.clone()).collect();
        let mut saved = Self { structures, ..Self::default() };
        for field in &land.heightfields {
            let known = saved.heights_m.iter().position(|heights_m| Arc::ptr_eq(heights_m, &field.heights_m));
            saved.heightfields.push((field.chart(), known.unwrap_or(saved.heights_m.len())));
            saved.heights_m.extend(known.is_none().then(|| field.heights_m.clone()));
        }
        saved
    }

    fn into_land(self) -> Result<Land> {
        let mut land = Land::default();
        for (chart, index) in self.heightfields {
            let heights_m = self.heights_m.get(index).cloned().unwrap_or_default();
            land.heightfields.push(Heightfield::sharing(chart, heights_m)?);
        }
        for triangles_m in self.structures {
            land.structures.push(Structure::new(triangles_m.iter().copied())?);
        }
        Ok(land)
    }
}

impl SavedShelter {
    fn into_shelter(self) -> Result<Shelter> {
        self.chart.check()?;
        self.maps.iter().try_for_each(|map| map.chart.check())?;
        let coast =
            Shoreline::new(&self.land.into_land()?, self.mean_level_m)?.map(|shoreline| Arc::new(shoreline) as _);
        let is_whole = self.maps.iter().all(|map| map.texels.len() == map.chart.len());
        require(is_whole && (coast.is_some() || !self.maps.is_empty()), "a shelter's weights do not fit its chart")?;
        let painted = (!self.maps.is_empty()).then(|| ShelterWeights::new(self.chart, self.maps));
        Ok(Shelter { painted, coast })
    }
}

impl Serialize for Shelter {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let shoreline = self.coast.as_deref().and_then(|coast| (coast as &dyn Any).downcast_ref::<Shoreline>());
        let saved = SavedShelter {
            chart: self.painted.as_ref().map_or_else(|| self.chart(), |painted| painted.chart),
            maps: self.painted.iter().flat_map(ShelterWeights::maps).collect(),
            land: shoreline.map(|shoreline| SavedLand::of(&shoreline.land)).unwrap_or_default(),
            mean_level_m: shoreline.map_or(0.0, |shoreline| shoreline.mean_level_m),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shelter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        SavedShelter::deserialize(deserializer)?.into_shelter().map_err(serde::de::Error::custom)
    }
}
