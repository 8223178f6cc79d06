//! A project's manifest.
//!
//! Users' files hold these shapes, so keys are only ever added, each with a default that an older file means.
//! Unknown keys are refused, because saving again would drop them.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::anatomy::Side;
use crate::base::{Error, JointId, Result};
use crate::document::{Note, Waiver};

pub const ENTRY: &str = "manifest.json";
pub const FORMAT: &str = "sinew project";
pub const VERSION: u64 = 2;

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: String,
    pub version: u64,
    pub source: Source,
    pub joints: Vec<Joint>,
    /// Changes to the skeleton, in the order in which they apply. No kind is defined yet.
    pub rig_edits: Vec<Value>,
    /// From the base up.
    pub layers: Vec<Layer>,
    pub active_layer: usize,
    pub solo_layer: Option<usize>,
    pub selection: Option<String>,
    pub parts: Vec<Part>,
    pub options: Options,
    pub pose: Pose,
    pub active_joint: Option<u32>,
    pub camera: Option<SavedCamera>,
    #[serde(default)]
    pub hidden: Option<String>,
    #[serde(default)]
    pub joins: Option<String>,
    #[serde(default)]
    pub unsure: Option<String>,
    #[serde(default)]
    pub parted: Option<String>,
    #[serde(default)]
    pub rewrites_bad_weights: bool,
    #[serde(default)]
    pub motion: Vec<Motion>,
    #[serde(default)]
    pub clips: Vec<Clip>,
    #[serde(default)]
    pub notes: Vec<Note>,
    #[serde(default)]
    pub waivers: Vec<Waiver>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Motion {
    pub segment: String,
    #[serde(rename = "move")]
    pub label: String,
    pub degrees: f32,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub keys: Option<Vec<f32>>,
    pub channels: String,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Translation {
    pub joint: u32,
    pub offset: Vec3,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub name: String,
    pub entry: String,
    pub files: Vec<OutsideFile>,
    /// From the project's folder. It is only watched for changes.
    #[serde(default)]
    pub path: Option<String>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct OutsideFile {
    pub uri: String,
    pub entry: String,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    /// What everything else in the project calls it.
    pub id: u32,
    /// Only for people who read the file.
    pub name: String,
    pub node: Option<usize>,
    pub locked: bool,
    pub deform: bool,
    pub mirror: Option<u32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    pub name: String,
    pub opacity: f32,
    pub visible: bool,
    pub locked: bool,
    pub mirror: Option<Side>,
    pub joints: Vec<u32>,
    pub restricted: bool,
    pub weights: String,
    pub masked: Option<String>,
    #[serde(default)]
    pub follows: Option<Follow>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Follow {
    pub clothes: String,
    pub body: String,
    pub rigid_pieces: bool,
    pub own_joints: Vec<u32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub node: usize,
    pub primitive: usize,
    pub hidden: bool,
    pub locked: bool,
    pub ghost: bool,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub normalize: bool,
    pub symmetry: bool,
    pub max_influences: usize,
    pub receiver: Option<u32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    pub base: PoseBase,
    pub time: f32,
    pub rotations: Vec<Rotation>,
    #[serde(default)]
    pub translations: Vec<Translation>,
    #[serde(default)]
    pub morphs: BTreeMap<String, f32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PoseBase {
    Rest,
    Bind,
    RangeOfMotion,
    Clip(usize),
    AddedClip(usize),
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rotation {
    pub joint: u32,
    pub rotation: Quat,
}

/// In the scene's units; the angles are radians from the character's front.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCamera {
    pub focus: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub orthographic: bool,
}

/// How the window was looking at the character. The core only carries it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SavedView {
    pub active_joint: Option<JointId>,
    pub camera: Option<SavedCamera>,
}

impl Manifest {
    pub fn parse(text: &[u8]) -> Result<Self> {
        /// Room for the most joints that a skin can have, several times over.
        const MAX_BYTES: usize = 32 << 20;
        #[derive(Deserialize)]
        struct Heading {
            format: Option<String>,
            version: Option<u64>,
        }
        if text.len() > MAX_BYTES {
            return Err(Error::unsupported("it is over the limit of 32 MiB"));
        }
        let heading = match serde_json::from_slice::<Heading>(text) {
            Err(cause) if !cause.is_data() => return Err(Error::invalid(format!("its JSON is broken: {cause}"))),
            heading => heading.ok().filter(|heading| heading.format.as_deref() == Some(FORMAT)),
        };
        match heading.and_then(|heading| heading.version) {
            Some(1..=VERSION) => serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(text))
                .map_err(|cause| Error::invalid(format!("{}: {}", cause.path(), cause.inner()))),
            Some(newer) if newer > VERSION => Err(Error::unsupported(format!(
                "the project is of version {newer}, and this sinew opens up to version {VERSION}; open it with a newer sinew"
            ))),
            _ => Err(Error::invalid("this is not the manifest of a sinew project")),
        }
    }
}
