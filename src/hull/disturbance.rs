//! A disturbance observer, which estimates the forces that the water was never told of: contacts, ropes and cargo.
//!
//! An implicit solve predicts how the body will move, so it must allow for those forces, or a load would sink a light
//! body by more than its weight. They show in how each tick's velocity misses the predicted one.
//!
//! A rope goes on pulling as it did, but cargo presses harder when it is lifted faster. If it is taken for a steady
//! force, heavy cargo on a light raft makes the water respond late, and the raft bounces ever higher. So the part of
//! a load that follows the acceleration is found by least squares, and is counted as mass.

use glam::DVec3;

use super::Wrench;
use super::spatial_algebra::{SpatialMatrix, Twist};

/// The weight that the least-squares sums keep from one tick to the next. It is a tuned value.
const FORGETTING_FACTOR: f64 = 0.8;
/// Near free fall a load says nothing about its mass, so it is taken to feel at least this fraction of gravity.
const MIN_APPARENT_GRAVITY: f64 = 0.1;

/// A body as it is estimated to be loaded, in world axes.
pub(super) struct LoadEstimate {
    /// The body's own mass, with that of whatever rides on it.
    pub mass: SpatialMatrix,
    /// The forces on it besides its weight and the water's.
    pub wrench: Wrench,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
struct Prediction {
    start_velocity: Twist,
    end_velocity: Twist,
    seconds: f64,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DisturbanceObserver {
    last_prediction: Option<Prediction>,
    /// The downward load a tick ago.
    load_n: f64,
    /// The upward acceleration under that load.
    acceleration_m_s2: f64,
    /// A fading sum of Δload·Δacceleration. Its ratio to the variance is the mass behind the load.
    covariance: f64,
    /// A fading sum of Δacceleration².
    variance: f64,
}

impl DisturbanceObserver {
    /// Estimates this tick's load, by taking the last tick's disturbance to go on. `reach_m` is the farthest from the
    /// centre of mass that a load can sit.
    pub(super) fn estimate(
        &mut self,
        own_mass: SpatialMatrix,
        velocity: Twist,
        gravity_m_s2: f64,
        reach_m: f64,
    ) -> LoadEstimate {
        let Some(last) = self.last_prediction else { return LoadEstimate { mass: own_mass, wrench: Wrench::ZERO } };
        let mut wrench = own_mass.wrench_for(velocity - last.end_velocity, last.seconds);

        // The load is taken to be one weight, placed where it would give the torque.
        let load_n = -wrench.force_n.y;
        let arm_m = (wrench.torque_n_m.cross(DVec3::Y) / load_n.max(1e-9)).clamp_length_max(reach_m);
        let acceleration_m_s2 = (velocity - last.start_velocity).at(arm_m).y / last.seconds;
        let cargo_kg = self.fit_cargo_mass_kg(load_n, acceleration_m_s2, gravity_m_s2);

        // The cargo's inertia moves from the force to the mass.
        let mut mass = own_mass;
        mass.add_point_along(arm_m, DVec3::Y, cargo_kg);
        wrench.add_force_at(arm_m, DVec3::Y * cargo_kg * acceleration_m_s2);
        LoadEstimate { mass, wrench }
    }

    /// Records the change of velocity that the known forces alone will make over this tick.
    pub fn predict(&mut self, velocity: Twist, change: Twist, seconds: f64) {
        self.last_prediction = Some(Prediction { start_velocity: velocity, end_velocity: velocity + change, seconds });
    }

    /// Allows for a change of velocity that no force has made, such as a server's correction.
    #[cfg(feature = "netcode")]
    pub fn allow_for_correction(&mut self, change: Twist) {
        if let Some(last) = &mut self.last_prediction {
            last.start_velocity = last.start_velocity + change;
            last.end_velocity = last.end_velocity + change;
        }
    }

    /// Adds one sample to the fit, and returns the mass. It is never more than the load could be the weight of.
    fn fit_cargo_mass_kg(&mut self, load_n: f64, acceleration_m_s2: f64, gravity_m_s2: f64) -> f64 {
        let load_change_n = load_n - self.load_n;
        let acceleration_change_m_s2 = acceleration_m_s2 - self.acceleration_m_s2;
        self.covariance = FORGETTING_FACTOR * self.covariance + load_change_n * acceleration_change_m_s2;
        self.variance = FORGETTING_FACTOR * self.variance + acceleration_change_m_s2 * acceleration_change_m_s2;
        self.load_n = load_n;
        self.acceleration_m_s2 = acceleration_m_s2;

        let max_kg = load_n / (gravity_m_s2 + acceleration_m_s2).max(MIN_APPARENT_GRAVITY * gravity_m_s2);
        (self.covariance / self.variance.max(1e-30)).min(max_kg).max(0.0)
    }
}
