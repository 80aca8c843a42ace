//! Ship files and stored hulls, and the commands that make and float them.

use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use deepswell::glam::{DVec3, Vec3};
use deepswell::import::{Look, ShipFile};
use deepswell::{Controls, ErrorKind, Hull, Rig, Scene, SceneShip, SeaSettings, Ship, ShipSettings, StationKind};
use serde_json::json;

use crate::common::ships::{Trial, angles, reference_hull};
use crate::common::{assert_close, cuboid, reference_path, sea};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");
const VERSION_1: &str = include_str!("files/ship-v1.toml");
const STORED: &[u8] = include_bytes!("files/ship-v1.hull");

/// Runs the command, and gives its standard output if it succeeds or its standard error if it fails.
fn run(folder: &Path, arguments: &str) -> Result<String, String> {
    let output =
        Command::new(env!("CARGO_BIN_EXE_deepswell")).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// One row of what `deepswell float` writes.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
struct Row {
    t: f64,
    x: f64,
    y: f64,
    z: f64,
    roll: f64,
    pitch: f64,
    vx: f64,
    vy: f64,
}

fn rows(csv: &str) -> Vec<Row> {
    assert!(csv.starts_with("t,x,y,z,roll,pitch,yaw,vx,vy,vz,wave\n"));
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn first_compartment_m3(settings: &ShipSettings) -> f64 {
    Ship::new(settings).unwrap().floods().next().unwrap().capacity_m3
}

#[test]
fn version_1_opens_whole_in_the_hull_s_axes() {
    let ShipFile { name, settings, look, hull_from_model, .. } = ShipFile::parse(VERSION_1, FILES).unwrap();
    assert_eq!((&name[..], look, settings.roll_damping), ("box", Look::Panels, 0.08));
    assert_close(settings.hull.mass().mass_kg, 48.0 * 1025.0, 1e-3, "mass");
    let near = |found: DVec3, expected: [f64; 3]| assert!(found.distance(expected.into()) < 1e-9, "{found}");
    near(hull_from_model.transform_point3(DVec3::new(-200.0, -600.0, 0.0)), [6.0, -0.5, 2.0]);
    near(settings.propellers[0].position_m, [-5.5, -0.2, 0.0]);
    near(settings.anchor.unwrap().position_m, [6.0, 1.5, -1.0]);
    let gun = &settings.deck.stations()[0];
    let ladder = settings.deck.ladders()[0];
    assert_eq!(
        (gun.kind, &gun.name[..], gun.facing_rad, gun.rate_per_s),
        (StationKind::Cannon, "bow chaser", 30_f64.to_radians(), 2.0)
    );
    near(gun.position_m, [4.0, 1.5, -1.0]);
    near(ladder.landing_m, [0.0, 1.5, -1.5]);
    near(settings.probes[0].size_m, [12.0, 2.0, 4.0]);
    assert_eq!(settings.fins.iter().map(|fin| fin.greatest_angle_rad).collect::<Vec<_>>(), [30_f64.to_radians(), 0.0]);
    assert_eq!(
        (settings.sails[0].rig, settings.handling.damping.pitch_per_s, settings.handling.top_speed_m_s),
        (Rig::Square, 0.5, Some(7.0))
    );
    assert_close(first_compartment_m3(&settings), 0.5 * 24.0, 0.01, "the compartment");
    let at_full_ahead = Trial::calm(&settings).ordered(Controls::default().with_throttle(1.0)).after(20.0);
    assert_close(at_full_ahead.velocity_m_s.x, 7.0, 0.1, "speed");

    for saved in [
        VERSION_1.replace('\n', "\r\n"),
        format!("\u{feff}{VERSION_1}"),
        VERSION_1.replace("\"ship-v1", "\".\\\\ship-v1"),
    ] {
        assert_eq!(ShipFile::parse(&saved, FILES).unwrap().settings.fins, settings.fins);
    }
}

#[test]
fn a_stored_hull_is_small_and_floats_exactly_as_it_did() {
    let hull = reference_hull("vee");
    let bytes = hull.to_bytes();
    assert!(bytes.len() * 2000 / hull.panels().len() < 200_000, "even with the most panels");
    let state_after_3_s =
        |hull| Trial::new(&ShipSettings::new(hull), &SeaSettings::default(), 60.0, Default::default()).after(3.0);
    assert_eq!(state_after_3_s(Hull::from_bytes(&bytes).unwrap().into()), state_after_3_s(hull));
}

#[test]
fn no_damage_to_a_stored_hull_panics() {
    let error = |bytes: &[u8]| Hull::from_bytes(bytes).unwrap_err().to_string();
    assert!(error(b"v 0 0 0").contains("not a prepared hull") && error(&STORED[..900]).contains("cut short"));
    assert!(error(&[&STORED[..16], &[9], &STORED[17..]].concat()).contains("upgrade"));

    let water = deepswell::Water::new(&sea(&SeaSettings::calm()));
    let (contents, checksum) = STORED.split_at(STORED.len() - 4);
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let mut bytes = contents.to_vec();
        // Half of the damage goes near the start, where the counts and the mass are.
        let end = if random.bool() { 200 } else { bytes.len() };
        let place = random.usize(16..end);
        bytes[place] ^= random.u8(1..);
        assert!(Hull::from_bytes(&[&bytes, checksum].concat()).is_err());
        // With its checksum put right, it may load. It must then not panic.
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if let Ok(mut ship) = Hull::from_bytes(&bytes).and_then(|hull| Ship::new(&ShipSettings::new(hull))) {
            let wrench = ship.wrench(&water, &Default::default(), deepswell::TimeStep::new(0.02));
            assert!(wrench.is_ok_and(|wrench| wrench.force_n.is_finite()), "byte {place}");
        }
    }
}

#[test]
fn a_bad_ship_file_gets_a_line_a_remedy_and_a_kind() {
    use ErrorKind::{Invalid, Malformed, NewerVersion, NotFound, OutOfRange, UnknownId};
    for (old, new, words, kind) in [
        ("version = 1", "version = 2", "upgrade deepswell", NewerVersion),
        ("diameter", "diametre", "line 21: unknown key `diametre`; the nearest is `diameter`", Malformed),
        ("span = 0.9", "span = -1.0", "line 24: a fin's span (m) is -1.0", OutOfRange),
        ("span = 0.9\n", "", "line 24: it has no span", Malformed),
        ("position = [0.0, 6.0, 0.3]", "node = 'rudder'", "no node \"rudder\"", UnknownId),
        ("power = 20_000.0", "power = nan", "power (W) is NaN", OutOfRange),
        ("[0.0, -4.5, 1.0]", "[0.0, -45.0, 1.0]", "\"bow\" lies outside the hull", Invalid),
        ("ship-v1.hull", "gone.hull", "gone.hull: cannot read it", NotFound),
        ("prepared = \"ship-v1.hull\"", "", "there is no hull", Malformed),
        ("waterline = 1.0", "waterline = 1.0\nmass = 5.0", "only one of mass and waterline", Invalid),
        ("heel_limit = 40.0", "heel_limit = 400.0", "heel limit", OutOfRange),
        ("[anchor]", "[collision]\n[anchor]", "no mesh", Malformed),
    ] {
        let error = ShipFile::parse(&VERSION_1.replacen(old, new, 1), FILES).unwrap_err();
        let message = error.to_string();
        assert!(message.contains(words) && !message.contains('\n') && error.kind() == kind, "{error:?}");
    }
}

/// A box for a hull, with a sail, a compartment that sticks out of it, a smaller box to collide as, and two empty
/// nodes.
fn rigged_gltf() -> String {
    let corners: Vec<u8> = cuboid(DVec3::NEG_ONE, DVec3::ONE)
        .as_flattened()
        .iter()
        .flat_map(|corner| corner.as_vec3().to_array())
        .flat_map(f32::to_le_bytes)
        .collect();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&corners));
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 2, 3, 4, 5]}],
        "nodes": [
            {"name": "Sailboat", "mesh": 0, "scale": [6, 1, 2]},
            {"name": "Sail.001", "mesh": 0, "translation": [1, 6, 0], "scale": [0.001, 4, 3]},
            {"name": "compartment_aft", "mesh": 0, "translation": [-4, 0, 0], "scale": [3, 3, 3]},
            {"name": "collision", "mesh": 0, "scale": [5, 1, 2]},
            {"name": "Rudder", "translation": [-6, -0.8, 0], "scale": [0.4, 0.5, 0.05]},
            {"name": "probe 1", "translation": [2, 0, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": Vec3::NEG_ONE, "max": Vec3::ONE,
        }],
        "bufferViews": [{"buffer": 0, "byteLength": corners.len()}],
        "buffers": [{"byteLength": corners.len(), "uri": uri}],
    })
    .to_string()
}

