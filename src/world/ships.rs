//! Adds ships to a world, and gives access to them.

use super::World;
use super::body::Dynamics;
use super::design::BodyDesign;
use crate::{Berth, BodyId, Result, Ship, ShipSettings};

impl World {
    /// Adds a ship. Ships with equal settings share their hull, deck and collision shapes.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn add_ship(&mut self, settings: &ShipSettings, berth: Berth) -> Result<BodyId> {
        let parts = self.build(BodyDesign::Ship(settings.clone()))?;
        Ok(self.add_parts(parts, berth.state(&settings.hull, &self.water)?))
    }

    /// Adds a cheap ship, which floats on the probes of its [floater](ShipSettings::floater) and has no fittings.
    ///
    /// # Errors
    /// If a setting is out of range.
    #[doc(alias = "wreck")]
    pub fn add_hulk(&mut self, settings: &ShipSettings, berth: Berth) -> Result<BodyId> {
        let parts = self.build(BodyDesign::Hulk(settings.clone()))?;
        Ok(self.add_parts(parts, berth.state(&settings.hull, &self.water)?))
    }

    /// Returns a body's ship, if it is one.
    pub fn ship(&self, id: BodyId) -> Option<&Ship> {
        match &self.state.bodies.get(&id)?.dynamics {
            Dynamics::Ship(ship) => Some(ship),
            _ => None,
        }
    }

    /// Returns a body's ship so that you can set its controls, change its handling or hole it.
    pub fn ship_mut(&mut self, id: BodyId) -> Option<&mut Ship> {
        match &mut self.state.bodies.get_mut(&id)?.dynamics {
            Dynamics::Ship(ship) => Some(ship),
            _ => None,
        }
    }
}
