//! Terrain as a regular grid of heights, which is interpolated over two flat triangles in each cell.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, UVec2};

use crate::error::{check, require};
use crate::{Chart, Result};

/// No ground lies farther than this above or below zero.
const MAX_HEIGHT_M: f64 = 2e4;

/// A terrain heightmap, with a height at each node of a [`Chart`].
///
/// Each cell is two flat triangles, which meet along the diagonal from north-west to south-east.
#[derive(Clone)]
#[doc(alias = "heightmap", alias = "terrain", alias = "DEM")]
pub struct Heightfield {
    chart: Chart,
    pub(crate) heights_m: Arc<[f32]>,
    /// The draped image's own chart, and its sRGB pixels.
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
    pub(crate) colours: Option<(Chart, Arc<[[u8; 3]]>)>,
}

impl Heightfield {
    /// Makes a heightfield from the height (m) at each of a chart's nodes, in the chart's order.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if the chart is out of range, or a height is NaN or beyond 20 km.
    /// [`Invalid`](crate::ErrorKind::Invalid) if there is not one height for each node.
    pub fn new(chart: Chart, heights_m: impl IntoIterator<Item = f32>) -> Result<Self> {
        chart.check()?;
        Self::sharing(chart, heights_m.into_iter().take(chart.len() + 1).collect())
    }

    /// Makes a heightfield from heights that another may have too, and fails as [`new`](Self::new) does.
    pub(crate) fn sharing(chart: Chart, heights_m: Arc<[f32]>) -> Result<Self> {
        chart.check()?;
        require(heights_m.len() == chart.len(), "give one height for each node of a heightfield's chart")?;
        for &height_m in heights_m.iter() {
            check("a heightfield's height (m)", height_m.into(), -MAX_HEIGHT_M..=MAX_HEIGHT_M)?;
        }
        Ok(Self { chart, heights_m, colours: None })
    }

    /// Drapes the ground with an sRGB image of this size. With no image, the ground is drawn as sand, grass and rock.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if a side is not from 2 to 4,097, and
    /// [`Invalid`](crate::ErrorKind::Invalid) if there is not one colour for each pixel.
    #[doc(alias = "albedo")]
    pub fn with_colours(self, size: UVec2, colours: Vec<[u8; 3]>) -> Result<Self> {
        let chart = Chart { nodes: size, ..self.chart };
        chart.check()?;
        require(colours.len() == chart.len(), "give as many colours as the size says")?;
        Ok(Self { colours: Some((chart, colours.into())), ..self })
    }

    /// Returns a copy on another rectangle, which shares this one's heights and colours.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if the rectangle is out of range.
    #[doc(alias = "instance")]
    pub fn laid_on(&self, middle_m: DVec2, size_m: DVec2) -> Result<Self> {
        let moved = |chart: Chart| Chart { middle_m, size_m, ..chart };
        moved(self.chart).check()?;
        let colours = self.colours.clone().map(|(chart, pixels)| (moved(chart), pixels));
        Ok(Self { chart: moved(self.chart), heights_m: self.heights_m.clone(), colours })
    }

    /// The grid on which the heights lie.
    pub fn chart(&self) -> Chart {
        self.chart
    }

    /// The height (m) at a world (x, z), or `None` beyond the heightfield's edge.
    pub fn height_m(&self, position_m: DVec2) -> Option<f64> {
        let (north_west, within_cell) = self.chart.cell_at(position_m)?;
        let columns = self.chart.nodes.x as usize;
        let south_east = north_west + columns + 1;
        // The point's triangle has the diagonal's two ends, and either the north-east or the south-west corner.
        let third_corner = if within_cell.x > within_cell.y { north_west + 1 } else { north_west + columns };
        let [start_m, third_m, end_m] =
            [north_west, third_corner, south_east].map(|node| f64::from(self.heights_m[node]));
        Some(start_m + (third_m - start_m) * within_cell.max_element() + (end_m - third_m) * within_cell.min_element())
    }
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Heightfield").field("chart", &self.chart).finish_non_exhaustive()
    }
}
