//! Finds the line that names a CSV's columns, under any title, and the delimiter that it uses.

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

use super::{COLUMNS, Column, MAX_QUOTED_CHARACTERS, records};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// The brackets that a unit may be written in.
const BRACKETS: [char; 4] = ['(', ')', '[', ']'];
/// How many lines that are not blank may come before the header.
const MAX_TITLE_LINES: usize = 100;
/// A title with a stray quote would otherwise be read to the end of the file.
const MAX_HEADER_BYTES: usize = 1_000_000;

/// The line that names the columns.
pub struct Header {
    /// The byte offset at which the line begins.
    pub offset: usize,
    pub delimiter: u8,
    /// The number of cells in the line.
    pub width: usize,
    /// The indices of the cells that name x, z and t.
    indices: [usize; 3],
}

/// A line that may be the header, split by one of the possible delimiters.
struct Candidate {
    offset: usize,
    delimiter: u8,
    labels: Vec<Label>,
}

impl Header {
    /// Finds the first line that names all three columns. If none does, the error is about the one that names the most.
    pub fn find(text: &str) -> Result<Self> {
        let mut delimiters = DELIMITERS.to_vec();
        let mut best: Option<Candidate> = None;
        for (offset, line) in filled_lines(text).take(MAX_TITLE_LINES + 1) {
            if let Some(delimiter) = declared_delimiter(line) {
                delimiters = vec![delimiter];
                continue;
            }
            for &delimiter in &delimiters {
                let candidate = Candidate::parse(text, offset, delimiter);
                if let Ok(header) = candidate.to_header() {
                    return Ok(header);
                }
                if best.as_ref().is_none_or(|best| candidate.columns_named() > best.columns_named()) {
                    best = Some(candidate);
                }
            }
            // A row of numbers is data and not a title, so looking past it would silently drop a point.
            if is_row_of_numbers(line) {
                break;
            }
        }
        let best = best.context("it is empty; give a header line, x,z,t, and a row for each point")?;
        best.to_header().with_context(|| format!("line {}", crate::files::line_at(text, best.offset)))
    }

    /// The cells of a row that hold x, z and t.
    pub fn cells<'a>(&self, row: &'a StringRecord) -> [&'a str; 3] {
        self.indices.map(|index| unquoted(row.get(index).unwrap_or_default()))
    }

    /// Whether a row gives the units, as `m,m,s` does.
    pub fn is_row_of_units(&self, row: &StringRecord) -> bool {
        let mut cells = self.cells(row).into_iter().zip(&COLUMNS);
        cells.all(|(cell, column)| column.units.contains(&cell.trim_matches(BRACKETS).to_lowercase().as_str()))
    }
}

impl Candidate {
    fn parse(text: &str, offset: usize, delimiter: u8) -> Self {
        let end = text.floor_char_boundary(offset + MAX_HEADER_BYTES);
        let record = records(&text[offset..end], delimiter).next().unwrap_or_default();
        Self { offset, delimiter, labels: record.iter().map(Label::new).collect() }
    }

    fn columns_named(&self) -> usize {
        COLUMNS.iter().filter(|column| self.labels.iter().any(|label| label.name == column.name)).count()
    }

    fn to_header(&self) -> Result<Header> {
        let mut indices = [0; 3];
        for (index, column) in indices.iter_mut().zip(&COLUMNS) {
            *index = self.index_of(column)?;
        }
        Ok(Header { offset: self.offset, delimiter: self.delimiter, width: self.labels.len(), indices })
    }

    /// The index of the one label that names a column, in that column's unit or with none.
    fn index_of(&self, column: &Column) -> Result<usize> {
        let Column { name, units, .. } = column;
        let named = self.labels.iter().enumerate().filter(|(_, label)| label.name == *name);
        let mut usable = named.clone().filter(|(_, label)| label.unit.is_empty() || units.contains(&&*label.unit));
        if let Some((index, _)) = usable.next() {
            ensure!(usable.next().is_none(), "the header has more than one column {name}; keep one");
            return Ok(index);
        }
        match named.map(|(_, label)| &label.unit).next() {
            Some(unit) => {
                bail!("the header gives {name} in {unit:?}; give it in {0}, and call it {name} ({0})", units[0])
            }
            None => bail!("the header has no column {name}; start with the line x,z,t, and save the file as UTF-8"),
        }
    }
}

/// One cell of a header, in lower case and split into a name and a unit. It may be written as `x`, `X (m)`, `x [m]`, `x/m` or `x_m`.
struct Label {
    name: String,
    /// Whatever follows the name, which may be nothing.
    unit: String,
}

impl Label {
    fn new(cell: &str) -> Self {
        let is_separator =
            |character: char| character.is_whitespace() || BRACKETS.contains(&character) || "_/".contains(character);
        // NumPy puts a hash before the header.
        let cell = unquoted(cell).trim_start_matches('#').trim().to_lowercase();
        let (name, unit) = cell.split_once(is_separator).unwrap_or((&cell, ""));
        Self {
            name: name.to_owned(),
            unit: unit.trim_matches(is_separator).chars().take(MAX_QUOTED_CHARACTERS).collect(),
        }
    }
}

/// Each line that has a letter or a digit, with its byte offset.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next_offset = 0;
    let lines = text.split_inclusive('\n').map(move |line| {
        let offset = next_offset;
        next_offset += line.len();
        (offset, line)
    });
    lines.filter(|(_, line)| line.contains(char::is_alphanumeric))
}

/// The delimiter that a line such as Excel's `sep=;` declares.
fn declared_delimiter(line: &str) -> Option<u8> {
    let (word, rest) = line.trim_start_matches(['"', ' ']).split_once('=')?;
    rest.bytes().next().filter(|delimiter| word.eq_ignore_ascii_case("sep") && delimiter.is_ascii())
}

fn is_row_of_numbers(line: &str) -> bool {
    let numbers = line.split(DELIMITERS.map(char::from)).filter(|cell| unquoted(cell).parse::<f64>().is_ok());
    numbers.count() >= COLUMNS.len()
}

/// Strips the quotes that the CSV reader leaves on a cell when a space comes before them.
fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}
