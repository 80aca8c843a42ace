//! An NDBC buoy record becomes a sea with the height and the directions that were measured.

use std::io::Write;
use std::path::{Path, PathBuf};

use deepswell::glam::DVec2;
use deepswell::import::{BuoyRecord, FileSource};
use deepswell::{ErrorKind, Measured, SeaSettings};

use crate::common::{assert_close, sea};

const YEARLY: &str = "#YY  MM DD hh mm  .0500 .1000 .1200 .2000\n\
    2019 02 06 00 40   0.00  4.00  2.00   .50\n\
    2019 02 06 01 40 999.00 999.00 999.00 999.00\n";
/// The variance (m²) of the first record, in which each band reaches halfway to its neighbours.
const YEARLY_M0: f64 = 4.0 * 0.035 + 2.0 * 0.05 + 0.5 * 0.08;

fn sea_of(spectrum: Measured) -> deepswell::Sea {
    sea(&SeaSettings::default().with_measured(spectrum))
}

/// The first Fourier term of the bearings that the modes come from, weighted by their energy.
fn mean_direction(spectrum: Measured) -> DVec2 {
    let sea = sea_of(spectrum);
    let weighted: DVec2 = sea.modes().map(|mode| -mode.wavevector_rad_m.normalize() * mode.amplitude_m.powi(2)).sum();
    weighted / sea.modes().map(|mode| mode.amplitude_m.powi(2)).sum::<f64>()
}

/// Reads one record from a file that is alone in memory.
fn load(name: &str, contents: impl Into<Vec<u8>>, record: usize) -> deepswell::Result<BuoyRecord> {
    BuoyRecord::load_from(&FileSource::memory().with_file(name, contents), name, record)
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn write_file(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    std::fs::write(folder.join(name), contents).unwrap();
    folder.join(name)
}

#[test]
fn the_height_is_the_band_sum_and_a_tail_is_added_only_when_asked() {
    let mut spectrum = load("a.txt", YEARLY, 1).unwrap().spectrum;
    assert_close(sea_of(spectrum.clone()).statistics().hs_m, 4.0 * YEARLY_M0.sqrt(), 0.002, "Hs");
    spectrum.has_tail = true;
    let growth = sea_of(spectrum).statistics().hs_m / (4.0 * YEARLY_M0.sqrt());
    assert!((1.01..1.1).contains(&growth));
}

#[test]
fn waves_come_from_the_bearing_in_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let header = YEARLY.lines().next().unwrap();
    write_file(folder.path(), "12345d2019.txt", format!("{header}\n2019 02 06 00 40 230 230 230 230"));
    write_file(folder.path(), "12345J2019.TXT", format!("{header}\n2019 02 06 00 40 80 80 80 80"));
    let record = BuoyRecord::load(write_file(folder.path(), "12345w2019.txt", YEARLY), 1).unwrap();

    let found = mean_direction(record.spectrum);
    assert!(found.abs_diff_eq(0.8 * DVec2::from_angle(230_f64.to_radians()), 0.01), "{found}");
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let folder = tempfile::tempdir().unwrap();
    let clean = BuoyRecord::load(write_file(folder.path(), "a.txt.gz", gzip(YEARLY)), 1).unwrap();
    let windows = format!("\u{feff}{}", YEARLY.replace('\n', "\r\n\r\n"));
    for text in [windows, YEARLY.replace('\n', "\r"), YEARLY.replace(' ', "\t"), YEARLY.to_lowercase()] {
        assert_eq!(BuoyRecord::load(write_file(folder.path(), "bouée 1.txt", text), 1).unwrap(), clean);
    }
}

#[test]
fn each_fault_has_its_cause_and_its_kind() {
    let summary = "#YY MM DD hh mm WVHT SwH\n2020 06 08 03 40 1.1 0.3";
    let cases = [
        (YEARLY.to_owned(), 2, "is missing", ErrorKind::Invalid),
        (YEARLY.to_owned(), 3, "from 1 to 2", ErrorKind::OutOfRange),
        (YEARLY.to_owned(), 0, "from 1 to 2", ErrorKind::OutOfRange),
        (YEARLY.replace("4.00", "four"), 1, "line 2", ErrorKind::Malformed),
        (YEARLY.replace("4.00", "-4.0"), 1, "density", ErrorKind::Malformed),
        (YEARLY.replace("  4.00", ""), 1, "3 values for 4 bands", ErrorKind::Malformed),
        (summary.to_owned(), 1, "summary", ErrorKind::Unsupported),
        (String::new(), 1, "header", ErrorKind::Malformed),
        (" ".repeat(64_000_001), 1, "64 MB", ErrorKind::TooLarge),
    ];
    for (text, record, cause, kind) in cases {
        let error = load("a.txt", text, record).unwrap_err();
        assert!(error.to_string().contains(cause) && error.kind() == kind, "{error:?}");
    }
    assert_eq!(load("a.txt.gz", &gzip(YEARLY)[..40], 1).unwrap_err().kind(), ErrorKind::Malformed);
}

