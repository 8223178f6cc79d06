//! `sinew render`

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use glam::Affine3A;
use rayon::prelude::*;
use sinew::base::{Progress, counted, files};
use sinew::document::{ClipId, Document};
use sinew::raster::{Bearing, Framing, Look, Scene, decode_textures, encode};
use sinew::skeleton::Clip;
use sinew::surface::{PartState, Posed, Stance};

use super::output::{name_of, open, printable, say, warn, warn_of_input};
use super::tool::with_progress;

const SIDES: std::ops::RangeInclusive<u32> = 16..=4096;
const MOST_FRAMES: usize = 10_000;
/// What has nothing to play turns once round in this time.
const TURN_SECONDS: f32 = 4.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// The .png or .gif to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Show this joint's weights as a heat map
    #[arg(long, value_name = "NAME", conflicts_with = "look")]
    joint: Option<String>,
    /// How to colour the character
    #[arg(long, value_enum, default_value = "textured")]
    look: Colouring,
    /// The clip; a GIF or a --time with none takes the range of motion
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The time in the clip, or where a GIF starts
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<f32>,
    /// Where a GIF ends
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    until: Option<f32>,
    /// Where to look from
    #[arg(long, value_enum, default_value = "front")]
    view: Viewpoint,
    /// In pixels: N or WIDTHxHEIGHT [default: 900 for a PNG, 480 for a GIF]
    #[arg(long, value_parser = size)]
    size: Option<[u32; 2]>,
    /// A GIF's frames for each second, up to 50 [default: 25, or 10 for the range of motion]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Colouring {
    Textured,
    Plain,
    Joints,
}

#[derive(Clone, Copy, ValueEnum)]
enum Viewpoint {
    Front,
    Side,
    Back,
    Top,
    ThreeQuarter,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|time: &f32| time.is_finite() && *time >= 0.0).ok_or("give seconds, from 0 up")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    let refusal = || format!("give N or WIDTHxHEIGHT, each from {} to {}", SIDES.start(), SIDES.end());
    side(width).zip(side(height)).map(<[u32; 2]>::from).ok_or_else(refusal)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (input, output) = (&arguments.file, &arguments.output);
    let is_film = is_gif_name(output)?;
    ensure!(is_film || arguments.until.is_none() && arguments.fps.is_none(), "--until and --fps are for a .gif");
    let document = open(input)?;
    let (character, orientation) = (document.character(), document.anatomy().orientation);
    let joint = arguments.joint.as_deref().map(|name| character.skeleton.find_joint(name));
    let joint = joint.transpose().with_context(name_of(input))?;
    let reel = Reel::new(&document, arguments, is_film).with_context(name_of(input))?;
    let is_textured = joint.is_none() && arguments.look == Colouring::Textured;
    let (textures, mut warnings) = if is_textured { decode_textures(character) } else { Default::default() };
    let look = joint.map(Look::Weight).unwrap_or(match arguments.look {
        Colouring::Textured => Look::Textured(&character.materials, &textures),
        Colouring::Plain => Look::Plain,
        Colouring::Joints => Look::Joints,
    });
    let bearing = match arguments.view {
        Viewpoint::Front => Bearing::degrees(0.0, 0.0),
        Viewpoint::Side => Bearing::degrees(90.0, 0.0),
        Viewpoint::Back => Bearing::degrees(180.0, 0.0),
        Viewpoint::Top => Bearing::degrees(0.0, 90.0),
        Viewpoint::ThreeQuarter => Bearing::degrees(35.0, 12.0),
    };
    let size = arguments.size.unwrap_or([if is_film { 480 } else { 900 }; 2]);

    let part_states = &vec![PartState::default(); character.surface.parts.len()];
    let whole = Posed { part_states, hidden: None, ..document.posed() };
    let framing =
        |frame| Scene::new(Posed { stance: &reel.stance(frame), ..whole }, orientation).framing(bearing, size);
    let view = (0..reel.frames).into_par_iter().map(framing).reduce_with(Framing::union).context("no frames")?.view();
    let draw =
        |frame| Scene::new(Posed { stance: &reel.stance(frame), ..whole }, orientation).draw(&view, size, look, &[]);
    let progress = Progress::default();
    let bytes = with_progress("Render", progress.clone(), || match is_film {
        true => encode::gif(reel.frames, reel.per_second, draw, &progress),
        false => encode::png(&draw(0)),
    });
    bytes.and_then(|bytes| files::replace_with(output, &bytes)).with_context(name_of(output))?;

    let ended = reel.clip.filter(|clip| reel.start > clip.seconds);
    warnings.extend(ended.map(|clip| format!("'{}' ends at {} s, so this is its last pose", clip.name, clip.seconds)));
    warn_of_input(input, &document);
    warnings.iter().for_each(|warning| warn(input, warning));
    let length = if is_film { format!(", {}", counted(reel.frames, "frame")) } else { String::new() };
    say(&printable(&format!("wrote {}: {} by {} pixels{length}", output.display(), size[0], size[1])))
}

fn is_gif_name(path: &Path) -> Result<bool> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "gif" => Ok(true),
        "png" => Ok(false),
        _ => bail!("{}: a picture's name must end in .png or .gif", path.display()),
    }
}

/// The poses to draw. With no clip the character is at rest, and turns round if there are several frames.
struct Reel<'a> {
    document: &'a Document,
    clip: Option<&'a Clip>,
    start: f32,
    frames: usize,
    per_second: f32,
}

impl<'a> Reel<'a> {
    fn new(document: &'a Document, arguments: &Arguments, is_film: bool) -> Result<Self> {
        let is_timed = arguments.time.is_some() || arguments.until.is_some();
        let id = match &arguments.clip {
            Some(name) => Some(document.find_clip(name)?),
            None => document.clip_ids().next().filter(|_| is_film || is_timed),
        };
        let (clip, start) = (id.map(|id| document.clip(id)), arguments.time.unwrap_or(0.0));
        let usual_rate = if id == Some(ClipId::RangeOfMotion) { 10 } else { 25 };
        let per_second = f32::from(arguments.fps.unwrap_or(usual_rate));
        ensure!(clip.is_some() || start == 0.0, "it has no clip and no range of motion, so there is no time to go to");
        if !is_film {
            return Ok(Self { document, clip, start, frames: 1, per_second });
        }
        let length = clip.map_or(TURN_SECONDS, |clip| clip.seconds);
        ensure!(start <= length, "--time is {start} s, and the clip ends at {length} s");
        ensure!(arguments.until.is_none_or(|until| until > start), "--until must come after --time");
        let frames = ((arguments.until.unwrap_or(length).min(length) - start) * per_second).round().max(1.0) as usize;
        ensure!(frames <= MOST_FRAMES, "the GIF would have over {MOST_FRAMES} frames; give --until or a lower --fps");
        Ok(Self { document, clip, start, frames, per_second })
    }

    fn stance(&self, frame: usize) -> Stance {
        let (character, time) = (self.document.character(), self.start + frame as f32 / self.per_second);
        if let Some(clip) = self.clip {
            return character.stance(clip.pose(time, &character.skeleton));
        }
        let (mut stance, centre) =
            (character.stance(character.skeleton.rest.clone()), character.surface.bounds.centre());
        let turn = Affine3A::from_axis_angle(self.document.anatomy().orientation.up, TAU * time / TURN_SECONDS);
        let about_centre = Affine3A::from_translation(centre) * turn * Affine3A::from_translation(-centre);
        stance.palette.iter_mut().for_each(|matrix| *matrix = about_centre * *matrix);
        stance
    }
}
