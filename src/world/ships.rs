//! Adds ships to a world, and gives access to them.

use super::World;
use super::body::BuoyancyModel;
use super::ship_colliders::ship_colliders;
use crate::{Berth, BodyId, BodyState, Result, Ship, ShipSettings};

impl World {
    /// Adds a ship. Ships with equal settings share their hull, deck and collision shapes.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn add_ship(&mut self, settings: &ShipSettings, berth: Berth) -> Result<BodyId> {
        let ship = Ship::new(settings)?;
        let state = berth.state(&settings.hull, &self.water)?;
        self.insert_ship(BuoyancyModel::Ship(ship.into()), settings, state)
    }

    /// Adds a cheap ship, which floats on the probes of its [floater](ShipSettings::floater) and has no fittings.
    ///
    /// # Errors
    /// If a setting is out of range.
    #[doc(alias = "wreck")]
    pub fn add_hulk(&mut self, settings: &ShipSettings, berth: Berth) -> Result<BodyId> {
        settings.check()?;
        let floater = settings.floater()?;
        let state = berth.state(&settings.hull, &self.water)?;
        self.insert_ship(BuoyancyModel::Floater(floater.into()), settings, state)
    }

    fn insert_ship(&mut self, buoyancy: BuoyancyModel, settings: &ShipSettings, state: BodyState) -> Result<BodyId> {
        let deck = settings.deck.clone().inside(&settings.hull);
        let colliders = ship_colliders(settings, &deck, &mut self.caches.convex_pieces)?;
        let (id, body) = self.insert_body(buoyancy, colliders, deck, state);
        body.is_ship = true;
        Ok(id)
    }

    /// Returns a body's ship, if it is one.
    pub fn ship(&self, id: BodyId) -> Option<&Ship> {
        match &self.state.bodies.get(&id)?.buoyancy {
            BuoyancyModel::Ship(ship) => Some(ship),
            BuoyancyModel::Floater(_) => None,
        }
    }

    /// Returns a body's ship so that you can set its controls, change its handling or hole it.
    pub fn ship_mut(&mut self, id: BodyId) -> Option<&mut Ship> {
        match &mut self.state.bodies.get_mut(&id)?.buoyancy {
            BuoyancyModel::Ship(ship) => Some(ship),
            BuoyancyModel::Floater(_) => None,
        }
    }
}
