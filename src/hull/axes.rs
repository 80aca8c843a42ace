//! Converts between deepswell's coordinate system and a host engine's, which may differ in axes, handedness and unit.
//!
//! Polar vectors, such as positions and forces, are rotated and scaled. Axial vectors, such as angular velocities and
//! torques, also change sign when the handedness changes.

use glam::{DMat3, DQuat, DVec3};

use super::{BodyState, MassProperties, Wrench};
use crate::Result;
use crate::error::{check, require};

/// A host engine's coordinate system: the directions of its axes and its unit of length.
///
/// Masses are in kilograms and times in seconds on both sides. A body's axes follow the world's: its bow is the host's
/// north, and its starboard is the host's east.
///
/// ```
/// use deepswell::{Axes, glam::DVec3};
///
/// // 100 cm up in Unreal.
/// assert_eq!(Axes::UNREAL.from_host(DVec3::new(0.0, 0.0, 100.0)), DVec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "coordinate system", alias = "handedness")]
pub struct Axes {
    host_from_ours: DMat3,
    metres_per_unit: f64,
}

impl Default for Axes {
    /// Returns deepswell's own axes: +X north, +Y up and +Z east, in metres.
    fn default() -> Self {
        Self::from_directions(DVec3::X, DVec3::Y, DVec3::Z, 1.0)
    }
}

impl Axes {
    /// Unreal's axes are +X north, +Z up and +Y east, in centimetres. They are left-handed.
    pub const UNREAL: Self = Self::from_directions(DVec3::X, DVec3::Z, DVec3::Y, 0.01);
    /// Unity's axes are +Z north, +Y up and +X east, in metres. They are left-handed.
    pub const UNITY: Self = Self::from_directions(DVec3::Z, DVec3::Y, DVec3::X, 1.0);
    /// Godot's axes are −Z north, +Y up and +X east, in metres.
    pub const GODOT: Self = Self::from_directions(DVec3::NEG_Z, DVec3::Y, DVec3::X, 1.0);
    /// The axes of robotics and naval architecture are +X north, +Z up and −Y east, in metres.
    pub const Z_UP: Self = Self::from_directions(DVec3::X, DVec3::Z, DVec3::NEG_Y, 1.0);

    const fn from_directions(north: DVec3, up: DVec3, east: DVec3, metres_per_unit: f64) -> Self {
        Self { host_from_ours: DMat3::from_cols(north, up, east), metres_per_unit }
    }

    /// Describes a coordinate system by the host's own vectors for north, up and east, which may be of either hand.
    ///
    /// # Errors
    /// If they are not unit vectors at right angles, or the unit is not from 1 µm to 1 km.
    pub fn new(north: DVec3, up: DVec3, east: DVec3, metres_per_unit: f64) -> Result<Self> {
        check("the host's unit of length (m)", metres_per_unit, 1e-6..=1e3)?;
        let axes = Self::from_directions(north, up, east, metres_per_unit);
        let is_orthonormal = (axes.host_from_ours.transpose() * axes.host_from_ours).abs_diff_eq(DMat3::IDENTITY, 1e-6);
        require(is_orthonormal, "give north, up and east as unit vectors at right angles to each other")?;
        Ok(axes)
    }

    /// Converts a value from the host's axes and unit to deepswell's.
    pub fn from_host<T: Spatial>(self, value: T) -> T {
        value.converted(Conversion { basis: self.host_from_ours.transpose(), scale: self.metres_per_unit })
    }

    /// Converts a value from deepswell's axes and metres to the host's.
    pub fn to_host<T: Spatial>(self, value: T) -> T {
        value.converted(Conversion { basis: self.host_from_ours, scale: self.metres_per_unit.recip() })
    }

    /// Returns these axes with a unit of one metre, for directions and normals, which have no unit.
    #[must_use]
    pub fn unscaled(self) -> Self {
        Self { metres_per_unit: 1.0, ..self }
    }

    /// The length (m) of the host's unit.
    pub fn metres_per_unit(self) -> f64 {
        self.metres_per_unit
    }
}

mod sealed {
    #[derive(Clone, Copy)]
    pub struct Conversion {
        /// A rotation, or a rotation with a reflection.
        pub basis: glam::DMat3,
        pub scale: f64,
    }

    pub trait Converted {
        fn converted(self, conversion: Conversion) -> Self;
    }
}
use sealed::{Conversion, Converted};

impl Conversion {
    /// Converts an axial vector, such as an angular velocity or a torque, which changes sign under a reflection.
    fn axial(self, vector: DVec3) -> DVec3 {
        self.basis * vector * self.basis.determinant().signum()
    }
}

/// A value that [`Axes`] can convert.
///
/// A `DVec3` is taken to be a position, a velocity, an acceleration or a force. Angular velocities and torques change
/// sign in a left-handed host, so convert them within a [`BodyState`] or a [`Wrench`].
pub trait Spatial: Converted {}

impl<T: Converted> Spatial for T {}

impl Converted for DVec3 {
    fn converted(self, conversion: Conversion) -> Self {
        conversion.basis * self * conversion.scale
    }
}

impl Converted for DQuat {
    fn converted(self, conversion: Conversion) -> Self {
        Self::from_vec4(conversion.axial(self.xyz()).extend(self.w))
    }
}

impl Converted for BodyState {
    fn converted(self, conversion: Conversion) -> Self {
        Self {
            position_m: self.position_m.converted(conversion),
            world_from_body: self.world_from_body.converted(conversion),
            velocity_m_s: self.velocity_m_s.converted(conversion),
            angular_velocity_rad_s: conversion.axial(self.angular_velocity_rad_s),
        }
    }
}

impl Converted for Wrench {
    fn converted(self, conversion: Conversion) -> Self {
        Self {
            force_n: self.force_n.converted(conversion),
            torque_n_m: conversion.axial(self.torque_n_m) * conversion.scale.powi(2),
        }
    }
}

impl Converted for MassProperties {
    fn converted(self, conversion: Conversion) -> Self {
        Self::new(
            self.mass_kg,
            conversion.basis * self.inertia_kg_m2 * conversion.basis.transpose() * conversion.scale.powi(2),
        )
    }
}
