//! Reads the CSV of places and times that `deepswell sample` is asked about, as spreadsheets and people write it.

mod header;
mod quotes;

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use deepswell::glam::DVec2;

use header::Header;

const MOST_BYTES: u64 = 256_000_000;

struct Column {
    name: &'static str,
    /// The ways to write its unit. The first is the usual one.
    units: &'static [&'static str],
    /// The largest size of its values.
    most: f64,
}

const METRES: &[&str] = &["m", "metre", "metres", "meter", "meters"];
const SECONDS: &[&str] = &["s", "sec", "secs", "second", "seconds"];
const COLUMNS: [Column; 3] = [
    Column { name: "x", units: METRES, most: 1e9 },
    Column { name: "z", units: METRES, most: 1e9 },
    Column { name: "t", units: SECONDS, most: 1e10 },
];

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

pub fn read(input: impl Read) -> Result<Vec<Point>> {
    let mut bytes = Vec::new();
    input.take(MOST_BYTES + 1).read_to_end(&mut bytes).context("cannot read it")?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is over the limit of 256 MB; split it");
    // A byte-order mark overrides the encoding that is named here.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    let header = Header::find(&text)?;
    let table = &text[header.offset..];
    let line_at = |offset: usize| crate::files::line_at(&text, header.offset + offset);
    if let Some(offset) = quotes::first_unclosed(table, header.delimiter) {
        bail!("line {}: a quote is opened and not closed; close it, or remove it", line_at(offset));
    }

    let mark = decimal_mark(table, &header);
    let mut points = Vec::new();
    for row in rows(table, &header) {
        let place = || format!("line {} (row {})", line_at(start_of(&row, table)), points.len() + 1);
        points.push(parse_row(&row, &header, mark).with_context(place)?);
    }
    Ok(points)
}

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

/// The CSV reader counts the blank lines before a row as part of it.
fn start_of(row: &StringRecord, table: &str) -> usize {
    let start = row.position().map_or(0, |position| position.byte() as usize);
    table.len() - table[start..].trim_start_matches('\n').len()
}

/// Semicolons are what a spreadsheet uses when its decimal mark is the comma. With another delimiter, the comma is taken
/// only if some number shows that it cannot be separating thousands.
fn decimal_mark(table: &str, header: &Header) -> DecimalMark {
    let is_decimal_comma = |cell: &str| match cell.rsplit_once(',') {
        Some((_, fraction)) => header.delimiter == b';' || fraction.bytes().take_while(u8::is_ascii_digit).count() != 3,
        None => false,
    };
    let has_one = rows(table, header).any(|row| header.cells(&row).into_iter().any(is_decimal_comma));
    if has_one { DecimalMark::Comma } else { DecimalMark::Point }
}

fn parse_row(row: &StringRecord, header: &Header, mark: DecimalMark) -> Result<Point> {
    let fits = row.iter().skip(header.width).all(str::is_empty);
    ensure!(fits, "it has {} cells under a header of {}; write decimals with a point", row.len(), header.width);
    let mut values = [0.0; 3];
    for (index, cell) in header.cells(row).into_iter().enumerate() {
        values[index] = parse_number(cell, &COLUMNS[index], mark)?;
    }
    let [x_m, z_m, time_s] = values;
    Ok(Point { position_m: DVec2::new(x_m, z_m), time_s })
}

fn parse_number(cell: &str, Column { name, most, .. }: &Column, mark: DecimalMark) -> Result<f64> {
    let shown = || cell.chars().take(40).collect::<String>();
    let number = match mark {
        DecimalMark::Point => cell.parse::<f64>(),
        DecimalMark::Comma if cell.contains('.') => bail!(
            "{name} is {:?}, but this file has decimal commas; use one decimal mark, and no thousands separator",
            shown()
        ),
        DecimalMark::Comma => cell.replace(',', ".").parse(),
    };
    match number {
        Ok(number) if number.abs() <= *most => Ok(number),
        _ => bail!("{name} is {:?}; give a number such as 12.5, within {most:e} of zero", shown()),
    }
}
