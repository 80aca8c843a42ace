//! A node-graph editor for a weapon's combos. This is the code behind `deepswell combo`.
//!
//! The editor has no model of the graph. It edits the file's TOML in place, and after every change it loads that text
//! with the game's own [`Loader`](crate::combat::Loader). So it keeps the file's comments, and it accepts exactly what
//! the game accepts.

mod app;
mod canvas;
mod document;
mod inspector;
mod preview;
mod toml_items;

use std::path::Path;

use crate::Result;
use crate::window::{self, DisplaySettings};

/// Edits a weapon's file in a window, and returns when that has been closed.
///
/// A file that does not exist yet starts as a weapon with one attack. If the window closes with unsaved changes, they
/// are written beside the file, with `.unsaved` added to its name. A process can open a window once, on its main thread.
///
/// # Errors
/// If the file cannot be read, is not TOML or has no `[weapon]`, or if its folder does not exist.
/// [`Gpu`](crate::ErrorKind::Gpu) if there is no display or graphics adapter, or if the device fails.
///
/// # Panics
/// If it is called on any thread but the main one.
pub fn edit(path: impl AsRef<Path>, display: &DisplaySettings) -> Result<()> {
    let document = document::Document::open(path.as_ref())?;
    window::run(display, "edit the file as text, and use `deepswell check`", |_, _| {
        Ok(app::EditorApp::new(document, display.log))
    })
}
