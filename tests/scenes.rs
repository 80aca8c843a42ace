//! Scene files load, save, and explain what is wrong with them.

use deepswell::glam::{DVec2, DVec3};
use deepswell::{
    Depth, ErrorKind, ExactWater, Scene, SceneLand, SeaSettings, Shape, Spectrum, Spreading, Transition, Waves,
};

use crate::common;

/// A file that uses every table, as the first release wrote it.
const VERSION_1: &str = include_str!("files/scene-v1.toml");

/// The message of the error that a text must cause, which must be one line.
fn error_of(text: &str) -> String {
    let message = Scene::parse(text).unwrap_err().to_string();
    assert!(!message.contains('\n'), "{message}");
    message
}

/// A text with a byte-order mark and CRLF line endings.
fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn a_version_1_file_keeps_its_sea() {
    let sea = Scene::parse(VERSION_1).unwrap().sea;
    let waves = Waves::wind(15.0, Some(1e5)).with_spectrum(Spectrum::Tma { gamma: 2.5 });
    assert_eq!(sea.waves, waves.with_spreading(Spreading::Cos2s { s: 12.0 }).coming_from(30_f64.to_radians()));
    assert_eq!(sea.swells[0], Waves::swell(1.5, 13.0).coming_from(100_f64.to_radians()));
    assert_eq!(sea.swells[1].spectrum, Spectrum::Regular);
    assert_eq!(sea.current_m_s, DVec2::new(0.5, -1.0));
    assert_eq!(sea.air_m_s, Some(DVec2::new(-9.0, 2.0)));
    assert_eq!(sea.depth, Depth::Metres(20.0));
    assert_eq!(sea.chop, 0.8);
    assert_eq!(sea.gravity_m_s2, 9.8);
    assert_eq!(sea.density_kg_m3, 1000.0);
    assert_eq!(sea.seed, 42);
    assert_eq!(sea.tiles[1].length_m, 100.0);
}

#[test]
fn a_version_1_file_keeps_its_sky_and_camera() {
    let Scene { sky, camera, follow, .. } = Scene::parse(VERSION_1).unwrap();
    assert_eq!(sky.sun_elevation_rad, 12_f64.to_radians());
    assert_eq!(sky.clouds, 0.7);
    assert_eq!(sky.gloom, 0.25);
    assert_eq!(sky.visibility_m, 9000.0);
    assert_eq!(sky.exposure_stops, -0.5);
    assert_eq!(sky.water_absorption_per_m.z, 0.2);
    assert_eq!(camera.position_m, DVec3::new(-20.0, 6.0, 3.0));
    assert_eq!(follow.as_deref(), Some("launch"));
}

#[test]
fn a_version_1_file_keeps_its_ships_bodies_and_moorings() {
    let Scene { ships, bodies, moorings, .. } = Scene::parse(VERSION_1).unwrap();
    assert_eq!(ships[0].berth.speed_m_s, 2.0);
    assert_eq!(ships[0].berth.heel_rad, 5_f64.to_radians());
    assert_eq!(ships[0].controls.helm, -0.25);
    assert_eq!(bodies[0].shape, Shape::Ship);
    assert_eq!(bodies[0].berth.position_m, DVec2::new(1.0, -2.0));
    assert_eq!(bodies[0].probes.iter().map(|probe| probe.volume_m3).collect::<Vec<_>>(), [8.0, 7.0, 8.0]);
    assert_eq!(bodies[1].damping, Some(0.2));
    assert_eq!(moorings[0].length_m, 12.0);
}

