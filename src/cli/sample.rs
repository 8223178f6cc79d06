//! `sinew sample`

use std::path::PathBuf;

use anyhow::Result;
use sinew::document::Document;

use super::output::{printable, say, write};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .glb or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    write(&Document::sample()?, &arguments.output)?;
    say(&printable(&format!("wrote {}", arguments.output.display())))
}
