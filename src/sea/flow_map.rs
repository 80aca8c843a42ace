//! A current that varies from place to place.

use std::sync::Arc;

use glam::{DVec2, I16Vec2, UVec2};

use super::Chart;
use crate::Result;
use crate::error::{check, require};

/// A map of a current, such as a tidal race or a river mouth. It is added to the sea's steady current.
///
/// It carries bodies and foam, and leaves the waves as they are. The edge of the map, and all beyond it, adds nothing.
///
/// ```
/// use deepswell::glam::{DVec2, UVec2};
/// use deepswell::{Chart, FlowMap, Sea, SeaSettings, Water};
///
/// let chart = Chart::new(DVec2::ZERO, DVec2::splat(400.0), UVec2::splat(41));
/// let eddy = FlowMap::new(chart, chart.positions_m().map(|position_m| 0.01 * position_m.perp()))?;
/// let water = Water::new(&Sea::new(&SeaSettings::calm().with_flow_map(eddy))?);
/// assert!((water.current_m_s(DVec2::new(100.0, 0.0)).z - 1.0).abs() < 1e-3);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "current field", alias = "tidal stream", alias = "river")]
pub struct FlowMap {
    chart: Chart,
    /// The velocity (x, z) at each node, as a 16-bit fraction of the greatest speed.
    pub(crate) velocities: Arc<[[i16; 2]]>,
    is_tidal: bool,
}

impl FlowMap {
    /// No node may be faster than this.
    pub(crate) const MAX_SPEED_M_S: f64 = 20.0;
    const M_S_PER_UNIT: f64 = Self::MAX_SPEED_M_S / i16::MAX as f64;

    /// Makes a map from the velocity (x, z) at each of the chart's nodes, row by row.
    ///
    /// # Errors
    /// If the chart is out of range, there is not one velocity for each node, or a speed is NaN or over 20 m/s.
    pub fn new(chart: Chart, velocities_m_s: impl IntoIterator<Item = DVec2>) -> Result<Self> {
        chart.check()?;
        let mut velocities = Vec::with_capacity(chart.len());
        // Taking one more than is needed shows that there are too many, even if they never end.
        for (velocity_m_s, index) in velocities_m_s.into_iter().zip(0..=chart.len() as u32) {
            check("a flow map's speed (m/s)", velocity_m_s.length(), 0.0..=Self::MAX_SPEED_M_S)?;
            let is_on_edge = chart.is_on_edge(UVec2::new(index % chart.nodes.x, index / chart.nodes.x));
            let units = (velocity_m_s / Self::M_S_PER_UNIT).round().as_i16vec2();
            velocities.push(if is_on_edge { [0; 2] } else { units.into() });
        }
        let map = Self { chart, velocities: velocities.into(), is_tidal: false };
        map.check()?;
        Ok(map)
    }

    /// Makes the current turn with the tide. The map is then the strongest flood. The current is slack at high and low
    /// water, and runs the other way on the ebb.
    #[must_use]
    pub fn tidal(self) -> Self {
        Self { is_tidal: true, ..self }
    }

    /// Where the map lies.
    pub fn chart(&self) -> Chart {
        self.chart
    }

    pub(crate) fn is_tidal(&self) -> bool {
        self.is_tidal
    }

    pub(super) fn check(&self) -> Result<()> {
        self.chart.check()?;
        require(self.velocities.len() == self.chart.len(), "give one velocity for each node of a flow map's chart")
    }

    /// What the map is multiplied by, at a [stage of the tide](super::StillWater::flood).
    pub(crate) fn gain(&self, flood: f64) -> f64 {
        if self.is_tidal { flood } else { 1.0 }
    }

    /// The map's velocity (x, z) at a position, by bilinear interpolation.
    pub(crate) fn velocity_m_s(&self, position_m: DVec2) -> DVec2 {
        let Some((north_west, fraction)) = self.chart.cell_at(position_m) else { return DVec2::ZERO };
        let [north_west, north_east, south_west, south_east] =
            self.chart.corners(north_west).map(|node| I16Vec2::from(self.velocities[node]).as_dvec2());
        let (north, south) = (north_west.lerp(north_east, fraction.x), south_west.lerp(south_east, fraction.x));
        north.lerp(south, fraction.y) * Self::M_S_PER_UNIT
    }
}

impl std::fmt::Debug for FlowMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FlowMap").field("chart", &self.chart).field("is_tidal", &self.is_tidal).finish_non_exhaustive()
    }
}
