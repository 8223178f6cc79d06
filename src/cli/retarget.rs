//! `sinew retarget`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinew::document::command::{Retarget, RootMotion};
use sinew::document::{Command, RetargetPlan};

use super::output::{name_of, open, printable, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .glb, .gltf, .vrm or .sinew that gets the clips
    file: PathBuf,
    /// The file that has them. It needs no mesh
    #[arg(long, value_name = "SOURCE")]
    from: PathBuf,
    /// Take only this clip; may be given again
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// Move a joint of FILE by this joint of SOURCE, or by none if that is left out; may be given again
    #[arg(long, value_name = "JOINT=SOURCE_JOINT", value_parser = choice)]
    map: Vec<(String, Option<String>)>,
    /// Drop the root motion: the body stays over its place
    #[arg(long, conflicts_with = "root_scale")]
    in_place: bool,
    /// Scale the root motion by this, and not by the lengths of the legs
    #[arg(long, value_name = "FACTOR")]
    root_scale: Option<f32>,
    /// List the source's clips and which joint moves which, and write nothing
    #[arg(long, conflicts_with = "output")]
    list: bool,
    /// The .glb, .vrm or .sinew to write
    #[arg(short, long, value_name = "OUT", required_unless_present = "list")]
    output: Option<PathBuf>,
}

fn choice(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (joint, from) = text.split_once('=').ok_or("it has no '='")?;
    Ok((joint.to_owned(), (!from.is_empty()).then(|| from.to_owned())))
}

pub fn run(arguments: Arguments) -> Result<()> {
    let document = open(&arguments.file)?;
    let retarget = Retarget {
        file: arguments.from,
        clips: arguments.clip,
        map: arguments.map.into_iter().collect(),
        root_motion: if arguments.in_place { RootMotion::Drop } else { RootMotion::Scale },
        root_scale: arguments.root_scale,
    };
    match arguments.output {
        Some(output) => super::tool::run(document, &arguments.file, &Command::Retarget(retarget), &output),
        None => list(&RetargetPlan::new(document.subject(), &retarget).with_context(name_of(&arguments.file))?),
    }
}

fn list(plan: &RetargetPlan) -> Result<()> {
    let [ours, theirs] = [plan.target(), plan.source()].map(|subject| &subject.character.skeleton);
    let clips = plan.clips().map(|clip| format!("clip {}: {:.2} s", clip.name, clip.seconds));
    let joints = ours.joints_in_order().filter_map(|joint| {
        let from = plan.map().source_of(joint).map(|from| theirs.joint(from).name.as_str());
        let from = from.or(plan.map().is_blended(joint).then_some("(between its neighbours)"))?;
        Some(format!("joint {} = {from}", ours.joint(joint).name))
    });
    let missing = plan.missing().into_iter().map(|name| format!("missing {name}"));
    let unused = plan.unused().into_iter().map(|name| format!("unused {name}"));
    let scale = format!("scale {:.4}", plan.scale());
    clips.chain(joints).chain(missing).chain(unused).chain([scale]).try_for_each(|line| say(&printable(&line)))
}
