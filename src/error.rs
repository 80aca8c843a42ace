//! The crate's one error type, its kinds, and the checks that guard every setting.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as one line that names the cause and the remedy.
///
/// Show the message to a person, and match on [`kind`](Self::kind) in code. The wording may change between releases.
///
/// ```
/// use deepswell::{ErrorKind, Hull};
///
/// let error = Hull::from_bytes(b"not a hull").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Malformed);
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its range.
    #[error("{name} is {value:?}; give a number from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting, with its unit.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least value allowed.
        min: f64,
        /// The greatest value allowed.
        max: f64,
    },
    /// Settings or arguments that do not fit together.
    #[error("{0}")]
    Invalid(String),
    /// The graphics adapter is missing, is lost, or cannot do what was asked.
    #[error("{0}")]
    Gpu(String),
    /// A file could not be read, understood or written.
    #[error("{}: {reason}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, with the line where there is one.
        reason: String,
        /// The kind of the underlying failure.
        kind: ErrorKind,
    },
    /// One line of a combat file is wrong.
    #[error("{}: line {line}: {reason}", path.display())]
    #[non_exhaustive]
    Line {
        /// The file.
        path: PathBuf,
        /// The number of the line, counted from 1.
        line: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// Any other failure, such as an unknown id, damaged bytes or an address that is in use.
    #[error("{message}")]
    #[non_exhaustive]
    Other {
        /// Which failure it is.
        kind: ErrorKind,
        /// The cause and the remedy.
        message: String,
    },
}

/// The category of an [`Error`], for a caller that handles some failures and reports the rest.
///
/// Data has the same kind of error whether it came from a file or from bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A number is NaN, infinite or outside its range.
    OutOfRange,
    /// Settings or arguments do not fit together, or a call was made at the wrong time.
    Invalid,
    /// An id or a name refers to nothing. What it referred to may have been removed.
    UnknownId,
    /// A station is in use by another character.
    Occupied,
    /// A hull cannot float the mass that it was given.
    TooHeavy,
    /// An input or a collection is past a stated limit of size, count or nesting.
    TooLarge,
    /// A file does not exist.
    NotFound,
    /// A file could not be read or written for another reason, such as its permissions or a full disk.
    Io,
    /// Data is damaged, cut short, or not written as its format requires.
    Malformed,
    /// Data was written by a newer release of deepswell.
    NewerVersion,
    /// Data is sound, but uses a format or an extension that this build cannot read.
    Unsupported,
    /// A match or a replay was made with other ships, land or rules than the ones given.
    Mismatch,
    /// An address could not be bound, resolved or reached.
    Network,
    /// The graphics adapter is missing, is lost, or cannot do what was asked.
    Gpu,
}

impl Error {
    /// The category of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::OutOfRange { .. } => ErrorKind::OutOfRange,
            Self::Invalid(_) => ErrorKind::Invalid,
            Self::Gpu(_) => ErrorKind::Gpu,
            Self::Line { .. } => ErrorKind::Malformed,
            Self::File { kind, .. } | Self::Other { kind, .. } => *kind,
        }
    }

    /// An error of the given kind. The message names the cause and then, after a semicolon, the remedy.
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        match kind {
            ErrorKind::Invalid => Self::Invalid(message),
            ErrorKind::Gpu => Self::Gpu(message),
            _ => Self::Other { kind, message },
        }
    }

    /// The error for a file that could not be opened or read.
    #[allow(dead_code, reason = "only the features that read files use it")]
    pub(crate) fn cannot_read(error: &io::Error) -> Self {
        let kind = if error.kind() == io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::new(kind, format!("cannot read it ({error}); check the path"))
    }

    /// The error for a failed read whose message has its remedy already.
    #[allow(dead_code, reason = "only the features that read files use it")]
    pub(crate) fn from_read(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            io::ErrorKind::FileTooLarge => ErrorKind::TooLarge,
            io::ErrorKind::InvalidData => ErrorKind::Malformed,
            _ => ErrorKind::Io,
        };
        Self::new(kind, error.to_string())
    }

    /// Names the file that this error is about, and keeps its kind.
    #[allow(dead_code, reason = "only the features that read files use it")]
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::File { path: path.to_owned(), reason: self.to_string(), kind: self.kind() }
    }
}

/// How far from the origin the world reaches (m). `f64` resolves 0.1 µm there.
pub(crate) const WORLD_REACH_M: f64 = 1e9;

/// The furthest time from zero (s). It is three centuries, where `f64` still resolves a ripple's phase.
const MAX_TIME_S: f64 = 1e10;

/// The largest bearing, which is ten turns. A larger one is more likely a mistake of units than a direction.
const MAX_BEARING_DEG: f64 = 3600.0;

/// Passes if `value` lies in `range`, which NaN never does.
#[inline]
pub(crate) fn check(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange { name, value, min: *range.start(), max: *range.end() })
}

/// Passes if the condition holds, and otherwise fails with [`Error::Invalid`].
pub(crate) fn require(condition: bool, message: &str) -> Result<()> {
    require_or(condition, ErrorKind::Invalid, message)
}

/// Passes if the condition holds, and otherwise fails with an error of the given kind.
pub(crate) fn require_or(condition: bool, kind: ErrorKind, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::new(kind, message)) }
}

/// Passes if a time is within [`MAX_TIME_S`] of zero.
pub(crate) fn check_time(time_s: f64) -> Result<()> {
    check("time (s)", time_s, -MAX_TIME_S..=MAX_TIME_S)
}

/// Passes if a bearing is within [`MAX_BEARING_DEG`] of zero. The error gives it in degrees.
pub(crate) fn check_bearing(name: &'static str, bearing_rad: f64) -> Result<()> {
    check(name, bearing_rad.to_degrees(), -MAX_BEARING_DEG..=MAX_BEARING_DEG)
}

/// Passes if every coordinate lies within [`WORLD_REACH_M`] of zero.
pub(crate) fn check_position(name: &'static str, coordinates_m: &[f64]) -> Result<()> {
    for &coordinate_m in coordinates_m {
        check(name, coordinate_m, -WORLD_REACH_M..=WORLD_REACH_M)?;
    }
    Ok(())
}

/// Makes untrusted text, such as a player's name, safe to show or to log: it is cut short and has no control characters.
#[cfg(feature = "world")]
pub(crate) fn tidy(text: &str, max_characters: usize) -> String {
    text.chars().filter(|character| !character.is_control()).take(max_characters).collect()
}
