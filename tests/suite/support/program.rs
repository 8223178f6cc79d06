//! Running the built program.

use std::path::Path;
use std::process::{Command, Output};

use super::sample_glb;

pub fn sinew() -> Command {
    Command::new(env!("CARGO_BIN_EXE_sinew"))
}

pub fn sinew_in(folder: &Path, arguments: &[&str]) -> Output {
    sinew().current_dir(folder).args(arguments).output().unwrap()
}

/// For arguments that have no spaces in them.
pub fn sinew_line(folder: &Path, line: &str) -> Output {
    sinew_in(folder, &line.split(' ').collect::<Vec<_>>())
}

/// Checks that a run succeeds, and gives what it printed.
#[track_caller]
pub fn succeed(folder: &Path, line: &str) -> String {
    let output = sinew_line(folder, line);
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A run after `limits`, which are commands of the shell.
pub fn sinew_within(folder: &Path, limits: &str, line: &str) -> Output {
    let line = format!("{limits}; exec '{}' {line}", env!("CARGO_BIN_EXE_sinew"));
    Command::new("sh").current_dir(folder).args(["-c", &line]).output().unwrap()
}

/// A run in which every write fails after its first few kilobytes.
#[cfg(unix)]
pub fn sinew_on_a_full_disk(folder: &Path, line: &str) -> Output {
    sinew_within(folder, "trap '' XFSZ; ulimit -f 100", line)
}

/// Checks that a run failed as bad input should, and gives its message.
#[track_caller]
pub fn complaint(output: &Output) -> String {
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
    message
}

/// A new folder with the sample in it, as `hero.glb`.
pub fn folder_with_sample() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hero.glb"), sample_glb()).unwrap();
    folder
}
