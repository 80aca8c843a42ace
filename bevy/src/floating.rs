//! The `Floating` component, and the system that applies the water's forces to Avian's bodies on each physics step.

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
    /// The body floats on its whole hull, and has fittings.
    Ship(Box<Ship>),
    /// The body floats on a few probes, which is far cheaper.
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
    /// The ship, if this is one. Use it to set the controls, change the handling or open a hole.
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

// Bevy uses another version of glam, so vectors are converted by way of arrays.
fn from_bevy(vector: Vec3) -> DVec3 {
    vector.as_dvec3().to_array().into()
}

fn to_bevy(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

/// Gives a body the mass and inertia of its `Floating` component, in place of those of its collider.
pub(crate) fn set_mass_properties(added: On<Insert, Floating>, bodies: Query<&Floating>, mut commands: Commands) {
    let Ok(mass) = bodies.get(added.entity).map(Floating::mass) else { return };
    let inertia =
        AngularInertia::from_mat3_unchecked(Mat3::from_cols_array(&mass.inertia_kg_m2.as_mat3().to_cols_array()));
    commands.entity(added.entity).try_insert((Mass(mass.mass_kg as f32), inertia, CenterOfMass::ZERO));
}

/// The gyroscopic torque of Euler's equations, −ω × Iω, in world axes.
fn gyroscopic_n_m(floating: &Floating, state: &BodyState) -> DVec3 {
    let spin_rad_s = state.world_from_body.inverse() * state.angular_velocity_rad_s;
    state.world_from_body * (floating.mass().inertia_kg_m2 * spin_rad_s).cross(spin_rad_s)
}

fn state_of(body: &impl ReadRigidBodyForces) -> BodyState {
    BodyState::at(from_bevy(body.position().0))
        .with_rotation(glam::Quat::from_array(body.rotation().to_array()).as_dquat())
        .with_velocities(from_bevy(body.linear_velocity()), from_bevy(body.angular_velocity()))
}

pub(crate) fn apply_forces(
    mut water: ResMut<SeaWater>,
    time: Res<Time<Physics>>,
    substeps: Res<SubstepCount>,
    mut bodies: Query<(Entity, &mut Floating, Forces, &SolverBody)>,
) {
    let step = TimeStep::new(time.delta_secs_f64()).with_substeps(substeps.0);
    bodies.par_iter_mut().for_each(|(entity, mut floating, mut body, solver)| {
        let state = state_of(&body);
        let wrench = match &mut *floating {
            Floating::Ship(ship) => ship.wrench(&water, &state, step),
            Floating::Probes(floater) => floater.wrench(&water, &state, step),
        };
        match wrench {
            Ok(wrench) => {
                body.apply_force(to_bevy(wrench.force_n));
                // Avian takes any inertia of over 10⁶ kg·m² to be a sphere's, and so leaves a ship's gyroscopic torque out.
                let missing_n_m = if solver.is_gyroscopic() { DVec3::ZERO } else { gyroscopic_n_m(&floating, &state) };
                body.apply_torque(to_bevy(wrench.torque_n_m + missing_n_m));
            }
            Err(error) => bevy::log::warn_once!("{entity} cannot float: {error}"),
        }
    });
    for (entity, mut floating, body, _) in &mut bodies {
        if let Some(ship) = floating.ship_mut() {
            // A bad state has been reported above.
            _ = ship.leave_wake(&mut water, entity.to_bits(), &state_of(&body));
        }
    }
}
