//! The tutorial shows the files that are built and run, and its boat behaves as the page says.
//!
//! `scripts/test-window` runs the program itself, and presses its keys.

use std::path::Path;

use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{Controls, Scene};

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().replace('\r', "")
}

#[test]
fn the_page_shows_each_file_whole() {
    let page = read("docs/tutorial.md");
    for path in ["assets/boat/hull.obj", "assets/boat/boat.toml", "assets/boat/bay.toml", "examples/boat.rs"] {
        assert!(page.contains(&format!("\n{}```\n", read(path))), "docs/tutorial.md does not show {path} as it is");
    }
}

#[test]
fn the_boat_goes_ahead_turns_to_starboard_and_stays_upright() {
    let scene = Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/boat/bay.toml")).unwrap();
    let launched = scene.launch(&scene.site().unwrap(), 0.0).unwrap();
    assert!(launched.faults.is_empty(), "{:?}", launched.faults);
    let (boat, mut world) = (launched.ships[0].0, launched.world);
    let mut drive_until = |time_s: f64, helm: f64| {
        world.ship_mut(boat).unwrap().set_controls(Controls::default().with_throttle(1.0).with_helm(helm)).unwrap();
        world.advance_to(time_s).unwrap();
        world.state(boat).unwrap()
    };

    let straight = drive_until(8.0, 0.0);
    let bow = straight.world_from_body * DVec3::X;
    assert!(straight.velocity_m_s.dot(bow) > 2.0, "{straight:?}");

    let turned = drive_until(11.0, 1.0);
    let turn_deg = bow.xz().angle_to((turned.world_from_body * DVec3::X).xz()).to_degrees();
    assert!(turn_deg > 30.0, "it turned by {turn_deg}°");
    assert!((turned.world_from_body * DVec3::Y).y > 30_f64.to_radians().cos(), "{turned:?}");
}
