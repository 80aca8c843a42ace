//! Rigid bodies on rapier, afloat on one sea and stepped at a fixed tick.

mod body;
mod cargo;
mod contacts;
mod crew;
mod events;
mod host_forces;
mod joints;
mod line_solver;
mod lines;
#[cfg(feature = "net")]
mod mirror;
mod separation;
mod settings;
mod ships;
mod stations;
mod stepping;
mod surroundings;
mod triggers;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use rapier3d_f64::prelude::{ColliderBuilder, Group, PhysicsWorld};

use body::{Body, Buoyancy, state_of};
use contacts::Ground;
pub use contacts::Impact;
pub use crew::CharacterId;
use crew::Member;
use events::Events;
pub use events::WorldEvent;
pub use joints::{Joint, JointId};
use line_solver::LineSolver;
use lines::Line;
pub use lines::{Cleat, LineId};
#[cfg(feature = "net")]
pub(crate) use mirror::Solid;
pub use separation::Separation;
pub use settings::{BodySettings, Shape};
use triggers::Watch;
pub use triggers::{Trigger, TriggerId, Visitor};

use crate::error::check;
use crate::hull::Inboard;
use crate::{BodyId, BodyState, Deck, Error, Floater, Result, Sea, Water};

/// A sea, the bodies that float on it and collide with each other, and the characters who walk on them.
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
    water: Water,
    physics: PhysicsWorld,
    bodies: BTreeMap<BodyId, Body>,
    grounds: BTreeMap<BodyId, Ground>,
    crew: BTreeMap<CharacterId, Member>,
    /// The settings of stations that are not a ship's controls, once they have been moved.
    stations: BTreeMap<(BodyId, u8), DVec2>,
    triggers: BTreeMap<TriggerId, Watch>,
    events: Events,
    /// Those of the last `step` or `advance_to`.
    impacts: Vec<Impact>,
    /// What a body is joined to, when that is the world.
    post: Option<rapier3d_f64::prelude::RigidBodyHandle>,
    lines: BTreeMap<LineId, Line>,
    line_solver: LineSolver,
    /// For this tick: each simple body that is inside a hull, with that ship; and where the ships are, along x.
    cargo: Vec<(BodyId, BodyId, Inboard)>,
    ships_by_x: Vec<(DVec3, BodyId)>,
    ids_given: u64,
    /// The time that the host has advanced to, which is within the latest tick.
    frame_s: f64,
    start_s: f64,
    ticks: u64,
    rate_hz: f64,
}

impl World {
    /// An empty world at time zero, ticking at 60 Hz.
    pub fn new(sea: &Sea) -> Self {
        let mut world = Self {
            water: Water::new(sea),
            physics: PhysicsWorld::new(),
            bodies: BTreeMap::new(),
            grounds: BTreeMap::new(),
            crew: BTreeMap::new(),
            stations: BTreeMap::new(),
            triggers: BTreeMap::new(),
            events: Events::default(),
            impacts: Vec::new(),
            post: None,
            lines: BTreeMap::new(),
            line_solver: LineSolver::default(),
            cargo: Vec::new(),
            ships_by_x: Vec::new(),
            ids_given: 0,
            frame_s: 0.0,
            start_s: 0.0,
            ticks: 0,
            rate_hz: 60.0,
        };
        world.lay_seabed();
        world
    }

    /// Sets the tick rate from now on.
    ///
    /// # Errors
    /// If it is not between 10 and 10,000 Hz.
    pub fn set_rate(&mut self, rate_hz: f64) -> Result<()> {
        check("the tick rate (Hz)", rate_hz, 10.0..=10_000.0)?;
        (self.start_s, self.ticks, self.rate_hz) = (self.time_s(), 0, rate_hz);
        Ok(())
    }

