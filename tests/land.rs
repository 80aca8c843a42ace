//! Land shelters the sea, alike for every evaluator, and bodies collide with it.

use std::path::Path;
use std::sync::LazyLock;

use deepswell::glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};
use deepswell::import::{FileSource, ShipFile};
use deepswell::{
    Berth, BodySettings, Change, Chart, Controls, ErrorKind, ExactWater, Heightfield, Land, Scene, Sea, SeaSettings,
    Shelter, Site, Structure, Transition, Water, Waves, World,
};

use crate::common;
use crate::common::{assert_one_sea, cuboid, rms, scatter, sea};

/// The middle of the built-in island's harbour.
const BASIN_M: DVec2 = DVec2::new(-150.0, 20.0);

fn island() -> &'static Site {
    static SITE: LazyLock<Site> = LazyLock::new(|| Scene::named("island").unwrap().site().unwrap());
    &SITE
}

fn near_the_shore(count: usize) -> Vec<DVec2> {
    let is_shallow =
        |point_m: &DVec2| island().land.height_m(*point_m).is_some_and(|height_m| (-9.0..0.5).contains(&height_m));
    scatter(20 * count, DVec2::ZERO, 800.0).into_iter().filter(is_shallow).take(count).collect()
}

/// The significant wave height, as measured at these places at 24 times.
fn hs_m(sea: &Sea, positions_m: &[DVec2]) -> f64 {
    let mut water = Water::new(sea);
    let mut heights_m = Vec::new();
    for step in 0..24 {
        water.set_time(7.3 * f64::from(step)).unwrap();
        heights_m.extend(positions_m.iter().map(|&point_m| water.height_m(point_m)));
    }
    4.0 * rms(heights_m)
}

fn heightfield_of(size_m: DVec2, nodes: [u32; 2], height_m: impl Fn(DVec2) -> f64) -> Heightfield {
    let chart = Chart::new(DVec2::ZERO, size_m, nodes.into());
    Heightfield::new(chart, chart.positions_m().map(|point_m| height_m(point_m) as f32)).unwrap()
}

#[test]
fn near_the_shore_the_cpu_agrees_with_the_direct_sum() {
    let positions_m = near_the_shore(1000);
    let water = common::water_at(&island().sea, 31.7);
    let exact = ExactWater::new(&island().sea, 31.7).unwrap();
    let found_m: Vec<f64> = positions_m.iter().map(|&position_m| water.height_m(position_m)).collect();
    let expected_m: Vec<f64> = positions_m.iter().map(|&position_m| exact.height_m(position_m)).collect();
    assert_one_sea(&found_m, &expected_m, "cpu near the shore");

    let mut head_errors_m = Vec::new();
    let mut velocity_errors_m_s = Vec::new();
    for position_m in &positions_m[..200] {
        let point_m = DVec3::new(position_m.x, -2.0, position_m.y);
        let found = water.flow(point_m);
        let expected = exact.flow(point_m);
        head_errors_m.push((found.pressure_pa - expected.pressure_pa) / (1025.0 * 9.81));
        velocity_errors_m_s.push(found.velocity_m_s.distance(expected.velocity_m_s));
    }
    assert!(rms(head_errors_m) < 0.02);
    assert!(rms(velocity_errors_m_s) < 0.03);
}

#[test]
fn a_painted_weight_scales_a_low_wave_s_height_pressure_and_velocity() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(1000.0), UVec2::splat(11));
    let shelter = Shelter::new(chart, [Vec4::new(0.4, 1.0, 1.0, 1.0); 121]).unwrap();
    let settings = SeaSettings::new(Waves::regular(0.02, 8.0));
    let open = Water::new(&sea(&settings));
    let painted = Water::new(&sea(&settings.with_shelter(shelter)));
    let still_pa = 4.0 * 1025.0 * 9.81;
    // The places are inside the map, halfway across its outermost cell, and beyond it.
    for (z_m, weight) in [(50.0, 0.4), (450.0, 0.7), (501.0, 1.0)] {
        let point_m = DVec3::new(3.0, -4.0, z_m);
        let sheltered_flow = painted.flow(point_m);
        let open_flow = open.flow(point_m);
        assert!((painted.height_m(point_m.xz()) - weight * open.height_m(point_m.xz())).abs() < 2e-5);
        assert!((sheltered_flow.pressure_pa - still_pa - weight * (open_flow.pressure_pa - still_pa)).abs() < 0.5);
        assert!(sheltered_flow.velocity_m_s.abs_diff_eq(weight * open_flow.velocity_m_s, 1e-5));
    }
}

