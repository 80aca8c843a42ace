//! Fenders: soft balls on a body or a quay, which cushion whatever presses on them.
//!
//! Each is a spring and a damper, solved by backward Euler so that any stiffness is stable. They are solved together, by
//! projected Gauss-Seidel iteration.

use glam::DVec3;
use rapier3d_f64::parry::query::contact;
use rapier3d_f64::prelude::{Ball, Pose};
use serde::{Deserialize, Serialize};

use super::state::Revised;
use super::{Impact, World, unknown_body};
use crate::error::{check, check_position};
use crate::{BodyId, Result};

const MAX_ITERATIONS: usize = 40;
/// The solve ends when an iteration changes no force by more than this fraction of itself.
const TOLERANCE: f64 = 1e-4;

/// A soft ball that hangs on a body or a piece of ground. It pushes other bodies and ground away, with no friction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "bumper", alias = "soft contact")]
pub struct Fender {
    /// The body or the ground that it hangs on.
    pub body: BodyId,
    /// Its centre, along that body's axes from its centre of mass, or in the world for ground.
    pub position_m: DVec3,
    /// Its radius, from 1 cm to 100 m.
    pub radius_m: f64,
    /// The force for each metre that it is squeezed.
    pub stiffness_n_m: f64,
    /// The force for each m/s of squeezing.
    pub damping_kg_s: f64,
}

impl Fender {
    /// Describes a fender that stops a mass from 1 m/s in about half its radius, and bounces it back at under a third of
    /// its speed.
    pub fn new(body: BodyId, position_m: DVec3, radius_m: f64, mass_kg: f64) -> Self {
        const DAMPING_RATIO: f64 = 0.6;
        let frequency_rad_s = 1.0 / radius_m;
        let stiffness_n_m = mass_kg * frequency_rad_s * frequency_rad_s;
        Self {
            body,
            position_m,
            radius_m,
            stiffness_n_m,
            damping_kg_s: 2.0 * DAMPING_RATIO * mass_kg * frequency_rad_s,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_position("a fender's position (m)", &self.position_m.to_array())?;
        check("a fender's radius (m)", self.radius_m, 0.01..=100.0)?;
        check("a fender's stiffness (N/m)", self.stiffness_n_m, 0.0..=1e15)?;
        check("a fender's damping (kg/s)", self.damping_kg_s, 0.0..=1e15)
    }
}

/// The id of a fender in a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FenderId(pub(super) u64);

/// A fender that something is pressing on.
pub(super) struct FenderContact {
    fender: Fender,
    other: BodyId,
    position_m: DVec3,
    /// From the fender toward the other body.
    normal: DVec3,
    depth_m: f64,
    force_n: f64,
}

impl World {
    /// Hangs a fender. It is removed with its body, and what it does is reported as [impacts](Self::impacts).
    ///
    /// # Errors
    /// If a number is out of range, or its body has been removed.
    pub fn add_fender(&mut self, fender: Fender) -> Result<FenderId> {
        fender.check()?;
        self.collision(fender.body).ok_or_else(unknown_body)?;
        let id = FenderId(self.state.next_id());
        self.state.fenders.insert(id, Revised::new(fender));
        Ok(id)
    }

    /// Removes a fender, and returns whether it was there.
    pub fn remove_fender(&mut self, id: FenderId) -> bool {
        self.state.fenders.remove(&id).is_some()
    }

    pub(super) fn add_fender_forces(&mut self) {
        let mut contacts = std::mem::take(&mut self.caches.fender_contacts);
        contacts.clear();
        for fender in self.state.fenders.values() {
            contacts.extend(self.contacts_of(fender.value));
        }
        for _ in 0..MAX_ITERATIONS {
            let mut has_converged = true;
            for contact in &mut contacts {
                let change_n = self.force_change_n(contact).max(-contact.force_n);
                contact.force_n += change_n;
                has_converged &= change_n.abs() <= TOLERANCE * contact.force_n;
                for (id, direction) in contact.sides() {
                    if let Some(body) = self.state.bodies.get_mut(&id) {
                        body.net_wrench
                            .add_force_at(contact.position_m - body.previous.position_m, direction * change_n);
                    }
                }
            }
            if has_converged {
                break;
            }
        }
        self.caches.fender_contacts = contacts;
    }

