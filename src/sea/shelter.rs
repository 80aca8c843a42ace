//! A map that lowers the waves from place to place.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::Chart;
use super::chart_tree::ChartTree;
use crate::Result;
use crate::error::require;

/// How much of the open sea's waves is left at each place: four weights from 0 to 1, for four lengths of wave.
///
/// | Weight | Waves | With the usual tiles |
/// |---|---|---|
/// | 0, red | Over 28 m | Those of 4,001 and 1,021 m |
/// | 1, green | 5 to 28 m | 167 m |
/// | 2, blue | 0.8 to 5 m | 29 m |
/// | 3, alpha | Ripples | 4.9 m |
///
/// Weights are kept in steps of 1/255, and are bilinear between nodes. The rim, and all beyond it, is open sea.
///
/// A shelter that is derived from scattered land has a map for each group of it. Where maps overlap, the lowest weight
/// counts.
#[derive(Clone, PartialEq)]
pub struct Shelter {
    chart: Chart,
    /// The weights at each node of each map, one map after another.
    pub(crate) texels: Arc<[[u8; 4]]>,
    /// Each map's chart, and the index of its first texel.
    maps: Arc<[(Chart, usize)]>,
    pub(crate) tree: Arc<ChartTree>,
}

/// The weights at each node of one chart.
pub(crate) struct ShelterMap {
    chart: Chart,
    texels: Vec<[u8; 4]>,
}

impl ShelterMap {
    /// As [`Shelter::new`].
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        chart.check()?;
        let mut has_nan = false;
        let texel = |(weights, index): (Vec4, u32)| {
            let node = UVec2::new(index % chart.nodes.x, index / chart.nodes.x);
            let is_rim = node.min_element() == 0 || node.cmpeq(chart.nodes - 1).any();
            has_nan |= weights.is_nan();
            if is_rim { [255; 4] } else { (255.0 * weights + 0.5).as_u8vec4().to_array() }
        };
        let texels: Vec<_> = weights.into_iter().zip(0..=chart.len() as u32).map(texel).collect();
        require(texels.len() == chart.len(), "give one set of a shelter's weights for each node of its chart")?;
        require(!has_nan, "a shelter's weight is NaN; give numbers from 0 to 1")?;
        Ok(Self { chart, texels })
    }
}

impl Shelter {
    /// From the weights at each of the chart's nodes, in order. They are clamped.
    ///
    /// # Errors
    /// If the chart is out of range, there is not one set of weights for each node, or one is NaN.
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        Ok(Self::from_maps(chart, vec![ShelterMap::new(chart, weights)?]))
    }

    /// From one map or more, which all lie within `chart`.
    pub(crate) fn from_maps(chart: Chart, maps: Vec<ShelterMap>) -> Self {
        let tree = ChartTree::new(maps.iter().map(|map| map.chart));
        let (mut texels, mut places) = (Vec::new(), Vec::new());
        for map in maps {
            places.push((map.chart, texels.len()));
            texels.extend(map.texels);
        }
        Self { chart, texels: texels.into(), maps: places.into(), tree: tree.into() }
    }

    #[inline(always)]
    pub(crate) fn chart_of(&self, map: usize) -> Chart {
        self.maps[map].0
    }

    #[inline(always)]
    pub(crate) fn texels_of(&self, map: usize) -> &[[u8; 4]] {
        let (chart, first) = self.maps[map];
        &self.texels[first..][..chart.len()]
    }

    /// Where it lies. With several maps, this is a coarser chart round them all.
    pub fn chart(&self) -> Chart {
        self.chart
    }

    /// Where each of its maps lies.
    pub fn charts(&self) -> impl ExactSizeIterator<Item = Chart> {
        self.maps.iter().map(|&(chart, _)| chart)
    }

    /// Which weight is for waves of this length.
    pub(crate) fn class_of(wavelength_m: f64) -> usize {
        [28.0, 5.0, 0.8].into_iter().filter(|&shortest_m| wavelength_m < shortest_m).count()
    }
}

impl std::fmt::Debug for Shelter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shelter").field("chart", &self.chart).finish_non_exhaustive()
    }
}
