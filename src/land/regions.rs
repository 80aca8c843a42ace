//! Lays a chart round each group of land that stands apart, so that distant land does not coarsen its cells.

use std::collections::BTreeMap;

use glam::DVec2;

use super::disjoint_sets::DisjointSets;
use super::pieces::{self, Piece};
use super::{Land, Soundings};
use crate::Chart;
use crate::sea::rectangle_around;

/// A chart's cells are this wide, unless that would make too few or too many along its side.
const USUAL_CELL_M: f64 = 2.0;
const LEAST_CELLS: f64 = 384.0;
const MOST_CELLS: f64 = 1536.0;
/// Pieces of land that are nearer than this touch.
const TOUCHING_M: f64 = 10.0;
/// The most nodes in all charts together: 64 MB for each weather, which fits the texture that any GPU allows.
const MOST_NODES: usize = 16_000_000;

/// One map of a derived shelter.
pub(super) struct Region {
    pub chart: Chart,
    /// The room round its own land, over which the lee fades out.
    pub margin_m: f64,
    /// Its own land, and any other that lies on its chart.
    pub land: Land,
}

pub(super) fn of(land: &Land) -> Vec<Region> {
    let groups = groups(land);
    let charts = charts_within_budget(&groups);
    let region = |(group, &chart): (&Piece, &Chart)| Region {
        chart,
        margin_m: margin_m(group.bounds_m),
        land: group.land.clone(),
    };
    let mut regions: Vec<Region> = groups.iter().zip(&charts).map(region).collect();
    for [a, b] in overlapping_pairs(charts.iter().map(|chart| chart.bounds_m())) {
        for (own, other) in [(a, b), (b, a)] {
            // A coarse chart would blur land that has a finer one, and calm the water round it.
            let is_fine_enough = charts[own].cell_m().x <= charts[other].cell_m().x.max(USUAL_CELL_M);
            if is_fine_enough && overlap(charts[own].bounds_m(), groups[other].bounds_m) {
                regions[own].land.extend(&groups[other].land);
            }
        }
    }
    regions
}

/// The land in groups. Pieces of like size that touch are one, however large that makes it, as a terrain's tiles are.
/// Pieces whose lees meet are one too, for as long as their chart keeps the usual cells.
fn groups(land: &Land) -> Vec<Piece> {
    const LIKE_SIZE_RATIO: f64 = 8.0;
    let pieces = pieces::of(land);
    let are_one = |a: &Piece, b: &Piece| {
        let is_alike = a.side_m().max(b.side_m()) <= LIKE_SIZE_RATIO * a.side_m().min(b.side_m());
        is_alike && overlap(grown(a.bounds_m, TOUCHING_M), b.bounds_m)
    };
    let near = overlapping_pairs(pieces.iter().map(|piece| with_margin(piece.bounds_m)));
    gathered(&pieces, near, are_one, |land_m| side_m(with_margin(land_m)) <= MOST_CELLS * USUAL_CELL_M)
}

/// The land in the groups that are drawn from one map: what overlaps, and what is near enough to fit in `widest_m`.
#[cfg(feature = "render")]
pub(crate) fn districts(land: &Land, widest_m: f64) -> Vec<Piece> {
    let pieces = pieces::of(land);
    let near = overlapping_pairs(pieces.iter().map(|piece| grown(piece.bounds_m, 0.5 * widest_m)));
    gathered(
        &pieces,
        near,
        |a, b| overlap(grown(a.bounds_m, TOUCHING_M), b.bounds_m),
        |land_m| side_m(land_m) <= widest_m,
    )
}

