//! `sinew report`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::base::Progress;
use sinew::document::Handoff;

use super::output::{name_of, open, printable, say, warn_of_input};
use super::tool::with_progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    /// Also show what has changed since this version
    #[arg(long, value_name = "OLD")]
    before: Option<PathBuf>,
    #[command(flatten)]
    criteria: super::criteria::Arguments,
}

pub fn run(Arguments { file, output, before, criteria }: &Arguments) -> Result<()> {
    Handoff::check_name(output).with_context(name_of(output))?;
    let (document, earlier) = (open(file)?, before.as_deref().map(open).transpose()?);
    let [name, earlier_name] = [Some(file), before.as_ref()]
        .map(|path| path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy());
    let (checkup, progress) = (document.checkup(), Progress::default());
    let earlier = earlier.as_ref().map(|earlier| (&*earlier_name, earlier));
    let handoff =
        with_progress("Report", progress.clone(), || checkup.handoff(&name, earlier, &criteria.criteria(), &progress));
    let handoff = handoff.with_context(name_of(file))?;
    handoff.write(output).with_context(name_of(output))?;
    warn_of_input(file, &document);
    say(&printable(&format!("wrote {}: {}", output.display(), handoff.verdict)))
}
