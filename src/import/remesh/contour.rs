//! Traces a solid's surface by dual contouring (Ju et al. 2002), which keeps chines and corners sharp.
//!
//! Every lattice edge from inside to outside gives a quad that joins the four cells around it, so the result is closed
//! whatever the solid. Each cell's vertex lies where the model's own planes meet.

use std::collections::HashMap;

use glam::{DVec3, IVec3};

use super::lattice::{Lattice, across, points};
use super::quadric::Quadric;
use super::solid::Solid;
use crate::hull::Shape;

/// What the edges of one cell have found, in lattice coordinates from the cell's least corner.
struct Cell {
    corner: IVec3,
    planes: Quadric,
    sum: DVec3,
    count: f64,
}

pub(super) fn trace(lattice: &Lattice, solid: &Solid) -> Shape {
    let (mut indices, mut cells, mut triangles) = (HashMap::new(), Vec::new(), Vec::new());
    for (point, axis) in points().flat_map(|point| (0..3).map(move |axis| (point, axis))) {
        let leaves = solid.contains(point);
        if leaves == solid.contains(point + IVec3::AXES[axis]) {
            continue;
        }
        let (at, normal) = crossing(lattice, point, axis, leaves);
        let [u, v] = across(axis).map(|axis| IVec3::AXES[axis]);
        let [a, b, c, d] = [point - u - v, point - v, point, point - u].map(|corner| {
            let index = *indices.entry(corner).or_insert_with(|| {
                cells.push(Cell { corner, planes: Quadric::ZERO, sum: DVec3::ZERO, count: 0.0 });
                cells.len() - 1
            });
            let (cell, at) = (&mut cells[index], at - corner.as_dvec3());
            (cell.planes, cell.sum, cell.count) =
                (cell.planes + Quadric::plane(at, normal, 1.0), cell.sum + at, cell.count + 1.0);
            index as u32
        });
        triangles.extend(if leaves { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
    }
    let vertex_m = |cell: &Cell| {
        // A sharp stem's planes meet a little beyond the last cell that it fills.
        let within = cell.planes.least(cell.sum / cell.count, 1e-3).0.clamp(DVec3::splat(-0.5), DVec3::splat(1.5));
        lattice.position_m(cell.corner.as_dvec3() + within)
    };
    Shape { vertices_m: cells.iter().map(vertex_m).collect(), triangles }
}

/// The outermost place where the model crosses an edge, and its normal, in lattice coordinates. Where the solid ends
/// with no triangle there, it is a cap across the middle of the edge.
fn crossing(lattice: &Lattice, point: IVec3, axis: usize, leaves: bool) -> (DVec3, DVec3) {
    let mut at = point.as_dvec3();
    let mut on_the_edge = lattice.line(axis, point).iter().filter(|it| (0.0..=1.0).contains(&(it.at - at[axis])));
    let found = if leaves { on_the_edge.next_back() } else { on_the_edge.next() };
    at[axis] = found.map_or(at[axis] + 0.5, |it| it.at);
    (at, found.map_or(DVec3::AXES[axis], |it| (it.normal * lattice.cell_m).normalize_or_zero()))
}
