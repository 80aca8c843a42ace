//! Resamples heightfields and structures onto one grid of heights, which is the bathymetry that the waves see.
//!
//! Structures are rasterised from above. For a shelter the sampling is conservative, so that no peak or thin wall is
//! lost between two nodes.

use std::collections::HashMap;
use std::f32::consts::SQRT_2;

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};

use super::{Heightfield, Land, Structure};
use crate::Chart;
use crate::hull::{box_around, height_above};

/// A side that is over a whole number of cells by less than this is so only by rounding, and gets no extra cell.
const ROUNDING_CELLS: f64 = 1e-6;
/// Structures are sampled this far off each node, so that the samples miss the edges of a regular mesh.
const JITTER_CELLS: DVec2 = DVec2::new(1.3e-6, 0.7e-6);
/// A structure's waterline is sampled this often, so that no cell along it is missed.
const WATERLINE_SAMPLES_PER_CELL: f64 = 2.0;

/// The ground's height above a water level, at each node of a chart with square cells.
pub(crate) struct Soundings {
    pub chart: Chart,
    pub level_m: f64,
    pub heights_m: Vec<f32>,
}

/// The lowest face of a structure that is above the water at one node.
struct LowestFace {
    height_m: f64,
    faces_up: bool,
}

impl Soundings {
    /// The height of a node where there is no land.
    pub const DEEP_M: f32 = -1000.0;

    /// A chart of square cells that covers a rectangle, and is at least a metre wide.
    pub fn chart([min_m, max_m]: [DVec2; 2], cell_m: f64) -> Chart {
        let min_cells = DVec2::splat((1.0 / cell_m).ceil());
        let cells = ((max_m - min_m) / cell_m - ROUNDING_CELLS).ceil().max(min_cells);
        // A chart's columns run along z, and its rows along x.
        Chart::new(min_m.midpoint(max_m), cells * cell_m, UVec2::new(cells.y as u32, cells.x as u32) + 1)
    }

    /// Samples the heightfields exactly at the nodes, and leaves out the structures.
    pub fn of_heightfields(land: &Land, chart: Chart, level_m: f64) -> Self {
        let above_level_m = |height_m: f64| (height_m - level_m) as f32;
        let height_m = |position_m| land.height_m(position_m).map_or(Self::DEEP_M, above_level_m);
        Self { chart, level_m, heights_m: chart.positions_m().map(height_m).collect() }
    }

    /// Gives each node the highest ground that is nearer to it than to any other, so that no thin ridge is lost.
    pub fn with_ridges(mut self, land: &Land) -> Self {
        for field in &land.heightfields {
            for (position_m, height_m) in self.own_nodes(field) {
                let node = self.chart.place(position_m).round().as_uvec2().min(self.chart.nodes - 1);
                self.raise_node(self.chart.index(node), height_m);
            }
        }
        self
    }

    /// Gives each node the highest ground in the four cells round it.
    ///
    /// A value that is zero at every dry node is then zero on all dry land, however it is interpolated.
    pub fn conservative(land: &Land, chart: Chart, level_m: f64) -> Self {
        let mut grid = Self::of_heightfields(land, chart, level_m);
        grid.add_structures(land);
        grid.raise_to_highest_neighbour();
        for field in &land.heightfields {
            for (position_m, height_m) in grid.own_nodes(field) {
                grid.raise_cell(position_m, height_m);
            }
        }
        grid
    }

    /// Raises the nodes to the structures that stop waves.
    pub fn add_structures(&mut self, land: &Land) {
        for structure in land.sheltering_structures() {
            self.add_structure(structure);
        }
    }

    /// A 3 × 3 maximum filter. At the chart's sides it wraps to the next row.
    fn raise_to_highest_neighbour(&mut self) {
        let columns = self.chart.nodes.x as usize;
        let before_m = self.heights_m.clone();
        for (index, height_m) in self.heights_m.iter_mut().enumerate() {
            for middle in [index.wrapping_sub(columns), index, index + columns] {
                for neighbour in [middle.wrapping_sub(1), middle, middle.wrapping_add(1)] {
                    if let Some(&neighbour_m) = before_m.get(neighbour) {
                        *height_m = height_m.max(neighbour_m);
                    }
                }
            }
        }
    }

