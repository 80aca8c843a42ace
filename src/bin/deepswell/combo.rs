//! `deepswell combo`: a node editor for a weapon's combo graph.

use std::path::PathBuf;

use anyhow::Result;

use crate::display_flags::DisplayFlags;
use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A weapon's file. One that is not there yet starts as a weapon with one cut
    file: PathBuf,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    Ok(deepswell::combo_editor::edit(&arguments.file, &DisplayFlags::default().settings(flags))?)
}
