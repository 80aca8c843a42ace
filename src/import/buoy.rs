//! The spectral files of the US National Data Buoy Center.
//!
//! A yearly file has its frequencies in its header. A realtime one has `value (frequency)` pairs on each line. Four
//! companion files of the same layout give the directions.

use std::io::Read;
use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use crate::error::require;
use crate::text::in_file;
use crate::{Band, Directions, Error, Measured, Result};

const MOST_BYTES: u64 = 64_000_000;
/// The letter in a yearly file's name, and a realtime file's extension, for α₁, α₂, r₁ and r₂.
const COMPANIONS: [(&str, &str); 4] = [("d", ".swdir"), ("i", ".swdir2"), ("j", ".swr1"), ("k", ".swr2")];
const DENSITY_FILE: &str = "give the .data_spec file, or the yearly one with a w in its name";

/// One record of a wave buoy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuoyRecord {
    /// UTC, as year, month, day, hour and minute.
    pub time: [u32; 5],
    /// With directions if the companion files lie beside it and have this time.
    pub spectrum: Measured,
}

impl BuoyRecord {
    /// Reads one record of an NDBC density file, counting from 1 in the file's order. The file may be gzipped, and holds
    /// at most 64 MB of text.
    ///
    /// # Errors
    /// If the file or a companion is damaged or of another kind, or the record is missing.
    pub fn load(path: impl AsRef<Path>, record: usize) -> Result<Self> {
        let path = path.as_ref();
        let Row { time, frequencies_hz, values, .. } = density(path, record).map_err(|error| in_file(path, &error))?;
        let mut found: [Vec<Option<f64>>; 4] = Default::default();
        for (index, values) in found.iter_mut().enumerate() {
            if let Some(path) = companion(path, index) {
                *values = directions(&path, time, &frequencies_hz, index > 1).map_err(|it| in_file(&path, &it))?;
            }
        }
        let band = |(index, (&frequency_hz, density)): (usize, (&f64, Option<f64>))| {
            let [alpha1, alpha2, r1, r2] = found.each_ref().map(|values| values.get(index).copied().flatten());
            let directions = alpha1.map(|alpha1| Directions::new(alpha1.to_radians(), r1.unwrap_or(0.75)));
            let directions = directions.map(|it| {
                alpha2.zip(r2).map_or(it, |(alpha2, r2)| Directions { axis_rad: alpha2.to_radians(), r2, ..it })
            });
            Band { frequency_hz, density_m2_hz: density.unwrap_or(0.0), directions }
        };
        let spectrum = Measured::new(frequencies_hz.iter().zip(values).enumerate().map(band).collect());
        spectrum.check().map_err(|error| in_file(path, &format_args!("record {record}: {error}")))?;
        Ok(Self { time, spectrum })
    }
}

fn density(path: &Path, record: usize) -> Result<Row> {
    let (text, name) = (text_of(path)?, lowercase_name(path));
    let table = Table::new(&text)?;
    let is_directions = table.header.iter().any(|it| ["alpha", "r1_", "r2_"].iter().any(|word| it.starts_with(word)))
        || COMPANIONS.iter().any(|it| yearly_letter(&name) == Some(it.0));
    let wrong_kind = format!("it holds directions, not densities; {DENSITY_FILE}");
    require(!is_directions, &wrong_kind)?;
    let count = table.lines().count();
    require(count > 0, "it has no records; download it again")?;
    let line = record.checked_sub(1).and_then(|index| table.lines().nth(index));
    let line =
        line.ok_or_else(|| Error::Invalid(format!("there is no record {record}; give one from 1 to {count}")))?;
    let row = table.row(line)?;
    require(!row.looks_like_directions(), &wrong_kind)?;
    let [year, month, day, hour, minute] = row.time;
    let time = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}");
    let missing = format!("record {record} ({time}) is missing: the buoy gave no spectrum then; choose another");
    require(row.values.iter().all(Option::is_some), &missing).map(|()| row)
}

