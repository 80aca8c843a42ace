//! Derives the lee of the land by carrying the waves' energy across the land: a simple phase-averaged wave model.
//!
//! The energy that travels in each direction is advected over the grid in straight lines, by an upwind scheme. Shallow
//! water caps it, as depth-limited breaking does. Energy lost in the shallows is not regained, so the water behind them
//! is calmer, until the wind raises short waves again over the fetch. Nothing bends here. Over the shallows,
//! `surf/` follows the long waves in more detail, and its result replaces this one.
//!
//! Each `Vec4` here has one lane for each of a shelter's four wavebands, from the longest waves to the ripples.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec4};

use super::height_grid::{Soundings, limit_slope};
use crate::sea::OpenSea;
use crate::{Chart, Depth};

const DIRECTION_COUNT: usize = 48;
/// The wavelength that stands for each waveband.
const WAVELENGTHS_M: Vec4 = Vec4::new(73.0, 12.0, 2.0, 0.35);
/// Every direction starts with this variance, so that a waveband with no waves is not divided by zero.
const VARIANCE_FLOOR_M2: f32 = 1e-15;
/// A direction is skipped if it has no more than this fraction of every waveband's energy.
const MIN_DIRECTION_FRACTION: f32 = 1e-5;

/// A fresh breeze raises waves of length λ (m) over a fetch of this times λ^1.5 metres, by JONSWAP's law of growth.
const FETCH_COEFFICIENT: f32 = 160.0;
/// In each step this fraction of the energy comes from each side, which softens a shadow's edge as diffraction would.
const SIDEWAYS_SPREAD: f32 = 0.1;
/// The rest of the energy, which follows the waves' own direction.
const ADVECTED_FRACTION: f32 = 0.8;

/// One waveband may take at most this fraction of the variance that the depth still allows. It is a tuned value.
const MAX_BAND_FRACTION: f32 = 0.6;
const MIN_BAND_VARIANCE_M2: f32 = 1e-9;

/// A weight takes at least this many of its waves' standard deviations of distance to fall from 1 to 0.
const MIN_FADE_DEVIATIONS: f32 = 10.0;
/// It also takes at least this distance, however low the waves are.
const MIN_FADE_M: f32 = 0.1;

/// The open sea's energy, by waveband and by direction.
pub(super) struct IncidentWaves {
    variances_m2: Vec4,
    /// The fraction of each waveband's energy that travels toward each of the evenly spaced bearings.
    fractions_by_direction: [Vec4; DIRECTION_COUNT],
}

impl IncidentWaves {
    pub fn new(sea: &OpenSea) -> Self {
        let mut by_direction_m2 = [Vec4::splat(VARIANCE_FLOOR_M2); DIRECTION_COUNT];
        for wave in &sea.waves {
            // A mode's variance is divided between the two nearest directions.
            let bearing_rad = wave.mode.wavevector_rad_m.as_vec2().to_angle().rem_euclid(TAU);
            let direction = bearing_rad / TAU * DIRECTION_COUNT as f32;
            let variance_m2 = wave.mode.variance_m2() as f32;
            let (lower, band) = (direction as usize, wave.shelter_class);
            by_direction_m2[lower % DIRECTION_COUNT][band] += (1.0 - direction.fract()) * variance_m2;
            by_direction_m2[(lower + 1) % DIRECTION_COUNT][band] += direction.fract() * variance_m2;
        }
        let totals_m2: Vec4 = by_direction_m2.iter().sum();
        Self {
            variances_m2: totals_m2,
            fractions_by_direction: by_direction_m2.map(|variances_m2| variances_m2 / totals_m2),
        }
    }

    /// The weights that a grid's land gives. They blend into the open sea over the outermost `margin_m` of the chart.
    pub fn lee(&self, grid: &Soundings, margin_m: f64) -> Vec<Vec4> {
        let chart = grid.chart;
        let limits: Vec<Vec4> = grid.heights_m.iter().map(|&height_m| self.depth_limit(-height_m)).collect();
        let mut weights = self.propagate(&limits, chart);
        for (weight, position_m) in weights.iter_mut().zip(chart.positions_m()) {
            let from_edges_m = 0.5 * chart.size_m - (position_m - chart.middle_m).abs();
            let blend = from_edges_m.map(|distance_m| distance_m.smoothstep(0.0, margin_m)).element_product();
            // A weight scales amplitudes, so it is the square root of a fraction of the energy.
            *weight = Vec4::ONE.lerp(weight.sqrt(), blend as f32);
        }
        self.keep_off_the_land(grid, &mut weights);
        weights
    }

    /// Makes the weights zero on dry land, and gentle in their rise from there.
    ///
    /// Waves move the water sideways, and must not carry it from one weight to a very different one.
    pub fn keep_off_the_land(&self, grid: &Soundings, weights: &mut [Vec4]) {
        for (weight, &height_m) in weights.iter_mut().zip(&grid.heights_m) {
            if height_m >= 0.0 {
                *weight = Vec4::ZERO;
            }
        }
        let fade_distances_m = (MIN_FADE_DEVIATIONS * self.variances_m2.sqrt()).max(Vec4::splat(MIN_FADE_M));
        limit_slope(grid.chart, weights, fade_distances_m.recip());
    }

