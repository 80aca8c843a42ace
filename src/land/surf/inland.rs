//! Carries the waves at the shoreline on up the beach, as far as their swash and the tide can reach.
//!
//! Each ring of dry nodes takes the mean of the ring before. The swash is therefore level, and ends where it meets the
//! ground. Behind a dune or a wall it fades out, so that it does not rise through the low ground there.

use glam::FloatExt;

use super::flux::TrainMap;
use super::grid::DepthGrid;
use crate::sea::{Shore, swash};

/// The swash fades between these multiples of the height that it seldom passes.
const FADE_START: f32 = 1.0;
const FADE_END: f32 = 1.5;
/// On ground that is flatter than this, it fades with distance as if it were climbing this slope.
const MIN_SLOPE: f32 = 0.008;

/// Fills in the dry nodes. `level_step_m` is how far the water may rise above the level of the bake.
pub(super) fn extend(grid: &DepthGrid, level_step_m: f32, maps: &mut [TrainMap], shores: &mut [Shore<f32>]) {
    let is_dry = |node: usize| !grid.is_open[node] && !grid.chart.is_on_edge(grid.place(node));
    let around = |node: usize| {
        let [west, east, north, south] = grid.neighbours(node);
        [west, east, north, south, north - 1, north + 1, south - 1, south + 1]
    };
    let mut is_filled = grid.is_open.clone();
    // The highest ground that the water has crossed to reach each node, and what is left of the waves there.
    let mut climbs_m = vec![0.0_f32; grid.len()];
    let mut fades = vec![1.0_f32; grid.len()];
    let mut ring: Vec<usize> = (0..grid.len()).filter(|&node| grid.is_open[node]).collect();

    while !ring.is_empty() {
        let has_waves = |node: &usize| shores[*node].deviation_m > 0.0 && fades[*node] > 0.0;
        let mut next: Vec<usize> = ring.into_iter().filter(has_waves).flat_map(around).collect();
        next.retain(|&node| !is_filled[node] && is_dry(node));
        next.sort_unstable();
        next.dedup();

        for &node in &next {
            let sources: Vec<usize> = around(node).into_iter().filter(|&source| is_filled[source]).collect();
            let mean = |value_at: &dyn Fn(usize) -> f32| {
                let values = sources.iter().map(|&source| value_at(source)).filter(|value| value.is_finite());
                let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
                if count > 0.0 { sum / count } else { f32::INFINITY }
            };
            for map in &mut *maps {
                map.phases_rad[node] = mean(&|source| map.phases_rad[source]);
                map.variances_m2[node] = mean(&|source| map.variances_m2[source]);
            }
            let field = |index: usize| mean(&|source| <[f32; 8]>::from(shores[source])[index]);
            let mut shore = Shore::from(std::array::from_fn(field));
            shore.deviation_m = mean(&|source| shores[source].deviation_m.powi(2)).sqrt();
            shores[node] = shore;

            let climb_m = sources.iter().map(|&source| climbs_m[source]).fold(f32::INFINITY, f32::min);
            let reach_m = swash::DEPTH_PER_SETUP * shore.setup_m + swash::DEPTH_PER_INFRAGRAVITY * shore.infragravity_m;
            fades[node] = 1.0 - (climb_m / (reach_m + level_step_m + 1e-3)).smoothstep(FADE_START, FADE_END);
            climbs_m[node] = (climb_m + MIN_SLOPE * grid.cell_m).max(grid.crests_m[node]);
        }
        for &node in &next {
            is_filled[node] = true;
        }
        ring = next;
    }

    for (node, &fade) in fades.iter().enumerate().filter(|&(_, &fade)| fade < 1.0) {
        for map in &mut *maps {
            map.variances_m2[node] *= fade * fade;
        }
        let shore = &mut shores[node];
        shore.deviation_m *= fade;
        shore.setup_m *= fade;
        shore.infragravity_m *= fade;
    }
}
