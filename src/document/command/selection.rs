//! The commands that select and hide.

use glam::Vec3;
use serde::Deserialize;

use super::one;
use crate::paint::select::Extent;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SelectMode {
    #[default]
    Replace,
    Add,
    Subtract,
}

/// By the file's own numbers.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vertices {
    pub mesh: usize,
    pub primitive: usize,
    pub indices: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Select {
    pub vertices: Vec<Vertices>,
    #[serde(default)]
    pub mode: SelectMode,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectAt {
    pub point: Vec3,
    #[serde(default)]
    pub extent: Extent,
    #[serde(default)]
    pub mode: SelectMode,
}

/// Two opposite corners, and the direction that is up on the screen.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectBox {
    pub from: Vec3,
    pub to: Vec3,
    pub up: Option<Vec3>,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
    #[serde(default)]
    pub through: bool,
    #[serde(default)]
    pub mode: SelectMode,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectLasso {
    pub points: Vec<Vec3>,
    pub view: Option<Vec3>,
    pub eye: Option<Vec3>,
    #[serde(default)]
    pub through: bool,
    #[serde(default)]
    pub mode: SelectMode,
}

/// With no `min`, any weight above zero counts.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectWeight {
    pub joint: String,
    pub min: Option<f32>,
    #[serde(default = "one")]
    pub max: f32,
    #[serde(default)]
    pub mode: SelectMode,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectInfluences {
    pub count: usize,
    #[serde(default)]
    pub mode: SelectMode,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SelectParts {
    pub parts: Vec<String>,
    pub materials: Vec<String>,
    pub mode: SelectMode,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steps {
    pub steps: usize,
}

impl Default for Steps {
    fn default() -> Self {
        Self { steps: 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoftenSelection {
    pub distance: f32,
}

/// With neither joints nor parts, the selection.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hide {
    pub joints: Vec<String>,
    pub parts: Vec<String>,
    /// Hides all the rest instead.
    pub isolate: bool,
}
