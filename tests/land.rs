//! Land shelters the sea, alike for every evaluator, and bodies collide with it.

use std::path::Path;

use deepswell::glam::{DVec2, DVec3, UVec2, Vec3Swizzles, Vec4};
use deepswell::{
    Berth, BodySettings, Change, Chart, Controls, ExactWater, Heightfield, Land, Scene, Sea, SeaSettings, Shelter,
    Structure, Transition, Water, Waves, World, import::ShipFile,
};

use crate::common;
use crate::common::{assert_one_sea, cuboid, rms, scatter, sea};

const BASIN_M: DVec2 = DVec2::new(-150.0, 20.0);

fn island() -> &'static deepswell::Site {
    static SITE: std::sync::OnceLock<deepswell::Site> = std::sync::OnceLock::new();
    SITE.get_or_init(|| Scene::named("island").unwrap().site().unwrap())
}

fn near_the_shore(count: usize) -> Vec<DVec2> {
    let is_shallow = |at: &DVec2| island().land.height_m(*at).is_some_and(|it| (-9.0..0.5).contains(&it));
    scatter(20 * count, DVec2::ZERO, 800.0).into_iter().filter(is_shallow).take(count).collect()
}

/// From the heights at these places, at 24 times.
fn hs_m(sea: &Sea, positions_m: &[DVec2]) -> f64 {
    let (mut water, mut heights_m) = (Water::new(sea), Vec::new());
    for step in 0..24 {
        water.set_time(7.3 * f64::from(step)).unwrap();
        heights_m.extend(positions_m.iter().map(|&at| water.height_m(at)));
    }
    4.0 * rms(heights_m)
}

fn field(size_m: DVec2, nodes: [u32; 2], height_m: impl Fn(DVec2) -> f64) -> Heightfield {
    let chart = Chart::new(DVec2::ZERO, size_m, nodes.into());
    Heightfield::new(chart, chart.positions_m().map(|at| height_m(at) as f32)).unwrap()
}

#[test]
fn near_the_shore_the_cpu_has_the_direct_sum_s_water() {
    let (positions_m, sea) = (near_the_shore(1000), &island().sea);
    let (mut water, exact) = (Water::new(sea), ExactWater::new(sea, 31.7).unwrap());
    water.set_time(31.7).unwrap();
    let [found, expected]: [Vec<_>; 2] = [
        positions_m.iter().map(|&at| water.height_m(at)).collect(),
        positions_m.iter().map(|&at| exact.height_m(at)).collect(),
    ];
    assert_one_sea(&found, &expected, "cpu near the shore");
    let flows: Vec<_> = positions_m[..200]
        .iter()
        .map(|at| DVec3::new(at.x, -2.0, at.y))
        .map(|at| (water.flow(at), exact.flow(at)))
        .collect();
    assert!(rms(flows.iter().map(|(a, b)| (a.pressure_pa - b.pressure_pa) / (1025.0 * 9.81))) < 0.02);
    assert!(rms(flows.iter().map(|(a, b)| a.velocity_m_s.distance(b.velocity_m_s))) < 0.03);
}

#[test]
fn a_painted_weight_scales_a_low_wave_s_height_pressure_and_velocity() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(1000.0), UVec2::splat(11));
    let open = SeaSettings::new(Waves::regular(0.02, 8.0));
    let painted = open.clone().with_shelter(Shelter::new(chart, [Vec4::new(0.4, 1.0, 1.0, 1.0); 121]).unwrap());
    let (open, painted) = (Water::new(&sea(&open)), Water::new(&sea(&painted)));
    for (at, weight) in
        [(DVec3::new(3.0, -4.0, 50.0), 0.4), (DVec3::new(3.0, -4.0, 450.0), 0.7), (DVec3::new(3.0, -4.0, 501.0), 1.0)]
    {
        let (a, b, still_pa) = (painted.flow(at), open.flow(at), 4.0 * 1025.0 * 9.81);
        assert!((painted.height_m(at.xz()) - weight * open.height_m(at.xz())).abs() < 2e-5);
        assert!((a.pressure_pa - still_pa - weight * (b.pressure_pa - still_pa)).abs() < 0.5);
        assert!(a.velocity_m_s.abs_diff_eq(weight * b.velocity_m_s, 1e-5));
    }
}

#[test]
fn the_normal_is_the_sheltered_height_s_own() {
    let water = Water::new(&island().sea);
    let error = |at: DVec2| {
        let rise = |step: DVec2| (water.height_m(at + 0.01 * step) - water.height_m(at - 0.01 * step)) / 0.02;
        water.sample(at).normal.distance(DVec3::new(-rise(DVec2::X), 1.0, -rise(DVec2::Y)).normalize())
    };
    assert!(rms(near_the_shore(400).into_iter().map(error)) < 0.01);
}