/// A companion's values at a time, or none if it skips that time. Yearly files give ratios in hundredths.
fn directions(path: &Path, time: [u32; 5], frequencies_hz: &[f64], is_ratio: bool) -> Result<Vec<Option<f64>>> {
    let text = text_of(path)?;
    let table = Table::new(&text)?;
    let Some(line) = table.lines().find(|line| table.time(line.1) == Some(time)) else { return Ok(Vec::new()) };
    let row = table.row(line)?;
    require(row.frequencies_hz == frequencies_hz, "its bands are not the density file's; move it away, or replace it")?;
    let is_in_hundredths = is_ratio && row.values.iter().flatten().any(|&it| it > 1.0);
    Ok(row.values.into_iter().map(|it| it.map(|it| if is_in_hundredths { it / 100.0 } else { it })).collect())
}

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().trim_end_matches(".gz").to_owned()
}

/// The letter between the station and the year, in a name like `41010w2019.txt`.
fn yearly_letter(name: &str) -> Option<&str> {
    name.get(5..6).filter(|_| name.get(6..10).is_some_and(|year| year.bytes().all(|it| it.is_ascii_digit())))
}

fn companion(path: &Path, index: usize) -> Option<PathBuf> {
    let (name, (letter, extension)) = (lowercase_name(path), COMPANIONS[index]);
    let wanted = match name.split_once(".data_spec") {
        Some((station, rest)) => [station, extension, rest].concat(),
        None => yearly_letter(&name).map(|_| [&name[..5], letter, &name[6..]].concat())?,
    };
    let beside = std::fs::read_dir(std::path::absolute(path).ok()?.parent()?).ok()?;
    beside.filter_map(|entry| Some(entry.ok()?.path())).filter(|it| lowercase_name(it) == wanted).min()
}

fn text_of(path: &Path) -> Result<String> {
    let unreadable = |error| Error::Invalid(format!("cannot read it ({error}); check the path, or download it again"));
    let (file, mut bytes) = (std::fs::File::open(path).map_err(unreadable)?, Vec::new());
    let is_packed = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
    let reader: Box<dyn Read> =
        if is_packed { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) };
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    require(bytes.len() as u64 <= MOST_BYTES, "it is over the limit of 64 MB; cut it to the records that you need")?;
    bytes.make_ascii_lowercase();
    Ok(super::read::text(&bytes))
}

struct Row {
    time: [u32; 5],
    frequencies_hz: Vec<f64>,
    /// `None` where the buoy gave nothing.
    values: Vec<Option<f64>>,
    /// Whether any value is written with one.
    has_decimal_point: bool,
}

impl Row {
    /// A yearly file of directions has the same header as one of densities, so once it is renamed only its numbers tell.
    fn looks_like_directions(&self) -> bool {
        /// Bands up to this are longer than any but the greatest swell, and hold next to nothing.
        const LOWEST_HZ: f64 = 0.04;
        /// Waves from here up break before their density is much over `SATURATED_M2_HZ` (Phillips's range).
        const HIGHEST_HZ: f64 = 0.35;
        const SATURATED_M2_HZ: f64 = 0.1;

        let mean = self.mean_within(..);
        let (lowest, highest) = (self.mean_within(..=LOWEST_HZ), self.mean_within(HIGHEST_HZ..));
        // NDBC writes degrees and hundredths as whole numbers, and densities with decimals.
        let has_whole_numbers = !self.has_decimal_point && mean > 0.0;
        let has_impossible_ripples = highest > 20.0 * SATURATED_M2_HZ;
        // Ratios lie between 0 and 1, and do not fall away at either end as a spectrum does.
        let has_ratios = mean < 1.0 && highest > SATURATED_M2_HZ && lowest > 0.25 * mean;
        has_whole_numbers || has_impossible_ripples || has_ratios
    }

