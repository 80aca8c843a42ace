//! Lays a chart round each group of land that stands apart, so that distant land does not coarsen its cells.
//!
//! Nearby pieces are found by sweep and prune, and are clustered greedily, nearest first, for as long as a cluster's
//! chart keeps fine cells. Each chart has a margin round its land, in which the sheltered water blends into the open
//! sea.

use std::collections::BTreeMap;

use glam::DVec2;

use super::disjoint_sets::DisjointSets;
use super::pieces::{self, Piece};
use super::{Land, Soundings, longer_side_m};
use crate::Chart;
use crate::sea::rectangle_around;

/// The minimum and maximum (x, z) of a rectangle.
pub(super) type Rectangle = [DVec2; 2];

/// A chart's cells are this wide, unless that would make too few or too many along its side.
const PREFERRED_CELL_M: f64 = 2.0;
const MIN_CELLS_PER_SIDE: f64 = 384.0;
const MAX_CELLS_PER_SIDE: f64 = 1536.0;

/// A chart's margin is this fraction of its land's longer side, within the limits below.
const MARGIN_FRACTION: f64 = 0.4;
const MIN_MARGIN_M: f64 = 120.0;
const MAX_MARGIN_M: f64 = 1000.0;
/// Vast land has large cells, so its margin is at least this fraction even if that is over the limit.
const MIN_MARGIN_FRACTION: f64 = 0.02;

/// Pieces of land touch if they are nearer than this.
const TOUCHING_DISTANCE_M: f64 = 10.0;
/// Pieces are of like size if neither is more than this many times the other.
const MAX_LIKE_SIZE_RATIO: f64 = 8.0;

/// The most nodes in all charts together. It makes 64 MB for each weather, which fits the texture that any GPU allows.
const MAX_TOTAL_NODES: usize = 16_000_000;
/// A chart that must give up nodes has its cells grown by this factor at a time.
const COARSENING_FACTOR: f64 = 1.25;
/// A chart with no more than this many cells along its side is not made coarser.
const COARSEST_CELLS_PER_SIDE: f64 = 4.0;

/// The place and the contents of one map of a derived shelter.
pub(super) struct Region {
    pub chart: Chart,
    /// The width of the chart's margin round the region's own land.
    pub margin_m: f64,
    /// The region's own land, and any other that lies on its chart.
    pub land: Land,
}

/// The regions that together cover all the sheltering land.
pub(super) fn lay_out(land: &Land) -> Vec<Region> {
    let groups = shelter_groups(land);
    let charts = charts_within_budget(&groups);
    let mut regions = Vec::new();
    for (group, &chart) in groups.iter().zip(&charts) {
        regions.push(Region { chart, margin_m: margin_m(group.bounds_m), land: group.land.clone() });
    }
    for [first, second] in overlapping_pairs(charts.iter().map(|chart| chart.bounds_m())) {
        for (own, other) in [(first, second), (second, first)] {
            // A coarse chart would blur land that has a finer one, and calm the water round it.
            let is_fine_enough = charts[own].cell_m().x <= charts[other].cell_m().x.max(PREFERRED_CELL_M);
            if is_fine_enough && overlap(charts[own].bounds_m(), groups[other].bounds_m) {
                regions[own].land.extend(&groups[other].land);
            }
        }
    }
    regions
}

/// The land in the groups that share one shelter map.
///
/// Pieces of like size that touch are one group however large that makes it, as a terrain's tiles are. Pieces whose
/// margins meet are one group too, for as long as their chart keeps the preferred cells.
fn shelter_groups(land: &Land) -> Vec<Piece> {
    let pieces = pieces::split(land);
    let near_pairs = overlapping_pairs(pieces.iter().map(|piece| with_margin(piece.bounds_m)));
    let must_join = |first: &Piece, second: &Piece| {
        let larger_m = first.side_m().max(second.side_m());
        let smaller_m = first.side_m().min(second.side_m());
        larger_m <= MAX_LIKE_SIZE_RATIO * smaller_m && touch(first, second)
    };
    let fits = |land_m| longer_side_m(with_margin(land_m)) <= MAX_CELLS_PER_SIDE * PREFERRED_CELL_M;
    cluster(&pieces, near_pairs, must_join, fits)
}

/// The land in the groups that the renderer draws from one map: what touches, and what fits within `max_side_m`.
#[cfg(feature = "render")]
pub(crate) fn districts(land: &Land, max_side_m: f64) -> Vec<Piece> {
    let pieces = pieces::split(land);
    let near_pairs = overlapping_pairs(pieces.iter().map(|piece| expanded(piece.bounds_m, 0.5 * max_side_m)));
    cluster(&pieces, near_pairs, touch, |land_m| longer_side_m(land_m) <= max_side_m)
}

