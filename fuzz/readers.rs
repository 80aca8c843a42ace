//! Gives each input to the reader that `READER` names, and uses whatever that accepts. See `scripts/fuzz`.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use deepswell::combat::{Arena, Blow, CombatData, Input, Loader, Machine, Target, Turn};
use deepswell::glam::DVec3;
use deepswell::import::{BuoyRecord, Model, ShipFile};
use deepswell::net::{JoinCode, Replay, fuzzing};
use deepswell::netcode::fuzzing as netcode;
use deepswell::{Berth, Controller, Controls, Hull, Result, Scene, Sea, SeaSettings, ShipSettings, Water, World, WorldSnapshot};

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names one"));
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
static CALM: LazyLock<Sea> = LazyLock::new(|| Sea::new(&SeaSettings::calm()).unwrap());

// An error is a right answer. A panic, a hang or a NaN is not.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &String::from_utf8_lossy(bytes);
    _ = match READER.as_str() {
        "buoy" => buoy(bytes),
        "code" => text.parse().map(|code: JoinCode| assert_eq!(code.to_string().parse().ok(), Some(code))),
        "combat" => combat(text),
        "fbx" => model("model.fbx", bytes),
        "glb" | "gltf" if text.contains("uri") => Ok(()),
        "glb" => model("model.glb", bytes),
        "gltf" => model("model.glb", &glb(bytes)),
        "hull" => Hull::from_bytes(&with_checksum(bytes)).and_then(|hull| sail(&ShipSettings::new(hull))),
        "obj" => model("model.obj", bytes),
        "inputs" => Ok(fuzzing::inputs(bytes)),
        "replay" => replay(bytes),
        "scene" => scene(text),
        "ship" if text.contains(['/', '\\']) => Ok(()),
        "ship" => ship(text),
        "snapshots" => Ok(_ = fuzzing::snapshots(bytes)),
        "world" => Ok(_ = netcode::worlds(&netcode::damaged_description(bytes))),
        "world-file" => WorldSnapshot::from_bytes(bytes).map(drop),
        "world-inputs" => Ok(netcode::inputs(bytes)),
        "world-snapshots" => netcode::snapshots(bytes).map(drop),
        "stl" => model("model.stl", bytes),
        other => panic!("there is no reader called {other}"),
    };
});

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// With its last four bytes made the right checksum.
fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let checked = &bytes[..bytes.len().saturating_sub(4)];
    [checked, &crc32fast::hash(checked).to_le_bytes()].concat()
}

/// The JSON, with a tetrahedron's corners and indices as its buffer.
fn glb(json: &[u8]) -> Vec<u8> {
    let corners = [0_f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.].map(f32::to_le_bytes);
    let buffer = [corners.as_flattened(), &[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]].concat();
    let word = |length: usize| (length as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(28 + json.len() + buffer.len()), word(json.len()), *b"JSON"];
    [head.as_flattened(), json, &word(buffer.len()), b"BIN\0", &buffer].concat()
}

fn model(name: &str, bytes: &[u8]) -> Result<()> {
    Model::load(file(name, bytes)).map(|model| assert!(model.triangles().flatten().all(DVec3::is_finite)))
}

fn water(settings: &SeaSettings) -> Result<()> {
    let mut water = Water::new(&Sea::new(settings)?);
    water.set_time(12.5)?;
    let flow = water.flow(DVec3::new(3.0, -1.0, 4.0));
    Ok(assert!(flow.pressure_pa.is_finite() && flow.velocity_m_s.is_finite()))
}

fn buoy(bytes: &[u8]) -> Result<()> {
    file("buoy.swdir", bytes);
    water(&SeaSettings::calm().with_measured(BuoyRecord::load(file("buoy.data_spec", bytes), 1)?.spectrum))
}

/// What is read can be saved, and read again.
fn scene(text: &str) -> Result<()> {
    let scene = Scene::parse(text)?;
    Scene::parse(&scene.to_toml().unwrap()).unwrap();
    water(&scene.sea)
}

fn ship(text: &str) -> Result<()> {
    file("ship-v1.hull", include_bytes!("../tests/files/ship-v1.hull"));
    sail(&ShipFile::parse(text, FOLDER.path())?.settings)
}

fn sail(settings: &ShipSettings) -> Result<()> {
    let mut world = World::new(&CALM);
    let id = world.add_ship(settings, Berth::default().moving_at(2.0))?;
    world.ship_mut(id).unwrap().set_controls(Controls::default().with_throttle(1.0).with_sail(1.0).with_helm(1.0))?;
    world.advance_to(0.05)?;
    Ok(assert!(world.state(id).unwrap().position_m.is_finite()))
}

/// Two fighters press every button in turn.
fn combat(text: &str) -> Result<()> {
    let data = Loader::default().parse([(Path::new("fuzz.toml"), text)])?;
    let (world, controller) = (World::new(&CALM), Controller::new(data.physique().build)?);
    let (mut arena, around) = (Arena::new(data, Machine::Standalone), world.surroundings());
    let mut fighter = |x| Ok(Target::new(arena.add(None)?, controller.spawn(&around, None, DVec3::new(x, 9.0, 0.0))?));
    let targets = [0.0, 1.0].into_iter().map(&mut fighter).collect::<Result<Vec<_>>>()?;
    for tick in 0..200 {
        let input = Input::default().holding(1 << (tick / 8 % 16));
        for &Target { id, mut character, .. } in &targets {
            arena.act(id, &Turn::new(input, &around, &targets), &mut character);
            assert!(character.velocity_m_s.is_finite());
        }
        arena.strike(Blow::new(targets[1].id, 1.0));
        arena.resolve();
        arena.take_notices().for_each(drop);
    }
    Ok(())
}

/// With each frame's checksum made right.
fn replay(bytes: &[u8]) -> Result<()> {
    let (head, mut rest) = bytes.split_at(bytes.len().min(20));
    let mut file = head.to_vec();
    while let Some((&length, after)) = rest.split_first_chunk()
        && let Some((frame, after)) = after.split_at_checked(4 + u32::from_le_bytes(length) as usize)
    {
        file.extend([&length, &crc32fast::hash(&frame[4..]).to_le_bytes(), &frame[4..]].concat());
        rest = after;
    }
    let mut replay = Replay::new(&file[..], &Scene::default(), &CombatData::built_in())?;
    (0..30).try_for_each(|_| replay.step().map(drop))
}
