//! Our forces in other people's physics, axes and units.

use deepswell::glam::{DMat3, DQuat, DVec3, dvec3};
use deepswell::{Axes, Berth, BodyState, MassProperties, Ship, TimeStep, Water, Wrench};

use crate::common::voyage;

fn all_axes() -> [Axes; 5] {
    let feet = Axes::new(DVec3::NEG_Y, DVec3::X, DVec3::Z, 0.3048).unwrap();
    [Axes::UNREAL, Axes::UNITY, Axes::GODOT, Axes::Z_UP, feet]
}

#[test]
fn a_ship_heading_east_in_unreal_is_turned_a_quarter_about_z() {
    let ours = BodyState::at(dvec3(1.0, 2.0, 3.0))
        .with_rotation(DQuat::from_rotation_arc(DVec3::X, DVec3::Z))
        .with_velocities(DVec3::Z, DVec3::NEG_Y);
    let theirs = Axes::UNREAL.to_host(ours);
    assert_eq!((theirs.position_m, theirs.velocity_m_s), (dvec3(100.0, 300.0, 200.0), DVec3::Y * 100.0));
    assert!(theirs.world_from_body.abs_diff_eq(DQuat::from_rotation_z(90_f64.to_radians()), 1e-12));
    assert_eq!(theirs.angular_velocity_rad_s, DVec3::Z, "to starboard");
    assert_eq!(Axes::UNREAL.to_host(Wrench::new(DVec3::Y, DVec3::X)), Wrench::new(DVec3::Z * 100.0, DVec3::X * -1e4));
    assert_eq!(Axes::UNREAL.unscaled().from_host(DVec3::Z), DVec3::Y);
}

/// Semi-implicit Euler, which is the same algebra in any axes of either hand.
fn stepped(state: BodyState, mass: MassProperties, wrench: Wrench, gravity: DVec3, seconds: f64) -> BodyState {
    let turn = DMat3::from_quat(state.world_from_body);
    let velocity = state.velocity_m_s + (wrench.force_n / mass.mass_kg + gravity) * seconds;
    let spin = state.angular_velocity_rad_s
        + turn * mass.inertia_kg_m2.inverse() * turn.transpose() * wrench.torque_n_m * seconds;
    BodyState::at(state.position_m + velocity * seconds)
        .with_rotation((DQuat::from_scaled_axis(spin * seconds) * state.world_from_body).normalize())
        .with_velocities(velocity, spin)
}

#[test]
fn a_ship_takes_the_same_path_in_any_axes_and_units() {
    let sail = |axes: Axes| {
        let (mut water, mut ship) = (Water::new(&voyage::sea()), Ship::new(&voyage::barge()).unwrap());
        let (mass, gravity) = (axes.to_host(ship.hull().mass()), axes.to_host(DVec3::NEG_Y * 9.81));
        let mut state = axes.to_host(Berth::default().heading(0.4).heeled(0.2).state(ship.hull(), &water).unwrap());
        for tick in 0..120 {
            water.set_time(f64::from(tick) / 30.0).unwrap();
            let wrench = ship.wrench(&water, &axes.from_host(state), TimeStep::new(1.0 / 30.0)).unwrap();
            state = stepped(state, mass, axes.to_host(wrench), gravity, 1.0 / 30.0);
        }
        axes.from_host(state).to_world(dvec3(10.0, 2.0, 4.0))
    };
    let ours_m = sail(Axes::default());
    for axes in all_axes() {
        assert!(sail(axes).distance(ours_m) < 1e-4, "{axes:?}");
    }
}

#[test]
fn axes_that_are_not_square_are_refused() {
    for (east, unit_m) in [(DVec3::X, 1.0), (DVec3::Z * 2.0, 1.0), (DVec3::NAN, 1.0), (DVec3::Z, 0.0)] {
        assert!(Axes::new(DVec3::X, DVec3::Y, east, unit_m).is_err());
    }
}
