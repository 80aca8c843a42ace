//! Runs the `deepswell` command in a temporary folder, with no desktop session and none of the user's settings.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

/// A working folder for the command, which is removed when this is dropped.
pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Writes `ship-v1.toml` and its stored hull, which loads with no slow preparation.
    pub fn write_stored_ship(&self) -> &Self {
        self.write("ship-v1.toml", include_str!("../files/ship-v1.toml"));
        self.write("ship-v1.hull", include_bytes!("../files/ship-v1.hull"))
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The command with these arguments, which are split at spaces. Its three streams are pipes.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deepswell"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env("XDG_CONFIG_HOME", self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        run_with_input(&mut self.command(arguments), "")
    }

    /// Asserts that the command succeeds, and gives its standard output.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        self.succeeds_with_input(arguments, "")
    }

    #[track_caller]
    pub fn succeeds_with_input(&self, arguments: &str, input: &str) -> String {
        let output = run_with_input(&mut self.command(arguments), input);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Asserts that the command succeeds, and parses its standard output as JSON.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(arguments)).unwrap()
    }

    /// Asserts that the command prints nothing but one line of error, which contains `cause`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, cause: &str) {
        self.fails_with_input(arguments, "", cause);
    }

    #[track_caller]
    pub fn fails_with_input(&self, arguments: &str, input: &str, cause: &str) {
        assert_one_line_error(&run_with_input(&mut self.command(arguments), input), arguments, cause);
    }

    /// Asserts that the command fails with one error for each of these causes, in this order. It may also warn.
    #[track_caller]
    pub fn fails_with_each(&self, arguments: &str, causes: &[&str]) {
        let output = self.run(arguments);
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
        let message = String::from_utf8_lossy(&output.stderr);
        let errors: Vec<&str> = message.lines().filter(|line| line.starts_with("error: ")).collect();
        assert_eq!(errors.len(), causes.len(), "{message}");
        for (error, cause) in errors.iter().zip(causes) {
            assert!(error.contains(cause), "expected {cause:?} in: {message}");
        }
    }
}

pub fn run_with_input(command: &mut Command, input: &str) -> Output {
    let mut child = command.spawn().unwrap();
    // A command that fails early will not read its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

#[track_caller]
pub fn assert_one_line_error(output: &Output, arguments: &str, cause: &str) {
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{arguments}: {output:?}");
    let message = String::from_utf8_lossy(&output.stderr);
    let is_one_error = message.starts_with("error: ") && message.lines().count() == 1;
    assert!(is_one_error && message.contains(cause), "{arguments}: {message}");
}
