//! Implicit integration of a simple body: finds the change of velocity over one tick at which its forces agree with it.
//!
//! Buoyancy and drag are not linear, so this is Newton's method with a backtracking line search. One iteration is
//! enough unless the body is light, or meets the water hard.

use glam::{DMat3, DVec3};

use super::buoyancy::{Buoyancy, BuoyantForce};
use super::drag::Drag;
use crate::hull::Wrench;
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};

const MAX_ITERATIONS: usize = 16;
const MAX_HALVINGS: usize = 10;
/// A Newton step that changes the speed by less than this is the last.
const TOLERANCE_M_S: f64 = 0.5;
/// The tolerance for a body so light that its buoyancy is taken implicitly.
const STIFF_TOLERANCE_M_S: f64 = 1e-3;
/// The phase through which an oscillation may go in one tick, and still be integrated explicitly.
const MAX_EXPLICIT_PHASE_RAD: f64 = 0.7;
/// The buoyancy of a very light raft is measured a little past the end of the tick. Cargo's inertia is learnt a tick
/// late, and would otherwise keep the raft rocking.
const MAX_BUOYANCY_THETA: f64 = 1.5;

/// The equation of motion of one body over one tick, in world axes.
pub(super) struct ImplicitStep<'a> {
    /// The body's mass, with that of any cargo.
    pub mass: SpatialMatrix,
    /// Its weight, and the forces that the water was not told of.
    pub other_forces: Wrench,
    pub velocity: Twist,
    pub buoyancy: Buoyancy<'a>,
    /// The buoyancy at the start of the tick.
    pub start_buoyancy: BuoyantForce,
    /// The linear damping of its motion relative to the water.
    pub damping: SpatialMatrix,
    pub drag: Drag<'a>,
    pub seconds: f64,
}

/// How far into the tick each kind of force is measured, as in the θ-method: 0 is its start, and 1 is its end.
#[derive(Clone, Copy)]
struct Theta {
    buoyancy: f64,
    damping: f64,
}

/// The force that is left unbalanced at one change of velocity.
struct Residual {
    wrench: Wrench,
    /// The mass that a further change would meet. It is the Jacobian, times minus the length of the tick.
    effective_mass: SpatialMatrix,
}

impl ImplicitStep<'_> {
    /// Returns the change of velocity. `inverse_inertia` is the body's own, in world axes.
    pub fn solve(&self, inverse_inertia: DMat3) -> Twist {
        let theta = self.theta(inverse_inertia);
        let tolerance_m_s = if theta.buoyancy > 0.0 { STIFF_TOLERANCE_M_S } else { TOLERANCE_M_S };
        let mut change = Twist::default();
        let mut residual = self.residual(change, theta);
        for _ in 0..MAX_ITERATIONS {
            let mut step = residual.effective_mass.velocity_change(residual.wrench, self.seconds);
            if step.max_speed_m_s(self.buoyancy.model.reach_m) < tolerance_m_s {
                return change + step;
            }
            // A leap from covered to dry could be answered by a leap back, for ever. So a step is halved until the
            // residual along it has not reversed by more than half.
            let before = residual.wrench;
            residual = self.residual(change + step, theta);
            for _ in 0..MAX_HALVINGS {
                if step.power(residual.wrench) >= -0.5 * step.power(before) {
                    break;
                }
                step = step * 0.5;
                residual = self.residual(change + step, theta);
            }
            change = change + step;
        }
        change
    }

    /// Measuring a force late is what keeps a stiff system stable, but it also damps the motion. So it starts only as
    /// the fastest motion comes near the tick rate.
    fn theta(&self, inverse_inertia: DMat3) -> Theta {
        let model = self.buoyancy.model;
        let mass_kg = model.mass.mass_kg;
        // Both of these are sums over the modes of motion, and so are never less than the fastest mode's.
        let decay_per_s = self.damping.summed_decay_rates(mass_kg, inverse_inertia);
        let mut frequency_squared = 0.0;
        for (probe, contact) in model.probes.iter().zip(self.buoyancy.contacts) {
            let lever_m = contact.arm_m.cross(DVec3::Y);
            let inverse_mass_per_kg = mass_kg.recip() + lever_m.dot(inverse_inertia * lever_m);
            frequency_squared += inverse_mass_per_kg * self.buoyancy.when_covered_n(probe) / contact.height_m;
        }
        let phase_rad = frequency_squared.sqrt() * self.seconds;
        Theta {
            buoyancy: (phase_rad / MAX_EXPLICIT_PHASE_RAD - 1.0).clamp(0.0, MAX_BUOYANCY_THETA),
            // This is the trapezoidal rule, or later if that would overshoot zero.
            damping: 1.0 - 1.0 / (decay_per_s * self.seconds).max(2.0),
        }
    }

    fn residual(&self, change: Twist, theta: Theta) -> Residual {
        let relative = self.velocity - self.buoyancy.surface.velocity;
        let ahead_s = theta.buoyancy * self.seconds;
        let buoyancy =
            if ahead_s > 0.0 { self.buoyancy.after_shift((relative + change) * ahead_s) } else { self.start_buoyancy };
        let damping = self.damping.times(relative + change * theta.damping);
        let drag = self.drag.at(self.velocity + change);
        let inertial = self.mass.wrench_for(change, self.seconds);
        let total_damping = buoyancy.stiffness * ahead_s + self.damping * theta.damping + drag.damping;
        Residual {
            wrench: self.other_forces + buoyancy.wrench + drag.wrench - damping - inertial,
            effective_mass: self.mass + total_damping * self.seconds,
        }
    }
}
