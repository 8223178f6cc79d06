//! `sinew relink`

use std::path::PathBuf;

use anyhow::Result;
use sinew::document::Command;
use sinew::document::command::Relink;

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// The .sinew with the work
    project: PathBuf,
    /// The changed .glb, .gltf or .vrm
    new: PathBuf,
    /// The .sinew to write; a .glb or .vrm gets the final weights alone
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let relink = Command::Relink(Relink { file: arguments.new });
    super::tool::run(open(&arguments.project)?, &arguments.project, &relink, &arguments.output)
}
