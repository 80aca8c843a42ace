//! Compartments, the holes that let water into them, and the pumps that take it out.

use glam::{DMat3, DVec3, Vec3Swizzles};

use super::Ship;
use super::cells::{Cells, Pool};
use super::settings::check_aboard;
use crate::error::{check, require};
use crate::hull::equation::Equation;
use crate::hull::situation::Situation;
use crate::hull::solve::{Inertia, Twist};
use crate::{Error, Hull, Result};

const MOST_HOLES: usize = 256;

/// A watertight room: the part of a box that lies inside the hull.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Compartment {
    /// For people: "forepeak", "hold".
    pub name: String,
    /// The middle of its box.
    pub position_m: DVec3,
    /// The sides of its box.
    pub size_m: DVec3,
    /// The share of it that water can fill, from 0.01 to 1, the default.
    pub permeability: f64,
    /// What its pumps lift when worked in full. The default is nothing.
    pub pump_m3_s: f64,
}

impl Compartment {
    /// An empty room with no pumps.
    pub fn new(name: impl Into<String>, position_m: DVec3, size_m: DVec3) -> Self {
        Self { name: name.into(), position_m, size_m, permeability: 1.0, pump_m3_s: 0.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_aboard(self.position_m)?;
        self.size_m
            .to_array()
            .into_iter()
            .try_for_each(|side_m| check("a compartment's size (m)", side_m, 1e-3..=1e4))?;
        check("a compartment's permeability", self.permeability, 0.01..=1.0)?;
        check("a compartment's pump (m³/s)", self.pump_m3_s, 0.0..=1e4)
    }
}

/// An opening to the sea, from the compartment nearest to it. Water runs through it either way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hole {
    /// From the centre of mass, along the hull's axes.
    pub position_m: DVec3,
    /// What is open of it.
    pub area_m2: f64,
    /// The flow over what Torricelli's law gives for its whole area. The default is a sharp-edged hole's, 0.6.
    pub discharge: f64,
}

impl Hole {
    /// A sharp-edged hole.
    pub fn new(position_m: DVec3, area_m2: f64) -> Self {
        Self { position_m, area_m2, discharge: 0.6 }
    }
}

/// The water in one [`Compartment`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flood {
    /// What it holds.
    pub water_m3: f64,
    /// The most that it can.
    pub capacity_m3: f64,
}

/// Names one hole of a [`Ship`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HoleId(u64);

impl HoleId {
    /// Holes are numbered from 1, in the order in which they were made.
    pub const fn number(self) -> u64 {
        self.0
    }
}

#[derive(Clone, Debug)]
struct Room {
    bounds_m: [DVec3; 2],
    cells: Cells,
    permeability: f64,
    pump_m3_s: f64,
    water_m3: f64,
    weight_n: f64,
    pool: Pool,
    /// The height above the centre of mass of the surface that things float on there.
    surface_m: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Flooding {
    rooms: Vec<Room>,
    /// Each with the index of its room.
    holes: Vec<(HoleId, Hole, usize)>,
    holes_made: u64,
    reach_m: f64,
}

impl Flooding {
    pub fn new(hull: &Hull, compartments: &[Compartment]) -> Result<Self> {
        let [least_m, greatest_m] = hull.afloat.shape.bounds_m(DMat3::IDENTITY);
        let whole = [Compartment::new("", least_m.midpoint(greatest_m), greatest_m - least_m)];
        let room = |it: &Compartment| {
            let bounds_m = [-0.5, 0.5].map(|side| (it.position_m + side * it.size_m).clamp(least_m, greatest_m));
            let cells = Cells::within(hull, bounds_m);
            let outside = || Error::Invalid(format!("the compartment {:?} lies outside the hull; move it", it.name));
            let (permeability, pump_m3_s, pool) = (it.permeability, it.pump_m3_s, Pool::default());
            let room =
                Room { bounds_m, cells, permeability, pump_m3_s, water_m3: 0.0, weight_n: 0.0, pool, surface_m: 0.0 };
            if room.capacity_m3() > 0.0 || compartments.is_empty() { Ok(room) } else { Err(outside()) }
        };
        let rooms =
            if compartments.is_empty() { &whole } else { compartments }.iter().map(room).collect::<Result<_>>()?;
        Ok(Self { rooms, holes: Vec::new(), holes_made: 0, reach_m: hull.skin.reach_m })
    }

    /// Lets water in and out, and adds its weight and its inertia. It settles at once, and does not slosh.
    pub fn step(&mut self, pump: f64, flood_rate: f64, now: &Situation, equation: &mut Equation) {
        for &(_, hole, index) in &self.holes {
            let room = &mut self.rooms[index];
            let outside_m =
                now.water.flow(now.to_world(hole.position_m)).pressure_pa / (now.density_kg_m3 * now.gravity_m_s2);
            let inside_m =
                if room.water_m3 > 0.0 { (room.pool.level_m - hole.position_m.dot(now.up)).max(0.0) } else { 0.0 };
            let speed_m_s =
                (2.0 * now.gravity_m_s2 * (outside_m - inside_m).abs()).sqrt().copysign(outside_m - inside_m);
            room.water_m3 += flood_rate * hole.discharge * hole.area_m2 * speed_m_s * now.seconds;
        }
        for room in &mut self.rooms {
            room.water_m3 = (room.water_m3 - pump * room.pump_m3_s * now.seconds).clamp(0.0, room.capacity_m3());
            room.weight_n = room.water_m3 * now.density_kg_m3 * now.gravity_m_s2;
            if room.water_m3 > 0.0 {
                room.pool =
                    room.cells.settle(room.water_m3 / room.permeability, now.up, room.pool.level_m, self.reach_m);
                room.surface_m = room.floating_surface_m(now);
                let mut water_kg = Inertia::ZERO;
                water_kg.add_point(room.pool.centre_m, room.water_m3 * now.density_kg_m3);
                equation.carry(water_kg, Twist::linear(-now.up * now.gravity_m_s2));
            }
        }
    }

