//! The plain data that passes between a physics engine and the water.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DQuat, DVec3};

use crate::Result;
use crate::error::{check, check_position, require};

/// How hard a body is to move and to turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// From 1 g up.
    pub mass_kg: f64,
    /// About the centre of mass, along the body's own axes.
    pub inertia_kg_m2: DMat3,
}

impl MassProperties {
    /// A mass with this inertia about its centre, along the body's own axes.
    pub fn new(mass_kg: f64, inertia_kg_m2: DMat3) -> Self {
        Self { mass_kg, inertia_kg_m2 }
    }

    /// A uniform box with these sides.
    pub fn solid_box(size_m: DVec3, mass_kg: f64) -> Self {
        let squares = size_m * size_m;
        Self::new(mass_kg, DMat3::from_diagonal((squares.element_sum() - squares) * mass_kg / 12.0))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("mass (kg)", self.mass_kg, 1e-3..=1e12)?;
        let DMat3 { x_axis: x, y_axis: y, .. } = self.inertia_kg_m2;
        let positive = x.x > 0.0 && x.x * y.y > x.y * y.x && self.inertia_kg_m2.determinant() > 0.0;
        let is_finite = self.inertia_kg_m2.determinant().is_normal() && self.inertia_kg_m2.inverse().is_finite();
        require(positive && is_finite, "the inertia must be finite and positive about every axis")
    }
}

/// Names one body, or one piece of ground. A `World` never reuses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyId(pub(crate) u64);

impl BodyId {
    /// For a host that numbers its own bodies.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// That number.
    pub const fn number(self) -> u64 {
        self.0
    }
}

/// Where a rigid body is and how it moves, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Of the centre of mass.
    pub position_m: DVec3,
    /// The body's bow is +X, its up +Y and its starboard +Z.
    pub world_from_body: DQuat,
    /// Of the centre of mass.
    pub velocity_m_s: DVec3,
    /// About world axes.
    pub angular_velocity_rad_s: DVec3,
}

impl BodyState {
    /// At rest and upright with its centre of mass here, its bow to the north.
    pub fn at(position_m: DVec3) -> Self {
        Self { position_m, ..Self::default() }
    }

    /// The same body, turned this way.
    #[must_use]
    pub fn with_rotation(self, world_from_body: DQuat) -> Self {
        Self { world_from_body, ..self }
    }

    /// The same body, moving this way.
    #[must_use]
    pub fn with_velocities(self, velocity_m_s: DVec3, angular_velocity_rad_s: DVec3) -> Self {
        Self { velocity_m_s, angular_velocity_rad_s, ..self }
    }

    /// Where a point of the body is in the world.
    pub fn to_world(&self, point_in_body_m: DVec3) -> DVec3 {
        self.position_m + self.world_from_body * point_in_body_m
    }

    /// Where a point of the world is in the body.
    pub fn to_body(&self, point_m: DVec3) -> DVec3 {
        self.world_from_body.inverse() * (point_m - self.position_m)
    }

    /// The velocity of the body's point that is at this point of the world.
    pub fn velocity_at(&self, point_m: DVec3) -> DVec3 {
        self.velocity_m_s + self.angular_velocity_rad_s.cross(point_m - self.position_m)
    }

    /// The state `share` of the way to `next`, for drawing between ticks.
    #[must_use]
    pub fn blend(&self, next: &Self, share: f64) -> Self {
        Self {
            position_m: self.position_m.lerp(next.position_m, share),
            world_from_body: self.world_from_body.slerp(next.world_from_body, share),
            velocity_m_s: self.velocity_m_s.lerp(next.velocity_m_s, share),
            angular_velocity_rad_s: self.angular_velocity_rad_s.lerp(next.angular_velocity_rad_s, share),
        }
    }

    /// Checks that a body can be in it.
    ///
    /// # Errors
    /// If a number is NaN or out of range, or the rotation is not of unit length.
    pub fn check(&self) -> Result<()> {
        check_position("a body's position (m)", &self.position_m.to_array())?;
        check("a body's speed (m/s)", self.velocity_m_s.length(), 0.0..=1e6)?;
        check("a body's rate of turn (rad/s)", self.angular_velocity_rad_s.length(), 0.0..=1e6)?;
        check("the length of a body's rotation quaternion", self.world_from_body.length(), 0.999..=1.001)
    }
}

/// How the host's integrator will apply a force.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimeStep {
    /// For how long the force is held, from 10 µs to 1 s.
    pub seconds: f64,
    /// In how many semi-implicit Euler steps. rapier takes 4 by default.
    pub substeps: u32,
}

impl TimeStep {
    /// One semi-implicit Euler step: velocity first, then position.
    pub fn new(seconds: f64) -> Self {
        Self { seconds, substeps: 1 }
    }

    /// The same time, in this many substeps.
    #[must_use]
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// How far ahead (s) to look when measuring a restoring force.
    ///
    /// A force held over n substeps moves the body less than a single step would, which feeds energy into every
    /// oscillation. Measured at x + v·dt·(n − 1)/2n, the motion is that of a single step again, and neither gains nor
    /// loses any.
    pub(super) fn lead_s(self) -> f64 {
        0.5 * self.seconds * (1.0 - 1.0 / f64::from(self.substeps))
    }

    pub(super) fn check(self) -> Result<()> {
        check("the time step (s)", self.seconds, 1e-5..=1.0)?;
        check("the number of substeps", self.substeps.into(), 1.0..=1000.0)
    }
}

/// A force through the centre of mass and a torque about it, in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wrench {
    /// Without the body's weight, which the host's gravity supplies.
    pub force_n: DVec3,
    /// About the centre of mass.
    pub torque_n_m: DVec3,
}

impl Wrench {
    /// This force and this torque.
    pub fn new(force_n: DVec3, torque_n_m: DVec3) -> Self {
        Self { force_n, torque_n_m }
    }

    /// Adds a force that acts `arm_m` from the centre of mass.
    #[inline]
    pub(crate) fn push(&mut self, arm_m: DVec3, force_n: DVec3) {
        self.force_n += force_n;
        self.torque_n_m += arm_m.cross(force_n);
    }

    pub(super) fn from_array([x, y, z, about @ ..]: [f64; 6]) -> Self {
        Self { force_n: DVec3::new(x, y, z), torque_n_m: about.into() }
    }

    pub(super) fn turned(self, rotation: DMat3) -> Self {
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
