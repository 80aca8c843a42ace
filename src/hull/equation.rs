//! Gathers one tick's forces on a ship into (M + A + dt·damping)·Δv = dt·force.

use glam::DVec3;

use super::Wrench;
use super::solve::{Inertia, Twist};

pub(super) struct Equation {
    pub inertia: Inertia,
    pub wrench: Wrench,
    seconds: f64,
}

impl Equation {
    pub fn new(inertia: Inertia, seconds: f64) -> Self {
        Self { inertia, wrench: Wrench::default(), seconds }
    }

    /// A force that stays as it is through the tick.
    pub fn push(&mut self, wrench: Wrench) {
        self.wrench += wrench;
    }

    /// A mass that goes with the hull, and would otherwise have this acceleration.
    pub fn carry(&mut self, mass: Inertia, acceleration: Twist) {
        self.inertia += mass;
        self.wrench += mass.times(acceleration);
    }

    /// A force that falls off by `damping` times the change of velocity.
    pub fn resist(&mut self, wrench: Wrench, damping: Inertia) {
        self.inertia += damping * self.seconds;
        self.wrench += wrench;
    }

    /// A force at one point, that falls off as that point gains speed along `direction`.
    pub fn resist_at(&mut self, arm_m: DVec3, force_n: DVec3, direction: DVec3, damping_kg_s: f64) {
        self.inertia.add_point_along(arm_m, direction, damping_kg_s * self.seconds);
        self.wrench.push(arm_m, force_n);
    }

    /// Linear damping of a relative motion. Gives its force at the start of the tick.
    pub fn damp(&mut self, damping: Inertia, relative: Twist) -> Wrench {
        let wrench = damping.times(relative) * -1.0;
        self.resist(wrench, damping);
        wrench
    }

    pub fn solve(&self) -> Twist {
        self.inertia.response(self.wrench, self.seconds)
    }
}
