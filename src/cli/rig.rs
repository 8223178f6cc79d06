//! `sinew rig`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::document::Command;
use sinew::document::command::{Orient, Rig};
use sinew::rig::orient::{Axis, Units};

use super::output::{name_of, open};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew; a skeleton that it has is replaced
    file: PathBuf,
    /// The .glb or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Build this skeleton, and do not fit a humanoid
    #[arg(long, value_name = "P.json")]
    profile: Option<PathBuf>,
    /// The character's up as it is now, such as z; it is turned to stand along +Y
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<Axis>,
    /// Its front as it is now, such as -y; it is turned to face +Z
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    front: Option<Axis>,
    /// What it was made in: m, cm, mm, in or ft; it is scaled to metres
    #[arg(long)]
    units: Option<Units>,
    /// Scale it to this height
    #[arg(long, value_name = "METRES", conflicts_with = "units")]
    height: Option<f32>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { file, output, profile, up, front, units, height } = arguments;
    let (mut document, orient) = (open(&file)?, Orient { up, front, units, height });
    if orient != Orient::default() {
        document.apply(&Command::Orient(orient)).with_context(name_of(&file))?;
    }
    super::tool::run(document, &file, &Command::Rig(Rig { profile }), &output)
}
