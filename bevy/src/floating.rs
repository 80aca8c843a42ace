//! Bodies that the water pushes on.

use avian3d::dynamics::solver::solver_body::SolverBody;
use avian3d::prelude::*;
use bevy::prelude::*;
use deepswell::glam::{self, DVec3};
use deepswell::{BodyState, Floater, Ship, TimeStep};

use crate::SeaWater;

/// Makes an entity a dynamic body that floats, and gives it the mass and the inertia that belong to that. Its origin is
/// its centre of mass, and its bow is its +X. Add a collider if it is to collide.
#[derive(Component, Clone, Debug)]
#[require(RigidBody::Dynamic, SleepingDisabled, NoAutoMass, NoAutoAngularInertia, NoAutoCenterOfMass)]
#[non_exhaustive]
pub enum Floating {
    /// On its whole hull, with its fittings.
    Ship(Box<Ship>),
    /// On a few probes, which is far cheaper.
    Probes(Box<Floater>),
}

impl From<Ship> for Floating {
    fn from(ship: Ship) -> Self {
        Self::Ship(ship.into())
    }
}

impl From<Floater> for Floating {
    fn from(floater: Floater) -> Self {
        Self::Probes(floater.into())
    }
}

impl Floating {
    /// Its ship, if it is one: to give it orders, change its handling or hole it.
    pub fn ship_mut(&mut self) -> Option<&mut Ship> {
        if let Self::Ship(ship) = self { Some(ship) } else { None }
    }

    fn mass(&self) -> deepswell::MassProperties {
        match self {
            Self::Ship(ship) => ship.hull().mass(),
            Self::Probes(floater) => floater.mass(),
        }
    }

    /// Forgets the last tick. Call this after teleporting the body or setting its velocity.
    pub fn reset(&mut self) {
        match self {
            Self::Ship(ship) => ship.reset(),
            Self::Probes(floater) => floater.reset(),
        }
    }
}

// Bevy has another version of glam.
fn ours(vector: Vec3) -> DVec3 {
    vector.as_dvec3().to_array().into()
}

fn theirs(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

pub(crate) fn give_mass(added: On<Insert, Floating>, bodies: Query<&Floating>, mut commands: Commands) {
    let Ok(mass) = bodies.get(added.entity).map(Floating::mass) else { return };
    let inertia =
        AngularInertia::from_mat3_unchecked(Mat3::from_cols_array(&mass.inertia_kg_m2.as_mat3().to_cols_array()));
    commands.entity(added.entity).try_insert((Mass(mass.mass_kg as f32), inertia, CenterOfMass::ZERO));
}

/// Euler's −ω × Iω.
fn gyroscopic_n_m(floating: &Floating, state: &BodyState) -> DVec3 {
    let spin_rad_s = state.world_from_body.inverse() * state.angular_velocity_rad_s;
    state.world_from_body * (floating.mass().inertia_kg_m2 * spin_rad_s).cross(spin_rad_s)
}

pub(crate) fn apply_forces(
    water: Res<SeaWater>,
    (time, substeps): (Res<Time<Physics>>, Res<SubstepCount>),
    mut bodies: Query<(Entity, &mut Floating, Forces, &SolverBody)>,
) {
    let step = TimeStep::new(time.delta_secs_f64()).with_substeps(substeps.0);
    bodies.par_iter_mut().for_each(|(entity, mut floating, mut body, solver)| {
        let state = BodyState::at(ours(body.position().0))
            .with_rotation(glam::Quat::from_array(body.rotation().to_array()).as_dquat())
            .with_velocities(ours(body.linear_velocity()), ours(body.angular_velocity()));
        let wrench = match &mut *floating {
            Floating::Ship(ship) => ship.wrench(&water, &state, step),
            Floating::Probes(floater) => floater.wrench(&water, &state, step),
        };
        match wrench {
            Ok(wrench) => {
                body.apply_force(theirs(wrench.force_n));
                // Avian takes any inertia of over 10⁶ kg·m² to be a sphere's, and so leaves a ship's gyroscopic torque out.
                let left_out_n_m = if solver.is_gyroscopic() { DVec3::ZERO } else { gyroscopic_n_m(&floating, &state) };
                body.apply_torque(theirs(wrench.torque_n_m + left_out_n_m));
            }
            Err(error) => bevy::log::warn_once!("{entity} cannot float: {error}"),
        }
    });
}
