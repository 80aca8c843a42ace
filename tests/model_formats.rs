//! One boat in every model format, the glTF specification's less usual parts, polygons, and heightmaps.

use base64::prelude::{BASE64_STANDARD, Engine};
use deepswell::glam::{DVec2, DVec3, Mat4, Vec3};
use deepswell::import::{FileSource, Model};
use deepswell::{ErrorKind, Heightfield};
use serde_json::{Value, json};

use crate::common::{assert_close, cuboid};

fn load(name: &str, contents: impl AsRef<[u8]>) -> deepswell::Result<Model> {
    Model::load_from(&FileSource::memory().with_file(name, contents.as_ref()), name)
}

/// The enclosed volume, which is negative if the faces point inward.
fn signed_volume(model: &Model) -> f64 {
    model.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn area(model: &Model) -> f64 {
    model.triangles().map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum()
}

#[track_caller]
fn assert_bounds(model: &Model, min: [f64; 3], max: [f64; 3]) {
    let found = [DVec3::min, DVec3::max].map(|pick| model.triangles().flatten().reduce(pick).unwrap());
    assert!(found[0].abs_diff_eq(min.into(), 1e-3) && found[1].abs_diff_eq(max.into(), 1e-3), "{found:?}");
}

/// The exports of `scripts/model-fixtures`.
#[cfg(all(feature = "fbx", feature = "gltf-compression"))]
mod blender {
    use deepswell::import::{Axis, HullSettings, Loading};

    use super::*;

    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/boat");
    /// The boat's volume, as Blender computes it.
    const VOLUME_M3: f64 = 17.9906;

    fn boat(name: &str) -> Model {
        Model::load(format!("{FOLDER}/{name}")).unwrap()
    }

    #[test]
    fn every_export_has_the_same_surface_and_nodes() {
        let plain_area = area(&boat("boat.glb"));
        let others = ["draco.glb", "meshopt.glb", "quantised.glb", "webp.glb", "skinned.glb", "skinned.fbx"];
        for name in ["boat.obj", "boat.glb", "boat.fbx"].into_iter().chain(others) {
            let model = boat(name);
            assert_close(signed_volume(&model), VOLUME_M3, 1e-3, name);
            assert_close(area(&model), plain_area, 1e-3, name);
            assert_bounds(&model, [-1.3, 0.0, -4.0], [1.3, 2.1, 4.0]);
            assert_bounds(&model.only(&["Cabin"]).unwrap(), [-0.8, 1.3, -1.5], [0.8, 2.1, 0.5]);
        }
    }

    #[test]
    fn every_format_gives_the_same_hull_with_no_axes_given() {
        let hydrostatics = ["boat.glb", "boat.obj", "boat.fbx", "draco.glb", "meshopt.glb", "boat.stl"].map(|name| {
            let model = boat(name);
            let axes = model.find_axes(None, None, 1.0);
            // Blender leaves an STL in its own axes.
            let expected = if name == "boat.stl" { (Axis::PlusZ, Axis::MinusY) } else { (Axis::PlusY, Axis::PlusZ) };
            assert!((axes.up, axes.bow) == expected && axes.is_certain(), "{name}: {axes:?}");
            let mut settings = HullSettings::new(Loading::Waterline(0.6));
            settings.panels = 200;
            (name, model.prepare(&settings.with_axes(axes.up, axes.bow)).unwrap().hull.hydrostatics())
        });
        let (_, first) = hydrostatics[0];
        for (name, other) in hydrostatics {
            assert_close(other.volume_m3, first.volume_m3, 0.005, name);
            assert_close(other.gm_transverse_m, first.gm_transverse_m, 0.02, name);
        }
    }

    #[test]
    fn no_damage_to_an_export_panics() {
        let mut random = fastrand::Rng::with_seed(6);
        for name in ["boat.fbx", "skinned.fbx", "draco.glb", "meshopt.glb", "skinned.glb"] {
            let sound = std::fs::read(format!("{FOLDER}/{name}")).unwrap();
            let message = load(name, &sound[..sound.len() / 2]).unwrap_err().to_string();
            assert!(message.contains("cut short"), "{message}");
            for _ in 0..200 {
                let mut bytes = sound.clone();
                let byte = &mut bytes[random.usize(..sound.len())];
                *byte = if byte.is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
                assert!(load(name, bytes).iter().flat_map(Model::triangles).flatten().all(DVec3::is_finite));
            }
        }
    }
}

#[test]
#[cfg(feature = "fbx")]
fn a_text_fbx_in_inches_with_z_up_is_converted() {
    let text = r#"; FBX 7.4.0 project file
        FBXHeaderExtension: { FBXVersion: 7400 }
        GlobalSettings: { Properties70: {
            P: "UpAxis", "int", "Integer", "",2
            P: "UpAxisSign", "int", "Integer", "",1
            P: "FrontAxis", "int", "Integer", "",1
            P: "FrontAxisSign", "int", "Integer", "",-1
            P: "CoordAxis", "int", "Integer", "",0
            P: "CoordAxisSign", "int", "Integer", "",1
            P: "UnitScaleFactor", "double", "Number", "",2.54
        } }
        Objects: {
            Geometry: 1, "Geometry::", "Mesh" {
                Vertices: *12 { a: 0,0,0,100,0,0,0,200,0,0,0,300 }
                PolygonVertexIndex: *12 { a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4 }
            }
            Model: 2, "Model::Hull", "Mesh" { Properties70: { P: "Lcl Scaling", "Lcl Scaling", "", "A",-1,1,1 } }
        }
        Connections: {
            C: "OO",2,0
            C: "OO",1,2
        }"#;
    let model = load("a.fbx", text).unwrap().only(&["Hull"]).unwrap();
    assert_bounds(&model, [-2.54, 0.0, -5.08], [0.0, 7.62, 0.0]);
    assert_close(signed_volume(&model), 2.54 * 5.08 * 7.62 / 6.0, 1e-6, "the mirrored tetrahedron");
}

/// A glTF file that is being put together. It starts as one node with a cube from −1 to 1.
struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

// These are glTF's codes for the types of an accessor's components.
const FLOAT: u32 = 5126;
const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;

fn cube_corners() -> Vec<Vec3> {
    cuboid(DVec3::NEG_ONE, DVec3::ONE).as_flattened().iter().map(|corner| corner.as_vec3()).collect()
}

impl Gltf {
    fn cube() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [], "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.floats("VEC3", &cube_corners().iter().map(Vec3::to_array).collect::<Vec<_>>());
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, component: u32, kind: &str, elements: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements));
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": kind, "count": elements.len()}),
        )
    }

    fn floats<const N: usize>(&mut self, kind: &str, elements: &[[f32; N]]) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        self.accessor(FLOAT, kind, elements)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// A sparse entry that gives each corner of the cube's top another value.
    fn sparse_top(&mut self, value: impl Fn(Vec3) -> Vec3) -> Value {
        let top = (0_u8..).zip(cube_corners()).filter(|(_, corner)| corner.y > 0.0);
        let (indices, values): (Vec<u8>, Vec<[f32; 3]>) =
            top.map(|(index, corner)| (index, value(corner).to_array())).unzip();
        json!({
            "count": indices.len(),
            "indices": {"bufferView": self.view(&indices), "componentType": UNSIGNED_BYTE},
            "values": {"bufferView": self.view(bytemuck::cast_slice(&values))},
        })
    }

    fn load(mut self) -> deepswell::Result<Model> {
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.buffer));
        self.json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        load("a.gltf", self.json.to_string())
    }
}

