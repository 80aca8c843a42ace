//! One error of a loader, with its place and its nature as far as its message tells them.
//!
//! The loaders know nothing of error recovery, so this module reads their messages. A change to the wording of those
//! may need a change here, which the tests of `deepswell check` will show.

use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind};

/// A message with any of these phrases is about one key or value as it is written.
const SELF_CONTAINED_PHRASES: [&str; 7] =
    ["unknown ", "invalid ", "this must be ", "too many items", "backslash", "given twice", "cannot read it"];

/// An error with its file and its line.
#[derive(Clone, PartialEq)]
pub(super) struct Diagnostic {
    pub path: PathBuf,
    /// The number of the line, counted from 1, if the message gives one.
    pub line: Option<usize>,
    /// The message, with the line and without the path.
    reason: String,
    kind: ErrorKind,
}

/// The numbers of a message such as "mass (kg) is -4.0; give a number from 0.001 to 1000000000".
pub(super) struct RangeViolation {
    pub value: f64,
    pub min: f64,
    pub max: f64,
}

impl Diagnostic {
    /// `default_path` is the file that was being read, for an error that names none.
    pub fn new(error: Error, default_path: &Path) -> Self {
        let kind = error.kind();
        let (path, reason) = match error {
            Error::File { path, reason, .. } => (path, reason),
            Error::Line { path, line, reason, .. } => (path, format!("line {line}: {reason}")),
            other => (default_path.to_owned(), other.to_string()),
        };
        Self { path, line: line_number_in(&reason), reason, kind }
    }

    /// Orders diagnostics by their file, and then by their line.
    pub fn sort_key(&self) -> (&Path, Option<usize>, &str) {
        (&self.path, self.line, &self.reason)
    }

    /// The value and its range, if the error is about a number that is out of range.
    pub fn range_violation(&self) -> Option<RangeViolation> {
        let (subject, range) = self.reason.split_once("; give a number from ")?;
        let (min, max) = range.split_once(" to ")?;
        let value = subject.rsplit(' ').next()?;
        Some(RangeViolation { value: value.parse().ok()?, min: min.parse().ok()?, max: max.parse().ok()? })
    }

    /// Whether the error is about one key or value as it is written, so that removing another cannot have caused it.
    pub fn is_self_contained(&self) -> bool {
        SELF_CONTAINED_PHRASES.iter().any(|phrase| self.reason.contains(phrase))
    }

    /// Whether the error is about a reference to this name, or to a parent of the tag with this name.
    pub fn refers_to(&self, name: &str) -> bool {
        // The remedy comes after the semicolon, and may quote other names.
        let cause = self.reason.split(';').next().unwrap_or_default();
        let is_misspelling = cause.contains("unknown key") || cause.contains("unknown value");
        let mut quoted_words = cause.split(['`', '"']).skip(1).step_by(2);
        !is_misspelling && quoted_words.any(|word| name == word || name.starts_with(&format!("{word}.")))
    }

    pub fn into_error(self) -> Error {
        Error::new(self.kind, self.reason).in_file(&self.path)
    }
}

/// The number in a message that begins "line 7:" or "the table at line 7:".
fn line_number_in(reason: &str) -> Option<usize> {
    let after_line = reason.trim_start_matches("the table at ").strip_prefix("line ")?;
    after_line.split(':').next()?.parse().ok()
}
