//! A scene's mooring lines, which are also its `[[mooring]]` tables.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::error::{check, check_position};
use crate::{BodyId, BodyState, Cleat, Result, Rope, World};

/// A line from a ship or a body to a fixed point. It stretches by a tenth under a tenth of that body's weight.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mooring {
    /// The name of the ship or the body.
    pub body: String,
    /// Where it is made fast aboard, along the body's own axes from its centre of mass.
    #[serde(rename = "cleat")]
    pub cleat_m: DVec3,
    /// The other end, in the world.
    #[serde(rename = "bollard")]
    pub bollard_m: DVec3,
    /// When slack.
    #[serde(rename = "length")]
    pub length_m: f64,
}

impl Mooring {
    /// A line of this length, from a cleat aboard the named body to a point of the world.
    pub fn new(body: impl Into<String>, cleat_m: DVec3, bollard_m: DVec3, length_m: f64) -> Self {
        Self { body: body.into(), cleat_m, bollard_m, length_m }
    }

    /// How far (m) it has to reach from a body in this state, if it is too short for that.
    pub(super) fn overreach_m(&self, body: &BodyState) -> Option<f64> {
        /// A line may start with half the stretch of its working load.
        const MOST_STRETCH: f64 = 1.05;
        let distance_m = body.to_world(self.cleat_m).distance(self.bollard_m);
        (distance_m > MOST_STRETCH * self.length_m).then_some(distance_m)
    }

    /// One that is too short is let out until it reaches.
    pub(super) fn tie(&self, world: &mut World, id: BodyId) -> crate::LineId {
        let mass = world.ship(id).map(|it| it.hull().mass()).or(world.floater(id).map(|it| it.mass()));
        let weight_n = mass.map_or(1.0, |it| it.mass_kg) * world.water().settings().gravity_m_s2;
        let ends = [Cleat::Aboard(id, self.cleat_m), Cleat::Fixed(self.bollard_m)];
        let length_m = world.state(id).and_then(|state| self.overreach_m(&state)).unwrap_or(self.length_m);
        let rope = Rope::new(self.length_m, 0.1 * weight_n);
        world.tie_unchecked(ends, Rope { length_m, ..rope })
    }

    pub(super) fn check(&self) -> Result<()> {
        Cleat::check_aboard(self.cleat_m)?;
        check_position("a bollard's position (m)", &self.bollard_m.to_array())?;
        check("a line's length (m)", self.length_m, 0.01..=1e5)
    }
}
