//! Lays a chart round each stretch of shallow water, so that the cost of surf follows the area of the shallows.

use glam::DVec2;

use super::handover::{self, MAX_MARGIN_M};
use super::trains::Trains;
use crate::Chart;
use crate::land::{Soundings, regions};
use crate::sea::rectangle_around;

/// Waves feel the bottom where the depth is under this share of their deep-water length.
const FELT_DEPTH_IN_WAVELENGTHS: f32 = 0.5;
/// Shallow nodes are gathered in blocks of this many to a side.
const BLOCK_NODES: u32 = 16;

/// The finest cell resolves a beach of 1 in 10, and the coarser one a beach of 1 in 20.
const FINE_CELL_M: f64 = 4.0;
const COARSE_CELL_M: f64 = 8.0;
/// A chart's cells grow from fine to coarse to keep it within this many stored nodes, which take 33 MB.
const PREFERRED_STORED_NODES: f64 = 205_000.0;
/// They grow further to keep all the charts together within these limits.
const MAX_STORED_NODES: f64 = 700_000.0;
const MAX_NODES: f64 = 1_500_000.0;
/// A chart's margin has at least this many cells.
const MIN_MARGIN_CELLS: f64 = 4.0;

/// A rectangle round some shallow water.
#[derive(Clone, Copy)]
struct Patch {
    bounds_m: [DVec2; 2],
    /// The area in it that the trains take over, and that must therefore be stored.
    stored_m2: f64,
}

impl Patch {
    fn own_cell_m(&self) -> f64 {
        (self.stored_m2 / PREFERRED_STORED_NODES).sqrt().clamp(FINE_CELL_M, COARSE_CELL_M)
    }

    fn area_m2(&self) -> f64 {
        let [min_m, max_m] = regions::expanded(self.bounds_m, MAX_MARGIN_M);
        (max_m - min_m).element_product()
    }
}

/// Charts that cover all the shallows, each with a margin of deep water. They do not overlap.
pub(super) fn charts(grids: &[Soundings], trains: &Trains) -> Vec<Chart> {
    let blocks = grids.iter().flat_map(|grid| shallow_blocks(grid, trains));
    let patches = merged(blocks, MAX_MARGIN_M + COARSE_CELL_M);

    let nodes_in = |area_m2: fn(&Patch) -> f64| -> f64 {
        patches.iter().map(|patch| area_m2(patch) / patch.own_cell_m().powi(2)).sum()
    };
    let excess = (nodes_in(|patch| patch.stored_m2) / MAX_STORED_NODES).max(nodes_in(Patch::area_m2) / MAX_NODES);
    let coarsening = excess.sqrt().max(1.0);
    let widest_cell_m = coarsening * COARSE_CELL_M;
    let margin_m = MAX_MARGIN_M.max(MIN_MARGIN_CELLS * widest_cell_m);

    let chart_of =
        |patch: Patch| Soundings::chart(regions::expanded(patch.bounds_m, margin_m), coarsening * patch.own_cell_m());
    merged(patches.iter().copied(), margin_m + widest_cell_m).into_iter().map(chart_of).collect()
}

/// The blocks of a grid that have water in which waves feel the bottom.
fn shallow_blocks(grid: &Soundings, trains: &Trains) -> Vec<Patch> {
    let chart = grid.chart;
    let depths_m = handover::depths_m(trains);
    let felt_m = (FELT_DEPTH_IN_WAVELENGTHS * trains.deep_wavelength_m).max(depths_m.end);
    let felt_m = felt_m.min(handover::MAX_SHARE_OF_OPEN_DEPTH * trains.open_depth_m()).min(-Soundings::DEEP_M);
    let blocks_in_row = chart.nodes.x.div_ceil(BLOCK_NODES);
    let mut blocks: Vec<Option<Patch>> = vec![None; (blocks_in_row * chart.nodes.y.div_ceil(BLOCK_NODES)) as usize];
    for (index, (&height_m, position_m)) in (0..).zip(grid.heights_m.iter().zip(chart.positions_m())) {
        if -height_m > 0.0 && -height_m < felt_m {
            let (column, row) = (index % chart.nodes.x, index / chart.nodes.x);
            let block = &mut blocks[(row / BLOCK_NODES * blocks_in_row + column / BLOCK_NODES) as usize];
            let patch = block.get_or_insert(Patch { bounds_m: [position_m; 2], stored_m2: 0.0 });
            patch.bounds_m = rectangle_around([patch.bounds_m, [position_m; 2]]);
            patch.stored_m2 += if -height_m < depths_m.end { chart.cell_m().element_product() } else { 0.0 };
        }
    }
    blocks.into_iter().flatten().collect()
}

/// Joins patches until no two would overlap with this margin round each.
fn merged(patches: impl Iterator<Item = Patch>, margin_m: f64) -> Vec<Patch> {
    let mut apart: Vec<Patch> = Vec::new();
    for mut patch in patches {
        let meets = |first: &Patch, second: &Patch| {
            regions::overlap(regions::expanded(first.bounds_m, 2.0 * margin_m), second.bounds_m)
        };
        while let Some(index) = apart.iter().rposition(|other| meets(&patch, other)) {
            let other = apart.remove(index);
            patch.bounds_m = rectangle_around([patch.bounds_m, other.bounds_m]);
            patch.stored_m2 += other.stored_m2;
        }
        apart.push(patch);
    }
    apart
}