#[test]
fn the_normal_follows_the_slope_of_the_sheltered_surface() {
    let water = Water::new(&island().sea);
    let error = |point_m: DVec2| {
        let rise = |step: DVec2| (water.height_m(point_m + 0.01 * step) - water.height_m(point_m - 0.01 * step)) / 0.02;
        water.sample(point_m).normal.distance(DVec3::new(-rise(DVec2::X), 1.0, -rise(DVec2::Y)).normalize())
    };
    assert!(rms(near_the_shore(400).into_iter().map(error)) < 0.01);
}

#[test]
fn the_harbour_is_calm_and_the_land_dry_whichever_way_the_storm_comes() {
    let land = &island().land;
    let inside_m: Vec<_> =
        scatter(150, BASIN_M, 90.0).into_iter().filter(|&point_m| land.height_m(point_m) < Some(-1.0)).collect();
    // Stockdon's run-up is 2.1 m on the steepest beach in this storm, and the rarest swash is half as high again.
    let swash_top_m = |point_m: DVec2| if point_m.distance(BASIN_M) < 68.0 { 0.2 } else { 3.2 };
    let is_dry = |&point_m: &DVec2| land.height_m(point_m) > Some(swash_top_m(point_m));
    let dry_m: Vec<_> = scatter(60_000, DVec2::ZERO, 620.0).into_iter().filter(is_dry).collect();
    for from_deg in [340.0_f64, 70.0, 110.0, 180.0, 250.0] {
        let storm = SeaSettings::new(Waves::height(4.0, 9.0).coming_from(from_deg.to_radians()));
        let sea = sea(&land.shelter(&storm).unwrap());
        let outside_m = scatter(300, DVec2::from_angle(from_deg.to_radians()) * 700.0, 400.0);
        let inside_hs_m = hs_m(&sea, &inside_m);
        let outside_hs_m = hs_m(&sea, &outside_m);
        println!("From {from_deg}°: Hs {outside_hs_m:.2} m outside, and {inside_hs_m:.2} m inside");
        assert!((3.7..4.3).contains(&outside_hs_m) && inside_hs_m < 0.4);
        let water = Water::new(&sea);
        for &point_m in &dry_m {
            let (water_m, land_m) = (water.height_m(point_m), land.height_m(point_m).unwrap());
            assert!(water_m <= land_m, "{water_m} m of water on {land_m} m of land at {point_m}");
        }
    }
}

#[test]
fn a_thin_wall_has_a_lee_and_a_bridge_or_an_open_structure_has_none() {
    let slab = |foot_m| Structure::new(cuboid(DVec3::new(0.0, foot_m, -200.0), DVec3::new(0.3, 6.0, 200.0))).unwrap();
    let before_and_behind = |structure| {
        let sea = sea(&Land::default().with_structure(structure).shelter(&SeaSettings::default()).unwrap());
        sea.shelter([DVec2::X * 40.0, DVec2::X * -20.0]).map(|weights| weights.x).collect::<Vec<_>>()
    };
    assert!(matches!(before_and_behind(slab(-9.0))[..], [0.95..2.0, 0.0..0.3]));
    assert!(matches!(before_and_behind(slab(4.0))[..], [0.99..2.0, 0.99..2.0]));
    assert_eq!(before_and_behind(slab(-9.0).open_to_waves()), [1.0; 2]);
}

/// A harbour of three walls, with the open side to the south.
fn harbour() -> Vec<[DVec3; 3]> {
    let walls = [([50.0, -60.0], [56.0, 60.0]), ([-50.0, -60.0], [56.0, -54.0]), ([-50.0, 54.0], [56.0, 60.0])];
    let wall = |([x0, z0], [x1, z1]): ([f64; 2], [f64; 2])| cuboid(DVec3::new(x0, -20.0, z0), DVec3::new(x1, 6.0, z1));
    walls.into_iter().flat_map(wall).collect()
}

