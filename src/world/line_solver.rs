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

const MAX_ITERATIONS: usize = 100;
/// The solve ends when an iteration changes no line's rate of stretch by more than this.
const TOLERANCE_M_S: f64 = 1e-5;
/// Both ends of a line may move, and each both shifts and turns, so its geometric stiffness is counted four times.
const GEOMETRIC_STIFFNESS_MARGIN: f64 = 4.0;
/// A line with both ends at one point has no direction, and so no inverse mass. This keeps its mass finite.
const MIN_INVERSE_MASS_PER_KG: f64 = 1e-30;

/// A body that has lines on it.
struct SolverBody {
    id: BodyId,
    mass_kg: f64,
    inertia_kg_m2: DMat3,
    /// Its velocities at the start of the tick.
    velocity_m_s: DVec3,
    angular_velocity_rad_s: DVec3,
    /// Its weight, the water's forces and the host's.
    other_forces: Wrench,
    line_count: f64,
    line_forces: Wrench,
    /// Its mass and inertia, with the lines' geometric stiffness added.
    effective_mass_kg: f64,
    effective_inertia_kg_m2: DMat3,
    inverse_effective_inertia: DMat3,
}

impl SolverBody {
    /// Returns the linear and the angular acceleration that a wrench gives it.
    fn acceleration(&self, wrench: Wrench) -> (DVec3, DVec3) {
        (wrench.force_n / self.effective_mass_kg, self.inverse_effective_inertia * wrench.torque_n_m)
    }
}

/// One end of a line, for one tick.
#[derive(Clone, Copy)]
pub(super) struct LineEnd {
    position_m: DVec3,
    attachment: Option<Attachment>,
}

#[derive(Clone, Copy)]
struct Attachment {
    body_index: usize,
    /// From the body's centre of mass, along world axes.
    arm_m: DVec3,
}

impl LineEnd {
    pub fn fixed(position_m: DVec3) -> Self {
        Self { position_m, attachment: None }
    }
}

struct SolverLine {
    ends: [LineEnd; 2],
    rope: Rope,
    /// The unit vector from the first end to the second.
    direction: DVec3,
    distance_m: f64,
    damping_kg_s: f64,
    /// The part of its ends' reduced mass that is this line's to move.
    split_mass_kg: f64,
    tension_n: f64,
    /// What the latest iteration added to its pull.
    change_n: f64,
}

impl SolverLine {
    /// Returns the line's Jacobian: for each end that is on a body, that body's index and the wrench of a unit tension.
    fn jacobian(&self) -> impl Iterator<Item = (usize, Wrench)> + use<> {
        let ends = self.ends.into_iter().zip([self.direction, -self.direction]);
        ends.filter_map(|(end, pull_direction)| {
            let Attachment { body_index, arm_m } = end.attachment?;
            Some((body_index, Wrench::new(pull_direction, arm_m.cross(pull_direction))))
        })
    }
}

#[derive(Default)]
pub(super) struct LineSolver {
    /// Sorted by id.
    bodies: Vec<SolverBody>,
    lines: Vec<SolverLine>,
}

