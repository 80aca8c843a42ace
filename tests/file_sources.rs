//! Every loader gives the same result from bytes in memory as from the disk.

use std::io::Cursor;
use std::path::Path;

use deepswell::glam::{DVec2, DVec3};
use deepswell::import::{BuoyRecord, FileSource, Look, Model, ShipFile};
use deepswell::{ErrorKind, Heightfield, Sea, SeaSettings, Shelter};
use serde_json::json;

use crate::common::scatter;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");
const TRIANGLE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";

/// One set of named files, which is both in a temporary folder and in memory.
struct BothWays {
    folder: tempfile::TempDir,
    memory: FileSource,
}

impl BothWays {
    fn new<const N: usize>(files: [(&str, Vec<u8>); N]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut memory = FileSource::memory();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, &bytes).unwrap();
            memory = memory.with_file(name, bytes);
        }
        Self { folder, memory }
    }

    fn on_disk(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(FILES).join(name)).unwrap()
}

/// A grey image of 4 by 3 pixels, no two of which are alike.
fn png() -> Vec<u8> {
    let image = image::GrayImage::from_fn(4, 3, |column, row| [(20 * column + 80 * row) as u8].into());
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn triangles(model: deepswell::Result<Model>) -> Vec<[DVec3; 3]> {
    model.unwrap().triangles().collect()
}

#[test]
fn a_model_in_any_format_is_the_same_from_memory() {
    let mut names = vec!["boat.obj", "boat.stl", "boat.glb", "skinned.glb"];
    if cfg!(feature = "fbx") {
        names.push("boat.fbx");
    }
    if cfg!(feature = "gltf-compression") {
        names.extend(["draco.glb", "meshopt.glb"]);
    }
    for name in names {
        let memory = FileSource::memory().with_file(name, fixture(&format!("boat/{name}")));
        let from_disk = Model::load(format!("{FILES}/boat/{name}"));
        assert_eq!(triangles(Model::load_from(&memory, name)), triangles(from_disk), "{name}");
    }
}

#[test]
fn a_gltf_model_finds_its_buffer_and_its_texture_in_memory() {
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "the%20sail.bin"}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "../textures/canvas.png"}],
    });
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let files = BothWays::new([("models/sail.gltf", gltf.to_string().into_bytes()), ("models/the sail.bin", corners)]);
    let from_memory = Model::load_from(&files.memory, "models/sail.gltf");
    assert_eq!(triangles(from_memory), triangles(Model::load(files.on_disk("models/sail.gltf"))));

    // A texture is needed only when the model is drawn.
    #[cfg(feature = "render")]
    {
        let mesh = |source: &FileSource| {
            deepswell::render::Mesh::from_model(&Model::load_from(source, "models/sail.gltf").unwrap()).unwrap()
        };
        assert!(mesh(&files.memory).warnings()[0].contains("canvas.png"));
        assert!(mesh(&files.memory.clone().with_file("textures/canvas.png", png())).warnings().is_empty());
    }
}

#[test]
fn a_ship_file_finds_its_mesh_and_its_stored_hull_in_memory() {
    let text = "version = 1\n[hull]\nmesh = '../models/boat.glb'\nprepared = 'boat.hull'\npanels = 100\n\
        [[sail]]\nnode = 'Cabin'";
    let files = BothWays::new([
        ("ships/boat.toml", text.into()),
        ("ships/boat.hull", fixture("boat/glb-v1.hull")),
        ("models/boat.glb", fixture("boat/boat.glb")),
    ]);
    let from_disk = ShipFile::load(files.on_disk("ships/boat.toml")).unwrap();
    let refuse_to_prepare = |step| panic!("the stored hull was not used: {step:?}");
    let from_memory = ShipFile::load_from(&files.memory, "ships/boat.toml", refuse_to_prepare).unwrap();

    assert_eq!(from_memory.settings.hull.to_bytes(), from_disk.settings.hull.to_bytes());
    assert_eq!(from_memory.settings.deck.triangles_m(), from_disk.settings.deck.triangles_m());
    assert_eq!(from_memory.settings.sails, from_disk.settings.sails);
    assert_eq!(from_memory.hull_from_model, from_disk.hull_from_model);
    let Look::Model { path, .. } = from_memory.look else { panic!("it is drawn as its model") };
    Model::load_from(&files.memory, path).unwrap();
}

#[test]
fn maps_are_the_same_from_memory() {
    let files = BothWays::new([("map.png", png())]);
    let path = files.on_disk("map.png");
    let middle_m = DVec2::new(5.0, -3.0);
    let size_m = DVec2::new(40.0, 60.0);
    let positions_m = scatter(50, middle_m, 40.0);

    let heights_m = |field: Heightfield| Vec::from_iter(positions_m.iter().map(|&point_m| field.height_m(point_m)));
    let from_disk = Heightfield::load(&path, middle_m, size_m, Some(-9.0..=4.0)).unwrap();
    let from_memory = Heightfield::load_from(&files.memory, "map.png", middle_m, size_m, Some(-9.0..=4.0)).unwrap();
    assert_eq!(
        heights_m(from_memory.with_texture_from(&files.memory, "map.png").unwrap()),
        heights_m(from_disk.with_texture(&path).unwrap())
    );

    let weights = |shelter: deepswell::Result<Shelter>| {
        let sea = Sea::new(&SeaSettings::calm().with_shelter(shelter.unwrap())).unwrap();
        Vec::from_iter(sea.shelter(positions_m.iter().copied()))
    };
    let from_memory = Shelter::load_from(&files.memory, "map.png", middle_m, size_m);
    assert_eq!(weights(from_memory), weights(Shelter::load(&path, middle_m, size_m)));
}

