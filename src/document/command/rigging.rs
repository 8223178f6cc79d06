//! The commands that make and edit the skeleton. Places are in the scene at the bind pose. Where `mirror` is left
//! out, it is as the symmetry option says.

use std::path::PathBuf;

use glam::Vec3;
use serde::Deserialize;

use crate::rig::orient::{Axis, Units};

/// Says how the character stands now. What is left out is as sinew finds it, but for the size, which stays.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orient {
    pub up: Option<Axis>,
    pub front: Option<Axis>,
    pub units: Option<Units>,
    /// In metres: what it is to become.
    pub height: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rig {
    /// None fits a humanoid.
    pub profile: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TakeSkeleton {
    /// A character, a project or a profile.
    pub file: PathBuf,
    /// Whether another character's skeleton is turned, scaled and moved to this one.
    #[serde(default = "super::yes")]
    pub fit: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddJoint {
    pub name: String,
    pub parent: Option<String>,
    /// None starts it at its parent's tail.
    pub head: Option<Vec3>,
    pub tail: Vec3,
    /// In degrees.
    #[serde(default)]
    pub roll: f32,
    /// Whether the ends that are given go to the middle of the limb.
    #[serde(default)]
    pub snap: bool,
    pub mirror: Option<bool>,
}

/// With `snap` and neither end, the head goes to the middle of the limb from where it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveJoint {
    pub joint: String,
    pub head: Option<Vec3>,
    pub tail: Option<Vec3>,
    #[serde(default)]
    pub snap: bool,
    pub mirror: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RemoveJoint {
    pub joint: String,
    pub mirror: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RenameJoint {
    pub joint: String,
    pub name: String,
    pub mirror: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReparentJoint {
    pub joint: String,
    /// `null` makes it a root.
    #[serde(deserialize_with = "Option::deserialize")]
    pub parent: Option<String>,
    pub mirror: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetRoll {
    pub joint: String,
    pub degrees: f32,
    pub mirror: Option<bool>,
}
