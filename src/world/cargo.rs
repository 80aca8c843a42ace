//! Cargo, which is a simple body inside a ship's hull. It meets no sea and no wind there, but only flood water.
//!
//! The search for each body's ship is a sweep along x over the ships, sorted by position.

use glam::DVec3;

use super::World;
use super::body::{Body, Dynamics};
use crate::hull::HullInterior;
use crate::{BodyId, BodyState};

/// A body's foot is this fraction of the way from its middle to its bottom.
const FOOT_FRACTION: f64 = 0.8;

/// The lists of one tick's search.
#[derive(Default)]
pub(super) struct CargoSearch {
    ships_by_x: Vec<ShipPosition>,
    found: Vec<Cargo>,
}

struct ShipPosition {
    id: BodyId,
    position_m: DVec3,
}

struct Cargo {
    id: BodyId,
    ship: BodyId,
    interior: HullInterior,
}

impl World {
    /// Tells each simple body which ship's hull it is inside, if any.
    pub(super) fn find_cargo(&mut self) {
        let mut search = std::mem::take(&mut self.caches.cargo);
        self.search_for_cargo(&mut search);
        for body in self.state.bodies.values_mut() {
            body.interior = None;
        }
        for cargo in &search.found {
            self.state.bodies.entry(cargo.id).and_modify(|body| body.interior = Some(cargo.interior));
        }
        self.caches.cargo = search;
    }

    fn search_for_cargo(&self, CargoSearch { ships_by_x: ships, found }: &mut CargoSearch) {
        ships.clear();
        found.clear();
        let mut largest_radius_m = 0.0_f64;
        for (&id, body) in self.state.bodies.iter().filter(|(_, body)| body.is_ship) {
            ships.push(ShipPosition { id, position_m: self.physics.bodies[body.handle].translation() });
            largest_radius_m = largest_radius_m.max(body.bounding_radius_m);
        }
        if ships.is_empty() || ships.len() == self.state.bodies.len() {
            return;
        }
        ships.sort_unstable_by(|first, second| {
            first.position_m.x.total_cmp(&second.position_m.x).then(first.id.cmp(&second.id))
        });

        for (&id, body) in self.state.bodies.iter().filter(|(_, body)| !body.is_ship) {
            let state = body.latest(&self.physics);
            let range_m = largest_radius_m + body.bounding_radius_m;
            let first = ships.partition_point(|ship| ship.position_m.x < state.position_m.x - range_m);
            let mut nearby_ships = ships[first..]
                .iter()
                .take_while(|ship| ship.position_m.x <= state.position_m.x + range_m)
                .filter(|ship| (ship.position_m.z - state.position_m.z).abs() <= range_m);
            found.extend(nearby_ships.find_map(|ship| {
                let interior = self.interior_around(body, &state, ship.id)?;
                Some(Cargo { id, ship: ship.id, interior })
            }));
        }
    }

    /// Returns what a body finds inside a ship's hull, if it is there. A tall crate in a shallow boat has only its foot
    /// inside, and that counts.
    fn interior_around(&self, body: &Body, state: &BodyState, ship: BodyId) -> Option<HullInterior> {
        let ship_state = self.state(ship)?;
        let enclosure = self.deck(ship)?.enclosure.as_ref()?;

        let [min_m, max_m] = body.deck.bounds_m();
        let middle_in_ship_m = ship_state.to_body(state.to_world(min_m.midpoint(max_m)));
        let ship_up_in_body = state.world_from_body.inverse() * ship_state.world_from_body * DVec3::Y;
        let half_height_m = (0.5 * (max_m - min_m) * ship_up_in_body).length();
        let foot_in_ship_m = middle_in_ship_m - DVec3::Y * FOOT_FRACTION * half_height_m;
        let inside_m = [foot_in_ship_m, middle_in_ship_m].into_iter().find(|&point_m| enclosure.contains(point_m))?;

        let flood_level_m = self.ship(ship).and_then(|ship| ship.flood_level_m(inside_m));
        let flood_height_m = flood_level_m.map(|level_m| ship_state.position_m.y + level_m);
        Some(HullInterior { ship: ship_state, flood_height_m })
    }

    /// Loads each ship with whatever floats in its flood water. Cargo that rests on a deck loads it through rapier.
    pub(super) fn add_floating_cargo_weight(&mut self) {
        let bodies = &mut self.state.bodies;
        for cargo in &self.caches.cargo.found {
            let Some(Body { dynamics: Dynamics::Floater(floater), previous, .. }) = bodies.get(&cargo.id) else {
                continue;
            };
            let weight_n = floater.mass().mass_kg * self.physics.gravity.length();
            let load_n = DVec3::NEG_Y * floater.buoyancy_n.min(weight_n);
            let arm_m = previous.position_m - cargo.interior.ship.position_m;
            bodies.entry(cargo.ship).and_modify(|ship| ship.net_wrench.add_force_at(arm_m, load_n));
        }
    }
}
