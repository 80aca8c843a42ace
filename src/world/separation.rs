//! Moves bodies out of the ground and out of each other, before a collision can throw them out.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rapier3d_f64::parry::query::contact;
use rapier3d_f64::prelude::{ColliderHandle, Pose};

use super::World;
use super::body::{Body, state_of};
use crate::{Base, BodyId, BodyState};

/// An overlap of this share of a body's least side is only a touch.
const TOUCH: f64 = 0.03;
/// A body that is moved aside is given this share of its reach as room.
const ROOM: f64 = 0.15;
const FARTHEST_M: f64 = 2e4;
const BEARINGS: u32 = 16;

/// A body that [`World::separate_bodies`] found inside something.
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

/// A body that has been given its place.
struct Placed {
    id: BodyId,
    centre_m: DVec3,
    reach_m: f64,
}

impl World {
    /// Moves each body that is inside the ground or an earlier body to the nearest clear place, and lists those that it
    /// moved. Call it after placing bodies, since a collision would throw them apart.
    pub fn separate_bodies(&mut self) -> Vec<Separation> {
        let (mut placed, mut separations) = (Vec::new(), Vec::<Separation>::new());
        let mut last_start_m = None;
        for id in self.bodies().collect::<Vec<_>>() {
            let body = &self.bodies[&id];
            let (mut state, reach_m) = (state_of(&self.physics.bodies[body.handle]), body.reach_m);
            if let Some(obstacle) = self.obstacle(body, &state, 0.0, &placed) {
                // Of many bodies in one place, each need only look as far out as the last one had to.
                let last = separations.last().filter(|_| last_start_m == Some(state.position_m.xz()));
                let nearest_m = last.map_or(0.0, |last| last.shift_m.xz().length());
                let shift_m = self.way_out(body, &state, obstacle, nearest_m, &placed);
                last_start_m = Some(state.position_m.xz());
                state.position_m += shift_m;
                self.bodies.entry(id).and_modify(|body| body.teleport(state, &mut self.physics));
                separations.push(Separation { body: id, obstacle, shift_m });
            }
            placed.push(Placed { id, centre_m: state.position_m, reach_m });
        }
        separations
    }

    /// A little way up if that will do, or else aside to open water, or else as far up as it takes.
    fn way_out(&self, body: &Body, state: &BodyState, obstacle: BodyId, nearest_m: f64, placed: &[Placed]) -> DVec3 {
        let is_clear = |shift_m: DVec3, room_m: f64| {
            let shifted = BodyState { position_m: state.position_m + shift_m, ..*state };
            self.obstacle(body, &shifted, room_m, placed).is_none()
        };
        let side_m = least_side_m(body);
        let lifts_m = distances_m(TOUCH * side_m, TOUCH * side_m);
        let mut lifts_m = lifts_m.map(|lift_m| DVec3::Y * lift_m);
        let mut small_lifts_m = lifts_m.clone().take_while(|lift_m| lift_m.y < 0.3 * side_m);

        let surface_m = |position_m| self.water.waves_longer_than(2.0 * body.reach_m).height_m(position_m);
        let around = |radius_m: f64| {
            // Each body tries other bearings, so that many of them fill a ring.
            let first_rad = placed.len() as f64;
            (0..BEARINGS)
                .map(move |step| DVec2::from_angle(first_rad + TAU * f64::from(step) / f64::from(BEARINGS)) * radius_m)
        };
        let afloat = |shift_m: DVec2| {
            let rise_m = surface_m(state.position_m.xz() + shift_m) - surface_m(state.position_m.xz());
            DVec3::new(shift_m.x, rise_m, shift_m.y)
        };
        let step_m = ROOM * body.reach_m;
        let radii_m = distances_m(nearest_m.max(step_m), step_m).take_while(|_| obstacle != Self::SEABED);
        let mut shifts_m = radii_m.flat_map(around).map(afloat);

        let small_lift_m = small_lifts_m.find(|&lift_m| is_clear(lift_m, 0.0));
        small_lift_m
            .or_else(|| shifts_m.find(|&shift_m| is_clear(shift_m, step_m)))
            .or_else(|| lifts_m.find(|&lift_m| is_clear(lift_m, 0.0)))
            .unwrap_or_default()
    }

    /// What a body in this state would be inside, or within `room_m` of.
    fn obstacle(&self, body: &Body, state: &BodyState, room_m: f64, placed: &[Placed]) -> Option<BodyId> {
        let touch_m = TOUCH * least_side_m(body);
        let gap_m = if room_m > 0.0 { room_m } else { -touch_m };
        let [least_m, greatest_m] = body.deck.bounds_m();
        let middle_m = if body.is_ship { state.position_m } else { state.to_world(least_m.midpoint(greatest_m)) };

        for (&id, ground) in &self.grounds {
            // There is no more room to be had from the seabed anywhere else.
            let gap_m = if id == Self::SEABED { -touch_m } else { gap_m };
            if ground.footing.base(id).buries(middle_m)
                || self.is_within(body, state, ground.handle, Pose::IDENTITY, gap_m)
            {
                return Some(id);
            }
        }
        let is_near = |other: &&Placed| {
            other.centre_m.distance_squared(state.position_m) < (other.reach_m + body.reach_m + room_m).powi(2)
        };
        let overlaps = |other: &&Placed| {
            let other_body = &self.bodies[&other.id];
            let rigid = &self.physics.bodies[other_body.handle];
            let other_state = state_of(rigid);
            let mut colliders = rigid.colliders().iter();
            Base::ship(other.id, other_state, &other_body.deck).buries(middle_m)
                || colliders.any(|&collider| self.is_within(body, state, collider, *rigid.position(), gap_m))
        };
        placed.iter().filter(is_near).find(overlaps).map(|other| other.id)
    }

    /// Whether a body would be nearer than `gap_m` to a collider, whose parent has this pose. A negative gap is a depth.
    fn is_within(&self, body: &Body, state: &BodyState, other: ColliderHandle, parent: Pose, gap_m: f64) -> bool {
        let other = &self.physics.colliders[other];
        let other_pose = other.position_wrt_parent().map_or(*other.position(), |offset| parent * *offset);
        let own = self.physics.bodies[body.handle].colliders().iter().map(|&handle| &self.physics.colliders[handle]);
        own.filter(|own| own.collision_groups().test(other.collision_groups())).any(|own| {
            let offset = own.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY);
            let pose = Pose::from_parts(state.position_m, state.world_from_body) * offset;
            let found = contact(&pose, own.shape(), &other_pose, other.shape(), gap_m.max(0.0));
            found.ok().flatten().is_some_and(|found| found.dist < gap_m)
        })
    }
}

fn least_side_m(body: &Body) -> f64 {
    let [least_m, greatest_m] = body.deck.bounds_m();
    match &body.buoyancy {
        super::body::Buoyancy::Panels(ship) => ship.hull().size_m().min_element(),
        super::body::Buoyancy::Probes(_) => (greatest_m - least_m).min_element().max(0.01),
    }
}

/// From `first_m`, in steps of `step_m` or of a tenth of the distance so far, whichever is more.
fn distances_m(first_m: f64, step_m: f64) -> impl Iterator<Item = f64> + Clone {
    let next = move |distance_m: &f64| Some(distance_m + step_m.max(0.1 * distance_m));
    std::iter::successors(Some(first_m), next).take_while(|&distance_m| distance_m < FARTHEST_M)
}
