//! Error recovery: finds all of a file's mistakes with a loader that stops at the first.
//!
//! After each error, a copy of the file is repaired and loaded again. A number that is out of range is replaced by one
//! within it. Anything else is blanked: one item of a list, one key, or a whole table. An error that a repair may have
//! caused, such as a key that is now missing, is repaired in turn and not reported.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use super::mistake::{Mistake, OutOfRange};
use super::source::Source;

/// Each mistake costs another load, which for a ship may prepare its hull.
const MOST_REPAIRS: usize = 200;
/// A weapon's tables are checked as one graph, so a repair to one may cause an error in another.
const GRAPH_TABLES: [&str; 4] = ["weapon", "mapping", "node", "edge"];

pub struct Recovered<T> {
    pub mistakes: Vec<Mistake>,
    /// What the files gave once they were repaired, if they could be.
    pub loaded: Option<T>,
}

/// Loads files that belong together, such as a folder's combat files. There must be at least one.
pub fn load<T>(sources: Vec<Source>, loader: impl Fn(&[Source]) -> deepswell::Result<T>) -> Recovered<T> {
    let loader = |sources: &[Source]| loader(sources).map_err(|error| Mistake::new(error, &sources[0].path));
    let mut recovery = Recovery { sources, repaired: BTreeSet::new(), names_removed: Vec::new() };
    let mut mistakes = Vec::new();
    for _ in 0..MOST_REPAIRS {
        let mistake = match loader(&recovery.sources) {
            Ok(loaded) => return Recovered { mistakes, loaded: Some(loaded) },
            Err(mistake) => mistake,
        };
        if recovery.is_original(&mistake) && !mistakes.contains(&mistake) {
            mistakes.push(mistake.clone());
        }
        if !recovery.repair(&mistake, |sources| loader(sources).err()) {
            break;
        }
    }
    Recovered { mistakes, loaded: None }
}

struct Recovery {
    sources: Vec<Source>,
    /// Each line that has been changed or blanked, with its file.
    repaired: BTreeSet<(PathBuf, usize)>,
    names_removed: Vec<String>,
}

impl Recovery {
    /// The file, and the line from 0 if there is one.
    fn locate(&self, mistake: &Mistake) -> Option<(usize, Option<usize>)> {
        let file = self.sources.iter().position(|source| source.path == mistake.path)?;
        Some((file, mistake.line.map(|line| line.clamp(1, self.sources[file].lines.len()) - 1)))
    }

    /// Whether the file had this mistake before any repair.
    fn is_original(&self, mistake: &Mistake) -> bool {
        if self.names_removed.iter().any(|name| mistake.misses(name)) {
            return false;
        }
        let Some((file, line)) = self.locate(mistake) else { return self.repaired.is_empty() };
        let (source, Some(line)) = (&self.sources[file], line) else { return true };
        let is_repaired = |line: usize| self.repaired.contains(&(source.path.clone(), line));
        let is_written = |range: OutOfRange| !source.places_of(range.value, subject(source, line)).is_empty();
        if mistake.is_local()
            || mistake.out_of_range().is_some_and(is_written)
            || !source.is_toml(0..source.lines.len())
        {
            return true;
        }
        let Some(header) = source.header_above(line) else { return !(0..source.lines.len()).any(is_repaired) };
        let family = source.header(header).and_then(|name| name.split('.').next()).unwrap_or_default();
        let mut neighbours = if GRAPH_TABLES.contains(&family) { 0..source.lines.len() } else { source.table(header) };
        !neighbours.any(is_repaired)
    }

    /// Says whether there is anything more to load. `first_mistake` loads some files.
    fn repair(&mut self, mistake: &Mistake, first_mistake: impl Fn(&[Source]) -> Option<Mistake>) -> bool {
        let Some((file, line)) = self.locate(mistake) else { return false };
        let source = &self.sources[file];
        // Nothing is known of a file with another version.
        let is_version = |line: usize| source.key(line) == "version";
        let Some(line) = line.filter(|&line| !is_version(line)) else { return self.give_up_on(file) };

        let part = if source.is_toml(0..source.lines.len()) {
            if self.bring_into_range(file, line, mistake, first_mistake) {
                return true;
            }
            smallest_part(&self.sources[file], line)
        } else {
            broken_part(source, line)
        };
        if self.sources[file].text_of(part.clone()).trim().is_empty() {
            return self.give_up_on(file);
        }
        self.blank(file, part);
        true
    }

    /// If the number is written more than once, the one that is meant is the one whose change does away with the error.
    fn bring_into_range(
        &mut self,
        file: usize,
        line: usize,
        mistake: &Mistake,
        first_mistake: impl Fn(&[Source]) -> Option<Mistake>,
    ) -> bool {
        let Some(OutOfRange { value, min, max }) = mistake.out_of_range() else { return false };
        let places = self.sources[file].places_of(value, subject(&self.sources[file], line));
        let is_the_only_one = places.len() == 1;
        for (line, bytes) in places {
            let mut trial = self.sources.clone();
            trial[file].lines[line].replace_range(bytes, &1_f64.max(min).min(max).to_string());
            if is_the_only_one || first_mistake(&trial).as_ref() != Some(mistake) {
                self.repaired.insert((trial[file].path.clone(), line));
                self.sources = trial;
                return true;
            }
        }
        false
    }

    fn blank(&mut self, file: usize, lines: Range<usize>) {
        let source = &mut self.sources[file];
        self.names_removed.extend(source.names_defined(lines.clone()));
        self.repaired.extend(lines.clone().map(|line| (source.path.clone(), line)));
        source.blank(lines);
    }

    fn give_up_on(&mut self, file: usize) -> bool {
        self.blank(file, 0..self.sources[file].lines.len());
        self.sources.remove(file);
        !self.sources.is_empty()
    }
}

/// What an error at this line is about: a table, or a key.
fn subject(source: &Source, line: usize) -> Range<usize> {
    if source.header(line).is_some() { source.table(line) } else { source.statement(line) }
}

/// An item that has a line to itself in a list, or else the whole subject.
fn smallest_part(source: &Source, line: usize) -> Range<usize> {
    let whole = subject(source, line);
    let mut without_the_line = source.clone();
    without_the_line.blank(line..line + 1);
    let is_an_item = line != whole.start && without_the_line.is_toml(whole.clone());
    if is_an_item { line..line + 1 } else { whole }
}

/// What has caused a syntax error. An array that is left open is noticed only at the statement after it.
fn broken_part(source: &Source, line: usize) -> Range<usize> {
    let here = source.statement(line);
    let before = source.statement(here.start.saturating_sub(1));
    let is_the_one_before = source.is_toml(here.clone()) && !source.is_toml(before.clone());
    subject(source, if is_the_one_before { before.start } else { here.start })
}
