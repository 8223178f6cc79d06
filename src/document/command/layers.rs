//! The commands on layers. With no `name`, each means the active layer.

use serde::Deserialize;

use super::{present, yes};
use crate::anatomy::Side;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedLayer {
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveLayer {
    pub name: Option<String>,
    /// Its new place; the base is at 0.
    pub to: usize,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetLayer {
    pub name: Option<String>,
    pub rename: Option<String>,
    pub opacity: Option<f32>,
    pub visible: Option<bool>,
    pub locked: Option<bool>,
    pub solo: Option<bool>,
    /// The side that is painted; `null` ends the mirroring.
    #[serde(deserialize_with = "present")]
    pub mirror: Option<Option<Side>>,
    pub restrict: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayerJoints {
    pub name: Option<String>,
    pub joints: Vec<String>,
    #[serde(default = "yes")]
    pub held: bool,
}

/// With one value, with a joint's weights beneath the layer, or with the selection.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FillMask {
    pub name: Option<String>,
    pub value: Option<f32>,
    pub joint: Option<String>,
    pub selection: bool,
}
