//! `sinew export`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::document::Command;
use sinew::document::command::SetOptions;

use super::output::{open, say, warn_of_input, write};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep each vertex's N largest weights, from 1 to 12 [default: 4, or the file's own maximum]
    #[arg(long, value_name = "N")]
    max_influences: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut document = open(&arguments.file)?;
    let limit = SetOptions { max_influences: arguments.max_influences, ..SetOptions::default() };
    document.apply(&Command::Options(limit)).context("--max-influences")?;
    let outcome = write(&document, &arguments.output)?;
    warn_of_input(&arguments.file, &document);
    say(&outcome)
}
