//! The water's level, its tide and its flow map carry whatever floats.

use deepswell::glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use deepswell::import::{FileSource, ShipFile};
use deepswell::{
    Berth, BodySettings, Chart, Depth, ErrorKind, ExactWater, FlowMap, Heightfield, Scene, Sea, SeaSettings, Tide,
    Water, World, WorldSnapshot,
};

use crate::common::{assert_close, scatter, sea, water_at};

#[test]
fn a_lake_is_the_same_water_raised_to_its_level() {
    let (low, high) = (sea(&SeaSettings::default()), sea(&SeaSettings::default().with_level(3812.0)));
    let (at_sea, in_lake, exact) = (water_at(&low, 5.0), water_at(&high, 5.0), ExactWater::new(&high, 5.0).unwrap());
    for position_m in scatter(20, DVec2::ZERO, 500.0) {
        assert!((in_lake.height_m(position_m) - 3812.0 - at_sea.height_m(position_m)).abs() < 1e-9);
        let point_m = DVec3::new(position_m.x, -3.0, position_m.y);
        let expected_pa = at_sea.flow(point_m).pressure_pa;
        assert_close(in_lake.flow(point_m + DVec3::Y * 3812.0).pressure_pa, expected_pa, 1e-6, "the pressure");
        assert_close(exact.flow(point_m + DVec3::Y * 3812.0).pressure_pa, expected_pa, 0.01, "the exact pressure");
    }
    assert_eq!(in_lake.height_m(DVec2::NAN), 3812.0);
}

#[test]
fn a_ship_rises_with_the_tide_and_takes_the_ground_at_low_water() {
    let settings =
        SeaSettings::calm().with_level(100.0).with_depth(Depth::Metres(3.0)).with_tide(Tide::new(2.0, 120.0));
    let mut world = World::new(&sea(&settings));
    let ship =
        world.add_ship(&ShipFile::built_in(deepswell::import::BuiltInShip::Tug).settings, Berth::default()).unwrap();
    let mut over_level_at_m = |time_s: f64| {
        world.advance_to(time_s).unwrap();
        world.state(ship).unwrap().position_m.y - settings.level_at_m(time_s)
    };
    let [afloat_m, falling_m, aground_m, refloated_m] = [0.0, 20.0, 60.0, 120.0].map(&mut over_level_at_m);
    assert!(
        (falling_m - afloat_m).abs() < 0.03 && (refloated_m - afloat_m).abs() < 0.03,
        "{afloat_m}, {falling_m}, {refloated_m}"
    );
    assert!(aground_m > afloat_m + 0.3, "{aground_m} against {afloat_m}");
}

/// A stream of 1.5 m/s toward the east, south of x = 0.
fn stream() -> FlowMap {
    let chart = Chart::new(DVec2::ZERO, DVec2::splat(800.0), UVec2::splat(81));
    FlowMap::new(chart, chart.positions_m().map(|position_m| DVec2::Y * if position_m.x < 0.0 { 1.5 } else { 0.0 }))
        .unwrap()
}

