//! Bodies of any shape float and collide as their shapes say.

use std::f64::consts::{FRAC_PI_2, PI};

use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::import::{Model, ShipFile};
use deepswell::{Berth, BodySettings, Ray, Scene, SeaSettings, ShipSettings, Solid, World};

use crate::common::ships::reference_hull;
use crate::common::{assert_close, cuboid, reference_path, sea};

const SEA_WATER_KG_M3: f64 = 1025.0;

fn calm_world() -> World {
    World::new(&sea(&SeaSettings::calm()))
}

fn cube_at(middle_m: DVec3) -> Solid {
    Solid::cuboid(DVec3::ONE).unwrap().moved(middle_m).unwrap()
}

/// Returns the state of a body that has come to rest at this fraction of the water's density.
fn afloat(solid: &Solid, density: f64) -> deepswell::BodyState {
    let mut world = calm_world();
    let settings = BodySettings::of_solid(solid, density * SEA_WATER_KG_M3 * solid.volume_m3());
    let id = world.add(&settings.with_berth(Berth::default().dropped_from(0.3))).unwrap();
    world.advance_to(20.0).unwrap();
    world.state(id).unwrap()
}

#[test]
fn volumes_are_the_closed_forms_and_an_overlap_counts_once() {
    let sphere = Solid::sphere(1.0).unwrap();
    let compound = |parts: &[Solid]| Solid::compound(parts.iter().cloned()).unwrap();
    let corner = Solid::convex_hull([DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z, DVec3::splat(0.1)]).unwrap();
    let turned = cube_at(DVec3::ZERO).turned(DQuat::from_rotation_y(PI / 4.0)).unwrap();
    for (name, solid, volume_m3, tolerance) in [
        ("sphere", sphere.clone(), 4.0 / 3.0 * PI, 1e-6),
        ("capsule", Solid::capsule(0.5, 3.0).unwrap(), PI * (0.5 + 1.0 / 6.0), 1e-6),
        ("tetrahedron", corner, 1.0 / 6.0, 1e-9),
        ("apart", compound(&[cube_at(DVec3::ZERO), cube_at(DVec3::X * 3.0)]), 2.0, 1e-9),
        ("touching", compound(&[cube_at(DVec3::ZERO), cube_at(DVec3::X)]), 2.0, 1e-9),
        ("half over", compound(&[cube_at(DVec3::ZERO), cube_at(DVec3::X * 0.5)]), 1.5, 1e-9),
        ("corners over", compound(&[cube_at(DVec3::ZERO), cube_at(DVec3::splat(0.5))]), 1.875, 1e-9),
        ("twice the same", compound(&[cube_at(DVec3::ZERO), cube_at(DVec3::ZERO)]), 1.0, 1e-9),
        ("inside", compound(&[cube_at(DVec3::ZERO), sphere.clone()]), 4.0 / 3.0 * PI, 1e-6),
        ("star", compound(&[cube_at(DVec3::ZERO), turned]), 4.0 - 2.0 * 2_f64.sqrt(), 1e-9),
        ("two spheres", compound(&[sphere.clone(), sphere.moved(DVec3::X).unwrap()]), 2.25 * PI, 0.01),
    ] {
        assert_close(solid.volume_m3(), volume_m3, tolerance, name);
    }
}

#[test]
fn a_sphere_a_capsule_and_a_raft_float_at_archimedes_draught() {
    // A cap half a radius deep holds 5/32 of a sphere.
    assert!((afloat(&Solid::sphere(1.0).unwrap(), 5.0 / 32.0).position_m.y - 0.5).abs() < 0.01);
    let log = afloat(&Solid::capsule(0.3, 4.0).unwrap().turned(DQuat::from_rotation_z(1.2)).unwrap(), 0.5);
    let axis = log.world_from_body * DQuat::from_rotation_z(1.2) * DVec3::X;
    assert!(log.position_m.y.abs() < 0.005 && axis.y.abs() < 0.02, "{log:?}");

    let corners_m = [(-2.0, -2.0), (2.0, -2.0), (-2.0, 2.0), (2.0, 2.0)].map(|(x, z)| DVec3::new(x + 7.0, 3.0, z));
    let raft = afloat(&Solid::compound(corners_m.map(cube_at)).unwrap(), 0.25);
    assert!((raft.position_m.y - 0.25).abs() < 1e-3 && (raft.world_from_body * DVec3::Y).y > 0.9999, "{raft:?}");
}

