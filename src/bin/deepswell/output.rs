//! Writes the command's messages, reports and files.
//!
//! Results go to standard output, so that they can be piped. Everything else goes to standard error, one line to a
//! message.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use deepswell::net::Role;

/// Prints one line to standard error. Control characters are escaped, since a message may quote the user's input.
pub fn note(message: &str) {
    let mut line = String::new();
    for character in message.chars() {
        if character.is_control() {
            line.extend(character.escape_debug());
        } else {
            line.push(character);
        }
    }
    // If standard error is closed too, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints a warning, after which the command goes on.
pub fn warn(warning: &str) {
    note(&format!("warning: {warning}"));
}

pub fn warn_of_each(warnings: &[String]) {
    for warning in warnings {
        warn(warning);
    }
}

/// Prints an error.
pub fn report(error: &str) {
    note(&format!("error: {error}"));
}

/// The part that this process plays in a networked match, by Unreal's names.
#[derive(Clone, Copy, Debug)]
pub enum NetMode {
    DedicatedServer,
    ListenServer,
    Client,
}

/// Prints a line of a match's log, with this process's net mode and its role toward the subject of the line.
pub fn log(mode: NetMode, role: Role, message: &str) {
    note(&format!("[{mode:?} {role:?}] {message}"));
}

/// Prints a struct's fields to standard output, as a JSON object or as a table of names and values.
pub fn figures(report: &impl serde::Serialize, is_json: bool) -> Result<()> {
    const MIN_NAME_WIDTH: usize = 22;
    const COLUMN_GAP: usize = 2;

    let mut out = io::stdout().lock();
    if is_json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(report)?)?);
    }
    let serde_json::Value::Object(figures) = serde_json::to_value(report)? else { return Ok(()) };
    let width = figures.keys().map(|name| name.len() + COLUMN_GAP).fold(MIN_NAME_WIDTH, usize::max);
    for (name, value) in &figures {
        writeln!(out, "{name:<width$}{}", table_cell(value))?;
    }
    Ok(())
}

fn table_cell(value: &serde_json::Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() => format!("{number:.3}"),
        _ if value.is_null() => "none".to_owned(),
        _ => value.to_string().trim_matches('"').to_owned(),
    }
}

/// Joins clap's error and its tip into one line, and leaves out the usage.
pub fn usage_error(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause: Vec<_> = lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more")).collect();
    format!("{}; see --help", cause.join(" ").trim_start_matches("error: ").replace(" tip:", ";"))
}

/// Whether the error is only that the reader of standard output has stopped reading, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a file atomically, so that a failure leaves the old one as it was.
pub fn save(path: &Path, contents: &[u8]) -> Result<()> {
    crate::files::write_whole(path, contents).map_err(|error| cannot_write(path, &error))
}

/// The error for a file that could not be written, with its path and a remedy.
pub fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("{}: {}", path.display(), crate::files::cannot_write(error))
}

/// Makes a parser for the name of an output file. It refuses an extension that is not that of the format written.
pub fn file_ending_in(extension: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |name| match Path::new(name).extension() {
        Some(other) if !other.eq_ignore_ascii_case(extension) => Err(format!("end the name in .{extension}")),
        _ => Ok(name.into()),
    }
}
