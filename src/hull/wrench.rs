//! A wrench: a force and a torque taken together, as in screw theory and robotics.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

/// A force through the centre of mass and a torque about it, in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "force and torque")]
pub struct Wrench {
    /// The force. It leaves out the body's weight, which the host's gravity supplies.
    pub force_n: DVec3,
    /// The torque about the centre of mass.
    pub torque_n_m: DVec3,
}

impl Wrench {
    pub(crate) const ZERO: Self = Self { force_n: DVec3::ZERO, torque_n_m: DVec3::ZERO };

    /// Creates a wrench from a force and a torque.
    pub fn new(force_n: DVec3, torque_n_m: DVec3) -> Self {
        Self { force_n, torque_n_m }
    }

    /// Adds a force that acts `arm_m` from the centre of mass.
    #[inline]
    pub(crate) fn add_force_at(&mut self, arm_m: DVec3, force_n: DVec3) {
        self.force_n += force_n;
        self.torque_n_m += arm_m.cross(force_n);
    }

    /// Reads the force along x, y and z, and then the torque about them.
    pub(super) fn from_array([x, y, z, torque @ ..]: [f64; 6]) -> Self {
        Self { force_n: DVec3::new(x, y, z), torque_n_m: torque.into() }
    }

    pub(super) fn rotated(self, rotation: DMat3) -> Self {
        Self { force_n: rotation * self.force_n, torque_n_m: rotation * self.torque_n_m }
    }
}

impl Add for Wrench {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { force_n: self.force_n + other.force_n, torque_n_m: self.torque_n_m + other.torque_n_m }
    }
}

impl AddAssign for Wrench {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Wrench {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Wrench {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { force_n: self.force_n * factor, torque_n_m: self.torque_n_m * factor }
    }
}

impl std::iter::Sum for Wrench {
    fn sum<I: Iterator<Item = Self>>(wrenches: I) -> Self {
        wrenches.fold(Self::default(), Self::add)
    }
}