#[test]
fn the_harbour_is_calm_and_the_land_dry_whichever_way_the_storm_comes() {
    let land = &island().land;
    let inside_m: Vec<_> =
        scatter(150, BASIN_M, 90.0).into_iter().filter(|&at| land.height_m(at) < Some(-1.0)).collect();
    let dry_m: Vec<_> =
        scatter(60_000, DVec2::ZERO, 620.0).into_iter().filter(|&at| land.height_m(at) > Some(0.0)).collect();
    for from_deg in [340.0_f64, 70.0, 110.0, 180.0, 250.0] {
        let sea =
            sea(&land.shelter(&SeaSettings::new(Waves::height(4.0, 9.0).coming_from(from_deg.to_radians()))).unwrap());
        let outside_m = scatter(300, DVec2::from_angle(from_deg.to_radians()) * 700.0, 400.0);
        let (inside_m, outside_m) = (hs_m(&sea, &inside_m), hs_m(&sea, &outside_m));
        println!("From {from_deg}°: Hs {outside_m:.2} m outside, and {inside_m:.2} m inside");
        assert!((3.7..4.3).contains(&outside_m) && inside_m < 0.4);
        let water = Water::new(&sea);
        assert!(dry_m.iter().all(|&at| water.height_m(at) <= land.height_m(at).unwrap()));
    }
}

#[test]
fn in_the_shallows_long_waves_die_first() {
    let beach = field(DVec2::new(800.0, 2000.0), [201, 201], |at| -0.03 * (at.x + 350.0));
    let sea =
        sea(&Land::default().with_heightfield(beach).shelter(&SeaSettings::new(Waves::height(2.0, 8.0))).unwrap());
    let weights: Vec<_> =
        sea.shelter([20.0, 5.0, 2.0, 0.7, -0.3].map(|depth_m| DVec2::X * (depth_m / 0.03 - 350.0))).collect();
    assert!(weights.is_sorted_by(|a, b| a.x > b.x) && weights[0].x > 0.95 && weights[4] == Vec4::ZERO, "{weights:?}");
    assert!(weights[1..4].iter().all(|it| it.x < it.y.min(it.z)) && weights[3].y < 0.5 * weights[3].z, "{weights:?}");
}

#[test]
fn a_thin_wall_has_a_lee_and_a_bridge_or_an_open_structure_has_none() {
    let slab = |foot_m| Structure::new(cuboid(DVec3::new(0.0, foot_m, -200.0), DVec3::new(0.3, 6.0, 200.0))).unwrap();
    let before_and_behind = |structure| {
        let sea = sea(&Land::default().with_structure(structure).shelter(&SeaSettings::default()).unwrap());
        sea.shelter([DVec2::X * 40.0, DVec2::X * -20.0]).map(|it| it.x).collect::<Vec<_>>()
    };
    assert!(matches!(before_and_behind(slab(-9.0))[..], [0.95..2.0, 0.0..0.3]));
    assert!(matches!(before_and_behind(slab(4.0))[..], [0.99..2.0, 0.99..2.0]));
    assert_eq!(before_and_behind(slab(-9.0).open_to_waves()), [1.0; 2]);
}

/// Three walls, with the open side to the south.
fn harbour() -> Vec<[DVec3; 3]> {
    let walls = [([50.0, -60.0], [56.0, 60.0]), ([-50.0, -60.0], [56.0, -54.0]), ([-50.0, 54.0], [56.0, 60.0])];
    let wall = |([x0, z0], [x1, z1]): ([f64; 2], [f64; 2])| cuboid(DVec3::new(x0, -20.0, z0), DVec3::new(x1, 6.0, z1));
    walls.into_iter().flat_map(wall).collect()
}

fn rock(at_m: DVec2) -> Vec<[DVec3; 3]> {
    cuboid(DVec3::new(at_m.x - 5.0, -20.0, at_m.y - 5.0), DVec3::new(at_m.x + 5.0, 6.0, at_m.y + 5.0))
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
    let (harbour_alone, rock_alone) = (sheltered_by([harbour()], &storm), sheltered_by([rock(far_m[0])], &storm));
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
    let expected_m: Vec<f64> = positions_m.iter().map(|&at_m| exact.height_m(at_m)).collect();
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
    let (world, ship) = (&mut launched.world, launched.ships[0].0);
    let start_m = world.state(ship).unwrap().position_m;
    let (mut heaves_m, mut most_heel_rad) = (Vec::new(), 0_f64);
    for second in 1..=120 {
        world.advance_to(second.into()).unwrap();
        let state = world.state(ship).unwrap();
        assert!(state.position_m.distance(start_m) < 3.0 && state.velocity_m_s.length() < 0.6, "{state:?}");
        heaves_m.push(state.position_m.y - start_m.y);
        most_heel_rad = most_heel_rad.max((state.world_from_body * DVec3::Y).y.acos());
    }
    println!("Heave {:.3} m RMS, heel {:.1}° at most", rms(heaves_m.clone()), most_heel_rad.to_degrees());
    assert!(rms(heaves_m) < 0.05 && most_heel_rad < 4_f64.to_radians());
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
        for at in (0..50).flat_map(|step| scatter(6, leg_m[0].lerp(leg_m[1], f64::from(step) / 50.0), 8.0)) {
            assert!(island().land.height_m(at) < Some(-3.0), "{at}: {:?}", island().land.height_m(at));
        }
    }
}

