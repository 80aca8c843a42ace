//! Reads and writes the project's own files, and words their errors as one line with a remedy.

mod backslashes;
#[cfg(feature = "scene")]
pub(crate) mod merge;
pub(crate) mod strict;

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::error::require;
pub(crate) use crate::files::line_at;
use crate::{Error, ErrorKind, Result, files};

pub(crate) fn in_file(path: &Path, reason: &dyn std::fmt::Display) -> Error {
    Error::File { path: path.to_owned(), reason: reason.to_string(), kind: ErrorKind::Malformed }
}

/// Whole, or not at all.
#[cfg(feature = "import")]
pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    files::write_whole(path, contents)
        .map_err(|error| Error::new(ErrorKind::Io, files::cannot_write(&error)).in_file(path))
}

/// How the `file` should name `other`, so that the two can be moved together.
#[cfg(feature = "import")]
pub(crate) fn path_from(file: &Path, other: &Path) -> String {
    let [file, other] = [file, other].map(|path| {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
        folder.zip(whole.file_name()).map_or(whole.clone(), |(folder, name)| folder.join(name))
    });
    let relative = file.parent().and_then(|folder| pathdiff::diff_paths(&other, folder));
    relative.unwrap_or(other).to_string_lossy().replace('\\', "/")
}

/// The file that a file in `folder` names, with either kind of slash.
#[cfg(feature = "import")]
pub(crate) fn beside(folder: &Path, path: &Path) -> std::path::PathBuf {
    folder.join(path.to_string_lossy().replace('\\', "/"))
}

/// Another's text, fit to show or to log.
#[cfg(feature = "game")]
pub(crate) fn tidy(text: &str, most: usize) -> String {
    text.chars().filter(|it| !it.is_control()).take(most).collect()
}

pub(crate) fn read(path: &Path) -> Result<String> {
    files::read_text(path).map_err(unreadable)
}

#[cfg(feature = "import")]
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    files::read_bytes(path).map_err(unreadable)
}

fn unreadable(error: std::io::Error) -> Error {
    let kind = match error.kind() {
        std::io::ErrorKind::NotFound => ErrorKind::NotFound,
        std::io::ErrorKind::FileTooLarge => ErrorKind::TooLarge,
        std::io::ErrorKind::InvalidData => ErrorKind::Malformed,
        _ => ErrorKind::Io,
    };
    Error::new(kind, error.to_string())
}

/// Parses a file whose `version` must be from 1 to `newest`.
pub fn parse<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<u32>>,
    }
    let table = DeTable::parse(text).map_err(|error| explain_syntax(text, &error))?;
    // The version comes first, since a newer file may well have keys that are unknown here.
    let Versioned { version } =
        Versioned::deserialize(Deserializer::from(table.clone())).map_err(|error| explain(text, &error))?;
    if let Some(version) = &version {
        let refuse =
            |remedy: &str| Err(Error::Invalid(format!("line {}: {remedy}", line_at(text, version.span().start))));
        match *version.get_ref() {
            0 => return refuse("versions start at 1; write `version = 1`"),
            found if found > newest => {
                return refuse(&format!(
                    "version {found} is newer than this deepswell reads ({newest}); upgrade deepswell"
                ));
            }
            _ => {}
        }
    }
    if let Some(offset) = backslashes::first_escaped_path(text, table.get_ref()) {
        return Err(Error::Invalid(format!("line {}: {}", line_at(text, offset), backslashes::REMEDY)));
    }
    let parsed = strict::deserialize(Deserializer::from(table)).map_err(|error| explain(text, &error))?;
    require(version.is_some(), &format!("there is no version; put `version = {newest}` on the first line"))?;
    Ok(parsed)
}

/// Converts one table, and puts its line in front of any error.
#[cfg(feature = "import")]
pub(crate) fn located<T, U>(text: &str, table: Spanned<T>, convert: impl FnOnce(T) -> Result<U>) -> Result<U> {
    let start = table.span().start;
    convert(table.into_inner())
        .map_err(|error| Error::Invalid(format!("the table at line {}: {error}", line_at(text, start))))
}

fn line_of(text: &str, error: &toml::de::Error) -> usize {
    line_at(text, error.span().map_or(0, |span| span.start))
}

fn explain(text: &str, error: &toml::de::Error) -> Error {
    Error::Invalid(format!("line {}: {}", line_of(text, error), reworded(error.message())))
}

fn explain_syntax(text: &str, error: &toml::de::Error) -> Error {
    let line = line_of(text, error);
    if backslashes::is_cause_of(error.message(), text.lines().nth(line - 1).unwrap_or_default()) {
        return Error::Invalid(format!("line {line}: {}", backslashes::REMEDY));
    }
    explain(text, error)
}

pub(crate) fn reworded(message: &str) -> String {
    if message.starts_with("duplicate key") {
        return "this key or table is given twice; keep one, with all its settings".to_owned();
    }
    suggestion(message).unwrap_or_else(|| message.to_owned())
}

pub(crate) fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = known.map(|name| (name, strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase())));
    likeness.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`" to name the nearest.
fn suggestion(message: &str) -> Option<String> {
    let key = message.strip_prefix("unknown field `").map(|rest| ("key", rest));
    let (kind, rest) = key.or_else(|| message.strip_prefix("unknown variant `").map(|rest| ("value", rest)))?;
    let (given, expected) = rest.rsplit_once("`, expected ")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let given: String = given.chars().take(60).collect();
    let nearest = nearest(&given, known.iter().copied())?;
    Some(format!(
        "unknown {kind} `{}`; the nearest is `{nearest}` (known here: {})",
        given.escape_debug(),
        known.join(", ")
    ))
}
