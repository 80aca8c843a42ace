//! Laws of the drawn picture. None compares exact pixels.

use deepswell::glam::{DVec2, DVec3, UVec2, Vec3};
use deepswell::render::{Instance, Mesh, Panorama, Quality, Splash};
use deepswell::{BodyState, Camera, SeaSettings, Sky, Water, Waves, wgpu};

use crate::common::studio::{SIDE, Studio, apart, camera, sky, target};
use crate::common::{rms, sea, sea_of};

fn brightness(pixels: &[[u8; 4]]) -> f64 {
    pixels.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / pixels.len() as f64
}

#[test]
fn the_sea_has_no_holes_from_any_height_near_or_far_from_the_origin() {
    // With no wind there is no foam, and so anything bright below the horizon is sky through a crack.
    let swell = sea(&SeaSettings::calm().with_swell(Waves::height(4.0, 9.0)));
    for quality in [Quality::Low, Quality::Medium] {
        let mut studio = Studio::new(&swell, quality);
        for position_m in [DVec3::new(0.0, 5.0, 0.0), DVec3::new(5e6 + 0.3, 40.0, -3e6), DVec3::new(511.0, 900.0, 77.0)]
        {
            let camera = Camera::new(position_m, position_m + DVec3::new(-0.2, -1.3, -1.0));
            let pixels = studio.shoot(&camera, &[]).unwrap();
            let odd = pixels.iter().filter(|[_, green, blue, _]| *green > 175 || *blue < 20).count();
            assert_eq!(odd, 0, "{quality:?} from {position_m}");
        }
    }
}

#[test]
fn the_sea_reaches_the_horizon_and_mirrors_more_as_it_nears_it() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    let mut sky = Sky::default();
    sky.clouds = 1.0;
    studio.renderer.set_sky(sky).unwrap();
    let pixels = studio.shoot(&Camera::new(DVec3::Y * 3.0, DVec3::new(-9.0, 3.0, 0.0)), &[]).unwrap();
    let rows: Vec<f64> = pixels.chunks(SIDE).map(brightness).collect();
    let below = [2, 20, 60, 120].map(|row| rows[SIDE / 2 + row]);
    assert!(below.is_sorted_by(|a, b| a > b) && below[0] < rows[SIDE / 2 - 2], "{below:?}");
}

#[test]
fn no_pixel_is_nan_or_black_from_any_place_in_any_light() {
    let storm = sea_of(Waves::wind(25.0, None));
    let mut studio = Studio::linear(&storm, Quality::Low, Sky::default());
    let mut water = Water::new(&storm);
    water.set_time(studio.time_s).unwrap();
    let (ship, surface_m) = (studio.renderer.add_mesh(&Mesh::brig()), water.height_m(DVec2::ZERO));
    let instances = [DVec3::new(24.0, 4.6, 6.8), DVec3::ZERO]
        .map(|size_m| Instance::new(ship, BodyState::at(DVec3::X * 30.0), size_m));
    for (elevation_deg, clouds) in [(0.0, 0.5), (90.0, 0.0), (20.0, 1.0)] {
        studio.renderer.set_sky(sky(elevation_deg, clouds)).unwrap();
        for (height_m, toward) in
            [(0.0, DVec3::X), (-8.0, DVec3::Y), (0.5, DVec3::NEG_Y), (2000.0, DVec3::X), (9.0, DVec3::Y)]
        {
            let pixels = studio.radiance(&camera(DVec3::Y * (surface_m + height_m), toward, 90.0), &instances);
            assert!(
                pixels.iter().all(|pixel| pixel.is_finite() && pixel.max_element() > 0.0),
                "{elevation_deg}°, {height_m} m up"
            );
        }
    }
}

#[test]
fn nothing_pops_as_the_camera_moves() {
    // The camera crosses the places where the anchor, the foam's maps and the grid's largest patches all change.
    let mut studio = Studio::new(&sea_of(Waves::wind(6.0, None)), Quality::Medium);
    studio.renderer.set_sky(sky(40.0, 1.0)).unwrap();
    for border_m in [0.5, 2.0, 512.0] {
        let places_m = [-0.003, -0.001, 0.001].map(|offset_m| DVec3::new(border_m + offset_m, 4.0, 0.2));
        let [a, b, c] =
            places_m.map(|place_m| studio.shoot(&camera(place_m, DVec3::new(1.0, -0.2, 0.4), 50.0), &[]).unwrap());
        let (within, across) = (apart(&a, &b), apart(&b, &c));
        assert!(across < 1.3 * within && within < 2.0, "at {border_m} m: {within}, and then {across}");
    }
}

