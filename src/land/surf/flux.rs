//! Shoals one train, by conserving its energy flux along its rays.
//!
//! The flux is the variance times the group speed. It flows up the gradient of the phase, so each node passes what it
//! receives on to its later neighbours, in proportion to their lead. That focuses it on a reef and spreads it in a bay.
//! At a crease it turns along the crease, and none is lost. Ray theory has no diffraction, and gives spikes where rays
//! converge, so the flux is then diffused over a quarter of a wavelength.

use std::f64::consts::TAU;

use glam::{Vec2, Vec4};

use super::grid::{DepthGrid, Medium};
use super::marching::{self, Fronts};
use super::trains::{TRAIN_CLASSES, Train};

/// Where fronts meet head on there is no way onward, so the flux is taken to leave by at least this share of the way
/// that it came.
const MIN_OUTFLOW_SHARE: f32 = 0.25;
/// An exponential filter that is this long, in radians of phase, spreads a spike over a quarter of a wavelength.
const DIFFUSION_LENGTH_RAD: f32 = 1.11;
/// A lee above this weight is only that of the waves which head offshore, and the trains know of that already.
const OPEN_LEE: f32 = 0.95;

/// One train on a grid.
pub(super) struct TrainMap {
    /// The phase, as in [`Fronts`].
    pub phases_rad: Vec<f32>,
    pub variances_m2: Vec<f32>,
}

/// Sums over the trains at one node, before any of them break.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    /// The variance in each class of wave.
    pub variances_m2: [f32; TRAIN_CLASSES],
    /// The variance times the angular frequency, and times the wavenumber.
    pub frequency_moment: f32,
    pub wavenumber_moment: f32,
    /// The variance that the same flux would have in deep water.
    pub deep_variance_m2: f32,
    /// The flux that comes from the west, east, north and south, and the variance that it makes before diffusion.
    pub inflows_m3_s: Vec4,
    pub undiffused_variance_m2: f32,
}

impl Totals {
    pub fn variance_m2(&self) -> f32 {
        self.variances_m2.iter().sum()
    }
}

/// Follows a train across a grid, and adds it to the totals. `lee` is the shelter that land beyond the grid gives.
pub(super) fn follow(train: &Train, grid: &DepthGrid, lee: Option<&Vec<Vec4>>, totals: &mut [Totals]) -> TrainMap {
    let medium = grid.medium(train);
    let fronts = marching::march(grid, train, &medium.radians_per_cell);
    let mut fluxes_m3_s = carry(train, grid, &medium, &fronts, lee, totals);
    diffuse(&mut fluxes_m3_s, &medium.radians_per_cell, grid.columns);

    let omega = TAU * train.intrinsic_hz;
    let deep_group_speed_m_s = (0.5 * grid.dispersion.gravity_m_s2 / omega) as f32;
    let mut variances_m2 = vec![0.0; grid.len()];
    for node in (0..grid.len()).filter(|&node| grid.is_open[node] && fronts.phases_rad[node].is_finite()) {
        let variance_m2 = fluxes_m3_s[node] / medium.group_speeds_m_s[node];
        variances_m2[node] = variance_m2;
        let totals = &mut totals[node];
        totals.variances_m2[train.shelter_class] += variance_m2;
        totals.frequency_moment += variance_m2 * omega as f32;
        totals.wavenumber_moment += variance_m2 * medium.radians_per_cell[node] / grid.cell_m;
        totals.deep_variance_m2 += fluxes_m3_s[node] / deep_group_speed_m_s;
    }
    TrainMap { phases_rad: fronts.phases_rad, variances_m2 }
}

/// The size of the flux at each node.
fn carry(
    train: &Train,
    grid: &DepthGrid,
    medium: &Medium,
    fronts: &Fronts,
    lee: Option<&Vec<Vec4>>,
    totals: &mut [Totals],
) -> Vec<f32> {
    let phases_rad = &fronts.phases_rad;
    // What a node sends to a neighbour, for each radian by which that neighbour is later.
    let mut outflows_per_rad = vec![0.0_f32; grid.len()];
    let open_wavenumber_rad_m = grid.dispersion.wavenumber(TAU * train.intrinsic_hz);
    let open_flux_m3_s = (train.variance_m2 * grid.dispersion.group_speed(open_wavenumber_rad_m)) as f32;
    for inlet in &fronts.inlets {
        let weight = lee.map_or(1.0, |lee| (lee[inlet.node].x / OPEN_LEE).min(1.0));
        let lead_rad = phases_rad[inlet.inner_neighbour] - phases_rad[inlet.node];
        if lead_rad > 0.0 {
            outflows_per_rad[inlet.node] = open_flux_m3_s * weight * weight * inlet.cosine / lead_rad;
        }
    }

    let mut fluxes_m3_s = vec![0.0; grid.len()];
    for &node in &fronts.order {
        let node = node as usize;
        let neighbours = grid.neighbours(node);
        let leads_rad = Vec4::from(neighbours.map(|neighbour| phases_rad[neighbour])) - phases_rad[node];
        let lags_rad = (-leads_rad).max(Vec4::ZERO);
        let inflows_m3_s = lags_rad * Vec4::from(neighbours.map(|neighbour| outflows_per_rad[neighbour]));
        // The shore and the far edge absorb the waves, which go into them just as they came.
        let opposite_lags_rad = Vec4::new(lags_rad.y, lags_rad.x, lags_rad.w, lags_rad.z);
        let onward_rad = Vec4::select(leads_rad.is_finite_mask(), leads_rad.max(Vec4::ZERO), opposite_lags_rad);

        let total_onward_rad = onward_rad.element_sum().max(MIN_OUTFLOW_SHARE * medium.radians_per_cell[node]);
        outflows_per_rad[node] = inflows_m3_s.element_sum() / total_onward_rad;
        let along_axes_rad = Vec2::new(onward_rad.x + onward_rad.y, onward_rad.z + onward_rad.w);
        fluxes_m3_s[node] = outflows_per_rad[node] * along_axes_rad.length();
        totals[node].inflows_m3_s += inflows_m3_s;
        totals[node].undiffused_variance_m2 += fluxes_m3_s[node] / medium.group_speeds_m_s[node];
    }
    fluxes_m3_s
}

/// A recursive exponential filter, each way along the rows and then along the columns. It does not cross land.
fn diffuse(values: &mut [f32], radians_per_cell: &[f32], columns: usize) {
    let memories: Vec<f32> =
        radians_per_cell.iter().map(|step_rad| DIFFUSION_LENGTH_RAD / (DIFFUSION_LENGTH_RAD + step_rad)).collect();
    let mut blend = |node: usize, previous: usize| {
        values[node] += memories[node].min(memories[previous]) * (values[previous] - values[node]);
    };
    for stride in [1, columns] {
        for node in stride..memories.len() {
            blend(node, node - stride);
        }
        for node in (0..memories.len() - stride).rev() {
            blend(node, node + stride);
        }
    }
}
