//! A ship's equation of motion over one tick, solved by linearly implicit Euler.
//!
//! Water is stiff beside a light body: a force that is right at the start of a tick is far too strong by its end. So
//! each force that depends on the change of velocity moves to the left of the equation, beside the mass:
//!
//! (mass + added mass + dt·damping + dt²·stiffness)·Δv = dt·force

use glam::{DMat3, DVec3};

use super::Wrench;
use super::spatial_algebra::{SpatialMatrix, Twist};

/// An acceleration that a game demands of a ship, whatever the physical forces are.
#[derive(Clone, Copy)]
pub(super) struct AccelerationTarget {
    /// The unit force or torque that brings it about, and along which it is measured.
    pub axis: Wrench,
    pub acceleration: f64,
    /// How far to go from the physical acceleration toward the target, from 0 to 1.
    pub weight: f64,
}

/// The two sides of the equation, to which each force adds its terms.
pub(super) struct MotionEquation {
    /// The matrix on the left.
    effective_mass: SpatialMatrix,
    /// The force on the right.
    wrench: Wrench,
    seconds: f64,
}

impl MotionEquation {
    pub fn new(mass: SpatialMatrix, seconds: f64) -> Self {
        Self { effective_mass: mass, wrench: Wrench::ZERO, seconds }
    }

    /// Returns the mass, with every term that has been added to it so far.
    pub fn effective_mass(&self) -> SpatialMatrix {
        self.effective_mass
    }

    /// Adds a wrench that is constant through the tick.
    pub fn add_wrench(&mut self, wrench: Wrench) {
        self.wrench += wrench;
    }

    /// Adds a force at one point, which is constant through the tick.
    pub fn add_force_at(&mut self, arm_m: DVec3, force_n: DVec3) {
        self.wrench.add_force_at(arm_m, force_n);
    }

    /// Adds a mass that moves with the hull, and that would have `free_acceleration` if the hull were not there.
    pub fn add_mass(&mut self, mass: SpatialMatrix, free_acceleration: Twist) {
        self.effective_mass += mass;
        self.wrench += mass.times(free_acceleration);
    }

    /// Adds a wrench that falls off by `damping` times the change of velocity.
    pub fn add_implicit_wrench(&mut self, wrench: Wrench, damping: SpatialMatrix) {
        self.effective_mass += damping * self.seconds;
        self.wrench += wrench;
    }

    /// Adds a force at one point, which falls off as that point gains speed along `direction`.
    pub fn add_implicit_force_at(&mut self, arm_m: DVec3, force_n: DVec3, direction: DVec3, damping_kg_s: f64) {
        self.effective_mass.add_point_along(arm_m, direction, damping_kg_s * self.seconds);
        self.wrench.add_force_at(arm_m, force_n);
    }

    /// Adds linear damping of a relative velocity, and returns its wrench at the start of the tick.
    pub fn add_damping(&mut self, damping: SpatialMatrix, relative: Twist) -> Wrench {
        let wrench = damping.times(relative) * -1.0;
        self.add_implicit_wrench(wrench, damping);
        wrench
    }

    /// Meets up to three targets at once, as constraints: it adds a multiple of each one's axis, and solves for those
    /// Lagrange multipliers together. Forces that are added later are not corrected for.
    pub fn impose(&mut self, targets: [Option<AccelerationTarget>; 3]) {
        let targets = targets.map(|target| target.filter(|target| target.weight > 0.0));
        if targets.iter().all(Option::is_none) {
            return;
        }
        let axes = targets.map(|target| target.map_or(Wrench::ZERO, |target| target.axis));
        let acceleration_along_axes = |wrench: Wrench| {
            let acceleration = self.effective_mass.velocity_change(wrench, 1.0);
            DVec3::from(axes.map(|axis| acceleration.power(axis)))
        };
        let unconstrained = acceleration_along_axes(self.wrench);

        // An absent target keeps its column of the identity, and so gets no force.
        let (mut inverse_mass, mut shortfalls) = (DMat3::IDENTITY, DVec3::ZERO);
        for (index, target) in targets.into_iter().enumerate() {
            if let Some(target) = target {
                *inverse_mass.col_mut(index) = acceleration_along_axes(target.axis);
                shortfalls[index] = target.weight * (target.acceleration - unconstrained[index]);
            }
        }
        let multipliers = inverse_mass.inverse() * shortfalls;
        for (axis, multiplier) in axes.into_iter().zip(multipliers.to_array()) {
            self.wrench += axis * multiplier;
        }
    }

    /// Returns the change of velocity over the tick.
    pub fn solve(&self) -> Twist {
        self.effective_mass.velocity_change(self.wrench, self.seconds)
    }
}
