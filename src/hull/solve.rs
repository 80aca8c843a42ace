//! A rigid body's 6×6 equation of motion over one time step.
//!
//! Water is stiff beside a light body: a force that is right at the start of a tick is far too strong by its end. So
//! the forces that depend on the change of velocity move to the left of the equation, beside the mass:
//! (M + dt·damping + dt²·stiffness)·Δv = dt·force.

use glam::{DMat3, DVec3};

use super::{BodyState, Wrench};

/// A body's linear and angular velocity, or a change in them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Twist {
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

    pub fn turned(self, rotation: DMat3) -> Self {
        Self { linear_m_s: rotation * self.linear_m_s, angular_rad_s: rotation * self.angular_rad_s }
    }

    /// The rate (W) at which a wrench works on a body that moves so.
    pub fn power(&self, wrench: Wrench) -> f64 {
        self.linear_m_s.dot(wrench.force_n) + self.angular_rad_s.dot(wrench.torque_n_m)
    }

    /// At the point `arm_m` from the centre of mass.
    #[inline]
    pub fn at(&self, arm_m: DVec3) -> DVec3 {
        self.linear_m_s + self.angular_rad_s.cross(arm_m)
    }
}

impl std::ops::Mul<f64> for Twist {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear_m_s: self.linear_m_s * factor, angular_rad_s: self.angular_rad_s * factor }
    }
}

impl std::ops::Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear_m_s: self.linear_m_s + other.linear_m_s, angular_rad_s: self.angular_rad_s + other.angular_rad_s }
    }
}

impl std::ops::Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear_m_s: self.linear_m_s - other.linear_m_s, angular_rad_s: self.angular_rad_s - other.angular_rad_s }
    }
}

/// A symmetric 6×6 matrix of mass or of damping, as three blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inertia {
    linear: DMat3,
    /// Linear momentum from angular velocity.
    coupling: DMat3,
    angular: DMat3,
}

impl Inertia {
    pub const ZERO: Self = Self { linear: DMat3::ZERO, coupling: DMat3::ZERO, angular: DMat3::ZERO };

    pub fn diagonal(linear: DVec3, angular: DVec3) -> Self {
        Self { linear: DMat3::from_diagonal(linear), angular: DMat3::from_diagonal(angular), ..Self::ZERO }
    }

    /// The symmetric part of a matrix, with its couplings weakened until no motion can draw energy from it.
    pub fn nearest_passive(rows: [[f64; 6]; 6]) -> Self {
        let scale = |i: usize| rows[i][i].max(0.0).sqrt();
        let coupling = |i: usize, j: usize| {
            (0.5 * (rows[i][j] + rows[j][i]) / (scale(i) * scale(j)).max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0)
        };
        let unit = |kept: f64| {
            std::array::from_fn(|i| std::array::from_fn(|j| if i == j { 1.0 } else { kept * coupling(i, j) }))
        };
        let unit = (0..=100)
            .rev()
            .map(|percent| unit(0.01 * f64::from(percent)))
            .find(|&it| is_positive(it))
            .unwrap_or_default();
        let block = |row: usize, column: usize| {
            let cell = |i: usize, j: usize| unit[i][j] * scale(i) * scale(j);
            DMat3::from_cols_array(&std::array::from_fn(|index| cell(row + index % 3, column + index / 3)))
        };
        Self { linear: block(0, 0), coupling: block(0, 3), angular: block(3, 3) }
    }

    /// The diagonals of its linear and its angular block.
    #[inline]
    pub fn diagonals(&self) -> (DVec3, DVec3) {
        (self.linear.diagonal(), self.angular.diagonal())
    }

    /// For a damping matrix, the sum of the rates (1/s) at which it slows each of a rigid body's modes of motion.
    pub fn summed_rates(&self, mass_kg: f64, inverse_inertia: DMat3) -> f64 {
        self.linear.diagonal().element_sum() / mass_kg + (inverse_inertia * self.angular).diagonal().element_sum()
    }

    pub fn turned(self, rotation: DMat3) -> Self {
        let [linear, coupling, angular] =
            [self.linear, self.coupling, self.angular].map(|block| rotation * block * rotation.transpose());
        Self { linear, coupling, angular }
    }

    /// The same, but blind to motion along a unit vector, and making no force along it.
    pub fn without_linear(self, direction: DVec3) -> Self {
        let rest = DMat3::IDENTITY - outer(direction, direction);
        Self { linear: rest * self.linear * rest, coupling: rest * self.coupling, ..self }
    }