    /// Jumps the sea's clock, and leaves the bodies where they are.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn set_time(&mut self, time_s: f64) -> Result<()> {
        self.water.set_time(time_s)?;
        (self.start_s, self.ticks, self.frame_s) = (time_s, 0, time_s);
        Ok(())
    }

    /// Puts another sea under the bodies.
    pub fn set_sea(&mut self, sea: &Sea) {
        let has_new_depth = sea.settings().depth != self.water.settings().depth;
        self.water = Water::at(sea, self.time_s());
        if has_new_depth {
            self.lay_seabed();
        }
    }

    /// The time (s) of the latest tick.
    pub fn time_s(&self) -> f64 {
        self.start_s + self.ticks as f64 / self.rate_hz
    }

    /// The length (s) of a tick.
    pub fn tick_s(&self) -> f64 {
        1.0 / self.rate_hz
    }

    /// The water at the latest tick.
    pub fn water(&self) -> &Water {
        &self.water
    }

    /// Adds a simple body, which floats on probes.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn add(&mut self, settings: &BodySettings) -> Result<BodyId> {
        let floater = settings.floater()?;
        let state = settings.starting_state(&floater, &self.water);
        let (collider, deck) = settings.shape.solid(settings.size_m, -settings.centre_of_mass_m);
        let collider = contacts::meeting(collider, contacts::SIMPLE, Group::ALL);
        let id = self.insert(Buoyancy::Probes(floater.into()), vec![collider], deck, state);
        // A small crate would otherwise pass through a boat's thin floor in one tick.
        const LOOK_AHEAD_M: f64 = 1.0;
        self.physics.bodies[self.bodies[&id].handle].set_soft_ccd_prediction(LOOK_AHEAD_M);
        Ok(id)
    }

    fn insert(&mut self, buoyancy: Buoyancy, colliders: Vec<ColliderBuilder>, deck: Deck, state: BodyState) -> BodyId {
        let id = self.new_id();
        self.bodies.insert(id, Body::new(id, buoyancy, colliders, deck, state, &mut self.physics));
        id
    }

    fn new_id(&mut self) -> BodyId {
        self.ids_given += 1;
        BodyId(self.ids_given)
    }

    /// Removes a body with its joints, and says whether it was there. Anyone on it falls from where they were.
    pub fn remove(&mut self, id: BodyId) -> bool {
        self.stations.retain(|station, _| station.0 != id);
        self.bodies.remove(&id).and_then(|body| self.physics.remove_body(body.handle)).is_some()
            || self.grounds.remove(&id).and_then(|ground| self.physics.remove_collider(ground.handle)).is_some()
    }

    /// Every floating body, in the order added.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.bodies.keys().copied()
    }

    /// A body at the latest tick, or `None` if it has been removed.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        self.bodies.get(&id).map(|body| state_of(&self.physics.bodies[body.handle]))
    }

    /// A body at a time within the latest tick. Draw this, and the sea at the same time.
    pub fn state_at(&self, id: BodyId, time_s: f64) -> Option<BodyState> {
        Some(self.bodies.get(&id)?.state(self.share_at(time_s), &self.physics))
    }

    /// How far through the latest tick a time is. NaN is its end.
    fn share_at(&self, time_s: f64) -> f64 {
        if time_s.is_nan() { 1.0 } else { (1.0 - (self.time_s() - time_s) * self.rate_hz).clamp(0.0, 1.0) }
    }

    /// A body's mass and probes, and what they last found, if it floats on probes.
    pub fn floater(&self, id: BodyId) -> Option<&Floater> {
        if let Buoyancy::Probes(floater) = &self.bodies.get(&id)?.buoyancy { Some(floater) } else { None }
    }

    /// Teleports a body, and anyone on it.
    ///
    /// # Errors
    /// If the body has been removed, or the state is out of range.
    pub fn set_state(&mut self, id: BodyId, state: BodyState) -> Result<()> {
        state.check()?;
        self.bodies.get_mut(&id).ok_or_else(missing)?.teleport(state, &mut self.physics);
        Ok(())
    }

    /// Pushes on a body at a point of the world, until the world next moves on: for one [`step`](Self::step), or for the
    /// whole frame that [`advance_to`](Self::advance_to) ends. Push again each time for a steady force.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    pub fn push(&mut self, id: BodyId, point_m: DVec3, force_n: DVec3) -> Result<()> {
        let body = self.bodies.get_mut(&id).ok_or_else(missing)?;
        let arm_m = point_m - self.physics.bodies[body.handle].translation();
        check("a push's force (N)", force_n.length(), 0.0..=1e15)?;
        check("a push's distance from the body (m)", arm_m.length(), 0.0..=1e4)?;
        body.host_forces.this_frame.push(arm_m, force_n);
        Ok(())
    }

    /// Twists a body about world axes, for as long as a [`push`](Self::push) lasts.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    pub fn twist(&mut self, id: BodyId, torque_n_m: DVec3) -> Result<()> {
        check("a twist's torque (N·m)", torque_n_m.length(), 0.0..=1e19)?;
        self.bodies.get_mut(&id).ok_or_else(missing)?.host_forces.this_frame.torque_n_m += torque_n_m;
        Ok(())
    }
}

fn missing() -> Error {
    Error::Invalid("that body is not in this world; it may have been removed".to_owned())
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("water", &self.water).field("bodies", &self.bodies.len()).finish_non_exhaustive()
    }
}
