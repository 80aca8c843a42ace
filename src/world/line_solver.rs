//! Finds the tensions of all the lines together, so that any number of them, of any stiffness, are stable.
//!
//! Each line is a backward-Euler spring. Lines that share a body are solved by Jacobi iteration with mass splitting
//! (Tonge, Benevolenski and Voroshilov 2012): each sees an equal share of the body's mass, so that together they never
//! overshoot, and like lines share a load evenly.
//!
//! A taut line also resists being swung aside, by its tension over its length. That geometric stiffness is taken
//! implicitly too, as damping and as extra inertia.

use glam::{DMat3, DVec3};
use rapier3d_f64::prelude::RigidBody;

use crate::{BodyId, Rope, Wrench};

const MOST_ROUNDS: usize = 100;
/// The solve ends when a round changes no line's parting speed by more than this.
const TOLERANCE_M_S: f64 = 1e-5;

/// A body that has lines on it.
struct TiedBody {
    id: BodyId,
    mass_kg: f64,
    inertia_kg_m2: DMat3,
    /// At the start of the tick.
    velocity_m_s: DVec3,
    spin_rad_s: DVec3,
    /// Its weight, the water's forces and the host's.
    other_forces: Wrench,
    /// The number of lines on it, and what they do.
    lines: f64,
    pull: Wrench,
    /// With the lines' geometric stiffness.
    stiffened_kg: f64,
    stiffened_kg_m2: DMat3,
    inverse_stiffened: DMat3,
}

impl TiedBody {
    /// The linear and angular acceleration that a wrench gives it.
    fn acceleration(&self, wrench: Wrench) -> (DVec3, DVec3) {
        (wrench.force_n / self.stiffened_kg, self.inverse_stiffened * wrench.torque_n_m)
    }
}

/// Where a line is made fast, for one tick.
#[derive(Clone, Copy)]
pub(super) struct LineEnd {
    position_m: DVec3,
    /// The body's place among the solver's, and the arm from its centre of mass.
    aboard: Option<(usize, DVec3)>,
}

impl LineEnd {
    pub fn fixed(position_m: DVec3) -> Self {
        Self { position_m, aboard: None }
    }
}

struct TiedLine {
    ends: [LineEnd; 2],
    rope: Rope,
    /// From the first end to the second.
    along: DVec3,
    distance_m: f64,
    damping_kg_s: f64,
    /// The share of its ends' reduced mass that is this line's to move.
    split_mass_kg: f64,
    tension_n: f64,
    /// What the latest round added to its pull.
    gain_n: f64,
}

impl TiedLine {
    /// For each end that is aboard, the body's place and what a unit of tension does to it.
    fn unit_pulls(&self) -> impl Iterator<Item = (usize, Wrench)> + use<> {
        let ends = self.ends.into_iter().zip([self.along, -self.along]);
        ends.filter_map(|(end, toward)| {
            end.aboard.map(|(body, arm_m)| (body, Wrench::new(toward, arm_m.cross(toward))))
        })
    }
}

/// It keeps its lists between ticks, so as not to allocate.
#[derive(Default)]
pub(super) struct LineSolver {
    /// In the order of their ids.
    bodies: Vec<TiedBody>,
    lines: Vec<TiedLine>,
}

