//! Gathers one tick's forces on a ship into (M + A + dt·damping)·Δv = dt·force.

use glam::{DMat3, DVec3};

use super::Wrench;
use super::solve::{Inertia, Twist};

/// An acceleration that a game wants of a ship, whatever physics says.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// The unit force or torque that brings it about, and along which it is measured.
    pub unit: Wrench,
    pub acceleration: f64,
    /// How far to go from what physics would give, from 0 to 1.
    pub share: f64,
}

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

    /// Adds the multiples of up to three unit wrenches that meet all their aims at once.
    pub fn impose(&mut self, aims: [Option<Aim>; 3]) {
        let aims = aims.map(|aim| aim.filter(|aim| aim.share > 0.0));
        if aims.iter().all(Option::is_none) {
            return;
        }
        let units = aims.map(|aim| aim.map_or_else(Wrench::default, |aim| aim.unit));
        let along_units = |wrench: Wrench| {
            let acceleration = self.inertia.response(wrench, 1.0);
            DVec3::from(units.map(|unit| acceleration.power(unit)))
        };
        let free = along_units(self.wrench);
        // An aim that is not given keeps a row of the identity, and so gets no force.
        let (mut mobility, mut shortfalls) = (DMat3::IDENTITY, DVec3::ZERO);
        for (index, aim) in aims.into_iter().enumerate() {
            if let Some(aim) = aim {
                *mobility.col_mut(index) = along_units(aim.unit);
                shortfalls[index] = aim.share * (aim.acceleration - free[index]);
            }
        }
        let multiples = (mobility.inverse() * shortfalls).to_array();
        for (unit, multiple) in units.into_iter().zip(multiples) {
            self.wrench += unit * multiple;
        }
    }

    pub fn solve(&self) -> Twist {
        self.inertia.response(self.wrench, self.seconds)
    }
}