#[test]
fn hull_save_writes_a_ship_that_sails_with_its_nodes_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let file = folder.join("ships/first.toml");
    std::fs::create_dir(folder.join("ships")).unwrap();
    std::fs::write(folder.join("bå't.gltf"), rigged_gltf()).unwrap();
    let save = "hull bå't.gltf --waterline 0 --com 0,-0.2,0 --panels 200 --roll-damping 0.1 --save ships/first.toml";
    run(folder, save).unwrap();
    assert!(run(folder, save).unwrap_err().contains("exists already"));

    let ShipFile { settings, .. } =
        ShipFile::load_with_progress(&file, |step| panic!("the stored hull was not used: {step:?}")).unwrap();
    assert_close(settings.hull.hydrostatics().volume_m3, 48.0, 0.01, "volume, without the markers");
    assert!(settings.fins[0].position_m.distance(DVec3::new(-6.0, -0.6, 0.0)) < 1e-6);
    assert_eq!(settings.probes[0].name, "probe 1");
    assert_close(settings.fins[0].area_m2, 0.8, 1e-6, "the rudder's area");
    assert_eq!((settings.sails.len(), settings.sails[0].rig, settings.roll_damping), (1, Rig::Square, 0.1));
    assert_close(first_compartment_m3(&settings), 40.0, 0.01, "the part of the compartment in the hull");
    let track = run(folder, "float ships/first.toml --wind 0 --seconds 30 --throttle 1 --helm 0.5").unwrap();
    let end = rows(&track).pop().unwrap();
    assert!(end.x > 10.0 && end.z > 1.0, "{end:?}");

    let edited = std::fs::read_to_string(&file).unwrap().replace("waterline = 0.0", "waterline = 0.5")
        + "[collision]\nnodes = ['collision']";
    std::fs::write(&file, edited).unwrap();
    let stale = ShipFile::load(&file).unwrap();
    assert!(stale.prepared.warnings[0].contains("has changed"));
    assert!(stale.settings.collision_m[0].iter().all(|corner_m| corner_m.x.abs() == 5.0));
    assert_close(stale.settings.hull.hydrostatics().volume_m3, 72.0, 0.01, "volume, prepared afresh");
    run(folder, "hull ships/first.toml --save ships/first.hull").unwrap();
    assert!(ShipFile::load(&file).unwrap().prepared.warnings.is_empty());

    let mut scene = Scene::default();
    scene.ships = vec![SceneShip::default(); 2];
    for ship in &mut scene.ships {
        ship.file = Some(file.clone());
        ship.controls.sail = 0.5;
    }
    scene.save(folder.join("scene.toml")).unwrap();
    assert!(std::fs::read_to_string(folder.join("scene.toml")).unwrap().contains("file = \"ships/first.toml\""));
    let scene = Scene::load(folder.join("scene.toml")).unwrap();
    let launched = scene.launch(&scene.site().unwrap(), 0.0).unwrap();
    let (second_ship, _) = launched.ships[1];
    assert_eq!(launched.world.ship(second_ship).unwrap().controls().sail, 0.5);
}

