//! Progressive flooding: the holes that let water into a ship's compartments, and the pumps that take it out.
//!
//! The flow through a hole follows Torricelli's law, discharge coefficient·area·√(2·g·head), where the head is the
//! difference between the wave's pressure outside and the level inside. The water settles at once, and does not slosh.
//!
//! The rail of an open compartment is a weir. Each metre of it passes ⅔·coefficient·√(2·g)·head^1.5, either way.

use glam::{DVec3, Vec3Swizzles};

use super::Ship;
use super::compartment::{CompartmentModel, Pool};
use crate::error::{check, require_or};
use crate::hull::body::check_position_aboard;
use crate::hull::forces::ForceContext;
use crate::hull::geometry::box_contains;
use crate::{Error, ErrorKind, Result};

const MAX_HOLES: usize = 256;
/// The discharge coefficient of a sharp-edged orifice.
const SHARP_EDGED_DISCHARGE: f64 = 0.6;
/// The fraction of the dynamic pressure that is lost behind a stern.
const STERN_SUCTION: f64 = 0.3;
/// A compartment that holds this fraction of its capacity counts as full.
const FULL_FRACTION: f64 = 0.99;

/// A breach in the hull, which opens the nearest compartment to the sea. Water runs through it either way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "breach", alias = "leak")]
pub struct Hole {
    /// Its position from the centre of mass, along the hull's axes.
    pub position_m: DVec3,
    /// Its open area.
    pub area_m2: f64,
    /// Its discharge coefficient: the flow over what Torricelli's law gives. The default is a sharp-edged hole's, 0.6.
    pub discharge: f64,
}

impl Hole {
    /// Creates a sharp-edged hole.
    pub fn new(position_m: DVec3, area_m2: f64) -> Self {
        Self { position_m, area_m2, discharge: SHARP_EDGED_DISCHARGE }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        check("a hole's area (m²)", self.area_m2, 0.0..=1e4)?;
        check("a hole's discharge coefficient", self.discharge, 0.0..=1.0)
    }
}

/// The amount of flood water in one [`Compartment`](crate::Compartment).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flood {
    /// The volume of water that it holds.
    pub water_m3: f64,
    /// The greatest volume that it can hold.
    pub capacity_m3: f64,
}

/// The identifier of one hole of a [`Ship`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub struct HoleId(u64);

impl HoleId {
    /// Returns its number. Holes are numbered from 1, in the order in which they were made.
    pub const fn number(self) -> u64 {
        self.0
    }
}

/// A ship's holes, and the water in each of its compartments.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FloodState {
    water: Vec<CompartmentWater>,
    holes: Vec<OpenHole>,
    holes_made: u64,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
struct OpenHole {
    id: HoleId,
    hole: Hole,
    /// The index of the compartment that it floods.
    compartment: usize,
}

/// The water in one compartment. All but its volume is as the last tick left it.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct CompartmentWater {
    pub volume_m3: f64,
    pub weight_n: f64,
    pub pool: Pool,
    /// The height above the centre of mass of the surface that things float on there.
    floating_level_m: f64,
}

impl CompartmentWater {
    fn is_wet(&self) -> bool {
        self.weight_n > 0.0
    }

    /// Returns its pressure head (m) at a point of the ship.
    fn head_at_m(&self, point_m: DVec3, up: DVec3) -> f64 {
        if self.volume_m3 > 0.0 { (self.pool.level_m - point_m.dot(up)).max(0.0) } else { 0.0 }
    }

    /// A full compartment under the sea has no surface of its own, so what floats in it rises toward the sea's.
    fn find_floating_level_m(&self, context: &ForceContext, compartment: &CompartmentModel) -> f64 {
        if self.volume_m3 < FULL_FRACTION * compartment.capacity_m3() {
            return self.pool.level_m;
        }
        let [from_min_m, from_max_m] = compartment.grid.bounds_m.map(|corner_m| corner_m * context.up);
        let top_m = from_min_m.max(from_max_m).element_sum();
        let sea_m = context.water.height_m(context.to_world(self.pool.centre_m).xz()) - context.pose.position_m.y;
        self.pool.level_m.min(top_m).max(sea_m)
    }
}

