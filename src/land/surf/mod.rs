//! Bakes surf: how the long waves shoal, turn and break over the shallows.
//!
//! An FFT sea is the same everywhere, so it cannot refract. Over the shallows it hands its long waves to 32 *wave
//! trains*, each with one frequency, which are followed by linear wave theory. The bake is a map of each train's phase
//! and amplitude, so the surf at any time is a short sum, and the sea stays a pure function of time.
//!
//! | Step | File | Method |
//! |---|---|---|
//! | Choose the trains | `trains` | Stratified sampling of the spectrum |
//! | Find the shallows | `shallows` | A chart round each stretch of shallow water |
//! | Refract each train | `marching` | The eikonal equation, by fast marching |
//! | Shoal it | `flux` | Conservation of energy flux, and diffusion in place of diffraction |
//! | Break them all | `breaking` | Battjes and Janssen's bore model |
//! | Blend with the open sea | `handover` | Sine and cosine weights, which keep the energy |
//! | Shape the waves and the run-up | `shore` | Ruessink's skewness and asymmetry, and Stockdon's run-up |
//! | Carry them up the beach, and store them | `inland`, `packing` | |

mod breaking;
mod flux;
mod grid;
mod handover;
mod inland;
mod marching;
mod packing;
mod shallows;
mod shore;
mod trains;

use glam::Vec4;

use flux::{Totals, TrainMap};
use grid::DepthGrid;
pub(super) use handover::Handover;
use trains::Trains;

use super::{Land, Soundings};
use crate::Chart;
use crate::sea::{ChartBvh, Conditions, MixedShelter, Surf, SurfMap, TRAINS};

/// The surf, and what it leaves to the open sea's cascades on each of its charts.
pub(super) struct BakedSurf {
    pub surf: Surf,
    pub handovers: Vec<Handover>,
}

/// Bakes the surf, or returns `None` if there are no long waves or no shallows.
///
/// `grids` are the land's soundings, and `lee` is the shelter that it gives with no refraction, or else the painted one.
pub(super) fn bake(
    land: &Land,
    grids: &[Soundings],
    lee: &MixedShelter,
    conditions: &Conditions,
    progress: &mut dyn FnMut(f64),
) -> Option<BakedSurf> {
    let trains = Trains::new(conditions)?;
    let charts = shallows::charts(grids, &trains);
    let total_nodes: usize = charts.iter().map(|chart| chart.len()).sum();
    let (mut maps, mut handovers, mut done_nodes) = (Vec::new(), Vec::new(), 0);
    for chart in charts {
        let mut own_progress =
            |share: f64| progress((done_nodes as f64 + share * chart.len() as f64) / total_nodes as f64);
        let (map, handover) = bake_chart(land, chart, lee, &trains, conditions, &mut own_progress);
        maps.push(map);
        handovers.push(handover);
        done_nodes += chart.len();
    }
    if maps.is_empty() {
        return None;
    }
    let frequencies =
        |of: fn(&trains::Train) -> f64| std::array::from_fn(|index| trains.all.get(index).map_or(1.0, of));
    let surf = Surf {
        frequencies_hz: frequencies(|train| train.frequency_hz),
        intrinsic_hz: frequencies(|train| train.intrinsic_hz),
        is_regular: std::array::from_fn(|index| trains.all.get(index).is_some_and(|train| train.is_regular)),
        bvh: ChartBvh::new(maps.iter().map(|map| map.chart)),
        reach_m: maps.iter().map(packing::reach_m).fold(0.0, f64::max),
        maps,
    };
    Some(BakedSurf { surf, handovers })
}

fn bake_chart(
    land: &Land,
    chart: Chart,
    lee: &MixedShelter,
    trains: &Trains,
    conditions: &Conditions,
    progress: &mut dyn FnMut(f64),
) -> (SurfMap, Handover) {
    /// The steps after the trains take about as long as this many of them.
    const LATER_WORK_IN_TRAINS: usize = 6;
    let grid = DepthGrid::new(land, chart, conditions, trains);
    let lee: Vec<Vec4> = chart.positions_m().map(|position_m| lee.weights(position_m)).collect();
    let is_painted = conditions.shelter.painted.is_some();

    let mut totals = vec![Totals::default(); chart.len()];
    let mut maps: Vec<TrainMap> = Vec::new();
    for train in &trains.all {
        progress(maps.len() as f64 / (TRAINS + LATER_WORK_IN_TRAINS) as f64);
        maps.push(flux::follow(train, &grid, (!is_painted).then_some(&lee), &mut totals));
    }

    let mut survival = breaking::survival(&grid, &totals, trains);
    if is_painted {
        for (survival, weights) in survival.iter_mut().zip(&lee) {
            survival.scale(weights.x * weights.x, weights.y * weights.y);
        }
    }
    let handover = Handover::new(&grid, trains, &totals, &survival, &lee);
    for (train, map) in trains.all.iter().zip(&mut maps) {
        for (node, variance_m2) in map.variances_m2.iter_mut().enumerate() {
            *variance_m2 *= handover.train_share(node, train);
        }
    }
    let mut shores = shore::shores(&grid, trains, &totals, &survival, &maps, &handover);
    inland::extend(&grid, conditions.level_step_m as f32, &mut maps, &mut shores);
    (packing::pack(&grid, conditions.tide_m as f32, &trains.all, &maps, &shores), handover)
}
