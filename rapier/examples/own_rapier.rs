//! A ship in a rapier world that the host owns and steps, in `f32`: run `cargo run --example own_rapier` in
//! this crate's folder. It needs none of deepswell's features.

use deepswell::glam::{DVec3, EulerRot};
use deepswell::{Berth, BodyState, Hull, Sea, SeaSettings, Ship, ShipSettings, TimeStep, Water, Waves};
use rapier3d::prelude::*;

/// Floats a barge for a minute, and gives its state before each tick.
pub fn float(sea: &Sea) -> deepswell::Result<Vec<BodyState>> {
    let mut physics = PhysicsWorld::new();
    let tick_s = f64::from(physics.integration_parameters.dt);
    let substeps = physics.integration_parameters.num_solver_iterations;
    let mut states = Vec::new();

    let mut water = Water::new(sea);
    let mut ship = Ship::new(&ShipSettings::new(Hull::from_bytes(include_bytes!("../../assets/ships/barge.hull"))?))?;
    let (mass, start) = (ship.hull().mass(), Berth::default().state(ship.hull(), &water)?);
    let mass = MassProperties::new(Vector::ZERO, mass.mass_kg as f32, mass.inertia_kg_m2.diagonal().as_vec3());
    let body = RigidBodyBuilder::dynamic().translation(start.position_m.as_vec3()).can_sleep(false);
    let (handle, _) = physics.insert(body, ColliderBuilder::cuboid(10.0, 2.0, 4.0).mass_properties(mass));
    for tick in 0..3600 {
        water.set_time(f64::from(tick) * tick_s)?;
        let body = &mut physics.bodies[handle];
        let state = BodyState::at(body.translation().as_dvec3())
            .with_rotation(body.rotation().as_dquat())
            .with_velocities(body.linvel().as_dvec3(), body.angvel().as_dvec3());
        let wrench = ship.wrench(&water, &state, TimeStep::new(tick_s).with_substeps(substeps as u32))?;
        body.reset_forces(false); // rapier keeps them until they are reset.
        body.reset_torques(false);
        body.add_force(wrench.force_n.as_vec3(), false);
        body.add_torque(wrench.torque_n_m.as_vec3(), false);
        physics.step();

        states.push(state);
    }
    Ok(states)
}

fn main() -> deepswell::Result<()> {
    let states = float(&Sea::new(&SeaSettings::new(Waves::height(2.0, 7.0).coming_from(1.0)))?)?;
    let squares = states.iter().map(|state| {
        let (_, pitch, roll) = state.world_from_body.to_euler(EulerRot::YZX);
        DVec3::new(state.position_m.y, pitch.to_degrees(), roll.to_degrees()).powf(2.0)
    });
    let [heave, pitch, roll] = (squares.sum::<DVec3>() / states.len() as f64).powf(0.5).to_array();
    println!("RMS heave {heave:.4} m, pitch {pitch:.4}°, roll {roll:.4}°");
    Ok(())
}