#[test]
fn a_compound_has_the_inertia_of_its_parts() {
    let dumbbell = Solid::compound([cube_at(DVec3::new(1.0, 0.0, 1.0)), cube_at(DVec3::new(-1.0, 0.0, -1.0))]).unwrap();
    let mut world = calm_world();
    let id =
        world.add(&BodySettings::of_solid(&dumbbell, 12.0).with_berth(Berth::default().dropped_from(50.0))).unwrap();
    let inertia = world.floater(id).unwrap().mass().inertia_kg_m2;
    let expected = [14.0, 0.0, -12.0, 0.0, 26.0, 0.0, -12.0, 0.0, 14.0];
    assert!(inertia.to_cols_array().into_iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9));

    // The engine turns it by that same inertia.
    let axis = DVec3::new(1.0, 0.0, 1.0).normalize();
    world.twist(id, axis * 2.0).unwrap();
    world.step().unwrap();
    assert!(world.state(id).unwrap().angular_velocity_rad_s.distance(axis / 60.0) < 1e-4);
}

#[test]
fn a_model_keeps_its_hollows_whether_or_not_it_is_watertight() {
    // Three overlapping blocks make an arch, which is open between x = ±1 and below y = 2.
    let legs = [-2.0, 1.0].map(|x| cuboid(DVec3::new(x, 0.0, -1.0), DVec3::new(x + 1.0, 3.0, 1.0)));
    let arch = [legs.concat(), cuboid(DVec3::new(-2.0, 2.0, -1.0), DVec3::new(2.0, 3.0, 1.0))].concat();
    let solid = Solid::from_triangles(arch).unwrap();
    assert_close(solid.volume_m3(), 16.0, 0.06, "the arch");
    let mut world = calm_world();
    world.add_kinematic(&solid, Default::default()).unwrap();
    let through = |y_m: f64| world.cast_ray(Ray::new(DVec3::new(0.0, y_m, -5.0), DVec3::Z), |_| true);
    assert!(through(1.5).is_none() && (through(2.5).unwrap().distance_m - 4.0).abs() < 0.01);

    let model = Model::load(reference_path("catamaran")).unwrap();
    let hull_m3: f64 = model.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert_close(Solid::from_triangles(model.triangles()).unwrap().volume_m3(), hull_m3, 0.08, "the catamaran");
}

#[test]
fn a_hull_s_convex_pieces_follow_its_surface() {
    for hull in [reference_hull("catamaran"), reference_hull("wigley"), ShipFile::brig().settings.hull] {
        let mut world = calm_world();
        world.add_kinematic(&Solid::from_triangles(hull.panels()).unwrap(), Default::default()).unwrap();
        let (beam_m, size_m) = (hull.size_m().z, hull.size_m());
        let error_of = |[a, b, c]: [DVec3; 3]| {
            let (middle_m, outward) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize());
            let hit = world.cast_ray(Ray::new(middle_m + outward * 0.1 * beam_m, -outward), |_| true).unwrap();
            hit.distance_m / beam_m - 0.1
        };
        let mut gaps: Vec<f64> = hull.panels().map(error_of).collect();
        gaps.sort_by(f64::total_cmp);
        let [worst_bulge, bulge, worst_gap] = [0, gaps.len() / 10, gaps.len() - 1].map(|rank| gaps[rank]);
        println!(
            "{size_m}: bulges by {bulge:.3} of the beam or at worst {worst_bulge:.3}, and is {worst_gap:.3} short"
        );
        assert!(bulge > -0.03 && worst_gap < 0.02);
    }
}

