//! Rigid bodies that float on one sea, with the characters who walk on them, stepped at a fixed tick.
//!
//! rapier integrates the bodies and resolves their collisions. This module gives it the water's forces, and adds what
//! rapier lacks: characters, cargo inside hulls, elastic lines, triggers and events. [`stepping`] lists a tick's parts.
//!
//! A [`World`] keeps its changing [state](state::WorldState) apart from its reports and its caches.

mod body;
mod cargo;
mod casts;
mod characters;
mod clock;
mod collision;
mod contacts;
mod design;
mod events;
mod fenders;
mod ground;
mod host_forces;
mod joints;
mod kinematic;
mod line_solver;
mod lines;
mod overlap_set;
#[cfg(feature = "netcode")]
mod prediction;
#[cfg(feature = "net")]
mod replication;
mod separation;
mod settings;
mod shape;
mod ship_colliders;
mod ships;
mod snapshot;
mod solid;
mod state;
mod stations;
mod stepping;
mod surroundings;
mod triggers;
mod wakes;

use std::sync::Arc;

use glam::DVec3;
use rapier3d_f64::prelude::PhysicsWorld;

use body::Dynamics;
pub use characters::CharacterId;
pub use collision::CollisionSettings;
pub use contacts::Impact;
use design::BodyDesign;
use events::EventQueue;
pub use events::WorldEvent;
pub use fenders::{Fender, FenderId};
pub use joints::{Joint, JointId};
pub use lines::{Cleat, LineId};
#[cfg(feature = "netcode")]
pub(crate) use prediction::Checkpoint;
#[cfg(feature = "net")]
pub(crate) use replication::BaseGeometry;
pub use separation::Separation;
pub use settings::BodySettings;
pub use shape::Shape;
pub use snapshot::{BodySnapshot, WorldSnapshot};
#[cfg(feature = "netcode")]
pub(crate) use snapshot::{ChangeTracker, LoadedAssets, WorldChanges};
pub use solid::Solid;
use state::{Caches, WorldState};
pub use triggers::{Trigger, TriggerId, Visitor};

use crate::error::check;
use crate::hull::seabed_height_m;
use crate::{BodyId, BodyState, Error, ErrorKind, Floater, Result, Sea, Water};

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
    sea: Arc<Sea>,
    /// The sea at the latest tick. It is a function of the sea's settings and the clock.
    water: Water,
    state: WorldState,
    /// The bodies' poses and velocities, with rapier's contacts and joints.
    physics: PhysicsWorld,
    /// What the last `step` or `advance_to` has to report.
    events: EventQueue,
    impacts: Vec<Impact>,
    caches: Caches,
    /// Whether the host's own code is being run, from within [`advance_to_with`](Self::advance_to_with).
    is_in_hook: bool,
}

impl World {
    /// rapier holds every body to this speed, and the world then reports [`WorldEvent::SpeedLimited`].
    pub const MAX_SPEED_M_S: f64 = 400.0;
    /// rapier turns a body by no more than this in one tick, which is 47 rad/s at 60 Hz. That is reported too.
    pub const MAX_TURN_PER_TICK_RAD: f64 = std::f64::consts::FRAC_PI_4;

    /// Creates an empty world at time zero, which ticks at 60 Hz.
    pub fn new(sea: &Sea) -> Self {
        let mut world = Self::of_parts(Arc::new(sea.clone()), WorldState::default(), PhysicsWorld::new());
        world.replace_seabed();
        world
    }

    fn of_parts(sea: Arc<Sea>, state: WorldState, physics: PhysicsWorld) -> Self {
        Self {
            water: Water::at(&sea, state.clock.time_s()),
            sea,
            state,
            physics,
            events: EventQueue::default(),
            impacts: Vec::new(),
            caches: Caches::default(),
            is_in_hook: false,
        }
    }

