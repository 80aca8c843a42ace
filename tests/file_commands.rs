//! What the commands make of files as people write them: `check`, `sample`, and every writer on a full disk.

use std::path::Path;

use deepswell::check::{Contents, check_path};
use deepswell::combat::Loader;
use deepswell::glam::DVec3;
use deepswell::import::ShipFile;
use deepswell::{ErrorKind, Scene};

use crate::common::cuboid_obj;
use crate::common::shell::Shell;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");
const SCENE: &str = include_str!("files/scene-v1.toml");
const SHIP: &str = include_str!("files/ship-v1.toml");
const COMBAT: &str = include_str!("files/combat-v1.toml");

/// Adds an item to each array of numbers in turn, and asserts that its line is refused. It gives how many there were.
fn assert_each_longer_array_is_refused(text: &str, parse: impl Fn(&str) -> deepswell::Result<()>) -> usize {
    let lines: Vec<&str> = text.lines().collect();
    let mut arrays = 0;
    for (index, line) in lines.iter().enumerate() {
        let Some(unclosed) = line.strip_suffix(']').filter(|rest| rest.ends_with(char::is_numeric)) else { continue };
        let longer = format!("{unclosed}, 7]");
        let mut changed_lines = lines.clone();
        changed_lines[index] = &longer;
        let error = parse(&changed_lines.join("\n")).expect_err(line).to_string();
        assert!(error.starts_with(&format!("line {}: this array has too many items", index + 1)), "{error}");
        arrays += 1;
    }
    arrays
}

#[test]
fn any_array_of_a_fixed_length_is_refused_with_its_line_if_it_has_another_item() {
    let in_scene = assert_each_longer_array_is_refused(SCENE, |text| Scene::parse(text).map(drop));
    let in_ship = assert_each_longer_array_is_refused(SHIP, |text| ShipFile::parse(text, FILES).map(drop));
    assert!(in_scene + in_ship > 30, "{in_scene} and {in_ship}");

    let inline = Scene::parse("version = 1\n\nbody = [{ size = [2,5, 1, 1], mass = 9 }]").unwrap_err().to_string();
    assert!(inline.contains("line 3: this array has too many items: 4 where it takes 3"), "{inline}");

    let parse_combat = |text| Loader::default().parse([(Path::new("a.toml"), text)]);
    assert!(parse_combat(COMBAT).is_ok());
    let error = parse_combat("version = 1\n[weapon]\nname = \"club\"\n[node.a]\nposition = [1, 2, 3]").unwrap_err();
    let message = error.to_string();
    assert!(message.starts_with("a.toml: line 5: ") && message.contains("too many items"), "{message}");
}

