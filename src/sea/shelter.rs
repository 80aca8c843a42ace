//! A map that lowers the waves from place to place.

use std::sync::Arc;

use glam::{DVec2, U8Vec4, UVec2, Vec4};

use super::Chart;
use super::weather::MOST_AT_ONCE;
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
#[derive(Clone, PartialEq)]
pub struct Shelter {
    chart: Chart,
    pub(crate) texels: Arc<[[u8; 4]]>,
}

impl Shelter {
    /// From the weights at each of the chart's nodes, in order. They are clamped.
    ///
    /// # Errors
    /// If the chart is out of range, there is not one set of weights for each node, or one is NaN.
    pub fn new(chart: Chart, weights: impl IntoIterator<Item = Vec4>) -> Result<Self> {
        chart.check()?;
        let mut has_nan = false;
        let texel = |(weights, index): (Vec4, u32)| {
            let node = UVec2::new(index % chart.nodes.x, index / chart.nodes.x);
            let is_rim = node.min_element() == 0 || node.cmpeq(chart.nodes - 1).any();
            has_nan |= weights.is_nan();
            if is_rim { [255; 4] } else { (255.0 * weights + 0.5).as_u8vec4().to_array() }
        };
        let texels: Arc<[_]> = weights.into_iter().zip(0..=chart.len() as u32).map(texel).collect();
        require(texels.len() == chart.len(), "give one set of a shelter's weights for each node of its chart")?;
        require(!has_nan, "a shelter's weight is NaN; give numbers from 0 to 1")?;
        Ok(Self { chart, texels })
    }

    /// Where it lies.
    pub fn chart(&self) -> Chart {
        self.chart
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

/// The shelter at one time: the maps of the sea states that are being mixed, each with its share of each weight.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lee(pub [Option<(Shelter, Vec4)>; MOST_AT_ONCE]);

/// The weights at the four corners of a cell, and a place within it.
pub(crate) struct Cell {
    corners: [Vec4; 4],
    within: DVec2,
    chart: Chart,
}

impl Lee {
    /// `None` in the open sea.
    #[inline(always)]
    pub fn cell(&self, position_m: DVec2) -> Option<Cell> {
        let chart = self.0[0].as_ref()?.0.chart;
        let (first, within) = chart.cell_at(position_m)?;
        let (mut corners, below) = ([Vec4::ZERO; 4], first + chart.nodes.x as usize);
        for (map, shares) in self.0.iter().map_while(Option::as_ref) {
            for (corner, index) in corners.iter_mut().zip([first, first + 1, below, below + 1]) {
                *corner += U8Vec4::from(map.texels[index]).as_ivec4().as_vec4() * *shares;
            }
        }
        Some(Cell { corners: corners.map(|corner| corner * (1.0 / 255.0)), within, chart })
    }

    /// [`weights`](Self::weights) at up to `N` positions. All the loads come first, and the rest is plain arithmetic across
    /// the positions, which the compiler makes into vectors.
    #[inline(always)]
    pub fn weights_across<const N: usize>(&self, positions_m: &[DVec2]) -> [[f32; N]; 4] {
        let Some(chart) = self.0[0].as_ref().map(|it| it.0.chart) else { return [[1.0; N]; 4] };
        let (mut firsts, mut within, mut outside) = ([0; N], [[0.0_f32; N]; 2], [1.0_f32; N]);
        for (point, &position_m) in positions_m.iter().enumerate().take(N) {
            if let Some((first, place)) = chart.cell_at(position_m) {
                (firsts[point], within[0][point], within[1][point], outside[point]) =
                    (first, place.x as f32, place.y as f32, 0.0);
            }
        }
        let (mut weights, row) = ([outside; 4], chart.nodes.x as usize);
        for (map, shares) in self.0.iter().map_while(Option::as_ref) {
            let mut corners = [[0_u32; N]; 4];
            for (point, first) in firsts.into_iter().enumerate() {
                for (corner, index) in corners.iter_mut().zip([first, first + 1, first + row, first + row + 1]) {
                    corner[point] = u32::from_le_bytes(map.texels[index]);
                }
            }
            for (class, weights) in weights.iter_mut().enumerate() {
                let gain = shares[class] / 255.0;
                for (point, weight) in weights.iter_mut().enumerate() {
                    let byte = |corner: usize| (corners[corner][point] >> (8 * class) & 255) as i32 as f32;
                    let near = byte(0) + (byte(1) - byte(0)) * within[0][point];
                    let far = byte(2) + (byte(3) - byte(2)) * within[0][point];
                    *weight += (near + (far - near) * within[1][point]) * gain * (1.0 - outside[point]);
                }
            }
        }
        weights
    }

    pub fn weights(&self, position_m: DVec2) -> Vec4 {
        self.cell(position_m).map_or(Vec4::ONE, |cell| cell.weights())
    }
}

impl Cell {
    #[inline(always)]
    pub fn weights(&self) -> Vec4 {
        let ([a, b, c, d], within) = (self.corners, self.within.as_vec2());
        a.lerp(b, within.x).lerp(c.lerp(d, within.x), within.y)
    }

    /// How the weights change along world x and z, per metre.
    #[inline(always)]
    pub fn gradient(&self) -> [Vec4; 2] {
        let ([a, b, c, d], within, cell_m) = (self.corners, self.within.as_vec2(), self.chart.cell_m().as_vec2());
        [(a - c).lerp(b - d, within.x) / cell_m.y, (b - a).lerp(d - c, within.y) / cell_m.x]
    }
}
