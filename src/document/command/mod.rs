//! Every edit, in the form that scripts write it. `docs/scripts.md` describes each field.

mod layers;
mod tools;

use glam::Vec3;
use serde::{Deserialize, Deserializer};

pub use layers::{FillMask, LayerJoints, MoveLayer, NamedLayer, SetLayer};
pub use tools::{
    Blur, Draw, Erase, Gradient, Path, SampleWeight, Select, SelectBrush, SelectMode, Target, Vertices, Weight,
};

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
    Erase(Erase),
    Select(Select),
    SelectBrush(SelectBrush),
    SelectAll {},
    SelectNone {},
    InvertSelection {},
    AddLayer(NamedLayer),
    SelectLayer(NamedLayer),
    DuplicateLayer(NamedLayer),
    DeleteLayer(NamedLayer),
    MergeDown(NamedLayer),
    MoveLayer(MoveLayer),
    SetLayer(SetLayer),
    LayerJoints(LayerJoints),
    FillMask(FillMask),
    InvertMask(NamedLayer),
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
            Self::Erase(_) => "Erase",
            Self::Select(_)
            | Self::SelectBrush(_)
            | Self::SelectAll {}
            | Self::SelectNone {}
            | Self::InvertSelection {} => "Select",
            Self::AddLayer(_) => "Add layer",
            Self::SelectLayer(_) => "Choose layer",
            Self::DuplicateLayer(_) => "Duplicate layer",
            Self::DeleteLayer(_) => "Delete layer",
            Self::MergeDown(_) => "Merge down",
            Self::MoveLayer(_) => "Move layer",
            Self::SetLayer(_) | Self::LayerJoints(_) => "Layer settings",
            Self::FillMask(_) => "Fill mask",
            Self::InvertMask(_) => "Invert mask",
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

/// Tells a `null` from a key that is left out.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

fn yes() -> bool {
    true
}
