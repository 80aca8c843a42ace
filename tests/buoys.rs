//! A buoy's record becomes a sea of its height and its bearings.

use std::io::Write;
use std::path::{Path, PathBuf};

use deepswell::glam::DVec2;
use deepswell::import::BuoyRecord;
use deepswell::{Measured, SeaSettings};

use crate::common::{assert_close, sea};

const YEARLY: &str = "#YY  MM DD hh mm  .0500 .1000 .1200 .2000\n\
    2019 02 06 00 40   0.00  4.00  2.00   .50\n\
    2019 02 06 01 40 999.00 999.00 999.00 999.00\n";
/// Each band reaches halfway to its neighbours.
const YEARLY_M0: f64 = 4.0 * 0.035 + 2.0 * 0.05 + 0.5 * 0.08;

fn sea_of(spectrum: Measured) -> deepswell::Sea {
    sea(&SeaSettings::default().with_measured(spectrum))
}

/// The first Fourier term of the bearings that the modes come from, weighted by their energy.
fn mean_from(spectrum: Measured) -> DVec2 {
    let sea = sea_of(spectrum);
    let weighted = sea.modes().map(|it| -it.wavevector_rad_m.normalize() * it.amplitude_m.powi(2)).sum::<DVec2>();
    weighted / sea.modes().map(|it| it.amplitude_m.powi(2)).sum::<f64>()
}

fn written(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    std::fs::write(folder.join(name), contents).unwrap();
    folder.join(name)
}

#[test]
fn the_height_is_the_band_sum_and_a_tail_is_added_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let mut spectrum = BuoyRecord::load(written(folder.path(), "a.txt", YEARLY), 1).unwrap().spectrum;
    assert_close(sea_of(spectrum.clone()).statistics().hs_m, 4.0 * YEARLY_M0.sqrt(), 0.002, "Hs");
    spectrum.has_tail = true;
    assert!((1.01..1.1).contains(&(sea_of(spectrum).statistics().hs_m / (4.0 * YEARLY_M0.sqrt()))));
}

#[test]
fn waves_come_from_the_bearing_in_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, value) in [("12345d2019.txt", "230"), ("12345J2019.TXT", "80")] {
        written(
            folder.path(),
            name,
            format!("{}\n2019 02 06 00 40 {}", YEARLY.lines().next().unwrap(), [value; 4].join(" ")),
        );
    }
    let found = mean_from(BuoyRecord::load(written(folder.path(), "12345w2019.txt", YEARLY), 1).unwrap().spectrum);
    assert!(found.abs_diff_eq(0.8 * DVec2::from_angle(230_f64.to_radians()), 0.01), "{found}");
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, bytes: Vec<u8>| BuoyRecord::load(written(folder.path(), name, bytes), 1).unwrap();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(YEARLY.as_bytes()).unwrap();
    let clean = load("a.txt.gz", packed.finish().unwrap());
    let windows = format!("\u{feff}{}", YEARLY.replace('\n', "\r\n\r\n"));
    for text in [windows, YEARLY.replace('\n', "\r"), YEARLY.replace(' ', "\t"), YEARLY.to_lowercase()] {
        assert_eq!(load("bouée 1.txt", text.into()), clean);
    }
}

#[test]
fn each_fault_is_named_and_no_damage_panics() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (YEARLY.to_owned(), 2, "is missing"),
        (YEARLY.to_owned(), 3, "from 1 to 2"),
        (YEARLY.to_owned(), 0, "from 1 to 2"),
        (YEARLY.replace("4.00", "four"), 1, "line 2"),
        (YEARLY.replace("4.00", "-4.0"), 1, "density"),
        (YEARLY.replace("  4.00", ""), 1, "3 values for 4 bands"),
        ("#YY MM DD hh mm WVHT SwH\n2020 06 08 03 40 1.1 0.3".to_owned(), 1, "summary"),
        (String::new(), 1, "header"),
        (" ".repeat(64_000_001), 1, "64 MB"),
    ];
    for (text, record, cause) in cases {
        let message = BuoyRecord::load(written(folder.path(), "a.txt", text), record).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let mut bytes = YEARLY.as_bytes().to_vec();
        bytes[random.usize(..YEARLY.len())] = random.choice(*b"-0e9.(#\n\xff ").unwrap();
        let record = BuoyRecord::load(written(folder.path(), "a.txt", bytes), 1);
        assert!(record.into_iter().all(|it| sea_of(it.spectrum).statistics().hs_m.is_finite()));
    }
}

