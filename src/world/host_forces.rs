//! Turns the forces that a host gives once a frame into forces for each tick.
//!
//! A frame may hold several ticks or none. Each frame's force is counted as an impulse over the frame's length, and the
//! ticks share that impulse out, so a body gets the same momentum at any frame rate.

use glam::DVec3;

use crate::Wrench;

/// The host's forces on one body.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct HostForces {
    /// The forces that the host has applied since the world last advanced.
    pub this_frame: Wrench,
    last_frame: Wrench,
    /// The impulse that the ticks have yet to apply, in N·s and N·m·s.
    pending_impulse: Wrench,
    /// What each tick of this frame applies.
    per_tick: Wrench,
}

impl HostForces {
    /// Returns the frame's share for one tick, with whatever the host has applied since the frame's last tick.
    pub fn take_for_tick(&mut self) -> Wrench {
        self.per_tick + std::mem::take(&mut self.this_frame)
    }

    /// Ends a frame that is exactly one tick.
    pub fn hold_for_one_tick(&mut self, tick_s: f64) {
        *self = Self { per_tick: self.this_frame + self.pending_impulse * tick_s.recip(), ..Self::default() };
    }

    /// Ends a frame `frame_s` long, whose ticks last `ticked_s` in all and end `overrun_s` after it does.
    pub fn end_frame(&mut self, frame_s: f64, ticked_s: f64, overrun_s: f64) {
        let force = std::mem::take(&mut self.this_frame);
        self.pending_impulse += force * frame_s;
        if ticked_s > 0.0 {
            // A force that has lasted two frames is taken to go on to the end of the tick, so that it does not lag.
            let lasting = Wrench::new(
                minmod(force.force_n, self.last_frame.force_n),
                minmod(force.torque_n_m, self.last_frame.torque_n_m),
            );
            let in_advance = lasting * overrun_s;
            self.per_tick = (self.pending_impulse + in_advance) * ticked_s.recip();
            self.pending_impulse = in_advance * -1.0;
        }
        self.last_frame = force;
    }
}

/// Returns, along each axis, the value that is nearer to zero, or zero if they differ in sign.
fn minmod(first: DVec3, second: DVec3) -> DVec3 {
    first.clamp(second.min(DVec3::ZERO), second.max(DVec3::ZERO))
}
