//! Traces a solid's surface by dual contouring (Ju et al. 2002), which keeps chines and corners sharp.
//!
//! Every lattice edge from inside to outside gives a quad that joins the four cells around it, so the result is closed
//! whatever the solid. Each cell's vertex lies where the model's own planes meet.

use glam::{DVec3, IVec3};

use super::lattice::{Lattice, POINTS, across, index, points};
use super::quadric::Quadric;
use super::solid::Solid;
use crate::hull::Shape;

/// The layer of cells that the lattice's middle plane goes through.
const MIDDLE_LAYER: i32 = POINTS.z / 2 - 1;

/// What the edges of one cell have found, in lattice coordinates from the cell's least corner.
struct Cell {
    corner: IVec3,
    planes: Quadric,
    sum: DVec3,
    count: f64,
}

impl Cell {
    /// In lattice coordinates.
    fn vertex(&self) -> DVec3 {
        // A sharp stem's planes meet a little beyond the last cell that it fills.
        let within = self.planes.least(self.sum / self.count, 1e-3).0.clamp(DVec3::splat(-0.5), DVec3::splat(1.5));
        self.corner.as_dvec3() + within
    }
}

/// A solid's surface, with one vertex in each cell that it goes through.
pub(super) struct Contour {
    /// In lattice coordinates.
    vertices: Vec<DVec3>,
    /// The least corner of each vertex's cell.
    cells: Vec<IVec3>,
    /// The vertex of each cell of the lattice, by the index of its least corner.
    vertex_in_cell: Vec<Option<u32>>,
    triangles: Vec<[u32; 3]>,
}

impl Contour {
    pub fn trace(lattice: &Lattice, solid: &Solid) -> Self {
        let mut vertex_in_cell = vec![None; POINTS.element_product() as usize];
        let (mut cells, mut triangles) = (Vec::new(), Vec::new());
        for (point, axis) in points().flat_map(|point| (0..3).map(move |axis| (point, axis))) {
            let leaves = solid.contains(point);
            if leaves == solid.contains(point + IVec3::AXES[axis]) {
                continue;
            }
            let (at, normal) = crossing(lattice, point, axis, leaves);
            let [u, v] = across(axis).map(|axis| IVec3::AXES[axis]);
            let [a, b, c, d] = [point - u - v, point - v, point, point - u].map(|corner| {
                let place = index(corner).expect("the lattice's outermost points are never inside");
                let vertex = *vertex_in_cell[place].get_or_insert_with(|| {
                    cells.push(Cell { corner, planes: Quadric::ZERO, sum: DVec3::ZERO, count: 0.0 });
                    cells.len() as u32 - 1
                });
                let (cell, at) = (&mut cells[vertex as usize], at - corner.as_dvec3());
                cell.planes = cell.planes + Quadric::plane(at, normal, 1.0);
                cell.sum += at;
                cell.count += 1.0;
                vertex
            });
            triangles.extend(if leaves { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
        let vertices = cells.iter().map(Cell::vertex).collect();
        Self { vertices, cells: cells.iter().map(|cell| cell.corner).collect(), vertex_in_cell, triangles }
    }

    /// All of it, closed.
    pub fn whole(self, lattice: &Lattice) -> Shape {
        let vertices_m = self.vertices.iter().map(|&vertex| lattice.position_m(vertex)).collect();
        Shape { vertices_m, triangles: self.triangles }
    }

    /// The mean of its two sides, as a starboard half that is open along the lattice's middle plane. Its z is measured
    /// from that plane, and is exactly zero along the opening.
    pub fn starboard_half(&self, lattice: &Lattice, plane_z_m: f64) -> Shape {
        /// Every other vertex keeps this far from the plane, so that the two halves never touch.
        const CLEARANCE_CELLS: f64 = 0.05;
        let vertex_m = |(&vertex, &cell): (&DVec3, &IVec3)| {
            let mean = if cell.z >= MIDDLE_LAYER { vertex.midpoint(self.nearest_image(vertex, cell)) } else { vertex };
            let mean_m = lattice.position_m(mean);
            let outboard_m = (mean_m.z - plane_z_m).max(CLEARANCE_CELLS * lattice.cell_m.z);
            mean_m.with_z(if cell.z > MIDDLE_LAYER { outboard_m } else { 0.0 })
        };
        let is_to_starboard =
            |triangle: &[u32; 3]| triangle.iter().any(|&vertex| self.cells[vertex as usize].z > MIDDLE_LAYER);
        Shape {
            vertices_m: self.vertices.iter().zip(&self.cells).map(vertex_m).collect(),
            triangles: self.triangles.iter().copied().filter(is_to_starboard).collect(),
        }
    }

    /// The nearest mirror image of any vertex, or the vertex itself if none is near.
    fn nearest_image(&self, vertex: DVec3, cell: IVec3) -> DVec3 {
        const REACH_CELLS: i32 = 3;
        let opposite = cell.with_z(2 * MIDDLE_LAYER - cell.z);
        let steps = || -REACH_CELLS..=REACH_CELLS;
        let offsets = steps().flat_map(|z| steps().flat_map(move |y| steps().map(move |x| IVec3::new(x, y, z))));
        let others = offsets.filter_map(|offset| self.vertex_in_cell[index(opposite + offset)?]);
        let images = others.map(|other| {
            let other = self.vertices[other as usize];
            other.with_z(f64::from(POINTS.z - 1) - other.z)
        });
        images.min_by(|a, b| a.distance_squared(vertex).total_cmp(&b.distance_squared(vertex))).unwrap_or(vertex)
    }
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
