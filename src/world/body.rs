//! One floating body's place in rapier.

use glam::DVec3;
use rapier3d_f64::prelude::{
    self as rapier, ColliderBuilder, PhysicsWorld, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodySet,
};

use super::host_forces::HostForces;
use crate::hull::{GroundHeight, Inboard};
use crate::{BodyId, BodyState, Deck, Floater, MassProperties, Result, Ship, TimeStep, Water, Wrench};

/// What floats a body.
pub(super) enum Buoyancy {
    Probes(Box<Floater>),
    Panels(Box<Ship>),
}

pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub buoyancy: Buoyancy,
    pub deck: Deck,
    /// Whether it has one way up for its crew.
    pub is_ship: bool,
    /// From its centre of mass to the farthest corner of its deck's box.
    pub reach_m: f64,
    /// As it was a tick ago.
    pub previous: BodyState,
    /// Set only while the lines are being gathered.
    pub is_tied: bool,
    pub host_forces: HostForces,
    /// Every force so far in this tick.
    pub pushes: Wrench,
    /// What it finds inside a ship, if it is in one.
    pub inboard: Option<Inboard>,
}

impl Body {
    pub fn new(
        id: BodyId,
        buoyancy: Buoyancy,
        colliders: Vec<ColliderBuilder>,
        deck: Deck,
        state: BodyState,
        physics: &mut PhysicsWorld,
    ) -> Self {
        let MassProperties { mass_kg, inertia_kg_m2 } = match &buoyancy {
            Buoyancy::Probes(floater) => floater.mass(),
            Buoyancy::Panels(ship) => ship.hull().mass(),
        };
        let mass = rapier::MassProperties::new(DVec3::ZERO, mass_kg, inertia_kg_m2.diagonal());
        // rapier would put a body to sleep in a calm, and no wave would wake it.
        let handle = physics.insert_body(RigidBodyBuilder::dynamic().can_sleep(false));
        for (index, collider) in colliders.into_iter().enumerate() {
            // The first collider carries all the mass, about the body's origin.
            let share = if index == 0 { mass.transform_by(&collider.position.inverse()) } else { Default::default() };
            physics.insert_collider(collider.mass_properties(share).user_data(id.0.into()), Some(handle));
        }
        let mut body = Self {
            handle,
            buoyancy,
            is_ship: false,
            reach_m: reach_m(&deck),
            deck,
            previous: state,
            is_tied: false,
            host_forces: HostForces::default(),
            pushes: Wrench::default(),
            inboard: None,
        };
        body.teleport(state, physics);
        body
    }

    /// Its state `share` of the way through the latest tick.
    pub fn state(&self, share: f64, physics: &PhysicsWorld) -> BodyState {
        let latest = state_of(&physics.bodies[self.handle]);
        if share < 1.0 { self.previous.blend(&latest, share) } else { latest }
    }

    /// It is drawn moving there from where it was.
    pub fn place(&self, state: BodyState, physics: &mut PhysicsWorld) {
        let rigid = &mut physics.bodies[self.handle];
        rigid.set_position(Pose::from_parts(state.position_m, state.world_from_body.normalize()), true);
        rigid.set_linvel(state.velocity_m_s, true);
        rigid.set_angvel(state.angular_velocity_rad_s, true);
    }

    pub fn teleport(&mut self, state: BodyState, physics: &mut PhysicsWorld) {
        self.place(state, physics);
        self.previous = state;
        match &mut self.buoyancy {
            Buoyancy::Probes(floater) => floater.reset(),
            Buoyancy::Panels(ship) => ship.reset(),
        }
    }

    /// Adds the water's force to the pushes. It changes nothing but this body, so bodies can do it side by side.
    pub fn apply_water_forces(
        &mut self,
        water: &Water,
        ground_height_m: GroundHeight,
        step: TimeStep,
        rigid: &RigidBodySet,
    ) -> Result<()> {
        /// A ship keeps at most this many slams from one long advance: the hardest.
        const MOST_SLAMS: usize = 20_000;
        self.previous = state_of(&rigid[self.handle]);
        match &mut self.buoyancy {
            Buoyancy::Probes(floater) => self.pushes += floater.wrench_in(water, self.inboard, &self.previous, step)?,
            Buoyancy::Panels(ship) => {
                self.previous.check()?;
                self.pushes += ship.tick(water, &self.previous, step, ground_height_m)?;
                let slams = ship.slams_mut();
                if slams.len() > MOST_SLAMS {
                    slams.sort_by(|a, b| b.impulse_n_s.total_cmp(&a.impulse_n_s));
                    slams.truncate(MOST_SLAMS / 2);
                }
            }
        }
        Ok(())
    }

    pub fn clear_slams(&mut self) {
        if let Buoyancy::Panels(ship) = &mut self.buoyancy {
            ship.slams_mut().clear();
        }
    }

    pub fn apply_pushes(&mut self, physics: &mut PhysicsWorld) {
        let (rigid, Wrench { force_n, torque_n_m }) =
            (&mut physics.bodies[self.handle], std::mem::take(&mut self.pushes));
        // rapier keeps a force until it is reset.
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(force_n, false);
        rigid.add_torque(torque_n_m, false);
    }
}

pub(super) fn reach_m(deck: &Deck) -> f64 {
    let [least_m, greatest_m] = deck.bounds_m();
    least_m.abs().max(greatest_m.abs()).length()
}

pub(super) fn state_of(rigid: &RigidBody) -> BodyState {
    BodyState::at(rigid.translation()).with_rotation(*rigid.rotation()).with_velocities(rigid.linvel(), rigid.angvel())
}
