//! What a body is made from, and how that is turned into its parts. A saved world keeps the design and not the parts.

use glam::DVec3;
use rapier3d_f64::prelude::{ColliderBuilder, Group};

use super::body::{Body, Dynamics};
use super::ship_colliders::ship_colliders;
use super::{BodySettings, Solid, World, collision};
use crate::{BodyId, BodyState, Deck, Result, Ship, ShipSettings};

#[derive(Clone)]
pub(super) enum BodyDesign {
    Simple(BodySettings),
    Kinematic(Solid),
    Ship(ShipSettings),
    Hulk(ShipSettings),
}

/// A body that is not yet in a world.
pub(super) struct BodyParts {
    pub design: BodyDesign,
    pub dynamics: Dynamics,
    pub colliders: Vec<ColliderBuilder>,
    pub deck: Deck,
}

impl World {
    /// Checks a design, and makes its parts.
    pub(super) fn build(&mut self, design: BodyDesign) -> Result<BodyParts> {
        let dynamics = match &design {
            BodyDesign::Simple(settings) => Dynamics::Floater(settings.floater()?.into()),
            BodyDesign::Kinematic(_) => Dynamics::Kinematic(None),
            BodyDesign::Ship(settings) => Dynamics::Ship(Ship::new(settings)?.into()),
            BodyDesign::Hulk(settings) => {
                settings.check()?;
                Dynamics::Floater(settings.floater()?.into())
            }
        };
        let simple = |(collider, deck)| (vec![collision::assign(collider, collision::SIMPLE_BODY, Group::ALL)], deck);
        let (colliders, deck) = match &design {
            BodyDesign::Simple(settings) => simple(settings.collider_and_deck()?),
            BodyDesign::Kinematic(solid) => simple(solid_collider_and_deck(solid, DVec3::ZERO)),
            BodyDesign::Ship(settings) | BodyDesign::Hulk(settings) => {
                let deck = settings.deck.clone().inside(&settings.hull);
                (ship_colliders(settings, &deck, &mut self.caches.convex_pieces)?, deck)
            }
        };
        Ok(BodyParts { design, dynamics, colliders, deck })
    }

    pub(super) fn add_parts(&mut self, parts: BodyParts, state: BodyState) -> BodyId {
        let id = BodyId(self.state.next_id());
        self.insert_parts(id, parts, state);
        id
    }

    pub(super) fn insert_parts(&mut self, id: BodyId, parts: BodyParts, state: BodyState) -> &mut Body {
        self.state.changed_colliders.insert(id);
        let body = Body::new(id, parts, state, &mut self.physics);
        self.state.bodies.entry(id).or_insert(body)
    }
}

/// Returns the collider and the deck of a body whose centre of mass is at this point of a solid.
pub(super) fn solid_collider_and_deck(solid: &Solid, centre_m: DVec3) -> (ColliderBuilder, Deck) {
    let collider = ColliderBuilder::new(solid.collider().clone()).translation(-centre_m);
    (collider, Deck::of(solid.surface_from(centre_m).collect()))
}

#[cfg(feature = "window")]
impl World {
    /// Returns the settings that a simple body was made from.
    pub(crate) fn body_settings(&self, id: BodyId) -> Option<&BodySettings> {
        match &*self.state.bodies.get(&id)?.design {
            BodyDesign::Simple(settings) => Some(settings),
            _ => None,
        }
    }

    pub(crate) fn ground_as_land(&self) -> Result<crate::Land> {
        use super::ground::GroundDesign;
        let mut land = crate::Land::default();
        for ground in self.state.grounds.values() {
            match &ground.design {
                GroundDesign::Mesh(triangles_m) => {
                    land.structures.push(crate::Structure::new(triangles_m.iter().copied())?)
                }
                GroundDesign::Terrain(heightfield) => land.heightfields.push(heightfield.clone()),
                GroundDesign::Plane { .. } => {}
            }
        }
        Ok(land)
    }
}
