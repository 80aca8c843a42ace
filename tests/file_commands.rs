//! What the commands make of files as people write them: `check`, `sample`, and every writer on a full disk.

use std::path::Path;
use std::process::{Command, Output};

use deepswell::Scene;
use deepswell::combat::Loader;
use deepswell::glam::DVec3;
use deepswell::import::ShipFile;
use tempfile::TempDir;

use crate::common::ring::assert_refused;
use crate::servers::obj_of_box;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");
const SHIP: &str = include_str!("files/ship-v1.toml");

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn with_stored_hull() -> Self {
        let folder = Self::new();
        folder.write("ship-v1.hull", include_bytes!("files/ship-v1.hull"));
        folder
    }

    fn run(&self, arguments: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_deepswell")).args(arguments.split(' ')).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn output_of(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Asserts that it fails with these errors and no others, in this order.
    #[track_caller]
    fn assert_errors(&self, arguments: &str, expected: &[&str]) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        let errors = Vec::from_iter(message.lines().filter(|line| line.starts_with("error: ")));
        let is_each_there = errors.iter().zip(expected).all(|(error, words)| error.contains(words));
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
        assert!(errors.len() == expected.len() && is_each_there, "{message}");
    }
}

#[test]
fn any_array_of_a_fixed_length_is_refused_with_its_line_if_it_has_another_item() {
    type Reader = fn(&str) -> deepswell::Result<()>;
    let readers: [(&str, Reader); 2] = [
        (include_str!("files/scene-v1.toml"), |text| Scene::parse(text).map(drop)),
        (SHIP, |text| ShipFile::parse(text, FILES).map(drop)),
    ];
    let mut tried = 0;
    for (text, read) in readers {
        let lines = Vec::from_iter(text.lines());
        for (index, line) in lines.iter().enumerate() {
            let Some(open) = line.strip_suffix(']').filter(|open| open.ends_with(char::is_numeric)) else { continue };
            let (mut spoilt, longer) = (lines.clone(), format!("{open}, 7]"));
            spoilt[index] = &longer;
            let error = read(&spoilt.join("\n")).expect_err(line).to_string();
            assert!(error.starts_with(&format!("line {}: this array has too many items", index + 1)), "{error}");
            tried += 1;
        }
    }
    assert!(tried > 30, "{tried}");

    let inline = Scene::parse("version = 1\n\nbody = [{ size = [2,5, 1, 1], mass = 9 }]").unwrap_err().to_string();
    assert!(inline.contains("line 3: this array has too many items: 4 where it takes 3"), "{inline}");
    assert_refused("[weapon]\nname = \"club\"\n[node.a]\nposition = [1, 2, 3] #!", &["too many items"]);
    assert!(Loader::default().parse([(Path::new("a.toml"), include_str!("files/combat-v1.toml"))]).is_ok());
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
    for written in [r"'boats\new.toml'", r#""boats\\new.toml""#, r#""bo\u0061ts/new.toml""#] {
        let scene = Scene::parse(&format!("version = 1\n[[ship]]\nname = \"a\\nb.obj\"\nfile = {written}")).unwrap();
        assert_eq!(scene.in_folder("").ships[0].file.as_deref(), Some(Path::new("boats/new.toml")));
    }
}

#[test]
fn points_from_a_spreadsheet_read_like_clean_ones() {
    let folder = Folder::new();
    let clean = folder.write("a.csv", "x,z,t\n1.5,-2,3.125\n4,5,6\n").output_of("sample a.csv");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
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
        assert_eq!(folder.write("a.csv", &form).output_of("sample a.csv"), clean, "{}", form.escape_ascii());
    }
}

#[test]
fn points_that_could_be_misread_are_refused_with_their_line() {
    let folder = Folder::new();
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
        folder.write("a.csv", text).assert_errors("sample a.csv", &[error]);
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
        Folder::new().write("bay.toml", text).assert_errors("check bay.toml", &expected);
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
    let folder = Folder::new();
    folder.write("bay.toml", scene).write("hill.obj", obj_of_box(DVec3::splat(-30.0), DVec3::splat(30.0)));
    let faults = ["mooring 1 is 12 m long", "ship 1 is inside the land", "overlaps body"];
    folder.assert_errors("check bay.toml", &faults);
    let played = folder.run("play --headless --seconds 0.1 --bots 0 --scene bay.toml");
    let warnings = String::from_utf8_lossy(&played.stderr);
    assert!(played.status.success() && faults.iter().all(|fault| warnings.contains(fault)), "{warnings}");

    // The ships that a game adds are none of the scene's doing.
    folder.write("bay.toml", "version = 1\nsea.wind = 0\nland = [{ model = 'hill.obj' }]");
    let played = folder.run("play --headless --seconds 0.1 --bots 0 --scene bay.toml");
    assert!(played.status.success() && played.stderr.is_empty(), "{played:?}");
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
    let folder = Folder::with_stored_hull();
    folder.write("boat.toml", &ship).assert_errors("check boat.toml", &ship_errors);
    folder.write("moves.toml", BAD_COMBAT).assert_errors("check moves.toml", &COMBAT_ERRORS);

    // An edge that is wrong leaves its node unreachable, which is no second mistake.
    let axe = include_str!("../assets/combat/axe.toml").replacen("to = \"", "to = \"x", 1);
    folder.write("pike.toml", axe).write("scene.toml", "version = 1\n[[ship]\nfile = 'boat.toml'\n[sky]\ncloud = 1");
    folder.write("wreck.obj", "");
    let others = ["scene.toml: line 2", "scene.toml: line 5: unknown key `cloud`", "wreck.obj: it is empty"];
    let all = [&COMBAT_ERRORS[..], &["pike.toml: line "], &ship_errors, &others].concat();
    folder.assert_errors("check .", &all);
}

#[test]
fn check_floats_a_model_unless_a_scene_beside_it_has_it_as_land() {
    let folder = Folder::new();
    folder.write("barge.OBJ", include_str!("reference/barge.obj"));
    folder.write("beach.obj", "v 0 1 0\nv 0 1 9\nv 9 1 0\nf 1 2 3");
    folder.write("bay.toml", "version = 1\n[[land]]\nmodel = 'beach.obj'");
    let report = folder.output_of("check .");
    assert!(report.contains("barge.OBJ: a sound model, whose hull is 20.0 m long and 8.0 m wide"), "{report}");
    assert_eq!(report.lines().count(), 2, "{report}");
    folder.write("torn.stl", "solid torn").assert_errors("check torn.stl", &["torn.stl: it "]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_called_full_and_only_a_missing_folder_is_called_missing() {
    let folder = Folder::with_stored_hull();
    folder.write("ship.toml", SHIP);
    for name in ["full.svg", "full.hull"] {
        std::os::unix::fs::symlink("/dev/full", folder.0.path().join(name)).unwrap();
    }
    folder.assert_errors("sea --plot full.svg", &["the disk is full"]);
    folder.assert_errors("hull ship.toml --save full.hull", &["the disk is full"]);
    folder.assert_errors("sea --plot missing/a.svg", &["check that its folder exists"]);
    folder.assert_errors("play --headless --bots 0 --save-replay ship.toml", &["give another name"]);

    let scene = Scene::demo();
    let game = deepswell::game::Game::new(&scene, &scene.site().unwrap(), &Default::default()).unwrap();
    let replay = deepswell::net::Recorder::new(&game, std::fs::File::create("/dev/full").unwrap()).map(drop);
    for error in [scene.save("/dev/full"), replay].map(|outcome| outcome.unwrap_err().to_string()) {
        assert!(error.contains("the disk is full") && !error.contains("folder"), "{error}");
    }
}
