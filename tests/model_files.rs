//! Model files read as people really save them, and damaged ones are refused.

use base64::prelude::{BASE64_STANDARD, Engine};
use deepswell::ErrorKind;
use deepswell::glam::DVec3;
use deepswell::import::{Axis, FileSource, HullSettings, Loading, Model};
use serde_json::{Value, json};

use crate::common::{assert_close, cuboid, greater};

/// The corners of the twelve triangles of a box, which is 4 m by 2 m by 2 m.
fn corners() -> Vec<DVec3> {
    cuboid(DVec3::new(-2.0, -1.0, -1.0), DVec3::new(2.0, 1.0, 1.0)).concat()
}

fn float_bytes(corners: &[DVec3]) -> Vec<u8> {
    corners.iter().flat_map(|corner| corner.as_vec3().to_array()).flat_map(f32::to_le_bytes).collect()
}

fn obj() -> String {
    let vertices = corners().into_iter().map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n"));
    let faces = (0..12).map(|face| format!("f {} {} {}\n", 3 * face + 1, 3 * face + 2, 3 * face + 3));
    ["mtllib missing.mtl\no hull\nusemtl oak\n".to_owned()].into_iter().chain(vertices).chain(faces).collect()
}

fn text_stl(corners: &[DVec3]) -> String {
    let facet = |corners: &[DVec3]| {
        let vertices: String = corners.iter().map(|DVec3 { x, y, z }| format!("  vertex {x:e} {y} {z}\n")).collect();
        format!("facet normal nan nan nan\n outer loop\n{vertices} endloop\nendfacet\n")
    };
    format!("solid\n{}endsolid\n", corners.chunks(3).map(facet).collect::<String>())
}

fn binary_stl(claimed_count: u32) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid but binary\n").into_bytes();
    bytes.extend(claimed_count.to_le_bytes());
    for triangle in corners().chunks(3) {
        let normal = [0; 12];
        let attributes = [0; 2];
        bytes.extend([&normal[..], &float_bytes(triangle), &attributes].concat());
    }
    bytes
}

/// A glTF buffer with the box's corners, and then an index of one byte for each.
fn buffer() -> Vec<u8> {
    [float_bytes(&corners()), (0..36).collect()].concat()
}

/// A glTF file with the box at half size, in a node that mirrors it and doubles it, and a tender beside it.
fn gltf(uri: Option<&str>) -> Value {
    let mut file = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_texture_transform"],
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": [
            { "name": "ship", "scale": [-2, 2, 2], "children": [1] },
            { "mesh": 0, "scale": [0.5, 0.5, 0.5] },
            { "name": "tender", "mesh": 0, "translation": [0, 0, 4] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3",
              "min": [-2, -1, -1], "max": [2, 1, 1] },
            { "bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 432 }, { "buffer": 0, "byteOffset": 432, "byteLength": 36 }],
        "buffers": [{ "byteLength": 468 }],
    });
    if let Some(uri) = uri {
        file["buffers"][0]["uri"] = uri.into();
    }
    file
}

fn glb() -> Vec<u8> {
    let json = gltf(None).to_string();
    let json = format!("{json:0$}", json.len().next_multiple_of(4)).into_bytes();
    let word = |value: usize| (value as u32).to_le_bytes().to_vec();
    let chunks = [word(json.len()), b"JSON".into(), json, word(468), b"BIN\0".into(), buffer()].concat();
    [b"glTF".into(), word(2), word(12 + chunks.len()), chunks].concat()
}

/// Loads a model from memory, with the box's buffer beside it.
fn load(name: &str, contents: impl Into<Vec<u8>>) -> deepswell::Result<Model> {
    Model::load_from(&FileSource::memory().with_file("côte à côte.bin", buffer()).with_file(name, contents), name)
}

fn load_from_disk(name: &str, contents: impl AsRef<[u8]>) -> deepswell::Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("côte à côte.bin"), buffer()).unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    Model::load(folder.path().join(name))
}

/// Finds what models displace when they float at y = 0. Models that have the very same triangles are prepared once.
#[derive(Default)]
struct Displacements {
    known_m3: Vec<(Vec<[DVec3; 3]>, f64)>,
}

impl Displacements {
    fn of_model_m3(&mut self, model: &Model) -> f64 {
        let triangles: Vec<_> = model.triangles().collect();
        if let Some(&(_, volume_m3)) = self.known_m3.iter().find(|(known, _)| *known == triangles) {
            return volume_m3;
        }
        let mut settings = HullSettings::new(Loading::Waterline(0.0));
        settings.panels = 100;
        let volume_m3 = model.prepare(&settings).unwrap().hull.hydrostatics().volume_m3;
        self.known_m3.push((triangles, volume_m3));
        volume_m3
    }
}

