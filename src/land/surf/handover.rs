//! Shares the waves' energy between the open sea's cascades and the trains.
//!
//! The two are unrelated, so it is their energies that add. The cascades' weight is the cosine of an angle and the
//! trains' is its sine, and the angle turns through a quarter as the water shallows. A linear blend would lose 29% of
//! the height half-way. A regular wave is in phase with its train, so it alone is blended linearly.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{DVec2, FloatExt, Vec2, Vec4};

use super::breaking::Survival;
use super::flux::Totals;
use super::grid::DepthGrid;
use super::trains::{TRAIN_CLASSES, Train, Trains};
use crate::Chart;
use crate::land::height_grid::{limit_slope, nodes_between};

/// The handover is between these depths, in deep wavelengths. By the first, waves have turned enough to show.
const DEPTHS_IN_WAVELENGTHS: Range<f32> = 0.15..0.3;
/// A regular wave must be handed over before its train has fallen out of step with it.
const REGULAR_DEPTHS_IN_WAVELENGTHS: Range<f32> = 0.4..0.55;
/// In a sea of finite depth, the handover starts no deeper than this share of that depth.
pub(super) const MAX_SHARE_OF_OPEN_DEPTH: f32 = 0.95;

/// Beside a step in the seabed, the handover is spread over this many deep wavelengths, up to a limit.
const SPREAD_IN_WAVELENGTHS: f32 = 0.6;
const MAX_SPREAD_M: f32 = 70.0;
/// Within this distance of a chart's edge, the bake's own heights blend into the lee's.
const EDGE_BLEND_M: f32 = 35.0;
/// A chart needs this much deep water round its shallows.
pub(super) const MAX_MARGIN_M: f64 = (MAX_SPREAD_M + EDGE_BLEND_M) as f64;

/// Waves from 5 to 28 m long give the surface its detail, for which there are too few trains. They give up only this
/// share of their energy, between these depths, unless they are much of the sea.
const SHORT_HANDOVER: f32 = 0.7;
const SHORT_DEPTHS_M: Range<f32> = 2.0..6.0;
const DOMINANT_SHORT_SHARES: Range<f32> = 0.2..0.5;
/// Where the short cascade has more energy than breaking leaves it, the long trains give up at most this share of theirs.
const MAX_LONG_SACRIFICE: f32 = 0.3;

/// The depths over which the long waves are handed over.
pub(super) fn depths_m(trains: &Trains) -> Range<f32> {
    let depths = if trains.regular_share > 0.5 { REGULAR_DEPTHS_IN_WAVELENGTHS } else { DEPTHS_IN_WAVELENGTHS };
    let deepest_m = (depths.end * trains.deep_wavelength_m).min(MAX_SHARE_OF_OPEN_DEPTH * trains.open_depth_m());
    deepest_m * depths.start / depths.end..deepest_m
}

/// The handover on one chart.
pub(in crate::land) struct Handover {
    chart: Chart,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    angle_rad: f32,
    /// The weight of the long cascades, and what that of the short one is multiplied by.
    cascade_weights: Vec2,
    /// The share of its unbroken energy that a train of each class carries.
    train_shares: [f32; TRAIN_CLASSES],
}

impl Handover {
    pub(super) fn new(
        grid: &DepthGrid,
        trains: &Trains,
        totals: &[Totals],
        survival: &[Survival],
        lee: &[Vec4],
    ) -> Self {
        let [open_long_m2, open_short_m2] = trains.open_variances_m2;
        let short_share = open_short_m2 / (open_long_m2 + open_short_m2);
        let short_dominance = short_share.smoothstep(DOMINANT_SHORT_SHARES.start, DOMINANT_SHORT_SHARES.end);

        let node = |(index, angle_rad): (usize, f32)| {
            let (totals, left) = (&totals[index], survival[index].here);
            let [long_m2, short_m2] = [0, 1].map(|class| totals.variances_m2[class] * left[class]);
            // A class that has no train of its own follows all of them.
            let overall = (long_m2 + short_m2) / trains.own_variances_m2.iter().sum::<f32>();
            let ratio = |local_m2: f32, own_m2: f32| if own_m2 > 0.0 { local_m2 / own_m2 } else { overall };
            let long_ratio = ratio(long_m2, trains.own_variances_m2[0]);
            let short_ratio = ratio(short_m2, trains.own_variances_m2[1]);
            let handed_over = angle_rad.sin().powi(2);

            // The wind raises short waves where no train comes, and those stay with their cascade.
            let shallowness = 1.0 - grid.depths_m[index].smoothstep(SHORT_DEPTHS_M.start, SHORT_DEPTHS_M.end);
            let short_handover = handed_over * short_dominance.max(SHORT_HANDOVER * shallowness);
            let short_lee = lee[index].y * lee[index].y;
            let short_cascade = short_lee - short_handover * short_lee.min(short_ratio);
            let missing_short_m2 = short_ratio * open_short_m2 - short_cascade * open_short_m2;
            let missing_short_m2 = missing_short_m2.min(handed_over * short_ratio * open_short_m2);
            let long_trains_m2 = handed_over * long_ratio * open_long_m2;
            let sacrifice_m2 = (-missing_short_m2).clamp(0.0, MAX_LONG_SACRIFICE * long_trains_m2);

            let wanted_m2 = [long_trains_m2 - sacrifice_m2, missing_short_m2.max(0.0)];
            Node {
                angle_rad,
                cascade_weights: Vec2::new(
                    long_ratio.sqrt() * angle_rad.cos().max(0.0),
                    (short_cascade / short_lee.max(1e-9)).sqrt(),
                ),
                train_shares: [0, 1].map(|class| wanted_m2[class] / totals.variances_m2[class].max(1e-20)),
            }
        };
        Self { chart: grid.chart, nodes: angles_rad(grid, trains).into_iter().enumerate().map(node).collect() }
    }

