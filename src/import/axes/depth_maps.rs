//! Depth maps of a model from all six sides of a box.

use glam::{DVec2, DVec3, USizeVec3};

use crate::model::Triangle;

/// Cells along each side of the box, whatever its proportions.
pub(super) const CELLS: usize = 64;

/// Where a line of cells meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// In cells along the line, with the first cell's middle at 0.
    pub depth: f64,
    /// The triangle's, turned to face the side from which it is seen.
    pub normal: DVec3,
}

pub(super) struct DepthMaps {
    /// The middle of the first cell, in the model's units.
    pub origin: DVec3,
    pub cell_size: DVec3,
    /// For each axis and each line along it, the first hit and the last.
    hits: [Vec<Option<[Hit; 2]>>; 3],
}

/// The two axes that lie across one.
pub(super) fn others(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

impl DepthMaps {
    /// Triangles beyond the box are seen too, if a line through the box meets them.
    pub fn new(triangles: impl Iterator<Item = Triangle>, [least, greatest]: [DVec3; 2]) -> Self {
        let cell_size = (greatest - least) / CELLS as f64;
        let hits = [(); 3].map(|()| vec![None; CELLS * CELLS]);
        let mut maps = Self { origin: least + 0.5 * cell_size, cell_size, hits };
        for [a, b, c] in triangles {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let corners = [a, b, c].map(|corner| (corner - maps.origin) / cell_size);
            for axis in 0..3 {
                maps.rasterise(corners, normal * normal[axis].signum(), axis);
            }
        }
        maps
    }

    /// The first and last hit of the line along `axis` through a cell.
    pub fn hits(&self, axis: usize, cell: USizeVec3) -> Option<[Hit; 2]> {
        let [u, v] = others(axis);
        self.hits[axis][cell[v] * CELLS + cell[u]]
    }

    /// `corners` are in cells, and `normal` points along the axis rather than against it.
    fn rasterise(&mut self, corners: [DVec3; 3], normal: DVec3, axis: usize) {
        // Two triangles overlap by this much, so that no line slips between them.
        const OVERLAP: f64 = 1e-9;
        let [u, v] = others(axis);
        let [a, b, c] = corners.map(|corner| DVec2::new(corner[u], corner[v]));
        let double_area = (b - a).perp_dot(c - a);
        let first = a.min(b).min(c).ceil().as_usizevec2();
        let end = (a.max(b).max(c).floor() + 1.0).min(DVec2::splat(CELLS as f64)).as_usizevec2();
        for (column, row) in (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| (column, row))) {
            let line = DVec2::new(column as f64, row as f64);
            let [to_a, to_b, to_c] = [a - line, b - line, c - line];
            let weights = DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / double_area;
            if !weights.is_finite() || weights.min_element() < -OVERLAP {
                continue;
            }
            let depth = weights.dot(DVec3::new(corners[0][axis], corners[1][axis], corners[2][axis]));
            let (from_below, from_above) = (Hit { depth, normal: -normal }, Hit { depth, normal });
            let [nearest, farthest] = self.hits[axis][row * CELLS + column].get_or_insert([from_below, from_above]);
            if depth < nearest.depth {
                *nearest = from_below;
            }
            if depth > farthest.depth {
                *farthest = from_above;
            }
        }
    }
}
