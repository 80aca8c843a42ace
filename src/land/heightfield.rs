//! Ground as a grid of heights.

use std::sync::Arc;

use glam::{DVec2, UVec2};

use crate::error::{check, require};
use crate::{Chart, Result};

/// A height at each node of a [`Chart`]. Each cell is two flat triangles, which meet from north-west to south-east.
#[derive(Clone)]
pub struct Heightfield {
    chart: Chart,
    pub(crate) heights_m: Arc<[f32]>,
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer reads it"))]
    pub(crate) colours: Option<(Chart, Arc<[[u8; 3]]>)>,
}

impl Heightfield {
    /// From the height (m) above still water at each of the chart's nodes, in order.
    ///
    /// # Errors
    /// If the chart is out of range, there is not one height for each node, or one is NaN or beyond 20 km.
    pub fn new(chart: Chart, heights_m: impl IntoIterator<Item = f32>) -> Result<Self> {
        chart.check()?;
        let heights_m: Arc<[f32]> = heights_m.into_iter().take(chart.len() + 1).collect();
        require(heights_m.len() == chart.len(), "give one height for each node of a heightfield's chart")?;
        heights_m.iter().try_for_each(|&it| check("a heightfield's height (m)", it.into(), -2e4..=2e4))?;
        Ok(Self { chart, heights_m, colours: None })
    }

    /// The same ground, draped with an sRGB image of this size. With none, it is drawn as sand, grass and rock.
    ///
    /// # Errors
    /// If a side is not from 2 to 4,097, or there is not one colour for each pixel.
    pub fn with_colours(self, size: UVec2, colours: Vec<[u8; 3]>) -> Result<Self> {
        let chart = Chart { nodes: size, ..self.chart };
        chart.check()?;
        require(colours.len() == chart.len(), "give as many colours as the size says")?;
        Ok(Self { colours: Some((chart, colours.into())), ..self })
    }

    /// Where it lies.
    pub fn chart(&self) -> Chart {
        self.chart
    }

    /// The height (m) at a world (x, z), if that is on it.
    pub fn height_m(&self, position_m: DVec2) -> Option<f64> {
        let ((first, within), row) = (self.chart.cell_at(position_m)?, self.chart.nodes.x as usize);
        let between = if within.x > within.y { first + 1 } else { first + row };
        let [start_m, between_m, end_m] = [first, between, first + row + 1].map(|it| f64::from(self.heights_m[it]));
        Some(start_m + (between_m - start_m) * within.max_element() + (end_m - between_m) * within.min_element())
    }
}

impl std::fmt::Debug for Heightfield {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Heightfield").field("chart", &self.chart).finish_non_exhaustive()
    }
}