#[test]
fn a_flow_map_carries_what_is_in_it_and_is_kept_in_a_snapshot() {
    let mut world = World::new(&sea(&SeaSettings::calm().with_level(2.0).with_flow_map(stream())));
    let [inside, outside] = [-100.0, 100.0].map(|x_m| {
        world.add(&BodySettings::floating_box(DVec3::ONE, 500.0).with_berth(Berth::at(DVec2::X * x_m))).unwrap()
    });
    let mut world = World::restore(&WorldSnapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    world.advance_to(60.0).unwrap();
    assert_close(world.state(inside).unwrap().velocity_m_s.z, 1.5, 0.05, "the drift");
    assert!(world.state(outside).unwrap().position_m.xz().distance(DVec2::X * 100.0) < 0.01);
}

#[test]
fn a_tidal_stream_is_slack_at_high_water_and_turns_and_leaves_the_waves_alone() {
    let tidal = SeaSettings::default().with_tide(Tide::new(1.0, 400.0));
    let (still, flowing) = (sea(&tidal), sea(&tidal.with_flow_map(stream().tidal())));
    let position_m = DVec2::X * -100.0;
    for (time_s, expected_m_s) in [(0.0, 0.0), (100.0, -1.5), (200.0, 0.0), (300.0, 1.5)] {
        let [without, with] = [&still, &flowing].map(|sea| water_at(sea, time_s).sample(position_m));
        assert_eq!(with.height_m, without.height_m);
        assert!((with.velocity_m_s - without.velocity_m_s).abs_diff_eq(DVec3::Z * expected_m_s, 1e-3));
    }
}

#[test]
fn a_scene_keeps_its_level_its_tide_and_its_flow_map() {
    let mut png = std::io::Cursor::new(Vec::new());
    let pixel = |_, row| image::Rgb(if row < 4 { [255_u8, 127, 0] } else { [128, 0, 0] });
    image::RgbImage::from_fn(8, 8, pixel).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let text = "version = 1\n[sea]\nlevel = 12\n[[sea.tide]]\namplitude = 2\nperiod = 600\nhigh_water = 150\n\
                [flow]\nimage = 'flow.png'\nsize = [700, 700]\nspeed = 2";
    let files = FileSource::memory().with_file("flow.png", png.into_inner()).with_file("scene.toml", text.as_bytes());
    let scene = Scene::load_from(&files, "scene.toml").unwrap();
    let saved = Scene::parse(&scene.to_toml().unwrap()).unwrap();
    assert!(saved.sea == scene.sea && saved.flow == scene.flow);

    let water: Water = water_at(&scene.site().unwrap().sea, 450.0);
    assert_eq!(water.level_m(), 10.0);
    assert!(water.current_m_s(DVec2::X * 150.0).abs_diff_eq(DVec3::Z * 2.0, 1e-3));
    assert!(water.current_m_s(DVec2::X * -150.0).abs_diff_eq(DVec3::X * -2.0, 1e-3));
}

#[test]
fn a_bad_tide_or_flow_is_refused_with_its_cause() {
    let calm = SeaSettings::calm;
    for (settings, cause) in [
        (calm().with_level(f64::NAN), "level"),
        (calm().with_tide(Tide::new(-1.0, 600.0)), "amplitude"),
        (calm().with_tide(Tide::new(1.0, 0.0)), "period"),
        (calm().with_tide(Tide::new(6.0, 600.0)).with_tide(Tide::new(6.0, 700.0)), "sum"),
        (calm().with_flow_map(stream().tidal()), "needs a tide"),
    ] {
        assert!(Sea::new(&settings).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(FlowMap::new(stream().chart(), std::iter::repeat(DVec2::NAN)).is_err());
    assert!(FlowMap::new(stream().chart(), std::iter::repeat(DVec2::ZERO)).is_err());
}

fn tiff_of<C: tiff::encoder::colortype::ColorType>(pixels: &[C::Inner], no_data: &str, north_per_row: f64) -> Vec<u8>
where
    [C::Inner]: tiff::encoder::TiffValue,
{
    use tiff::encoder::{Compression, TiffEncoder};
    use tiff::tags::Tag;
    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<C>(2, 2).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, no_data).unwrap();
    image.encoder().write_tag::<&[f64]>(Tag::ModelPixelScaleTag, &[1.0, -north_per_row, 0.0]).unwrap();
    image.write_data(pixels).unwrap();
    file.into_inner()
}

#[test]
fn a_tiff_of_bathymetry_is_read_in_metres_and_north_up() {
    use tiff::encoder::colortype::{Gray16, Gray32Float, Gray64Float, GrayI16};
    let load = |bytes: Vec<u8>| {
        Heightfield::load_from(
            &FileSource::memory().with_file("bay.tif", bytes),
            "bay.tif",
            DVec2::ZERO,
            DVec2::splat(2.0),
            None,
        )
    };
    let good = tiff_of::<Gray32Float>(&[-30.0, -20.0, 5.0, 7.0], "-9999", -1.0);
    for bytes in [
        good.clone(),
        tiff_of::<Gray64Float>(&[5.0, 7.0, -30.0, -20.0], "nan", 1.0),
        tiff_of::<GrayI16>(&[-30, -20, 5, 7], "-32768", -1.0),
    ] {
        let field = load(bytes).unwrap();
        assert_eq!(
            [DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::NEG_ONE].map(|at_m| field.height_m(at_m)),
            [-30.0, -20.0, 5.0].map(Some)
        );
    }
    for gap in [-9999.0, f32::NAN] {
        let error = load(tiff_of::<Gray32Float>(&[gap, 0.0, 0.0, 0.0], "-9999", -1.0)).unwrap_err();
        assert!(error.kind() == ErrorKind::Malformed && error.to_string().contains("no data"), "{error}");
    }
    assert!(load(tiff_of::<Gray16>(&[1, 2, 3, 4], "0", -1.0)).unwrap_err().to_string().contains("heights"));

    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..2000 {
        let mut corrupted = good.clone();
        corrupted[random.usize(..good.len())] = random.u8(..);
        corrupted.truncate(random.usize(good.len() / 2..2 * good.len()));
        if let Ok(field) = load(corrupted) {
            assert!(field.height_m(DVec2::ZERO).is_some_and(f64::is_finite));
        }
    }
}
