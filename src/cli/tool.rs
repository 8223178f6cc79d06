//! What the subcommands that run one tool over a whole character share.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use sinew::base::Progress;
use sinew::document::{Command, Document, is_project_name};

use super::output::{name_of, printable, say, warn, warn_of_input, write};

/// Works on a new layer if a project is read or written.
pub fn run(mut document: Document, input: &Path, command: &Command, output: &Path) -> Result<()> {
    let adds_own = matches!(command, Command::Bind(_) | Command::Transfer(_) | Command::Fix(_));
    let layer = (!adds_own && (is_project_name(output) || document.is_project())).then(|| command.label());
    let outcome = with_progress(command.label(), document.progress().clone(), || match command {
        Command::Relink(_) | Command::Rig(_) | Command::Repose(_) | Command::Retarget(_) => document.apply(command),
        _ => document.apply_to_all(command, layer),
    });
    // These name the file that they read.
    let report = if matches!(command, Command::ImportWeights(_) | Command::Relink(_) | Command::Retarget(_)) {
        outcome?
    } else {
        outcome.with_context(name_of(input))?
    };
    let written = write(&document, output)?;
    warn_of_input(input, &document);
    report.remark.iter().for_each(|remark| warn(input, remark));
    say(&printable(&report.outcome()))?;
    say(&written)
}

/// Shows how far long work has come, if standard error is a terminal.
pub fn with_progress<T>(label: &str, progress: Progress, work: impl FnOnce() -> T) -> T {
    let (running, ended) = channel::<()>();
    std::thread::scope(|scope| {
        if std::io::stderr().is_terminal() {
            scope.spawn(move || {
                let mut line = String::new();
                while ended.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                    line = if progress.fraction() > 0.0 {
                        format!("{label} {:3.0}%", 100.0 * progress.fraction())
                    } else {
                        line
                    };
                    let _ = write!(std::io::stderr(), "\r{line}");
                }
                let _ = write!(std::io::stderr(), "\r{:1$}\r", "", line.len());
            });
        }
        let outcome = work();
        drop(running);
        outcome
    })
}
