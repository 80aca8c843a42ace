//! One error of a loader, with what its message tells of where it is and what kind it is.

use std::path::{Path, PathBuf};

use deepswell::Error;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    pub path: PathBuf,
    /// From 1.
    pub line: Option<usize>,
    /// With the line, and without the path.
    pub reason: String,
}

/// As in "mass (kg) is -4.0; give a number from 0.001 to 1000000000".
pub struct OutOfRange {
    pub value: f64,
    pub min: f64,
    pub max: f64,
}

impl Mistake {
    /// `path` is the file that was being read, for an error that names none.
    pub fn new(error: Error, path: &Path) -> Self {
        let (path, reason) = match error {
            Error::File { path, reason, .. } => (path, reason),
            Error::Line { path, line, reason, .. } => (path, format!("line {line}: {reason}")),
            other => (path.to_owned(), other.to_string()),
        };
        let numbered = reason.trim_start_matches("the table at ").strip_prefix("line ");
        let line = numbered.and_then(|rest| rest.split(':').next()?.parse().ok());
        Self { path, line, reason }
    }

    pub fn out_of_range(&self) -> Option<OutOfRange> {
        let (subject, range) = self.reason.split_once("; give a number from ")?;
        let (min, max) = range.split_once(" to ")?;
        let value = subject.rsplit(' ').next()?;
        Some(OutOfRange { value: value.parse().ok()?, min: min.parse().ok()?, max: max.parse().ok()? })
    }

    /// Whether it is about one key or value as that is written, and so cannot be caused by the lack of another.
    pub fn is_local(&self) -> bool {
        const PHRASES: [&str; 7] =
            ["unknown ", "invalid ", "this must be ", "too many items", "backslash", "given twice", "cannot read it"];
        PHRASES.iter().any(|phrase| self.reason.contains(phrase))
    }

    /// Whether it complains of this name, or of a tag's parent, as something that is not there.
    pub fn misses(&self, name: &str) -> bool {
        let complaint = self.reason.split(';').next().unwrap_or_default();
        let mut quoted = complaint.split(['`', '"']).skip(1).step_by(2);
        let is_misspelling = complaint.contains("unknown key") || complaint.contains("unknown value");
        !is_misspelling && quoted.any(|word| name == word || name.starts_with(&format!("{word}.")))
    }
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.reason)
    }
}