#[test]
fn every_format_gives_the_same_hull() {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")).into_bytes();
    let corners = corners();
    let files = [
        ("a.obj", obj().into_bytes()),
        ("Bateau d'été.OBJ", windows(obj())),
        ("a.obj", [b"# caf\xe9\r", obj().replace('\n', "\r").as_bytes()].concat()),
        ("a.obj", obj().replace(' ', " \\\r\n").into_bytes()),
        ("a.obj", format!("# C:\\\n{}", obj().replace('\n', " # 1, 2\n")).into_bytes()),
        ("a.obj", obj().to_uppercase().into_bytes()),
        ("a.obj", (obj() + "v 0 0 0 1 1 1 1\nvt 0\nvn 0 1 0\nf 1//-4 1//-4 1//-4").into_bytes()),
        ("a.stl", text_stl(&corners).into_bytes()),
        ("a.STL", windows(text_stl(&corners).to_uppercase())),
        ("a.stl", (text_stl(&corners[..6]) + &text_stl(&corners[6..])).into_bytes()),
        ("a.stl", binary_stl(12)),
    ];
    let mut displacements = Displacements::default();
    for (index, (name, contents)) in files.into_iter().enumerate() {
        let model = load_from_disk(name, contents).unwrap();
        assert_close(displacements.of_model_m3(&model), 8.0, 0.002, &format!("file {index}"));
    }
}

