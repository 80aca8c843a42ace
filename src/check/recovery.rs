//! Error recovery: finds all of a file's errors with a loader that stops at the first.
//!
//! After each error, a copy of the file is repaired and loaded again. A number that is out of range is replaced by one
//! within it. Anything else is blanked: one item of a list, one key, or a whole table. A repair can cause a *cascading
//! error*, such as a key that is now missing. That is repaired in turn, and not reported.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use super::diagnostic::{Diagnostic, RangeViolation};
use super::source::Source;
use crate::Result;

/// Each repair costs another load, which for a ship may prepare its hull.
const MAX_REPAIRS: usize = 200;
/// A weapon's tables are checked as one graph, so a repair to one may cause an error in another.
const GRAPH_TABLES: [&str; 4] = ["weapon", "mapping", "node", "edge"];

/// The outcome of loading with recovery.
pub(super) struct Recovered<T> {
    /// The errors that the files had before any repair, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// What the files gave once they were repaired, if they could be.
    pub loaded: Option<T>,
}

/// Loads files that belong together, such as a folder's combat files. There must be at least one.
pub(super) fn load<T>(sources: Vec<Source>, loader: impl Fn(&[Source]) -> Result<T>) -> Recovered<T> {
    let load = |sources: &[Source]| loader(sources).map_err(|error| Diagnostic::new(error, &sources[0].path));
    let mut recovery = Recovery { sources, repaired_lines: BTreeSet::new(), removed_names: Vec::new() };
    let mut diagnostics = Vec::new();
    for _ in 0..MAX_REPAIRS {
        let diagnostic = match load(&recovery.sources) {
            Ok(loaded) => return Recovered { diagnostics, loaded: Some(loaded) },
            Err(diagnostic) => diagnostic,
        };
        if !recovery.may_have_caused(&diagnostic) && !diagnostics.contains(&diagnostic) {
            diagnostics.push(diagnostic.clone());
        }
        let Some(place) = recovery.locate(&diagnostic) else { break };
        recovery.repair(place, &diagnostic, |sources| load(sources).err());
        if recovery.sources.is_empty() {
            break;
        }
    }
    Recovered { diagnostics, loaded: None }
}

/// The files as they have been repaired so far.
struct Recovery {
    sources: Vec<Source>,
    /// The file and the index of each line that has been changed or blanked.
    repaired_lines: BTreeSet<(PathBuf, usize)>,
    /// The names that blanked lines used to define.
    removed_names: Vec<String>,
}

/// Where an error is.
#[derive(Clone, Copy)]
struct Place {
    /// The index of the file among the sources.
    file: usize,
    /// The index of the line, if the error gives one.
    line: Option<usize>,
}

impl Recovery {
    /// Finds an error among the sources, or gives `None` if it is in some other file.
    fn locate(&self, diagnostic: &Diagnostic) -> Option<Place> {
        let file = self.sources.iter().position(|source| source.path == diagnostic.path)?;
        let line_count = self.sources[file].all_lines().len();
        Some(Place { file, line: diagnostic.line.map(|number| number.clamp(1, line_count) - 1) })
    }

    /// Whether an error may be a cascading one, which the file did not have before the repairs.
    fn may_have_caused(&self, diagnostic: &Diagnostic) -> bool {
        if self.removed_names.iter().any(|name| diagnostic.refers_to(name)) {
            return true;
        }
        let Some(place) = self.locate(diagnostic) else { return !self.repaired_lines.is_empty() };
        let Some(line) = place.line else { return false };
        let source = &self.sources[place.file];

        let is_written_there = |violation: RangeViolation| {
            !source.find_number(violation.value, source.table_or_statement(line)).is_empty()
        };
        let is_syntax_error = !source.is_toml(source.all_lines());
        if diagnostic.is_self_contained()
            || diagnostic.range_violation().is_some_and(is_written_there)
            || is_syntax_error
        {
            return false;
        }
        lines_that_affect(source, line).any(|other| self.repaired_lines.contains(&(source.path.clone(), other)))
    }

