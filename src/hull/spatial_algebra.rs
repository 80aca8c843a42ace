//! Spatial vector algebra for one rigid body: six-component velocities, and 6×6 matrices of mass or damping.
//!
//! A [`Twist`] is a linear and an angular velocity, and a [`Wrench`] is a force and a torque. A [`SpatialMatrix`] maps
//! the first to the second. All are taken about the centre of mass.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

use super::{BodyState, Wrench};

/// A 6×6 matrix as rows. Both rows and columns go along x, y and z, and then about them.
pub(super) type Rows = [[f64; 6]; 6];

/// A body's linear and angular velocity. It also serves for an acceleration or a small displacement.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Twist {
    pub linear_m_s: DVec3,
    pub angular_rad_s: DVec3,
}

impl Twist {
    pub fn of(body: &BodyState) -> Self {
        Self { linear_m_s: body.velocity_m_s, angular_rad_s: body.angular_velocity_rad_s }
    }

    #[inline]
    pub fn linear(linear_m_s: DVec3) -> Self {
        Self { linear_m_s, angular_rad_s: DVec3::ZERO }
    }

    pub fn rotated(self, rotation: DMat3) -> Self {
        Self { linear_m_s: rotation * self.linear_m_s, angular_rad_s: rotation * self.angular_rad_s }
    }

    /// Returns the rate (W) at which a wrench does work on a body with this velocity.
    pub fn power(&self, wrench: Wrench) -> f64 {
        self.linear_m_s.dot(wrench.force_n) + self.angular_rad_s.dot(wrench.torque_n_m)
    }

    /// Returns the velocity of the point at `arm_m` from the centre of mass.
    #[inline]
    pub fn at(&self, arm_m: DVec3) -> DVec3 {
        self.linear_m_s + self.angular_rad_s.cross(arm_m)
    }

    /// Returns the greatest speed (m/s) that a point within `radius_m` of the centre of mass could have.
    #[inline]
    pub fn max_speed_m_s(&self, radius_m: f64) -> f64 {
        self.linear_m_s.length() + radius_m * self.angular_rad_s.length()
    }
}

impl Mul<f64> for Twist {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear_m_s: self.linear_m_s * factor, angular_rad_s: self.angular_rad_s * factor }
    }
}

impl Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear_m_s: self.linear_m_s + other.linear_m_s, angular_rad_s: self.angular_rad_s + other.angular_rad_s }
    }
}

impl Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear_m_s: self.linear_m_s - other.linear_m_s, angular_rad_s: self.angular_rad_s - other.angular_rad_s }
    }
}

/// A symmetric 6×6 matrix of mass, damping or stiffness, stored as three 3×3 blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpatialMatrix {
    linear: DMat3,
    /// The block that gives force from angular motion. Its transpose gives torque from linear motion.
    coupling: DMat3,
    angular: DMat3,
}

impl SpatialMatrix {
    pub const ZERO: Self = Self { linear: DMat3::ZERO, coupling: DMat3::ZERO, angular: DMat3::ZERO };

    pub fn diagonal(linear: DVec3, angular: DVec3) -> Self {
        Self { linear: DMat3::from_diagonal(linear), angular: DMat3::from_diagonal(angular), ..Self::ZERO }
    }

    /// Returns the mass matrix of a rigid body.
    pub fn rigid(mass_kg: f64, inertia_kg_m2: DMat3) -> Self {
        Self { linear: DMat3::IDENTITY * mass_kg, coupling: DMat3::ZERO, angular: inertia_kg_m2 }
    }

    /// Returns the symmetric part of a matrix, with its off-diagonal terms weakened until it is positive definite. No
    /// motion can then draw energy from it.
    pub fn nearest_passive(rows: Rows) -> Self {
        // The matrix is scaled to have ones on its diagonal, like a correlation matrix, and is scaled back at the end.
        let scale = |i: usize| rows[i][i].max(0.0).sqrt();
        let correlation = |i: usize, j: usize| {
            (0.5 * (rows[i][j] + rows[j][i]) / (scale(i) * scale(j)).max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0)
        };
        let weakened = |kept: f64| -> Rows {
            std::array::from_fn(|i| std::array::from_fn(|j| if i == j { 1.0 } else { kept * correlation(i, j) }))
        };
        let mut candidates = (0..=100).rev().map(|percent| weakened(0.01 * f64::from(percent)));
        let passive = candidates.find(|&candidate| is_positive_definite(candidate)).unwrap_or_default();

        let block = |row: usize, column: usize| {
            let cell = |i: usize, j: usize| passive[i][j] * scale(i) * scale(j);
            DMat3::from_cols_array(&std::array::from_fn(|index| cell(row + index % 3, column + index / 3)))
        };
        Self { linear: block(0, 0), coupling: block(0, 3), angular: block(3, 3) }
    }

    #[inline]
    pub fn linear_diagonal(&self) -> DVec3 {
        self.linear.diagonal()
    }

    #[inline]
    pub fn angular_diagonal(&self) -> DVec3 {
        self.angular.diagonal()
    }

    /// For a damping matrix B and a rigid body's mass M, returns the trace of M⁻¹·B. That is the sum of the rates (1/s)
    /// at which the body's modes of motion decay.
    pub fn summed_decay_rates(&self, mass_kg: f64, inverse_inertia: DMat3) -> f64 {
        self.linear.diagonal().element_sum() / mass_kg + (inverse_inertia * self.angular).diagonal().element_sum()
    }

