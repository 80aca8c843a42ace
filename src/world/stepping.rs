//! Moves a world on by one tick, or by as many as a frame needs.

use glam::DVec3;

use super::World;
use super::body::Body;
use super::contacts::highest_ground_m;
use crate::error::{check_time, require};
use crate::{Result, TimeStep};

/// The longest time that one call will simulate: a day. Anything longer is a date, and would never finish.
const LONGEST_ADVANCE_S: f64 = 86_400.0;

impl World {
    /// Advances one tick.
    ///
    /// # Errors
    /// If the clock has run out, or a body has left the world.
    pub fn step(&mut self) -> Result<()> {
        let tick_s = self.tick_s();
        for body in self.bodies.values_mut() {
            body.host_forces.hold_for_one_tick(tick_s);
        }
        self.clear_reports();
        let ticked = self.tick();
        self.frame_s = self.time_s();
        self.events.mark_reported();
        ticked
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
        check_time(time_s)?;
        let ahead_s = time_s - self.time_s();
        if ahead_s > LONGEST_ADVANCE_S {
            let remedy = "call set_time to jump the clock there, or count the time from the start of the game";
            return require(
                false,
                &format!("advance_to would simulate {ahead_s:.0} s, and a day is the most; {remedy}"),
            );
        }
        let ticks = self.ticks_until(time_s);
        let frame_s = (time_s - self.frame_s).max(0.0);
        let ticked_s = ticks as f64 * self.tick_s();
        for body in self.bodies.values_mut() {
            body.host_forces.end_frame(frame_s, ticked_s, ticked_s - ahead_s);
        }
        if ticks == 0 {
            self.latch_presses();
        }
        self.clear_reports();
        let ticked = (0..ticks).try_for_each(|_| self.tick());
        self.frame_s = self.frame_s.max(time_s).min(self.time_s());
        self.events.mark_reported();
        ticked
    }

    /// How many ticks bring the clock to `time_s` or just past it.
    fn ticks_until(&self, time_s: f64) -> u64 {
        let time_after_s = |ticks: u64| self.start_s + (self.ticks + ticks) as f64 / self.rate_hz;
        let too_few = ((time_s - self.time_s()) * self.rate_hz - 1.0).max(0.0) as u64;
        (too_few..).find(|&ticks| time_after_s(ticks) >= time_s).unwrap_or(too_few)
    }

    pub(super) fn clear_reports(&mut self) {
        self.events.drop_reported();
        self.impacts.clear();
        self.bodies.values_mut().for_each(Body::clear_slams);
    }

    fn tick(&mut self) -> Result<()> {
        self.physics.gravity = DVec3::NEG_Y * self.water.settings().gravity_m_s2;
        self.physics.integration_parameters.dt = self.tick_s();
        self.apply_forces()?;
        self.physics.step();
        self.ticks += 1;
        self.water.set_time(self.time_s())?;
        self.note_contacts();
        self.walk_the_crew()?;
        self.watch_triggers();
        Ok(())
    }

    /// The first part of a tick. It is public only to be timed.
    #[doc(hidden)]
    pub fn apply_forces(&mut self) -> Result<()> {
        let parameters = &self.physics.integration_parameters;
        let step = TimeStep::new(parameters.dt).with_substeps(parameters.num_solver_iterations as u32);
        for body in self.bodies.values_mut() {
            body.pushes += body.host_forces.per_tick;
        }
        self.bear_the_crew();
        self.find_cargo();
        let applied = self.apply_water_forces(step);
        self.bear_floating_cargo();
        self.pull_lines(step.seconds);
        self.bodies.values_mut().for_each(|body| body.apply_pushes(&mut self.physics));
        applied
    }

    fn apply_water_forces(&mut self, step: TimeStep) -> Result<()> {
        let ground_height_m = |position_m| highest_ground_m(&self.grounds, position_m);
        let apply =
            |body: &mut Body| body.apply_water_forces(&self.water, &ground_height_m, step, &self.physics.bodies);
        // A few bodies are done before another thread would have woken.
        #[cfg(feature = "parallel")]
        if self.bodies.len() >= 8 && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            return self.bodies.par_iter_mut().try_for_each(|(_, body)| apply(body));
        }
        self.bodies.values_mut().try_for_each(apply)
    }
}
