//! The commands on the pose and on clips. None of them changes what an export writes.

use std::path::PathBuf;

use glam::Vec3;
use serde::Deserialize;

use crate::anatomy::Side;

/// With neither a clip nor `bind`, the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetPose {
    pub clip: Option<String>,
    pub time: f32,
    pub bind: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rotate {
    pub joint: String,
    /// In the scene.
    pub axis: Vec3,
    pub degrees: f32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Translate {
    pub joint: String,
    /// In the scene.
    pub offset: Vec3,
}

/// With no side to copy from, the two change places.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MirrorPose {
    pub from: Option<Side>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Morph {
    pub name: String,
    /// None leaves it to the clip again.
    pub weight: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetMotion {
    pub segment: String,
    #[serde(rename = "move")]
    pub label: String,
    /// None brings back the usual angle.
    pub degrees: Option<f32>,
}

/// With no time, a second after the last key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KeyPose {
    pub clip: Option<String>,
    pub time: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeleteKey {
    pub clip: String,
    pub time: f32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeleteClip {
    pub clip: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoadClips {
    pub file: PathBuf,
}