    /// The same for turning about a unit vector.
    pub fn without_angular(self, axis: DVec3) -> Self {
        let rest = DMat3::IDENTITY - outer(axis, axis);
        Self { coupling: self.coupling * rest, angular: rest * self.angular * rest, ..self }
    }

    pub fn rigid(mass_kg: f64, inertia_kg_m2: DMat3) -> Self {
        Self { linear: DMat3::IDENTITY * mass_kg, coupling: DMat3::ZERO, angular: inertia_kg_m2 }
    }

    /// Adds a point mass at `arm_m` from the centre of mass.
    #[inline]
    pub fn add_point(&mut self, arm_m: DVec3, mass_kg: f64) {
        let moment @ DVec3 { x, y, z } = arm_m * mass_kg;
        self.linear += DMat3::from_diagonal(DVec3::splat(mass_kg));
        self.coupling += DMat3::from_cols_array(&[0.0, -z, y, z, 0.0, -x, -y, x, 0.0]);
        self.angular += DMat3::from_diagonal(DVec3::splat(moment.dot(arm_m))) - outer(moment, arm_m);
    }

    /// Adds a point mass at `arm_m` that resists only motion along the unit vector `direction`.
    pub fn add_point_along(&mut self, arm_m: DVec3, direction: DVec3, mass_kg: f64) {
        let lever = arm_m.cross(direction);
        self.linear += outer(direction * mass_kg, direction);
        self.coupling += outer(direction * mass_kg, lever);
        self.angular += outer(lever * mass_kg, lever);
    }

    /// The change of velocity that a wrench makes in `seconds`, by the Schur complement of the linear block.
    pub fn response(&self, wrench: Wrench, seconds: f64) -> Twist {
        let inverse_linear = self.linear.inverse();
        let reduced = self.angular - self.coupling.transpose() * inverse_linear * self.coupling;
        let unturned_m_s = inverse_linear * wrench.force_n * seconds;
        let angular_rad_s =
            reduced.inverse() * (wrench.torque_n_m * seconds - self.coupling.transpose() * unturned_m_s);
        Twist { linear_m_s: unturned_m_s - inverse_linear * (self.coupling * angular_rad_s), angular_rad_s }
    }

    /// The wrench that makes this change of velocity in `seconds`.
    pub fn effort(&self, change: Twist, seconds: f64) -> Wrench {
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

impl std::ops::Add for Inertia {
    type Output = Self;

    #[inline]
    fn add(self, it: Self) -> Self {
        Self {
            linear: self.linear + it.linear,
            coupling: self.coupling + it.coupling,
            angular: self.angular + it.angular,
        }
    }
}

impl std::ops::AddAssign for Inertia {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::ops::Mul<f64> for Inertia {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, coupling: self.coupling * factor, angular: self.angular * factor }
    }
}

/// Whether a symmetric matrix is positive definite: whether every pivot of Gauss's elimination is.
fn is_positive(mut rows: [[f64; 6]; 6]) -> bool {
    (0..6).all(|pivot| {
        let above = rows[pivot];
        for row in &mut rows[pivot + 1..] {
            let factor = row[pivot] / above[pivot];
            row.iter_mut().zip(above).for_each(|(cell, above)| *cell -= factor * above);
        }
        above[pivot] > 0.0
    })
}

fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_points_push_back_as_particles_do() {
        let (arm_m, direction) = (DVec3::new(1.0, -2.0, 0.5), DVec3::new(0.6, 0.8, 0.0));
        let bare = Inertia::rigid(3.0, DMat3::from_diagonal(DVec3::new(1.0, 2.0, 2.5)));
        let mut loaded = bare;
        loaded.add_point(arm_m, 4.0);
        loaded.add_point_along(-arm_m, direction, 7.0);
        let change = Twist { linear_m_s: DVec3::new(0.3, 1.0, -2.0), angular_rad_s: DVec3::new(1.0, 0.5, -0.7) };

        let mut expected = bare.effort(change, 1.0);
        expected.push(arm_m, 4.0 * change.at(arm_m));
        expected.push(-arm_m, 7.0 * change.at(-arm_m).project_onto(direction));
        let found = loaded.response(expected, 1.0);
        assert!(found.linear_m_s.abs_diff_eq(change.linear_m_s, 1e-12), "{found:?}");
        assert!(found.angular_rad_s.abs_diff_eq(change.angular_rad_s, 1e-12), "{found:?}");
    }
}
