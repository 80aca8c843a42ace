//! Reads measured wave spectra from the files of the US National Data Buoy Center (NDBC).
//!
//! A density file has one record to a line: a time, and the spectral density (m²/Hz) of each frequency band. Four
//! companion files of the same layout give each band's spread of directions, as the first two Fourier terms:
//!
//! D(θ) = (½ + r₁·cos(θ − α₁) + r₂·cos 2(θ − α₂)) / π
//!
//! [`table`] parses the layout that all five files share.

mod table;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use table::{Row, Table};

use super::FileSource;
use super::read::normalised_text;
use crate::error::require_or;
use crate::{Band, Directions, Error, ErrorKind, Measured, Result};

/// The limit on a file's text, after any decompression.
const MAX_TEXT_BYTES: u64 = 64_000_000;
/// The r₁ of a band that has a mean direction but no measure of its spread.
const DEFAULT_R1: f64 = 0.75;
/// The remedy for a file of the wrong kind.
const GIVE_DENSITY_FILE: &str = "give the .data_spec file, or the yearly one with a w in its name";

/// A file that gives one directional parameter for each band of a density file.
struct Companion {
    /// The letter that takes the place of the `w` in a yearly name such as `41010w2019.txt`.
    yearly_letter: &'static str,
    /// The extension that takes the place of a realtime file's `.data_spec`.
    realtime_extension: &'static str,
    /// Whether the values are ratios from 0 to 1, and not bearings in degrees.
    holds_ratios: bool,
}

const ALPHA1: Companion = Companion { yearly_letter: "d", realtime_extension: ".swdir", holds_ratios: false };
const ALPHA2: Companion = Companion { yearly_letter: "i", realtime_extension: ".swdir2", holds_ratios: false };
const R1: Companion = Companion { yearly_letter: "j", realtime_extension: ".swr1", holds_ratios: true };
const R2: Companion = Companion { yearly_letter: "k", realtime_extension: ".swr2", holds_ratios: true };

/// One record of a wave buoy: the spectrum that it measured at one time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "NDBC", alias = "measured spectrum")]
pub struct BuoyRecord {
    /// The time in UTC, as year, month, day, hour and minute.
    pub time: [u32; 5],
    /// The spectrum. It has directions if the companion files lie beside the density file and have this time.
    pub spectrum: Measured,
}

impl BuoyRecord {
    /// Reads one record of an NDBC density file, counting from 1 in the file's order. The file may be gzipped, and
    /// holds at most 64 MB of text.
    ///
    /// # Errors
    /// - [`NotFound`](ErrorKind::NotFound) or [`Io`](ErrorKind::Io) if the file cannot be read.
    /// - [`Malformed`](ErrorKind::Malformed) or [`TooLarge`](ErrorKind::TooLarge) if the file or a companion is damaged
    ///   or over the limit.
    /// - [`Unsupported`](ErrorKind::Unsupported) if the file holds directions or a summary.
    /// - [`OutOfRange`](ErrorKind::OutOfRange) if there is no such record.
    /// - [`Invalid`](ErrorKind::Invalid) if the buoy gave no spectrum for that record.
    pub fn load(path: impl AsRef<Path>, record: usize) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path, record)
    }

    /// Reads a record as [`load`](Self::load) does, but takes the density file and its companions from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(files: &FileSource, path: impl AsRef<Path>, record: usize) -> Result<Self> {
        let path = path.as_ref();
        let densities = read_densities(files, path, record).map_err(|error| error.in_file(path))?;
        let directions = DirectionalValues {
            alpha1_deg: ALPHA1.values(files, path, &densities)?,
            alpha2_deg: ALPHA2.values(files, path, &densities)?,
            r1: R1.values(files, path, &densities)?,
            r2: R2.values(files, path, &densities)?,
        };

        let band = |index: usize| Band {
            frequency_hz: densities.frequencies_hz[index],
            density_m2_hz: densities.values[index].unwrap_or(0.0),
            directions: directions.of_band(index),
        };
        let spectrum = Measured::new((0..densities.values.len()).map(band).collect());
        if let Err(error) = spectrum.check() {
            return Err(Error::new(ErrorKind::Malformed, format!("record {record}: {error}")).in_file(path));
        }
        Ok(Self { time: densities.time, spectrum })
    }
}

/// The four companions' values for one record. Each list has an entry for every band.
struct DirectionalValues {
    alpha1_deg: Vec<Option<f64>>,
    alpha2_deg: Vec<Option<f64>>,
    r1: Vec<Option<f64>>,
    r2: Vec<Option<f64>>,
}

impl DirectionalValues {
    /// A band has directions if it has α₁. The second Fourier term is used only if both of its parameters are there.
    fn of_band(&self, band: usize) -> Option<Directions> {
        let mut directions = Directions::new(self.alpha1_deg[band]?.to_radians(), self.r1[band].unwrap_or(DEFAULT_R1));
        if let (Some(alpha2_deg), Some(r2)) = (self.alpha2_deg[band], self.r2[band]) {
            directions.axis_rad = alpha2_deg.to_radians();
            directions.r2 = r2;
        }
        Some(directions)
    }
}

