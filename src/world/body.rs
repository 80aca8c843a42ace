//! One floating body: its rigid body in rapier, the model that floats it, and the forces that gather on it in a tick.

use glam::DVec3;
use rapier3d_f64::prelude::{
    self as rapier, ColliderBuilder, PhysicsWorld, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodySet,
};

use super::host_forces::HostForces;
use crate::hull::{GroundHeight, HullInterior};
use crate::{BodyId, BodyState, Deck, Floater, MassProperties, Result, Ship, TimeStep, Water, Wrench};

/// When one long advance has given a ship this many slams, it keeps only the harder half.
const MAX_SLAMS: usize = 20_000;

#[derive(Clone)]
pub(super) enum BuoyancyModel {
    Floater(Box<Floater>),
    Ship(Box<Ship>),
}

#[derive(Clone)]
pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub buoyancy: BuoyancyModel,
    pub deck: Deck,
    /// Whether it has a hull, and so an inside and one way up for its crew. A hulk has, although it floats on probes.
    pub is_ship: bool,
    /// The radius about its centre of mass that holds its deck.
    pub bounding_radius_m: f64,

    /// Its state a tick ago.
    pub previous: BodyState,
    pub host_forces: HostForces,

    /// The sum of this tick's forces so far. It is zero between ticks.
    pub net_wrench: Wrench,
    /// The ship that it is inside on this tick, if any.
    pub interior: Option<HullInterior>,
}

impl Body {
    pub fn new(
        id: BodyId,
        buoyancy: BuoyancyModel,
        colliders: Vec<ColliderBuilder>,
        deck: Deck,
        state: BodyState,
        physics: &mut PhysicsWorld,
    ) -> Self {
        let MassProperties { mass_kg, inertia_kg_m2 } = match &buoyancy {
            BuoyancyModel::Floater(floater) => floater.mass(),
            BuoyancyModel::Ship(ship) => ship.hull().mass(),
        };
        let whole_mass = rapier::MassProperties::new(DVec3::ZERO, mass_kg, inertia_kg_m2.diagonal());
        // rapier would put a body to sleep in a calm, and no wave would wake it.
        let handle = physics.insert_body(RigidBodyBuilder::dynamic().can_sleep(false));
        for (index, collider) in colliders.into_iter().enumerate() {
            // The first collider carries all the mass, about the body's origin.
            let mass = match index {
                0 => whole_mass.transform_by(&collider.position.inverse()),
                _ => rapier::MassProperties::default(),
            };
            physics.insert_collider(collider.mass_properties(mass).user_data(id.0.into()), Some(handle));
        }
        let mut body = Self {
            handle,
            buoyancy,
            is_ship: false,
            bounding_radius_m: bounding_radius_m(&deck),
            deck,
            previous: state,
            host_forces: HostForces::default(),
            net_wrench: Wrench::default(),
            interior: None,
        };
        body.teleport(state, physics);
        body
    }

    pub fn set_deck(&mut self, mut deck: Deck) {
        // The hull still keeps the sea out, whatever deck is laid in it.
        if self.deck.enclosure.is_some() {
            deck.enclosure = self.deck.enclosure.clone();
        }
        self.bounding_radius_m = bounding_radius_m(&deck);
        self.deck = deck;
    }

    /// Returns its state at the latest tick.
    pub fn latest(&self, physics: &PhysicsWorld) -> BodyState {
        state_of(&physics.bodies[self.handle])
    }

    /// Returns its state at a fraction of the way through the latest tick.
    pub fn interpolated(&self, fraction: f64, physics: &PhysicsWorld) -> BodyState {
        let latest = self.latest(physics);
        if fraction < 1.0 { self.previous.blend(&latest, fraction) } else { latest }
    }

    /// Sets its latest state and keeps the previous one, so that it is drawn moving there.
    pub fn move_to(&self, state: BodyState, physics: &mut PhysicsWorld) {
        let rigid_body = &mut physics.bodies[self.handle];
        rigid_body.set_position(Pose::from_parts(state.position_m, state.world_from_body.normalize()), true);
        rigid_body.set_linvel(state.velocity_m_s, true);
        rigid_body.set_angvel(state.angular_velocity_rad_s, true);
    }

    pub fn teleport(&mut self, state: BodyState, physics: &mut PhysicsWorld) {
        self.move_to(state, physics);
        self.previous = state;
        match &mut self.buoyancy {
            BuoyancyModel::Floater(floater) => floater.reset(),
            BuoyancyModel::Ship(ship) => ship.reset(),
        }
    }

    /// Begins the tick by adding the water's forces. It changes only this body, so bodies can run on separate threads.
    pub fn add_water_forces(
        &mut self,
        water: &Water,
        ground_height_m: GroundHeight,
        step: TimeStep,
        rigid_bodies: &RigidBodySet,
    ) -> Result<()> {
        let state = state_of(&rigid_bodies[self.handle]);
        self.previous = state;
        match &mut self.buoyancy {
            BuoyancyModel::Floater(floater) => self.net_wrench += floater.tick(water, self.interior, &state, step)?,
            BuoyancyModel::Ship(ship) => {
                state.check()?;
                self.net_wrench += ship.tick(water, &state, step, ground_height_m)?;
                let slams = ship.slams_mut();
                if slams.len() > MAX_SLAMS {
                    slams.sort_by(|first, second| second.impulse_n_s.total_cmp(&first.impulse_n_s));
                    slams.truncate(MAX_SLAMS / 2);
                }
            }
        }
        Ok(())
    }

    pub fn clear_slams(&mut self) {
        if let BuoyancyModel::Ship(ship) = &mut self.buoyancy {
            ship.slams_mut().clear();
        }
    }

    /// Hands the tick's net wrench to rapier, in place of the last tick's.
    pub fn submit_wrench(&mut self, physics: &mut PhysicsWorld) {
        let wrench = std::mem::take(&mut self.net_wrench);
        let rigid_body = &mut physics.bodies[self.handle];
        rigid_body.reset_forces(false);
        rigid_body.reset_torques(false);
        rigid_body.add_force(wrench.force_n, false);
        rigid_body.add_torque(wrench.torque_n_m, false);
    }
}

fn bounding_radius_m(deck: &Deck) -> f64 {
    let [min_m, max_m] = deck.bounds_m();
    min_m.abs().max(max_m.abs()).length()
}

fn state_of(rigid_body: &RigidBody) -> BodyState {
    BodyState::at(rigid_body.translation())
        .with_rotation(*rigid_body.rotation())
        .with_velocities(rigid_body.linvel(), rigid_body.angvel())
}
