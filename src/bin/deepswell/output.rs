//! Messages and files for the user.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use deepswell::net::Role;

/// Prints one line to standard error, whatever text the user's input has put in it.
pub fn note(message: &str) {
    let escaped = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    // If standard error is closed too, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", message.chars().map(escaped).collect::<String>());
}

#[derive(Clone, Copy, Debug)]
pub enum NetMode {
    DedicatedServer,
    ListenServer,
    Client,
}

/// A line about a match, with what this machine is, and what it is to the thing that the line is about.
pub fn log(mode: NetMode, role: Role, message: &str) {
    note(&format!("[{mode:?} {role:?}] {message}"));
}

/// Named figures, as JSON or as a table.
pub fn figures(report: &impl serde::Serialize, is_json: bool) -> Result<()> {
    const NAME_WIDTH: usize = 22;
    let mut out = io::stdout().lock();
    if is_json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(report)?)?);
    }
    let figures = serde_json::to_value(report)?;
    let figures = figures.as_object().into_iter().flatten();
    let width = figures.clone().map(|(name, _)| name.len() + 2).fold(NAME_WIDTH, usize::max);
    for (name, value) in figures {
        match value.as_f64().filter(|_| value.is_f64()) {
            Some(number) => writeln!(out, "{name:<width$}{number:.3}")?,
            None if value.is_null() => writeln!(out, "{name:<width$}none")?,
            None => writeln!(out, "{name:<width$}{}", value.to_string().trim_matches('"'))?,
        }
    }
    Ok(())
}

pub fn warn(warning: &str) {
    note(&format!("warning: {warning}"));
}

pub fn report(error: &str) {
    note(&format!("error: {error}"));
}

/// clap's several lines as one, without the usage.
pub fn usage_error(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause: Vec<_> = lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more")).collect();
    format!("{}; see --help", cause.join(" ").trim_start_matches("error: ").replace(" tip:", ";"))
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a file whole or not at all.
pub fn save(path: &Path, contents: &[u8]) -> Result<()> {
    crate::files::write_whole(path, contents).map_err(|error| cannot_write(path, &error))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("{}: {}", path.display(), crate::files::cannot_write(error))
}

/// Refuses a name that promises another format than the one that will be written.
pub fn file_ending_in(extension: &'static str) -> impl Fn(&str) -> Result<std::path::PathBuf, String> + Clone {
    move |name| match Path::new(name).extension() {
        Some(other) if !other.eq_ignore_ascii_case(extension) => Err(format!("end the name in .{extension}")),
        _ => Ok(name.into()),
    }
}
