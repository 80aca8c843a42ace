//! Times the GPU's FFT kernels by running `deepswell bench`.
//!
//! `cargo bench --bench fft [-- --csv --sizes 128,256 --adapter NAME]`

mod harness;

fn main() -> std::io::Result<std::process::ExitCode> {
    harness::run_command(env!("CARGO_BIN_EXE_deepswell"), &["bench"])
}
