//! A lattice of points around a model, and where each of its lines crosses the model's triangles.

use glam::{DVec2, DVec3, IVec3};

use crate::hull::area_vector;
use crate::model::Triangle;

/// Points along each axis, whatever the model's proportions. The outermost lie half a cell outside its box.
pub(super) const POINTS: IVec3 = IVec3::new(98, 50, 58);

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The lattice coordinate along the line.
    pub at: f64,
    /// The triangle's, of either sign.
    pub normal: DVec3,
}

#[derive(Clone)]
pub(super) struct Lattice {
    /// The least and the greatest corner of the box that it was fitted to.
    pub bounds_m: [DVec3; 2],
    origin_m: DVec3,
    pub cell_m: DVec3,
    /// For each axis, the crossings of every line along it, in order.
    lines: [Vec<Vec<Crossing>>; 3],
}

/// The two axes across a line, in right-handed order.
pub(super) fn across(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

/// Every point of the lattice, in the order of [`index`].
pub(super) fn points() -> impl Iterator<Item = IVec3> {
    (0..POINTS.z).flat_map(|z| (0..POINTS.y).flat_map(move |y| (0..POINTS.x).map(move |x| IVec3::new(x, y, z))))
}

/// The point across the lattice's middle plane from this one.
pub(super) fn mirrored(point: IVec3) -> IVec3 {
    point.with_z(POINTS.z - 1 - point.z)
}

/// `None` beyond the lattice.
pub(super) fn index(point: IVec3) -> Option<usize> {
    let is_within = point.cmpge(IVec3::ZERO).all() && point.cmplt(POINTS).all();
    is_within.then(|| ((point.z * POINTS.y + point.y) * POINTS.x + point.x) as usize)
}

impl Lattice {
    pub fn new(triangles: &[Triangle], [least_m, greatest_m]: [DVec3; 2]) -> Self {
        // Modellers like round numbers. A hair's offset keeps the lines off their edges.
        const HAIR: DVec3 = DVec3::new(1.1e-5, 0.7e-5, 1.9e-5);
        let cell_m = (greatest_m - least_m) / (POINTS - 2).as_dvec3();
        let origin_m = least_m + (HAIR - 0.5) * cell_m;
        let mut lines = [0, 1, 2].map(|axis| vec![Vec::new(); (POINTS.element_product() / POINTS[axis]) as usize]);
        for triangle in triangles {
            let (corners, normal) =
                (triangle.map(|it| (it - origin_m) / cell_m), area_vector(*triangle).normalize_or_zero());
            for (axis, lines) in lines.iter_mut().enumerate() {
                pierce(corners, axis, |line, at| lines[line].push(Crossing { at, normal }));
            }
        }
        lines.iter_mut().flatten().for_each(|line| line.sort_by(|a, b| a.at.total_cmp(&b.at)));
        Self { bounds_m: [least_m, greatest_m], origin_m, cell_m, lines }
    }

    pub fn size_m(&self) -> DVec3 {
        self.cell_m * (POINTS - 2).as_dvec3()
    }

    pub fn position_m(&self, coordinates: DVec3) -> DVec3 {
        self.origin_m + coordinates * self.cell_m
    }

    /// The crossings of the line along `axis` through a point.
    pub fn line(&self, axis: usize, point: IVec3) -> &[Crossing] {
        let [u, v] = across(axis);
        &self.lines[axis][(point[v] * POINTS[u] + point[u]) as usize]
    }
}

/// Reports each line along `axis` that goes through a triangle, and how far along.
fn pierce(corners: [DVec3; 3], axis: usize, mut report: impl FnMut(usize, f64)) {
    let [u, v] = across(axis);
    let [a, b, c] = corners.map(|corner| DVec2::new(corner[u], corner[v]));
    let area = (b - a).perp_dot(c - a);
    let (least, greatest) = (a.min(b).min(c).ceil().as_ivec2(), a.max(b).max(c).floor().as_ivec2());
    for j in least.y.max(0)..=greatest.y.min(POINTS[v] - 1) {
        for i in least.x.max(0)..=greatest.x.min(POINTS[u] - 1) {
            let line = DVec2::new(i.into(), j.into());
            let shares = DVec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - line).perp_dot(q - line))) / area;
            if shares.is_finite() && shares.min_element() >= 0.0 {
                report((j * POINTS[u] + i) as usize, shares.dot(corners.map(|corner| corner[axis]).into()));
            }
        }
    }
}
