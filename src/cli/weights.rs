//! `sinew weights`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sinew::base::files;
use sinew::document::command::ImportWeights;
use sinew::document::{Command, is_json_name};

use super::output::{name_of, open, printable, say, warn_of_input, write};

const ADD_ON: &str = include_str!("../../assets/blender/sinew_bridge.py");

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Write the final weights as JSON, by joint name and position
    Export {
        /// A .glb, .gltf, .vrm or .sinew
        file: PathBuf,
        /// The .json to write
        #[arg(short, long, value_name = "W.json")]
        output: PathBuf,
    },
    /// Put the weights from such a file on a character
    Import {
        /// A .glb, .gltf, .vrm or .sinew
        file: PathBuf,
        /// The weights
        #[arg(value_name = "W.json")]
        weights: PathBuf,
        /// The .glb, .vrm or .sinew to write
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// How far a vertex may lie from its match [default: 0.1% of the character's size]
        #[arg(long, value_name = "DISTANCE")]
        tolerance: Option<f32>,
    },
    /// Write the Blender add-on, which sends a character here and takes its weights back
    Addon {
        /// The .py to write, and then install in Blender
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
}

pub fn run(arguments: Arguments) -> Result<()> {
    match arguments {
        Arguments::Export { file, output } => {
            ensure!(is_json_name(&output), "{}: end a weights file's name in .json", output.display());
            let document = open(&file)?;
            let written = write(&document, &output)?;
            warn_of_input(&file, &document);
            say(&written)
        }
        Arguments::Import { file, weights, output, tolerance } => super::tool::run(
            open(&file)?,
            &file,
            &Command::ImportWeights(ImportWeights { file: weights, tolerance }),
            &output,
        ),
        Arguments::Addon { output } => {
            ensure!(
                output.extension().is_some_and(|ending| ending == "py"),
                "{}: end the add-on's name in .py",
                output.display()
            );
            files::replace_with(&output, ADD_ON.as_bytes()).with_context(name_of(&output))?;
            say(&printable(&format!(
                "wrote {}: install it from Blender's Preferences > Add-ons > Install from Disk",
                output.display()
            )))
        }
    }
}
