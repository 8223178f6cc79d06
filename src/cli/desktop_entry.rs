//! `sinew desktop-entry`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sinew::base::files;

use super::output::{name_of, printable, say};

const ENTRY: &str = include_str!("../../assets/sinew.desktop");
const ICON: &str = include_str!("../../assets/icon.svg");
const TYPES: &str = include_str!("../../assets/mime.xml");

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of shared data to put it in [default: $XDG_DATA_HOME, or ~/.local/share]
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let named = std::env::var_os("XDG_DATA_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = arguments.into.or(named).or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    let folder = folder.context("there is no home folder; give --into")?;
    // A desktop's own PATH seldom has Cargo's folder.
    let program = std::env::current_exe().context("cannot tell where sinew is")?;
    let entry = ENTRY.replace("Exec=sinew", &format!("Exec={}", quoted(&program)));
    for (name, text) in [
        ("applications/sinew.desktop", entry.as_str()),
        ("icons/hicolor/scalable/apps/sinew.svg", ICON),
        ("mime/packages/sinew.xml", TYPES),
    ] {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), std::fs::create_dir_all).with_context(name_of(&path))?;
        files::replace_with(&path, text.as_bytes()).with_context(name_of(&path))?;
        say(&printable(&format!("wrote {}", path.display())))?;
    }
    Ok(())
}

/// A desktop entry's text is unescaped twice: as a value, and then as a command line.
fn quoted(program: &Path) -> String {
    let escaped = |letter: char| match letter {
        '"' | '`' | '$' => format!(r"\\{letter}"),
        '\\' => r"\\\\".to_owned(),
        '\n' => r"\n".to_owned(),
        '%' => "%%".to_owned(),
        _ => letter.to_string(),
    };
    format!("\"{}\"", program.to_string_lossy().chars().map(escaped).collect::<String>())
}
