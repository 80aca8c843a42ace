//! A model's up and bow axes are found from its shape, and the commands report them with its size.

mod boats;

use std::path::Path;
use std::process::Command;

use deepswell::glam::{DMat3, DVec3};
use deepswell::import::{Axis, FoundAxes, Model, ShipFile};
use serde_json::Value;

use crate::common::{assert_close, cuboid};
use Axis::{MinusX, MinusY, MinusZ, PlusX, PlusY, PlusZ};
use boats::Triangles;

const DIRECTIONS: [Axis; 6] = [PlusX, MinusX, PlusY, MinusY, PlusZ, MinusZ];

fn unit_vector(axis: Axis) -> DVec3 {
    match axis {
        PlusX => DVec3::X,
        MinusX => DVec3::NEG_X,
        PlusY => DVec3::Y,
        MinusY => DVec3::NEG_Y,
        PlusZ => DVec3::Z,
        MinusZ => DVec3::NEG_Z,
    }
}

/// One of the 24 ways that a boat can lie along a file's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Orientation {
    up: Axis,
    bow: Axis,
}

impl Orientation {
    fn all() -> impl Iterator<Item = Self> + Clone {
        let pairs = DIRECTIONS.into_iter().flat_map(|up| DIRECTIONS.map(|bow| (up, bow)));
        pairs.filter(|&(up, bow)| unit_vector(up).dot(unit_vector(bow)) == 0.0).map(|(up, bow)| Self { up, bow })
    }

    fn of(found: &FoundAxes) -> Self {
        Self { up: found.up, bow: found.bow }
    }

    fn file_from_hull(self) -> DMat3 {
        let [bow, up] = [self.bow, self.up].map(unit_vector);
        DMat3::from_cols(bow, up, bow.cross(up))
    }

    /// Turns a boat whose bow is +X and whose up is +Y to lie this way.
    fn model(self, boat: &Triangles) -> Model {
        let file_from_hull = self.file_from_hull();
        Model::from_triangles(boat.iter().map(|triangle| triangle.map(|corner| file_from_hull * corner))).unwrap()
    }

    /// Asserts that each axis is right, or else the right one is among those to try.
    #[track_caller]
    fn assert_not_ruled_out(self, found: &FoundAxes, name: &str) {
        assert!(found.up == self.up || found.other_ups.contains(&self.up), "{name} as {self:?}: {found:?}");
        assert!(found.bow == self.bow || found.other_bows.contains(&self.bow), "{name} as {self:?}: {found:?}");
    }
}

fn launch() -> Triangles {
    let (_, launch) = boats::ordinary(0).swap_remove(0);
    launch
}

#[test]
fn a_launch_s_axes_are_found_in_all_24_orientations() {
    let launch = launch();
    for orientation in Orientation::all() {
        let found = orientation.model(&launch).find_axes(None, None, 1.0);
        assert!(Orientation::of(&found) == orientation && found.is_certain(), "{orientation:?}: {found:?}");
        assert_close(found.size_m.x, 8.0, 1e-9, "its length");
    }
}

#[test]
fn ordinary_boats_of_every_kind_are_found_and_few_are_in_doubt() {
    let boats: Vec<_> = (0..2).flat_map(boats::ordinary).collect();
    let mut in_doubt: Vec<&str> = Vec::new();
    for ((name, boat), orientation) in boats.iter().zip(Orientation::all().cycle().step_by(5)) {
        let found = orientation.model(boat).find_axes(None, None, 1.0);
        orientation.assert_not_ruled_out(&found, name);
        if !found.is_certain() {
            in_doubt.push(name);
        }
    }
    assert!(10 * in_doubt.len() <= boats.len(), "{in_doubt:?}");
}

#[test]
fn a_boat_whose_ends_mislead_is_in_doubt_and_keeps_the_default_bow() {
    for (name, boat) in boats::misleading(0) {
        for orientation in [Orientation { up: PlusY, bow: MinusX }, Orientation { up: MinusZ, bow: PlusX }] {
            let found = orientation.model(&boat).find_axes(None, None, 1.0);
            orientation.assert_not_ruled_out(&found, name);
            assert_eq!((found.bow, &found.other_bows[..]), (PlusX, &[MinusX][..]), "{name}");
        }
    }
}

#[test]
fn what_is_no_boat_keeps_the_defaults() {
    let block = |size: [f64; 3]| cuboid(DVec3::ZERO, size.into());
    let pillar = cuboid(DVec3::new(0.7, 1.0, 0.7), DVec3::new(1.3, 3.0, 1.3));
    for (name, triangles) in [
        ("crate", block([1.0, 1.0, 1.0])),
        ("barge", block([20.0, 4.0, 8.0])),
        ("deep barge", block([20.0, 8.0, 4.0])),
        ("spar", block([1.0, 9.0, 1.0])),
        ("buoy", [block([2.0, 1.0, 2.0]), pillar].concat()),
        ("sheet", vec![[DVec3::ZERO, DVec3::X, DVec3::Z]]),
        ("point", vec![[DVec3::ONE; 3]]),
    ] {
        let found = Model::from_triangles(triangles).unwrap().find_axes(None, None, 1.0);
        assert!((found.up, found.bow) == (PlusY, PlusX) && !found.is_certain(), "{name}: {found:?}");
    }
}

#[test]
fn a_given_axis_is_kept_and_a_negative_scale_turns_the_found_ones() {
    let model = Orientation { up: PlusZ, bow: MinusY }.model(&launch());
    for (up, bow, scale, expected) in [
        (Some(MinusZ), None, 1.0, (MinusZ, MinusY)),
        (None, Some(PlusY), 1.0, (PlusZ, PlusY)),
        (Some(PlusX), Some(PlusZ), 1.0, (PlusX, PlusZ)),
        (None, None, -0.5, (MinusZ, PlusY)),
    ] {
        let found = model.find_axes(up, bow, scale);
        assert!((found.up, found.bow) == expected && found.is_certain(), "{found:?}");
    }
}

