//! The plain data that a physics engine gives to the water: a rigid body's mass, its state and the time step.

use glam::{DMat3, DQuat, DVec3};

use crate::Result;
use crate::error::{check, check_position, require};

/// The farthest (m) that a fitting, a hole or a station may be from its body's centre of mass.
const MAX_BODY_REACH_M: f64 = 1e4;

/// A rigid body's mass and inertia tensor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// The mass, from 1 g up.
    pub mass_kg: f64,
    /// The inertia tensor about the centre of mass, along the body's own axes.
    pub inertia_kg_m2: DMat3,
}

impl MassProperties {
    /// Creates mass properties from a mass and its inertia tensor about its centre, along the body's own axes.
    pub fn new(mass_kg: f64, inertia_kg_m2: DMat3) -> Self {
        Self { mass_kg, inertia_kg_m2 }
    }

    /// Returns the mass properties of a uniform box with these sides.
    pub fn solid_box(size_m: DVec3, mass_kg: f64) -> Self {
        let squares = size_m * size_m;
        Self::new(mass_kg, DMat3::from_diagonal((squares.element_sum() - squares) * mass_kg / 12.0))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("mass (kg)", self.mass_kg, 1e-3..=1e12)?;
        let DMat3 { x_axis: x, y_axis: y, .. } = self.inertia_kg_m2;
        // Sylvester's criterion: every leading principal minor is positive.
        let is_positive_definite = x.x > 0.0 && x.x * y.y > x.y * y.x && self.inertia_kg_m2.determinant() > 0.0;
        let is_finite = self.inertia_kg_m2.determinant().is_normal() && self.inertia_kg_m2.inverse().is_finite();
        require(is_positive_definite && is_finite, "the inertia must be finite and positive about every axis")
    }
}

/// The identifier of one body or one piece of ground. A `World` never reuses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyId(pub(crate) u64);

impl BodyId {
    /// Creates an identifier, for a host that numbers its own bodies.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// Returns the identifier as a number.
    pub const fn number(self) -> u64 {
        self.0
    }
}

/// A rigid body's pose and velocity, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BodyState {
    /// The position of the centre of mass.
    pub position_m: DVec3,
    /// The orientation. The body's bow is +X, its up +Y and its starboard +Z.
    pub world_from_body: DQuat,
    /// The velocity of the centre of mass.
    pub velocity_m_s: DVec3,
    /// The angular velocity, about world axes.
    pub angular_velocity_rad_s: DVec3,
}

impl BodyState {
    /// Creates the state of a body that is upright and at rest, with its centre of mass here and its bow to the north.
    pub fn at(position_m: DVec3) -> Self {
        Self { position_m, ..Self::default() }
    }

    /// Sets the orientation.
    #[must_use]
    pub fn with_rotation(self, world_from_body: DQuat) -> Self {
        Self { world_from_body, ..self }
    }

    /// Sets the linear and the angular velocity.
    #[must_use]
    pub fn with_velocities(self, velocity_m_s: DVec3, angular_velocity_rad_s: DVec3) -> Self {
        Self { velocity_m_s, angular_velocity_rad_s, ..self }
    }

    /// Transforms a point from the body's frame to the world's.
    pub fn to_world(&self, point_in_body_m: DVec3) -> DVec3 {
        self.position_m + self.world_from_body * point_in_body_m
    }

    /// Transforms a point from the world's frame to the body's.
    pub fn to_body(&self, point_m: DVec3) -> DVec3 {
        self.world_from_body.inverse() * (point_m - self.position_m)
    }

    /// The velocity of the body's point that is at this point of the world.
    pub fn velocity_at(&self, point_m: DVec3) -> DVec3 {
        self.velocity_m_s + self.angular_velocity_rad_s.cross(point_m - self.position_m)
    }

    /// Interpolates `share` of the way to `next`, for drawing between ticks.
    #[doc(alias = "lerp", alias = "interpolate")]
    #[must_use]
    pub fn blend(&self, next: &Self, share: f64) -> Self {
        Self {
            position_m: self.position_m.lerp(next.position_m, share),
            world_from_body: self.world_from_body.slerp(next.world_from_body, share),
            velocity_m_s: self.velocity_m_s.lerp(next.velocity_m_s, share),
            angular_velocity_rad_s: self.angular_velocity_rad_s.lerp(next.angular_velocity_rad_s, share),
        }
    }

    /// Checks that a body can be in this state.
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

/// The time step over which the host's integrator will apply a force.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimeStep {
    /// The time for which the force is held, from 10 µs to 1 s.
    pub seconds: f64,
    /// The number of semi-implicit Euler steps into which that time is divided. rapier takes 4 by default.
    pub substeps: u32,
}

impl TimeStep {
    /// Describes one semi-implicit Euler step, which updates the velocity first and then the position.
    pub fn new(seconds: f64) -> Self {
        Self { seconds, substeps: 1 }
    }

    /// Sets the number of substeps.
    #[must_use]
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// How far ahead (s) to look when measuring a restoring force.
    ///
    /// A force held over n substeps moves the body less than a single step would, which feeds energy into every
    /// oscillation. Measured at x + v·dt·(n − 1)/2n, the motion is that of a single step again, and neither gains nor
    /// loses any.
    pub(super) fn look_ahead_s(self) -> f64 {
        0.5 * self.seconds * (1.0 - 1.0 / f64::from(self.substeps))
    }

    pub(super) fn check(self) -> Result<()> {
        check("the time step (s)", self.seconds, 1e-5..=1.0)?;
        check("the number of substeps", self.substeps.into(), 1.0..=1000.0)
    }
}

/// Passes if a point along a body's axes is within [`MAX_BODY_REACH_M`] of its centre of mass.
pub(super) fn check_position_aboard(position_m: DVec3) -> Result<()> {
    check("a part's distance from the centre of mass (m)", position_m.length(), 0.0..=MAX_BODY_REACH_M)
}