    /// The share of its unbroken energy that a train carries at a node.
    #[inline]
    pub(super) fn train_share(&self, node: usize, train: &Train) -> f32 {
        let Node { angle_rad, train_shares, .. } = self.nodes[node];
        // This is (1 − cos)² / sin², which turns the sine into the linear complement of the cascade's weight.
        let in_phase = if train.is_regular { (0.5 * angle_rad).tan().powi(2) } else { 1.0 };
        train_shares[train.shelter_class] * in_phase
    }

    /// How far the handover has got at a node, from 0 to 1.
    pub(super) fn progress(&self, node: usize) -> f32 {
        self.nodes[node].angle_rad / FRAC_PI_2
    }

    /// Changes the weights of a lee, which lies on its own chart, to those that the surf leaves to the cascades.
    pub fn apply(&self, lee_chart: Chart, lee: &mut [Vec4]) {
        let [corner, opposite] = self.chart.bounds_m().map(|corner_m| lee_chart.place(corner_m));
        let (first, last) = (corner.min(opposite).as_uvec2(), corner.max(opposite).as_uvec2().min(lee_chart.nodes - 1));
        for node in nodes_between(first, last) {
            let position_m = lee_chart.position_m(node.as_dvec2());
            if let Some(Vec2 { x: long, y: short_gain }) = self.cascade_weights(position_m) {
                // The outermost ring has no waves of its own.
                let inside_m = (0.5 * self.chart.size_m - (position_m - self.chart.middle_m).abs()).min_element();
                let cell_m = self.chart.cell_m().x as f32;
                let trust = (inside_m as f32 - cell_m).smoothstep(0.0, cell_m.max(EDGE_BLEND_M - cell_m));
                let weights = &mut lee[lee_chart.index(node)];
                weights.x = weights.x.lerp(long.min(1.0), trust);
                weights.y *= 1.0.lerp(short_gain, trust);
            }
        }
    }

    fn cascade_weights(&self, position_m: DVec2) -> Option<Vec2> {
        let (first, fraction) = self.chart.cell_at(position_m)?;
        let [north_west, north_east, south_west, south_east] =
            self.chart.corners(first).map(|node| self.nodes[node].cascade_weights);
        let fraction = fraction.as_vec2();
        Some(north_west.lerp(north_east, fraction.x).lerp(south_west.lerp(south_east, fraction.x), fraction.y))
    }
}

/// The angle of the handover at each node.
fn angles_rad(grid: &DepthGrid, trains: &Trains) -> Vec<f32> {
    let depths_m = depths_m(trains);
    let deepness = |node: usize| {
        let depth_m = if grid.is_open[node] { grid.depths_m[node] } else { depths_m.end };
        Vec4::splat(depth_m.smoothstep(depths_m.start, depths_m.end))
    };
    let mut deepness: Vec<Vec4> = (0..grid.len()).map(deepness).collect();
    let spread_m = (SPREAD_IN_WAVELENGTHS * trains.deep_wavelength_m).min(MAX_SPREAD_M);
    limit_slope(grid.chart, &mut deepness, Vec4::splat(spread_m.recip()));
    deepness.into_iter().map(|deepness| FRAC_PI_2 * (1.0 - deepness.x)).collect()
}
