//! The description of a simple body, which floats on probes.

use glam::{DQuat, DVec3};
use rapier3d_f64::prelude::ColliderBuilder;
use serde::{Deserialize, Serialize};

use super::design::solid_collider_and_deck;
use super::ground::unshared_corner_indices;
use super::{CollisionSettings, Shape, Solid};
use crate::error::check;
use crate::hull::{self, DragAreas};
use crate::{Berth, BodyState, Deck, Floater, MassProperties, Probe, Result, Water};

/// The description of a simple body, which floats on probes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodySettings {
    /// A name for people and debug views.
    pub name: String,
    /// What it collides as and is drawn as.
    pub shape: Shape,
    /// A shape of your own, which replaces `shape` and `size_m`. Its origin counts as the body's middle.
    #[serde(skip)]
    pub solid: Option<Solid>,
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
    /// Its friction, its bounce and its collision groups.
    pub collision: CollisionSettings,
}

impl BodySettings {
    /// Describes a body at the origin, afloat with its bow to the north.
    pub fn new(shape: Shape, size_m: DVec3, mass_kg: f64) -> Self {
        Self {
            name: String::new(),
            shape,
            solid: None,
            size_m,
            mass_kg,
            centre_of_mass_m: DVec3::ZERO,
            berth: Berth::default(),
            probes: Vec::new(),
            strength: 1.0,
            damping: None,
            collision: CollisionSettings::default(),
        }
    }

    /// Describes a uniform box at the origin, afloat with its bow to the north.
    pub fn floating_box(size_m: DVec3, mass_kg: f64) -> Self {
        Self::new(Shape::Box, size_m, mass_kg)
    }

    /// Describes a body of any shape and of uniform density at the origin. Its centre of mass is the solid's centroid.
    pub fn of_solid(solid: &Solid, mass_kg: f64) -> Self {
        let body = Self::new(Shape::Box, solid.size_m(), mass_kg);
        Self { solid: Some(solid.clone()), centre_of_mass_m: solid.centroid_m(), ..body }
    }

    /// Sets its friction, its bounce and its collision groups.
    #[must_use]
    pub fn with_collision(self, collision: CollisionSettings) -> Self {
        Self { collision, ..self }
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
        self.collision.check()?;
        let model = match &self.own_solid()? {
            Some(solid) => self.solid_model(solid)?,
            None => self.built_in_model()?,
        };
        let mut probes = if self.probes.is_empty() { model.probes } else { self.probes.clone() };
        for probe in &mut probes {
            probe.strength *= self.strength;
            probe.damping = self.damping.unwrap_or(probe.damping);
        }
        let floater = Floater::new(model.mass, probes)?.with_drag(model.drag_areas);
        Ok(if self.probes.is_empty() { floater.with_shape(model.buoyant_shape) } else { floater })
    }

    /// Returns its solid, unless its shape is a box, a barrel or a ship.
    pub(crate) fn own_solid(&self) -> Result<Option<Solid>> {
        if self.solid.is_some() { Ok(self.solid.clone()) } else { self.shape.solid(self.size_m) }
    }

    fn built_in_model(&self) -> Result<ShapeModel> {
        Floater::check_box(self.size_m, self.centre_of_mass_m)?;
        let mut probes = Probe::sampling_box(self.size_m, -self.centre_of_mass_m);
        for probe in &mut probes {
            probe.volume_m3 *= self.shape.block_coefficient();
        }
        Ok(ShapeModel {
            mass: MassProperties::solid_box(self.size_m, self.mass_kg),
            probes,
            buoyant_shape: self.shape.buoyant_shape(self.size_m, -self.centre_of_mass_m),
            drag_areas: self.shape.drag_areas(self.size_m),
        })
    }

    fn solid_model(&self, solid: &Solid) -> Result<ShapeModel> {
        Floater::check_box(solid.size_m(), self.centre_of_mass_m - solid.centroid_m())?;
        let mut probes = solid.probes();
        for probe in &mut probes {
            probe.position_m -= self.centre_of_mass_m;
        }
        let vertices_m: Vec<DVec3> = solid.surface_from(self.centre_of_mass_m).flatten().collect();
        let drag_areas =
            if self.solid.is_some() { DragAreas::of_probes(&probes) } else { self.shape.drag_areas(self.size_m) };
        Ok(ShapeModel {
            mass: solid.mass(self.mass_kg),
            probes,
            buoyant_shape: hull::Shape { triangles: unshared_corner_indices(vertices_m.len() / 3), vertices_m },
            drag_areas,
        })
    }

    pub(super) fn collider_and_deck(&self) -> Result<(ColliderBuilder, Deck)> {
        Ok(match self.own_solid()? {
            Some(solid) => solid_collider_and_deck(&solid, self.centre_of_mass_m),
            None => self.shape.collider_and_deck(self.size_m, -self.centre_of_mass_m),
        })
    }

    pub(super) fn starting_state(&self, floater: &Floater, water: &Water) -> BodyState {
        let attitude = DQuat::from_rotation_x(self.berth.heel_rad);
        self.berth.place(self.size_m, floater.resting_height_m(water.settings()), attitude, water)
    }
}

/// What a body's shape gives its floater, about its centre of mass.
struct ShapeModel {
    mass: MassProperties,
    probes: Vec<Probe>,
    buoyant_shape: hull::Shape,
    drag_areas: DragAreas,
}
