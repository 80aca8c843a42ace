//! The description of how a sea changes from place to place: a painted map, a coast, or both.

use std::sync::Arc;

use glam::Vec4;

use super::{Chart, Coast, ShelterMap, ShelterWeights};
use crate::Result;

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
/// A shelter that is [derived from land](crate::Land::shelter) holds that land, and gives the sea its surf too. Its
/// weights are baked for each weather and each level of the tide. Scattered land has a map for each group of it, and
/// where maps overlap, the lowest weight counts.
#[derive(Clone)]
#[doc(alias = "attenuation", alias = "wave mask", alias = "lee")]
pub struct Shelter {
    /// There is always at least one of these two.
    pub(crate) painted: Option<ShelterWeights>,
    pub(crate) coast: Option<Arc<dyn Coast>>,
}

impl Shelter {
    /// Makes a shelter from the weights at each of the chart's nodes, row by row. Weights are clamped to 0 and 1.
    ///
    /// # Errors
    /// If the chart is out of range, there is not one set of weights for each node, or a weight is NaN.
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        let painted = ShelterWeights::new(chart, vec![ShelterMap::new(chart, weights)?]);
        Ok(Self { painted: Some(painted), coast: None })
    }

    /// Where the shelter lies. If it has several maps, this is a coarser chart round them all.
    pub fn chart(&self) -> Chart {
        match (&self.coast, &self.painted) {
            (Some(coast), painted) => coast.chart_around(painted.as_ref().map(|painted| painted.chart)),
            (None, painted) => painted.as_ref().expect("a shelter with no coast is painted").chart,
        }
    }

    /// Where each of the shelter's maps lies: those of its land, and then those that are painted elsewhere.
    pub fn charts(&self) -> impl ExactSizeIterator<Item = Chart> {
        let mut charts = self.coast.as_ref().map_or_else(Vec::new, |coast| coast.charts());
        let painted = self.painted.iter().flat_map(ShelterWeights::charts);
        charts.extend(painted.filter(|chart| !charts.contains(chart)).collect::<Vec<_>>());
        charts.into_iter()
    }
}

impl PartialEq for Shelter {
    fn eq(&self, other: &Self) -> bool {
        let fingerprint = |shelter: &Self| shelter.coast.as_ref().map(|coast| coast.fingerprint());
        fingerprint(self) == fingerprint(other) && self.painted == other.painted
    }
}

impl std::fmt::Debug for Shelter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shelter").field("chart", &self.chart()).finish_non_exhaustive()
    }
}
