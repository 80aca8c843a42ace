//! Rigid bodies that float on one sea, with the characters who walk on them, stepped at a fixed tick.
//!
//! rapier integrates the bodies and resolves their collisions. This module gives it the water's forces, and adds what
//! rapier lacks: characters, cargo inside hulls, elastic lines, triggers and events. [`stepping`] lists a tick's parts.
//!
//! A [`World`] keeps its changing [state](state::WorldState) apart from its reports and its caches.

mod body;
mod cargo;
mod characters;
mod clock;
mod collision_groups;
mod contacts;
mod events;
mod ground;
mod host_forces;
mod joints;
mod line_solver;
mod lines;
mod overlap_set;
#[cfg(feature = "net")]
mod replication;
mod separation;
mod settings;
mod shape;
mod ship_colliders;
mod ships;
mod state;
mod stations;
mod stepping;
mod surroundings;
mod triggers;

use glam::DVec3;
use rapier3d_f64::prelude::{ColliderBuilder, Group, PhysicsWorld};

use body::{Body, BuoyancyModel};
pub use characters::CharacterId;
pub use contacts::Impact;
use events::EventQueue;
pub use events::WorldEvent;
pub use joints::{Joint, JointId};
pub use lines::{Cleat, LineId};
#[cfg(feature = "net")]
pub(crate) use replication::BaseGeometry;
pub use separation::Separation;
pub use settings::BodySettings;
pub use shape::Shape;
use state::{Caches, WorldState};
pub use triggers::{Trigger, TriggerId, Visitor};

use crate::error::check;
use crate::{BodyId, BodyState, Deck, Error, ErrorKind, Floater, Result, Sea, Water};

/// How far ahead rapier looks for a simple body's contacts. A small crate would otherwise pass through a boat's thin
/// floor in one tick.
const CONTACT_PREDICTION_M: f64 = 1.0;

/// A physics world: a sea, the bodies that float on it and collide, and the characters who walk on them.
///
/// ```
/// use deepswell::{BodySettings, Sea, SeaSettings, World, glam::DVec3};
///
/// let mut world = World::new(&Sea::new(&SeaSettings::default())?);
/// let boat = world.add(&BodySettings::floating_box(DVec3::new(6.0, 1.5, 2.4), 6000.0))?;
/// world.advance_to(2.0)?;
/// assert!(world.state(boat).unwrap().position_m.y.abs() < 3.0);
/// # Ok::<(), deepswell::Error>(())
/// ```
pub struct World {
    /// The sea at the latest tick. It is a function of the sea's settings and the clock.
    water: Water,
    state: WorldState,
    /// The bodies' poses and velocities, with rapier's contacts and joints.
    physics: PhysicsWorld,
    /// What the last `step` or `advance_to` has to report.
    events: EventQueue,
    impacts: Vec<Impact>,
    caches: Caches,
}

impl World {
    /// Creates an empty world at time zero, which ticks at 60 Hz.
    pub fn new(sea: &Sea) -> Self {
        let mut world = Self {
            water: Water::new(sea),
            state: WorldState::default(),
            physics: PhysicsWorld::new(),
            events: EventQueue::default(),
            impacts: Vec::new(),
            caches: Caches::default(),
        };
        world.replace_seabed();
        world
    }

    /// Sets the tick rate from now on.
    ///
    /// # Errors
    /// If it is not between 10 and 10,000 Hz.
    pub fn set_rate(&mut self, rate_hz: f64) -> Result<()> {
        check("the tick rate (Hz)", rate_hz, 10.0..=10_000.0)?;
        self.state.clock.set_rate(rate_hz);
        Ok(())
    }

