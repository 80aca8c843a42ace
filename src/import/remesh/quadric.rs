//! Sums of squared distances to planes (Garland and Heckbert 1997).

use glam::{DMat3, DVec3};

/// The function pᵀ·curvature·p − 2·pull·p + constant.
#[derive(Clone, Copy)]
pub(super) struct Quadric {
    curvature: DMat3,
    pull: DVec3,
    constant: f64,
}

impl Quadric {
    pub const ZERO: Self = Self { curvature: DMat3::ZERO, pull: DVec3::ZERO, constant: 0.0 };

    /// `weight` times the squared distance to the plane through `point` with this unit normal.
    pub fn plane(point: DVec3, normal: DVec3, weight: f64) -> Self {
        let (scaled, offset) = (normal * weight, normal.dot(point));
        let curvature = DMat3::from_cols(scaled * normal.x, scaled * normal.y, scaled * normal.z);
        Self { curvature, pull: scaled * offset, constant: weight * offset * offset }
    }

    /// The mean of itself and its mirror image in z = 0. On that plane it is unchanged, and it is least there.
    pub fn symmetric(self) -> Self {
        let mirror = DMat3::from_diagonal(DVec3::new(1.0, 1.0, -1.0));
        let curvature = (self.curvature + mirror * self.curvature * mirror) * 0.5;
        Self { curvature, pull: self.pull.with_z(0.0), ..self }
    }

    pub fn at(&self, point: DVec3) -> f64 {
        point.dot(self.curvature * point - 2.0 * self.pull) + self.constant
    }

    /// The point where it is least, drawn toward `rest` with `tether` of its own stiffness so that flat ground has
    /// one too. Also the way that point gives when pushed.
    pub fn least(&self, rest: DVec3, tether: f64) -> (DVec3, DMat3) {
        let stiffness = (tether * self.curvature.diagonal().element_sum()).max(1e-60);
        let compliance = (self.curvature + DMat3::IDENTITY * stiffness).inverse();
        (rest + compliance * (self.pull - self.curvature * rest), compliance)
    }
}

impl std::ops::Add for Quadric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            curvature: self.curvature + other.curvature,
            pull: self.pull + other.pull,
            constant: self.constant + other.constant,
        }
    }
}