    fn contacts_of(&self, fender: Fender) -> impl Iterator<Item = FenderContact> {
        let centre_m = self.state(fender.body).unwrap_or_default().to_world(fender.position_m);
        let near_bodies = self.state.bodies.iter().filter(move |(_, body)| {
            body.previous.position_m.distance(centre_m) < body.collider_radius_m + fender.radius_m
        });
        let is_aboard = self.state.bodies.contains_key(&fender.body);
        let others = near_bodies.map(|(id, _)| id).chain(self.state.grounds.keys().filter(move |_| is_aboard));
        others.filter(move |&&other| other != fender.body && self.can_collide(fender.body, other)).filter_map(
            move |&other| {
                let (pose, collider) = self.colliders_of(other).next()?;
                let (ball, ball_pose) = (Ball::new(fender.radius_m), Pose::from_translation(centre_m));
                let touch = contact(&ball_pose, &ball, &pose, collider.shape(), 0.0).ok()??;
                let depth_m = (-touch.dist).min(2.0 * fender.radius_m);
                Some(FenderContact {
                    fender,
                    other,
                    position_m: touch.point2,
                    normal: touch.normal1,
                    depth_m,
                    force_n: 0.0,
                })
            },
        )
    }

    /// Returns what a fender must add to its force, given all the forces on the two bodies so far.
    fn force_change_n(&self, contact: &FenderContact) -> f64 {
        let seconds = self.tick_s();
        // The speed at which the gap would close by the end of the tick, and how much each newton takes from that.
        let (mut closing_m_s, mut inverse_mass_per_kg) = (0.0, 0.0);
        for (id, direction) in contact.sides() {
            let Some(body) = self.state.bodies.get(&id) else { continue };
            closing_m_s -= body.previous.velocity_at(contact.position_m).dot(direction);
            let Some(mass) = body.dynamics.mass() else { continue };
            let to_body = body.previous.world_from_body.inverse();
            let lever_m = to_body * (contact.position_m - body.previous.position_m).cross(direction);
            let turn_per_kg_m = mass.inertia_kg_m2.inverse() * lever_m;
            let acceleration_m_s2 = (body.net_wrench.force_n / mass.mass_kg + self.physics.gravity).dot(direction)
                + turn_per_kg_m.dot(to_body * body.net_wrench.torque_n_m);
            closing_m_s -= acceleration_m_s2 * seconds;
            inverse_mass_per_kg += mass.mass_kg.recip() + turn_per_kg_m.dot(lever_m);
        }
        let Fender { stiffness_n_m, damping_kg_s, .. } = contact.fender;
        let implicit_kg_s = damping_kg_s + stiffness_n_m * seconds;
        let force_n = stiffness_n_m * contact.depth_m + implicit_kg_s * closing_m_s;
        (force_n - contact.force_n) / (1.0 + implicit_kg_s * seconds * inverse_mass_per_kg)
    }
}

impl FenderContact {
    /// Returns each of the two bodies, with the direction in which it is pushed.
    fn sides(&self) -> [(BodyId, DVec3); 2] {
        [(self.fender.body, -self.normal), (self.other, self.normal)]
    }

    pub fn impact(&self, tick_s: f64) -> Option<Impact> {
        let impulse_n_s = self.normal * self.force_n * tick_s;
        (self.force_n > 0.0).then_some(Impact {
            bodies: [self.fender.body, self.other],
            position_m: self.position_m,
            impulse_n_s,
        })
    }
}