#[test]
fn hull_save_replaces_only_a_file_that_it_is_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let save = |flags: &str| run(folder.path(), &format!("hull boat.gltf --panels 100 {flags}")).unwrap();
    let stored_names = || {
        let names = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(names.filter(|name| name.ends_with(".hull")).collect::<std::collections::BTreeSet<_>>())
    };
    std::fs::write(path("boat.gltf"), rigged_gltf()).unwrap();
    std::fs::write(path("boat.hull"), STORED).unwrap();

    // Saving the same hull again leaves no further file.
    for _ in 0..2 {
        save("--save boat.toml");
        ShipFile::load_with_progress(path("boat.toml"), |step| panic!("its hull was not stored: {step:?}")).unwrap();
        assert_eq!(stored_names(), ["boat-2.hull", "boat.hull"]);
        assert_eq!(std::fs::read(path("boat.hull")).unwrap(), STORED);
        std::fs::rename(path("boat.toml"), path("first.toml")).unwrap();
    }
    let edited = std::fs::read_to_string(path("first.toml")).unwrap().replace("scale = 1.0", "scale = 1.01");
    let warning = &ShipFile::parse(&edited, &folder).unwrap().prepared.warnings[0];
    assert!(warning.ends_with("boat-2.hull`"), "the remedy names its own hull: {warning}");

    save("--save boat.hull");
    assert_eq!(std::fs::read(path("boat.hull")).unwrap(), std::fs::read(path("boat-2.hull")).unwrap());
}

/// Version 0.1 stored these hulls. It fanned the OBJ's concave faces, so that one must be prepared again.
#[test]
fn a_stored_hull_is_used_for_as_long_as_its_model_reads_the_same() {
    for (format, is_reused) in [("glb", true), ("stl", true), ("obj", false)] {
        let text = format!("version = 1\n[hull]\nmesh = 'boat.{format}'\nprepared = '{format}-v1.hull'\npanels = 100");
        let warnings = ShipFile::parse(&text, format!("{FILES}/boat")).unwrap().prepared.warnings;
        assert_eq!(warnings.iter().any(|warning| warning.contains("afresh")), !is_reused, "{format}: {warnings:?}");
    }
}

