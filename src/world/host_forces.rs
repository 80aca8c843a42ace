//! Turns the forces that a host gives once a frame into forces for each tick.
//!
//! A frame may hold several ticks or none. Each frame's force is counted as an impulse over the frame's length, and the
//! ticks pay that out, so a body gets the same momentum at any frame rate.

use glam::DVec3;

use crate::Wrench;

/// The host's forces on one body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HostForces {
    /// What the host has given since the world last moved on.
    pub this_frame: Wrench,
    last_frame: Wrench,
    /// The impulse that the ticks have yet to give, in N·s and N·m·s.
    owed: Wrench,
    /// What each tick of this frame applies.
    pub per_tick: Wrench,
}

impl HostForces {
    pub fn hold_for_one_tick(&mut self, tick_s: f64) {
        *self = Self { per_tick: self.this_frame + self.owed * tick_s.recip(), ..Self::default() };
    }

    /// Ends a frame `frame_s` long, whose ticks last `ticked_s` in all and end `overrun_s` after it does.
    pub fn end_frame(&mut self, frame_s: f64, ticked_s: f64, overrun_s: f64) {
        let force = std::mem::take(&mut self.this_frame);
        self.owed += force * frame_s;
        if ticked_s > 0.0 {
            // A force that has lasted two frames is taken to go on to the end of the tick, so that it does not lag.
            let lasting = Wrench::new(
                minmod(force.force_n, self.last_frame.force_n),
                minmod(force.torque_n_m, self.last_frame.torque_n_m),
            );
            let in_advance = lasting * overrun_s;
            self.per_tick = (self.owed + in_advance) * ticked_s.recip();
            self.owed = in_advance * -1.0;
        }
        self.last_frame = force;
    }
}

/// Along each axis, the one that is nearer to zero, or zero if they differ in sign.
fn minmod(first: DVec3, second: DVec3) -> DVec3 {
    first.clamp(second.min(DVec3::ZERO), second.max(DVec3::ZERO))
}
