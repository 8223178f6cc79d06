//! The commands that work on the selection, or else on everything that is shown.

use std::path::PathBuf;

use glam::Vec3;
use serde::Deserialize;

use super::{Target, Vertices, Weight, one};
use crate::anatomy::Side;
use crate::paint::block_in::PieceJoint;
use crate::paint::repair::Parting;
use crate::paint::{Falloff, Mode};
use crate::weights::MINOR_WEIGHT;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flood {
    pub joint: Option<String>,
    #[serde(default)]
    pub target: Target,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub weight: Weight,
    #[serde(default = "one")]
    pub strength: f32,
    #[serde(default)]
    pub invert: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    #[default]
    Replace,
    Add,
    Subtract,
    Remove,
}

/// Unlike a flood, it takes a softly selected point all the way.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetWeight {
    pub joint: String,
    #[serde(default)]
    pub mode: Entry,
    pub value: Option<f32>,
    /// In place of the selection.
    pub vertices: Option<Vec<Vertices>>,
}

/// Of the point nearest to a place, or else the mean of the selection.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CopyWeights {
    pub point: Option<Vec3>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Smooth {
    pub passes: usize,
    pub strength: f32,
}

impl Default for Smooth {
    fn default() -> Self {
        Self { passes: 3, strength: 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clean {
    pub below: f32,
    /// Becomes the influence limit.
    pub max_influences: Option<usize>,
    pub cracks: bool,
    pub strays: bool,
    pub fill: bool,
}

impl Default for Clean {
    fn default() -> Self {
        Self { below: MINOR_WEIGHT, max_influences: None, cracks: true, strays: true, fill: true }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MergePoints {
    pub distance: Option<f32>,
}

impl MergePoints {
    /// As a share of the character's size.
    pub const USUAL_DISTANCE: f32 = 1e-3;
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartPoints {
    pub between: Parting,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mirror {
    pub from: Side,
}

impl Default for Mirror {
    fn default() -> Self {
        Self { from: Side::Left }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveWeights {
    pub from: String,
    pub to: String,
    #[serde(default = "one")]
    pub strength: f32,
    #[serde(default)]
    pub swap: bool,
}

/// To one joint, or piece by piece.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rigid {
    pub joint: Option<String>,
    pub pieces: Option<PieceJoint>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeightByDistance {
    pub joint: String,
    #[serde(default)]
    pub inner: f32,
    pub outer: f32,
    #[serde(default)]
    pub falloff: Falloff,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub weight: Weight,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimbBlend {
    pub joint: String,
    pub width: f32,
    #[serde(default)]
    pub offset: f32,
    #[serde(default)]
    pub replace: bool,
}

/// From a joint down to one below it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChainRamp {
    pub from: String,
    pub to: String,
    #[serde(default)]
    pub replace: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportWeights {
    pub file: PathBuf,
    pub tolerance: Option<f32>,
}
