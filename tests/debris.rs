//! Simple bodies have the drag and the stability of their shapes.

use std::f64::consts::{FRAC_PI_4, PI};

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{Berth, BodySettings, BodyState, Probe, Scene, SeaSettings, Shape, World};

use crate::common::{RATES_HZ, assert_close, sea};

const WATER_KG_M3: f64 = 1025.0;
const AIR_KG_M3: f64 = 1.225;

fn after(water: &SeaSettings, rate_hz: f64, body: &BodySettings, seconds: f64) -> BodyState {
    let mut world = World::new(&sea(water));
    world.set_rate(rate_hz).unwrap();
    let id = world.add(body).unwrap();
    world.advance_to(seconds).unwrap();
    world.state(id).unwrap()
}

fn in_a_calm(body: &BodySettings, seconds: f64) -> BodyState {
    after(&SeaSettings::calm(), 60.0, body, seconds)
}

fn tilt_deg(state: &BodyState) -> f64 {
    (state.world_from_body * DVec3::Y).angle_between(DVec3::Y).to_degrees()
}

fn terminal_m_s(net_kg: f64, fluid_kg_m3: f64, drag_area_m2: f64) -> f64 {
    (2.0 * net_kg * 9.81 / (fluid_kg_m3 * drag_area_m2)).sqrt()
}

#[test]
fn terminal_speeds_are_the_textbook_s_in_water_and_in_air() {
    // The coefficients are White's (Fluid Mechanics): a cube, a square plate, and a cylinder 2 diameters long.
    let cases = [
        (Shape::Box, DVec3::splat(0.2), 7800.0, 1.07),
        (Shape::Box, DVec3::splat(5.0), 2400.0, 1.07),
        (Shape::Box, DVec3::splat(1.0), 1100.0, 1.07),
        (Shape::Box, DVec3::new(2.0, 0.02, 2.0), 7800.0, 1.18),
        (Shape::Barrel, DVec3::new(1.2, 0.6, 0.6), 2400.0, 0.68),
    ];
    for rate_hz in RATES_HZ {
        for (shape, size_m, density_kg_m3, coefficient) in cases {
            let volume_m3 = size_m.element_product() * if shape == Shape::Barrel { FRAC_PI_4 } else { 1.0 };
            let body = BodySettings::new(shape, size_m, density_kg_m3 * volume_m3);
            let expected_m_s =
                terminal_m_s((density_kg_m3 - WATER_KG_M3) * volume_m3, WATER_KG_M3, coefficient * size_m.x * size_m.z);
            let sinking_m_s = -after(&SeaSettings::calm(), rate_hz, &body, 15.0).velocity_m_s.y;
            assert_close(sinking_m_s, expected_m_s, 0.08, &format!("{shape:?} {size_m} at {rate_hz} Hz"));
        }
        let falling = BodySettings::floating_box(DVec3::ONE, 20.0).with_berth(Berth::default().dropped_from(5000.0));
        let falling_m_s = -after(&SeaSettings::calm(), rate_hz, &falling, 15.0).velocity_m_s.y;
        assert_close(falling_m_s, terminal_m_s(20.0, AIR_KG_M3, 1.07), 0.03, "a light crate in the air");
        let rising = BodySettings::floating_box(DVec3::ONE, 1.0).with_berth(Berth::default().dropped_from(-50.0));
        for seconds in [0.1, 3.0] {
            let rising_m_s = after(&SeaSettings::calm(), rate_hz, &rising, seconds).velocity_m_s.y;
            assert_close(
                rising_m_s,
                terminal_m_s(WATER_KG_M3 - 1.0, WATER_KG_M3, 1.07),
                0.03,
                "a light crate from below",
            );
        }
    }
    let probes = Probe::around_box(DVec3::splat(0.2));
    let by_hand = BodySettings::floating_box(DVec3::splat(0.2), 62.0).with_probes(probes);
    assert_close(-in_a_calm(&by_hand, 15.0).velocity_m_s.y, 4.95, 0.03, "a steel cube on probes placed by hand");
}

#[test]
fn the_wind_drives_a_float_as_fast_as_its_dry_and_wet_sides_say() {
    let raft = BodySettings::floating_box(DVec3::new(2.0, 0.5, 2.0), 0.2 * 2.0 * WATER_KG_M3);
    let drift_m_s = after(&SeaSettings::calm().with_air(DVec2::X * 15.0), 60.0, &raft, 40.0).velocity_m_s.x;
    let ratio = (0.8 * AIR_KG_M3 / (0.2 * WATER_KG_M3)).sqrt();
    assert_close(drift_m_s, 15.0 * ratio / (1.0 + ratio), 0.05, "leeway");
}

