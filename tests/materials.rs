//! Meshes are drawn as glTF's materials, skins and animations say.

use std::io::Cursor;

use deepswell::glam::{DVec3, Vec3};
use deepswell::import::{FileSource, Model};
use deepswell::render::{Instance, Mesh, Panorama, Quality};
use deepswell::{BodyState, ErrorKind, SeaSettings};
use serde_json::{Value, json};

use crate::common::sea;
use crate::common::studio::{SIDE, Studio, camera, sky};

const MIDDLE: usize = SIDE * (SIDE + 1) / 2;

fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A square from z = −2 to 2 and y = 8 to 12, which faces −x and whose u runs along z. `change` edits its file.
///
/// Its top edge is bound to node 2, and its bottom edge to node 1. Each image has one colour on each half.
fn panel(material: Value, images: &[[[u8; 3]; 2]], change: impl FnOnce(&mut Value)) -> Mesh {
    let positions = [0.0_f32, 8.0, -2.0, 0.0, 8.0, 2.0, 0.0, 12.0, -2.0, 0.0, 12.0, 2.0];
    let uvs = [0.0_f32, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    let weights = [[1.0_f32, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]];
    let keys = [0.0_f32, 2.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0];
    let mut buffer =
        bytemuck::cast_slice::<_, u8>(&[&positions[..], &uvs, weights.as_flattened(), &keys].concat()).to_vec();
    buffer.extend([0, 1, 0, 0].repeat(4));
    let accessor = |offset, count, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind});
    let mut file = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {}, {}], "materials": [material],
        "meshes": [{"primitives": [{"mode": 5, "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "WEIGHTS_0": 2, "JOINTS_0": 5}, "material": 0}]}],
        "textures": (0..images.len()).map(|index| json!({"source": index})).collect::<Vec<_>>(),
        "images": (0..images.len()).map(|index| json!({"uri": format!("{index}.png")})).collect::<Vec<_>>(),
        "accessors": [
            accessor(0, 4, "VEC3"), accessor(48, 4, "VEC2"), accessor(80, 4, "VEC4"), accessor(144, 2, "SCALAR"), accessor(152, 2, "VEC3"),
            {"bufferView": 0, "byteOffset": 176, "componentType": 5121, "count": 4, "type": "VEC4"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 192}], "buffers": [{"uri": "panel.bin", "byteLength": 192}],
    });
    change(&mut file);
    let mut files =
        FileSource::memory().with_file("panel.gltf", file.to_string().into_bytes()).with_file("panel.bin", buffer);
    for (index, halves) in images.iter().enumerate() {
        let image = image::RgbImage::from_fn(32, 2, |x, _| halves[x as usize / 16].into());
        files = files.with_file(format!("{index}.png"), encoded(image, image::ImageFormat::Png));
    }
    Mesh::from_model(&Model::load_from(&files, "panel.gltf").unwrap()).unwrap()
}

/// The radiance of a panel's left and right halves. The mesh is removed afterward.
fn halves(studio: &mut Studio, mesh: &Mesh) -> [Vec3; 2] {
    let instance = Instance::new(studio.renderer.add_mesh(mesh), BodyState::default(), DVec3::ONE);
    let view = camera(DVec3::new(-4.0, 9.0, 0.0), DVec3::new(4.0, 1.0, 0.0), 50.0);
    let radiance = studio.radiance(&view, &[instance]);
    assert!(studio.renderer.remove_mesh(instance.mesh) && !studio.renderer.remove_mesh(instance.mesh));
    assert_eq!(studio.shoot(&view, &[instance]).unwrap_err().kind(), ErrorKind::UnknownId);
    [MIDDLE - SIDE / 4, MIDDLE + SIDE / 4].map(|pixel| radiance[pixel])
}

#[test]
fn each_map_and_extension_of_a_material_does_what_gltf_says() {
    let mut from_the_left = sky(30.0, 0.0);
    from_the_left.sun_bearing_rad = 235_f64.to_radians();
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, from_the_left);
    let matt = |mut material: Value| {
        material["pbrMetallicRoughness"]["metallicFactor"] = 0.into();
        material
    };
    let (black, white, red, green) = ([0; 3], [255; 3], [255, 0, 0], [0, 255, 0]);
    let mut draw = |material, images: &[_]| halves(&mut studio, &panel(material, images, |_| {}));
    let plain = draw(matt(json!({})), &[])[0].y;

    let [toward, away] = draw(matt(json!({"normalTexture": {"index": 0}})), &[[[37, 128, 218], [218, 128, 218]]]);
    assert!(toward.y > 1.2 * plain && away.y < 0.5 * plain, "{toward} {away} {plain}");
    let [upward, downward] = draw(matt(json!({"normalTexture": {"index": 0}})), &[[[128, 218, 218], [128, 37, 218]]]);
    assert!(upward.y > 2.0 * downward.y, "{upward} {downward}");
    let [hidden, open] = draw(matt(json!({"occlusionTexture": {"index": 0}})), &[[black, white]]);
    assert!((0.5..0.95).contains(&(hidden.z / open.z)), "occlusion takes only the sky's light: {hidden} {open}");
    let metal_map = json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}});
    let [mirror, paint] = draw(metal_map, &[[[0, 0, 255], green]]);
    assert!(mirror.z > 1.5 * mirror.x && paint.z < 1.2 * paint.x, "a mirror shows the blue sky: {mirror} {paint}");

    let lamp = |texture: Value| json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [1, 1, 1], "emissiveTexture": texture});
    let shifted = lamp(json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1.0, 0.0]}}}));
    for (wrap, expected_greens) in [(10_497, [false, true]), (33_648, [true, false]), (33_071, [true, true])] {
        let set_wrap = |file: &mut Value| {
            (file["samplers"], file["textures"][0]["sampler"]) = (json!([{"wrapS": wrap}]), 0.into())
        };
        let found = halves(&mut studio, &panel(shifted.clone(), &[[red, green]], set_wrap));
        assert_eq!(found.map(|colour| colour.y > colour.x), expected_greens, "{wrap}");
        assert!(found.iter().all(|colour| (0.8..1.2).contains(&colour.max_element())), "{found:?}");
    }

    let mut from_behind = sky(30.0, 0.0);
    from_behind.sun_bearing_rad = 0.8;
    studio.renderer.set_sky(from_behind).unwrap();
    let mut draw = |material| halves(&mut studio, &panel(matt(material), &[], |_| {}))[0];
    let (board, sail) = (
        draw(json!({"doubleSided": true, "name": "Board"})),
        draw(json!({"doubleSided": true, "name": "Main_Sail.001"})),
    );
    assert!(sail.x > 2.0 * board.x, "{sail} {board}");
    let glass = draw(json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}));
    let nothing = draw(json!({"alphaMode": "MASK", "alphaCutoff": 2}));
    assert!(glass.abs_diff_eq(nothing, 0.1 * nothing.z), "{glass} {nothing}");

    let lacking =
        panel(json!({"extensions": {"KHR_materials_clearcoat": {}}, "normalTexture": {"index": 3}}), &[], |_| {});
    assert!(lacking.warnings()[0].contains("KHR_materials_clearcoat") && lacking.warnings()[1].contains("texture 3"));
    studio.renderer.add_mesh(&lacking);
    assert_eq!(studio.renderer.take_warnings(), lacking.warnings());
}

