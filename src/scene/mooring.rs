//! A scene's mooring lines. [`Mooring`] is also the file's `[[mooring]]` table, since it holds no angle to convert.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::error::{check, check_position};
use crate::{BodyId, BodyState, Cleat, LineId, Result, Rope, World};

/// A line's working load, as a share of the weight of the body that it holds. Scaling it so spares the scene's author
/// from choosing a rope for each body.
const WORKING_LOAD_PER_WEIGHT: f64 = 0.1;

/// The greatest stretched length at launch, over the slack length. It is half the stretch of the working load.
const MAX_STARTING_STRETCH: f64 = 1.05;

/// A mooring line from a ship or a body to a fixed point.
///
/// The line stretches by a tenth under a tenth of that body's weight.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mooring {
    /// The name of the ship or the body.
    pub body: String,
    /// Where the line is attached aboard, along the body's own axes from its centre of mass.
    #[serde(rename = "cleat")]
    pub cleat_m: DVec3,
    /// Where the line's other end is fixed, in world coordinates.
    #[serde(rename = "bollard")]
    pub bollard_m: DVec3,
    /// The line's length when it is not stretched, from 1 cm to 100 km.
    #[serde(rename = "length")]
    pub length_m: f64,
}

impl Mooring {
    /// A line of this length, from a cleat aboard the named body to a point of the world.
    pub fn new(body: impl Into<String>, cleat_m: DVec3, bollard_m: DVec3, length_m: f64) -> Self {
        Self { body: body.into(), cleat_m, bollard_m, length_m }
    }

    /// The distance from the cleat to the bollard, if the line would have to stretch too far to span it.
    pub(super) fn distance_if_too_short_m(&self, body: &BodyState) -> Option<f64> {
        let distance_m = body.to_world(self.cleat_m).distance(self.bollard_m);
        (distance_m > MAX_STARTING_STRETCH * self.length_m).then_some(distance_m)
    }

    /// Ties the line to a body of the world. A line that is too short is let out until it reaches.
    pub(super) fn tie(&self, world: &mut World, id: BodyId) -> LineId {
        let mass_kg = match world.ship(id) {
            Some(ship) => ship.hull().mass().mass_kg,
            None => world.floater(id).map_or(1.0, |floater| floater.mass().mass_kg),
        };
        let weight_n = mass_kg * world.water().settings().gravity_m_s2;

        // The rope keeps the stiffness of the length that was asked for, even if it is then let out.
        let mut rope = Rope::new(self.length_m, WORKING_LOAD_PER_WEIGHT * weight_n);
        if let Some(distance_m) = world.state(id).and_then(|state| self.distance_if_too_short_m(&state)) {
            rope.length_m = distance_m;
        }
        world.insert_line([Cleat::Aboard(id, self.cleat_m), Cleat::Fixed(self.bollard_m)], rope)
    }

    pub(super) fn check(&self) -> Result<()> {
        Cleat::check_aboard(self.cleat_m)?;
        check_position("a bollard's position (m)", &self.bollard_m.to_array())?;
        check("a line's length (m)", self.length_m, 0.01..=1e5)
    }
}