#[test]
fn a_launch_and_a_hulk_carry_their_way_and_a_drift_dies_out() {
    let moving = Berth::default().moving_at(5.0);
    let launch = BodySettings::new(Shape::Ship, DVec3::new(8.0, 2.0, 3.0), 9000.0).with_berth(moving);
    let coasted = in_a_calm(&launch, 60.0);
    assert!((40.0..200.0).contains(&coasted.position_m.x) && tilt_deg(&coasted) < 1.5, "{coasted:?}");

    let mut world = World::new(&sea(&SeaSettings::calm()));
    let mut brig = ShipFile::brig().settings;
    brig.fins.clear();
    let ship = world.add_ship(&brig, moving).unwrap();
    let hulk = world.add_hulk(&brig, Berth::at(DVec2::Y * 50.0).moving_at(5.0)).unwrap();
    world.advance_to(60.0).unwrap();
    let [ship_m, hulk_m] = [ship, hulk].map(|id| world.state(id).unwrap().position_m.x);
    assert_close(hulk_m, ship_m, 0.2, "a hulk's run against its ship's");

    let raft = BodySettings::floating_box(DVec3::new(3.0, 0.6, 2.0), 900.0).with_berth(Berth::default().moving_at(1.0));
    assert!(in_a_calm(&raft, 180.0).velocity_m_s.length() < 1e-3);
}

#[test]
fn a_log_falls_flat_and_ballast_stands_it_up() {
    for rate_hz in RATES_HZ {
        for (size_m, mass_kg) in [(DVec3::new(0.3, 4.0, 0.3), 180.0), (DVec3::new(1.0, 2.0, 0.6), 100.0)] {
            let post = BodySettings::floating_box(size_m, mass_kg).with_berth(Berth::default().heeled(0.1));
            let fallen = after(&SeaSettings::calm(), rate_hz, &post, 30.0);
            assert_close(tilt_deg(&fallen), 90.0, 0.01, &format!("{size_m} at {rate_hz} Hz"));
        }
        let spar = BodySettings::floating_box(DVec3::new(0.3, 4.0, 0.3), 0.75 * 0.36 * WATER_KG_M3);
        let spar = spar.with_centre_of_mass(DVec3::NEG_Y).with_berth(Berth::default().heeled(1.5));
        let standing = after(&SeaSettings::calm(), rate_hz, &spar, 90.0);
        assert!(tilt_deg(&standing) < 1.0, "{standing:?}");
        assert_close(standing.position_m.y, -2.0, 0.005, "3 m of it is under water, and its weight is 1 m up");
    }
}

#[test]
fn a_square_timber_floats_flat_when_light_and_on_its_edge_at_half_the_water_s_density() {
    // Its upright metacentric height is (1/12s + s/2 − 1/2) sides at a density share s, and negative from 0.21 to 0.79.
    for (share, expected_deg) in [(0.15, 0.0), (0.5, 45.0), (0.85, 0.0)] {
        let timber = BodySettings::floating_box(DVec3::new(4.0, 0.5, 0.5), share * WATER_KG_M3);
        let lying = in_a_calm(&timber.with_berth(Berth::default().heeled(0.05)), 30.0);
        assert!((tilt_deg(&lying) - expected_deg).abs() < 0.5, "{share}: {}°", tilt_deg(&lying));
    }
}

#[test]
fn a_barrel_floats_at_the_draught_of_a_circle_s_segment() {
    let (radius_m, draught_m) = (0.3, 0.15_f64);
    let angle_rad = 2.0 * PI / 3.0;
    let segment_m2 = 0.5 * radius_m * radius_m * (angle_rad - angle_rad.sin());
    let barrel = BodySettings::new(Shape::Barrel, DVec3::new(1.2, 0.6, 0.6), WATER_KG_M3 * 1.2 * segment_m2);
    // It is cut into twelve staves.
    assert_close(radius_m - in_a_calm(&barrel, 10.0).position_m.y, draught_m, 0.03, "draught");
}

#[test]
fn probes_placed_by_hand_keep_a_tall_body_upright() {
    let size_m = DVec3::new(1.0, 4.0, 1.0);
    let post = BodySettings::floating_box(size_m, 2000.0).with_probes(Probe::around_box(size_m));
    assert!(tilt_deg(&in_a_calm(&post.with_berth(Berth::default().heeled(0.3)), 90.0)) < 1.0);
}

#[test]
fn a_scene_s_com_moves_a_body_s_weight_and_not_its_shape() {
    let text = "version = 1\n[sea]\nwind = 0.0\ndepth = 5.0\n[[body]]\nsize = [2.0, 1.0, 2.0]\nmass = 9000.0\ncom = [0.3, -0.4, 0.0]";
    let scene = Scene::parse(text).unwrap();
    assert_eq!(Scene::parse(&scene.to_toml().unwrap()).unwrap(), scene);
    let mut launched = scene.launch(&scene.site().unwrap(), 0.0).unwrap();
    launched.world.advance_to(15.0).unwrap();
    let sunk = launched.world.state(launched.bodies[0]).unwrap();
    assert!((sunk.position_m.y + 4.9).abs() < 0.01 && sunk.velocity_m_s.xz().length() < 1e-3, "{sunk:?}");
    assert!(Scene::parse(&text.replace("-0.4", "-4.0")).unwrap_err().to_string().contains("centre of mass"));
}
