//! `sinew apply`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sinew::base::text;
use sinew::document::Script;

use super::output::{name_of, open, printable, say, warn, warn_of_input, write};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// A JSON script
    script: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let script =
        text::read(&arguments.script).and_then(|text| Script::parse(&text)).with_context(name_of(&arguments.script))?;
    let script = script.in_folder(arguments.script.parent().unwrap_or(Path::new("")));
    let mut document = open(&arguments.file)?;
    document.start_afresh();
    let reports = script.run(&mut document).with_context(name_of(&arguments.script))?;
    let outcome = write(&document, &arguments.output)?;
    warn_of_input(&arguments.file, &document);
    for (report, number) in reports.iter().zip(1..) {
        if let Some(warning) = report.warning() {
            warn(&arguments.script, &format!("step {number}: {warning}"));
        }
        if report.summary.is_some() {
            say(&printable(&format!("step {number}: {}", report.outcome())))?;
        }
        if let Some(weight) = report.sampled_weight {
            say(&format!("step {number}: sampled {weight:.6}"))?;
        }
    }
    say(&outcome)
}
