//! `sinew mirror`

use std::path::PathBuf;

use anyhow::Result;
use sinew::anatomy::Side;
use sinew::document::Command;
use sinew::document::command::Mirror;

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The character's own side to copy
    #[arg(long, value_name = "SIDE", default_value = "left", value_parser = ["left", "right"])]
    from: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let from = if arguments.from == "left" { Side::Left } else { Side::Right };
    super::tool::run(open(&arguments.file)?, &arguments.file, &Command::Mirror(Mirror { from }), &arguments.output)
}
