//! The picture obeys the laws of the sea: its heights, slopes, foam, wakes and optics.

use deepswell::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use deepswell::render::{Instance, Mesh, Quality};
use deepswell::{BodyState, SeaSettings, Water, Waves};

use crate::common::studio::{SIDE, Studio, camera, ray, sky};
use crate::common::{assert_close, cuboid, gpu, rms, scatter, sea, sea_of};

#[test]
fn heights_recovered_from_the_drawn_depth_are_the_ones_that_float() {
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        drawn_heights_float(quality);
    }
}

fn drawn_heights_float(quality: Quality) {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), quality);
    for (hs_m, tp_s, at_m) in [(2.0, 6.0, DVec2::ZERO), (6.0, 10.0, DVec2::new(3e6, -4e6))] {
        let sea = sea_of(Waves::height(hs_m, tp_s));
        let mut water = Water::new(&sea);
        water.set_time(studio.time_s).unwrap();
        studio.set_sea(&sea);
        for above_m in [0.5, 8.0] {
            let camera =
                camera(DVec3::new(at_m.x, water.height_m(at_m) + above_m, at_m.y), DVec3::new(1.0, -0.4, 0.3), 60.0);
            let near_m: Vec<_> = studio
                .points_m(&camera, &[])
                .into_iter()
                .filter(|point_m| point_m.distance(camera.position_m) < 25.0)
                .collect();
            let miss_m = rms(near_m.iter().map(|point_m| point_m.y - water.height_m(point_m.xz())));
            println!("{quality:?}, Hs {hs_m} m, from {above_m} m up: {:.2} cm RMS", 100.0 * miss_m);
            assert!(miss_m < if quality == Quality::High { 0.005 } else { 0.02 } && near_m.len() > 10_000);
        }
    }
}

/// Cox and Munk's own method: each pixel mirrors the sun in facets of one slope, and its brightness says how many there
/// are. A Gaussian is fitted to that, over an even glow from the sky, the deep and the foam.
#[test]
fn the_width_of_the_sun_s_glitter_gives_cox_and_munk_s_slopes() {
    const BINS: usize = 30;
    let mut sky = sky(80.0, 0.0);
    sky.visibility_m = 200e3;
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky);
    for (wind_m_s, height_m) in [5.0, 10.0, 15.0].into_iter().flat_map(|wind| [(wind, 12.0), (wind, 1000.0)]) {
        studio.set_sea(&sea_of(Waves::wind(wind_m_s, None)));
        let mut bins = [DVec3::ZERO; BINS];
        for at_m in scatter(if height_m < 100.0 { 12 } else { 1 }, DVec2::ZERO, 5000.0) {
            let camera = camera(DVec3::new(at_m.x, height_m, at_m.y), DVec3::new(0.17, -1.0, 0.0), 100.0);
            for (pixel, radiance) in studio.radiance(&camera, &[]).into_iter().enumerate() {
                let to_eye = -ray(&camera, pixel, DVec2::splat(0.5)).normalize();
                let facet = (to_eye + sky.sun_direction()).normalize();
                if let Some(bin) = bins.get_mut((100.0 * (facet.y.powi(-2) - 1.0)) as usize) {
                    *bin += DVec3::new(radiance.x.into(), 1.0 / (to_eye.y * facet.y.powi(4)), 1.0);
                }
            }
        }
        let correlation = |mss: f64| {
            let pairs = bins
                .iter()
                .zip(0..)
                .map(|(bin, index)| DVec2::new(bin.x, bin.y * (-(f64::from(index) + 0.5) / 100.0 / mss).exp()) / bin.z);
            let mean = pairs.clone().sum::<DVec2>() / BINS as f64;
            let sums: DVec2 = pairs.map(|pair| (pair - mean) * (pair.y - mean.y)).sum();
            sums.x / sums.y.sqrt()
        };
        let found = (10..400)
            .map(|step| 0.0005 * f64::from(step))
            .max_by(|&a, &b| correlation(a).total_cmp(&correlation(b)))
            .unwrap();
        let expected = 0.003 + 0.00512 * wind_m_s;
        println!("{wind_m_s} m/s from {height_m} m up: {:+.0}%", 100.0 * (found / expected - 1.0));
        assert_close(found, expected, 0.25, "mean square slope");
    }
}

