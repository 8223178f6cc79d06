//! What the subcommands that run one tool over a whole character share.

use std::path::Path;

use anyhow::{Context, Result};
use sinew::document::{Command, Document, is_project_name};

use super::output::{name_of, printable, say, warn, warn_of_input, write};

/// Works on a new layer if a project is written, or if there are layers already.
pub fn run(mut document: Document, input: &Path, command: &Command, output: &Path) -> Result<()> {
    let needs_layer = is_project_name(output) || document.is_project();
    let outcome = document.apply_to_all(command, needs_layer.then(|| command.label()));
    // A command that reads a file names that one.
    let report = if command.clone().file_mut().is_some() { outcome? } else { outcome.with_context(name_of(input))? };
    let written = write(&document, output)?;
    warn_of_input(input, &document);
    report.remark.iter().for_each(|remark| warn(input, remark));
    say(&printable(&report.outcome()))?;
    say(&written)
}