    /// The mean of the values in a range of frequencies, or 0 if there are none.
    fn mean_within(&self, range_hz: impl RangeBounds<f64>) -> f64 {
        let bands = self.frequencies_hz.iter().zip(&self.values);
        let values: Vec<f64> =
            bands.filter_map(|(frequency_hz, value)| value.filter(|_| range_hz.contains(frequency_hz))).collect();
        values.iter().sum::<f64>() / values.len().max(1) as f64
    }
}

struct Table<'a> {
    text: &'a str,
    /// The header's words after the time's.
    header: Vec<&'a str>,
    time_columns: usize,
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|it: char| it.is_whitespace() || "#,;()\"".contains(it)).filter(|word| !word.is_empty())
}

impl<'a> Table<'a> {
    fn new(text: &'a str) -> Result<Self> {
        let header = text.lines().find(|line| matches!(words(line).next(), Some("yy" | "yyyy")));
        let header: Vec<&str> = header.into_iter().flat_map(words).take(2100).collect();
        let is_known = header.get(1..4) == Some(&["mm", "dd", "hh"]) && header.len() > 5;
        require(is_known, &format!("it has no NDBC header (YY MM DD hh …); {DENSITY_FILE}"))?;
        let summary = format!("it is a summary of wave heights and periods, not a spectrum; {DENSITY_FILE}");
        require(!header.contains(&"wvht"), &summary)?;
        let time_columns = if header[4] == "mm" { 5 } else { 4 };
        Ok(Self { text, header: header[time_columns..].to_vec(), time_columns })
    }

    /// The records, each with its line's number. Joined files repeat their header.
    fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let is_header = |line: &str| matches!(words(line).next(), Some("yy" | "yyyy"));
        let after = (1..).zip(self.text.lines()).skip_while(move |it| !is_header(it.1));
        after.filter(move |it| !is_header(it.1) && !it.1.trim_start().starts_with('#') && words(it.1).next().is_some())
    }

    fn time(&self, line: &str) -> Option<[u32; 5]> {
        let (mut time, mut words) = ([0; 5], words(line));
        for part in &mut time[..self.time_columns] {
            *part = words.next()?.parse().ok()?;
        }
        time[0] += if time[0] < 100 { 1900 } else { 0 };
        Some(time)
    }

    fn row(&self, (number, line): (usize, &str)) -> Result<Row> {
        let damaged = |cause: String| Error::Invalid(format!("line {number} {cause}; download it again"));
        let value = |word: &&str| match word.parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(Some(value).filter(|&it| it != 999.0)),
            _ if *word == "mm" => Ok(None),
            _ => Err(damaged(format!("has {:?} for a number", word.chars().take(20).collect::<String>()))),
        };
        let time = self.time(line).ok_or_else(|| damaged("does not begin with a time".to_owned()))?;
        let skipped = self.time_columns + usize::from(self.header[0] == "sep_freq");
        let mut found: Vec<&str> = words(line).skip(skipped).take(2100).collect();
        let mut bands = self.header.clone();
        if bands.iter().any(|word| word.starts_with("freq")) {
            bands = found.iter().copied().skip(1).step_by(2).collect();
            found = found.into_iter().step_by(2).collect();
            let longest = self.lines().take(3).map(|it| words(it.1).count().saturating_sub(skipped) / 2).max();
            bands.resize(bands.len().max(longest.unwrap_or(0)), "0");
        }
        if found.len() != bands.len() {
            return Err(damaged(format!("has {} values for {} bands", found.len(), bands.len())));
        }
        let frequencies_hz = bands.iter().map(|word| Ok(value(word)?.unwrap_or(0.0))).collect::<Result<_>>()?;
        let values = found.iter().map(value).collect::<Result<_>>()?;
        Ok(Row { time, frequencies_hz, values, has_decimal_point: found.iter().any(|word| word.contains('.')) })
    }
}
