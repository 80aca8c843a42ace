//! A TOML file as lines, parts of which can be blanked without moving the rest. It need not be valid TOML.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use toml::de::DeTable;

/// Lines are counted from 0 here.
#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub lines: Vec<String>,
}

impl Source {
    pub fn new(path: PathBuf, text: &str) -> Self {
        Self { path, lines: text.trim_start_matches('\u{feff}').split('\n').map(str::to_owned).collect() }
    }

    pub fn text(&self) -> String {
        self.text_of(0..self.lines.len())
    }

    pub fn text_of(&self, lines: Range<usize>) -> String {
        let mut text = self.lines[lines].join("\n");
        // A carriage return cannot end a text.
        text.truncate(text.trim_end_matches('\r').len());
        text
    }

    pub fn is_toml(&self, lines: Range<usize>) -> bool {
        DeTable::parse(&self.text_of(lines)).is_ok()
    }

    /// TOML with the same keys at its top level, which tell what kind of file this is even if its syntax is wrong.
    pub fn outline(&self) -> String {
        if self.is_toml(0..self.lines.len()) {
            return self.text();
        }
        let headers = (0..self.lines.len()).filter_map(|line| self.header(line));
        let keys = BTreeSet::from_iter(
            headers.filter_map(|header| header.split(|letter: char| !letter.is_alphabetic()).next()),
        );
        keys.into_iter().flat_map(|key| ["'", key, "' = {}\n"]).collect()
    }

    /// What is between the brackets, if the line is like `[sea]` or `[[body.probe]]`.
    pub fn header(&self, line: usize) -> Option<&str> {
        let name = self.lines[line].trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ']);
        name.starts_with(char::is_alphabetic).then(|| name.split(']').next().unwrap_or(name).trim())
    }

    /// Whether a line begins a header or a key, and is no blank, comment or item of an array.
    fn begins_a_statement(&self, line: usize) -> bool {
        let text = self.lines[line].trim_start();
        let is_quoted_key = text.starts_with(['"', '\'']) && text.contains('=');
        text.starts_with(char::is_alphabetic) || is_quoted_key || self.header(line).is_some()
    }

    /// The header, or the key with all of its value, that a line belongs to.
    pub fn statement(&self, line: usize) -> Range<usize> {
        let start = (0..=line).rfind(|&earlier| self.begins_a_statement(earlier)).unwrap_or(0);
        let end = (line + 1..self.lines.len()).find(|&later| self.begins_a_statement(later));
        start..end.unwrap_or(self.lines.len())
    }

    /// The line of the header that a line is under, or is. There is none before the first table.
    pub fn header_above(&self, line: usize) -> Option<usize> {
        (0..=line).rfind(|&earlier| self.header(earlier).is_some())
    }

    /// From a header to the end of the tables within it.
    pub fn table(&self, header: usize) -> Range<usize> {
        let prefix = format!("{}.", self.header(header).unwrap_or_default());
        let is_outside = |&line: &usize| self.header(line).is_some_and(|name| !name.starts_with(&prefix));
        header..(header + 1..self.lines.len()).find(is_outside).unwrap_or(self.lines.len())
    }

    /// The names that these lines give to things which others can refer to: tables, ships, bodies, weapons and tags.
    pub fn names_defined(&self, lines: Range<usize>) -> Vec<String> {
        let mut names = Vec::new();
        for line in lines {
            let key = self.key(self.statement(line).start);
            if let Some(header) = self.header(line) {
                names.extend(header.split('.').skip(1).map(|part| part.trim_matches(['"', '\'']).to_owned()));
            } else if key.starts_with("tags") || self.lines[line].contains("name") {
                names.extend(self.lines[line].split(['"', '\'']).skip(1).step_by(2).map(str::to_owned));
            } else if key.contains('.') {
                names.extend(key.split('.').skip(1).map(str::to_owned));
            }
        }
        names
    }

    /// What comes before the equals sign.
    pub fn key(&self, line: usize) -> &str {
        self.lines[line].split('=').next().unwrap_or_default().trim()
    }

    /// Where a number is written among these lines, as a line and its bytes.
    pub fn places_of(&self, number: f64, lines: Range<usize>) -> Vec<(usize, Range<usize>)> {
        /// An angle comes back from radians with a little rounding.
        const TOLERANCE: f64 = 1e-9;
        let is_it = |found: f64| {
            found == number || found.is_nan() && number.is_nan() || (found / number - 1.0).abs() < TOLERANCE
        };
        let mut places = Vec::new();
        for line in lines {
            let code = self.lines[line].split('#').next().unwrap_or_default();
            let mut start = 0;
            for word in code.split([' ', '\t', '\r', '=', ',', '[', ']', '{', '}']) {
                if word.replace('_', "").parse().is_ok_and(is_it) {
                    places.push((line, start..start + word.len()));
                }
                start += word.len() + 1;
            }
        }
        places
    }

    pub fn blank(&mut self, lines: Range<usize>) {
        self.lines[lines].fill(String::new());
    }
}
