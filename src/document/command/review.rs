//! The commands of a review: repairs, notes and waivers.

use glam::Vec3;
use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fix {
    /// By id. None takes every error that is not waived.
    pub findings: Option<Vec<String>>,
    /// Takes every warning that is not waived as well.
    pub warnings: bool,
    /// The engine's limit that the findings were made with.
    pub max_influences: Option<usize>,
}

/// It is pinned to the clip and time on show.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddNote {
    pub text: String,
    pub point: Option<Vec3>,
    /// None takes the strongest at the point.
    pub joint: Option<String>,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetNote {
    pub note: u32,
    pub text: Option<String>,
    pub resolved: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeleteNote {
    pub note: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waive {
    pub finding: String,
    /// None withdraws the waiver. The key must be there, so that a forgotten reason is an error.
    #[serde(deserialize_with = "Option::deserialize")]
    pub reason: Option<String>,
    /// These three say which check made the finding.
    pub max_influences: Option<usize>,
    pub max_joints: Option<usize>,
    pub clip: Option<String>,
}