    pub fn rotated(self, rotation: DMat3) -> Self {
        let [linear, coupling, angular] =
            [self.linear, self.coupling, self.angular].map(|block| rotation * block * rotation.transpose());
        Self { linear, coupling, angular }
    }

    /// Projects out translation along a unit vector. The result ignores that motion, and makes no force along it.
    pub fn without_linear(self, direction: DVec3) -> Self {
        let projection = DMat3::IDENTITY - outer_product(direction, direction);
        Self { linear: projection * self.linear * projection, coupling: projection * self.coupling, ..self }
    }

    /// Projects out rotation about a unit vector. The result ignores that motion, and makes no torque about it.
    pub fn without_angular(self, axis: DVec3) -> Self {
        let projection = DMat3::IDENTITY - outer_product(axis, axis);
        Self { coupling: self.coupling * projection, angular: projection * self.angular * projection, ..self }
    }

    /// Adds a point mass at `arm_m` from the centre of mass.
    #[inline]
    pub fn add_point(&mut self, arm_m: DVec3, mass_kg: f64) {
        let moment @ DVec3 { x, y, z } = arm_m * mass_kg;
        self.linear += DMat3::from_diagonal(DVec3::splat(mass_kg));
        self.coupling += DMat3::from_cols_array(&[0.0, -z, y, z, 0.0, -x, -y, x, 0.0]);
        self.angular += DMat3::from_diagonal(DVec3::splat(moment.dot(arm_m))) - outer_product(moment, arm_m);
    }

    /// Adds a point mass at `arm_m` that resists only motion along the unit vector `direction`.
    pub fn add_point_along(&mut self, arm_m: DVec3, direction: DVec3, mass_kg: f64) {
        let lever = arm_m.cross(direction);
        self.linear += outer_product(direction * mass_kg, direction);
        self.coupling += outer_product(direction * mass_kg, lever);
        self.angular += outer_product(lever * mass_kg, lever);
    }

    /// Solves M·Δv = wrench·seconds for Δv, by the Schur complement of the linear block.
    pub fn velocity_change(&self, wrench: Wrench, seconds: f64) -> Twist {
        let inverse_linear = self.linear.inverse();
        let schur_complement = self.angular - self.coupling.transpose() * inverse_linear * self.coupling;
        let uncoupled_m_s = inverse_linear * wrench.force_n * seconds;
        let angular_rad_s =
            schur_complement.inverse() * (wrench.torque_n_m * seconds - self.coupling.transpose() * uncoupled_m_s);
        Twist { linear_m_s: uncoupled_m_s - inverse_linear * (self.coupling * angular_rad_s), angular_rad_s }
    }

    /// Returns the wrench that makes this change of velocity in `seconds`.
    pub fn wrench_for(&self, change: Twist, seconds: f64) -> Wrench {
        self.times(change) * seconds.recip()
    }

    #[inline]
    pub fn times(&self, Twist { linear_m_s, angular_rad_s }: Twist) -> Wrench {
        Wrench {
            force_n: self.linear * linear_m_s + self.coupling * angular_rad_s,
            torque_n_m: self.coupling.transpose() * linear_m_s + self.angular * angular_rad_s,
        }
    }
}

impl Add for SpatialMatrix {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            linear: self.linear + other.linear,
            coupling: self.coupling + other.coupling,
            angular: self.angular + other.angular,
        }
    }
}

impl AddAssign for SpatialMatrix {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<f64> for SpatialMatrix {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, coupling: self.coupling * factor, angular: self.angular * factor }
    }
}

/// A symmetric matrix is positive definite if every pivot of Gaussian elimination is positive.
fn is_positive_definite(mut rows: Rows) -> bool {
    (0..6).all(|pivot| {
        let pivot_row = rows[pivot];
        for row in &mut rows[pivot + 1..] {
            let factor = row[pivot] / pivot_row[pivot];
            for (cell, above) in row.iter_mut().zip(pivot_row) {
                *cell -= factor * above;
            }
        }
        pivot_row[pivot] > 0.0
    })
}

fn outer_product(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_point_masses_resist_acceleration_as_particles_do() {
        let (arm_m, direction) = (DVec3::new(1.0, -2.0, 0.5), DVec3::new(0.6, 0.8, 0.0));
        let bare = SpatialMatrix::rigid(3.0, DMat3::from_diagonal(DVec3::new(1.0, 2.0, 2.5)));
        let mut loaded = bare;
        loaded.add_point(arm_m, 4.0);
        loaded.add_point_along(-arm_m, direction, 7.0);
        let change = Twist { linear_m_s: DVec3::new(0.3, 1.0, -2.0), angular_rad_s: DVec3::new(1.0, 0.5, -0.7) };

        let mut expected = bare.wrench_for(change, 1.0);
        expected.add_force_at(arm_m, 4.0 * change.at(arm_m));
        expected.add_force_at(-arm_m, 7.0 * change.at(-arm_m).project_onto(direction));
        let found = loaded.velocity_change(expected, 1.0);
        assert!(found.linear_m_s.abs_diff_eq(change.linear_m_s, 1e-12), "{found:?}");
        assert!(found.angular_rad_s.abs_diff_eq(change.angular_rad_s, 1e-12), "{found:?}");
    }
}
