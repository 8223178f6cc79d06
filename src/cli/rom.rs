//! `sinew rom`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::output::{name_of, open, printable, say, warn, warn_of_input};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb or .vrm to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let document = open(&arguments.file)?;
    let snapshot = document.snapshot();
    snapshot.check_range_of_motion().with_context(name_of(&arguments.file))?;
    let exported = snapshot.export_with_range_of_motion(&arguments.output).with_context(name_of(&arguments.output))?;
    warn_of_input(&arguments.file, &document);
    exported.warnings.iter().for_each(|warning| warn(&arguments.output, warning));
    let name = exported.clip_name.unwrap_or_default();
    say(&printable(&format!("wrote {} with the clip '{name}':", arguments.output.display())))?;
    for segment in &document.anatomy().range_of_motion.segments {
        say(&format!("  {:5.1} to {:5.1} s  {}", segment.seconds.start, segment.seconds.end, segment.label))?;
    }
    Ok(())
}
