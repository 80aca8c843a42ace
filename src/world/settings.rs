//! The description of a simple body, which floats on probes.

use glam::{DQuat, DVec2, DVec3};
use rapier3d_f64::parry::transformation::convex_hull;
use rapier3d_f64::prelude::{ColliderBuilder, Cuboid};

use crate::error::check;
use crate::hull::{self, DragAreas};
use crate::{Berth, BodyState, Deck, Floater, MassProperties, Probe, Result, Water};

/// The form of a body, which fills a box of its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Shape {
    /// A crate, a raft or a barge.
    #[default]
    Box,
    /// A cylinder lying along the body's length.
    Barrel,
    /// A hull with a pointed bow.
    Ship,
}

impl Shape {
    /// The share of its box that it fills.
    fn fullness(self) -> f64 {
        match self {
            Self::Box => 1.0,
            Self::Barrel => std::f64::consts::FRAC_PI_4,
            Self::Ship => 0.6,
        }
    }

    /// The corners of its cross-sections.
    fn points_m(self, size_m: DVec3) -> Vec<DVec3> {
        let section = |x: f64, width: f64| {
            (0..12).map(move |i| DVec2::from_angle(f64::from(i) * std::f64::consts::TAU / 12.0)).map(move |round| {
                let across = if self == Self::Ship && round.x > 0.0 { DVec2::new(1.0, round.y) } else { round };
                0.5 * size_m * DVec3::new(x, across.x, across.y * width)
            })
        };
        let sections: &[(f64, f64)] = match self {
            Self::Box => &[],
            Self::Barrel => &[(-1.0, 1.0), (1.0, 1.0)],
            Self::Ship => &[(-1.0, 0.7), (-0.4, 1.0), (0.3, 1.0), (0.7, 0.65), (1.0, 0.05)],
        };
        sections.iter().flat_map(|&(x, width)| section(x, width)).collect()
    }

    /// The drag coefficients along its axes, for the faces of its box: Hoerner's (1965) for a short cylinder, and an
    /// ordinary boat's.
    fn drag_areas(self, size_m: DVec3) -> DragAreas {
        const BARREL: DVec3 = DVec3::new(0.9 * std::f64::consts::FRAC_PI_4, 0.75, 0.75);
        match self {
            Self::Box => DragAreas::of_box(size_m),
            Self::Barrel => DragAreas::new(size_m, BARREL, BARREL),
            Self::Ship => DragAreas::new(size_m, DVec3::new(0.12, 0.8, 0.9), DVec3::new(0.6, 0.8, 0.9)),
        }
    }

    /// What it floats as, with this middle. A ship's is moved forward to put its buoyancy amidships, so it floats level.
    fn buoyant_shape(self, size_m: DVec3, middle_m: DVec3) -> hull::Shape {
        if self == Self::Box {
            return hull::Shape::cuboid(size_m, middle_m);
        }
        // The hull of points in a unit box is well conditioned whatever the proportions are.
        let (corners, triangles) = convex_hull(&self.points_m(DVec3::ONE));
        let mut shape =
            hull::Shape { vertices_m: corners.into_iter().map(|corner| corner * size_m).collect(), triangles };
        let shift_m = middle_m - DVec3::X * shape.solid().1.x;
        shape.vertices_m.iter_mut().for_each(|vertex_m| *vertex_m += shift_m);
        shape
    }

    /// What it collides as, and the same as triangles for characters, with this middle.
    pub(super) fn solid(self, size_m: DVec3, middle_m: DVec3) -> (ColliderBuilder, Deck) {
        let (points_m, half_m) = (self.points_m(size_m), 0.5 * size_m);
        let rounded = if points_m.is_empty() { None } else { ColliderBuilder::convex_hull(&points_m) };
        let collider = rounded.unwrap_or_else(|| ColliderBuilder::cuboid(half_m.x, half_m.y, half_m.z));
        let faceted = collider.shape.as_convex_polyhedron().map(|it| it.to_trimesh());
        let (corners_m, triangles) = faceted.unwrap_or_else(|| Cuboid::new(half_m).to_trimesh());
        let triangles_m = triangles.iter().map(|triangle| triangle.map(|index| middle_m + corners_m[index as usize]));
        (collider.translation(middle_m), Deck::of(triangles_m.collect()))
    }
}

/// The description of a simple body, which floats on probes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodySettings {
    /// For people and debug views.
    pub name: String,
    /// What it collides as and is drawn as.
    pub shape: Shape,
    /// Length, height and beam, each from 1 cm to 10 km.
    pub size_m: DVec3,
    /// From 1 g up. A body heavier than the water that it can displace sinks.
    pub mass_kg: f64,
    /// From its middle, along its axes, by at most its size. A low one keeps a buoy upright. The body's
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
    /// A body at the origin, afloat with its bow to the north.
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

    /// A uniform box at the origin, afloat with its bow to the north.
    pub fn floating_box(size_m: DVec3, mass_kg: f64) -> Self {
        Self::new(Shape::Box, size_m, mass_kg)
    }

    /// The same body, starting elsewhere.
    #[must_use]
    pub fn with_berth(self, berth: Berth) -> Self {
        Self { berth, ..self }
    }

    /// The same body, with its centre of mass this far from its middle.
    #[must_use]
    #[doc(alias = "com", alias = "ballast")]
    pub fn with_centre_of_mass(self, centre_of_mass_m: DVec3) -> Self {
        Self { centre_of_mass_m, ..self }
    }

    /// The same body, with probes placed by hand.
    #[must_use]
    pub fn with_probes(self, probes: Vec<Probe>) -> Self {
        Self { probes, ..self }
    }

    /// The body's floater, which checks every setting.
    pub(crate) fn floater(&self) -> Result<Floater> {
        self.berth.check()?;
        check("a body's strength", self.strength, 0.0..=100.0)?;
        Floater::check_box(self.size_m, self.centre_of_mass_m)?;
        let mut probes = self.probes.clone();
        if probes.is_empty() {
            probes = Probe::sampling_box(self.size_m, -self.centre_of_mass_m);
            probes.iter_mut().for_each(|probe| probe.volume_m3 *= self.shape.fullness());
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
        let lying = DQuat::from_rotation_x(self.berth.heel_rad);
        self.berth.place(self.size_m, floater.resting_height_m(water.settings()), lying, water)
    }
}
