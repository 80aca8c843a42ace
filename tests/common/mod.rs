//! What the tests share: seas, statistics, assertions, simple meshes, and the tables in `tests/reference/`.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "each feature's tests use their own part"))]

#[cfg(feature = "combat")]
pub mod ring;
#[cfg(feature = "cli")]
pub mod shell;
#[cfg(feature = "scene")]
pub mod ships;
#[cfg(all(feature = "render", feature = "backends"))]
pub mod studio;
#[cfg(feature = "scene")]
pub mod tank;
#[cfg(feature = "world")]
pub mod voyage;

use std::collections::HashMap;
use std::path::PathBuf;

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Sea, SeaSettings, Water, Waves};

/// The tick rates at which the physics must behave alike.
pub const RATES_HZ: [f64; 3] = [30.0, 60.0, 144.0];
pub const YEAR_S: f64 = 365.25 * 86_400.0;

/// The seas, as Hs (m) and Tp (s), in which every evaluator must agree to a centimetre.
pub const PROMISED_SEAS: [(f64, f64); 3] = [(2.0, 6.0), (6.0, 10.0), (12.0, 14.0)];

/// A position (m) and a time (s) near the origin, and another 5,000 km out and a year on, where `f32` would fail.
pub const PLACES_AND_TIMES: [(DVec2, f64); 2] = [(DVec2::ZERO, 17.3), (DVec2::new(3e6, -4e6), YEAR_S + 0.123)];

pub fn sea(settings: &SeaSettings) -> Sea {
    Sea::new(settings).expect("valid settings")
}

/// A sea with these waves, and the default for every other setting.
pub fn sea_of(waves: Waves) -> Sea {
    sea(&SeaSettings::new(waves))
}

pub fn water_at(sea: &Sea, time_s: f64) -> Water {
    let mut water = Water::new(sea);
    water.set_time(time_s).unwrap();
    water
}

/// Random positions in a square of side `span_m` about `centre_m`. They are the same on every run.
pub fn scatter(count: usize, centre_m: DVec2, span_m: f64) -> Vec<DVec2> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count).map(|_| centre_m + (DVec2::new(random.f64(), random.f64()) - 0.5) * span_m).collect()
}

/// The root mean square.
pub fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sum_of_squares = 0.0;
    let mut count = 0.0;
    for value in values {
        sum_of_squares += value * value;
        count += 1.0;
    }
    (sum_of_squares / count).sqrt()
}

/// The greater of two numbers. It fails on a NaN, which `f64::max` would hide.
pub fn greater(first: f64, second: f64) -> f64 {
    assert!(!first.is_nan() && !second.is_nan());
    first.max(second)
}

/// Asserts that two evaluators give one sea: their heights are within 1 cm RMS, and 99% of them within 3 cm.
#[track_caller]
pub fn assert_one_sea(heights_m: &[f64], reference_m: &[f64], case: &str) {
    assert_eq!(heights_m.len(), reference_m.len());
    let mut errors_m: Vec<f64> =
        heights_m.iter().zip(reference_m).map(|(found_m, expected_m)| (found_m - expected_m).abs()).collect();
    errors_m.sort_by(f64::total_cmp);
    let rms_m = rms(errors_m.iter().copied());
    let p99_m = errors_m[errors_m.len() * 99 / 100];
    println!("{case}: {:.2} cm RMS, 99% within {:.2} cm", 100.0 * rms_m, 100.0 * p99_m);
    assert!(rms_m < 0.01 && p99_m < 0.03, "{case}: {rms_m} m RMS, 99% within {p99_m} m");
}

/// Asserts that a value is within a relative tolerance of what is expected.
#[track_caller]
pub fn assert_close(value: f64, expected: f64, tolerance: f64, what: &str) {
    assert!(
        (value - expected).abs() <= tolerance * expected.abs(),
        "{what}: {value}, expected {expected} ± {tolerance}"
    );
}

/// One device for the whole test program. With no adapter the test fails.
#[cfg(feature = "backends")]
pub fn gpu() -> &'static deepswell::gpu::Gpu {
    static GPU: std::sync::LazyLock<deepswell::gpu::Gpu> =
        std::sync::LazyLock::new(|| deepswell::gpu::Gpu::open().unwrap());
    &GPU
}

