//! Scene files load, save, and explain what is wrong with them.

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Depth, ExactWater, Scene, SceneLand, SeaSettings, Shape, Spectrum, Spreading, Transition, Waves};

use crate::common;

const VERSION_1: &str = include_str!("files/scene-v1.toml");

fn error_of(text: &str) -> String {
    let message = Scene::parse(text).unwrap_err().to_string();
    assert!(!message.contains('\n'), "{message}");
    message
}

#[test]
fn a_version_1_file_opens_whole() {
    let Scene { sea, sky, camera, follow, ships, bodies, .. } = Scene::parse(VERSION_1).unwrap();
    assert_eq!(
        (ships[0].berth.speed_m_s, ships[0].berth.heel_rad, ships[0].controls.helm),
        (2.0, 5_f64.to_radians(), -0.25)
    );
    assert_eq!((sea.current_m_s, sea.air_m_s), (DVec2::new(0.5, -1.0), Some(DVec2::new(-9.0, 2.0))));
    let waves = Waves::wind(15.0, Some(1e5)).with_spectrum(Spectrum::Tma { gamma: 2.5 });
    assert_eq!(sea.waves, waves.with_spreading(Spreading::Cos2s { s: 12.0 }).coming_from(30_f64.to_radians()));
    assert_eq!(sea.swells[0], Waves::swell(1.5, 13.0).coming_from(100_f64.to_radians()));
    assert_eq!((sea.depth, sea.chop, sea.gravity_m_s2, sea.density_kg_m3), (Depth::Metres(20.0), 0.8, 9.8, 1000.0));
    assert_eq!((sea.seed, sea.swells[1].spectrum, sea.tiles[1].length_m), (42, Spectrum::Regular, 100.0));
    assert_eq!(
        (sky.gloom, sky.visibility_m, sky.exposure_stops, sky.water_absorption_per_m.z),
        (0.25, 9000.0, -0.5, 0.2)
    );
    assert_eq!((sky.clouds, sky.sun_elevation_rad), (0.7, 12_f64.to_radians()));
    assert_eq!((camera.position_m, follow.as_deref()), (DVec3::new(-20.0, 6.0, 3.0), Some("launch")));
    assert_eq!(
        (bodies[0].shape, bodies[0].berth.position_m, bodies[1].damping),
        (Shape::Ship, DVec2::new(1.0, -2.0), Some(0.2))
    );
    assert_eq!(bodies[0].probes.iter().map(|it| it.volume_m3).collect::<Vec<_>>(), [8.0, 7.0, 8.0]);
}

#[test]
fn a_version_1_file_keeps_its_weather_and_land() {
    let scene = Scene::parse(VERSION_1).unwrap();
    let ([first, second], sky) = (&scene.sea.weather[..].as_array().unwrap(), scene.sky_at(90.0));
    assert_eq!((first.transition, first.air_m_s), (Transition::new(60.0, 30.0), Some(DVec2::new(3.0, 4.0))));
    assert_eq!((first.waves.from_rad, &first.swells, second.swells.len()), (80_f64.to_radians(), &scene.sea.swells, 0));
    assert_eq!(second.measured.as_ref().unwrap().bands[1].directions.unwrap().r2, 0.5);
    assert!((sky.clouds - 0.9).abs() < 1e-12 && sky.gloom == 0.25);
    assert!(matches!(
        scene.land[..],
        [
            SceneLand::Island,
            SceneLand::Heightfield { heights_m: Some([-20.0, 5.0]), texture: Some(_), .. },
            SceneLand::Model { scale: 0.01, shelters: false, .. }
        ]
    ));
    assert_eq!((scene.moorings[0].length_m, scene.shelter.as_ref().unwrap().size_m.x), (12.0, 2000.0));
    assert_eq!(Scene::parse(&scene.to_toml().unwrap()).unwrap(), scene);
}