#[test]
fn under_an_even_sky_no_sphere_gives_back_more_light_than_it_gets() {
    let even = image::Rgb32FImage::from_pixel(64, 32, [1.0; 3].into());
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(40.0, 0.0));
    studio.renderer.set_panorama(Some(&Panorama::from_bytes(&encoded(even, image::ImageFormat::Hdr)).unwrap()));
    let profile: Vec<_> = (0..=24_u8)
        .map(|ring| (f32::from(ring) * std::f32::consts::PI / 24.0).sin_cos())
        .map(|(sin, cos)| [sin, -cos])
        .collect();
    let finishes = [0.0, 0.3, 0.6, 1.0].into_iter().flat_map(|roughness| [(roughness, 0.0), (roughness, 1.0)]);
    let sky_radiance = studio.radiance(&camera(DVec3::Y * 9.0, DVec3::Y, 30.0), &[])[MIDDLE].y;
    for (roughness, metallic) in finishes {
        let sphere = studio.renderer.add_mesh(&Mesh::lathe(&profile, Vec3::ONE).with_finish(roughness, metallic));
        let instances = [Instance::new(sphere, BodyState::at(DVec3::Y * 9.0), DVec3::ONE)];
        let radiance =
            studio.radiance(&camera(DVec3::new(-2.0, 12.0, 0.0), DVec3::new(2.0, -3.0, 0.0), 34.0), &instances);
        let brightest = radiance.iter().map(|pixel| pixel.y).fold(0.0, f32::max) / sky_radiance;
        println!("roughness {roughness}, metalness {metallic}: {brightest:.3}");
        // Half precision rounds each radiance by up to 0.1%.
        assert!((0.4..1.002).contains(&brightest));
    }
}