#[test]
fn a_buoy_record_finds_its_companions_in_memory() {
    let table = |values: &str| format!("#YY MM DD hh mm .05 .10 .20\n2019 02 06 00 40 {values}").into_bytes();
    let files = BothWays::new([
        ("buoys/12345w2019.txt", table("0.00 4.00 0.50")),
        ("buoys/12345D2019.TXT", table("230 240 250")),
        ("elsewhere/12345j2019.txt", table("10 10 10")),
    ]);
    let from_memory = BuoyRecord::load_from(&files.memory, "buoys/12345w2019.txt", 1).unwrap();
    assert_eq!(from_memory, BuoyRecord::load(files.on_disk("buoys/12345w2019.txt"), 1).unwrap());
    assert!(from_memory.spectrum.bands.iter().all(|band| band.directions.is_some()));
}

#[test]
fn a_path_in_memory_may_be_spelt_in_any_way() {
    let memory = FileSource::memory().with_file("./models\\fin.obj", TRIANGLE_OBJ);
    for path in ["models/fin.obj", "models\\fin.obj", "ships/../models/./fin.obj"] {
        assert_eq!(triangles(Model::load_from(&memory, path)).len(), 1, "{path}");
    }
}

#[test]
fn a_memory_source_never_reads_the_disk_and_a_file_in_memory_hides_one_on_the_disk() {
    let path = format!("{FILES}/boat/boat.obj");
    let error = Model::load_from(&FileSource::memory(), &path).unwrap_err();
    assert!(error.kind() == ErrorKind::NotFound && error.to_string().contains("boat.obj"), "{error:?}");

    let overlaid = FileSource::disk().with_file(&path, TRIANGLE_OBJ);
    assert_eq!(triangles(Model::load_from(&overlaid, &path)).len(), 1);
    assert!(triangles(Model::load_from(&overlaid, format!("{FILES}/boat/boat.stl"))).len() > 1);
}

#[test]
fn a_bad_file_has_the_same_kind_of_error_from_memory() {
    let files = BothWays::new([
        ("large.toml", vec![b' '; 4_000_001]),
        ("latin.toml", b"name = '\xe9'".into()),
        ("empty.obj", Vec::new()),
    ]);
    for (name, kind) in
        [("large.toml", ErrorKind::TooLarge), ("latin.toml", ErrorKind::Malformed), ("gone.toml", ErrorKind::NotFound)]
    {
        assert_eq!(ShipFile::load(files.on_disk(name)).unwrap_err().kind(), kind, "{name}");
        assert_eq!(ShipFile::load_from(&files.memory, name, |_| {}).unwrap_err().kind(), kind, "{name}");
    }
    assert_eq!(Model::load(files.on_disk("empty.obj")).unwrap_err().kind(), ErrorKind::Malformed);
    assert_eq!(Model::load_from(&files.memory, "empty.obj").unwrap_err().kind(), ErrorKind::Malformed);
}

#[cfg(feature = "scene")]
#[test]
fn a_scene_in_memory_launches_with_its_ship_and_its_land() {
    use deepswell::Scene;

    let scene_text =
        "version = 1\n[[ship]]\nfile = 'boat/boat.toml'\n[[land]]\nmodel = 'rock.obj'\nposition = [50.0, 0.0]";
    let files = BothWays::new([
        ("level/bay.toml", scene_text.into()),
        ("level/rock.obj", TRIANGLE_OBJ.into()),
        ("level/boat/boat.toml", "version = 1\n[hull]\nmesh = 'hull.obj'\npanels = 100".into()),
        ("level/boat/hull.obj", include_bytes!("../assets/boat/hull.obj").into()),
    ]);
    let sail = |scene: Scene| {
        let site = scene.site().unwrap();
        let mut launched = scene.launch(&site, 0.0).unwrap();
        launched.world.advance_to(0.5).unwrap();
        (site.land.structures.len(), launched.world.state(launched.ships[0].0).unwrap())
    };
    let from_memory = sail(Scene::load_from(&files.memory, "level/bay.toml").unwrap());
    assert_eq!(from_memory, sail(Scene::load(files.on_disk("level/bay.toml")).unwrap()));
    assert_eq!(from_memory.0, 1);

    let without_land = FileSource::memory().with_file("bay.toml", scene_text);
    assert_eq!(Scene::load_from(&without_land, "bay.toml").unwrap().site().unwrap_err().kind(), ErrorKind::NotFound);
}
