//! Advances a world by one tick, or by as many ticks as a frame needs.

use glam::DVec3;

use super::World;
use super::body::Body;
use super::ground::highest_ground_m;
use crate::error::{check_time, require};
use crate::{BodyId, Error, Result, TimeStep, Water};

/// The longest time that one call will simulate, which is a day. A longer one is a date, and would never finish.
const MAX_ADVANCE_S: f64 = 86_400.0;
/// Fewer bodies than this are finished before another thread would have woken.
#[cfg(feature = "parallel")]
const MIN_BODIES_FOR_THREADS: usize = 8;

impl World {
    /// Advances one tick.
    ///
    /// # Errors
    /// If the clock has run out, or a body has left the world.
    pub fn step(&mut self) -> Result<()> {
        self.step_onto(None)
    }

    /// Advances one tick. If it is given a water, it goes on with that one and hands back its own. One that is already
    /// at the right time saves the FFTs.
    pub(crate) fn step_onto(&mut self, next_water: Option<&mut Water>) -> Result<()> {
        self.refuse_nested_step()?;
        let tick_s = self.tick_s();
        for body in self.state.bodies.values_mut() {
            body.host_forces.hold_for_one_tick(tick_s);
        }
        self.clear_reports();
        let outcome = self.tick(next_water);
        self.state.clock.frame_time_s = self.time_s();
        self.events.mark_reported();
        outcome
    }

    /// Ticks until the world has reached or just passed `time_s`. Call it once a frame, at any frame rate.
    ///
    /// [Pushes](Self::push) last for the time since the last call. Afterwards [`events`](Self::events),
    /// [`impacts`](Self::impacts) and each ship's [slams](crate::Ship::slams) are those of all the ticks that it ran, and
    /// are empty if it ran none.
    ///
    /// # Errors
    /// As [`step`](Self::step), or if the time is NaN or more than a day ahead. [`set_time`](Self::set_time) jumps
    /// farther.
    pub fn advance_to(&mut self, time_s: f64) -> Result<()> {
        self.advance_to_with(time_s, |_| Ok(()))
    }

    /// Does as [`advance_to`](Self::advance_to), and runs your own code before each tick. What that does is then the
    /// same at any frame rate.
    ///
    /// A [push](Self::push) from there lasts for that one tick, and [`tick_events`](Self::tick_events) has what happened
    /// in the tick before.
    ///
    /// ```
    /// use deepswell::{BodySettings, Sea, SeaSettings, World, glam::DVec3};
    ///
    /// let mut world = World::new(&Sea::new(&SeaSettings::default())?);
    /// let buoy = world.add(&BodySettings::floating_box(DVec3::ONE, 300.0))?;
    /// world.advance_to_with(2.0, |world| {
    ///     let position_m = world.state(buoy).unwrap().position_m;
    ///     world.push(buoy, position_m, -500.0 * position_m.with_y(0.0))
    /// })?;
    /// # Ok::<(), deepswell::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to), or if `before_tick` fails or tries to advance the world itself.
    #[doc(alias = "fixed update", alias = "tick callback")]
    pub fn advance_to_with(&mut self, time_s: f64, mut before_tick: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.refuse_nested_step()?;
        check_time(time_s)?;
        let ahead_s = time_s - self.time_s();
        if ahead_s > MAX_ADVANCE_S {
            return Err(Error::Invalid(format!(
                "advance_to would simulate {ahead_s:.0} s, and a day is the most; \
                 call set_time to jump the clock there, or count the time from the start of the game"
            )));
        }
        let last_frame_time_s = self.state.clock.frame_time_s;
        let frame_s = (time_s - last_frame_time_s).max(0.0);
        let ticks = self.state.clock.ticks_until(time_s);
        let ticked_s = ticks as f64 * self.tick_s();
        for body in self.state.bodies.values_mut() {
            body.host_forces.end_frame(frame_s, ticked_s, ticked_s - ahead_s);
        }
        if ticks == 0 {
            self.latch_key_presses();
        }

        self.clear_reports();
        let outcome = (0..ticks).try_for_each(|_| {
            self.run_hook(&mut before_tick)?;
            self.tick(None)
        });
        self.state.clock.frame_time_s = last_frame_time_s.max(time_s).min(self.time_s());
        self.events.mark_reported();
        outcome
    }

    fn refuse_nested_step(&self) -> Result<()> {
        require(
            !self.is_in_hook,
            "the world is being advanced already; do not step it from the code that runs each tick",
        )
    }

    fn run_hook(&mut self, hook: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.is_in_hook = true;
        let outcome = hook(self);
        self.is_in_hook = false;
        outcome
    }

    pub(super) fn clear_reports(&mut self) {
        self.events.drop_reported();
        self.impacts.clear();
        for body in self.state.bodies.values_mut() {
            body.clear_slams();
        }
    }

    fn tick(&mut self, next_water: Option<&mut Water>) -> Result<()> {
        let first_event = self.events.events.len();
        self.physics.gravity = DVec3::NEG_Y * self.water.settings().gravity_m_s2;
        self.physics.integration_parameters.dt = self.tick_s();
        self.apply_forces()?;
        self.record_wakes();
        self.physics.step();
        self.state.changed_colliders.clear();
        self.state.clock.tick();
        if let Some(water) = next_water {
            self.swap_water(water);
        }
        self.water.set_time(self.time_s())?;
        self.record_contacts();
        self.report_speed_limits();
        self.step_characters()?;
        self.update_triggers();
        self.events.events[first_event..].clone_into(&mut self.state.latest_tick.events);
        Ok(())
    }

    /// Adds up every force on every body, and hands the sums to rapier.
    fn apply_forces(&mut self) -> Result<()> {
        let tick_s = self.tick_s();
        for body in self.state.bodies.values_mut() {
            body.net_wrench += body.host_forces.take_for_tick();
            body.steer_kinematic(tick_s, &mut self.physics);
        }
        self.add_characters_weight();
        self.find_cargo();
        let outcome = self.add_water_forces();
        self.add_floating_cargo_weight();
        self.add_fender_forces();
        // The lines come last, since their solver must know every other force.
        self.add_line_forces();
        for body in self.state.bodies.values_mut() {
            body.submit_wrench(&mut self.physics);
        }
        outcome
    }

    fn add_water_forces(&mut self) -> Result<()> {
        let substeps = self.physics.integration_parameters.num_solver_iterations as u32;
        let step = TimeStep::new(self.tick_s()).with_substeps(substeps);
        let level_m = self.water.level_m();
        let ground_height_m = |position_m| highest_ground_m(&self.state.grounds, position_m, level_m);
        let add = |(&id, body): (&BodyId, &mut Body)| {
            body.add_water_forces(id, &self.water, &ground_height_m, step, &self.physics.bodies)
        };
        #[cfg(feature = "parallel")]
        if self.state.bodies.len() >= MIN_BODIES_FOR_THREADS && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            return self.state.bodies.par_iter_mut().try_for_each(add);
        }
        self.state.bodies.iter_mut().try_for_each(add)
    }
}
