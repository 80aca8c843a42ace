//! Works out what shapes the sum of the trains at each node: its skewness, its asymmetry, and its run-up.

use std::f32::consts::{FRAC_PI_2, SQRT_2};

use glam::{FloatExt, Vec2, Vec4};

use super::breaking::{Survival, breaking_share, height_ratio};
use super::flux::{Totals, TrainMap};
use super::grid::DepthGrid;
use super::handover::Handover;
use super::trains::Trains;
use crate::sea::{Shore, swash_share};

/// The gain makes up for at most this share of breaking waves. At 1 it would be infinite.
const MAX_BREAKING_SHARE: f32 = 0.9;

/// Stockdon's formula was fitted to beaches within these slopes.
const MIN_BEACH_SLOPE: f32 = 0.01;
const MAX_BEACH_SLOPE: f32 = 0.12;
/// The slope is averaged with its neighbours' this many times, so that one boulder does not set the run-up.
const SLOPE_SMOOTHINGS: u32 = 4;
/// His formula grows without bound for long, low waves. A wave that is wholly reflected runs up its own height, and the
/// highest 2% of a sea are 1.4 times Hs.
const MAX_RUN_UP_OVER_HS: f32 = 2.0;

/// The shore at each open node. Its `bed_m` is left for later.
pub(super) fn shores(
    grid: &DepthGrid,
    trains: &Trains,
    totals: &[Totals],
    survival: &[Survival],
    maps: &[TrainMap],
    handover: &Handover,
) -> Vec<Shore<f32>> {
    let mut variances_m2 = vec![0.0_f32; grid.len()];
    for map in maps {
        for (sum_m2, variance_m2) in variances_m2.iter_mut().zip(&map.variances_m2) {
            *sum_m2 += variance_m2;
        }
    }
    let slopes = beach_slopes(grid);
    let shore = |node: usize| {
        let (totals, variance_m2) = (&totals[node], variances_m2[node]);
        if variance_m2 <= 0.0 {
            return Shore { gain: 1.0, ..Shore::default() };
        }
        let deep_hs_m = 4.0 * (totals.deep_variance_m2 * survival[node].at_break_point).sqrt();
        let run_up = handover.progress(node) * run_up(deep_hs_m, trains.deep_wavelength_m, slopes[node]);
        let Vec2 { x: setup_m, y: infragravity_m } = run_up;
        let share = swash_share(Vec4::splat(grid.depths_m[node]), Vec4::splat(setup_m), Vec4::splat(infragravity_m)).x;
        let depth_m = grid.depths_m[node] + share * setup_m;

        let breaking = breaking_share(height_ratio(variance_m2, depth_m)).min(MAX_BREAKING_SHARE);
        let breaking = breaking * (1.0 - trains.regular_share);
        let wavenumber_rad_m = totals.wavenumber_moment / totals.variance_m2();
        let harmonic = second_harmonic(4.0 * variance_m2.sqrt(), wavenumber_rad_m, depth_m.max(grid.min_depth_m));
        // The cap on the heights lowers the third moment, which this puts back.
        let Vec2 { x: skewness, y: asymmetry } = harmonic / (2.0 - breaking.sqrt());
        let gain = (1.0 - breaking).sqrt().recip();
        Shore {
            bed_m: 0.0,
            deviation_m: variance_m2.sqrt(),
            gain,
            skewness,
            asymmetry,
            wavenumber_rad_m,
            setup_m,
            infragravity_m,
        }
    };
    (0..grid.len()).map(shore).collect()
}

/// The second harmonic of a wave over its first, for each standard deviation of its amplitude, as a complex number.
///
/// Ruessink, Ramaekers and van Rijn (2012) fitted the waves' non-linearity B and its phase ψ to the Ursell number. Crests
/// are peaked at first, and lean forward into a sawtooth as the water shallows.
fn second_harmonic(hs_m: f32, wavenumber_rad_m: f32, depth_m: f32) -> Vec2 {
    let ursell = (0.375 * hs_m * wavenumber_rad_m / (wavenumber_rad_m * depth_m).powi(3)).max(1e-9);
    let non_linearity = 0.857 / (1.0 + ((-0.471 - ursell.log10()) / 0.297).exp());
    let phase_rad = FRAC_PI_2 * ((0.815 / ursell.powf(0.672)).tanh() - 1.0);
    Vec2::from_angle(phase_rad) * non_linearity / (SQRT_2 * (4.5 + non_linearity * non_linearity).sqrt())
}

/// The set-up and the infragravity swash (m), by Stockdon, Holman, Howd and Sallenger (2006).
fn run_up(deep_hs_m: f32, deep_wavelength_m: f32, slope: f32) -> Vec2 {
    let run_up_over_scale = 1.1 * (0.35 * slope + 0.5 * (0.563 * slope * slope + 0.004).sqrt());
    let scale_m = (deep_hs_m * deep_wavelength_m).sqrt().min(MAX_RUN_UP_OVER_HS * deep_hs_m / run_up_over_scale);
    Vec2::new(0.35 * slope, 0.06) * scale_m
}

fn beach_slopes(grid: &DepthGrid) -> Vec<f32> {
    let inner_nodes = || (0..grid.len()).filter(|&node| grid.is_open[node]);
    let mut slopes = vec![MIN_BEACH_SLOPE; grid.len()];
    for node in inner_nodes() {
        let [west_m, east_m, north_m, south_m] = grid.neighbours(node).map(|neighbour| grid.depths_m[neighbour]);
        let slope = Vec2::new(east_m - west_m, south_m - north_m).length() / (2.0 * grid.cell_m);
        slopes[node] = slope.clamp(MIN_BEACH_SLOPE, MAX_BEACH_SLOPE);
    }
    for _ in 0..SLOPE_SMOOTHINGS {
        let before = slopes.clone();
        for node in inner_nodes() {
            let around =
                grid.neighbours(node).map(|other| if grid.is_open[other] { before[other] } else { before[node] });
            slopes[node] = before[node].lerp(0.25 * around.iter().sum::<f32>(), 0.8);
        }
    }
    slopes
}
