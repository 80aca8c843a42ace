//! The course: a ring of gates, each between two moored buoys, with a starting grid behind the first.

use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::{Berth, BodySettings, Cleat, CollisionSettings, Probe, Result, Rope, Solid, World};
use serde::{Deserialize, Serialize};

/// The middle of each gate, for a boat of the usual length. A longer boat gets a larger course.
const GATES_M: [[f64; 2]; 6] =
    [[0.0, 0.0], [130.0, 10.0], [190.0, 110.0], [80.0, 150.0], [-70.0, 180.0], [-130.0, 50.0]];
const USUAL_LENGTH_M: f64 = 6.0;
const GATE_WIDTH_M: f64 = 34.0;
/// A boat that passes this far outside a buoy's anchor still counts, since the buoy may have drifted as far.
const GATE_TOLERANCE_M: f64 = 2.0;
/// The grid has rows of four, with this much between boats across and along.
const GRID_COLUMNS: usize = 4;
const GRID_SPACING_M: DVec2 = DVec2::new(7.0, 14.0);

#[derive(Clone, Serialize, Deserialize)]
pub struct Course {
    scale: f64,
}

#[derive(Clone, Copy)]
pub struct Gate {
    pub middle_m: DVec2,
    /// The unit vector through it.
    pub ahead: DVec2,
    pub width_m: f64,
}

impl Course {
    pub const GATES: u32 = GATES_M.len() as u32;

    /// Moors the buoys. Each floats on one probe, which is cheap, and is kept upright by its ballast.
    pub fn lay(world: &mut World, boat_length_m: f64) -> Result<Self> {
        let course = Self { scale: (boat_length_m / USUAL_LENGTH_M).max(1.0) };
        let post =
            Solid::capsule(0.22, 3.2)?.turned(DQuat::from_rotation_z(90_f64.to_radians()))?.moved(DVec3::Y * 1.0)?;
        let buoy = BodySettings::of_solid(&Solid::compound([Solid::sphere(0.8)?, post])?, 500.0)
            .with_centre_of_mass(DVec3::NEG_Y * 0.9)
            .with_probes(vec![Probe::new("float", DVec3::Y * 0.9, DVec3::splat(1.3))])
            .with_collision(CollisionSettings::default().with_friction(0.0));
        for gate in (0..Self::GATES).map(|number| course.gate(number)) {
            for side in [-0.5, 0.5] {
                let place_m = gate.middle_m + gate.ahead.perp() * side * gate.width_m;
                let id = world.add(&buoy.clone().with_berth(Berth::at(place_m)))?;
                let anchor = Cleat::Fixed(DVec3::new(place_m.x, -6.0, place_m.y));
                world.tie([Cleat::Aboard(id, DVec3::ZERO), anchor], Rope::new(5.0, 300.0))?;
            }
        }
        Ok(course)
    }

    /// Returns a gate by its number, which goes on counting from lap to lap.
    pub fn gate(&self, number: u32) -> Gate {
        let middle_m =
            |offset: u32| DVec2::from(GATES_M[((number % Self::GATES + offset) % Self::GATES) as usize]) * self.scale;
        let ahead = (middle_m(0) - middle_m(Self::GATES - 1)).normalize() + (middle_m(1) - middle_m(0)).normalize();
        Gate { middle_m: middle_m(0), ahead: ahead.normalize(), width_m: GATE_WIDTH_M * self.scale }
    }

    /// Returns a place on the grid behind a gate.
    pub fn grid(&self, gate: u32, place: usize) -> Berth {
        let Gate { middle_m, ahead, .. } = self.gate(gate);
        let offset_m =
            DVec2::new(grid_column(place), 1.0 + (place / GRID_COLUMNS) as f64) * GRID_SPACING_M * self.scale;
        Berth::at(middle_m + ahead.perp() * offset_m.x - ahead * offset_m.y).heading(ahead.to_angle())
    }
}

/// Returns how many columns to starboard of the middle a place on the grid is.
pub fn grid_column(place: usize) -> f64 {
    (place % GRID_COLUMNS) as f64 - 0.5 * (GRID_COLUMNS - 1) as f64
}

impl Gate {
    /// Returns how far along a step a boat went through it the right way, from 0 to 1, if it did.
    pub fn crossing(&self, from_m: DVec2, to_m: DVec2) -> Option<f64> {
        let [before_m, after_m] = [from_m, to_m].map(|point_m| (point_m - self.middle_m).dot(self.ahead));
        let is_between_buoys = to_m.distance(self.middle_m) < 0.5 * self.width_m + GATE_TOLERANCE_M;
        (before_m < 0.0 && after_m >= 0.0 && is_between_buoys).then(|| before_m / (before_m - after_m))
    }
}
