//! The quadric error metric, which is a sum of squared distances to planes (Garland and Heckbert 1997).
//!
//! However many planes are added, the sum stays one quadratic function of position, so its minimum is a 3 × 3 solve.

use glam::{DMat3, DVec3};

/// The floor on the regularisation, which keeps a quadric of no planes invertible.
const MIN_REGULARISATION: f64 = 1e-60;

/// The function Q(p) = pᵀ·A·p − 2·b·p + c.
#[derive(Clone, Copy)]
pub(super) struct Quadric {
    a: DMat3,
    b: DVec3,
    c: f64,
}

/// The solution of [`Quadric::minimise`].
pub(super) struct Minimum {
    pub point: DVec3,
    /// The inverse of the regularised A. It turns a constraint's gradient into the cheapest direction to move in.
    pub inverse_matrix: DMat3,
}

impl Quadric {
    pub const ZERO: Self = Self { a: DMat3::ZERO, b: DVec3::ZERO, c: 0.0 };

    /// The quadric that is `weight` times the squared distance to the plane through `point` with this unit normal.
    pub fn plane(point: DVec3, normal: DVec3, weight: f64) -> Self {
        let weighted_normal = normal * weight;
        let offset = normal.dot(point);
        Self {
            a: DMat3::from_cols(weighted_normal * normal.x, weighted_normal * normal.y, weighted_normal * normal.z),
            b: weighted_normal * offset,
            c: weight * offset * offset,
        }
    }

    /// The mean of this quadric and its mirror image in z = 0. It is unchanged on that plane, and has its minimum
    /// there.
    pub fn symmetric(self) -> Self {
        let mirror = DMat3::from_diagonal(DVec3::new(1.0, 1.0, -1.0));
        Self { a: (self.a + mirror * self.a * mirror) * 0.5, b: self.b.with_z(0.0), c: self.c }
    }

    pub fn error_at(&self, point: DVec3) -> f64 {
        point.dot(self.a * point - 2.0 * self.b) + self.c
    }

    /// Finds the point of least error.
    ///
    /// Planes that are parallel have no single minimum, so the point is drawn weakly toward `default_point` (Tikhonov
    /// regularisation). `regularisation` is the strength of that pull, relative to the trace of A.
    pub fn minimise(&self, default_point: DVec3, regularisation: f64) -> Minimum {
        let pull = (regularisation * self.a.diagonal().element_sum()).max(MIN_REGULARISATION);
        let inverse_matrix = (self.a + DMat3::IDENTITY * pull).inverse();
        Minimum { point: default_point + inverse_matrix * (self.b - self.a * default_point), inverse_matrix }
    }
}

impl std::ops::Add for Quadric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { a: self.a + other.a, b: self.b + other.b, c: self.c + other.c }
    }
}
