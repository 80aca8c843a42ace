//! Models become hulls that float, heel and oscillate as the references and closed forms say.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DMat3, DVec2, DVec3};
use deepswell::import::{Axis, HullSettings, Loading, Model, Prepared};
use deepswell::{ErrorKind, Hull};

use crate::common::{assert_close, cell, cuboid, greater, prepared_reference, prism, reference};

type Triangles = Vec<[DVec3; 3]>;

fn prepare(triangles: Triangles, settings: &HullSettings) -> deepswell::Result<Prepared> {
    Model::from_triangles(triangles)?.prepare(settings)
}

/// Settings with the waterline at zero, and the centre of mass on it amidships.
fn centred_settings() -> HullSettings {
    let mut settings = HullSettings::new(Loading::Waterline(0.0));
    settings.centre_of_mass_m = Some(DVec3::ZERO);
    settings
}

/// A box of 12 m by 4 m, with 1 m under water and 1 m above.
fn barge() -> Triangles {
    cuboid(DVec3::new(-6.0, -1.0, -2.0), DVec3::new(6.0, 1.0, 2.0))
}

#[track_caller]
fn assert_floats(hull: &Hull, volume_m3: f64, waterplane_m2: f64, gm_m: f64, case: &str) {
    let found = hull.hydrostatics();
    assert_close(found.volume_m3, volume_m3, 0.005, &format!("{case}: volume"));
    assert_close(found.waterplane_area_m2, waterplane_m2, 0.02, &format!("{case}: waterplane"));
    assert_close(found.gm_transverse_m, gm_m, 0.02, &format!("{case}: GM"));
}

#[track_caller]
fn assert_floats_like_the_barge(hull: &Hull, case: &str) {
    assert_floats(hull, 48.0, 48.0, 16.0 / 12.0 - 0.5, case);
}

fn mentions(lines: &[String], words: &str) -> bool {
    lines.iter().any(|line| line.contains(words))
}

#[test]
fn the_reference_hulls_have_their_hydrostatics_righting_arms_and_natural_periods() {
    for (row, expected) in reference("hulls.csv").iter().zip(reference("hydrostatics.csv")) {
        let name = &row["hull"];
        let Prepared { hull, repairs, warnings, assumptions, .. } = prepared_reference(row);
        assert_eq!([repairs, warnings, assumptions].concat(), [""; 0]);

        let check = |what: &str, found: f64, expected: f64, tolerance| {
            println!("{name} {what}: {:+.2}%", 100.0 * (found / expected - 1.0));
            assert_close(found, expected, tolerance, &format!("{name} {what}"));
        };
        let upright = hull.hydrostatics();
        let periods = hull.natural_periods();
        for (column, found, tolerance) in [
            ("volume_m3", upright.volume_m3, 0.005),
            ("waterplane_area_m2", upright.waterplane_area_m2, 0.02),
            ("gm_transverse_m", upright.gm_transverse_m, 0.02),
            ("gm_longitudinal_m", upright.gm_longitudinal_m, 0.02),
        ] {
            check(column, found, cell(&expected, column).unwrap(), tolerance);
        }
        let rows_of = |table| reference(table).into_iter().filter(|row| row["hull"] == *name);
        for (row, found) in rows_of("natural_periods.csv").zip([periods.heave_s, periods.pitch_s, periods.roll_s]) {
            check(&row["mode"], found.unwrap(), cell(&row, "period_s").unwrap(), 0.05);
        }
        let errors_m = rows_of("gz.csv").map(|row| {
            let heeled = hull.heeled(cell(&row, "heel_deg").unwrap().to_radians()).unwrap();
            (heeled.righting_arm_m() - cell(&row, "gz_free_trim_m").unwrap()).abs()
        });
        let worst_m = errors_m.fold(0.0, greater);
        println!("{name} righting arm: {:.2} cm", 100.0 * worst_m);
        assert!(worst_m < 0.02);
    }
}