#[test]
fn the_drawn_foam_covers_about_as_much_as_monahan_saw() {
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Medium, sky(60.0, 1.0));
    let card = studio.renderer.add_mesh(&Mesh::from_triangles(cuboid(DVec3::NEG_ONE, DVec3::ONE), Vec3::splat(0.8)));
    let camera = camera(DVec3::Y * 120.0, DVec3::NEG_Y, 70.0);
    let white = studio.radiance(&camera, &[Instance::new(card, BodyState::at(DVec3::Y * 100.0), DVec3::ONE)])
        [SIDE * (SIDE + 1) / 2]
        .x;
    for wind_m_s in [2.9, 8.0, 13.0, 20.0_f64] {
        studio.set_sea(&sea_of(Waves::wind(wind_m_s, None)));
        for step in 0..50 {
            let time_s = f64::from(step) * 0.14;
            let run = |encoder: &mut _| {
                studio.ocean.update_waves(encoder, time_s).and_then(|()| studio.ocean.update_foam(encoder, DVec2::ZERO))
            };
            gpu().run(run).unwrap().unwrap();
        }
        let mut reds: Vec<f32> = studio.radiance(&camera, &[]).iter().map(|pixel| pixel.x).collect();
        reds.sort_by(f32::total_cmp);
        let water = reds[reds.len() / 2];
        let cover = reds.iter().map(|red| f64::from((red - water) / (white - water))).sum::<f64>() / reds.len() as f64;
        let ratio = cover / (3.84e-6 * wind_m_s.powf(3.41));
        println!("{wind_m_s} m/s: {:.2}% white, {ratio:.2} times Monahan's", 100.0 * cover);
        assert!(if wind_m_s < 3.0 { reds[reds.len() - 1] < 0.1 * white } else { (0.5..2.0).contains(&ratio) });
    }
}

#[test]
fn the_drawn_wakes_are_the_ones_that_float() {
    let (sea, place_m) = (sea_of(Waves::height(0.5, 5.0)), DVec2::new(3e6, -4e6));
    let water = crate::wakes::traffic(&sea, place_m, 100.0);
    for quality in [Quality::Low, Quality::High] {
        let mut studio = Studio::new(&sea, quality);
        studio.time_s = water.time_s();
        studio.ocean.set_wakes(&water, place_m);
        let camera = camera(DVec3::new(place_m.x - 6.0, 7.0, place_m.y), DVec3::new(1.0, -0.6, 0.4), 60.0);
        let mut points_m = studio.points_m(&camera, &[]);
        points_m.retain(|point_m| point_m.distance(camera.position_m) < 25.0);
        let miss_m = |water: &Water| rms(points_m.iter().map(|point_m| point_m.y - water.height_m(point_m.xz())));
        let (with_m, without_m) = (miss_m(&water), miss_m(&crate::common::water_at(&sea, 100.0)));
        println!("{quality:?}: {:.2} cm RMS in wakes of {:.0} cm", 100.0 * with_m, 100.0 * without_m);
        assert!(with_m < 0.02 && without_m > 0.1);
    }
}

#[test]
fn a_hull_at_speed_heaps_water_at_its_leading_end_and_one_at_rest_does_not() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Medium);
    let barge = cuboid(DVec3::new(-11.0, -2.0, -3.0), DVec3::new(11.0, 2.0, 3.0));
    let hull = studio.renderer.add_mesh(&Mesh::from_triangles(barge.clone(), Vec3::ONE).with_hull(barge));
    let camera = camera(DVec3::Y * 20.0, DVec3::NEG_Y, 80.0);
    let mut highest = |speed_m_s: f64| {
        let state = BodyState::default().with_velocities(DVec3::X * speed_m_s, DVec3::ZERO);
        let instances = [Instance::new(hull, state, DVec3::ONE)];
        let points_m = studio.points_m(&camera, &instances);
        points_m.into_iter().filter(|point_m| point_m.z.abs() > 3.3).max_by(|a, b| a.y.total_cmp(&b.y)).unwrap()
    };
    let [ahead_m, at_rest_m, astern_m] = [5.0, 0.0, -5.0].map(&mut highest);
    println!("{ahead_m:.2}, {at_rest_m:.2}, {astern_m:.2}");
    assert!(ahead_m.y > 0.3 && ahead_m.x > 0.0 && astern_m.y > 0.3 && astern_m.x < 0.0 && at_rest_m.y < 0.005);
}

#[test]
fn from_below_the_sky_fills_snell_s_window() {
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(30.0, 1.0));
    let camera = camera(DVec3::NEG_Y, DVec3::Y, 120.0);
    let column: Vec<f32> =
        studio.radiance(&camera, &[]).iter().skip(SIDE / 2).step_by(SIDE).map(|pixel| pixel.y).collect();
    let last_lit = column.iter().rposition(|&green| green > 0.25 * column[SIDE / 2]).unwrap();
    let angle_rad = ray(&camera, last_lit * SIDE + SIDE / 2, DVec2::splat(0.5)).angle_between(DVec3::Y);
    assert_close(angle_rad, (1.0 / 1.335_f64).asin(), 0.03, "the window's half-angle");
}