#[test]
fn no_damage_to_a_record_panics() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut checked_spectra = Vec::new();
    for _ in 0..300 {
        let mut bytes = YEARLY.as_bytes().to_vec();
        bytes[random.usize(..YEARLY.len())] = random.choice(*b"-0e9.(#\n\xff ").unwrap();
        // Most damage leaves the first record as it was, and one sea from each spectrum is enough.
        if let Ok(BuoyRecord { spectrum, .. }) = load("a.txt", bytes, 1)
            && !checked_spectra.contains(&spectrum)
        {
            assert!(sea_of(spectrum.clone()).statistics().hs_m.is_finite());
            checked_spectra.push(spectrum);
        }
    }
}

#[test]
fn a_file_of_directions_is_never_read_as_densities_whatever_it_is_called() {
    let load = |values: &str| {
        let text = format!("#YY MM DD hh mm .0325 .1000 .2000 .4050\n2019 02 06 00 40 {values}");
        load("12345w2019.txt", text, 1)
    };
    for values in ["136 29 4 1", "59 88 999 46", "136.0 29.0 44.0 37.0", "0.59 0.88 0.83 0.46"] {
        assert!(load(values).unwrap_err().to_string().contains("holds directions"), "{values}");
    }
    // A hurricane with a long swell, ripples, a calm, and densities that have been through a spreadsheet.
    for values in ["30.00 250.00 3.00 0.22", "0.00 0.00 0.05 0.15", "0 0 0 0", "0 4 1 0.02"] {
        assert!(load(values).is_ok(), "{values}");
    }
}

fn sample_path(name: &str) -> PathBuf {
    crate::common::samples().join("buoys").join(name)
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_records_have_their_published_heights() {
    let rows = csv::Reader::from_path(sample_path("expected.csv")).unwrap().into_records();
    for row in rows.map(Result::unwrap) {
        let [name, which, time, published_hs_m] = [0, 1, 2, 4].map(|column| &row[column]);
        let last = std::fs::read_to_string(sample_path(name)).unwrap().lines().count() - 1;
        let record = BuoyRecord::load(sample_path(name), if which == "first" { 1 } else { last }).unwrap();
        let [year, month, day, hour, minute] = record.time;
        assert_eq!(format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}Z"), time);
        let hs_m = sea_of(record.spectrum).statistics().hs_m;
        println!("{name} {which}: {hs_m:.4} m for {published_hs_m} m");
        assert_close(hs_m, published_hs_m.parse().unwrap(), 0.01, name);
    }
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_records_come_from_their_recorded_bearings() {
    for (names, leading_columns, stride, ratio_unit) in [
        (["41010w2019.txt", "41010d2019.txt", "41010j2019.txt"], [5; 3], 1, 0.01),
        (["41010.data_spec", "41010.swdir", "41010.swr1"], [6, 5, 5], 2, 1.0),
    ] {
        for record in [1, 12, 24] {
            let [densities, bearings, ratios]: [Vec<f64>; 3] = std::array::from_fn(|file| {
                let text = std::fs::read_to_string(sample_path(names[file])).unwrap();
                let words = text.lines().nth(record).unwrap().split_whitespace();
                words.skip(leading_columns[file]).step_by(stride).map(|word| word.parse().unwrap()).collect()
            });
            let spectrum = BuoyRecord::load(sample_path(names[0]), record).unwrap().spectrum;
            let term = |band: usize| {
                let width_hz = spectrum.bands[band + 1].frequency_hz - spectrum.bands[band - 1].frequency_hz;
                DVec2::from_angle(bearings[band].to_radians()) * ratios[band] * ratio_unit * densities[band] * width_hz
            };
            let expected: DVec2 = (1..densities.len() - 1).filter(|&band| bearings[band] != 999.0).map(term).sum();
            let error_deg = mean_direction(spectrum).angle_to(expected).to_degrees();
            println!("{} {record}: {error_deg:.2}°", names[0]);
            assert!(error_deg.abs() < 2.0);
        }
    }
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_files_that_hold_no_spectrum_say_so() {
    let missing: Vec<_> =
        (1..=24).filter(|&record| BuoyRecord::load(sample_path("46042w1996.txt"), record).is_err()).collect();
    assert_eq!(missing, [12, 13, 18, 19]);
    for (name, cause) in [("41010.spec", "summary"), ("41010.swdir", "directions"), ("41010j2019.txt", "directions")] {
        assert!(BuoyRecord::load(sample_path(name), 1).unwrap_err().to_string().contains(cause), "{name}");
    }
}

#[test]
#[ignore = "reads NDBC's files"]
fn sample_files_are_told_apart_by_their_numbers_alone() {
    let folder = tempfile::tempdir().unwrap();
    for letter in ["w", "d", "i", "j", "k"] {
        let text = std::fs::read_to_string(sample_path(&format!("41010{letter}2019.txt"))).unwrap();
        let renamed = write_file(folder.path(), "buoy.txt", &text);
        for record in 1..text.lines().count() {
            assert_eq!(BuoyRecord::load(&renamed, record).is_ok(), letter == "w", "{letter} {record}");
        }
    }
}

#[test]
fn gzipped_files_that_were_joined_are_read_to_the_end() {
    let joined = gzip(YEARLY).repeat(2);
    assert_eq!(load("both.txt.gz", joined.clone(), 3).unwrap(), load("both.txt.gz", joined, 1).unwrap());
}
