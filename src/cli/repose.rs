//! `sinew repose`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::document::Command;
use sinew::document::command::{Repose, RestPose, SetPose};

use super::output::{name_of, open};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shape {
    T,
    A,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("pose").required(true).multiple(true))]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// How the arms are held
    #[arg(long, group = "pose", ignore_case = true)]
    to: Option<Shape>,
    /// How far below the level the arms of an A pose point [default: 45]
    #[arg(long)]
    degrees: Option<f32>,
    /// How far apart the ankles are, over how far apart the hip joints are: at 1 the legs hang straight down
    #[arg(long, group = "pose", value_name = "WIDTH")]
    stance: Option<f32>,
    /// Take the pose from this clip
    #[arg(long, group = "pose", value_name = "NAME", conflicts_with_all = ["to", "stance", "degrees"])]
    clip: Option<String>,
    /// The time in that clip, in seconds
    #[arg(long, value_name = "S", requires = "clip", conflicts_with_all = ["to", "stance"])]
    time: Option<f32>,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let mut document = open(&arguments.file)?;
    let mut to = arguments.to.map(|shape| match shape {
        Shape::T => RestPose::T,
        Shape::A => RestPose::A,
    });
    if arguments.clip.is_some() {
        let pose = SetPose { clip: arguments.clip, time: arguments.time.unwrap_or(0.0), bind: false };
        for step in [Command::ResetPose {}, Command::Pose(pose)] {
            document.apply(&step).with_context(name_of(&arguments.file))?;
        }
        to = Some(RestPose::Pose);
    }
    let repose = Repose { to, degrees: arguments.degrees, stance: arguments.stance };
    super::tool::run(document, &arguments.file, &Command::Repose(repose), &arguments.output)
}
