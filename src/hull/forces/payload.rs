//! Cargo and ballast tanks: weights aboard that can change while the ship is afloat.
//!
//! Each is a uniform box that moves with the hull, so it adds its weight, its inertia and its centrifugal force. The
//! host's rigid body keeps the light ship's mass, and the [solve](crate::hull::equation) allows for the difference.

use glam::DVec3;

use super::context::ForceContext;
use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};
use crate::{FittingName, MassProperties, Result};

/// By default a tank's pump takes this long (s) to fill or empty it.
const USUAL_FILLING_S: f64 = 30.0;

/// A load that is lashed aboard. An [order](crate::Ship::order) changes its mass or moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "hold", alias = "payload")]
pub struct Cargo {
    /// The name by which it takes orders.
    pub name: FittingName,
    /// The position of its middle.
    pub position_m: DVec3,
    /// The sides of the box that it fills.
    pub size_m: DVec3,
    /// Its mass.
    pub mass_kg: f64,
}

impl Cargo {
    /// Creates a load of this size and mass.
    pub fn new(position_m: DVec3, size_m: DVec3, mass_kg: f64) -> Self {
        Self { name: FittingName::default(), position_m, size_m, mass_kg }
    }

    pub(in crate::hull) fn weight(&self) -> Weight {
        Weight { centre_m: self.position_m, mass: MassProperties::solid_box(self.size_m, self.mass_kg) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_box(self.position_m, self.size_m)?;
        check("a cargo's mass (kg)", self.mass_kg, 0.0..=1e12)
    }
}

/// A ballast tank, which takes in sea water and fills from the bottom. It is baffled, so its water does not shift.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "ballast")]
pub struct Tank {
    /// The name by which it takes [orders](crate::Ship::order).
    pub name: FittingName,
    /// The position of its middle.
    pub position_m: DVec3,
    /// The sides of its box.
    pub size_m: DVec3,
    /// The fraction of it that is full when the ship is launched.
    pub fill: f64,
    /// The rate at which it fills or empties. By default that takes half a minute.
    pub pump_m3_s: f64,
}

impl Tank {
    /// Creates an empty tank of this size.
    pub fn new(position_m: DVec3, size_m: DVec3) -> Self {
        let pump_m3_s = size_m.element_product() / USUAL_FILLING_S;
        Self { name: FittingName::default(), position_m, size_m, fill: 0.0, pump_m3_s }
    }

    pub(in crate::hull) fn capacity_m3(&self) -> f64 {
        self.size_m.element_product()
    }

    /// Returns the water in it when it is this full.
    pub(in crate::hull) fn weight(&self, fill: f64, density_kg_m3: f64) -> Weight {
        let size_m = self.size_m.with_y(self.size_m.y * fill);
        let centre_m = self.position_m - DVec3::Y * 0.5 * (self.size_m.y - size_m.y);
        Weight { centre_m, mass: MassProperties::solid_box(size_m, density_kg_m3 * size_m.element_product()) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_box(self.position_m, self.size_m)?;
        check("a tank's fill", self.fill, 0.0..=1.0)?;
        check("a tank's pump (m³/s)", self.pump_m3_s, 0.0..=1e12)
    }
}

fn check_box(position_m: DVec3, size_m: DVec3) -> Result<()> {
    check_position_aboard(position_m)?;
    size_m.to_array().into_iter().try_for_each(|side_m| check("the size of a cargo or a tank (m)", side_m, 1e-3..=1e4))
}

/// A mass aboard, with its inertia about its own centre.
#[derive(Clone, Copy)]
pub(in crate::hull) struct Weight {
    pub centre_m: DVec3,
    pub mass: MassProperties,
}

pub(in crate::hull) fn apply(context: &ForceContext, weight: Weight, equation: &mut MotionEquation) {
    let mut mass = SpatialMatrix::rigid(0.0, weight.mass.inertia_kg_m2);
    mass.add_point(weight.centre_m, weight.mass.mass_kg);
    let spin_rad_s = context.velocity.angular_rad_s;
    let centrifugal_m_s2 = -spin_rad_s.cross(spin_rad_s.cross(weight.centre_m));
    equation.add_mass(mass, Twist::linear(centrifugal_m_s2 - context.up * context.gravity_m_s2));
}
