//! Between our axes and metres, and a host's own.

use glam::{DMat3, DQuat, DVec3};

use super::{BodyState, MassProperties, Wrench};
use crate::Result;
use crate::error::{check, require};

/// Which way a host's axes point, and how long its unit is. Masses are in kilograms and times in seconds on both sides.
///
/// A body's axes follow the world's: its bow is the host's north, and its starboard the host's east.
///
/// ```
/// use deepswell::{Axes, glam::DVec3};
///
/// // 100 cm up in Unreal.
/// assert_eq!(Axes::UNREAL.from_host(DVec3::new(0.0, 0.0, 100.0)), DVec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    host_from_ours: DMat3,
    metres_per_unit: f64,
}

impl Default for Axes {
    /// Our own: +X north, +Y up and +Z east, in metres.
    fn default() -> Self {
        Self::of([DVec3::X, DVec3::Y, DVec3::Z], 1.0)
    }
}

impl Axes {
    /// +X north, +Z up and +Y east, in centimetres. It is left-handed.
    pub const UNREAL: Self = Self::of([DVec3::X, DVec3::Z, DVec3::Y], 0.01);
    /// +Z north, +Y up and +X east, in metres. It is left-handed.
    pub const UNITY: Self = Self::of([DVec3::Z, DVec3::Y, DVec3::X], 1.0);
    /// −Z north, +Y up and +X east, in metres.
    pub const GODOT: Self = Self::of([DVec3::NEG_Z, DVec3::Y, DVec3::X], 1.0);
    /// +X north, +Z up and −Y east, in metres, as in robotics and naval architecture.
    pub const Z_UP: Self = Self::of([DVec3::X, DVec3::Z, DVec3::NEG_Y], 1.0);

    const fn of([north, up, east]: [DVec3; 3], metres_per_unit: f64) -> Self {
        Self { host_from_ours: DMat3::from_cols(north, up, east), metres_per_unit }
    }

    /// From the host's own vectors for north, up and east, which may be of either hand.
    ///
    /// # Errors
    /// If they are not unit vectors at right angles, or the unit is not from 1 µm to 1 km.
    pub fn new(north: DVec3, up: DVec3, east: DVec3, metres_per_unit: f64) -> Result<Self> {
        check("the host's unit of length (m)", metres_per_unit, 1e-6..=1e3)?;
        let axes = Self::of([north, up, east], metres_per_unit);
        let is_square = (axes.host_from_ours.transpose() * axes.host_from_ours).abs_diff_eq(DMat3::IDENTITY, 1e-6);
        require(is_square, "give north, up and east as unit vectors at right angles to each other").map(|()| axes)
    }

    /// The host's value, in our axes and metres.
    pub fn from_host<T: Spatial>(self, value: T) -> T {
        value.converted(Conversion { turn: self.host_from_ours.transpose(), scale: self.metres_per_unit })
    }

    /// Our value, in the host's axes and unit.
    pub fn to_host<T: Spatial>(self, value: T) -> T {
        value.converted(Conversion { turn: self.host_from_ours, scale: self.metres_per_unit.recip() })
    }

    /// The same axes in metres, for directions and normals, which have no unit.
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
        pub turn: glam::DMat3,
        pub scale: f64,
    }

    pub trait Converted {
        fn converted(self, by: Conversion) -> Self;
    }
}
use sealed::{Conversion, Converted};

impl Conversion {
    /// A cross product, such as a spin or a torque, changes its sign in a mirror.
    fn axial(self, vector: DVec3) -> DVec3 {
        self.turn * vector * self.turn.determinant().signum()
    }
}

/// What [`Axes`] can convert. A `DVec3` is a position, a velocity, an acceleration or a force. Spins and torques turn
/// the other way in a left-handed host, so convert them within a [`BodyState`] or a [`Wrench`].
pub trait Spatial: Converted {}

impl<T: Converted> Spatial for T {}

impl Converted for DVec3 {
    fn converted(self, by: Conversion) -> Self {
        by.turn * self * by.scale
    }
}

impl Converted for DQuat {
    fn converted(self, by: Conversion) -> Self {
        Self::from_vec4(by.axial(self.xyz()).extend(self.w))
    }
}

impl Converted for BodyState {
    fn converted(self, by: Conversion) -> Self {
        Self {
            position_m: self.position_m.converted(by),
            world_from_body: self.world_from_body.converted(by),
            velocity_m_s: self.velocity_m_s.converted(by),
            angular_velocity_rad_s: by.axial(self.angular_velocity_rad_s),
        }
    }
}

impl Converted for Wrench {
    fn converted(self, by: Conversion) -> Self {
        Self { force_n: self.force_n.converted(by), torque_n_m: by.axial(self.torque_n_m) * by.scale.powi(2) }
    }
}

impl Converted for MassProperties {
    fn converted(self, by: Conversion) -> Self {
        Self::new(self.mass_kg, by.turn * self.inertia_kg_m2 * by.turn.transpose() * by.scale.powi(2))
    }
}
