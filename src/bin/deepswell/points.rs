//! Reads the CSV of places and times that `deepswell sample` is asked about.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use deepswell::glam::DVec2;

const MOST_BYTES: u64 = 256_000_000;
/// Each column's name, and the largest size of its values.
const COLUMNS: [(&str, f64); 3] = [("x", 1e9), ("z", 1e9), ("t", 1e10)];

#[derive(Clone, Copy)]
pub struct Point {
    pub position_m: DVec2,
    pub time_s: f64,
}

pub fn read(input: impl Read) -> Result<Vec<Point>> {
    let mut bytes = Vec::new();
    input.take(MOST_BYTES + 1).read_to_end(&mut bytes).context("cannot read it")?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is over the limit of 256 MB; split it");
    let text = String::from_utf8_lossy(&bytes);
    // The CSV reader does not count the blank lines before a row, so lines are counted here.
    let line_of = |record: &csv::StringRecord| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank = text.as_bytes()[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        1 + text[..start + blank].replace("\r\n", "\n").matches(['\r', '\n']).count()
    };

    let header_line = text.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
    let delimiter = [b',', b';', b'\t'].into_iter().find(|&it| header_line.contains(char::from(it))).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All).from_reader(text.as_bytes());
    let mut records =
        reader.into_records().filter(|record| !record.as_ref().is_ok_and(|it| it.iter().all(str::is_empty)));

    let header = records.next().context("it is empty; give a header line, x,z,t, and a row for each point")??;
    let indices = find_columns(&header).with_context(|| format!("line {}", line_of(&header)))?;
    let point = |(record, row): (csv::Result<csv::StringRecord>, usize)| {
        let record = record?;
        parse_row(&record, indices, header.len()).with_context(|| format!("line {} (row {row})", line_of(&record)))
    };
    records.zip(1..).map(point).collect()
}

fn find_columns(header: &csv::StringRecord) -> Result<[usize; 3]> {
    let mut indices = [0; 3];
    for (index, (name, _)) in indices.iter_mut().zip(COLUMNS) {
        let mut found = header.iter().enumerate().filter(|(_, cell)| unquoted(cell).eq_ignore_ascii_case(name));
        *index = match (found.next(), found.next()) {
            (Some((index, _)), None) => index,
            (None, _) => {
                bail!("the header has no column {name}; start with the line x,z,t, and save the file as UTF-8")
            }
            _ => bail!("the header has more than one column {name}; keep one"),
        };
    }
    Ok(indices)
}

fn parse_row(record: &csv::StringRecord, indices: [usize; 3], columns: usize) -> Result<Point> {
    let fits = record.iter().skip(columns).all(str::is_empty);
    ensure!(fits, "it has {} cells under a header of {columns}; write decimals with a point", record.len());
    let mut values = [0.0; 3];
    for ((value, index), (name, most)) in values.iter_mut().zip(indices).zip(COLUMNS) {
        let cell = unquoted(record.get(index).unwrap_or_default());
        *value = cell.parse().ok().filter(|value: &f64| value.abs() <= most).ok_or_else(|| {
            let shown: String = cell.chars().take(40).collect();
            anyhow!("{name} is {shown:?}; give a number such as 12.5, within {most:e} of zero")
        })?;
    }
    Ok(Point { position_m: DVec2::new(values[0], values[1]), time_s: values[2] })
}

/// Quotes that come after a space are not quotes to the CSV reader.
fn unquoted(cell: &str) -> &str {
    cell.trim_matches('"').trim()
}
