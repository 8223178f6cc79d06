//! `sinew [FILE]`: opens the window.

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew to open in the window
    file: Option<PathBuf>,
    /// The joint to start on
    #[arg(long, value_name = "NAME", requires = "file")]
    joint: Option<String>,
    /// Where Ctrl+E exports to, with no dialog
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Paint on the playing character for ten seconds at 1080p, print the frame rate, and close
    #[arg(long, requires = "file")]
    frame_rate: bool,
}

#[cfg(not(feature = "gui"))]
pub fn run(_: Arguments) -> Result<()> {
    anyhow::bail!("this sinew was built without the window; give a subcommand (see `sinew --help`)")
}

#[cfg(feature = "gui")]
pub fn run(arguments: Arguments) -> Result<()> {
    use anyhow::Context;

    use super::output::{complain, name_of, open};
    use crate::ui::Workspace;

    let mut workspace = Workspace::new(arguments.output);
    if let Some(path) = crate::ui::preferences_file().filter(|_| !arguments.frame_rate) {
        workspace.use_preferences(path);
    }
    if let Some(path) = &arguments.file {
        anyhow::ensure!(path.exists(), "{}: there is no such file", path.display());
        let stamp = crate::ui::Stamp::of(path);
        match open(path) {
            Ok(document) => {
                let joint = arguments.joint.map(|name| document.character().skeleton.find_joint(&name));
                workspace.show(document, stamp, joint.transpose().with_context(name_of(path))?);
            }
            // Whoever double-clicked the file sees no terminal, so the window must say it too.
            Err(error) => {
                if arguments.frame_rate || crate::app::check_desktop().is_err() {
                    return Err(error);
                }
                complain(&format!("{error:#}"));
                workspace.show_error("Cannot open the file", format!("{error:#}"));
            }
        }
    }
    crate::app::run(workspace, arguments.frame_rate)
}
