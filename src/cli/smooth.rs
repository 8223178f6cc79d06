//! `sinew smooth`

use std::path::PathBuf;

use anyhow::Result;
use sinew::document::Command;
use sinew::document::command::Smooth;

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How often each point moves halfway to its neighbours, from 1 to 1000
    #[arg(long, value_name = "N", default_value_t = Smooth::default().passes)]
    passes: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let smooth = Smooth { passes: arguments.passes, ..Smooth::default() };
    super::tool::run(open(&arguments.file)?, &arguments.file, &Command::Smooth(smooth), &arguments.output)
}
