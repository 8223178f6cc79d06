//! `sinew transfer`

use std::path::PathBuf;

use anyhow::Result;
use sinew::document::Command;
use sinew::document::command::Transfer;

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// The .glb, .gltf, .vrm or .sinew that gets the weights
    file: PathBuf,
    /// The character or project that has them
    #[arg(long, value_name = "SOURCE")]
    from: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Take the source where it stands, and do not scale, move or pose it to fit
    #[arg(long)]
    no_fit: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let transfer = Transfer { file: Some(arguments.from), fit: !arguments.no_fit, ..Transfer::default() };
    super::tool::run(open(&arguments.file)?, &arguments.file, &Command::Transfer(transfer), &arguments.output)
}
