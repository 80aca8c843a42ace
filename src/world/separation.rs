//! Depenetration at spawn: moves bodies out of the ground and out of each other, before a collision can throw them out.
//!
//! Bodies are placed in the order in which they were added. One that overlaps the ground or an earlier body is tried at
//! ever greater offsets, until it is clear.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rapier3d_f64::parry::query::contact;
use rapier3d_f64::prelude::{ColliderHandle, Pose};

use super::World;
use super::body::{Body, Dynamics};
use crate::{Base, BodyId, BodyState};

/// An overlap of this fraction of a body's shortest side is only a touch.
const TOUCH_FRACTION: f64 = 0.03;
/// A body is lifted by up to this fraction of its shortest side before it is tried elsewhere.
const SMALL_LIFT_FRACTION: f64 = 0.3;
/// A body that is moved aside is given this fraction of its bounding radius as clearance.
const CLEARANCE_FRACTION: f64 = 0.15;
/// The steps of the search grow to this fraction of the distance so far, so that a far search is still short.
const SEARCH_GROWTH: f64 = 0.1;
const MAX_SHIFT_M: f64 = 2e4;
const BEARINGS: u32 = 16;
/// A flat deck has no thickness, and the search needs a step.
const MIN_SIDE_M: f64 = 0.01;

/// A body that [`World::separate_bodies`] found inside something, and moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// The body that was moved.
    pub body: BodyId,
    /// The ground, the [seabed](World::SEABED) or the earlier body that it was in.
    pub obstacle: BodyId,
    /// How far it was moved, in the world.
    pub shift_m: DVec3,
}

impl World {
    /// Moves each body that is inside the ground or an earlier body to the nearest clear place, and lists those that it
    /// moved. Call it after placing bodies, since a collision would throw them apart.
    #[doc(alias = "depenetrate")]
    pub fn separate_bodies(&mut self) -> Vec<Separation> {
        // Kinematic bodies stay where they are.
        let (movable, fixed): (Vec<_>, Vec<_>) =
            self.bodies().partition(|id| self.state.bodies[id].dynamics.mass().is_some());
        let place = |id: BodyId| {
            let body = &self.state.bodies[&id];
            PlacedBody { id, centre_m: body.latest(&self.physics).position_m, radius_m: body.bounding_radius_m }
        };
        let mut placed: Vec<_> = fixed.into_iter().map(place).collect();
        let mut separations: Vec<Separation> = Vec::new();
        let mut last_start_m = None;
        for id in movable {
            let body = &self.state.bodies[&id];
            let mut state = body.latest(&self.physics);
            let radius_m = body.bounding_radius_m;
            let search = PlaceSearch { world: self, body, start: state, placed: &placed };
            if let Some(obstacle) = search.obstacle_at(&state, 0.0) {
                // Of many bodies in one place, each need only look as far out as the last one had to.
                let min_distance_m = match separations.last() {
                    Some(last) if last_start_m == Some(state.position_m.xz()) => last.shift_m.xz().length(),
                    _ => 0.0,
                };
                let shift_m = search.clear_shift_m(obstacle, min_distance_m);
                last_start_m = Some(state.position_m.xz());
                state.position_m += shift_m;
                self.state.bodies.entry(id).and_modify(|body| body.teleport(state, &mut self.physics));
                separations.push(Separation { body: id, obstacle, shift_m });
            }
            placed.push(PlacedBody { id, centre_m: state.position_m, radius_m });
        }
        separations
    }
}

struct PlacedBody {
    id: BodyId,
    centre_m: DVec3,
    radius_m: f64,
}

/// The search for a clear place for one body.
struct PlaceSearch<'a> {
    world: &'a World,
    body: &'a Body,
    start: BodyState,
    placed: &'a [PlacedBody],
}

