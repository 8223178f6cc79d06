//! Reads the arguments, then opens the window or runs a subcommand.

#[cfg(feature = "gui")]
mod app;
mod cli;
#[cfg(feature = "gui")]
mod ui;

use std::process::ExitCode;

/// Bad input or usage.
const EXIT_BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            cli::complain(&format!("{error:#}"));
            ExitCode::from(EXIT_BAD_INPUT)
        }
    }
}