#[test]
fn a_stored_scene_keeps_its_very_waves() {
    // Recorded when the format was fixed: a change to the hash or the tiles would move every saved sea. A current only
    // carries those waves along, so it is left out.
    let height_m = |scene: Scene| {
        let still = common::sea(&scene.sea.with_current(DVec2::ZERO));
        ExactWater::new(&still, 12.0).unwrap().height_m(DVec2::new(30.0, -7.0))
    };
    let found_m = DVec2::new(height_m(Scene::parse(VERSION_1).unwrap()), height_m(Scene::demo()));
    assert!(found_m.abs_diff_eq(DVec2::new(0.706_192, 0.115_761), 1e-6), "{found_m}");
}

#[test]
fn a_saved_scene_loads_as_it_was() {
    let mut awkward = Scene::parse(VERSION_1).unwrap();
    awkward.sea.seed = u64::MAX;
    awkward.bodies[1].name = "\"Æ\"\n[[body]]\\".to_owned();
    (awkward.ships[0].file, awkward.panorama, awkward.shelter) = (None, None, None);
    awkward.land.truncate(1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("baie d'été.toml");
    for scene in Scene::names().filter_map(Scene::named).chain([Scene::default(), awkward]) {
        scene.save(&path).unwrap();
        assert_eq!(Scene::load(&path).unwrap(), scene);
    }
}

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
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for text in [COMMENTED, &windows(COMMENTED), VERSION_1] {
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
    assert_eq!(saved_after(&windows(COMMENTED), change), windows(&expected));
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
    let mut bad = Scene::demo();
    bad.sea.chop = f64::NAN;
    assert!(bad.save(&path).is_err() && Scene::demo().save(folder.path().join("missing/scene.toml")).is_err());
    assert_eq!(Scene::load(&path).unwrap(), Scene::demo());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_demo_has_the_default_sea() {
    assert_eq!(Scene::demo().sea, SeaSettings::default());
}

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(Scene::parse(&windows).unwrap(), Scene::parse(VERSION_1).unwrap());
}

#[test]
fn any_misspelt_key_gets_its_line_and_the_right_spelling() {
    let lines: Vec<&str> = VERSION_1.lines().collect();
    for (index, (key, _)) in lines.iter().enumerate().filter_map(|(index, line)| Some((index, line.split_once(" = ")?)))
    {
        for misspelt in [format!("{key}e"), key.to_uppercase()] {
            let (mut spoilt, line) = (lines.clone(), lines[index].replacen(key, &misspelt, 1));
            spoilt[index] = &line;
            let message = error_of(&spoilt.join("\n"));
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
fn oversized_deep_and_binary_files_are_refused() {
    error_of(&format!("version = 1\nsea = {}", "[".repeat(100_000)));
    let file = tempfile::NamedTempFile::new().unwrap();
    for (contents, expected) in [(vec![b'#'; 4_000_001], "4 MB"), (vec![0xff, 0xfe, b'v', 0], "UTF-8")] {
        std::fs::write(&file, contents).unwrap();
        assert!(Scene::load(&file).unwrap_err().to_string().contains(expected));
    }
}

#[test]
fn a_damaged_file_never_panics() {
    let mut random = fastrand::Rng::with_seed(9);
    let refused = (0..1500).filter(|_| {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.choice(*b"-0e9.[]=\"\n\xff ").unwrap();
        Scene::parse(&String::from_utf8_lossy(&bytes)).is_err()
    });
    assert!((500..1500).contains(&refused.count()));
}

#[test]
fn the_air_stays_until_a_change_gives_another_size_of_sea() {
    let changes = "[[weather]]\nstart = 1\nduration = 1\nfrom = 10\n[[weather]]\nstart = 5\nduration = 1\nwind = 20";
    let scene = Scene::parse(&format!("version = 1\n[sea]\nair = [8, 0]\n{changes}")).unwrap();
    for scene in [&scene, &Scene::parse(&scene.to_toml().unwrap()).unwrap()] {
        assert_eq!(Vec::from_iter(scene.sea.weather.iter().map(|it| it.air_m_s)), [Some(DVec2::X * 8.0), None]);
    }
}

#[test]
fn a_name_that_nothing_has_is_given_back() {
    let refusal = Scene::parse("version = 1\n[camera]\nfollow = \"shp\"").unwrap_err().to_string();
    assert!(refusal.contains("`follow` is \"shp\""), "{refusal}");
}
