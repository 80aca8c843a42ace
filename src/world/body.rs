//! One body: its rigid body in rapier, the model that moves it, and the forces that gather on it in a tick.

use std::sync::Arc;

use glam::DVec3;
use rapier3d_f64::prelude::{
    self as rapier, ColliderBuilder, PhysicsWorld, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodySet,
};

use super::collision::Properties;
use super::design::{BodyDesign, BodyParts};
use super::host_forces::HostForces;
use super::kinematic::KinematicMove;
use crate::hull::{GroundHeight, HullInterior};
use crate::{BodyId, BodyState, Deck, Floater, MassProperties, Result, Ship, TimeStep, Water, Wrench};

/// When one long advance has given a ship this many slams, it keeps only the harder half.
const MAX_SLAMS: usize = 20_000;
/// rapier looks for contacts as far ahead as two bodies will move toward each other in the tick, up to this distance
/// each. It is the top speed for the longest tick, so nothing can pass through a moving body.
const CONTACT_PREDICTION_M: f64 = 40.0;
/// A line that is tied to a kinematic body takes it for a cube of this mass and side.
const KINEMATIC_MASS_KG: f64 = 1e15;
const KINEMATIC_SIDE_M: f64 = 1e3;

/// What moves a body.
#[derive(Clone)]
pub(super) enum Dynamics {
    Floater(Box<Floater>),
    Ship(Box<Ship>),
    Kinematic(Option<KinematicMove>),
}

impl Dynamics {
    pub fn mass(&self) -> Option<MassProperties> {
        match self {
            Self::Floater(floater) => Some(floater.mass()),
            Self::Ship(ship) => Some(ship.hull().mass()),
            Self::Kinematic(_) => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub design: Arc<BodyDesign>,
    pub properties: Properties,
    pub dynamics: Dynamics,
    pub deck: Deck,
    /// Whether the deck has been replaced, and so is not the design's.
    pub has_own_deck: bool,
    /// Whether it has a hull, and so an inside and one way up for its crew. A hulk has, although it floats on probes.
    pub is_ship: bool,
    /// The radius about its centre of mass that holds its deck, and the one that holds its colliders.
    pub bounding_radius_m: f64,
    pub collider_radius_m: f64,

    /// Its state a tick ago.
    pub previous: BodyState,
    pub host_forces: HostForces,

    /// The sum of this tick's forces so far. It is zero between ticks.
    pub net_wrench: Wrench,
    /// How many of its slams are from before this tick.
    pub earlier_slams: usize,
    /// The ship that it is inside on this tick, if any.
    pub interior: Option<HullInterior>,
}

impl Body {
    pub fn new(id: BodyId, parts: BodyParts, state: BodyState, physics: &mut PhysicsWorld) -> Self {
        let BodyParts { design, dynamics, colliders, deck } = parts;
        let mut properties = Properties::default();
        if let BodyDesign::Simple(settings) = &design {
            properties.collision = settings.collision;
        }
        let (builder, mass) = match dynamics.mass() {
            Some(mass) => (RigidBodyBuilder::dynamic(), mass),
            None => (
                RigidBodyBuilder::kinematic_velocity_based(),
                MassProperties::solid_box(DVec3::splat(KINEMATIC_SIDE_M), KINEMATIC_MASS_KG),
            ),
        };
        // rapier would put a body to sleep in a calm, and no wave would wake it.
        let handle = physics.insert_body(builder.can_sleep(false).soft_ccd_prediction(CONTACT_PREDICTION_M));
        let collider_radius_m = colliders.iter().map(collider_radius_m).fold(0.0, f64::max);
        for (index, collider) in colliders.into_iter().enumerate() {
            // The first collider carries all the mass, about the body's origin.
            let mass = match index {
                0 => rapier_mass(mass).transform_by(&collider.position.inverse()),
                _ => rapier::MassProperties::default(),
            };
            let mut collider = collider.mass_properties(mass).user_data(id.0.into()).build();
            properties.collision.apply_to(&mut collider);
            physics.insert_collider(collider, Some(handle));
        }
        let mut body = Self {
            handle,
            is_ship: matches!(design, BodyDesign::Ship(_) | BodyDesign::Hulk(_)),
            design: Arc::new(design),
            properties,
            dynamics,
            bounding_radius_m: bounding_radius_m(&deck),
            collider_radius_m,
            deck,
            has_own_deck: false,
            previous: state,
            host_forces: HostForces::default(),
            net_wrench: Wrench::default(),
            earlier_slams: 0,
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
        self.has_own_deck = true;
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
        self.place(BodyState { world_from_body: state.world_from_body.normalize(), ..state }, physics);
    }

    /// Sets its latest state exactly. The rotation must be of unit length.
    pub fn place(&self, state: BodyState, physics: &mut PhysicsWorld) {
        let rigid_body = &mut physics.bodies[self.handle];
        rigid_body.set_position(Pose::from_parts(state.position_m, state.world_from_body), true);
        rigid_body.set_linvel(state.velocity_m_s, true);
        rigid_body.set_angvel(state.angular_velocity_rad_s, true);
    }

    pub fn teleport(&mut self, state: BodyState, physics: &mut PhysicsWorld) {
        self.move_to(state, physics);
        self.previous = state;
        match &mut self.dynamics {
            Dynamics::Floater(floater) => floater.reset(),
            Dynamics::Ship(ship) => ship.reset(),
            Dynamics::Kinematic(order) => *order = None,
        }
    }

    /// Begins the tick by adding the water's forces. It changes only this body, so bodies can run on separate threads.
    pub fn add_water_forces(
        &mut self,
        id: BodyId,
        water: &Water,
        ground_height_m: GroundHeight,
        step: TimeStep,
        rigid_bodies: &RigidBodySet,
    ) -> Result<()> {
        let state = state_of(&rigid_bodies[self.handle]);
        self.previous = state;
        match &mut self.dynamics {
            Dynamics::Floater(floater) => {
                floater.wake_id = Some(id.0);
                self.net_wrench += floater.tick(water, self.interior, &state, step)?;
            }
            Dynamics::Kinematic(_) => {}
            Dynamics::Ship(ship) => {
                state.check()?;
                let slams = ship.slams_mut();
                if slams.len() > MAX_SLAMS {
                    slams.sort_by(|first, second| second.impulse_n_s.total_cmp(&first.impulse_n_s));
                    slams.truncate(MAX_SLAMS / 2);
                }
                self.earlier_slams = slams.len();
                ship.wake_id = Some(id.0);
                self.net_wrench += ship.tick(water, &state, step, ground_height_m)?;
            }
        }
        Ok(())
    }

    pub fn clear_slams(&mut self) {
        if let Dynamics::Ship(ship) = &mut self.dynamics {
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

fn rapier_mass(MassProperties { mass_kg, inertia_kg_m2 }: MassProperties) -> rapier::MassProperties {
    if inertia_kg_m2 == glam::DMat3::from_diagonal(inertia_kg_m2.diagonal()) {
        rapier::MassProperties::new(DVec3::ZERO, mass_kg, inertia_kg_m2.diagonal())
    } else {
        rapier::MassProperties::with_inertia_matrix(DVec3::ZERO, mass_kg, inertia_kg_m2)
    }
}

fn collider_radius_m(collider: &ColliderBuilder) -> f64 {
    let bounds = collider.shape.compute_aabb(&collider.position);
    bounds.mins.abs().max(bounds.maxs.abs()).length()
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
