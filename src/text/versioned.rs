//! Parses a TOML file that declares its `version`, and gives each error its line.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::{backslashes, line_at, strict, suggestions};
use crate::{Error, ErrorKind, Result};

/// The one key that is read before the others.
#[derive(Deserialize)]
struct VersionOnly {
    version: Option<Spanned<u32>>,
}

/// Parses the TOML text of a file whose `version` must be from 1 to `newest`.
///
/// # Errors
/// [`NewerVersion`](ErrorKind::NewerVersion) if the version is above `newest`, and otherwise
/// [`Malformed`](ErrorKind::Malformed).
pub fn parse<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T> {
    let table = DeTable::parse(text).map_err(|error| from_syntax_error(text, &error))?;

    // The version is checked first, since a newer file may well have keys that are unknown here.
    let VersionOnly { version } =
        VersionOnly::deserialize(Deserializer::from(table.clone())).map_err(|error| from_toml_error(text, &error))?;
    if let Some(version) = &version {
        check_version(text, version, newest)?;
    }
    if let Some(offset) = backslashes::first_escaped_path(text, table.get_ref()) {
        return Err(error_at(ErrorKind::Malformed, line_at(text, offset), backslashes::REMEDY));
    }
    let parsed = strict::deserialize(Deserializer::from(table)).map_err(|error| from_toml_error(text, &error))?;

    // A missing version is reported last, so that a misspelt one is reported as an unknown key.
    if version.is_none() {
        let message = format!("there is no version; put `version = {newest}` on the first line");
        return Err(Error::new(ErrorKind::Malformed, message));
    }
    Ok(parsed)
}

/// Converts one table of `text`. An error keeps its kind, and gains the number of the table's first line.
#[cfg(feature = "import")]
pub(crate) fn located<T, U>(text: &str, table: Spanned<T>, convert: impl FnOnce(T) -> Result<U>) -> Result<U> {
    let start = table.span().start;
    convert(table.into_inner())
        .map_err(|error| Error::new(error.kind(), format!("the table at line {}: {error}", line_at(text, start))))
}

fn check_version(text: &str, version: &Spanned<u32>, newest: u32) -> Result<()> {
    let line = line_at(text, version.span().start);
    match *version.get_ref() {
        0 => Err(error_at(ErrorKind::Malformed, line, "versions start at 1; write `version = 1`")),
        found if found > newest => {
            let message = format!("version {found} is newer than this deepswell reads ({newest}); upgrade deepswell");
            Err(error_at(ErrorKind::NewerVersion, line, &message))
        }
        _ => Ok(()),
    }
}

fn from_syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let line = line_of(text, error);
    let line_text = text.lines().nth(line - 1).unwrap_or_default();
    if backslashes::is_cause_of(error.message(), line_text) {
        return error_at(ErrorKind::Malformed, line, backslashes::REMEDY);
    }
    from_toml_error(text, error)
}

fn from_toml_error(text: &str, error: &toml::de::Error) -> Error {
    error_at(ErrorKind::Malformed, line_of(text, error), &suggestions::reworded(error.message()))
}

fn line_of(text: &str, error: &toml::de::Error) -> usize {
    line_at(text, error.span().map_or(0, |span| span.start))
}

fn error_at(kind: ErrorKind, line: usize, message: &str) -> Error {
    Error::new(kind, format!("line {line}: {message}"))
}
