//! Benchmarks that are commands of `deepswell`.

use std::process::{Command, ExitCode};

pub fn run(command: &[&str]) -> std::io::Result<ExitCode> {
    // cargo adds a flag of its own.
    let arguments = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    let status = Command::new(env!("CARGO_BIN_EXE_deepswell")).args(command).args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