    /// Where the water in each wet compartment lies, and what it weighs (N).
    pub fn weights(&self) -> impl Iterator<Item = (DVec3, f64)> {
        self.rooms.iter().filter(|room| room.weight_n > 0.0).map(|room| (room.pool.centre_m, room.weight_n))
    }
}

impl Room {
    fn capacity_m3(&self) -> f64 {
        self.cells.volume_m3 * self.permeability
    }

    /// A full room under the sea has no surface of its own, so what floats in it makes for the sea's.
    fn floating_surface_m(&self, now: &Situation) -> f64 {
        const FULL: f64 = 0.99;
        if self.water_m3 < FULL * self.capacity_m3() {
            return self.pool.level_m;
        }
        let [low_m, high_m] = self.bounds_m.map(|corner_m| corner_m * now.up);
        let top_m = low_m.max(high_m).element_sum();
        let sea_m = now.water.height_m(now.to_world(self.pool.centre_m).xz()) - now.pose.position_m.y;
        self.pool.level_m.min(top_m).max(sea_m)
    }
}

/// The flood water in one compartment, as those in it find it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloodSurface {
    bounds_m: [DVec3; 2],
    /// Above the centre of mass.
    level_m: f64,
}

impl FloodSurface {
    /// Its level, if this point of the ship is in its compartment.
    pub fn level_at_m(&self, point_m: DVec3) -> Option<f64> {
        (point_m.cmpge(self.bounds_m[0]).all() && point_m.cmple(self.bounds_m[1]).all()).then_some(self.level_m)
    }
}

impl Ship {
    /// Opens a hole.
    ///
    /// # Errors
    /// If a number is out of range, or the ship has 256 holes already.
    pub fn add_hole(&mut self, hole: Hole) -> Result<HoleId> {
        let Flooding { rooms, holes, holes_made, .. } = &mut self.flooding;
        check_aboard(hole.position_m)?;
        check("a hole's area (m²)", hole.area_m2, 0.0..=1e4)?;
        check("a hole's discharge coefficient", hole.discharge, 0.0..=1.0)?;
        require(holes.len() < MOST_HOLES, "the ship has 256 holes already; patch some first")?;
        let gaps_m =
            rooms.iter().map(|it| hole.position_m.distance(hole.position_m.clamp(it.bounds_m[0], it.bounds_m[1])));
        let nearest = gaps_m.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0);
        *holes_made += 1;
        holes.push((HoleId(*holes_made), hole, nearest));
        Ok(HoleId(*holes_made))
    }

    /// Its open holes, oldest first.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = (HoleId, Hole)> {
        self.flooding.holes.iter().map(|&(id, hole, _)| (id, hole))
    }

    /// Covers this much of a hole. One that is wholly covered is gone.
    ///
    /// # Errors
    /// If the area is negative or NaN, or the hole is gone already.
    pub fn patch(&mut self, id: HoleId, area_m2: f64) -> Result<()> {
        check("a patch's area (m²)", area_m2, 0.0..=f64::INFINITY)?;
        let holes = &mut self.flooding.holes;
        let found = holes.iter_mut().find(|it| it.0 == id);
        found
            .ok_or_else(|| Error::Invalid("the ship has no such hole; it may be patched already".into()))?
            .1
            .area_m2 -= area_m2;
        holes.retain(|it| it.0 != id || it.1.area_m2 > 0.0);
        Ok(())
    }

    /// The water in each compartment.
    pub fn floods(&self) -> impl ExactSizeIterator<Item = Flood> {
        self.flooding.rooms.iter().map(|room| Flood { water_m3: room.water_m3, capacity_m3: room.capacity_m3() })
    }

    /// How far above the centre of mass the flood water's surface was on the last tick, in the compartment that holds
    /// this point of the ship. A dry one has none.
    pub fn flood_level_m(&self, point_m: DVec3) -> Option<f64> {
        self.flood_surfaces().find_map(|surface| surface.level_at_m(point_m))
    }

    pub(crate) fn flood_surfaces(&self) -> impl Iterator<Item = FloodSurface> {
        let wet = self.flooding.rooms.iter().filter(|room| room.weight_n > 0.0);
        wet.map(|room| FloodSurface { bounds_m: room.bounds_m, level_m: room.surface_m })
    }

    /// Puts this much water in a compartment, or as much as it holds: for ballast, a repair or a saved game.
    ///
    /// # Errors
    /// If the volume is negative or NaN, or there is no such compartment.
    pub fn set_flood(&mut self, compartment: usize, water_m3: f64) -> Result<()> {
        check("flood water (m³)", water_m3, 0.0..=f64::INFINITY)?;
        check("the compartment's index", compartment as f64, 0.0..=(self.flooding.rooms.len() - 1) as f64)?;
        let room = &mut self.flooding.rooms[compartment];
        room.water_m3 = water_m3.min(room.capacity_m3());
        Ok(())
    }
}
