//! Every edit, in the form that scripts write it. `docs/scripts.md` describes each field.

use glam::Vec3;
use serde::{Deserialize, Deserializer};

use crate::paint::{Falloff, Footprint, Mode, Reach, Shape};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Options(SetOptions),
    Pose(SetPose),
    Rotate(Rotate),
    ResetPose {},
    Lock(Lock),
    Deform(Deform),
    Pair(Pair),
    SetParts(SetParts),
    Draw(Draw),
    Blur(Blur),
    Gradient(Gradient),
    SampleWeight(SampleWeight),
    Undo {},
    Redo {},
}

impl Command {
    /// What the Edit menu calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Options(_) => "Options",
            Self::Pose(_) => "Pose",
            Self::Rotate(_) => "Rotate",
            Self::ResetPose {} => "Reset pose",
            Self::Lock(_) => "Lock",
            Self::Deform(_) => "Deform flag",
            Self::Pair(_) => "Pair",
            Self::SetParts(_) => "Parts",
            Self::Draw(_) => "Draw",
            Self::Blur(_) => "Blur",
            Self::Gradient(_) => "Gradient",
            Self::SampleWeight(_) => "Sample weight",
            Self::Undo {} => "Undo",
            Self::Redo {} => "Redo",
        }
    }
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetOptions {
    pub normalize: Option<bool>,
    pub symmetry: Option<bool>,
    pub max_influences: Option<usize>,
    /// `null` goes back to sharing freed weight out.
    #[serde(deserialize_with = "present")]
    pub receiver: Option<Option<String>>,
}

/// With neither a clip nor `bind`, the rest pose.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetPose {
    pub clip: Option<String>,
    pub time: f32,
    pub bind: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rotate {
    pub joint: String,
    /// In the scene.
    pub axis: Vec3,
    pub degrees: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    pub joints: Vec<String>,
    #[serde(default = "yes")]
    pub locked: bool,
    /// Gives all other joints the opposite.
    #[serde(default)]
    pub only: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deform {
    pub joints: Vec<String>,
    #[serde(default = "yes")]
    pub deform: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pair {
    pub joint: String,
    /// None makes it a centre joint.
    pub mirror: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetParts {
    pub parts: Vec<String>,
    pub hidden: Option<bool>,
    pub locked: Option<bool>,
    pub ghost: Option<bool>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Draw {
    pub joint: String,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub weight: Weight,
    #[serde(default = "one")]
    pub strength: f32,
    pub radius: f32,
    #[serde(default)]
    pub falloff: Falloff,
    #[serde(default)]
    pub footprint: Footprint,
    #[serde(default)]
    pub accumulate: bool,
    #[serde(default)]
    pub invert: bool,
    pub points: Vec<Vec3>,
    pub pressures: Option<Vec<f32>>,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blur {
    #[serde(default = "one")]
    pub strength: f32,
    pub radius: f32,
    #[serde(default)]
    pub falloff: Falloff,
    #[serde(default)]
    pub footprint: Footprint,
    pub points: Vec<Vec3>,
    pub pressures: Option<Vec<f32>>,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gradient {
    pub joint: String,
    #[serde(default)]
    pub shape: Shape,
    pub from: Vec3,
    pub to: Vec3,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub weight: Weight,
    pub end_weight: Option<f32>,
    #[serde(default = "one")]
    pub strength: f32,
    #[serde(default = "linear")]
    pub falloff: Falloff,
    #[serde(default)]
    pub reach: Reach,
    #[serde(default)]
    pub invert: bool,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SampleWeight {
    pub joint: String,
    pub point: Vec3,
}

/// A brush weight: a number, or `"sampled"` for what the last `sample_weight` step found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Value(f32),
    Sampled,
}

impl Default for Weight {
    fn default() -> Self {
        Self::Value(1.0)
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        match value.as_f64() {
            Some(number) => Ok(Self::Value(number as f32)),
            None if value == "sampled" => Ok(Self::Sampled),
            None => Err(serde::de::Error::custom(format!("{value} is neither a number nor \"sampled\""))),
        }
    }
}

/// Tells a `null` from a key that is left out.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

fn yes() -> bool {
    true
}

fn one() -> f32 {
    1.0
}

fn linear() -> Falloff {
    Falloff::Linear
}
