//! The world as a character's step, a camera or a shot sees it.

use glam::{DVec2, DVec3};

use super::body::{Body, reach_m};
use super::contacts::Footing;
use super::{CharacterId, World, missing};
use crate::{Base, BodyId, Character, Deck, Result, Surroundings, WaterSample};

#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    pub world: &'a World,
    /// How far through the latest tick the bodies are.
    pub share: f64,
    /// Whose step this is for.
    pub me: Option<CharacterId>,
}

impl World {
    /// Its bodies, ground, water and characters at the latest tick.
    pub fn surroundings(&self) -> impl Surroundings + Copy + '_ {
        Around { world: self, share: 1.0, me: None }
    }

    /// The same, with the bodies as they are drawn at a time within that tick.
    pub fn surroundings_at(&self, time_s: f64) -> impl Surroundings + Copy + '_ {
        Around { world: self, share: self.share_at(time_s), me: None }
    }

    /// What characters meet of a body, or of ground that is not a heightfield.
    pub fn deck(&self, id: BodyId) -> Option<&Deck> {
        self.bodies.get(&id).map(|body| &body.deck).or_else(|| self.grounds.get(&id)?.footing.base(id).deck())
    }

    /// Gives a body or a piece of ground another deck: to add a station to a crate, or a ladder to a quay.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn set_deck(&mut self, id: BodyId, mut deck: Deck) -> Result<()> {
        match self.bodies.get_mut(&id) {
            Some(body) => {
                if let Some(enclosure) = &body.deck.enclosure {
                    deck = deck.inside(&enclosure.hull);
                }
                (body.reach_m, body.deck) = (reach_m(&deck), deck);
            }
            None => self.grounds.get_mut(&id).ok_or_else(missing)?.footing = Footing::Deck(deck),
        }
        Ok(())
    }
}

impl Around<'_> {
    fn base_of<'a>(&self, id: BodyId, body: &'a Body) -> Base<'a> {
        let kind = if body.is_ship { Base::ship } else { Base::loose };
        kind(id, body.state(self.share, &self.world.physics), &body.deck)
    }
}

impl Surroundings for Around<'_> {
    fn bases_near<'a>(&'a self, centre_m: DVec3, radius_m: f64, visit: &mut dyn FnMut(Base<'a>)) {
        self.world.grounds.iter().for_each(|(&id, ground)| visit(ground.footing.base(id)));
        for (&id, body) in &self.world.bodies {
            // A ladder may hang a little outside the deck, and the body has moved for a tick.
            let margin_m = 2.0 + body.previous.velocity_m_s.abs().element_sum() * self.world.tick_s();
            if body.previous.position_m.distance_squared(centre_m) < (radius_m + body.reach_m + margin_m).powi(2) {
                visit(self.base_of(id, body));
            }
        }
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        let body = self.world.bodies.get(&id).map(|body| self.base_of(id, body));
        body.or_else(|| Some(self.world.grounds.get(&id)?.footing.base(id)))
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
        let Some(me) = self.me.and_then(|id| self.world.crew.get(&id)) else { return };
        let reach_m = me.controller.settings().height_m + 2.0 * me.controller.settings().radius_m;
        // Shipmates are as they were a tick ago, so that it does not matter who steps first.
        for (&id, other) in &self.world.crew {
            if Some(id) != self.me
                && other.is_solid
                && other.previous_m.distance_squared(me.previous_m) < reach_m * reach_m
            {
                let is_shipmate = other.previous.base() == of.base();
                visit(if is_shipmate { &other.previous } else { &other.latest });
            }
        }
    }

    fn free_station(&self, base: BodyId, station: u8) -> Option<DVec2> {
        let user = self.world.station_user(base, station);
        self.world.station(base, station).filter(|_| user.is_none() || user == self.me)
    }
}