impl LineSolver {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.lines.clear();
    }

    /// Adds a body, unless it is there already. Every body must be added before any line.
    pub fn add_body(&mut self, id: BodyId, rigid_body: &RigidBody, other_forces: Wrench) {
        let Err(index) = self.bodies.binary_search_by_key(&id, |body| body.id) else { return };
        let mass = &rigid_body.mass_properties().local_mprops;
        let rotation = DMat3::from_quat(*rigid_body.rotation());
        let inertia_kg_m2 = rotation * mass.reconstruct_inertia_matrix() * rotation.transpose();
        let body = SolverBody {
            id,
            mass_kg: mass.mass(),
            inertia_kg_m2,
            velocity_m_s: rigid_body.linvel(),
            angular_velocity_rad_s: rigid_body.angvel(),
            other_forces,
            line_count: 0.0,
            line_forces: Wrench::default(),
            effective_mass_kg: mass.mass(),
            effective_inertia_kg_m2: inertia_kg_m2,
            inverse_effective_inertia: DMat3::ZERO,
        };
        self.bodies.insert(index, body);
    }

    /// Returns the end at `arm_m` from the centre of a body that has been added.
    pub fn end_aboard(&self, id: BodyId, centre_m: DVec3, arm_m: DVec3) -> LineEnd {
        let body_index = self.bodies.partition_point(|body| body.id < id);
        LineEnd { position_m: centre_m + arm_m, attachment: Some(Attachment { body_index, arm_m }) }
    }

    pub fn add_line(&mut self, ends: [LineEnd; 2], rope: Rope, last_tension_n: f64, seconds: f64) {
        let [first, second] = ends;
        let (direction, distance_m) = (second.position_m - first.position_m).normalize_and_length();

        let sideways_stiffness_n_m = last_tension_n / distance_m.max(rope.length_m);
        let swing_m_s = (self.velocity_of(second) - self.velocity_of(first)).reject_from_normalized(direction);
        let swing_force_n = swing_m_s * (sideways_stiffness_n_m * seconds);
        let extra_mass_kg = GEOMETRIC_STIFFNESS_MARGIN * sideways_stiffness_n_m * seconds * seconds;
        for (end, swing_force_n) in [(first, swing_force_n), (second, -swing_force_n)] {
            let Some(Attachment { body_index, arm_m }) = end.attachment else { continue };
            let body = &mut self.bodies[body_index];
            let turning_stiffness_n_m = last_tension_n * arm_m.length();
            let extra_inertia_kg_m2 =
                extra_mass_kg * arm_m.length_squared() + turning_stiffness_n_m * seconds * seconds;
            body.line_count += 1.0;
            body.line_forces.add_force_at(arm_m, swing_force_n);
            body.line_forces.torque_n_m -= body.angular_velocity_rad_s * (turning_stiffness_n_m * seconds);
            body.effective_mass_kg += extra_mass_kg;
            body.effective_inertia_kg_m2 += DMat3::IDENTITY * extra_inertia_kg_m2;
        }
        self.lines.push(SolverLine {
            ends,
            rope,
            direction,
            distance_m,
            damping_kg_s: 0.0,
            split_mass_kg: 0.0,
            tension_n: 0.0,
            change_n: 0.0,
        });
    }

    fn velocity_of(&self, end: LineEnd) -> DVec3 {
        let Some(Attachment { body_index, arm_m }) = end.attachment else { return DVec3::ZERO };
        let body = &self.bodies[body_index];
        body.velocity_m_s + body.angular_velocity_rad_s.cross(arm_m)
    }

    pub fn solve(&mut self, seconds: f64) {
        self.split_masses();
        for _ in 0..MAX_ITERATIONS {
            if self.iterate(seconds) < TOLERANCE_M_S {
                break;
            }
        }
    }

    fn split_masses(&mut self) {
        for body in &mut self.bodies {
            body.inverse_effective_inertia = body.effective_inertia_kg_m2.inverse();
        }
        for line in &mut self.lines {
            let (mut inverse_mass_per_kg, mut inverse_split_mass_per_kg) = (0.0, 0.0);
            for (body_index, unit_pull) in line.jacobian() {
                let body = &self.bodies[body_index];
                let (linear, angular) = body.acceleration(unit_pull);
                let end_per_kg = linear.dot(unit_pull.force_n) + angular.dot(unit_pull.torque_n_m);
                inverse_mass_per_kg += end_per_kg;
                inverse_split_mass_per_kg += end_per_kg * body.line_count;
            }
            line.damping_kg_s = line.rope.damping_kg_s(inverse_mass_per_kg.max(MIN_INVERSE_MASS_PER_KG).recip());
            line.split_mass_kg = inverse_split_mass_per_kg.max(MIN_INVERSE_MASS_PER_KG).recip();
        }
    }

    /// Runs one Jacobi iteration, and returns the greatest change (m/s) that it made to a line's rate of stretch.
    fn iterate(&mut self, seconds: f64) -> f64 {
        let mut max_change_m_s = 0.0_f64;
        for line in &mut self.lines {
            let SolverLine { rope, damping_kg_s, distance_m, split_mass_kg, .. } = *line;
            let last_pull_n = line.tension_n.min(rope.breaking_n);

            // The rate of stretch at the end of the tick, if this line did not pull.
            let mut stretch_m_s = last_pull_n * seconds / split_mass_kg;
            for (body_index, unit_pull) in line.jacobian() {
                let body = &self.bodies[body_index];
                let (linear, angular) = body.acceleration(body.other_forces + body.line_forces);
                stretch_m_s -= (body.velocity_m_s + linear * seconds).dot(unit_pull.force_n);
                stretch_m_s -= (body.angular_velocity_rad_s + angular * seconds).dot(unit_pull.torque_n_m);
            }
            line.tension_n = rope.damped_tension_n(damping_kg_s, distance_m, stretch_m_s, split_mass_kg, seconds);
            line.change_n = line.tension_n.min(rope.breaking_n) - last_pull_n;
            max_change_m_s = max_change_m_s.max(line.change_n.abs() * seconds / split_mass_kg);
        }
        for line in &self.lines {
            for (body_index, unit_pull) in line.jacobian() {
                self.bodies[body_index].line_forces += unit_pull * line.change_n;
            }
        }
        max_change_m_s
    }

    /// Returns the tensions, in the order in which the lines were added. A line that is over its breaking load pulled
    /// only with that load.
    pub fn tensions_n(&self) -> impl Iterator<Item = f64> {
        self.lines.iter().map(|line| line.tension_n)
    }

    /// Returns the wrench that gives each body, with its true mass, the acceleration that was solved for.
    pub fn wrenches(&self) -> impl Iterator<Item = (BodyId, Wrench)> {
        self.bodies.iter().map(|body| {
            let (linear, angular) = body.acceleration(body.other_forces + body.line_forces);
            (body.id, Wrench::new(linear * body.mass_kg, body.inertia_kg_m2 * angular) - body.other_forces)
        })
    }
}