#[test]
#[ignore = "needs sample models that are not ours to ship"]
fn sample_models_have_their_axes_found_in_all_24_orientations() {
    for (name, up, bow, is_certain) in [
        ("dtmb5415.stl", PlusZ, PlusX, true),
        ("test_ship.stl", MinusZ, PlusX, true),
        ("wam-v-base_collision_406.stl", PlusZ, PlusX, true),
        ("ship_dark.gltf", PlusY, MinusZ, true),
        ("MergedFull.obj", PlusY, MinusZ, true),
        ("hull_hydro.obj", PlusZ, PlusX, false),
    ] {
        let model = Model::load(crate::common::samples().join("hulls").join(name)).unwrap();
        let hull_from_file = Orientation { up, bow }.file_from_hull().transpose();
        let boat = model.triangles().map(|triangle| triangle.map(|corner| hull_from_file * corner)).collect();
        for orientation in Orientation::all() {
            let found = orientation.model(&boat).find_axes(None, None, 1.0);
            assert_eq!(found.is_certain(), is_certain, "{name} as {orientation:?}");
            assert!(!is_certain || Orientation::of(&found) == orientation, "{name} as {orientation:?}: {found:?}");
        }
    }
}

fn write_obj(path: &Path, model: &Model, scale: f64) {
    let vertex = |corner: DVec3| format!("v {} {} {}\n", scale * corner.x, scale * corner.y, scale * corner.z);
    let faces = model.triangles().map(|triangle| triangle.map(vertex).concat() + "f -3 -2 -1\n");
    std::fs::write(path, faces.collect::<String>()).unwrap();
}

struct Output {
    stdout: String,
    stderr: String,
}

/// Runs the command with few panels, and asserts that it succeeds.
fn run(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_deepswell"));
    let output = command.args(arguments.split(' ')).args(["--panels", "100"]).current_dir(folder).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{arguments}: {stderr}");
    Output { stdout, stderr }
}

/// What `deepswell hull --json` prints.
struct Report {
    json: Value,
    messages: String,
}

fn report(folder: &Path, arguments: &str) -> Report {
    let Output { stdout, stderr } = run(folder, &format!("hull --json {arguments}"));
    Report { json: serde_json::from_str(&stdout).unwrap(), messages: stderr }
}

#[test]
fn the_commands_find_print_and_save_the_axes() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_obj(&folder.join("boat.obj"), &Orientation { up: PlusZ, bow: MinusY }.model(&launch()), 1.0);

    let Report { json: found, messages } = report(folder, "boat.obj");
    assert_eq!(found, report(folder, "boat.obj --up +z --bow -y").json);
    assert!(found["axes_certain"] == true && found["up"] == "+z" && found["bow"] == "-y" && messages.is_empty());

    let table = run(folder, "hull boat.obj --save boat.toml").stdout;
    assert!(table.contains("up +z, bow -y\n") && table.contains("8.00 m long"), "{table}");
    let ship = ShipFile::load(folder.join("boat.toml")).unwrap();
    let transom_m = ship.hull_from_model.transform_point3(DVec3::ZERO);
    assert!(transom_m.x < -3.0 && (ship.settings.propellers[0].position_m.x - transom_m.x).abs() < 1.0);

    for command in ["float boat.obj --seconds 0.1", "rao boat.obj --heading 180 --wavelengths 40"] {
        let Output { stdout, stderr: messages } = run(folder, command);
        assert_eq!(stdout, run(folder, &format!("{command} --up +z --bow -y")).stdout);
        assert!(messages.contains("up is +z and the bow is -y"), "{messages}");
    }
}

#[test]
fn an_axis_in_doubt_gets_the_flags_to_try_and_a_ship_file_keeps_its_defaults() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let (_, kayak) = boats::misleading(0).swap_remove(0);
    write_obj(&folder.join("kayak.obj"), &Orientation { up: PlusZ, bow: MinusX }.model(&kayak), 1.0);
    let Report { json: found, messages } = report(folder, "kayak.obj");
    assert!(found["axes_certain"] == false && found["up"] == "+z" && found["bow"] == "+x", "{found}");
    assert!(messages.contains("try --bow -x") && !messages.contains("--up"), "{messages}");
    assert_eq!(report(folder, "kayak.obj --bow -x").json["axes_certain"], true);

    let ship = ShipFile::parse("version = 1\n[hull]\nmesh = 'kayak.obj'\npanels = 100", folder).unwrap();
    assert_eq!(ship.hull_from_model.matrix3, DMat3::IDENTITY);
}

#[test]
fn an_unlikely_size_is_questioned_and_length_sets_the_scale() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let model = Orientation { up: PlusY, bow: PlusZ }.model(&launch());
    for (name, scale) in [("large.obj", 13.0), ("small.obj", 0.03)] {
        write_obj(&folder.join(name), &model, scale);
        let Report { json: unscaled, messages } = report(folder, name);
        assert!(messages.contains("--length") && messages.contains("--scale"), "{messages}");
        assert_eq!(report(folder, &format!("{name} --scale 1")).messages, "");

        let Report { json: scaled, messages } = report(folder, &format!("{name} --length 4"));
        let figure = |report: &Value, name: &str| report[name].as_f64().unwrap();
        assert_close(figure(&scaled, "length"), 4.0, 1e-9, "length");
        assert_close(figure(&scaled, "volume"), figure(&unscaled, "volume") * (0.5 / scale).powi(3), 0.01, "volume");
        assert_eq!(messages, "");
    }
}