#[test]
fn a_file_of_directions_is_never_read_as_densities_whatever_it_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let load = |values: &str| {
        let text = format!("#YY MM DD hh mm .0325 .1000 .2000 .4050\n2019 02 06 00 40 {values}");
        BuoyRecord::load(written(folder.path(), "12345w2019.txt", text), 1)
    };
    for values in ["136 29 4 1", "59 88 999 46", "136.0 29.0 44.0 37.0", "0.59 0.88 0.83 0.46"] {
        assert!(load(values).unwrap_err().to_string().contains("holds directions"), "{values}");
    }
    // A hurricane with a long swell, ripples, a calm, and densities that have been through a spreadsheet.
    for values in ["30.00 250.00 3.00 0.22", "0.00 0.00 0.05 0.15", "0 0 0 0", "0 4 1 0.02"] {
        assert!(load(values).is_ok(), "{values}");
    }
}

fn sample(name: &str) -> PathBuf {
    crate::common::samples().join("buoys").join(name)
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_records_have_their_published_heights() {
    let rows = csv::Reader::from_path(sample("expected.csv")).unwrap().into_records();
    for row in rows.map(Result::unwrap) {
        let last = std::fs::read_to_string(sample(&row[0])).unwrap().lines().count() - 1;
        let record = BuoyRecord::load(sample(&row[0]), if &row[1] == "first" { 1 } else { last }).unwrap();
        let [year, month, day, hour, minute] = record.time;
        assert_eq!(format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}Z"), row[2]);
        let hs_m = sea_of(record.spectrum).statistics().hs_m;
        println!("{} {}: {hs_m:.4} m for {} m", &row[0], &row[1], &row[4]);
        assert_close(hs_m, row[4].parse().unwrap(), 0.01, &row[0]);
    }
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_records_come_from_their_recorded_bearings() {
    for (names, skipped, stride, unit) in [
        (["41010w2019.txt", "41010d2019.txt", "41010j2019.txt"], [5; 3], 1, 0.01),
        (["41010.data_spec", "41010.swdir", "41010.swr1"], [6, 5, 5], 2, 1.0),
    ] {
        for record in [1, 12, 24] {
            let [densities, bearings, ratios]: [Vec<f64>; 3] = std::array::from_fn(|file| {
                let text = std::fs::read_to_string(sample(names[file])).unwrap();
                let words = text.lines().nth(record).unwrap().split_whitespace();
                words.skip(skipped[file]).step_by(stride).map(|it| it.parse().unwrap()).collect()
            });
            let spectrum = BuoyRecord::load(sample(names[0]), record).unwrap().spectrum;
            let term = |band: usize| {
                let width_hz = spectrum.bands[band + 1].frequency_hz - spectrum.bands[band - 1].frequency_hz;
                DVec2::from_angle(bearings[band].to_radians()) * ratios[band] * unit * densities[band] * width_hz
            };
            let expected: DVec2 = (1..densities.len() - 1).filter(|&band| bearings[band] != 999.0).map(term).sum();
            let error_deg = mean_from(spectrum).angle_to(expected).to_degrees();
            println!("{} {record}: {error_deg:.2}°", names[0]);
            assert!(error_deg.abs() < 2.0);
        }
    }
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_files_that_hold_no_spectrum_say_so() {
    let missing: Vec<_> = (1..=24).filter(|&it| BuoyRecord::load(sample("46042w1996.txt"), it).is_err()).collect();
    assert_eq!(missing, [12, 13, 18, 19]);
    for (name, cause) in [("41010.spec", "summary"), ("41010.swdir", "directions"), ("41010j2019.txt", "directions")] {
        assert!(BuoyRecord::load(sample(name), 1).unwrap_err().to_string().contains(cause), "{name}");
    }
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_files_are_told_apart_by_their_numbers_alone() {
    let folder = tempfile::tempdir().unwrap();
    for letter in ["w", "d", "i", "j", "k"] {
        let text = std::fs::read_to_string(sample(&format!("41010{letter}2019.txt"))).unwrap();
        let renamed = written(folder.path(), "buoy.txt", &text);
        for record in 1..text.lines().count() {
            assert_eq!(BuoyRecord::load(&renamed, record).is_ok(), letter == "w", "{letter} {record}");
        }
    }
}

#[test]
fn packed_files_that_were_joined_are_read_to_the_end() {
    let (folder, mut packed) =
        (tempfile::tempdir().unwrap(), flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    packed.write_all(YEARLY.as_bytes()).unwrap();
    let path = written(folder.path(), "both.txt.gz", packed.finish().unwrap().repeat(2));
    assert_eq!(BuoyRecord::load(&path, 3).unwrap(), BuoyRecord::load(&path, 1).unwrap());
}