#[test]
fn a_backslash_in_a_path_is_named_even_where_it_makes_a_valid_escape() {
    let paths = [r"C:\data\a.obj", r"C:\Users\a.obj", r"boats\new.obj", r"a\tug.obj", r"a\xebec.obj", r"boats\"];
    for path in paths {
        let scene = Scene::parse(&format!("version = 1\n[[land]]\nmodel = \"{path}\"")).map(drop);
        let ship = ShipFile::parse(&format!("version = 1\n[hull]\nmesh = \"{path}\""), FILES).map(drop);
        for error in [scene, ship].map(|outcome| outcome.expect_err(path).to_string()) {
            assert!(error.starts_with("line 3: a backslash") && error.contains("forward slashes"), "{error}");
        }
    }
    // These are the right ways to write it. A backslash in a key that is not a path is left alone.
    for written in [r"'boats\new.toml'", r#""boats\\new.toml""#, r#""bo\u0061ts/new.toml""#] {
        let scene = Scene::parse(&format!("version = 1\n[[ship]]\nname = \"a\\nb.obj\"\nfile = {written}")).unwrap();
        assert_eq!(scene.in_folder("").ships[0].file.as_deref(), Some(Path::new("boats/new.toml")));
    }
}

#[test]
fn points_from_a_spreadsheet_read_like_clean_ones() {
    let shell = Shell::new();
    let clean = shell.write("a.csv", "x,z,t\n1.5,-2,3.125\n4,5,6\n").succeeds("sample a.csv");
    let utf16 = |text: &str, to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect();
    let forms: [Vec<u8>; 10] = [
        "\"Survey of the bay; x and z\nx values, z values, t values\n\nx,z,t\n1.5,-2,3.125\n4,5,6".into(),
        "X (m),z [m],t/s,x (ft)\n1.5,-2,3.125,0\n4,5,6,0".into(),
        "# x_m,z_m,t_s,x_speed\n1.5,-2,3.125,0\n4,5,6,0".into(),
        "x,z,t\nm,(m),s\n1.5,-2,3.125\n4,5,6".into(),
        "sep=;\r\nname, in full;x;z;t\r\na, b;1,5;-2;3,125\r\nc;4;5;6".into(),
        "sep=|\nx|z|t\n1.5|-2|3.125\n4|5|6".into(),
        "x,z,t\n\"1,5\",-2,\"3,125\"\n4,5,6".into(),
        "x,z,t,note\n1.5,-2,3.125,\"two\nlines, \"\"quoted\"\"\"\n4,5,6,a 12\" gun".into(),
        utf16("\u{feff}x\tz\tt\r\n1,5\t-2\t3,125\r\n4\t5\t6\r\n", u16::to_le_bytes),
        utf16("\u{feff}x,z,t\n1.5,-2,3.125\n4,5,6", u16::to_be_bytes),
    ];
    for form in forms {
        assert_eq!(shell.write("a.csv", &form).succeeds("sample a.csv"), clean, "{}", form.escape_ascii());
    }
}

#[test]
fn points_that_could_be_misread_are_refused_with_their_line() {
    let shell = Shell::new();
    for (text, error) in [
        ("x,z,t,name\n1,2,3,\"Big Al\n4,5,6,b\n7,8,9,c\n", "line 2: a quote is opened and not closed"),
        ("Title\nx,z,t,name\n1,2,3,\"Al\n4,5,6,\"b\"\n7,8,9,c\n", "line 3: a quote is opened and not closed"),
        ("x,z,t,\"name\n1,2,3,a\n", "line 1: a quote is opened and not closed"),
        ("x (ft),z,t\n1,2,3", "line 1: the header gives x in \"ft\""),
        ("x,z,t_ms\n1,2,3", "gives t in \"ms\""),
        ("x;z;t\n1,5;2;3\n1.234;2;3", "line 3 (row 2): x is \"1.234\", but this file has decimal commas"),
        ("x\tz\tt\n1,234\t2\t3", "x is \"1,234\""),
        ("1,2,3\nx,z,t\n4,5,6", "line 1: the header has no column x"),
    ] {
        shell.write("a.csv", text).fails_with_each("sample a.csv", &[error]);
    }
}

#[test]
fn check_lists_each_mistake_of_a_scene_and_none_that_follows_from_another() {
    let scene = r#"version = 1
[sea]
hs = -1
tp = 8
depth = -1
wnid = 3
current = [0, 0, 2]
[sky]
clouds = 0,5
gloom = 7
[camera]
follow = "raft"
[[body]]
name = "raft"
size = [2, 1
mass = 500
[[body]]
size = [1, 1, 1]
mass = -4
shape = "cube"
[[body]]
size = [1, 1, 1]
[[ship]]
file = "gone.toml"
[[land]]
model = "gone.obj"
[[land]]
model = "lost.obj"
[[mooring]]
body = "nobody"
cleat = [0, 0, 0]
bollard = [0, 0, 0]
length = 5
"#;
    let expected = [
        "line 2: depth (m) is -1",
        "line 2: hs (m) is -1",
        "line 6: unknown key `wnid`",
        "line 7: this array has too many items",
        "line 8: gloom is 7",
        "line 9: ",
        "line 16: ",
        "line 17: mass (kg) is -4",
        "line 20: unknown value `cube`",
        "line 21: missing field `mass`",
        "line 29: a mooring's `body` is \"nobody\"",
        "gone.toml: cannot read it",
        "gone.obj: cannot read it",
        "lost.obj: cannot read it",
    ];
    for text in [scene.to_owned(), format!("\u{feff}{}", scene.replace('\n', "\r\n"))] {
        Shell::new().write("bay.toml", text).fails_with_each("check bay.toml", &expected);
    }
}

#[test]
fn check_fails_on_each_thing_that_a_scene_misplaces_and_a_game_says_so_and_goes_on() {
    let scene = r#"version = 1
sea.wind = 0
land = [{ model = "hill.obj", position = [0, 300] }]
ship = [{ position = [0, 300] }]
body = [{ name = "raft", size = [2, 1, 2], mass = 500 }, { size = [2, 1, 2], mass = 500 }]
mooring = [{ body = "raft", cleat = [0, 0, 0], bollard = [86, 0, 0], length = 12 }]
"#;
    let shell = Shell::new();
    shell.write("bay.toml", scene).write("hill.obj", cuboid_obj(DVec3::splat(-30.0), DVec3::splat(30.0)));
    let faults = ["mooring 1 is 12 m long", "ship 1 is inside the land", "overlaps body"];
    shell.fails_with_each("check bay.toml", &faults);
    let played = shell.run("play --headless --seconds 0.1 --bots 0 --scene bay.toml");
    let warnings = String::from_utf8_lossy(&played.stderr);
    assert!(played.status.success() && faults.iter().all(|fault| warnings.contains(fault)), "{warnings}");

    // A ship that the game itself adds is moved off the land with no warning, since the scene did not place it.
    shell.write("bay.toml", "version = 1\nsea.wind = 0\nland = [{ model = 'hill.obj' }]");
    let played = shell.run("play --headless --seconds 0.1 --bots 0 --scene bay.toml");
    assert!(played.status.success() && played.stderr.is_empty(), "{played:?}");
}

#[test]
fn check_reads_scenes_ships_and_combat_files_and_names_a_fault() {
    let shell = Shell::new();
    shell.write_stored_ship().write("calm.toml", include_str!("../assets/scenes/calm.toml"));
    let report = shell.write("combat-v1.toml", COMBAT).succeeds("check .");
    for summary in ["sound combat data: 3 weapons", "a sound scene", "a sound ship of 49.2 t"] {
        assert!(report.contains(summary), "{report}");
    }

    // This file uses a tag that the one beside it declares.
    shell.write("more.toml", "version = 1\n[effect.a]\ncue = \"Cue.Roar\"").succeeds("check more.toml");
    shell.write("more.toml", "version = 1\n[effect.a]\ncue = \"Cue.Rore\"");
    for arguments in ["check more.toml", "check .", "play --headless --data ."] {
        shell.fails(arguments, "more.toml: line 3: unknown tag");
    }
    shell.write("sea.toml", "version = 1\n[sea]\nwnid = 3").fails("check sea.toml", "line 3: unknown key `wnid`");
    shell.fails("check nothing.toml", "check the path");
}

#[test]
fn a_report_gives_the_kind_of_each_error_and_the_contents_of_each_valid_file() {
    let shell = Shell::new();
    shell.write("bad.toml", "version = 1\n[sky]\ngloom = 7\ncloud = 1\n[[ship]]\nfile = 'gone.toml'");
    shell.write("good.toml", "version = 1\nsea.wind = 0").write("newer.toml", "version = 2\n[sea]");
    let report = check_path(shell.path(""), |_, _| {});

    let kinds: Vec<ErrorKind> = report.errors.iter().map(deepswell::Error::kind).collect();
    assert_eq!(kinds, [ErrorKind::OutOfRange, ErrorKind::Malformed, ErrorKind::NotFound, ErrorKind::NewerVersion]);
    let [valid_file] = &report.valid_files[..] else { panic!("{:?}", report.valid_files) };
    assert_eq!(valid_file.path, shell.path("good.toml"));
    assert!(matches!(valid_file.contents, Contents::Scene(_)));
}

const BAD_COMBAT: &str = r#"version = 1
[clip.wave]
second = 1
[ability.greet]
cooldown = -1
tasks = [
  { do = "swep" },
  { do = "clip", clip = "wave" },
  { do = "clip", clip = "slosh" },
]
[effect.itch]
duration = "long"
period = 1
grants = ["State.Ded"]
[effect.rash]
period = 1
"#;
const COMBAT_ERRORS: [&str; 7] = [
    "moves.toml: line 3: unknown key `second`",
    "line 5: cooldown is -1",
    "line 7: unknown task `swep`",
    "line 9: unknown clip `slosh`",
    "line 12: ",
    "line 14: unknown tag `State.Ded`",
    "line 16: ",
];

#[test]
fn check_lists_each_mistake_of_a_combat_file_of_a_ship_file_and_of_every_file_in_a_folder() {
    let mut ship = SHIP.to_owned();
    for (good, bad) in [("diameter", "diametre"), ("span = 0.9", "span = -1.0"), ("limit = 40.0", "limit = 400.0")] {
        ship = ship.replacen(good, bad, 1);
    }
    let ship_errors = ["boat.toml: line 21: unknown key `diametre`", "line 24: a fin's span", "heel limit"];
    let shell = Shell::new();
    shell.write_stored_ship();
    shell.write("boat.toml", &ship).fails_with_each("check boat.toml", &ship_errors);
    shell.write("moves.toml", BAD_COMBAT).fails_with_each("check moves.toml", &COMBAT_ERRORS);

    std::fs::remove_file(shell.path("ship-v1.toml")).unwrap();

    // A wrong edge leaves its node unreachable, which must not be reported as a second error.
    let axe = include_str!("../assets/combat/axe.toml").replacen("to = \"", "to = \"x", 1);
    shell.write("pike.toml", axe).write("scene.toml", "version = 1\n[[ship]\nfile = 'boat.toml'\n[sky]\ncloud = 1");
    shell.write("wreck.obj", "");
    let others = ["scene.toml: line 2", "scene.toml: line 5: unknown key `cloud`", "wreck.obj: it is empty"];
    let all = [&COMBAT_ERRORS[..], &["pike.toml: line "], &ship_errors, &others].concat();
    shell.fails_with_each("check .", &all);
}

#[test]
fn check_floats_a_model_unless_a_scene_beside_it_has_it_as_land() {
    let shell = Shell::new();
    shell.write("barge.OBJ", include_str!("reference/barge.obj"));
    shell.write("beach.obj", "v 0 1 0\nv 0 1 9\nv 9 1 0\nf 1 2 3");
    shell.write("bay.toml", "version = 1\n[[land]]\nmodel = 'beach.obj'");
    let report = shell.succeeds("check .");
    assert!(report.contains("barge.OBJ: a sound model, whose hull is 20.0 m long and 8.0 m wide"), "{report}");
    assert_eq!(report.lines().count(), 2, "{report}");
    shell.write("torn.stl", "solid torn").fails_with_each("check torn.stl", &["torn.stl: it "]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_called_full_and_only_a_missing_folder_is_called_missing() {
    let shell = Shell::new();
    shell.write_stored_ship();
    for name in ["full.svg", "full.hull"] {
        std::os::unix::fs::symlink("/dev/full", shell.path(name)).unwrap();
    }
    shell.fails_with_each("sea --plot full.svg", &["the disk is full"]);
    shell.fails_with_each("hull ship-v1.toml --save full.hull", &["the disk is full"]);
    shell.fails_with_each("sea --plot missing/a.svg", &["check that its folder exists"]);
    shell.fails_with_each("play --headless --bots 0 --save-replay ship-v1.toml", &["give another name"]);

    let scene = Scene::demo();
    let game = deepswell::game::Game::new(&scene, &scene.site().unwrap(), &Default::default()).unwrap();
    let replay = deepswell::net::Recorder::new(&game, std::fs::File::create("/dev/full").unwrap()).map(drop);
    for error in [scene.save("/dev/full"), replay].map(|outcome| outcome.unwrap_err().to_string()) {
        assert!(error.contains("the disk is full") && !error.contains("folder"), "{error}");
    }
}