fn rock(point_m: DVec2) -> Vec<[DVec3; 3]> {
    cuboid(DVec3::new(point_m.x - 5.0, -20.0, point_m.y - 5.0), DVec3::new(point_m.x + 5.0, 6.0, point_m.y + 5.0))
}

fn sheltered_by(structures: impl IntoIterator<Item = Vec<[DVec3; 3]>>, settings: &SeaSettings) -> Sea {
    let structures = structures.into_iter().map(|triangles| Structure::new(triangles).unwrap());
    sea(&structures.fold(Land::default(), Land::with_structure).shelter(settings).unwrap())
}

#[test]
fn distant_land_changes_nothing() {
    let storm = SeaSettings::new(Waves::height(4.0, 9.0));
    let far_m = [DVec2::new(0.0, 1e4), DVec2::new(-3e5, 2e4), DVec2::new(700.0, 0.0)];
    let weights = |sea: &Sea, middle_m: DVec2| sea.shelter(scatter(2000, middle_m, 500.0)).collect::<Vec<_>>();
    let harbour_alone = sheltered_by([harbour()], &storm);
    let rock_alone = sheltered_by([rock(far_m[0])], &storm);
    assert!(hs_m(&harbour_alone, &scatter(40, DVec2::X * 90.0, 30.0)) > 3.5);
    assert!(hs_m(&harbour_alone, &scatter(40, DVec2::X * 25.0, 30.0)) < 1.0);

    let parts: Vec<_> = far_m.map(rock).into_iter().chain([harbour()]).collect();
    for together in [sheltered_by([parts.concat()], &storm), sheltered_by(parts, &storm)] {
        assert_eq!(weights(&together, DVec2::ZERO), weights(&harbour_alone, DVec2::ZERO));
        assert_eq!(weights(&together, far_m[0]), weights(&rock_alone, far_m[0]));
    }
}

#[test]
fn a_chain_of_rocks_or_a_wide_sea_bed_does_not_coarsen_a_harbour_s_shelter() {
    let storm = SeaSettings::new(Waves::height(4.0, 9.0).with_spreading(deepswell::Spreading::LongCrested));
    let chain = (1..20).map(|link| rock(DVec2::Y * 240.0 * f64::from(link)));
    let bed = cuboid(DVec3::new(-1e4, -300.0, -100.0), DVec3::new(1e4, -200.0, 100.0));
    for others in [chain.collect(), vec![bed]] {
        let sea = sheltered_by(others.into_iter().chain([harbour()]), &storm);
        let found: Vec<f32> = sea.shelter([DVec2::X * 72.0, DVec2::X * 30.0]).map(|weights| weights.x).collect();
        assert!(found[0] > 0.95 && found[1] < 0.1, "{found:?}");
    }
}

#[test]
fn every_evaluator_reads_scattered_land_alike_while_the_weather_changes() {
    let places_m = [DVec2::ZERO, DVec2::new(0.0, 1e4), DVec2::new(-3e5, 2e4)];
    let veer = SeaSettings::new(Waves::height(3.0, 7.0).coming_from(2.0));
    let settings = SeaSettings::default().with_change(Change::new(Transition::new(0.0, 20.0), &veer));
    let sea = sheltered_by([harbour(), rock(places_m[1]), rock(places_m[2])], &settings);
    let positions_m: Vec<DVec2> = places_m.into_iter().flat_map(|middle_m| scatter(70, middle_m, 70.0)).collect();
    for around_m in positions_m.chunks(70) {
        assert!(sea.shelter(around_m.iter().copied()).any(|weights| weights.x < 0.3));
    }
    let exact = ExactWater::new(&sea, 9.0).unwrap();
    let expected_m: Vec<f64> = positions_m.iter().map(|&point_m| exact.height_m(point_m)).collect();
    let mut heights_m = vec![0.0; positions_m.len()];
    common::water_at(&sea, 9.0).heights_m(&positions_m, &mut heights_m).unwrap();
    assert_one_sea(&heights_m, &expected_m, "cpu");
    #[cfg(feature = "backends")]
    {
        let mut ocean = crate::ocean::ocean(&sea, deepswell::gpu::OceanSettings::default());
        assert_one_sea(&crate::ocean::read(&mut ocean, 9.0, &positions_m).heights_m, &expected_m, "gpu");
    }
}