#[test]
fn a_version_1_file_keeps_its_weather_and_land() {
    let scene = Scene::parse(VERSION_1).unwrap();
    let [first, second] = scene.sea.weather[..].as_array().unwrap();
    assert_eq!(first.transition, Transition::new(60.0, 30.0));
    assert_eq!(first.air_m_s, Some(DVec2::new(3.0, 4.0)));
    assert_eq!(first.waves.from_rad, 80_f64.to_radians());
    assert_eq!(first.swells, scene.sea.swells);
    assert!(second.swells.is_empty());
    assert_eq!(second.measured.as_ref().unwrap().bands[1].directions.unwrap().r2, 0.5);
    let later_sky = scene.sky_at(90.0);
    assert!((later_sky.clouds - 0.9).abs() < 1e-12 && later_sky.gloom == 0.25);

    assert!(matches!(
        scene.land[..],
        [
            SceneLand::Island,
            SceneLand::Heightfield { heights_m: Some([-20.0, 5.0]), texture: Some(_), .. },
            SceneLand::Model { scale: 0.01, shelters: false, .. }
        ]
    ));
    assert_eq!(scene.shelter.as_ref().unwrap().size_m.x, 2000.0);
    assert_eq!(Scene::parse(&scene.to_toml().unwrap()).unwrap(), scene);
}

#[test]
fn a_stored_scene_keeps_exactly_its_waves() {
    // These heights were recorded when the format was fixed. A change to the phase hash or to the default tiles would
    // move every saved sea. A current only carries the waves along, so it is left out.
    for (scene, expected_m) in [(Scene::parse(VERSION_1).unwrap(), 0.706_192), (Scene::demo(), 0.115_761)] {
        let sea = common::sea(&scene.sea.with_current(DVec2::ZERO));
        let height_m = ExactWater::new(&sea, 12.0).unwrap().height_m(DVec2::new(30.0, -7.0));
        assert!((height_m - expected_m).abs() <= 1e-6, "{height_m}");
    }
}

#[test]
fn a_saved_scene_loads_as_it_was() {
    let mut awkward = Scene::parse(VERSION_1).unwrap();
    awkward.sea.seed = u64::MAX;
    awkward.bodies[1].name = "\"Æ\"\n[[body]]\\".to_owned();
    // A relative path would come back with the file's folder in front of it.
    awkward.ships[0].file = None;
    awkward.panorama = None;
    awkward.shelter = None;
    awkward.land.truncate(1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("baie d'été.toml");
    for scene in Scene::names().filter_map(Scene::named).chain([Scene::default(), awkward]) {
        scene.save(&path).unwrap();
        assert_eq!(Scene::load(&path).unwrap(), scene);
    }
}

/// A file as a person would write it, with comments, odd spellings and its tables out of order.
const COMMENTED: &str = "# The bay at dawn.
version = 1

[[ship]] # Ours.
name = 'escort'
file = './boats\\escort.toml'
position = [80, 0] # Off the point.

[sea]
# Force 6.
beaufort = 6 # From the forecast.
seed = 18446744073709551615
swell = [{ hs = 1, tp = 12 }]

# Cargo.
[[body]]
size = [1, 1, 1]
mass = 1_00

# A heavy one.
[[body]]
size = [
  2, # Long.
  1,
  1,
]
mass = 900
position = [9, 9]
# The end.
";

/// The text of a file after its scene is loaded, changed and saved.
fn saved_after(text: &str, change: impl FnOnce(&mut Scene)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bay.toml");
    std::fs::write(&path, text).unwrap();
    let mut scene = Scene::load(&path).unwrap();
    change(&mut scene);
    scene.save(&path).unwrap();
    assert_eq!(Scene::load(&path).unwrap(), scene);
    std::fs::read_to_string(&path).unwrap()
}

#[test]
fn saving_a_scene_changes_only_the_values_that_differ() {
    for text in [COMMENTED, &as_windows_saves_it(COMMENTED), VERSION_1] {
        assert_eq!(saved_after(text, |_| {}), text);
    }
    let change = |scene: &mut Scene| {
        scene.ships[0].berth.position_m.y = 7.5;
        scene.sea.seed = 1 << 63;
        scene.sea.swells[0] = Waves::swell(1.0, 14.0);
        scene.bodies.remove(0);
        scene.bodies[0].size_m.x = 3.0;
    };
    let expected = COMMENTED
        .replace("[80, 0]", "[80, 7.5]")
        .replace("18446744073709551615", "9223372036854775808")
        .replace("tp = 12", "tp = 14.0")
        .replace("\n# Cargo.\n[[body]]\nsize = [1, 1, 1]\nmass = 1_00\n", "")
        .replace("2, # Long", "3.0, # Long");
    assert_eq!(saved_after(COMMENTED, change), expected);
    assert_eq!(saved_after(&as_windows_saves_it(COMMENTED), change), as_windows_saves_it(&expected));
}

#[test]
fn comments_outlive_keys_that_must_go_and_tables_that_are_added() {
    let saved = saved_after(COMMENTED, |scene| {
        scene.sea.waves = Waves::height(2.0, 7.0);
        scene.sky.clouds = 0.9;
        scene.ships.insert(0, Scene::demo().ships.remove(0));
        scene.bodies.push(Scene::parse(VERSION_1).unwrap().bodies.remove(0));
    });
    let comments =
        |text: &str| Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())));
    assert_eq!(comments(&saved), comments(COMMENTED), "{saved}");
    assert!(!saved.contains("beaufort") && saved.contains("[sky]\nclouds = 0.9\n"), "{saved}");

    // A change of weather takes what it leaves out from the sea before it, and must not change with that.
    let saved = saved_after(VERSION_1, |scene| scene.sea.swells.clear());
    assert!(saved.starts_with("# A scene file of version 1") && saved.contains("fetch = 100_000"), "{saved}");
}

