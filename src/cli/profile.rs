//! `sinew profile`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use sinew::base::counted;
use sinew::document::is_json_name;
use sinew::rig::profile::Up;

use super::output::{name_of, open, printable, say, warn_of_input};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The profile to write
    #[arg(short, long, value_name = "P.json")]
    output: PathBuf,
    /// The axis that is up in it: y as in glTF, or z as in Blender
    #[arg(long, default_value = "y", value_parser = ["y", "z"], ignore_case = true)]
    up: String,
}

pub fn run(Arguments { file, output, up }: &Arguments) -> Result<()> {
    if !is_json_name(output) {
        return Err(anyhow!("a profile is JSON; end the name in .json")).with_context(name_of(output));
    }
    let (document, up) = (open(file)?, if up.eq_ignore_ascii_case("z") { Up::Z } else { Up::Y });
    let at_fault = if document.bones().is_empty() { file } else { output };
    document.snapshot().save_profile(output, up).with_context(name_of(at_fault))?;
    warn_of_input(file, &document);
    say(&printable(&format!("wrote {}: {}", output.display(), counted(document.bones().len(), "bone"))))
}