#[test]
fn a_long_barge_a_v_bottom_and_catamarans_float_as_geometry_says() {
    let long = cuboid(DVec3::new(-150.0, -10.0, -20.0), DVec3::new(150.0, 8.0, 20.0));
    let hull = prepare(long, &centred_settings()).unwrap().hull;
    assert_floats(&hull, 120_000.0, 12_000.0, 1600.0 / 120.0 - 5.0, "long barge");

    let vee = prism(&[DVec2::new(0.0, -1.0), DVec2::new(3.0, 1.0), DVec2::new(-3.0, 1.0)], -5.0, 5.0);
    assert_floats(&prepare(vee, &centred_settings()).unwrap().hull, 15.0, 30.0, 22.5 / 15.0 - 1.0 / 3.0, "V bottom");

    for width_m in [1.2, 0.4] {
        let demihull =
            |z_m: f64| cuboid(DVec3::new(-5.0, -0.5, z_m - 0.5 * width_m), DVec3::new(5.0, 1.0, z_m + 0.5 * width_m));
        let bridge = cuboid(DVec3::new(-4.0, 0.9, -2.5), DVec3::new(3.0, 1.5, 2.5));
        let hull = prepare([demihull(-2.5), demihull(2.5), bridge].concat(), &centred_settings()).unwrap().hull;
        let gm_m = 2.0 * (6.25 + width_m * width_m / 12.0) - 0.25;
        assert_floats(&hull, 10.0 * width_m, 20.0 * width_m, gm_m, "catamaran");
        let periods = hull.natural_periods();
        for period_s in [periods.heave_s, periods.pitch_s, periods.roll_s] {
            assert!((0.8..4.0).contains(&period_s.unwrap()), "{periods:?}");
        }
    }
}

#[test]
fn a_small_spherical_buoy_heaves_at_the_period_that_theory_gives() {
    let point = |i: u32, j: u32| {
        let ring = DVec2::from_angle(TAU * f64::from(i) / 96.0) * (PI * f64::from(j) / 48.0).sin();
        0.15 * DVec3::new(ring.x, (PI * f64::from(j) / 48.0).cos(), ring.y)
    };
    let quads = (0..96)
        .flat_map(|i| (0..48).map(move |j| [point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]));
    let sphere = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let hull = prepare(sphere, &HullSettings::new(Loading::Waterline(0.0))).unwrap().hull;
    assert_close(hull.hydrostatics().volume_m3, TAU / 3.0 * 0.15_f64.powi(3), 0.005, "volume");
    // A floating hemisphere carries along about 0.42 of its own mass there, so ω²·r/g = 1.5 / 1.42.
    let expected_s = TAU * (0.15 * 1.42 / (1.5 * 9.81_f64)).sqrt();
    assert_close(hull.natural_periods().heave_s.unwrap(), expected_s, 0.02, "period");
}

#[test]
fn a_damaged_model_floats_like_a_sound_one_and_the_repair_is_named() {
    let is_deck = |triangle: &[DVec3; 3]| triangle.iter().all(|corner| corner.y == 1.0);
    let inward = |triangles: Triangles| triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect::<Triangles>();
    let mut holed = barge();
    let in_side = holed.iter().position(|triangle| triangle.iter().all(|corner| corner.z == 2.0)).unwrap();
    let [a, b, c] = holed.swap_remove(in_side);
    holed.extend([[a, b, a.lerp(c, 0.9)], [b, c, a.lerp(c, 0.95)]]);
    let mast = cuboid(DVec3::new(-0.1, 0.0, -0.1), DVec3::new(0.1, 15.0, 0.1));
    let sail = vec![[DVec3::new(0.0, 2.0, 0.0), DVec3::new(0.0, 15.0, 0.0), DVec3::new(-7.0, 2.0, 3.0)]];
    let cases = [
        ("inward", inward(barge())),
        ("doubled", [barge(), inward(barge())].concat()),
        ("capped", barge().into_iter().filter(|triangle| !is_deck(triangle)).collect()),
        ("open edges", holed),
        ("masts", [barge(), mast, sail].concat()),
    ];
    for (repair, triangles) in cases {
        let prepared = prepare(triangles, &centred_settings()).unwrap();
        assert_floats_like_the_barge(&prepared.hull, repair);
        assert!(mentions(&prepared.repairs, repair), "{:?}", prepared.repairs);
        // On its side it is half under water, if it is closed and no taller than it should be.
        assert_close(prepared.hull.heeled(PI / 2.0).unwrap().draught_m, 2.0, 0.02, repair);
    }
}

