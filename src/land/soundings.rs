//! All of the land as one grid of heights.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};

use super::{Heightfield, Land, Structure};
use crate::Chart;
use crate::hull::{box_around, height_above};

/// The ground's height at each node of a chart with square cells.
pub(crate) struct Soundings {
    pub chart: Chart,
    pub heights_m: Vec<f32>,
}

impl Soundings {
    /// Where there is no land.
    pub const DEEP_M: f32 = -1000.0;

    /// A chart of square cells that covers a rectangle.
    pub fn chart([least_m, greatest_m]: [DVec2; 2], cell_m: f64) -> Chart {
        let cells = ((greatest_m - least_m) / cell_m - 1e-6).ceil().max(DVec2::splat((1.0 / cell_m).ceil()));
        Chart::new(least_m.midpoint(greatest_m), cells * cell_m, UVec2::new(cells.y as u32, cells.x as u32) + 1)
    }

    /// The heightfields at the nodes themselves.
    pub fn of_heightfields(land: &Land, chart: Chart) -> Self {
        let heights_m = chart.positions_m().map(|it| land.height_m(it).map_or(Self::DEEP_M, |it| it as f32));
        Self { chart, heights_m: heights_m.collect() }
    }

    /// The highest ground in the four cells round each node. So whatever is zero at every dry node is zero on all dry land.
    pub fn highest(land: &Land, chart: Chart) -> Self {
        let mut soundings = Self::of_heightfields(land, chart);
        soundings.add_structures(land);
        let (columns, exact_m) = (chart.nodes.x as usize, soundings.heights_m.clone());
        for (index, height_m) in soundings.heights_m.iter_mut().enumerate() {
            let rows = [index.wrapping_sub(columns), index, index + columns];
            let around = rows.into_iter().flat_map(|at| [at.wrapping_sub(1), at, at.wrapping_add(1)]);
            *height_m = around.filter_map(|at| exact_m.get(at).copied()).fold(*height_m, f32::max);
        }
        land.heightfields.iter().for_each(|it| soundings.add_peaks(it));
        soundings
    }

    /// A heightfield's own nodes may stand between the chart's.
    fn add_peaks(&mut self, field: &Heightfield) {
        let own = field.chart();
        let [a, b] = self.chart.bounds_m().map(|corner_m| own.place(corner_m));
        let (first, last) = (a.min(b).as_uvec2(), a.max(b).ceil().as_uvec2().min(own.nodes - 1));
        for row in first.y..=last.y {
            for node in (first.x..=last.x).map(|column| UVec2::new(column, row)) {
                self.raise_cell(own.position_m(node.as_dvec2()), field.heights_m[own.index(node)]);
            }
        }
    }

    fn raise_cell(&mut self, position_m: DVec2, height_m: f32) {
        let Some((first, _)) = self.chart.cell_at(position_m) else { return };
        let below = first + self.chart.nodes.x as usize;
        for corner in [first, first + 1, below, below + 1] {
            self.heights_m[corner] = self.heights_m[corner].max(height_m);
        }
    }

    pub fn add_structures(&mut self, land: &Land) {
        land.structures.iter().filter(|it| it.shelters).for_each(|it| self.add_structure(it));
    }

    /// A node is dry if the first face over it looks up. One that looks down is a bridge or an overhang.
    fn add_structure(&mut self, structure: &Structure) {
        let mut overhead = std::collections::HashMap::<usize, (f64, bool)>::new();
        for &corners_m @ [a, b, c] in structure.triangles_m.iter() {
            let looks_up = (b - a).cross(c - a).y > 0.0;
            for node in self.nodes_under(corners_m) {
                // A hair off the node, so as to miss the edges of a regular mesh.
                let position_m = self.chart.position_m(node.as_dvec2() + DVec2::new(1.3e-6, 0.7e-6));
                let (Some(height_m), index) = (height_above(corners_m, position_m), self.chart.index(node)) else {
                    continue;
                };
                if height_m < 0.0 {
                    self.heights_m[index] = self.heights_m[index].max(height_m as f32);
                } else if overhead.get(&index).is_none_or(|lowest| height_m < lowest.0) {
                    overhead.insert(index, (height_m, looks_up));
                }
            }
            self.add_waterline(corners_m);
        }
        for (index, (height_m, _)) in overhead.into_iter().filter(|it| it.1.1) {
            self.heights_m[index] = self.heights_m[index].max(height_m as f32);
        }
    }

    fn nodes_under(&self, corners_m: [DVec3; 3]) -> impl Iterator<Item = UVec2> + use<> {
        let [least, greatest] = box_around(corners_m.into_iter().map(|it| self.chart.place(it.xz()).extend(0.0)));
        let (first, last) = (least.xy().ceil().as_uvec2(), greatest.xy().as_uvec2().min(self.chart.nodes - 1));
        (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| UVec2::new(column, row)))
    }

    /// A wall may be thinner than a cell.
    fn add_waterline(&mut self, [a, b, c]: [DVec3; 3]) {
        let crossing = |(p, q): (DVec3, DVec3)| ((p.y < 0.0) != (q.y < 0.0)).then(|| p.lerp(q, p.y / (p.y - q.y)).xz());
        let mut ends_m = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
        if let Some((start_m, end_m)) = ends_m.next().zip(ends_m.next()) {
            let steps = (2.0 * start_m.distance(end_m) / self.chart.cell_m().x).ceil().max(1.0);
            (0..=steps as u32).for_each(|step| self.raise_cell(start_m.lerp(end_m, f64::from(step) / steps), 0.0));
        }
    }

    /// Lowers values until none exceeds a neighbour's by more than `rise_per_m` allows (a chamfer transform).
    pub fn limit_slope(&self, values: &mut [Vec4], rise_per_m: Vec4) {
        let (columns, straight) = (self.chart.nodes.x as usize, rise_per_m * self.chart.cell_m().x as f32);
        let diagonal = straight * std::f32::consts::SQRT_2;
        for _ in 0..2 {
            for index in 0..values.len() {
                let (column, mut least) = (index % columns, values[index]);
                if column > 0 {
                    least = least.min(values[index - 1] + straight);
                }
                if let Some(above) = index.checked_sub(columns) {
                    let [left, right] = [above - usize::from(column > 0), above + usize::from(column + 1 < columns)];
                    least = least.min(values[above] + straight).min(values[left].min(values[right]) + diagonal);
                }
                values[index] = least;
            }
            values.reverse();
        }
    }
}
