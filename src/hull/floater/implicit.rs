//! Finds the change of velocity over one tick at which a simple body's forces agree with it.
//!
//! Lift and drag are not linear, so this is Newton's method with a backtracking line search. One round is enough unless
//! the body is light, or meets the water hard.

use super::buoyancy::{Buoyancy, Lift};
use super::drag::Drag;
use crate::hull::Wrench;
use crate::hull::solve::{Inertia, Twist};

const MOST_ROUNDS: usize = 16;
const MOST_HALVINGS: usize = 10;
/// A step of Newton's method that is slower than this is the last: for a light body, and for any other.
const LIGHT_TOLERANCE_M_S: f64 = 1e-3;
const TOLERANCE_M_S: f64 = 0.5;

/// The equation of motion of one body over one tick.
pub(super) struct ImplicitStep<'a> {
    pub inertia: Inertia,
    /// Its weight, and the forces that the water was not told of.
    pub other_forces: Wrench,
    pub velocity: Twist,
    pub buoyancy: Buoyancy<'a>,
    /// At the start of the tick.
    pub lift: Lift,
    /// Linear, of its motion relative to the water.
    pub damping: Inertia,
    pub drag: Drag<'a>,
    /// From the centre of mass to its farthest corner.
    pub reach_m: f64,
    pub seconds: f64,
}

/// How far into the step each kind of force is measured: 0 is its start, and 1 its end.
#[derive(Clone, Copy)]
struct Implicitness {
    lift: f64,
    damping: f64,
}

/// The force that is left over at one change of velocity, and the inertia that it meets.
struct Residual {
    wrench: Wrench,
    inertia: Inertia,
}

impl ImplicitStep<'_> {
    pub fn solve(&self, mass_kg: f64, inverse_inertia: glam::DMat3) -> Twist {
        let implicitness = self.implicitness(mass_kg, inverse_inertia);
        let tolerance_m_s = if implicitness.lift > 0.0 { LIGHT_TOLERANCE_M_S } else { TOLERANCE_M_S };
        let mut change = Twist::default();
        let mut residual = self.residual(change, implicitness);
        for _ in 0..MOST_ROUNDS {
            let mut step = residual.inertia.response(residual.wrench, self.seconds);
            if step.linear_m_s.length() + self.reach_m * step.angular_rad_s.length() < tolerance_m_s {
                return change + step;
            }
            // A leap from covered to dry could be answered by a leap back, for ever.
            let before = residual.wrench;
            residual = self.residual(change + step, implicitness);
            for _ in 0..MOST_HALVINGS {
                if step.power(residual.wrench) >= -0.5 * step.power(before) {
                    break;
                }
                step = step * 0.5;
                residual = self.residual(change + step, implicitness);
            }
            change = change + step;
        }
        change
    }

    /// Measuring a force late is what keeps a stiff system stable, but it also damps, so it starts only as the fastest
    /// motion comes near the tick rate.
    fn implicitness(&self, mass_kg: f64, inverse_inertia: glam::DMat3) -> Implicitness {
        /// The phase through which a motion may swing in one tick, and still be left explicit.
        const EXPLICIT_RAD: f64 = 0.7;
        /// The lift is measured a little past the end of the tick at most. Cargo's inertia is learnt a tick late, and
        /// would otherwise keep a very light raft rocking.
        const LATEST: f64 = 1.5;
        // These are sums over the modes of motion, so never less than the fastest one's.
        let mut omega_squared = 0.0;
        for (probe, contact) in self.buoyancy.probes.iter().zip(self.buoyancy.contacts) {
            let lever_m = contact.arm_m.cross(glam::DVec3::Y);
            let mobility_per_kg = mass_kg.recip() + lever_m.dot(inverse_inertia * lever_m);
            omega_squared += mobility_per_kg * self.buoyancy.full_lift_n(probe) / contact.height_m;
        }
        let decay_per_s = self.damping.summed_rates(mass_kg, inverse_inertia);
        Implicitness {
            lift: (omega_squared.sqrt() * self.seconds / EXPLICIT_RAD - 1.0).clamp(0.0, LATEST),
            damping: 1.0 - 1.0 / (decay_per_s * self.seconds).max(2.0),
        }
    }

    fn residual(&self, change: Twist, implicitness: Implicitness) -> Residual {
        let relative = self.velocity - self.buoyancy.surface.velocity;
        let ahead_s = implicitness.lift * self.seconds;
        let lift = if ahead_s > 0.0 { self.buoyancy.lift((relative + change) * ahead_s) } else { self.lift };
        let damped = self.damping.times(relative + change * implicitness.damping);
        let (dragged, drag_growth) = self.drag.at(self.velocity + change);
        let growth = lift.stiffness * ahead_s + self.damping * implicitness.damping + drag_growth;
        Residual {
            wrench: self.other_forces + lift.wrench + dragged - damped - self.inertia.effort(change, self.seconds),
            inertia: self.inertia + growth * self.seconds,
        }
    }
}