#[test]
fn gltf_nodes_are_placed_and_can_be_chosen() {
    let embedded = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer()));
    let files = [
        ("a.gltf", gltf(Some(&embedded)).to_string().into_bytes()),
        ("a.gltf", format!("\u{feff}{}", gltf(Some("c%C3%B4te%20à côte.bin"))).into_bytes()),
        ("a.glb", glb()),
    ];
    let mut displacements = Displacements::default();
    for (name, contents) in files {
        let model = load_from_disk(name, contents).unwrap();
        assert_close(displacements.of_model_m3(&model), 16.0, 0.01, "both");
        let ship = model.clone().only(&["ship"]).unwrap();
        assert_close(displacements.of_model_m3(&ship), 8.0, 0.002, "the ship");
        let error = model.only(&["shop"]).unwrap_err();
        assert!(error.to_string().contains(r#"["ship", "tender"]"#) && error.kind() == ErrorKind::UnknownId);
    }
}

#[test]
fn a_damaged_file_gets_a_cause_a_remedy_and_a_kind() {
    let gltf_with = |pointer: &str, value: Value| {
        let mut file = gltf(Some("côte à côte.bin"));
        *file.pointer_mut(pointer).unwrap() = value;
        ("a.gltf", file.to_string().into_bytes())
    };
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases = [
        (("a.blend", vec![1]), "export it as .obj"),
        (("a.obj", utf16(obj())), "save it as UTF-8"),
        (("a.stl", utf16(text_stl(&corners()))), "save it as UTF-8"),
        (("a.gltf", utf16(gltf(None).to_string())), "save it as UTF-8"),
        (("a.obj", vec![]), "empty"),
        (("a.obj", b"v 0 0 0".into()), "no triangles"),
        (("a.obj", (obj() + "f 1 2 99").into_bytes()), "damaged"),
        (("a.obj", obj().replacen("v -2", "v nan", 1).into_bytes()), "NaN"),
        (("a.obj", b"v 0,5 0 0".into()), "decimal mark"),
        (("a.stl", text_stl(&corners()).replace("vertex ", "vertex 1,").into_bytes()), "decimal mark"),
        (("a.stl", binary_stl(u32::MAX)), "claims 4294967295 triangles"),
        (("a.stl", binary_stl(12)[..300].into()), "cut short"),
        (("a.stl", text_stl(&corners()).replace("endsolid", "").into_bytes()), "cut short"),
        (("a.glb", glb()[..900].into()), "cut short"),
        (gltf_with("/buffers/0/uri", json!("gone.bin")), "\"gone.bin\" must lie beside it"),
        (gltf_with("/accessors/0/count", json!(20)), "index is out of range"),
        (gltf_with("/accessors/0/count", json!(4000)), "shorter than its mesh"),
        (gltf_with("/accessors/0/count", json!(u64::MAX)), "4 million"),
        (gltf_with("/accessors/0/count", json!(0)), "damaged"),
        (gltf_with("/accessors/1/componentType", json!(5126)), "accessor 1"),
        (gltf_with("/meshes/0/primitives/0/attributes/POSITION", json!(7)), "not there"),
        (gltf_with("/nodes/0/children", json!([0])), "not a tree"),
    ];
    for ((name, contents), cause) in cases {
        let kind = match cause {
            "export it as .obj" => ErrorKind::Unsupported,
            "\"gone.bin\" must lie beside it" => ErrorKind::NotFound,
            "4 million" => ErrorKind::TooLarge,
            _ => ErrorKind::Malformed,
        };
        for result in [load_from_disk(name, &contents), load(name, contents)] {
            let error = result.unwrap_err();
            let message = error.to_string();
            assert!(message.contains(name) && message.contains(cause) && error.kind() == kind, "{cause}: {error:?}");
        }
    }
}

#[test]
fn no_damage_to_a_file_panics() {
    let mut random = fastrand::Rng::with_seed(4);
    for (name, sound) in [
        ("a.obj", obj().into_bytes()),
        ("a.stl", text_stl(&corners()).into_bytes()),
        ("a.stl", binary_stl(12)),
        ("a.glb", glb()),
    ] {
        let mut refused_count = 0;
        for _ in 0..1500 {
            let mut bytes = sound.clone();
            bytes[random.usize(..sound.len())] = random.choice(*b"\0\xff-01279/ \n").unwrap();
            bytes.truncate(if random.u8(..8) == 0 { random.usize(..sound.len()) } else { sound.len() });
            refused_count += usize::from(load(name, bytes).is_err());
        }
        assert!((100..1500).contains(&refused_count), "{name}");
    }
}

fn sample(name: &str) -> Model {
    Model::load(crate::common::samples().join("hulls").join(name)).unwrap()
}

#[test]
#[ignore = "needs sample models that are not ours to ship"]
fn sample_models_float_upright_at_their_waterlines() {
    let samples = [
        ("dtmb5415.stl", Axis::PlusZ, Axis::PlusX, 6.15, Some(8386.47)),
        ("test_ship.stl", Axis::MinusZ, Axis::PlusX, -3.111, Some(247.82)),
        // Its two closed pontoons. Summing its four open fittings as if they were closed would add 0.013.
        ("wam-v-base_collision_406.stl", Axis::PlusZ, Axis::PlusX, 0.2, Some(0.4754)),
        ("hull_hydro.obj", Axis::PlusZ, Axis::PlusX, 0.0, Some(0.04835)),
        ("ship_dark.gltf", Axis::PlusY, Axis::MinusZ, 0.6, None),
        ("MergedFull.obj", Axis::PlusY, Axis::MinusZ, -1.1, None),
    ];
    for (name, up, bow, waterline_m, volume_m3) in samples {
        let prepared =
            sample(name).prepare(&HullSettings::new(Loading::Waterline(waterline_m)).with_axes(up, bow)).unwrap();
        assert!(
            prepared.warnings.is_empty() && prepared.hull.natural_periods().heave_s.is_some(),
            "{name}: {prepared:?}"
        );
        assert!(prepared.hull.heeled(0.3).unwrap().righting_arm_m() > 0.0, "{name}");
        if let Some(volume_m3) = volume_m3 {
            println!("{name}: {:+.2}%", 100.0 * (prepared.hull.hydrostatics().volume_m3 / volume_m3 - 1.0));
            assert_close(prepared.hull.hydrostatics().volume_m3, volume_m3, 0.02, name);
        }
    }
}

#[test]
#[ignore = "needs sample models that are not ours to ship"]
fn sample_dtmb_5415_has_its_published_volume_and_righting_arms() {
    let model = sample("dtmb5415.stl");
    let settings = |loading| HullSettings::new(loading).with_axes(Axis::PlusZ, Axis::PlusX);
    let volume_m3 = model.prepare(&settings(Loading::Waterline(6.15))).unwrap().hull.hydrostatics().volume_m3;
    assert_close(volume_m3, 8424.0, 0.01, "volume");

    // Ariffin (2017), every 5° of heel.
    let published_m = [0.171, 0.339, 0.505, 0.674, 0.848, 0.993, 1.069, 1.077, 1.025, 0.924];
    let mut loaded = settings(Loading::Mass(8_635_000.0));
    loaded.centre_of_mass_m = Some(DVec3::new(71.67, 0.0, 7.555));
    let hull = model.prepare(&loaded).unwrap().hull;
    let found_m = |step: u8| hull.heeled(5.0 * f64::from(step).to_radians()).unwrap().righting_arm_m();
    let worst_m =
        published_m.iter().zip(1..).map(|(published_m, step)| (found_m(step) - published_m).abs()).fold(0.0, greater);
    println!("volume {volume_m3:.0} m³, righting arm within {:.1} cm", 100.0 * worst_m);
    assert!(worst_m < 0.04);
}

#[test]
fn gltf_faces_point_outward_under_a_mirror_and_along_a_strip() {
    let mut file = gltf(Some("côte à côte.bin"));
    let model = load("a.gltf", file.to_string()).unwrap();
    assert_close(model.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum(), 32.0, 1e-9, "the signed volume");

    let zigzag = Vec::from_iter((0..36).map(|index| DVec3::new(f64::from(index / 2), 0.0, f64::from(index % 2))));
    let bytes = BASE64_STANDARD.encode([float_bytes(&zigzag), (0..36).collect()].concat());
    file["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{bytes}").into();
    let triangle_strip = 5;
    file["meshes"][0]["primitives"][0]["mode"] = triangle_strip.into();
    let model = load("a.gltf", file.to_string()).unwrap();
    assert_eq!(model.triangles().filter(|[a, b, c]| (*b - *a).cross(*c - *a).y > 0.0).count(), 2 * 34);
}

#[test]
fn a_deck_s_faces_point_outward_at_a_negative_scale() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.obj"), obj()).unwrap();
    let text = "version = 1\n[hull]\nmesh = \"a.obj\"\nscale = -1.0\nwaterline = 0.0";
    let deck = deepswell::import::ShipFile::parse(text, folder.path()).unwrap().settings.deck;
    assert_close(deck.triangles_m().iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum(), 16.0, 1e-9, "its volume");
}
