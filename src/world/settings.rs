//! The description of a simple body, which floats on probes.

use glam::{DQuat, DVec3};

use super::Shape;
use crate::error::check;
use crate::{Berth, BodyState, Floater, MassProperties, Probe, Result, Water};

/// The description of a simple body, which floats on probes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodySettings {
    /// A name for people and debug views.
    pub name: String,
    /// What it collides as and is drawn as.
    pub shape: Shape,
    /// Length, height and beam, each from 1 cm to 10 km.
    pub size_m: DVec3,
    /// The mass, from 1 g up. A body heavier than the water that it can displace sinks.
    pub mass_kg: f64,
    /// The offset of its centre of mass from its middle, by at most its size. A low one keeps a buoy upright. The body's
    /// [state](super::World::state) is that of this point, so draw it moved back by this much.
    pub centre_of_mass_m: DVec3,
    /// Where and how it starts.
    pub berth: Berth,
    /// Probes placed by hand. With none, it floats as its shape does.
    pub probes: Vec<Probe>,
    /// Multiplies every probe's strength.
    pub strength: f64,
    /// Replaces every probe's damping.
    pub damping: Option<f64>,
}

impl BodySettings {
    /// Describes a body at the origin, afloat with its bow to the north.
    pub fn new(shape: Shape, size_m: DVec3, mass_kg: f64) -> Self {
        Self {
            name: String::new(),
            shape,
            size_m,
            mass_kg,
            centre_of_mass_m: DVec3::ZERO,
            berth: Berth::default(),
            probes: Vec::new(),
            strength: 1.0,
            damping: None,
        }
    }

    /// Describes a uniform box at the origin, afloat with its bow to the north.
    pub fn floating_box(size_m: DVec3, mass_kg: f64) -> Self {
        Self::new(Shape::Box, size_m, mass_kg)
    }

    /// Sets where it starts.
    #[must_use]
    pub fn with_berth(self, berth: Berth) -> Self {
        Self { berth, ..self }
    }

    /// Sets the offset of its centre of mass from its middle.
    #[must_use]
    #[doc(alias = "com", alias = "ballast")]
    pub fn with_centre_of_mass(self, centre_of_mass_m: DVec3) -> Self {
        Self { centre_of_mass_m, ..self }
    }

    /// Sets probes that are placed by hand.
    #[must_use]
    pub fn with_probes(self, probes: Vec<Probe>) -> Self {
        Self { probes, ..self }
    }

    /// Checks every setting, and returns the body's floater.
    pub(crate) fn floater(&self) -> Result<Floater> {
        self.berth.check()?;
        check("a body's strength", self.strength, 0.0..=100.0)?;
        Floater::check_box(self.size_m, self.centre_of_mass_m)?;
        let mut probes = self.probes.clone();
        if probes.is_empty() {
            probes = Probe::sampling_box(self.size_m, -self.centre_of_mass_m);
            for probe in &mut probes {
                probe.volume_m3 *= self.shape.block_coefficient();
            }
        }
        for probe in &mut probes {
            probe.strength *= self.strength;
            probe.damping = self.damping.unwrap_or(probe.damping);
        }
        let floater = Floater::new(MassProperties::solid_box(self.size_m, self.mass_kg), probes)?;
        let floater = floater.with_drag(self.shape.drag_areas(self.size_m));
        if self.probes.is_empty() {
            return Ok(floater.with_shape(self.shape.buoyant_shape(self.size_m, -self.centre_of_mass_m)));
        }
        Ok(floater)
    }

    pub(super) fn starting_state(&self, floater: &Floater, water: &Water) -> BodyState {
        let attitude = DQuat::from_rotation_x(self.berth.heel_rad);
        self.berth.place(self.size_m, floater.resting_height_m(water.settings()), attitude, water)
    }
}