impl FloodState {
    pub fn dry(compartment_count: usize) -> Self {
        Self { water: vec![CompartmentWater::default(); compartment_count], holes: Vec::new(), holes_made: 0 }
    }

    #[cfg(feature = "world")]
    pub fn fits(&self, compartment_count: usize) -> bool {
        self.water.len() == compartment_count && self.holes.iter().all(|open| open.compartment < compartment_count)
    }

    /// Returns each compartment's volume of water, and each hole's area.
    #[cfg(feature = "world")]
    pub fn amounts_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let volumes_m3 = self.water.iter_mut().map(|water| &mut water.volume_m3);
        volumes_m3.chain(self.holes.iter_mut().map(|open| &mut open.hole.area_m2))
    }

    /// Lets one tick's water in or out through each hole.
    pub fn flow_through_holes(&mut self, context: &ForceContext, flood_rate: f64) {
        for &OpenHole { hole, compartment, .. } in &self.holes {
            let water = &mut self.water[compartment];
            let outside_pa = context.water.flow(context.to_world(hole.position_m)).pressure_pa;
            let outside_m = outside_pa / (context.density_kg_m3 * context.gravity_m_s2);
            let head_m = outside_m - water.head_at_m(hole.position_m, context.up);
            let inflow_m_s = (2.0 * context.gravity_m_s2 * head_m.abs()).sqrt().copysign(head_m);
            water.volume_m3 += flood_rate * hole.discharge * hole.area_m2 * inflow_m_s * context.seconds;
        }
    }

    /// Lets one tick's water over the rail of each open compartment, and out through each drain.
    pub fn flow_over_rails(&mut self, context: &ForceContext, compartments: &[CompartmentModel], flood_rate: f64) {
        let per_root_head = SHARP_EDGED_DISCHARGE * (2.0 * context.gravity_m_s2).sqrt() * context.seconds;
        for (water, compartment) in self.water.iter_mut().zip(compartments) {
            let mut inflow_m3 = 0.0;
            for rail in compartment.grid.rail.iter().filter(|_| compartment.is_open) {
                let outside_m = context.head_near_patch_m(rail.patch, rail.position_m).max(0.0);
                let inside_m = water.head_at_m(rail.position_m, context.up);
                let net_head = outside_m * outside_m.sqrt() - inside_m * inside_m.sqrt();
                inflow_m3 += 2.0 / 3.0 * per_root_head * rail.length_m * net_head;
            }
            let mut drained_m3 = 0.0;
            if compartment.drain_m2 > 0.0 && water.volume_m3 > 0.0 {
                // The water falls away from the stern of a boat under way, so it drains even from below the waterline.
                let drain_m = compartment.grid.drain_m;
                let suction_m = STERN_SUCTION * context.headway_m_s.max(0.0).powi(2) / (2.0 * context.gravity_m_s2);
                let outside_m = (context.water.flow(context.to_world(drain_m)).depth_m - suction_m).max(0.0);
                let head_m = (water.head_at_m(drain_m, context.up) - outside_m).max(0.0);
                drained_m3 = per_root_head * compartment.drain_m2 * head_m.sqrt();
            }
            water.volume_m3 += flood_rate * inflow_m3 - drained_m3;
        }
    }

    /// Works the pumps at this fraction of their rate for one tick, and finds where the remaining water lies.
    pub fn pump_and_settle(&mut self, context: &ForceContext, compartments: &[CompartmentModel], pump: f64) {
        for (water, compartment) in self.water.iter_mut().zip(compartments) {
            let pumped_m3 = pump * compartment.pump_m3_s * context.seconds;
            water.volume_m3 = (water.volume_m3 - pumped_m3).clamp(0.0, compartment.capacity_m3());
            water.weight_n = water.volume_m3 * context.density_kg_m3 * context.gravity_m_s2;
            if water.volume_m3 > 0.0 {
                let space_m3 = water.volume_m3 / compartment.permeability;
                water.pool = compartment.grid.settle(space_m3, context.up, water.pool.level_m, context.mesh.reach_m);
                water.floating_level_m = water.find_floating_level_m(context, compartment);
            }
        }
    }

    /// Returns the water in each compartment that was wet on the last tick.
    pub fn wet_compartments(&self) -> impl Iterator<Item = &CompartmentWater> {
        self.water.iter().filter(|water| water.is_wet())
    }
}