    /// Jumps the sea's clock, and leaves the bodies where they are.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn set_time(&mut self, time_s: f64) -> Result<()> {
        self.water.set_time(time_s)?;
        self.state.clock.jump_to(time_s);
        Ok(())
    }

    /// Puts another sea under the bodies.
    pub fn set_sea(&mut self, sea: &Sea) {
        let has_new_depth = sea.settings().depth != self.water.settings().depth;
        self.water = Water::at(sea, self.time_s());
        if has_new_depth {
            self.replace_seabed();
        }
    }

    /// Returns the time (s) of the latest tick.
    pub fn time_s(&self) -> f64 {
        self.state.clock.time_s()
    }

    /// Returns the length (s) of a tick.
    #[doc(alias = "fixed timestep", alias = "dt")]
    pub fn tick_s(&self) -> f64 {
        self.state.clock.tick_s()
    }

    /// Returns the water at the latest tick.
    pub fn water(&self) -> &Water {
        &self.water
    }

    /// Adds a simple body, which floats on probes.
    ///
    /// # Errors
    /// If a setting is out of range.
    #[doc(alias = "spawn")]
    pub fn add(&mut self, settings: &BodySettings) -> Result<BodyId> {
        let floater = settings.floater()?;
        let state = settings.starting_state(&floater, &self.water);
        let (collider, deck) = settings.shape.collider_and_deck(settings.size_m, -settings.centre_of_mass_m);
        let collider = collision_groups::assign(collider, collision_groups::SIMPLE_BODY, Group::ALL);
        let (id, body) = self.insert_body(BuoyancyModel::Floater(floater.into()), vec![collider], deck, state);
        let handle = body.handle;
        self.physics.bodies[handle].set_soft_ccd_prediction(CONTACT_PREDICTION_M);
        Ok(id)
    }

    fn insert_body(
        &mut self,
        buoyancy: BuoyancyModel,
        colliders: Vec<ColliderBuilder>,
        deck: Deck,
        state: BodyState,
    ) -> (BodyId, &mut Body) {
        let id = BodyId(self.state.next_id());
        let body = Body::new(id, buoyancy, colliders, deck, state, &mut self.physics);
        (id, self.state.bodies.entry(id).or_insert(body))
    }

    /// Removes a body or a piece of ground, with its joints, and returns whether it was there. Anyone on it falls from
    /// where they were.
    #[doc(alias = "despawn")]
    pub fn remove(&mut self, id: BodyId) -> bool {
        self.state.station_settings.retain(|station, _| station.body != id);
        if let Some(body) = self.state.bodies.remove(&id) {
            self.physics.remove_body(body.handle).is_some()
        } else if let Some(ground) = self.state.grounds.remove(&id) {
            self.physics.remove_collider(ground.handle).is_some()
        } else {
            false
        }
    }

    /// Returns every floating body, in the order added.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.state.bodies.keys().copied()
    }

    /// Returns a body's pose and velocity at the latest tick, or `None` if it has been removed.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        self.state.bodies.get(&id).map(|body| body.latest(&self.physics))
    }

    /// Returns a body's state, interpolated to a time within the latest tick. Draw this, and the sea at the same time.
    #[doc(alias = "interpolate")]
    pub fn state_at(&self, id: BodyId, time_s: f64) -> Option<BodyState> {
        let body = self.state.bodies.get(&id)?;
        Some(body.interpolated(self.state.clock.fraction_at(time_s), &self.physics))
    }

    /// Returns a body's floater, which has its mass and its probes' last readings, if it floats on probes.
    pub fn floater(&self, id: BodyId) -> Option<&Floater> {
        match &self.state.bodies.get(&id)?.buoyancy {
            BuoyancyModel::Floater(floater) => Some(floater),
            BuoyancyModel::Ship(_) => None,
        }
    }

    /// Teleports a body, and anyone on it.
    ///
    /// # Errors
    /// If the body has been removed, or the state is out of range.
    #[doc(alias = "teleport")]
    pub fn set_state(&mut self, id: BodyId, state: BodyState) -> Result<()> {
        state.check()?;
        self.state.body_mut(id)?.teleport(state, &mut self.physics);
        Ok(())
    }

    /// Applies a force to a body at a point of the world.
    ///
    /// The force lasts for one [`step`](Self::step), or for the whole frame that [`advance_to`](Self::advance_to) ends.
    /// Push again each time for a steady force.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    #[doc(alias = "add_force", alias = "apply_force")]
    pub fn push(&mut self, id: BodyId, point_m: DVec3, force_n: DVec3) -> Result<()> {
        let body = self.state.body_mut(id)?;
        let arm_m = point_m - self.physics.bodies[body.handle].translation();
        check("a push's force (N)", force_n.length(), 0.0..=1e15)?;
        check("a push's distance from the body (m)", arm_m.length(), 0.0..=1e4)?;
        body.host_forces.this_frame.add_force_at(arm_m, force_n);
        Ok(())
    }

    /// Applies a torque to a body about world axes, for as long as a [`push`](Self::push) lasts.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    #[doc(alias = "add_torque", alias = "apply_torque")]
    pub fn twist(&mut self, id: BodyId, torque_n_m: DVec3) -> Result<()> {
        check("a twist's torque (N·m)", torque_n_m.length(), 0.0..=1e19)?;
        self.state.body_mut(id)?.host_forces.this_frame.torque_n_m += torque_n_m;
        Ok(())
    }
}

fn unknown_body() -> Error {
    Error::new(ErrorKind::UnknownId, "that body is not in this world; it may have been removed")
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let body_count = self.state.bodies.len();
        f.debug_struct("World").field("water", &self.water).field("bodies", &body_count).finish_non_exhaustive()
    }
}
