//! `cargo bench --bench fft [-- --csv --sizes 128,256 --adapter NAME]` runs `deepswell bench`.

mod command;

fn main() -> std::io::Result<std::process::ExitCode> {
    command::run(&["bench"])
}