    /// The fraction of each waveband's energy that water of this depth can hold.
    ///
    /// Breaking keeps Hs under about 0.55 of the depth, and that allowance goes to the shortest waves first.
    fn depth_limit(&self, depth_m: f32) -> Vec4 {
        if depth_m >= -Soundings::DEEP_M {
            return Vec4::ONE;
        }
        if depth_m <= 0.0 {
            return Vec4::ZERO;
        }
        // Hs is four standard deviations of the surface.
        let mut allowed_m2 = (Depth::BREAKING_HS_OVER_DEPTH as f32 / 4.0 * depth_m).powi(2);
        let mut limits = Vec4::ZERO;
        for band in (0..4).rev() {
            let ratio = MAX_BAND_FRACTION * allowed_m2 / self.variances_m2[band].max(MIN_BAND_VARIANCE_M2);
            // r / √(r² + 1) is a smooth form of min(r, 1).
            limits[band] = ratio / ratio.hypot(1.0);
            allowed_m2 -= limits[band] * self.variances_m2[band];
        }
        limits
    }

    /// The fraction of each waveband's energy that reaches each node, summed over the directions.
    fn propagate(&self, limits: &[Vec4], chart: Chart) -> Vec<Vec4> {
        let columns = chart.nodes.x as usize;
        let rows = chart.nodes.y as usize;
        let growth_per_cell = chart.cell_m().x as f32 / (FETCH_COEFFICIENT * WAVELENGTHS_M.powf(1.5));

        // A sweep goes from row to row, so waves that run more along the rows are swept on the transposed grid.
        let transposed_limits = transpose(limits, columns);
        let mut across_rows = Sweeper::new(limits, columns, growth_per_cell);
        let mut along_rows = Sweeper::new(&transposed_limits, rows, growth_per_cell);
        for (index, &fractions) in self.fractions_by_direction.iter().enumerate() {
            if fractions.max_element() <= MIN_DIRECTION_FRACTION {
                continue;
            }
            // A chart's columns count eastward and its rows southward, which is a quarter turn from the world's axes.
            let heading = -Vec2::from_angle(TAU * index as f32 / DIRECTION_COUNT as f32).perp();
            if heading.y.abs() >= heading.x.abs() {
                across_rows.sweep(heading, fractions);
            } else {
                along_rows.sweep(Vec2::new(heading.y, heading.x), fractions);
            }
        }
        let sums = across_rows.energy.into_iter().zip(transpose(&along_rows.energy, rows));
        sums.map(|(across, along)| across + along).collect()
    }
}

/// Carries energy over a grid from row to row, and sums what reaches each node.
struct Sweeper<'a> {
    limits: &'a [Vec4],
    columns: usize,
    /// The wind's rate of restoring the missing energy, over one cell of fetch.
    growth_per_cell: Vec4,
    energy: Vec<Vec4>,
}

impl<'a> Sweeper<'a> {
    fn new(limits: &'a [Vec4], columns: usize, growth_per_cell: Vec4) -> Self {
        Self { limits, columns, growth_per_cell, energy: vec![Vec4::ZERO; limits.len()] }
    }

    /// Adds the waves of one direction, which carry these `fractions` of the sea's energy.
    ///
    /// `heading` is a unit vector of columns and rows. It must cross rows at least as fast as it crosses columns.
    fn sweep(&mut self, heading: Vec2, fractions: Vec4) {
        let columns = self.columns;
        let rows = self.limits.len() / columns;
        let columns_per_row = heading.x / heading.y.abs();
        let from_left = ADVECTED_FRACTION * columns_per_row.max(0.0) + SIDEWAYS_SPREAD;
        let from_right = ADVECTED_FRACTION * (-columns_per_row).max(0.0) + SIDEWAYS_SPREAD;
        let growth_per_row = 1.0 - (-self.growth_per_cell / heading.y.abs()).exp();

        // Each row has a node of open sea added at either end.
        let mut upwind_row = vec![Vec4::ONE; columns + 2];
        let mut current_row = upwind_row.clone();
        for step in 0..rows {
            let row = if heading.y > 0.0 { step } else { rows - 1 - step };
            let limits = &self.limits[row * columns..][..columns];
            let sums = &mut self.energy[row * columns..][..columns];
            let inputs = upwind_row.array_windows().zip(limits);
            let outputs = current_row[1..].iter_mut().zip(sums);
            for ((&[left, middle, right], &limit), (current, sum)) in inputs.zip(outputs) {
                let arriving = middle + (left - middle) * from_left + (right - middle) * from_right;
                *current = (arriving + (1.0 - arriving) * growth_per_row).min(limit);
                *sum += *current * fractions;
            }
            std::mem::swap(&mut upwind_row, &mut current_row);
        }
    }
}

fn transpose(values: &[Vec4], columns: usize) -> Vec<Vec4> {
    (0..columns).flat_map(|column| values[column..].iter().step_by(columns).copied()).collect()
}
