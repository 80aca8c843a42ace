//! Packs the nodes that have any surf into 16-bit amplitudes and phases.

use std::f64::consts::TAU;

use glam::Vec4;

use super::flux::TrainMap;
use super::grid::DepthGrid;
use super::marching::first_corner_m;
use super::trains::Train;
use crate::land::height_grid::limit_slope;
use crate::sea::{Shore, SurfMap, SurfNode, TRAINS, swash};

/// A phase wraps after at least this many turns, and after this many times its greatest step across a cell.
const MIN_WRAP_TURNS: f64 = 16.0;
const WRAP_OVER_STEP: f64 = 4.0;
const UNITS_PER_WRAP: f64 = 65_536.0;

/// The sum of 32 trains all but never passes this many standard deviations, even once its crests are peaked.
const REACH_DEVIATIONS: f32 = 7.0;

/// `tide_m` is the height of the bake's level above the mean.
pub(super) fn pack(
    grid: &DepthGrid,
    tide_m: f32,
    trains: &[Train],
    maps: &[TrainMap],
    shores: &[Shore<f32>],
) -> SurfMap {
    // A cell is kept if any of its corners has surf, and so needs all four.
    let mut is_stored = vec![false; grid.len()];
    for node in (0..grid.len()).filter(|&node| shores[node].deviation_m > 0.0) {
        for row_middle in [node - grid.columns, node, node + grid.columns] {
            is_stored[row_middle - 1..=row_middle + 1].fill(true);
        }
    }
    let stored: Vec<usize> = (0..grid.len()).filter(|&node| is_stored[node]).collect();
    let depths_m = eased_depths_m(grid);
    let mut directory = vec![SurfMap::NO_NODE; grid.len()];
    let mut nodes = Vec::with_capacity(stored.len());
    for &node in &stored {
        directory[node] = nodes.len() as u32;
        let shore = Shore { bed_m: tide_m - depths_m[node], ..shores[node] };
        nodes.push(SurfNode { trains: [0; TRAINS], shore: shore.into() });
    }

    let max_variance_m2 = maps.iter().flat_map(|map| &map.variances_m2).copied().fold(f32::MIN_POSITIVE, f32::max);
    let amplitude_unit_m = (2.0 * max_variance_m2).sqrt() / f32::from(u16::MAX);
    let phase_unit_turns = wrap_turns(grid, trains) / UNITS_PER_WRAP;
    for (index, (train, map)) in trains.iter().zip(maps).enumerate() {
        let corner_turns = ((train.wavevector_rad_m.dot(first_corner_m(grid, train)) + train.phase_rad) / TAU).fract();
        for (packed, &node) in nodes.iter_mut().zip(&stored) {
            let amplitude = ((2.0 * map.variances_m2[node]).sqrt() / amplitude_unit_m + 0.5) as u16;
            let turns = corner_turns + f64::from(nearest_phase_rad(grid, map, node)) / TAU;
            let phase = (turns / phase_unit_turns).round() as i64 as u16;
            packed.trains[index] = u32::from(phase) << 16 | u32::from(amplitude);
        }
    }
    SurfMap { chart: grid.chart, directory, nodes, amplitude_unit_m, phase_unit_turns: phase_unit_turns as f32 }
}

/// The depths, with every cliff and step eased to a slope. The depth caps the waves, so a step in it would be one in the
/// surface. The shoreline stays where it is.
fn eased_depths_m(grid: &DepthGrid) -> Vec<f32> {
    const MAX_SLOPE: f32 = 1.0;
    let wet_and_dry = |&depth_m: &f32| Vec4::new(depth_m, -depth_m, 0.0, 0.0).max(Vec4::ZERO);
    let mut sizes_m: Vec<Vec4> = grid.depths_m.iter().map(wet_and_dry).collect();
    limit_slope(grid.chart, &mut sizes_m, Vec4::splat(MAX_SLOPE));
    sizes_m.into_iter().map(|size_m| size_m.x - size_m.y).collect()
}

/// A node that a train never reached takes a neighbour's phase, so that the cell between them holds no false waves.
fn nearest_phase_rad(grid: &DepthGrid, map: &TrainMap, node: usize) -> f32 {
    if map.phases_rad[node].is_finite() {
        return map.phases_rad[node];
    }
    let row_middles = [node, node.wrapping_sub(grid.columns), node + grid.columns];
    let around = row_middles.into_iter().flat_map(|middle| [middle, middle.wrapping_sub(1), middle.wrapping_add(1)]);
    around.filter_map(|other| map.phases_rad.get(other).copied()).find(|phase_rad| phase_rad.is_finite()).unwrap_or(0.0)
}

/// A whole number of turns, so that wrapping changes no wave.
fn wrap_turns(grid: &DepthGrid, trains: &[Train]) -> f64 {
    let slowest_m_s = (grid.dispersion.gravity_m_s2 * f64::from(grid.min_depth_m)).sqrt();
    let highest_hz = trains.iter().map(|train| train.intrinsic_hz).fold(0.0, f64::max);
    let step_turns = f64::from(grid.cell_m) * highest_hz / slowest_m_s;
    (WRAP_OVER_STEP * step_turns).max(MIN_WRAP_TURNS).log2().ceil().exp2()
}

/// How far a map's surf can move the surface.
pub(super) fn reach_m(map: &SurfMap) -> f64 {
    let reach_m = |node: &SurfNode| {
        let Shore { deviation_m, setup_m, infragravity_m, .. } = node.shore.into();
        let swash_m = swash::INCIDENT_OVER_SETUP * setup_m + infragravity_m;
        REACH_DEVIATIONS * deviation_m + setup_m + swash_m
    };
    map.nodes.iter().map(reach_m).fold(0.0, f32::max).into()
}