#[test]
fn what_does_not_shape_a_gltf_model_does_not_stop_it() {
    let changes: [fn(&mut Gltf); 9] = [
        |file| file.json["accessors"][0]["count"] = 36.0.into(),
        |file| file.primitive()["attributes"]["_BATCHID"] = 0.into(),
        |file| file.json["scenes"] = json!([{"nodes": [0]}, {"name": "empty"}]),
        |file| file.json["scenes"] = json!([{}, {"nodes": [0]}]),
        |file| file.json.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene")),
        |file| file.json["asset"]["version"] = "2.1".into(),
        |file| file.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_texture_basisu"]),
        |file| {
            file.json["animations"] =
                json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}])
        },
        |file| {
            file.primitive()["material"] = 0.into();
            file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
            file.json["textures"] = json!([{}]);
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut file = Gltf::cube();
        change(&mut file);
        assert_close(signed_volume(&file.load().unwrap()), 8.0, 1e-9, &format!("change {index}"));
    }
}

#[test]
fn an_unsupported_extension_and_an_old_version_are_named() {
    let mut unknown = Gltf::cube();
    unknown.json["extensionsRequired"] = json!(["VENDOR_voxel_meshes"]);
    let old_glb = [&b"glTF"[..], &1_u32.to_le_bytes(), &20_u32.to_le_bytes(), &[0; 8]].concat();
    for (result, words) in [
        (unknown.load(), "VENDOR_voxel_meshes"),
        (load("a.gltf", r#"{"asset": {"version": "1.0"}, "accessors": {}}"#), "glTF 1.0"),
        (load("a.gltf", r#"{"meshes": {"hull": {}}}"#), "glTF 1.0"),
        (load("a.glb", old_glb), "glTF 1.0"),
    ] {
        let error = result.unwrap_err();
        let message = error.to_string();
        assert!(message.contains(words) && !message.contains("damaged"), "{message}");
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_sparse_accessor_replaces_elements_and_a_morph_target_adds_to_them() {
    let mut replaced = Gltf::cube();
    replaced.json["accessors"][0]["sparse"] = replaced.sparse_top(|corner| corner.with_y(3.0));
    assert_close(signed_volume(&replaced.load().unwrap()), 16.0, 1e-9, "with its top raised by 2");

    let mut morphed = Gltf::cube();
    let sparse = morphed.sparse_top(|_| Vec3::Y * 4.0);
    let target =
        morphed.push("accessors", json!({"componentType": FLOAT, "type": "VEC3", "count": 36, "sparse": sparse}));
    morphed.primitive()["targets"] = json!([{"POSITION": target}]);
    morphed.json["meshes"][0]["weights"] = json!([1.0]);
    morphed.json["nodes"][0]["weights"] = json!([0.25]);
    assert_close(signed_volume(&morphed.load().unwrap()), 12.0, 1e-9, "at the node's weight");
}

#[test]
fn quantised_positions_are_read_as_integers_or_as_fractions() {
    for (is_normalized, half_side) in [(false, 127.0), (true, 1.0)] {
        let mut file = Gltf::cube();
        let padded: Vec<[i8; 4]> =
            cube_corners().iter().map(|corner| (127.0 * corner.extend(0.0)).as_i8vec4().into()).collect();
        let positions = file.accessor(BYTE, "VEC3", &padded);
        file.json["bufferViews"][1]["byteStride"] = 4.into();
        file.json["accessors"][positions]["normalized"] = is_normalized.into();
        file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        file.primitive()["attributes"]["POSITION"] = positions.into();
        assert_bounds(&file.load().unwrap(), [-half_side; 3], [half_side; 3]);
    }
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let mut file = Gltf::cube();
    // The second is stretched along x and mirrored, and then turned a quarter about y.
    let rotations = file.accessor(SHORT, "VEC4", &[[0_i16, 0, 0, 32767], [0, 23170, 0, 23170]]);
    file.json["accessors"][rotations]["normalized"] = true.into();
    let attributes = json!({
        "TRANSLATION": file.floats("VEC3", &[[0.0; 3], [5.0, 0.0, 0.0]]),
        "ROTATION": rotations,
        "SCALE": file.floats("VEC3", &[[1.0; 3], [-3.0, 1.0, 1.0]]),
    });
    file.json["nodes"][0] =
        json!({"mesh": 0, "scale": [2, 1, 1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    let model = file.load().unwrap();
    assert_bounds(&model, [-2.0, -1.0, -3.0], [12.0, 1.0, 3.0]);
    assert_close(signed_volume(&model), 2.0 * (8.0 + 24.0), 1e-6, "both, facing outward");
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = Gltf::cube();
    // The bottom follows the first joint. The top follows both equally, and the second has risen by 4 since binding.
    let weight = |corner: &Vec3| if corner.y > 0.0 { [0.5, 0.5, 0.0, 0.0] } else { [1.0, 0.0, 0.0, 0.0] };
    let weights = file.floats("VEC4", &cube_corners().iter().map(weight).collect::<Vec<_>>());
    let joints = file.accessor(UNSIGNED_BYTE, "VEC4", &[[0_u8, 1, 9, 9]; 36]);
    let inverse_binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|matrix| matrix.to_cols_array());
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": file.floats("MAT4", &inverse_binds)}]);
    file.primitive()["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "scale": [7, 7, 7]},
        {"translation": [10, 0, 0], "children": [2]},
        {"translation": [0, 5, 0]},
    ]);
    assert_bounds(&file.load().unwrap(), [9.0, -1.0, -1.0], [11.0, 3.0, 1.0]);
}

#[test]
fn a_concave_face_is_covered_once_from_whichever_corner_it_starts() {
    // A catamaran's section: 6 by 2, less a tunnel of 4 by 1.5. It has a corner partway along its deck.
    let section = [(-3, 0), (-2, 0), (-2, 3), (2, 3), (2, 0), (3, 0), (3, 4), (0, 4), (-3, 4)];
    let vertices: String = section.map(|(z, y)| format!("v 1 {} {z}\n", 0.5 * f64::from(y))).concat();
    for (start, is_reversed) in (0..section.len()).flat_map(|start| [(start, false), (start, true)]) {
        let mut corners: Vec<String> = (1..=section.len()).map(|corner| corner.to_string()).collect();
        corners.rotate_left(start);
        if is_reversed {
            corners.reverse();
        }
        let model = load("a.obj", format!("{vertices}f {}", corners.join(" "))).unwrap();
        assert_close(area(&model), 6.0, 1e-9, "its area");
        // The face is at x = 1, so this is a third of its signed area.
        assert_close(signed_volume(&model), if is_reversed { 2.0 } else { -2.0 }, 1e-9, "its winding");
    }
}

#[test]
fn an_obj_face_is_selected_by_its_object_or_by_its_group() {
    let text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n\
        o Hull\nf 1 2 3\ng Wood\nf 1 2 3\ng Red paint\nf 1 2 3\ng\nf 1 2 3\n\
        o Mast\nf 1 2 3\ng Wood\nf 1 2 3\n";
    let model = load("a.obj", text).unwrap();
    let counts =
        ["Hull", "Mast", "Wood", "Red paint"].map(|name| model.clone().only(&[name]).unwrap().triangle_count());
    assert_eq!(counts, [4, 2, 2, 1]);
}

/// Lays a heightmap on a square of 32 m, with 0.1 m to each unit of 16 bits.
fn heightfield(name: &str, contents: &[u8]) -> deepswell::Result<Heightfield> {
    let files = FileSource::memory().with_file(name, contents);
    Heightfield::load_from(&files, name, DVec2::ZERO, DVec2::splat(32.0), Some(0.0..=6553.5))
}

/// The heights at the south-west, south-east and north-west corners. North is +X in the world, and east is +Z.
fn corner_heights_m(field: &Heightfield) -> [f64; 3] {
    [[-16.0, -16.0], [-16.0, 16.0], [16.0, -16.0]].map(|corner_m| field.height_m(corner_m.into()).unwrap())
}

#[test]
fn a_raw_heightmap_lies_as_in_unity_in_either_byte_order() {
    // Multiples of 256, as from an image of 8 bits, look smooth in the wrong byte order too.
    for [per_column, per_row] in [[37, 101], [256, 512]] {
        let heights = (0..33_u16).flat_map(|row| (0..33).map(move |column| 1024 + per_column * column + per_row * row));
        let expected_m = [0, per_column, per_row].map(|step| 0.1 * f64::from(1024 + 32 * step));
        let mut files = vec![("a.raw", heights.clone().flat_map(u16::to_le_bytes).collect::<Vec<u8>>())];
        if per_column != 256 {
            files.push(("A.R16", heights.flat_map(u16::to_be_bytes).collect()));
        }
        for (name, bytes) in files {
            let found_m = corner_heights_m(&heightfield(name, &bytes).unwrap());
            assert!(DVec3::from(found_m).abs_diff_eq(expected_m.into(), 0.01), "{name}: {found_m:?}");
        }
    }
    for (length, words) in [(33 * 33, "16 bits"), (2 * 33 * 32, "square"), (2, "side in pixels")] {
        let message = heightfield("a.raw", &vec![0; length]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_nearly_grey_png_is_read_and_a_coloured_one_is_not() {
    let png = |odd_pixel: [u8; 3]| {
        let image =
            image::RgbImage::from_fn(8, 8, |x, y| if (x, y) == (4, 4) { odd_pixel } else { [101, 102, 103] }.into());
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        heightfield("a.png", bytes.get_ref())
    };
    assert_close(corner_heights_m(&png([96, 102, 108]).unwrap())[0], 0.4 * 6553.5, 1e-6, "the mean of its channels");
    assert!(png([255, 0, 0]).unwrap_err().to_string().contains("colour"));
}