#[test]
fn the_moored_brig_lies_quietly() {
    let mut launched = Scene::named("island").unwrap().launch(island(), 0.0).unwrap();
    let (ship, _) = launched.ships[0];
    let world = &mut launched.world;
    let start_m = world.state(ship).unwrap().position_m;
    let mut heaves_m = Vec::new();
    let mut max_heel_rad = 0_f64;
    for second in 1..=120 {
        world.advance_to(second.into()).unwrap();
        let state = world.state(ship).unwrap();
        assert!(state.position_m.distance(start_m) < 3.0 && state.velocity_m_s.length() < 0.6, "{state:?}");
        heaves_m.push(state.position_m.y - start_m.y);
        max_heel_rad = max_heel_rad.max((state.world_from_body * DVec3::Y).y.acos());
    }
    println!("Heave {:.3} m RMS, heel {:.1}° at most", rms(heaves_m.clone()), max_heel_rad.to_degrees());
    assert!(rms(heaves_m) < 0.05 && max_heel_rad < 4_f64.to_radians());
}

#[test]
fn the_brig_has_water_under_it_from_its_berth_to_the_open_sea() {
    let channel_m = [
        [-140.0, 24.0],
        [-195.0, 5.0],
        [-236.0, 2.0],
        [-253.0, 24.0],
        [-252.0, 80.0],
        [-250.0, 140.0],
        [-400.0, 200.0],
    ];
    for leg_m in channel_m.map(DVec2::from).windows(2) {
        for point_m in (0..50).flat_map(|step| scatter(6, leg_m[0].lerp(leg_m[1], f64::from(step) / 50.0), 8.0)) {
            assert!(island().land.height_m(point_m) < Some(-3.0), "{point_m}: {:?}", island().land.height_m(point_m));
        }
    }
}

#[test]
fn a_crate_rests_on_the_very_heights_of_a_heightfield_and_a_ship_runs_aground() {
    let ground =
        heightfield_of(DVec2::new(120.0, 60.0), [31, 41], |point_m| 0.08 * (point_m.x - 10.0) + 0.03 * point_m.y);
    let land = Land::default().with_heightfield(ground);
    let mut world = World::new(&sea(&SeaSettings::calm()));
    world.add_land(&land).unwrap();
    let above = Berth::at(DVec2::new(45.0, 20.0)).dropped_from(5.0);
    let settings = BodySettings::floating_box(DVec3::ONE, 300.0).with_berth(above);
    let cargo = world.add(&settings).unwrap();
    let berth = Berth::at(DVec2::X * -70.0).moving_at(3.0);
    let ship = world.add_ship(&ShipFile::brig().settings, berth).unwrap();
    world.ship_mut(ship).unwrap().set_controls(Controls::default().with_throttle(1.0)).unwrap();
    world.advance_to(45.0).unwrap();

    let cargo_m = world.state(cargo).unwrap().position_m;
    let ship = world.state(ship).unwrap();
    assert!((cargo_m.y - 0.5 - land.height_m(cargo_m.xz()).unwrap()).abs() < 0.02, "{cargo_m}");
    assert!((-40.0..0.0).contains(&ship.position_m.x) && ship.velocity_m_s.x.abs() < 0.1, "{ship:?}");
}

fn write_exr(path: &Path, size: (usize, usize), value: impl Fn(usize, usize) -> f32 + Sync) {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    let pixels =
        SpecificChannels::build().with_channel("Y").with_pixel_fn(|pixel: Vec2<usize>| (value(pixel.x(), pixel.y()),));
    Image::from_channels(size, pixels).write().to_file(path).unwrap();
}

