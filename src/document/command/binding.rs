//! The commands that make weights from the skeleton or take them from another surface. With `parts`, they
//! work on those alone.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

use crate::bind::{Method, Request, Tolerance};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum JointSet {
    /// Those with the deform flag.
    #[default]
    Used,
    All,
    Named(Vec<String>),
}

impl<'de> Deserialize<'de> for JointSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        match value.as_str().map(str::to_ascii_lowercase).as_deref() {
            Some("used") => Ok(Self::Used),
            Some("all") => Ok(Self::All),
            _ => Vec::deserialize(&value)
                .map(Self::Named)
                .map_err(|_| serde::de::Error::custom(format!("{value} is not \"used\", \"all\" or a list of joints"))),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bind {
    pub method: Method,
    pub softness: f32,
    pub joints: JointSet,
    pub parts: Vec<String>,
    pub on_its_own: bool,
}

impl Default for Bind {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            softness: Request::DEFAULT_SOFTNESS,
            joints: JointSet::Used,
            parts: Vec::new(),
            on_its_own: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transfer {
    /// None takes the weights from this character.
    pub file: Option<PathBuf>,
    /// Of the source.
    pub from_parts: Vec<String>,
    pub parts: Vec<String>,
    /// As a share of the source's size.
    pub distance: f32,
    pub degrees: f32,
    pub fit: bool,
}

impl Default for Transfer {
    fn default() -> Self {
        let Tolerance { distance, degrees } = Tolerance::default();
        Self { file: None, from_parts: Vec::new(), parts: Vec::new(), distance, degrees, fit: true }
    }
}

/// With no `parts`, the clothes are the selection.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Follow {
    pub parts: Vec<String>,
    /// With none, all else that is shown.
    pub body: Vec<String>,
    pub rigid_pieces: bool,
    /// None takes the joints that move the clothes and not the body.
    pub own_joints: Option<Vec<String>>,
}

impl Default for Follow {
    fn default() -> Self {
        Self { parts: Vec::new(), body: Vec::new(), rigid_pieces: true, own_joints: None }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relink {
    pub file: PathBuf,
}