impl LineSolver {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.lines.clear();
    }

    /// Bodies must be added in the order of their ids, and before the lines.
    pub fn add_body(&mut self, id: BodyId, rigid: &RigidBody, other_forces: Wrench) {
        let mass = &rigid.mass_properties().local_mprops;
        let rotation = DMat3::from_quat(*rigid.rotation());
        let inertia_kg_m2 = rotation * mass.reconstruct_inertia_matrix() * rotation.transpose();
        self.bodies.push(TiedBody {
            id,
            mass_kg: mass.mass(),
            inertia_kg_m2,
            velocity_m_s: rigid.linvel(),
            spin_rad_s: rigid.angvel(),
            other_forces,
            lines: 0.0,
            pull: Wrench::default(),
            stiffened_kg: mass.mass(),
            stiffened_kg_m2: inertia_kg_m2,
            inverse_stiffened: DMat3::ZERO,
        });
    }

    /// The end at `arm_m` from the centre of a body that has been added.
    pub fn end_aboard(&self, id: BodyId, centre_m: DVec3, arm_m: DVec3) -> LineEnd {
        let index = self.bodies.partition_point(|body| body.id < id);
        LineEnd { position_m: centre_m + arm_m, aboard: Some((index, arm_m)) }
    }

    pub fn add_line(&mut self, ends: [LineEnd; 2], rope: Rope, last_tension_n: f64, seconds: f64) {
        let (along, distance_m) = (ends[1].position_m - ends[0].position_m).normalize_and_length();
        let [first_m_s, second_m_s] = ends.map(|end| {
            let velocity_m_s = |(body, arm_m): (usize, DVec3)| {
                self.bodies[body].velocity_m_s + self.bodies[body].spin_rad_s.cross(arm_m)
            };
            end.aboard.map_or(DVec3::ZERO, velocity_m_s)
        });
        let sideways_n_m = last_tension_n / distance_m.max(rope.length_m);
        let swing_n = (second_m_s - first_m_s).reject_from_normalized(along) * (sideways_n_m * seconds);
        for (end, swing_n) in ends.into_iter().zip([swing_n, -swing_n]) {
            let Some((index, arm_m)) = end.aboard else { continue };
            let body = &mut self.bodies[index];
            let turning_n_m = last_tension_n * arm_m.length();
            body.lines += 1.0;
            body.pull.push(arm_m, swing_n);
            body.pull.torque_n_m -= body.spin_rad_s * (turning_n_m * seconds);
            // Both ends may move, and each both shifts and turns, so the stiffness is counted four times.
            let sideways_kg = 4.0 * sideways_n_m * seconds * seconds;
            let turning_kg_m2 = sideways_kg * arm_m.length_squared() + turning_n_m * seconds * seconds;
            body.stiffened_kg += sideways_kg;
            body.stiffened_kg_m2 += DMat3::IDENTITY * turning_kg_m2;
        }
        self.lines.push(TiedLine {
            ends,
            rope,
            along,
            distance_m,
            damping_kg_s: 0.0,
            split_mass_kg: 0.0,
            tension_n: 0.0,
            gain_n: 0.0,
        });
    }

    pub fn solve(&mut self, seconds: f64) {
        for body in &mut self.bodies {
            body.inverse_stiffened = body.stiffened_kg_m2.inverse();
        }
        for line in &mut self.lines {
            let (mut mobility_per_kg, mut split_per_kg) = (0.0, 0.0);
            for (index, unit) in line.unit_pulls() {
                let (linear, angular) = self.bodies[index].acceleration(unit);
                let own_per_kg = linear.dot(unit.force_n) + angular.dot(unit.torque_n_m);
                mobility_per_kg += own_per_kg;
                split_per_kg += own_per_kg * self.bodies[index].lines;
            }
            // Both ends at one point have no direction to pull in.
            line.damping_kg_s = line.rope.damping_kg_s(mobility_per_kg.max(1e-30).recip());
            line.split_mass_kg = split_per_kg.max(1e-30).recip();
        }
        for _ in 0..MOST_ROUNDS {
            if self.relax(seconds) < TOLERANCE_M_S {
                break;
            }
        }
    }

    /// One round of Jacobi's method. Gives the greatest change (m/s) that it made to a line's parting speed.
    fn relax(&mut self, seconds: f64) -> f64 {
        let mut greatest_m_s = 0.0_f64;
        for line in &mut self.lines {
            // As it would be at the end of the tick without this line's own pull.
            let mut parting_m_s = line.tension_n.min(line.rope.breaking_n) * seconds / line.split_mass_kg;
            for (index, unit) in line.unit_pulls() {
                let body = &self.bodies[index];
                let (linear, angular) = body.acceleration(body.other_forces + body.pull);
                parting_m_s -= (body.velocity_m_s + linear * seconds).dot(unit.force_n);
                parting_m_s -= (body.spin_rad_s + angular * seconds).dot(unit.torque_n_m);
            }
            let TiedLine { rope, damping_kg_s, distance_m, split_mass_kg, tension_n, .. } = *line;
            line.tension_n = rope.damped_tension_n(damping_kg_s, distance_m, parting_m_s, split_mass_kg, seconds);
            line.gain_n = line.tension_n.min(rope.breaking_n) - tension_n.min(rope.breaking_n);
            greatest_m_s = greatest_m_s.max(line.gain_n.abs() * seconds / split_mass_kg);
        }
        for line in &self.lines {
            for (index, unit) in line.unit_pulls() {
                self.bodies[index].pull += unit * line.gain_n;
            }
        }
        greatest_m_s
    }

    /// In the order in which the lines were added. One that is over its breaking load pulled only with that.
    pub fn tensions_n(&self) -> impl Iterator<Item = f64> {
        self.lines.iter().map(|line| line.tension_n)
    }

    /// What the lines do to each body.
    pub fn wrenches(&self) -> impl Iterator<Item = (BodyId, Wrench)> {
        self.bodies.iter().map(|body| {
            let (linear, angular) = body.acceleration(body.other_forces + body.pull);
            (body.id, Wrench::new(linear * body.mass_kg, body.inertia_kg_m2 * angular) - body.other_forces)
        })
    }
}
