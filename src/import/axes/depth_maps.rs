//! Orthographic depth maps of a model from all six sides of a box, made by rasterising its triangles.
//!
//! The box is cut into cells. Each line of cells keeps the first and the last triangle that it meets.

use glam::{DVec2, DVec3, USizeVec3};

use crate::model::Triangle;

/// The number of cells along each side of the box, whatever its proportions.
pub(super) const CELLS: usize = 64;
/// Triangles are widened by this much in barycentric coordinates, so that no line slips between two of them.
const OVERLAP: f64 = 1e-9;

/// A place where a line of cells meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// The distance along the line in cells, with the first cell's middle at 0.
    pub depth: f64,
    /// The triangle's unit normal, turned to face the side from which it is seen.
    pub normal: DVec3,
}

pub(super) struct DepthMaps {
    /// The middle of the first cell, in the model's units.
    pub origin: DVec3,
    pub cell_size: DVec3,
    /// For each axis and each line along it, the first hit and the last.
    hits: [Vec<Option<[Hit; 2]>>; 3],
}

/// The two axes that are perpendicular to one.
pub(super) fn other_axes(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

impl DepthMaps {
    /// Renders the maps of a box. Triangles beyond the box are seen too, wherever a line through the box meets them.
    pub fn new(triangles: &[Triangle], [min, max]: [DVec3; 2]) -> Self {
        let cell_size = (max - min) / CELLS as f64;
        let hits = std::array::from_fn(|_| vec![None; CELLS * CELLS]);
        let mut maps = Self { origin: min + 0.5 * cell_size, cell_size, hits };
        for &[a, b, c] in triangles {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let corners = [a, b, c].map(|corner| (corner - maps.origin) / cell_size);
            for axis in 0..3 {
                maps.rasterise(corners, normal * normal[axis].signum(), axis);
            }
        }
        maps
    }

    /// The first and the last hit of the line that runs along `axis` through a cell.
    pub fn hits(&self, axis: usize, cell: USizeVec3) -> Option<[Hit; 2]> {
        let [u, v] = other_axes(axis);
        self.hits[axis][cell[v] * CELLS + cell[u]]
    }

    /// Draws one triangle as seen along `axis`. Its `corners` are in cells, and its `normal` points along the axis.
    fn rasterise(&mut self, corners: [DVec3; 3], normal: DVec3, axis: usize) {
        let [u, v] = other_axes(axis);
        let [a, b, c] = corners.map(|corner| DVec2::new(corner[u], corner[v]));
        let depths = DVec3::from(corners.map(|corner| corner[axis]));
        let doubled_area = (b - a).perp_dot(c - a);
        let first = a.min(b).min(c).ceil().as_usizevec2();
        let end = (a.max(b).max(c).floor() + 1.0).min(DVec2::splat(CELLS as f64)).as_usizevec2();
        for row in first.y..end.y {
            for column in first.x..end.x {
                let line = DVec2::new(column as f64, row as f64);
                let [to_a, to_b, to_c] = [a - line, b - line, c - line];
                let barycentric =
                    DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / doubled_area;
                if barycentric.is_finite() && barycentric.min_element() >= -OVERLAP {
                    record_hit(&mut self.hits[axis][row * CELLS + column], barycentric.dot(depths), normal);
                }
            }
        }
    }
}

fn record_hit(line: &mut Option<[Hit; 2]>, depth: f64, normal: DVec3) {
    let seen_from_start = Hit { depth, normal: -normal };
    let seen_from_end = Hit { depth, normal };
    let [first, last] = line.get_or_insert([seen_from_start, seen_from_end]);
    if depth < first.depth {
        *first = seen_from_start;
    }
    if depth > last.depth {
        *last = seen_from_end;
    }
}