#[test]
fn a_crate_rests_on_the_very_heights_of_a_heightfield_and_a_ship_runs_aground() {
    let ground = field(DVec2::new(120.0, 60.0), [31, 41], |at| 0.08 * (at.x - 10.0) + 0.03 * at.y);
    let (land, mut world) = (Land::default().with_heightfield(ground), World::new(&sea(&SeaSettings::calm())));
    world.add_land(&land).unwrap();
    let above = Berth::at(DVec2::new(45.0, 20.0)).dropped_from(5.0);
    let settings = BodySettings::floating_box(DVec3::ONE, 300.0).with_berth(above);
    let (load, berth) = (world.add(&settings).unwrap(), Berth::at(DVec2::X * -70.0).moving_at(3.0));
    let ship = world.add_ship(&ShipFile::brig().settings, berth).unwrap();
    world.ship_mut(ship).unwrap().set_controls(Controls::default().with_throttle(1.0)).unwrap();
    world.advance_to(45.0).unwrap();
    let (load_m, ship) = (world.state(load).unwrap().position_m, world.state(ship).unwrap());
    assert!((load_m.y - 0.5 - land.height_m(load_m.xz()).unwrap()).abs() < 0.02, "{load_m}");
    assert!((-40.0..0.0).contains(&ship.position_m.x) && ship.velocity_m_s.x.abs() < 0.1, "{ship:?}");
}

fn write_exr(path: &Path, size: (usize, usize), value: impl Fn(usize, usize) -> f32 + Sync) {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    let pixels = SpecificChannels::build().with_channel("Y").with_pixel_fn(|at: Vec2<usize>| (value(at.x(), at.y()),));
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
        for (at, expected_m) in [([110.0, -20.0], -20.0), ([110.0, 20.0], 20.0), ([90.0, -20.0], -19.86)] {
            assert!((site.land.height_m(at.into()).unwrap() - expected_m).abs() < 1e-3, "{source} at {at:?}");
        }
        let reach_m = site.land.structures[0].triangles_m().as_flattened().iter().fold(DVec3::MIN, |a, b| a.max(*b));
        assert!(reach_m.z > reach_m.x - 500.0 && site.sea.shelter([DVec2::X * 500.0]).all(|it| it == Vec4::ZERO));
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
    let causes =
        [("wide.png", "4097"), ("wide.exr", "4097"), ("red.png", "colour"), ("nan.exr", "NaN"), ("text.png", "format")];
    for (name, cause) in causes.into_iter().chain([("absent.png", "cannot read")]) {
        let message = load(name).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert!(
        Heightfield::load(path("good.png"), DVec2::ZERO, DVec2::ONE, None).unwrap_err().to_string().contains("heights")
    );
    let mut random = fastrand::Rng::with_seed(3);
    for good in ["good.png", "good.exr"].map(|name| std::fs::read(path(name)).unwrap()) {
        for _ in 0..300 {
            std::fs::write(path("cut"), &good[..random.usize(..good.len() - 16)]).unwrap();
            assert!(load("cut").is_err());
            let mut spoilt = good.clone();
            spoilt[random.usize(..good.len())] = random.u8(..);
            std::fs::write(path("spoilt"), spoilt).unwrap();
            assert!(load("spoilt").iter().all(|it| it.height_m(DVec2::ZERO).is_some_and(f64::is_finite)));
        }
    }
}

#[test]
fn a_painted_shelter_is_kept_through_the_weather() {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(100.0), [5, 5].into());
    let change = deepswell::Change::new(deepswell::Transition::new(1.0, 1.0), &SeaSettings::default());
    let painted = SeaSettings::default().with_shelter(Shelter::new(chart, [Vec4::ZERO; 25]).unwrap());
    let sheltered = island().land.shelter(&painted.with_change(change)).unwrap();
    assert_eq!(ExactWater::new(&sea(&sheltered), 9.0).unwrap().height_m(DVec2::ZERO), 0.0);
}
