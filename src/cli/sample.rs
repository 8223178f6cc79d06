//! `sinew sample`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::document::Document;

use super::output::{name_of, printable, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .glb to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let document = Document::from_bytes(sinew::sample::glb())?;
    document.snapshot().export(&arguments.output).with_context(name_of(&arguments.output))?;
    say(&printable(&format!("wrote {}", arguments.output.display())))
}