/// A pixel that flickers at random has a second difference √3 times its first. In smooth motion it is far smaller.
#[test]
fn the_distance_does_not_shimmer() {
    let mut studio = Studio::new(&sea_of(Waves::wind(10.0, None)), Quality::Medium);
    studio.renderer.set_sky(sky(20.0, 0.0)).unwrap();
    let [.., a, b, c] = [0.0, 1.0, 2.0, 3.0, 4.0].map(|frame: f64| {
        studio.time_s = 7.0 + frame / 60.0;
        let position_m = DVec3::new(0.0, 10.0, 0.0) + DVec3::new(4.0, 0.0, 3.0) * frame / 60.0;
        studio.shoot(&camera(position_m, DVec3::X, 12.0), &[]).unwrap()
    });
    for (rows, place) in [(1..12, "over 1 km"), (12..60, "200 m to 1 km")] {
        let pixels = || (SIDE / 2 + rows.start) * SIDE..(SIDE / 2 + rows.end) * SIDE;
        let greens = |pixel: usize| [&a, &b, &c].map(|picture| f64::from(picture[pixel][1]));
        let first = rms(pixels().map(greens).map(|[a, b, _]| b - a));
        let second = rms(pixels().map(greens).map(|[a, b, c]| a - 2.0 * b + c));
        println!("{place}: differences of {first:.2} and {second:.2} levels");
        assert!(second < first.max(1.5), "{place}");
    }
}

#[test]
fn a_splash_throws_spray_that_falls_back() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    let camera = camera(DVec3::new(0.0, 9.0, 9.0), DVec3::new(0.0, -1.0, -1.1), 50.0);
    let still = studio.shoot(&camera, &[]).unwrap();
    studio.renderer.splash(Splash::new(DVec3::ZERO, DVec3::Y * 4.0, 1.5));
    studio.renderer.splash(Splash::new(DVec3::NAN, DVec3::Y, 1.0));
    let later = [0.01, 0.4, 1.9].map(|seconds| {
        studio.time_s += seconds;
        studio.shoot(&camera, &[]).unwrap()
    });
    assert!(brightness(&later[1]) > brightness(&still) + 0.5 && later[2] == still);
}