/// Another device on the same adapter, with these limits and with wgpu's own error handler.
#[cfg(feature = "backends")]
pub fn gpu_with_limits(required_limits: deepswell::wgpu::Limits) -> deepswell::gpu::Gpu {
    let mut other = gpu().clone();
    let descriptor = deepswell::wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    (other.device, other.queue) = pollster::block_on(other.adapter.request_device(&descriptor)).unwrap();
    other
}

/// The triangles of a cross-section that is extruded along x, wound to face outward.
///
/// The section is convex, and its (z, y) points run anticlockwise when z is to the right.
pub fn prism(section: &[DVec2], stern_m: f64, bow_m: f64) -> Vec<[DVec3; 3]> {
    let corner = |x_m: f64, index: usize| {
        let point_m = section[index % section.len()];
        DVec3::new(x_m, point_m.y, point_m.x)
    };
    let stern = |index| corner(stern_m, index);
    let bow = |index| corner(bow_m, index);

    let mut triangles = Vec::new();
    for index in 0..section.len() {
        triangles.push([stern(index), bow(index), bow(index + 1)]);
        triangles.push([stern(index), bow(index + 1), stern(index + 1)]);
    }
    // Each end is a fan of triangles round the first corner.
    for index in 2..section.len() {
        triangles.push([stern(0), stern(index - 1), stern(index)]);
        triangles.push([bow(0), bow(index), bow(index - 1)]);
    }
    triangles
}

/// The triangles of an axis-aligned box between two corners, wound to face outward.
pub fn cuboid(min_m: DVec3, max_m: DVec3) -> Vec<[DVec3; 3]> {
    let section = [(min_m.z, min_m.y), (max_m.z, min_m.y), (max_m.z, max_m.y), (min_m.z, max_m.y)];
    prism(&section.map(DVec2::from), min_m.x, max_m.x)
}

/// The text of an OBJ file of a [`cuboid`].
pub fn cuboid_obj(min_m: DVec3, max_m: DVec3) -> String {
    let mut text = String::new();
    for triangle in cuboid(min_m, max_m) {
        for DVec3 { x, y, z } in triangle {
            text += &format!("v {x} {y} {z}\n");
        }
        text += "f -3 -2 -1\n";
    }
    text
}

/// The rows of a CSV table in `tests/reference/`, each as a map from a column's name to its cell.
pub fn reference(name: &str) -> Vec<HashMap<String, String>> {
    table(format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR")))
}

/// The rows of any CSV table, each as a map from a column's name to its cell.
pub fn table(path: impl AsRef<std::path::Path>) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The number in one cell of a [`reference`] table, or `None` if the cell is empty.
pub fn cell(row: &HashMap<String, String>, column: &str) -> Option<f64> {
    row[column].parse().ok()
}

/// The path of a reference hull's model.
pub fn reference_path(name: &str) -> String {
    format!("{}/tests/reference/{name}.obj", env!("CARGO_MANIFEST_DIR"))
}

/// The hull of a row of `hulls.csv`, with that row's centre of mass and radii of gyration.
#[cfg(feature = "import")]
pub fn prepared_reference(row: &HashMap<String, String>) -> deepswell::import::Prepared {
    use deepswell::import::{HullSettings, Loading, Model};

    let number = |column: &str| cell(row, column).unwrap();
    let mut settings = HullSettings::new(Loading::Waterline(0.0));
    settings.centre_of_mass_m = Some(["com_x_m", "com_y_m", "com_z_m"].map(number).into());
    settings.gyration_m = Some(["gyration_roll_m", "gyration_pitch_m", "gyration_yaw_m"].map(number));
    Model::load(reference_path(&row["hull"])).unwrap().prepare(&settings).unwrap()
}

/// The folder of other people's files, which `DEEPSWELL_SAMPLES` names.
pub fn samples() -> PathBuf {
    std::env::var_os("DEEPSWELL_SAMPLES").expect("DEEPSWELL_SAMPLES names the folder of samples").into()
}
