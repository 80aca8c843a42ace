//! Parses the text of an NDBC spectral file, which has a header and then one record to a line.
//!
//! A yearly file has its frequencies (Hz) in its header:
//!
//! ```text
//! #YY  MM DD hh mm  .0200  .0325 ...
//! 2019 02 06 00 40   0.00   0.12 ...
//! ```
//!
//! A realtime file repeats them on each line, as `value (frequency)` pairs:
//!
//! ```text
//! #YY  MM DD hh mm Sep_Freq  < spec_1 (freq_1) spec_2 (freq_2) ... >
//! 2020 06 08 03 50 0.225 0.000 (0.033) 0.120 (0.038) ...
//! ```

use std::ops::RangeBounds;

use super::GIVE_DENSITY_FILE;
use crate::error::require_or;
use crate::{Error, ErrorKind, Result};

/// No more words than this are kept from one line, which bounds the memory that a damaged file can take.
const MAX_WORDS: usize = 2100;
/// NDBC writes this number, or `MM`, where the buoy gave nothing.
const MISSING_VALUE: f64 = 999.0;
/// This many of a realtime file's first records are compared to learn how many bands a whole line has.
const SAMPLED_RECORDS: usize = 3;
/// The most characters of a bad word that an error message quotes.
const MAX_QUOTED_CHARACTERS: usize = 20;

/// A file whose header has been found. Its records are parsed only when they are asked for.
pub(super) struct Table<'a> {
    /// The whole file, in lower case.
    text: &'a str,
    /// The header's words after those of the time.
    column_names: Vec<&'a str>,
    /// Five, or four in an old file that gives no minutes.
    time_columns: usize,
}

/// One line of a file.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    number: usize,
    pub text: &'a str,
}

/// One parsed record, with a frequency and a value for each band.
pub(super) struct Row {
    /// The year, month, day, hour and minute.
    pub time: [u32; 5],
    pub frequencies_hz: Vec<f64>,
    /// A value is `None` where the buoy gave nothing.
    pub values: Vec<Option<f64>>,
    /// Whether any value is written with a decimal point.
    has_decimal_point: bool,
}

impl<'a> Table<'a> {
    /// Finds the header in a file's text, which must be in lower case.
    pub fn new(text: &'a str) -> Result<Self> {
        let header_line = text.lines().find(|line| is_header(line)).unwrap_or_default();
        let header: Vec<&str> = words(header_line).take(MAX_WORDS).collect();
        let is_ndbc = header.get(1..4) == Some(&["mm", "dd", "hh"]) && header.len() > 5;
        let no_header = format!("it has no NDBC header (YY MM DD hh …); {GIVE_DENSITY_FILE}");
        require_or(is_ndbc, ErrorKind::Malformed, &no_header)?;
        let is_summary = format!("it is a summary of wave heights and periods, not a spectrum; {GIVE_DENSITY_FILE}");
        require_or(!header.contains(&"wvht"), ErrorKind::Unsupported, &is_summary)?;

        let time_columns = if header[4] == "mm" { 5 } else { 4 };
        Ok(Self { text, column_names: header[time_columns..].to_vec(), time_columns })
    }

    /// Whether the header names directional parameters, as that of a realtime companion file does.
    pub fn has_directional_header(&self) -> bool {
        self.column_names.iter().any(|name| ["alpha", "r1_", "r2_"].iter().any(|start| name.starts_with(start)))
    }

