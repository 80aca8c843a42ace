//! The text of a TOML file as lines, any of which can be blanked without changing the numbers of the rest.
//!
//! The text need not be valid TOML, so its structure is guessed from how each line begins. A *statement* is a table's
//! header, or a key with all the lines of its value. Lines are indexed from 0 here.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use toml::de::DeTable;

const QUOTES: [char; 2] = ['"', '\''];
/// The characters that can come before or after a number.
const NUMBER_DELIMITERS: [char; 9] = [' ', '\t', '\r', '=', ',', '[', ']', '{', '}'];
/// How closely a number in a message must match a written one. An angle is rounded on its way to radians and back.
const NUMBER_TOLERANCE: f64 = 1e-9;

/// One file's text, which may have been repaired.
#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    /// There is always at least one.
    lines: Vec<String>,
}

/// Some bytes of one line.
pub(super) struct Span {
    pub line: usize,
    bytes: Range<usize>,
}

impl Source {
    pub fn new(path: PathBuf, text: &str) -> Self {
        let without_byte_order_mark = text.trim_start_matches('\u{feff}');
        Self { path, lines: without_byte_order_mark.split('\n').map(str::to_owned).collect() }
    }

    pub fn all_lines(&self) -> Range<usize> {
        0..self.lines.len()
    }

    pub fn text(&self) -> String {
        self.text_of(self.all_lines())
    }

    pub fn text_of(&self, lines: Range<usize>) -> String {
        let mut text = self.lines[lines].join("\n");
        // TOML allows a carriage return only before a line feed.
        text.truncate(text.trim_end_matches('\r').len());
        text
    }

    /// Whether these lines are valid TOML by themselves.
    pub fn is_toml(&self, lines: Range<usize>) -> bool {
        DeTable::parse(&self.text_of(lines)).is_ok()
    }

    /// Valid TOML with this file's top-level tables, which tell what kind of file it is even if its syntax is wrong.
    pub fn outline(&self) -> String {
        if self.is_toml(self.all_lines()) {
            return self.text();
        }
        let headers = self.all_lines().filter_map(|line| self.header(line));
        let first_words: BTreeSet<&str> =
            headers.filter_map(|header| header.split(|character: char| !character.is_alphabetic()).next()).collect();
        first_words.into_iter().flat_map(|key| ["'", key, "' = {}\n"]).collect()
    }

    /// The name between the brackets, if the line is a header such as `[sea]` or `[[body.probe]]`.
    pub fn header(&self, line: usize) -> Option<&str> {
        let name = self.lines[line].trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ']);
        name.starts_with(char::is_alphabetic).then(|| name.split(']').next().unwrap_or(name).trim())
    }

    /// The text before the line's first equals sign.
    pub fn key(&self, line: usize) -> &str {
        self.lines[line].split('=').next().unwrap_or_default().trim()
    }

    /// Whether a line begins a header or a key, and so is not blank, a comment or an item of an array.
    fn begins_statement(&self, line: usize) -> bool {
        let text = self.lines[line].trim_start();
        let is_quoted_key = text.starts_with(QUOTES) && text.contains('=');
        text.starts_with(char::is_alphabetic) || is_quoted_key || self.header(line).is_some()
    }

    /// The lines of the statement that this line belongs to.
    pub fn statement(&self, line: usize) -> Range<usize> {
        let start = (0..=line).rfind(|&earlier| self.begins_statement(earlier)).unwrap_or(0);
        let end = (line + 1..self.lines.len()).find(|&later| self.begins_statement(later));
        start..end.unwrap_or(self.lines.len())
    }

    /// The nearest header at or above this line. There is none before the first table.
    pub fn header_above(&self, line: usize) -> Option<usize> {
        (0..=line).rfind(|&earlier| self.header(earlier).is_some())
    }

    /// The lines of the table that begins at this header, with the tables that are nested in it.
    pub fn table(&self, header: usize) -> Range<usize> {
        let nested_prefix = format!("{}.", self.header(header).unwrap_or_default());
        let begins_another = |&line: &usize| self.header(line).is_some_and(|name| !name.starts_with(&nested_prefix));
        let end = (header + 1..self.lines.len()).find(begins_another);
        header..end.unwrap_or(self.lines.len())
    }

    /// The lines that an error at this line is about: a whole table for a header, and otherwise one statement.
    pub fn table_or_statement(&self, line: usize) -> Range<usize> {
        if self.header(line).is_some() { self.table(line) } else { self.statement(line) }
    }

    /// The names that these lines give to things that others can refer to: tables, ships, bodies, weapons and tags.
    pub fn names_defined(&self, lines: Range<usize>) -> Vec<String> {
        let mut names = Vec::new();
        for line in lines {
            let key = self.key(self.statement(line).start);
            if let Some(header) = self.header(line) {
                // `[effect.itch]` defines `itch`.
                names.extend(header.split('.').skip(1).map(|part| part.trim_matches(QUOTES).to_owned()));
            } else if key.starts_with("tags") || self.lines[line].contains("name") {
                // `name = "raft"` defines `raft`. Every second piece lies between quotes.
                names.extend(self.lines[line].split(QUOTES).skip(1).step_by(2).map(str::to_owned));
            } else if key.contains('.') {
                // `effect.itch = { ... }` defines `itch`.
                names.extend(key.split('.').skip(1).map(str::to_owned));
            }
        }
        names
    }

    /// Every place in these lines, outside comments, at which this number is written.
    pub fn find_number(&self, number: f64, lines: Range<usize>) -> Vec<Span> {
        let is_match = |found: f64| {
            found == number || (found.is_nan() && number.is_nan()) || (found / number - 1.0).abs() < NUMBER_TOLERANCE
        };
        let mut spans = Vec::new();
        for line in lines {
            let without_comment = self.lines[line].split('#').next().unwrap_or_default();
            let mut start = 0;
            for word in without_comment.split(NUMBER_DELIMITERS) {
                if word.replace('_', "").parse().is_ok_and(is_match) {
                    spans.push(Span { line, bytes: start..start + word.len() });
                }
                start += word.len() + 1;
            }
        }
        spans
    }

    pub fn replace(&mut self, span: &Span, replacement: &str) {
        self.lines[span.line].replace_range(span.bytes.clone(), replacement);
    }

    pub fn blank(&mut self, lines: Range<usize>) {
        self.lines[lines].fill(String::new());
    }
}
