//! Times each pass of a frame by running `deepswell view --timings`.
//!
//! `cargo bench --bench frame [-- --quality low --resolution 2560x1440 --scene NAME]`

mod harness;

fn main() -> std::io::Result<std::process::ExitCode> {
    harness::run_command(env!("CARGO_BIN_EXE_deepswell"), &["view", "--timings"])
}
