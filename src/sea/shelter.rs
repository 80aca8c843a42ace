//! The wave attenuation map, which lowers the waves from place to place.
//!
//! This file stores the map. `land/` derives one from a coast, and `mixed_shelter.rs` reads it.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::Chart;
use super::chart_bvh::ChartBvh;
use crate::Result;
use crate::error::require;

/// A shelter sorts waves by length into this many classes, and has one weight for each.
pub(crate) const SHELTER_CLASSES: usize = 4;

/// The length (m) of the shortest wave in each class but the last.
const MIN_WAVELENGTHS_M: [f64; SHELTER_CLASSES - 1] = [28.0, 5.0, 0.8];

/// The four weights of one node, each from 0 to 255.
pub(crate) type ShelterTexel = [u8; SHELTER_CLASSES];

/// A wave attenuation map, which says how much of the open sea's waves is left at each place.
///
/// It has four weights from 0 to 1, for four lengths of wave.
///
/// | Weight | Waves | The default tiles that it scales |
/// |---|---|---|
/// | 0, red | Over 28 m | 4,001 and 1,021 m |
/// | 1, green | 5 to 28 m | 167 m |
/// | 2, blue | 0.8 to 5 m | 29 m |
/// | 3, alpha | Ripples | 4.9 m |
///
/// Weights are kept in steps of 1/255, and are interpolated bilinearly between nodes. The edge of the map, and all
/// beyond it, is open sea.
///
/// A shelter that is derived from scattered land has a map for each group of it. Where maps overlap, the lowest weight
/// counts.
#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "world",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "SavedShelter", try_from = "SavedShelter")
)]
#[doc(alias = "attenuation", alias = "wave mask", alias = "lee")]
pub struct Shelter {
    chart: Chart,
    /// The texels of every map, one map after another.
    pub(crate) texels: Arc<[ShelterTexel]>,
    maps: Arc<[MapLocation]>,
    pub(crate) bvh: Arc<ChartBvh>,
}

/// Where one of a shelter's maps is, in the world and among the texels.
#[derive(Clone, Copy, PartialEq)]
struct MapLocation {
    chart: Chart,
    first_texel: usize,
}

/// One map of a shelter: the weights at each node of one chart.
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ShelterMap {
    chart: Chart,
    texels: Vec<ShelterTexel>,
}

impl ShelterMap {
    /// Makes a map from the weights at each node, and fails as [`Shelter::new`] does.
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        chart.check()?;
        let mut texels = Vec::with_capacity(chart.len());
        let mut has_nan = false;
        // Taking one more than is needed shows that there are too many, even if they never end.
        for (node_weights, index) in weights.into_iter().zip(0..=chart.len() as u32) {
            let node = UVec2::new(index % chart.nodes.x, index / chart.nodes.x);
            let is_on_edge = node.min_element() == 0 || node.cmpeq(chart.nodes - 1).any();
            has_nan |= node_weights.is_nan();
            texels.push(if is_on_edge { Shelter::OPEN_SEA } else { (255.0 * node_weights + 0.5).as_u8vec4().into() });
        }
        require(texels.len() == chart.len(), "give one set of a shelter's weights for each node of its chart")?;
        require(!has_nan, "a shelter's weight is NaN; give numbers from 0 to 1")?;
        Ok(Self { chart, texels })
    }
}

impl Shelter {
    /// The texel that leaves all waves as they are.
    pub(crate) const OPEN_SEA: ShelterTexel = [u8::MAX; SHELTER_CLASSES];

    /// Makes a shelter from the weights at each of the chart's nodes, row by row. Weights are clamped to 0 and 1.
    ///
    /// # Errors
    /// If the chart is out of range, there is not one set of weights for each node, or a weight is NaN.
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        Ok(Self::from_maps(chart, vec![ShelterMap::new(chart, weights)?]))
    }

    /// Where the shelter lies. If it has several maps, this is a coarser chart round them all.
    pub fn chart(&self) -> Chart {
        self.chart
    }

    /// Where each of the shelter's maps lies.
    pub fn charts(&self) -> impl ExactSizeIterator<Item = Chart> {
        self.maps.iter().map(|map| map.chart)
    }

    /// Makes a shelter from one map or more, which all lie within `chart`.
    pub(crate) fn from_maps(chart: Chart, maps: Vec<ShelterMap>) -> Self {
        let bvh = ChartBvh::new(maps.iter().map(|map| map.chart));
        let (mut texels, mut locations) = (Vec::new(), Vec::new());
        for map in maps {
            locations.push(MapLocation { chart: map.chart, first_texel: texels.len() });
            texels.extend(map.texels);
        }
        Self { chart, texels: texels.into(), maps: locations.into(), bvh: bvh.into() }
    }

    #[inline(always)]
    pub(crate) fn chart_of(&self, map: usize) -> Chart {
        self.maps[map].chart
    }

    #[inline(always)]
    pub(crate) fn texels_of(&self, map: usize) -> &[ShelterTexel] {
        let MapLocation { chart, first_texel } = self.maps[map];
        &self.texels[first_texel..][..chart.len()]
    }

    /// The class of waves of this length, which is the index of their weight.
    pub(crate) fn class_of(wavelength_m: f64) -> usize {
        MIN_WAVELENGTHS_M.into_iter().filter(|&min_m| wavelength_m < min_m).count()
    }
}

impl std::fmt::Debug for Shelter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shelter").field("chart", &self.chart).finish_non_exhaustive()
    }
}

/// A shelter in a snapshot.
#[cfg(feature = "world")]
#[derive(serde::Serialize, serde::Deserialize)]
struct SavedShelter {
    chart: Chart,
    maps: Vec<ShelterMap>,
}

#[cfg(feature = "world")]
impl From<Shelter> for SavedShelter {
    fn from(shelter: Shelter) -> Self {
        let map = |index| ShelterMap { chart: shelter.chart_of(index), texels: shelter.texels_of(index).to_vec() };
        Self { chart: shelter.chart, maps: (0..shelter.maps.len()).map(map).collect() }
    }
}

#[cfg(feature = "world")]
impl TryFrom<SavedShelter> for Shelter {
    type Error = crate::Error;

    fn try_from(SavedShelter { chart, maps }: SavedShelter) -> Result<Self> {
        chart.check()?;
        maps.iter().try_for_each(|map| map.chart.check())?;
        let is_whole = !maps.is_empty() && maps.iter().all(|map| map.texels.len() == map.chart.len());
        require(is_whole, "a shelter's weights do not fit its chart")?;
        Ok(Self::from_maps(chart, maps))
    }
}
