//! `sinew clean`

use std::path::PathBuf;

use anyhow::Result;
use sinew::document::Command;
use sinew::document::command::Clean;

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Prune weights under W
    #[arg(long, value_name = "W", default_value_t = Clean::default().below, allow_negative_numbers = true)]
    below: f32,
    /// Keep each vertex's N largest weights, from 1 to 12 [default: 4, or the file's own maximum]
    #[arg(long, value_name = "N")]
    max_influences: Option<usize>,
    /// Leave far islands of a joint's weight as they are
    #[arg(long)]
    keep_strays: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { below, max_influences, keep_strays, .. } = arguments;
    let clean = Clean { below, max_influences, strays: !keep_strays, ..Clean::default() };
    super::tool::run(open(&arguments.file)?, &arguments.file, &Command::Clean(clean), &arguments.output)
}