/// Joins the `near` pairs that `are_one`, and then the others, nearest first, wherever the result `fits`.
fn gathered(
    pieces: &[Piece],
    near: Vec<[usize; 2]>,
    are_one: impl Fn(&Piece, &Piece) -> bool,
    fits: impl Fn([DVec2; 2]) -> bool,
) -> Vec<Piece> {
    let (certain, mut possible): (Vec<_>, Vec<_>) =
        near.into_iter().partition(|&[a, b]| are_one(&pieces[a], &pieces[b]));
    let span_m = |pair: &[usize; 2]| side_m(rectangle_around(pair.map(|piece| pieces[piece].bounds_m)));
    possible.sort_by(|a, b| span_m(a).total_cmp(&span_m(b)));

    let mut joined = DisjointSets::new(pieces.len());
    let mut bounds_m: Vec<_> = pieces.iter().map(|piece| piece.bounds_m).collect();
    for (pairs, is_certain) in [(certain, true), (possible, false)] {
        for [a, b] in pairs {
            let both_m = rectangle_around([a, b].map(|piece| bounds_m[joined.root(piece)]));
            if is_certain || fits(both_m) {
                bounds_m[joined.join(a, b)] = both_m;
            }
        }
    }
    let mut groups = BTreeMap::<usize, Land>::new();
    for (index, piece) in pieces.iter().enumerate() {
        groups.entry(joined.root(index)).or_default().extend(&piece.land);
    }
    groups.into_iter().map(|(root, land)| Piece { land, bounds_m: bounds_m[root] }).collect()
}

/// If there are too many nodes, the size of land that has the most gives some up. So a thousand rocks make each other
/// coarser, and leave a harbour among them as it is.
fn charts_within_budget(groups: &[Piece]) -> Vec<Chart> {
    const COARSENING: f64 = 1.25;
    const FEWEST_CELLS: f64 = 4.0;
    let size_class = |group: &Piece| group.side_m().max(1.0).log2() as u32;
    let mut charts: Vec<Chart> = groups.iter().map(|group| chart_around(group.bounds_m)).collect();
    while charts.iter().map(|chart| chart.len()).sum::<usize>() > MOST_NODES {
        let can_be_coarser = |chart: &Chart| chart.size_m.max_element() > FEWEST_CELLS * chart.cell_m().x;
        let mut nodes_by_class = BTreeMap::<u32, usize>::new();
        for (group, chart) in groups.iter().zip(&charts).filter(|(_, chart)| can_be_coarser(chart)) {
            *nodes_by_class.entry(size_class(group)).or_default() += chart.len();
        }
        let Some((largest, _)) = nodes_by_class.into_iter().max_by_key(|&(_, nodes)| nodes) else { break };
        for (group, chart) in groups.iter().zip(&mut charts) {
            if size_class(group) == largest && can_be_coarser(chart) {
                *chart = Soundings::chart(with_margin(group.bounds_m), COARSENING * chart.cell_m().x);
            }
        }
    }
    charts
}

/// Some land, with room round it for its lee to fade in.
pub(super) fn chart_around(land_m: [DVec2; 2]) -> Chart {
    let side_m = side_m(land_m) + 2.0 * margin_m(land_m);
    Soundings::chart(with_margin(land_m), USUAL_CELL_M.clamp(side_m / MOST_CELLS, side_m / LEAST_CELLS))
}

fn margin_m(land_m: [DVec2; 2]) -> f64 {
    (0.4 * side_m(land_m)).clamp(120.0, 1000.0).max(0.02 * side_m(land_m))
}

fn with_margin(land_m: [DVec2; 2]) -> [DVec2; 2] {
    grown(land_m, margin_m(land_m))
}

fn grown([least_m, greatest_m]: [DVec2; 2], by_m: f64) -> [DVec2; 2] {
    [least_m - by_m, greatest_m + by_m]
}

fn side_m([least_m, greatest_m]: [DVec2; 2]) -> f64 {
    (greatest_m - least_m).max_element()
}

fn overlap(a_m: [DVec2; 2], b_m: [DVec2; 2]) -> bool {
    a_m[0].cmple(b_m[1]).all() && b_m[0].cmple(a_m[1]).all()
}

/// The indices of each two rectangles that overlap, by sweep and prune along x.
fn overlapping_pairs(rectangles_m: impl Iterator<Item = [DVec2; 2]>) -> Vec<[usize; 2]> {
    let mut sorted: Vec<_> = rectangles_m.enumerate().collect();
    sorted.sort_by(|(_, a_m), (_, b_m)| a_m[0].x.total_cmp(&b_m[0].x));
    let mut pairs = Vec::new();
    for (place, &(a, a_m)) in sorted.iter().enumerate() {
        let abreast = sorted[place + 1..].iter().take_while(|(_, b_m)| b_m[0].x <= a_m[1].x);
        pairs.extend(abreast.filter(|&&(_, b_m)| overlap(a_m, b_m)).map(|&(b, _)| [a, b]));
    }
    pairs
}
