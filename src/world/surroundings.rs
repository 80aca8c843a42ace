//! The world as the character controller, a camera or a shot queries it: an implementation of [`Surroundings`].

use glam::{DVec2, DVec3};

use super::body::Body;
use super::ground::Geometry;
use super::{CharacterId, World, unknown_body};
use crate::{Base, BodyId, Character, Deck, Result, Surroundings, WaterSample};

/// How far outside its deck's bounds a body's ladder may hang.
const LADDER_MARGIN_M: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct WorldSurroundings<'a> {
    pub world: &'a World,
    /// How far through the latest tick the bodies are.
    pub tick_fraction: f64,
    /// The character whose step this is for.
    pub character: Option<CharacterId>,
}

impl World {
    /// Returns a view of its bodies, ground, water and characters at the latest tick, for collision queries.
    #[doc(alias = "scene query")]
    pub fn surroundings(&self) -> impl Surroundings + Copy + '_ {
        WorldSurroundings { world: self, tick_fraction: 1.0, character: None }
    }

    /// Returns its [surroundings](Self::surroundings) with the bodies as they are drawn at a time within that tick.
    pub fn surroundings_at(&self, time_s: f64) -> impl Surroundings + Copy + '_ {
        WorldSurroundings { world: self, tick_fraction: self.state.clock.fraction_at(time_s), character: None }
    }

    /// Returns the deck that characters collide with on a body, or on ground that is not a heightfield.
    pub fn deck(&self, id: BodyId) -> Option<&Deck> {
        match self.state.bodies.get(&id) {
            Some(body) => Some(&body.deck),
            None => self.state.grounds.get(&id)?.geometry.as_static_base(id).deck(),
        }
    }

    /// Gives a body or a piece of ground another deck: to add a station to a crate, or a ladder to a quay.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_deck(&mut self, id: BodyId, deck: Deck) -> Result<()> {
        self.revise(id)?;
        match self.state.bodies.get_mut(&id) {
            Some(body) => body.set_deck(deck),
            None => self.state.grounds.get_mut(&id).ok_or_else(unknown_body)?.geometry = Geometry::Deck(deck),
        }
        Ok(())
    }
}

impl WorldSurroundings<'_> {
    fn base_of<'a>(&self, id: BodyId, body: &'a Body) -> Base<'a> {
        let state = body.interpolated(self.tick_fraction, &self.world.physics);
        if body.is_ship { Base::ship(id, state, &body.deck) } else { Base::loose(id, state, &body.deck) }
    }
}

impl Surroundings for WorldSurroundings<'_> {
    fn bases_near<'a>(&'a self, centre_m: DVec3, radius_m: f64, visit: &mut dyn FnMut(Base<'a>)) {
        for (&id, ground) in &self.world.state.grounds {
            visit(ground.geometry.as_static_base(id));
        }
        for (&id, body) in &self.world.state.bodies {
            // The previous state is at hand without a look into rapier, so the range allows for a tick's travel.
            let margin_m = LADDER_MARGIN_M + body.previous.velocity_m_s.abs().element_sum() * self.world.tick_s();
            let range_m = radius_m + body.bounding_radius_m + margin_m;
            if body.previous.position_m.distance_squared(centre_m) < range_m * range_m {
                visit(self.base_of(id, body));
            }
        }
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        match self.world.state.bodies.get(&id) {
            Some(body) => Some(self.base_of(id, body)),
            None => Some(self.world.state.grounds.get(&id)?.geometry.as_static_base(id)),
        }
    }

    fn water(&self, position_m: DVec2) -> Option<WaterSample> {
        Some(self.world.water.sample(position_m))
    }

    fn flood_level_m(&self, ship: BodyId, point_m: DVec3) -> Option<f64> {
        self.world.ship(ship)?.flood_level_m(point_m)
    }

    fn gravity_m_s2(&self) -> f64 {
        self.world.water.settings().gravity_m_s2
    }

    fn neighbours(&self, of: &Character, visit: &mut dyn FnMut(&Character)) {
        let characters = &self.world.state.characters;
        let Some(own) = self.character.and_then(|id| characters.get(&id)) else { return };
        let range_m = own.controller.settings().height_m + 2.0 * own.controller.settings().radius_m;
        for (&id, other) in characters {
            let is_in_range = other.previous_position_m.distance_squared(own.previous_position_m) < range_m * range_m;
            if Some(id) != self.character && other.is_solid && is_in_range {
                // Shipmates are seen as they were a tick ago, so that it does not matter who steps first.
                let is_shipmate = other.previous.base() == of.base();
                visit(if is_shipmate { &other.previous } else { &other.latest });
            }
        }
    }

    fn free_station(&self, base: BodyId, station: u8) -> Option<DVec2> {
        let user = self.world.station_user(base, station);
        self.world.station(base, station).filter(|_| user.is_none() || user == self.character)
    }
}