#[test]
fn float_writes_a_row_a_tick_from_the_start_that_it_is_given() {
    let folder = Path::new(FILES);
    let float = |flags: &str| {
        run(
            folder,
            &format!("float {} --waterline 0 --com 0,-0.5,0 --panels 150 --wind 0 {flags}", reference_path("barge")),
        )
    };
    for model in ["hull", "probes"] {
        let resting = rows(&float(&format!("--model {model} --seconds 5 --rate 30")).unwrap());
        assert_eq!((resting.len(), resting[150].t), (151, 5.0));
        assert!(
            resting.iter().all(|row| (row.y + 0.5).abs() < 1e-3 && row.roll.abs() < 0.02 && row.pitch.abs() < 0.02),
            "{model}"
        );
    }
    let thrown = rows(&float("--seconds 0.5 --drop 6 --heel -10 --speed -2").unwrap());
    let Row { t, x, z, roll, vx, vy, .. } = thrown[0];
    assert_eq!([t, x, z, roll, vx, vy], [0.0, 0.0, 0.0, -10.0, -2.0, 0.0]);
    assert_close(thrown[30].vy, -0.5 * 9.81, 0.01, "free fall");

    for (arguments, words) in [
        ("float ship-v1.toml --seconds -1", "--seconds is -1"),
        ("float ship-v1.toml --seconds 1 --rate 0", "tick rate"),
        ("float ship-v1.toml --seconds 1 --heel nan", "heel (degrees) is NaN"),
        ("float ship-v1.toml --seconds 1 --roll-damping -1", "roll damping is -1"),
        ("float ship-v1.toml --seconds 1 --mass 5", "leave the hull flags out"),
        ("float ship-v1.toml --seconds 1 --model probes --helm 1", "need --model hull"),
        ("rao ship-v1.toml --heading 90 --wavelengths 20,-3", "give lengths from"),
        ("rao ship-v1.toml --heading inf --wavelengths 20", "--heading is inf"),
        ("hull ship-v1.toml --save copy.toml", "a ship file already"),
    ] {
        let error = run(folder, arguments).unwrap_err();
        assert!(error.contains(words) && error.lines().count() == 1, "{error}");
    }
}

#[test]
#[ignore = "needs sample models that are not ours to ship"]
fn sample_models_become_ships_that_float_upright_and_steer() {
    let samples = crate::common::samples().display().to_string();
    for flags in [
        "dtmb5415.stl --up +z --waterline 6.15",
        "test_ship.stl --up -z --waterline -3.111",
        "wam-v-base_collision_406.stl --up +z --waterline 0.2",
        "hull_hydro.obj --up +z --waterline 0",
        "ship_dark.gltf --bow -z --waterline 0.6",
        "MergedFull.obj --bow -z --waterline -1.1",
    ] {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &format!("hull {samples}/hulls/{flags} --save ship.toml")).unwrap();
        let settings = ShipFile::load(folder.path().join("ship.toml")).unwrap().settings;
        let length_m = settings.hull.size_m().x;
        let mut trial = Trial::calm(&settings);
        let start = trial.state();
        let rested = trial.after(20.0);
        assert!(
            angles(&rested).x.abs() < 0.02 && (rested.position_m.y - start.position_m.y).abs() < 1e-3 * length_m,
            "{flags}"
        );

        let seconds = 15.0 * length_m.sqrt();
        let mut trial = trial.ordered(Controls::default().with_throttle(1.0));
        let speed_m_s = trial.after(seconds).velocity_m_s.length();
        let turning = trial.ordered(Controls::default().with_throttle(1.0).with_helm(1.0)).after(seconds);
        let froude = speed_m_s / (9.81 * length_m).sqrt();
        let turning_diameter_m = -2.0 * turning.velocity_m_s.length() / turning.angular_velocity_rad_s.y;
        let lengths = turning_diameter_m / length_m;
        println!(
            "{flags}: Froude {froude:.2}, turns in {lengths:.1} lengths, heeled {:.1}°",
            angles(&turning).x.to_degrees()
        );
        // A small hull with a planing form is given an outboard, and the power to plane.
        let froudes = if settings.propellers[0].drive == deepswell::Drive::Outboard { 1.0..2.5 } else { 0.15..0.5 };
        assert!(
            froudes.contains(&froude) && (0.8..8.0).contains(&lengths) && angles(&turning).x.abs() < 0.3,
            "{flags}"
        );
    }
}
