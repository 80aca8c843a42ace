//! Things come to rest on the seabed, anchors find the real ground, and nothing starts inside anything.

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{
    Berth, BodySettings, Command, Controller, Controls, Depth, Hole, Launched, Motion, Scene, SeaSettings, World,
};

use crate::common::ships::Trial;
use crate::common::{assert_close, sea};

fn shallow(depth_m: f64) -> SeaSettings {
    SeaSettings::calm().with_depth(Depth::Metres(depth_m))
}

#[test]
fn a_wreck_and_a_block_come_to_rest_on_the_seabed() {
    let mut trial = Trial::new(&ShipFile::brig().settings, &shallow(10.0), 30.0, Berth::default());
    for x_m in [-8.0, 0.0, 8.0] {
        trial.ship().add_hole(Hole::new(DVec3::new(x_m, -1.5, 1.0), 2.0)).unwrap();
    }
    let far = Berth::at(DVec2::splat(5e6));
    let block = trial.world.add(&BodySettings::floating_box(DVec3::ONE, 7800.0).with_berth(far)).unwrap();
    let wreck = trial.after(120.0);
    let corners_m = trial.ship().hull().panels().flatten();
    let lowest_m = corners_m.map(|corner_m| wreck.to_world(corner_m).y).fold(f64::MAX, f64::min);
    assert!((lowest_m + 10.0).abs() < 0.05 && wreck.velocity_m_s.length() < 0.02, "{lowest_m} m: {wreck:?}");
    assert_close(trial.world.state(block).unwrap().position_m.y, -9.5, 1e-3, "the block's middle");
    assert!(
        trial.world.impacts().any(|impact| impact.bodies.contains(&block) && impact.bodies.contains(&World::SEABED))
    );

    trial.world.set_sea(&sea(&shallow(14.0)));
    trial.after(5.0);
    assert_close(trial.world.state(block).unwrap().position_m.y, -13.5, 1e-3, "in a deeper sea");
}

#[test]
fn a_character_wades_on_a_shallow_seabed() {
    let mut world = World::new(&sea(&shallow(0.8)));
    let id = world.add_character(&Controller::default(), None, DVec3::new(3e4, 1.0, 0.0)).unwrap();
    world.command(id, Command::walk(DVec2::Y)).unwrap();
    world.advance_to(3.0).unwrap();
    let wader = world.character(id).unwrap();
    assert!(wader.motion == Motion::Walking && wader.world_position_m().z > 3.0, "{wader:?}");
    assert_close(wader.world_position_m().y, -0.8, 1e-4, "its feet");
}

#[test]
fn an_anchor_lands_on_the_highest_ground_that_its_cable_reaches() {
    // The brig has 60 m of cable.
    let cases = [
        (None, Some(-4.0), Some(-4.0)),
        (None, Some(-500.0), None),
        (Some(200.0), Some(-6.0), Some(-6.0)),
        (Some(20.0), None, Some(-20.0)),
        (Some(20.0), Some(-30.0), Some(-20.0)),
    ];
    for (depth_m, ground_m, expected_m) in cases {
        let water = depth_m.map_or(SeaSettings::calm(), shallow).with_current(DVec2::NEG_X);
        let mut trial = Trial::new(&ShipFile::brig().settings, &water, 30.0, Berth::default())
            .ordered(Controls::default().with_anchor(true));
        if let Some(y_m) = ground_m {
            let corners_m = [(-2e3, -2e3), (-2e3, 2e3), (4e3, 0.0)].map(|(x_m, z_m)| DVec3::new(x_m, y_m, z_m));
            trial.world.add_ground(&[corners_m]).unwrap();
        }
        let drifted_m = trial.after(300.0).position_m.xz().length();
        let lying_m = trial.ship().anchored_m().map(|lying_m| (lying_m.y * 1e3).round() / 1e3);
        assert_eq!(lying_m, expected_m, "depth {depth_m:?}, ground {ground_m:?}");
        assert_eq!(drifted_m < 62.0, expected_m.is_some(), "{drifted_m} m");
    }
}

fn launch(tables: &str) -> Launched {
    let scene = Scene::parse(&format!("version = 1\n[sea]\nwind = 0.0\n{tables}")).unwrap();
    scene.launch(&scene.site().unwrap(), 0.0).unwrap()
}

#[test]
fn what_a_scene_puts_in_an_impossible_place_is_named_and_starts_quietly_elsewhere() {
    let crates = "[[body]]\nsize = [2.0, 1.0, 2.0]\nmass = 900.0\n".repeat(40);
    let moored = "[[ship]]\nname = \"a\"\n[[mooring]]\nbody = \"a\"\ncleat = [9.0, 2.4, 0.0]\nbollard = [95.0, 2.0, 0.0]\nlength = 12.0";
    let cases = [
        ("[[land]]\ngenerated = \"island\"\n[[ship]]\nname = \"brig\"", 1, "ship 1 (\"brig\") is inside the land"),
        ("[[ship]]\n[[ship]]\nposition = [3.0, 1.0]\nheading = 30.0", 1, "ship 2 overlaps ship 1"),
        ("[[ship]]\n[[body]]\nsize = [1.0, 0.5, 1.0]\nmass = 200.0", 1, "body 1 overlaps ship 1"),
        ("depth = 1.0\n[[ship]]", 1, "ship 1 is inside the seabed"),
        (&crates, 39, "body 2 overlaps body 1"),
        (moored, 1, "mooring 1 is 12 m long, but its bollard is 86.0 m from"),
    ];
    for (tables, count, cause) in cases {
        let Launched { mut world, faults, .. } = launch(tables);
        assert!(faults.len() == count && faults[0].contains(cause), "{faults:?}");
        // A ship that is set down on its keel falls over.
        let most_m_s = if cause.contains("seabed") { 2.0 } else { 0.1 };
        while world.time_s() < 4.0 {
            world.step().unwrap();
            for state in world.bodies().filter_map(|id| world.state(id)) {
                assert!(state.velocity_m_s.length() < most_m_s && state.position_m.y < 1.5, "{cause}: {state:?}");
            }
        }
    }
}

#[test]
fn built_in_scenes_and_things_side_by_side_have_no_faults() {
    for name in Scene::names() {
        let scene = Scene::named(name).unwrap();
        assert_eq!(scene.launch(&scene.site().unwrap(), 0.0).unwrap().faults, [""; 0], "{name}");
    }
    let beside = "[[ship]]\n[[ship]]\nposition = [0.0, 6.9]\n[[body]]\nsize = [0.5, 0.5, 0.5]\nmass = 60.0\nposition = [2.0, 1.0]\ndrop = 3.0";
    assert_eq!(launch(beside).faults, [""; 0]);
}