/// The surface of the flood water in one compartment, for the characters and the cargo in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloodSurface {
    bounds_m: [DVec3; 2],
    /// Its height above the ship's centre of mass.
    level_m: f64,
}

impl FloodSurface {
    /// Returns its level, if this point of the ship is in its compartment.
    pub fn level_at_m(&self, point_m: DVec3) -> Option<f64> {
        box_contains(self.bounds_m, point_m).then_some(self.level_m)
    }
}

impl Ship {
    /// Opens a hole.
    ///
    /// # Errors
    /// If a number is out of range, or [`ErrorKind::TooLarge`] if the ship has 256 holes already.
    pub fn add_hole(&mut self, hole: Hole) -> Result<HoleId> {
        hole.check()?;
        let compartment = self.nearest_compartment(hole.position_m);
        let flood = &mut self.state.flood;
        let too_many = "the ship has 256 holes already; patch some first";
        require_or(flood.holes.len() < MAX_HOLES, ErrorKind::TooLarge, too_many)?;
        flood.holes_made += 1;
        let id = HoleId(flood.holes_made);
        flood.holes.push(OpenHole { id, hole, compartment });
        Ok(id)
    }

    fn nearest_compartment(&self, point_m: DVec3) -> usize {
        let distances_m = self.compartments.iter().map(|compartment| {
            let [min_m, max_m] = compartment.grid.bounds_m;
            point_m.distance(point_m.clamp(min_m, max_m))
        });
        distances_m.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(index, _)| index)
    }

    /// Returns its open holes, oldest first.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = (HoleId, Hole)> {
        self.state.flood.holes.iter().map(|open| (open.id, open.hole))
    }

    /// Covers this much of a hole. A hole that is wholly covered is removed.
    ///
    /// # Errors
    /// If the area is negative or NaN, or [`ErrorKind::UnknownId`] if the hole has been removed already.
    pub fn patch(&mut self, id: HoleId, area_m2: f64) -> Result<()> {
        check("a patch's area (m²)", area_m2, 0.0..=f64::INFINITY)?;
        let holes = &mut self.state.flood.holes;
        let Some(index) = holes.iter().position(|open| open.id == id) else {
            return Err(Error::new(ErrorKind::UnknownId, "the ship has no such hole; it may be patched already"));
        };
        holes[index].hole.area_m2 -= area_m2;
        if holes[index].hole.area_m2 <= 0.0 {
            holes.remove(index);
        }
        Ok(())
    }

    /// Returns the amount of water in each compartment.
    pub fn floods(&self) -> impl ExactSizeIterator<Item = Flood> {
        let compartments = self.state.flood.water.iter().zip(&self.compartments);
        compartments
            .map(|(water, compartment)| Flood { water_m3: water.volume_m3, capacity_m3: compartment.capacity_m3() })
    }

    /// Returns how far above the centre of mass the flood water's surface was on the last tick, in the compartment
    /// that holds this point of the ship. A dry compartment has none.
    pub fn flood_level_m(&self, point_m: DVec3) -> Option<f64> {
        self.flood_surfaces().find_map(|surface| surface.level_at_m(point_m))
    }

    pub(crate) fn flood_surfaces(&self) -> impl Iterator<Item = FloodSurface> {
        let wet = self.state.flood.water.iter().zip(&self.compartments).filter(|(water, _)| water.is_wet());
        wet.map(|(water, compartment)| FloodSurface {
            bounds_m: compartment.grid.bounds_m,
            level_m: water.floating_level_m,
        })
    }

    /// Sets the volume of water in a compartment, up to its capacity. This serves for ballast, repairs and saved games.
    ///
    /// # Errors
    /// If the volume is negative or NaN, or there is no such compartment.
    pub fn set_flood(&mut self, compartment: usize, water_m3: f64) -> Result<()> {
        check("flood water (m³)", water_m3, 0.0..=f64::INFINITY)?;
        check("the compartment's index", compartment as f64, 0.0..=(self.compartments.len() - 1) as f64)?;
        self.state.flood.water[compartment].volume_m3 = water_m3.min(self.compartments[compartment].capacity_m3());
        Ok(())
    }
}
