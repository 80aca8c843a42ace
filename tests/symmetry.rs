//! A symmetric model makes a symmetric hull, which goes straight.

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::import::{HullSettings, Loading, Model, Prepared, ShipFile};
use deepswell::{Berth, Controls, Fin, Hull, Propeller, SeaSettings, ShipSettings};

use crate::common::ships::{Trial, angles};
use crate::common::{assert_close, cuboid, greater};

type Triangles = Vec<[DVec3; 3]>;

/// How the quads of a boat's port side are cut into triangles.
#[derive(Clone, Copy, PartialEq)]
enum PortDiagonals {
    Mirrored,
    Crossed,
}

fn mirror_image(point_m: DVec3) -> DVec3 {
    point_m.with_z(-point_m.z)
}

/// A hard-chine boat, 6 m by 2.4 m and 1 m deep, with few and twisted quads.
fn boat(diagonals: PortDiagonals) -> Triangles {
    let stations = [(-3.0, 1.0, 0.0), (-1.0, 1.2, 0.0), (0.5, 1.1, 0.0), (3.0, 0.05, 0.5)];
    let sections = stations.map(|(x_m, half_beam_m, keel_m)| {
        let chine_m = DVec3::new(x_m, 0.3 + 0.7 * keel_m, half_beam_m * (0.9 - keel_m));
        [DVec3::new(x_m, 1.0, 0.0), DVec3::new(x_m, 1.0, half_beam_m), chine_m, DVec3::new(x_m, keel_m, 0.0)]
    });
    let [transom, .., mut stem] = sections;
    stem.reverse();
    let strakes =
        sections.windows(2).flat_map(|ends| (0..3).map(|j| [ends[0][j], ends[0][j + 1], ends[1][j + 1], ends[1][j]]));
    let mut triangles = Vec::new();
    for [a, b, c, d] in strakes.chain([transom, stem].map(|[a, b, c, d]| [d, c, b, a])) {
        let port = if diagonals == PortDiagonals::Mirrored { [[a, c, b], [a, d, c]] } else { [[a, d, b], [b, d, c]] };
        triangles.extend([[a, b, c], [a, c, d]]);
        triangles.extend(port.map(|corners| corners.map(mirror_image)));
    }
    triangles
}

fn prepared(triangles: Triangles, loading: Loading) -> Prepared {
    let mut settings = HullSettings::new(loading);
    settings.panels = 300;
    Model::from_triangles(triangles).unwrap().prepare(&settings).unwrap()
}

/// How far (m) the mirror image of any corner lies from the nearest corner.
fn asymmetry_m(hull: &Hull) -> f64 {
    let corners_m: Vec<DVec3> = hull.panels().flatten().collect();
    let miss_m = |&corner_m: &DVec3| {
        corners_m.iter().map(|other_m| other_m.distance(mirror_image(corner_m))).fold(f64::INFINITY, f64::min)
    };
    corners_m.iter().map(miss_m).fold(0.0, greater)
}

