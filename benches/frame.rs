//! Each pass of a frame: `cargo bench --bench frame [-- --quality low --resolution 2560x1440 --scene NAME]`.

mod command;

fn main() -> std::io::Result<std::process::ExitCode> {
    command::run(&["view", "--timings"])
}
