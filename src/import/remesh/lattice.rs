//! A regular grid of points around a model, and the places where each grid line crosses the model's triangles.
//!
//! The crossings are found by rasterising every triangle along each of the three axes. *Lattice coordinates* count
//! cells from the first point, so the points themselves have whole coordinates.

use glam::{DVec2, DVec3, IVec3};

use crate::hull::area_vector;
use crate::model::Triangle;

/// The number of points along each axis, whatever the model's proportions. The outermost lie half a cell outside its
/// box.
pub(super) const POINTS: IVec3 = IVec3::new(98, 50, 58);
pub(super) const POINT_COUNT: usize = (POINTS.x * POINTS.y * POINTS.z) as usize;
/// Modellers like round numbers, so the lattice is moved by these odd fractions of a cell to keep its lines off edges.
const JITTER_CELLS: DVec3 = DVec3::new(1.1e-5, 0.7e-5, 1.9e-5);

/// A place where a grid line goes through a triangle.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The lattice coordinate along the line.
    pub coordinate: f64,
    /// The triangle's unit normal, which may point inward or outward.
    pub normal: DVec3,
}

#[derive(Clone)]
pub(super) struct Lattice {
    /// The minimum and maximum corners of the box that the lattice was fitted to.
    pub bounds_m: [DVec3; 2],
    /// The position of the first point.
    origin_m: DVec3,
    pub cell_m: DVec3,
    /// For each axis and each line along it, the crossings in ascending order.
    lines: [Vec<Vec<Crossing>>; 3],
}

/// The two axes that are perpendicular to one, in right-handed order.
pub(super) fn other_axes(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

/// A point's index in an array with an entry for each point, or `None` beyond the lattice. The x coordinate runs
/// fastest.
pub(super) fn index_of(point: IVec3) -> Option<usize> {
    let is_within = point.cmpge(IVec3::ZERO).all() && point.cmplt(POINTS).all();
    is_within.then(|| ((point.z * POINTS.y + point.y) * POINTS.x + point.x) as usize)
}

/// The inverse of [`index_of`].
pub(super) fn point_at(index: usize) -> IVec3 {
    let index = index as i32;
    IVec3::new(index % POINTS.x, index / POINTS.x % POINTS.y, index / (POINTS.x * POINTS.y))
}

/// Every point of the lattice, in the order of their indices.
pub(super) fn points() -> impl Iterator<Item = IVec3> {
    (0..POINT_COUNT).map(point_at)
}

/// A point's mirror image in the lattice's middle plane, which lies between port and starboard.
pub(super) fn mirrored(point: IVec3) -> IVec3 {
    point.with_z(POINTS.z - 1 - point.z)
}

impl Lattice {
    /// Fits a lattice to a box. Triangles beyond the box count too, wherever one of its lines meets them.
    pub fn new(triangles_m: &[Triangle], bounds_m: [DVec3; 2]) -> Self {
        let [min_m, max_m] = bounds_m;
        let cell_m = (max_m - min_m) / (POINTS - 2).as_dvec3();
        let origin_m = min_m + (JITTER_CELLS - 0.5) * cell_m;

        let mut lines = POINTS.to_array().map(|length| vec![Vec::new(); POINT_COUNT / length as usize]);
        for &triangle_m in triangles_m {
            let corners = triangle_m.map(|corner_m| (corner_m - origin_m) / cell_m);
            let normal = area_vector(triangle_m).normalize_or_zero();
            for (axis, lines) in lines.iter_mut().enumerate() {
                rasterise(corners, axis, |line, coordinate| lines[line].push(Crossing { coordinate, normal }));
            }
        }
        for crossings in lines.iter_mut().flatten() {
            crossings.sort_by(|first, second| first.coordinate.total_cmp(&second.coordinate));
        }
        Self { bounds_m, origin_m, cell_m, lines }
    }

    /// The size of the box that the lattice was fitted to.
    pub fn size_m(&self) -> DVec3 {
        self.cell_m * (POINTS - 2).as_dvec3()
    }

    pub fn position_m(&self, coordinates: DVec3) -> DVec3 {
        self.origin_m + coordinates * self.cell_m
    }

    /// The crossings of the line that runs along `axis` through a point.
    pub fn crossings(&self, axis: usize, point: IVec3) -> &[Crossing] {
        let [u, v] = other_axes(axis);
        &self.lines[axis][(point[v] * POINTS[u] + point[u]) as usize]
    }
}

/// Reports the index of each line along `axis` that goes through a triangle, and the coordinate at which it does so.
fn rasterise(corners: [DVec3; 3], axis: usize, mut report: impl FnMut(usize, f64)) {
    let [u, v] = other_axes(axis);
    let [a, b, c] = corners.map(|corner| DVec2::new(corner[u], corner[v]));
    let depths = DVec3::from(corners.map(|corner| corner[axis]));
    let doubled_area = (b - a).perp_dot(c - a);
    let first = a.min(b).min(c).ceil().as_ivec2();
    let last = a.max(b).max(c).floor().as_ivec2();
    for row in first.y.max(0)..=last.y.min(POINTS[v] - 1) {
        for column in first.x.max(0)..=last.x.min(POINTS[u] - 1) {
            let line = DVec2::new(column.into(), row.into());
            let [to_a, to_b, to_c] = [a - line, b - line, c - line];
            let barycentric = DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / doubled_area;
            if barycentric.is_finite() && barycentric.min_element() >= 0.0 {
                report((row * POINTS[u] + column) as usize, barycentric.dot(depths));
            }
        }
    }
}