#[test]
fn from_just_under_the_surface_no_sky_shows_at_a_grazing_angle() {
    let sea = sea_of(Waves::wind(5.0, None));
    let (mut studio, mut water) = (Studio::linear(&sea, Quality::Medium, sky(50.0, 1.0)), Water::new(&sea));
    water.set_time(studio.time_s).unwrap();
    for at_m in scatter(3, DVec2::ZERO, 100.0) {
        let pixels =
            studio.radiance(&camera(DVec3::new(at_m.x, water.height_m(at_m) - 0.06, at_m.y), DVec3::X, 12.0), &[]);
        // The sky is grey, and the water has almost no red.
        let strays = pixels.iter().filter(|pixel| pixel.x > 0.5 * pixel.z).count();
        assert_eq!(strays, 0, "at {at_m}");
    }
}

#[test]
fn no_sea_is_drawn_inside_a_hull() {
    let mut studio = Studio::new(&sea_of(Waves::height(0.5, 4.0)), Quality::Medium);
    let closed = cuboid(DVec3::new(-4.0, -1.0, -2.0), DVec3::new(4.0, 1.0, 2.0));
    let open = Mesh::from_triangles(
        closed.iter().copied().filter(|triangle| triangle.iter().any(|corner| corner.y < 0.0)),
        Vec3::ONE,
    );
    let camera = camera(DVec3::Y * 30.0, DVec3::NEG_Y, 20.0);
    for (mesh, is_dry) in [(open.clone().with_hull(closed), true), (open, false)] {
        let instance = Instance::new(studio.renderer.add_mesh(&mesh), BodyState::default(), DVec3::ONE);
        for point_m in studio.points_m(&camera, &[instance]) {
            let beyond_m = (point_m.xz().abs() - DVec2::new(4.0, 2.0)).max_element();
            assert!(beyond_m.abs() < 0.25 || (point_m.y < -0.99) == (is_dry && beyond_m < 0.0), "{point_m}");
        }
    }
}

#[test]
fn a_body_is_mirrored_casts_a_shadow_and_shows_through_the_surface() {
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(45.0, 0.0));
    let red = studio.renderer.add_mesh(&Mesh::from_triangles(cuboid(DVec3::NEG_ONE, DVec3::ONE), Vec3::X));
    let mut change = |eye_m: DVec3, water_m: DVec3, body_m: DVec3| {
        let (camera, middle) = (camera(eye_m, water_m - eye_m, 40.0), SIDE * (SIDE + 1) / 2);
        studio.radiance(&camera, &[Instance::new(red, BodyState::at(body_m), DVec3::ONE)])[middle]
            / studio.radiance(&camera, &[])[middle]
    };
    let mirrored = change(DVec3::new(20.0, 3.0, 0.0), DVec3::X * 10.0, DVec3::Y * 3.0);
    // Even a calm is rough. Of the three facets that stand for a pixel's ripples, the two that lean have a third of the
    // weight and look 8° past the middle of a body that spans 6° either way. They still mirror the blue sky, and the
    // water adds a little blue of its own.
    assert!(mirrored.x > 5.0 && (0.33..0.55).contains(&mirrored.z), "{mirrored}");
    let shaded = change(DVec3::new(-5.0, 20.0, 9.0), DVec3::NEG_X * 5.0, DVec3::Y * 5.0);
    assert!(shaded.max_element() < 0.9, "{shaded}");
    let sunk = change(DVec3::new(0.0, 20.0, 3.0), DVec3::ZERO, DVec3::NEG_Y * 1.5);
    assert!(sunk.x > 10.0 && sunk.z < 0.7, "{sunk}");
}

#[test]
fn land_looks_the_same_whatever_lies_far_from_it() {
    use deepswell::{Chart, Heightfield, Land, glam::UVec2};
    let mound = |middle_m: DVec2| {
        let chart = Chart::new(middle_m, DVec2::splat(520.0), UVec2::splat(131));
        let height_m = |at_m: DVec2| 9.0 - 0.2 * at_m.length() + 2.0 * (0.3 * at_m.x).sin();
        Heightfield::new(chart, chart.positions_m().map(|at_m| height_m(at_m - middle_m) as f32)).unwrap()
    };
    let places_m = [DVec2::ZERO, DVec2::new(0.0, 4e4)];
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(30.0, 0.0));
    let mut pictures = |fields: &[DVec2], views: &[DVec2]| -> Vec<Vec<Vec3>> {
        let land = fields.iter().copied().map(mound).fold(Land::default(), Land::with_heightfield);
        studio.renderer.set_land(&land).unwrap();
        let from_above =
            |at_m: &DVec2| camera(DVec3::new(at_m.x - 70.0, 60.0, at_m.y), DVec3::new(1.0, -1.0, 0.0), 60.0);
        views.iter().map(|at_m| studio.radiance(&from_above(at_m), &[])).collect()
    };
    for (together, place_m) in pictures(&places_m, &places_m).into_iter().zip(places_m) {
        let alone = pictures(&[place_m], &[place_m]).remove(0);
        let change: f32 = together.iter().zip(&alone).map(|(a, b)| a.distance(*b) / b.length()).sum();
        assert!(change < 0.01 * alone.len() as f32, "{place_m}: {}", change / alone.len() as f32);
    }
}
