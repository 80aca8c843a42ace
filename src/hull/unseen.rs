//! Estimates the forces that the water was never told of: contacts, ropes, cargo and crew.
//!
//! An implicit solve predicts how the body will move, so it must allow for them, or a load would sink a light body by
//! more than its weight. They show in how each tick's velocity misses the one expected.

use glam::DVec3;

use super::Wrench;
use super::solve::{Inertia, Twist};

/// The body's inertia and the forces on it besides its weight and the water's, as far as they can be told.
pub(super) struct Burden {
    pub inertia: Inertia,
    pub wrench: Wrench,
}

#[derive(Clone, Copy, Debug)]
struct LastTick {
    velocity: Twist,
    expected: Twist,
    seconds: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Unseen {
    last_tick: Option<LastTick>,
    /// The downward load, and the upward acceleration under it, a tick ago.
    load_n: f64,
    lifting_m_s2: f64,
    /// Fading sums of Δload·Δacceleration and Δacceleration², whose ratio is the mass behind the load.
    fit: [f64; 2],
}

impl Unseen {
    /// Takes the last tick's unseen forces to go on. `reach_m` is the farthest from the centre that a load can sit.
    ///
    /// A rope does go on pulling as it did, but cargo presses harder when it is lifted faster. Taken for a steady
    /// force, heavy cargo on a light raft makes the water answer late, and the raft bounces ever higher. So the part
    /// of a load that follows the acceleration is found by least squares, and counted as mass.
    pub fn burden(&mut self, bare: Inertia, velocity: Twist, gravity_m_s2: f64, reach_m: f64) -> Burden {
        const MEMORY: f64 = 0.8;
        let Some(last) = self.last_tick else { return Burden { inertia: bare, wrench: Wrench::default() } };
        let mut wrench = bare.effort(velocity - last.expected, last.seconds);

        let load_n = -wrench.force_n.y;
        let arm_m = (wrench.torque_n_m.cross(DVec3::Y) / load_n.max(1e-9)).clamp_length_max(reach_m);
        let lifting_m_s2 = (velocity - last.velocity).at(arm_m).y / last.seconds;
        let (more_n, faster_m_s2) = (load_n - self.load_n, lifting_m_s2 - self.lifting_m_s2);
        self.fit = [MEMORY * self.fit[0] + more_n * faster_m_s2, MEMORY * self.fit[1] + faster_m_s2 * faster_m_s2];
        (self.load_n, self.lifting_m_s2) = (load_n, lifting_m_s2);
        let heaviest_kg = load_n / (gravity_m_s2 + lifting_m_s2).max(0.1 * gravity_m_s2);
        let riding_kg = (self.fit[0] / self.fit[1].max(1e-30)).min(heaviest_kg).max(0.0);

        let mut inertia = bare;
        inertia.add_point_along(arm_m, DVec3::Y, riding_kg);
        wrench.push(arm_m, DVec3::Y * riding_kg * lifting_m_s2);
        Burden { inertia, wrench }
    }

    /// Notes the change of velocity that the known forces alone will make over this tick.
    pub fn expect(&mut self, velocity: Twist, change: Twist, seconds: f64) {
        self.last_tick = Some(LastTick { velocity, expected: velocity + change, seconds });
    }
}
