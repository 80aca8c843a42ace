//! Avian bodies afloat, with no window.

#[path = "../../tests/common/voyage.rs"]
mod voyage;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_deepswell::{DeepswellPlugin, Floating, SeaWater};
use deepswell::glam::{self, DVec3};
use deepswell::{Berth, BodyState, Floater, Sea, SeaSettings, Ship};

/// An app in which each update is one physics tick.
fn app(sea: &Sea) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default(), DeepswellPlugin::default()))
        .insert_resource(SeaWater::new(sea))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    // The first update takes no time.
    app.update();
    app
}

fn state(app: &App, body: Entity) -> BodyState {
    let transform = app.world().get::<Transform>(body).unwrap();
    BodyState::at(transform.translation.as_dvec3().to_array().into())
        .with_rotation(glam::Quat::from_array(transform.rotation.to_array()).as_dquat())
}

#[test]
fn the_barge_moves_in_avian_as_it_does_in_our_world() {
    let mut app = app(&voyage::sea());
    let ship = Ship::new(&voyage::barge()).unwrap();
    let start_m = Berth::default().state(ship.hull(), app.world().resource::<SeaWater>()).unwrap().position_m;
    let transform = Transform::from_translation(start_m.as_vec3().to_array().into());
    let body = app.world_mut().spawn((Floating::from(ship), transform, Collider::cuboid(20.0, 4.0, 8.0))).id();
    let mut states = Vec::new();
    for _ in 0..voyage::TICKS {
        states.push(state(&app, body));
        app.update();
    }
    assert!((app.world().resource::<SeaWater>().time_s() - 60.0).abs() < 1e-3);
    voyage::assert_same_ship("Avian", voyage::motions(&states));
}

#[test]
fn a_raft_sinks_by_its_cargo_s_weight_and_the_sea_pauses_with_the_physics() {
    let mut app = app(&Sea::new(&SeaSettings::calm()).unwrap());
    let raft = Floating::from(Floater::from_box(DVec3::new(4.0, 1.0, 2.0), 2050.0).unwrap());
    let raft = app.world_mut().spawn((raft, Transform::from_xyz(0.0, 0.25, 0.0), Collider::cuboid(4.0, 1.0, 2.0))).id();
    app.world_mut().spawn((
        RigidBody::Dynamic,
        Transform::from_xyz(0.0, 1.3, 0.0),
        Collider::cuboid(1.0, 1.0, 1.0),
        Mass(820.0),
    ));
    for _ in 0..600 {
        app.update();
    }
    assert!((state(&app, raft).position_m.y - 0.15).abs() < 0.005, "{:?}", state(&app, raft));

    let before_s = app.world().resource::<SeaWater>().time_s();
    app.world_mut().resource_mut::<Time<Physics>>().pause();
    for _ in 0..10 {
        app.update();
    }
    assert!(app.world().resource::<SeaWater>().time_s() - before_s < 0.02);
}
