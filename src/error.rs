//! The crate's one error type, and the range check that guards every setting.

use std::ops::RangeInclusive;
use std::path::PathBuf;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as one line that names the cause and the remedy.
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
    /// The graphics adapter is missing, or cannot do what was asked.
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
    },
    /// One line of a combat file is wrong.
    #[error("{}: line {line}: {reason}", path.display())]
    #[non_exhaustive]
    Line {
        /// The file.
        path: PathBuf,
        /// From 1.
        line: usize,
        /// What is wrong with it.
        reason: String,
    },
}

/// Passes if `value` lies in `range`, which NaN never does.
#[inline]
pub(crate) fn check(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange { name, value, min: *range.start(), max: *range.end() })
}

/// Passes if `holds`; otherwise fails with `remedy`.
pub(crate) fn require(holds: bool, remedy: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(remedy.to_owned())) }
}

/// Passes if `time_s` is within three centuries of zero, where `f64` still resolves a ripple's phase.
pub(crate) fn check_time(time_s: f64) -> Result<()> {
    check("time (s)", time_s, -1e10..=1e10)
}

/// Passes if it is within ten turns. It is named in degrees.
pub(crate) fn check_bearing(name: &'static str, bearing_rad: f64) -> Result<()> {
    check(name, bearing_rad.to_degrees(), -3600.0..=3600.0)
}

/// How far from the origin the world reaches (m). `f64` resolves 0.1 µm there.
pub(crate) const WORLD_REACH_M: f64 = 1e9;

/// Passes if every coordinate lies within [`WORLD_REACH_M`].
pub(crate) fn check_position(name: &'static str, coordinates_m: &[f64]) -> Result<()> {
    coordinates_m.iter().try_for_each(|&value| check(name, value, -WORLD_REACH_M..=WORLD_REACH_M))
}