#[test]
fn the_hull_is_closed_even_and_within_its_budget() {
    for budget in [100, 600] {
        let mut settings = centred_settings();
        settings.panels = budget;
        let hull = prepare(barge(), &settings).unwrap().hull;
        let areas: Vec<DVec3> = hull.panels().map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).collect();
        assert!((budget - 4..=budget).contains(&(areas.len() as u32)));
        assert!(areas.iter().sum::<DVec3>().length() < 1e-9, "the area vectors of a closed surface add up to zero");

        // The box has 160 m² to share out. Panels in the water must be even, since they sample its pressure. The
        // simplifier spends fewer on the deck on purpose: an edge there costs a tenth as much to collapse.
        let mean_m2 = 160.0 / f64::from(budget);
        for (panel, area) in hull.panels().zip(areas) {
            let is_in_the_water = panel.iter().sum::<DVec3>().y < 0.0;
            let max_m2 = if is_in_the_water { 2.5 * mean_m2 } else { 6.0 * mean_m2 };
            assert!(area.length() < max_m2, "{panel:?} is {} times the mean", area.length() / mean_m2);
        }
    }
}

#[test]
fn the_same_shape_floats_the_same_however_its_file_has_it() {
    let lopsided = [barge(), cuboid(DVec3::new(2.0, -1.5, -1.0), DVec3::new(7.0, 1.5, 1.0))].concat();
    let usual = prepare(lopsided.clone(), &HullSettings::new(Loading::Waterline(0.2))).unwrap();
    // In centimetres, far from the origin, with −Z up and the bow toward +Y.
    let file_from_hull = DMat3::from_cols(DVec3::Y, DVec3::NEG_Z, DVec3::NEG_X);
    let offset_m = DVec3::new(300.0, -20.0, 5.0);
    for scale in [0.01, -0.01] {
        let in_file = |corner_m: DVec3| (file_from_hull * corner_m + offset_m) / scale;
        let moved = lopsided.iter().map(|triangle| triangle.map(in_file)).collect();
        let mut settings = HullSettings::new(Loading::Waterline(4.8)).with_axes(Axis::MinusZ, Axis::PlusY);
        settings.scale = scale;
        let other = prepare(moved, &settings).unwrap();

        let expected = usual.hull.hydrostatics();
        assert_floats(&other.hull, expected.volume_m3, expected.waterplane_area_m2, expected.gm_transverse_m, "moved");
        let pitch_period_s = |hull: &Hull| hull.natural_periods().pitch_s.unwrap();
        assert_close(pitch_period_s(&other.hull), pitch_period_s(&usual.hull), 0.01, "pitch period");
        assert!(other.centre_of_mass_m.abs_diff_eq(file_from_hull * usual.centre_of_mass_m + offset_m, 0.01));
        let found = other.hull.hydrostatics();
        assert!(found.trim_rad.abs() < 1e-6 && found.gm_transverse_m > 0.2);
        assert!(mentions(&other.assumptions, "level and stable"));
    }
}

#[test]
fn a_mass_sets_the_draught_and_its_place_the_trim() {
    let mut settings = HullSettings::new(Loading::Mass(0.5 * 48.0 * 1025.0));
    settings.centre_of_mass_m = Some(DVec3::new(-0.2, -0.5, 0.0));
    let upright = prepare(barge(), &settings).unwrap().hull.hydrostatics();
    let trim_rad = 0.2 / (144.0 / 6.0 - 0.25);
    assert_close(upright.trim_rad, trim_rad, 0.005, "trim");
    assert_close(upright.draught_m, 0.5 + 6.0 * trim_rad, 0.005, "draught");
}

