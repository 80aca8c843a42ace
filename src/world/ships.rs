//! Ships in the world, and the convex pieces that they collide as.

use glam::DVec3;
use rapier3d_f64::prelude::{ColliderBuilder, Group, Pose, SharedShape};

use super::World;
use super::body::Buoyancy;
use super::cargo::cargo_mesh;
use super::contacts::{SHIP, SIMPLE, meeting};
use crate::error::require;
use crate::{Berth, BodyId, BodyState, Deck, Hull, Result, Ship, ShipSettings};

impl World {
    /// Adds a ship.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn add_ship(&mut self, settings: &ShipSettings, berth: Berth) -> Result<BodyId> {
        let (ship, state) = (Ship::new(settings)?, berth.state(&settings.hull, &self.water)?);
        self.insert_ship(Buoyancy::Panels(ship.into()), settings, state)
    }

    /// Adds a ship as its [floater](ShipSettings::floater): on probes, with no fittings.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn add_hulk(&mut self, settings: &ShipSettings, berth: Berth) -> Result<BodyId> {
        settings.check()?;
        let (floater, state) = (settings.floater()?, berth.state(&settings.hull, &self.water)?);
        self.insert_ship(Buoyancy::Probes(floater.into()), settings, state)
    }

    fn insert_ship(&mut self, buoyancy: Buoyancy, settings: &ShipSettings, state: BodyState) -> Result<BodyId> {
        let deck = settings.deck.clone().inside(&settings.hull);
        let id = self.insert(buoyancy, colliders(settings, &deck)?, deck, state);
        self.bodies.entry(id).and_modify(|body| body.is_ship = true);
        Ok(id)
    }

    /// A body's ship, if it is one.
    pub fn ship(&self, id: BodyId) -> Option<&Ship> {
        if let Buoyancy::Panels(ship) = &self.bodies.get(&id)?.buoyancy { Some(ship) } else { None }
    }

    /// The same, to give it orders, change its handling or hole it.
    pub fn ship_mut(&mut self, id: BodyId) -> Option<&mut Ship> {
        if let Buoyancy::Panels(ship) = &mut self.bodies.get_mut(&id)?.buoyancy { Some(ship) } else { None }
    }
}

/// Ships meet each other and the ground as convex pieces, which cannot pass into one another. Simple bodies meet the
/// triangles of a ship's deck instead, so that they rest where they are seen to.
fn colliders(settings: &ShipSettings, deck: &Deck) -> Result<Vec<ColliderBuilder>> {
    let is_given = !settings.collision_m.is_empty();
    let pieces = if is_given { convex(&settings.collision_m) } else { cut(&settings.hull) };
    require(!pieces.is_empty(), "every collision piece is flat; give them some depth")?;
    let solid = ColliderBuilder::compound(pieces.into_iter().map(|piece| (Pose::IDENTITY, piece)).collect());
    let mesh = if is_given { None } else { cargo_mesh(deck, &settings.hull) };
    Ok(match mesh {
        Some(mesh) => vec![meeting(solid, SHIP, !SIMPLE), meeting(ColliderBuilder::new(mesh), SHIP, SIMPLE)],
        None => vec![meeting(solid, SHIP, Group::ALL)],
    })
}

fn convex(pieces_m: &[Vec<DVec3>]) -> Vec<SharedShape> {
    pieces_m.iter().filter(|corners_m| corners_m.len() > 3).filter_map(|it| SharedShape::convex_hull(it)).collect()
}

/// One piece if the hull is nearly convex. Otherwise a grid of them, which keeps a tunnel or a raised deck.
fn cut(hull: &Hull) -> Vec<SharedShape> {
    const ALONG: f64 = 5.0;
    const ACROSS: f64 = 3.0;
    let shape = &hull.afloat.shape;
    let whole = convex(std::slice::from_ref(&shape.vertices_m));
    if whole.iter().any(|piece| piece.mass_properties(1.0).mass() < 1.1 * shape.solid().0) {
        return whole;
    }
    let least_m = shape.bounds_m(glam::DMat3::IDENTITY)[0];
    let mut pieces_m = vec![Vec::new(); (ALONG * ACROSS) as usize];
    for corners_m in hull.panels() {
        let share = ((corners_m.iter().sum::<DVec3>() / 3.0 - least_m) / hull.size_m()).min(DVec3::splat(0.999));
        pieces_m[((share.x * ALONG).floor() * ACROSS + share.z * ACROSS) as usize].extend(corners_m);
    }
    convex(&pieces_m)
}