impl PlaceSearch<'_> {
    /// Returns a small lift if that will do, or else a move aside to open water, or else as great a lift as it takes.
    fn clear_shift_m(&self, obstacle: BodyId, min_distance_m: f64) -> DVec3 {
        let small_lift_m = self.clear_lift_m(SMALL_LIFT_FRACTION * self.shortest_side_m());
        // The seabed is as high everywhere else.
        let aside_m = || if obstacle == World::SEABED { None } else { self.clear_shift_aside_m(min_distance_m) };
        small_lift_m.or_else(aside_m).or_else(|| self.clear_lift_m(MAX_SHIFT_M)).unwrap_or_default()
    }

    fn clear_lift_m(&self, max_lift_m: f64) -> Option<DVec3> {
        let step_m = TOUCH_FRACTION * self.shortest_side_m();
        let heights_m = search_distances_m(step_m, step_m).take_while(|&height_m| height_m < max_lift_m);
        heights_m.map(|height_m| DVec3::Y * height_m).find(|&lift_m| self.is_clear(lift_m, 0.0))
    }

    /// Searches rings round the start. The body keeps its height above the waves.
    fn clear_shift_aside_m(&self, min_distance_m: f64) -> Option<DVec3> {
        let water = self.world.water.waves_longer_than(2.0 * self.body.bounding_radius_m);
        let start_m = self.start.position_m.xz();
        let clearance_m = CLEARANCE_FRACTION * self.body.bounding_radius_m;
        // Each body starts at another bearing, so that many of them fill a ring.
        let first_bearing_rad = self.placed.len() as f64;
        for radius_m in search_distances_m(min_distance_m.max(clearance_m), clearance_m) {
            for step in 0..BEARINGS {
                let bearing_rad = first_bearing_rad + TAU * f64::from(step) / f64::from(BEARINGS);
                let aside_m = DVec2::from_angle(bearing_rad) * radius_m;
                let rise_m = water.height_m(start_m + aside_m) - water.height_m(start_m);
                let shift_m = DVec3::new(aside_m.x, rise_m, aside_m.y);
                if self.is_clear(shift_m, clearance_m) {
                    return Some(shift_m);
                }
            }
        }
        None
    }

    fn is_clear(&self, shift_m: DVec3, clearance_m: f64) -> bool {
        let shifted = BodyState { position_m: self.start.position_m + shift_m, ..self.start };
        self.obstacle_at(&shifted, clearance_m).is_none()
    }

    /// Returns what the body would be inside, or within `clearance_m` of, in this state.
    fn obstacle_at(&self, state: &BodyState, clearance_m: f64) -> Option<BodyId> {
        let touch_m = TOUCH_FRACTION * self.shortest_side_m();
        let gap_m = if clearance_m > 0.0 { clearance_m } else { -touch_m };
        let [min_m, max_m] = self.body.deck.bounds_m();
        let middle_m = if self.body.is_ship { state.position_m } else { state.to_world(min_m.midpoint(max_m)) };

        let collision = self.body.properties.collision;
        for (&id, ground) in
            self.world.state.grounds.iter().filter(|(_, ground)| collision.meets(&ground.properties.collision))
        {
            // No place has more clearance from the seabed than another.
            let gap_m = if id == World::SEABED { -touch_m } else { gap_m };
            let is_buried = ground.geometry.as_static_base(id).buries(middle_m);
            if is_buried || self.is_within(state, ground.handle, Pose::IDENTITY, gap_m) {
                return Some(id);
            }
        }
        for other in self.placed {
            let range_m = other.radius_m + self.body.bounding_radius_m + clearance_m;
            if other.centre_m.distance_squared(state.position_m) >= range_m * range_m {
                continue;
            }
            let other_body = &self.world.state.bodies[&other.id];
            if !collision.meets(&other_body.properties.collision) {
                continue;
            }
            let rigid_body = &self.world.physics.bodies[other_body.handle];
            let other_base = Base::ship(other.id, other_body.latest(&self.world.physics), &other_body.deck);
            let is_too_near =
                |&collider: &ColliderHandle| self.is_within(state, collider, *rigid_body.position(), gap_m);
            if other_base.buries(middle_m) || rigid_body.colliders().iter().any(is_too_near) {
                return Some(other.id);
            }
        }
        None
    }

    /// Returns whether the body would be nearer than `gap_m` to a collider whose parent has this pose. A negative gap
    /// is a depth of overlap.
    fn is_within(&self, state: &BodyState, other: ColliderHandle, parent_pose: Pose, gap_m: f64) -> bool {
        let physics = &self.world.physics;
        let other = &physics.colliders[other];
        let other_pose = other.position_wrt_parent().map_or(*other.position(), |offset| parent_pose * *offset);
        let own_colliders =
            physics.bodies[self.body.handle].colliders().iter().map(|&handle| &physics.colliders[handle]);
        own_colliders.filter(|own| own.collision_groups().test(other.collision_groups())).any(|own| {
            let offset = own.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY);
            let pose = Pose::from_parts(state.position_m, state.world_from_body) * offset;
            let nearest = contact(&pose, own.shape(), &other_pose, other.shape(), gap_m.max(0.0));
            matches!(nearest, Ok(Some(contact)) if contact.dist < gap_m)
        })
    }

    fn shortest_side_m(&self) -> f64 {
        let [min_m, max_m] = self.body.deck.bounds_m();
        match &self.body.dynamics {
            Dynamics::Ship(ship) => ship.hull().size_m().min_element(),
            _ => (max_m - min_m).min_element().max(MIN_SIDE_M),
        }
    }
}

fn search_distances_m(first_m: f64, min_step_m: f64) -> impl Iterator<Item = f64> {
    let next = move |distance_m: &f64| Some(distance_m + min_step_m.max(SEARCH_GROWTH * distance_m));
    std::iter::successors(Some(first_m), next).take_while(|&distance_m| distance_m < MAX_SHIFT_M)
}
