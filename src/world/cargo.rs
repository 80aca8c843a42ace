//! Simple bodies aboard ships: the triangles that they rest on, and the water that they meet inside a hull.

use glam::DVec3;
use rapier3d_f64::prelude::{SharedShape, TriMeshFlags};

use super::World;
use super::body::{Body, Buoyancy, state_of};
use crate::hull::{Inboard, area_vector};
use crate::{Base, BodyId, BodyState, Deck, Hull, Ray};

/// A ship's deck, with any of its hull's panels that the deck leaves out. Sister ships share one.
pub(super) fn cargo_mesh(deck: &Deck, hull: &Hull) -> Option<SharedShape> {
    let build = || {
        let missing = hull.panels().filter(|&panel| !is_in_deck(panel, deck, hull));
        let corners_m: Vec<DVec3> = deck.triangles_m().iter().copied().chain(missing).flatten().collect();
        let indices = (0..corners_m.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        SharedShape::trimesh_with_flags(corners_m, indices, flags).ok()
    };
    deck.enclosure.as_ref()?.cargo_mesh.get_or_init(build).clone()
}

/// Whether the deck has triangles of its own where this panel is or, if the panel closes an opening, behind it.
fn is_in_deck(panel: [DVec3; 3], deck: &Deck, hull: &Hull) -> bool {
    /// How far a hull may stray from its model, as a share of its least side.
    const STRAY: f64 = 0.05;
    /// A panel that faces farther down than this is bottom, and closes nothing.
    const BOTTOM_NORMAL_Y: f64 = -0.3;
    let outward = area_vector(panel).normalize_or_zero();
    let stray_m = STRAY * hull.size_m().min_element();
    let depth_m = if outward.y < BOTTOM_NORMAL_Y { stray_m } else { hull.size_m().length() };
    let middle_m = panel.into_iter().sum::<DVec3>() / 3.0;
    let inward = Ray::between(middle_m + outward * stray_m, middle_m - outward * depth_m);
    Base::ground(BodyId(0), deck).cast(inward).is_some()
}

impl World {
    /// Notes, for each simple body, the ship whose hull it is inside.
    pub(super) fn find_cargo(&mut self) {
        let mut ships = std::mem::take(&mut self.ships_by_x);
        let mut widest_m = 0.0_f64;
        ships.clear();
        for (&id, body) in self.bodies.iter().filter(|(_, body)| body.is_ship) {
            ships.push((self.physics.bodies[body.handle].translation(), id));
            widest_m = widest_m.max(body.reach_m);
        }
        if ships.len() < self.bodies.len() {
            ships.sort_unstable_by(|(a_m, a), (b_m, b)| a_m.x.total_cmp(&b_m.x).then(a.cmp(b)));
            let mut found = std::mem::take(&mut self.cargo);
            found.clear();
            for (&id, body) in self.bodies.iter().filter(|(_, body)| !body.is_ship) {
                let state = state_of(&self.physics.bodies[body.handle]);
                let within_m = widest_m + body.reach_m;
                let first = ships.partition_point(|(ship_m, _)| ship_m.x < state.position_m.x - within_m);
                let near = ships[first..].iter().take_while(|(ship_m, _)| ship_m.x <= state.position_m.x + within_m);
                let mut near = near.filter(|(ship_m, _)| (ship_m.z - state.position_m.z).abs() <= within_m);
                found.extend(near.find_map(|&(_, ship)| Some((id, ship, self.inboard(ship, body, &state)?))));
            }
            self.bodies.values_mut().for_each(|body| body.inboard = None);
            for &(id, _, inboard) in &found {
                self.bodies.entry(id).and_modify(|body| body.inboard = Some(inboard));
            }
            self.cargo = found;
        }
        self.ships_by_x = ships;
    }

    /// What a body finds inside a ship's hull, if it is there. A tall crate in a shallow boat has only its foot inside.
    fn inboard(&self, ship: BodyId, body: &Body, state: &BodyState) -> Option<Inboard> {
        /// How far its foot is taken to be from its middle toward its bottom.
        const FOOT: f64 = 0.8;
        let (ship_state, enclosure) = (self.state(ship)?, self.deck(ship)?.enclosure.as_ref()?);
        let [least_m, greatest_m] = body.deck.bounds_m();
        let middle_m = ship_state.to_body(state.to_world(least_m.midpoint(greatest_m)));
        let ship_up = state.world_from_body.inverse() * ship_state.world_from_body * DVec3::Y;
        let half_height_m = (0.5 * (greatest_m - least_m) * ship_up).length();
        let foot_m = middle_m - DVec3::Y * FOOT * half_height_m;
        let inside_m = [foot_m, middle_m].into_iter().find(|&point_m| enclosure.contains(point_m))?;
        let level_m = self.ship(ship).and_then(|ship| ship.flood_level_m(inside_m));
        Some(Inboard { ship: ship_state, flood_height_m: level_m.map(|level_m| ship_state.position_m.y + level_m) })
    }

    /// What floats in flood water still weighs on the ship.
    pub(super) fn bear_floating_cargo(&mut self) {
        for (id, ship, inboard) in self.cargo.drain(..) {
            let Some(Body { buoyancy: Buoyancy::Probes(floater), previous, .. }) = self.bodies.get(&id) else {
                continue;
            };
            let weight_n = floater.mass().mass_kg * self.physics.gravity.length();
            let (arm_m, borne_n) = (previous.position_m - inboard.ship.position_m, floater.lift_n.min(weight_n));
            self.bodies.entry(ship).and_modify(|ship| ship.pushes.push(arm_m, DVec3::NEG_Y * borne_n));
        }
    }
}