#[test]
fn a_swell_with_the_usual_spreading_is_saved_as_the_same_waves() {
    let mut scene = Scene::default();
    scene.sea.swells.push(Waves::height(1.0, 12.0));
    let loaded = Scene::parse(&scene.to_toml().unwrap()).unwrap();
    assert!(common::sea(&loaded.sea).modes().eq(common::sea(&scene.sea).modes()));
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    Scene::demo().save(&path).unwrap();
    let mut invalid = Scene::demo();
    invalid.sea.chop = f64::NAN;
    assert_eq!(invalid.save(&path).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(Scene::demo().save(folder.path().join("missing/scene.toml")).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(Scene::load(&path).unwrap(), Scene::demo());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_demo_has_the_default_sea() {
    assert_eq!(Scene::demo().sea, SeaSettings::default());
}

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    assert_eq!(Scene::parse(&as_windows_saves_it(VERSION_1)).unwrap(), Scene::parse(VERSION_1).unwrap());
}

#[test]
fn any_misspelt_key_gets_its_line_and_the_right_spelling() {
    let lines: Vec<&str> = VERSION_1.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let Some((key, _)) = line.split_once(" = ") else { continue };
        for misspelt in [format!("{key}e"), key.to_uppercase()] {
            let changed_line = line.replacen(key, &misspelt, 1);
            let mut changed_lines = lines.clone();
            changed_lines[index] = &changed_line;
            let message = error_of(&changed_lines.join("\n"));
            let expected = format!("line {}: unknown key `{misspelt}`; the nearest is `{key}`", index + 1);
            assert!(message.starts_with(&expected), "{message}");
        }
    }
}

#[test]
fn each_mistake_is_named() {
    let cases = [
        ("version = 2\nweather = 1", "line 1: version 2 is newer"),
        ("version = 0", "versions start at 1"),
        ("version = 1\n[sea]\n[sea]", "line 3: this key or table is given twice"),
        ("[sea]\nwind = 3", "put `version = 1`"),
        ("", "put `version = 1`"),
        ("version = 1\n[see]", "line 2: unknown key `see`; the nearest is `sea`"),
        ("version = 1\n[sea]\nspectrum = 'jonswop'", "line 3: unknown value `jonswop`; the nearest is `jonswap`"),
        ("version = 1\n\n[sea]\nhs = nan\ntp = 8", "line 3: hs (m) is NaN"),
        ("version = 1\n[sea]\nhs = 2\ntp = 8\nwind = 5", "only one of"),
        ("version = 1\n[sea]\nhs = 2,5", "line 3"),
        ("version = 1\n[[sea.swell]]\nfrom = 3", "needs a size"),
        ("version = 1\n[[body]]\nsize = [1, 1, 1]", "missing field `mass`"),
        ("version = 1\n[[body]]\nsize = [1, 1, 1]\nmass = -4", "line 2: mass (kg) is -4"),
        ("version = 1\n[[weather]]\nwind = 9", "line 2: give the change's start"),
        ("version = 1\n[[land]]\nmodel = 'a.glb'\nsize = [1, 1]", "line 2: a model takes only"),
        ("version = 1\n[camera]\nfollow = 'nobody'", "`follow`"),
        ("version = 1\n[camera]\nposition = [0, 3, 0]", "distance from its target"),
    ];
    for (text, expected) in cases {
        assert!(error_of(text).contains(expected), "{}", error_of(text));
    }
}

#[test]
fn each_kind_of_mistake_has_its_own_kind_of_error() {
    let too_many_ships = format!("version = 1\n{}", "[[ship]]\n".repeat(1001));
    let cases = [
        ("version = 2", ErrorKind::NewerVersion),
        ("[sea]", ErrorKind::Malformed),
        ("version = 1\n[see]", ErrorKind::Malformed),
        ("version = 1\n[sea", ErrorKind::Malformed),
        ("version = 1\n[sea]\nwind = -1", ErrorKind::OutOfRange),
        ("version = 1\n[sea]\nhs = 2", ErrorKind::Invalid),
        ("version = 1\n[camera]\nfollow = 'nobody'", ErrorKind::UnknownId),
        (&too_many_ships, ErrorKind::TooLarge),
    ];
    for (text, kind) in cases {
        let error = Scene::parse(text).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Scene::load(folder.path().join("missing.toml")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn oversized_deep_and_binary_files_are_refused() {
    error_of(&format!("version = 1\nsea = {}", "[".repeat(100_000)));
    let file = tempfile::NamedTempFile::new().unwrap();
    for (contents, cause, kind) in [
        (vec![b'#'; 4_000_001], "4 MB", ErrorKind::TooLarge),
        (vec![0xff, 0xfe, b'v', 0], "UTF-8", ErrorKind::Malformed),
    ] {
        std::fs::write(&file, contents).unwrap();
        let error = Scene::load(&file).unwrap_err();
        assert!(error.to_string().contains(cause) && error.kind() == kind, "{error}");
    }
}

#[test]
fn a_damaged_file_never_panics() {
    const TRIALS: usize = 1500;
    let mut random = fastrand::Rng::with_seed(9);
    let mut refused = 0;
    for _ in 0..TRIALS {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        let index = random.usize(..bytes.len());
        bytes[index] = random.choice(*b"-0e9.[]=\"\n\xff ").unwrap();
        if Scene::parse(&String::from_utf8_lossy(&bytes)).is_err() {
            refused += 1;
        }
    }
    assert!((500..TRIALS).contains(&refused), "some changes must be refused and some accepted: {refused}");
}

#[test]
fn the_air_stays_until_a_change_gives_another_size_of_sea() {
    let changes = "[[weather]]\nstart = 1\nduration = 1\nfrom = 10\n[[weather]]\nstart = 5\nduration = 1\nwind = 20";
    let scene = Scene::parse(&format!("version = 1\n[sea]\nair = [8, 0]\n{changes}")).unwrap();
    let saved_and_loaded = Scene::parse(&scene.to_toml().unwrap()).unwrap();
    for scene in [scene, saved_and_loaded] {
        let airs_m_s: Vec<_> = scene.sea.weather.iter().map(|change| change.air_m_s).collect();
        assert_eq!(airs_m_s, [Some(DVec2::X * 8.0), None]);
    }
}

#[test]
fn an_unknown_name_is_quoted_in_its_error() {
    let message = error_of("version = 1\n[camera]\nfollow = \"shp\"");
    assert!(message.contains("`follow` is \"shp\""), "{message}");
}
