//! `sinew export`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::document::Command;
use sinew::document::command::SetOptions;

use super::output::{name_of, open, report_export, warn_of_input};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf or .vrm
    file: PathBuf,
    /// The .glb or .vrm to write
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
    let exported = document.snapshot().export(&arguments.output).with_context(name_of(&arguments.output))?;
    warn_of_input(&arguments.file, &document);
    report_export(&arguments.output, &exported)
}
