//! Refracts one train, by solving the eikonal equation |∇phase| = wavenumber with Sethian's (1996) fast marching method.
//!
//! The crests are the contours of the phase. They bend toward slower, shallower water, and wrap round land. Where two
//! fronts meet, only the first to arrive is kept, which leaves a crease.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, UVec2};

use super::grid::DepthGrid;
use super::trains::Train;

/// One train's phase on a grid.
pub(super) struct Fronts {
    /// The phase at each node, from the first corner of the chart that the train meets. It is infinite where the train
    /// never arrives.
    pub phases_rad: Vec<f32>,
    /// The open nodes that it reaches, in order of phase.
    pub order: Vec<u32>,
    pub inlets: Vec<Inlet>,
}

/// A node of the outermost ring through which the train comes in.
pub(super) struct Inlet {
    pub node: usize,
    pub inner_neighbour: usize,
    /// The cosine of the angle between the train's direction and the way in.
    pub cosine: f32,
}

/// The corner of the chart that a train meets first.
pub(super) fn first_corner_m(grid: &DepthGrid, train: &Train) -> DVec2 {
    let [min_m, max_m] = grid.chart.bounds_m();
    DVec2::select(train.wavevector_rad_m.cmpgt(DVec2::ZERO), min_m, max_m)
}

pub(super) fn march(grid: &DepthGrid, train: &Train, radians_per_cell: &[f32]) -> Fronts {
    let inlets = inlets(grid, train);
    let mut phases_rad = vec![f32::INFINITY; grid.len()];
    let corner_m = first_corner_m(grid, train);
    for inlet in &inlets {
        let position_m = grid.chart.position_m(grid.place(inlet.node).as_dvec2());
        phases_rad[inlet.node] = train.wavevector_rad_m.dot(position_m - corner_m).max(0.0) as f32;
    }

    // Positive floats sort as their bits do, so one integer holds both a phase and its node.
    let mut narrow_band: BinaryHeap<Reverse<u64>> = BinaryHeap::new();
    let update = |node: usize, phases_rad: &mut [f32], narrow_band: &mut BinaryHeap<_>| {
        let [west, east, north, south] = grid.neighbours(node).map(|neighbour| phases_rad[neighbour]);
        let phase_rad = upwind_phase(west.min(east), north.min(south), radians_per_cell[node]);
        if phase_rad < phases_rad[node] {
            phases_rad[node] = phase_rad;
            narrow_band.push(Reverse(u64::from(phase_rad.to_bits()) << 32 | node as u64));
        }
    };
    for inlet in &inlets {
        update(inlet.inner_neighbour, &mut phases_rad, &mut narrow_band);
    }

    let mut order = Vec::with_capacity(grid.len());
    while let Some(Reverse(entry)) = narrow_band.pop() {
        let (phase_rad, node) = (f32::from_bits((entry >> 32) as u32), entry as u32 as usize);
        let is_superseded = phase_rad != phases_rad[node];
        if is_superseded {
            continue;
        }
        order.push(node as u32);
        for neighbour in grid.neighbours(node) {
            if phases_rad[neighbour] > phase_rad && grid.is_open[neighbour] {
                update(neighbour, &mut phases_rad, &mut narrow_band);
            }
        }
    }
    Fronts { phases_rad, order, inlets }
}

/// Solves (phase − first)² + (phase − second)² = step², from the earlier neighbour along each axis.
#[inline]
fn upwind_phase(first_rad: f32, second_rad: f32, step_rad: f32) -> f32 {
    let gap_rad = (first_rad - second_rad).abs();
    if gap_rad < step_rad {
        0.5 * (first_rad + second_rad + (2.0 * step_rad * step_rad - gap_rad * gap_rad).sqrt())
    } else {
        first_rad.min(second_rad) + step_rad
    }
}

fn inlets(grid: &DepthGrid, train: &Train) -> Vec<Inlet> {
    // A chart's columns count eastward and its rows southward, which is a quarter turn from the world's axes.
    let heading = -train.wavevector_rad_m.normalize().perp();
    let last = grid.chart.nodes - 1;
    let mut inlets = Vec::new();
    for (axis, across) in [(0, 1), (1, 0)] {
        let (outer, inner) = if heading[axis] > 0.0 { (0, 1) } else { (last[axis], last[axis] - 1) };
        for along_edge in 1..last[across] {
            let [node, inner_neighbour] = [outer, inner].map(|inward| {
                let mut place = UVec2::splat(along_edge);
                place[axis] = inward;
                grid.chart.index(place)
            });
            if grid.is_open[inner_neighbour] {
                inlets.push(Inlet { node, inner_neighbour, cosine: heading[axis].abs() as f32 });
            }
        }
    }
    inlets
}
