//! The command line: one file for each subcommand.

mod apply;
mod bind;
mod check;
mod clean;
mod criteria;
mod desktop_entry;
mod export;
mod fix;
mod info;
mod mirror;
mod output;
mod panics;
mod profile;
mod relink;
mod render;
mod report;
mod repose;
mod retarget;
mod rig;
mod rom;
mod sample;
mod smooth;
mod tool;
mod transfer;
mod weights;
mod window;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser, Subcommand};

pub use output::complain;
#[cfg(feature = "gui")]
pub use output::say;

const EXAMPLES: &str = "Examples:
  sinew hero.glb                                    open the window
  sinew check hero.glb --max-influences 4           list bad weights; exit with 1 on an error
  sinew fix hero.glb -o fixed.glb                   repair them
  sinew report fixed.glb --before hero.glb -o r.html
  sinew rig bare.glb -o rigged.glb                  fit a skeleton and bind it
  sinew retarget rigged.glb --from clips.glb -o moving.glb";

/// Paint skin weights on a moving glTF character, and export only the weights.
#[derive(Parser)]
#[command(name = "sinew", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(flatten)]
    window: window::Arguments,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Write the built-in character
    Sample(sample::Arguments),
    /// Describe a character: size, parts, joints, clips and weights
    Info(info::Arguments),
    /// Run a script of the commands that the window uses
    Apply(apply::Arguments),
    /// Write the final weights into the character
    Export(export::Arguments),
    /// Add the range of motion as a clip named ROM
    Rom(rom::Arguments),
    /// List what is wrong with the weights; exit with 1 if there is an error
    Check(check::Arguments),
    /// Repair what check finds
    Fix(fix::Arguments),
    /// Draw a picture, or a clip as a GIF
    Render(render::Arguments),
    /// Write the handoff report, as one HTML page
    Report(report::Arguments),
    /// Fill empty points, join cracks, remove strays, prune, limit and normalize
    Clean(clean::Arguments),
    /// Smooth all joints together
    Smooth(smooth::Arguments),
    /// Copy one side's weights to the other
    Mirror(mirror::Arguments),
    /// Work out weights from the skeleton
    Bind(bind::Arguments),
    /// Take the weights, and the skeleton if there is none, from another character
    Transfer(transfer::Arguments),
    /// Move a project, layer by layer, onto a changed mesh or skeleton
    Relink(relink::Arguments),
    /// Fit a humanoid skeleton, or build a profile's, and bind it
    Rig(rig::Arguments),
    /// Write a character's skeleton down as a profile
    Profile(profile::Arguments),
    /// Change the rest pose, such as from A to T
    Repose(repose::Arguments),
    /// Bake another skeleton's clips onto this one
    Retarget(retarget::Arguments),
    /// Weights alone, in and out, and the Blender add-on
    #[command(subcommand, arg_required_else_help = false)]
    Weights(weights::Arguments),
    /// Print a script that completes sinew's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Put sinew in a Linux desktop's menu
    DesktopEntry(desktop_entry::Arguments),
}

pub fn run() -> Result<ExitCode> {
    check_subcommand()?;
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => return Err(anyhow!("{} (see `sinew --help`)", first_paragraph(&error))),
        Err(help) => return output::say(help.to_string().trim_end()).map(|()| ExitCode::SUCCESS),
    };
    // The window has its own way to keep the work.
    if arguments.task.is_some() { panics::as_error(|| perform(arguments)) } else { perform(arguments) }
}

fn perform(arguments: Arguments) -> Result<ExitCode> {
    let done = match arguments.task {
        Some(Task::Check(arguments)) => return check::run(&arguments),
        Some(Task::Fix(arguments)) => fix::run(arguments),
        Some(Task::Render(arguments)) => render::run(&arguments),
        Some(Task::Report(arguments)) => report::run(&arguments),
        Some(Task::Sample(arguments)) => sample::run(&arguments),
        Some(Task::Info(arguments)) => info::run(&arguments),
        Some(Task::Apply(arguments)) => apply::run(&arguments),
        Some(Task::Export(arguments)) => export::run(&arguments),
        Some(Task::Rom(arguments)) => rom::run(&arguments),
        Some(Task::Clean(arguments)) => clean::run(&arguments),
        Some(Task::Smooth(arguments)) => smooth::run(&arguments),
        Some(Task::Mirror(arguments)) => mirror::run(&arguments),
        Some(Task::Weights(arguments)) => weights::run(arguments),
        Some(Task::Bind(arguments)) => bind::run(arguments),
        Some(Task::Transfer(arguments)) => transfer::run(arguments),
        Some(Task::Rig(arguments)) => rig::run(arguments),
        Some(Task::Profile(arguments)) => profile::run(&arguments),
        Some(Task::Repose(arguments)) => repose::run(arguments),
        Some(Task::Retarget(arguments)) => retarget::run(arguments),
        Some(Task::Relink(arguments)) => relink::run(arguments),
        Some(Task::Completions { shell }) => completions(shell),
        Some(Task::DesktopEntry(arguments)) => desktop_entry::run(arguments),
        None => window::run(arguments.window),
    };
    done.map(|()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "sinew", &mut script);
    String::from_utf8_lossy(&script).replace('\t', "    ").lines().try_for_each(output::say)
}

/// A mistyped subcommand would otherwise be taken for a file to open.
fn check_subcommand() -> Result<()> {
    let first = std::env::args_os().nth(1).and_then(|word| word.into_string().ok());
    if let Some(word) = first
        .filter(|word| word != "help" && word.chars().all(char::is_alphabetic) && !std::path::Path::new(word).exists())
    {
        let command = Arguments::command();
        let names: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
        if !names.contains(&word.as_str()) {
            return Err(sinew::base::names::unknown("subcommand", &word, names.into_iter()).into());
        }
    }
    Ok(())
}

/// What is wrong, on one line, without the usage text that follows it.
fn first_paragraph(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines: Vec<&str> =
        text.trim_start_matches("error: ").lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.join(" ")
}