#[test]
fn an_animation_moves_a_skin_and_a_rigid_part_to_where_its_keys_say() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    let view = camera(DVec3::new(-6.0, 10.0, 0.0), DVec3::X, 20.0);
    // The keys move a node 4 m along x in 2 s. A skin leans over by that, so its middle moves about half as far.
    for (is_skinned, interpolation, time_s, expected_m) in [
        (false, "LINEAR", 0.5, 1.0),
        (false, "LINEAR", 9.0, 4.0),
        (false, "STEP", 1.9, 0.0),
        (true, "LINEAR", 1.0, 1.0),
    ] {
        let mesh = panel(json!({}), &[], |file| {
            let channel =
                json!({"sampler": 0, "target": {"node": if is_skinned { 2 } else { 0 }, "path": "translation"}});
            file["animations"] = json!([{"name": "Slide", "channels": [channel], "samplers": [{"input": 3, "output": 4, "interpolation": interpolation}]}]);
            if is_skinned {
                (file["skins"], file["nodes"][0]["skin"]) = (json!([{"joints": [1, 2]}]), 0.into());
            }
        });
        let mesh = mesh.transformed(deepswell::glam::DAffine3::from_translation(DVec3::X));
        let slide = mesh.animation("Slide").unwrap();
        let at_rest = Instance::new(studio.renderer.add_mesh(&mesh), BodyState::default(), DVec3::ONE);
        let poses =
            [(slide.at(time_s), expected_m), (slide.at(time_s).blended(slide.looped(2.0), 0.5), 0.5 * expected_m)];
        for (pose, expected_m) in poses {
            let moved_m = studio.points_m(&view, &[at_rest.with_pose(pose)])[MIDDLE].x - 1.0;
            assert!((moved_m - expected_m).abs() < 0.02, "{interpolation} at {time_s} s: {moved_m} m");
        }
        let barrel = Instance::new(studio.renderer.add_mesh(&Mesh::barrel()), BodyState::default(), DVec3::ONE);
        assert!(studio.shoot(&view, &[barrel.with_pose(slide.at(0.0))]).is_err());
        assert!(studio.shoot(&view, &[at_rest.with_pose(slide.at(f64::NAN))]).is_err());
    }
}

#[test]
fn from_under_the_water_a_thing_in_the_air_is_where_snell_s_law_puts_it() {
    let mut studio = Studio::linear(&sea(&SeaSettings::calm()), Quality::Low, sky(60.0, 1.0));
    let cube = crate::common::cuboid(DVec3::splat(-0.4), DVec3::splat(0.4));
    let cube = studio.renderer.add_mesh(&Mesh::from_triangles(cube, Vec3::X));
    // A ray that rises at 30° from the vertical goes on at 41.9°.
    let place_m = DVec3::new(3.0 * 30_f64.to_radians().tan() + 5.0 * 41.87_f64.to_radians().tan(), 5.0, 0.0);
    let view = camera(DVec3::NEG_Y * 3.0, DVec3::new(0.5, 0.866, 0.0), 30.0);
    let [with, without] = [&[Instance::new(cube, BodyState::at(place_m), DVec3::ONE)][..], &[]]
        .map(|instances| studio.radiance(&view, instances)[MIDDLE]);
    assert!(with.y < 0.3 * without.y, "{with} {without}");
}
