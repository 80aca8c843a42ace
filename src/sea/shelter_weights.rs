//! Stores a shelter's weights, as one map or several. `mixed_shelter.rs` reads them.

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

/// The four weights at each node of some maps. Where maps overlap, the lowest weight counts.
#[derive(Clone, PartialEq)]
pub(crate) struct ShelterWeights {
    /// A chart round all the maps.
    pub chart: Chart,
    /// The texels of every map, one map after another.
    pub texels: Arc<[ShelterTexel]>,
    maps: Arc<[MapLocation]>,
    pub bvh: Arc<ChartBvh>,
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
    pub chart: Chart,
    pub texels: Vec<ShelterTexel>,
}

impl ShelterMap {
    /// Makes a map from the weights at each node, and fails as [`Shelter::new`](super::Shelter::new) does.
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        chart.check()?;
        let mut texels = Vec::with_capacity(chart.len());
        let mut has_nan = false;
        // Taking one more than is needed shows that there are too many, even if they never end.
        for (node_weights, index) in weights.into_iter().zip(0..=chart.len() as u32) {
            let is_on_edge = chart.is_on_edge(UVec2::new(index % chart.nodes.x, index / chart.nodes.x));
            has_nan |= node_weights.is_nan();
            texels.push(if is_on_edge {
                ShelterWeights::OPEN_SEA
            } else {
                (255.0 * node_weights + 0.5).as_u8vec4().into()
            });
        }
        require(texels.len() == chart.len(), "give one set of a shelter's weights for each node of its chart")?;
        require(!has_nan, "a shelter's weight is NaN; give numbers from 0 to 1")?;
        Ok(Self { chart, texels })
    }
}

impl ShelterWeights {
    /// The texel that leaves all waves as they are.
    pub const OPEN_SEA: ShelterTexel = [u8::MAX; SHELTER_CLASSES];

    /// Joins one map or more, which all lie within `chart`.
    pub fn new(chart: Chart, maps: Vec<ShelterMap>) -> Self {
        let bvh = ChartBvh::new(maps.iter().map(|map| map.chart));
        let (mut texels, mut locations) = (Vec::new(), Vec::new());
        for map in maps {
            locations.push(MapLocation { chart: map.chart, first_texel: texels.len() });
            texels.extend(map.texels);
        }
        Self { chart, texels: texels.into(), maps: locations.into(), bvh: bvh.into() }
    }

    pub fn charts(&self) -> impl ExactSizeIterator<Item = Chart> {
        self.maps.iter().map(|map| map.chart)
    }

    /// Copies of the maps.
    pub fn maps(&self) -> impl Iterator<Item = ShelterMap> {
        (0..self.maps.len()).map(|map| ShelterMap { chart: self.chart_of(map), texels: self.texels_of(map).to_vec() })
    }

    #[inline(always)]
    pub fn chart_of(&self, map: usize) -> Chart {
        self.maps[map].chart
    }

    #[inline(always)]
    pub fn texels_of(&self, map: usize) -> &[ShelterTexel] {
        let MapLocation { chart, first_texel } = self.maps[map];
        &self.texels[first_texel..][..chart.len()]
    }

    /// The class of waves of this length, which is the index of their weight.
    pub fn class_of(wavelength_m: f64) -> usize {
        MIN_WAVELENGTHS_M.into_iter().filter(|&min_m| wavelength_m < min_m).count()
    }
}

impl std::fmt::Debug for ShelterWeights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShelterWeights").field("chart", &self.chart).finish_non_exhaustive()
    }
}
