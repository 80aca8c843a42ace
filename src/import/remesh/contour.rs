//! Traces a solid's surface by dual contouring (Ju et al. 2002), which keeps chines and corners sharp.
//!
//! Every lattice edge from inside to outside gives a quad that joins the four cells around it, so the result is closed
//! whatever the solid. Each cell's vertex lies where the model's own planes meet. A cell is known by its minimum
//! corner.

use glam::{DVec3, IVec3};

use super::lattice::{Lattice, POINT_COUNT, POINTS, index_of, other_axes, points};
use super::quadric::Quadric;
use super::solid::Solid;
use crate::hull::Shape;

/// The layer of cells that the lattice's middle plane goes through.
const MIDDLE_LAYER: i32 = POINTS.z / 2 - 1;
/// How strongly a vertex is drawn to the mean of its cell's crossings. It is a tuned value.
const REGULARISATION: f64 = 1e-3;
/// A vertex may lie this far outside its cell, because a sharp stem's planes meet beyond the last cell that it fills.
const MAX_OVERSHOOT_CELLS: f64 = 0.5;
/// A vertex that is not on the mirror plane keeps this far from it, so that the two halves never touch.
const PLANE_CLEARANCE_CELLS: f64 = 0.05;
/// How far from the opposite cell a vertex's mirror image is looked for.
const IMAGE_SEARCH_CELLS: i32 = 3;

/// The point and the normal at which the surface crosses a lattice edge (its Hermite data), in lattice coordinates.
struct EdgeCrossing {
    point: DVec3,
    normal: DVec3,
}

/// Gathers the crossings on one cell's edges. Points are measured from the cell's minimum corner.
struct Cell {
    corner: IVec3,
    planes: Quadric,
    point_sum: DVec3,
    point_count: f64,
}

impl Cell {
    fn new(corner: IVec3) -> Self {
        Self { corner, planes: Quadric::ZERO, point_sum: DVec3::ZERO, point_count: 0.0 }
    }

    fn add(&mut self, crossing: &EdgeCrossing) {
        let point = crossing.point - self.corner.as_dvec3();
        self.planes = self.planes + Quadric::plane(point, crossing.normal, 1.0);
        self.point_sum += point;
        self.point_count += 1.0;
    }

    /// The cell's vertex, in lattice coordinates.
    fn vertex(&self) -> DVec3 {
        let best = self.planes.minimise(self.point_sum / self.point_count, REGULARISATION).point;
        self.corner.as_dvec3() + best.clamp(DVec3::splat(-MAX_OVERSHOOT_CELLS), DVec3::splat(1.0 + MAX_OVERSHOOT_CELLS))
    }
}

/// A solid's surface, with one vertex in each cell that it goes through.
pub(super) struct Contour {
    /// The vertices, in lattice coordinates.
    vertices: Vec<DVec3>,
    /// The cell of each vertex.
    cells: Vec<IVec3>,
    /// The vertex of each cell of the lattice that has one, by the cell's index.
    vertex_in_cell: Vec<Option<u32>>,
    triangles: Vec<[u32; 3]>,
}