#[test]
fn a_catamaran_passes_over_a_pile_between_its_hulls() {
    let [between_m_s, ahead_m_s] = [0.0, 3.0].map(|z_m| {
        let mut world = calm_world();
        let settings = ShipSettings::new(reference_hull("catamaran"));
        let ship = world.add_ship(&settings, Berth::default().moving_at(2.0)).unwrap();
        let foot_m = DVec3::new(0.5 * settings.hull.size_m().x + 1.0, -5.0, z_m);
        world.add_ground(&cuboid(foot_m - 1.0, foot_m + DVec3::new(1.0, 5.0, 1.0))).unwrap();
        world.advance_to(3.0).unwrap();
        world.state(ship).unwrap().velocity_m_s.x
    });
    assert!(between_m_s > 1.2 && ahead_m_s < 0.8, "{between_m_s} and {ahead_m_s} m/s");
}

#[test]
fn a_scene_file_has_spheres_capsules_and_their_surfaces() {
    let text = "version = 1\n[[body]]\nshape = \"sphere\"\nsize = [1.0, 1.0, 1.0]\nmass = 100.0\nrestitution = 0.5\n\
                [[body]]\nshape = \"capsule\"\nsize = [3.0, 1.0, 1.0]\nmass = 900.0\nposition = [9.0, 0.0]\ngroups = 2\n";
    let mut scene = Scene::parse(text).unwrap();
    assert_eq!(Scene::parse(&scene.to_toml().unwrap()).unwrap().bodies, scene.bodies);
    let launched = scene.launch(&scene.site().unwrap(), 0.0).unwrap();
    assert_eq!(launched.world.collision(launched.bodies[0]).unwrap().restitution, 0.5);
    assert!(
        Scene::parse(&text.replace("[1.0, 1.0, 1.0]", "[2.0, 1.0, 1.0]")).unwrap_err().to_string().contains("round")
    );
    scene.bodies[0].solid = Some(cube_at(DVec3::ZERO));
    assert!(scene.to_toml().unwrap_err().to_string().contains("snapshot"));
}

#[test]
fn shapes_that_cannot_be_are_refused_and_odd_ones_stay_finite() {
    let flat = [DVec3::ZERO, DVec3::X, DVec3::Z, DVec3::new(1.0, 0.0, 1.0)];
    let tilt = DQuat::from_rotation_x(0.7) * DQuat::from_rotation_z(0.4);
    for refused in [
        Solid::sphere(f64::NAN),
        Solid::sphere(-1.0),
        Solid::capsule(1.0, 1.0),
        Solid::cuboid(DVec3::new(1.0, 0.0, 1.0)),
        Solid::convex_hull([]),
        Solid::convex_hull(flat),
        Solid::convex_hull(flat.map(|point| tilt * point)),
        Solid::convex_hull(std::iter::repeat(DVec3::ONE)),
        Solid::compound([]),
        Solid::compound(std::iter::repeat(cube_at(DVec3::ZERO))),
        Solid::from_triangles([[DVec3::ZERO, DVec3::X, DVec3::Z]]),
        cube_at(DVec3::ZERO).moved(DVec3::NAN),
        cube_at(DVec3::ZERO).turned(DQuat::from_rotation_x(FRAC_PI_2) * 2.0),
    ] {
        assert!(refused.is_err(), "{refused:?}");
    }

    let mut random = fastrand::Rng::with_seed(3);
    let mut world = World::new(&sea(&SeaSettings::default()));
    for index in 0..12 {
        let size_m = DVec3::from_array([(); 3].map(|()| 0.1 * 50_f64.powf(random.f64())));
        let mut point = || size_m * DVec3::new(random.f64(), random.f64(), random.f64());
        let soup: Vec<[DVec3; 3]> = (0..=index).map(|_| [point(), point(), point()]).collect();
        let made = if index % 3 == 0 { Solid::from_triangles(soup) } else { Solid::convex_hull(soup.into_flattened()) };
        let Ok(solid) = made else { continue };
        let berth = Berth::at(DVec2::X * 20.0 * f64::from(index));
        world.add(&BodySettings::of_solid(&solid, 1e-3 + 400.0 * solid.volume_m3()).with_berth(berth)).unwrap();
    }
    world.advance_to(5.0).unwrap();
    assert!(world.bodies().count() > 8 && world.bodies().all(|id| world.state(id).unwrap().position_m.y.abs() < 6.0));
}