#[test]
fn a_panorama_lights_the_scene_with_its_sun_at_the_sky_s_bearing() {
    let size = UVec2::new(256, 128);
    let mut pixels = vec![Vec3::new(3.0, 1.0, 1.0); 256 * 128];
    (pixels[42 * 256 + 77], pixels[5]) = (Vec3::splat(2e4), Vec3::NAN);
    let folder = tempfile::tempdir().unwrap();
    let image = image::Rgb32FImage::from_raw(size.x, size.y, bytemuck::cast_slice(&pixels).to_vec()).unwrap();
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(80.0, 1.0));
    for name in ["sky.hdr", "SKY.EXR"] {
        let path = folder.path().join(name);
        image.save(&path).unwrap();
        studio.renderer.set_panorama(Some(&Panorama::load(&path).unwrap()));
        // Its sun is 30° up, so the flat sea mirrors it 30° down.
        let [up, down] = [1.0, -0.58].map(|y| {
            studio.radiance(&camera(DVec3::Y * 5.0, DVec3::new(1.0, y, 0.0), 10.0), &[])[SIDE * (SIDE + 1) / 2]
        });
        assert!(up.x > 2.0 * up.y && down.y > 5.0 * up.y, "{up}, {down}");

        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        assert!(Panorama::load(&path).unwrap_err().to_string().contains("damaged or cut short"));
    }
    let error = |contents: &[u8]| {
        std::fs::write(folder.path().join("bad.hdr"), contents).unwrap();
        Panorama::load(folder.path().join("bad.hdr")).unwrap_err().to_string()
    };
    assert!(error(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 40000\n").contains("scale it down"));
    assert!(error(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 64\n").contains("twice as wide"));
    assert!(error(b"\x89PNG\r\n\x1a\n").contains("save it as .hdr") && error(b"").contains("damaged"));
    assert!(Panorama::new(size, &vec![Vec3::ZERO; 256 * 128]).unwrap_err().to_string().contains("black"));
}

#[test]
#[cfg(feature = "import")]
fn a_gltf_model_keeps_its_colours_and_a_damaged_texture_gets_a_message() {
    let folder = tempfile::tempdir().unwrap();
    let corners: [f32; 15] = [0.0, 0.0, -9.0, 0.0, 0.0, 9.0, 0.0, 18.0, 0.0, 0.0, 0.5, 1.0, 0.5, 0.5, 0.5];
    std::fs::write(folder.path().join("sail.bin"), bytemuck::cast_slice(&corners)).unwrap();
    image::RgbImage::from_fn(8, 1, |x, _| if x < 4 { [255, 0, 255] } else { [0, 255, 255] }.into())
        .save(folder.path().join("sail.png"))
        .unwrap();
    let file = serde_json::json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 0, 1], "metallicFactor": 0, "baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "sail.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, -9], "max": [0, 18, 9]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "sail.bin", "byteLength": 60}],
    });
    std::fs::write(folder.path().join("sail.gltf"), file.to_string()).unwrap();
    let model = deepswell::import::Model::load(folder.path().join("sail.gltf")).unwrap();

    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    let instance =
        Instance::new(studio.renderer.add_mesh(&Mesh::from_model(&model).unwrap()), BodyState::default(), DVec3::ONE);
    let pixels = studio.shoot(&camera(DVec3::new(-10.0, 3.0, 0.0), DVec3::X, 60.0), &[instance]).unwrap();
    let [left, right] = [SIDE / 4, 3 * SIDE / 4].map(|column| pixels[SIDE * SIDE / 2 + column]);
    assert!(
        left[0] > 100 && left[1].max(left[2]) < 60 && right[1] > 100 && right[0].max(right[2]) < 60,
        "{left:?}, {right:?}"
    );

    std::fs::write(folder.path().join("sail.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    assert!(Mesh::from_model(&model).unwrap().warnings()[0].contains("export it again as PNG or JPEG"));
}

/// A black wall at x = 0, whose texture has an alpha of 0.4 on the left and 1 on the right.
#[cfg(feature = "import")]
fn wall(mut material: serde_json::Value, factor_alpha: f64) -> Mesh {
    let folder = tempfile::tempdir().unwrap();
    let corners: [f32; 15] = [0.0, 0.0, -19.0, 0.0, 0.0, 19.0, 0.0, 38.0, 0.0, 0.0, 0.5, 1.0, 0.5, 0.5, 0.5];
    std::fs::write(folder.path().join("wall.bin"), bytemuck::cast_slice(&corners)).unwrap();
    let texture = image::RgbaImage::from_fn(64, 1, |x, _| [0, 0, 0, if x < 32 { 102 } else { 255 }].into());
    texture.save(folder.path().join("wall.png")).unwrap();
    material["pbrMetallicRoughness"] =
        serde_json::json!({"baseColorFactor": [1, 1, 1, factor_alpha], "baseColorTexture": {"index": 0}});
    let accessors = serde_json::json!([
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
    ]);
    let file = serde_json::json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "textures": [{"source": 0}], "images": [{"uri": "wall.png"}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "wall.bin", "byteLength": 60}],
    });
    std::fs::write(folder.path().join("wall.gltf"), file.to_string()).unwrap();
    Mesh::from_model(&deepswell::import::Model::load(folder.path().join("wall.gltf")).unwrap()).unwrap()
}

#[test]
#[cfg(feature = "import")]
fn a_material_hides_as_much_of_the_sky_as_its_alpha_mode_says() {
    use serde_json::json;
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(40.0, 0.0));
    let mut left_and_right = |meshes: &[Mesh]| {
        let place = |mesh| Instance::new(studio.renderer.add_mesh(mesh), BodyState::default(), DVec3::ONE);
        let instances: Vec<Instance> = meshes.iter().map(place).collect();
        let radiance = studio.radiance(&camera(DVec3::new(-10.0, 3.0, 0.0), DVec3::X, 60.0), &instances);
        DVec2::from([SIDE / 4, 3 * SIDE / 4].map(|column| radiance[SIDE * SIDE / 4 + column].y.into()))
    };
    let (open_sky, solid) = (left_and_right(&[]), left_and_right(&[wall(json!({}), 1.0)]));
    assert!(solid.cmplt(0.2 * open_sky).all(), "alpha means nothing by default: {solid} against {open_sky}");
    for (material, factor_alpha, expected) in [
        (json!({"alphaMode": "OPAQUE"}), 0.0, [1.0, 1.0]),
        (json!({"alphaMode": "MASK"}), 1.0, [0.0, 1.0]),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.3}), 1.0, [1.0, 1.0]),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.3}), 0.5, [0.0, 1.0]),
        (json!({"alphaMode": "BLEND"}), 1.0, [0.4, 1.0]),
        (json!({"alphaMode": "BLEND"}), 0.5, [0.2, 0.5]),
    ] {
        let hidden = (open_sky - left_and_right(&[wall(material.clone(), factor_alpha)])) / (open_sky - solid);
        assert!(hidden.abs_diff_eq(expected.into(), 0.02), "{material} at {factor_alpha}: {hidden}");
    }
}

