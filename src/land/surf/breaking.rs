//! Depth-induced breaking, by the bore model of Battjes and Janssen (1978).
//!
//! Wave heights follow a Rayleigh distribution that is cut off at γ times the depth. The share Q of waves that reach the
//! cut-off are breaking, and each loses energy as a bore does. All trains lose alike, so one field says how much of
//! their energy survives. It is carried along their summed flux, by Gauss–Seidel sweeps.

use std::f32::consts::PI;

use glam::{FloatExt, Vec4};

use super::flux::Totals;
use super::grid::DepthGrid;
use super::trains::{TRAIN_CLASSES, Trains};
use crate::sea::BREAKER_INDEX;

/// Under this (Hrms / Hmax)², fewer than one wave in 20,000 breaks.
const MIN_BREAKING_RATIO: f32 = 0.1;
const BISECTIONS: u32 = 12;
/// The sweeps end once nothing changes by more than this, which usually takes three rounds.
const SETTLED: f32 = 1e-3;
const MAX_ROUNDS: u32 = 8;
/// Waves count as unbroken while fewer than this share of them break.
const UNBROKEN_SHARE: f32 = 0.005;
/// Waves that have stopped breaking forget how high they were over this many deep wavelengths.
const REFORMING_WAVELENGTHS: f32 = 0.5;

/// The share of the waves' energy that is left at one node.
#[derive(Clone, Copy)]
pub(super) struct Survival {
    /// The share in each class of wave.
    pub here: [f32; TRAIN_CLASSES],
    /// The share that was left where the waves last began to break, which is what decides their run-up.
    pub at_break_point: f32,
}

impl Survival {
    /// Scales the long and the short waves' energy.
    pub fn scale(&mut self, long: f32, short: f32) {
        self.here = [self.here[0] * long, self.here[1] * short];
        self.at_break_point *= long;
    }
}

/// The share Q of waves that are breaking, which solves (1 − Q) / ln Q = −`ratio`, where that is (Hrms / Hmax)².
///
/// This is the explicit approximation in the SWAN model's technical manual.
pub(super) fn breaking_share(ratio: f32) -> f32 {
    if ratio < MIN_BREAKING_RATIO {
        return 0.0;
    }
    if ratio > 0.99 {
        return 1.0;
    }
    let guess = (2.0 * ratio.sqrt() - 1.0).max(0.0).powi(2);
    let exponential = ((guess - 1.0) / ratio).exp();
    guess - ratio * (guess - exponential) / (ratio - exponential)
}

/// (Hrms / Hmax)² for a variance in a depth.
pub(super) fn height_ratio(variance_m2: f32, depth_m: f32) -> f32 {
    8.0 * variance_m2 / (BREAKER_INDEX * depth_m).powi(2).max(1e-12)
}

#[derive(Clone, Copy)]
struct Node {
    /// The shares of the energy that is left on arriving at the node, at its middle, and on leaving it.
    arriving: f32,
    here: f32,
    leaving: f32,
    breaking_share: f32,
    at_break_point: f32,
}

pub(super) fn survival(grid: &DepthGrid, totals: &[Totals], trains: &Trains) -> Vec<Survival> {
    let untouched = Node { arriving: f32::INFINITY, here: 1.0, leaving: 1.0, breaking_share: 0.0, at_break_point: 1.0 };
    let mut nodes = vec![untouched; grid.len()];
    let reforming = (grid.cell_m / (REFORMING_WAVELENGTHS * trains.deep_wavelength_m)).min(1.0);
    let (columns, rows) = (grid.columns, grid.len() / grid.columns);
    let ordered = |step: usize, count: usize, is_forward: bool| if is_forward { step } else { count - 1 - step };

    for _ in 0..MAX_ROUNDS {
        let mut largest_change = 0.0_f32;
        for (is_southward, is_eastward) in [(true, true), (false, false), (true, false), (false, true)] {
            for row in (1..rows - 1).map(|step| ordered(step, rows, is_southward)) {
                for column in (1..columns - 1).map(|step| ordered(step, columns, is_eastward)) {
                    let index = row * columns + column;
                    if totals[index].variance_m2() > 0.0 {
                        let before = nodes[index];
                        nodes[index] = updated(grid, index, &totals[index], &nodes, trains.regular_share, reforming);
                        largest_change = largest_change.max((nodes[index].here - before.here).abs());
                    }
                }
            }
        }
        if largest_change < SETTLED {
            break;
        }
    }
    nodes
        .iter()
        .map(|node| Survival { here: [node.here; TRAIN_CLASSES], at_break_point: node.at_break_point })
        .collect()
}

/// A node's new state, from what its neighbours pass on.
fn updated(
    grid: &DepthGrid,
    index: usize,
    totals: &Totals,
    nodes: &[Node],
    regular_share: f32,
    reforming: f32,
) -> Node {
    let neighbours = grid.neighbours(index);
    // A little is taken from every open side, for the nodes that only diffusion reaches.
    let open_sides = Vec4::from(neighbours.map(|neighbour| f32::from(grid.is_open[neighbour])));
    let inflows_m3_s = totals.inflows_m3_s + 1e-12 * open_sides + 1e-20;
    let upwind = |of: fn(&Node) -> f32| {
        inflows_m3_s.dot(neighbours.map(|neighbour| of(&nodes[neighbour])).into()) / inflows_m3_s.element_sum()
    };

    let mut node = nodes[index];
    let arriving = upwind(|neighbour| neighbour.leaving);
    if (arriving - node.arriving).abs() > 0.1 * SETTLED * arriving {
        node = after_breaking(arriving, totals, grid.depths_m[index], grid.cell_m, regular_share);
    }
    let unbroken = 1.0 - (node.breaking_share / UNBROKEN_SHARE).saturate();
    node.at_break_point = upwind(|neighbour| neighbour.at_break_point).lerp(node.here, reforming * unbroken);
    node
}

/// Takes one cell's loss, half before its middle and half after. The first half is implicit, so it is stable.
fn after_breaking(arriving: f32, totals: &Totals, depth_m: f32, cell_m: f32, regular_share: f32) -> Node {
    let unbroken_ratio = height_ratio(totals.variance_m2(), depth_m);
    let crossing_s = cell_m * totals.undiffused_variance_m2 / totals.inflows_m3_s.element_sum().max(1e-20);
    let omega = totals.frequency_moment / totals.variance_m2();
    // Regular waves all break at once, when they reach the limit, and lose nothing before.
    let half_loss = |left: f32| {
        let ratio = left * unbroken_ratio;
        0.5 * crossing_s * (1.0 - regular_share) * omega * breaking_share(ratio) / (PI * unbroken_ratio)
    };

    let mut here = arriving;
    if arriving * unbroken_ratio > MIN_BREAKING_RATIO {
        let (mut low, mut high) = (0.0, arriving.min(unbroken_ratio.recip()));
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (low + high);
            if middle + half_loss(middle) > arriving { high = middle } else { low = middle }
        }
        here = high;
    }
    let leaving = if here < arriving { (here - half_loss(here)).max(0.25 * here) } else { here };
    Node { arriving, here, leaving, breaking_share: breaking_share(here * unbroken_ratio), at_break_point: 1.0 }
}

#[test]
fn the_breaking_share_solves_battjes_and_janssen_s_equation() {
    for share in [0.001_f32, 0.02, 0.2, 0.5, 0.9] {
        let found = breaking_share((share - 1.0) / share.ln());
        assert!((found / share - 1.0).abs() < 0.02, "{found} for {share}");
    }
}
