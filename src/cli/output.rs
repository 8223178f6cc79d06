//! What the subcommands share: opening with warnings, and talking to the terminal.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sinew::base::counted;
use sinew::document::{Document, is_json_name, is_project_name};

/// Prints a result. A reader that has left, as `head` does, is no error.
pub fn say(text: &str) -> Result<()> {
    // JSON leaves some of these letters bare in its strings, and reads this spelling as the same.
    let spelt = |letter: char| match steers(letter) && letter != '\n' {
        true => format!("\\u{:04x}", u32::from(letter)),
        false => letter.to_string(),
    };
    let text: String = if text.contains(steers) { text.chars().map(spelt).collect() } else { text.to_owned() };
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to standard output"),
        _ => Ok(()),
    }
}

/// Prints one line on standard error.
pub fn complain(message: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr(), "sinew: {}", printable(message));
}

pub fn warn(path: &Path, message: &str) {
    complain(&format!("warning: {}: {message}", path.display()));
}

/// Names come from files, and must not be able to break a line or steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if steers(letter) { letter.escape_default().to_string() } else { letter.to_string() })
        .collect()
}

/// Control characters, the Unicode line breaks, and the marks that turn the direction of writing.
fn steers(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn name_of(path: &Path) -> impl FnOnce() -> String {
    move || path.display().to_string()
}

pub fn open(path: &Path) -> Result<Document> {
    Document::open(path).with_context(name_of(path))
}

/// Warnings wait until the work is done, so that a failure is the only line on standard error.
pub fn warn_of_input(path: &Path, document: &Document) {
    document.character().warnings.iter().for_each(|warning| warn(path, warning));
}

/// Saves a project or exports the character, as the name's ending says. Gives what to tell of it.
pub fn write(document: &Document, path: &Path) -> Result<String> {
    let outcome = if is_project_name(path) {
        document.snapshot().save(path).with_context(name_of(path))?;
        format!("a project of {}", counted(document.layers().layers().len(), "layer"))
    } else {
        let exported = document.snapshot().export(path).with_context(name_of(path))?;
        exported.warnings.iter().for_each(|warning| warn(path, warning));
        if is_json_name(path) {
            "the weights alone".to_owned()
        } else {
            format!("{} vertices have new weights", exported.changed_vertices)
        }
    };
    Ok(printable(&format!("wrote {}: {outcome}", path.display())))
}