#[test]
#[cfg(all(feature = "fbx", feature = "gltf-compression"))]
fn every_export_of_a_boat_shows_its_red_texture_and_its_green_cabin() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    for name in ["boat.glb", "boat.fbx", "skinned.fbx", "draco.glb", "meshopt.glb", "quantised.glb", "webp.glb"] {
        let model = deepswell::import::Model::load(format!("{}/tests/files/boat/{name}", env!("CARGO_MANIFEST_DIR")));
        let mesh = studio.renderer.add_mesh(&Mesh::from_model(&model.unwrap()).unwrap());
        let boat = Instance::new(mesh, BodyState::default(), DVec3::ONE);
        let pixels = studio.shoot(&camera(DVec3::new(-3.0, 1.3, -0.5), DVec3::X, 40.0), &[boat]).unwrap();
        let [cabin, hull] = [SIDE / 4, 3 * SIDE / 4].map(|row| pixels[row * SIDE + SIDE / 2].map(u32::from));
        assert!(
            cabin[1] > 2 * cabin[0].max(cabin[2]) && hull[0] > 2 * hull[1].max(hull[2]),
            "{name}: {cabin:?}, {hull:?}"
        );
    }
}

#[test]
fn a_picture_at_1440p_needs_under_256_mb() {
    let Studio { mut renderer, ocean, .. } = Studio::new(&sea(&SeaSettings::default()), Quality::High);
    renderer.add_mesh(&Mesh::brig());
    renderer
        .prepare(&target(wgpu::TextureFormat::Rgba8UnormSrgb, 2560, 1440), &ocean, &Camera::default(), &[])
        .unwrap();
    println!("{} bytes, and {} for the ocean", renderer.memory_bytes(), ocean.memory_bytes());
    assert!(renderer.memory_bytes() + ocean.memory_bytes() < 256_000_000);
}

#[test]
fn a_bad_camera_sky_or_mesh_is_refused() {
    let calm = sea(&SeaSettings::calm());
    let (mut studio, mut other) = (Studio::new(&calm, Quality::Low), Studio::new(&calm, Quality::Low));
    assert!(studio.shoot(&Camera::new(DVec3::NAN, DVec3::ZERO), &[]).is_err());
    let foreign = Instance::new(other.renderer.add_mesh(&Mesh::barrel()), BodyState::default(), DVec3::ONE);
    assert!(studio.shoot(&Camera::default(), &[foreign]).is_err());
    let mut sky = Sky::default();
    sky.clouds = f64::NAN;
    assert!(studio.renderer.set_sky(sky).is_err());
    for format in
        [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Depth32Float, wgpu::TextureFormat::Bc1RgbaUnormSrgb]
    {
        assert!(
            deepswell::render::Renderer::new(
                &crate::common::gpu().device,
                &crate::common::gpu().queue,
                format,
                Quality::Low
            )
            .is_err()
        );
    }
}

#[test]
fn a_mesh_too_large_for_one_buffer_is_drawn_to_its_last_triangle() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    let last = crate::common::cuboid(DVec3::new(-1.0, 4.0, -1.0), DVec3::new(1.0, 6.0, 1.0));
    let specks = std::iter::repeat_n([DVec3::Y * 5.0; 3], 1_900_000);
    let mesh = studio.renderer.add_mesh(&Mesh::from_triangles(specks.chain(last), [1.0, 0.0, 0.0].into()));
    let camera = Camera::new(DVec3::new(0.0, 5.0, 6.0), DVec3::Y * 5.0);
    let pixels = studio.shoot(&camera, &[Instance::new(mesh, BodyState::default(), DVec3::ONE)]).unwrap();
    let [red, green, ..] = pixels[SIDE * (SIDE + 1) / 2];
    assert!(red / 2 > green, "{red}, {green}");
}