/// By the divergence theorem.
fn volume_m3(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> f64 {
    triangles.into_iter().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
fn assert_keeps_its_heading(ship: &ShipSettings, case: &str) {
    let heading = Berth::at(DVec2::new(40.0, -7.0)).heading(0.7);
    for (berth, throttle) in [(heading.dropped_from(0.3), 0.0), (heading, 1.0), (heading, -1.0)] {
        let mut trial = Trial::new(ship, &SeaSettings::calm(), 30.0, berth);
        let start_rad = angles(&trial.state()).z;
        trial.ship().set_controls(Controls::default().with_throttle(throttle)).unwrap();
        let states = trial.watch(90.0);
        let yaw_deg = states.iter().map(|state| (angles(state).z - start_rad).abs().to_degrees()).fold(0.0, greater);
        let run_m = trial.state().position_m.xz().distance(states[0].position_m.xz());
        println!("{case}, throttle {throttle}: {yaw_deg:.1e}° of yaw in {run_m:.0} m");
        assert!(yaw_deg < 0.5 && (throttle == 0.0 || run_m > 50.0), "{case}, throttle {throttle}: {yaw_deg}°");
    }
}

#[test]
fn a_symmetric_model_goes_straight_wherever_it_lies_and_however_it_is_cut_or_fitted_out() {
    let moved = |triangles: Triangles| -> Triangles {
        triangles.into_iter().map(|corners| corners.map(|corner_m| corner_m + DVec3::new(1.0, 0.0, 7.3))).collect()
    };
    let console = cuboid(DVec3::new(-0.5, 0.9, 0.3), DVec3::new(0.3, 1.6, 0.9));
    let boom = cuboid(DVec3::new(-1.0, 1.5, -2.5), DVec3::new(-0.92, 1.58, 0.5));
    let cases = [
        ("mirrored", boat(PortDiagonals::Mirrored), 0.0),
        ("crossed, off the origin", moved(boat(PortDiagonals::Crossed)), 7.3),
        ("fitted out", moved([boat(PortDiagonals::Crossed), console, boom].concat()), 7.3),
    ];
    for (case, triangles, plane_z_m) in cases {
        let Prepared { hull, centre_of_mass_m, .. } = prepared(triangles, Loading::Mass(1500.0));
        assert!(asymmetry_m(&hull) == 0.0 && (centre_of_mass_m.z - plane_z_m).abs() < 1e-9, "{case}");
        let aboard = |x_m: f64| DVec3::new(x_m, -0.6, plane_z_m - centre_of_mass_m.z);
        let mut ship = ShipSettings::new(Hull::from_bytes(&hull.to_bytes()).unwrap());
        ship.propellers.push(Propeller::new(aboard(-2.2), 0.3, 5000.0));
        ship.fins.push(Fin::rudder(aboard(-2.5), 0.1, 0.4));
        assert_keeps_its_heading(&ship, case);
    }
}

#[test]
fn a_symmetric_hull_has_the_volume_of_both_its_model_s_sides() {
    let [mirrored, crossed] = [PortDiagonals::Mirrored, PortDiagonals::Crossed].map(boat);
    let [mirrored_m3, crossed_m3] = [mirrored, crossed.clone()].map(volume_m3);
    assert!((mirrored_m3 / crossed_m3 - 1.0).abs() > 0.004, "the sides differ");
    assert_close(volume_m3(prepared(crossed, Loading::Usual).hull.panels()), crossed_m3, 0.002, "volume");
}

#[test]
fn a_hull_whose_sides_differ_stays_as_it_is() {
    let main = || cuboid(DVec3::new(-5.0, -0.8, -0.5), DVec3::new(5.0, 0.8, 0.5));
    let small_outrigger = cuboid(DVec3::new(-1.5, -0.1, 2.85), DVec3::new(1.5, 0.3, 3.15));
    let sponson = cuboid(DVec3::new(-2.0, -0.4, 0.4), DVec3::new(2.0, 0.2, 0.7));
    for (case, part, waterplane_m2) in [("proa", small_outrigger, 10.9), ("sponson", sponson, 10.8)] {
        let hull = prepared([main(), part].concat(), Loading::Waterline(0.0)).hull;
        assert!(asymmetry_m(&hull) > 0.1, "{case}");
        assert_close(hull.hydrostatics().waterplane_area_m2, waterplane_m2, 0.01, case);
    }
}

#[test]
fn the_built_in_ships_are_symmetric() {
    let brig = ShipFile::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/ships/brig.toml")).unwrap().settings;
    let barge = Hull::from_bytes(include_bytes!("../assets/ships/barge.hull")).unwrap();
    assert_eq!([asymmetry_m(&brig.hull), asymmetry_m(&barge)], [0.0; 2]);
    assert_keeps_its_heading(&brig, "brig");
}