/// Joins the near pairs that `must_join`, and then the others, smallest first, wherever the result `fits`.
fn cluster(
    pieces: &[Piece],
    near_pairs: Vec<[usize; 2]>,
    must_join: impl Fn(&Piece, &Piece) -> bool,
    fits: impl Fn(Rectangle) -> bool,
) -> Vec<Piece> {
    let (required, mut optional): (Vec<_>, Vec<_>) =
        near_pairs.into_iter().partition(|&[first, second]| must_join(&pieces[first], &pieces[second]));
    let span_m = |pair: &[usize; 2]| longer_side_m(rectangle_around(pair.map(|piece| pieces[piece].bounds_m)));
    optional.sort_by(|first, second| span_m(first).total_cmp(&span_m(second)));

    let mut clusters = DisjointSets::new(pieces.len());
    let mut bounds_by_root_m: Vec<_> = pieces.iter().map(|piece| piece.bounds_m).collect();
    for (pairs, is_required) in [(required, true), (optional, false)] {
        for [first, second] in pairs {
            let joined_m = rectangle_around([first, second].map(|piece| bounds_by_root_m[clusters.root(piece)]));
            if is_required || fits(joined_m) {
                bounds_by_root_m[clusters.join(first, second)] = joined_m;
            }
        }
    }

    let mut land_by_root = BTreeMap::<usize, Land>::new();
    for (index, piece) in pieces.iter().enumerate() {
        land_by_root.entry(clusters.root(index)).or_default().extend(&piece.land);
    }
    land_by_root.into_iter().map(|(root, land)| Piece { land, bounds_m: bounds_by_root_m[root] }).collect()
}

/// A chart for each group, with no more nodes in all than the limit.
///
/// The groups are put in size classes, one for each power of two. While there are too many nodes, the class that has
/// the most is made coarser. A thousand rocks therefore coarsen each other, and leave a harbour among them as it is.
fn charts_within_budget(groups: &[Piece]) -> Vec<Chart> {
    let size_class = |group: &Piece| group.side_m().max(1.0).log2() as u32;
    let can_be_coarser = |chart: &Chart| chart.size_m.max_element() > COARSEST_CELLS_PER_SIDE * chart.cell_m().x;
    let mut charts: Vec<Chart> = groups.iter().map(|group| chart_around(group.bounds_m)).collect();
    while charts.iter().map(|chart| chart.len()).sum::<usize>() > MAX_TOTAL_NODES {
        let mut nodes_by_class = BTreeMap::<u32, usize>::new();
        for (group, chart) in groups.iter().zip(&charts).filter(|(_, chart)| can_be_coarser(chart)) {
            *nodes_by_class.entry(size_class(group)).or_default() += chart.len();
        }
        let Some((costliest_class, _)) = nodes_by_class.into_iter().max_by_key(|&(_, nodes)| nodes) else { break };
        for (group, chart) in groups.iter().zip(&mut charts) {
            if size_class(group) == costliest_class && can_be_coarser(chart) {
                *chart = Soundings::chart(with_margin(group.bounds_m), COARSENING_FACTOR * chart.cell_m().x);
            }
        }
    }
    charts
}

/// The chart that covers some land and its margin.
pub(super) fn chart_around(land_m: Rectangle) -> Chart {
    let side_m = longer_side_m(land_m) + 2.0 * margin_m(land_m);
    let cell_m = PREFERRED_CELL_M.clamp(side_m / MAX_CELLS_PER_SIDE, side_m / MIN_CELLS_PER_SIDE);
    Soundings::chart(with_margin(land_m), cell_m)
}

fn margin_m(land_m: Rectangle) -> f64 {
    let side_m = longer_side_m(land_m);
    (MARGIN_FRACTION * side_m).clamp(MIN_MARGIN_M, MAX_MARGIN_M).max(MIN_MARGIN_FRACTION * side_m)
}

fn with_margin(land_m: Rectangle) -> Rectangle {
    expanded(land_m, margin_m(land_m))
}

pub(super) fn expanded([min_m, max_m]: Rectangle, distance_m: f64) -> Rectangle {
    [min_m - distance_m, max_m + distance_m]
}

fn touch(first: &Piece, second: &Piece) -> bool {
    overlap(expanded(first.bounds_m, TOUCHING_DISTANCE_M), second.bounds_m)
}

pub(super) fn overlap([first_min_m, first_max_m]: Rectangle, [second_min_m, second_max_m]: Rectangle) -> bool {
    first_min_m.cmple(second_max_m).all() && second_min_m.cmple(first_max_m).all()
}

/// The indices of each two rectangles that overlap, by sweep and prune along x.
fn overlapping_pairs(rectangles_m: impl Iterator<Item = Rectangle>) -> Vec<[usize; 2]> {
    let mut sorted: Vec<_> = rectangles_m.enumerate().collect();
    sorted.sort_by(|(_, [first_min_m, _]), (_, [second_min_m, _])| first_min_m.x.total_cmp(&second_min_m.x));
    let mut pairs = Vec::new();
    for (rank, &(first, first_m)) in sorted.iter().enumerate() {
        let [_, first_max_m] = first_m;
        let overlapping_in_x = sorted[rank + 1..].iter().take_while(|(_, [min_m, _])| min_m.x <= first_max_m.x);
        for &(second, second_m) in overlapping_in_x {
            if overlap(first_m, second_m) {
                pairs.push([first, second]);
            }
        }
    }
    pairs
}
