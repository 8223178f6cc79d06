//! `sinew fix`

use std::path::PathBuf;

use anyhow::Result;
use sinew::document::Command;
use sinew::document::command::Fix;

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Repair the warnings too
    #[arg(long)]
    warnings: bool,
    /// Also bring each vertex down to N influences, from 1 to 12
    #[arg(long, value_name = "N")]
    max_influences: Option<usize>,
}

pub fn run(Arguments { file, output, warnings, max_influences }: Arguments) -> Result<()> {
    super::tool::run(open(&file)?, &file, &Command::Fix(Fix { findings: None, warnings, max_influences }), &output)
}