    /// Makes the smallest change that may remove an error. `first_error` loads a trial copy of the files.
    fn repair(&mut self, place: Place, diagnostic: &Diagnostic, first_error: impl Fn(&[Source]) -> Option<Diagnostic>) {
        let Place { file, line } = place;
        let source = &self.sources[file];
        // Nothing is known of the keys of a file that has another version.
        let Some(line) = line.filter(|&line| source.key(line) != "version") else { return self.drop_file(file) };

        let lines = if source.is_toml(source.all_lines()) {
            if self.bring_into_range(file, line, diagnostic, first_error) {
                return;
            }
            smallest_removable_part(&self.sources[file], line)
        } else {
            cause_of_syntax_error(source, line)
        };
        if self.sources[file].text_of(lines.clone()).trim().is_empty() {
            // Those lines are blank already, so blanking them would bring the same error back.
            self.drop_file(file);
        } else {
            self.blank(file, lines);
        }
    }

    /// Replaces a number that is out of range by the allowed value that is nearest to 1, and says whether it could.
    ///
    /// If the number is written more than once, the one to replace is the one whose change removes the error.
    fn bring_into_range(
        &mut self,
        file: usize,
        line: usize,
        diagnostic: &Diagnostic,
        first_error: impl Fn(&[Source]) -> Option<Diagnostic>,
    ) -> bool {
        let Some(RangeViolation { value, min, max }) = diagnostic.range_violation() else { return false };
        let replacement = 1_f64.max(min).min(max).to_string();
        let source = &self.sources[file];
        let candidates = source.find_number(value, source.table_or_statement(line));
        for candidate in &candidates {
            let mut trial = self.sources.clone();
            trial[file].replace(candidate, &replacement);
            if candidates.len() == 1 || first_error(&trial).as_ref() != Some(diagnostic) {
                self.repaired_lines.insert((trial[file].path.clone(), candidate.line));
                self.sources = trial;
                return true;
            }
        }
        false
    }

    fn blank(&mut self, file: usize, lines: Range<usize>) {
        let source = &mut self.sources[file];
        self.removed_names.extend(source.names_defined(lines.clone()));
        self.repaired_lines.extend(lines.clone().map(|line| (source.path.clone(), line)));
        source.blank(lines);
    }

    /// Gives up on one file, and notes the names that it defined so that the others' references to them are excused.
    fn drop_file(&mut self, file: usize) {
        self.blank(file, self.sources[file].all_lines());
        self.sources.remove(file);
    }
}

/// The lines whose repair could cause an error at this one: its table, or for some keys the whole file.
fn lines_that_affect(source: &Source, line: usize) -> Range<usize> {
    let Some(header) = source.header_above(line) else { return source.all_lines() };
    let top_level_key = source.header(header).and_then(|name| name.split('.').next()).unwrap_or_default();
    if GRAPH_TABLES.contains(&top_level_key) { source.all_lines() } else { source.table(header) }
}

/// The line alone if it holds one item of a list, and otherwise its whole table or statement.
fn smallest_removable_part(source: &Source, line: usize) -> Range<usize> {
    let whole = source.table_or_statement(line);
    let mut without_line = source.clone();
    without_line.blank(line..line + 1);
    let is_list_item = line != whole.start && without_line.is_toml(whole.clone());
    if is_list_item { line..line + 1 } else { whole }
}

/// The lines that caused a syntax error. An array that is left open is noticed only at the statement after it.
fn cause_of_syntax_error(source: &Source, line: usize) -> Range<usize> {
    let reported = source.statement(line);
    let previous = source.statement(reported.start.saturating_sub(1));
    let is_previous_at_fault = source.is_toml(reported.clone()) && !source.is_toml(previous.clone());
    source.table_or_statement(if is_previous_at_fault { previous.start } else { reported.start })
}
