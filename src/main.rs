//! Reads the arguments, then opens the window or runs a subcommand.

#[cfg(feature = "gui")]
mod app;
mod cli;
#[cfg(feature = "gui")]
mod ui;

use std::process::ExitCode;

/// A check found an error.
const EXIT_FAILED_CHECK: u8 = 1;
/// Bad input or usage.
const EXIT_BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    match cli::run() {
        Ok(code) => code,
        Err(error) => {
            cli::complain(&format!("{error:#}"));
            ExitCode::from(EXIT_BAD_INPUT)
        }
    }
}