#[test]
fn a_scene_lays_png_exr_and_models_north_up() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let value = |column: usize, row: usize| (1000 * column + 7 * row) as u16;
    let png = image::ImageBuffer::from_fn(5, 3, |column, row| image::Luma([value(column as usize, row as usize)]));
    png.save(path("île 1.png")).unwrap();
    write_exr(&path("metres.exr"), (5, 3), |column, row| f32::from(value(column, row)) / 100.0 - 20.0);
    let model = format!("model = {:?}\nposition = [500, 0]\nheading = 90", common::reference_path("barge"));
    for source in ["heightfield = 'île 1.png'\nheights = [-20, 635.35]", "heightfield = 'metres.exr'"] {
        let text = format!("version = 1\n[[land]]\n{source}\nsize = [20, 40]\nposition = [100, 0]\n[[land]]\n{model}");
        std::fs::write(path("scene.toml"), text).unwrap();
        let site = Scene::load(path("scene.toml")).unwrap().site().unwrap();
        for (point_m, expected_m) in [([110.0, -20.0], -20.0), ([110.0, 20.0], 20.0), ([90.0, -20.0], -19.86)] {
            assert!((site.land.height_m(point_m.into()).unwrap() - expected_m).abs() < 1e-3, "{source} at {point_m:?}");
        }
        let corners_m = site.land.structures[0].triangles_m().as_flattened();
        let max_m = corners_m.iter().copied().fold(DVec3::MIN, DVec3::max);
        assert!(max_m.z > max_m.x - 500.0, "the barge lies along z");
        assert!(site.sea.shelter([DVec2::X * 500.0]).all(|weights| weights == Vec4::ZERO));
    }
}

#[test]
fn a_damaged_oversized_or_unclear_heightfield_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let load = |name: &str| Heightfield::load(path(name), DVec2::ZERO, DVec2::ONE, Some(0.0..=1.0));
    image::GrayImage::new(4098, 2).save(path("wide.png")).unwrap();
    image::RgbImage::from_pixel(4, 4, [9, 0, 0].into()).save(path("red.png")).unwrap();
    image::GrayImage::from_fn(16, 16, |x, y| [(x * y) as u8].into()).save(path("good.png")).unwrap();
    write_exr(&path("wide.exr"), (2, 4098), |_, _| 0.0);
    write_exr(&path("nan.exr"), (4, 4), |_, _| f32::NAN);
    write_exr(&path("good.exr"), (16, 16), |x, y| (x * y) as f32);
    std::fs::write(path("text.png"), "not an image").unwrap();
    for (name, cause, kind) in [
        ("wide.png", "4097", ErrorKind::TooLarge),
        ("wide.exr", "4097", ErrorKind::TooLarge),
        ("red.png", "colour", ErrorKind::Unsupported),
        ("nan.exr", "NaN", ErrorKind::Malformed),
        ("text.png", "format", ErrorKind::Unsupported),
        ("absent.png", "cannot read", ErrorKind::NotFound),
    ] {
        let error = load(name).unwrap_err();
        let message = error.to_string();
        assert!(message.contains(name) && message.contains(cause) && error.kind() == kind, "{error:?}");
    }
    let without_heights = Heightfield::load(path("good.png"), DVec2::ZERO, DVec2::ONE, None);
    assert!(without_heights.unwrap_err().to_string().contains("heights"));

    let decode = |bytes: &[u8]| {
        let files = FileSource::memory().with_file("map", bytes);
        Heightfield::load_from(&files, "map", DVec2::ZERO, DVec2::ONE, Some(0.0..=1.0))
    };
    let mut random = fastrand::Rng::with_seed(3);
    for good in ["good.png", "good.exr"].map(|name| std::fs::read(path(name)).unwrap()) {
        for _ in 0..300 {
            assert!(decode(&good[..random.usize(..good.len() - 16)]).is_err());
            let mut corrupted = good.clone();
            corrupted[random.usize(..good.len())] = random.u8(..);
            if let Ok(heightfield) = decode(&corrupted) {
                assert!(heightfield.height_m(DVec2::ZERO).is_some_and(f64::is_finite));
            }
        }
    }
}

#[test]
fn a_painted_shelter_is_kept_through_the_weather() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(100.0), [5, 5].into());
    let change = Change::new(Transition::new(1.0, 1.0), &SeaSettings::default());
    let painted = SeaSettings::default().with_shelter(Shelter::new(chart, [Vec4::ZERO; 25]).unwrap());
    let sheltered = island().land.shelter(&painted.with_change(change)).unwrap();
    assert_eq!(ExactWater::new(&sea(&sheltered), 9.0).unwrap().height_m(DVec2::ZERO), 0.0);
}