    /// The lines that hold records. Comments are skipped, and so are the repeated headers of files that were joined.
    pub fn records(&self) -> impl Iterator<Item = Line<'a>> {
        let lines = (1..).zip(self.text.lines()).map(|(number, text)| Line { number, text });
        lines.skip_while(|line| !is_header(line.text)).filter(|line| is_record(line.text))
    }

    /// The time at the start of a line, or `None` if the line does not begin with one.
    pub fn parse_time(&self, line: &str) -> Option<[u32; 5]> {
        let mut words = words(line);
        let mut time = [0; 5];
        for field in &mut time[..self.time_columns] {
            *field = words.next()?.parse().ok()?;
        }
        // The oldest files give the year in two digits.
        if time[0] < 100 {
            time[0] += 1900;
        }
        Some(time)
    }

    pub fn parse_row(&self, line: Line) -> Result<Row> {
        let time = self.parse_time(line.text).ok_or_else(|| line.damaged("does not begin with a time"))?;
        let data: Vec<&str> = words(line.text).skip(self.leading_columns()).take(MAX_WORDS).collect();

        let is_realtime = self.column_names.iter().any(|name| name.starts_with("freq"));
        let (value_words, frequency_words): (Vec<&str>, Vec<&str>) = if is_realtime {
            (data.iter().copied().step_by(2).collect(), data.iter().copied().skip(1).step_by(2).collect())
        } else {
            (data, self.column_names.clone())
        };
        let mut band_count = frequency_words.len();
        if is_realtime {
            // A realtime header does not count the bands, so only other lines can show that this one was cut short.
            band_count = band_count.max(self.realtime_band_count());
        }
        if value_words.len() != band_count {
            return Err(line.damaged(&format!("has {} values for {band_count} bands", value_words.len())));
        }

        let mut frequencies_hz = vec![0.0; band_count];
        for (frequency_hz, word) in frequencies_hz.iter_mut().zip(&frequency_words) {
            *frequency_hz = line.parse_value(word)?.unwrap_or(0.0);
        }
        let values = value_words.iter().map(|word| line.parse_value(word)).collect::<Result<_>>()?;
        let has_decimal_point = value_words.iter().any(|word| word.contains('.'));
        Ok(Row { time, frequencies_hz, values, has_decimal_point })
    }

    /// The number of words before a line's first band. A realtime density file has one more after the time, for the
    /// frequency that separates swell from wind sea.
    fn leading_columns(&self) -> usize {
        self.time_columns + usize::from(self.column_names[0] == "sep_freq")
    }

    fn realtime_band_count(&self) -> usize {
        let pair_count = |line: Line| words(line.text).count().saturating_sub(self.leading_columns()) / 2;
        self.records().take(SAMPLED_RECORDS).map(pair_count).max().unwrap_or(0)
    }
}

impl Line<'_> {
    /// Parses one of this line's words as a number. The result is `None` if the word marks a missing value.
    fn parse_value(self, word: &str) -> Result<Option<f64>> {
        match word.parse::<f64>() {
            Ok(MISSING_VALUE) => Ok(None),
            Ok(value) if value.is_finite() => Ok(Some(value)),
            _ if word == "mm" => Ok(None),
            _ => {
                let quoted: String = word.chars().take(MAX_QUOTED_CHARACTERS).collect();
                Err(self.damaged(&format!("has {quoted:?} for a number")))
            }
        }
    }

    fn damaged(self, cause: &str) -> Error {
        Error::new(ErrorKind::Malformed, format!("line {} {cause}; download it again", self.number))
    }
}

impl Row {
    /// Whether the numbers are bearings or ratios, and not spectral densities.
    ///
    /// A yearly file of directions has the same header as one of densities, so once it is renamed only its numbers tell
    /// the two apart.
    pub fn looks_like_directions(&self) -> bool {
        /// Bands up to this frequency are longer than any but the greatest swell, and hold next to nothing.
        const LOW_END_HZ: f64 = 0.04;
        /// Waves from this frequency up break before their density is much over `SATURATED_M2_HZ`, as in Phillips's
        /// saturation range.
        const HIGH_END_HZ: f64 = 0.35;
        const SATURATED_M2_HZ: f64 = 0.1;
        /// No sea has this density at the high end.
        const IMPOSSIBLE_M2_HZ: f64 = 20.0 * SATURATED_M2_HZ;
        /// A spectrum's low end is under this fraction of its mean.
        const MAX_LOW_END_FRACTION: f64 = 0.25;

        let mean = self.mean_within(..);
        let low_end = self.mean_within(..=LOW_END_HZ);
        let high_end = self.mean_within(HIGH_END_HZ..);
        // NDBC writes degrees and hundredths as whole numbers, and densities with decimals.
        let has_whole_numbers = !self.has_decimal_point && mean > 0.0;
        let has_impossible_ripples = high_end > IMPOSSIBLE_M2_HZ;
        // Ratios lie between 0 and 1, and do not fall away at either end as a spectrum does.
        let has_ratios = mean < 1.0 && high_end > SATURATED_M2_HZ && low_end > MAX_LOW_END_FRACTION * mean;
        has_whole_numbers || has_impossible_ripples || has_ratios
    }

    /// The mean of the values in a range of frequencies, or 0 if there are none.
    fn mean_within(&self, range_hz: impl RangeBounds<f64>) -> f64 {
        let bands = self.frequencies_hz.iter().zip(&self.values);
        let within = bands.filter(|&(frequency_hz, _)| range_hz.contains(frequency_hz));
        let values: Vec<f64> = within.filter_map(|(_, &value)| value).collect();
        values.iter().sum::<f64>() / values.len().max(1) as f64
    }
}

/// Splits a line at spaces, at NDBC's own punctuation, and at whatever a spreadsheet may have put between the columns.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || "#,;()\"".contains(character);
    line.split(is_separator).filter(|word| !word.is_empty())
}

fn is_header(line: &str) -> bool {
    matches!(words(line).next(), Some("yy" | "yyyy"))
}

fn is_record(line: &str) -> bool {
    let is_comment = line.trim_start().starts_with('#');
    !is_header(line) && !is_comment && words(line).next().is_some()
}