impl Contour {
    pub fn trace(lattice: &Lattice, solid: &Solid) -> Self {
        let mut vertex_in_cell = vec![None; POINT_COUNT];
        let mut cells = Vec::new();
        let mut triangles = Vec::new();
        for point in points() {
            let starts_inside = solid.contains(point);
            for axis in (0..3).filter(|&axis| solid.contains(point + IVec3::AXES[axis]) != starts_inside) {
                let crossing = edge_crossing(lattice, point, axis, starts_inside);
                let [u, v] = other_axes(axis).map(|other| IVec3::AXES[other]);
                let [a, b, c, d] = [point - u - v, point - v, point, point - u].map(|corner| {
                    let index = index_of(corner).expect("the lattice's outermost points are never inside");
                    let vertex = *vertex_in_cell[index].get_or_insert_with(|| {
                        cells.push(Cell::new(corner));
                        cells.len() as u32 - 1
                    });
                    cells[vertex as usize].add(&crossing);
                    vertex
                });
                triangles.extend(if starts_inside { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
            }
        }
        let vertices = cells.iter().map(Cell::vertex).collect();
        Self { vertices, cells: cells.iter().map(|cell| cell.corner).collect(), vertex_in_cell, triangles }
    }

    /// The whole closed surface.
    pub fn whole(self, lattice: &Lattice) -> Shape {
        let vertices_m = self.vertices.iter().map(|&vertex| lattice.position_m(vertex)).collect();
        Shape { vertices_m, triangles: self.triangles }
    }

    /// The mean of the surface's two sides, as a starboard half that is open along the lattice's middle plane.
    ///
    /// The half's z is measured from that plane, and is exactly zero along the opening.
    pub fn starboard_half(&self, lattice: &Lattice, plane_z_m: f64) -> Shape {
        let vertex_m = |(&vertex, &cell): (&DVec3, &IVec3)| {
            // The port vertices belong to no triangle of the half, so they need no averaging.
            let mean = if cell.z >= MIDDLE_LAYER { vertex.midpoint(self.nearest_image(vertex, cell)) } else { vertex };
            let mean_m = lattice.position_m(mean);
            let outboard_m = (mean_m.z - plane_z_m).max(PLANE_CLEARANCE_CELLS * lattice.cell_m.z);
            mean_m.with_z(if cell.z > MIDDLE_LAYER { outboard_m } else { 0.0 })
        };
        let is_to_starboard =
            |triangle: &[u32; 3]| triangle.iter().any(|&vertex| self.cells[vertex as usize].z > MIDDLE_LAYER);
        Shape {
            vertices_m: self.vertices.iter().zip(&self.cells).map(vertex_m).collect(),
            triangles: self.triangles.iter().copied().filter(is_to_starboard).collect(),
        }
    }

    /// The nearest mirror image of any vertex to this one, or the vertex itself if no image is near.
    fn nearest_image(&self, vertex: DVec3, cell: IVec3) -> DVec3 {
        let opposite_cell = cell.with_z(2 * MIDDLE_LAYER - cell.z);
        let mut nearest = vertex;
        let mut nearest_distance_squared = f64::INFINITY;
        for z in -IMAGE_SEARCH_CELLS..=IMAGE_SEARCH_CELLS {
            for y in -IMAGE_SEARCH_CELLS..=IMAGE_SEARCH_CELLS {
                for x in -IMAGE_SEARCH_CELLS..=IMAGE_SEARCH_CELLS {
                    let Some(image) = self.image_of_vertex_in(opposite_cell + IVec3::new(x, y, z)) else { continue };
                    let distance_squared = image.distance_squared(vertex);
                    if distance_squared < nearest_distance_squared {
                        nearest = image;
                        nearest_distance_squared = distance_squared;
                    }
                }
            }
        }
        nearest
    }

    /// The mirror image of a cell's vertex, if the cell has one.
    fn image_of_vertex_in(&self, cell: IVec3) -> Option<DVec3> {
        let vertex = self.vertices[self.vertex_in_cell[index_of(cell)?]? as usize];
        Some(vertex.with_z(f64::from(POINTS.z - 1) - vertex.z))
    }
}

/// The outermost place where the model crosses the edge that runs from `start` along `axis`.
///
/// Where the solid ends with no triangle there, as over an open hold, the surface is a cap across the edge's middle.
fn edge_crossing(lattice: &Lattice, start: IVec3, axis: usize, starts_inside: bool) -> EdgeCrossing {
    let start_coordinate = f64::from(start[axis]);
    let crossings = lattice.crossings(axis, start).iter();
    let mut on_edge = crossings.filter(|crossing| (0.0..=1.0).contains(&(crossing.coordinate - start_coordinate)));
    let outermost = if starts_inside { on_edge.next_back() } else { on_edge.next() };

    let mut point = start.as_dvec3();
    let Some(crossing) = outermost else {
        point[axis] += 0.5;
        return EdgeCrossing { point, normal: DVec3::AXES[axis] };
    };
    point[axis] = crossing.coordinate;
    // Dividing positions by the cell's size multiplies normals by it.
    EdgeCrossing { point, normal: (crossing.normal * lattice.cell_m).normalize_or_zero() }
}
