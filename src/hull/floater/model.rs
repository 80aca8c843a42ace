//! The part of a floater that never changes: its mass, its probes, its shape and its drag.

use std::sync::Arc;

use glam::{DMat3, Vec3Swizzles};

use super::drag::DragAreas;
use crate::error::check;
use crate::hull::shape::Shape;
use crate::{MassProperties, Probe, Result};

const MAX_PROBES: f64 = 1024.0;

#[derive(Clone, Debug)]
pub(super) struct FloaterModel {
    pub mass: MassProperties,
    pub probes: Vec<Probe>,
    /// If there is a shape, it gives the buoyancy, and the probes only sample the water.
    pub shape: Option<BuoyantShape>,
    pub drag_areas: DragAreas,
    /// The volume of all the probes.
    pub volume_m3: f64,
    /// The width of the narrowest cell. Waves shorter than this average out over every cell.
    pub narrowest_cell_m: f64,
    /// No corner of a cell is farther than this from the centre of mass.
    pub reach_m: f64,
}

/// A closed mesh about the centre of mass, which is clipped by the surface to find the buoyancy.
#[derive(Clone, Debug)]
pub(super) struct BuoyantShape {
    pub mesh: Arc<Shape>,
    /// The body's volume over that of its faceted mesh.
    pub volume_ratio: f64,
    /// The strength that all the probes have.
    pub strength: f64,
    /// The damping ratio that all the probes have.
    pub damping: f64,
}

impl FloaterModel {
    pub fn new(mass: MassProperties, probes: Vec<Probe>) -> Result<Self> {
        check("the number of probes", probes.len() as f64, 1.0..=MAX_PROBES)?;
        probes.iter().try_for_each(Probe::check)?;
        mass.check()?;
        let reach_m = |probe: &Probe| probe.position_m.length() + 0.5 * probe.size_m.length();
        Ok(Self {
            mass,
            shape: None,
            drag_areas: DragAreas::of_probes(&probes),
            volume_m3: probes.iter().map(|probe| probe.volume_m3).sum(),
            narrowest_cell_m: probes.iter().map(|probe| probe.size_m.xz().min_element()).fold(f64::MAX, f64::min),
            reach_m: probes.iter().map(reach_m).fold(0.0, f64::max),
            probes,
        })
    }

    pub fn set_shape(&mut self, mesh: Shape) {
        let Probe { strength, damping, .. } = self.probes[0];
        let volume_ratio = self.volume_m3 / mesh.volume_m3();
        self.shape = Some(BuoyantShape { mesh: Arc::new(mesh), volume_ratio, strength, damping });
    }

    /// Returns the height (m) of the centre of mass at which the upright body displaces its own mass.
    pub fn resting_height_m(&self, density_kg_m3: f64) -> f64 {
        let Some(shape) = &self.shape else { return self.resting_height_on_probes_m(density_kg_m3) };
        let supported_kg_m3 = density_kg_m3 * shape.volume_ratio * shape.strength;
        let volume_m3 = (self.mass.mass_kg / supported_kg_m3).min(f64::MAX);
        shape.mesh.floating_height_m(DMat3::IDENTITY, volume_m3)
    }

    /// Bisects between the height at which every cell is covered and that at which every cell is dry.
    fn resting_height_on_probes_m(&self, density_kg_m3: f64) -> f64 {
        const BISECTIONS: usize = 50;
        let covered_at_m = |probe: &Probe| -probe.position_m.y - 0.5 * probe.size_m.y;
        let dry_at_m = |probe: &Probe| -probe.position_m.y + 0.5 * probe.size_m.y;
        let mut low_m = self.probes.iter().map(covered_at_m).fold(f64::MAX, f64::min);
        let mut high_m = self.probes.iter().map(dry_at_m).fold(f64::MIN, f64::max);
        for _ in 0..BISECTIONS {
            let middle_m = 0.5 * (low_m + high_m);
            let displaced_m3: f64 = self.probes.iter().map(|probe| probe.displacement_m3(middle_m)).sum();
            if displaced_m3 * density_kg_m3 > self.mass.mass_kg {
                low_m = middle_m;
            } else {
                high_m = middle_m;
            }
        }
        low_m
    }
}