    /// Sets the tick rate from now on.
    ///
    /// # Errors
    /// If it is not between 10 and 10,000 Hz.
    pub fn set_rate(&mut self, rate_hz: f64) -> Result<()> {
        clock::Clock::check_rate(rate_hz)?;
        self.state.clock.set_rate(rate_hz);
        Ok(())
    }

    /// Jumps the sea's clock, and leaves the bodies where they are. Wakes that were made after that time are forgotten.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn set_time(&mut self, time_s: f64) -> Result<()> {
        self.water.set_time(time_s)?;
        if time_s < self.time_s() && !self.state.makes_no_wakes {
            self.water.wake_field_mut().forget_after(time_s);
        }
        self.state.clock.jump_to(time_s);
        Ok(())
    }

    /// Puts another sea under the bodies.
    pub fn set_sea(&mut self, sea: &Sea) {
        let has_new_depth = seabed_height_m(sea.settings()) != seabed_height_m(self.water.settings());
        self.sea = Arc::new(sea.clone());
        let before = std::mem::replace(&mut self.water, Water::at(sea, self.state.clock.time_s()));
        self.water.set_wakes(before.wakes());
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

    /// Returns its sea, which is what a renderer needs to draw the same waves.
    pub fn sea(&self) -> &Sea {
        &self.sea
    }

    /// Starts to [bake](Sea::bake_in_background) whatever its coast needs in the next minute. Call it every frame or so.
    pub fn bake_in_background(&self) {
        const LEAD_S: f64 = 60.0;
        self.sea.bake_in_background(self.time_s()..self.time_s() + LEAD_S);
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
        let parts = self.build(BodyDesign::Simple(settings.clone()))?;
        let Dynamics::Floater(floater) = &parts.dynamics else { unreachable!("a simple body has a floater") };
        let state = settings.starting_state(floater, &self.water);
        Ok(self.add_parts(parts, state))
    }

    /// Removes a body or a piece of ground, with its joints, and returns whether it was there. Anyone on it falls from
    /// where they were.
    #[doc(alias = "despawn")]
    pub fn remove(&mut self, id: BodyId) -> bool {
        self.state.station_settings.retain(|station, _| station.body != id);
        self.state.fenders.retain(|_, fender| fender.value.body != id);
        self.state.joints.retain(|_, joint| !joint.value.holds(id));
        self.remove_from_physics(id)
    }

    /// Removes a body or a piece of ground, and leaves whatever refers to it.
    fn remove_from_physics(&mut self, id: BodyId) -> bool {
        self.state.changed_colliders.remove(&id);
        if let Some(body) = self.state.bodies.remove(&id) {
            self.physics.remove_body(body.handle).is_some()
        } else if let Some(ground) = self.state.grounds.remove(&id) {
            self.physics.remove_collider(ground.handle).is_some()
        } else {
            false
        }
    }

    /// Returns every body but the ground, in the order added.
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
        match &self.state.bodies.get(&id)?.dynamics {
            Dynamics::Floater(floater) => Some(floater),
            _ => None,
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

    /// Strikes a body at a point of the world, which changes its velocities at once.
    ///
    /// A ship shares the blow with the water that it carries along, and so is slower a tick later.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    pub fn apply_impulse(&mut self, id: BodyId, point_m: DVec3, impulse_n_s: DVec3) -> Result<()> {
        let body = self.state.body(id)?;
        let mut state = body.latest(&self.physics);
        let arm_m = point_m - state.position_m;
        check("an impulse (N·s)", impulse_n_s.length(), 0.0..=1e15)?;
        check("an impulse's distance from the body (m)", arm_m.length(), 0.0..=1e4)?;
        let Some(mass) = body.dynamics.mass() else { return Ok(()) };
        let moment_in_body_n_m_s = state.world_from_body.inverse() * arm_m.cross(impulse_n_s);
        state.velocity_m_s += impulse_n_s / mass.mass_kg;
        state.angular_velocity_rad_s += state.world_from_body * (mass.inertia_kg_m2.inverse() * moment_in_body_n_m_s);
        state.check()?;
        body.place(state, &mut self.physics);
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