#[test]
fn a_doubtful_hull_gets_a_warning() {
    // The warnings follow from a hull's proportions and hydrostatics, for which a box needs few panels.
    let mut coarse = HullSettings::default();
    coarse.panels = 100;

    let mut top_heavy = centred_settings();
    top_heavy.centre_of_mass_m = Some(DVec3::Y * 2.0);
    let prepared = prepare(barge(), &top_heavy).unwrap();
    assert!(mentions(&prepared.warnings, "capsize") && prepared.hull.natural_periods().roll_s.is_none());

    let mut in_centimetres = coarse;
    in_centimetres.scale = 100.0;
    assert!(mentions(&prepare(barge(), &in_centimetres).unwrap().warnings, "centimetres"));
    for (up, bow) in [(Axis::PlusZ, Axis::PlusX), (Axis::PlusX, Axis::PlusZ)] {
        assert!(mentions(&prepare(barge(), &coarse.with_axes(up, bow)).unwrap().warnings, "up axis"));
    }
}

#[test]
fn what_cannot_float_gets_a_cause_a_remedy_and_a_kind() {
    use ErrorKind::{Invalid, Malformed, OutOfRange, TooHeavy};
    let default = HullSettings::default();
    let with_mass = |mass_kg| HullSettings::new(Loading::Mass(mass_kg));
    let with_waterline = |level_m| HullSettings::new(Loading::Waterline(level_m));
    let cases = [
        (vec![], default, "no triangles", Malformed),
        (vec![[DVec3::ZERO, DVec3::X, DVec3::Z]], default, "flat", Invalid),
        (vec![[DVec3::ONE; 3]], default, "flat", Invalid),
        (vec![DVec3::AXES], default, "encloses no volume", Invalid),
        (vec![[DVec3::NAN; 3]], default, "NaN", Malformed),
        (barge(), with_mass(1e5), "100.0 t is more than this hull can float (98.4 t", TooHeavy),
        (barge(), with_mass(f64::NAN), "mass (kg)", OutOfRange),
        (barge(), with_waterline(1.5), "keel at -1.000 m and its top at 1.000 m", Invalid),
        (barge(), with_waterline(-1.5), "off the hull", Invalid),
        (barge(), default.with_axes(Axis::MinusX, Axis::PlusX), "same axis", Invalid),
    ];
    for (triangles, settings, cause, kind) in cases {
        let error = prepare(triangles, &settings).unwrap_err();
        assert!(error.to_string().contains(cause) && error.kind() == kind, "{error:?}");
    }
}

#[test]
fn any_triangle_soup_gives_a_finite_hull_or_an_error() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut settings = HullSettings::default();
    settings.panels = 100;
    let mut random_corner = |_| DVec3::new(random.f64(), random.f64(), random.f64());
    let results = [4, 12, 40, 150].map(|count| {
        let soup = (0..count).map(|_| std::array::from_fn(&mut random_corner)).collect();
        prepare(soup, &settings).ok()
    });
    assert!(results.iter().any(Option::is_some));
    for Prepared { hull, .. } in results.iter().flatten() {
        assert!(hull.panels().len() <= 100 && hull.heeled(2.0).unwrap().centre_of_buoyancy_m.is_finite());
    }
}

#[test]
fn a_keel_moves_the_centre_of_buoyancy_away_from_the_centre_of_flotation() {
    // 48 m³ amidships and 24 m³ centred 3 m forward put the buoyancy 1 m ahead of the waterplane's middle.
    let blocks = [([-6.0, -1.0, -2.0], [6.0, 1.0, 2.0]), ([0.0, -2.0, -2.0], [6.0, -0.5, 2.0])];
    let hull = blocks.into_iter().flat_map(|(min_m, max_m)| cuboid(min_m.into(), max_m.into()));
    let found = prepare(hull.collect(), &HullSettings::new(Loading::Waterline(0.0))).unwrap().hull.hydrostatics();
    assert_close(found.centre_of_buoyancy_m.x - found.centre_of_flotation_m.x, 1.0, 0.03, "the distance between them");
}
