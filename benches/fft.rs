//! `cargo bench --bench fft [-- --csv --sizes 128,256 --adapter NAME]` runs `deepswell bench`.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    // cargo adds a flag of its own.
    let arguments = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    let status = Command::new(env!("CARGO_BIN_EXE_deepswell")).arg("bench").args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
