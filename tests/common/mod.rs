//! What the tests share.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "each feature's tests use their own part"))]

#[cfg(feature = "combat")]
pub mod ring;
#[cfg(feature = "scene")]
pub mod ships;
#[cfg(all(feature = "render", feature = "backends"))]
pub mod studio;
#[cfg(feature = "world")]
pub mod voyage;

use std::collections::HashMap;

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Sea, SeaSettings, Waves};

pub const RATES_HZ: [f64; 3] = [30.0, 60.0, 144.0];
pub const YEAR_S: f64 = 365.25 * 86_400.0;

/// The seas, as Hs (m) and Tp (s), in which every evaluator must agree to a centimetre.
pub const PROMISED_SEAS: [(f64, f64); 3] = [(2.0, 6.0), (6.0, 10.0), (12.0, 14.0)];

/// Here and now, then 5,000 km out and a year on.
pub const PLACES_AND_TIMES: [(DVec2, f64); 2] = [(DVec2::ZERO, 17.3), (DVec2::new(3e6, -4e6), YEAR_S + 0.123)];

pub fn sea(settings: &SeaSettings) -> Sea {
    Sea::new(settings).expect("valid settings")
}

pub fn sea_of(waves: Waves) -> Sea {
    sea(&SeaSettings::new(waves))
}

/// Seeded positions in a square of side `span_m` about `centre_m`.
pub fn scatter(count: usize, centre_m: DVec2, span_m: f64) -> Vec<DVec2> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count).map(|_| centre_m + (DVec2::new(random.f64(), random.f64()) - 0.5) * span_m).collect()
}

pub fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    (sum / count).sqrt()
}

/// Asserts the promise: within 1 cm RMS, and 99% of points within 3 cm.
#[track_caller]
pub fn assert_one_sea(heights_m: &[f64], reference_m: &[f64], case: &str) {
    assert_eq!(heights_m.len(), reference_m.len());
    let mut errors_m: Vec<f64> = heights_m.iter().zip(reference_m).map(|(a, b)| (a - b).abs()).collect();
    errors_m.sort_by(f64::total_cmp);
    let (rms_m, p99_m) = (rms(errors_m.iter().copied()), errors_m[errors_m.len() * 99 / 100]);
    println!("{case}: {:.2} cm RMS, 99% within {:.2} cm", 100.0 * rms_m, 100.0 * p99_m);
    assert!(rms_m < 0.01 && p99_m < 0.03, "{case}: {rms_m} m RMS, 99% within {p99_m} m");
}

#[track_caller]
pub fn assert_close(value: f64, expected: f64, share: f64, what: &str) {
    assert!((value - expected).abs() <= share * expected.abs(), "{what}: {value}, expected {expected} ± {share}");
}

/// The rows of a table in `tests/reference/`, by column name.
pub fn reference(name: &str) -> Vec<HashMap<String, String>> {
    let path = format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// A cell of such a table; `None` if it is empty.
pub fn cell(row: &HashMap<String, String>, column: &str) -> Option<f64> {
    row[column].parse().ok()
}

/// One device for the whole test binary. With no adapter the test fails.
#[cfg(feature = "backends")]
pub fn gpu() -> &'static deepswell::gpu::Gpu {
    static GPU: std::sync::LazyLock<deepswell::gpu::Gpu> =
        std::sync::LazyLock::new(|| deepswell::gpu::Gpu::open().unwrap());
    &GPU
}

/// A convex section of (z, y) points, anticlockwise with z to the right, drawn out along x. It is wound outward.
pub fn prism(section: &[DVec2], stern_m: f64, bow_m: f64) -> Vec<[DVec3; 3]> {
    let at = |x_m, index: usize| DVec3::new(x_m, section[index % section.len()].y, section[index % section.len()].x);
    let sides = (0..section.len()).flat_map(|i| {
        [[at(stern_m, i), at(bow_m, i), at(bow_m, i + 1)], [at(stern_m, i), at(bow_m, i + 1), at(stern_m, i + 1)]]
    });
    let ends =
        (2..section.len()).flat_map(|i| [[0, i - 1, i].map(|i| at(stern_m, i)), [0, i, i - 1].map(|i| at(bow_m, i))]);
    sides.chain(ends).collect()
}

pub fn cuboid(least_m: DVec3, greatest_m: DVec3) -> Vec<[DVec3; 3]> {
    let (a, b) = (least_m, greatest_m);
    prism(&[(a.z, a.y), (b.z, a.y), (b.z, b.y), (a.z, b.y)].map(DVec2::from), a.x, b.x)
}

/// `f64::max` would pass over a NaN.
pub fn greater(a: f64, b: f64) -> f64 {
    assert!(!a.is_nan() && !b.is_nan());
    a.max(b)
}

/// Other people's files, in the folder that `DEEPSWELL_SAMPLES` names.
pub fn samples() -> std::path::PathBuf {
    std::env::var_os("DEEPSWELL_SAMPLES").expect("DEEPSWELL_SAMPLES names the folder of samples").into()
}

pub fn water_at(sea: &Sea, time_s: f64) -> deepswell::Water {
    let mut water = deepswell::Water::new(sea);
    water.set_time(time_s).unwrap();
    water
}

pub fn reference_path(name: &str) -> String {
    format!("{}/tests/reference/{name}.obj", env!("CARGO_MANIFEST_DIR"))
}

/// The hull of a row of `hulls.csv`, loaded as it says.
#[cfg(feature = "import")]
pub fn prepared_reference(row: &HashMap<String, String>) -> deepswell::import::Prepared {
    use deepswell::import::{HullSettings, Loading, Model};
    let (number, mut settings) =
        (|column: &str| cell(row, column).unwrap(), HullSettings::new(Loading::Waterline(0.0)));
    settings.centre_of_mass_m = Some(["com_x_m", "com_y_m", "com_z_m"].map(number).into());
    settings.gyration_m = Some(["gyration_roll_m", "gyration_pitch_m", "gyration_yaw_m"].map(number));
    Model::load(reference_path(&row["hull"])).unwrap().prepare(&settings).unwrap()
}
