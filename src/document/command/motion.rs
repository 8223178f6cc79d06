//! The commands that change how a character rests and moves: its rest pose, its driven joints and its clips.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

pub use crate::rig::drivers::TwistEnd;
pub use crate::rig::retarget::RootMotion;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retarget {
    pub file: PathBuf,
    /// With none, all of them.
    #[serde(default)]
    pub clips: Vec<String>,
    /// From a joint of the character to the one of the file that moves it, or to none. It overrules what was found.
    #[serde(default)]
    pub map: BTreeMap<String, Option<String>>,
    #[serde(default)]
    pub root_motion: RootMotion,
    /// For level travel. None goes by the lengths of the legs.
    pub root_scale: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RestPose {
    T,
    A,
    /// The pose that is on show.
    Pose,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Repose {
    pub to: Option<RestPose>,
    /// How far below the level the arms of an A pose point.
    pub degrees: Option<f32>,
    /// How far apart the ankles are, over how far apart the hip joints are.
    pub stance: Option<f32>,
}

impl Repose {
    pub const USUAL_DEGREES: f32 = 45.0;
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AddTwist {
    /// With none, the forearms. With symmetry on, their twins too.
    pub joints: Vec<String>,
    pub count: usize,
    /// None takes the root of an upper arm or a thigh, and the tip of any other bone.
    pub from: Option<TwistEnd>,
}

impl AddTwist {
    pub const MOST: usize = 8;
}

impl Default for AddTwist {
    fn default() -> Self {
        Self { joints: Vec::new(), count: 2, from: None }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AddHelper {
    /// With none, the shoulders, elbows and knees. With symmetry on, their twins too.
    pub joints: Vec<String>,
    /// How much of the joint's turn the helper makes.
    pub share: f32,
}

impl AddHelper {
    pub const SHARES: std::ops::RangeInclusive<f32> = 0.05..=0.95;
}

impl Default for AddHelper {
    fn default() -> Self {
        Self { joints: Vec::new(), share: 0.5 }
    }
}
