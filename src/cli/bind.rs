//! `sinew bind`

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use sinew::bind::Method;
use sinew::document::Command;
use sinew::document::command::{Bind, JointSet};

use super::output::open;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How the weights are worked out
    #[arg(long, default_value = "auto", value_parser = ["auto", "heat", "distance", "rigid"])]
    method: String,
    /// The joints that carry weight now, or every joint
    #[arg(long, default_value = "used", value_parser = ["used", "all"])]
    joints: String,
    /// How wide the blends are, from 0 to 1
    #[arg(long, value_name = "S", default_value_t = Bind::default().softness)]
    softness: f32,
    /// Bind only this part; may be given several times
    #[arg(long = "part", value_name = "NAME")]
    parts: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let bind = Bind {
        method: Method::deserialize(Value::from(arguments.method))?,
        joints: JointSet::deserialize(Value::from(arguments.joints))?,
        softness: arguments.softness,
        parts: arguments.parts,
        on_its_own: false,
    };
    super::tool::run(open(&arguments.file)?, &arguments.file, &Command::Bind(bind), &arguments.output)
}