    /// The position and the height of each of a heightfield's own nodes on the chart. They may stand between the grid's.
    fn own_nodes<'a>(&self, field: &'a Heightfield) -> impl Iterator<Item = (DVec2, f32)> + use<'a> {
        let (field_chart, level_m) = (field.chart(), self.level_m as f32);
        let [corner, opposite] = self.chart.bounds_m().map(|corner_m| field_chart.place(corner_m));
        let (min, max) = (corner.min(opposite), corner.max(opposite));
        let nodes = nodes_between(min.ceil().as_uvec2(), max.as_uvec2().min(field_chart.nodes - 1));
        nodes.filter(move |_| max.min_element() >= 0.0).map(move |node| {
            (field_chart.position_m(node.as_dvec2()), field.heights_m[field_chart.index(node)] - level_m)
        })
    }

    /// Raises the four corners of the cell that holds a position to at least this height.
    fn raise_cell(&mut self, position_m: DVec2, height_m: f32) {
        let Some((north_west, _)) = self.chart.cell_at(position_m) else { return };
        for corner in self.chart.corners(north_west) {
            self.raise_node(corner, height_m);
        }
    }

    fn raise_node(&mut self, index: usize, height_m: f32) {
        self.heights_m[index] = self.heights_m[index].max(height_m);
    }

    /// Rasterises one structure.
    ///
    /// A node is dry if the first face above the water there looks up. If that face looks down, the node is under a
    /// bridge or an overhang, and stays wet.
    fn add_structure(&mut self, structure: &Structure) {
        let mut lowest_faces = HashMap::<usize, LowestFace>::new();
        for triangle_m in structure.triangles_m() {
            let corners_m @ [a, b, c] = triangle_m.map(|corner_m| corner_m - DVec3::Y * self.level_m);
            let faces_up = (b - a).cross(c - a).y > 0.0;
            for node in self.nodes_under(corners_m) {
                let position_m = self.chart.position_m(node.as_dvec2() + JITTER_CELLS);
                let Some(height_m) = height_above(corners_m, position_m) else { continue };
                let index = self.chart.index(node);
                if height_m < 0.0 {
                    self.raise_node(index, height_m as f32);
                } else if lowest_faces.get(&index).is_none_or(|lowest| height_m < lowest.height_m) {
                    lowest_faces.insert(index, LowestFace { height_m, faces_up });
                }
            }
            self.add_waterline(corners_m);
        }
        for (index, face) in lowest_faces {
            if face.faces_up {
                self.raise_node(index, face.height_m as f32);
            }
        }
    }

    /// The nodes in a triangle's bounding rectangle.
    fn nodes_under(&self, corners_m: [DVec3; 3]) -> impl Iterator<Item = UVec2> + use<> {
        let [min, max] = box_around(corners_m.map(|corner_m| self.chart.place(corner_m.xz()).extend(0.0)));
        nodes_between(min.xy().ceil().as_uvec2(), max.xy().as_uvec2().min(self.chart.nodes - 1))
    }

    /// Dries the cells along the line where a triangle cuts still water, since a wall may be thinner than a cell.
    fn add_waterline(&mut self, [a, b, c]: [DVec3; 3]) {
        let crossing_m = |(from, to): (DVec3, DVec3)| {
            let crosses = (from.y < 0.0) != (to.y < 0.0);
            crosses.then(|| from.lerp(to, from.y / (from.y - to.y)).xz())
        };
        let mut ends_m = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing_m);
        let (Some(start_m), Some(end_m)) = (ends_m.next(), ends_m.next()) else { return };
        let steps = (WATERLINE_SAMPLES_PER_CELL * start_m.distance(end_m) / self.chart.cell_m().x).ceil().max(1.0);
        for step in 0..=steps as u32 {
            self.raise_cell(start_m.lerp(end_m, f64::from(step) / steps), 0.0);
        }
    }
}

/// Lowers the values at a chart's nodes until none is above a neighbour's by more than `rise_per_m` allows.
///
/// This is a chamfer distance transform, in one pass forward and one backward.
pub(crate) fn limit_slope(chart: Chart, values: &mut [Vec4], rise_per_m: Vec4) {
    let columns = chart.nodes.x as usize;
    let straight_rise = rise_per_m * chart.cell_m().x as f32;
    let diagonal_rise = straight_rise * SQRT_2;
    for _ in 0..2 {
        for index in 0..values.len() {
            let column = index % columns;
            let mut limited = values[index];
            if column > 0 {
                limited = limited.min(values[index - 1] + straight_rise);
            }
            if let Some(above) = index.checked_sub(columns) {
                let above_left = above - usize::from(column > 0);
                let above_right = above + usize::from(column + 1 < columns);
                limited = limited.min(values[above] + straight_rise);
                limited = limited.min(values[above_left].min(values[above_right]) + diagonal_rise);
            }
            values[index] = limited;
        }
        // Reversing turns the grid by half a turn, so the same loop makes the backward pass.
        values.reverse();
    }
}

/// The nodes of a rectangle, row by row. Both corners are included.
pub(super) fn nodes_between(first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| UVec2::new(column, row)))
}
