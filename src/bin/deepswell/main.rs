//! The `deepswell` command. It parses flags, calls the library and prints the result.
//!
//! Each subcommand is a module with its `Arguments` and a `run` function. A failure is one line on standard error. The
//! exit status is then 2 for a mistake in the flags, and 1 for anything else.

mod bake;
#[cfg(feature = "backends")]
mod bench;
mod check;
#[cfg(feature = "viewer")]
mod combo;
#[cfg(feature = "viewer")]
mod display_flags;
#[path = "../../files.rs"]
#[expect(dead_code, reason = "the command uses only a part of this file")]
mod files;
mod flags;
mod float;
#[cfg(feature = "backends")]
mod graphics;
mod hull;
mod hull_flags;
mod interrupt;
mod match_flags;
mod output;
mod own_ship;
mod play;
mod plot;
mod points;
mod race;
mod rao;
mod sample;
mod sea;
mod serve;
mod soak;
mod trial;
#[cfg(feature = "viewer")]
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};

const USAGE_ERROR_STATUS: u8 = 2;

/// An ocean and buoyancy engine for games. With no command, it opens the ocean in a window.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    view: view::Arguments,
    #[command(flatten)]
    flags: flags::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Open the ocean in a window, or save a picture of it
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Sail a ship and fight it, or race powerboats, with a window or none
    Play(Box<play::Arguments>),
    /// Run a match for others to join, with no window or GPU
    Serve(serve::Arguments),
    /// Run a server and bot clients over a simulated link, and print what was measured
    Soak(soak::Arguments),
    /// Edit a weapon's combo graph
    #[cfg(feature = "viewer")]
    Combo(combo::Arguments),
    /// List what is wrong with a scene, a ship file, a combat file, a model or a folder of them
    Check(check::Arguments),
    /// Print the sea's wave height and periods
    Sea(sea::Arguments),
    /// Read x,z,t as CSV, and write the water's height, normal and velocity there
    Sample(sample::Arguments),
    /// Print how a ship model floats: its hydrostatics, stability and natural periods
    Hull(hull::Arguments),
    /// Measure a hull's heave, pitch and roll in regular waves, as CSV
    Rao(rao::Arguments),
    /// Run a ship's trials: resistance, top speed, turning, zig-zag, crash stop and polar
    Trial(trial::Arguments),
    /// Float a hull on the sea, and write its motion as CSV
    Float(float::Arguments),
    /// Write each cascade's displacement, normal and foam as OpenEXR files, for another program
    Bake(bake::Arguments),
    /// Time the FFT kernels on this machine's adapter
    #[cfg(feature = "backends")]
    Bench(bench::Arguments),
}

/// Refuses flags before the command that clap would accept and then ignore.
fn check_flag_positions(cli: &Cli) -> Result<()> {
    #[cfg(feature = "viewer")]
    ensure!(
        cli.command.is_none() || cli.view == view::Arguments::default(),
        "only the sea's flags can come before the command; put the others after it"
    );
    // Of a list that is given on both sides of the command, clap keeps only the later part.
    let is_swell = |word: &OsString| word == "--swell" || word.as_encoded_bytes().starts_with(b"--swell=");
    let swells_given = std::env::args_os().filter(is_swell).count();
    ensure!(swells_given <= cli.flags.swell.len(), "give every --swell on the same side of the command");
    Ok(())
}

fn run(cli: Cli) -> Result<()> {
    check_flag_positions(&cli)?;
    let flags = cli.flags;
    match cli.command {
        Some(Command::Play(arguments)) => play::run(&arguments, &flags),
        #[cfg(feature = "viewer")]
        Some(Command::Combo(arguments)) => combo::run(&arguments, &flags),
        Some(Command::Serve(arguments)) => serve::run(&arguments, &flags),
        Some(Command::Soak(arguments)) => soak::run(&arguments, &flags),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Sea(arguments)) => sea::run(&arguments, &flags),
        Some(Command::Hull(arguments)) => hull::run(&arguments, &flags),
        Some(Command::Rao(arguments)) => rao::run(&arguments, &flags),
        Some(Command::Trial(arguments)) => trial::run(&arguments, &flags),
        Some(Command::Float(arguments)) => float::run(&arguments, &flags),
        Some(Command::Bake(arguments)) => bake::run(&arguments, &flags),
        Some(Command::Sample(arguments)) => sample::run(&arguments, &flags),
        #[cfg(feature = "backends")]
        Some(Command::Bench(arguments)) => bench::run(&arguments, &flags),
        #[cfg(feature = "viewer")]
        Some(Command::View(arguments)) => view::run(&arguments, &flags),
        #[cfg(feature = "viewer")]
        None => view::run(&cli.view, &flags),
        #[cfg(not(feature = "viewer"))]
        None => {
            anyhow::bail!("this build has no window; give a command (see --help), or build with the viewer feature")
        }
    }
}

/// Turns off Mesa's device-select layer if there is no runtime folder, as in a container. It would print lines that look
/// like errors of ours. This must be called before any other thread is started.
fn silence_mesa() {
    #[expect(unsafe_code, reason = "no safe call sets the environment that a C library reads")]
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn main() -> ExitCode {
    silence_mesa();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            output::report(&output::usage_error(&error));
            return ExitCode::from(USAGE_ERROR_STATUS);
        }
        Err(help) => help.exit(),
    };
    match run(cli) {
        Err(error) if !output::is_closed_pipe(&error) => {
            output::report(&format!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
