//! Rigid bodies on rapier, afloat on one sea and stepped at a fixed tick.

mod body;
mod contacts;
mod crew;
mod events;
mod joints;
mod lines;
#[cfg(feature = "net")]
mod mirror;
mod settings;
mod ships;
mod stations;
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
use lines::Line;
pub use lines::{Cleat, LineId};
#[cfg(feature = "net")]
pub(crate) use mirror::Solid;
pub use settings::{BodySettings, Shape};
use triggers::Watch;
pub use triggers::{Trigger, TriggerId, Visitor};

use crate::error::{check, check_time};
use crate::{BodyId, BodyState, Deck, Error, Floater, Result, Sea, TimeStep, Water};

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
    /// What a body is joined to, when that is the world.
    post: Option<rapier3d_f64::prelude::RigidBodyHandle>,
    lines: BTreeMap<LineId, Line>,
    ids_given: u64,
    start_s: f64,
    ticks: u64,
    rate_hz: f64,
}

impl World {
    /// An empty world at time zero, ticking at 60 Hz.
    pub fn new(sea: &Sea) -> Self {
        let physics = PhysicsWorld::new();
        Self {
            water: Water::new(sea),
            physics,
            bodies: BTreeMap::new(),
            grounds: BTreeMap::new(),
            crew: BTreeMap::new(),
            stations: BTreeMap::new(),
            triggers: BTreeMap::new(),
            events: Events::default(),
            post: None,
            lines: BTreeMap::new(),
            ids_given: 0,
            start_s: 0.0,
            ticks: 0,
            rate_hz: 60.0,
        }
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
        (self.start_s, self.ticks) = (time_s, 0);
        Ok(())
    }

    /// Puts another sea under the bodies.
    pub fn set_sea(&mut self, sea: &Sea) {
        self.water = Water::at(sea, self.time_s());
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
        let (collider, deck) = settings.shape.solid(settings.size_m);
        let collider = contacts::meeting(collider, contacts::SIMPLE, Group::ALL);
        Ok(self.insert(Buoyancy::Probes(floater.into()), vec![collider], deck, state))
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

    /// Pushes on a body for the next tick, at a point of the world.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    pub fn push(&mut self, id: BodyId, point_m: DVec3, force_n: DVec3) -> Result<()> {
        let body = self.bodies.get_mut(&id).ok_or_else(missing)?;
        let arm_m = point_m - self.physics.bodies[body.handle].translation();
        check("a push's force (N)", force_n.length(), 0.0..=1e15)?;
        check("a push's distance from the body (m)", arm_m.length(), 0.0..=1e4)?;
        body.pushes.push(arm_m, force_n);
        Ok(())
    }

    /// Twists a body for the next tick, about world axes.
    ///
    /// # Errors
    /// If the body has been removed, or a number is not finite.
    pub fn twist(&mut self, id: BodyId, torque_n_m: DVec3) -> Result<()> {
        check("a twist's torque (N·m)", torque_n_m.length(), 0.0..=1e19)?;
        self.bodies.get_mut(&id).ok_or_else(missing)?.pushes.torque_n_m += torque_n_m;
        Ok(())
    }

    /// Advances one tick.
    ///
    /// # Errors
    /// If the clock has run out, or a body has left the world.
    pub fn step(&mut self) -> Result<()> {
        self.physics.gravity = DVec3::NEG_Y * self.water.settings().gravity_m_s2;
        self.physics.integration_parameters.dt = 1.0 / self.rate_hz;
        self.apply_forces()?;
        self.physics.step();
        self.ticks += 1;
        self.water.set_time(self.time_s())?;
        self.note_contacts();
        self.walk_the_crew()?;
        self.watch_triggers();
        self.events.told = self.events.all.len();
        Ok(())
    }

    /// Ticks until the world has reached or just passed `time_s`.
    ///
    /// # Errors
    /// As [`step`](Self::step), or if the time is NaN.
    pub fn advance_to(&mut self, time_s: f64) -> Result<()> {
        check_time(time_s)?;
        while self.time_s() < time_s {
            self.step()?;
        }
        Ok(())
    }

    /// The first part of a tick. It is public only to be timed.
    #[doc(hidden)]
    pub fn apply_forces(&mut self) -> Result<()> {
        let parameters = &self.physics.integration_parameters;
        let step = TimeStep::new(parameters.dt).with_substeps(parameters.num_solver_iterations as u32);
        self.pull_lines(step.seconds);
        self.bear_the_crew();
        let felt = self.feel_the_water(step);
        self.bodies.values_mut().for_each(|body| body.apply_pushes(&mut self.physics));
        felt
    }

    fn feel_the_water(&mut self, step: TimeStep) -> Result<()> {
        let feel = |body: &mut Body| body.feel_the_water(&self.water, step, &self.physics.bodies);
        // A few bodies are done before another thread would have woken.
        #[cfg(feature = "parallel")]
        if self.bodies.len() >= 8 && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            return self.bodies.par_iter_mut().try_for_each(|(_, body)| feel(body));
        }
        self.bodies.values_mut().try_for_each(feel)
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
