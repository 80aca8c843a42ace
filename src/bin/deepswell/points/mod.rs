//! Reads the CSV of places and times that `deepswell sample` is asked about, as spreadsheets and people write it.
//!
//! CSV has many dialects, so the reader detects the encoding, the header's line, the delimiter and the decimal mark.
//! Input that could be read in two ways is refused with its line, and never guessed at.

mod header;
mod quotes;

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use deepswell::glam::DVec2;

use header::Header;

const MAX_INPUT_BYTES: u64 = 256_000_000;
/// A cell that is quoted in an error is cut to this many characters.
const MAX_QUOTED_CHARACTERS: usize = 40;

/// One of the columns that the input must have.
struct Column {
    name: &'static str,
    /// The ways to write the column's unit. The first is the usual one.
    units: &'static [&'static str],
    /// The largest absolute value, which is the library's limit on a position or a time.
    max_magnitude: f64,
}

const METRES: &[&str] = &["m", "metre", "metres", "meter", "meters"];
const SECONDS: &[&str] = &["s", "sec", "secs", "second", "seconds"];
const COLUMNS: [Column; 3] = [
    Column { name: "x", units: METRES, max_magnitude: 1e9 },
    Column { name: "z", units: METRES, max_magnitude: 1e9 },
    Column { name: "t", units: SECONDS, max_magnitude: 1e10 },
];

/// A place and a time at which to sample the water.
#[derive(Clone, Copy)]
pub struct Point {
    pub position_m: DVec2,
    pub time_s: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum DecimalMark {
    Point,
    Comma,
}

/// Reads every point, or fails at the first row that is wrong.
pub fn read(input: impl Read) -> Result<Vec<Point>> {
    let text = read_text(input)?;
    let header = Header::find(&text)?;
    let table = &text[header.offset..];
    let line_at = |offset: usize| crate::files::line_at(&text, header.offset + offset);
    if let Some(offset) = quotes::first_unclosed(table, header.delimiter) {
        bail!("line {}: a quote is opened and not closed; close it, or remove it", line_at(offset));
    }

    let mark = detect_decimal_mark(table, &header);
    let mut points = Vec::new();
    for row in rows(table, &header) {
        let place = || format!("line {} (row {})", line_at(row_offset(&row, table)), points.len() + 1);
        points.push(parse_row(&row, &header, mark).with_context(place)?);
    }
    Ok(points)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, and turns every kind of line ending into `\n`.
fn read_text(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).context("cannot read it")?;
    ensure!(bytes.len() as u64 <= MAX_INPUT_BYTES, "it is over the limit of 256 MB; split it");
    // A byte-order mark overrides the encoding that is named here.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Splits a text into rows of trimmed cells. The rows may differ in length.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    // A flexible reader of text in memory has no way to fail.
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

/// The rows under the header, without blank ones or a row of units.
fn rows(table: &str, header: &Header) -> impl Iterator<Item = StringRecord> {
    let filled = records(table, header.delimiter).skip(1).filter(|row| row.iter().any(|cell| !cell.is_empty()));
    filled.skip_while(|row| header.is_row_of_units(row))
}

/// The byte offset of a row's first cell. The CSV reader counts the blank lines before a row as part of it.
fn row_offset(row: &StringRecord, table: &str) -> usize {
    let start = row.position().map_or(0, |position| position.byte() as usize);
    table.len() - table[start..].trim_start_matches('\n').len()
}

/// Tells whether the numbers are written as `1.5` or as `1,5`.
///
/// A spreadsheet whose decimal mark is the comma puts semicolons between cells. With any other delimiter, a comma is
/// taken as the decimal mark only if some number shows that it cannot be separating thousands.
fn detect_decimal_mark(table: &str, header: &Header) -> DecimalMark {
    let has_decimal_comma = |cell: &str| {
        let Some((_, after_comma)) = cell.rsplit_once(',') else { return false };
        let could_be_thousands = after_comma.bytes().take_while(u8::is_ascii_digit).count() == 3;
        header.delimiter == b';' || !could_be_thousands
    };
    let uses_commas = rows(table, header).any(|row| header.cells(&row).into_iter().any(has_decimal_comma));
    if uses_commas { DecimalMark::Comma } else { DecimalMark::Point }
}

fn parse_row(row: &StringRecord, header: &Header, mark: DecimalMark) -> Result<Point> {
    // A decimal comma in a file that is split at commas makes one cell too many.
    let fits = row.iter().skip(header.width).all(str::is_empty);
    ensure!(fits, "it has {} cells under a header of {}; write decimals with a point", row.len(), header.width);
    let mut values = [0.0; 3];
    for (index, cell) in header.cells(row).into_iter().enumerate() {
        values[index] = parse_number(cell, &COLUMNS[index], mark)?;
    }
    let [x_m, z_m, time_s] = values;
    Ok(Point { position_m: DVec2::new(x_m, z_m), time_s })
}

fn parse_number(cell: &str, column: &Column, mark: DecimalMark) -> Result<f64> {
    let Column { name, max_magnitude, .. } = column;
    let shown = || cell.chars().take(MAX_QUOTED_CHARACTERS).collect::<String>();
    let number = match mark {
        DecimalMark::Point => cell.parse::<f64>(),
        DecimalMark::Comma if cell.contains('.') => bail!(
            "{name} is {:?}, but this file has decimal commas; use one decimal mark, and no thousands separator",
            shown()
        ),
        DecimalMark::Comma => cell.replace(',', ".").parse(),
    };
    match number {
        Ok(number) if number.abs() <= *max_magnitude => Ok(number),
        _ => bail!("{name} is {:?}; give a number such as 12.5, within {max_magnitude:e} of zero", shown()),
    }
}