/// Reads one record, and makes sure that it is a whole spectrum of densities.
fn read_densities(files: &FileSource, path: &Path, record: usize) -> Result<Row> {
    let text = read_lowercase_text(files, path)?;
    let table = Table::new(&text)?;
    let holds_directions = format!("it holds directions, not densities; {GIVE_DENSITY_FILE}");
    let is_companion = table.has_directional_header() || has_companion_name(path);
    require_or(!is_companion, ErrorKind::Unsupported, &holds_directions)?;

    let count = table.records().count();
    require_or(count > 0, ErrorKind::Malformed, "it has no records; download it again")?;
    let Some(line) = record.checked_sub(1).and_then(|index| table.records().nth(index)) else {
        let message = format!("there is no record {record}; give one from 1 to {count}");
        return Err(Error::new(ErrorKind::OutOfRange, message));
    };

    let row = table.parse_row(line)?;
    require_or(!row.looks_like_directions(), ErrorKind::Unsupported, &holds_directions)?;
    if row.values.iter().any(Option::is_none) {
        let [year, month, day, hour, minute] = row.time;
        let time = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}");
        let message = format!("record {record} ({time}) is missing: the buoy gave no spectrum then; choose another");
        return Err(Error::Invalid(message));
    }
    Ok(row)
}

impl Companion {
    /// This companion's value for each band of a record. All are `None` if the file is absent or skips that time.
    fn values(&self, files: &FileSource, density_path: &Path, densities: &Row) -> Result<Vec<Option<f64>>> {
        let values = match self.find(files, density_path) {
            Some(path) => self.read(files, &path, densities).map_err(|error| error.in_file(&path))?,
            None => None,
        };
        Ok(values.unwrap_or_else(|| vec![None; densities.values.len()]))
    }

    /// Looks beside a density file for this companion, in any letter case and whether or not it is gzipped.
    fn find(&self, files: &FileSource, density_path: &Path) -> Option<PathBuf> {
        let name = plain_name(density_path);
        let wanted_name = if let Some((station, rest)) = name.split_once(".data_spec") {
            [station, self.realtime_extension, rest].concat()
        } else {
            let YearlyName { station, rest, .. } = YearlyName::parse(&name)?;
            [station, self.yearly_letter, rest].concat()
        };
        files.find_beside(density_path, |path| plain_name(path) == wanted_name)
    }

    /// Reads the values at the time of a density record, or gives `None` if the file skips that time.
    fn read(&self, files: &FileSource, path: &Path, densities: &Row) -> Result<Option<Vec<Option<f64>>>> {
        let text = read_lowercase_text(files, path)?;
        let table = Table::new(&text)?;
        let Some(line) = table.records().find(|line| table.parse_time(line.text) == Some(densities.time)) else {
            return Ok(None);
        };
        let mut row = table.parse_row(line)?;
        let other_bands = "its bands are not the density file's; move it away, or replace it";
        require_or(row.frequencies_hz == densities.frequencies_hz, ErrorKind::Malformed, other_bands)?;

        // Yearly files give ratios in hundredths.
        if self.holds_ratios && row.values.iter().flatten().any(|&ratio| ratio > 1.0) {
            for ratio in row.values.iter_mut().flatten() {
                *ratio /= 100.0;
            }
        }
        Ok(Some(row.values))
    }
}

/// The name of a yearly file, such as `41010w2019.txt`.
struct YearlyName<'a> {
    /// The station's five characters.
    station: &'a str,
    /// The letter that says what the file holds.
    letter: &'a str,
    /// The year's four digits and the extension.
    rest: &'a str,
}

impl<'a> YearlyName<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let (station, rest) = name.split_at_checked(5)?;
        let (letter, rest) = rest.split_at_checked(1)?;
        let has_year = rest.get(..4)?.bytes().all(|byte| byte.is_ascii_digit());
        has_year.then_some(Self { station, letter, rest })
    }
}

fn has_companion_name(path: &Path) -> bool {
    let name = plain_name(path);
    let Some(YearlyName { letter, .. }) = YearlyName::parse(&name) else { return false };
    [ALPHA1, ALPHA2, R1, R2].iter().any(|companion| companion.yearly_letter == letter)
}

/// A file's name in lower case, without any `.gz`.
fn plain_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().trim_end_matches(".gz").to_owned()
}

/// Reads a file's text, and decompresses it if its name ends in `.gz`.
fn read_lowercase_text(files: &FileSource, path: &Path) -> Result<String> {
    let mut reader = files.open(path).map_err(|error| cannot_read(&error))?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        reader = Box::new(flate2::read::MultiGzDecoder::new(reader));
    }
    let mut bytes = Vec::new();
    reader.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).map_err(|error| cannot_read(&error))?;
    let too_large = "it is over the limit of 64 MB; cut it to the records that you need";
    require_or(bytes.len() as u64 <= MAX_TEXT_BYTES, ErrorKind::TooLarge, too_large)?;
    bytes.make_ascii_lowercase();
    Ok(normalised_text(&bytes))
}

fn cannot_read(error: &io::Error) -> Error {
    let kind = match error.kind() {
        io::ErrorKind::NotFound => ErrorKind::NotFound,
        // The gzip decoder reports a damaged stream in these ways.
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => ErrorKind::Malformed,
        _ => ErrorKind::Io,
    };
    Error::new(kind, format!("cannot read it ({error}); check the path, or download it again"))
}
